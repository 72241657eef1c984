"""Checks a program against the comments in it.

usage: check_boundary.py FILE DIRECTORY

`// passes:` are run first. `// prints:` is what `@main` prints, with and without
the stock optimizer. `// copies:` is how many copies are left with identity
layouts; deallocation must add none, and each must have a remark.
"""

import re
import subprocess
import sys
from pathlib import Path

from toolchain import IDENTITY, Failure, count_copies, optimize, run_natively


def read_field(name: str, text: str) -> list[str]:
    match = re.search(f"^// {name}: (.*)", text, re.MULTILINE)
    return match[1].split() if match else []


def expect(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise Failure(f"{what}: got {actual}, expected {expected}")


def run_with_remarks(passes: list[str], text: str) -> tuple[str, str]:
    command = ["constmemref-opt", *passes]
    result = subprocess.run(
        command, input=text, capture_output=True, text=True, check=False
    )
    if result.returncode:
        raise Failure(result.stderr)
    return result.stdout, result.stderr


def check(source: str, directory: Path) -> None:
    text, _ = run_with_remarks(read_field("passes", source), source)
    text = text.replace("@main(", "@run(")

    copies = int(read_field("copies", source)[0])
    buffers, remarks = run_with_remarks([f"--const-bufferize={IDENTITY} explain"], text)
    expect("copies", count_copies(buffers), copies)
    expect("remarks", remarks.count("remark: copy needed: "), copies)
    freed = optimize(["--const-deallocate", "--const-verify=strict"], buffers)
    if count_copies(freed) > copies:
        raise Failure("deallocation added a copy")

    for passes, program, valgrind in (
        (["--const-to-llvm"], text, True),
        (["--canonicalize", "--cse", "--const-to-llvm"], text, False),
        (["--const-to-llvm"], freed, False),
    ):
        printed = run_natively(optimize(passes, program), directory, valgrind)
        expect(f"output after {passes}", printed, read_field("prints", source))


if __name__ == "__main__":
    try:
        check(Path(sys.argv[1]).read_text(), Path(sys.argv[2]))
    except Failure as failure:
        sys.exit(str(failure))
