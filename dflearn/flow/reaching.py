"""Reaching definitions. A set of definitions is an int with one bit for each."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from operator import or_
from typing import NamedTuple

from dflearn.flow.graph import Edge, Graph, Node, Occurrence
from dflearn.flow.worklist import Problem, reverse_postorder


class Definitions:
    """Numbers the definitions. `of` has the set of those of each location: a variable, a field or an array's cell."""

    def __init__(self) -> None:
        self.occurrences: list[Occurrence] = []
        self.locations: list[Hashable] = []
        self.of: dict[Hashable, int] = defaultdict(int)

    def add(self, occurrence: Occurrence, location: Hashable) -> int:
        number = len(self.occurrences)
        self.occurrences.append(occurrence)
        self.locations.append(location)
        self.of[location] |= 1 << number
        return number


class Transfer(NamedTuple):
    """What some code does to the definitions that enter it."""

    gen: int = 0
    kill: int = 0

    def __call__(self, live: int) -> int:
        """OUT = (IN - KILL) | GEN. On large sets, this is quicker than `live & ~kill`."""
        return (live ^ (live & self.kill)) | self.gen


class Use(NamedTuple):
    """A use, and which definitions can reach it.

    Those live on entry to its node do if it is `exposed`. So do the `inner` ones, made on the way through
    the node. The `local` ones do too, but they are in the same block, so they pair only with a predicate.
    A p-use sits on `edges`.
    """

    occurrence: Occurrence
    location: Hashable
    exposed: bool = True
    inner: tuple[int, ...] = ()
    local: tuple[int, ...] = ()
    edges: tuple[Edge, ...] = ()


@dataclass
class Summary:
    """All that reaching definitions needs to know about one node.

    Each way out has its own transfer, since `if (a && (x = 1))` is sure to define x only `along` its true edge.
    """

    uses: list[Use] = field(default_factory=list)
    along: dict[Edge, Transfer] = field(default_factory=dict)
    at_exit: Transfer | None = None


def problem(graph: Graph, summaries: Mapping[Node, Summary], on_entry: int) -> Problem[Node, int]:
    """IN is the union of the predecessors' OUT, and OUT is GEN and whatever of IN is not killed."""

    def flow(node: Node, live: int) -> Iterator[tuple[Node, int]]:
        return ((edge.target, transfer(live)) for edge, transfer in summaries[node].along.items())

    order = reverse_postorder([graph.entry, *graph.nodes], lambda node: [edge.target for edge in node.edges])
    return Problem(order, dict.fromkeys(graph.nodes, 0) | {graph.entry: on_entry}, flow, or_)


def members(definitions: int) -> Iterator[int]:
    """The numbers in a set, from the highest down."""
    while definitions:
        number = definitions.bit_length() - 1
        yield number
        definitions ^= 1 << number
