"""Measures bufferization and deallocation on long chains of tensor updates.

usage: tensor_chains.py BUILD_DIRECTORY [STEPS]

Each shape is generated with STEPS steps, 300 by default, and with a tenth of
that. Growth is the least time of the passes at the larger size over that at
the smaller, within one thread and without parsing. The yardstick is stock
One-Shot on a chain of inserts.

Targets: no time grows faster than the yardstick's, and the output grows linearly.
"""

import re
import subprocess
import sys
from collections.abc import Callable

TENSOR, MEMREF, VIEW = "tensor<4xi32>", "memref<4xi32>", "!const.memref<4xi32>"
OURS = ["--const-bufferize", "--const-deallocate"]
STOCK = ["--one-shot-bufferize=bufferize-function-boundaries"]
REPEATS = 9


def inserts(k: int) -> str:
    return f"%t{k + 1} = tensor.insert %x into %t{k}[%i] : {TENSOR}"


def clone_updates(k: int) -> str:
    return f"""
      %view{k} = const.from_tensor %t{k} : {TENSOR} to {VIEW}
      %own{k} = const.clone %view{k} : {VIEW} to {MEMREF}
      memref.store %x, %own{k}[%i] : {MEMREF}
      %done{k} = const.cast %own{k} : {MEMREF} to {VIEW}
      %t{k + 1} = const.to_tensor %done{k} : {VIEW} to {TENSOR}"""


def if_chain(k: int) -> str:
    return f"""
      %bound{k} = arith.constant {k} : index
      %is{k} = arith.cmpi ult, %i, %bound{k} : index
      %t{k + 1} = scf.if %is{k} -> {TENSOR} {{
        %new = tensor.empty() : {TENSOR}
        %sum = linalg.add ins(%t{k}, %t{k} : {TENSOR}, {TENSOR})
            outs(%new : {TENSOR}) -> {TENSOR}
        scf.yield %sum : {TENSOR}
      }} else {{
        scf.yield %t{k} : {TENSOR}
      }}"""


def measure(
    command: list[str], step: Callable[[int], str], steps: int
) -> tuple[float, int]:
    """Returns the seconds that the passes take, and the lines that they leave."""
    text = "\n".join(
        [
            f"func.func @f(%t0: {TENSOR}, %x: i32, %i: index) -> {TENSOR} {{",
            *map(step, range(steps)),
            f"return %t{steps} : {TENSOR} }}",
        ]
    )
    times = []
    for _ in range(REPEATS):
        done = subprocess.run(
            [*command, "--mlir-disable-threading", "--mlir-timing"],
            input=text,
            capture_output=True,
            text=True,
            check=True,
        )
        passes = re.findall(r"(\d+\.\d+) \(.*%\)  \w+Pass$", done.stderr, re.MULTILINE)
        times.append(sum(map(float, passes)))
    return min(times), done.stdout.count("\n")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    tool = f"{sys.argv[1]}/bin/constmemref-opt"
    steps = int(sys.argv[2]) if len(sys.argv) == 3 else 300
    print(f"{'shape':16}{'passes':8}{'ms':>8}{'growth':>8}{'lines':>8}{'growth':>8}")
    for step, passes in ((inserts, STOCK), (clone_updates, OURS), (if_chain, OURS)):
        small, large = (measure([tool, *passes], step, n) for n in (steps // 10, steps))
        print(
            f"{step.__name__:16}{'ours' if passes is OURS else 'stock':8}"
            f"{large[0] * 1000:8.1f}{large[0] / small[0]:8.1f}"
            f"{large[1]:8}{large[1] / small[1]:8.1f}"
        )


if __name__ == "__main__":
    main()
