#!/usr/bin/env python3
"""Measures what the plugin and the runner cost on the units of some compile databases.

Each figure is a ratio of two things measured in this run. The exit code is 1 if the tools' findings differ or a
command fails; a missed target is only reported.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import scaling
from measure import CommandFailed, Cost, Run, best, run, total

GROUPS = ("plugin", "runner", "scaling", "python", "analyzer")
FINDING = re.compile(r"^(\S.*?):(\d+:\d+): (?:warning|error): .*\[(cudactx-[a-z-]+)", re.MULTILINE)
TRIVIAL_CHECK = "misc-unused-alias-decls"
ALL_CHECKS = "--config={Checks: '-*,cudactx-*', HeaderFilterRegex: '.*'}"
PARSE_ALL = """
import ast, contextlib, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.py"):
    with contextlib.suppress(SyntaxError):
        ast.parse(path.read_bytes())
"""


@dataclass(frozen=True)
class Unit:
    """A command as the runner translates it, so that every tool parses the same code."""

    database: Path
    directory: str
    file: str
    flags: tuple[str, ...]


@dataclass(frozen=True)
class Row:
    what: str
    against: str
    cost: Cost
    reference: Cost
    target: float | None = None

    def __str__(self) -> str:
        ratio = self.cost.seconds / self.reference.seconds
        target = "" if self.target is None else f"{self.target:g}, {'met' if ratio <= self.target else 'MISSED'}"
        cells = [
            self.what,
            self.against,
            f"{ratio:.3g} ({self.cost.seconds:.2f} s / {self.reference.seconds:.2f} s)",
            target,
            f"{self.cost.megabytes / self.reference.megabytes:.2f} ({self.cost.megabytes:.0f} MB)",
        ]
        return f"| {' | '.join(cells)} |"


def findings(output: str, directory: str = ".") -> set[tuple[Path, str, str]]:
    return {(Path(directory, file).resolve(), place, check) for file, place, check in FINDING.findall(output)}


class Bench:
    def __init__(self, runner: Path, databases: list[Path], scratch: Path, llvm_bin: Path | None) -> None:
        self.runner = runner
        self.databases = databases
        self.scratch = scratch
        major = re.findall(r"LLVM (\d+)", run([runner, "--version"]).output)[0]
        self.llvm_bin = llvm_bin or Path(f"/usr/lib/llvm-{major}/bin")
        self.units = [unit for number, database in enumerate(databases) for unit in self.translate(database, number)]
        # By what was run and on what, with an entry for each round.
        self.costs: defaultdict[str, defaultdict[object, list[Cost]]] = defaultdict(lambda: defaultdict(list))
        self.differences: set[str] = set()

    def translate(self, database: Path, number: int) -> list[Unit]:
        folder = self.scratch / f"database{number}"
        run([self.runner, "-p", database, f"--write-database={folder}"])
        entries = json.loads((folder / "compile_commands.json").read_text(errors="surrogateescape"))
        return [Unit(database, entry["directory"], entry["file"], tuple(entry["arguments"][1:-2])) for entry in entries]

    def record(self, name: str, subject: object, done: Run) -> str:
        self.costs[name][subject].append(done.cost)
        return done.output

    def clang(self, unit: Unit, *action: str) -> Run:
        return run([self.llvm_bin / "clang", *unit.flags, "-w", *action, unit.file], unit.directory)

    def tidy(self, unit: Unit, *options: str) -> Run:
        return run([self.llvm_bin / "clang-tidy", *options, unit.file, "--", *unit.flags, "-w"], unit.directory)

    def check(self, database: Path, *options: str) -> Run:
        command: list[str | Path] = [self.runner, "-p", database, ALL_CHECKS, f"--cache-dir={self.scratch / 'cache'}"]
        return run([*command, *options], fine=(0, 1))

    def measure_plugin(self) -> None:
        plugin = run([self.runner, "--print-plugin"]).output.strip()
        for unit in self.units:
            self.record("trivial", unit, self.tidy(unit, f"--config={{Checks: '-*,{TRIVIAL_CHECK}'}}"))
            output = self.record("plugin", unit, self.tidy(unit, f"--load={plugin}", ALL_CHECKS))
            # The plugin has the whole AST, so this shows that the runner loses nothing by what it skips.
            if findings(output, unit.directory) != findings(self.check(unit.database, unit.file).output):
                self.differences.add(f"the plugin and the runner disagree on {unit.file}")

    def measure_syntax(self, database: Path) -> None:
        for unit in self.units:
            if unit.database == database:
                self.record("syntax", unit, self.clang(unit, "-fsyntax-only"))

    def measure_runner(self) -> None:
        shutil.rmtree(self.scratch / "cache", ignore_errors=True)
        for database in self.databases:
            self.measure_syntax(database)
            cold = self.record("cold", database, self.check(database))
            if self.record("warm", database, self.check(database)) != cold:
                self.differences.add(f"cold and warm runs disagree on {database}")

    def measure_scaling(self, name: str, write: Callable[[Path, int], Path], size: int) -> None:
        for factor in (1, 10):
            folder = self.scratch / f"{name}{factor}"
            done = run(
                [self.runner, "--no-cache", "-p", folder if folder.exists() else write(folder, size * factor)],
                fine=(0, 1),
            )
            if len(findings(self.record(f"{name}{factor}", None, done))) != 1:
                self.differences.add(f"the generated program '{folder.name}' did not get exactly one finding")

    def measure_edit(self, size: int) -> None:
        folder = self.scratch / "edited"
        shutil.rmtree(folder, ignore_errors=True)
        command: list[str | Path] = [self.runner, "-p", scaling.many_units(folder, size), f"--cache-dir={folder}/cache"]
        cold = self.record("unedited", None, run(command, fine=(1,)))
        last = folder / f"{size - 1}.c"
        last.write_text(last.read_text().replace("cuCtxPopCurrent(0); return 2;", "return 2;", 1))
        if self.record("edited", None, run(command, fine=(1,))) == cold:
            self.differences.add("the run after an edit found nothing new")

    def measure_python(self, name: str, folder: Path, fine: tuple[int, ...]) -> None:
        self.record(f"parse {name}", None, run([sys.executable, "-I", "-c", PARSE_ALL, folder]))
        command: list[str | Path] = [self.runner, "--no-cache", f"--python={sys.executable}", folder]
        self.record(f"python {name}", None, run(command, fine=fine))

    def measure_analyzer(self) -> None:
        for unit in self.units:
            self.record("analyzer", unit, self.clang(unit, "--analyze", "-o", str(self.scratch / "report.plist")))
        if "syntax" not in self.costs:
            for database in self.databases:
                self.measure_syntax(database)

    def total(self, name: str) -> Cost:
        return total(map(best, self.costs[name].values()))

    def worst_unit(self) -> Row:
        rows = [
            Row(
                f"the same, on its worst unit ({Path(unit.file).name})",
                "the same",
                best(self.costs["plugin"][unit]),
                best(self.costs["trivial"][unit]),
                1.25,
            )
            for unit in self.units
        ]
        return max(rows, key=lambda row: row.cost.seconds / row.reference.seconds)

    def rows(self, folders: list[Path]) -> list[Row]:
        syntax, parse = "`clang -fsyntax-only`", "`ast.parse` of every file"
        table = [
            ("plugin", "trivial", "clang-tidy with all `cudactx-*` checks", "clang-tidy with one trivial check", 1.03),
            ("cold", "syntax", "`cudactx`, cold", syntax, 0.5),
            ("warm", "syntax", "`cudactx`, nothing changed", syntax, 0.05),
            ("units10", "units1", "`cudactx`, ten times as many units", "itself", 12),
            ("function10", "function1", "`cudactx`, a function ten times as long", "itself", 12),
            ("edited", "unedited", "`cudactx`, after an edit in one unit", "the cold run", 0.03),
            ("sharing10", "sharing1", "`cudactx`, ten times as many units that share inline functions", "itself", 12),
            ("python tree", "parse tree", "`cudactx`, a Python tree with little CUDA", parse, 0.5),
            *(
                (f"python {path}", f"parse {path}", f"`cudactx`, the Python of {path.name}", parse, 4)
                for path in folders
            ),
            ("analyzer", "syntax", "the Clang Static Analyzer", syntax, None),
        ]
        rows = [
            Row(what, against, self.total(name), self.total(reference), target)
            for name, reference, what, against, target in table
            if name in self.costs
        ]
        if "plugin" in self.costs:
            rows.insert(1, self.worst_unit())
        return rows


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("databases", nargs="*", type=Path, metavar="DATABASE", help="a compile database or its folder")
    parser.add_argument("--python", action="append", type=Path, default=[], metavar="FOLDER", help="a Python project")
    parser.add_argument("--runner", type=Path, default=Path(__file__).resolve().parents[2] / "build/bin/cudactx")
    parser.add_argument("--llvm-bin", type=Path, help="the folder with clang and clang-tidy (default: Debian's)")
    parser.add_argument("--only", action="append", choices=GROUPS, help="measure only this; may be repeated")
    parser.add_argument("--rounds", type=int, default=3, help="the best round counts; the analyzer gets one")
    parser.add_argument("--size", type=int, default=200, help="units of the smaller generated program")
    args = parser.parse_args()
    if args.rounds < 1 or args.size < 1:
        parser.error("--rounds and --size must be at least 1")
    if not args.databases and not set(args.only or GROUPS) <= {"scaling", "python"}:
        parser.error("these rows need a compile database")
    return args


def measure(args: argparse.Namespace, scratch: Path) -> Bench:
    bench = Bench(args.runner.resolve(), [path.resolve() for path in args.databases], scratch, args.llvm_bin)
    groups = args.only or GROUPS
    for number in range(args.rounds):
        print(f"round {number + 1} of {args.rounds}, on {len(bench.units)} units", file=sys.stderr)
        if "runner" in groups:
            bench.measure_runner()
        if "plugin" in groups:
            bench.measure_plugin()
        if "scaling" in groups:
            bench.measure_scaling("units", scaling.many_units, args.size)
            bench.measure_scaling("function", scaling.long_function, args.size * scaling.STEPS_IN_A_UNIT)
            bench.measure_edit(args.size * 3 // 2)
            bench.measure_scaling("sharing", scaling.sharing_units, max(args.size * 3 // 20, 1))
        if "python" in groups:
            tree = scratch / "tree"
            bench.measure_python("tree", tree if number else scaling.python_tree(tree, args.size * 4), fine=(1,))
            for folder in args.python:
                # A real project may have a file in Python 2.
                bench.measure_python(str(folder), folder, fine=(0, 1, 2))
    if "analyzer" in groups:
        bench.measure_analyzer()
    return bench


def main() -> int:
    args = parse_arguments()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            bench = measure(args, Path(scratch))
    except (CommandFailed, OSError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    print("| what | against | processor time | at most | peak memory |")
    print("| --- | --- | --- | --- | --- |")
    print(*bench.rows(args.python), sep="\n")
    for difference in sorted(bench.differences):
        print(f"error: {difference}", file=sys.stderr)
    return 1 if bench.differences else 0


if __name__ == "__main__":
    sys.exit(main())
