"""Runs the examples of docs/examples on a GPU, to show that the warnings are true and the fixes work.

  suite.py prepare FOLDER --clang-tidy TOOL --plugin FILE --cuda ROOT
  suite.py run FOLDER [--nvcc TOOL]
  suite.py probe

`prepare` needs Clang and no GPU: it copies the examples to FOLDER, adds a fixed copy of each fixable one, and adds
this script. `run` needs only nvcc, Python and a GPU, so the folder can be taken to another machine. With no GPU it
fails. A program that needs more GPUs than there are is only compiled, and is reported as unsupported.
`probe` exits with 0 if there is a GPU.
"""

import argparse
import ctypes
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Example:
    """Patterns for the outcome of a program, which is its output followed by how it ended."""

    bad: str
    good: str = "done"
    fixable: bool = False
    gpus: int = 1


EXAMPLES = {
    "runtime-mixing": Example("threshold is 0; exit 1", "threshold is 42", fixable=True),
    "retain-release": Example("still held; exit 1", "is gone", fixable=True),
    "destroy-in-destructor": Example(r"DeviceToHost\): error 1; exit 1", "the last bin is 1", fixable=True),
    "destroy-unowned": Example(r"cuCtxDestroy.*: error 201; exit 1", fixable=True),
    "push-pop": Example("the stack is not empty; exit 1", "the stack is empty", fixable=True),
    # The behaviour is undefined: a crash, or an error.
    "use-after-destroy": Example(r"SIGSEGV|SIGABRT|cuStreamDestroy.*: error"),
    "context-leak": Example("memory was lost; exit 1", "nothing was lost"),
    "device-reset": Example(r"cudaMemset\(weights.*: error 1; exit 1"),
    "no-current-context": Example(r"cuMemAlloc.*: error 201; exit 1", fixable=True),
    "cross-context": Example(r"cuEventRecord.*: error 400; exit 1"),
    "static-destructor": Example("SIGABRT"),
    "requires-primary": Example(r"cuEventRecord.*: error 400; exit 1"),
    # NVIDIA's guide says that the launch fails, but not with which error.
    "wrong-device": Example(r"cudaGetLastError.*: error \d+; exit 1", gpus=2),
    "device-not-restored": Example("device 1 is current; exit 1", "device 0 is current", gpus=2),
    "stray-context": Example("device 0 has a context; exit 1", "device 0 has no context"),
    "fork-after-init": Example(r"cudaSetDevice.*: error 3; exit 1"),
    "call-in-callback": Example("upload.freed: error 800; exit 1"),
}


def expectations() -> dict[str, str]:
    """The pattern for each program, by its file's name less the extension."""
    patterns = {}
    for name, example in EXAMPLES.items():
        patterns[f"{name}.bad"] = example.bad
        for kind in ("good", "fixed") if example.fixable else ("good",):
            patterns[f"{name}.{kind}"] = f"{example.good}; exit 0$"
    return patterns


def find_source(folder: Path, program: str) -> Path:
    sources = list(folder.glob(f"{program}.c*"))
    if len(sources) != 1:
        sys.exit(f"error: expected one source for '{program}' in {folder}, but found {len(sources)}")
    return sources[0]


def prepare(folder: Path, clang_tidy: str, plugin: Path, cuda: Path) -> int:
    shutil.copytree(Path(__file__).resolve().parents[2] / "docs/examples", folder, dirs_exist_ok=True)
    shutil.copy(__file__, folder)
    for name in (name for name, example in EXAMPLES.items() if example.fixable):
        bad = find_source(folder, f"{name}.bad")
        fixed = folder / f"{name}.fixed{bad.suffix}"
        shutil.copy(bad, fixed)
        flags = ["-std=c++17", f"-isystem{folder}/cuda12", f"-isystem{cuda}/include"]
        if bad.suffix == ".cu":
            flags += [f"--cuda-path={cuda}", "--cuda-host-only", "-nocudalib", "-Wno-unknown-cuda-version"]
        command = [clang_tidy, f"--load={plugin}", "--config={Checks: '-*,cudactx-*'}", "--fix", str(fixed)]
        done = subprocess.run([*command, "--", *flags], capture_output=True, text=True, check=False)
        if done.returncode != 0 or fixed.read_bytes() == bad.read_bytes():
            sys.exit(f"error: {bad.name} was not fixed:\n{done.stdout}{done.stderr}")
    print(f"prepared {len(expectations())} programs in {folder}")
    return 0


def count_gpus() -> int:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return 0
    count = ctypes.c_int()
    return count.value if driver.cuInit(0) == 0 and driver.cuDeviceGetCount(ctypes.byref(count)) == 0 else 0


def build(nvcc: str, source: Path, executable: Path) -> str:
    """Returns the compiler's complaint, or nothing."""
    command = [nvcc, "-std=c++17", f"-I{source.parent}/cuda12", str(source), "-o", str(executable), "-lcuda", "-lcufft"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return f"nvcc exited with {done.returncode}: {done.stderr}" if done.returncode else ""


def outcome(executable: Path) -> str:
    try:
        done = subprocess.run([executable], capture_output=True, text=True, timeout=60, check=False)
    except subprocess.TimeoutExpired:
        return "timed out"
    end = signal.Signals(-done.returncode).name if done.returncode < 0 else f"exit {done.returncode}"
    return "; ".join([*done.stdout.splitlines(), end])


def run(folder: Path, nvcc: str) -> int:
    patterns = expectations()
    sources = [find_source(folder, program) for program in patterns]
    gpus = count_gpus()
    missing = "no GPU" if not gpus else f"no '{nvcc}'" if not shutil.which(nvcc) else ""
    if missing:
        sys.exit(f"error: this machine has {missing}, so none of the {len(sources)} programs ran")

    failures = unsupported = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        complaints = list(pool.map(lambda source: build(nvcc, source, Path(scratch, source.stem)), sources))
        # One at a time: an example measures free memory.
        for (program, pattern), complaint in zip(patterns.items(), complaints, strict=True):
            needed = EXAMPLES[program.partition(".")[0]].gpus
            if needed > gpus and not complaint:
                unsupported += 1
                print(f"UNSUPPORTED {program}: it compiles, but needs {needed} GPUs")
                continue
            seen = complaint or outcome(Path(scratch, program))
            passed = not complaint and re.search(pattern, seen)
            failures += not passed
            print(f"ok    {program}: {seen}" if passed else f"WRONG {program}: {seen} (expected '{pattern}')")
    judged = len(sources) - unsupported
    rest = f"; {unsupported} more are unsupported on this machine" if unsupported else ""
    print(f"{judged - failures} of {judged} programs behaved as stated{rest}")
    return 1 if failures else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    steps = parser.add_subparsers(dest="step", required=True)
    preparing = steps.add_parser("prepare")
    preparing.add_argument("folder", type=Path)
    preparing.add_argument("--clang-tidy", required=True)
    preparing.add_argument("--plugin", type=Path, required=True)
    preparing.add_argument("--cuda", type=Path, required=True)
    running = steps.add_parser("run")
    running.add_argument("folder", type=Path)
    running.add_argument("--nvcc", default="nvcc")
    steps.add_parser("probe")
    args = parser.parse_args()
    if args.step == "probe":
        return 0 if count_gpus() else 1
    if args.step == "prepare":
        return prepare(args.folder.resolve(), args.clang_tidy, args.plugin.resolve(), args.cuda)
    return run(args.folder.resolve(), args.nvcc)


if __name__ == "__main__":
    sys.exit(main())
