"""Runs mlir-opt or constmemref-opt on one program, or on many at once."""

import os
import subprocess
from dataclasses import dataclass

LEGALIZE = ["--const-infer", "--const-legalize-casts"]
SPLIT = "// -----"


def run(
    tool: str, flags: list[str], text: str, seconds: float = 120
) -> subprocess.CompletedProcess[str]:
    command = [tool, "--allow-unregistered-dialect", "--mlir-disable-threading"]
    try:
        return subprocess.run(
            command + flags,
            input=text,
            capture_output=True,
            check=False,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=seconds,
            env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"},
        )
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 124, "", "timed out")


@dataclass(frozen=True)
class Outcome:
    """What a tool made of one program. The text is empty unless it succeeded."""

    text: str
    crashed: bool = False


def run_each(tool: str, flags: list[str], programs: list[str]) -> list[Outcome]:
    """Starting the tool takes longer than most passes do, so one run takes all.

    A crash or a hang is narrowed down to its program by halving.
    """
    if not programs:
        return []
    joined = f"\n{SPLIT}\n".join(programs)
    done = run(tool, ["--split-input-file", *flags], joined, 10 + len(programs) / 2)
    outputs = done.stdout.split(f"{SPLIT}\n")
    if done.returncode in (0, 1) and len(outputs) == len(programs):
        return [Outcome(output.strip()) for output in outputs]
    if len(programs) == 1:
        return [Outcome("", crashed=True)]
    half = len(programs) // 2
    return [
        outcome
        for part in (programs[:half], programs[half:])
        for outcome in run_each(tool, flags, part)
    ]
