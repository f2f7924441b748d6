"""Finds the compiler and the checkers, and runs them."""

import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .verdict import Edit, Finding

HOME = Path(__file__).resolve().parent
INCLUDE = f"-I{HOME / 'include'}"
# With no system headers to find, the compiler need not look for a GCC installation.
CHECK_FLAGS = [INCLUDE, "-w", "-nostdinc", "--target=x86_64-unknown-none-elf"]
WARNING = re.compile(r"^(.+?):(\d+):\d+: warning: (.*) \[cudactx-([a-z-]+)\]$", re.M)
ERROR = re.compile(r"^(.+?):(\d+):\d+: (?:fatal )?error: (.*)$", re.M)

Findings = dict[Path, list[Finding]]


class ToolError(Exception):
    """A tool is missing, crashed, hung or refused its input."""


def execute(command: Sequence[object], succeeds_with: Iterable[int], input: str = "") -> tuple[str, str]:
    """Returns the output and the error output."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, input=input, capture_output=True, text=True, timeout=600, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ToolError(f"could not run {words[0]}: {error}") from error
    if done.returncode not in succeeds_with:
        raise ToolError(f"{words[0]} ended with status {done.returncode}:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout, done.stderr


def run(command: Sequence[object], succeeds_with: Iterable[int] = (0,), input: str = "") -> str:
    return execute(command, succeeds_with, input)[0]


def parse_findings(output: str) -> Findings:
    """A compiler error is a finding too, of a check that nothing bears out."""
    found: Findings = defaultdict(list)
    for file, line, message, check in WARNING.findall(output):
        found[Path(file)].append(Finding(int(line), check, message, Path(file)))
    for file, line, message in ERROR.findall(output):
        found[Path(file)].append(Finding(int(line), "error", message, Path(file)))
    return found


def parse_json(finding: dict[str, Any]) -> Finding:
    edits = finding["fix"]["edits"] if finding["fix"] else []
    return Finding(
        finding["line"],
        finding["check"].removeprefix("cudactx-"),
        finding["message"],
        Path(finding["file"]),
        finding["column"],
        tuple((note["line"], note["column"], note["message"]) for note in finding["notes"]),
        tuple(Edit(edit["offset"], edit["length"], edit["text"]) for edit in edits),
        finding["needsFailure"],
        finding.get("grade", ""),
    )


@dataclass(frozen=True)
class Output:
    findings: list[Finding]
    log: str


@dataclass(frozen=True)
class Configuration:
    checks: str = "-*,cudactx-*"
    only_hazards: bool = False
    ignore_error_paths: bool = False

    @property
    def flag(self) -> str:
        options = {
            "cudactx-runtime-mixing.OnlyHazards": self.only_hazards,
            "cudactx.IgnoreErrorPaths": self.ignore_error_paths,
        }
        return f"--config={json.dumps({'Checks': self.checks, 'CheckOptions': options})}"


@dataclass(frozen=True)
class Tools:
    llvm_bin: Path
    build: Path
    source: Path = HOME.parents[1]

    def definitions(self, name: str) -> str:
        """One of the analysis's own lists."""
        try:
            return (self.source / "checks/model" / name).read_text()
        except OSError as error:
            raise ToolError(f"could not read {name}: {error}") from error

    @property
    def clang_tidy(self) -> list[object]:
        return [self.llvm_bin / "clang-tidy", f"--load={self.build / 'lib/libcudactx.so'}"]

    def require_plugin(self) -> None:
        if "cudactx-push-pop" not in run([*self.clang_tidy, "--checks=cudactx-*", "--list-checks"], (0, 1)):
            raise ToolError(f"clang-tidy could not load the plugin from {self.build}: build it, or give --build")

    def tidy(self, files: Sequence[Path], only_hazards: bool = False, fix: str = "") -> Findings:
        """Each file is a unit of its own, so one run of clang-tidy can take many programs."""
        if not files:
            return defaultdict(list)
        command = [*self.clang_tidy, "--quiet", Configuration(only_hazards=only_hazards).flag, *fix.split()]
        output = run([*command, *files, "--", *CHECK_FLAGS], (0, 1))
        return parse_findings(output)

    def runner(
        self,
        units: Sequence[Path],
        flags: Sequence[str] = (),
        configuration: Configuration | None = None,
        cache: Path | None = None,
    ) -> Output:
        """Checks the units as a whole."""
        options = [
            f"--cache-dir={cache}" if cache else "--no-cache",
            "-j1",
            "--format=json",
            (configuration or Configuration()).flag,
            *flags,
        ]
        output, log = execute([self.build / "bin/cudactx", *options, *units, "--", *CHECK_FLAGS], (0, 1))
        return Output([parse_json(each) for each in json.loads(output)["findings"]], log)
