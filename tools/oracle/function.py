"""One function as it is being written: what it holds at each point, and how it cleans up when it leaves."""

from collections.abc import Callable
from dataclasses import dataclass, field

from .parts import declare
from .source import Source, braced, guarded, indented
from .tree import Check, Condition


@dataclass
class Cleanup:
    """Statements that every exit from a stretch of code must run."""

    statements: list[str]
    label: str
    # The exit that leaves them out, counting down to zero.
    skipped_exit: int | None = None
    is_jumped_to: bool = False

    def is_skipped_now(self) -> bool:
        if self.skipped_exit is not None:
            self.skipped_exit -= 1
        return self.skipped_exit == -1


@dataclass
class Function:
    source: Source
    uses_goto: bool = False
    # What it says instead of `return -1;`.
    fails_with: list[str] = field(default_factory=lambda: ["return -1;"])
    variables: dict[str, str] = field(default_factory=dict)
    cleanups: list[Cleanup] = field(default_factory=list)
    # For each loop around this point, how many cleanups lie outside it.
    loops: list[int] = field(default_factory=list)
    # Likewise for each object with a destructor.
    guards: list[int] = field(default_factory=list)
    throws: int = 0
    # The flags whose value may be known here, each with the condition that then holds.
    known: list[Condition] = field(default_factory=list)

    def variable(self, type: str, name: str, value: str = "0") -> str:
        """All are declared at the top, since a goto may not pass a declaration in C++."""
        self.variables.setdefault(name, f"{declare(type, name)} = {value};")
        return name

    def body(self, statements: list[str]) -> list[str]:
        return [*self.variables.values(), *statements]

    def test(self, condition: Condition) -> str:
        value = "ready()" if condition.flag is None else self.variable("const int", f"flag{condition.flag}", "ready()")
        return f"!{value}" if condition.negated else value

    def cleanup(self, statements: list[str], skipped_exit: int | None = None) -> Cleanup:
        return Cleanup(statements, self.source.local_name("undo"), skipped_exit)

    def can_clean_up(self, outside: int = 0) -> bool:
        """No cleanup would run ahead of a destructor that ought to come first."""
        return not self.guards or self.guards[-1] <= outside

    def clean_up(self, outside: int = 0) -> list[str]:
        due = [each for each in reversed(self.cleanups[outside:]) if not each.is_skipped_now()]
        return [statement for each in due for statement in each.statements]

    def next_label(self) -> str | None:
        for each in reversed(self.cleanups):
            if not each.is_skipped_now():
                each.is_jumped_to = True
                self.variable("int", "failed")
                return each.label
        return None

    def fail(self) -> list[str]:
        """The statements that clean up and report failure to the caller."""
        if not self.uses_goto and self.can_clean_up():
            return self.clean_up() + self.fails_with
        label = self.next_label()
        return ["failed = 1;", f"goto {label};"] if label else self.fails_with

    def checked(self, call: str, check: Check, fails_if: str = "{} != 0") -> list[str]:
        """`call` with its result dealt with. `fails_if` is for a callee with a convention of its own."""
        status = call if fails_if == "{} != 0" else fails_if.format(call)
        match check:
            case Check.IGNORE:
                return [f"{call};"]
            case Check.LOG:
                return [f"LOG({status});"]
            case Check.EXIT:
                return [f"MUST({status});"]
            case Check.THROW if self.source.is_cpp:
                self.throws += 1
                return [f"{self.thrower()}({status});"]
            case Check.STORED:
                result = self.variable("int", "result")
                return [f"{result} = {call};", *guarded(fails_if.format(result), self.fail())]
        failure = self.fail()
        if check is Check.MACRO and failure == ["return -1;"]:
            return [f"TRY({status});"]
        if check is Check.MACRO and failure[0] == "failed = 1;":
            return [f"TRY_OR_GOTO({status}, {failure[1].removeprefix('goto ').removesuffix(';')});"]
        return guarded(fails_if.format(call), failure)

    def thrower(self) -> str:
        name = f"require_{self.source.seed}"
        if not any(name in each.declaration for each in self.source.definitions):
            self.source.add_function(f"static void {name}(int status)", guarded("status != 0", ["throw Failure();"]))
        return name

    def under_guard(self, start: list[str], write: Callable[[], list[str]]) -> list[str]:
        """A block that declares an object with a destructor in `start`."""
        self.guards.append(len(self.cleanups))
        lines = write()
        self.guards.pop()
        return braced("", start + lines)

    def protect(self, cleanup: Cleanup, write: Callable[[], list[str]]) -> list[str]:
        """What `write` gives, with the cleanup on each of its early exits, exceptions among them."""
        throws = self.throws
        self.cleanups.append(cleanup)
        lines = write()
        self.cleanups.pop()
        if self.throws == throws or cleanup.is_skipped_now():
            return lines
        return try_catch(lines, "...", [*cleanup.statements, "throw;"])

    def land(self, cleanup: Cleanup, normal_end: list[str]) -> list[str]:
        """The end of what `protect` wrote. Any gotos arrive here, and go on to the next label."""
        if not cleanup.is_jumped_to:
            return normal_end
        shared = normal_end or guarded("failed", cleanup.statements)
        onward = [line for line in self.fail() if line != "failed = 1;"]
        return [f"{cleanup.label}:", *shared, *guarded("failed", onward)]


def try_catch(body: list[str], caught: str, handler: list[str]) -> list[str]:
    return [*braced("try", body)[:-1], f"}} catch ({caught}) {{", *indented(handler), "}"]
