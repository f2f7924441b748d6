"""Runs programs and their rewritings against the model, and counts those that behave differently."""

import argparse
from collections.abc import Callable
from pathlib import Path

from oracle.batch import Entry, Model
from oracle.generate import generate
from oracle.source import Source
from oracle.statements import Lines, inverted, logged, padded, rewritten, traced
from oracle.tools import Tools
from oracle.write import write

parser = argparse.ArgumentParser()
parser.add_argument("--build", type=Path)
parser.add_argument("--llvm-bin", type=Path)
parser.add_argument("--count", type=int, default=30)
parser.add_argument("folder", type=Path)
arguments = parser.parse_args()

sources = [write(generate(seed)) for seed in range(arguments.count)]
model = Model(Tools(arguments.llvm_bin, arguments.build), arguments.folder)


def run(rewrite: Callable[[Source], Lines]) -> list[tuple[str, object]]:
    """The text of each program, and what it does."""
    entries = [Entry(source, arguments.folder / f"{source.seed}{source.suffix}") for source in sources]
    for entry in entries:
        entry.file.write_text("".join(f"{text}\n" for _, text in rewrite(entry.source)))
    verdicts = zip(entries, model.judge(arguments.folder, entries), strict=True)
    return [(entry.file.read_text(), (verdict.behaviours, verdict.bugs)) for entry, verdict in verdicts]


originals = run(lambda source: rewritten(source, lambda functions: None))
for rewriting in (logged, traced, inverted, padded):
    pairs = list(zip(originals, run(rewriting), strict=True))
    changed, different = (sum(old[part] != new[part] for old, new in pairs) for part in (0, 1))
    print(f"{rewriting.__name__}: {changed} changed, {different} behave differently")
