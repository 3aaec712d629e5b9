"""The tests that suites are picked from: seeded random ones, and the solver's for the goals that those miss."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random

from dflearn.coverage.measure import Coverage
from dflearn.errors import BadTest
from dflearn.feasibility.pool import is_endless
from dflearn.ir.types import BOOL, CHAR, Floating, Integer, Type
from dflearn.runtime.sampling import Sampler
from dflearn.runtime.testcase import InputValue
from dflearn.runtime.trace import Runner
from dflearn.subject import Subject

_STEPS = 10_000
_TRIES_A_TEST = 5
_WIDE = range(-10, 41)


class _WideSampler(Sampler):
    """A sampler's own few values would give a program of two inputs under a hundred tests."""

    def __init__(self, runner: Runner, seed: int) -> None:
        super().__init__(runner, seed)
        self._widening = Random(f"{seed} wide")

    def value(self, type: Type, length: int | None = None, depth: int = 0) -> InputValue:
        if isinstance(type, Integer | Floating) and type not in (BOOL, CHAR) and self._widening.random() < 1 / 3:
            number = self._widening.choice(_WIDE)
            return InputValue.word(abs(number) if isinstance(type, Integer) and number < type.lowest else number)
        return super().value(type, length, depth)


def random_tests(subject: Subject, count: int, seed: int) -> list[str]:
    """At most `count` different tests that meet the precondition and soon end, if only with a fault."""
    runner = subject.runner
    samples = _WideSampler(runner, seed).tests() if isinstance(runner, Runner) else runner.samples(seed)
    return list(islice(_ending(subject, islice(samples, _TRIES_A_TEST * count)), count))


def _ending(subject: Subject, tests: Iterator[str]) -> Iterator[str]:
    seen = set()
    for test in tests:
        if test not in seen:
            seen.add(test)
            with suppress(BadTest):
                if not is_endless(subject.analyser("all-nodes").measure(test, steps=_STEPS)):
                    yield test


def pooled(subject: Subject, tests: Sequence[str], criteria: Sequence[str], budget: float) -> list[Coverage]:
    """For each criterion, the coverage of one pool: the tests, then a witness of each feasible goal that they miss."""
    pool = dict.fromkeys(tests)
    for criterion in criteria:
        coverage = subject.analyser(criterion).cover(list(pool), budget=budget)
        pool |= dict.fromkeys(test for goal in coverage.missing for test in coverage.witnesses(goal))
    return [subject.analyser(criterion).cover(list(pool), budget=budget) for criterion in criteria]
