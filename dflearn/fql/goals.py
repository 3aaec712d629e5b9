"""Path patterns to goals, which the rest of dflearn measures, decides and draws like any others."""

from itertools import combinations

from dflearn.coverage.goals import Goal, PairedGoal, PatternGoal
from dflearn.coverage.patterns import Pattern, Repeat, Take, chain
from dflearn.flow.graph import Edge, Node
from dflearn.flow.span import Span
from dflearn.fql import path_patterns, syntax
from dflearn.fql.path_patterns import PathPattern
from dflearn.ir.analysis.automaton import Automaton
from dflearn.ir.analysis.steps import Location, Step

Marked = tuple[Step | Location, ...]
_MOST_PIECES_PAIRED = 4


class GoalMaker:
    def __init__(self, automaton: Automaton, clause: syntax.Clause, passing: Pattern | None) -> None:
        self._automaton = automaton
        self._clause = clause
        self._passing = passing
        self._anything = Repeat(Take(automaton.all_steps))
        self._singles: dict[PathPattern, PatternGoal] = {}
        self._parts: dict[tuple[PathPattern, ...], PatternGoal] = {}

    def goal(self, path: PathPattern) -> Goal:
        if path.options is None:
            return self._single(path)
        options = tuple((self._single(first), self._single(second)) for first, second in path.options)
        return PairedGoal(path.name, path.description, *self._shown_by(path.marked), options, path.marked)

    def _single(self, path: PathPattern) -> PatternGoal:
        if (goal := self._singles.get(path)) is None:
            starts, ends, passing = self._clause.from_the_start, self._clause.to_the_end, self._passing
            name = f"{'^ ' if starts else ''}{path.name}{' $' if ends else ''}"
            description = f"{'first ' if starts else ''}{path.description}{', and then end' if ends else ''}"
            pattern = path.pattern if starts else chain(self._anything, path.pattern)
            parts = tuple(part for part in self._parts_of(path) if ends or passing or part.pattern != pattern)
            goal = PatternGoal(
                name, description, *self._shown_by(path.marked), pattern, ends, passing, path.marked, parts
            )
            self._singles[path] = goal
        return goal

    def _parts_of(self, path: PathPattern) -> list[PatternGoal]:
        """Each piece, and each two in their order. A part is made once, so the goals that share it share its proof."""
        pieces = path.simple_parts
        pairs = combinations(pieces, 2) if len(pieces) <= _MOST_PIECES_PAIRED else ()
        return [self._part(group) for group in dict.fromkeys([*combinations(pieces, 1), *pairs])]

    def _part(self, group: tuple[PathPattern, ...]) -> PatternGoal:
        if (part := self._parts.get(group)) is None:
            path = path_patterns.joined(group[0], self._anything, "->", group[1]) if group[1:] else group[0]
            shown, pattern = self._shown_by(path.marked), chain(self._anything, path.pattern)
            part = self._parts[group] = PatternGoal(
                path.name, path.description, *shown, pattern, False, None, path.marked, ()
            )
        return part

    def _shown_by(self, marked: Marked) -> tuple[tuple[Node, ...], tuple[Edge, ...], tuple[Span, ...]]:
        """The nodes and edges of the def-use graph, and the spans of the source, that stand for them."""
        edge_of = self._automaton.analysis.blocks.edge_of
        places = [part.source if isinstance(part, Step) else part for part in marked]
        nodes = [self._node_of(place) for place in places or [self._automaton.entry]]
        taken = (part.transition for part in marked if isinstance(part, Step) and part.branch and part.transition)
        return (
            tuple(dict.fromkeys(nodes[::-1]))[::-1],
            tuple(dict.fromkeys(edge_of[transition.id] for transition in taken if transition.id in edge_of)),
            tuple(dict.fromkeys(place.span for place in places if not place.is_exit)),
        )

    def _node_of(self, place: Location) -> Node:
        blocks = self._automaton.analysis.blocks
        graph = blocks.graphs[place.function]
        return (graph.exits or graph.nodes)[-1] if place.is_exit else blocks.node_of[place.statement]
