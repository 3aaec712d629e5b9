"""Watches a run for the paths that it tours, in memory that does not grow with its length."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from dflearn.coverage.goals import PathGoal
from dflearn.flow.graph import Node
from dflearn.flow.pairs import PairKey
from dflearn.runtime.trace import Listener, Move

_MOST_STEPS_KEPT = 10_000


@dataclass(eq=False)
class _Prefix:
    """The first nodes of some paths. `goals` are those whose whole path it is."""

    last: Node
    first: Node
    longer: "dict[Node, _Prefix]" = field(default_factory=dict)
    goals: list[PathGoal] = field(default_factory=list)


State = frozenset[_Prefix]
"""The prefixes that one call has toured so far, and may yet extend."""


class Tours:
    """An automaton over the paths of some goals, whose states are made as runs reach them."""

    def __init__(self, goals: Iterable[PathGoal]) -> None:
        self._roots: dict[Node, _Prefix] = {}
        self._sidetrips = False
        self.of_pair: dict[PairKey, list[PathGoal]] = defaultdict(list)
        for goal in goals:
            first, *rest = goal.path.nodes
            prefix = self._roots.setdefault(first, _Prefix(first, first))
            for node in rest:
                prefix = prefix.longer.setdefault(node, _Prefix(node, first))
            prefix.goals.append(goal)
            self._sidetrips = goal.sidetrips
            for pair in goal.path.pairs:
                self.of_pair[pair.key].append(goal)
        self._steps: dict[tuple[State, Move], tuple[State, list[PathGoal]]] = {}

    def step(self, state: State, move: Move) -> tuple[State, list[PathGoal]]:
        """The next state, and the goals whose path ends with this move."""
        if (known := self._steps.get((state, move))) is None:
            assert move.node
            left = move.edge.source if move.edge else None
            # Leaving a node makes its definitions anew, so a du-path from it starts afresh.
            kept = {
                prefix
                for prefix in state
                if not (self.of_pair and prefix.first is left and prefix is not self._roots[prefix.first])
            }
            after = {longer for prefix in kept if prefix.last is left and (longer := prefix.longer.get(move.node))}
            after |= kept if self._sidetrips else set()
            after |= {self._roots[move.node]} if move.node in self._roots else set()
            if len(self._steps) > _MOST_STEPS_KEPT:
                self._steps.clear()
            known = self._steps[state, move] = frozenset(after), [goal for prefix in after for goal in prefix.goals]
        return known


class Watch:
    """One run. A du-path is `met` when its pair is exercised while the path stands toured."""

    def __init__(self, tours: Tours) -> None:
        self._tours = tours
        self._calls: list[tuple[State, list[PathGoal], Node]] = []
        self._toured: Counter[PathGoal] = Counter()
        self.met: set[PathGoal] = set()
        self.listener = Listener(self._moved, self._exercised if tours.of_pair else None)

    def _moved(self, move: Move) -> None:
        state, toured = self._calls.pop()[:2] if move.edge or not move.node else (State(), [])
        if self._tours.of_pair:
            self._toured.subtract(toured)
        if move.node:
            state, toured = self._tours.step(state, move)
            self._calls.append((state, toured, move.node))
            (self._toured if self._tours.of_pair else self.met).update(toured)

    def _exercised(self, pair: PairKey) -> None:
        """The use is the innermost call's own if that stands at the path's end. Otherwise it is a waiting call's."""
        _, toured, node = self._calls[-1]
        for goal in self._tours.of_pair.get(pair, ()):
            if goal in toured if goal.path.nodes[-1] is node else self._toured[goal]:
                self.met.add(goal)
