"""Conditions on a program's state that come from outside it, as those of a query do."""

from collections.abc import Iterator
from dataclasses import dataclass

from dflearn.ir.values import Load, Value


@dataclass(frozen=True)
class Negation:
    operand: "Claim"


@dataclass(frozen=True)
class Junction:
    """`&&` or `||`. The right side is evaluated only if the left does not settle it."""

    symbol: str
    left: "Claim"
    right: "Claim"


Claim = Value | Negation | Junction
"""Evaluating one changes nothing, and is no use of any variable."""


def loads_of(claim: Claim) -> Iterator[Load]:
    if isinstance(claim, Value):
        yield from claim.loads()
    else:
        for part in (claim.operand,) if isinstance(claim, Negation) else (claim.left, claim.right):
            yield from loads_of(part)
