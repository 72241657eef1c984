"""Checks each program in a folder against the comments in it.

usage: check_cases.py DIRECTORY

`// passes:` are run, and must succeed. `// absent:` is a pattern that their output
must not match. `// prints:` is what `@main` then prints, with an allocator that
poisons memory and counts leaks.
"""

import re
import shlex
import sys
from pathlib import Path

from check_boundary import expect, read_field, run_with_remarks
from toolchain import Failure, optimize, run_natively


def check(path: Path) -> None:
    source = path.read_text().replace("@main(", "@run(")
    passes = shlex.split(" ".join(read_field("passes", source)))
    output, _ = run_with_remarks(passes, source)
    absent, prints = read_field("absent", source), read_field("prints", source)
    if not absent and not prints:
        raise Failure("nothing is expected")
    if absent and (found := re.search(" ".join(absent), output)):
        raise Failure(f"the output has '{found[0]}'")
    if prints:
        if "func.func" in output:
            deallocated = "--const-deallocate" in passes
            output = optimize(
                [f"--const-to-llvm=deallocate={int(not deallocated)}"], output
            )
        expect("output", run_natively(output, path.parent, valgrind=False), prints)


if __name__ == "__main__":
    cases = sorted(Path(sys.argv[1]).glob("*.mlir"))
    for case in cases:
        try:
            check(case)
        except Failure as failure:
            sys.exit(f"{case}: {failure}")
    sys.exit(0 if cases else "no cases")
