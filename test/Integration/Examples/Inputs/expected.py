"""Prints what an example must print, computed in another way."""

import sys


def dot(left, right):
    return sum(x * y for x, y in zip(left, right))


def show(value):
    if isinstance(value, list):
        return "( " + ", ".join(map(show, value)) + " )"
    return str(value)


A = [[1, 2, 3], [4, 5, 6]]
B = [[7, 8], [9, 10], [11, 12]]
C = [[1, 2], [3, 4]]
SPARSE = [[1, 0, 2, 0], [0, 0, 0, 0], [0, 3, 4, 5]]
RESULTS = {
    "matvec": [dot(row, [1, 10, 100]) for row in A],
    "gemm": [
        [2 * dot(row, column) + 3 * old for column, old in zip(zip(*B), olds)]
        for row, olds in zip(A, C)
    ],
    "spmv": [dot(row, [1, 10, 100, 1000]) for row in SPARSE],
    "lookup": f"{0xDEADBEEF:b}".count("1"),
}
print(show(RESULTS[sys.argv[1]]))
