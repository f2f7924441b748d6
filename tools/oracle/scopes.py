"""Writes a scope whose parts are acquired and released by statements of the function itself."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from .function import Function
from .parts import OWNED, PARAMETERS, Held, View, declare
from .source import guarded, indented
from .tree import Check, Condition, Form, Part, Scope, Slip

# Writes a stretch of code, given what it can see.
Writer = Callable[[View], list[str]]

# How a wrapper reports: its body and the test for its failure.
CONVENTIONS = [
    (["return {call};"], "{} != 0"),
    (["if ({call} != 0)", "  return -1;", "return 0;"], "{} < 0"),
    (["return {call} == 0;"], "!{}"),
]


@dataclass(frozen=True)
class Spelling:
    """The calls of one part, as the function makes them."""

    acquire: str
    releases: list[str]
    fails_if: str = "{} != 0"


def usable_parts(scope: Scope, view: View) -> list[tuple[Part, Slip]]:
    """The scope's parts, less any that lack a context; one of them carries the slip."""
    parts = []
    for part in scope.parts:
        if view.allows(part):
            parts.append(part)
            view = view.with_part(part, "handle")
    owned = [part for part in parts if part in OWNED]
    slipping = owned[scope.pick % len(owned)] if owned else None
    return [(part, scope.slip if part is slipping else Slip.NONE) for part in parts]


def cached_context(function: Function, view: View, check: Check) -> str:
    """Defines a function that retains only once, and returns a call of it."""
    name = function.source.global_name("primary")
    inner = Function(function.source, fails_with=["return NULL;"])
    check = Check.EXIT if check.returns or check is Check.THROW else check
    retain = inner.checked(f"cuDevicePrimaryCtxRetain(&cache, {view.in_callee().device})", check)
    body = ["static CUcontext cache;", *guarded("!cache", [*retain, "KEPT_FOR_GOOD(cache);"]), "return cache;"]
    function.source.add_function(f"static CUcontext {name}(CUdevice device)", body)
    return f"{name}({view.device})"


def acquisition(function: Function, held: Held, spelling: Spelling, check: Check, view: View) -> list[str]:
    if held.part is Part.CACHE:
        return [f"{held.handle} = {cached_context(function, view, check)};"]
    before, after = held.statements(held.calls.before), held.statements(held.calls.after)
    return before + function.checked(spelling.acquire, check, spelling.fails_if) + after


def direct(held: Held) -> Spelling:
    return Spelling(held.spell(held.calls.acquire), held.releases())


@dataclass
class InlineScope:
    function: Function
    scope: Scope
    first: Writer
    rest: Writer

    def write(self, view: View) -> list[str]:
        return self.parts(usable_parts(self.scope, view), view)

    def parts(self, parts: list[tuple[Part, Slip]], view: View) -> list[str]:
        if not parts:
            return self.first(view) + self.rest(view)
        part, slip = parts[0]
        held = Held(part, "", view.context, view.device, self.clear_slip(part, slip))
        if held.calls.type:
            held = replace(
                held, handle=self.function.variable(held.calls.type, self.function.source.local_name("handle"))
            )
        if self.scope.form in (Form.CONDITIONAL, Form.TRACKED) and len(self.scope.parts) == 1 and part in OWNED:
            return self.conditional(held, view)

        spelling = self.wrapped(held) if self.scope.form is Form.WRAPPED and part is not Part.CACHE else direct(held)
        inside = view.with_part(part, held.handle)
        return self.bracket(held, spelling, view, lambda: self.parts(parts[1:], inside))

    def clear_slip(self, part: Part, slip: Slip) -> Slip:
        """In a library, a context that is made and just left current may be meant for the whole process."""
        stays_current = slip is Slip.FORGOTTEN and part in (Part.CREATE, Part.CREATE_AND_POP)
        return Slip.SKIPPED if stays_current and not self.function.source.has_main else slip

    def bracket(self, held: Held, spelling: Spelling, view: View, inside: Callable[[], list[str]]) -> list[str]:
        function = self.function
        releases = [f"{call};" for call in spelling.releases]

        def acquire() -> list[str]:
            return acquisition(function, held, spelling, self.scope.check, view)

        if not releases:
            return acquire() + inside()
        if held.slip is Slip.EARLY:
            return [*acquire(), "step();", *releases, *inside()]
        if self.scope.form is Form.DEFERRED and function.source.is_cpp:
            guard = [f"AtScopeExit {function.source.local_name('undo')}{{[&] {{", *indented(releases), "}};"]
            if held.slip is Slip.UNACQUIRED:
                return function.under_guard(guard, lambda: acquire() + inside())
            return acquire() + function.under_guard(guard, inside)

        cleanup = function.cleanup(releases, self.scope.pick % 7 // 5 if held.slip is Slip.SKIPPED else None)
        if held.slip is Slip.UNACQUIRED:
            lines = function.protect(cleanup, lambda: acquire() + inside())
        else:
            lines = acquire() + function.protect(cleanup, inside)
        if held.slip is Slip.FORGOTTEN:
            releases = []
        elif self.scope.checks_release and held.part in OWNED and self.scope.form is not Form.WRAPPED:
            releases = releases[:-1] + function.checked(spelling.releases[-1], self.scope.check)
        return lines + function.land(cleanup, releases)

    def conditional(self, held: Held, view: View) -> list[str]:
        function, spelling = self.function, direct(held)
        if self.scope.form is Form.CONDITIONAL:
            taken = function.test(Condition(self.scope.pick % 2))
            acquire = guarded(taken, acquisition(function, held, spelling, self.scope.check, view))
        else:
            taken = function.variable("int", function.source.local_name("taken"))
            calls = acquisition(function, held, spelling, self.scope.check, view)
            acquire = [f"{taken} = 0;", *guarded("ready()", [*calls, f"{taken} = 1;"])]

        releases = [f"{call};" for call in spelling.releases]
        if held.slip is Slip.FORGOTTEN:
            taken = f"{taken} && ready()"
        if held.slip is not Slip.UNACQUIRED:
            releases = guarded(taken, releases)
        cleanup = function.cleanup(releases, 0 if held.slip is Slip.SKIPPED else None)
        # Which context is current now depends on the path.
        inside = view.switched() if view.current else replace(view, resources=())
        lines = function.protect(cleanup, lambda: self.first(inside) + self.rest(inside))
        return acquire + lines + function.land(cleanup, releases)

    def wrapped(self, held: Held) -> Spelling:
        source = self.function.source
        inner = replace(
            held, handle="*handle", context="context", device=held.device if held.device == "0" else "device"
        )
        parameters, arguments = PARAMETERS, f"{held.context}, {held.device}"
        if held.calls.type:
            parameters += ", " + declare(held.calls.type, "*handle")
            arguments += f", &{held.handle}"

        acquire, release = source.global_name("acquire"), source.global_name("release")
        is_tested = self.scope.check not in (Check.IGNORE, Check.LOG)
        body, fails_if = CONVENTIONS[self.scope.pick % len(CONVENTIONS) if is_tested else 0]
        call = inner.spell(inner.calls.acquire)
        source.add_function(f"static int {acquire}({parameters})", [line.format(call=call) for line in body])
        source.add_function(f"static void {release}({parameters})", [f"{call};" for call in inner.releases()])
        return Spelling(f"{acquire}({arguments})", [f"{release}({arguments})"], fails_if)
