"""The property `fixes`: a fixed program compiles, loses a fault, gains none, and does the same work."""

import re
import shutil
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

from .batch import Entry, Model
from .tools import Tools
from .trial import Trial, names
from .verdict import Finding, Verdict

# What the model calls the first of these once a fix has changed the calls around it.
SAME_FAULT = {
    # A context that a failed set-up leaks is then a reference.
    "context-left": "retain-left",
    # A push and a pop that had only the reset between them look like a guard with no name.
    "reset-under-holders": "push-undone-at-once",
    # Device 0 was started before too, and its only work was the call that failed there.
    "other-device": "idle-default-device",
}
STACK_CALL = re.compile(r"cuCtx(?:Push|Pop|Set)Current|cuCtxCreate")


def lines_for_untested_calls(old: list[str], new: list[str], tested: set[int]) -> set[int]:
    """The lines of `new` that replace lines of `old` where no result was tested."""
    matcher = SequenceMatcher(None, [line.strip() for line in old], [line.strip() for line in new], autojunk=False)
    return {
        line + 1
        for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes()
        if tag == "replace" and tested.isdisjoint(range(old_start + 1, old_end + 1))
        for line in range(new_start, new_end)
    }


def mark_added_waits(original: str, fixed: Path) -> None:
    """A synchronise counts as the program's work, unless it stands in for the wait of a destroy or a reset."""
    if fixed.read_text().count("cuCtxSynchronize") == original.count("cuCtxSynchronize"):
        return
    old, new = original.splitlines(), fixed.read_text().splitlines()
    matcher = SequenceMatcher(None, [line.strip() for line in old], [line.strip() for line in new], autojunk=False)
    for tag, old_start, old_end, start, end in matcher.get_opcodes():
        if tag != "equal" and not any("cuCtxSynchronize" in line for line in old[old_start:old_end]):
            new[start:end] = [line.replace("cuCtxSynchronize", "modelWait") for line in new[start:end]]
    fixed.write_text("".join(f"{line}\n" for line in new))


def comparable(trial: Trial, fixed: Entry, verdict: Verdict) -> Verdict:
    """A call whose result nobody tests succeeds, so whatever a fix puts in its place must succeed too."""
    old, new = (each.file.read_text().splitlines() for each in (trial.entry, fixed))
    return verdict.where_only(lines_for_untested_calls(old, new, trial.verdict.tested_lines).isdisjoint)


def known_faults(trial: Trial, fixed_text: str, reported: set[str]) -> set[str]:
    """The faults of the original, under every name that the model may give them in the fixed program."""
    bugs = trial.verdict.bugs
    # A fault that had its own warning, and that only the fixed one kept from happening, is not the fix's doing.
    known = bugs | reported | {SAME_FAULT[fault] for fault in bugs & SAME_FAULT.keys()}
    # The model blames code that has a destroy last. A new destroy moves the blame for a pop too many to the push
    # that this pop takes.
    old, new = (STACK_CALL.findall(text) for text in (trial.entry.file.read_text(), fixed_text))
    return known | ({"unbalanced-push"} if "unbalanced-pop" in bugs and old == new else set())


def check_fix(trial: Trial, before: list[Finding], after: list[Finding], fixed: Entry, verdict: Verdict) -> None:
    """`before` and `after` are the warnings around the fix, and `verdict` is that of the fixed program."""
    old, new = Counter(each.check for each in before), Counter(each.check for each in after)
    reported = {fault for each in before for fault in trial.verdict.faults_behind(each)}
    if new - old:
        trial.fail("fix-adds-warning", names(new - old))
    elif not old - new:
        trial.fail("fix-keeps-warning", names(old))
    if added := verdict.bugs - known_faults(trial, fixed.file.read_text(), reported):
        trial.fail("fix-adds-fault", names(added))
    elif reported & verdict.bugs and not verdict.is_found_by(after):
        trial.fail("fix-hides-fault", names(verdict.bugs))
    if not trial.verdict.behaviours <= verdict.behaviours:
        trial.fail("fix-changes-behaviour", names(old - new))


def check_fixes(tools: Tools, model: Model, trials: Sequence[Trial]) -> None:
    """Advisories are on here, since their fixes must be as safe as any."""
    copies = [
        (trial, Entry(trial.entry.source, trial.folder("fixed") / trial.entry.file.name))
        for trial in trials
        if trial.findings or trial.entry.source.creates_and_uses_runtime
    ]
    for trial, copy in copies:
        shutil.copy(trial.entry.file, copy.file)
    before = tools.tidy([copy.file for _, copy in copies], fix="--fix")
    changed = [(trial, copy) for trial, copy in copies if copy.file.read_text() != trial.entry.file.read_text()]
    after = tools.tidy([copy.file for _, copy in changed])

    compiling = []
    for trial, copy in changed:
        trial.counts["fixed"] += 1
        if errors := [each.message for each in after[copy.file] if each.check == "error"]:
            trial.fail("fix-breaks-build", "error", errors[0])
        else:
            mark_added_waits(trial.entry.file.read_text(), copy.file)
            compiling.append((trial, copy))
    verdicts = model.judge(trials[0].entry.file.parent, [copy for _, copy in compiling])
    for (trial, copy), verdict in zip(compiling, verdicts, strict=True):
        check_fix(trial, before[copy.file], after[copy.file], copy, comparable(trial, copy, verdict))
