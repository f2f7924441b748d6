"""Lists the includes that go against the project's layers. usage: layering.py ROOT"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A layer may include itself and those of a lower rank.
RANKS = {
    "support": 0,
    "api": 1,
    "ir": 2,
    "lower": 3,
    "python": 3,
    "model": 3,
    "engine": 4,
    "contracts": 5,
    "rules": 6,
    "fix": 6,
    "tidy": 7,
}
EXCEPTIONS = {("fix", "rules/Report.h")}
INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)
VERSION_TEST = re.compile(r"^\s*#\s*(el)?if.*(LLVM|CLANG)_VERSION", re.MULTILINE)


def may_include(layer: str, header: str) -> bool:
    folder = header.partition("/")[0]
    if folder == "python":
        return layer == folder
    if folder in ("llvm", layer, "ParserScript.inc") or (layer, header) in EXCEPTIONS:
        return True
    if folder == "clang-tidy":
        return layer == "tidy"
    if folder == "clang":
        # Compat.h may need any header, and the lexer knows nothing of the AST.
        return layer in ("lower", "support", "tidy") or (
            layer == "fix" and header.startswith(("clang/Lex", "clang/Basic"))
        )
    return folder in RANKS and RANKS[folder] < RANKS[layer] and (folder != "lower" or layer == "tidy")


def breaches(root: Path) -> Iterator[str]:
    for path in sorted([*root.glob("checks/**/*"), *root.glob("tools/**/*")]):
        if path.suffix not in (".h", ".cpp", ".def"):
            continue
        name = path.relative_to(root)
        text = path.read_text()
        if name.parts[0] == "checks":
            layer = name.parts[1]
            yield from (
                f"{name} includes {header}" for header in INCLUDE.findall(text) if not may_include(layer, header)
            )
        if VERSION_TEST.search(text) and path.name != "Compat.h":
            yield f"{name} tests LLVM's version"


if __name__ == "__main__":
    found = list(breaches(Path(sys.argv[1])))
    for line in found:
        print(line)
    sys.exit(bool(found))
