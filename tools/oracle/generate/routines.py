"""Generates a routine: a correct one, which most of the time then gets one slip."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from ..tree import (
    Action,
    Block,
    Check,
    Condition,
    Exit,
    Form,
    Helper,
    Host,
    If,
    Kind,
    Leave,
    Loop,
    Part,
    Program,
    Scope,
    Slip,
    Statement,
    Thread,
    Try,
    Work,
)

T = TypeVar("T")

CONTEXTS: dict[tuple[Part, ...], float] = {
    (Part.PUSH,): 7,
    (Part.SWITCH,): 1,
    (Part.RETAIN,): 2,
    (Part.RETAIN, Part.PUSH): 5,
    (Part.RETAIN, Part.SWITCH): 1,
    (Part.CACHE, Part.PUSH): 1,
    (Part.CREATE,): 3,
    (Part.CREATE_AND_POP,): 1,
    (Part.CREATE_FLOATING,): 1,
    (Part.CREATE_FLOATING, Part.PUSH): 2,
}
RESOURCES: dict[tuple[Part, ...], float] = {
    (Part.MEMORY,): 3,
    (Part.STREAM,): 2,
    (Part.EVENT,): 1,
    (Part.STREAM, Part.EVENT): 1,
    (Part.RUNTIME_MEMORY,): 2,
    (Part.PLAN,): 2,
}
FORMS = dict.fromkeys(Form, 1.0) | {Form.DIRECT: 6, Form.WRAPPED: 2, Form.GUARD: 3}
SLIPS = dict.fromkeys(list(Slip)[1:], 1.0) | {Slip.SKIPPED: 5, Slip.UNACQUIRED: 2, Slip.EARLY: 2}
CARELESS = {
    Work.CARELESS_SYNCHRONIZE: 3.0,
    Work.CARELESS_USE: 4,
    Work.SET_DEVICE: 1,
    Work.PEER_ACCESS: 1,
    Work.RESET: 2,
}


class Generator:
    # The other kinds of program change these.
    kind = Kind.ROUTINE
    resources = tuple(RESOURCES.items())
    careless = tuple(CARELESS.items())
    literal_devices = 0.4
    threads = 0.25

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.is_cpp = self.chance(0.6)
        self.statements_left = self.random.randint(4, 14)
        # The routine runs twice, so each choice that it makes multiplies the paths by four.
        self.choices_left = 4
        self.repeats = 1

    def program(self) -> Program:
        host = self.host()
        body = self.body()
        if self.chance(0.8):
            body = self.with_slip(body)
        tears_down, literal_device, uses_goto = self.chance(0.6), self.chance(self.literal_devices), self.chance(0.35)
        return Program(self.seed, self.is_cpp, host, tears_down, literal_device, uses_goto, body, self.kind)

    def body(self) -> Block:
        return (self.scope(0), *self.block(0))

    def host(self) -> Host:
        return self.weighted(dict.fromkeys(Host, 1.0) | {Host.LIBRARY: 4})

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def weighted(self, weights: dict[T, float]) -> T:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def pick(self) -> int:
        return self.random.randrange(60)

    def check(self) -> Check:
        return self.weighted(dict.fromkeys(Check, 1.0) | {Check.IF: 2, Check.THROW: 2 * self.is_cpp})

    def block(self, depth: int) -> Block:
        statements: list[Statement] = []
        for _ in range(self.random.randint(1, 3)):
            if self.statements_left > 0:
                self.statements_left -= 1
                statements.append(self.statement(depth + 1))
        return tuple(statements)

    def statement(self, depth: int) -> Statement:
        nests = depth < 5
        chooses = self.choices_left >= self.repeats
        makers: dict[Callable[[int], Statement], float] = {
            self.scope: 6.0 * nests,
            self.action: 3.0,
            self.leave: 3.0 * chooses,
            self.branch: 1.5 * nests * chooses,
            self.loop: 1.0 * nests * (self.repeats == 1),
            self.helper: 1.5 * nests,
            self.attempt: 1.0 * nests * self.is_cpp,
            self.thread: self.threads,
        }
        return self.weighted(makers)(depth)

    def condition(self) -> Condition:
        self.choices_left -= self.repeats
        return Condition(self.random.choice([None, 0, 0, 1]), self.chance(0.3))

    def action(self, depth: int) -> Action:
        return Action(self.weighted({Work.STEP: 1, Work.SYNCHRONIZE: 3, Work.USE: 4}), self.check(), self.pick())

    def scope(self, depth: int) -> Scope:
        parts = self.weighted(CONTEXTS) if depth == 0 or self.chance(0.65) else ()
        if not parts or self.chance(0.3):
            parts += self.weighted(dict(self.resources))
        form = self.weighted(FORMS)
        if form in (Form.CONDITIONAL, Form.TRACKED):
            self.choices_left -= self.repeats
            form = form if self.choices_left >= 0 else Form.DIRECT
        first = self.action(depth)
        return Scope(parts, form, self.check(), first, self.block(depth), Slip.NONE, self.chance(0.25), self.pick())

    def leave(self, depth: int) -> Leave:
        in_loop = 2.0 * (self.repeats > 1)
        exits = {Exit.RETURN: 4, Exit.THROW: 3.0 * self.is_cpp, Exit.BREAK: in_loop, Exit.CONTINUE: in_loop}
        return Leave(self.condition(), self.weighted(exits | {Exit.PROCESS: 0.7}))

    def branch(self, depth: int) -> If:
        return If(self.condition(), self.block(depth), self.block(depth) if self.chance(0.4) else ())

    def loop(self, depth: int) -> Loop:
        counted = self.choices_left < 1 or self.chance(0.5)
        self.choices_left -= not counted
        self.repeats = 2
        body = self.block(depth)
        self.repeats = 1
        return Loop(counted, body)

    def helper(self, depth: int) -> Helper:
        return Helper(self.check(), self.chance(0.35), self.is_cpp and self.chance(0.3), self.block(depth))

    def attempt(self, depth: int) -> Try:
        return Try(self.block(depth))

    def thread(self, depth: int) -> Thread:
        return Thread(True, self.pick())

    def with_slip(self, body: Block) -> Block:
        candidates = dict(self.slips(body))
        return self.weighted(candidates) if candidates else body

    def slips(self, block: Block) -> Iterator[tuple[Block, float]]:
        """Each block that differs from this one by a slip, and how likely it is to be chosen."""
        for index, statement in enumerate(block):
            for changed, weight in self.slips_in(statement):
                yield (*block[:index], changed, *block[index + 1 :]), weight

    def slips_in(self, statement: Statement) -> Iterator[tuple[Statement, float]]:
        yield from self.own_slips(statement)
        if isinstance(statement, Scope | If | Loop | Try | Helper):
            for body, weight in self.slips(statement.body):
                yield replace(statement, body=body), weight

    def own_slips(self, statement: Statement) -> Iterator[tuple[Statement, float]]:
        careless = dict(self.careless)
        match statement:
            case Scope():
                if statement.parts and (statement.parts[0],) not in RESOURCES:
                    yield replace(statement, slip=self.weighted(slips_of(statement))), 5
                yield replace(statement, first=replace(statement.first, work=self.weighted(careless))), 0.7
            case Action():
                yield replace(statement, work=self.weighted(careless)), 0.7
            case Thread():
                yield replace(statement, binds=False), 5


def slips_of(scope: Scope) -> dict[Slip, float]:
    """The slips that make sense in this scope."""
    return SLIPS | {
        Slip.TEMPORARY: 2.0 * (scope.form is Form.GUARD and scope.parts == (Part.PUSH,)),
        Slip.COPIED: 3.0 * (scope.form in (Form.GUARD, Form.MOVED)),
        Slip.WRONG_DEVICE: 1.0 * (Part.RETAIN in scope.parts),
    }
