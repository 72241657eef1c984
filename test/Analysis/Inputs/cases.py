"""Checks each file of a folder for the verdict in its name, which is model-labelled.

A mark such as `// <- C3 here` says that an error of that rule, or one of its notes,
must name the line. Each file is checked as written, and again with its constants
obtained by const.get_global and const.borrow. Further arguments are parts of the
names of files to leave out.
"""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def through_const(text):
    """Rewrites within each line, so that the marks stay where they are."""
    constants = re.findall(r"memref\.global .*constant (@\w+)", text)

    def borrow(match):
        value, name, body = match.groups()
        if name not in constants:
            return match[0]
        view, kind = f"{value}_const", f"!const.memref{body}"
        return (
            f"{view} = const.get_global {name} : {kind} "
            f"{value} = const.borrow {view} : {kind}"
        )

    return re.sub(r"(%\w+) = memref\.get_global (@\w+) : memref(<.*>)", borrow, text)


def names_a_mark(text, report):
    errors = re.split(r"^(?=<stdin>:\d+:\d+: error)", report, flags=re.MULTILINE)
    return any(
        f"(rule {rule})" in error and f"<stdin>:{number}:" in error
        for number, line in enumerate(text.split("\n"), 1)
        for rule in re.findall(r"<- (C\d) here", line)
        for error in errors
    )


def check(path, text):
    passes = re.findall(r"^// passes: (.*)", text, re.MULTILINE)
    command = ["constmemref-opt", *" ".join(passes).split(), "--const-verify=strict"]
    done = subprocess.run(
        command, input=text, capture_output=True, text=True, check=False
    )
    if path.name.startswith("accept"):
        right = done.returncode == 0 and not done.stderr
    else:
        right = done.returncode == 1 and names_a_mark(text, done.stderr)
    return None if right else f"wrong verdict for {path.name}:\n{text}{done.stderr}"


jobs = [
    (path, text)
    for path in sorted(Path(sys.argv[1]).glob("*.mlir"))
    if not any(word in path.name for word in sys.argv[2:])
    for text in {path.read_text(), through_const(path.read_text())}
]
with ThreadPoolExecutor(2) as pool:
    wrong = [message for message in pool.map(lambda job: check(*job), jobs) if message]
print(*wrong, f"{len(jobs) - len(wrong)} right, {len(wrong)} wrong", sep="\n")
sys.exit(bool(wrong))
