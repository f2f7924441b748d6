"""Parses Python files and notebooks for cudactx. It imports and runs none of them.

The input has, for each file, a line with its size and whether it is a notebook, and then its bytes. The output has a
line of JSON for each, with either "error" and "offset", or a "tree" and its "kinds".

  tree    A node is [kind, begin, end, field...], and its offsets count the bytes of the source as UTF-8.
  kinds   For each kind, its name and those of its fields.
  shifts  Pairs of such an offset and the offset in the file, wherever the difference between the two changes.
  cells   For each cell of a notebook, the offsets at which its lines start.
"""

from __future__ import annotations

import ast
import gc
import io
import json
import re
import sys
import tokenize
import warnings
from itertools import accumulate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

UNUSED = {"ctx", "type_comment", "type_ignores", "type_params", "kind", "returns", "simple", "conversion"}
LONGEST_STRING = 80
# These run the rest of their line or cell as Python.
PYTHON_MAGIC = re.compile(r"(?m)^([ \t]*)(%time[ \t]+)")
PYTHON_CELL = re.compile(r"\s*%%(time|timeit|capture|prun)\b")
MAGIC = re.compile(r"(?m)^([ \t]*)((?:[\w, ]+=[ \t]*)?[%!?](?:.*\\\n)*.*|[\w.]+\?+[ \t]*|(?:pip|conda|cd|ls) .*)$")
JSON_PART = re.compile(r'\\u[dD][89abAB]..\\u....|\\u....|\\.|[^"\\]', re.DOTALL)


class Source:
    """The text that is parsed, and where each part of it is in the file."""

    def __init__(self) -> None:
        self.text = bytearray()
        self.shifts: list[int] = []
        self.cells: list[list[int]] = []
        self.difference = 0

    def add(self, characters: str, offset: int) -> None:
        if offset - len(self.text) != self.difference:
            self.difference = offset - len(self.text)
            self.shifts += [len(self.text), offset]
        self.text += characters.encode(errors="replace")

    def add_pieces(self, pieces: Iterable[str], offset: int, encoding: str) -> None:
        for piece in pieces:
            self.add(piece, offset)
            offset += len(piece.encode(encoding))
        self.add("", offset)


def read_module(data: bytes, source: Source) -> ast.Module:
    tree = ast.parse(data)
    encoding = tokenize.detect_encoding(io.BytesIO(data).readline)[0] if not data.isascii() else "utf-8"
    if encoding.startswith("utf-8"):
        start = 3 if encoding == "utf-8-sig" else 0
        source.add("", start)
        source.text += data[start:]
    else:
        source.add_pieces(re.findall(r"(?s)[\0-\x7f]+|.", data.decode(encoding)), 0, encoding)
    return tree


def without_magics(cell: str) -> str:
    """Keeps every character in its place."""
    if cell.lstrip().startswith("%%") and not PYTHON_CELL.match(cell):
        return re.sub(r".", " ", cell)
    # Only a line that Python refuses is a magic: another may just go on with an expression.
    while True:
        try:
            ast.parse(cell)
            return cell
        except SyntaxError as problem:
            start = sum(len(line) + 1 for line in cell.split("\n")[: (problem.lineno or 1) - 1])
        if found := PYTHON_MAGIC.match(cell, start):
            filler = "0;".ljust(len(found[2]))
        elif found := MAGIC.match(cell, start):
            filler = "0" + re.sub(r".", " ", found[2][1:])
        else:
            return cell
        cell = cell[: found.start(2)] + filler + cell[found.end() :]


def read_notebook(data: bytes, source: Source) -> ast.Module:
    notebook = json.loads(data)
    language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
    raw = data.decode()
    keys = re.finditer(r'(?<!\\)"source"\s*:\s*', raw)
    done = offset = 0
    for cell in notebook["cells"] if language.lower().startswith("python") else []:
        # An output may have a key of this name too.
        for key in keys:
            value, end = json.JSONDecoder().raw_decode(raw, key.end())
            if value == cell["source"]:
                break
        source.cells.append([])
        if cell["cell_type"] != "code":
            continue
        code = without_magics("".join(cell["source"]))
        parts = (
            part
            for string in re.compile(r'"((?:[^"\\]|\\.)*)"').finditer(raw, key.end(), end)
            for part in JSON_PART.finditer(raw, *string.span(1))
        )
        previous = "\n"
        for character in code:
            part = next(parts)
            offset += len(raw[done : part.start()].encode())
            done = part.start()
            if previous == "\n":
                source.cells[-1].append(offset)
            source.add(character, offset)
            previous = character
        if code:
            source.add("\n", offset + len(part[0].encode()))
    return ast.parse(bytes(source.text).decode())


def constant(value: object) -> object:
    if isinstance(value, bytes):
        value = value.decode("latin-1")
    if isinstance(value, str):
        return value[:LONGEST_STRING].encode("ascii", "replace").replace(b"\0", b"?").decode()
    return value if value is None or (isinstance(value, int) and abs(value) < 2**62) else 0.5


def encode(tree: ast.Module, source: Source) -> str:
    starts = [0, 0, *accumulate(map(len, source.text.splitlines(keepends=True)))]
    kinds: dict[type, tuple[int, list[str]]] = {}

    def flatten(node: Any) -> object:
        kind = type(node)
        if kind not in kinds:
            kinds[kind] = len(kinds), [field for field in kind._fields if field not in UNUSED]
        number, fields = kinds[kind]
        known = node.__dict__
        if "lineno" not in known:
            return [number, 0, 0, *map(known.get, fields)]
        begin, end = starts[node.lineno] + node.col_offset, starts[node.end_lineno] + node.end_col_offset
        if kind is ast.Constant:
            return [number, begin, end, constant(node.value)]
        return [number, begin, end, *map(known.get, fields)]

    flat = json.dumps(tree, default=flatten, check_circular=False, separators=(",", ":"))
    names = [[kind.__name__, *fields] for kind, (_, fields) in kinds.items()]
    return json.dumps({"kinds": names, "shifts": source.shifts, "cells": source.cells})[:-1] + f',"tree":{flat}}}'


def explain(problem: SyntaxError, line: bytes) -> str:
    python2 = rb"\s*(print|exec)\s+[^\s(=]|\s*print\s*>>|\s*except .*, *\w+:|\s*raise \w+ *,|.*(\b\d+L\b|\b0\d|<>|`)"
    version = ".".join(map(str, sys.version_info[:2]))
    if "null bytes" in problem.msg:
        return problem.msg
    if re.match(python2, line) or isinstance(problem, TabError):
        return f"{problem.msg}; this looks like Python 2"
    return f"{problem.msg}; if the code is newer than Python {version}, name a newer interpreter with --python"


def parse(data: bytes, is_notebook: bool) -> str:
    source = Source()
    offset = 0
    try:
        return encode((read_notebook if is_notebook else read_module)(data, source), source)
    except SyntaxError as problem:
        lines = (bytes(source.text) if is_notebook else data).splitlines(keepends=True) or [b""]
        number = min(max(problem.lineno or 1, 1), len(lines)) - 1
        offset, error = sum(map(len, lines[:number])), explain(problem, lines[number])
    except (RecursionError, MemoryError):
        error = "its expressions are nested too deeply"
    except (ValueError, LookupError, TypeError, AttributeError, NameError, StopIteration) as problem:
        error = f"it is not a valid {'notebook' if is_notebook else 'source file'}: {problem}"
    return json.dumps({"error": error, "offset": offset, "shifts": source.shifts, "cells": source.cells})


def main() -> None:
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit("cudactx needs Python 3.9 or later")
    gc.disable()
    warnings.simplefilter("ignore")
    while header := sys.stdin.buffer.readline():
        size, is_notebook = map(int, header.split())
        print(parse(sys.stdin.buffer.read(size), bool(is_notebook)))


if __name__ == "__main__":
    main()
