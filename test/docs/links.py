"""Fails if the manual links to a file or a heading that does not exist, or if a list of the checks lacks one.

usage: links.py ROOT
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LISTS_OF_CHECKS = ("README.md", "docs/symptoms.md")


def prose(page: Path) -> str:
    return re.sub(r"^ *```.*?^ *```$", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for text, link in re.findall(r"\[([^][]*)\]\((?!https?:)([^)\s]+)\)", prose(page)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        named = re.fullmatch(r"`(?:cudactx-)?([a-z-]+)`", text)
        if not target.exists():
            yield f"{page.name}: there is no file '{file}'"
        elif anchor and anchor not in anchors(target):
            yield f"{page.name}: there is no heading '{link}'"
        elif named and "checks/" in file and named[1] != target.stem:
            yield f"{page.name}: '{named[1]}' links to '{file}'"


def unlisted_checks(root: Path) -> Iterator[str]:
    for name in re.findall(r'"cudactx-([a-z-]+)"', (root / "checks/support/Checks.def").read_text()):
        for page in LISTS_OF_CHECKS:
            if f"checks/{name}.md" not in (root / page).read_text():
                yield f"{page} lacks '{name}'"


def main(root: Path) -> int:
    pages = [root / "README.md", *sorted(root.glob("docs/**/*.md"))]
    found = [*(problem for page in pages for problem in broken_links(page)), *unlisted_checks(root)]
    print(*found, f"{len(found)} problems", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
