"""Writes the main that uses a family. The model runs it, and the checks never see it."""

import random
from dataclasses import dataclass

from .function import try_catch
from .source import Source, braced


@dataclass(frozen=True)
class Interface:
    """What a family's user writes."""

    variables: list[str]
    # It returns 1 if it fails, unless it throws. `device` is in reach.
    set_up: list[str]
    entries: list[str]
    teardown: str
    # The entries need what the set-up left current, so they must stay on its thread.
    is_tied_to_thread: bool


def write_client(source: Source, interface: Interface) -> list[str]:
    """Between set-up and teardown it calls the entries in order, or shuffled with a repeat, or each on a new thread."""

    def calling(entries: list[str]) -> list[str]:
        return [line for each in entries for line in caught([each], [])]

    def caught(lines: list[str], handler: list[str]) -> list[str]:
        return try_catch(lines, "const Failure &", handler) if source.is_cpp else lines

    def elsewhere(worker: str) -> list[str]:
        if interface.is_tied_to_thread:
            return [f"{worker}(NULL);"]
        return [f"pthread_create(&thread, NULL, {worker}, NULL);", "pthread_join(thread, NULL);"]

    entries = interface.entries
    workers = {source.global_name("client"): [*calling([each]), "return NULL;"] for each in reversed(entries)}
    shuffled = random.Random(source.seed).sample(entries, len(entries))
    main = [
        f"const int device = {'ready()' if source.has_two_devices else 0};",
        "pthread_t thread;",
        *caught(interface.set_up, ["return 1;"]),
        "const int order = rounds();",
        *braced("if (order == 0)", calling(entries)),
        *braced("if (order == 1)", calling(shuffled + shuffled[:1])),
        *braced("if (order == 2)", [line for worker in workers for line in elsewhere(worker)]),
        interface.teardown,
        "return 0;",
    ]
    return [
        *interface.variables,
        *(line for name, body in workers.items() for line in braced(f"static void *{name}(void *argument)", body)),
        *braced("int main(void)", main),
    ]
