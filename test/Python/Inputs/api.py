"""Uses each part of the package, from wherever it is imported."""

import tempfile
import warnings
from pathlib import Path

import constmemref

WRITES = """func.func @f(%m: memref<f32> {const.readonly}, %x: f32) {
  memref.store %x, %m[] : memref<f32>
  return
}"""
UNKNOWN = """memref.global constant @table : memref<f32> = dense<1.0>
func.func @f(%own: memref<f32>) {
  %m = memref.get_global @table : memref<f32>
  "acme.show"(%m) : (memref<f32>) -> () loc("front é.py":12:4)
  return
}"""


def get_error(function, *arguments):
    try:
        function(*arguments)
    except (constmemref.Error, TypeError) as error:
        return str(error)
    return ""


(finding,) = constmemref.check(WRITES)
assert str(finding) == "<stdin>:2: error: 'memref.store' writes to read-only memory (rule C3)"
assert (finding.rule, finding.severity, finding.line) == ("C3", "error", 2)
assert finding.notes[0].line == 1 and "argument" in finding.notes[0].message

(finding,) = constmemref.check(UNKNOWN)
assert (finding.severity, finding.file, finding.line) == ("warning", "front é.py", 12)
assert finding.notes[-1].message.endswith('= {"acme.show" = ["read"]}')
assert constmemref.check(UNKNOWN, strict=True)[0].severity == "error"
assert constmemref.check(UNKNOWN, effects={"acme.show": ["read"]}) == []
assert constmemref.check(UNKNOWN, effects={"acme.show": ["write"]})[0].rule == "C3"

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "a b.mlir")
    path.write_text(WRITES)
    assert constmemref.check(path)[0].file == str(path)

DECLARES = "func.func private @f(memref<f32> {const.readonly}, f32)"
(finding,) = constmemref.check([DECLARES, WRITES.replace(" {const.readonly}", "")])
assert (finding.file, finding.line, finding.notes[0].file) == ("<module 1>", 2, "<module 0>")
assert "<module 1>:1:1: error: @f has two" in get_error(constmemref.check, [WRITES, WRITES])
assert "no module" in get_error(constmemref.check, [])

inferred = constmemref.run(UNKNOWN, "const-infer,const-legalize-casts")
assert "!const.memref<f32>" in inferred
assert constmemref.check(inferred)[0].file == "front é.py"
assert "#loc" not in constmemref.run("%m = memref.alloc() : memref<f32>", "const-verify")

with warnings.catch_warnings(record=True) as caught:
    constmemref.check(WRITES, effects={"memref.stor": ["read"]})
    constmemref.run(UNKNOWN, "const-verify")
assert "names no op" in str(caught[0].message)
assert "(rule C5)" in str(caught[1].message)

assert "<stdin>:1:" in get_error(constmemref.check, "func.func")
assert "unknown effect" in get_error(constmemref.check, WRITES, False, {"a.b": ["raed"]})
assert "rule C3" in get_error(constmemref.run, WRITES, "const-verify")
assert "no-such-pass" in get_error(constmemref.run, WRITES, "no-such-pass")
assert "expected text" in get_error(constmemref.check, 3)
