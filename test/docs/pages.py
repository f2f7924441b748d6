"""Fails unless each check has a page that shows its two examples exactly as their files have them.

usage: pages.py ROOT
"""

import re
import sys
from pathlib import Path


def problems(docs: Path, name: str) -> list[str]:
    page = docs / f"checks/{name}.md"
    if not page.is_file():
        return [f"{name} has no page"]
    shown = re.findall(r"^```\w+\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)
    examples = [*docs.glob(f"examples/{name}.bad.*"), *docs.glob(f"examples/{name}.good.*")]
    if len(examples) != 2:
        return [f"{name} needs one bad and one good example"]
    return [f"{page.name} does not show {file.name} as it is" for file in examples if file.read_text() not in shown]


def main(root: Path) -> int:
    names = re.findall(r'"cudactx-([a-z-]+)"', (root / "checks/support/Checks.def").read_text())
    found = [problem for name in names for problem in problems(root / "docs", name)]
    print(*found, f"{len(names)} checks, {len(found)} problems", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
