"""The property `filters`: configuration and NOLINT choose among the findings, and change no analysis and no fix."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .tools import Configuration, Tools
from .trial import Trial
from .verdict import Edit, Finding

# Where two checks fit one fault, the earlier reports it.
PRECEDENCE = """
    runtime-mixing retain-release destroy-in-destructor destroy-unowned push-pop use-after-destroy context-leak
    device-reset no-current-context cross-context static-destructor requires-primary wrong-device device-not-restored
    stray-context
""".split()  # noqa: SIM905
# These offer create to retain, once between them.
SHARE_A_FIX = {"runtime-mixing", "destroy-in-destructor"}
# As long as NOLINT, so that putting one for the other moves no edit.
PLACEHOLDER = "REMARK"


@dataclass(frozen=True)
class Filter:
    name: str
    drops: Callable[[Finding], bool]
    # NOLINT has none.
    configuration: Configuration | None = None


@dataclass(frozen=True)
class FullRun:
    """The findings with no filter, and the two questions that take another run to answer."""

    findings: list[Finding]
    found_alone: Callable[[str], list[Finding]]
    checks_cured_by: Callable[[tuple[Edit, ...]], set[str]]


def yields_to(later: Finding, earlier: Finding) -> bool:
    """The two may be about one fault, which `earlier` is the one to report."""
    # A lost context goes before its missing pop.
    is_exception = (earlier.check, later.check) == ("context-leak", "push-pop")
    is_earlier = PRECEDENCE.index(earlier.check) < PRECEDENCE.index(later.check)
    return (is_earlier or is_exception) and not later.lines.isdisjoint(earlier.lines)


def inherits_notes(before: Finding, after: Finding, dropped: list[Finding]) -> bool:
    """All that has changed is that it ends with the last notes of a dropped finding, as those about a fix are."""
    # A note that only points to the other finding's fix is one of those.
    kept = tuple(note for note in before.notes if not note[2].endswith("mends both"))
    own, added = after.notes[: len(kept)], after.notes[len(kept) :]
    is_same = (after.message, own) == (before.message, kept)
    return is_same and any(each.notes[-len(added) :] == added for each in dropped)


def compare(trial: Trial, full: FullRun, filter: Filter, found: list[Finding]) -> None:
    def fail(kind: str, finding: Finding) -> None:
        trial.fail(f"filter-{kind}", finding.check, f"{filter.name}: line {finding.line}: {finding.message}")

    kept = [each for each in full.findings if not filter.drops(each)]
    # Only configuration makes room for another check, or frees a fix for another finding.
    freed = [each for each in full.findings if filter.drops(each) and filter.configuration]
    for finding in kept:
        now = [each for each in found if each.place == finding.place]
        if not now:
            fail("loses", finding)
        elif not any(each.text == finding.text or inherits_notes(finding, each, freed) for each in now):
            fail("changes-text", finding)
        elif finding.edits and not any(each.edits == finding.edits for each in now):
            fail("changes-fix", finding)

    for finding in found:
        if filter.drops(finding):
            fail("keeps", finding)
        elif not any(each.place == finding.place for each in kept):
            trial.counts["stepped in"] += 1
            steps_in = any(yields_to(finding, each) for each in freed)
            # Alone, it carries the notes of a fix that another finding has here.
            if not steps_in or not any(
                each.text == finding.text or inherits_notes(finding, each, kept)
                for each in full.found_alone(finding.check)
            ):
                fail("adds", finding)
        if finding.edits and finding not in full.findings:
            if not any(each.edits == finding.edits for each in full.findings):
                fail("changes-fix", finding)
            elif not any(each.edits == finding.edits and each.place == finding.place for each in kept):
                trial.counts["fixes moved"] += 1
                is_freed = any(each.edits == finding.edits for each in freed)
                if not is_freed or finding.check not in full.checks_cured_by(finding.edits):
                    fail("moves-fix", finding)

    for carrier in freed:
        if carrier.check in SHARE_A_FIX and carrier.edits and not any(each.edits == carrier.edits for each in found):
            for heir in kept:
                if heir.check in SHARE_A_FIX - {carrier.check} and heir.check in full.checks_cured_by(carrier.edits):
                    fail("drops-shared-fix", heir)
    trial.counts["filtered runs"] += 1


def only(check: str) -> Filter:
    return Filter(f"only {check}", lambda each: each.check != check, Configuration(f"-cudactx-*,cudactx-{check}"))


def without(check: str) -> Filter:
    return Filter(f"without {check}", lambda each: each.check == check, Configuration(f"cudactx-*,-cudactx-{check}"))


def nolint(line: int, check: str) -> Filter:
    return Filter(f"NOLINT({check}) on line {line}", lambda each: (each.line, each.check) == (line, check))


def only_hazards(left: list[Finding]) -> Filter:
    """Where the runner gives no grade, the advisories are the findings of mixing that the option leaves out."""

    def is_advisory(finding: Finding) -> bool:
        is_left = any(each.place == finding.place for each in left)
        return finding.grade == "advisory" if finding.grade else finding.check == "runtime-mixing" and not is_left

    return Filter("OnlyHazards", is_advisory, Configuration(only_hazards=True))


def configurations(findings: list[Finding]) -> Iterator[Filter]:
    yield Filter("IgnoreErrorPaths", lambda each: each.needs_failure, Configuration(ignore_error_paths=True))
    for check in sorted({each.check for each in findings}):
        yield without(check)
        yield only(check)


def commented(lines: list[str], places: Sequence[tuple[int, str]], silenced: tuple[int, str] | None = None) -> str:
    lines = lines.copy()
    for line, check in places:
        lines[line - 1] += f" // {'NOLINT' if (line, check) == silenced else PLACEHOLDER}(cudactx-{check})"
    return "\n".join(lines) + "\n"


def applied(text: str, edits: tuple[Edit, ...]) -> str:
    for edit in sorted(edits, key=lambda each: (each.offset, each.length))[::-1]:
        text = text[: edit.offset] + edit.text + text[edit.offset + edit.length :]
    return text


def try_filters(tools: Tools, trial: Trial, file: Path) -> None:
    def run(text: str, configuration: Configuration | None = None) -> list[Finding]:
        file.write_text(text)
        return [
            replace(each, edits=tuple(replace(e, text=e.text.replace("NOLINT", PLACEHOLDER)) for e in each.edits))
            for each in tools.runner([file], configuration=configuration).findings
        ]

    lines = trial.entry.source.lines()
    findings = run(commented(lines, []))
    places = sorted({(each.line, each.check) for each in findings})
    text = commented(lines, places)
    findings = run(text) if places else []

    def checks_cured_by(edits: tuple[Edit, ...]) -> set[str]:
        left = Counter(each.check for each in run(applied(text, edits)))
        return set(Counter(each.check for each in findings) - left)

    full = FullRun(findings, lambda check: run(text, only(check).configuration), checks_cured_by)
    hazards = run(text, Configuration(only_hazards=True))
    compare(trial, full, only_hazards(hazards), hazards)
    for filter in configurations(findings):
        compare(trial, full, filter, run(text, filter.configuration))
    for place in places:
        compare(trial, full, nolint(*place), run(commented(lines, places, place)))


def check_filters(tools: Tools, trials: Sequence[Trial]) -> None:
    for trial in trials:
        try_filters(tools, trial, trial.folder("filtered") / trial.entry.file.name)
