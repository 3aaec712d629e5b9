"""The goals of a query that no path through the automaton meets, whatever its conditions say."""

from collections.abc import Iterator

from dflearn.coverage.goals import PatternGoal
from dflearn.coverage.matcher import Matcher, Wanted
from dflearn.coverage.monitors import Monitors
from dflearn.coverage.patterns import Take, atoms
from dflearn.coverage.verdicts import Infeasible
from dflearn.ir.analysis.steps import Step


def pathless(monitors: Monitors, goals: list[PatternGoal]) -> Iterator[tuple[PatternGoal, Infeasible]]:
    """The reason names the simplest part that has no path."""
    suspects = list(dict.fromkeys(suspect for goal in goals for suspect in (*goal.parts, goal)))
    automaton = monitors.probes.automaton
    lacking = _lacking(monitors, suspects, automaton.all_steps)
    barred: set[PatternGoal] = set()
    if monitors.passing:
        allowed = frozenset().union(*(atom.steps for atom in atoms(monitors.passing) if isinstance(atom, Take)))
        barred = _lacking(monitors, suspects, allowed)
    for goal in goals:
        for found, path in ((lacking, "path through the code"), (barred, "path that 'passing' allows")):
            if culprit := next((suspect for suspect in (*goal.parts, goal) if suspect in found), None):
                yield goal, Infeasible(f"No {path} can {culprit.description}.", culprit.spans)
                break


def _lacking(monitors: Monitors, goals: list[PatternGoal], steps: frozenset[Step]) -> set[PatternGoal]:
    automaton = monitors.probes.automaton
    matcher = Matcher(Wanted(goal.pattern, True) for goal in goals)
    _, seen = matcher.explore(automaton.entry, matcher.start, steps, monitors.can_hold)
    return {goal for goal, is_matched in zip(goals, matcher.matched(seen), strict=True) if not is_matched}
