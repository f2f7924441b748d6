"""Prints a large C program of the given shape that has one missing pop, with the CHECK line for it."""

import sys
from collections.abc import Callable, Iterator

Lines = Iterator[str]

HEAD = "#include <cuda.h>\nint ready(int which);\nvoid work(int which);"
PUSH = "cuCtxPushCurrent(ctx);"
POP = "cuCtxPopCurrent(NULL);"
LEAKED_PUSH = "// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]\n" + PUSH
LEAKS = f"{LEAKED_PUSH}\nif (ready(-1)) return -1;\n{POP}"


def branches(size: int) -> Lines:
    """Each sets a variable that is read at the end, so that no two paths agree on everything."""
    yield f"int run(CUcontext ctx) {{\n{LEAKED_PUSH}"
    for index in range(size):
        yield f"int v{index} = 0; if (ready({index})) {{ v{index} = 1; cuCtxSynchronize(); }}"
    yield from (f"if (v{index}) work({index});" for index in range(size))
    yield f"if (ready(-1)) return -1;\n{POP}\nreturn 0;\n}}"


def exits(size: int) -> Lines:
    yield f"int run(CUcontext ctx) {{\n{LEAKED_PUSH}"
    for index in range(size):
        cleanup = "" if index == size - 2 else POP
        yield f"if (cuCtxSynchronize() != CUDA_SUCCESS) {{ {cleanup} return {index + 1}; }}"
    yield f"{POP}\nreturn 0;\n}}"


def flags(size: int) -> str:
    return ", ".join(f"int c{index}" for index in range(size))


def pairs_in_turn(size: int) -> Lines:
    yield f"int run(CUcontext ctx, {flags(size)}) {{"
    for index in range(size):
        slips = index == size - 2
        yield f"if (c{index})\n{LEAKED_PUSH if slips else PUSH}"
        yield f"work({index});"
        yield f"if (c{index}{' && ready(0)' if slips else ''}) {POP}"
    yield "return 0;\n}"


def nested_pairs(size: int) -> Lines:
    """Any of the pushes could be blamed for a pop that is missing further in, so the outermost one slips."""
    yield f"int run(CUcontext ctx, {flags(size)}) {{"
    yield from (f"if (c{index})\n{PUSH if index else LEAKED_PUSH}\nwork({index});" for index in range(size))
    yield from (f"if (c{index}) {POP}" for index in reversed(range(1, size)))
    yield f"if (c0 && ready(0)) {POP}\nreturn 0;\n}}"


def chain(size: int) -> Lines:
    """The pop that is sometimes skipped lies at the far end."""
    yield f"static void link0(void) {{ {POP} }}"
    yield from (f"static void link{index}(void) {{ link{index - 1}(); }}" for index in range(1, size))
    yield f"int run(CUcontext ctx) {{\n{LEAKED_PUSH}\nif (ready(0)) return -1;\nlink{size - 1}();\nreturn 0;\n}}"


def recursion(size: int) -> Lines:
    """A ring of functions, each of which calls itself and the next while it has a context pushed."""
    yield from (f"int ring{index}(CUcontext ctx, int depth);" for index in range(size))
    for index in range(size):
        yield f"int ring{index}(CUcontext ctx, int depth) {{\nif (depth == 0) return 0;"
        yield LEAKED_PUSH if index == size // 2 else PUSH
        yield f"ring{index}(ctx, depth - 1);\nring{(index + 1) % size}(ctx, depth - 1);"
        yield "if (ready(0)) return -1;" if index == size // 2 else ""
        yield f"{POP}\nreturn 0;\n}}"


def functions(size: int) -> Lines:
    for index in range(size):
        body = LEAKS if index == size // 2 else f"{PUSH}\nif (ready({index})) cuCtxSynchronize();\n{POP}"
        yield f"int task{index}(CUcontext ctx) {{\n{body}\nreturn 0;\n}}"
    yield "void run(CUcontext ctx) {"
    yield from (f"task{index}(ctx);" for index in range(size))
    yield "}"


SHAPES: dict[str, Callable[[int], Lines]] = {
    each.__name__: each for each in (branches, exits, pairs_in_turn, nested_pairs, chain, recursion, functions)
}

if __name__ == "__main__":
    print(HEAD, *SHAPES[sys.argv[1]](int(sys.argv[2])), sep="\n")
