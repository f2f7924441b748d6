"""Writes programs of any size that each have exactly one missing pop.

They declare the driver's functions themselves, so that the time goes to the analysis and not to cuda.h.
"""

import json
from pathlib import Path

STEPS_IN_A_UNIT = 10

DRIVER = """\
typedef struct CUctx_st *CUcontext;
typedef int CUresult;
CUresult cuCtxPushCurrent(CUcontext);
CUresult cuCtxPopCurrent(CUcontext *);
CUresult cuCtxSynchronize(void);
int wanted(int);
"""


def steps(count: int) -> str:
    """Each has a branch, a push and its pop, and two exits."""
    return "".join(
        f"""\
  if (wanted({step})) {{
    if (cuCtxPushCurrent(context)) return 1;
    if (cuCtxSynchronize()) {{ cuCtxPopCurrent(0); return 2; }}
    cuCtxPopCurrent(0);
  }}
"""
        for step in range(count)
    )


LEAK = "  cuCtxPushCurrent(context);\n  if (wanted(-1)) return 3;\n  cuCtxPopCurrent(0);\n"


def write_program(folder: Path, sources: list[str]) -> Path:
    folder.mkdir()
    for number, source in enumerate(sources):
        (folder / f"{number}.c").write_text(DRIVER + source)
    commands = [
        {"directory": str(folder), "file": f"{number}.c", "command": f"cc -c {number}.c"}
        for number in range(len(sources))
    ]
    (folder / "compile_commands.json").write_text(json.dumps(commands))
    return folder


def many_units(folder: Path, count: int) -> Path:
    """The units call each other as a binary tree."""

    def unit(number: int) -> str:
        callees = [f"unit{child}" for child in (2 * number + 1, 2 * number + 2) if child < count]
        declarations = "".join(f"int {callee}(CUcontext);\n" for callee in callees)
        calls = "".join(f"  if ({callee}(context)) return 4;\n" for callee in callees)
        body = steps(STEPS_IN_A_UNIT)
        leak = "" if number else LEAK
        return f"{declarations}int unit{number}(CUcontext context) {{\n{body}{calls}{leak}  return 0;\n}}\n"

    return write_program(folder, [unit(number) for number in range(count)])


def sharing_units(folder: Path, count: int) -> Path:
    """Each unit calls the same 200 inline functions of a header."""
    names = [f"shared{number}" for number in range(200)]
    calls = "".join(f"  {name}(context);\n" for name in names)
    sources = [
        f'#include "shared.h"\nint unit{number}(CUcontext context) {{\n{calls}{"" if number else LEAK}  return 0;\n}}\n'
        for number in range(count)
    ]
    write_program(folder, sources)
    bodies = (f"inline int {name}(CUcontext context) {{\n{steps(2)}  return 0;\n}}\n" for name in names)
    (folder / "shared.h").write_text("".join(bodies))
    return folder


def long_function(folder: Path, count: int) -> Path:
    return write_program(folder, [f"int work(CUcontext context) {{\n{steps(count)}{LEAK}  return 0;\n}}\n"])


PLAIN_CLASS = """

class Table{number}:
    def __init__(self, rows, name="table"):
        self.rows = [dict(row) for row in rows if row]
        self.name = os.path.basename(name)

    def total(self, column, scale=1.0):
        try:
            return sum(row[column] * scale for row in self.rows)
        except KeyError as error:
            raise ValueError(f"no column {{column}} in {{self.name}}") from error
"""

PYTHON_LEAK = """
def clear(context, memory):
    context.push()
    if memory is None:
        return
    cuda.memset_d8(memory, 0, 1)
    context.pop()
"""


def python_tree(folder: Path, count: int) -> Path:
    """Modules of 300 lines that import each other as a binary tree. The first three import PyCUDA."""
    classes = "".join(PLAIN_CLASS.format(number=number) for number in range(25))
    folder.mkdir()
    for number in range(count):
        imports = ["os", *(f"module{child}" for child in (2 * number + 1, 2 * number + 2) if child < count)]
        imports += ["pycuda.driver as cuda"] * (number < 3)
        head = "".join(f"import {name}\n" for name in imports)
        (folder / f"module{number}.py").write_text(head + classes + ("" if number else PYTHON_LEAK))
    return folder
