"""Runs every stock pass on typed programs, and compares with stock MLIR.

Each file is taken as it is, bufferized, and lowered to affine loops. A form counts
if it is new, and if inference and legalization give it a const type. Wherever a pass
succeeds on the stock form, with its default options,
  wrapped   erasing after --const-without-types gives the same bytes;
  direct    the pass's own flag, under the shield, neither crashes on the typed form nor
            leaves invalid IR, nor refuses it. The bytes may differ only for a pass that
            sees the types; those are listed.
Source positions in the messages of run-time checks are not compared.
"""

import os
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from opt_tool import LEGALIZE, run, run_each

BUFFERIZE = ["--one-shot-bufferize=bufferize-function-boundaries"]
FORMS = {
    "as it is": [],
    "bufferized": BUFFERIZE,
    "as loops": [*BUFFERIZE, "--convert-linalg-to-affine-loops"],
}
# These transform nothing, or need a file, a script or a tool chain.
NOT_SWEPT = {
    "composite-fixed-point-pass",
    "gpu-module-to-binary",
    "print-ir",
    "print-op-stats",
    "snapshot-op-locations",
    "view-op-graph",
}
LOADS_MEMREF = '\nmemref.global "private" @loads_memref : memref<1xf32>'
REPEATS = 10
POSITION = re.compile(r"(?<=<stdin>\\22):\d+:\d+")


@dataclass
class Program:
    name: str
    stock: str
    typed: str


def list_passes(tool: str, mlir_opt: str) -> list[str]:
    """Returns upstream's passes, without its test passes, which `tool` lacks."""
    ours, stock = (
        set(re.findall(r"^  --([\w-]+)", run(opt, ["--list-passes"], "").stdout, re.MULTILINE))
        for opt in (tool, mlir_opt)
    )
    return sorted((ours & stock) - NOT_SWEPT)


def make_programs(files: list[Path], tool: str, mlir_opt: str) -> list[Program]:
    texts = [file.read_text("utf-8", "surrogateescape") for file in files]
    names: dict[str, str] = {}
    for form, flags in FORMS.items():
        for file, made in zip(files, run_each(mlir_opt, flags, texts)):
            # Legalization rewrites those two ops for good.
            if made.text and not re.search(r"\.to_(buffer|tensor)", made.text):
                names.setdefault(made.text, f"{file}, {form}")
    return [
        Program(names[stock], stock, typed.text)
        for stock, typed in zip(names, run_each(tool, LEGALIZE, list(names)))
        if "!const.memref" in typed.text
    ]


def sweep_pass(
    name: str, programs: list[Program], tool: str, mlir_opt: str
) -> tuple[Counter[str], list[str]]:
    flag = f"--{name}"
    outcomes = run_each(mlir_opt, [flag], [program.stock for program in programs])
    expected = [(p, made.text) for p, made in zip(programs, outcomes) if made.text]
    typed = [program.typed for program, _ in expected]
    wrapped = [f"--const-without-types=pipeline={name}", "--const-erase"]

    shielded = run_each(tool, [flag], typed)
    reread = run_each(tool, ["--const-erase"], [outcome.text for outcome in shielded])

    counts: Counter[str] = Counter()
    failures = []
    for (program, text), erased, direct, again in zip(
        expected, run_each(tool, wrapped, typed), shielded, reread
    ):
        is_same = POSITION.sub("", erased.text) == POSITION.sub("", text)
        # A few stock passes read uninitialized memory, or order ops by address.
        if (not is_same or direct.crashed) and any(
            run(mlir_opt, [flag], program.stock).stdout.strip() != text
            for _ in range(REPEATS)
        ):
            counts["left out, since stock MLIR does not repeat itself"] += 1
            continue
        # The const dialect loads `memref`, and `--convert-to-emitc` takes the patterns of
        # each loaded dialect.
        if not erased.text and run(mlir_opt, [flag], program.stock + LOADS_MEMREF).returncode:
            counts["left out, since stock MLIR fails too once memref is loaded"] += 1
            continue
        counts["runs"] += 1
        counts["runs that changed the program"] += text != program.stock
        counts["wrapped: the same bytes"] += is_same
        if not is_same:
            failures.append(f"wrapped: {flag} on {program.name}")
        if direct.text and not again.text and run(mlir_opt, [], text).returncode:
            counts["direct: not compared, since stock MLIR cannot read its own output"] += 1
        elif not direct.text or not again.text:
            failures.append(f"direct: {flag} on {program.name}")
        elif POSITION.sub("", again.text) == POSITION.sub("", text):
            counts["direct: the same bytes"] += 1
        else:
            counts[f"direct: other bytes from {flag}"] += 1
    return counts, failures


def sweep(
    files: list[Path], tool: str, mlir_opt: str, passes: list[str] | None
) -> tuple[Counter[str], list[str]]:
    """Returns the counts, and a line for each failure."""
    programs = make_programs(files, tool, mlir_opt)
    passes = passes or list_passes(tool, mlir_opt)
    total = Counter({"passes": len(passes), "typed programs": len(programs)})
    failures = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for counts, found in pool.map(
            lambda name: sweep_pass(name, programs, tool, mlir_opt), passes
        ):
            total += counts
            failures += found
    return total, failures
