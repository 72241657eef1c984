"""Starts constmemref-lsp-server, and exchanges messages with it."""

import json
import subprocess

server = subprocess.Popen(
    ["constmemref-lsp-server", "--log=error"],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
)


def send(method, params, **fields):
    message = {"jsonrpc": "2.0", "method": method, "params": params, **fields}
    body = json.dumps(message).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def receive():
    size = int(server.stdout.readline().split(b":")[1])
    server.stdout.readline()
    return json.loads(server.stdout.read(size))
