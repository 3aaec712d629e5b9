"""What a sequence is made of."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from dflearn.ir.types import VOID, Type


class Kind(Enum):
    CALL = auto()
    INITIALISE = auto()
    """Declares a struct, and calls a function that fills it in."""
    DECLARE = auto()
    """Declares a struct or an array with an initialiser in braces."""
    SEED = auto()
    """The first statements of the program's own `main`."""


class Made(NamedTuple):
    """An object that an operation makes. Its variable points to it, or else is it. Only a seed chooses the `name`."""

    type: Type
    is_pointer: bool
    name: str = ""


@dataclass(frozen=True, eq=False)
class Operation:
    """`text` is a function's name, or a seed's statements. `type` is what is returned, or what is declared.

    `fields` says which member of a declared struct each parameter is for. `cost` counts against the budget.
    """

    kind: Kind
    text: str = ""
    parameters: tuple[Type, ...] = ()
    type: Type = VOID
    makes: tuple[Made, ...] = ()
    fields: tuple[str, ...] = ()
    cost: int = 1


class Ref(NamedTuple):
    """An object that an earlier step made: `which` of those that it makes."""

    step: int
    which: int = 0


Constant = int | float | bytes | str
"""A number, a string, or the name of a function."""
Argument = Constant | Ref | None


class Step(NamedTuple):
    operation: Operation
    arguments: tuple[Argument, ...] = ()


Steps = tuple[Step, ...]


def made_by(steps: Steps, ref: Ref) -> Made:
    return steps[ref.step].operation.makes[ref.which]


def cost(steps: Steps) -> int:
    return sum(step.operation.cost for step in steps)
