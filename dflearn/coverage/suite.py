"""Suites: cutting one down, and ordering one."""

from collections.abc import Collection, Sequence

from dflearn.coverage import pairing, set_cover
from dflearn.coverage.goals import Goal, PairedGoal
from dflearn.coverage.measure import Measured, Suite


def minimised(runs: Sequence[Measured], goals: Collection[Goal]) -> Suite:
    """The fewest of the runs that meet as many of the goals as all of them do. Earlier runs are preferred."""
    ways, are_all = pairing.choices(list(goals), frozenset().union(*(run.met for run in runs)))
    found = [set_cover.fewest(_as_sets(runs, way)) for way in ways]
    chosen = min((indices for indices, _ in found), key=len)
    is_exact = are_all and all(is_exact for _, is_exact in found)
    return Suite(tuple(runs[index] for index in chosen), is_exact, out_of=len(runs))


def ordered(runs: Sequence[Measured], goals: Collection[Goal]) -> tuple[Measured, ...]:
    """Each run in turn is the one that adds most to those before it."""
    if any(isinstance(goal, PairedGoal) for goal in goals):
        return tuple(runs[index] for index in pairing.by_gain([run.met for run in runs], goals))
    return tuple(runs[index] for index in set_cover.by_gain(_as_sets(runs, goals)))


def _as_sets(runs: Sequence[Measured], goals: Collection[Goal]) -> list[int]:
    bits = {goal: 1 << index for index, goal in enumerate(goals)}
    return [sum(bits.get(goal, 0) for goal in run.met) for run in runs]
