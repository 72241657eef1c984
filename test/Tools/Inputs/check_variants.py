"""Compiles and runs a file as saved in several ways, and prints each verdict."""

import re
import subprocess
import sys
from pathlib import Path

VARIANTS = {
    "as it is": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "non-ASCII names": lambda text: re.sub(r"@(?!main)(\w+)", r'@"größe_\1_表"', text),
    "no final newline": lambda text: text.rstrip() + " // the end",
    "byte order mark": lambda text: "\ufeff" + text,
}

path = Path(sys.argv[1])
original = path.read_text()
for name, change in VARIANTS.items():
    variant = path.with_suffix(".variant")
    variant.write_bytes(change(original).encode())
    result = subprocess.run(
        ["constmemref-opt", "--const-to-llvm", variant],
        capture_output=True,
        check=False,
    )
    lines = [int(line) for line in re.findall(rb":(\d+):\d+: error:", result.stderr)]
    printed = b""
    if result.returncode == 0:
        printed = subprocess.check_output(sys.argv[2:], input=result.stdout)
    print(
        f"{name}: exit {result.returncode}, errors at {lines}, {printed.decode().strip()}"
    )
