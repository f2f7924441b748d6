"""The property `cache`: after an edit, a run that reuses the last one's functions finds what a fresh run does."""

import random
import re
from collections.abc import Sequence

from .tools import Tools
from .trial import Trial

# Removing one of these changes its function's summary, and the program still compiles.
REMOVABLE = re.compile(r"^ *(?:cu\w+|release\w+|close_\w+)\(.*\);$", re.M)
REUSED = re.compile(r"^functions from the cache: (\d+)", re.M)


def check_cache(tools: Tools, trials: Sequence[Trial]) -> None:
    """The cache is filled by the program less one call, so the edit puts that back and moves the lines after it."""
    for trial in trials:
        text = trial.entry.file.read_text()
        calls = list(REMOVABLE.finditer(text))
        if not calls:
            continue
        call = random.Random(trial.program.seed).choice(calls)
        folder = trial.folder("cached")
        units = [folder / trial.entry.file.name]
        units[0].write_text(text[: call.start() - 1] + ";" + text[call.end() :])
        tools.runner(units, cache=folder / "cache")
        units[0].write_text(text)
        warm = tools.runner(units, ["--stats"], cache=folder / "cache")
        for finding in set(warm.findings) ^ set(tools.runner(units).findings):
            trial.fail("cache-changes-finding", finding.check, f"line {finding.line}: {finding.message}")
        trial.counts["edits"] += 1
        trial.counts["reused"] += sum(map(int, REUSED.findall(warm.log)))
