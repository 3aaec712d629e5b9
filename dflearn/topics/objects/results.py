"""Dynamic data flow on objects, as notebooks and commands ask for it."""

from collections.abc import Sequence

from dflearn.progress import progress
from dflearn.runtime.testcase import within_limit
from dflearn.subject import Subject
from dflearn.topics.objects.findings import Findings
from dflearn.topics.objects.running import ObjectRunner, Observed
from dflearn.views.displayed import Displayed
from dflearn.views.document import Document

_SAMPLES = 20


class ObjectReport(Displayed, Findings):
    def __init__(self, runner: ObjectRunner, runs: Sequence[Observed], is_sampled: bool = False) -> None:
        super().__init__(runner.classes, runs)
        self._is_sampled = is_sampled

    def _document(self) -> Document:
        from dflearn.topics.objects.reports import report

        return report(self, self._is_sampled)


def runner_for(subject: Subject) -> ObjectRunner:
    analysis = subject.runnable("Data flow on objects").analysis
    return ObjectRunner(analysis)


def observe(subject: Subject, tests: Sequence[str], steps: int) -> ObjectReport:
    """With no tests, a program that reads nothing is run once, and any other on some sampled tests."""
    runner, runs = runner_for(subject), []
    chosen = within_limit(tests) or subject.sample_tests(_SAMPLES) or [""]
    with progress("Running tests", len(chosen)) as advance:
        for test in chosen:
            subject.admit(test)
            runs.append(runner.observe(test, steps))
            advance()
    return ObjectReport(runner, runs, is_sampled=not tests and chosen != [""])
