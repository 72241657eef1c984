"""Measures what the shield costs, on twelve stock passes.

usage: shield.py BUILD_DIRECTORY [MODEL]

MODEL is an `.mlir` file on tensors; without it, a chain of made-up layers is used. It is
bufferized by --const-bufferize and --const-deallocate, which gives it const types. The
passes then run on one thread, in four ways:

  erased     on the erased model, in a context that has not loaded the const dialect
  shielded   on the typed model
  wrapped    on the typed model, after wrapStockPasses
  no const   on the erased model, in a context that has loaded the dialect

A time is the CPU time of the pass manager, with its IR verifier. The ways take turns in one
process, in a rotating order. A figure is the median, over the rounds, of a way's time over
the erased time of that round, with the middle half of the rounds in brackets.

Targets: shielded at most 1.5, wrapped at most 1.2, and no const at most 1.03.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from models import IDENTITY, execute

PASSES = (
    "canonicalize,cse,func.func(convert-linalg-to-affine-loops,"
    "affine-loop-invariant-code-motion,affine-scalrep),"
    "fold-memref-alias-ops,expand-strided-metadata,lower-affine,"
    "loop-invariant-code-motion,canonicalize,cse,convert-scf-to-cf"
)
WAYS = ("erased", "shielded", "wrapped", "no const")
ROUNDS = 24


def make_layers(count: int) -> str:
    tensor = "tensor<16x16xf32>"
    weights = "".join(f", %w{k}: {tensor}" for k in range(count))
    lines = [f"func.func @layers(%x0: {tensor}{weights}) -> {tensor} {{"]
    lines.append("%zero = arith.constant 0.0 : f32")
    for k in range(count):
        lines += [
            f"%e{k} = tensor.empty() : {tensor}",
            f"%z{k} = linalg.fill ins(%zero : f32) outs(%e{k} : {tensor}) -> {tensor}",
            f"%x{k + 1} = linalg.matmul ins(%x{k}, %w{k} : {tensor}, {tensor})",
            f"    outs(%z{k} : {tensor}) -> {tensor}",
        ]
    return "\n".join([*lines, f"return %x{count} : {tensor}", "}"])


def main() -> None:
    tools = Path(sys.argv[1]) / "bin"
    opt = str(tools / "constmemref-opt")
    model = Path(sys.argv[2]).read_text() if len(sys.argv) > 2 else make_layers(300)
    with tempfile.TemporaryDirectory() as directory:
        typed, erased = (f"{directory}/{name}.mlir" for name in ("typed", "erased"))
        execute([opt, f"--const-bufferize={IDENTITY}", "--const-deallocate", "-o", typed], model)
        execute([opt, typed, "--const-erase", "-o", erased])
        if "!const.memref" not in Path(typed).read_text():
            sys.exit("the model has no argument that becomes const")
        timer = str(tools / "constmemref-shield-time")
        output = execute([timer, typed, erased, PASSES, str(ROUNDS)])

    rounds = [list(map(float, line.split())) for line in output.splitlines()]
    print(f"{WAYS[0]:10} {statistics.median(times[0] for times in rounds):.3f} s")
    for index, way in enumerate(WAYS[1:], start=1):
        low, median, high = statistics.quantiles(times[index] / times[0] for times in rounds)
        print(f"{way:10} {median:.2f} ({low:.2f}-{high:.2f})")


if __name__ == "__main__":
    main()
