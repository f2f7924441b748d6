"""Gives the properties' comparisons made-up results, and checks which failures they report."""

from dataclasses import replace
from pathlib import Path

from oracle import filters, limits, variants
from oracle.batch import Entry
from oracle.fixes import lines_for_untested_calls
from oracle.generate import generate
from oracle.source import Source
from oracle.summary import Summary
from oracle.tools import Output
from oracle.trial import Trial
from oracle.verdict import Edit, Finding

FIX = (Edit(10, 2, "retain"),)
MIXING = Finding(3, "runtime-mixing", "mixes", notes=((7, 1, "here"),), edits=FIX)
DESTRUCTOR = Finding(9, "destroy-in-destructor", "destroys")
PRIMARY = Finding(7, "requires-primary", "replaces")


def new_trial() -> Trial:
    return Trial(generate(0), Entry(Source(0, is_cpp=False, has_main=False), Path("a.c")))


def kinds(trial: Trial) -> list[str]:
    return sorted({each.kind for each in trial.failures})


def limited(found: list[Finding], log: str) -> list[str]:
    trial = new_trial()
    limits.compare(trial, "--tiny-limits", Output([MIXING], ""), Output(found, log))
    return kinds(trial)


assert limited([MIXING], "") == []
assert limited([], "  limits reached: 2\n") == []
assert limited([], "  limits reached: 0\n") == limited([], "") == ["limit-loses-uncounted"]
assert limited([MIXING, PRIMARY], "  limits reached: 2\n") == ["limit-adds-warning"]
assert not Summary(["limits"]).passed


def filtered(filter: filters.Filter, *found: Finding, alone: Finding = PRIMARY, cures: bool = True) -> list[str]:
    trial = new_trial()
    full = filters.FullRun([MIXING, DESTRUCTOR], lambda _: [alone], lambda _: {DESTRUCTOR.check} if cures else set())
    filters.compare(trial, full, filter, list(found))
    return kinds(trial)


OFF, SILENCED = filters.without(MIXING.check), filters.nolint(MIXING.line, MIXING.check)
HEIR = replace(DESTRUCTOR, edits=FIX)
assert filtered(OFF, HEIR) == filtered(SILENCED, DESTRUCTOR) == filtered(OFF, HEIR, PRIMARY) == []
assert filtered(OFF, DESTRUCTOR, cures=False) == []
assert filtered(OFF, DESTRUCTOR) == ["filter-drops-shared-fix"]
assert filtered(SILENCED, HEIR) == filtered(OFF, HEIR, cures=False) == ["filter-moves-fix"]
assert filtered(OFF, replace(HEIR, notes=MIXING.notes)) == []
assert filtered(SILENCED) == ["filter-loses"]
assert filtered(SILENCED, MIXING, DESTRUCTOR) == ["filter-keeps"]
assert filtered(SILENCED, replace(DESTRUCTOR, notes=((1, 1, "new"),))) == ["filter-changes-text"]
assert filtered(SILENCED, replace(DESTRUCTOR, edits=(Edit(0, 0, "other"),))) == ["filter-changes-fix"]
assert filtered(filters.without(DESTRUCTOR.check), replace(MIXING, edits=())) == ["filter-changes-fix"]
assert filtered(SILENCED, DESTRUCTOR, PRIMARY) == filtered(OFF, HEIR, PRIMARY, alone=MIXING) == ["filter-adds"]


def rewritten(name: str, *lines: int) -> list[str]:
    trial = new_trial()
    after = {(line, "push-pop"): "" for line in lines}
    variants.compare(trial, name, variants.variants({"pop"})[name], {(1, "push-pop"): ""}, after)
    return kinds(trial)


assert rewritten("renamed", 1) == rewritten("hinted") == []
assert rewritten("renamed") == ["variant-renamed-loses"]
assert rewritten("traced") == ["variant-traced-loses"]
assert rewritten("hinted", 1, 2) == ["variant-hinted-gains"]

assert lines_for_untested_calls(["a", "create", "b"], ["helper", "a", "retain", "push", "b"], set()) == {3, 4}
assert lines_for_untested_calls(["a", "create", "b"], ["helper", "a", "retain", "push", "b"], {2}) == set()
