"""Prints the shell commands of a CI recipe: its literal blocks, but for the one that installs cudactx."""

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
        if "apt-get" not in commands:
            print(commands, end="")
