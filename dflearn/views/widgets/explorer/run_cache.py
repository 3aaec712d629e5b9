"""Remembers the runs of a widget's tests, so that each is run once and measured once for a criterion."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from dflearn.coverage.criteria import Criterion
from dflearn.coverage.measure import Measured
from dflearn.errors import DflearnError
from dflearn.runtime.trace import Trace
from dflearn.subject import Subject
from dflearn.subject.analyser import CoverageAnalyser
from dflearn.views.words import short_path

_CRITERIA_KEPT = 24
_Measurements = dict[str, Measured | DflearnError]


@dataclass(frozen=True)
class ListedTest:
    """A test in the list. Its `number` never changes, so t2 stays t2 when t1 is removed."""

    number: int
    text: str
    enabled: bool = True


@dataclass(frozen=True)
class RunSummary:
    """A run, with its path as text, since a long run's nodes would fill the memory."""

    trace: Trace
    path: str


class RunCache:
    """What it has measured for one criterion is kept while another is chosen, for the last few. A query is one too.

    `choice` is the criterion as the user gave it, also with a way of touring that makes no difference to it.
    """

    def __init__(self, subject: Subject, criterion: str | Criterion) -> None:
        self.subject = subject
        self._summaries: dict[str, RunSummary | DflearnError] = {}
        self._measured_for: Callable[[CoverageAnalyser], _Measurements] = lru_cache(_CRITERIA_KEPT)(lambda _: {})
        self.choose(criterion)
        subject.prepare()

    def choose(self, criterion: str | Criterion) -> None:
        self.analyser = self.subject.analyser(criterion)
        self.criterion, self.goals = self.analyser.criterion.name, self.analyser.goals
        self.is_query = self.analyser.meter.monitors is not None
        self.choice = Criterion(criterion) if isinstance(criterion, str) else criterion
        self._measured = self._measured_for(self.analyser)

    def summary(self, test: str) -> RunSummary | DflearnError:
        """The error is that of a test which does not fit the program."""
        if test not in self._summaries:
            try:
                run = self.subject.run(test)
                self._summaries[test] = RunSummary(run.trace, short_path(run.path))
            except DflearnError as error:
                self._summaries[test] = error
        return self._summaries[test]

    def measured(self, test: str) -> Measured | DflearnError:
        """The error may also be that the test covers a goal which was declared infeasible."""
        if isinstance(summary := self.summary(test), DflearnError):
            return summary
        if test not in self._measured:
            try:
                self._measured[test] = self.analyser.measure(test, trace=summary.trace)
            except DflearnError as error:
                self._measured[test] = error
        return self._measured[test]

    def counted(self, cases: Iterable[ListedTest]) -> dict[ListedTest, Measured]:
        """The tests that are switched on and fit the program."""
        return {c: measured for c in cases if c.enabled and isinstance(measured := self.measured(c.text), Measured)}

    @property
    def seen(self) -> list[Measured]:
        """The runs of all the tests that were ever listed for this criterion."""
        return [run for run in self._measured.values() if isinstance(run, Measured)]
