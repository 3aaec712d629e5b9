"""The result of the analysis, for a program or for a graph with no program."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dflearn.errors import DflearnError, suggestion
from dflearn.flow import reaching
from dflearn.flow.conventions import Conventions
from dflearn.flow.graph import Graph, Node, Occurrence
from dflearn.flow.node_ids import part_of
from dflearn.flow.pairs import Pair, find_pairs
from dflearn.flow.reaching import Definitions, Summary, Transfer, members
from dflearn.flow.worklist import visits


class Definition(NamedTuple):
    """`var` as defined at a node. It prints as the lecture writes it: d4(z)."""

    var: str
    node: int

    def __str__(self) -> str:
        return f"d{self.node}({self.var})"


@dataclass(frozen=True)
class Visit:
    """One step of reaching definitions: a node's sets, as a round found them."""

    round: int
    node: Node
    live_in: tuple[Definition, ...]
    gen: tuple[Definition, ...]
    kill: tuple[Definition, ...]
    live_out: tuple[Definition, ...]


@dataclass(frozen=True, eq=False)
class DataFlow:
    """`live` has the definitions that reach each node, and `on_entry` those that precede each function."""

    conventions: Conventions
    graphs: dict[str, Graph]
    definitions: Definitions
    summaries: dict[Node, Summary]
    on_entry: dict[str, int]
    live: dict[Node, int]
    pairs: tuple[Pair, ...]

    @classmethod
    def of(
        cls,
        conventions: Conventions,
        graphs: dict[str, Graph],
        definitions: Definitions,
        summaries: dict[Node, Summary],
        on_entry: dict[str, int],
        live: dict[Node, int],
    ) -> "DataFlow":
        _attach_sets(definitions, summaries)
        pairs = find_pairs(definitions, summaries, live, conventions)
        return cls(conventions, graphs, definitions, summaries, on_entry, live, pairs)

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        return tuple(node for graph in self.graphs.values() for node in graph.nodes)

    @cached_property
    def occurrences(self) -> tuple[Occurrence, ...]:
        """Every definition and use, local ones too, in source order. On one spot, the use comes first."""
        uses = [use.occurrence for node in self.nodes for use in self.summaries[node].uses]
        defined = [occurrence for occurrence in self.definitions.occurrences if occurrence.kind == "def"]
        unique = {(o.var, o.kind, o.node, o.site): o for o in uses + defined}
        return tuple(sorted(unique.values(), key=lambda o: o.span.start if o.span else o.node.key))

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(occurrence.var for occurrence in self.occurrences))

    def check_variable(self, var: str) -> None:
        if var not in self.variables:
            raise DflearnError(f"There is no variable '{var}'.{suggestion(var, self.variables)}")

    def nodes_numbered(self, id: int) -> list[Node]:
        """A line with no letter stands for all its parts."""
        found = [node for node in self.nodes if node.id == id and part_of(id) in ("", part_of(node.id))]
        if found:
            return found
        if self.conventions.level != "line":
            raise DflearnError(f"There is no node {id}.")
        parts = ", ".join(str(node.id) for node in self.nodes if node.id == int(id))
        raise DflearnError(f"There is no {id}, only {parts}." if parts else f"No statement starts on line {int(id)}.")

    def named(self, definitions: int) -> tuple[Definition, ...]:
        found = (self.definitions.occurrences[number] for number in members(definitions))
        return tuple(sorted({Definition(o.var, o.node.id) for o in found if o.kind == "def"}))

    def live_at(self, id: int) -> tuple[Definition, ...]:
        return self.named(self.live[self.nodes_numbered(id)[0]])

    def visits(self, function: str) -> Iterator[Visit]:
        """The steps by which the solver found `live`. A node's last visit shows its final sets."""
        graph = self.graphs[function]
        leave_a_node = self.on_entry[function]
        for node in graph.nodes:
            leave_a_node |= self._transfer(node).gen
        live: dict[Node, int] = {}
        for round, node in visits(reaching.problem(graph, self.summaries, self.on_entry[function]), live):
            transfer = self._transfer(node)
            gen = self.named(transfer.gen)
            kill = tuple(killed for killed in self.named(transfer.kill & leave_a_node) if killed not in gen)
            yield Visit(round, node, self.named(live[node]), gen, kill, self.named(transfer(live[node])))

    def _transfer(self, node: Node) -> Transfer:
        """What the node does on any of its ways out."""
        summary = self.summaries[node]
        ways = [*summary.along.values(), *([summary.at_exit] if summary.at_exit else [])]
        gen, kill = 0, ways[0].kill if ways else 0
        for way in ways:
            gen, kill = gen | way.gen, kill & way.kill
        return Transfer(gen, kill)


def _attach_sets(definitions: Definitions, summaries: dict[Node, Summary]) -> None:
    """Give each node its def, c-use and p-use sets."""
    defined: dict[Node, list[str]] = {node: [] for node in summaries}
    for occurrence in definitions.occurrences:
        if occurrence.kind == "def":
            defined[occurrence.node].append(occurrence.var)
    for node, summary in summaries.items():
        node.defs = _set_of(defined[node])
        is_global = (use for use in summary.uses if use.exposed or use.inner or not use.local)
        node.c_uses = _set_of(use.occurrence.var for use in is_global if use.occurrence.kind == "c")
        node.p_uses = _set_of(use.occurrence.var for use in summary.uses if use.occurrence.kind == "p")


def _set_of(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names)))
