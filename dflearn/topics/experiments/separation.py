"""What the search for a suite that tells two criteria apart has found."""

from dataclasses import dataclass

from dflearn.coverage.goals import Goal
from dflearn.coverage.measure import Coverage


@dataclass(frozen=True, eq=False)
class Separation:
    """`satisfied` and `failed` are the coverage of the suite, which misses `goal`. With no `goal`, there is no suite.

    `implied` has, for goals of the second criterion, goals of the first: tests that meet those, and finish without a
    fault, meet it too.
    """

    satisfied: Coverage
    failed: Coverage
    goal: Goal | None
    implied: dict[Goal, tuple[Goal, ...]]

    @property
    def tests(self) -> list[str]:
        return self.satisfied.tests

    @property
    def open(self) -> list[Goal]:
        """The goals of the second criterion that are neither implied nor infeasible."""
        return [
            goal
            for goal in self.failed.with_status("covered", "feasible", "blocked", "unknown")
            if goal not in self.implied
        ]

    @property
    def outcome(self) -> str:
        """One of found, none and not-found, or unconfirmed for a suite that misses undecided goals of the first."""
        if self.goal is not None:
            return "found" if self.satisfied.adequate else "unconfirmed"
        return "not-found" if self.open else "none"
