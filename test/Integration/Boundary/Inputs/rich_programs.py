"""Adds to `SlicedProgram` the statements that stock One-Shot cannot be compared on.

Those are all kinds of branches, ops that write only part of a destination, the
globals of a model, other memory spaces, containers and `memref.realloc`.
"""

from collections.abc import Callable, Sequence
from typing import Any

from programs import (
    MEMREF,
    TENSOR,
    VIEW,
    Env,
    Kind,
    Ref,
    Step,
    Var,
    names,
    repeat,
    replace,
    run,
    typed,
    wrap,
)
from sliced_programs import HALF, SQUARE, WHOLE, SlicedProgram

Arm = tuple[list[Step], list[Var]]


def signature(variables: Sequence[Var]) -> str:
    return names([f"{v}: {v.kind}" for v in variables])


def passing(variables: Sequence[Var]) -> str:
    return f"({typed(variables)})" if variables else ""


class RichProgram(SlicedProgram):
    # The depth at which statements stand in a region that may have blocks.
    flat_depth = 1

    def declare_globals(self) -> None:
        super().declare_globals()
        self.state = (4, 3, 2, 1)
        self.emit(
            f"ml_program.global private mutable @{self.name}_state"
            f"(dense<[4, 3, 2, 1]> : {WHOLE}) : {WHOLE}\n"
            f"ml_program.global private @{self.name}_weights"
            f"(dense<[6, 7, 8, 9]> : {WHOLE}) : {WHOLE}"
        )

    def all_statements(self) -> list[Callable[[], Any]]:
        return [
            *super().all_statements(),
            *(self.switch, self.branch_loop, self.branch_loop, self.either_edge),
            *(self.do_while, self.accumulate, self.diagonal, self.transpose),
            *(self.write_row, self.corner, self.pad, self.two_results),
            *(self.load_state, self.store_state, self.other_space),
            *(self.container, self.reallocate),
        ]

    # Control flow.

    def flat_block(self, *arguments: Any) -> Arm:
        """Like `block`, for statements that go on in the same region."""
        self.flat_depth += 1
        arm = self.block(*arguments)
        self.flat_depth -= 1
        return arm

    def in_region_with_blocks(self, statement: Callable[[], None]) -> bool:
        """If blocks are not allowed here, wraps `statement`, and returns False."""
        if self.depth == self.flat_depth:
            return True
        kinds = self.kinds(1, 2)
        results = [self.new(kind) for kind in kinds]
        self.emit(f"{names(results)} = scf.execute_region -> ({names(kinds)}) {{")
        outer, self.flat_depth = self.flat_depth, self.depth + 1
        steps, yielded = self.block(
            [], kinds, lambda y: f"scf.yield {typed(y)}", 0, statement
        )
        self.flat_depth = outer
        self.emit("}")
        self.assign(results, lambda env: run(steps, env, yielded))
        return False

    def switch(self) -> None:
        kinds, choice = self.kinds(0, 2), self.index(3)
        results, arms = [self.new(kind) for kind in kinds], []
        if self.depth == self.flat_depth and self.random.random() < 0.6:
            first, second, join = (self.fresh("^b") for _ in range(3))
            flag = self.scalar(f"arith.index_cast {choice} : index to i32", int, choice)
            direct = [self.get(kind, local=False) for kind in kinds]
            self.emit(
                f"cf.switch {flag} : i32, "
                f"[default: {join}{passing(direct)}, 0: {first}, 1: {second}]"
            )
            for label in (first, second):
                self.emit(f"{label}:")
                arms.append(
                    self.flat_block(
                        [], kinds, lambda y: f"cf.br {join}{passing(y)}", self.length()
                    )
                )
            arms.append(([], direct))
            self.emit(f"{join}({signature(results)}):")
        else:
            head, tail = f"{names(results)} = ", f" -> {names(kinds)}"
            op = f"scf.index_switch {choice}"
            self.emit(f"{head}{op}{tail}" if results else op)
            for label in ("case 0", "case 1", "default"):
                self.emit(f"{label} {{")
                arms.append(
                    self.block(
                        [], kinds, lambda y: f"scf.yield {typed(y)}", self.length()
                    )
                )
                self.emit("}")
        self.assign(
            results, lambda env: run(arms[env[choice]][0], env, arms[env[choice]][1])
        )

    def either_edge(self) -> None:
        """A branch whose two ways lead to one block."""
        if not self.in_region_with_blocks(self.either_edge):
            return
        kinds, c, join = self.kinds(1, 2), self.condition(), self.fresh("^b")
        yes, no = ([self.get(kind, local=False) for kind in kinds] for _ in range(2))
        results = [self.new(kind) for kind in kinds]
        self.emit(f"cf.cond_br {c}, {join}{passing(yes)}, {join}{passing(no)}")
        self.emit(f"{join}({signature(results)}):")
        self.assign(results, lambda env: run([], env, yes if env[c] else no))

    def branch_loop(self) -> None:
        if not self.in_region_with_blocks(self.branch_loop):
            return
        kinds = self.kinds(1, 3)
        initial = [self.get(kind, local=False) for kind in kinds]
        carried = [self.new(kind) for kind in kinds]
        zero, one, count = self.constant(0), self.constant(1), self.index(4)
        i, more, step = (self.fresh("%i") for _ in range(3))
        head, body, done = (self.fresh("^b") for _ in range(3))
        types = f"index, {names(kinds)}"
        self.emit(
            f"cf.br {head}({zero}, {names(initial)} : {types})\n"
            f"{head}({i}: index, {signature(carried)}):\n"
            f"{more} = arith.cmpi ult, {i}, {count} : index\n"
            f"cf.cond_br {more}, {body}, {done}\n{body}:\n"
            f"{step} = arith.addi {i}, {one} : index"
        )
        self.indices.append(i)
        steps, yielded = self.flat_block(
            carried,
            kinds,
            lambda y: f"cf.br {head}({step}, {names(y)} : {types})",
            self.length(),
        )
        self.indices.pop()
        self.emit(f"{done}:")

        self.assign(carried, repeat(i, count, initial, carried, steps, yielded))

    def do_while(self) -> None:
        """An `scf.while` that works in both regions, on values of other types."""
        kinds, other_kinds = self.kinds(1, 2), self.kinds(1, 2)
        initial = [self.get(kind, local=False) for kind in kinds]
        before = [self.new(kind) for kind in kinds]
        after, results = ([self.new(kind) for kind in other_kinds] for _ in range(2))
        zero, one, count = self.constant(0), self.constant(1), self.index(3)
        i, j, more, step, last = (self.fresh("%i") for _ in range(5))
        types, other_types = (f"index, {names(k)}" for k in (kinds, other_kinds))
        pairs = names([f"{a} = {b}" for a, b in zip(before, initial)])
        self.emit(
            f"{last}, {names(results)} = scf.while ({i} = {zero}, {pairs}) "
            f": ({types}) -> ({other_types}) {{\n"
            f"{more} = arith.cmpi ult, {i}, {count} : index"
        )
        first = self.block(
            before,
            other_kinds,
            lambda y: f"scf.condition({more}) {i}, {names(y)} : {other_types}",
            self.length(),
        )
        self.emit(
            f"}} do {{\n^bb0({j}: index, {signature(after)}):\n"
            f"{step} = arith.addi {j}, {one} : index"
        )
        second = self.block(
            after,
            kinds,
            lambda y: f"scf.yield {step}, {names(y)} : {types}",
            self.length(),
        )
        self.emit("}")

        def meaning(env: Env) -> list[Any]:
            values = run([], env, initial)
            for iteration in range(env[count] + 1):
                if iteration:
                    env.update(zip(map(str, after), values))
                    values = run(second[0], env, second[1])
                env.update(zip(map(str, before), values))
                values = run(first[0], env, first[1])
            return values

        self.assign(results, meaning)

    # Destinations and reshapes.

    def accumulate(self) -> None:
        """Reads its destination, which One-Shot's model of the op denies."""
        out = self.pick(TENSOR)
        a, (x, y, z) = self.get(out.kind), (self.fresh("%s") for _ in range(3))
        self.define(
            out.kind,
            f"linalg.map ins({typed([a])}) outs({typed([out])}) ({x}: i32, {y}: i32) "
            f"{{ {z} = arith.subi {x}, {y} : i32 linalg.yield {z} : i32 }}",
            lambda a, out: tuple(wrap(p - q) for p, q in zip(a, out)),
            *(a, out),
        )

    def flatten(self, text: str, meaning: Callable[..., Any], *inputs: Any) -> None:
        square = self.scalar(text, meaning, *inputs)
        text = f"tensor.collapse_shape {square} [[0, 1]] : {SQUARE} into {WHOLE}"
        self.define(WHOLE, text, tuple, square)

    def diagonal(self) -> None:
        d, out = self.get(HALF), self.as_square(self.get(WHOLE))
        x, y = self.fresh("%s"), self.fresh("%s")
        self.flatten(
            "linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, "
            'affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]} '
            f"ins({typed([d])}) outs({out} : {SQUARE}) "
            f"{{ ^bb0({x}: i32, {y}: i32): linalg.yield {x} : i32 }} -> {SQUARE}",
            lambda d, out: replace(out, range(0, 4, 3), d),
            *(d, out),
        )

    def transpose(self) -> None:
        a, out = (self.as_square(self.get(WHOLE)) for _ in range(2))
        self.flatten(
            f"linalg.transpose ins({a} : {SQUARE}) outs({out} : {SQUARE}) "
            "permutation = [1, 0]",
            lambda a: (a[0], a[2], a[1], a[3]),
            a,
        )

    def write_row(self) -> None:
        out, zero = self.as_square(self.get(WHOLE)), self.constant(0)
        row = self.scalar("arith.constant dense<[5, 6]> : vector<2xi32>", tuple)
        self.flatten(
            f"vector.transfer_write {row}, {out}[{zero}, {zero}] "
            f"{{in_bounds = [true]}} : vector<2xi32>, {SQUARE}",
            lambda out: replace(out, range(2), [5, 6]),
            out,
        )

    def corner(self) -> None:
        """Flattens a slice that has a gap between its rows."""
        square, one = self.as_square(self.get(WHOLE)), self.constant(1)
        loose = "tensor<?x?xi32>"
        whole = self.scalar(
            f"tensor.cast {square} : {SQUARE} to {loose}", tuple, square
        )
        column = self.scalar(
            f"tensor.extract_slice {whole}[0, 0] [{self.constant(2)}, {one}] [1, 1] "
            f": {loose} to {loose}",
            lambda t: t[::2],
            whole,
        )
        text = f"func.call @flatten({column}) : ({loose}) -> {HALF}"
        self.define(HALF, text, tuple, column)

    def pad(self) -> None:
        t, x, low = self.get(HALF), self.number(), self.random.randrange(3)
        self.define(
            WHOLE,
            f"tensor.pad {t} low[{low}] high[{2 - low}] {{ ^bb0({self.fresh()}: index): "
            f"tensor.yield {x} : i32 }} : {HALF} to {WHOLE}",
            lambda t, x: (x,) * low + t + (x,) * (2 - low),
            *(t, x),
        )

    def two_results(self) -> None:
        """Swaps two tensors into two destinations, any of which may be one."""
        a, b, *outs = (self.get(WHOLE) for _ in range(4))
        results = [self.new(WHOLE) for _ in range(2)]
        scalars = [self.fresh("%s") for _ in range(4)]
        maps = names(["affine_map<(i) -> (i)>"] * 4)
        self.emit(
            f"{names(results)} = linalg.generic {{indexing_maps = [{maps}], "
            f'iterator_types = ["parallel"]}} ins({typed([a, b])}) outs({typed(outs)}) '
            f"{{ ^bb0({names([f'{s}: i32' for s in scalars])}): "
            f"linalg.yield {scalars[1]}, {scalars[0]} : i32, i32 }} -> ({WHOLE}, {WHOLE})"
        )
        self.assign(results, lambda env: run([], env, [b, a]))

    # State and memory.

    def load_state(self) -> None:
        if self.random.random() < 0.3:
            text = f"ml_program.global_load_const @{self.name}_weights : {WHOLE}"
            self.define(WHOLE, text, lambda: (6, 7, 8, 9))
        else:
            text = f"ml_program.global_load @{self.name}_state : {WHOLE}"
            self.define(WHOLE, text, lambda: self.state)

    def store_state(self) -> None:
        t = self.get(WHOLE)
        text = f"ml_program.global_store @{self.name}_state = {t} : {WHOLE}"
        self.effect(text, lambda t: setattr(self, "state", t), t)

    def other_space(self) -> None:
        m = self.allocate(Kind(MEMREF, "4", ", 1"), "alloc", local=True)
        view = self.view(m, m.kind.as_family(VIEW, ", 1"))
        del self.scope[-2:]
        self.to_tensor(view)

    def container(self) -> None:
        """Reads a buffer back from a memref of memrefs."""
        m = self.allocate(Kind(MEMREF), "alloc", local=True)
        box, loaded = self.fresh(), self.new(m.kind)
        self.scope.pop()
        self.emit(f"{box} = memref.alloc() : memref<{m.kind}>")
        self.emit(f"memref.store {m}, {box}[] : memref<{m.kind}>")
        self.new_tensor()
        text = f"{loaded} = memref.load {box}[] : memref<{m.kind}>"
        self.effect(text, lambda m: m, m, result=loaded.name)
        self.observe(loaded)

    def reallocate(self) -> None:
        small = self.allocate(Kind(MEMREF, "2"), "alloc", local=True)
        self.scope.pop()
        large = self.new(Kind(MEMREF), local=True)
        self.bind(
            large,
            f"memref.realloc {small} : {small.kind} to {large.kind}",
            lambda m: Ref.new(m.read() * 2),
            small,
        )
        for position in (2, 3):
            old, new = self.constant(position - 2), self.constant(position)
            x = self.scalar(f"memref.load {large}[{old}] : {large.kind}", int)
            self.emit(f"memref.store {x}, {large}[{new}] : {large.kind}")
