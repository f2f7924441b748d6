"""Writes a scope whose parts belong to an object: a class, or a struct with functions that open and close it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from .function import Function
from .parts import CALLS, PARAMETERS, Held, View, declare
from .scopes import Writer, acquisition, direct, usable_parts
from .source import guarded
from .tree import Check, Form, Part, Scope, Slip

OBJECT_FORMS = (Form.STRUCT, Form.HEAP_STRUCT, Form.GUARD, Form.HEAP_OBJECT, Form.MOVED)
C_FORMS = {Form.HEAP_OBJECT: Form.HEAP_STRUCT, Form.MOVED: Form.STRUCT}


@dataclass
class ObjectScope:
    function: Function
    scope: Scope
    first: Writer
    rest: Writer
    parts: list[Held] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.source = self.function.source
        self.form = self.scope.form if self.source.is_cpp else C_FORMS.get(self.scope.form, self.scope.form)
        self.is_class = self.source.is_cpp and self.form not in (Form.STRUCT, Form.HEAP_STRUCT)
        self.type = self.source.global_name("Owner")
        self.mark = f"PART_OF({self.source.names_made});"
        self.name = self.source.local_name("owner")
        self.prefix = "" if self.is_class else "self->"
        # A skipped release is either in the opening, or in the code that uses the object.
        self.opening_skips = self.form in (Form.GUARD, Form.MOVED) or self.scope.pick % 3 == 0
        self.check = self.scope.check
        if self.check.returns and self.is_class:
            self.check = Check.THROW
        elif self.form is Form.GUARD and not self.is_class and self.check not in (Check.IGNORE, Check.LOG):
            self.check = Check.EXIT  # The attribute's cleanup would run after a failed opening too.

    def write(self, view: View) -> list[str]:
        own, inside = view.in_callee(), view
        device = "0" if view.device == "0" else f"{self.prefix}gpu"
        arrow = "->" if self.form in (Form.HEAP_STRUCT, Form.HEAP_OBJECT) else "."
        for part, slip in usable_parts(self.scope, view):
            member = part.name.lower() + "_handle"
            self.parts.append(Held(part, self.prefix + member, own.context, device, slip))
            own = own.with_part(part, self.prefix + member)
            inside = inside.with_part(part, self.name + arrow + member)

        def body() -> list[str]:
            return self.first(inside) + self.rest(inside)

        if not self.parts:
            return body()
        if self.is_class:
            self.define_class(view)
            return self.use_class(view, body)
        self.define_struct(view)
        return self.use_struct(view, body)

    def members(self) -> dict[str, str]:
        """Their types, by name."""
        handles = {held.handle.removeprefix(self.prefix): CALLS[held.part].type for held in self.parts}
        return {"gpu": "CUdevice"} | {name: type for name, type in handles.items() if type}

    def opening(self, opener: Function, parts: list[Held], view: View) -> list[str]:
        """Acquires the parts in order. On a failure it gives back those that it already has."""
        if not parts:
            return []
        held = parts[0]
        skips = held.slip is Slip.SKIPPED and self.opening_skips
        cleanup = opener.cleanup([f"{call};" for call in held.releases()], 0 if skips else None)

        def acquire() -> list[str]:
            return acquisition(opener, held, direct(held), self.check, view.in_callee())

        def others() -> list[str]:
            return self.opening(opener, parts[1:], view)

        if held.slip is Slip.UNACQUIRED:
            return opener.protect(cleanup, lambda: acquire() + others())
        return acquire() + opener.protect(cleanup, others)

    def closing(self) -> list[str]:
        order = [held for held in reversed(self.parts) if held.slip is not Slip.FORGOTTEN]
        order.sort(key=lambda held: held.slip is not Slip.EARLY)
        lines = [f"{call};" for held in order for call in held.releases()]
        parts = {held.part for held in self.parts}
        # Runtime memory ties the object only to a context that was current when it was allocated.
        floats = Part.CREATE_FLOATING in parts and Part.PUSH not in parts
        if Part.PLAN in parts or (Part.RUNTIME_MEMORY in parts and not floats):
            return ["RUNTIME_TEARDOWN();", *lines]
        return lines

    def define_class(self, view: View) -> None:
        type, members = self.type, self.members()
        declarations = [f"{type}({PARAMETERS});", f"~{type}();"]
        closing = self.closing()
        if self.form is Form.MOVED:
            declarations += [f"{type}({type} &&other);", "bool owns = true;"]
            closing = guarded("!owns", ["return;"]) + closing
        elif self.scope.slip is not Slip.COPIED:
            declarations.append(f"{type}(const {type} &) = delete;")
        self.source.add_type(type, declarations + [f"{declare(kind, name)} = 0;" for name, kind in members.items()])

        opener = Function(self.source)
        opening = [self.mark, *self.opening(opener, self.parts, view)]
        self.function.throws += opener.throws
        self.source.add_function(f"{type}::{type}({PARAMETERS}) : gpu(device)", opening, is_member=True)
        self.source.add_function(f"{type}::~{type}()", [self.mark, *closing], is_member=True)
        if self.form is Form.MOVED:
            taking = ["owns = other.owns;", *(f"{name} = other.{name};" for name in members)]
            taking += [] if self.scope.slip is Slip.COPIED else ["other.owns = false;"]
            self.source.add_function(f"{type}::{type}({type} &&other)", taking, is_member=True)

    def use_class(self, view: View, body: Callable[[], list[str]]) -> list[str]:
        type, name = self.type, self.name
        if self.form is Form.HEAP_OBJECT:
            self.function.variable(f"{type} *", name, "NULL")
            return [f"{name} = new {type}({view.arguments});", *self.until(f"delete {name};", body)]
        if self.form is Form.MOVED:
            start = [f"{type} old_{name}({view.arguments});", f"{type} {name}(static_cast<{type} &&>(old_{name}));"]
        elif self.scope.slip is Slip.COPIED:
            start = [f"{type} old_{name}({view.arguments});", f"{type} {name} = old_{name};"]
        elif self.scope.slip is Slip.TEMPORARY and list(self.members()) == ["gpu"]:
            start = [f"{type}({view.arguments});"]
        else:
            start = [f"{type} {name}({view.arguments});"]
        return self.function.under_guard(start, body)

    def define_struct(self, view: View) -> None:
        type = f"struct {self.type}"
        self.source.add_type(self.type, [f"{declare(kind, name)};" for name, kind in self.members().items()])
        on_heap = self.form is Form.HEAP_STRUCT
        opener = Function(self.source, fails_with=["return NULL;" if on_heap else "return -1;"])
        if on_heap:
            opener.variable(f"{type} *", "self", f"({type} *)calloc(1, sizeof({type}))")
            lines = opener.protect(opener.cleanup(["free(self);"]), lambda: self.opening(opener, self.parts, view))
            head, lines = f"{type} *open_{self.type}({PARAMETERS})", [*lines, "return self;"]
        else:
            lines = self.opening(opener, self.parts, view)
            head, lines = f"int open_{self.type}({type} *self, {PARAMETERS})", [*lines, "return 0;"]
        self.function.throws += opener.throws
        self.source.add_function(f"static {head}", opener.body([self.mark, "self->gpu = device;", *lines]))
        closing = [self.mark, *self.closing(), *(["free(self);"] if on_heap else [])]
        self.source.add_function(f"static void close_{self.type}({type} *self)", closing)

    def use_struct(self, view: View, body: Callable[[], list[str]]) -> list[str]:
        function, type, name = self.function, f"struct {self.type}", self.name
        # Any other failure does not come back from the opening function.
        check = self.check if self.check.returns else Check.IGNORE
        if self.form is Form.HEAP_STRUCT:
            function.variable(f"{type} *", name, "NULL")
            start = [f"{name} = open_{self.type}({view.arguments});"]
            start += guarded(f"!{name}", function.fail()) if check.returns else []
            return start + self.until(f"close_{self.type}({name});", body)
        start = function.checked(f"open_{self.type}(&{name}, {view.arguments})", check)
        if self.form is Form.GUARD:
            declaration = f"{type} {name} __attribute__((cleanup(close_{self.type}))) = {{0}};"
            return function.under_guard([declaration, *start], body)
        function.variable(type, name, "{0}")
        return start + self.until(f"close_{self.type}(&{name});", body)

    def until(self, release: str, body: Callable[[], list[str]]) -> list[str]:
        """The body, and then the statement that ends the object."""
        skips = self.scope.slip is Slip.SKIPPED and not self.opening_skips
        cleanup = self.function.cleanup([release], 0 if skips else None)
        return self.function.protect(cleanup, body) + self.function.land(cleanup, [release])
