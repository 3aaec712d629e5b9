"""Shares goals among a given number of tests: hypergraph colouring, as a question of satisfiability."""

import z3

from dflearn.coverage.goals import Goal
from dflearn.feasibility.smt.solver import SmtSolver

_WORK = 500_000


class Grouping:
    """Puts each goal in one of `count` groups, so that no group holds a whole conflict."""

    def __init__(self, smt: SmtSolver, apart: list[Goal], count: int) -> None:
        self._smt = smt
        self._count = count
        self._solver = z3.SimpleSolver(smt.context)
        self._places: dict[Goal, list[z3.BoolRef]] = {}
        self._switches: dict[frozenset[Goal], z3.BoolRef] = {}
        for group, goal in enumerate(apart):
            self.include(goal)
            self._solver.add(self._places[goal][group])

    def include(self, goal: Goal) -> None:
        number = len(self._places)
        self._places[goal] = [z3.Bool(f"g{number}in{group}", self._smt.context) for group in range(self._count)]
        # Groups are interchangeable, so the nth goal need not go beyond the nth group.
        self._solver.add(z3.Or(self._places[goal][: number + 1]))

    def solve(self, conflicts: list[frozenset[Goal]]) -> tuple[list[list[Goal]] | None, list[frozenset[Goal]] | None]:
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
