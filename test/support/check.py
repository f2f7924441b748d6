"""Runs one source file through the checks, for the lit substitutions.

usage: check.py [TOOLS] MODE FILE [--check-prefix=P] [--tidy-only] [OPTION...] [-- FLAG...]

warnings    The diagnostics match the file's CHECK lines, and there is no other warning.
update      The same, after the messages and notes in the CHECK lines are rewritten to match.
fix         A fixed copy matches the FIXED lines, compiles, and gets no warning.
unsafe-fix  --fix changes nothing, and --fix-notes makes edits that compile.
no-fix      There is a warning, and not even --fix-notes changes anything.

Each OPTION goes to clang-tidy and to the runner, which must agree with it.
LLVM's tools are taken from the PATH.
"""

import argparse
import difflib
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import messages

DIAGNOSTIC = re.compile(r"^(?:\S.*?:\d+:\d+: )?(?:warning|error|fatal error|note): .*$", re.MULTILINE)
DIRECTIVE = re.compile(r"^[ \t]*(?://|/\*) *[A-Z][A-Z0-9_-]*(?:\{LITERAL\})?:.*\n?", re.MULTILINE)
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


class Failure(Exception):
    """What was expected did not happen."""


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="surrogateescape")


def run(command: Sequence[str | Path], fine: Sequence[int] = (0,), stdin: str = "") -> str:
    """Returns the command's standard output."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words, input=stdin, capture_output=True, encoding="utf-8", errors="surrogateescape", check=False
    )
    if done.returncode not in fine:
        raise Failure(f"{shlex.join(words)}\nexited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def diagnostics(output: str) -> str:
    """Drops the quoted source lines, in which a CHECK comment would match itself."""
    return "".join(f"{line}\n" for line in DIAGNOSTIC.findall(output))


def require_same(plugin: str, runner: str) -> None:
    if plugin != runner:
        lines = difflib.unified_diff(plugin.splitlines(), runner.splitlines(), "plugin", "runner", lineterm="")
        raise Failure("the plugin and the runner disagree:\n" + "\n".join(lines))


def has_directive(path: Path, prefix: str) -> bool:
    return re.search(rf"(?://|/\*) *{re.escape(prefix)}(?:-[A-Z0-9-]+)?(?:\{{LITERAL\}})?:", read(path)) is not None


@dataclass(frozen=True)
class Program:
    """A source file and the flags that compile it."""

    source: Path
    flags: list[str]

    def include_folders(self) -> list[Path]:
        joined = [flag[2:] for flag in self.flags if flag.startswith("-I") and flag != "-I"]
        separate = [value for flag, value in zip(self.flags, self.flags[1:], strict=False) if flag == "-I"]
        return [Path(folder).resolve() for folder in joined + separate]

    def files(self) -> list[Path]:
        """The source and the test's own headers: all that a fix may edit."""
        found = [self.source]
        for path in found:
            for name in INCLUDE.findall(read(path)):
                headers = [(folder / name).resolve() for folder in [path.parent, *self.include_folders()]]
                found += [header for header in headers if header.is_file() and header not in found]
        return found

    def copy(self, root: Path) -> "Program":
        shutil.rmtree(root, ignore_errors=True)
        configurations = [path for path in [self.source.with_name(".clang-tidy")] if path.is_file()]
        for path in self.files() + configurations:
            mirror(path, root).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, mirror(path, root))
        includes = [f"-I{mirror(folder, root)}" for folder in self.include_folders()]
        return Program(mirror(self.source, root), includes + self.flags)


def mirror(path: Path, root: Path) -> Path:
    return root / path.relative_to(path.anchor)


@dataclass(frozen=True)
class Checker:
    plugin: Path
    runner: Path | None
    scratch: Path
    options: list[str]
    prefixes: list[str]

    def tidy(self, program: Program, *extra: str) -> str:
        tool: list[str | Path] = ["clang-tidy", f"--load={self.plugin}", "--header-filter=.*"]
        output = run([*tool, *self.options, *extra, program.source, "--", *program.flags])
        return diagnostics(output)

    def run_runner(self, runner: Path, program: Program, *extra: str) -> str:
        command: list[str | Path] = [runner, "--no-cache", *self.options, *extra, program.source]
        return diagnostics(run([*command, "--", *program.flags], fine=(0, 1)))

    def file_check(self, expected: Path, text: str, default_prefix: str, *extra: str) -> bool:
        """Returns whether the file had anything to check."""
        prefixes = [prefix for prefix in self.prefixes or [default_prefix] if has_directive(expected, prefix)]
        if prefixes:
            run(["FileCheck", expected, f"--check-prefixes={','.join(prefixes)}", "--allow-empty", *extra], stdin=text)
        return bool(prefixes)

    def warnings(self, program: Program) -> None:
        output = self.tidy(program)
        checked = self.file_check(program.source, output, "CHECK", "--implicit-check-not={{warning|error}}:")
        if output and not checked:
            raise Failure(f"expected silence, but got:\n{output}")
        if self.runner:
            require_same(output, self.run_runner(self.runner, program))

    def update(self, program: Program) -> None:
        if not self.prefixes and (problems := messages.update(program.source, self.tidy(program))):
            raise Failure("\n".join(f"{program.source}:{problem}" for problem in problems))
        self.warnings(program)

    def apply_fixes(self, program: Program, flag: str = "--fix") -> tuple[Program, list[Path]]:
        """Returns the fixed copy, and the original of each file that changed."""
        root = self.scratch / "plugin"
        fixed = program.copy(root)
        if "warning: " not in self.tidy(fixed, flag):
            raise Failure("expected a warning, but there was none")
        if self.runner:
            other = self.scratch / "runner"
            self.run_runner(self.runner, program.copy(other), flag)
            for path in program.files():
                require_same(read(mirror(path, root)), read(mirror(path, other)))
        return fixed, [path for path in program.files() if path.read_bytes() != mirror(path, root).read_bytes()]

    def fixed_text(self, path: Path) -> str:
        return DIRECTIVE.sub("", read(mirror(path, self.scratch / "plugin")))

    def fix(self, program: Program) -> None:
        fixed, changed = self.apply_fixes(program)
        if not changed:
            raise Failure("expected a fix, but nothing changed")
        checked = [self.file_check(path, self.fixed_text(path), "FIXED") for path in program.files()]
        if not any(checked):
            raise Failure("the test has no FIXED lines; the result is:\n" + self.fixed_text(changed[0]))
        run(["clang", "-c", fixed.source, "-o", self.scratch / "fixed.o", *fixed.flags])
        if left := self.tidy(fixed):
            raise Failure(f"the fixed program still gets:\n{left}")

    def unsafe_fix(self, program: Program) -> None:
        self.no_fix(program, "--fix")
        fixed, changed = self.apply_fixes(program, "--fix-notes")
        if not changed:
            raise Failure("expected an unsafe fix, but nothing changed")
        run(["clang", "-fsyntax-only", fixed.source, *fixed.flags])

    def no_fix(self, program: Program, flag: str = "--fix-notes") -> None:
        _, changed = self.apply_fixes(program, flag)
        if changed:
            raise Failure(f"expected no fix, but {changed[0].name} became:\n{self.fixed_text(changed[0])}")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    for tool in ("--plugin", "--scratch"):
        parser.add_argument(tool, type=Path, required=True)
    parser.add_argument("--cuda-flags", type=shlex.split, required=True)
    parser.add_argument("--cu-flags", type=shlex.split, required=True)
    parser.add_argument("--runner", type=Path)
    parser.add_argument("--tidy-only", action="store_true")
    parser.add_argument("--check-prefix", "--check-prefixes", default="")
    parser.add_argument("--checks", "-checks", default="")
    parser.add_argument("mode", choices=["warnings", "update", "fix", "unsafe-fix", "no-fix"])
    parser.add_argument("source", type=Path)
    split = argv.index("--") if "--" in argv else len(argv)
    args, options = parser.parse_known_args(argv[:split])

    source = args.source.resolve()
    standard = "-std=c11" if source.suffix == ".c" else "-std=c++17"
    toolkit = args.cu_flags if source.suffix == ".cu" else args.cuda_flags
    program = Program(source, [standard, *toolkit, *argv[split + 1 :]])
    checker = Checker(
        plugin=args.plugin,
        runner=None if args.tidy_only else args.runner,
        scratch=args.scratch.resolve(),
        options=[f"--checks=-*,cudactx-*,{args.checks}".rstrip(","), *options],
        prefixes=[prefix for prefix in args.check_prefix.split(",") if prefix],
    )
    try:
        getattr(checker, args.mode.replace("-", "_"))(program)
    except Failure as failure:
        sys.stderr.buffer.write(f"{failure}\n".encode(errors="surrogateescape"))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
