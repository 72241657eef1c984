"""Usage: examples.py FOLDER RUNNER...

Runs each example of a folder after each stock pass that changes it.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from stock_passes import LEGALIZE, STOCK_PASSES

folder, *runner = sys.argv[1:]


def pipe(command, text):
    return subprocess.check_output(command, input=text, text=True)


def execute(text):
    return pipe(runner, pipe(["constmemref-opt", "--const-to-llvm"], text))


def check(text):
    expected = execute(text)
    assert expected
    forms = {pipe(["constmemref-opt", *LEGALIZE, f], text): f for f in STOCK_PASSES}
    for form, flag in forms.items():
        assert execute(form) == expected, f"{flag} changes the output of\n{text}"


texts = [path.read_text() for path in Path(folder).glob("*.mlir")]
with ThreadPoolExecutor(2) as pool:
    checked = list(pool.map(check, [text for text in texts if "@main" in text]))
print(f"{len(checked)} examples keep their output")
