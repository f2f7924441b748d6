"""Prints the shell commands of a CI recipe, which are its literal blocks.

usage: recipe.py RECIPE [--install]

Without --install, it leaves out the blocks that install cudactx.
"""

import re
import sys
import textwrap
from pathlib import Path

BLOCK = re.compile(r"^( *)(?:run:|-) \|\n((?:\1 +.*\n)+)", re.MULTILINE)

if __name__ == "__main__":
    print("set -e")
    for _, block in BLOCK.findall(Path(sys.argv[1]).read_text()):
        commands = textwrap.dedent(block)
        if "$SHARD" in commands:
            commands = f"for SHARD in 1 2 3 4; do\n{commands}done\n"
        if "$GITHUB_PATH" in commands:
            # What GitHub does between two steps.
            commands += 'PATH=$(tail -n 1 "$GITHUB_PATH"):$PATH\n'
        if "-m venv" not in commands or "--install" in sys.argv:
            print(commands, end="")
