"""Mutation, as notebooks and commands ask for it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace

from dflearn.progress import progress
from dflearn.runtime.testcase import within_limit
from dflearn.subject import Subject
from dflearn.subject.analyser import check_budget
from dflearn.topics.mutation import reports
from dflearn.topics.mutation.behaviour import Expected, Original
from dflearn.topics.mutation.killing import fates
from dflearn.topics.mutation.mutants import Mutant, Progress, mutants
from dflearn.topics.mutation.scoring import Mutation, Outcome
from dflearn.views.displayed import Displayed, Table
from dflearn.views.document import Document

Names = str | Iterable[str] | None


@dataclass(frozen=True, eq=False, repr=False)
class MutationReport(Displayed, Mutation):
    subject: Subject = field(kw_only=True)

    def _document(self) -> Document:
        return reports.report(self.subject, self)


def listed(subject: Subject, operators: Names, functions: Names) -> Table[Mutant]:
    with _counting("Making mutants") as counted:
        made = mutants(subject.runnable("Mutation").analysis, operators, functions, counted)
    return Table(made, lambda: reports.listing(subject, made))


def mutate(
    subject: Subject,
    tests: Sequence[str] | None,
    operators: Names,
    functions: Names,
    steps: int,
    budget: float,
    suggest: bool,
) -> MutationReport:
    """The given tests run first, so that a bad one is refused at once."""
    check_budget(budget)
    original = Original(subject.runnable("Mutation").analysis, steps)
    runs = _runs(subject, original, tests or ())
    made = listed(subject, operators, functions)
    if tests is None:
        runs = _runs(subject, original, subject.analyser().generate((), steps, budget).tests or subject.sample_tests(1))
    with _counting("Running mutants") as counted:
        texts = [run.test for run in runs]
        outcomes = tuple(Outcome.of(fate, texts) for fate in fates(original, made, runs, progress=counted))
    report = MutationReport(outcomes, runs, tests is None, subject=subject)
    return _with_suggestions(report, original) if suggest and report.surviving else report


def _runs(subject: Subject, original: Original, tests: Sequence[str]) -> tuple[Expected, ...]:
    runs = []
    with progress("Running tests", len(different := dict.fromkeys(within_limit(tests)))) as advance:
        for test in different:
            subject.admit(test)
            runs.append(original.expected(test))
            advance()
    return tuple(runs)


def _with_suggestions(report: MutationReport, original: Original) -> MutationReport:
    from dflearn.subject.probing import probing_tests

    tests = probing_tests(report.subject, report.tests)
    survivors, runs = [each.mutant for each in report.surviving], [original.expected(test) for test in tests]
    with _counting("Looking for killers") as counted:
        found = {fate.mutant.id: Outcome.of(fate, tests) for fate in fates(original, survivors, runs, progress=counted)}
    outcomes = (
        replace(each, suggestion=other.killer, difference=other.difference)
        if (other := found.get(each.mutant.id))
        else each
        for each in report.outcomes
    )
    return replace(report, outcomes=tuple(outcomes), searched=len(tests))


@contextmanager
def _counting(what: str) -> Iterator[Progress]:
    """A progress bar that learns its length from the work."""
    with ExitStack() as stack:
        bars = []

        def counted(done: int, total: int) -> None:
            if done == 1:
                bars.append(stack.enter_context(progress(what, total)))
            bars[-1]()

        yield counted
