"""The property `warnings`: each warning is borne out by the run, and each bug gets one."""

from itertools import combinations

from .trial import Trial, names
from .verdict import BYSTANDERS, Finding, Verdict, lines_of


def repeats(verdict: Verdict, first: Finding, second: Finding) -> bool:
    """`second` is about the fault that `first` reports: it is at a call that leads there, or at a bystander."""
    behind = verdict.chains_behind(first)
    if first.line == second.line or not behind.keys() - BYSTANDERS.keys():
        return False
    if (faults := verdict.faults_behind(second)) and faults <= BYSTANDERS.keys():
        return first.check == second.check or (first.check, second.check) == ("context-leak", "push-pop")
    return first.check == second.check and any(second.line in chain for each in behind.values() for chain in each)


def check_warnings(trial: Trial) -> None:
    verdict = trial.verdict
    for finding in trial.findings:
        if not verdict.faults_behind(finding):
            kind = "stray-warning" if verdict.bugs else "false-alarm"
            trial.fail(kind, finding.check, f"line {finding.line}: {finding.message}")
    for first, second in combinations(trial.findings, 2):
        if repeats(verdict, first, second) or repeats(verdict, second, first):
            trial.fail("reported-twice", names({first.check, second.check}), f"lines {first.line} and {second.line}")
    is_found = verdict.is_found_by(trial.findings)
    if verdict.bugs and not is_found:
        trial.fail("missed", names(verdict.bugs), f"lines {lines_of(verdict.faults)}")
    trial.counts["paths"] += verdict.paths
    trial.counts["buggy" if verdict.bugs else "doubtful" if verdict.faults or verdict.latent else "clean"] += 1
    trial.counts["found"] += bool(verdict.bugs) and is_found
