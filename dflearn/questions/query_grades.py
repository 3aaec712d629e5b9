"""The score of a query, and the reasons, from how it and the model query judged the same tests."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from dflearn.coverage import pairing
from dflearn.coverage.goals import Goal
from dflearn.fql.comparing import Comparison, Demand, demands, evading, small_suite
from dflearn.fql.query import Query
from dflearn.questions.grades import Grade, Marks, Reason
from dflearn.subject.boundaries import Observation, Row, having
from dflearn.views.words import clipped, counted, joined, printable

MOST_NOTES = 5
_MOST_TESTS_SHOWN, LISTED_CHARACTERS = 4, 200
_FOR_THE_COVER_CLAUSE = Fraction(1, 2)
_PASSING_MISTAKES = {
    True: "lets the test <{}> count, and the aim does not",
    False: "rules out <{}>, which the aim allows",
}


def graded(model: Query, answer: Query, rows: Mapping[str, Row]) -> Grade:
    """Each row has the model's outcome, and then the answer's."""
    tests = sorted(rows, key=len)
    theirs, mine = ([rows[test][side] for test in tests] for side in (0, 1))
    everything = (1 << len(tests)) - 1
    branches = list({Demand.one_of(it) for it in having(outcome.conditions for outcome in theirs).values()})
    whole = Comparison(_demands(model, theirs, True), _demands(answer, mine, True))
    notes = [Reason.safe("note", printable(note)) for note in answer.notes[:MOST_NOTES]]
    if whole.agrees:
        return Grade(1.0, (*notes, *_unmet(answer, mine)))
    score, mistakes = _score(whole, branches, everything), _mistakes(whole, tests, model, answer)
    if model.passing or answer.passing:
        covers = Comparison(_demands(model, theirs, False), _demands(answer, mine, False))
        score = max(score, _FOR_THE_COVER_CLAUSE * _score(covers, branches, everything))
        if covers.agrees:
            mistakes = _about_passing(tests, theirs, mine)
    return Grade(float(score), (*mistakes, *notes, *_unmet(answer, mine)))


def _demands(query: Query, outcomes: Sequence[Observation], with_passing: bool) -> list[Demand]:
    return demands(query.goals, having(it.met if it.passes or not with_passing else () for it in outcomes))


def _score(comparison: Comparison, branches: Sequence[Demand], everything: int) -> Fraction:
    """As for a set. The wrong candidates are the branches that the model can do without.

    What every test meets earns nothing, unless the model asks for no more.
    """
    wanted = [it for it in comparison.model if it != Demand.one_of(everything)] or comparison.model
    found = len(set(wanted).difference(comparison.missing))
    needless = [branch for branch in branches if evading(branch, comparison.model) is not None]
    demanded = sum(evading(branch, comparison.answer) is None for branch in needless)
    cap = Fraction(found, len(wanted)) - Fraction(demanded, len(needless) or 1)
    wrong = len(comparison.extra) + len(comparison.unasked)
    return max(Fraction(0), min(Fraction(found, len(wanted) + wrong), cap))


def _mistakes(comparison: Comparison, tests: Sequence[str], model: Query, answer: Query) -> Iterator[Reason]:
    for demand in comparison.missing:
        goal = demand.goal
        assert goal
        if (allowed := evading(demand, comparison.answer)) is None:
            why = "Your query asks for that only as part of something harder."
        else:
            why = f"Your query is satisfied without that{_by_a_suite(comparison.answer, allowed, tests)}."
        text = f"The aim needs {_a_test(goal, model)}. {why}"
        yield Reason("missing", printable(text), Marks.of(goal.nodes, goal.edges), goal.name)
    for demand in comparison.extra:
        goal, allowed = demand.goal, evading(demand, comparison.model)
        assert goal and allowed is not None
        suite = _by_a_suite(comparison.model, allowed, tests)
        text = f"Your query needs {_a_test(goal, answer)}. The aim is met without that{suite}."
        yield Reason("wrong", printable(text), Marks.of(goal.nodes, goal.edges), printable(goal.name))
    for goal in (demand.goal for demand in comparison.unasked if demand.goal):
        text = f"Your query also asks a test to {goal.description}."
        text += " Tests that meet the aim do that too, but the aim does not ask for it."
        yield Reason("wrong", printable(text), Marks.of(goal.nodes, goal.edges), printable(goal.name))


def _a_test(goal: Goal, query: Query) -> str:
    return f"a test to {goal.description}{', in a run that it allows' if query.passing else ''}"


def _by_a_suite(wanted: Sequence[Demand], allowed: int, tests: Sequence[str]) -> str:
    """Names a few tests that meet the demands, unless they would be too many to read."""
    chosen = [f"<{tests[index]}>" for index in small_suite(wanted, allowed)]
    return f", by {joined(chosen, 'and')}" if 0 < len(chosen) <= _MOST_TESTS_SHOWN else ""


def _about_passing(
    tests: Sequence[str], theirs: Sequence[Observation], mine: Sequence[Observation]
) -> Iterator[Reason]:
    yield Reason("wrong", "The cover clause is right. The mistake is in the passing clause, or the lack of one.")
    for allows, words in _PASSING_MISTAKES.items():
        runs = zip(tests, theirs, mine, strict=True)
        differing = (test for test, model, answer in runs if model.met and model.passes != answer.passes == allows)
        if (test := next(differing, None)) is not None:
            yield Reason("note", f"Your query {words.format(test)}.")


def _unmet(answer: Query, outcomes: Sequence[Observation]) -> Iterator[Reason]:
    met = pairing.completed(answer.goals, frozenset().union(*(it.met for it in outcomes if it.passes)))
    if unmet := [goal.name for goal in answer.goals if goal not in met]:
        names = printable(clipped(", ".join(unmet), LISTED_CHARACTERS))
        yield Reason.safe("note", f"No test was found for {counted(len(unmet), 'goal')} of your query: {names}.")
