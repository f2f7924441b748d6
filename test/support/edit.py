"""Plays a user at an editor, and prints what they would see.

usage: edit.py [--server=PATH] FILE [STEP...]

It opens FILE in cudactx-clangd, and then takes each step:
  replace OLD NEW   edits the text
  fix               applies the first quick fix of a cudactx warning
  show              prints the text
  type TEXT         takes TEXT out and types it again, a character at a time
  ask METHOD TEXT   sends textDocument/METHOD for the end of TEXT
"""

import json
import sys
from pathlib import Path
from urllib.parse import unquote

from lsp import Document, Json, Server

SEVERITIES = {1: "error", 2: "warning", 3: "remark", 4: "hint"}


def is_ours(diagnostic: Json) -> bool:
    return str(diagnostic.get("code")).startswith("cudactx-")


def place(uri: str, span: Json) -> str:
    return f"{Path(unquote(uri)).name}:{span['start']['line'] + 1}"


class Editor:
    def __init__(self, server: str, path: Path) -> None:
        self.server = Server([server], path.parent)
        self.document = Document(path, path.read_bytes().decode())
        self.diagnostics: list[Json] = []
        self.display(self.server.open(self.document))

    def display(self, diagnostics: list[Json]) -> None:
        self.diagnostics = diagnostics
        for shown in diagnostics:
            where = place(self.document.uri, shown["range"])
            print(f"{where}: {SEVERITIES[shown['severity']]}: {shown['message']} [{shown.get('code')}]")
            for note in shown.get("relatedInformation", []):
                print(f"  {place(note['location']['uri'], note['location']['range'])}: note: {note['message']}")
            for action in self.quick_fixes(shown):
                print(f"  quick fix: {action['title']}")
            if "codeDescription" in shown:
                print(f"  link: {shown['codeDescription']['href']}")
        print(f"{len(diagnostics)} diagnostics")

    def quick_fixes(self, diagnostic: Json) -> list[Json]:
        context = {"diagnostics": [diagnostic], "only": ["quickfix"]}
        params = {"textDocument": {"uri": self.document.uri}, "range": diagnostic["range"], "context": context}
        return list(self.server.request("textDocument/codeAction", params))

    def replace(self, old: str, new: str) -> None:
        assert old in self.document.text, f"no {old!r} in the file"
        self.display(self.server.change(self.document, self.document.text.replace(old, new, 1)))

    def fix(self) -> None:
        action = next(action for shown in filter(is_ours, self.diagnostics) for action in self.quick_fixes(shown))
        edits = action["edit"]["changes"][self.document.uri]
        self.display(self.server.change(self.document, self.document.edited(edits)))

    def show(self) -> None:
        print(self.document.text)

    def type(self, text: str) -> None:
        before, after = self.document.text.split(text)
        for length in range(len(text) + 1):
            diagnostics = self.server.change(self.document, before + text[:length] + after)
            for shown in filter(is_ours, diagnostics):
                print(f"after {text[:length]!r}: {shown['message']} [{shown['code']}]")
        print(f"typed {len(text)} characters")

    def ask(self, method: str, text: str) -> None:
        # Some answers come from the index, which is built in the background.
        self.server.request("sync", {})
        end = self.document.position(self.document.text.index(text) + len(text))
        start = self.document.position(self.document.text.index(text))
        params = {"textDocument": {"uri": self.document.uri}, "position": end, "range": {"start": start, "end": end}}
        answer = self.server.request(
            f"textDocument/{method}", {**params, "context": {"diagnostics": [], "triggerKind": 1}}
        )
        print(f"{method}: {json.dumps(answer)}")


def main(arguments: list[str]) -> None:
    server = arguments.pop(0).partition("=")[2] if arguments[0].startswith("--server=") else "cudactx-clangd"
    editor = Editor(server, Path(arguments.pop(0)).absolute())
    while arguments:
        step = getattr(editor, arguments.pop(0))
        step(*[arguments.pop(0) for _ in range(step.__code__.co_argcount - 1)])
    editor.server.close()


if __name__ == "__main__":
    main(sys.argv[1:])
