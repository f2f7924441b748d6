"""Adds up the trials of a run, and says whether it passed."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from .tree import Kind
from .trial import Failure, Trial

LEAST_SHARE_FOUND = 0.95


@dataclass
class Summary:
    properties: Collection[str]
    counts: Counter[str] = field(default_factory=Counter)
    by_kind: dict[Kind, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    # For each way to fail, the length and the seed of each program that does.
    failures: dict[Failure, list[tuple[int, int]]] = field(default_factory=lambda: defaultdict(list))

    def add(self, trial: Trial) -> None:
        self.counts["programs"] += 1
        self.counts.update(trial.counts)
        self.by_kind[trial.program.kind].update(trial.counts, programs=1)
        for failure in set(trial.failures):
            self.failures[failure].append((len(trial.entry.source.lines()), trial.program.seed))

    def programs_that_fail(self, *kinds: str) -> int:
        return len({each for failure, all in self.failures.items() if failure.kind.startswith(kinds) for each in all})

    def shortfalls(self) -> list[str]:
        """The ways in which the run as a whole fails."""
        lines = []
        if self.counts["found"] < LEAST_SHARE_FOUND * self.counts["buggy"]:
            lines.append(f"fewer than {LEAST_SHARE_FOUND:.0%} of the bugs were found")
        if "limits" in self.properties and not self.counts["lossy runs"]:
            lines.append("tiny limits lost no warning, so they tested nothing")
        if "cache" in self.properties and not self.counts["reused"]:
            lines.append("no function came from the cache, so the edits tested nothing")
        if "sharing" in self.properties and not self.counts["sharing shows"]:
            lines.append("no unsafe fix changed what an observer saw, so the observers tested nothing")
        return lines

    @property
    def passed(self) -> bool:
        return not self.shortfalls() and all(failure.kind == "missed" for failure in self.failures)

    def smallest_seed(self, failure: Failure) -> int:
        return min(self.failures[failure])[1]

    def line_about(self, kind: Kind) -> str:
        counts = self.by_kind[kind]
        return f"  {kind.value}: {counts['programs']}; {counts['buggy']} buggy, {counts['found']} found"

    def lines(self) -> list[str]:
        counts, failing = self.counts, self.programs_that_fail
        totals = {
            "warnings": f"{counts['paths']} paths; {counts['clean']} clean and {counts['doubtful']} doubtful,"
            f" {failing('false-alarm')} with a false alarm; {counts['buggy']} buggy, {counts['found']} found,"
            f" {failing('stray-warning', 'reported-twice')} with a warning too many",
            "fixes": f"{counts['fixed']} fixed, {failing('fix-')} wrongly",
            "sharing": f"{counts['observed']} observed programs, {counts['observed and fixed']} fixed,"
            f" {failing('sharing-')} wrongly; unsafe fixes changed {counts['sharing shows']}",
            "variants": f"{counts['variants']} rewritings; {failing('variant-')} programs with other findings",
            "limits": f"{counts['limited runs']} runs, {counts['lossy runs']} of which lost a warning;"
            f" {failing('limit-')} programs failed",
            "filters": f"{counts['filtered runs']} runs, {counts['stepped in']} findings stepped in,"
            f" {counts['fixes moved']} fixes moved; {failing('filter-')} programs failed",
            "cache": f"{counts['edits']} edits, {counts['reused']} functions reused;"
            f" {failing('cache-')} programs failed",
        }
        return [
            *(
                f"{failure.kind} {failure.about}: {len(each)}, as in seeds {smallest_seeds(each)}"
                for failure, each in sorted(self.failures.items())
            ),
            f"{counts['programs']} programs",
            *(self.line_about(kind) for kind in Kind if kind in self.by_kind and "warnings" in self.properties),
            *(f"{name}: {text}" for name, text in totals.items() if name in self.properties),
            *self.shortfalls(),
        ]


def smallest_seeds(programs: list[tuple[int, int]]) -> str:
    return " ".join(str(seed) for _, seed in sorted(programs)[:4])
