#!/usr/bin/env python3
"""Measures the checker, inference and legalization against parsing.

Modules of four shapes are generated at two sizes. `verify` runs on the typed
form of a module. `infer` and then `legalize` run on its plain form. Each figure
is a ratio of CPU times, or of peak memory, within one single-threaded process,
and is the median of several processes. Parsing includes the IR verifier, and a
pass excludes it. Growth is the pass's least time at the larger size over its
least time at the smaller.

Two more shapes are full of findings, whose messages are rendered.
The step `verifier` is the whole IR verifier, with its check of each borrow.

The shapes of wide_shapes.py run at a size where parsing takes about a second, and at a
tenth of it. A step's time is its growth. The memory is the growth of the process's peak,
less the peak on an empty module.

The last table gives the cost of --const-without-types around a pass that does next to
nothing, over that of --canonicalize on the same typed module. Both are followed by the
IR verifier, as they are in a tool.
"""

import argparse
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from wide_shapes import WIDE, WideShape

OPS = 1_000_000
PLAIN = "memref<8xf32>"
CONST = "!const.memref<8xf32>"
GLOBAL = f'memref.global "private" constant @table : {PLAIN} = dense<1.0>'

Shape = Callable[[int, bool], Iterator[str]]


def start(name: str, typed: bool) -> Iterator[str]:
    """Opens a function that reads %m and writes %out."""
    source = f"%c: {CONST}" if typed else f"%m: {PLAIN}"
    yield f"func.func private @{name}({source}, %out: {PLAIN}, %i: index) {{"
    if typed:
        yield f"  %m = const.borrow %c : {CONST}"


def copy(source: str, tag: object) -> Iterator[str]:
    yield f"  %x{tag} = memref.load {source}[%i] : {PLAIN}"
    yield f"  %y{tag} = arith.addf %x{tag}, %x{tag} : f32"
    yield f"  memref.store %y{tag}, %out[%i] : {PLAIN}"


def call(name: str, typed: bool) -> str:
    source, kind = ("%c", CONST) if typed else ("%m", PLAIN)
    return f"  func.call @{name}({source}, %out, %i) : ({kind}, {PLAIN}, index) -> ()"


def main_calling(names: list[str], typed: bool) -> Iterator[str]:
    yield GLOBAL
    yield f"func.func @main(%out: {PLAIN}, %i: index) {{"
    if typed:
        yield f"  %c = const.get_global @table : {CONST}"
    else:
        yield f"  %m = memref.get_global @table : {PLAIN}"
    yield from (call(name, typed) for name in names)
    yield "  return\n}"


def view(result: str, source: str) -> str:
    return f"  {result} = memref.cast {source} : {PLAIN} to {PLAIN}"


def many_functions(ops: int, typed: bool) -> Iterator[str]:
    names = [f"f{k}" for k in range(ops // (10 + typed))]
    for name in names:
        yield from start(name, typed)
        yield view("%v", "%m")
        yield from copy("%m", 0)
        yield from copy("%v", 1)
        yield "  return\n}"
    yield from main_calling(names, typed)


def long_function(ops: int, typed: bool) -> Iterator[str]:
    yield from start("f", typed)
    for k in range(ops // 4):
        yield view(f"%v{k}", "%m")
        yield from copy(f"%v{k}", k)
    yield "  return\n}"
    yield from main_calling(["f"], typed)


def call_chain(ops: int, typed: bool) -> Iterator[str]:
    depth = ops // (6 + typed)
    for k in range(depth):
        yield from start(f"f{k}", typed)
        yield from copy("%m", 0)
        if k + 1 < depth:
            yield call(f"f{k + 1}", typed)
        yield "  return\n}"
    yield from main_calling(["f0"], typed)


def view_chain(ops: int, typed: bool) -> Iterator[str]:
    yield from start("f", typed)
    yield view("%v0", "%m")
    yield from (view(f"%v{k + 1}", f"%v{k}") for k in range(ops))
    yield from copy(f"%v{ops}", 0)
    yield "  return\n}"
    yield from main_calling(["f"], typed)


def many_writes(findings: int, typed: bool) -> Iterator[str]:
    """One origin, written at each step of a chain of views."""
    yield GLOBAL
    yield "func.func @main(%x: f32, %i: index) {"
    yield f"  %v0 = memref.get_global @table : {PLAIN}"
    for k in range(findings):
        yield view(f"%v{k + 1}", f"%v{k}")
        yield f"  memref.store %x, %v{k + 1}[%i] : {PLAIN}"
    yield "  return\n}"


def many_origins(findings: int, typed: bool) -> Iterator[str]:
    """Many origins, each passed down one deep chain of calls to one write."""
    yield GLOBAL
    signature = f"({PLAIN}, f32) -> ()"
    for k in range(findings):
        yield f"func.func private @f{k}(%m: {PLAIN}, %x: f32) {{"
        if k + 1 < findings:
            yield f"  call @f{k + 1}(%m, %x) : {signature}"
        else:
            yield "  %i = arith.constant 0 : index"
            yield f"  memref.store %x, %m[%i] : {PLAIN}"
        yield "  return\n}"
    yield "func.func @main(%x: f32) {"
    for k in range(findings):
        yield f"  %m{k} = memref.get_global @table : {PLAIN}"
        yield f"  call @f0(%m{k}, %x) : {signature}"
    yield "  return\n}"


CLEAN: list[Shape] = [many_functions, long_function, call_chain, view_chain]
FAULTY: list[Shape] = [many_writes, many_origins]
WIDE_PASSES = ["const-verify", "const-infer", "const-legalize-casts", "const-elide-clones"]


class Timer:
    def __init__(self, build: Path, folder: Path, repeats: int) -> None:
        self.tool = build / "bin/constmemref-compile-time"
        self.file = folder / "input.mlir"
        self.repeats = repeats

    def run(
        self, lines: Iterator[str], passes: list[str], status: int = 0
    ) -> list[dict[str, tuple[float, int]]]:
        """Returns, for each process, the seconds and peak KiB of each step."""
        self.file.write_text("\n".join(lines))
        runs = []
        for _ in range(self.repeats):
            done = subprocess.run(
                [self.tool, self.file, *passes],
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                check=False,
                text=True,
            )
            if done.returncode != status:
                raise SystemExit(f"{passes} ended with status {done.returncode}")
            rows = map(str.split, done.stdout.splitlines())
            runs.append({name: (float(time), int(peak)) for name, time, peak in rows})
        return runs

    def compare(
        self, shape: Shape, size: int, typed: bool, steps: list[str], status: int = 0
    ) -> None:
        passes = [step for step in steps if step != "verifier"]
        small = self.run(shape(size // 10, typed), passes, status)
        large = self.run(shape(size, typed), passes, status)
        for step in steps:
            times = [
                statistics.median(run[step][0] / run["parse"][0] for run in runs)
                for runs in (small, large)
            ]
            growth, parse_growth = (
                min(run[name][0] for run in large) / min(run[name][0] for run in small)
                for name in (step, "parse")
            )
            memory = statistics.median(run[step][1] / run["parse"][1] for run in large)
            print(
                f"{shape.__name__:15} {step:21} {size:9,} {times[0]:7.2f} "
                f"{times[1]:7.2f} {growth:7.1f} {parse_growth:7.1f} {memory:7.2f}",
                flush=True,
            )

    def compare_wide(self, shape: WideShape, size: int) -> None:
        empty, small, large = (
            self.run(lines, WIDE_PASSES)
            for lines in (iter([]), shape(size // 10), shape(size))
        )
        growths = [
            min(run[step][0] for run in large) / min(run[step][0] for run in small)
            for step in ("parse", "verifier", *WIDE_PASSES)
        ]
        base, before, after = (runs[0][WIDE_PASSES[-1]][1] for runs in (empty, small, large))
        growths.append((after - base) / max(before - base, 1))
        figures = " ".join(f"{growth:8.1f}" for growth in growths)
        seconds = min(run["parse"][0] for run in large)
        print(f"{shape.__name__:23} {size:7,} {seconds:7.2f} {figures}", flush=True)

    def compare_wrapper(self, shape: Shape, size: int) -> None:
        wrapper = "const-without-types{pipeline=symbol-privatize}"
        costs = [
            min(
                (run[step][0] + run["verifier"][0]) / run["parse"][0]
                for run in self.run(shape(size, True), [step])
            )
            for step in (wrapper, "canonicalize")
        ]
        print(f"{shape.__name__:15} {size:9,} {costs[0] / costs[1]:7.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--ops", type=int, default=OPS, help="the larger size")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--shape", action="append", help="only this shape")
    args = parser.parse_args()

    print(f"{'':47} time over parse  growth for 10x  memory")
    print(f"{'shape':15} {'step':21}      size  size/10   size    step   parse   ratio")
    with tempfile.TemporaryDirectory() as folder:
        timer = Timer(args.build, Path(folder), args.repeats)
        shapes = [
            shape
            for shape in CLEAN + FAULTY
            if not args.shape or shape.__name__ in args.shape
        ]
        for shape in shapes:
            if shape in FAULTY:
                timer.compare(shape, args.ops // 100, False, ["const-verify"], status=1)
                continue
            timer.compare(shape, args.ops, True, ["verifier", "const-verify"])
            timer.compare(
                shape, args.ops, False, ["const-infer", "const-legalize-casts"]
            )
        print(
            f"{'growth for 10x':23}    size seconds    parse verifier   verify    infer"
            " legalize    elide   memory"
        )
        for wide, size in WIDE.items():
            if not args.shape or wide.__name__ in args.shape:
                timer.compare_wide(wide, size * args.ops // OPS)
        print("--const-without-types over --canonicalize")
        for shape in shapes:
            if shape in CLEAN:
                timer.compare_wrapper(shape, args.ops // 10)


if __name__ == "__main__":
    main()
