"""What the model saw a program do, and which warnings that bears out."""

from collections.abc import Iterable
from dataclasses import dataclass

# For each fault that model/Judge.cpp names, the checks that may report it.
BUGS = {
    "push-left": {"push-pop"},
    "unmatched-pop": {"push-pop"},
    "push-undone-at-once": {"push-pop"},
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
}
# Nothing went wrong in the run, but the source fits what a check describes. A warning is allowed and not required.
DOUBTS = {
    # Runtime work in a created context, when the runtime has state elsewhere or the creating function has returned.
    "doubt-mixing": {"runtime-mixing"},
    # A context ends where a struct with runtime resources is closed but not freed. That may count as a free function.
    "doubt-teardown": {"destroy-in-destructor"},
    # One function's push or pop is undone by another function's destroy or create.
    "doubt-imbalance-cancels": {"push-pop"},
    # A dead context is on top of the stack, and the driver has not yet refused anything.
    "doubt-dead-context-current": {"use-after-destroy"},
    # A routine resets the device while nothing of the program's is alive on it.
    "doubt-reset": {"device-reset"},
    # A library's runtime memory has outlived a reset only because this caller's context is not the primary.
    "doubt-use-after-reset": {"use-after-destroy"},
    # A function returns an error without cleaning up, and this caller then ends the process. Another might not.
    "doubt-push-left": {"push-pop"},
    "doubt-retain-left": {"retain-release"},
    "doubt-context-left": {"context-leak"},
    # A library mixes the primary context with its caller's, which may be the primary.
    "doubt-other-context": {"cross-context"},
}


@dataclass(frozen=True, order=True)
class Finding:
    line: int
    check: str
    message: str = ""


@dataclass(frozen=True)
class Verdict:
    # For each fault, the lines of the calls that may be to blame and of the calls that led to them.
    faults: dict[str, frozenset[int]]
    # The same for all calls. Of a line that no path comes to, the run says nothing.
    ran: frozenset[int]
    behaviours: frozenset[int]
    paths: int

    @property
    def bugs(self) -> set[str]:
        return self.faults.keys() & BUGS.keys()

    def faults_behind(self, finding: Finding) -> set[str]:
        checks = BUGS | DOUBTS
        return {name for name, lines in self.faults.items() if finding.check in checks[name] and finding.line in lines}

    def is_found_by(self, findings: Iterable[Finding]) -> bool:
        """One slip often shows as several faults, and one warning for it is enough."""
        return any(self.faults_behind(finding) for finding in findings)
