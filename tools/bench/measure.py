"""Runs a command, and measures its processor time and peak memory."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    """User and system time of a process and its children, and the peak memory of the largest of them."""

    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Run:
    cost: Cost
    output: str


class CommandFailed(Exception):
    """A failed run would pass for a fast one."""


def run(command: Sequence[str | Path], folder: str | Path = ".", fine: Sequence[int] = (0,)) -> Run:
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(words, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        text = output.read().decode(errors="replace")
        if process.returncode not in fine:
            said = (text + errors.read().decode(errors="replace"))[-2000:]
            raise CommandFailed(f"{shlex.join(words)}\nexited with {process.returncode}:\n{said}")
    return Run(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024), text)


def total(costs: Iterable[Cost]) -> Cost:
    """The cost of doing one after the other."""
    listed = list(costs)
    return Cost(sum(cost.seconds for cost in listed), max(cost.megabytes for cost in listed))


def best(costs: Iterable[Cost]) -> Cost:
    """Other work on the machine only ever adds time, so the least of several rounds is the truest."""
    return min(costs, key=lambda cost: cost.seconds)
