"""Programs that are wide or deep in one way, for compile_time.py. Each takes a size."""

from collections.abc import Callable, Iterable, Iterator

PLAIN = "memref<4xi32>"
CONST = "!const.memref<4xi32>"
READ_ONLY = f"{PLAIN} {{const.readonly}}"
CONSTANTS = """  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32"""

WideShape = Callable[[int], Iterator[str]]


def commas(words: Iterable[str]) -> str:
    return ", ".join(words)


def each(template: str, count: int) -> str:
    """Returns the template for each number below `count`, which it calls #."""
    return commas(template.replace("#", str(k)) for k in range(count))


def switch(n: int) -> Iterator[str]:
    """One branch with n cases, each of which passes a buffer."""
    yield f"func.func @f(%m: {READ_ONLY}, %k: i32) {{"
    cases = each(f"#: ^end(%m : {PLAIN})", n)
    yield f"  cf.switch %k : i32, [default: ^end(%m : {PLAIN}), {cases}]"
    yield f"^end(%x: {PLAIN}):\n  return\n}}"


def wide_loop(n: int) -> Iterator[str]:
    """One loop that carries n borrows."""
    types = each(PLAIN, n)
    yield f"func.func @f(%n: index, {each(f'%c_#: {CONST}', n)}) {{\n{CONSTANTS}"
    yield from (f"  %m{k} = const.borrow %c_{k} : {CONST}" for k in range(n))
    yield f"  %r:{n} = scf.for %i = %c0 to %n step %c1"
    yield f"      iter_args({each('%b# = %m#', n)}) -> ({types}) {{"
    yield f"    scf.yield {each('%b#', n)} : {types}\n  }}\n  return\n}}"


def wide_loop_flags(n: int) -> Iterator[str]:
    """One loop that carries n buffers, and a flag for each that says who owns it."""
    types = f"{each(PLAIN, n)}, {each('i1', n)}"
    yield f"func.func @f(%m: {READ_ONLY}, %n: index) {{\n{CONSTANTS}"
    yield "  %no = arith.constant false\n  %yes = arith.constant true"
    yield f"  %r:{2 * n} = scf.for %i = %c0 to %n step %c1 iter_args("
    yield f"      {each('%b# = %m', n)}, {each('%owns# = %no', n)}) -> ({types}) {{"
    for k in range(n):
        yield f"    %new{k} = memref.alloc() : {PLAIN}"
        yield f"    bufferization.dealloc (%b{k} : {PLAIN}) if (%owns{k})"
    yield f"    scf.yield {each('%new#', n)}, {each('%yes', n)} : {types}"
    yield "  }\n  return\n}"


def wide_external(n: int) -> Iterator[str]:
    """One external call with n const operands and n const results."""
    signature = f"({each(CONST, n)}) -> ({each(CONST, n)})"
    yield f"func.func private @external{signature}"
    yield f"func.func @f({each(f'%c#: {CONST}', n)}) {{"
    yield f"  %r:{n} = call @external({each('%c#', n)}) : {signature}\n  return\n}}"


def wide_results(n: int) -> Iterator[str]:
    """A helper shifts n buffers around a ring in a loop, and returns them."""
    types = each(PLAIN, n)
    yield f"func.func private @ring(%n: index, {each(f'%a#: {PLAIN}', n)})"
    yield f"    -> ({types}) {{\n{CONSTANTS}"
    yield f"  %r:{n} = scf.for %i = %c0 to %n step %c1"
    yield f"      iter_args({each('%b# = %a#', n)}) -> ({types}) {{"
    yield f"    scf.yield {commas(f'%b{(k + 1) % n}' for k in range(n))} : {types}"
    yield f"  }}\n  return {commas(f'%r#{k}' for k in range(n))} : {types}\n}}"
    yield f"func.func @f(%n: index, {each(f'%a#: {READ_ONLY}', n)}) {{"
    yield f"  %r:{n} = call @ring(%n, {each('%a#', n)})"
    yield f"      : (index, {types}) -> ({types})\n  return\n}}"


def async_tasks(n: int) -> Iterator[str]:
    """n tasks, each on buffers of its own."""
    yield f"func.func private @copy(%a: {PLAIN} {{const.readonly, const.immutable}},"
    yield f"    %b: {PLAIN}) {{\n  memref.copy %a, %b : {PLAIN} to {PLAIN}\n  return\n}}"
    yield "func.func @f() {"
    for k in range(n):
        yield f"  %a{k} = memref.alloc() : {PLAIN}\n  %b{k} = memref.alloc() : {PLAIN}"
        yield f"  %t{k} = async.execute {{"
        yield f"    func.call @copy(%a{k}, %b{k}) : ({PLAIN}, {PLAIN}) -> ()"
        yield f"    async.yield\n  }}\n  async.await %t{k} : !async.token"
    yield "  return\n}"


def clones_blocks(n: int) -> Iterator[str]:
    """One clone of an argument in each of n blocks."""
    yield f"func.func @f(%c: {CONST}, %out: {PLAIN}) {{\n{CONSTANTS}"
    for k in range(n):
        yield f"  cf.br ^b{k}\n^b{k}:\n  %m{k} = const.clone %c : {CONST} to {PLAIN}"
        yield f"  %x{k} = memref.load %m{k}[%c0] : {PLAIN}"
        yield f"  memref.store %x{k}, %out[%c1] : {PLAIN}"
    yield "  return\n}"


def clone_chain(n: int) -> Iterator[str]:
    """n clones, each of which is written and then cloned again."""
    yield f"func.func @f() -> {PLAIN} {{\n{CONSTANTS}\n  %m0 = memref.alloc() : {PLAIN}"
    for k in range(n):
        yield f"  %v{k} = const.cast %m{k} : {PLAIN} to {CONST}"
        yield f"  %m{k + 1} = const.clone %v{k} : {CONST} to {PLAIN}"
        yield f"  memref.dealloc %m{k} : {PLAIN}"
        yield f"  memref.store %one, %m{k + 1}[%c0] : {PLAIN}"
    yield f"  return %m{n} : {PLAIN}\n}}"


def shared_clone_chain(n: int) -> Iterator[str]:
    """n clones, each of which is read and then cloned again."""
    yield f"func.func @f(%v0: {CONST}) {{\n{CONSTANTS}"
    for k in range(n):
        yield f"  %m{k} = const.clone %v{k} : {CONST} to {PLAIN}"
        yield f"  %x{k} = memref.load %m{k}[%c0] : {PLAIN}"
        yield f"  %v{k + 1} = const.cast %m{k} : {PLAIN} to {CONST}"
    yield "  return\n}"


def one_clone(calls: Iterable[str]) -> Iterator[str]:
    yield f"func.func @f(%c: {CONST}) {{\n  %m = const.clone %c : {CONST} to {PLAIN}"
    yield from (f"  call @{name}(%m) : ({PLAIN}) -> ()" for name in calls)
    yield "  return\n}"


def one_clone_many_callees(n: int) -> Iterator[str]:
    for k in range(n):
        yield f"func.func private @h{k}(%m: {PLAIN}) {{\n{CONSTANTS}"
        yield f"  memref.store %one, %m[%c1] : {PLAIN}\n  return\n}}"
    yield from one_clone(f"h{k}" for k in range(n))


def one_clone_deep_callees(n: int) -> Iterator[str]:
    yield f"func.func private @h{n}({PLAIN})"
    for k in range(n):
        yield f"func.func private @h{k}(%m: {PLAIN}) {{"
        yield f"  call @h{k + 1}(%m) : ({PLAIN}) -> ()\n  return\n}}"
    yield from one_clone(["h0"])


def one_clone_indirect(n: int) -> Iterator[str]:
    """n public functions of one type, each with an indirect call."""
    signature = f"({PLAIN}) -> ()"
    yield f"func.func private @next() -> ({signature})"
    for k in range(n):
        yield f"func.func @h{k}(%m: {PLAIN}) {{"
        yield f"  %g = call @next() : () -> ({signature})"
        yield f"  call_indirect %g(%m) : {signature}\n  return\n}}"
    yield from one_clone([])


# Each with a size at which parsing takes about a second.
WIDE: dict[WideShape, int] = {
    switch: 50_000,
    wide_loop: 100_000,
    wide_loop_flags: 50_000,
    wide_external: 100_000,
    wide_results: 50_000,
    async_tasks: 50_000,
    clones_blocks: 50_000,
    clone_chain: 50_000,
    shared_clone_chain: 50_000,
    one_clone_many_callees: 50_000,
    one_clone_deep_callees: 100_000,
    one_clone_indirect: 50_000,
}
