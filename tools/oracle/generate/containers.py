"""Generates a routine whose scopes keep handles in containers."""

from collections.abc import Iterator
from dataclasses import replace

from ..tree import Container, Kind, Misuse, Part, Scope, Statement
from .routines import Generator

ELEMENTS = {Part.CREATE_FLOATING: 3.0, Part.MEMORY: 3, Part.STREAM: 3, Part.RUNTIME_MEMORY: 1}
OF_RESOURCES = {Misuse.USED_LATE: 1.0, Misuse.FREED_LATE: 2}
OF_CONTEXTS = {Misuse.USED_AFTER_FREE: 2.0, Misuse.FREED_TWICE: 1, Misuse.DROPPED: 1}
# Those that make a context current and later end it, or may.
HOMES: dict[tuple[Part, ...], float] = {
    (Part.CREATE,): 3,
    (Part.CREATE_AND_POP,): 1,
    (Part.CREATE_FLOATING, Part.PUSH): 2,
    (Part.RETAIN, Part.PUSH): 3,
    (Part.PUSH,): 1,
}


class ContainerGenerator(Generator):
    kind = Kind.CONTAINERS

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.is_cpp = True
        self.statements_left = self.random.randint(1, 6)
        self.choices_left = 3

    def scope(self, depth: int) -> Scope:
        scope = super().scope(depth)
        if depth > 0 and self.chance(0.7):
            return scope
        count = self.random.choice([1, 2, 2, 3, None] if self.choices_left > 0 else [1, 2, 3])
        self.choices_left -= count is None
        container = Container(self.weighted(ELEMENTS), self.chance(0.4), count, Misuse.NONE, self.random.randrange(70))
        return replace(scope, parts=self.weighted(HOMES), container=container)

    def own_slips(self, statement: Statement) -> Iterator[tuple[Statement, float]]:
        yield from super().own_slips(statement)
        if isinstance(statement, Scope) and (container := statement.container):
            misuse = self.weighted(OF_CONTEXTS if container.part is Part.CREATE_FLOATING else OF_RESOURCES)
            yield replace(statement, container=replace(container, misuse=misuse)), 25
