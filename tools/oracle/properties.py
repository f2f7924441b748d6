"""Puts a batch of programs through the model and the checks, and finds where a property does not hold."""

import shutil
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .batch import Entry, Model
from .tools import Tools
from .tree import Program
from .variants import VARIANTS, Files
from .verdict import Finding, Verdict
from .write import write

PROPERTIES = ("warnings", "variants", "fixes")


@dataclass(frozen=True)
class Failure:
    kind: str
    # The check or the faults. With the kind, it is what the reducer keeps.
    about: str
    detail: str = field(default="", compare=False)


@dataclass
class Trial:
    program: Program
    entry: Entry
    verdict: Verdict
    findings: list[Finding]
    variant: str = ""
    was_fixed: bool = False
    failures: list[Failure] = field(default_factory=list)

    def fail(self, kind: str, about: str, detail: str = "") -> None:
        self.failures.append(Failure(kind, about, detail))


def names(words: Collection[str]) -> str:
    return "+".join(sorted(words))


def check_warnings(trial: Trial) -> None:
    verdict = trial.verdict
    for finding in trial.findings:
        if finding.line in verdict.ran and not verdict.faults_behind(finding):
            kind = "stray-warning" if verdict.bugs else "false-alarm"
            trial.fail(kind, finding.check, f"line {finding.line}: {finding.message}")
    if verdict.bugs and not verdict.is_found_by(trial.findings):
        lines = {bug: sorted(verdict.faults[bug]) for bug in sorted(verdict.bugs)}
        trial.fail("missed", names(verdict.bugs), f"lines {lines}")


def check_variant(trial: Trial, files: Files, found: dict[str, list[Finding]]) -> None:
    before = {(finding.line, finding.check): finding.message for finding in trial.findings}
    after = {(files[name][each.line - 1][0], each.check): each.message for name in files for each in found[name]}
    for word, these, others in (("loses", before, after), ("gains", after, before)):
        for line, check in sorted(these.keys() - others.keys()):
            trial.fail(f"{trial.variant}-{word}", check, f"line {line}: {these[line, check]}")


def check_fix(trial: Trial, before: list[Finding], after: list[Finding], verdict: Verdict) -> None:
    """`before` and `after` are the warnings around the fix, and `verdict` is that of the fixed program."""
    old, new = Counter(each.check for each in before), Counter(each.check for each in after)
    reported = {fault for each in before for fault in trial.verdict.faults_behind(each)}
    if new - old:
        trial.fail("fix-adds-warning", names(new - old))
    elif not old - new:
        trial.fail("fix-keeps-warning", names(old))
    # A caller that popped what a wrapper created now pops what the wrapper pushes, which is no new fault.
    if added := verdict.bugs - trial.verdict.bugs - {"push-undone-at-once"}:
        trial.fail("fix-adds-fault", names(added))
    elif reported & verdict.bugs and not verdict.is_found_by(after):
        trial.fail("fix-hides-fault", names(verdict.bugs))
    if not trial.verdict.behaviours <= verdict.behaviours:
        trial.fail("fix-changes-behaviour", names(old - new))


@dataclass(frozen=True)
class Bench:
    tools: Tools
    model: Model
    folder: Path

    def run(self, programs: Sequence[Program], properties: Collection[str] = PROPERTIES) -> list[Trial]:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        entries = []
        for index, source in enumerate(map(write, programs)):
            entries.append(Entry(source, self.folder / f"{index}{source.suffix}"))
            entries[-1].file.write_text(source.text())

        verdicts = self.model.judge(self.folder, entries)
        found = self.tools.tidy([entry.file for entry in entries])
        trials = [
            Trial(program, entry, verdict, found[entry.file])
            for program, entry, verdict in zip(programs, entries, verdicts, strict=True)
        ]
        if "warnings" in properties:
            for trial in trials:
                check_warnings(trial)
        if "variants" in properties:
            self.try_variants(trials)
        if "fixes" in properties:
            self.try_fixes(trials)
        return trials

    def try_variants(self, trials: Sequence[Trial]) -> None:
        """Each program gets one variant, by its seed. Those of one file are checked together."""
        variants = []
        for trial in trials:
            trial.variant = list(VARIANTS)[trial.program.seed % len(VARIANTS)]
            files, folder = VARIANTS[trial.variant](trial.entry.source), trial.entry.file.with_suffix("")
            folder.mkdir()
            for name, lines in files.items():
                (folder / name).write_text("".join(f"{text}\n" for _, text in lines))
            variants.append((trial, files, folder))

        together = self.tools.tidy(
            [folder / name for _, files, folder in variants for name in files if len(files) == 1]
        )
        for trial, files, folder in variants:
            units = [folder / name for name in files if not name.endswith(".h")]
            found = together if len(files) == 1 else self.tools.runner(folder, units)
            check_variant(trial, files, {name: found[folder / name] for name in files})

    def try_fixes(self, trials: Sequence[Trial]) -> None:
        """Advisories are on here, since their fixes must be as safe as any."""
        copies = [
            (trial, Entry(trial.entry.source, trial.entry.file.with_stem(f"{trial.entry.file.stem}-fixed")))
            for trial in trials
            if trial.findings or trial.entry.source.creates_and_uses_runtime
        ]
        for trial, copy in copies:
            shutil.copy(trial.entry.file, copy.file)
        before = self.tools.tidy([copy.file for _, copy in copies], only_hazards=False, fix=True)
        changed = [(trial, copy) for trial, copy in copies if copy.file.read_text() != trial.entry.source.text()]
        after = self.tools.tidy([copy.file for _, copy in changed], only_hazards=False)

        compiling = []
        for trial, copy in changed:
            trial.was_fixed = True
            if errors := [each.message for each in after[copy.file] if each.check == "error"]:
                trial.fail("fix-breaks-build", "error", errors[0])
            else:
                compiling.append((trial, copy))
        verdicts = self.model.judge(self.folder, [copy for _, copy in compiling])
        for (trial, copy), verdict in zip(compiling, verdicts, strict=True):
            check_fix(trial, before[copy.file], after[copy.file], verdict)
