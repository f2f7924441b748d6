"""usage: saved_files.py RUNNER PROGRAM SCRATCH FLAG...

Saves a program, its database and its configuration in several ways, and checks, patches and fixes each.
"""

import codecs
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

runner, program, scratch, *flags = sys.argv[1:]
Change = Callable[[bytes], bytes]


def same(data: bytes) -> bytes:
    return data


def crlf(data: bytes) -> bytes:
    return data.replace(b"\n", b"\r\n")


def bom(data: bytes) -> bytes:
    return codecs.BOM_UTF8 + data


def utf16(data: bytes) -> bytes:
    return crlf(data).decode().encode("utf-16")


# The folder's name, how sources are saved, and how the database and .clang-tidy are.
WAYS: list[tuple[bytes, Change, Change]] = [
    (b"plain", same, same),
    (b"crlf", crlf, crlf),
    (b"bom", bom, bom),
    (b"utf-16", same, utf16),
    (b"tabs", lambda data: data.replace(b"  ", b"\t"), lambda data: data.replace(b", ", b",\t")),
    (b"no-final-line-end", lambda data: data.rstrip(), lambda data: data.rstrip()),
    (b"latin-1", lambda data: data + b"// caf\xe9\n", lambda data: data.replace(b"cafe", b"caf\xe9")),
    ("my prøject 100% é".encode(), same, same),
    (b"latin-1 caf\xe9", same, same),
]


def run(folder: Path, expected: int, *options: str) -> bytes:
    done = subprocess.run([runner, "--no-cache", *options], cwd=folder, capture_output=True, check=False)
    assert done.returncode == expected, (folder, options, done)
    return done.stdout


def save(folder: Path, as_source: Change, as_settings: Change) -> None:
    folder.mkdir()
    for source in Path(program).iterdir():
        (folder / source.name).write_bytes(as_source(source.read_bytes()))
    entries = [
        {"directory": str(folder), "file": str(path), "arguments": ["c++", "-DWHERE=cafe", *flags, "-c", str(path)]}
        for path in folder.glob("*.cpp")
    ]
    database = os.fsencode(json.dumps(entries, indent=1, ensure_ascii=False))
    (folder / "compile_commands.json").write_bytes(as_settings(database))
    settings = b"# cafe\nChecks: >\n  -*, misc-*,\n  cudactx-*\nWarningsAsErrors: cudactx-*\n"
    (folder / ".clang-tidy").write_bytes(as_settings(settings))


def sources(folder: Path) -> dict[str, bytes]:
    return {source.name: (folder / source.name).read_bytes() for source in Path(program).iterdir()}


plain: dict[str, bytes] = {}
for name, as_source, as_settings in WAYS:
    folder = Path(scratch, os.fsdecode(name))
    save(folder, as_source, as_settings)
    patch = run(folder, 1, "--diff")
    found = re.findall(rb"(\w+\.cpp):(\d+):\d+: error: .*\[(.*)\]", run(folder, 1, "--fix"))
    assert found == [(b"session.cpp", b"6", b"cudactx-runtime-mixing")], (name, found)
    run(folder, 0)
    plain = plain or sources(folder)
    assert sources(folder) == {file: as_source(data) for file, data in plain.items()}, name

    subprocess.run(["patch", "-p1", "--reverse", "--binary", "--fuzz=0"], input=patch, cwd=folder, check=True)
    assert sources(folder) == {file: as_source(data) for file, data in sources(Path(program)).items()}, name
