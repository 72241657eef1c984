"""Measures how bufferization and deallocation grow with the size of a program.

usage: tensor_shapes.py BUILD_DIRECTORY [SHAPE...]

Each shape of large_tensor_programs.py is compiled at sizes 100, 1,000 and 10,000,
on one thread. Time is the least of several runs of the passes, without parsing and
printing. Memory is the peak of the whole process, and output the bytes printed.
Each growth is for ten times the size.

Stock One-Shot and its deallocation pipeline then run at sizes that double from 100,
for as long as one run takes at most a minute and 8 GB. The last columns give the
largest such size, and both times there.

Targets: time grows at most 20 times, and memory and output 15 times. On
stacked_rows, stock takes at least 100 times as long.
"""

import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from large_tensor_programs import SHAPES

OURS = ["--const-bufferize", "--const-deallocate"]
STOCK = [
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops",
    "--buffer-deallocation-pipeline",
]
SIZES, STOCK_SIZES = (100, 1000, 10000), [*(100 << k for k in range(7)), 10000]
REPEATS, MAX_SECONDS, MAX_BYTES = 3, 60, 8 << 30


class Cost(NamedTuple):
    seconds: float
    memory: int
    output: int


def set_limits() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))


def measure(command: list[str], text: str) -> Cost | None:
    """Returns nothing if the command fails, or goes over a limit."""
    with tempfile.TemporaryDirectory() as directory:
        source, output, log = (Path(directory, name) for name in "abc")
        source.write_text(text)
        flags = ["--mlir-disable-threading", "--mlir-timing", "-o", str(output)]
        with log.open("w") as stderr:
            process = subprocess.Popen(
                [*command, *flags, str(source)],
                stderr=stderr,
                preexec_fn=set_limits,  # noqa: PLW1509 (this script has one thread)
            )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            return None
        times = re.findall(r"(\d+\.\d+) \(.*%\)  (\S.*)", log.read_text())
        others = ("Parser", "Output", "Rest", "Total")
        seconds = sum(float(time) for time, name in times if name not in others)
        return Cost(seconds, usage.ru_maxrss, output.stat().st_size)


def measure_ours(tool: str, text: str) -> Cost:
    costs = [measure([tool, *OURS], text) for _ in range(REPEATS)]
    if None in costs:
        sys.exit(f"{tool} failed")
    return min(cost for cost in costs if cost)


def compare_with_stock(tool: str, name: str) -> str:
    finished: list[tuple[int, float]] = []
    for size in STOCK_SIZES:
        # Nothing grows less than linearly, so a size twice as large would fail.
        if finished and finished[-1][1] > MAX_SECONDS / 2:
            break
        cost = measure(["mlir-opt", *STOCK], SHAPES[name](size))
        if not cost:
            break
        finished.append((size, cost.seconds))
    if not finished:
        return f"{'-':>8}"
    size, seconds = finished[-1]
    ours = measure_ours(tool, SHAPES[name](size)).seconds
    return f"{size:8}{seconds:8.2f}{ours:8.3f}{seconds / ours:8.1f}"


def main() -> None:
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(SHAPES):
        sys.exit(__doc__)
    tool = f"{sys.argv[1]}/bin/constmemref-opt"
    growths = "".join(f"{what + ' growth':>16}" for what in ("time", "memory", "output"))
    print(f"{'shape':16}{'seconds':>8}{growths}    size   stock    ours   ratio")
    for name in sys.argv[2:] or SHAPES:
        costs = [measure_ours(tool, SHAPES[name](size)) for size in SIZES]
        cells = "".join(
            f"{medium / small:8.1f}{large / medium:8.1f}"
            for small, medium, large in zip(*costs)
        )
        stock = compare_with_stock(tool, name)
        print(f"{name:16}{costs[-1].seconds:8.2f}{cells}{stock}", flush=True)


if __name__ == "__main__":
    main()
