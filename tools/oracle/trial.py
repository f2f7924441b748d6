"""One program under test, and the ways in which the properties failed on it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from .batch import Entry
from .tree import Program
from .verdict import Finding, Verdict


@dataclass(frozen=True, order=True)
class Failure:
    kind: str
    # The check or the faults. With the kind, it is what the reducer keeps.
    about: str
    detail: str = field(default="", compare=False)


@dataclass
class Trial:
    program: Program
    entry: Entry
    # These two are filled in only for the properties that need the model. The findings leave out advisories.
    verdict: Verdict = field(default_factory=lambda: Verdict({}, {}, frozenset(), 0))
    findings: list[Finding] = field(default_factory=list)
    # What the properties tried, for the summary.
    counts: Counter[str] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)

    def fail(self, kind: str, about: str, detail: str = "") -> None:
        self.failures.append(Failure(kind, about, detail))

    def folder(self, name: str) -> Path:
        """A new folder for files that are made from the program."""
        folder = self.entry.file.with_suffix("") / name
        folder.mkdir(parents=True)
        return folder


def names(words: Iterable[str]) -> str:
    return "+".join(sorted(words))
