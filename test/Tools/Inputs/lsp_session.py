"""Talks to constmemref-lsp-server as an editor would, and prints the answers."""

from lsp_client import receive, send, server

URI = "file:///project/a%20b.mlir"
PROGRAM = """\
func.func private @set(%m: memref<f32>, %x: f32) {
  memref.store %x, %m[] : memref<f32>
  return
}
func.func @f(%c: !const.memref<f32>, %y: memref<f32>, %x: f32) {
  %m = const.borrow %c : !const.memref<f32>
  STATEMENT
  return
}
"""
CALL = "call @set(%m, %x) : (memref<f32>, f32) -> ()"


def show_diagnostics(title):
    params = receive()["params"]
    print(f"{title}: version {params['version']}, {len(params['diagnostics'])} found")
    for found in params["diagnostics"]:
        start = found["range"]["start"]
        place = f"{start['line']}:{start['character']}"
        print(f"  severity {found['severity']} at {place}: {found['message']}")
        for note in found.get("relatedInformation", []):
            line = note["location"]["range"]["start"]["line"]
            print(f"    note at {note['location']['uri']}:{line}")


def program(statement):
    return PROGRAM.replace("STATEMENT", statement)


send("initialize", {"processId": 1, "rootPath": "", "capabilities": {}}, id=1)
print("sync:", receive()["result"]["capabilities"]["textDocumentSync"]["change"])

document = {"uri": URI, "languageId": "mlir", "version": 1, "text": program("")}
send("textDocument/didOpen", {"textDocument": document})
show_diagnostics("open")

edits = {
    "half typed": program("memref.store %x,"),
    "write": program("memref.store %x, %m[] : memref<f32>"),
    "call": program(CALL),
    "second part": "// é\r\n// -----\r\n" + program(CALL).replace("\n", "\r\n"),
    "too deep": "\n" + "module {" * 100_000,
    "mended": program(CALL.replace("%m", "%y")),
}
for version, (title, text) in enumerate(edits.items(), 2):
    document = {"uri": URI, "version": version}
    change = {"textDocument": document, "contentChanges": [{"text": text}]}
    send("textDocument/didChange", change)
    show_diagnostics(title)

position = {"line": 4, "character": 14}
send("textDocument/hover", {"textDocument": {"uri": URI}, "position": position}, id=2)
print("hover:", receive()["result"]["contents"]["value"].replace("\n", " "))

send("shutdown", None, id=3)
receive()
send("exit", None)
print("exit:", server.wait(timeout=60))
