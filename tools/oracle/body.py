"""Writes the statements of a function."""

from dataclasses import dataclass, replace

from .containers import ContainerWriter
from .function import Function, try_catch
from .objects import OBJECT_FORMS, ObjectScope
from .parts import LAUNCH, PARAMETERS, SELECTIONS, View
from .scopes import InlineScope, Writer
from .source import Source, braced, guarded, indented
from .threads import on_context_thread, on_device_thread
from .tree import (
    Action,
    Block,
    Condition,
    Exit,
    Helper,
    If,
    Leave,
    Loop,
    Scope,
    Statement,
    Thread,
    Try,
    Work,
)


@dataclass
class BodyWriter:
    function: Function

    @property
    def source(self) -> Source:
        return self.function.source

    def block(self, block: Block, view: View) -> list[str]:
        return [line for statement in block for line in self.statement(statement, view)]

    def statement(self, statement: Statement, view: View) -> list[str]:
        match statement:
            case Action():
                return self.action(statement, view)
            case Scope():
                return self.scope(statement, view)
            case If():
                return self.branch(statement, view)
            case Leave():
                return self.early_exit(statement)
            case Loop():
                return self.loop(statement, view)
            case Try():
                return self.attempt(statement, view)
            case Helper():
                return self.helper(statement, view)
            case Thread():
                return (on_device_thread if view.devices else on_context_thread)(self.function, statement, view)

    def action(self, action: Action, view: View) -> list[str]:
        calls = calls_for(action.work, view)
        return self.function.checked(calls[action.pick % len(calls)], action.check) if calls else ["step();"]

    def scope(self, scope: Scope, view: View) -> list[str]:
        kind = ObjectScope if scope.form in OBJECT_FORMS else InlineScope
        view = view.preferring(scope.pick)
        if any(part in SELECTIONS for part in scope.parts):
            view = view.selecting(scope.pick)

        def around(rest: Writer) -> list[str]:
            return kind(self.function, scope, lambda seen: self.action(scope.first, seen), rest).write(view)

        def body(seen: View) -> list[str]:
            return self.block(scope.body, seen)

        if scope.container:
            return ContainerWriter(self.function, scope.container, scope.check).write(around, body)
        return around(body)

    def branch(self, branch: If, view: View) -> list[str]:
        condition = self.unless_known(branch.condition, branch.condition, branch.condition.opposite)
        lines = braced(f"if ({self.function.test(condition)})", self.arm(branch.body, condition, view))
        if branch.otherwise:
            lines[-1:] = ["} else {", *indented(self.arm(branch.otherwise, condition.opposite, view)), "}"]
        return lines

    def arm(self, block: Block, holds: Condition, view: View) -> list[str]:
        self.function.known.append(holds)
        lines = self.block(block, view)
        self.function.known.remove(holds)
        return lines

    def early_exit(self, leave: Leave) -> list[str]:
        """An exit that is never taken stays, since the checks must see that it is dead."""
        condition = self.unless_known(leave.condition, leave.condition)
        self.function.known.append(condition.opposite)
        return guarded(self.function.test(condition), self.leave(leave.how))

    def unless_known(self, condition: Condition, *unwanted: Condition) -> Condition:
        """A test with a known outcome could leave a function that nothing calls, which the model cannot judge."""
        return replace(condition, flag=None) if any(each in self.function.known for each in unwanted) else condition

    def leave(self, how: Exit) -> list[str]:
        function = self.function
        if how is Exit.PROCESS:
            return ["exit(2);"]
        if how is Exit.THROW and self.source.is_cpp:
            function.throws += 1
            return ["throw Failure();"]
        if how in (Exit.BREAK, Exit.CONTINUE) and function.loops and function.can_clean_up(function.loops[-1]):
            return [*function.clean_up(function.loops[-1]), f"{how.name.lower()};"]
        return function.fail()

    def loop(self, loop: Loop, view: View) -> list[str]:
        index = self.source.local_name("index")
        head = f"for (int {index} = 0; {index} < 2; ++{index})"
        if not loop.counted:
            head = f"for (int {index} = rounds(); {index} > 0; --{index})"
        if loop.over_devices:
            view = replace(view, devices=(index,))
        self.function.loops.append(len(self.function.cleanups))
        body = self.block(loop.body, view)
        self.function.loops.pop()
        return braced(head, body)

    def attempt(self, attempt: Try, view: View) -> list[str]:
        throws = self.function.throws
        body = self.block(attempt.body, view)
        self.function.throws = throws
        return try_catch(body, "const Failure &", ["step();"]) if self.source.is_cpp else body

    def helper(self, helper: Helper, view: View) -> list[str]:
        callee = Function(self.source, helper.uses_goto)
        is_lambda = helper.is_lambda and self.source.is_cpp
        body = function_body(callee, helper.body, view if is_lambda else view.in_callee())
        self.function.throws += callee.throws
        if is_lambda:
            name = self.source.local_name("task")
            definition = [f"auto {name} = [&]() -> int {{", *indented(body), "};"]
            return braced("", definition + self.function.checked(f"{name}()", helper.check))
        name = self.source.global_name("helper")
        self.source.add_function(f"static int {name}({PARAMETERS})", body)
        return self.function.checked(f"{name}({view.arguments})", helper.check)


def calls_for(work: Work, view: View) -> list[str]:
    synchronize = ["cuCtxSynchronize()"]
    if view.devices:
        synchronize = [LAUNCH.format(handle="NULL")]
    careful = synchronize if view.current else []
    return {
        Work.STEP: [],
        Work.SYNCHRONIZE: careful,
        Work.USE: view.uses(careful=True) or careful,
        Work.LAUNCH: view.launches(careful=True) or careful,
        Work.CARELESS_SYNCHRONIZE: synchronize,
        Work.CARELESS_USE: [call for call in view.uses(False) if call not in view.uses(True)] or synchronize,
        Work.SET_DEVICE: ["cudaSetDevice(0)"],
        Work.PEER_ACCESS: ["cudaDeviceEnablePeerAccess(1, 0)"],
        Work.RESET: ["cudaDeviceReset()"],
    }[work]


def function_body(function: Function, block: Block, view: View) -> list[str]:
    return ["BALANCED();", *function.body([*BodyWriter(function).block(block, view), "return 0;"])]
