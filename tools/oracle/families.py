"""Writes a library whose entries share a stored context or device, with its set-up and its teardown."""

from collections.abc import Callable
from dataclasses import dataclass

from .body import function_body
from .client import Interface, write_client
from .function import Function
from .parts import CALLS, Held, Resource, View, declare
from .scopes import acquisition, direct
from .source import Source, guarded
from .tree import Check, Family, Lapse, Part, Program, Slip, Storage

RELEASE_SLIPS = {Lapse.TWO_RELEASES: Slip.TWICE, Lapse.WRONG_RELEASE: Slip.WRONG_CALL}


@dataclass
class FamilyWriter:
    source: Source
    program: Program
    family: Family

    def __post_init__(self) -> None:
        source, family = self.source, self.family
        self.storage = family.storage
        self.type, self.state = source.global_name("Library"), source.global_name("state")
        self.open, self.close = source.global_name("open"), source.global_name("close")
        self.entries = [source.global_name("entry") for _ in self.program.body]
        self.check = Check.THROW if family.check.returns and self.storage is Storage.CLASS else family.check
        # The type of each thing that is stored, by its expression.
        self.stored: dict[str, str] = {}
        self.device = self.store("gpu", "CUdevice")
        self.context = self.store("home", "CUcontext") if family.context else "NULL"
        self.resources = [self.held(part, self.store(part.name.lower(), CALLS[part].type)) for part in family.resources]

    @property
    def prefix(self) -> str:
        prefixes = {Storage.CLASS: "", Storage.GLOBALS: "", Storage.GLOBAL_STRUCT: f"{self.state}."}
        return prefixes.get(self.storage, "self->")

    def store(self, stem: str, type: str) -> str:
        name = self.source.global_name(stem) if self.storage is Storage.GLOBALS else f"the_{stem}"
        self.stored[self.prefix + name] = type
        return self.prefix + name

    def held(self, part: Part, handle: str, slip: Slip = Slip.NONE) -> Held:
        return Held(part, handle, self.context, self.device, slip)

    def write(self) -> None:
        self.define_storage()
        self.define_set_up()
        resources = tuple(Resource(each.part, each.handle, 1) for each in self.resources)
        view = View(self.device, (self.context,), resources, current=1, home=self.context)
        if not self.family.context:
            view = View(self.device, (), resources, current=1, devices=(self.device,), home=self.device)
        for name, statement in zip(self.entries, self.program.body, strict=True):
            self.define("int", name, function_body(Function(self.source, self.program.uses_goto), (statement,), view))
        self.define_teardown()
        self.source.client = write_client(self.source, self.interface())

    def define_storage(self) -> None:
        fields = [declare(type, name.removeprefix(self.prefix)) for name, type in self.stored.items()]
        if self.storage is Storage.GLOBALS:
            for each in fields:
                self.source.add_variable(each)
        elif self.storage is Storage.CLASS:
            type = self.type
            members = [f"{type}(CUdevice device);", f"{type}(const {type} &) = delete;", f"~{type}();"]
            members += [f"int {name}();" for name in self.entries]
            self.source.add_type(type, [*members, "private:", *(f"{each} = 0;" for each in fields)])
        else:
            self.source.add_type(self.type, [f"{each};" for each in fields])
        if self.storage is Storage.GLOBAL_STRUCT:
            self.source.add_variable(f"struct {self.type} {self.state}")

    def define(self, result: str, name: str, body: list[str]) -> None:
        """An entry that takes nothing but the object."""
        if self.storage is Storage.CLASS:
            self.source.add_function(f"{result} {self.type}::{name}()".lstrip(), body, is_member=True)
        else:
            parameter = f"struct {self.type} *self" if self.prefix == "self->" else "void"
            self.source.add_function(f"{result} {name}({parameter})", body)

    def binding(self, function: Function, part: Part) -> Held:
        return self.held(part, function.variable(CALLS[part].type, "saved") if CALLS[part].type else "")

    def acquiring(
        self, function: Function, held: Held, rest: Callable[[], list[str]], skips: bool = False
    ) -> list[str]:
        """Acquires, and gives back again if the rest fails."""
        lines = acquisition(function, held, direct(held), self.check, View(self.device))
        releases = [f"{call};" for call in held.releases()]
        if not releases:
            return lines + rest()
        return lines + function.protect(function.cleanup(releases, 0 if skips else None), rest)

    def opening(self, function: Function) -> list[str]:
        family = self.family

        def resources(rest: list[Held]) -> list[str]:
            return self.acquiring(function, rest[0], lambda: resources(rest[1:])) if rest else []

        def bound() -> list[str]:
            part = family.binding if family.context else family.binding or Part.CHOOSE
            if not part or family.lapse is Lapse.SET_UP_SKIPS_BINDING:
                return resources(self.resources)
            held = self.binding(function, part)
            lines = self.acquiring(function, held, lambda: resources(self.resources))
            return lines + [f"{call};" for call in held.releases()]

        lines = [f"{self.device} = device;"]
        if not family.context:
            return ["BALANCED();", *lines, *bound()]
        skips = family.lapse is Lapse.SET_UP_SKIPS_RELEASE
        return lines + self.acquiring(function, self.held(family.context, self.context), bound, skips)

    def define_set_up(self) -> None:
        type, function = f"struct {self.type}", Function(self.source)
        if self.storage is Storage.CLASS:
            head, lines = f"{self.type}::{self.type}(CUdevice device)", self.opening(function)
        elif self.storage is Storage.HEAP_STRUCT:
            function.fails_with = ["return NULL;"]
            function.variable(f"{type} *", "self", f"({type} *)calloc(1, sizeof({type}))")
            lines = function.protect(function.cleanup(["free(self);"]), lambda: self.opening(function))
            head, lines = f"{type} *{self.open}(CUdevice device)", [*lines, "return self;"]
        else:
            parameter = f"{type} *self, " if self.storage is Storage.STRUCT else ""
            head, lines = f"int {self.open}({parameter}CUdevice device)", [*self.opening(function), "return 0;"]
        self.source.add_function(head, function.body(lines), is_member=self.storage is Storage.CLASS)

    def freeing(self, function: Function) -> list[str]:
        """Frees work under any context or device, so only some teardowns bind."""
        family = self.family
        frees = [f"{call};" for held in reversed(self.resources) for call in held.releases()]
        if family.lapse is Lapse.NO_RESTORE:
            return ["OWES_RESTORE();", f"cudaSetDevice({self.device});", *frees]
        if not family.binding or family.pick % 3 == 0:
            return frees
        held = self.binding(function, family.binding)
        bind = acquisition(function, held, direct(held), Check.IGNORE, View(self.device))
        return [*bind, *frees, *(f"{call};" for call in held.releases())]

    def define_teardown(self) -> None:
        family, function = self.family, Function(self.source)
        lines = self.freeing(function)
        if not family.context:
            lines.insert(0, "BALANCED();")
        elif family.lapse is not Lapse.NO_RELEASE:
            held = self.held(family.context, self.context, RELEASE_SLIPS.get(family.lapse, Slip.NONE))
            releases = [f"{call};" for call in held.releases()]
            lines = releases + lines if family.lapse is Lapse.EARLY_RELEASE else lines + releases
        if Part.PLAN in family.resources and self.storage not in (Storage.GLOBALS, Storage.GLOBAL_STRUCT):
            lines.insert(0, "RUNTIME_TEARDOWN();")
        lines = function.body(lines + ["free(self);"] * (self.storage is Storage.HEAP_STRUCT))
        if self.storage is Storage.CLASS:
            self.define("", f"~{self.type}", lines)
        else:
            self.define("void", self.close, lines)

    def interface(self) -> Interface:
        """The model reruns the program in one process, so the client first clears what is stored."""
        it, type, is_tied = f"object_{self.source.seed}", f"struct {self.type}", not self.family.binding
        if self.storage is Storage.CLASS:
            calls = [f"{it}->{name}();" for name in self.entries]
            set_up = [f"{it} = new {self.type}(device);"]
            return Interface([f"static {type} *{it};"], set_up, calls, f"delete {it};", is_tied)
        if self.storage is Storage.HEAP_STRUCT:
            variables, argument = [f"static {type} *{it};"], it
            set_up = guarded(f"!({it} = {self.open}(device))", ["return 1;"])
        elif self.storage is Storage.STRUCT:
            variables, argument = [f"static {type} {it};"], f"&{it}"
            set_up = [f"{type} blank = {{0}};", f"{it} = blank;"]
            set_up += guarded(f"{self.open}({argument}, device)", ["return 1;"])
        else:
            variables, argument = [], ""
            set_up = [*(f"{name} = 0;" for name in self.stored), *guarded(f"{self.open}(device)", ["return 1;"])]
        calls = [f"{name}({argument});" for name in self.entries]
        return Interface(variables, set_up, calls, f"{self.close}({argument});", is_tied)
