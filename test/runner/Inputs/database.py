"""usage: database.py [FLAG...] -- FOLDER [FLAG...]

Writes a compile database for the C and C++ sources in and below the folder.
"""

import json
import sys
from pathlib import Path

split = sys.argv.index("--")
folder = Path(sys.argv[split + 1]).resolve()
flags = sys.argv[split + 2 :] + sys.argv[1:split]
compilers = {".c": "cc", ".cpp": "c++"}
entries = [
    {"directory": str(folder), "file": name, "arguments": [compilers[path.suffix], *flags, "-c", name]}
    for path in sorted(folder.rglob("*"))
    if path.suffix in compilers and (name := str(path.relative_to(folder)))
]
text = json.dumps(entries, indent=1, ensure_ascii=False)
(folder / "compile_commands.json").write_text(text, encoding="utf-8", errors="surrogateescape")
