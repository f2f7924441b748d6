"""The command line. Exits with 0 if every property holds, 1 if one does not, and 2 if it could not tell."""

import argparse
import shutil
import sys
from collections.abc import Sequence
from itertools import count, islice
from pathlib import Path

from .generate import generate, kind_of
from .properties import PROPERTIES, Bench, property_of
from .reduce import reduce
from .summary import Summary
from .tools import ToolError, Tools
from .tree import Kind, Program
from .trial import Failure, Trial
from .verdict import lines_of
from .write import write

BATCH = 200


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="oracle", description="Checks cudactx against generated programs.")
    parser.add_argument("--first", type=int, default=0, metavar="SEED", help="the first seed (default: 0)")
    parser.add_argument("--count", type=int, default=1, help="how many seeds (default: 1)")
    parser.add_argument("--kind", choices=[each.name.lower() for each in Kind], help="skip the seeds of other kinds")
    parser.add_argument("--print", action="store_true", help="only print the programs")
    parser.add_argument("--only", choices=PROPERTIES, action="append", help="test just this property")
    parser.add_argument("--reduce", action="store_true", help="write a small example of each way to fail")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder (default: build)")
    parser.add_argument("--llvm-bin", type=Path, default=Path("/usr/lib/llvm-22/bin"), help="the LLVM that it uses")
    parser.add_argument("--source", type=Path, default=Tools.source, help="its sources (default: this checkout)")
    parser.add_argument("--scratch", type=Path, help="where to work (default: oracle in the build folder)")
    arguments = parser.parse_args()
    if arguments.first < 0 or arguments.count < 1:
        parser.error("--first must be at least 0, and --count at least 1")
    return arguments


def write_example(bench: Bench, program: Program, failure: Failure, folder: Path) -> Path:
    """Reduces the program, and saves it with what went wrong. What it was turned into goes in a folder beside it."""

    def run(programs: Sequence[Program]) -> list[Trial]:
        return bench.run(programs, [property_of(failure)], failure.kind)

    (trial,) = run([reduce(program, lambda programs: [failure in each.failures for each in run(programs)])])
    lines = [f"{each.kind} {each.about}: {each.detail}" for each in trial.failures]
    lines += [f"the checks: line {each.line}: {each.message} [{each.check}]" for each in trial.findings]
    lines += [f"the model: {fault} at lines {at}" for fault, at in lines_of(trial.verdict.faults).items()]

    example = folder / f"{failure.kind}-{failure.about}-{program.seed}{trial.entry.source.suffix}"
    folder.mkdir(exist_ok=True)
    comments = "".join(f"// {line}".rstrip() + "\n" for line in lines)
    example.write_text(f"{trial.entry.source.text_with_client()}\n{comments}")
    if (made := trial.entry.file.with_suffix("")).exists():
        shutil.copytree(made, example.with_suffix(""), dirs_exist_ok=True)
    return example


def main() -> int:
    arguments = parse_arguments()
    wanted = (seed for seed in count(arguments.first) if arguments.kind in (None, kind_of(seed).name.lower()))
    seeds = list(islice(wanted, arguments.count))
    if arguments.print:
        print(*(write(generate(seed)).text_with_client() for seed in seeds), sep="\n", end="")
        return 0

    tools = Tools(arguments.llvm_bin, arguments.build.resolve(), arguments.source)
    tools.require_plugin()
    scratch = (arguments.scratch or tools.build / "oracle").resolve()
    scratch.mkdir(parents=True, exist_ok=True)
    bench = Bench(tools, scratch)
    summary = Summary(arguments.only or PROPERTIES)
    for start in range(0, len(seeds), BATCH):
        for trial in bench.run([generate(seed) for seed in seeds[start : start + BATCH]], summary.properties):
            summary.add(trial)
    print(*summary.lines(), sep="\n", flush=True)
    if arguments.reduce:
        for failure in sorted(summary.failures):
            example = write_example(bench, generate(summary.smallest_seed(failure)), failure, scratch / "examples")
            print(f"wrote {example}", flush=True)
    return 0 if summary.passed else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ToolError as error:
        print(f"oracle: {error}", file=sys.stderr)
        sys.exit(2)
