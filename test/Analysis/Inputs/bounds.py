"""Usage: bounds.py SHAPE SIZE

Prints a program whose size decides whether it hits a bound of the analysis.
"""

import sys

M = "memref<i32>"
START = f"func.func @f(%in: {M} {{const.readonly}}, %own: {M}, %x: i32, %p: i1"


def types(count):
    return ", ".join([M] * count)


def results(size):
    """The callee returns its first parameter many times. The last result is its second."""
    yield f"func.func private @spread(%a: {M}, %b: {M}) -> ({types(size + 1)}) {{"
    yield f"return {'%a, ' * size}%b : {types(size + 1)}\n}}"
    yield f"{START}) {{"
    yield f"%r:{size + 1} = call @spread(%in, %own) : ({types(2)}) -> ({types(size + 1)})"
    yield f"memref.store %x, %r#{size - 1}[] {{read_only_result}} : {M}"
    yield f"memref.store %x, %r#{size}[] {{own_result}} : {M}"


def external(size):
    """Each result of an external function may be its argument."""
    yield f'func.func private @split({M} {{bufferization.access = "read"}}) -> ({types(size)})'
    yield f"{START}) {{"
    yield f"%r:{size} = call @split(%in) : ({M}) -> ({types(size)})"
    yield f"%s:{size} = call @split(%own) : ({M}) -> ({types(size)})"
    yield f"memref.store %x, %r#{size - 1}[] {{read_only_result}} : {M}"
    yield f"memref.store %x, %s#{size - 1}[] {{own_result}} : {M}"


def conditions(size):
    """Each write is under %p, and under a flag of its own."""
    yield START + "".join(f", %q{k}: i1" for k in range(size)) + ") {"
    yield f"%m = arith.select %p, %own, %in : {M}"
    for k in range(size):
        yield f"scf.if %p {{ scf.if %q{k} {{ memref.store %x, %m[] : {M} }} }}"


def frees(size):
    """Only the last free surely comes before the load."""
    yield f"{START}) {{"
    yield f"%m = memref.alloc() : {M}\n%view = const.cast %m : {M} to !const.{M}"
    yield from [f"scf.if %p {{ memref.dealloc %m : {M} }}"] * (size - 1)
    yield f"memref.dealloc %m : {M}\n%y = const.load %view[] : !const.{M}"


def merges(size):
    """The free is of a chain of selects that starts at the viewed buffer."""
    yield f"{START}) {{"
    yield f"%m0 = memref.alloc() : {M}\n%view = const.cast %m0 : {M} to !const.{M}"
    for k in range(size):
        yield f"%m{k + 1} = arith.select %p, %m{k}, %own : {M}"
    yield f"memref.dealloc %m{size} : {M}\n%y = const.load %view[] : !const.{M}"


print(*globals()[sys.argv[1]](int(sys.argv[2])), "return\n}", sep="\n")
