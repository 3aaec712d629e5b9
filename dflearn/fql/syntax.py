"""The tree of a query. Filters, goals and monitors share it: what a node means depends on where it stands."""

from dataclasses import dataclass

from dflearn.flow.span import Span
from dflearn.source import Token


@dataclass(frozen=True, eq=False)
class Node:
    span: Span


@dataclass(frozen=True, eq=False)
class Atom(Node):
    """`ID` or an `@` filter, by its name in capitals. An argument is all the text between two commas."""

    name: str
    arguments: tuple[Token, ...] = ()


@dataclass(frozen=True, eq=False)
class Operation(Node):
    """COMPLEMENT, UNION, INTERSECT, SETMINUS or COMPOSE, however it was spelt."""

    name: str
    operands: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Predicate(Node):
    """A condition in the program's language. Its `text` lies at `inside`."""

    text: str
    inside: Span


@dataclass(frozen=True, eq=False)
class Goals(Node):
    """STATES, EDGES, PATHS or DEPS."""

    kind: str
    filter: Node
    predicates: tuple[Predicate, ...]
    bound: int


@dataclass(frozen=True, eq=False)
class Guarded(Node):
    """A precondition, or else a postcondition."""

    operand: Node
    predicate: Predicate
    is_before: bool


@dataclass(frozen=True, eq=False)
class Sequence(Node):
    """Between two parts is ".", "->" or a monitor."""

    parts: tuple[Node, ...]
    gaps: tuple[str | Node, ...]


@dataclass(frozen=True, eq=False)
class Alternatives(Node):
    options: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Repetition(Node):
    operand: Node
    least: int
    most: int | None


@dataclass(frozen=True, eq=False)
class Quoted(Node):
    monitor: Node


@dataclass(frozen=True)
class Clause:
    """It is `from_the_start` if it has a `^`, and `to_the_end` if it has a `$`."""

    body: Node
    from_the_start: bool
    to_the_end: bool


@dataclass(frozen=True)
class Tree:
    """`entry` is the function that a Test-Comp property says tests start in.

    `atoms` and `predicates` are all those in it.
    """

    scope: Node | None
    cover: Clause
    passing: Clause | None
    entry: Token | None
    atoms: tuple[Atom, ...]
    predicates: tuple[Predicate, ...]


def is_filter(node: Node) -> bool:
    return isinstance(node, Atom) or (isinstance(node, Operation) and all(map(is_filter, node.operands)))
