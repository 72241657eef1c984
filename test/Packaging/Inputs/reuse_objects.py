"""A compiler launcher that spares a test the second build of this project.

usage: reuse_objects.py BUILD_DIR COMPILER ARG...

It copies the object that BUILD_DIR has for the same source. The few sources in
COMPILE, and any that BUILD_DIR does not know, are really compiled, which tests
the flags and include paths that all targets share.
"""

import os
import re
import shutil
import sys
from pathlib import Path

COMPILE = {"Loader.cpp.o", "Plugin.cpp.o"}

build, *command = sys.argv[1:]
output = command[command.index("-o") + 1]
ours = re.search(r"\b(lib|tools)(/[A-Z]\w+|/[a-z-]+)+/CMakeFiles/.*", os.path.abspath(output))
if ours and Path(output).name not in COMPILE and Path(build, ours[0]).exists():
    shutil.copyfile(Path(build, ours[0]), output)
    if "-MF" in command:
        Path(command[command.index("-MF") + 1]).write_text(f"{output}:\n")
else:
    os.execvp(command[0], command)
