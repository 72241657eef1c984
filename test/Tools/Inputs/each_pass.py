"""Checks that no const pass changes the resource of a program."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

usage = subprocess.check_output(["constmemref-opt", "--help"], text=True)
passes = set(re.findall(r"^ {4,}(--const-[\w-]+)", usage, re.MULTILINE))
source = Path(sys.argv[1]).read_bytes()
blob = re.search(rb'blob: "\w+"', source)[0]


def opt(options, program):
    return subprocess.check_output(["constmemref-opt", *options], input=program)


with tempfile.NamedTemporaryFile("w") as effects:
    effects.write('{"acme.op" = ["read"]}')
    effects.flush()
    # What some passes need in order to run at all.
    commands = {
        "--const-load-effects": [f"--const-load-effects=file={effects.name}"],
        "--const-check-lowered": [
            "--const-to-llvm",
            "--const-check-lowered=dialect=llvm",
        ],
    }
    for name in sorted(passes):
        # Without a gpu.module, the host program would be taken for device code.
        text = b"gpu.module @device {}\n" + source if "spirv" in name else source
        for program in (text, opt(["--emit-bytecode"], text)):
            output = opt(commands.get(name, [name]), program)
            assert blob in output and b"dense_resource<blob>" in output, name
print(f"checked {len(passes)} passes")
