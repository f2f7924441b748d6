#!/usr/bin/env python3
"""Measures what an edit costs in cudactx-clangd against stock clangd, and whether its memory grows.

Both servers open the file and get the same edits in turn. They find its compile
command and its .clang-tidy as they would in an editor, and cudactx-* must be on.
Half of the edits change code that handles a context, and so need a new analysis.
"""

import argparse
import os
from pathlib import Path

from lsp import Document, Server

WARM_UP_EDITS = 10
# What each kind of edit puts at the end of the file, with a new number each time.
PLAIN_EDIT = "int edit{0};"
CUDA_EDIT = "struct CUctx_st *edited; void edit{0}(struct CUctx_st *context) {{ edited = context; }}"


class Session:
    """One server with the file open."""

    def __init__(self, program: str, path: Path) -> None:
        self.server = Server([program], path.parent)
        self.text = path.read_text(errors="replace")
        self.document = Document(path, self.text)
        self.diagnostics = self.server.open(self.document)
        self.server.request("sync", {})
        self.open_seconds = self.processor_seconds()

    def edit(self, kind: str) -> None:
        self.server.change(self.document, f"{self.text}\n{kind.format(self.document.version)}\n")

    def status(self, field: int) -> int:
        """A field of /proc/PID/stat, numbered as in proc(5)."""
        return int(Path(f"/proc/{self.server.process.pid}/stat").read_text().rpartition(")")[2].split()[field - 3])

    def processor_seconds(self) -> float:
        return (self.status(14) + self.status(15)) / os.sysconf("SC_CLK_TCK")

    def resident_megabytes(self) -> float:
        return self.status(24) * os.sysconf("SC_PAGE_SIZE") / 1e6


def edit_all(sessions: list[Session], kind: str, count: int) -> list[float]:
    """Returns the processor milliseconds that an edit took in each."""
    before = [session.processor_seconds() for session in sessions]
    for _ in range(count):
        for session in sessions:
            session.edit(kind)
    spent = [session.processor_seconds() - start for session, start in zip(sessions, before, strict=True)]
    return [1000 * seconds / count for seconds in spent]


def row(name: str, stock: float, ours: float) -> None:
    print(f"{name:<32}{stock:>10.1f}{ours:>16.1f}{ours / stock:>8.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--edits", type=int, default=1000)
    parser.add_argument("--stock", default="clangd-22")
    parser.add_argument("--ours", default=str(Path(__file__).resolve().parents[2] / "build/bin/cudactx-clangd"))
    args = parser.parse_args()

    stock, ours = sessions = [Session(program, args.file.resolve()) for program in (args.stock, args.ours)]
    errors = sum(shown["severity"] == 1 for shown in ours.diagnostics)
    warnings = sum(str(shown.get("code")).startswith("cudactx-") for shown in ours.diagnostics)
    print(f"{args.file.name}: {errors} errors, {warnings} cudactx warnings")
    print(f"{'':<32}{'clangd':>10}{'cudactx-clangd':>16}{'ratio':>8}")
    row("opening, processor ms", stock.open_seconds * 1000, ours.open_seconds * 1000)
    edit_all(sessions, CUDA_EDIT, WARM_UP_EDITS)
    row("memory before, MB", stock.resident_megabytes(), ours.resident_megabytes())
    row("a plain edit, processor ms", *edit_all(sessions, PLAIN_EDIT, args.edits // 2))
    row("a CUDA edit, processor ms", *edit_all(sessions, CUDA_EDIT, args.edits - args.edits // 2))
    row(f"memory after {args.edits} edits, MB", stock.resident_megabytes(), ours.resident_megabytes())
    for session in sessions:
        session.server.close()


if __name__ == "__main__":
    main()
