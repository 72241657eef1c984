"""Fails if a registered op can take a memref and is neither classified nor listed.

Usage: coverage.py UNKNOWN_LIST INCLUDE_DIR... < output of --test-classify-ops

Only an op's TableGen record says what its operands may be.
"""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MAY_BE_MEMREF = re.compile(
    r"memref|shaped|any type$|pointer-?like|mappable", re.IGNORECASE
)
# The checker binds these itself.
CALLS_AND_RETURNS = {"gpu.launch_func", "gpu.return"}

unknown_list, *includes = sys.argv[1:]
classes = dict(line.split() for line in sys.stdin if re.fullmatch(r"\S+ \w+\n", line))
listed = set(re.sub(r"#.*", "", Path(unknown_list).read_text()).split())


def document(source):
    flags = [f"-I{include}" for include in (*includes, source.parent)]
    return subprocess.check_output(
        ["mlir-tblgen", "--gen-op-doc", *flags, source], text=True
    )


def defines_ops(source):
    generated = [source.with_suffix(".h.inc")]
    generated += source.parent.glob(source.stem.removesuffix("Ops") + ".h.inc")
    return "Transform" not in str(source) and any(
        path.exists() and "GET_OP_CLASSES" in path.read_text() for path in generated
    )


sources = {
    source
    for include in includes
    for source in Path(include, "mlir").rglob("*.td")
    if defines_ops(source)
}
documented, unproven = set(), set()
with ThreadPoolExecutor(2) as pool:
    for page in pool.map(document, sources):
        for name, text in re.findall(
            r"^### `(\S+)` (.*?)(?=^### `\S+` \(|\Z)", page, re.MULTILINE | re.DOTALL
        ):
            documented.add(name)
            table = text.partition("#### Operands")[2].partition("####")[0]
            types = re.findall(r"^\| [^|]* \| (.*?)(?: \|)?$", table, re.MULTILINE)
            # To list no effects is to say nothing about an operand.
            is_silent = classes.get(name) == "nothing" or (
                classes.get(name) == "effects" and "`MemoryEffects::Effect{}`" in text
            )
            if is_silent and any(map(MAY_BE_MEMREF.search, types)):
                unproven.add(name)

unproven -= CALLS_AND_RETURNS
unseen = {
    name
    for name, kind in classes.items()
    if kind != "rule"
    and name not in documented
    and name.split(".")[0] not in ("transform", "const", "acme")
}
problems = [f"{name} is not classified" for name in sorted(unproven - listed)]
problems += [f"{name} need not be listed" for name in sorted(listed - unproven)]
problems += [f"{name} has no TableGen record" for name in sorted(unseen)]
print("\n".join(problems) or f"all {len(classes)} ops are accounted for")
sys.exit(bool(problems))
