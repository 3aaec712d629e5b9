"""The verdicts that a key rests on. Only `compute_key` comes here for them."""

from collections.abc import Iterable, Sequence

from dflearn.coverage.criteria import Criterion, criterion_named
from dflearn.coverage.goals import Goal
from dflearn.coverage.verdicts import Blocked, Unknown, Verdict
from dflearn.errors import DflearnError
from dflearn.fql.parser import is_query
from dflearn.subject import Subject
from dflearn.views.words import clipped, counted

BUDGET = 1
_MOST_PAIRS_BY_HAND = 50


def verdicts(subject: Subject, criterion: str | Criterion, goals: Sequence[Goal]) -> dict[Goal, Verdict]:
    """Decides the goals. A question that would rest on an unknown or a blocked one is refused."""
    cache = subject.analyser(criterion).feasibility
    cache.decide(goals, BUDGET)
    refuse_bugs(cache.verdicts[goal] for goal in goals)
    if unknown := [goal.name for goal in goals if isinstance(cache.verdicts[goal], Unknown)]:
        raise DflearnError(
            f"The verdict on {counted(len(unknown), 'goal')} is unknown: {clipped(', '.join(unknown), 200)}."
            " Simplify the program, give it a precondition, or declare what is infeasible."
        )
    return {goal: cache.verdicts[goal] for goal in goals}


def refuse_bugs(found: Iterable[Verdict]) -> None:
    for verdict in found:
        if isinstance(verdict, Blocked):
            raise DflearnError(f"{verdict.bug} No test can meet the goals behind it, so fix the program first.")


def criterion_or_query(written: str) -> str:
    return written.strip() if is_query(written) else criterion_named(written)


def is_small(subject: Subject) -> bool:
    """Whether it is fair to ask, in practice, about all of its pairs."""
    return len(subject.flow.pairs) <= _MOST_PAIRS_BY_HAND


def assuming(subject: Subject) -> str:
    """A sentence to append to a prompt, or nothing."""
    precondition = subject.assumptions.precondition.strip()
    return f" Every test must satisfy {precondition}." if precondition else ""
