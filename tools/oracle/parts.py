"""The calls behind each part, and what the code inside a scope can see."""

from __future__ import annotations

from dataclasses import dataclass, replace

from .tree import Part, Slip

POP = "cuCtxPopCurrent(NULL)"
CREATE = "cuCtxCreate(&{handle}, NULL, 0, {device})"
DESTROY = "cuCtxDestroy({handle})"
RETAIN = "cuDevicePrimaryCtxRetain(&{handle}, {device})"
LAUNCH = "cudaLaunchKernel(kernel, single, single, NULL, 0, {handle})"


@dataclass(frozen=True)
class Calls:
    type: str  # Of its handle, if it has one.
    acquire: str
    release: tuple[str, ...]
    before: str = ""
    after: str = ""
    use: str = ""
    launch: str = ""  # A use that needs the handle's device to be current.


CALLS = {
    Part.PUSH: Calls("", "cuCtxPushCurrent({context})", (POP,)),
    Part.SWITCH: Calls(
        "CUcontext", "cuCtxSetCurrent({context})", ("cuCtxSetCurrent({handle})",), before="cuCtxGetCurrent(&{handle})"
    ),
    Part.RETAIN: Calls("CUcontext", RETAIN, ("cuDevicePrimaryCtxRelease({device})",)),
    Part.CACHE: Calls("CUcontext", RETAIN, ()),
    Part.CREATE: Calls("CUcontext", CREATE, (DESTROY,)),
    Part.CREATE_AND_POP: Calls("CUcontext", CREATE, (POP, DESTROY)),
    Part.CREATE_FLOATING: Calls("CUcontext", CREATE, (DESTROY,), after=POP),
    Part.MEMORY: Calls(
        "CUdeviceptr", "cuMemAlloc(&{handle}, 64)", ("cuMemFree({handle})",), use="cuMemsetD8({handle}, 0, 64)"
    ),
    Part.STREAM: Calls(
        "CUstream", "cuStreamCreate(&{handle}, 0)", ("cuStreamDestroy({handle})",), use="cuStreamSynchronize({handle})"
    ),
    Part.EVENT: Calls("CUevent", "cuEventCreate(&{handle}, 0)", ("cuEventDestroy({handle})",)),
    Part.RUNTIME_MEMORY: Calls(
        "void *", "cudaMalloc(&{handle}, 64)", ("cudaFree({handle})",), use="cudaMemset({handle}, 0, 64)"
    ),
    Part.PLAN: Calls(
        "cufftHandle",
        "cufftPlan1d(&{handle}, 64, CUFFT_C2C, 1)",
        ("cufftDestroy({handle})",),
        use="cufftExecC2C({handle}, NULL, NULL, 1)",
    ),
    Part.BIND: Calls("", "cuCtxSetCurrent({context})", ()),
    Part.SELECT: Calls(
        "int", "cudaSetDevice({device})", ("cudaSetDevice({handle})",), before="cudaGetDevice(&{handle})"
    ),
    Part.CHOOSE: Calls("", "cudaSetDevice({device})", ()),
    Part.RUNTIME_STREAM: Calls(
        "cudaStream_t",
        "cudaStreamCreate(&{handle})",
        ("cudaStreamDestroy({handle})",),
        use="cudaStreamSynchronize({handle})",
        launch=LAUNCH,
    ),
    Part.RUNTIME_EVENT: Calls("cudaEvent_t", "cudaEventCreate(&{handle})", ("cudaEventDestroy({handle})",)),
    Part.BLAS: Calls(
        "cublasHandle_t",
        "cublasCreate(&{handle})",
        ("cublasDestroy({handle})",),
        launch="cublasSscal({handle}, 0, NULL, NULL, 1)",
    ),
}

CREATES = (Part.CREATE, Part.CREATE_AND_POP, Part.CREATE_FLOATING)
OWNED = (Part.PUSH, Part.RETAIN, Part.SELECT, *CREATES)  # The parts whose release the checks watch.
DRIVER_RESOURCES = (Part.MEMORY, Part.STREAM, Part.EVENT)
RUNTIME_RESOURCES = (Part.RUNTIME_MEMORY, Part.PLAN, Part.RUNTIME_STREAM, Part.RUNTIME_EVENT, Part.BLAS)
BINDINGS = (Part.PUSH, Part.SWITCH, Part.BIND)
SELECTIONS = (Part.SELECT, Part.CHOOSE)
RECORDS = {(Part.EVENT, Part.STREAM): "cuEventRecord", (Part.RUNTIME_EVENT, Part.RUNTIME_STREAM): "cudaEventRecord"}


@dataclass(frozen=True)
class Held:
    """A part, with the expressions that its calls take."""

    part: Part
    handle: str
    context: str
    device: str
    slip: Slip = Slip.NONE

    @property
    def calls(self) -> Calls:
        return CALLS[self.part]

    def spell(self, call: str) -> str:
        return call.format(handle=self.handle, context=self.context, device=self.device).replace("&*", "")

    def statements(self, call: str) -> list[str]:
        return [f"{self.spell(call)};"] if call else []

    def releases(self) -> list[str]:
        """The calls that give it back, with those slips that change them."""
        calls = self.calls.release
        if self.slip is Slip.TWICE:
            calls += calls[-1:]
        elif self.slip is Slip.WRONG_DEVICE and self.part is Part.RETAIN and self.device == "0":
            calls = ("cuDevicePrimaryCtxRelease(1)",)
        elif self.slip is Slip.WRONG_CALL and self.part is Part.RETAIN:
            calls = (DESTROY,)
        elif self.slip is Slip.WRONG_CALL and self.part is not Part.PUSH:
            calls = (POP,)
        return [self.spell(call) for call in calls]


@dataclass(frozen=True)
class Resource:
    part: Part
    handle: str
    home: int


@dataclass(frozen=True)
class View:
    device: str
    contexts: tuple[str, ...] = ()
    resources: tuple[Resource, ...] = ()
    # Zero if no context is current. Equal numbers are sure to be one context; different ones may be.
    current: int = 0
    switches: int = 0
    # What a scope may select, in a program with two devices.
    devices: tuple[str, ...] = ()
    # The context or device that a family stores. Its number is one.
    home: str = ""

    @property
    def context(self) -> str:
        return self.contexts[-1] if self.contexts else "NULL"

    def preferring(self, pick: int) -> View:
        """Mostly itself, and sometimes with an outer context as the one to push."""
        if pick % 4 or not self.contexts:
            return self
        return replace(self, contexts=(*self.contexts, self.contexts[pick // 4 % len(self.contexts)]))

    def selecting(self, pick: int) -> View:
        return replace(self, device=self.devices[pick // 7 % len(self.devices)])

    def switched(self) -> View:
        return replace(self, current=self.switches + 2, switches=self.switches + 1)

    def is_at(self, context: int) -> bool:
        return self.current != 0 and self.current == context

    def allows(self, part: Part) -> bool:
        if part in BINDINGS:
            return bool(self.contexts)
        return bool(self.current) or part not in DRIVER_RESOURCES

    def with_part(self, part: Part, handle: str) -> View:
        if part in BINDINGS + SELECTIONS:
            is_home = self.home == (self.device if part in SELECTIONS else self.context)
            return replace(self, current=1) if is_home else self.switched()
        if part in DRIVER_RESOURCES + RUNTIME_RESOURCES:
            return replace(self, resources=(*self.resources, Resource(part, handle, self.current)))
        view = replace(self, contexts=(*self.contexts, handle))
        return view.switched() if part in (Part.CREATE, Part.CREATE_AND_POP) else view

    def in_callee(self) -> View:
        """What a function sees that is called with `arguments`."""
        return replace(
            self,
            device=self.device if self.device == "0" else "device",
            contexts=("context",)[: len(self.contexts)],
            resources=(),
            devices=tuple(each if each.isdigit() else "device" for each in self.devices),
        )

    @property
    def arguments(self) -> str:
        return f"{self.context}, {self.device}"

    def uses(self, careful: bool) -> list[str]:
        """The calls that use a live resource; if `careful`, only those that the current context allows."""
        calls = [
            CALLS[each.part].use.format(handle=each.handle)
            for each in self.resources
            if CALLS[each.part].use and not (careful and each.part is Part.PLAN and not self.is_at(each.home))
        ]
        calls += self.launches(careful)
        return calls + [
            f"{RECORDS[event.part, stream.part]}({event.handle}, {stream.handle})"
            for event in self.resources
            for stream in self.resources
            if (event.part, stream.part) in RECORDS and not (careful and event.home != stream.home)
        ]

    def launches(self, careful: bool) -> list[str]:
        return [
            CALLS[each.part].launch.format(handle=each.handle)
            for each in self.resources
            if CALLS[each.part].launch and (self.is_at(each.home) or not careful)
        ]


PARAMETERS = "CUcontext context, CUdevice device"


def declare(type: str, name: str) -> str:
    return f"{type}{name}" if type.endswith("*") else f"{type} {name}"
