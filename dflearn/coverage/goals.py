"""What a criterion asks tests to do. Measuring, deciding and drawing do not care which criterion made a goal."""

from dataclasses import dataclass

from dflearn.coverage.patterns import Pattern
from dflearn.flow.graph import Edge, Node
from dflearn.flow.pairs import Pair
from dflearn.flow.paths import Path
from dflearn.flow.span import Span
from dflearn.ir.analysis.steps import Location, Step


@dataclass(frozen=True, eq=False)
class Goal:
    """`name` is short, deterministic, and unique in its criterion. `description` completes "A test must ...".

    `nodes`, `edges` and `spans` are what to mark in the graph and in the source.
    """

    name: str
    description: str
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    spans: tuple[Span, ...]

    @property
    def function(self) -> str:
        """Where it is completed."""
        return self.nodes[-1].function

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False, repr=False)
class PairGoal(Goal):
    """Exercise the pair. If it has `du_paths`, by a direct tour of one of them."""

    pair: Pair
    du_paths: "tuple[PathGoal, ...]" = ()

    @property
    def pairs(self) -> tuple[Pair, ...]:
        return (self.pair,)


@dataclass(frozen=True, eq=False, repr=False)
class AnyPairGoal(Goal):
    """One of a definition's pairs, whichever it is. Each is met as a `PairGoal` is."""

    pairs: tuple[Pair, ...]
    du_paths: "tuple[PathGoal, ...]" = ()


@dataclass(frozen=True, eq=False, repr=False)
class NodeGoal(Goal):
    """Reach its one node."""


@dataclass(frozen=True, eq=False, repr=False)
class EdgeGoal(Goal):
    """Take its one edge."""


@dataclass(frozen=True, eq=False, repr=False)
class ConditionGoal(Goal):
    """Make one condition of a decision true, or false."""

    transition: int


@dataclass(frozen=True, eq=False, repr=False)
class PathGoal(Goal):
    """Tour a path within one call. A du-path must also carry its definition to the use.

    With `sidetrips`, the run may leave the path at a node if it comes back to that node.
    """

    path: Path
    sidetrips: bool


@dataclass(frozen=True, eq=False, repr=False)
class PatternGoal(Goal):
    """Begin a run as the pattern says, or follow it `to_the_end`. The whole run must also match `passing`.

    `marked` is what to mark in the automaton. `parts` are simpler goals that every run which meets this one meets.
    """

    pattern: Pattern
    to_the_end: bool
    passing: Pattern | None
    marked: tuple[Step | Location, ...]
    parts: "tuple[PatternGoal, ...]"


@dataclass(frozen=True, eq=False, repr=False)
class PairedGoal(Goal):
    """Meet both halves of one of the `options`, in two runs or in one."""

    options: tuple[tuple[PatternGoal, PatternGoal], ...]
    marked: tuple[Step | Location, ...]

    @property
    def halves(self) -> tuple[PatternGoal, ...]:
        return tuple(dict.fromkeys(half for option in self.options for half in option))
