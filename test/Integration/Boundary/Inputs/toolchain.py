"""Takes MLIR text to a native program, and runs it."""

import re
import subprocess
from pathlib import Path

IDENTITY = "function-boundary-type-conversion=identity-layout-map"
INPUTS = Path(__file__).parent


class Failure(Exception):
    pass


def execute(command: list[str], text: str = "") -> str:
    """Returns what a command prints. It must succeed, with nothing on stderr."""
    result = subprocess.run(
        command, input=text, capture_output=True, text=True, check=False
    )
    if result.returncode or result.stderr:
        raise Failure(f"{command}: exit {result.returncode}\n{result.stderr[:1500]}")
    return result.stdout


def optimize(passes: list[str], text: str) -> str:
    return execute(["constmemref-opt", *passes], text)


def count_copies(text: str) -> int:
    return len(re.findall(r"\b(?:memref\.copy|linalg\.copy|\w+\.clone)\b", text))


def run_natively(lowered: str, directory: Path, valgrind: bool = True) -> list[str]:
    """Returns the numbers that `@run` prints. A leak or bad access is a failure.

    Without valgrind, the program gets the checking allocator of runtime.c.
    """
    directory.mkdir(parents=True, exist_ok=True)
    binary, runtime = directory / "program", directory / "runtime.o"
    source = INPUTS / "runtime.c"
    if not runtime.exists() or runtime.stat().st_mtime < source.stat().st_mtime:
        execute(["clang", "-c", str(source), "-o", str(runtime)])
    code = execute(["mlir-translate", "--mlir-to-llvmir"], lowered)
    if not valgrind:
        code = re.sub(r"@(malloc|free)\b", lambda m: f"@checked{m[1].title()}", code)
        code = code.replace("@aligned_alloc(", "@checkedAlignedAlloc(")
    execute(["clang", "-w", str(runtime), "-x", "ir", "-", "-o", str(binary)], code)
    checker = ["valgrind", "-q", "--error-exitcode=1", "--leak-check=full"]
    return execute([*(checker if valgrind else []), str(binary)]).split()
