"""Runs the examples of Markdown pages.

usage: run_docs.py SOURCE_DIR BUILD_DIR SCRATCH_DIR [PAGE...]

- An `mlir` block is an input that constmemref-opt accepts, unless the `console`
  block after it shows an error. It is saved as input.mlir for the commands.
- The `$ ` commands of a `console` block are run. The lines shown after one must
  appear in its output, in order; `...` matches anything. It must fail exactly
  when a shown line contains `error:`.
- A C, C++, Rust, TableGen, CMake, Python or YAML block is an excerpt of the
  file that a `<!-- from: path -->` on the line before it names.
- A link to a file leads to one.
"""

import re
import shutil
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

EXCERPTS = {"c", "cpp", "c++", "rust", "tablegen", "td", "cmake", "python", "yaml"}
FENCE = re.compile(
    r"^(?: *<!-- from: (\S+) -->\n)?( *)```(\S*)\n(.*?)^\2```$",
    re.DOTALL | re.MULTILINE,
)


@dataclass
class Block:
    line: int
    language: str
    text: str
    origin: str | None


def read_blocks(page):
    return [
        Block(page.count("\n", 0, m.start(3)) + 1, m[3], textwrap.dedent(m[4]), m[1])
        for m in FENCE.finditer(page)
    ]


def squeeze(text):
    return " ".join(text.split())


def check_command(command, shown, scratch):
    result = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=scratch,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=300,
        check=False,
    )
    must_fail = any("error:" in line for line in shown)
    if must_fail != (result.returncode != 0):
        yield f"`{command}` exited with {result.returncode}:\n{result.stdout}"
        return
    output = iter(result.stdout.splitlines())
    for line in filter(lambda line: line.strip(" ."), shown):
        pattern = ".*".join(re.escape(squeeze(part)) for part in line.split("..."))
        if not any(re.search(pattern, squeeze(printed)) for printed in output):
            yield f"`{command}` did not print `{line.strip()}`:\n{result.stdout}"
            return


def check_console(text, scratch):
    before, *sessions = re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)
    if before.strip() or not sessions:
        yield "a console block starts with a `$ ` command"
    for session in sessions:
        command, *shown = session.splitlines()
        yield from check_command(command, shown, scratch)


def check_excerpt(block, source):
    if not block.origin:
        yield "an excerpt needs `<!-- from: path -->` on the line before it"
    elif not (source / block.origin).is_file():
        yield f"there is no file {block.origin}"
    elif squeeze(block.text) not in squeeze((source / block.origin).read_text()):
        yield f"this is no excerpt of {block.origin}"


def check_block(block, following, source, scratch):
    if block.origin or block.language in EXCERPTS:
        yield from check_excerpt(block, source)
    if block.language == "mlir":
        (scratch / "input.mlir").write_text(block.text)
        shows_error = (
            following
            and following.language == "console"
            and "input.mlir" in following.text
            and "error:" in following.text
        )
        if not shows_error:
            yield from check_command("constmemref-opt input.mlir", [], scratch)
    elif block.language == "console":
        yield from check_console(block.text, scratch)


def check_page(path, source, scratch):
    page = path.read_text()
    blocks = read_blocks(page)
    for block, following in zip(blocks, [*blocks[1:], None]):
        for fault in check_block(block, following, source, scratch):
            yield f"{path}:{block.line}: {fault}"
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page))
    for target in re.findall(r"\]\(([^#:)]+)[#)]", prose):
        if not (path.parent / target).exists():
            yield f"{path}: the link to {target} leads nowhere"


def main():
    source, build, scratch, *pages = (Path(arg).resolve() for arg in sys.argv[1:])
    pages = pages or [*source.glob("README.md"), *sorted(source.glob("docs/*.md"))]
    assert pages, "there are no pages"
    faults = []
    for page in pages:
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True)
        (scratch / "examples").symlink_to(source / "examples")
        (scratch / "build").symlink_to(build)
        faults += check_page(page, source, scratch)
    print("\n".join(faults))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
