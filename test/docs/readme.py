"""Fails unless the warnings and the patches that a README shows are in the given output.

usage: readme.py README OUTPUT
"""

import re
import sys
from pathlib import Path


def squeezed(text: str) -> str:
    return " ".join(text.split())


def main(readme: str, output: str) -> int:
    def blocks(language: str) -> str:
        return "".join(re.findall(rf"^```{language}\n(.*?)^```$", readme, re.DOTALL | re.MULTILINE))

    def changes(patch: str) -> list[str]:
        return re.findall(r"^[-+](?![-+]).*", patch, re.MULTILINE)

    # A long warning goes on in an indented line.
    shown = [*re.split(r"\n(?! )", blocks("text").strip()), *changes(blocks("diff"))]
    problems = [f"not in the output: {squeezed(line)}" for line in shown if squeezed(line) not in squeezed(output)]
    problems += [f"not in the README: {line}" for line in changes(output) if line not in shown]
    print(*problems, sep="\n")
    return 1 if problems or not blocks("text") else 0


if __name__ == "__main__":
    sys.exit(main(*(Path(name).read_text() for name in sys.argv[1:3])))
