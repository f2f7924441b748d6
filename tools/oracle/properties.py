"""Puts a batch of programs through the model and the checks, and finds where a property does not hold."""

import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .batch import Entry, Model
from .caching import check_cache
from .filters import check_filters
from .fixes import check_fixes
from .limits import check_limits
from .sharing import check_sharing
from .tools import Tools
from .tree import Program
from .trial import Failure, Trial
from .truth import check_warnings
from .variants import check_variants
from .write import write

PROPERTIES = ("warnings", "fixes", "sharing", "variants", "limits", "filters", "cache")


def property_of(failure: Failure) -> str:
    by_prefix = {
        "fix": "fixes",
        "sharing": "sharing",
        "variant": "variants",
        "limit": "limits",
        "filter": "filters",
        "cache": "cache",
    }
    return by_prefix.get(failure.kind.split("-")[0], "warnings")


@dataclass
class Bench:
    tools: Tools
    scratch: Path

    @cached_property
    def model(self) -> Model:
        return Model(self.tools, self.scratch)

    @property
    def folder(self) -> Path:
        return self.scratch / "oracle-batch"

    def run(self, programs: Sequence[Program], properties: Collection[str], seeking: str = "") -> list[Trial]:
        """`seeking` is the only kind of failure that matters, if there is one."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        trials = []
        for index, program in enumerate(programs):
            source = write(program)
            trials.append(Trial(program, Entry(source, self.folder / f"{index}{source.suffix}")))
            trials[-1].entry.file.write_text(source.text())

        if not {"warnings", "fixes", "sharing"}.isdisjoint(properties):
            self.judge(trials)
        if "warnings" in properties:
            for trial in trials:
                check_warnings(trial)
        if "fixes" in properties:
            check_fixes(self.tools, self.model, trials)
        if "sharing" in properties:
            check_sharing(self.tools, self.model, trials)
        if "variants" in properties:
            check_variants(self.tools, trials, seeking)
        if "limits" in properties:
            check_limits(self.tools, trials)
        if "filters" in properties:
            check_filters(self.tools, trials)
        if "cache" in properties:
            check_cache(self.tools, trials)
        return trials

    def judge(self, trials: Sequence[Trial]) -> None:
        verdicts = self.model.judge(self.folder, [trial.entry for trial in trials])
        found = self.tools.tidy([trial.entry.file for trial in trials], only_hazards=True)
        for trial, verdict in zip(trials, verdicts, strict=True):
            trial.verdict, trial.findings = verdict, found[trial.entry.file]
