"""Turns a seed into a program of one of the kinds."""

import random

from ..tree import Kind, Program
from .containers import ContainerGenerator
from .devices import DeviceGenerator
from .families import ContextFamilyGenerator, DeviceFamilyGenerator
from .routines import Generator

SHARES: dict[type[Generator], float] = {
    Generator: 60,
    ContextFamilyGenerator: 15,
    ContainerGenerator: 10,
    DeviceGenerator: 10,
    DeviceFamilyGenerator: 5,
}


def generator_for(seed: int) -> type[Generator]:
    return random.Random(f"kind {seed}").choices(list(SHARES), list(SHARES.values()))[0]


def kind_of(seed: int) -> Kind:
    return generator_for(seed).kind


def generate(seed: int) -> Program:
    return generator_for(seed)(seed).program()
