"""Measuring, generating and cutting down suites, with progress shown, for one criterion and one budget."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dflearn import limits
from dflearn.coverage.criteria import Criterion
from dflearn.coverage.measure import Measured
from dflearn.coverage.suite import Suite, minimised, ordered
from dflearn.errors import DflearnError
from dflearn.feasibility.verdict_cache import VerdictCache
from dflearn.program.results import Report
from dflearn.progress import progress, until_interrupted
from dflearn.subject import Subject

_LARGEST_BUDGET = 1_000


def within_limit(tests: Sequence[str]) -> Sequence[str]:
    if len(tests) > limits.TESTS:
        raise DflearnError(f"There are {len(tests):,} tests, and the limit is {limits.TESTS:,}.")
    return tests


@dataclass(frozen=True)
class Trial:
    subject: Subject
    criterion: Criterion
    steps: int
    budget: float

    def __post_init__(self) -> None:
        if not 0 <= self.budget <= _LARGEST_BUDGET:
            raise DflearnError(f"The budget must be from 0 to {_LARGEST_BUDGET:,}, not {self.budget}.")

    @property
    def _judge(self) -> VerdictCache:
        return self.subject.judge(self.criterion)

    def cover(self, tests: Sequence[str]) -> Report:
        return self._report(self._decided(self._measured(tests)))

    def generate(self, tests: Sequence[str]) -> Report:
        given, suite = self._measured(tests), None
        with until_interrupted():
            self._decide(given)
            suite = self._judge.suite(given, self.budget)
        suite = suite or self._judge.suite(given, self.budget, improve=False)
        # The search ran its tests with a lower step limit.
        return self._report([*given, *self._measured([run.trace.test for run in suite.runs[len(given) :]])], suite)

    def minimise(self, tests: Sequence[str]) -> Report:
        goals = self._judge.meter.goals
        suite = minimised(self._decided(self._measured(tests)), goals)
        return self._report(ordered(suite.runs, goals), suite)

    def order(self, tests: Sequence[str]) -> Report:
        return self._report(ordered(self._decided(self._measured(tests)), self._judge.meter.goals))

    def _measured(self, tests: Sequence[str]) -> list[Measured]:
        runs = []
        with progress("Running tests", len(within_limit(tests))) as advance:
            for test in tests:
                runs.append(self.subject.measure(test, self.criterion, self.steps))
                advance()
        return runs

    def _decide(self, runs: Sequence[Measured]) -> None:
        met = self.subject.coverage(runs, self.criterion).met
        wanted = self._judge.undecided((goal for goal in self._judge.meter.goals if goal not in met), self.budget)
        with progress("Deciding goals", len(wanted)) as advance:
            self._judge.decide(wanted, self.budget, advance)
        if not wanted:
            self._judge.look_for_bugs(runs, self.budget)

    def _decided(self, runs: list[Measured]) -> list[Measured]:
        with until_interrupted():
            self._decide(runs)
        return runs

    def _report(self, runs: Sequence[Measured], suite: Suite | None = None) -> Report:
        coverage = self.subject.coverage(runs, self.criterion)
        return Report.of(self.subject, replace(coverage, suite=suite))
