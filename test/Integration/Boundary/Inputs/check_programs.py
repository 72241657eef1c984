"""Compiles random programs, and compares what they print with value semantics.

usage: check_programs.py DIRECTORY MODE [FIRST_SEED [COUNT]]

The allocator poisons memory and counts leaks, and no pass may print a diagnostic.
A program that fails is left in DIRECTORY.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from programs import Program, build_module
from rich_programs import RichProgram
from toolchain import IDENTITY, Failure, count_copies, optimize, run_natively

STOCK = (
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
)
DEALLOCATE = "--const-to-llvm=deallocate"
PIPELINES = {
    "default": ["--const-to-llvm"],
    "identity": [f"--const-to-llvm={IDENTITY}"],
    "optimized": ["--canonicalize", "--cse", f"--const-to-llvm={IDENTITY}"],
    "top-down": [
        "--const-elide-clones",
        f"--const-bufferize={IDENTITY} analysis-heuristic=top-down",
        "--canonicalize",
        DEALLOCATE,
    ],
    "unanalyzed": ["--const-to-llvm=copy-before-write"],
    "filtered": [
        "--const-to-llvm=no-analysis-func-filter="
        + ",".join(f"p{seed}_f{seed % 2}" for seed in range(1000))
    ],
    "cse": ["--cse", "--const-to-llvm"],
    "spoiled": ["--test-bufferize-spoiled", DEALLOCATE],
    "stock": [f"{STOCK} {IDENTITY}", "--const-elide-clones", DEALLOCATE],
}
BATCH = 50


def check_values(programs: list[Program], mode: str, directory: Path) -> None:
    lowered = optimize(PIPELINES[mode], build_module(programs))
    printed = list(map(int, run_natively(lowered, directory, valgrind=False)))
    expected = [number for program in programs for number in program.output]
    if printed != expected:
        raise Failure(f"printed  {printed[:200]}\nexpected {expected[:200]}")


def count_by_program(option: str, module: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for function in optimize([option], module).split("func.func ")[1:]:
        if name := re.match(r"(?:private )?@(p\d+)", function):
            counts[name[1]] += count_copies(function)
    return counts


def check_copies(programs: list[Program]) -> None:
    # Stock One-Shot cannot infer the layouts of a recursive function.
    simple = [program for program in programs if not program.recursive]
    for layouts, chosen in (("", simple), (IDENTITY, programs)):
        module = build_module(chosen)
        stock = count_by_program(f"{STOCK} {layouts}", module)
        ours = count_by_program(f"--const-bufferize={layouts}", module)
        if ours - stock or len(ours) != len(chosen):
            raise Failure(f"more copies than stock with '{layouts}': {ours - stock}")


def find_failure(programs: list[Program], mode: str, directory: Path) -> str | None:
    """Checks all programs at once, and bisects if that fails."""
    try:
        if mode == "copies":
            check_copies(programs)
        else:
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
    directory.mkdir(parents=True, exist_ok=True)
    numbers = 0
    for start in range(0, len(seeds), BATCH):
        programs = [
            Program(seed, plain=mode == "copies", stock=True)
            if mode in ("copies", "stock")
            else RichProgram(seed)
            for seed in seeds[start : start + BATCH]
        ]
        if failure := find_failure(programs, mode, directory):
            sys.exit(failure)
        numbers += sum(len(program.output) for program in programs)
    print(f"{mode}: {len(seeds)} programs passed, which print {numbers} numbers")


if __name__ == "__main__":
    main()
