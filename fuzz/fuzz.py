#!/usr/bin/env python3
"""Runs mutants of the tests and examples through the parsers and the passes.

Each round parses a batch of mutants, and runs a few random pipelines on those
that verify. It also gives those to constmemref-check, with a damaged table of
effects and a damaged baseline. A fault is a crash, a sanitizer's report, a hang, or a pass that
leaves invalid IR. One with none of our code on its stack counts as upstream's.
The same seed gives the same rounds.
"""

import argparse
import itertools
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from mutate import mutate

ROOT = Path(__file__).resolve().parent.parent
MARKER = "// -----"
BATCH = 100
STOCK_PASSES = ["--canonicalize", "--cse", "--inline", "--inline=default-pipeline=cse"]
# The shield hides each function of this pipeline by itself, on a thread of its own.
MIXED_PIPELINE = "--pass-pipeline=builtin.module(func.func(strip-debuginfo,cse,canonicalize))"
TABLES = [
    '{"acme.op" = [{when = {flags = 1 : i32}, groups = ["read", "write"]}], "@f" = ["view"]}',
    '{"memref.load": [{"when": {"a": [1, true, "x"]}, "results": ["readonly"]}, {}]}',
]
# MLIR itself is not instrumented. It would trip over the poison that our copy
# of its inline allocators leaves, and its atomics are invisible to TSan.
# LLVM sets a signal stack of its own, which ASan would try to unmap.
SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "allow_user_poisoning=0:detect_container_overflow=0"
    ":handle_abort=1:use_sigaltstack=0",
    "UBSAN_OPTIONS": "print_stacktrace=1",
    "TSAN_OPTIONS": "ignore_noninstrumented_modules=1:halt_on_error=1",
}


def read_seeds(directories: list[Path]) -> list[str]:
    return [
        re.sub(r"//.*", "", part)
        for directory in directories
        for path in sorted(directory.rglob("*.mlir"))
        for part in path.read_text(errors="replace").split(MARKER)
        if len(part) < 20_000
    ]


def call(command: list[Path | str], text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        input=text,
        env=SANITIZER_OPTIONS | dict(os.environ),
        capture_output=True,
        text=True,
        errors="replace",
        timeout=60,
        check=False,
    )


def damage(random: Random, text: str) -> str:
    """Half of the time, replaces a short stretch by another from the same text."""
    if not text or random.random() < 0.5:
        return text
    at, source = random.randrange(len(text)), random.randrange(len(text))
    return text[:at] + text[source:][: random.randrange(9)] + text[at + random.randrange(9) :]


class Fuzzer:
    def __init__(self, tool: Path, findings: Path) -> None:
        self.tool = tool
        self.findings = findings
        self.faults: dict[str, bool] = {}

    def execute(self, options: list[str], programs: list[str]) -> tuple[str, str, bool]:
        """Returns the tool's stdout and stderr, and whether it crashed or hung."""
        common = ["--split-input-file", "--allow-unregistered-dialect"]
        try:
            result = call([self.tool, *common, *options], f"\n{MARKER}\n".join(programs))
        except subprocess.TimeoutExpired:
            return "", "hang", True
        crashed = result.returncode not in (0, 1) or "Sanitizer" in result.stderr
        return result.stdout, result.stderr, crashed

    def run(self, options: list[str], programs: list[str]) -> tuple[str, str | None]:
        """Returns the output, and the report of a fault if there was one."""
        output, messages, crashed = self.execute(options, programs)
        if crashed:
            return output, messages
        # A pass may refuse its input. The verifier's errors are those that go
        # away with the verifier.
        errors = re.findall(r".*error: '[\w.]+' op .*", messages) if options else []
        if errors:
            unverified = self.execute([*options, "--verify-each=false"], programs)[1]
            errors = [error for error in errors if error not in unverified]
        return output, "\n".join(errors) or None

    def try_batch(self, options: list[str], programs: list[str]) -> list[str]:
        """Returns the programs that came out, having recorded the first fault."""
        output, report = self.run(options, programs)
        if report is None:
            return [part for part in output.split(MARKER) if part.strip()]
        while len(programs) > 1:
            half = len(programs) // 2
            first = self.run(options, programs[:half])[1]
            programs = programs[:half] if first else programs[half:]
        self.record(options, programs[0], self.run(options, programs)[1] or report)
        return []

    def try_checker(self, random: Random, programs: list[str]) -> None:
        """The first run's log is the baseline of the second."""
        with tempfile.TemporaryDirectory() as folder:
            for number, program in enumerate(programs):
                Path(folder, f"{number}.mlir").write_text(program)
            table, baseline = Path(folder, "table"), Path(folder, "baseline")
            table.write_text(damage(random, random.choice(TABLES)))
            for options in (["--format=sarif"], ["--suggest-effects", f"--baseline={baseline}"]):
                checker = self.tool.with_name("constmemref-check")
                result = call([checker, f"--effects={table}", *options, folder])
                if result.returncode not in (0, 1, 2) or re.search("Sanitizer|crashed", result.stderr):
                    inputs = f"\n{MARKER}\n".join(programs)
                    self.record([f"(constmemref-check) {table.read_text()!r}"], inputs, result.stderr)
                baseline.write_text(damage(random, result.stdout))

    def record(self, options: list[str], program: str, report: str) -> None:
        frames = re.findall(r"^ *#\d+ (?:0x\w+ )?(?:in )?(.*)", report, re.MULTILINE)
        ours = [
            f
            for f in frames
            if re.search(r"constmemref::(?!runOnLarge)|/lib/[A-Z][\w/]+\.cpp", f)
        ]
        # These are on the stack of every pass, since they only start it.
        starters = r"/lib/(Support/Limits|Shield/Shield)\.cpp|Shield::getOrInstall"
        ours = [frame for frame in ours if not re.search(starters, frame)]
        if frames:
            is_ours, key = bool(ours), (ours or frames)[0]
        else:
            error = re.search(r"'[\w.]+' op [^\d\n]{0,40}", report)
            # The ready pipelines consist mostly of upstream's passes.
            is_ours = report == "hang" or not any(
                option in STOCK_PASSES or "-to-" in option for option in options
            )
            key = error[0] if error else report[-200:]
        if key in self.faults:
            return
        self.faults[key] = is_ours
        owner = "ours" if is_ours else "upstream"
        path = self.findings / f"{owner}-{len(self.faults)}.mlir"
        self.findings.mkdir(parents=True, exist_ok=True)
        path.write_text(f"// constmemref-opt {' '.join(options)}\n{program}")
        path.with_suffix(".txt").write_text(report)
        print(f"{path}: {key[:200]}", flush=True)

    def list_passes(self) -> list[str]:
        usage = subprocess.check_output([self.tool, "--help"], text=True)
        return sorted(set(re.findall(r"^ {4,}(--const-[\w-]+)", usage, re.MULTILINE)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path, help="the constmemref-opt to run")
    parser.add_argument(
        "--findings", type=Path, required=True, help="where faults are saved"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--rounds", type=int, help="stop after this many")
    parser.add_argument(
        "--corpus", type=Path, action="append", default=[], help="more inputs"
    )
    args = parser.parse_args()

    random = Random(args.seed)
    fuzzer = Fuzzer(args.tool, args.findings)
    if report := fuzzer.run([], [""])[1]:
        sys.exit(f"error: {args.tool} fails on an empty input:\n{report}")
    passes = fuzzer.list_passes()
    pool = read_seeds([ROOT / "test", ROOT / "examples", *args.corpus])
    deadline = time.monotonic() + args.seconds
    mutants = valid = 0
    for _ in itertools.islice(itertools.count(), args.rounds):
        programs = fuzzer.try_batch([], [mutate(random, pool) for _ in range(BATCH)])
        mutants += BATCH
        valid += len(programs)
        pool += programs[:5]
        fuzzer.try_checker(random, programs)
        fuzzer.try_batch([MIXED_PIPELINE], programs)
        for _ in range(4 if programs else 0):
            pipeline = [random.choice(passes), *random.sample(passes + STOCK_PASSES, 2)]
            fuzzer.try_batch(pipeline[: random.randint(1, 3)], programs)
        if time.monotonic() > deadline:
            break

    ours = sum(fuzzer.faults.values())
    print(
        f"{mutants} mutants, {valid} valid; "
        f"faults: {ours} ours, {len(fuzzer.faults) - ours} upstream"
    )
    return 1 if ours else 0


if __name__ == "__main__":
    sys.exit(main())
