"""Gives every name of a program another, which is meaningless or misleading."""

import random
import re
from collections.abc import Callable, Collection
from functools import cache

from .source import Source
from .statements import Lines
from .tools import HOME, ToolError, Tools

WORD = re.compile(r"\b[A-Za-z_]\w*")
RESERVED = """
    auto bool break catch cleanup continue delete else false for goto main new private sizeof static static_cast throw
    true try
"""
# The functions with no body that a program calls directly, and their results.
OPAQUE = {"ready": "int", "rounds": "int", "step": "void"}
# Words that hint at what something does, or start or end like one that does.
MISLEADING = """
    delay deliver unit until population popular endian ending terminal initials reference settle custom freeze closet
    device gpu pushover cancel island getaway user startle openness putter dropout check guard owned primary error
    destroy release free push pop retain init create close context cleanup restore acquire is use
"""


@cache
def headers() -> str:
    return "".join(file.read_text() for file in sorted((HOME / "include").iterdir()))


@cache
def fixed_words() -> set[str]:
    return {*WORD.findall(re.sub(r"/\*.*?\*/", "", headers(), flags=re.S)), *RESERVED.split()} - OPAQUE.keys()


def listed_words(tools: Tools) -> set[str]:
    """The words which, in a function's name, let a heuristic suppress a warning."""
    lists = re.findall(r'^WORDS\(\w+,((?:\s*"[^"]*")+)\)', tools.definitions("Heuristics.def"), re.M)
    if not lists:
        raise ToolError("Heuristics.def lists no words")
    return {word for each in lists for word in WORD.findall(each)}


def with_names(source: Source, for_functions: Collection[str], for_variables: Collection[str]) -> Lines:
    """Types count as functions, since they name their constructors."""
    choices = random.Random(source.seed)
    functions = source.global_names | OPAQUE.keys()
    styles: list[Callable[[str, int], str]] = [
        lambda word, number: f"{word}_{number}",
        lambda word, number: f"{word}_ms{number}",
        lambda word, number: f"my{word.title()}{number}",
    ]
    names: dict[str, str] = {}

    def rename(old: str) -> str:
        if old not in fixed_words() and old not in names:
            word = choices.choice(sorted(for_functions if old in functions else for_variables))
            names[old] = choices.choice(styles)(word, len(names))
        return names.get(old, old)

    include, *rest = enumerate(source.lines(), 1)
    declarations = [(0, f"{result} {rename(name)}(void);") for name, result in OPAQUE.items()]
    return [include, *declarations, *((number, WORD.sub(lambda word: rename(word[0]), line)) for number, line in rest)]


def neutral(source: Source) -> Lines:
    return with_names(source, ["item"], ["item"])


def renamed(source: Source, listed: set[str]) -> Lines:
    """No function has a listed word in its name. A variable may."""
    return with_names(source, set(MISLEADING.split()) - listed, set(MISLEADING.split()) | listed)


def hinted(source: Source, listed: set[str]) -> Lines:
    """Every function has a listed word in its name."""
    return with_names(source, listed, MISLEADING.split())
