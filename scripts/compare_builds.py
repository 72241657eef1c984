#!/usr/bin/env python3
"""Shows where two builds of constmemref-opt give different results.

It is the net under a change that should alter no behaviour. Each part of each `.mlir` file
goes through verification, inference, legalization, erasure with facts, and the elision of
copies. The IR and the diagnostics must have the same bytes.
"""

import argparse
import difflib
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from opt_tool import LEGALIZE, SPLIT, run

PIPELINES = [
    ["--const-verify"],
    ["--const-infer=explain"],
    LEGALIZE,
    [*LEGALIZE, "--const-erase=keep-facts"],
    ["--const-infer", "--const-elide-copies", "--const-elide-clones"],
]
# Starting the tool takes longer than most passes do, so one run takes this many programs.
BATCH = 32


def find_differences(tools: list[str], flags: list[str], programs: dict[str, str]) -> list[str]:
    """Returns a report on each program, by its name, for which the two tools differ."""
    text = f"\n{SPLIT}\n".join(programs.values())
    old, new = (run(tool, ["--split-input-file", *flags], text) for tool in tools)
    if (old.stdout, old.stderr) == (new.stdout, new.stderr):
        return []
    if len(programs) == 1:
        before, after = ((done.stderr + done.stdout).splitlines() for done in (old, new))
        diff = list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]
        return ["\n".join([f"{next(iter(programs))}: {' '.join(flags)}", *diff])]
    items = list(programs.items())
    halves = items[: len(items) // 2], items[len(items) // 2 :]
    return [report for half in halves for report in find_differences(tools, flags, dict(half))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", nargs=2, metavar="TOOL", help="the old and the new tool")
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    args = parser.parse_args()

    programs = [
        (f"{path}, part {number}", part)
        for folder in args.folders
        for path in sorted(folder.rglob("*.mlir"))
        for number, part in enumerate(path.read_text("utf-8", "surrogateescape").split(SPLIT), 1)
    ]
    if not programs:
        parser.error("there is no .mlir file in those folders")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [
            pool.submit(find_differences, args.tools, flags, dict(programs[at : at + BATCH]))
            for flags in PIPELINES
            for at in range(0, len(programs), BATCH)
        ]
        reports = [report for job in jobs for report in job.result()]
    print(*reports, f"{len(programs)} programs, {len(reports)} differences", sep="\n")
    return 1 if reports else 0


if __name__ == "__main__":
    sys.exit(main())
