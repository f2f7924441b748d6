"""Adds up the trials of a run, and says whether it passed."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from .properties import Failure, Trial
from .variants import VARIANTS

LEAST_SHARE_FOUND = 0.95


@dataclass
class Summary:
    counts: Counter[str] = field(default_factory=Counter)
    # For each way to fail, the length and the seed of each program that does.
    failures: dict[Failure, list[tuple[int, int]]] = field(default_factory=lambda: defaultdict(list))

    def add(self, trial: Trial) -> None:
        verdict = trial.verdict
        self.counts["programs"] += 1
        self.counts["paths"] += verdict.paths
        self.counts["buggy" if verdict.bugs else "doubtful" if verdict.faults else "clean"] += 1
        self.counts["found"] += bool(verdict.bugs) and verdict.is_found_by(trial.findings)
        self.counts["unjudged"] += any(each.line not in verdict.ran for each in trial.findings)
        self.counts["variants"] += bool(trial.variant)
        self.counts["fixed"] += trial.was_fixed
        for failure in set(trial.failures):
            self.failures[failure].append((len(trial.entry.source.lines()), trial.program.seed))

    def programs_that_fail(self, *kinds: str) -> int:
        return len({each for failure, all in self.failures.items() if failure.kind.startswith(kinds) for each in all})

    @property
    def passed(self) -> bool:
        enough_found = self.counts["found"] >= LEAST_SHARE_FOUND * self.counts["buggy"]
        return enough_found and all(failure.kind in ("missed", "stray-warning") for failure in self.failures)

    def smallest_seed(self, failure: Failure) -> int:
        return min(self.failures[failure])[1]

    def lines(self) -> list[str]:
        counts, failing = self.counts, self.programs_that_fail
        lines = [
            f"{failure.kind} {failure.about}: {len(each)}, as in seeds {' '.join(str(s) for _, s in sorted(each)[:4])}"
            for failure, each in sorted(self.failures.items(), key=lambda item: (item[0].kind, item[0].about))
        ]
        return [
            *lines,
            f"{counts['programs']} programs, {counts['paths']} paths",
            f"{counts['clean']} clean and {counts['doubtful']} doubtful: {failing('false-alarm')} with a false alarm",
            f"{counts['buggy']} buggy: {counts['found']} found, {failing('stray-warning')} with a stray warning",
            f"{counts['unjudged']} with a warning on a line that never ran",
            f"{counts['variants']} variants: {failing(*VARIANTS)} with other findings",
            f"{counts['fixed']} fixed: {failing('fix-')} wrongly",
        ]
