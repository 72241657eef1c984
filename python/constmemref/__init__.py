"""Checks and transforms MLIR with ConstMemRef.

The work is done by ConstMemRef's own tools, each in a process of its own. So a module may
come from the bindings of another MLIR version, and bad input cannot crash the interpreter.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any, Literal, Protocol, Union, runtime_checkable
from urllib.parse import quote, unquote

__all__ = ["Error", "Finding", "Module", "Note", "check", "run"]

_TOOLS = Path(__file__).with_name("bin")
if not _TOOLS.is_dir():
    # After `pip install -e` this file is in the checkout, and the tools are where pip put them.
    _TOOLS = Path(str(metadata.distribution("constmemref").locate_file("constmemref/bin")))


@runtime_checkable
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


def _print(module: _HasOperation, generic: bool) -> str:
    return str(module.operation.get_asm(enable_debug_info=True, print_generic_op_form=generic))


def _encode(module: Module, generic: bool = True) -> bytes | Path:
    """The generic form needs none of the front end's dialects."""
    if isinstance(module, os.PathLike):
        return Path(os.path.abspath(module))
    if isinstance(module, (bytes, bytearray)):
        return bytes(module)
    if isinstance(module, str):
        return module.encode()
    if not hasattr(module, "operation"):
        raise TypeError(f"expected text, bytecode, a path or a module, not {type(module)}")
    return _print(module, generic).encode()


def _call(
    tool: str,
    arguments: list[str],
    data: bytes = b"",
    statuses: tuple[int, ...] = (0,),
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
    steps = [
        step["location"]
        for flow in result.get("codeFlows", [])
        for step in flow["threadFlows"][0]["locations"]
    ]
    notes = tuple(
        Note(_read_message(location), *_read_place(location))
        for location in [*steps, *result.get("relatedLocations", [])]
    )
    file, line = _read_place(result["locations"][0])
    return Finding(result["ruleId"], result["level"], _read_message(result), file, line, notes)


def _check_encoded(inputs: list[bytes | Path], arguments: list[str], folder: str) -> bytes:
    """Returns the SARIF log. A linked input that is no path is named "<module N>" in it."""
    if "--link" not in arguments and isinstance(inputs[0], bytes):
        return _call("constmemref-check", [*arguments, "-"], inputs[0], (0, 1))[0]
    paths = []
    for index, data in enumerate(inputs):
        paths.append(data if isinstance(data, Path) else Path(folder, f"<module {index}>"))
        if isinstance(data, bytes):
            paths[-1].write_bytes(data)
    try:
        log, _ = _call("constmemref-check", [*arguments, *map(str, paths)], statuses=(0, 1))
    except Error as error:
        raise Error(str(error).replace(f"{folder}/<", "<")) from None
    return log.replace(f"file://{quote(folder)}/%3C".encode(), b"%3C")


def check(
    module: Module | Sequence[Module],
    strict: bool = False,
    effects: Mapping[str, Any] | str | os.PathLike[str] | None = None,
) -> list[Finding]:
    """Returns the findings in `module`, in the order of the IR.

    A list of modules is linked, and checked as one program. With `strict`, every finding is an
    error. `effects` describes ops and external functions: it is a table as JSON would give it,
    or the path of a file that holds one. An entry for an op that does not exist, and a program
    in which nothing is read-only, get a Python warning.
    """
    arguments = ["--format=sarif", *(["--strict"] if strict else [])]
    if isinstance(module, Sequence) and not isinstance(module, (str, bytes, bytearray)):
        modules = list(module)
        arguments.append("--link")
    else:
        modules = [module]
    if not modules:
        raise Error("there is no module to check")
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(effects, Mapping):
            table = Path(folder, "effects.json")
            table.write_text(json.dumps(dict(effects)))
            effects = table
        if effects is not None:
            arguments.append(f"--effects={os.fspath(effects)}")
        try:
            log = _check_encoded([_encode(each) for each in modules], arguments, folder)
        except Error as first:
            # Between versions of MLIR, an op may keep its syntax and change its attributes.
            if not any(hasattr(each, "operation") for each in modules):
                raise
            try:
                log = _check_encoded([_encode(each, False) for each in modules], arguments, folder)
            except Error:
                raise first from None
    (only_run,) = json.loads(log)["runs"]
    for notice in only_run["invocations"][0]["toolExecutionNotifications"]:
        warnings.warn(_read_message(notice), stacklevel=2)
    return [_read_finding(result) for result in only_run["results"]]


def _reprint(text: str, *flags: str) -> str:
    """Returns `text` as our MLIR understands it."""
    arguments = ["--allow-unregistered-dialect", "--mlir-print-local-scope", *flags]
    return _call("constmemref-opt", arguments, text.encode())[0].decode()


def _find_keywords(text: str, op: str) -> list[list[str]]:
    """Returns the words on each line where `op` stands in the custom form."""
    lines = re.findall(rf"^\s*(?:%[^=\n]*= )?{re.escape(op)}\b(?!\.)(.*)", text, re.MULTILINE)
    return [re.findall(r"(?<![%@#^\w.$-])[a-z]\w*", line) for line in lines]


def _find_doubtful_ops(generic: str) -> list[str]:
    """Returns the ops with a property that holds a number, or that our MLIR drops."""
    pattern = r'"([\w.]+)"\(.*?<\{(.*)\}>'

    def list_keys(text: str) -> set[tuple[str, str]]:
        found = re.findall(pattern, text)
        return {(op, key) for op, all_ in found for key in re.findall(r"(?:^|, )(\w+)", all_)}

    dropped = list_keys(generic) - list_keys(_reprint(generic, "--mlir-print-op-generic"))
    numbered = {op for op, all_ in re.findall(pattern, generic) if re.search(r"= \[?\d", all_)}
    return sorted(numbered | {op for op, _ in dropped})


def _print_faithfully(module: _HasOperation) -> str:
    """Returns a text that means to our MLIR what `module` means to its own, or raises.

    The generic form holds an enum as a number, which another version may give another meaning.
    And MLIR drops in silence a property that it has renamed. So the generic form is used only if
    each op that this may affect has the same keywords on both sides.
    """
    generic = _print(module, generic=True)
    try:
        ours = _reprint(generic)
        theirs = str(module.operation.get_asm(use_local_scope=True))
        for op in _find_doubtful_ops(generic):
            keywords = _find_keywords(ours, op)
            if keywords and keywords != _find_keywords(theirs, op):
                raise Error(f"'{op}' may mean something else in our version of MLIR")
        return generic
    except Error as problem:
        custom = _print(module, generic=False)
        try:
            _reprint(custom)
        except Error:
            raise problem from None
        # A module that does not verify is printed in the generic form.
        if custom == generic:
            raise
        return custom


def _check_producer(data: bytes | Path) -> None:
    """Raises for the bytecode of another MLIR, which holds enums as numbers too."""
    if isinstance(data, Path):
        if not data.is_file():
            return
        with data.open("rb") as file:
            data = file.read(32)
    if producer := re.match(rb"ML\xefR.MLIR(\d+)", data, re.DOTALL):
        version, _ = _call("constmemref-opt", ["--version"])
        if not re.search(rb"LLVM version %s\b" % producer[1], version):
            raise Error(f"this bytecode is from MLIR {producer[1].decode()}; pass its text instead")


def run(module: Module, pipeline: str) -> str:
    """Runs passes, such as "const-infer,const-legalize-casts", and returns the IR as text.

    The text has locations unless `module` is text without any. The passes' warnings and
    remarks come as one Python warning.
    """
    data = _encode(_print_faithfully(module) if isinstance(module, _HasOperation) else module)
    _check_producer(data)
    if not pipeline.lstrip().startswith("builtin.module("):
        pipeline = f"builtin.module({pipeline})"
    arguments = ["--allow-unregistered-dialect", f"--pass-pipeline={pipeline}"]
    if not isinstance(module, str) or re.search(r"\bloc\(", module):
        arguments.append("--mlir-print-debuginfo")
    if isinstance(data, Path):
        text, diagnostics = _call("constmemref-opt", [*arguments, str(data)])
    else:
        text, diagnostics = _call("constmemref-opt", arguments, data)
    if diagnostics:
        warnings.warn(diagnostics, stacklevel=2)
    return text.decode()
