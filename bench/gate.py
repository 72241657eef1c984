"""Compares one run of constmemref-check with a loop over constmemref-opt.

usage: gate.py BUILD_DIRECTORY [FOLDER]

The folder is by default that of the checker's test cases. The times are wall-clock, the least of
three runs. The memory is the tool's peak with the folder given ten times, over that with the
folder given once.

It then links 200 and 2,000 generated files, each of which calls into the one before.

Targets: at least five times as fast, and no growth of the memory. Ten times the linked files
cost at most 15 times the time and the memory.
"""

import os
import subprocess
import sys
import tempfile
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


def write_library(folder: Path, count: int) -> None:
    """Each file has 20 functions, which pass a read-only buffer on to the file before."""
    signature = "(memref<4xf32>) -> ()"
    for file in range(count):
        lines = []
        for index in range(20):
            callee = f"@f{file}_{index}"
            lines += [
                f"func.func private {callee}(memref<4xf32> {{const.readonly}})",
                f"func.func @f{file + 1}_{index}(%m: memref<4xf32>) {{",
                "%x = affine.load %m[0] : memref<4xf32>",
                f"call {callee}(%m) : {signature}",
                "return }",
            ]
        (folder / f"{file}.mlir").write_text("\n".join(lines))


def measure_linking(check: Path, count: int) -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as folder:
        write_library(Path(folder), count)
        command: list[Path | str] = [check, "--link", "--strict", folder]
        subprocess.run(command, check=True, capture_output=True)
        return time_all([command]), run(command)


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
    few, many = measure_linking(check, 200), measure_linking(check, 2000)
    print(f"linking 10x, time    {many[0] / few[0]:6.1f}")
    print(f"linking 10x, memory  {many[1] / few[1]:6.1f}")


if __name__ == "__main__":
    main()
