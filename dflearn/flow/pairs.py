"""Def-use pairs, and the dcu and dpu sets that group them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from dflearn import limits
from dflearn.errors import DflearnError
from dflearn.flow.conventions import Conventions
from dflearn.flow.graph import Edge, Node, Outcome
from dflearn.flow.reaching import Definitions, Summary, Use, members


class Link(NamedTuple):
    """One definition, by its number, and one use, that make a pair. Several can make the same pair."""

    definition: int
    use: Use
    edge: Edge | None


@dataclass(frozen=True, slots=True)
class Pair:
    """`var` is defined at `definition` and used at `use`. A p-use lies on the edge from `use` to `to`.

    The numbers are node ids. A `shadowed` pair's definition is overwritten in the use's own block.
    """

    var: str
    definition: int
    use: int
    to: int | None = None
    outcome: Outcome | None = None
    def_function: str = "main"
    use_function: str = "main"
    shadowed: bool = field(default=False, compare=False)
    links: tuple[Link, ...] = field(default=(), compare=False, repr=False)

    @property
    def key(self) -> "PairKey":
        return (self.var, self.definition, self.use, self.to, self.outcome, self.def_function, self.use_function)

    @property
    def kind(self) -> str:
        return "c" if self.to is None else "p"

    @property
    def tied_outcome(self) -> str | None:
        """The outcome as text, if both edges of the decision lead to the same number and only it tells them apart."""
        edge = self.links[0].edge if self.links else None
        if edge is None or edge.source.ways_to[edge.target.id] == 1:
            return None
        return str(self.outcome).lower() if isinstance(self.outcome, bool) else str(self.outcome)

    @property
    def use_text(self) -> str:
        """`4`, `(2, 3)` or `(2, 3, true)`."""
        if self.to is None:
            return str(self.use)
        return f"({self.use}, {self.to}, {tied})" if (tied := self.tied_outcome) else f"({self.use}, {self.to})"

    def __str__(self) -> str:
        return f"({self.var}, {self.definition}, {self.use_text})"


PairKey = tuple[str, int, int, int | None, Outcome | None, str, str]


def key_of(var: str, definition: Node, use: Node, edge: Edge | None) -> PairKey:
    """The fields that identify a pair."""
    if edge is None:
        return var, definition.id, use.id, None, None, definition.function, use.function
    return var, definition.id, use.id, edge.target.id, edge.outcome, definition.function, use.function


def find_pairs(
    definitions: Definitions, summaries: Mapping[Node, Summary], reaching: Mapping[Node, int], conventions: Conventions
) -> tuple[Pair, ...]:
    """Each use with each definition that reaches it. `reaching` has those that reach the top of each node."""
    links: dict[PairKey, list[Link]] = defaultdict(list)
    shadowed: dict[PairKey, list[Link]] = defaultdict(list)
    for node, summary in summaries.items():
        for use in summary.uses:
            on_entry = reaching[node] & definitions.of[use.access.location]
            numbers = (*members(on_entry if use.exposed else 0), *use.inner, *(use.local if use.access.edges else ()))
            _link(links, use, numbers, definitions)
            if conventions.lists_shadowed and use.access.edges and use.local and not use.exposed:
                _link(shadowed, use, members(on_entry), definitions)
            if len(links) + len(shadowed) > limits.PAIRS:
                raise DflearnError(f"The program has more def-use pairs than the limit of {limits.PAIRS:,}.")
    pairs = [Pair(*key, shadowed=key not in links, links=tuple(found)) for key, found in (shadowed | links).items()]
    return _in_table_order(pairs, definitions)


def _in_table_order(pairs: list[Pair], definitions: Definitions) -> tuple[Pair, ...]:
    """By function, by the variable's first appearance, by definition and by use."""
    first_seen: dict[tuple[str, str], int] = {}
    for access in definitions:
        first_seen.setdefault((access.node.function, access.var), len(first_seen))
    return tuple(
        sorted(
            pairs, key=lambda p: (first_seen[p.def_function, p.var], p.definition, p.to is not None, p.use, p.to or 0)
        )
    )


def _link(links: dict[PairKey, list[Link]], use: Use, numbers: Iterable[int], definitions: Definitions) -> None:
    """A p-use makes a pair on each edge. `int x;` and a fragment's input are numbered too, but make no pair."""
    for number in numbers:
        definition = definitions[number]
        if definition.kind == "def":
            for edge in use.access.edges or (None,):
                links[key_of(definition.var, definition.node, use.access.node, edge)].append(Link(number, use, edge))


@dataclass(frozen=True)
class Row:
    """One row of the lecture's table: a definition, with its pairs."""

    var: str
    node: int
    function: str
    pairs: tuple[Pair, ...]

    @property
    def dcu(self) -> list[int]:
        return sorted({pair.use for pair in self.pairs if pair.to is None})

    @property
    def dpu(self) -> list[tuple[int, int]]:
        return sorted({(pair.use, pair.to) for pair in self.pairs if pair.to is not None})


def rows(pairs: Iterable[Pair]) -> Iterator[Row]:
    grouped: dict[tuple[str, int, str], list[Pair]] = defaultdict(list)
    for pair in pairs:
        grouped[pair.var, pair.definition, pair.def_function].append(pair)
    return (Row(*key, tuple(found)) for key, found in grouped.items())
