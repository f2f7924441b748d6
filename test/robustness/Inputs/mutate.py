"""Damages the project's test programs as an editor would, and checks that the command neither crashes nor hangs.

usage: mutate.py FIRST_SEED COUNT SOURCE_ROOT SCRATCH COMMAND...
In COMMAND, {} stands for the damaged file. A file on which it fails is kept in SCRATCH.
"""

import random
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

# Far beyond what any of these files needs: it tells a hang from a slow machine.
HANG_SECONDS = 300
TOKEN = re.compile(r"\w+|\s+|.", re.S)
TYPED = ["(", ")", "{", "}", ";", ",", "&", "*", "::", "~", "goto ", "return ", "throw ", "try ", "[&]", "if (", "."]

Tokens = list[str]


def truncate(tokens: Tokens, at: int, dice: random.Random) -> None:
    del tokens[max(at, 1) :]


def delete(tokens: Tokens, at: int, dice: random.Random) -> None:
    del tokens[at : at + dice.choice([1, 1, 3, 20])]


def half_type(tokens: Tokens, at: int, dice: random.Random) -> None:
    tokens[at] = tokens[at][: len(tokens[at]) // 2]


def insert(tokens: Tokens, at: int, dice: random.Random) -> None:
    tokens.insert(at, dice.choice(TYPED))


def swap_word(tokens: Tokens, at: int, dice: random.Random) -> None:
    """This and the next often leave code that compiles, and so reach the analysis itself."""
    words = [index for index, token in enumerate(tokens) if token.isidentifier()] or [at]
    tokens[dice.choice(words)] = tokens[dice.choice(words)]


def move_line(tokens: Tokens, at: int, dice: random.Random) -> None:
    lines = "".join(tokens).splitlines(keepends=True)
    index = dice.randrange(len(lines))
    line = lines[index] if dice.random() < 0.5 else lines.pop(index)
    lines.insert(max(0, index + dice.randint(-5, 5)), line)
    tokens[:] = TOKEN.findall("".join(lines))


EDITS: list[Callable[[Tokens, int, random.Random], None]] = [truncate, delete, half_type, insert, swap_word, move_line]


def damaged(text: str, dice: random.Random) -> str:
    """The includes are left alone, since a file without them has nothing to check."""
    lines = [line for line in text.splitlines(keepends=True) if not line.lstrip().startswith("//")]
    includes = [line for line in lines if line.startswith("#include")]
    tokens = TOKEN.findall("".join(line for line in lines if line not in includes))
    for _ in range(dice.randint(1, 3)):
        if "".join(tokens):
            dice.choice(EDITS)(tokens, dice.randrange(len(tokens)), dice)
    return "".join(includes + tokens)


def is_single_program(file: Path) -> bool:
    text = file.read_text(errors="replace")
    return "#include <cu" in text and '#include "' not in text and "split-file" not in text


def trouble(command: list[str]) -> str:
    try:
        done = subprocess.run(command, capture_output=True, timeout=HANG_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return "hung"
    crashed = done.returncode not in (0, 1, 2) or re.search(
        rb"Stack dump|Sanitizer|runtime error:|crashed", done.stderr
    )
    return f"crashed with status {done.returncode}" if crashed else ""


def main(first: str, count: str, root: str, scratch: str, *command: str) -> int:
    folders = (Path(root, "test"), Path(root, "docs/examples"))
    files = [file for folder in folders for file in sorted(folder.rglob("*")) if file.suffix in (".c", ".cpp")]
    programs = list(filter(is_single_program, files))
    Path(scratch).mkdir(parents=True, exist_ok=True)
    failures = 0
    for seed in range(int(first), int(first) + int(count)):
        dice = random.Random(seed)
        original = dice.choice(programs)
        mutant = Path(scratch, f"{seed}-{original.name}")
        mutant.write_text(damaged(original.read_text(errors="replace"), dice))
        if problem := trouble([str(mutant) if word == "{}" else word for word in command]):
            print(f"{mutant}: {problem}", flush=True)
            failures += 1
        else:
            mutant.unlink()
    print(f"{count} damaged files, {failures} crashes or hangs")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
