"""Rewrites the messages and notes in a test's CHECK lines after a change of wording."""

import re
from dataclasses import dataclass, field
from pathlib import Path

CHECK = re.compile(r"\s*// CHECK(?:-NEXT)?: ")
EXPECTED = re.compile(r"\[\[@LINE([-+]\d+)\]\].* warning: .*\[(cudactx-[a-z-]+)\]")
DIAGNOSTIC = re.compile(r"(.*?):(\d+):(\d+): (.*)")


@dataclass
class Finding:
    line: int
    check: str
    diagnostics: list[re.Match[str]] = field(default_factory=list)


def findings(output: str) -> list[Finding]:
    found: list[Finding] = []
    for diagnostic in filter(None, map(DIAGNOSTIC.fullmatch, output.splitlines())):
        if not diagnostic[4].startswith("note: "):
            found.append(Finding(int(diagnostic[2]), diagnostic[4].rpartition("[")[2].rstrip("]")))
        found[-1].diagnostics.append(diagnostic)
    return found


def differences(lines: list[str], found: list[Finding]) -> list[str]:
    matches = [(number, EXPECTED.search(line)) for number, line in enumerate(lines, 1) if CHECK.match(line)]
    expected = [(number + int(match[1]), match[2]) for number, match in matches if match]
    unexpected = []
    for finding in found:
        if (finding.line, finding.check) in expected:
            expected.remove((finding.line, finding.check))
        else:
            unexpected.append(f"{finding.line}: unexpected {finding.diagnostics[0][4]}")
    return unexpected + [f"{line}: no warning from {name}" for line, name in expected]


def rewrite(source: Path, lines: list[str], found: list[Finding]) -> list[str]:
    """Puts each finding's CHECK lines under the line that it is on."""
    layout: list[str | tuple[str, re.Match[str]]] = []
    moved = {}
    for number, line in enumerate(lines, 1):
        if CHECK.match(line):
            continue
        layout.append(line)
        moved[number] = len(layout)
        indent = line[: len(line) - len(line.lstrip())]
        layout += [(indent, d) for finding in found if finding.line == number for d in finding.diagnostics]

    def directive(number: int, indent: str, diagnostic: re.Match[str]) -> str:
        path, line, column, message = diagnostic.groups()
        place = f":[[@LINE{moved[int(line)] - number:+}]]" if Path(path) == source else f"{Path(path).name}:{line}"
        return f"{indent}// CHECK{'-NEXT' if message.startswith('note: ') else ''}: {place}:{column}: {message}"

    return [item if isinstance(item, str) else directive(number, *item) for number, item in enumerate(layout, 1)]


def update(source: Path, output: str) -> list[str]:
    """Leaves the test alone, and returns why, unless the checks that it expects warn on the lines that it expects."""
    lines = source.read_text(encoding="utf-8").splitlines()
    found = findings(output)
    problems = differences(lines, found)
    if found and not problems:
        source.write_text("".join(f"{line}\n" for line in rewrite(source, lines, found)), encoding="utf-8")
    return problems
