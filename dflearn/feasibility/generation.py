"""A smallest suite that meets some feasible goals.

Goals are packed into as few tests as can be found, and an exact set cover picks among all the tests seen.
That bounds the size from above. Goals that no one test can meet together bound it from below.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from dflearn.coverage.goals import Goal
from dflearn.coverage.measure import Measured, Suite
from dflearn.coverage.suite import minimised
from dflearn.feasibility import smt
from dflearn.feasibility.pool import difficulty, is_endless
from dflearn.feasibility.strategy import Conflict, SearchStrategy
from dflearn.feasibility.work import Steps

_MOST_REGROUPINGS = 300


class SuiteGenerator:
    def __init__(self, search: SearchStrategy, goals: Sequence[Goal]) -> None:
        self._search = search
        self._pool = search.pool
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

    def smallest(self) -> Steps[Suite]:
        suite = self.best()
        apart = yield from self._apart(len(suite.runs))
        if len(apart) < len(suite.runs):
            yield from self._pack(apart)
            suite = self.best()
        while len(apart) < len(suite.runs) and smt.is_installed():
            fewer_will_do = yield from self._regroup(apart, len(suite.runs) - 1)
            if fewer_will_do is False:
                return Suite(suite.runs, smallest=True)
            if fewer_will_do is None or len((better := self.best()).runs) >= len(suite.runs):
                break
            suite = better
        return Suite(suite.runs, smallest=len(suite.runs) <= max(len(apart), 1))

    def _shared(self, goals: Sequence[Goal]) -> Steps[Measured | None]:
        """A run that meets all the goals, if one is known or can be found."""
        yield
        wanted = set(goals)
        if known := [run for run in self._pool.runs.values() if wanted <= run.met and not is_endless(run)]:
            return max(known, key=lambda run: (len(run.met), not run.trace.fault))
        if len(goals) == 1:
            return self._pool.best[goals[0]]
        if any(conflict <= wanted for conflict in self._conflicts) or self._search.budget.left <= 0:
            return None
        if isinstance(found := (yield from self._search.together(goals)), Measured):
            return found
        self._conflicts.append(found)
        return None

    def _are_proved(self, conflicts: Iterable[Conflict]) -> Steps[bool]:
        for conflict in conflicts:
            if not (yield from self._search.proves_apart(conflict)):
                return False
        return True

    def _apart(self, enough: int) -> Steps[list[Goal]]:
        """Goals of which no two can share a test: a greedy clique in the graph of conflicts."""
        chosen: list[Goal] = []
        company: set[Goal] = set()
        for goal in self._goals:
            if len(chosen) < enough and goal not in company and (yield from self._is_apart(goal, chosen)):
                chosen.append(goal)
                company.update(*(run.met for run in self._pool.runs.values() if goal in run.met))
        return chosen

    def _is_apart(self, goal: Goal, others: list[Goal]) -> Steps[bool]:
        for other in others:
            if (yield from self._shared([other, goal])):
                return False
        return (yield from self._are_proved(Conflict([other, goal]) for other in others))

    def _pack(self, seeds: list[Goal]) -> Steps[None]:
        """First fit: each goal that the tests so far miss joins the first test that can take it, or starts one."""
        groups = [([seed], self._pool.best[seed]) for seed in seeds]
        while missed := [goal for goal in self._goals if not any(goal in run.met for _, run in groups)]:
            for index, (group, _) in enumerate(groups):
                if run := (yield from self._shared([*group, missed[0]])):
                    groups[index] = [*group, missed[0]], run
                    break
            else:
                groups.append(([missed[0]], self._pool.best[missed[0]]))

    def _regroup(self, apart: list[Goal], count: int) -> Steps[bool | None]:
        """Whether the goals can be shared among `count` tests, or None if it cannot tell.

        It groups only the goals that have been trouble so far, and learns from each group that has no test.
        """
        from dflearn.feasibility.smt.grouping import Grouping

        grouping = Grouping(self._search.smt, apart, count)
        for _ in range(_MOST_REGROUPINGS):
            if self._search.budget.left <= 0:
                break
            groups, blamed = grouping.solve(self._conflicts)
            if groups is None:
                return False if blamed is not None and (yield from self._are_proved(blamed)) else None
            runs = []
            for group in groups:
                if run := (yield from self._shared(group)):
                    runs.append(run)
            if len(runs) == len(groups):
                missed = [goal for goal in self._goals if not any(goal in run.met for run in runs)]
                if not missed:
                    return True
                for goal in missed[:3]:
                    grouping.include(goal)
        return None
