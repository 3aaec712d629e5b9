"""Many tests with which to look for a difference between a program and a changed version of it."""

from collections.abc import Sequence
from itertools import islice

from dflearn.fql.query import Query
from dflearn.runtime.sampling import Sampler
from dflearn.subject import Subject
from dflearn.subject.boundaries import BoundarySearch, Observer

_SAMPLES, _TRIES, _NEAR_BORDERS = 200, 1_500, 200


def probing_tests(subject: Subject, given: Sequence[str] = ()) -> list[str]:
    """The `given` tests, sampled ones, and those on both sides of where one number changes the way through.

    All of them end and meet the precondition. Those that do not fault come first, and short ones before long.
    """
    runner = subject.runnable("Probing")
    tests = [*given, *islice(Sampler(runner, 0).tests(), _SAMPLES)]
    trials = BoundarySearch(
        subject, [Observer(Query(runner.analysis, "cover @CONDITIONEDGE", subject.language))], tests
    )
    trials.search(_TRIES)
    rows = {test: row for test in (*tests, *trials.telling(_NEAR_BORDERS)) if (row := trials.rows[test])}
    return sorted(rows, key=lambda test: (bool(rows[test][0].accident), len(test)))
