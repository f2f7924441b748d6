"""Prints the model's verdict on C++ programs whose routine is run_0, and what the properties make of some warnings.

A line that ends in `// warn: CHECK` stands for a warning of that check. A program has two devices if its name says
"device", and a hidden main if there is a file like it with the suffix .client.
"""

import argparse
import re
from pathlib import Path

from oracle.batch import Entry, Model
from oracle.generate import generate
from oracle.source import Source
from oracle.tools import Tools
from oracle.trial import Trial
from oracle.truth import check_warnings
from oracle.verdict import Finding, lines_of

parser = argparse.ArgumentParser()
parser.add_argument("--build", type=Path)
parser.add_argument("--llvm-bin", type=Path)
parser.add_argument("folder", type=Path)
arguments = parser.parse_args()


def entry_for(file: Path) -> Entry:
    source = Source(0, is_cpp=True, has_main="int main" in file.read_text(), has_two_devices="device" in file.name)
    if (client := file.with_suffix(".client")).exists():
        source.client = client.read_text().splitlines()
    return Entry(source, file)


entries = [entry_for(file) for file in sorted(arguments.folder.glob("*-*.cpp"))]
model = Model(Tools(arguments.llvm_bin, arguments.build), arguments.folder)
for entry, verdict in zip(entries, model.judge(arguments.folder, entries), strict=True):
    lines = enumerate(entry.file.read_text().splitlines(), 1)
    findings = [Finding(number, mark[1]) for number, line in lines if (mark := re.search(r"// warn: (\S+)", line))]
    trial = Trial(generate(0), entry, verdict, findings)
    check_warnings(trial)
    faults, latent = lines_of(verdict.faults), lines_of(verdict.latent)
    latent = {fault: lines for fault, lines in latent.items() if lines != faults.get(fault)}
    print(f"{entry.file.stem}: paths={verdict.paths} {faults} {latent} {[each.kind for each in trial.failures]}")
