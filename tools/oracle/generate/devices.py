"""Generates a routine that uses the runtime on two devices.

Its selections are all constants, or all its parameter, or the index of a loop. So wherever a handle meets another
device than its own, the source shows it.
"""

from collections.abc import Iterator
from dataclasses import replace

from ..tree import Action, Block, Form, Host, Kind, Loop, Part, Scope, Slip, Statement, Thread, Work
from .routines import FORMS, Generator

RESOURCES: dict[tuple[Part, ...], float] = {
    (Part.RUNTIME_STREAM,): 4,
    (Part.RUNTIME_STREAM, Part.RUNTIME_EVENT): 1,
    (Part.RUNTIME_EVENT,): 1,
    (Part.BLAS,): 2,
    (Part.RUNTIME_MEMORY,): 1,
}
# After a conditional selection the current device would be the caller's on some paths.
UNCONDITIONAL = FORMS | {Form.CONDITIONAL: 0, Form.TRACKED: 0}


class DeviceGenerator(Generator):
    kind = Kind.DEVICES
    hosts = (Host.LIBRARY, Host.LIBRARY, Host.LIBRARY, Host.BARE, Host.RUNTIME)
    literal_devices = 0.7
    threads = 1.0

    def host(self) -> Host:
        return self.random.choice(self.hosts)

    def body(self) -> Block:
        """Nothing is made outside a selection, where the device would be the caller's."""
        return tuple(self.scope(0) for _ in range(self.random.choice([1, 1, 2])))

    def action(self, depth: int) -> Action:
        return Action(self.weighted({Work.STEP: 1, Work.LAUNCH: 3, Work.USE: 4}), self.check(), self.pick())

    def scope(self, depth: int) -> Scope:
        parts: tuple[Part, ...] = (Part.SELECT,) if depth == 0 or self.chance(0.7) else ()
        if not parts or self.chance(0.8 if depth == 0 else 0.3):
            parts += self.weighted(RESOURCES)
        # A device that is selected always gets work, so only a restore or a thread starts an idle one.
        first = Action(Work.LAUNCH, self.check(), self.pick())
        return Scope(parts, self.weighted(UNCONDITIONAL), self.check(), first, self.block(depth), pick=self.pick())

    def loop(self, depth: int) -> Loop:
        loop = super().loop(depth)
        return replace(loop, over_devices=loop.counted)

    def own_slips(self, statement: Statement) -> Iterator[tuple[Statement, float]]:
        match statement:
            case Scope() if Part.SELECT in statement.parts:
                yield replace(statement, slip=Slip.SKIPPED), 3
                if len(statement.parts) == 1:
                    yield replace(statement, body=(Action(Work.CARELESS_USE, pick=self.pick()), *statement.body)), 5
            case Action():
                yield replace(statement, work=Work.CARELESS_USE), 1
            case Thread():
                yield replace(statement, binds=False), 5
