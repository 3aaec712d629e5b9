"""The coverage of the same suites by several criteria, side by side."""

from dataclasses import dataclass
from fractions import Fraction

from dflearn.coverage.measure import Coverage
from dflearn.coverage.verdicts import Infeasible, evident
from dflearn.subject import Subject

USUAL = ("all-nodes", "all-edges", "all-uses")
"""Statement, branch and def-use coverage."""


@dataclass(frozen=True, eq=False)
class Compared:
    """One program's suite, with its coverage for each criterion."""

    name: str
    subject: Subject
    coverages: tuple[Coverage, ...]

    @property
    def lines(self) -> int:
        """Those on which a statement or a function's header starts. A bare graph has none."""
        return len({span.line for node in self.subject.flow.nodes for span in node.spans})

    @property
    def tests(self) -> list[str]:
        return self.coverages[0].tests

    @property
    def raw(self) -> list[Fraction | None]:
        """Coverage as a tool with no solver gives it. None if there is nothing to cover."""
        return [Fraction(it.covered, total) if (total := raw_total(it)) else None for it in self.coverages]

    @property
    def discounted(self) -> list[Fraction | None]:
        """Coverage of the goals that are not known to be infeasible."""
        return [coverage.ratio for coverage in self.coverages]


def raw_total(coverage: Coverage) -> int:
    """Shadowed p-uses are left out, since only some conventions list them."""
    return sum(not isinstance(evident(goal, coverage.conventions.unit), Infeasible) for goal in coverage.goals)
