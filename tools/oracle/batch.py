"""Compiles many programs into one executable with the model, runs it, and reads each program's verdict."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from .source import Source
from .tools import HOME, INCLUDE, ToolError, Tools, run
from .verdict import Chain, Faults, Verdict, merged

# The model finds out where a call comes from by following frame pointers.
FLAGS = [INCLUDE, "-DORACLE_RUN", "-fno-omit-frame-pointer", "-fno-pic", "-w"]
# The functions that a fix adds.
HELPER = re.compile(r"\b(?:retain|release)_primary\w*")
EXIT = re.compile(r"\s*(?:return|goto|break|continue|TRY|TRY_OR_GOTO)\b")


@dataclass(frozen=True)
class Entry:
    source: Source
    file: Path  # It may have been fixed since it was written.


def unit_text(entries: Sequence[Entry], table: str) -> str:
    """Includes each program, and lists them in a table of model/Explorer.h's Program."""
    lines, rows = ['#include "program.h"'], []
    for index, entry in enumerate(entries):
        source = entry.source
        if source.is_cpp:
            lines += [f"namespace program{index} {{", f'#include "{entry.file}"', *source.client, "}"]
            main, routine = f"program{index}::main", f"program{index}::{source.routine}"
        else:
            # The reducer runs many versions of one program together.
            helpers = sorted(set(HELPER.findall(entry.file.read_text())))
            renamed = {name: f"{name}_{index}" for name in [*source.global_names, "main"]}
            renamed |= {name: f"{name}_of_{index}" for name in helpers}
            lines += [*(f"#define {old} {new}" for old, new in renamed.items()), f'#include "{entry.file}"']
            lines += [*source.client, *(f"#undef {old}" for old in renamed)]
            main, routine = renamed["main"], f"{source.routine}_{index}"
        start = f"{main}, 0" if source.has_main or source.client else f"0, {routine}"
        rows.append(f'{{"{entry.file.name}", {start}, {bool(source.client):d}, {source.has_two_devices:d}}},')
    row = "struct Row { const char *name; int (*main)(void); int (*library)(CUcontext, CUdevice); int hides, two; };"
    return "\n".join([*lines, row, f"struct Row {table}[] = {{", *rows, "{0}};", ""])


class Model:
    def __init__(self, tools: Tools, folder: Path) -> None:
        """Builds the model in `folder`, unless it is already there."""
        self.clang, self.symbolizer = tools.llvm_bin / "clang", tools.llvm_bin / "llvm-symbolizer"
        self.object = folder / "model.o"
        inputs = [*(HOME / "model").iterdir(), *(HOME / "include").iterdir()]
        if not self.object.exists() or self.object.stat().st_mtime < max(file.stat().st_mtime for file in inputs):
            # As one unit, to save time. Api.cpp comes last, since api.h redefines names of the C library.
            text = "".join(f'#include "{file}"\n' for file in sorted(inputs, reverse=True) if file.suffix == ".cpp")
            run([self.clang, "-xc++", "-std=c++17", "-O2", *FLAGS, "-c", "-", "-o", self.object], input=text)

    def judge(self, folder: Path, entries: Sequence[Entry]) -> list[Verdict]:
        if not entries:
            return []
        executable = folder / "programs"
        objects = [
            self.compile(folder / "all.c", [each for each in entries if not each.source.is_cpp], "CPrograms"),
            self.compile(folder / "all.cpp", [each for each in entries if each.source.is_cpp], "CppPrograms"),
        ]
        run([self.clang, "--driver-mode=g++", "-no-pie", *objects, self.object, "-o", executable])
        reports = {report["name"]: report for report in map(json.loads, run([executable]).splitlines())}
        addresses = {address for report in reports.values() for chain in chains_in(report) for address in chain}
        places = self.places(executable, sorted(addresses))
        return [verdict(reports[entry.file.name], entry.file, places) for entry in entries]

    def compile(self, unit: Path, entries: Sequence[Entry], table: str) -> Path:
        unit.write_text(unit_text(entries, table))
        output = unit.with_name(f"{unit.name}.o")
        run([self.clang, *FLAGS, "-gline-tables-only", "-c", unit, "-o", output])
        return output

    def places(self, executable: Path, addresses: list[int]) -> dict[int, tuple[str, int]]:
        """The file's name and the line at each address."""
        command = [self.symbolizer, "--output-style=JSON", "--no-inlines", "--basenames", f"--obj={executable}"]
        answers = map(json.loads, run(command, input="".join(f"{each:#x}\n" for each in addresses)).splitlines())
        symbols = (answer["Symbol"][0] for answer in answers)
        return {address: (each["FileName"], each["Line"]) for address, each in zip(addresses, symbols, strict=True)}


def chains_in(report: dict[str, Any]) -> Iterator[list[int]]:
    yield from (each["victim"] for each in report["found"])
    for faults in [report["latent"], *(each["faults"] for each in report["found"])]:
        for chains in faults.values():
            yield from chains


def exits_by_closing_brace(lines: list[str]) -> dict[int, list[int]]:
    """Debug information puts the call of a cleanup attribute at the end of its block, whichever exit makes it."""
    exits = {}
    for start, line in enumerate(lines):
        if "__attribute__((cleanup" in line:
            depths = accumulate(each.count("{") - each.count("}") for each in lines[start:])
            end = start + next(index for index, depth in enumerate(depths) if depth < 0)
            exits[end + 1] = [index + 1 for index in range(start, end) if EXIT.match(lines[index])]
    return exits


def verdict(report: dict[str, Any], file: Path, places: dict[int, tuple[str, int]]) -> Verdict:
    if not report["complete"]:
        raise ToolError(f"{file} has more paths than the model will try")
    exits = exits_by_closing_brace(file.read_text().splitlines())

    def chain(addresses: list[int]) -> Chain:
        lines = (line for name, line in map(places.__getitem__, addresses) if name == file.name)
        return tuple(each for line in lines for each in (line, *exits.get(line, [])))

    def faults(found: dict[str, list[list[int]]]) -> Faults:
        return {name: set(map(chain, chains)) for name, chains in found.items()}

    by_failure: dict[Chain, Faults] = {}
    for each in report["found"]:
        victim = chain(each["victim"])
        by_failure[victim] = merged([by_failure.get(victim, {}), faults(each["faults"])])
    return Verdict(by_failure, faults(report["latent"]), frozenset(report["behaviours"]), report["paths"])
