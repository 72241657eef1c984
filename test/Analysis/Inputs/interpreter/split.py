"""Checks that --link gives a program that is split over files the findings of the whole.

usage: split.py FIRST_SEED COUNT
"""

import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from generate import Generator
from render import render

FILES = 3


def find_symbols(text):
    """Yields each symbol as a public definition, if it is one, and as a declaration."""
    body = text.split("\n", 1)[1].rsplit("}", 1)[0]
    for symbol in re.split(r"^(?=func\.func |memref\.global )", body, flags=re.MULTILINE)[1:]:
        first = symbol.split("\n", 1)[0]
        if symbol.startswith("memref.global"):
            yield symbol.replace('"private" ', ""), first.split(" = ")[0]
        elif first.endswith("{"):
            signature = first[first.index("@") : -1]
            yield symbol.replace(" private ", " ", 1), f"func.func private {signature}"
        else:
            yield None, symbol


def check(folder, texts):
    paths = [Path(folder, f"{index}.mlir") for index in range(len(texts))]
    for path, text in zip(paths, texts):
        path.write_text(text)
    flags = ["--link"] if len(texts) > 1 else []
    done = subprocess.run(
        ["constmemref-check", *flags, *paths], capture_output=True, text=True, check=False
    )
    assert done.returncode in (0, 1), done.stderr
    return sorted(re.findall(r": ((?:error|warning): .*\(rule C\d\))$", done.stdout, re.MULTILINE))


def main(first, count):
    verdicts = set()
    for seed in range(int(first), int(first) + int(count)):
        symbols = list(find_symbols(render("program", Generator(seed).program())))
        homes = random.Random(seed).choices(range(FILES), k=len(symbols))
        whole = "\n".join(definition or declaration for definition, declaration in symbols)
        files = [
            "\n".join(
                definition if definition and home == file else declaration
                for home, (definition, declaration) in zip(homes, symbols)
            )
            for file in range(FILES)
        ]
        with tempfile.TemporaryDirectory() as folder:
            expected, linked = check(folder, [whole]), check(folder, files)
        assert linked == expected, f"seed {seed}: {linked} instead of {expected}"
        verdicts.add(bool(expected))
    assert verdicts == {False, True}, "the seeds must give both verdicts"


main(*sys.argv[1:])
