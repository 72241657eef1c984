"""Compiles random programs, and compares what they print with value semantics.

usage: check_programs.py DIRECTORY MODE [FIRST_SEED [COUNT]]

The allocator poisons memory and counts leaks, and no pass may print a diagnostic.
A program that fails is left in DIRECTORY. The mode `copies` runs nothing, and compares
the number of copies with stock One-Shot's.
"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from programs import Program, build_module
from rich_programs import RichProgram
from sliced_programs import SlicedProgram
from toolchain import IDENTITY, INPUTS, Failure, count_copies, optimize, run_natively

STOCK = (
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
)
DEALLOCATE = "--const-to-llvm=deallocate"
PIPELINES = {
    "default": ["--const-to-llvm"],
    "identity": [f"--const-to-llvm={IDENTITY}"],
    "optimized": ["--canonicalize", "--cse", f"--const-to-llvm={IDENTITY}"],
    "assumed": [
        "--const-elide-clones",
        f"--const-bufferize={IDENTITY}",
        "--canonicalize",
        DEALLOCATE,
    ],
    "steps": ["--const-bufferize", "--cse", "--const-to-llvm"],
    "twice": ["--const-bufferize", "--const-deallocate", "--const-to-llvm"],
    "eliminated": ["--eliminate-empty-tensors", "--const-to-llvm"],
    **{
        schedule: [
            f"--transform-preload-library=transform-library-paths={INPUTS}/tiling.mlir",
            f"--transform-interpreter=entry-point={schedule}",
            "--const-to-llvm",
        ]
        for schedule in ("tiled", "vectorized")
    },
    "unanalyzed": ["--const-to-llvm=copy-before-write"],
    "filtered": [
        "--const-to-llvm=no-analysis-func-filter="
        + ",".join(f"p{seed}_f{seed % 2}" for seed in range(1000))
    ],
    "cse": ["--cse", "--const-to-llvm"],
    "stock": [f"{STOCK} {IDENTITY}", "--const-elide-clones", DEALLOCATE],
}
MAKERS = {
    # Upstream's analysis crashes on loops of branches.
    "eliminated": SlicedProgram,
    "stock": lambda seed: Program(seed, stock=True),
}
BATCH = 50


def check_values(programs: list[Program], mode: str, directory: Path) -> None:
    lowered = optimize(PIPELINES[mode], build_module(programs))
    printed = list(map(int, run_natively(lowered, directory, valgrind=False)))
    expected = [number for program in programs for number in program.output]
    if printed != expected:
        raise Failure(f"printed  {printed[:200]}\nexpected {expected[:200]}")


def count_by_program(option: str, programs: list[Program]) -> dict[str, int]:
    """Returns the copies that are left of each program that the pass takes."""
    text = "// -----\n".join(build_module([program]) for program in programs)
    # Stock One-Shot leaves it to the clean-up to erase a copy of a slice onto itself.
    command = ["constmemref-opt", "--split-input-file", option, "--cse", "--canonicalize"]
    done = subprocess.run(
        command, input=text, capture_output=True, text=True, check=False
    )
    counts: Counter[str] = Counter()
    for function in done.stdout.split("func.func ")[1:]:
        if name := re.match(r"(?:private )?@(p\d+)", function):
            counts[name[1]] += count_copies(function)
    return counts


def compare_copies(seeds: range) -> None:
    """Prints the programs that get more copies than stock One-Shot gives them."""
    programs = [SlicedProgram(seed, plain=True, stock=True) for seed in seeds]
    for layouts in ("function-boundary-type-conversion=infer-layout-map", IDENTITY):
        stock = count_by_program(f"{STOCK} {layouts}", programs)
        ours = count_by_program(f"--const-bufferize={layouts}", programs)
        more = [name for name in stock if ours[name] > stock[name]]
        print(
            f"we take {len(ours)} programs; of the {len(stock)} that stock takes, "
            f"{sum(ours[name] < stock[name] for name in stock)} get fewer copies, "
            f"and {len(more)} more:",
            *more,
        )


def find_failure(programs: list[Program], mode: str, directory: Path) -> str | None:
    """Checks all programs at once, and bisects if that fails."""
    try:
        check_values(programs, mode, directory)
    except Failure as failure:
        half = len(programs) // 2
        for part in (programs[:half], programs[half:]) if half else ():
            if smaller := find_failure(part, mode, directory):
                return smaller
        path = directory / f"{programs[0].name}.mlir"
        path.write_text(build_module(programs))
        return f"{path}: {failure}"
    return None


def main() -> None:
    directory, mode = Path(sys.argv[1]), sys.argv[2]
    first = int(sys.argv[3]) if len(sys.argv) > 3 else 0
    seeds = range(first, first + (int(sys.argv[4]) if len(sys.argv) > 4 else BATCH))
    if mode == "copies":
        compare_copies(seeds)
        return
    directory.mkdir(parents=True, exist_ok=True)
    numbers = 0
    for start in range(0, len(seeds), BATCH):
        programs = [
            MAKERS.get(mode, RichProgram)(seed)
            for seed in seeds[start : start + BATCH]
        ]
        if failure := find_failure(programs, mode, directory):
            sys.exit(failure)
        numbers += sum(len(program.output) for program in programs)
    print(f"{mode}: {len(seeds)} programs passed, which print {numbers} numbers")


if __name__ == "__main__":
    main()
