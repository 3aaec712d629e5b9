"""A smallest suite that meets some feasible goals.

Goals are packed into as few tests as can be found, and an exact set cover picks among all the tests seen.
That bounds the size from above. Goals that no one test can meet together bound it from below.
"""

from collections import Counter
from collections.abc import Sequence
from threading import Event
from typing import Protocol

import z3

from dflearn.coverage.goals import Goal
from dflearn.coverage.measure import Measured, Suite
from dflearn.coverage.suite import minimised
from dflearn.feasibility.pool import Pool, difficulty, is_endless
from dflearn.feasibility.smt.solver import SmtSolver

Conflict = frozenset[Goal]
_MOST_REGROUPINGS = 300
_WORK = 500_000


class Oracle(Protocol):
    stop: Event

    @property
    def pool(self) -> Pool: ...

    @property
    def smt(self) -> SmtSolver: ...

    def together(self, goals: Sequence[Goal]) -> Measured | Conflict:
        """A run that meets all the goals, or some of them for which none was found."""

    def proves_apart(self, goals: Conflict) -> bool:
        """Whether it is certain that no run meets all the goals."""


class Generator:
    def __init__(self, oracle: Oracle, goals: Sequence[Goal]) -> None:
        self._oracle = oracle
        self._pool = oracle.pool
        met = Counter(goal for run in self._pool.runs.values() for goal in run.met)
        self._goals = sorted(goals, key=met.__getitem__)
        """The rarest come first."""
        self._conflicts: list[Conflict] = []

    def best(self) -> Suite:
        """The best suite so far. A test that faults is in it only to meet a goal or to make it smaller."""
        needed = [self._pool.best[goal] for goal in self._goals]
        runs = sorted(self._pool.runs.values(), key=difficulty)
        clean = minimised([run for run in runs if not run.trace.fault or run in needed], self._goals).runs
        faulting = minimised([run for run in runs if not is_endless(run) or run in needed], self._goals).runs
        return Suite(min(clean, faulting, key=len), smallest=min(len(clean), len(faulting)) <= 1)

    def smallest(self) -> Suite:
        suite = self.best()
        apart = self._apart(len(suite.runs))
        if len(apart) < len(suite.runs):
            self._pack(apart)
            suite = self.best()
        while len(apart) < len(suite.runs) and (outcome := self._regroup(apart, len(suite.runs) - 1)):
            if outcome == "impossible":
                return Suite(suite.runs, smallest=True)
            if len((better := self.best()).runs) >= len(suite.runs):
                break
            suite = better
        return Suite(suite.runs, smallest=len(suite.runs) <= max(len(apart), 1))

    @property
    def _is_spent(self) -> bool:
        return self._oracle.smt.left <= 0 or self._oracle.stop.is_set()

    def _shared(self, goals: Sequence[Goal]) -> Measured | None:
        """A run that meets all the goals, if one is known or can be found."""
        wanted = set(goals)
        if known := [run for run in self._pool.runs.values() if wanted <= run.met and not is_endless(run)]:
            return max(known, key=lambda run: (len(run.met), not run.trace.fault))
        if len(goals) == 1:
            return self._pool.best[goals[0]]
        if any(conflict <= wanted for conflict in self._conflicts) or self._is_spent:
            return None
        if isinstance(found := self._oracle.together(goals), Measured):
            return found
        self._conflicts.append(found)
        return None

    def _apart(self, enough: int) -> list[Goal]:
        """Goals of which no two can share a test."""
        chosen: list[Goal] = []
        company: set[Goal] = set()
        for goal in self._goals:
            if len(chosen) == enough or goal in company or self._oracle.stop.is_set():
                continue
            pairs = [(other, goal) for other in chosen]
            if not any(map(self._shared, pairs)) and all(self._oracle.proves_apart(Conflict(pair)) for pair in pairs):
                chosen.append(goal)
                company.update(*(run.met for run in self._pool.runs.values() if goal in run.met))
        return chosen

    def _pack(self, seeds: list[Goal]) -> None:
        """Each goal that the tests so far miss joins the first test that can take it, or starts a new one."""
        groups = [([seed], self._pool.best[seed]) for seed in seeds]
        while missed := [goal for goal in self._goals if not any(goal in run.met for _, run in groups)]:
            for index, (group, _) in enumerate(groups):
                if run := self._shared([*group, missed[0]]):
                    groups[index] = [*group, missed[0]], run
                    break
            else:
                groups.append(([missed[0]], self._pool.best[missed[0]]))

    def _regroup(self, apart: list[Goal], count: int) -> str | None:
        """Try to share the goals among `count` tests. Gives "found", "impossible", or None if it cannot tell.

        It groups only the goals that have been trouble so far, and learns from each group that has no test.
        """
        grouping = _Grouping(self._oracle.smt, apart, count)
        for _ in range(_MOST_REGROUPINGS):
            if self._is_spent:
                break
            groups, blamed = grouping.solve(self._conflicts)
            if groups is None:
                return "impossible" if blamed is not None and all(map(self._oracle.proves_apart, blamed)) else None
            runs = [run for group in groups if (run := self._shared(group))]
            if len(runs) == len(groups):
                missed = [goal for goal in self._goals if not any(goal in run.met for run in runs)]
                if not missed:
                    return "found"
                for goal in missed[:3]:
                    grouping.include(goal)
        return None


class _Grouping:
    """Puts each goal in one of `count` groups, so that no group holds a whole conflict."""

    def __init__(self, smt: SmtSolver, apart: list[Goal], count: int) -> None:
        self._smt = smt
        self._count = count
        self._solver = z3.SimpleSolver(smt.context)
        self._places: dict[Goal, list[z3.BoolRef]] = {}
        self._switches: dict[Conflict, z3.BoolRef] = {}
        for group, goal in enumerate(apart):
            self.include(goal)
            self._solver.add(self._places[goal][group])

    def include(self, goal: Goal) -> None:
        number = len(self._places)
        self._places[goal] = [z3.Bool(f"g{number}in{group}", self._smt.context) for group in range(self._count)]
        # Groups are interchangeable, so the nth goal need not go beyond the nth group.
        self._solver.add(z3.Or(self._places[goal][: number + 1]))

    def solve(self, conflicts: list[Conflict]) -> tuple[list[list[Goal]] | None, list[Conflict] | None]:
        """The groups, or else the conflicts that rule out every grouping, or neither if the budget ran out."""
        for conflict in conflicts:
            if conflict not in self._switches and conflict <= self._places.keys():
                switch = self._switches[conflict] = z3.Bool(f"c{len(self._switches)}", self._smt.context)
                members = [places for goal, places in self._places.items() if goal in conflict]
                for group in zip(*members, strict=True):
                    self._solver.add(z3.Not(z3.And(switch, *group)))
        result = self._smt.check(self._solver, _WORK, list(self._switches.values()))
        if result == z3.unsat:
            core = {switch.get_id() for switch in self._solver.unsat_core()}
            return None, [conflict for conflict, switch in self._switches.items() if switch.get_id() in core]
        if result != z3.sat:
            return None, None
        model, groups = self._solver.model(), dict[int, list[Goal]]()
        for goal, places in self._places.items():
            groups.setdefault(next(n for n, place in enumerate(places) if z3.is_true(model[place])), []).append(goal)
        return list(groups.values()), None
