"""Runs a program whose deallocation is under test.

usage: check_freed.py FILE DIRECTORY

`@main` must print what `// prints:` says, and free each buffer exactly once.
"""

import sys
from pathlib import Path

from check_boundary import expect, read_field
from toolchain import Failure, optimize, run_natively


def check(source: str, directory: Path) -> None:
    text = source.replace("@main(", "@run(")
    lowered = optimize(["--const-to-llvm=deallocate=true"], text)
    expect("output", run_natively(lowered, directory), read_field("prints", source))


if __name__ == "__main__":
    try:
        check(Path(sys.argv[1]).read_text(), Path(sys.argv[2]))
    except Failure as failure:
        sys.exit(str(failure))
