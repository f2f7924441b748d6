"""Writes a tree as C or C++."""

from dataclasses import replace

from .body import function_body
from .families import FamilyWriter
from .function import Function, try_catch
from .parts import PARAMETERS, View
from .source import Source, braced
from .tree import Host, Kind, Program

RETAIN = "MUST(cuDevicePrimaryCtxRetain(&context, 0));"
RELEASE = "cuDevicePrimaryCtxRelease(0);"
# What main does before and after it calls the routine.
HOSTS: dict[Host, tuple[list[str], list[str]]] = {
    Host.BARE: ([], []),
    Host.RUNTIME: (["MUST(cudaSetDevice({device}));"], []),
    Host.RETAINS: ([RETAIN], [RELEASE]),
    Host.PUSHES: ([RETAIN, "MUST(cuCtxPushCurrent(context));"], ["cuCtxPopCurrent(NULL);", RELEASE]),
    Host.CREATES: (["MUST(cuCtxCreate(&context, NULL, 0, 0));"], ["cuCtxDestroy(context);"]),
}


def main_body(program: Program, routine: str) -> list[str]:
    """The routine is called twice, so nothing that it leaves behind is there just once for the process."""
    before, after = HOSTS[program.host]
    device = int(program.kind is Kind.DEVICES)
    call = [f"{routine}(context, {device});"]
    if program.is_cpp:
        call = try_catch(call, "const Failure &", ["step();"])
    return [
        "CUcontext context = NULL;",
        "MUST(cuInit(0));",
        *(line.format(device=device) for line in before),
        *braced("for (int round = 0; round < 2; ++round)", call),
        *([*after, "cudaDeviceReset();"] if program.tears_down else []),
        "return 0;",
    ]


def write(program: Program) -> Source:
    source = Source(program.seed, program.is_cpp, program.host is not Host.LIBRARY)
    source.has_two_devices = program.kind is Kind.DEVICES
    if program.family:
        FamilyWriter(source, program, program.family).write()
        return source
    view = View("0" if program.literal_device else "device", ("context",), current=1)
    if program.host in (Host.BARE, Host.RUNTIME):
        view = replace(view, contexts=())
    if program.host in (Host.BARE, Host.RETAINS):
        view = replace(view, current=0)
    if source.has_two_devices:
        view = View("device", current=1, devices=("0", "1") if program.literal_device else ("device",))
    body = function_body(Function(source, program.uses_goto), program.body, view)
    source.add_function(f"int {source.routine}({PARAMETERS})", body)
    if source.has_main:
        source.add_function("int main(void)", main_body(program, source.routine))
    return source
