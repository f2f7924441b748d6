"""usage: commands.py WORD... [+ WORD...]...

Writes a compile database with these commands. The last word of each is its file.
"""

import json
import sys
from itertools import groupby
from pathlib import Path

commands = [list(words) for is_plus, words in groupby(sys.argv[1:], "+".__eq__) if not is_plus]
entries = [{"directory": str(Path.cwd()), "file": words[-1], "arguments": words} for words in commands]
Path("compile_commands.json").write_text(json.dumps(entries), encoding="utf-8")
