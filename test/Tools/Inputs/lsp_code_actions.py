"""Asks for the code actions of each diagnostic in a file, and applies them.

Prints each action's title, the lines that it adds or changes, and the rules
that constmemref-opt still finds broken in the edited part of the file.
"""

import difflib
import re
import subprocess
import sys
from pathlib import Path

from lsp_client import receive, send, server

URI = "file:///project/a%20b.mlir"
MARKER = "// -----"


def request(method, params):
    send(method, params, id=method)
    reply = receive()
    assert reply["id"] == method
    return reply.get("result")


def ask(diagnostics, **context):
    start = {"line": 0, "character": 0}
    params = {
        "textDocument": {"uri": URI},
        "range": diagnostics[0]["range"] if diagnostics else {"start": start},
        "context": {"diagnostics": diagnostics, **context},
    }
    return request("textDocument/codeAction", params)


def apply(text, edits):
    lines = text.splitlines(keepends=True)

    def offset(position):
        line = lines[position["line"]].encode("utf-16-le")
        before = line[: 2 * position["character"]].decode("utf-16-le")
        return sum(map(len, lines[: position["line"]])) + len(before)

    for edit in reversed(edits):
        start, end = offset(edit["range"]["start"]), offset(edit["range"]["end"])
        text = text[:start] + edit["newText"] + text[end:]
    return text


def find_broken_rules(program):
    """Fails if the program has an error that is not a finding."""
    result = subprocess.run(
        ["constmemref-opt", "--const-verify=strict"],
        input=program,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    rules = re.findall(r"error: .*\(rule (C\d)\)", result.stderr)
    assert len(rules) == result.stderr.count("error: "), result.stderr
    assert result.returncode == bool(rules), result.stderr
    return rules


def show(text, action):
    print("  action:", action["title"])
    if "expected-*" in action["title"]:
        return
    edited = apply(text, action["edit"]["changes"][URI])
    if "\r\n" in text:
        assert edited.count("\n") == edited.count("\r\n")
    parts = zip(text.split(MARKER), edited.split(MARKER))
    [(old, new)] = [pair for pair in parts if pair[0] != pair[1]]
    for line in difflib.ndiff(old.splitlines(), new.splitlines()):
        if line.startswith("+"):
            print("   ", line.encode("ascii", "replace").decode())
    print("    left:", " ".join(find_broken_rules(new)) or "nothing")


text = Path(sys.argv[1]).read_text(encoding="utf-8")
if "--crlf" in sys.argv:
    text = text.replace("\n", "\r\n")

request("initialize", {"processId": 1, "rootPath": "", "capabilities": {}})
# The actions must be for the latest text.
document = {"uri": URI, "languageId": "mlir", "version": 1, "text": ""}
send("textDocument/didOpen", {"textDocument": document})
receive()
change = {"textDocument": {"uri": URI, "version": 2}}
send("textDocument/didChange", {**change, "contentChanges": [{"text": text}]})
diagnostics = receive()["params"]["diagnostics"]

for found in sorted(diagnostics, key=lambda one: one["range"]["start"]["line"]):
    print("found:", found["message"])
    for action in ask([found]):
        show(text, action)
    assert ask([found], only=["refactor"]) == []
print("end")

# A diagnostic that is out of date, a malformed request, and a closed document.
for line in (-1, 10**6):
    place = {"line": line, "character": 10**6}
    stale = {"range": {"start": place, "end": place}, "message": "(rule C3)"}
    assert ask([stale]) == []
assert ask([]) is None
send("textDocument/didClose", {"textDocument": {"uri": URI}})
receive()
assert ask(diagnostics) == []

request("shutdown", None)
send("exit", None)
assert server.wait(timeout=60) == 0
