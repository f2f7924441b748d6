"""A program as text, in pieces that the variants can rearrange."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Definition:
    lines: tuple[str, ...]
    # What other units need in order to use it. A type is its own declaration, and a member function needs none.
    declaration: str = ""
    is_type: bool = False


@dataclass
class Source:
    seed: int
    is_cpp: bool
    has_main: bool
    definitions: list[Definition] = field(default_factory=list)
    names_made: int = 0
    has_two_devices: bool = False
    # The code that uses a library, with its main. Only the model sees it.
    client: list[str] = field(default_factory=list)

    @property
    def suffix(self) -> str:
        return ".cpp" if self.is_cpp else ".c"

    @property
    def routine(self) -> str:
        return f"run_{self.seed}"

    @property
    def global_names(self) -> set[str]:
        return set(re.findall(rf"\w+_{self.seed}\b", self.text_with_client()))

    @property
    def creates_and_uses_runtime(self) -> bool:
        text = self.text()
        return "cuCtxCreate" in text and ("cudaMalloc" in text or "cufftPlan1d" in text)

    def local_name(self, stem: str) -> str:
        self.names_made += 1
        return f"{stem}{self.names_made}"

    def global_name(self, stem: str) -> str:
        """It holds the seed, so that many programs can be linked together."""
        return f"{self.local_name(stem)}_{self.seed}"

    def add_function(self, head: str, body: Iterable[str], is_member: bool = False) -> None:
        declaration = "" if is_member or head.startswith("int main") else head.removeprefix("static ") + ";"
        self.definitions.append(Definition(tuple(braced(head, body)), declaration))

    def add_type(self, name: str, members: Iterable[str]) -> None:
        self.definitions.append(Definition((f"struct {name} {{", *indented(members), "};"), is_type=True))

    def add_variable(self, declaration: str) -> None:
        self.definitions.append(Definition((f"static {declaration};",), f"extern {declaration};"))

    def lines(self) -> list[str]:
        return ['#include "program.h"', *(line for each in self.definitions for line in ("", *each.lines))]

    def text(self) -> str:
        return "\n".join(self.lines()) + "\n"

    def text_with_client(self) -> str:
        hidden = ["", "#ifdef ORACLE_RUN", *self.client, "#endif"] if self.client else []
        return "\n".join([*self.lines(), *hidden]) + "\n"


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def braced(head: str, body: Iterable[str]) -> list[str]:
    return [f"{head} {{".lstrip(), *indented(body), "}"]


def guarded(condition: str, body: list[str]) -> list[str]:
    """A single statement goes without braces, which is harder on a fix."""
    if len(body) == 1 and not body[0].startswith("if"):
        return [f"if ({condition})", *indented(body)]
    return braced(f"if ({condition})", body)
