"""Makes a program as small as it can be while it still fails in the same way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from .tree import (
    Action,
    Block,
    Check,
    Form,
    Helper,
    Host,
    If,
    Lapse,
    Loop,
    Misuse,
    Program,
    Scope,
    Slip,
    Statement,
    Try,
)
from .write import write

# How many candidates are tried at once: enough to share the cost of starting the tools.
STRIDE = 24


def simpler_programs(program: Program) -> Iterator[Program]:
    for body in simpler_blocks(program.body):
        yield replace(program, body=body)
    yield replace(program, host=Host.LIBRARY)
    yield replace(program, host=Host.BARE)
    yield replace(program, tears_down=False)
    yield replace(program, uses_goto=False)
    if family := program.family:
        yield replace(program, family=replace(family, check=Check.IGNORE))
        yield replace(program, family=replace(family, lapse=Lapse.NONE))
        if len(family.resources) > 1:
            yield replace(program, family=replace(family, resources=family.resources[:-1]))


def simpler_blocks(block: Block) -> Iterator[Block]:
    for index, statement in enumerate(block):
        for stand_in in stand_ins(statement):
            yield (*block[:index], *stand_in, *block[index + 1 :])


def stand_ins(statement: Statement) -> Iterator[Block]:
    yield ()
    if isinstance(statement, Scope | If | Loop | Try | Helper):
        yield statement.body
        for body in ((), *simpler_blocks(statement.body)):
            yield (replace(statement, body=body),)
    if isinstance(statement, Action | Scope | Helper):
        yield (replace(statement, check=Check.IGNORE),)
    if isinstance(statement, If):
        yield statement.otherwise
        for otherwise in simpler_blocks(statement.otherwise):
            yield (replace(statement, otherwise=otherwise),)
    if isinstance(statement, Scope):
        yield from ((each,) for each in simpler_scopes(statement))


def simpler_scopes(scope: Scope) -> Iterator[Scope]:
    for index in range(len(scope.parts)):
        yield replace(scope, parts=scope.parts[:index] + scope.parts[index + 1 :])
    yield replace(scope, form=Form.DIRECT)
    yield replace(scope, slip=Slip.NONE)
    yield replace(scope, first=Action())
    yield replace(scope, checks_release=False)
    if container := scope.container:
        yield replace(scope, container=None)
        yield replace(scope, container=replace(container, count=1))
        yield replace(scope, container=replace(container, misuse=Misuse.NONE))
        yield replace(scope, container=replace(container, pick=0))


def size(program: Program) -> int:
    return len(write(program).text())


def reduce(program: Program, still_fail: Callable[[Sequence[Program]], list[bool]]) -> Program:
    while True:
        sizes = {each: size(each) for each in simpler_programs(program)}
        limit = size(program)
        candidates = sorted((each for each in sizes if sizes[each] < limit), key=sizes.__getitem__)
        for start in range(0, len(candidates), STRIDE):
            batch = candidates[start : start + STRIDE]
            results = still_fail(batch)
            if any(results):
                program = batch[results.index(True)]
                break
        else:
            return program
