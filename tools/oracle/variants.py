"""Rewritings of a program that must not change what is found in it."""

import random
import re
from collections.abc import Callable
from functools import cache

from .source import Source
from .tools import HOME

# Each line of each file, with the number of the original's line that it stands for.
Lines = list[tuple[int, str]]
Files = dict[str, Lines]

WORD = re.compile(r"\b[A-Za-z_]\w*")
PROTOTYPE = re.compile(r"^(CUresult|cudaError_t|cufftResult) (\w+)\(([^)]*)\);", re.M)
RESERVED = """
    auto bool break catch cleanup continue delete else false for goto main new sizeof static static_cast throw true try
"""
# Names that hint at what a function or variable does, and here are dealt out at random.
MISLEADING = "destroy release free push pop retain init check create close guard owned primary error context"


@cache
def headers() -> str:
    return "".join(file.read_text() for file in (HOME / "include").iterdir())


@cache
def prototypes() -> dict[str, tuple[str, str]]:
    """The result and the parameters of each CUDA function."""
    return {name: (result, " ".join(parameters.split())) for result, name, parameters in PROTOTYPE.findall(headers())}


@cache
def fixed_words() -> set[str]:
    return {*WORD.findall(re.sub(r"/\*.*?\*/", "", headers(), flags=re.S)), *RESERVED.split()}


def numbered(source: Source) -> Lines:
    return list(enumerate(source.lines(), 1))


def some_functions(source: Source) -> re.Pattern[str]:
    """Matches the calls of about half of the CUDA functions."""
    chosen = random.Random(source.seed).sample(sorted(prototypes()), len(prototypes()) // 2)
    return re.compile(rf"\b({'|'.join(chosen)})(?=\()")


def renamed(source: Source) -> Files:
    names: dict[str, str] = {}
    choose = random.Random(source.seed).choice

    def rename(word: re.Match[str]) -> str:
        if word[0] in fixed_words():
            return word[0]
        return names.setdefault(word[0], f"{choose(MISLEADING.split())}_{len(names)}")

    include, *rest = numbered(source)
    return {f"renamed{source.suffix}": [include, *((number, WORD.sub(rename, line)) for number, line in rest)]}


def wrapped(source: Source) -> Files:
    """Calls go through functions that do nothing else."""
    include, *rest = numbered(source)
    calls, wrappers, lines = some_functions(source), [], []
    for number, line in rest:
        if call := calls.search(line):
            result, parameters = prototypes()[call[0]]
            arguments = ", ".join(re.findall(r"(\w+)(?:,|$)", parameters)) if parameters != "void" else ""
            wrappers.append((number, f"static {result} via{number}({parameters}) {{ return {call[0]}({arguments}); }}"))
        lines.append((number, calls.sub(f"via{number}", line, count=1)))
    return {f"wrapped{source.suffix}": [include, *wrappers, *lines]}


def loaded(source: Source) -> Files:
    """The driver's functions are called through a table, as if they came from dlsym."""
    include, *rest = numbered(source)
    driver = {name: parameters for name, (result, parameters) in prototypes().items() if result == "CUresult"}
    slots = " ".join(f"CUresult (*{name})({parameters});" for name, parameters in driver.items())
    calls = re.compile(rf"\b({'|'.join(driver)})(?=\()")
    table = (0, f"extern const struct Table {{ {slots} }} *driver;")
    lines = [(number, calls.sub(r"driver->\1", line)) for number, line in rest]
    return {f"loaded{source.suffix}": [include, table, *lines]}


def split(source: Source) -> Files:
    """The functions are dealt out to as many as three units, which share a header."""
    lines = iter(numbered(source))
    header = [next(lines)]
    units: Files = {}
    turn = 0
    for definition in source.definitions:
        _, (number, head), *rest = (next(lines) for _ in range(len(definition.lines) + 1))
        if definition.is_type:
            header += [(number, head), *rest]
            continue
        header.append((number, definition.declaration))
        unit = units.setdefault(f"unit{turn % 3}{source.suffix}", [(0, '#include "shared.h"')])
        unit += [(number, head.removeprefix("static ")), *rest]
        turn += 1
    return {"shared.h": header, **units}


VARIANTS: dict[str, Callable[[Source], Files]] = {each.__name__: each for each in (renamed, wrapped, loaded, split)}
