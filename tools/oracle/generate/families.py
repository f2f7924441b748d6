"""Generates a library whose entries share a stored context or device."""

from dataclasses import replace

from ..parts import DRIVER_RESOURCES
from ..tree import Action, Family, Form, Host, Kind, Lapse, Part, Program, Scope, Statement, Storage, Work
from .devices import UNCONDITIONAL, DeviceGenerator
from .routines import Generator

CONTEXT_LAPSES = {
    Lapse.SET_UP_SKIPS_BINDING: 1.0,
    Lapse.SET_UP_SKIPS_RELEASE: 1,
    Lapse.NO_RELEASE: 4,
    Lapse.EARLY_RELEASE: 1,
    Lapse.TWO_RELEASES: 0.5,
    Lapse.WRONG_RELEASE: 0.5,
}


class FamilyGenerator(Generator):
    """What the two sorts of family have in common."""

    # What each entry does first. It must fail unless the family's context or device is current.
    first_work: Work

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.statements_left = self.random.randint(0, 6)
        # The client makes choices of its own.
        self.choices_left = 2

    def family(self, storage: Storage) -> Family:
        raise NotImplementedError

    def lapses(self, family: Family) -> dict[Lapse, float]:
        raise NotImplementedError

    def program(self) -> Program:
        family = self.family(self.weighted(dict.fromkeys(Storage, 1.0) | {Storage.CLASS: 4.0 * self.is_cpp}))
        entries = [self.entry(family.binding) for _ in range(self.random.randint(2, 4))]
        body: tuple[Statement, ...] = tuple(entries)
        lapses = self.lapses(family)
        match self.weighted({"nothing": 2, "binding": 3 * bool(family.binding), "entry": 2, "ends": 3 * bool(lapses)}):
            case "binding":
                index = self.random.randrange(len(entries))
                # It has no branches, whose flags would come first from a call that may itself bind a context.
                body = (*body[:index], replace(entries[index], parts=(), body=()), *body[index + 1 :])
            case "entry":
                body = self.with_slip(body)
            case "ends":
                family = replace(family, lapse=self.weighted(lapses))
        return Program(self.seed, self.is_cpp, Host.LIBRARY, False, False, self.chance(0.35), body, self.kind, family)

    def entry(self, binding: Part | None) -> Scope:
        form = Form.DIRECT if binding in (None, Part.BIND, Part.CHOOSE) else self.weighted(UNCONDITIONAL)
        first = Action(self.first_work, self.check(), self.pick())
        # A family that relies on its caller does so throughout.
        body = self.block(1) if binding and self.chance(0.6) else ()
        return Scope((binding,) if binding else (), form, self.check(), first, body, pick=self.pick())


class ContextFamilyGenerator(FamilyGenerator):
    kind = Kind.FAMILY
    first_work = Work.SYNCHRONIZE
    # Runtime work in an entry would change what the teardown may do, and the model has no mark for that.
    resources = tuple(((part,), 1.0) for part in DRIVER_RESOURCES)
    careless = ((Work.CARELESS_USE, 1.0),)

    def family(self, storage: Storage) -> Family:
        context = self.weighted({Part.RETAIN: 6, Part.CREATE_FLOATING: 3, Part.CREATE: 1})
        binding = None if context is Part.CREATE else self.weighted({Part.PUSH: 6, Part.SWITCH: 1, Part.BIND: 1})
        choices = [Part.MEMORY, Part.STREAM, Part.EVENT, *[Part.PLAN] * self.chance(0.4)]
        resources = tuple(self.random.sample(choices, self.random.randint(1, 2)))
        return Family(storage, context, binding, resources, self.check(), Lapse.NONE, self.pick())

    def lapses(self, family: Family) -> dict[Lapse, float]:
        """A context that is made and just left current may be meant for the whole process."""
        if not family.binding:
            return {Lapse.EARLY_RELEASE: 1, Lapse.TWO_RELEASES: 1}
        return CONTEXT_LAPSES


class DeviceFamilyGenerator(FamilyGenerator, DeviceGenerator):
    first_work = Work.LAUNCH

    def family(self, storage: Storage) -> Family:
        binding = self.weighted({Part.SELECT: 5, Part.CHOOSE: 3, None: 1})
        others = self.random.sample([Part.BLAS, Part.RUNTIME_EVENT, Part.RUNTIME_MEMORY], self.random.randint(0, 1))
        return Family(storage, None, binding, (Part.RUNTIME_STREAM, *others), self.check(), Lapse.NONE, self.pick())

    def lapses(self, family: Family) -> dict[Lapse, float]:
        return {Lapse.NO_RESTORE: 1} if (family.storage, family.binding) == (Storage.CLASS, Part.SELECT) else {}
