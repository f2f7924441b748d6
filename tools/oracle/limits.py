"""The property `limits`: reaching a limit adds no warning, and --stats tells when it may have lost one."""

import re
from collections.abc import Sequence

from .tools import Output, ToolError, Tools
from .trial import Trial

REACHED = re.compile(r"^\s*limits reached:\s+(\d+)", re.M)


def limit_names(tools: Tools) -> list[str]:
    names = re.findall(r'^LIMIT\(\w+,\s*"([\w-]+)"', tools.definitions("Limits.def"), re.M)
    if not names:
        raise ToolError("Limits.def lists no limit")
    return names


def compare(trial: Trial, flag: str, usual: Output, tiny: Output) -> None:
    before, after = ({(each.line, each.check): each.message for each in run.findings} for run in (usual, tiny))
    for line, check in sorted(after.keys() - before.keys()):
        trial.fail("limit-adds-warning", check, f"{flag}: line {line}: {after[line, check]}")
    lost = sorted(before.keys() - after.keys())
    reached = REACHED.search(tiny.log)
    if not reached or int(reached[1]) == 0:
        for line, check in lost:
            trial.fail("limit-loses-uncounted", check, f"{flag}: line {line}: {before[line, check]}")
    trial.counts["limited runs"] += 1
    trial.counts["lossy runs"] += bool(lost)


def check_limits(tools: Tools, trials: Sequence[Trial]) -> None:
    """Each program runs with all limits tiny, and with one that its seed picks, since one limit can hide another."""
    names = limit_names(tools)
    for trial in trials:
        units = [trial.entry.file]
        usual = tools.runner(units)
        for flag in ("--tiny-limits", f"--tiny-limits={names[trial.program.seed % len(names)]}"):
            compare(trial, flag, usual, tools.runner(units, [flag, "--stats"]))
