"""The shape of a generated program.

A tree holds no names: the writer finds each handle in the scopes around its use. So every tree can be written as a
valid program, however the reducer cuts it.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    """What a program is about. The value is its name in the summary."""

    ROUTINE = "routines"
    FAMILY = "families"
    CONTAINERS = "containers"
    DEVICES = "two devices"


class Host(Enum):
    """What calls the program's routine."""

    LIBRARY = auto()  # Nothing in sight.
    BARE = auto()  # A main with no context.
    RUNTIME = auto()  # A main that calls cudaSetDevice.
    RETAINS = auto()  # A main that retains the primary context and leaves the stack empty.
    PUSHES = auto()  # A main that retains and pushes it.
    CREATES = auto()  # A main that creates a context.


class Check(Enum):
    """What is done about the result of a call."""

    IGNORE = auto()
    LOG = auto()
    EXIT = auto()
    IF = auto()  # Cleans up and returns, as do the next two.
    STORED = auto()
    MACRO = auto()
    THROW = auto()

    @property
    def returns(self) -> bool:
        return self in (Check.IF, Check.STORED, Check.MACRO)


class Part(Enum):
    """Something that is acquired and later given back."""

    PUSH = auto()
    SWITCH = auto()  # Sets the current context, and restores it.
    RETAIN = auto()
    CACHE = auto()  # Retains once for the whole process.
    CREATE = auto()
    CREATE_AND_POP = auto()  # Pops before it destroys.
    CREATE_FLOATING = auto()  # Pops at once.
    MEMORY = auto()
    STREAM = auto()
    EVENT = auto()
    RUNTIME_MEMORY = auto()
    PLAN = auto()
    BIND = auto()  # Sets the current context, and leaves it.
    SELECT = auto()  # Sets the current device, and restores it.
    CHOOSE = auto()  # Sets the current device, and leaves it.
    RUNTIME_STREAM = auto()
    RUNTIME_EVENT = auto()
    BLAS = auto()


class Form(Enum):
    """How a scope is spelt. Where C lacks the feature, the nearest form that it has is used."""

    DIRECT = auto()
    WRAPPED = auto()  # Through a pair of thin functions.
    CONDITIONAL = auto()  # Acquired and released under one condition.
    TRACKED = auto()  # A flag says whether it was acquired.
    DEFERRED = auto()  # Released by a lambda at the end of the block.
    STRUCT = auto()  # With functions that open and close it.
    HEAP_STRUCT = auto()
    GUARD = auto()  # A class, or in C a struct with the cleanup attribute.
    HEAP_OBJECT = auto()
    MOVED = auto()  # A class with an ownership flag, moved once.


class Slip(Enum):
    """A mistake in a scope. It may well be harmless: the model decides."""

    NONE = auto()
    SKIPPED = auto()  # One early exit lacks the release.
    FORGOTTEN = auto()  # The normal end lacks it.
    TWICE = auto()
    EARLY = auto()
    UNACQUIRED = auto()  # It is released on a path that did not acquire it.
    WRONG_CALL = auto()  # A destroy where a pop or a release belongs.
    WRONG_DEVICE = auto()
    TEMPORARY = auto()
    COPIED = auto()  # The object is copied, or its move leaves the flag set.


class Work(Enum):
    STEP = auto()
    SYNCHRONIZE = auto()
    USE = auto()  # Of some live resource.
    LAUNCH = auto()  # Work for the current device, on one of its streams or handles if there is any.
    # The rest take no care, and so are likely to be bugs.
    CARELESS_SYNCHRONIZE = auto()
    CARELESS_USE = auto()
    SET_DEVICE = auto()
    PEER_ACCESS = auto()
    RESET = auto()


class Exit(Enum):
    RETURN = auto()
    THROW = auto()
    BREAK = auto()
    CONTINUE = auto()
    PROCESS = auto()


@dataclass(frozen=True)
class Condition:
    flag: int | None = None  # One of the function's constant flags, or else a new opaque call.
    negated: bool = False

    @property
    def opposite(self) -> Condition:
        return Condition(self.flag, not self.negated)


@dataclass(frozen=True)
class Action:
    work: Work = Work.STEP
    check: Check = Check.IGNORE
    pick: int = 0


class Misuse(Enum):
    """A mistake with a container. Its handles outlive their scope, whose context may or may not end there."""

    NONE = auto()
    USED_LATE = auto()
    FREED_LATE = auto()
    USED_AFTER_FREE = auto()  # This and the next two are for contexts.
    FREED_TWICE = auto()
    DROPPED = auto()


@dataclass(frozen=True)
class Container:
    """Handles that a scope makes once it has its parts, and frees before it gives those back."""

    part: Part
    is_map: bool = False
    count: int | None = 1  # None is an unknown number.
    misuse: Misuse = Misuse.NONE
    pick: int = 0  # Settles how it is filled and walked.


@dataclass(frozen=True)
class Scope:
    parts: tuple[Part, ...]
    form: Form = Form.DIRECT
    check: Check = Check.IGNORE
    first: Action = Action()  # Some work always follows the acquisition.
    body: Block = ()
    slip: Slip = Slip.NONE
    checks_release: bool = False
    pick: int = 0  # Settles the small choices: which context, which part slips, how a wrapper reports failure.
    container: Container | None = None


@dataclass(frozen=True)
class If:
    condition: Condition
    body: Block = ()
    otherwise: Block = ()


@dataclass(frozen=True)
class Leave:
    condition: Condition
    how: Exit = Exit.RETURN


@dataclass(frozen=True)
class Loop:
    counted: bool = True  # Two rounds, or else an unknown number.
    body: Block = ()
    over_devices: bool = False  # The scopes in it select the round's device.


@dataclass(frozen=True)
class Try:
    body: Block = ()


@dataclass(frozen=True)
class Helper:
    """A call of a new function or lambda."""

    check: Check = Check.IGNORE
    uses_goto: bool = False
    is_lambda: bool = False
    body: Block = ()


@dataclass(frozen=True)
class Thread:
    binds: bool = True
    pick: int = 0


Statement = Action | Scope | If | Leave | Loop | Try | Helper | Thread
Block = tuple[Statement, ...]


class Storage(Enum):
    """Where a family keeps what its set-up acquires."""

    STRUCT = auto()  # The caller's.
    HEAP_STRUCT = auto()
    CLASS = auto()
    GLOBAL_STRUCT = auto()
    GLOBALS = auto()


class Lapse(Enum):
    """A mistake in a family's set-up or teardown."""

    NONE = auto()
    SET_UP_SKIPS_BINDING = auto()
    SET_UP_SKIPS_RELEASE = auto()  # On one failure.
    NO_RELEASE = auto()
    EARLY_RELEASE = auto()
    TWO_RELEASES = auto()
    WRONG_RELEASE = auto()
    NO_RESTORE = auto()  # A destructor leaves its device current.


@dataclass(frozen=True)
class Family:
    """A library's set-up and teardown. Each statement of the program's body is one of its other entries."""

    storage: Storage
    context: Part | None  # With none it stores a device.
    binding: Part | None  # How entries make that current. With none they rely on what the set-up left.
    resources: tuple[Part, ...]
    check: Check = Check.IGNORE
    lapse: Lapse = Lapse.NONE
    pick: int = 0


@dataclass(frozen=True)
class Program:
    seed: int
    is_cpp: bool
    host: Host
    tears_down: bool  # Main gives back what it took, and resets the device.
    literal_device: bool
    uses_goto: bool
    body: Block
    kind: Kind = Kind.ROUTINE
    family: Family | None = None
