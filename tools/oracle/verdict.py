"""What the model saw a program do, and which warnings that bears out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

# For each fault that model/Judge.cpp names, the checks that may report it.
BUGS = {
    "push-left": {"push-pop"},
    "unmatched-pop": {"push-pop"},
    "unbalanced-push": {"push-pop"},
    "unbalanced-pop": {"push-pop"},
    "push-undone-at-once": {"push-pop"},
    "set-left": {"push-pop"},
    "retain-left": {"retain-release"},
    "unmatched-release": {"retain-release"},
    "context-left": {"context-leak"},
    "destroy-of-borrowed": {"destroy-unowned"},
    "teardown-ends-context": {"destroy-in-destructor"},
    "use-after-end": {"use-after-destroy"},
    "reset-under-holders": {"device-reset"},
    "no-context": {"no-current-context"},
    "other-context": {"cross-context"},
    "runtime-state-lost": {"runtime-mixing"},
    "primary-only-call": {"runtime-mixing", "requires-primary"},
    "other-device": {"wrong-device"},
    "device-left": {"device-not-restored"},
    "idle-default-device": {"stray-context"},
}
# Nothing went wrong in the run, but the source fits what a check describes. A warning is allowed and not required.
DOUBTS = {
    # Runtime work in a created context, when the runtime has state elsewhere or the creating function has returned.
    "doubt-mixing": {"runtime-mixing"},
    # A dead context is on top of the stack, and the driver has not yet refused anything.
    "doubt-dead-context-current": {"use-after-destroy"},
    # A library mixes the primary context with its caller's, which may be the primary.
    "doubt-other-context": {"cross-context"},
    # An exit skips a restore, but the function set the context that was already current.
    "doubt-set-left": {"push-pop"},
    # An exit skips a restore, but the function selected the device that was already current.
    "doubt-device-left": {"device-not-restored"},
    # A device gets a context and no work, but the program chose it, or a library's caller may give it some.
    "doubt-idle-device": {"stray-context"},
}
# Within one function the driver cannot tell which of two pushes, pops, retains or releases lacks its partner. So the
# one warning for such a fault may be at any of them.
BYSTANDERS = {"bystander-on-stack": {"push-pop"}, "bystander-reference": {"retain-release"}}


@dataclass(frozen=True)
class Edit:
    offset: int
    length: int
    text: str


@dataclass(frozen=True)
class Finding:
    line: int
    check: str
    message: str = ""
    file: Path = Path()
    # Only the runner's findings have the rest.
    column: int = 0
    notes: tuple[tuple[int, int, str], ...] = ()
    edits: tuple[Edit, ...] = ()
    needs_failure: bool = False
    grade: str = ""

    @property
    def place(self) -> tuple[int, int, str]:
        return self.line, self.column, self.check

    @property
    def text(self) -> tuple[object, ...]:
        return self.place, self.message, self.notes

    @property
    def lines(self) -> set[int]:
        return {self.line, *(line for line, _, _ in self.notes)}


# The line of a call, and then those of the calls that led to it.
Chain = tuple[int, ...]
# For each fault, the calls that may be to blame.
Faults = dict[str, set[Chain]]


def merged(parts: Iterable[Faults]) -> Faults:
    faults: Faults = {}
    for part in parts:
        for name, chains in part.items():
            faults.setdefault(name, set()).update(chains)
    return dict(sorted(faults.items()))


def lines_of(faults: Faults) -> dict[str, list[int]]:
    return {name: sorted({line for chain in chains for line in chain}) for name, chains in faults.items()}


@dataclass(frozen=True)
class Verdict:
    # By the call that was made to fail, or the empty chain if none was.
    by_failure: dict[Chain, Faults]
    # Those that only something else keeps from happening. A warning is allowed and not required.
    latent: Faults
    behaviours: frozenset[int]
    paths: int

    @cached_property
    def faults(self) -> Faults:
        return merged(self.by_failure.values())

    @property
    def bugs(self) -> set[str]:
        return self.faults.keys() & BUGS.keys()

    @property
    def tested_lines(self) -> set[int]:
        return {chain[0] for chain in self.by_failure if chain}

    def where_only(self, may_fail: Callable[[Chain], bool]) -> "Verdict":
        return replace(self, by_failure={chain: each for chain, each in self.by_failure.items() if may_fail(chain)})

    def chains_behind(self, finding: Finding) -> Faults:
        """The faults that bear the warning out, each with the chains that pass through its line."""
        checks = BUGS | DOUBTS | BYSTANDERS
        fitting = (
            (name, {chain for chain in chains if finding.line in chain})
            for name, chains in merged([self.faults, self.latent]).items()
            if finding.check in checks[name]
        )
        return {name: chains for name, chains in fitting if chains}

    def faults_behind(self, finding: Finding) -> set[str]:
        return set(self.chains_behind(finding))

    def is_found_by(self, findings: Iterable[Finding]) -> bool:
        """One slip often shows as several faults, and one warning for it is enough."""
        return any(self.faults_behind(finding) & self.faults.keys() for finding in findings)
