"""What the report on an experiment says. Every sentence follows from the numbers."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from statistics import fmean

from dflearn.coverage.measure import percent
from dflearn.subject import Subject
from dflearn.topics.experiments.criteria_reports import name_of
from dflearn.topics.experiments.estimates import CONFIDENCE, Difference
from dflearn.topics.experiments.experiment import Arm, Drawn, Experiment
from dflearn.views.document import Column, Document, Part, Sentence, Table
from dflearn.views.reports import document
from dflearn.views.words import counted

TITLE = "Mutants killed by adequate suites, and by random suites of the same size"


def report(subject: Subject, experiment: Experiment) -> Document:
    return document(subject, TITLE, _parts(experiment))


def findings(experiment: Experiment) -> list[str]:
    against_random = [
        f"{name_of(arm.pool)} against random suites of the same size: {_finding(difference)}."
        for arm, difference in experiment.over_random.items()
    ]
    against_previous = [
        f"{name_of(next.pool)} against {name_of(one.pool)}: {_finding(difference)},"
        f" with {fmean(next.sizes):.1f} tests against {fmean(one.sizes):.1f}."
        for (one, next), difference in experiment.over_previous.items()
    ]
    return [*against_previous, *against_random]


def mean_score(suites: Sequence[Drawn], killable: int) -> str:
    return percent(Fraction(sum(suite.killed for suite in suites), killable * len(suites)))


def _finding(difference: Difference) -> str:
    verdict = ("kills more" if difference.mean > 0 else "kills fewer") if difference.is_clear else "no clear difference"
    mean, low, high = (f"{100 * value:+.1f}" for value in (difference.mean, difference.low, difference.high))
    return f"{verdict} ({mean} points, interval {low} to {high})"


def _parts(experiment: Experiment) -> Iterator[Part]:
    columns = (
        Column("Criterion"),
        Column("Suites"),
        *(Column(heading, "number") for heading in ("Mean size", "Mean score", "Lowest", "Highest", "With a fault")),
    )
    has_faults = any(run.trace.fault for run in experiment.arms[0].pool.runs)
    yield Table.of(columns, (row for arm in experiment.arms for row in _rows(arm, experiment.killable, has_faults)))
    yield from map(Sentence, findings(experiment))
    for arm in experiment.arms:
        yield from (Sentence(warning, "warning") for warning in (*arm.pool.notes, *_warnings(arm)))
    yield Sentence(" ".join(_method(experiment, has_faults)))


def _rows(arm: Arm, killable: int, has_faults: bool) -> Iterator[tuple[str, ...]]:
    for name, kind, suites in ((name_of(arm.pool), "adequate", arm.adequate), ("", "random", arm.random)):
        killed = [suite.killed for suite in suites]
        yield (
            name,
            f"{len(suites):,} {kind}",
            f"{fmean(arm.sizes):.1f}",
            mean_score(suites, killable),
            *(percent(Fraction(extreme(killed), killable)) for extreme in (min, max)),
            f"{sum(suite.faults for suite in suites):,}" * has_faults,
        )


def _warnings(arm: Arm) -> Iterator[str]:
    name = name_of(arm.pool)
    if arm.pool.unknown:
        yield f"The suites for {name} leave out {counted(arm.pool.unknown, 'undecided goal')}, so may not be adequate."
    if not arm.pool.covered:
        yield f"The pool covers no goal of {name}, so each of its suites is one random test."
    if 2 * arm.different < len(arm.adequate):
        yield f"The pool is small: it gave only {counted(arm.different, 'different suite')} for {name}."


def _method(experiment: Experiment, has_faults: bool) -> Iterator[str]:
    solved = len(experiment.pool) - experiment.random_tests
    yield (
        f"Method: all suites come from one pool of {counted(experiment.random_tests, 'random test')}"
        f"{f' and {solved:,} from the solver' * bool(solved)}, with seed {experiment.seed}."
    )
    yield (
        f"A score is a share of the {experiment.killable:,} of {counted(experiment.mutants, 'mutant')}"
        " that some test of the pool kills."
    )
    if has_faults:
        yield "The last column counts the suites with a test on which the program itself faults."
    yield f"The intervals hold together with {CONFIDENCE:.0%} confidence, for this program and this pool."
