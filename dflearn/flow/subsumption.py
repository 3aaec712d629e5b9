"""Subsumption among pairs: p implies q if every complete path through p's function that covers p also covers q.

`subsumption_paths.py` has the method. Doubt always counts against an implication, so each holds for every run that
finishes.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from dflearn.errors import DflearnError
from dflearn.flow.data_flow import DataFlow
from dflearn.flow.graph import Node
from dflearn.flow.pairs import Pair
from dflearn.flow.reaching import members, reaching_definitions
from dflearn.flow.subsumption_paths import CompletePaths, SureStep, locations_of
from dflearn.flow.worklist import visits

MOST_WORK = 3_000_000
"""The limit on a function's pairs times its size, summed over the functions. An edge counts each time that reaching
definitions passes it, so deep loops count for more."""
_STEPS_A_UNIT = 4

Class = tuple[Pair, ...]
"""Pairs that all imply each other."""


@dataclass(frozen=True, eq=False)
class Subsumption:
    """`implies` has every pair, in the table's order. One that is shadowed, or on no complete path, implies nothing.

    A pointer or a call has a part in the `doubtful` pairs, so a path may be sure to cover more of them than is claimed.
    """

    implies: dict[Pair, tuple[Pair, ...]]
    doubtful: tuple[Pair, ...]

    @classmethod
    def of(cls, flow: DataFlow, steps_of: Callable[[Node], list[SureStep]] | None = None) -> "Subsumption":
        """`steps_of` says what is sure to happen in a node, where pointers and calls leave that in doubt."""
        by_function: dict[str, list[Pair]] = defaultdict(list)
        for pair in flow.pairs:
            by_function[pair.use_function] += [] if pair.shadowed else [pair]
        _check_size(flow, by_function)
        implied: dict[Pair, list[Pair]] = {pair: [] for pair in flow.pairs}
        doubtful: list[Pair] = []
        for function, pairs in by_function.items():
            graph = flow.graphs[function]
            code = {
                node: steps_of(node)
                if steps_of
                else [SureStep(node.steps[0].accesses, node.edges, node in graph.exits)]
                for node in graph.nodes
            }
            doubtful += _in_doubt(flow, code, pairs)
            paths = CompletePaths(flow, graph, code, pairs)
            lists = [implied[pair] for pair in pairs]
            for index, pair in enumerate(pairs):
                for other in members(paths.implying(pair) & ~(1 << index)):
                    lists[other].append(pair)
        return cls({pair: tuple(others) for pair, others in implied.items()}, tuple(doubtful))

    def implied_by_each(self, pairs: list[Pair]) -> list[Pair]:
        return [other for other in self.implies[pairs[0]] if all(other in self.implies[pair] for pair in pairs)]

    def spanning(self, among: Iterable[Pair] | None = None) -> tuple[Pair, ...]:
        """The first of each class that no other implies. It is smallest, unless some pairs are `doubtful`."""
        given = {pair for pair in self.implies if not pair.shadowed} if among is None else set(among)
        chosen: dict[Pair, None] = {}
        spanned: set[Pair] = set()
        # The relation is transitive, so a pair implies more than any pair strictly below it does.
        for pair in sorted(self.implies, key=lambda pair: -len(self.implies[pair])):
            if pair in given and pair not in spanned:
                chosen[pair] = None
                spanned.update(self.implies[pair])
        return tuple(pair for pair in self.implies if pair in chosen)

    @cached_property
    def classes(self) -> tuple[Class, ...]:
        """The unshadowed pairs, grouped where each implies the others."""
        grouped: dict[frozenset[Pair], list[Pair]] = defaultdict(list)
        for pair, others in self.implies.items():
            if not pair.shadowed:
                grouped[frozenset((pair, *others))].append(pair)
        return tuple(map(tuple, grouped.values()))

    @cached_property
    def reduction(self) -> tuple[tuple[Class, Class], ...]:
        """The implications between classes that do not follow from two others."""
        classes = self.classes
        number = {pair: index for index, pairs in enumerate(classes) for pair in pairs}
        below = [{number[pair] for pair in self.implies[pairs[0]]} - {index} for index, pairs in enumerate(classes)]
        arrows = []
        for index, lower in enumerate(below):
            indirect: set[int] = set()
            for other in sorted(lower, key=lambda other: (-len(below[other]), other)):
                if other not in indirect:
                    arrows.append((classes[index], classes[other]))
                    indirect |= below[other]
        return tuple(arrows)


def _in_doubt(flow: DataFlow, code: dict[Node, list[SureStep]], pairs: list[Pair]) -> Iterator[Pair]:
    steps = (step for of_node in code.values() for step in of_node)
    surely_read = {(access.node, access.location) for step in steps for access in step.accesses if access.is_use}
    for pair in pairs:
        if pair.def_function != pair.use_function or not all(
            flow.definitions[definition].certain and (use.access.node, use.access.location) in surely_read
            for definition, use, _ in pair.links
        ):
            yield pair


def _check_size(flow: DataFlow, by_function: dict[str, list[Pair]]) -> None:
    work = 0
    for function, pairs in by_function.items():
        graph = flow.graphs[function]
        steps = sum(len(node.steps) for node in graph.nodes)
        solving = visits(reaching_definitions(flow.summaries, flow.on_entry[function]).on(graph), {})
        size = sum(len(node.edges) for _, node in solving) + (steps + len(pairs)) // _STEPS_A_UNIT
        work += size * sum(len(locations_of(pair)) for pair in pairs)
    if work > MOST_WORK:
        largest = max(by_function, key=lambda function: len(by_function[function]))
        raise DflearnError(
            f"Subsumption would take too long: pairs times the size of their graph come to {work:,}, and the limit is"
            f" {MOST_WORK:,}. {largest} has {len(by_function[largest]):,} pairs"
            f" and {len(flow.graphs[largest].edges):,} edges."
        )
