"""The test suite's features and substitutions. docs/development.md lists them."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

import lit.formats

# lit puts these two in scope.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

source = Path(config.source_root)
build = Path(config.build_root)
llvm_bin = Path(config.llvm_bin)
cuda = Path(config.cuda_root)
plugin = build / "lib/libcudactx.so"
runner = build / "bin/cudactx"
clangd = build / "bin/cudactx-clangd"


def command(*words: object) -> str:
    return shlex.join(map(str, words))


def cuda_major() -> int:
    header = cuda / "include/cuda.h"
    version = header.is_file() and re.search(r"#define CUDA_VERSION (\d+)", header.read_text(errors="replace"))
    if not version:
        lit_config.fatal("the tests need the CUDA headers: run tools/test.sh, or set CUDACTX_CUDA_PATH in CMake")
        return 0
    return int(version[1]) // 1000


def checker(mode: str) -> str:
    tools = [f"--llvm-bin={llvm_bin}", f"--plugin={plugin}", f"--cuda={cuda}"]
    tools += [f"--runner={runner}"] if runner.exists() else []
    return f'{command(sys.executable, source / "test/support/check.py", *tools)} "--scratch=%t.scratch" {mode}'


config.name = "cudactx"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".cu", ".test"]
config.excludes = ["Inputs", "support"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")

major = cuda_major()
nvcc = cuda / "bin/nvcc"
features = {
    f"llvm-{config.llvm_major}": True,
    f"cuda-{major}": True,
    # Clang learned to read CUDA 13's headers as CUDA in version 21.
    "cuda-language": major < 13 or config.llvm_major >= 21,
    "nvcc": nvcc.exists(),
    "runner": runner.exists(),
    "clangd": clangd.exists(),
    "slow": "slow" in lit_config.params,
}
config.available_features.update(name for name, present in features.items() if present)
config.available_features.update(tool for tool in ("bear", "meson", "ninja", "git") if shutil.which(tool))
if "cuda-language" not in config.available_features:
    config.suffixes.remove(".cu")

config.environment["PATH"] = os.pathsep.join([str(build / "bin"), str(llvm_bin), os.environ["PATH"]])
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["CUDA_PATH"] = str(cuda)
config.environment["XDG_CACHE_HOME"] = str(build / "test/cache")

substitutions = {
    "check_cudactx": checker("warnings"),
    "check_fix": checker("fix"),
    "check_no_fix": checker("no-fix"),
    "tidy": command(llvm_bin / "clang-tidy", f"--load={plugin}"),
    "plugin": command(plugin),
    "cudactx": command(runner),
    "clangd": command(clangd),
    "clang": command(llvm_bin / "clang"),
    "cxx": command(config.cxx),
    "cmake": command(config.cmake),
    "nvcc": command(nvcc),
    "python": command(sys.executable),
    "cuda_flags": command("-isystem", cuda / "include", "-isystem", cuda / "include/cccl"),
    "cu_flags": command(f"--cuda-path={cuda}", "--cuda-host-only", "-nocudalib", "-Wno-unknown-cuda-version"),
    "cuda_root": command(cuda),
    "source_root": command(source),
    "build_root": command(build),
    "llvm_major": str(config.llvm_major),
}
config.substitutions += [(rf"%{name}\b", text) for name, text in substitutions.items()]
