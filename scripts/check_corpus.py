#!/usr/bin/env python3
"""Tries ConstMemRef on every .mlir file under a folder, and changes none.

For each file that stock mlir-opt accepts, it checks that
  erase       --const-erase prints what stock mlir-opt prints;
  verify      --const-verify reports no error;
  round trip  inference, legalization and verification succeed, and erasure
              then prints what stock mlir-opt prints;
  complete    marking any argument that inference left mutable fails
              --const-verify=strict;
Files with to_buffer or to_tensor get only the first two checks, because
legalization rewrites those ops for good.

It then sweeps every stock pass over the files; see pass_sweep.py.
"""

import argparse
import os
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from opt_tool import LEGALIZE, run
from pass_sweep import sweep

REMARK = re.compile(r"remark: argument #(\d+) of @(.*) stays mutable: (.*)")
DECLARATION = re.compile(r"<stdin>:(\d+):(\d+): note: the argument is declared")


@dataclass
class Report:
    passed: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)
    warnings: Counter[str] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)
    inferred: Counter[str] = field(default_factory=Counter)

    def check(self, name: str, holds: bool, detail: str) -> bool:
        if holds:
            self.passed[name] += 1
        else:
            self.failures.append(f"{name}: {detail}".rstrip())
        return holds


def without_names(message: str) -> str:
    return re.sub(r"@[\w.$-]+", "@...", message)


def mark_readonly(text: str, line: int, column: int) -> str:
    """Adds the attribute to the argument that starts at a place in `text`."""
    start = sum(len(row) + 1 for row in text.split("\n")[: line - 1]) + column - 1
    depth = 0
    for token in re.compile(r"->|[<(\[{>)\]},]").finditer(text, start):
        mark, before, after = token[0], text[: token.start()], text[token.end() :]
        if depth == 0 and mark == "{":
            return f"{before}{{const.readonly, {after}"
        if depth == 0 and mark in ",)":
            return f"{before} {{const.readonly}}{mark}{after}"
        depth += (mark in "<([{") - (mark in ">)]}")
    raise ValueError(f"no argument at {line}:{column}")


def check_inference(tool: str, path: Path, plain: str, report: Report) -> None:
    explained = run(tool, ["--const-infer=explain"], plain)
    for attribute in ("const.readonly", "const.immutable", "const.exclusive"):
        report.inferred[attribute] += explained.stdout.count(attribute)
    for remark in REMARK.finditer(explained.stderr):
        place = DECLARATION.search(explained.stderr, remark.end())
        assert place, "each remark has a note at the argument"
        report.reasons[without_names(remark[3])] += 1
        marked = mark_readonly(plain, int(place[1]), int(place[2]))
        verdict = run(tool, ["--const-verify=strict"], marked)
        report.check(
            "complete",
            verdict.returncode == 1 and "(rule C" in verdict.stderr,
            f"{path}: argument #{remark[1]} of @{remark[2]}",
        )


def check_file(path: Path, args: argparse.Namespace) -> Report:
    report = Report()
    text = path.read_text(encoding="utf-8", errors="surrogateescape")
    stock = run(args.mlir_opt, [], text)
    if stock.returncode != 0:
        report.passed["skipped, since stock mlir-opt rejects them"] += 1
        return report

    erased = run(args.tool, ["--const-erase"], text)
    report.check("erase", erased.stdout == stock.stdout, f"{path}\n{erased.stderr}")
    verified = run(args.tool, ["--const-verify"], text)
    report.check("verify", verified.returncode == 0, f"{path}\n{verified.stderr}")
    warnings = re.findall(r"warning: (.*)", verified.stderr)
    report.warnings.update(map(without_names, warnings))
    if re.search(r"bufferization\.to_(buffer|tensor)", stock.stdout):
        return report

    back = run(args.tool, [*LEGALIZE, "--const-verify", "--const-erase"], text)
    if not report.check(
        "round trip", back.stdout == stock.stdout, f"{path}\n{back.stderr}"
    ):
        return report
    check_inference(args.tool, path, stock.stdout, report)
    return report


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    built = Path(__file__).resolve().parents[1] / "build/bin/constmemref-opt"
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tool", default=str(built), help="path of constmemref-opt")
    parser.add_argument("--mlir-opt", default="mlir-opt-22", help="the stock tool")
    parser.add_argument("--quick", action="store_true", help="skip the stock passes")
    parser.add_argument(
        "--pass", dest="passes", action="append", help="sweep only this stock pass"
    )
    args = parser.parse_args()
    files = sorted(args.folder.rglob("*.mlir"))
    if not files:
        parser.error(f"no .mlir file under {args.folder}")

    total = Report()
    try:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for report in pool.map(lambda path: check_file(path, args), files):
                total.passed += report.passed
                total.failures += report.failures
                total.warnings += report.warnings
                total.reasons += report.reasons
                total.inferred += report.inferred
        swept: Counter[str] = Counter()
        if not args.quick:
            swept, failures = sweep(files, args.tool, args.mlir_opt, args.passes)
            total.failures += failures
    except FileNotFoundError as error:
        parser.error(f"cannot find {error.filename}; see --tool and --mlir-opt")

    for failure in total.failures:
        print(f"FAILED {failure}")
    for title, counts in [
        ("checks passed", total.passed),
        ("stock passes", swept),
        ("warnings", total.warnings),
        ("attributes inferred", total.inferred),
        (f"reasons why {total.reasons.total()} arguments stay mutable", total.reasons),
    ]:
        print(f"{title}:")
        for name, count in counts.most_common(10):
            print(f"  {count:6}  {name}")
    print(f"{len(files)} files, {len(total.failures)} failed checks")
    return 1 if total.failures else 0


if __name__ == "__main__":
    sys.exit(main())
