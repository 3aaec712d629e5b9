"""Tests can show that two queries differ, and never that they agree. This proves what a query's marks rest on."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from dflearn.coverage.goals import Goal, PatternGoal
from dflearn.coverage.patterns import At, Chain, Choice, Pattern, Repeat, Take
from dflearn.feasibility import smt
from dflearn.fql.query import Query
from dflearn.subject import Subject
from dflearn.subject.boundaries import BoundarySearch, Row, having

if TYPE_CHECKING:
    from dflearn.feasibility.implication import Implications

_PASSES = 4


class Implication(NamedTuple):
    """That every run which meets the `premise` meets one of the `conclusions`. The answer's `goal` depends on it."""

    goal: PatternGoal
    premise: PatternGoal
    conclusions: tuple[PatternGoal, ...]


class Proofs:
    """The `trials` observe the model and then the answer. They gain each test that the solver tells the two apart by.

    `faulting_lines` are those on which the model needs a run to fault.
    """

    def __init__(
        self, subject: Subject, model: Query, answer: Query, trials: BoundarySearch, faulting_lines: list[int]
    ) -> None:
        self._subject, self._model, self._answer = subject, model, answer
        self._trials, self._faulting_lines = trials, faulting_lines
        self._proved: dict[Implication, bool] = {}
        automata = [[step.name for step in query.automaton.steps] for query in (model, answer)]
        self._same_automaton = automata[0] == automata[1]

    @property
    def rows(self) -> dict[str, Row]:
        """The tests that are evidence."""
        counted = (0, *self._faulting_lines)
        return {test: row for test, row in self._trials.rows.items() if row and row[0].accident in counted}

    def unproved(self) -> list[PatternGoal]:
        """Try to prove all that the tests suggest. Gives the goals of the answer whose meaning stays open."""
        for _ in range(_PASSES):
            if not (untried := [claim for claim in self._suggested() if claim not in self._proved]):
                break
            for claim in untried:
                self._proved[claim] = self._proves(claim)
        return list(dict.fromkeys(claim.goal for claim in self._suggested() if not self._proved.get(claim)))

    def _suggested(self) -> Iterator[Implication]:
        """What the score takes for granted, where the two queries do not say it in the same way.

        A goal that no test met is as infeasible as the model's that none met. Goals that the same tests met are the
        same. A goal of the model that the answer leaves out follows from one that it has.
        """
        rows = self.rows.values()
        meeting = having((goal for it in row[:2] if it.passes for goal in it.met) for row in rows)
        theirs, mine = self._model.monitors.goals, self._answer.monitors.goals
        infeasible = tuple(goal for goal in theirs if goal not in meeting)
        matched, shapes = set[PatternGoal](), {self._shape(goal): goal for goal in theirs}
        for goal in mine:
            if same := shapes.get(self._shape(goal)):
                matched.add(same)
            elif goal not in meeting:
                yield Implication(goal, goal, infeasible)
            elif twins := [other for other in theirs if meeting.get(other) == meeting[goal]]:
                matched.add(twin := max(twins, key=lambda other: other.spans == goal.spans))
                yield from (Implication(goal, goal, (twin,)), Implication(goal, twin, (goal,)))
        asked = {meeting[goal] for goal in theirs if goal in meeting}
        fair = [goal for goal in mine if meeting.get(goal) in asked]
        for other in shapes.values():
            if other in meeting and other not in matched and (harder := _stand_in(other, fair, meeting)):
                yield Implication(harder, harder, (other,))

    def _proves(self, claim: Implication) -> bool:
        def refutes(test: str) -> bool:
            self._trials.add(test)
            met = {goal for it in self.rows.get(test, ())[:2] if it.passes for goal in it.met}
            return claim.premise in met and met.isdisjoint(claim.conclusions)

        return smt.is_installed() and self._solver.proves(claim.premise, claim.conclusions, refutes)

    @cached_property
    def _solver(self) -> "Implications":
        from dflearn.feasibility.implication import Implications

        executable = self._subject.runnable("A query").executable
        precondition = self._subject.precondition
        same_passing = self._same_automaton and _numbered(self._model.passing) == _numbered(self._answer.passing)
        queries = (self._model.monitors, self._answer.monitors)
        return Implications(executable, queries, precondition, self._faulting_lines, same_passing)

    def _shape(self, goal: PatternGoal) -> Hashable:
        """What is equal for two goals that ask for the same steps under the same predicates."""
        return (_numbered(goal.pattern), goal.to_the_end, _numbered(goal.passing)) if self._same_automaton else goal


def _stand_in(goal: Goal, others: list[PatternGoal], meeting: Mapping[Goal, int]) -> PatternGoal | None:
    """One of the others whose tests all meet the goal, and that most tests meet."""
    harder = (other for other in others if not meeting[other] & ~meeting[goal])
    return max(harder, key=lambda other: meeting[other].bit_count(), default=None)


def _numbered(pattern: Pattern | None) -> Hashable:
    """A pattern with numbers for its steps and places, since each query has an automaton of its own."""
    match pattern:
        case Take():
            return frozenset(step.id for step in pattern.steps)
        case At():
            return frozenset(it.id for it in pattern.places), pattern.predicate, pattern.wanted, pattern.follows_a_step
        case Repeat():
            return "*", _numbered(pattern.part)
        case Chain():
            return ".", *map(_numbered, pattern.parts)
        case Choice():
            return "+", frozenset(map(_numbered, pattern.options))
    return None
