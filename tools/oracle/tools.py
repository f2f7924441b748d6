"""Finds the compiler and the checkers, and runs them."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .verdict import Finding

HOME = Path(__file__).resolve().parent
INCLUDE = f"-I{HOME / 'include'}"
# With no system headers to find, the compiler need not look for a GCC installation.
CHECK_FLAGS = [INCLUDE, "-w", "-nostdinc", "--target=x86_64-unknown-none-elf"]
WARNING = re.compile(r"^(.+?):(\d+):\d+: warning: (.*) \[cudactx-([a-z-]+)\]$", re.M)
ERROR = re.compile(r"^(.+?):(\d+):\d+: (?:fatal )?error: (.*)$", re.M)

Findings = dict[Path, list[Finding]]


class ToolError(Exception):
    """A tool is missing, crashed, hung or refused its input."""


def run(command: Sequence[object], succeeds_with: Iterable[int] = (0,), input: str = "") -> str:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, input=input, capture_output=True, text=True, timeout=600, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ToolError(f"could not run {words[0]}: {error}") from error
    if done.returncode not in succeeds_with:
        raise ToolError(f"{words[0]} ended with status {done.returncode}:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout


def parse_findings(output: str) -> Findings:
    """A compiler error is a finding too, of a check that nothing bears out."""
    found: Findings = defaultdict(list)
    for file, line, message, check in WARNING.findall(output):
        found[Path(file)].append(Finding(int(line), check, message))
    for file, line, message in ERROR.findall(output):
        found[Path(file)].append(Finding(int(line), "error", message))
    return found


def configuration(only_hazards: bool) -> str:
    options = f"cudactx-runtime-mixing.OnlyHazards: {str(only_hazards).lower()}"
    return f"{{Checks: '-*,cudactx-*', CheckOptions: {{{options}}}}}"


@dataclass(frozen=True)
class Tools:
    llvm_bin: Path
    build: Path

    @property
    def clang_tidy(self) -> list[object]:
        return [self.llvm_bin / "clang-tidy", f"--load={self.build / 'lib/libcudactx.so'}"]

    def require_plugin(self) -> None:
        if "cudactx-push-pop" not in run([*self.clang_tidy, "--checks=cudactx-*", "--list-checks"], (0, 1)):
            raise ToolError(f"clang-tidy could not load the plugin from {self.build}: build it, or give --build")

    def tidy(self, files: Sequence[Path], only_hazards: bool = True, fix: bool = False) -> Findings:
        """Each file is a unit of its own, so one run of clang-tidy can take many programs."""
        if not files:
            return defaultdict(list)
        command = [*self.clang_tidy, "--quiet", f"--config={configuration(only_hazards)}", *(["--fix"] if fix else [])]
        output = run([*command, *files, "--", *CHECK_FLAGS], (0, 1))
        return parse_findings(output)

    def runner(self, folder: Path, units: Sequence[Path]) -> Findings:
        """Checks the units as a whole."""
        (folder / ".clang-tidy").write_text(configuration(only_hazards=True))
        command = [self.build / "bin/cudactx", "--no-cache", "-j1", *units, "--", *CHECK_FLAGS]
        return parse_findings(run(command, (0, 1)))
