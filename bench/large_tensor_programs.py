"""Tensor programs of any size, for tensor_shapes.py."""

from collections.abc import Callable

T = "tensor<64xf32>"
SHAPES: dict[str, Callable[[int], str]] = {}


def shape(make: Callable[[int], str]) -> Callable[[int], str]:
    SHAPES[make.__name__] = make
    return make


def function(lines: list[str], n: int, arguments: str = "", result: str = T) -> str:
    head = f"func.func @f(%t0: {result}, %w: {T}, %x: f32, %p: i1{arguments}) -> {result} {{"
    return "\n".join([head, *lines, f"return %t{n} : {result}", "}"])


def add(to: str, a: str, b: str, out: str) -> str:
    return f"{to} = linalg.add ins({a}, {b} : {T}, {T}) outs({out} : {T}) -> {T}"


@shape
def shared_empty(n: int) -> str:
    """Residual layers after --cse: all write the one tensor.empty."""
    lines = [f"%e = tensor.empty() : {T}"]
    for i in range(n):
        lines += [add(f"%h{i}", f"%t{i}", "%w", "%e"), add(f"%t{i + 1}", f"%h{i}", f"%t{i}", "%e")]
    return function(lines, n)


@shape
def external_calls(n: int) -> str:
    """Each layer is a call of a library kernel."""
    return f"func.func private @layer({T}, {T}) -> {T}\n" + function(
        [f"%t{i + 1} = call @layer(%t{i}, %w) : ({T}, {T}) -> {T}" for i in range(n)], n)


@shape
def weights(n: int) -> str:
    """Each layer's weights are an argument, passed on from an entry function."""
    names = "".join(f", %w{i}: {T}" for i in range(n))
    body = function([f"%e{i} = tensor.empty() : {T}\n" + add(f"%t{i + 1}", f"%t{i}", f"%w{i}", f"%e{i}")
                     for i in range(n)], n, names)
    call = (f"%t1 = call @model(%t0, %w, %x, %p{''.join(f', %w{i}' for i in range(n))}) : "
            f"({T}, {T}, f32, i1{f', {T}' * n}) -> {T}")
    return body.replace("@f", "private @model") + "\n" + function([call], 1, names)


@shape
def many_results(n: int) -> str:
    """A training step: n parameters in, n updated parameters out, and one caller."""
    names, types = ", ".join(f"%w{i}: {T}" for i in range(n)), ", ".join([T] * n)
    lines = [f"func.func private @step(%g: {T}, {names}) -> ({types}) {{"]
    lines += [f"%e{i} = tensor.empty() : {T}\n" + add(f"%b{i}", f"%w{i}", "%g", f"%e{i}") for i in range(n)]
    lines += [f"return {', '.join(f'%b{i}' for i in range(n))} : {types}", "}",
              f"func.func @f(%g: {T}, {names}) -> ({types}) {{",
              f"%r:{n} = call @step(%g, {', '.join(f'%w{i}' for i in range(n))}) : ({T}, {types}) -> ({types})",
              f"return {', '.join(f'%r#{i}' for i in range(n))} : {types}", "}"]
    return "\n".join(lines)


@shape
def unrolled_cache(n: int) -> str:
    """An unrolled decoding loop writes one row of a cache in each step, and reads the cache."""
    cache = f"tensor<{n}x64xf32>"
    lines = [f"%u0 = tensor.empty() : {T}"]
    for i in range(n):
        lines += [f"%r{i} = tensor.extract_slice %t{i}[{i // 2}, 0] [1, 64] [1, 1] : {cache} to {T}",
                  f"%e{i} = tensor.empty() : {T}", add(f"%s{i}", f"%r{i}", "%w", f"%e{i}"),
                  f"%t{i + 1} = tensor.insert_slice %s{i} into %t{i}[{i}, 0] [1, 64] [1, 1] : {T} into {cache}"]
    return function(lines, n, result=cache)


@shape
def reading_calls(n: int) -> str:
    """The same library calls, declared to leave their arguments alone."""
    return external_calls(n).replace(f"@layer({T}, {T})", f"@layer({T} {{const.readonly}}, {T} {{const.readonly}})")


@shape
def results_used(n: int) -> str:
    """A private function returns n new tensors, and its caller adds them up."""
    types = ", ".join([T] * n)
    lines = [f"func.func private @gradients(%g: {T}) -> ({types}) {{"]
    lines += [f"%e{i} = tensor.empty() : {T}\n" + add(f"%b{i}", "%g", "%g", f"%e{i}") for i in range(n)]
    lines += [f"return {', '.join(f'%b{i}' for i in range(n))} : {types}", "}"]
    body = [f"%r:{n} = call @gradients(%w) : ({T}) -> ({types})"]
    body += [add(f"%t{i + 1}", f"%t{i}", f"%r#{i}", f"%t{i}") for i in range(n)]
    return "\n".join([*lines, function(body, n)])


@shape
def stacked_rows(n: int) -> str:
    """A wide concatenation: n rows are inserted one after another."""
    stack = f"tensor<{n}x64xf32>"
    return function([f"%t{i + 1} = tensor.insert_slice %w into %t{i}[{i}, 0] [1, 64] [1, 1] : {T} into {stack}"
                     for i in range(n)], n, result=stack)


@shape
def some_copies(n: int) -> str:
    """A chain of updates in which every tenth old value is read again, and so needs a copy."""
    lines = ["%c0 = arith.constant 0 : index", "%x0 = arith.addf %x, %x : f32"]
    for i in range(n):
        lines.append(f"%t{i + 1} = tensor.insert %x{i} into %t{i}[%c0] : {T}")
        lines.append(f"%x{i + 1} = tensor.extract %t{i if i % 10 == 0 else i + 1}[%c0] : {T}")
    return function(lines, n)


@shape
def clone_updates(n: int) -> str:
    """Each step updates the tensor through a clone. Stock MLIR has no such op."""
    memref, view = "memref<64xf32>", "!const.memref<64xf32>"
    lines = ["%c0 = arith.constant 0 : index"]
    for i in range(n):
        lines += [
            f"%view{i} = const.from_tensor %t{i} : {T} to {view}",
            f"%own{i} = const.clone %view{i} : {view} to {memref}",
            f"memref.store %x, %own{i}[%c0] : {memref}",
            f"%done{i} = const.cast %own{i} : {memref} to {view}",
            f"%t{i + 1} = const.to_tensor %done{i} : {view} to {T}",
        ]
    return function(lines, n)


@shape
def conditionals(n: int) -> str:
    """Each step may replace the tensor by a new one."""
    lines = []
    for i in range(n):
        lines += [
            f"%y{i} = arith.constant {i}.0 : f32",
            f"%is{i} = arith.cmpf olt, %x, %y{i} : f32",
            f"%t{i + 1} = scf.if %is{i} -> {T} {{",
            f"%e = tensor.empty() : {T}",
            add("%sum", f"%t{i}", "%w", "%e"),
            f"scf.yield %sum : {T} }} else {{ scf.yield %t{i} : {T} }}",
        ]
    return function(lines, n)


@shape
def tiled_loops(n: int) -> str:
    """Each layer is a loop over tiles. Every tenth layer's input is read again."""
    tile = "tensor<8xf32>"
    lines = [f"%c{i} = arith.constant {i} : index" for i in (0, 8, 64)]
    for i in range(n):
        lines += [
            f"%t{i + 1} = scf.for %i = %c0 to %c64 step %c8 iter_args(%all = %t{i}) -> {T} {{",
            f"%old = tensor.extract_slice %all[%i] [8] [1] : {T} to {tile}",
            add("%new", "%old", "%old", "%old").replace(T, tile),
            f"%next = tensor.insert_slice %new into %all[%i] [8] [1] : {tile} into {T}",
            f"scf.yield %next : {T} }}",
            f"%x{i} = tensor.extract %t{i if i % 10 == 0 else i + 1}[%c0] : {T}",
            f"vector.print %x{i} : f32",
        ]
    return function(lines, n)
