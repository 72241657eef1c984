"""Checks and transforms MLIR with ConstMemRef.

The work is done by ConstMemRef's own tools, each in a process of its own. So a module may
come from the bindings of any MLIR version, and bad input cannot crash the interpreter.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any, Literal, Protocol, Union
from urllib.parse import unquote

__all__ = ["Error", "Finding", "Module", "Note", "check", "run"]

_TOOLS = Path(__file__).with_name("bin")
if not _TOOLS.is_dir():
    # After `pip install -e` this file is in the checkout, and the tools are where pip put them.
    _TOOLS = Path(str(metadata.distribution("constmemref").locate_file("constmemref/bin")))


class _HasOperation(Protocol):
    @property
    def operation(self) -> Any: ...


Module = Union[str, bytes, "os.PathLike[str]", _HasOperation]
"""Text, bytecode, the path of a file, or a module or op of MLIR's Python bindings."""


class Error(Exception):
    """The input could not be read, or a pass failed. The message has MLIR's diagnostics."""


@dataclass(frozen=True)
class Note:
    message: str
    file: str
    line: int | None


@dataclass(frozen=True)
class Finding:
    """One place where a program breaks, or may break, a rule."""

    rule: str
    """Such as "C3"."""
    severity: Literal["error", "warning"]
    message: str
    file: str
    """The front end's source if the op's location names it, and else the input."""
    line: int | None
    notes: tuple[Note, ...]

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.severity}: {self.message} (rule {self.rule})"


def _encode(module: Module) -> tuple[str, bytes]:
    """Returns the name to give to a tool, and its standard input."""
    if isinstance(module, os.PathLike):
        return os.path.abspath(module), b""
    if isinstance(module, (bytes, bytearray)):
        return "-", bytes(module)
    if not isinstance(module, str):
        if not hasattr(module, "operation"):
            raise TypeError(f"expected text, bytecode, a path or a module, not {type(module)}")
        # The generic form needs none of the front end's dialects.
        module = module.operation.get_asm(enable_debug_info=True, print_generic_op_form=True)
    return "-", str(module).encode()


def _call(
    tool: str, arguments: list[str], data: bytes, statuses: tuple[int, ...]
) -> tuple[bytes, str]:
    """Returns the tool's output, and its diagnostics."""
    done = subprocess.run([_TOOLS / tool, *arguments], input=data, capture_output=True, check=False)
    diagnostics = done.stderr.decode(errors="replace").strip()
    if done.returncode not in statuses:
        raise Error(diagnostics or f"{tool} ended with status {done.returncode}")
    return done.stdout, diagnostics


def _read_message(holder: Mapping[str, Any]) -> str:
    return str(holder["message"]["text"]).replace("{{", "{").replace("}}", "}")


def _read_place(location: Mapping[str, Any]) -> tuple[str, int | None]:
    physical = location["physicalLocation"]
    uri = physical["artifactLocation"]["uri"].removeprefix("file://")
    return unquote(uri, errors="surrogateescape"), physical.get("region", {}).get("startLine")


def _read_finding(result: Mapping[str, Any]) -> Finding:
    notes = tuple(
        Note(_read_message(step["location"]), *_read_place(step["location"]))
        for flow in result.get("codeFlows", [])
        for step in flow["threadFlows"][0]["locations"]
    )
    file, line = _read_place(result["locations"][0])
    return Finding(result["ruleId"], result["level"], _read_message(result), file, line, notes)


def check(
    module: Module,
    strict: bool = False,
    effects: Mapping[str, Any] | str | os.PathLike[str] | None = None,
) -> list[Finding]:
    """Returns the findings in `module`, in the order of the IR.

    With `strict`, every finding is an error. `effects` describes ops and external functions:
    it is a table as JSON would give it, or the path of a file that holds one. An entry for
    an op that does not exist gets a Python warning.
    """
    name, data = _encode(module)
    arguments = ["--format=sarif", name, *(["--strict"] if strict else [])]
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(effects, Mapping):
            table = Path(folder, "effects.json")
            table.write_text(json.dumps(dict(effects)))
            effects = table
        if effects is not None:
            arguments.append(f"--effects={os.fspath(effects)}")
        log, _ = _call("constmemref-check", arguments, data, (0, 1))
    (only_run,) = json.loads(log)["runs"]
    for notice in only_run["invocations"][0]["toolExecutionNotifications"]:
        warnings.warn(_read_message(notice), stacklevel=2)
    return [_read_finding(result) for result in only_run["results"]]


def run(module: Module, pipeline: str) -> str:
    """Runs passes, such as "const-infer,const-legalize-casts", and returns the IR as text.

    The text has locations unless `module` is text without any. The passes' warnings and
    remarks come as one Python warning.
    """
    name, data = _encode(module)
    if not pipeline.lstrip().startswith("builtin.module("):
        pipeline = f"builtin.module({pipeline})"
    arguments = [name, "--allow-unregistered-dialect", f"--pass-pipeline={pipeline}"]
    if not isinstance(module, str) or re.search(r"\bloc\(", module):
        arguments.append("--mlir-print-debuginfo")
    text, diagnostics = _call("constmemref-opt", arguments, data, (0,))
    if diagnostics:
        warnings.warn(diagnostics, stacklevel=2)
    return text.decode()
