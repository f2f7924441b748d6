"""Tests the cases of heuristics.cpp, or that the lists of heuristics and limits are covered.

usage: heuristics.py run CASES SCRATCH CUDACTX [FLAG...]
       heuristics.py listed CASES SOURCE_ROOT
"""

import re
import subprocess
import sys
from pathlib import Path


def read_cases(path: Path) -> dict[str, str]:
    _, *parts = re.split(r"^//--- (\S+)\n", path.read_text(), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def run_case(name: str, code: str, scratch: Path, cudactx: str, flags: list[str]) -> list[str]:
    source = scratch / f"{name}.cpp"
    problems = []

    def expect(text: str, options: list[str], status: int, output: str, otherwise: str) -> None:
        source.write_text("#include <cuda.h>\n" + text)
        command = [cudactx, str(source), *options, "--", *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != status or output not in done.stdout:
            problems.append(f"{name}: {otherwise}\n{done.stdout}{done.stderr}")

    (line,) = (number for number, text in enumerate(code.splitlines(), 2) if text.endswith("// EXPLAIN"))
    expect(code, [], 0, "", "the case is not silent")
    expect(code, [f"--explain={source}:{line}"], 0, f"heuristic '{name}'", "--explain does not name it")
    ((old, new),) = re.findall(r"^// WARNS: `(.+)` as `(.*)`$", code, flags=re.MULTILINE)
    expect(code.replace(old, new), [], 1, "warning:", f"no warning with `{old}` as `{new}`")
    return problems


def compare(what: str, rows: set[str], found: set[str], where: str) -> list[str]:
    missing = [f"the {what} '{name}' is missing from {where}" for name in sorted(rows - found)]
    return missing + [f"{where} has '{name}', which is no {what}" for name in sorted(found - rows)]


def check_listed(cases: set[str], root: Path) -> list[str]:
    page = (root / "docs/heuristics.md").read_text()

    def documented(heading: str) -> dict[str, str]:
        section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
        return dict(re.findall(r"^\| `([a-z-]+)` \|(.*)", section, flags=re.MULTILINE))

    definitions = (root / "checks/model/Heuristics.def").read_text()
    heuristics = dict(re.findall(r'^HEURISTIC\((\w+),\s*"(.+?)"', definitions, flags=re.MULTILINE))
    rows = documented("Heuristics")
    problems = compare("heuristic", set(heuristics.values()), cases, "heuristics.cpp")
    problems += compare("heuristic", set(heuristics.values()), set(rows), "docs/heuristics.md")
    for key, words in re.findall(r'^WORDS\((\w+),\s*"(.+?)"', definitions, flags=re.MULTILINE):
        if f"Words: {', '.join(words.split())} |" not in rows.get(heuristics[key], ""):
            problems.append(f"docs/heuristics.md does not list the words of '{heuristics[key]}'")

    definitions = (root / "checks/model/Limits.def").read_text()
    limits = dict(re.findall(r'^LIMIT\(\w+,\s*"(.+?)",\s*(\d+)', definitions, flags=re.MULTILINE))
    rows = documented("Limits")
    problems += compare("limit", set(limits), set(rows), "docs/heuristics.md")
    for name, value in limits.items():
        if not rows.get(name, "").startswith(f" {int(value):,} |"):
            problems.append(f"docs/heuristics.md does not give {value} for '{name}'")
    return problems


def main() -> None:
    mode, path, folder, *command = sys.argv[1:]
    cases = read_cases(Path(path))
    if mode == "listed":
        problems = check_listed(set(cases), Path(folder))
    else:
        Path(folder).mkdir(parents=True, exist_ok=True)
        problems = []
        for name, code in cases.items():
            problems += run_case(name, code, Path(folder), command[0], command[1:])
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
