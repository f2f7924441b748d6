"""The property `variants`: rewriting a program in a way that should not matter changes no warning."""

import random
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from .generate.routines import Generator
from .renaming import headers, hinted, listed_words, neutral, renamed
from .source import Source
from .statements import Lines, inverted, logged, padded, traced
from .tools import ToolError, Tools
from .tree import Host
from .trial import Trial
from .verdict import Finding
from .write import write

Files = dict[str, Lines]
# The message of each warning, by the original's line and the check.
Warnings = dict[tuple[int, str], str]

PROTOTYPE = re.compile(r"^(CUresult|cudaError_t|cufftResult|cublasStatus_t) (\w+)\(([^)]*)\);", re.M)
# The number of each line of another program.
UNRELATED = -1


@cache
def prototypes() -> dict[str, tuple[str, str]]:
    """The result and the parameters of each CUDA function."""
    return {name: (result, " ".join(parameters.split())) for result, name, parameters in PROTOTYPE.findall(headers())}


def numbered(source: Source) -> Lines:
    return list(enumerate(source.lines(), 1))


def some_functions(source: Source) -> re.Pattern[str]:
    """Matches the calls of about half of the CUDA functions."""
    chosen = random.Random(source.seed).sample(sorted(prototypes()), len(prototypes()) // 2)
    return re.compile(rf"\b({'|'.join(chosen)})(?=\()")


def wrapped(source: Source) -> Lines:
    """Calls go through functions that do nothing else."""
    include, *rest = numbered(source)
    calls, wrappers, lines = some_functions(source), [], []
    for number, line in rest:
        if call := calls.search(line):
            result, parameters = prototypes()[call[0]]
            arguments = ", ".join(re.findall(r"(\w+)(?:,|$)", parameters)) if parameters != "void" else ""
            wrappers.append((number, f"static {result} via{number}({parameters}) {{ return {call[0]}({arguments}); }}"))
        lines.append((number, calls.sub(f"via{number}", line, count=1)))
    return [include, *wrappers, *lines]


def loaded(source: Source) -> Lines:
    """The driver's functions are called through a table, as if they came from dlsym."""
    include, *rest = numbered(source)
    driver = {name: parameters for name, (result, parameters) in prototypes().items() if result == "CUresult"}
    slots = " ".join(f"CUresult (*{name})({parameters});" for name, parameters in driver.items())
    calls = re.compile(rf"\b({'|'.join(driver)})(?=\()")
    table = (0, f"extern const struct Table {{ {slots} }} *driver;")
    lines = [(number, calls.sub(r"driver->\1", line)) for number, line in rest]
    return [include, table, *lines]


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


def beside(source: Source) -> Files:
    """Another program, in another folder, has a main and gives the same names to other functions and types."""
    program = Generator(source.seed + 10**9).program()
    host = Host.BARE if program.host is Host.LIBRARY else program.host
    other = write(replace(program, seed=source.seed, is_cpp=source.is_cpp, host=host))
    numbered_name = re.compile(rf"([A-Za-z]+)\d+_{source.seed}\b")

    def by_stem(each: Source) -> dict[tuple[str, int], str]:
        names = list({match[0]: match[1] for match in numbered_name.finditer(each.text())}.items())
        return {(stem, sum(s == stem for _, s in names[:index])): name for index, (name, stem) in enumerate(names)}

    ours = by_stem(source)
    names = {name: ours.get(key, f"{name}_other") for key, name in by_stem(other).items()}
    files = {f"ours/{name}": lines for name, lines in split(source).items()}
    # Its folder sorts before ours for half of the seeds, in case the first definition wins.
    folder = ("other", "yours")[source.seed % 2]
    for name, lines in split(other).items():
        files[f"{folder}/{name}"] = [(UNRELATED, numbered_name.sub(lambda m: names[m[0]], text)) for _, text in lines]
    return files


@dataclass(frozen=True)
class Variant:
    # Several files go to the runner, and one to clang-tidy.
    rewrite: Callable[[Source], Lines | Files]
    # The variant whose warnings it must have.
    baseline: str = "original"
    may_lose: Callable[[str], bool] = lambda check: False
    # A check whose warnings may be at other lines, if there are as many.
    may_move: str = ""


def variants(listed: set[str]) -> dict[str, Variant]:
    """Renamings are held to meaningless names, since the generator's own have listed words."""
    return {
        "original": Variant(numbered),
        "neutral": Variant(neutral, "neutral"),
        "renamed": Variant(partial(renamed, listed=listed), "neutral"),
        "hinted": Variant(partial(hinted, listed=listed), "neutral", may_lose=lambda check: True),
        **{each.__name__: Variant(each) for each in (wrapped, loaded, logged, padded, split)},
        # One warning stands for all the uses after an end, and is at the first in the source.
        "inverted": Variant(inverted, may_move="use-after-destroy"),
        # A call with no body that is not like printf may make a context current.
        "traced": Variant(traced, may_lose=lambda check: check == "no-current-context"),
        "beside": Variant(beside, "split"),
    }


def save(files: Files, folder: Path) -> dict[Path, Lines]:
    for name, lines in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("".join(f"{text}\n" for _, text in lines))
    return {folder / name: lines for name, lines in files.items()}


def in_original(files: dict[Path, Lines], findings: Iterable[Finding]) -> Warnings:
    warnings = {}
    for finding in findings:
        if finding.check == "error":
            raise ToolError(f"{finding.file}:{finding.line}: a variant does not compile: {finding.message}")
        number = files[finding.file][finding.line - 1][0] if finding.file in files else 0
        if number != UNRELATED:
            warnings[number, finding.check] = finding.message
    return warnings


def compare(trial: Trial, name: str, variant: Variant, before: Warnings, after: Warnings) -> None:
    if len({sum(check == variant.may_move for _, check in each) for each in (before, after)}) == 1:
        before, after = ({key: each[key] for key in each if key[1] != variant.may_move} for each in (before, after))
    required = {(line, check): text for (line, check), text in before.items() if not variant.may_lose(check)}
    for word, these, others in (("loses", required, after), ("gains", after, before)):
        for line, check in sorted(these.keys() - others.keys()):
            trial.fail(f"variant-{name}-{word}", check, f"line {line}: {these[line, check]}")
    trial.counts["variants"] += name != variant.baseline


def check_variants(tools: Tools, trials: Sequence[Trial], failure: str = "") -> None:
    """Given the kind of a failure, it tries only what is needed to show that."""
    table = variants(listed_words(tools))
    if failure:
        name = failure.split("-")[1]
        table = {each: table[each] for each in (table[table[name].baseline].baseline, table[name].baseline, name)}
    found: dict[str, list[Warnings]] = {}
    for name, variant in table.items():
        saved = []
        for trial in trials:
            made = variant.rewrite(trial.entry.source)
            saved.append(save(made if isinstance(made, dict) else {trial.entry.file.name: made}, trial.folder(name)))
        together = tools.tidy([file for files in saved if len(files) == 1 for file in files])
        found[name] = []
        for index, (trial, files) in enumerate(zip(trials, saved, strict=True)):
            units = [file for file in files if file.suffix != ".h"]
            findings = together[units[0]] if len(files) == 1 else tools.runner(units).findings
            found[name].append(in_original(files, findings))
            compare(trial, name, variant, found[variant.baseline][index], found[name][index])
