"""The test suite's features and substitutions. docs/development.md lists them."""

import os
import re
import shlex
import shutil
import subprocess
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
cuda = Path(lit_config.params.get("cuda", config.cuda_root))
plugin = build / "lib/libcudactx.so"
runner = build / "bin/cudactx"
clangd = build / "bin/cudactx-clangd"

tidy = build / "test/bin/clang-tidy" if config.asan_runtime else llvm_bin / "clang-tidy"


def command(*words: object) -> str:
    return shlex.join(map(str, words))


# Tests call cuCtxCreate as CUDA 13 has it, and this lets them do so with CUDA 12.
create_as_in_13 = ["-isystem", source / "docs/examples/cuda12"]
cuda_flags = command(*create_as_in_13, "-isystem", cuda / "include", "-isystem", cuda / "include/cccl")
cu_flags = command(
    *create_as_in_13, f"--cuda-path={cuda}", "--cuda-host-only", "-nocudalib", "-Wno-unknown-cuda-version"
)


def cuda_version() -> int:
    header = cuda / "include/cuda.h"
    version = header.is_file() and re.search(r"#define CUDA_VERSION (\d+)", header.read_text(errors="replace"))
    if not version:
        lit_config.fatal("the tests need the CUDA headers: run tools/test.sh, or set CUDACTX_CUDA_PATH in CMake")
        return 0
    return int(version[1])


def has_gpu() -> bool:
    """Asked in another process, so that lit's workers are not forked from one that has started the driver."""
    probe = [sys.executable, str(source / "test/gpu/suite.py"), "probe"]
    return subprocess.run(probe, capture_output=True, check=False).returncode == 0


def checker(mode: str) -> str:
    tools = [f"--plugin={plugin}", f"--cuda-flags={cuda_flags}", f"--cu-flags={cu_flags}"]
    tools += [f"--runner={runner}"] if runner.exists() else []
    return f'{command(sys.executable, source / "test/support/check.py", *tools)} "--scratch=%t.scratch" {mode}'


config.name = "cudactx"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".cu", ".test"]
config.excludes = ["Inputs", "support"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")

version = cuda_version()
major = version // 1000
nvcc = cuda / "bin/nvcc"
features = {
    f"llvm-{config.llvm_major}": True,
    f"cuda-{major}": True,
    "cufft-swaps": version < 12030,
    "green-contexts": version >= 12040,
    # Before 22, Clang cannot parse a .cu file against CUDA 13.
    "cuda-language": major < 13 or config.llvm_major >= 22,
    "sanitizers": bool(config.asan_runtime),
    "cccl": any((cuda / "include" / folder / "thrust").is_dir() for folder in ("", "cccl")),
    "nvcc": nvcc.exists(),
    "gpu": has_gpu(),
    "runner": runner.exists(),
    "clangd": clangd.exists(),
    "sarif-schema": "sarif-schema" in lit_config.params,
    "slow": "slow" in lit_config.params,
}
config.available_features.update(name for name, present in features.items() if present)
optional_tools = (
    "bear",
    "meson",
    "ninja",
    "git",
    "pre-commit",
    "dpkg-shlibdeps",
    "clang-tidy-14",
    "clang-tidy-19",
    "clang-tidy-22",
)
config.available_features.update(tool for tool in optional_tools if shutil.which(tool))
if "cuda-language" not in config.available_features:
    config.suffixes.remove(".cu")

config.environment["PATH"] = os.pathsep.join(
    map(str, [build / "bin", tidy.parent, llvm_bin, llvm_bin.parent / "libexec/llvm", os.environ["PATH"]])
)
config.environment["PYTHONPATH"] = str(source / "tools/bench")
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["CUDA_PATH"] = str(cuda)
config.environment["XDG_CACHE_HOME"] = str(build / "test/cache")
# LLVM's libraries are not instrumented, so they never unpoison the memory that
# its allocators poison on our side.
config.environment["ASAN_OPTIONS"] = "allow_user_poisoning=0"
config.environment["UBSAN_OPTIONS"] = "print_stacktrace=1"

substitutions = {
    "editor": command(sys.executable, source / "test/support/edit.py"),
    "check_cudactx": checker("update" if "update-messages" in lit_config.params else "warnings"),
    "check_fix": checker("fix"),
    "check_unsafe_fix": checker("unsafe-fix"),
    "check_no_fix": checker("no-fix"),
    "tidy": command(tidy, f"--load={plugin}"),
    "plugin": command(plugin),
    "cudactx": command(runner),
    "clangd": command(clangd),
    "clang": command(llvm_bin / "clang"),
    "cxx": command(config.cxx),
    "cmake": command(config.cmake),
    "nvcc": command(nvcc),
    "python": command(sys.executable),
    "cuda_flags": cuda_flags,
    "cu_flags": cu_flags,
    "cuda_root": command(cuda),
    "source_root": command(source),
    "build_root": command(build),
    "llvm_cmake_dir": command(config.llvm_cmake_dir),
    "llvm_major": str(config.llvm_major),
}
config.substitutions += [(rf"%{name}\b", text) for name, text in substitutions.items()]
