"""Conditions on a program's state that come from outside it, as those of a query do."""

from collections.abc import Iterator
from dataclasses import dataclass

from dflearn.ir.values import Load, Value


@dataclass(frozen=True)
class Negation:
    operand: "Predicate"


@dataclass(frozen=True)
class Junction:
    """`&&` or `||`. The right side is evaluated only if the left does not settle it."""

    symbol: str
    left: "Predicate"
    right: "Predicate"


Predicate = Value | Negation | Junction
"""Evaluating one changes nothing, and is no use of any variable."""


def loads_of(predicate: Predicate) -> Iterator[Load]:
    if isinstance(predicate, Value):
        yield from predicate.loads()
    else:
        for part in (predicate.operand,) if isinstance(predicate, Negation) else (predicate.left, predicate.right):
            yield from loads_of(part)
