"""The command line. Exits with 0 if every property holds, 1 if one does not, and 2 if it could not tell."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from .batch import Model
from .generate import generate
from .properties import PROPERTIES, Bench, Failure
from .reduce import reduce
from .summary import Summary
from .tools import ToolError, Tools
from .tree import Program
from .variants import VARIANTS
from .write import write

BATCH = 200


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="oracle", description="Checks cudactx against generated programs.")
    parser.add_argument("--first", type=int, default=0, metavar="SEED", help="the first seed (default: 0)")
    parser.add_argument("--count", type=int, default=1, help="how many seeds (default: 1)")
    parser.add_argument("--print", action="store_true", help="only print the programs")
    parser.add_argument("--only", choices=PROPERTIES, action="append", help="test just this property")
    parser.add_argument("--reduce", action="store_true", help="write a small example of each way to fail")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder (default: build)")
    parser.add_argument("--llvm-bin", type=Path, default=Path("/usr/lib/llvm-22/bin"), help="the LLVM that it uses")
    parser.add_argument("--scratch", type=Path, help="where to work (default: oracle in the build folder)")
    arguments = parser.parse_args()
    if arguments.first < 0 or arguments.count < 1:
        parser.error("--first must be at least 0, and --count at least 1")
    return arguments


def write_example(bench: Bench, program: Program, failure: Failure, folder: Path) -> Path:
    """Reduces the program, and saves it with what it was turned into and what went wrong."""
    is_variant = failure.kind.startswith(tuple(VARIANTS))
    only = ["fixes" if failure.kind.startswith("fix-") else "variants" if is_variant else "warnings"]

    def still_fail(programs: Sequence[Program]) -> list[bool]:
        return [failure in trial.failures for trial in bench.run(programs, only)]

    (trial,) = bench.run([reduce(program, still_fail)], only)
    lines = [f"{each.kind} {each.about}: {each.detail}" for each in trial.failures]
    lines += [f"the checks: line {each.line}: {each.message} [{each.check}]" for each in trial.findings]
    lines += [f"the model: {fault} at lines {sorted(at)}" for fault, at in trial.verdict.faults.items()]
    for file in sorted(bench.folder.glob("0-fixed.*")) + sorted(bench.folder.glob("0/*.[ch]*")):
        lines += ["", f"{file.name}:", *file.read_text().splitlines()]

    folder.mkdir(exist_ok=True)
    example = folder / f"{failure.kind}-{failure.about}-{program.seed}{trial.entry.source.suffix}"
    example.write_text(trial.entry.source.text() + "\n" + "".join(f"// {line}".rstrip() + "\n" for line in lines))
    return example


def main() -> int:
    arguments = parse_arguments()
    seeds = range(arguments.first, arguments.first + arguments.count)
    if arguments.print:
        print(*(write(generate(seed)).text() for seed in seeds), sep="\n", end="")
        return 0

    tools = Tools(arguments.llvm_bin, arguments.build.resolve())
    tools.require_plugin()
    scratch = (arguments.scratch or tools.build / "oracle").resolve()
    scratch.mkdir(parents=True, exist_ok=True)
    bench = Bench(tools, Model(tools, scratch), scratch / "oracle-batch")
    summary = Summary()
    for start in range(0, len(seeds), BATCH):
        for trial in bench.run([generate(seed) for seed in seeds[start : start + BATCH]], arguments.only or PROPERTIES):
            summary.add(trial)
    print(*summary.lines(), sep="\n", flush=True)
    if arguments.reduce:
        for failure in summary.failures:
            example = write_example(bench, generate(summary.smallest_seed(failure)), failure, scratch / "examples")
            print(f"wrote {example}", flush=True)
    return 0 if summary.passed else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ToolError as error:
        print(f"oracle: {error}", file=sys.stderr)
        sys.exit(2)
