"""The result of running tests on mutants."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

from dflearn.coverage.measure import percent
from dflearn.topics.mutation.behaviour import Difference, Expected
from dflearn.topics.mutation.edits import OPERATORS
from dflearn.topics.mutation.killing import Fate
from dflearn.topics.mutation.mutants import Mutant


@dataclass(frozen=True)
class Outcome:
    """`killer` is the first test that kills the mutant. For a survivor, `suggestion` is another test that would.

    `difference` is what that test shows.
    """

    mutant: Mutant
    reached: bool
    killer: str | None = None
    suggestion: str | None = None
    difference: Difference | None = None

    @classmethod
    def of(cls, fate: Fate, tests: list[str]) -> "Outcome":
        killer = None if fate.killer is None else tests[fate.killer]
        return cls(fate.mutant, bool(fate.reached), killer, difference=fate.difference)


@dataclass(frozen=True, eq=False)
class Mutation:
    """`searched` is how many other tests were tried on the survivors, if any were."""

    outcomes: tuple[Outcome, ...]
    runs: tuple[Expected, ...]
    is_generated: bool = False
    searched: int | None = None

    @property
    def tests(self) -> list[str]:
        return [run.test for run in self.runs]

    @property
    def killed(self) -> list[Outcome]:
        return [each for each in self.outcomes if each.killer is not None]

    @property
    def surviving(self) -> list[Outcome]:
        return [each for each in self.outcomes if each.killer is None]

    @property
    def score(self) -> Fraction | None:
        """Killed mutants over all mutants, equivalent ones included. None if there are none."""
        return Fraction(len(self.killed), len(self.outcomes)) if self.outcomes else None

    @property
    def figure(self) -> str:
        """Such as "20/24 = 83.3%"."""
        return (
            "no mutants" if self.score is None else f"{len(self.killed)}/{len(self.outcomes)} = {percent(self.score)}"
        )

    @property
    def by_operator(self) -> dict[str, tuple[int, int]]:
        """How many of each operator's mutants are killed, and how many there are."""
        dead: dict[str, list[bool]] = defaultdict(list)
        for each in self.outcomes:
            dead[each.mutant.operator].append(each.killer is not None)
        return {name: (sum(dead[name]), len(dead[name])) for name in OPERATORS if name in dead}
