"""A small client of the Language Server Protocol, for the editor's tests and benchmark."""

import json
import subprocess
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

Json = dict[str, Any]

CAPABILITIES = {
    "general": {"positionEncodings": ["utf-32"]},
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor"]}}},
    },
}
HUNG_SECONDS = 300


@dataclass
class Document:
    path: Path
    text: str
    version: int = 0

    @property
    def uri(self) -> str:
        return self.path.as_uri()

    def position(self, offset: int) -> Json:
        before = self.text[:offset]
        return {"line": before.count("\n"), "character": offset - before.rfind("\n") - 1}

    def offset(self, position: Json) -> int:
        lines: list[str] = self.text.split("\n")[: position["line"]]
        return sum(len(line) + 1 for line in lines) + int(position["character"])

    def edited(self, edits: list[Json]) -> str:
        text = self.text
        spans = [(self.offset(edit["range"]["start"]), self.offset(edit["range"]["end"]), edit) for edit in edits]
        for start, end, edit in reversed(sorted(spans, key=lambda span: span[:2])):
            text = text[:start] + edit["newText"] + text[end:]
        return text


class Server:
    """A clangd on the other end of a pair of pipes."""

    def __init__(self, command: Sequence[str], root: Path) -> None:
        arguments = [*command, "--log=error", "--background-index=false"]
        self.process = subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root)
        assert self.process.stdin and self.process.stdout
        self.input: IO[bytes] = self.process.stdin
        self.output: IO[bytes] = self.process.stdout
        self.requests = 0
        self.request("initialize", {"rootUri": root.as_uri(), "capabilities": CAPABILITIES})
        self.send({"method": "initialized", "params": {}})

    def send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def receive(self) -> Json:
        header = self.output.readline()
        if not header:
            raise RuntimeError(f"the server hung or ended, with code {self.process.wait()}")
        self.output.readline()
        message: Json = json.loads(self.output.read(int(header.split(b":")[1])))
        return message

    def wait_for(self, wanted: Callable[[Json], bool]) -> Json:
        watchdog = threading.Timer(HUNG_SECONDS, self.process.kill)
        watchdog.start()
        try:
            return next(filter(wanted, iter(self.receive, None)))
        finally:
            watchdog.cancel()

    def request(self, method: str, params: Json) -> Any:
        self.requests += 1
        self.send({"id": self.requests, "method": method, "params": params})
        reply = self.wait_for(lambda message: message.get("id") == self.requests and "method" not in message)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def diagnostics(self, document: Document) -> list[Json]:
        def is_current(message: Json) -> bool:
            params = message.get("params", {})
            return "diagnostics" in params and (params["uri"], params.get("version")) == (
                document.uri,
                document.version,
            )

        return list(self.wait_for(is_current)["params"]["diagnostics"])

    def open(self, document: Document) -> list[Json]:
        item = {"uri": document.uri, "languageId": "cpp", "version": document.version, "text": document.text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": item}})
        return self.diagnostics(document)

    def change(self, document: Document, text: str) -> list[Json]:
        document.text = text
        document.version += 1
        item = {"uri": document.uri, "version": document.version}
        params = {"textDocument": item, "contentChanges": [{"text": text}], "wantDiagnostics": True}
        self.send({"method": "textDocument/didChange", "params": params})
        return self.diagnostics(document)

    def close(self) -> None:
        self.request("shutdown", {})
        self.send({"method": "exit"})
        self.input.close()
        if self.process.wait() != 0:
            raise RuntimeError(f"the server exited with {self.process.returncode}")
