#!/usr/bin/env python3
"""Checks the layout that docs/architecture.md describes.

usage: check_layout.py [ROOT]
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

MAX_SOURCES = 15

IR = ["Support", "IR"]
CALLS = [*IR, "Analysis/Calls"]
FLOW = [*CALLS, "Analysis/Flow"]
CORE = [*IR, "Analysis", "Transforms"]
# What the files in each folder of lib/ may include. The first match counts.
MAY_INCLUDE = {
    "Support": ["Support"],
    "IR": IR,
    "Analysis/Calls": CALLS,
    "Analysis/Flow": FLOW,
    "Analysis/Order": [*CALLS, "Analysis/Order"],
    "Analysis/Alias": [*FLOW, "Analysis/Order", "Analysis/Alias"],
    "Analysis/Checker/(C[2-6]|Findings|ReadOnlyUses)": [
        *FLOW,
        "Analysis/Checker/(Findings|ReadOnlyUses)",
    ],
    "Analysis": [*IR, "Analysis"],
    "Transforms": CORE,
    "Shield": [*CORE, "Shield"],
    "Optimize": [*CORE, "Optimize"],
    "Bufferization": [*CORE, "Bufferization"],
    "Backends": [*CORE, "Optimize", "Backends"],
    "": [*CORE, "Shield", "Optimize", "Bufferization", "Backends", "Pipelines"],
}
NOT_OURS = ["ConstMemRef", "mlir", "llvm"]
GRAPH = re.compile(r"\b(FlowGraph|NodeId|Reachability|Sink|getGraph|findUses|findReadOnly)\b")


def check_file(name: str, text: str) -> Iterator[str]:
    """Yields the faults of the file `name`, whose path is from the root."""
    for number, line in enumerate(text.splitlines(), 1):
        if not name.startswith("lib/Analysis/") and (found := GRAPH.search(line)):
            yield f"{name}:{number}: only lib/Analysis may name {found[0]}"
        if name.startswith("lib/") and (found := re.match(r'#include "(.*)"', line)):
            allowed = next(v for k, v in MAY_INCLUDE.items() if re.match(f"lib/{k}", name))
            if not re.match("|".join(allowed + NOT_OURS), found[1]):
                yield f"{name}:{number}: this folder may not include {found[1]}"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1]
    sources = [
        path.relative_to(root)
        for folder in ("bench", "include", "lib", "test", "tools")
        for path in sorted((root / folder).rglob("*"))
        if path.suffix in (".cpp", ".h")
    ]
    faults = [
        f"{folder}: has {count} sources, and may have {MAX_SOURCES}"
        for folder, count in Counter(path.parent for path in sources).items()
        if count > MAX_SOURCES
    ]
    for path in sources:
        faults += check_file(path.as_posix(), (root / path).read_text("utf-8"))
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
