"""What the search needs of a precondition. Each language reads its own."""

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from dflearn.feasibility.symbolic.formula import Formula
    from dflearn.feasibility.terms import Term


class Precondition(Protocol):
    """A condition on the inputs that every test must meet, such as `n == len(A)`."""

    text: str

    def admits(self, test: str) -> bool: ...

    def in_formula(self, formula: "Formula") -> "Term": ...
