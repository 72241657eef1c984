"""Turns the bytecode of `[[[]]]` into that of an array that holds itself."""

import sys

# An array is its code, its length and the indices of its elements, as varints.
MIDDLE, INNER = b"\x01\x03\x09", b"\x01\x01"
bytecode = sys.stdin.buffer.read()
assert bytecode.count(MIDDLE + INNER) == 1
sys.stdout.buffer.write(bytecode.replace(MIDDLE + INNER, b"\x01\x03\x07" + INNER))
