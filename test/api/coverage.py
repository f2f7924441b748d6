"""Compares the table of functions with the CUDA headers.

usage: coverage.py HEADER... -- COMPILER [FLAG...]

A context function that the table lacks is an error. So is any other driver or runtime function, unless the toolkit is
newer than the table; then it is only listed. A row that puts the stream in the wrong place is an error too.
"""

import re
import subprocess
import sys

NEWEST_CLASSIFIED = 13020
PROTOTYPE = re.compile(r"\b(CUresult|cudaError_t)\s+(cu\w+)\s*\(([^;{()]*)\)\s*;")
STREAM = re.compile(r"(?:const )?(?:CUstream |cudaStream_t |(?:CUlaunchConfig|CUDA_GRAPH_INSTANTIATE_PARAMS) \*)\w+")


def preprocess(headers: list[str], compiler: list[str]) -> str:
    source = "".join(f"#include <{header}>\n" for header in headers) + "version CUDA_VERSION\n"
    command = [*compiler, "-E", "-P", "-x", "c", "-"]
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def parameters(text: str) -> list[str]:
    return [] if text.strip() in ("", "void") else [" ".join(parameter.split()) for parameter in text.split(",")]


def describe(prototypes: list[tuple[str, str, str]]) -> list[str]:
    # With a result that no overload has, only a row of the same arity will do.
    lines = [f"> int {name}({'; '.join('int' for _ in parameters(text))})\n" for _, name, text in prototypes]
    done = subprocess.run(["cudactx-describe"], input="".join(lines), stdout=subprocess.PIPE, text=True, check=True)
    return done.stdout.splitlines()


def main(arguments: list[str]) -> int:
    split = arguments.index("--")
    text = preprocess(arguments[:split], arguments[split + 1 :])
    is_newer = int(text.split()[-1]) > NEWEST_CLASSIFIED
    prototypes = PROTOTYPE.findall(text)
    errors = 0
    for (_, name, declared), meaning in zip(prototypes, describe(prototypes), strict=True):
        stream = re.search(r"stream=(\d+)", meaning)
        if meaning == "unknown" or " guess" in meaning:
            is_context = "Ctx" in name or re.search(r"\bCU(context|greenCtx)\b", declared) is not None
            is_error = is_context or not is_newer
            print(f"{'error' if is_error else 'note'}: unclassified {'context ' * is_context}function {name}")
            errors += is_error
        elif stream and not STREAM.fullmatch(parameters(declared)[int(stream[1])]):
            print(f"error: parameter {stream[1]} of {name} is not a stream")
            errors += 1
    print(f"{len(prototypes)} functions, {errors} errors")
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
