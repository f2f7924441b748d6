"""Rewritings that add statements or reorder them. They rely on the writer's layout: one statement a line."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from .parts import PARAMETERS
from .source import Source

# Each line, with the number of the original's line that it stands for, or zero.
Lines = list[tuple[int, str]]

PRINTERS = [
    'log_line("checkpoint");',
    'log_line("%s:%d", __FILE__, __LINE__);',
    'log_at(LEVEL_INFO, "%s took %d ms", __func__, 3);',
]
TRACERS = [
    "trace_level(LEVEL_DEBUG);",
    "tally(0);",
    "tally(__LINE__);",
    "tally_long(1);",
    "tally_size(sizeof(int));",
]
PADDING = [
    "spare{a} += {k};",
    "spare{a} = spare{b} * 3 + settings[{k}];",
    "if (settings[{k}]) ++spare{a};",
    "if (option{a}) spare{b} ^= {k};",
    "if (!option{a}) spare{b} = {k}; else spare{a} = 0;",
    "if (option{a} && spare{b} > {k}) mode{a} = 1;",
    "if (mode{a}) {{ mode{b} = !option{b}; spare{a} -= {k}; }}",
]
PADDING_VARIABLES = 6
PADDING_STATEMENTS = 300


@dataclass
class Node:
    """A statement. A compound one has a block for each of its arms or handlers, and the line that ends each."""

    number: int
    text: str
    blocks: list[list["Node"]] = field(default_factory=list)
    ends: list[tuple[int, str]] = field(default_factory=list)

    @property
    def condition(self) -> str | None:
        found = re.fullmatch(r"if \((.*)\) \{", self.text)
        return found[1] if found else None

    def lines(self, indent: str = "") -> Lines:
        lines = [(self.number, indent + self.text)]
        for block, (number, end) in zip(self.blocks, self.ends, strict=True):
            lines += [*(line for each in block for line in each.lines(indent + "  ")), (number, indent + end)]
        return lines


def branch(number: int, condition: str, *arms: list[Node]) -> Node:
    return Node(number, f"if ({condition}) {{", list(arms), [(0, "} else {"), (0, "}")][-len(arms) :])


def parse(number: int, text: str, rest: Iterator[tuple[int, str]]) -> Node:
    if unbraced := re.fullmatch(r"if \((.*)\)", text):
        return branch(number, unbraced[1], [parse(*next(rest), rest)])
    node = Node(number, text)
    while text.endswith("{"):
        node.blocks.append([])
        number, text = next(rest)
        while not text.startswith("}"):
            node.blocks[-1].append(parse(number, text, rest))
            number, text = next(rest)
        node.ends.append((number, text))
    return node


def rewritten(source: Source, rewrite: Callable[[list[Node]], None]) -> Lines:
    """`rewrite` is given the functions, and changes them in place."""
    rest = ((number, line.strip()) for number, line in enumerate(source.lines(), 1))
    nodes = [parse(number, text, rest) for number, text in rest]
    rewrite([each for each in nodes if each.blocks and not re.fullmatch(r"struct \w+ \{", each.text)])
    return [line for each in nodes for line in each.lines()]


def blocks_in(node: Node) -> list[list[Node]]:
    """Inner blocks come first."""
    return [each for block in node.blocks for each in (*(b for inner in block for b in blocks_in(inner)), block)]


def leaves(block: list[Node]) -> bool:
    return bool(block) and bool(re.match(r"(return|goto|throw|break|continue|exit)\b", block[-1].text))


def insert_anywhere(block: list[Node], text: str, choices: random.Random) -> None:
    block.insert(choices.randint(0, len(block) - leaves(block)), Node(0, text))


def logged(source: Source) -> Lines:
    """The loggers are like printf."""
    return with_loggers(source, PRINTERS, 'log_line("got %d", {});')


def traced(source: Source) -> Lines:
    """The loggers take one enum or number."""
    return with_loggers(source, TRACERS, "tally({});")


def with_loggers(source: Source, calls: list[str], of_value: str) -> Lines:
    """They are called in every function, between any two statements and as the last call."""
    choices = random.Random(source.seed)

    def rewrite(functions: list[Node]) -> None:
        for function in functions:
            loggers = calls + [of_value.format("device")] * (PARAMETERS in function.text)
            body = function.blocks[0]
            if body and (tail := re.fullmatch(r"return (\w+\(.*);", body[-1].text)):
                body[-1:] = [Node(body[-1].number, f"const int outcome = {tail[1]};"), Node(0, "return outcome;")]
                body.insert(-1, Node(0, of_value.format("outcome")))
            for block in blocks_in(function):
                for _ in range(choices.randint(0, 1 + len(block) // 2)):
                    insert_anywhere(block, choices.choice(loggers), choices)
            if choices.random() < 0.5:
                body.insert(len(body) - leaves(body), Node(0, choices.choice(loggers)))

    return rewritten(source, rewrite)


def padded(source: Source) -> Lines:
    """Hundreds of statements and branches on variables of their own. They call nothing."""
    choices = random.Random(source.seed)

    def statement() -> str:
        a, b = choices.sample(range(PADDING_VARIABLES), 2)
        return choices.choice(PADDING).format(a=a, b=b, k=choices.randrange(64))

    def rewrite(functions: list[Node]) -> None:
        # A few functions take it all, so that each grows large.
        chosen = choices.sample(functions, min(len(functions), choices.randint(1, 3)))
        for function in chosen:
            blocks = blocks_in(function)
            for block in choices.choices(blocks, [len(each) + 1 for each in blocks], k=PADDING_STATEMENTS):
                insert_anywhere(block, statement(), choices)
            function.blocks[0][:0] = [
                Node(0, f"unsigned spare{n} = 0, mode{n} = 0; const int option{n} = settings[{n}];")
                for n in range(PADDING_VARIABLES)
            ]

    return rewritten(source, rewrite)


def negation(condition: str) -> str:
    if re.fullmatch(r"!\w+(\(\))?", condition):
        return condition[1:]
    for test, opposite in ((" != 0", " == 0"), (" < 0", " >= 0")):
        if condition.endswith(test):
            return condition.removesuffix(test) + opposite
    return f"!({condition})"


def expanded(node: Node) -> Node:
    """The branch that an error macro stands for."""
    if macro := re.fullmatch(r"TRY\((.*)\);", node.text):
        return branch(node.number, f"({macro[1]}) != 0", [Node(0, "return -1;")])
    if macro := re.fullmatch(r"MUST\((.*)\);", node.text):
        return branch(node.number, f"({macro[1]}) != 0", [Node(0, "exit(1);")])
    return node


def inverted(source: Source) -> Lines:
    """Most conditions are negated and their arms swapped. An early exit moves behind the code that it skipped."""
    choices = random.Random(source.seed)

    def invert(block: list[Node]) -> None:
        for index in reversed(range(len(block))):
            node = expanded(block[index])
            if node.condition is None or choices.random() < 0.25:
                continue
            condition, (body, *otherwise) = negation(node.condition), node.blocks
            rest = block[index + 1 :]
            if otherwise or not leaves(body):
                block[index] = branch(node.number, condition, otherwise[0] if otherwise else [], body)
            elif leaves(rest):
                block[index:] = [branch(node.number, condition, rest), *body]
            else:
                block[index:] = [branch(node.number, condition, rest, body)]

    def rewrite(functions: list[Node]) -> None:
        for block in [each for function in functions for each in blocks_in(function)]:
            invert(block)

    return rewritten(source, rewrite)
