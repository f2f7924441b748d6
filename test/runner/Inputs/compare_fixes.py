"""usage: compare_fixes.py ORIGINALS JSON SARIF

Applies the first fix of each report to the originals, and requires the files that the report points to.
"""

import json
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

originals = Path(sys.argv[1])
edits = json.loads(Path(sys.argv[2]).read_text())["findings"][0]["fix"]["edits"]
run = json.loads(Path(sys.argv[3]).read_text())["runs"][0]
changes = run["results"][0]["fixes"][0]["artifactChanges"]
assert len(changes) == len({edit["file"] for edit in edits}) > 0

for path in {Path(edit["file"]) for edit in edits}:
    data = (originals / path.name).read_bytes()
    for edit in sorted(edits, key=lambda edit: edit["offset"])[::-1]:
        if Path(edit["file"]) == path:
            data = data[: edit["offset"]] + edit["text"].encode() + data[edit["offset"] + edit["length"] :]
    assert data == path.read_bytes(), path

for change in changes:
    path = Path(unquote(urlparse(run["originalUriBaseIds"]["SRCROOT"]["uri"] + change["artifactLocation"]["uri"]).path))
    text = (originals / path.name).read_text(encoding="utf-8")
    lines = text.splitlines(keepends=True)
    for replacement in reversed(change["replacements"]):
        region = replacement["deletedRegion"]
        start, end = (
            len("".join(lines[: region[f"{side}Line"] - 1])) + region[f"{side}Column"] - 1 for side in ("start", "end")
        )
        text = text[:start] + replacement["insertedContent"]["text"] + text[end:]
    assert text == path.read_text(encoding="utf-8"), path
