"""Checks a log against what SARIF 2.1.0 requires, with hostile names and paths."""

import json
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote

INPUT = 'ir "1" ü\t#%.mlir'
SOURCE = 'src/a "b"\n é.py'
PROGRAM = r"""
func.func private @"q\22\01\FF é"(%m: memref<f32>, %x: f32) {
  memref.store %x, %m[] : memref<f32>
  return
}
func.func @f(%m: memref<f32> {const.readonly}, %x: f32) {
  call @"q\22\01\FF é"(%m, %x) : (memref<f32>, f32) -> ()
      loc(callsite("name"("src/a \22b\22\n é.py":7:3 to :9) at "outer.py":1:1))
  memref.store %x, %m[] : memref<f32> loc(unknown)
  "acme.é"() : () -> () memref.dealloc %m : memref<f32>
  return
}
"""


def check_message(message):
    assert isinstance(message["text"], str) and message["text"]
    assert not re.search("[{}]", re.sub(r"\{\{|\}\}", "", message["text"])), message


def read_location(location):
    physical = location["physicalLocation"]
    uri = physical["artifactLocation"]["uri"]
    assert re.fullmatch(r"(file://)?([\w./~-]|%[0-9A-F]{2})+", uri, re.ASCII), uri
    region = physical.get("region", {})
    assert all(isinstance(number, int) and number >= 1 for number in region.values())
    assert "/../" not in uri
    if context := physical.get("contextRegion"):
        assert context["startLine"] == region["startLine"] < context["endLine"]
    return unquote(uri), region.get("startLine"), region.get("startColumn")


def read_run(status, *arguments):
    done = subprocess.run(
        ["constmemref-check", "--format=sarif", *arguments], capture_output=True, check=False
    )
    assert done.returncode == status, done.stderr
    log = json.loads(done.stdout.decode("utf-8"))
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    assert run["tool"]["driver"]["name"] and run["columnKind"] == "unicodeCodePoints"
    rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert rules == [f"C{number}" for number in range(1, 9)]
    for rule in run["tool"]["driver"]["rules"]:
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    (invocation,) = run["invocations"]
    assert invocation["executionSuccessful"] == (status != 2)
    for entry in run["results"] + invocation["toolExecutionNotifications"]:
        assert entry["level"] in ("error", "warning")
        check_message(entry["message"])
        read_location(entry["locations"][0])
    for result in run["results"]:
        assert result["ruleId"] in rules
        (flow,) = result["codeFlows"]
        assert flow["threadFlows"][0]["locations"]
        for step in flow["threadFlows"][0]["locations"]:
            check_message(step["location"]["message"])
            read_location(step["location"])
    return run, done.stdout


Path(INPUT).write_text(PROGRAM, encoding="utf-8")
run, text = read_run(1, INPUT)
found = [(result["ruleId"], *read_location(result["locations"][0])) for result in run["results"]]
assert found == [("C3", SOURCE, 7, 3), ("C3", INPUT, 9, 3), ("C4", INPUT, 10, 25)], found
assert unquote(run["results"][0]["analysisTarget"]["uri"]) == INPUT
assert read_location(run["results"][0]["relatedLocations"][0]) == ("outer.py", 1, 1)
assert run["results"][1]["relatedLocations"][0]["message"]["text"] == "in the function @f"
assert run["properties"]["readOnlyValuesFollowed"] == 1

Path("old.sarif").write_bytes(text)
run, _ = read_run(0, INPUT, "--baseline=old.sarif")
assert [result["baselineState"] for result in run["results"]] == ["unchanged"] * 3

run, _ = read_run(2, "gone.mlir", INPUT)
assert len(run["results"]) == 3 and len(run["invocations"][0]["toolExecutionNotifications"]) == 1

Path("empty").mkdir()
run, _ = read_run(2, "empty", f"{Path.cwd()}/empty/../{INPUT}")
(problem,) = run["invocations"][0]["toolExecutionNotifications"]
assert problem["message"]["text"] == "the folder has no .mlir or .mlirbc file"

Path("braces.mlir").write_text("""func.func @f(%m: memref<f32> {const.readonly}) {
  "acme.show"(%m) : (memref<f32>) -> ()
  return
}""")
_, text = read_run(1, "braces.mlir")
assert b"const.effects = {{" in text
