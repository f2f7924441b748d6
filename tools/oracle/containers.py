"""Writes a scope that keeps contexts, streams or allocations in a std::vector or a std::map."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from .function import Function
from .parts import CALLS, POP, Held, View, declare
from .scopes import Writer, acquisition, direct
from .source import braced
from .tree import Check, Container, Misuse, Part

# The statements for one element, given the expression for it.
Visitor = Callable[[str], list[str]]


@dataclass
class ContainerWriter:
    function: Function
    container: Container
    check: Check

    def __post_init__(self) -> None:
        self.source = self.function.source
        self.name = self.source.local_name("kept")
        self.calls = CALLS[self.container.part]
        self.type = f"std::map<int, {self.calls.type}>" if self.container.is_map else f"std::vector<{self.calls.type}>"
        self.is_filled = False

    def write(self, around: Callable[[Writer], list[str]], body: Writer) -> list[str]:
        """`around` writes the scope. The container is declared outside it, and so outlives its context."""
        lines = around(lambda view: self.inside(view, body))
        if not self.is_filled:
            return lines
        if self.container.misuse is Misuse.USED_LATE:
            lines += self.visit()
        elif self.container.misuse is Misuse.FREED_LATE:
            lines += self.drain
        return braced("", [f"{self.type} {self.name};", *lines])

    def inside(self, view: View, body: Writer) -> list[str]:
        if not view.allows(self.container.part):
            return body(view)
        self.is_filled = True
        function, drain = self.function, self.drain
        cleanup = function.cleanup(drain)
        lines = function.protect(cleanup, lambda: self.fill(view) + body(view) + self.visit())
        match self.container.misuse:
            case Misuse.USED_LATE | Misuse.FREED_LATE:
                drain = []
            case Misuse.USED_AFTER_FREE:
                drain = self.walk(self.free, 0) + self.visit()
            case Misuse.FREED_TWICE:
                drain = self.walk(self.free, 0) + drain
            case Misuse.DROPPED:
                drain = [f"{self.name}.clear();"]
        return lines + function.land(cleanup, drain)

    def fill(self, view: View) -> list[str]:
        count, pick = self.container.count, self.container.pick
        handle = self.function.variable(self.calls.type, self.source.local_name("made"))
        held = Held(self.container.part, handle, view.context, view.device)

        def add(key: str) -> list[str]:
            store = f"{self.name}[{key}] = {handle};" if self.container.is_map else f"{self.name}.push_back({handle});"
            return [*acquisition(self.function, held, direct(held), self.check, view), store]

        if count is not None and (count == 1 or pick % 2):
            return [line for key in range(count) for line in add(str(key))]
        index = self.source.local_name("index")
        bound = self.function.variable("int", self.source.local_name("count"), str(count or "rounds()"))
        return braced(f"for (int {index} = 0; {index} < {bound}; ++{index})", add(index))

    def use(self, element: str) -> list[str]:
        if self.container.part is Part.CREATE_FLOATING:
            return [f"cuCtxPushCurrent({element});", "cuCtxSynchronize();", f"{POP};"]
        return [self.calls.use.format(handle=element) + ";"]

    def free(self, element: str) -> list[str]:
        return [call.format(handle=element) + ";" for call in self.calls.release]

    def walk(self, visitor: Visitor, style: int) -> list[str]:
        name, is_map, each = self.name, self.container.is_map, self.source.local_name("each")
        if style == 1:
            head = f"for (auto {each} = {name}.begin(); {each} != {name}.end(); ++{each})"
            return braced(head, visitor(f"{each}->second" if is_map else f"*{each}"))
        if style == 2 and is_map:
            return braced(f"for (auto &[key, {each}] : {name})", visitor(each))
        if style == 2:
            return braced(f"for (size_t {each} = 0; {each} < {name}.size(); ++{each})", visitor(f"{name}[{each}]"))
        return braced(f"for (auto &{each} : {name})", visitor(f"{each}.second" if is_map else each))

    def visit(self) -> list[str]:
        """Uses all the elements, or the first or the last."""
        count, style = self.container.count, self.container.pick // 2 % 5
        if style < 3 or count is None:
            return self.walk(self.use, style % 3)
        return self.use(f"{self.name}[{(count - 1) * (style - 3)}]")

    @cached_property
    def drain(self) -> list[str]:
        """Frees all the elements, and leaves the container empty."""
        name, style = self.name, self.container.pick % 7
        if style == 6 and not self.container.is_map:
            return braced(f"while (!{name}.empty())", [*self.free(f"{name}.back()"), f"{name}.pop_back();"])
        lines = [*self.walk(self.free, style % 3), f"{name}.clear();"]
        if style < 4:
            return lines
        helper = self.source.global_name("drain")
        self.source.add_function(f"static void {helper}({declare(self.type, '&' + name)})", lines)
        return [f"{helper}({name});"]
