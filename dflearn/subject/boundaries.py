"""Boundary-value search: finds the tests on both sides of each point where what some queries observe changes."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple, TypeVar

from dflearn import limits
from dflearn.coverage.goals import Goal, PatternGoal
from dflearn.coverage.measure import Meter
from dflearn.coverage.monitors import Monitors
from dflearn.errors import DflearnError
from dflearn.fql.query import Query
from dflearn.runtime.sampling import SAMPLE_STEPS
from dflearn.runtime.testcase import TestCase
from dflearn.subject import Subject
from dflearn.subject.axes import Axis, axes

T = TypeVar("T", bound=Hashable)
_PREDICATE = re.compile(r"\{[^{}]*\}")
_CONSTANT = re.compile(r""""(?:\\.|[^"\\])*"|'([^'\\])'|(?<![\w.])(-?[0-9]{1,18}(?:\.[0-9]{1,18})?)(?![\w.])""")
_SPREAD = (0, -100, 100, -10_000, 10_000)
_NEAR = (-1, 1, -2, 2)
_MOST_CONSTANTS, _RUNS_KEPT, _ALIKE_KEPT = 12, 3_000, 2
_STEPS_FOR_EACH_TRY = 100
_MEANT = ("assertion", "abort")
"""The kinds of fault that a program asks for."""


class Observation(NamedTuple):
    """What a run is to a query. `met` is by the `cover` clause alone. `accident` is the line of a fault, or 0."""

    met: frozenset[Goal]
    passes: bool
    conditions: frozenset[int]
    accident: int


class Observer:
    """Measures runs for one query. Its `passing` is watched as one more goal, so that one run tells of both clauses."""

    def __init__(self, query: Query) -> None:
        self.query = query
        self._passing = [PatternGoal("", "", (), (), (), query.passing, True, None, (), ())] if query.passing else []
        monitors = Monitors(query.monitors.probes, [*query.monitors.goals, *self._passing], None)
        self._meter = Meter(query.runner, (), monitors)
        self.observe = lru_cache(_RUNS_KEPT)(self._observe)

    def _observe(self, test: str, steps: int) -> tuple[Observation | None, int]:
        """What the run shows, or None if it does not end, and how many steps it took."""
        run = self._meter.measure(test, steps)
        trace, fault = run.trace, run.trace.fault
        if fault and fault.kind == "step-limit":
            return None, steps
        accident = fault.line if fault and fault.kind not in _MEANT else 0
        passes = run.met.issuperset(self._passing)
        return Observation(run.met, passes, trace.transitions, accident), trace.steps


Row = tuple[Observation, ...]
"""One observation for each observer."""


class BoundarySearch:
    """Bisects along the axes of the tests that it has, for neighbours that the observers tell apart.

    `rows` has every test that was tried, with None if it does not fit the program or does not end.
    """

    def __init__(self, subject: Subject, observers: Sequence[Observer], tests: Iterable[str]) -> None:
        self._subject = subject
        self._observers = observers
        self.rows: dict[str, Row | None] = {}
        self._boundaries: list[tuple[int, str, str]] = []
        self._tries = self._steps = 0
        for test in tests:
            self.add(test)
        constants = dict.fromkeys(value for each in observers for value in _constants(each.query))
        near = (it for c in islice(constants, _MOST_CONSTANTS) for it in (c, int(c) - 1, int(c) + 1))
        self._landmarks = {*_SPREAD, *near}

    def add(self, test: str) -> None:
        self._run(test, limits.ANSWER_STEPS)

    def search(self, tries: int) -> None:
        """Move along one axis at a time. Where two tests are observed to differ, bisect between them."""
        self._tries, self._steps = tries, tries * _STEPS_FOR_EACH_TRY
        done: set[Axis] = set()
        while self._may_go_on:
            known = len(done)
            for test in self._varied():
                for index, (axis, value) in enumerate(axes(TestCase.of(test))):
                    if not self._may_go_on:
                        return
                    if axis not in done:
                        done.add(axis)
                        self._sweep(index, axis, value)
            if len(done) == known:
                return

    @property
    def _may_go_on(self) -> bool:
        return self._tries > 0 and self._steps > 0

    def telling(self, most: int) -> list[str]:
        """A few tests of each row, and a few from both sides of each boundary."""
        seen: Counter[object] = Counter()
        groups = [(self.rows[test], (test,)) for test in self._varied()[:most]]
        boundaries = [((self.rows[low], self.rows[high], at), (low, high)) for at, low, high in self._boundaries]
        kept: list[tuple[int, tuple[str, ...]]] = []
        for sort, tests in (*groups, *boundaries):
            seen[sort] += 1
            if seen[sort] <= _ALIKE_KEPT:
                kept.append((seen[sort], tests))
        ranked = (test for _, tests in sorted(kept, key=lambda it: it[0]) for test in tests if self.rows[test])
        return list(dict.fromkeys(ranked))[:most]

    def _varied(self) -> list[str]:
        """Short tests first, and one of each row before a second of any."""
        alike: dict[Row, list[str]] = defaultdict(list)
        for test in sorted(self.rows, key=len):
            if row := self.rows[test]:
                alike[row].append(test)
        groups = sorted(alike.items(), key=lambda group: bool(group[0][0].accident))
        return [test for layer in zip_longest(*(tests for _, tests in groups)) for test in layer if test is not None]

    def _sweep(self, index: int, axis: Axis, value: float) -> None:
        @lru_cache(None, typed=True)
        def row_at(number: float) -> Row | None:
            if (test := axis.at(number)) is None:
                return None
            if test not in self.rows and self._may_go_on:
                self._tries -= 1
                self._run(test, SAMPLE_STEPS)
            return self.rows.get(test)

        numbers = sorted({value, *self._landmarks, *(int(value) + step for step in _NEAR)})
        gaps = list(pairwise(int(number) for number in numbers if row_at(number) and number == int(number)))
        while gaps:
            low, high = gaps.pop()
            if not (first := row_at(low)) or not (second := row_at(high)) or first == second:
                continue
            if high - low > 1:
                gaps += [(low, (low + high) // 2), ((low + high) // 2, high)]
                continue
            for ends in pairwise((low, low + 0.5, high) if row_at(low + 0.5) else (low, high)):
                self._boundaries.append((index, axis.at(ends[0]) or "", axis.at(ends[1]) or ""))

    def _run(self, test: str, steps: int) -> None:
        self.rows[test] = None
        with suppress(DflearnError):
            if self._subject.assumptions.precondition:
                self._subject.run(test, steps=1)
            found = [observer.observe(test, steps) for observer in self._observers]
            self._steps -= found[0][1]
            self.rows[test] = tuple(seen for seen, _ in found if seen) or None


def _constants(query: Query) -> Iterator[float]:
    """The numbers and characters that the query's predicates have outside their strings."""
    for predicate in _PREDICATE.findall(query.source.text):
        for character, number in _CONSTANT.findall(predicate):
            if character or number:
                yield ord(character) if character else float(number) if "." in number else int(number)


def guides(subject: Subject, query: Query) -> list[Observer]:
    """An equality holds at one value, which a search would step over. As `<=`, it has a boundary to bisect for."""
    text = _PREDICATE.sub(lambda predicate: re.sub("[=!]=", "<=", predicate[0]), query.source.text)
    if subject.analysis and text != query.source.text:
        with suppress(DflearnError):
            return [Observer(Query(subject.analysis, text, subject.language))]
    return []


def having(members: Iterable[Iterable[T]]) -> dict[T, int]:
    """Given what each test has, the set of the tests that have each thing."""
    tests: dict[T, int] = defaultdict(int)
    for index, own in enumerate(members):
        for member in own:
            tests[member] |= 1 << index
    return dict(tests)
