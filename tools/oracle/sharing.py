"""The property `sharing`: a program that can tell the primary context from a created one gets no safe conversion."""

import random
import re
from collections.abc import Sequence

from .batch import Entry, Model
from .fixes import mark_added_waits
from .source import Source
from .statements import Node, blocks_in, rewritten
from .tools import Tools
from .trial import Trial

OBSERVERS = {
    "identity": "{ CUcontext now = NULL; cuCtxGetCurrent(&now); observe(now == callers_context); }",
    "limit": "cuCtxSetLimit(0, 4096);",
    "variable": "{ int seen = 0; cudaMemcpyFromSymbol(&seen, kernel, 4, 0, 0); observe(seen);"
    " cudaMemcpyToSymbol(kernel, settings, 4, 0, 0); }",
    "registration": "observe(cuMemHostRegister(settings, 64, 0));",
    "memory": "{ CUdeviceptr lost; size_t pitch; cuMemAllocPitch(&lost, &pitch, 64, 1, 4); }",
    "wait": "cuMemcpyDtoHAsync(&host_word, 64, 4, NULL);",
    "flags": "cuDevicePrimaryCtxSetFlags(0, 1);",
}
WORK = re.compile(r"\b(?:cudaMalloc|cudaMemset|cufftPlan1d|cufftExecC2C|cuCtxSynchronize)\(")


def observed(source: Source, name: str) -> str:
    """The program, with the observer before one statement that does work."""

    def rewrite(functions: list[Node]) -> None:
        blocks = [block for function in functions for block in blocks_in(function)]
        places = [(block, index) for block in blocks for index, node in enumerate(block) if WORK.search(node.text)]
        block, index = random.Random(f"{name} {source.seed}").choice(places)
        block.insert(index, Node(0, OBSERVERS[name]))

    text = "".join(f"{line}\n" for _, line in rewritten(source, rewrite))
    return re.sub(r"(cuCtxCreate\([^,]*, NULL), 0,", r"\1, 4,", text) if name == "flags" else text


def check_sharing(tools: Tools, model: Model, trials: Sequence[Trial]) -> None:
    """Only correct programs are tried, since mending a fault may rightly change what an observer sees."""
    chosen = [each for each in trials if each.entry.source.creates_and_uses_runtime and not each.verdict.faults]
    for name in OBSERVERS if chosen else ():
        texts = [observed(trial.entry.source, name) for trial in chosen]
        copies: dict[str, list[Entry]] = {}
        for stage in ("before", "safe", "unsafe"):
            copies[stage] = [Entry(t.entry.source, t.folder(f"{name}-{stage}") / t.entry.file.name) for t in chosen]
            for copy, text in zip(copies[stage], texts, strict=True):
                copy.file.write_text(text)
        tools.tidy([copy.file for copy in copies["safe"]], fix="--fix")
        tools.tidy([copy.file for copy in copies["unsafe"]], fix="--fix-notes")
        for stage in ("safe", "unsafe"):
            for copy, text in zip(copies[stage], texts, strict=True):
                mark_added_waits(text, copy.file)
        folder = trials[0].entry.file.parent
        before, safe, unsafe = (model.judge(folder, each) for each in copies.values())
        for index, trial in enumerate(chosen):
            trial.counts["observed"] += 1
            trial.counts["observed and fixed"] += copies["safe"][index].file.read_text() != texts[index]
            trial.counts["sharing shows"] += not before[index].behaviours <= unsafe[index].behaviours
            if not before[index].faults and not before[index].behaviours <= safe[index].behaviours:
                trial.fail("sharing-shows", name)
