"""Adds to `Program` what tiling and vectorization make, and returned memory.

Those are masks, slices that change the rank, halves that are updated side by side,
an `scf.forall` of one thread, and tensors that a callee leaves in a memref too.
"""

from collections.abc import Callable
from typing import Any

from programs import MEMREF, TENSOR, Kind, Program, Var, replace, run

WHOLE, HALF, SQUARE = Kind(TENSOR), Kind(TENSOR, "2"), "tensor<2x2xi32>"


class SlicedProgram(Program):
    def all_statements(self) -> list[Callable[[], Any]]:
        statements = [
            *super().all_statements(),
            *(self.masked_write, self.move_row, self.halves, self.one_thread),
        ]
        return statements if self.stock else [*statements, self.returned_memory]

    def as_square(self, t: Var) -> str:
        text = f"{t} [[0, 1]] output_shape [2, 2] : {WHOLE} into {SQUARE}"
        return self.scalar(f"tensor.expand_shape {text}", tuple, t)

    def masked_write(self) -> None:
        source, out, count = self.get(WHOLE), self.get(WHOLE), self.index(3)
        zero, padding = self.constant(0), self.number()
        mask = self.scalar(f"vector.create_mask {count} : vector<2xi1>", int, count)
        lanes = self.scalar(
            f"vector.mask {mask} {{ vector.transfer_read {source}[{zero}], {padding} "
            f": {WHOLE}, vector<2xi32> }} : vector<2xi1> -> vector<2xi32>",
            lambda source, count: source[:count],
            *(source, count),
        )
        self.define(
            out.kind,
            f"vector.mask {mask} {{ vector.transfer_write {lanes}, {out}[{zero}] "
            f": vector<2xi32>, {out.kind} }} : vector<2xi1> -> {out.kind}",
            lambda out, lanes: replace(out, range(len(lanes)), lanes),
            *(out, lanes),
        )

    def move_row(self) -> None:
        """Takes a row out of a matrix, and puts one into a tensor of rank 3."""
        square, cube = self.as_square(self.get(WHOLE)), "tensor<1x2x2xi32>"
        first, second = self.random.randrange(2), self.random.randrange(2)
        row = self.define(
            HALF,
            f"tensor.extract_slice {square}[{first}, 0] [1, 2] [1, 1] "
            f": {SQUARE} to {HALF}",
            lambda t: t[2 * first : 2 * first + 2],
            square,
        )
        row, out = self.random.choice([lambda v: v, self.add])(row), self.get(WHOLE)
        expand = f"{out} [[0, 1, 2]] output_shape [1, 2, 2] : {WHOLE} into {cube}"
        old = self.scalar(f"tensor.expand_shape {expand}", tuple, out)
        new = self.scalar(
            f"tensor.insert_slice {row} into {old}[0, {second}, 0] [1, 1, 2] [1, 1, 1] "
            f": {HALF} into {cube}",
            lambda t, row: replace(t, range(2 * second, 2 * second + 2), row),
            *(old, row),
        )
        text = f"tensor.collapse_shape {new} [[0, 1, 2]] : {cube} into {WHOLE}"
        self.define(WHOLE, text, tuple, new)

    def halves(self) -> None:
        """Takes out two slices, which may overlap, and then puts both back."""
        t, parts = self.get(WHOLE), [self.part(), self.part()]
        if self.random.random() < 0.6:
            parts = [("[0] [2] [1]", range(2)), ("[2] [2] [1]", range(2, 4))]
        pieces = [self.slice(t, part) for part in parts]
        pieces = [self.add(piece) for piece in pieces]
        if self.random.random() < 0.2:
            parts.reverse()
        for piece, part in zip(pieces, parts):
            self.put(piece, t, part)
            # The tensor between the two insertions mostly has no other use.
            t = self.scope[-1]
            if piece is pieces[0] and self.random.random() < 0.7:
                self.scope.pop()

    def one_thread(self) -> None:
        t, shared, result = self.get(WHOLE), self.new(WHOLE), self.new(WHOLE)
        self.emit(
            f"{result} = scf.forall ({self.fresh('%i')}) in (1) "
            f"shared_outs({shared} = {t}) -> ({WHOLE}) {{"
        )
        steps, new = self.block(
            [shared],
            [WHOLE],
            lambda y: (
                f"scf.forall.in_parallel {{ tensor.parallel_insert_slice {y[0]} "
                f"into {shared}[0] [4] [1] : {WHOLE} into {WHOLE} }}"
            ),
            self.random.randrange(2) if self.depth < 3 else 0,
            lambda: self.random.choice([self.fill, self.add])(shared),
        )
        self.emit("}")

        def meaning(env: dict[str, Any]) -> list[Any]:
            env[shared.name] = env[t.name]
            return run(steps, env, new)

        self.assign([result], meaning)

    def returned_memory(self) -> None:
        """Calls a function that computes its result in a memref."""
        x, callee = self.number(), self.random.choice(["out", "global", "stack"])
        if callee == "out":
            out = self.get(Kind(MEMREF))
            text = f"func.call @fill_out({x}, {out}) : (i32, {out.kind}) -> {WHOLE}"
            self.define(
                WHOLE, text, lambda x, m: m.write([x] * 4) or (x,) * 4, *(x, out)
            )
        else:
            text = f"func.call @fill_{callee}({x}) : (i32) -> {WHOLE}"
            self.define(WHOLE, text, lambda x: (x,) * 4, x)
