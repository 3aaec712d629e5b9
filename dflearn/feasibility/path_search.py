"""Decides the goals of a graph with no program, where any path from the entry to an exit is a test."""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from itertools import count, islice

from dflearn.coverage.goals import Goal, PathGoal
from dflearn.coverage.measure import Measured, Meter, events_of
from dflearn.coverage.tours import State, Tours
from dflearn.coverage.verdicts import Feasible, Infeasible
from dflearn.feasibility.pool import Pool
from dflearn.feasibility.strategy import Conflict, Found, SearchStrategy
from dflearn.feasibility.work import Steps
from dflearn.flow.data_flow import DataFlow
from dflearn.flow.graph import Node
from dflearn.flow.node_ids import path_text
from dflearn.runtime.trace import Move
from dflearn.runtime.walks import Walker, exercised

_WORK_PER_STEP = 20
_MOST_STEPS = 30_000
_STEPS_BETWEEN_PAUSES = 100

Position = tuple[Node, frozenset[tuple[str, Node]], State, frozenset[Goal]]
"""Where a path has got to, each variable's last definition, what it is touring, and the goals that it has met."""


class PathSearch(SearchStrategy):
    """Best-first search over paths. It needs no Z3."""

    def __init__(self, flow: DataFlow, meter: Meter) -> None:
        super().__init__(Pool(meter, lambda test: True))
        self._flow = flow
        self._graph = flow.entry
        self._impossible: set[Conflict] = set()

    def decide(self, goals: Iterable[Goal], budget: float) -> Found:
        self.allow(budget)
        for goal in goals:
            if goal in self.pool.best or (yield from self._search([goal])):
                yield goal, Feasible(self.pool.best[goal].trace.test)
            elif self._is_impossible([goal]):
                yield goal, Infeasible(f"No path from the entry to an exit can {goal.description}.")

    def sample_more(self, number: int) -> Steps[None]:
        for test in islice(Walker(self._flow).samples(0), number):
            self.pool.add(test)
            yield

    def together(self, goals: Sequence[Goal]) -> Steps[Measured | Conflict]:
        if run := (yield from self._search(goals)):
            return run
        kept = list(goals)
        for goal in goals if len(goals) > 2 and self._is_impossible(goals) else ():
            rest = [other for other in kept if other is not goal]
            if len(rest) > 1 and not (yield from self._search(rest)) and self._is_impossible(rest):
                kept = rest
        return Conflict(kept)

    def proves_apart(self, goals: Conflict) -> Steps[bool]:
        yield
        return self._is_impossible(goals)

    def _is_impossible(self, goals: Iterable[Goal]) -> bool:
        return any(map(Conflict(goals).issuperset, self._impossible))

    def _search(self, goals: Sequence[Goal]) -> Steps[Measured | None]:
        """Among the paths that have met most goals, the shortest is extended first."""
        walk, ties = Walk(self._flow, goals), count()
        start = walk.step(None, Move(self._graph.entry))
        queue: list[tuple[int, int, Position, tuple[int, ...]]] = [(0, next(ties), start, (self._graph.entry.id,))]
        seen = {start}
        while queue:
            self.budget.left -= _WORK_PER_STEP
            if len(seen) > _MOST_STEPS or self.budget.left <= 0:
                return None
            if self.budget.left // _WORK_PER_STEP % _STEPS_BETWEEN_PAUSES == 0:
                yield
            _, _, position, path = heappop(queue)
            if position[0] in self._graph.exits and len(position[3]) == len(goals):
                return self.pool.add(path_text(path))
            for edge in position[0].edges:
                if (after := walk.step(position, Move(edge.target, edge))) not in seen:
                    seen.add(after)
                    heappush(queue, (-len(after[3]), next(ties), after, (*path, edge.target.id)))
        self._impossible.add(frozenset(goals))
        return None


class Walk:
    """Follows a path as `runtime.walks` does, keeping only what bears on some goals."""

    def __init__(self, flow: DataFlow, goals: Sequence[Goal]) -> None:
        self._flow = flow
        self._events = {goal: set(events_of(goal)) for goal in goals}
        self._tours = Tours({event: None for goal in goals for event in events_of(goal) if isinstance(event, PathGoal)})
        keys = (*self._tours.of_pair, *(event for events in self._events.values() for event in events))
        self._variables = {key[0] for key in keys if isinstance(key, tuple)}

    def step(self, position: Position | None, move: Move) -> Position:
        assert move.node
        _, defined, touring, met = position or (None, frozenset(), State(), frozenset())
        last = dict(defined)
        happened: set[object] = {move.node, move.edge, *exercised(self._flow, move, last)}
        touring, toured = self._tours.step(touring, move)
        happened.update(
            goal for goal in toured if not goal.path.pairs or any(p.key in happened for p in goal.path.pairs)
        )
        last |= {var: move.node for var in move.node.defs if var in self._variables}
        met |= {goal for goal, events in self._events.items() if events & happened}
        return move.node, frozenset(last.items()), touring, met
