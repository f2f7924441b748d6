"""Writes a thread that is started and joined at once."""

from .function import Function
from .parts import LAUNCH, View
from .tree import Part, Thread


def started(function: Function, body: list[str], argument: str) -> list[str]:
    entry = function.source.global_name("worker")
    function.source.add_function(f"static void *{entry}(void *argument)", [*body, "return NULL;"])
    name = function.variable("pthread_t", function.source.local_name("thread"))
    return [f"pthread_create(&{name}, NULL, {entry}, {argument});", f"pthread_join({name}, NULL);"]


def on_context_thread(function: Function, thread: Thread, view: View) -> list[str]:
    if not view.contexts:
        return []
    bind = ("cuCtxPushCurrent", "cuCtxSetCurrent")[thread.pick % 2]
    body = [f"MUST({bind}((CUcontext)argument));"] * thread.binds + ["cuCtxSynchronize();"]
    return started(function, body, view.context)


def on_device_thread(function: Function, thread: Thread, view: View) -> list[str]:
    """It launches on a stream of the current device, or only waits for that."""
    streams = [each.handle for each in view.resources if each.part is Part.RUNTIME_STREAM and view.is_at(each.home)]
    if not streams:
        return []
    type = function.source.global_name("Job")
    function.source.add_type(type, ["int target;", "cudaStream_t queue;"])
    work = LAUNCH if thread.pick % 3 else "cudaStreamSynchronize({handle})"
    body = [
        f"struct {type} *job = (struct {type} *)argument;",
        *["MUST(cudaSetDevice(job->target));"] * thread.binds,
        work.format(handle="job->queue") + ";",
    ]
    job = function.variable(f"struct {type}", function.source.local_name("job"), "{0}")
    return [f"{job}.target = {view.device};", f"{job}.queue = {streams[-1]};", *started(function, body, f"&{job}")]
