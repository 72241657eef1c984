"""Compares one run of constmemref-check with a loop over constmemref-opt.

usage: gate.py BUILD_DIRECTORY [FOLDER]

The folder is by default that of the checker's test cases. The times are wall-clock, the least of
three runs. The memory is the tool's peak with the folder given ten times, over that with the
folder given once.

Targets: at least five times as fast, and no growth of the memory.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

CASES = Path(__file__).resolve().parents[1] / "test/Analysis/Inputs/cases"


def run(command: list[Path | str]) -> int:
    """Returns the peak memory."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if os.WIFSIGNALED(process.returncode):
        sys.exit(f"{command[0]} crashed")
    return usage.ru_maxrss


def time_all(commands: list[list[Path | str]]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        for command in commands:
            run(command)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    tools = Path(sys.argv[1]) / "bin"
    folder = Path(sys.argv[2]) if len(sys.argv) == 3 else CASES
    files = sorted(folder.rglob("*.mlir"))
    if not files:
        sys.exit(f"{folder} has no .mlir file")
    check = tools / "constmemref-check"
    flags = ["--allow-unregistered-dialect", "--const-verify", "-o", os.devnull]
    loop = time_all([[tools / "constmemref-opt", *flags, file] for file in files])
    print(f"{len(files)} files, on {os.cpu_count()} cores")
    print(f"speed over the loop  {loop / time_all([[check, folder]]):6.1f}")
    print(f"the same, with -j1   {loop / time_all([[check, '-j1', folder]]):6.1f}")
    print(f"memory for 10x       {run([check, *[folder] * 10]) / run([check, folder]):6.2f}")


if __name__ == "__main__":
    main()
