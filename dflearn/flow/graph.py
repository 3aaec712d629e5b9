"""The def-use graph, as plain data."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from dflearn.flow.span import Span
from dflearn.ir.code import Outcome, Statement


@dataclass(eq=False)
class Node:
    """A basic block, or at line level one statement.

    `id` is the number that users see, and `key` counts the program's nodes from 0. `c_uses` has only those that no
    definition in the node precedes.
    """

    key: int
    id: int
    function: str
    code: tuple[str, ...] = ()
    statements: tuple[Statement, ...] = field(default=(), repr=False)
    lines: tuple[int, ...] = ()
    defs: tuple[str, ...] = ()
    c_uses: tuple[str, ...] = ()
    p_uses: tuple[str, ...] = ()
    edges: "tuple[Edge, ...]" = field(default=(), repr=False)

    @property
    def spans(self) -> tuple[Span, ...]:
        return tuple(statement.span for statement in self.statements)

    @cached_property
    def ways_to(self) -> Counter[int]:
        """How many of its edges lead to each id."""
        return Counter(edge.target.id for edge in self.edges)


@dataclass(frozen=True, eq=False)
class Edge:
    """An edge out of a decision has its outcome, and the `condition` under which it is taken."""

    key: int
    source: Node
    target: Node
    outcome: Outcome | None = None
    condition: str = ""

    def __repr__(self) -> str:
        return f"Edge({self.source.id}, {self.target.id})"


@dataclass(frozen=True, eq=False)
class Graph:
    """One function's graph. Its nodes are in source order."""

    function: str
    nodes: tuple[Node, ...]
    entry: Node
    exits: tuple[Node, ...]

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        return tuple(edge for node in self.nodes for edge in node.edges)

    @cached_property
    def incoming(self) -> dict[Node, list[Edge]]:
        incoming: dict[Node, list[Edge]] = {node: [] for node in self.nodes}
        for edge in self.edges:
            incoming[edge.target].append(edge)
        return incoming


@dataclass(frozen=True, eq=False, slots=True)
class Occurrence:
    """A definition or use of one variable at one spot. `kind` is "def", "c" or "p".

    It is not `certain` if a pointer or a call may touch something else instead. A graph with no
    program has no spans.
    """

    var: str
    kind: str
    node: Node = field(repr=False)
    span: Span | None
    certain: bool = True
    site: int = field(default=-1, repr=False)
