"""A set of tests on one subject, measured against one criterion. Each test is run once."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from dflearn.coverage import pairing
from dflearn.coverage.criteria import Criterion
from dflearn.coverage.goals import Goal, PairedGoal
from dflearn.coverage.measure import Coverage, Measured
from dflearn.coverage.verdicts import Feasible, Unknown, Verdict
from dflearn.errors import DflearnError
from dflearn.feasibility.verdict_cache import VerdictCache
from dflearn.runtime.trace import Trace
from dflearn.subject import Subject
from dflearn.views.words import short_path

_CRITERIA_KEPT = 24


@dataclass(frozen=True)
class Case:
    """A test in the list. Its `number` never changes, so t2 stays t2 when t1 is removed."""

    number: int
    text: str
    enabled: bool = True


@dataclass(frozen=True)
class Outcome:
    """A run, with its path as text, since a long run's nodes would fill the memory."""

    trace: Trace
    path: str


@dataclass
class _Learnt:
    """What is known for one criterion. A test that was once listed stays a witness of the goals that it met."""

    judge: VerdictCache
    untested: Coverage
    witnessed: dict[Goal, Verdict] = field(default_factory=dict)
    measured: dict[str, Measured | DflearnError] = field(default_factory=dict)


class Bench:
    """What it learns for one criterion is kept while another is in hand, for the last few. A query is a criterion."""

    def __init__(self, subject: Subject, criterion: str | Criterion) -> None:
        self.subject = subject
        self._outcomes: dict[str, Outcome | DflearnError] = {}
        self._learnt: dict[VerdictCache, _Learnt] = {}
        self.choose(criterion)
        subject.prepare()

    def choose(self, criterion: str | Criterion) -> None:
        self.analyser = self.subject.analyser(criterion)
        judge, untested = self.analyser.feasibility, self.analyser.coverage()
        self._now = self._learnt[judge] = self._learnt.pop(judge, _Learnt(judge, untested))
        self._learnt = dict(list(self._learnt.items())[-_CRITERIA_KEPT:])
        self.criterion, self.goals, self.judge = untested.criterion, untested.goals, judge
        self.choice = Criterion(criterion) if isinstance(criterion, str) else criterion

    @property
    def is_query(self) -> bool:
        return self.judge.meter.monitors is not None

    @property
    def unwitnessed(self) -> list[Goal]:
        """The goals that no test has met so far."""
        met = pairing.completed(self.goals, self._now.witnessed)
        return [goal for goal in self.goals if goal not in met]

    def verdicts(self) -> dict[Goal, Verdict]:
        """A copy, since the solver's thread changes the judge's own."""
        verdicts = self.judge.verdicts.copy()
        verdicts |= {g: found for g, found in self._now.witnessed.items() if isinstance(verdicts[g], Unknown)}
        paired = [g for g in self.goals if isinstance(g, PairedGoal) and isinstance(verdicts[g], Unknown)]
        return verdicts | {goal: pairing.verdict_from_halves(goal, verdicts.__getitem__) for goal in paired}

    def outcome(self, test: str) -> Outcome | DflearnError:
        """The error is that of a test which does not fit the program."""
        if test not in self._outcomes:
            try:
                run = self.subject.run(test)
                self._outcomes[test] = Outcome(run.trace, short_path(run.path))
            except DflearnError as error:
                self._outcomes[test] = error
        return self._outcomes[test]

    def measured(self, test: str) -> Measured | DflearnError:
        """The error may also be that the test covers a goal which was declared infeasible."""
        if test not in self._now.measured:
            outcome = self.outcome(test)
            self._now.measured[test] = self._measure(test, outcome.trace) if isinstance(outcome, Outcome) else outcome
        return self._now.measured[test]

    def _measure(self, test: str, trace: Trace) -> Measured | DflearnError:
        try:
            measured = self.analyser.measure(test, trace=trace)
        except DflearnError as error:
            return error
        self._now.witnessed = dict.fromkeys(measured.met, Feasible(test)) | self._now.witnessed
        return measured

    def counted(self, cases: Iterable[Case]) -> dict[Case, Measured]:
        """The tests that are switched on and fit the program."""
        return {c: measured for c in cases if c.enabled and isinstance(measured := self.measured(c.text), Measured)}

    def coverage(self, cases: Iterable[Case], with_verdicts: bool = True) -> Coverage:
        runs, verdicts = tuple(self.counted(cases).values()), self.verdicts() if with_verdicts else {}
        bugs = self.judge.bugs if with_verdicts else ()
        return replace(self._now.untested, criterion=self.criterion, runs=runs, verdicts=verdicts, bugs=bugs)
