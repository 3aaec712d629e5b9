"""Decides goals, cheapest means first: sampled tests, then formulas of growing depth, then induction."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import islice
from threading import Event

from dflearn import limits
from dflearn.coverage.goals import Goal, PathGoal, PatternGoal
from dflearn.coverage.measure import Measured, Meter
from dflearn.coverage.verdicts import Blocked, Bug, Feasible, Verdict
from dflearn.errors import DflearnError
from dflearn.feasibility.bugs import BugSearch
from dflearn.feasibility.encoding import WORK_PER_TERM_MADE, Encoding
from dflearn.feasibility.matching import rounds_needed
from dflearn.feasibility.parts import Parts
from dflearn.feasibility.pathless import pathless
from dflearn.feasibility.pool import Pool, is_endless
from dflearn.feasibility.precondition import Precondition
from dflearn.feasibility.reasons import LABELLED, Explainer, Explanation
from dflearn.feasibility.smt.solver import WORK, SmtSolver
from dflearn.feasibility.symbolic.formula import Depth
from dflearn.feasibility.terms import Terms
from dflearn.runtime.sampling import SAMPLE_STEPS, Sampler
from dflearn.runtime.trace import Runner

Found = Iterator[tuple[Goal, Verdict]]

_QUESTION = 200_000
_PATIENCE = 60
_TYPED_SAMPLES = 400
_MOST_GOALS_APART = 4

SHALLOW = Depth(rounds=3, certain_rounds=40, most_terms=15_000)
DEEPER = Depth(rounds=9, certain_rounds=300, most_terms=40_000)
DEEP = Depth(rounds=70, certain_rounds=2_000, most_terms=40_000)
DEEPEST = Depth(rounds=1_100, certain_rounds=5_000, most_terms=60_000)
ANY_ROUNDS = Depth(rounds=0, certain_rounds=0, samples=2, most_terms=30_000)
SOME_THEN_ANY = Depth(rounds=1, certain_rounds=12, samples=2, most_terms=10_000)
"""Short loops are followed exactly, and so need no invariant. It is tried early, and so must be small."""
MORE_THEN_ANY = Depth(rounds=2, certain_rounds=12, samples=2, most_terms=40_000)


class FeasibilitySearch:
    """`pool` keeps the tests that it has found. Setting the event `stop` makes a request end soon."""

    def __init__(self, runner: Runner, meter: Meter, precondition: Precondition | None) -> None:
        self.stop = Event()
        self._runner = runner
        self._meter = meter
        self._precondition = precondition
        self.pool = Pool(meter, precondition.admits if precondition else lambda test: True)
        self._samples = Sampler(runner, seed=0).tests()
        self._open: dict[Goal, None] = {}
        # A pointer may make a du-path's definition in an earlier round than the one in which the path starts.
        flow = runner.executable.analysis.flow
        may_define = not all(definition.certain for definition in flow.definitions)
        self._rounds_per_goal = 3 if meter.tours and meter.tours.of_pair and may_define else 2
        if meter.monitors:
            self._rounds_per_goal = rounds_needed(meter.monitors.goals)
        self._parts = Parts(flow, self.pool)
        self._bugs = BugSearch(runner.executable.analysis, self.pool)
        self.allow(0)

    @property
    def bugs(self) -> tuple[Bug, ...]:
        return tuple(sorted(self._bugs.found.values(), key=lambda bug: bug.span))

    def allow(self, budget: float) -> None:
        """Start a request. The formulas of the last are dropped: it may have ended with them half made."""
        self.smt, self._terms = SmtSolver(int(WORK * budget)), Terms()
        self._question = int(_QUESTION * max(budget, 0.1))
        self._encodings: dict[Depth, Encoding] = {}
        self._explainer: Explainer | None = None
        self._reasons: dict[tuple[Goal, bool], Explanation] = {}
        self._allowances = dict.fromkeys(("reasons", "bugs"), self.smt.left // 8)

    def encoding(self, depth: Depth) -> Encoding:
        if depth not in self._encodings:
            basis, rounds = (self._runner.executable, self._meter, self._precondition), self._rounds_per_goal
            most_terms = min(depth.most_terms, self.smt.left // WORK_PER_TERM_MADE)
            sampled = replace(depth, samples=depth.samples // 2 * rounds, most_terms=most_terms)
            self._encodings[depth] = Encoding(*basis, sampled, self.smt, self._terms, rounds, depth is LABELLED)
        return self._encodings[depth]

    def decide(self, goals: Iterable[Goal], budget: float) -> Found:
        """Each verdict as it is reached. A goal that gets none is unknown."""
        self._open = dict.fromkeys(goals)
        self.allow(budget)
        yield from self._pathless()
        self._sample()
        if self._precondition and not self.pool.runs:
            encoding = self.encoding(SHALLOW)
            if encoding.ask(self.smt.linear, [], self._question).refuted:
                raise DflearnError(f"No input meets the precondition {self._precondition.text}.")
        yield from self._witnessed(faulting_too=False)
        stages: list[Callable[[], Found]] = [
            lambda: self._exactly(SHALLOW),
            lambda: self._witnessed(faulting_too=True),
            lambda: self._abstractly(ANY_ROUNDS, with_invariants=False),
            lambda: self._abstractly(SOME_THEN_ANY, with_invariants=False),
            lambda: self._abstractly(SOME_THEN_ANY, with_invariants=True),
            lambda: self._abstractly(ANY_ROUNDS, with_invariants=True),
            self._by_long_runs,
            self._by_typed_text,
            lambda: self._by_induction(4 * self._question, thorough=False),
            lambda: self._exactly(DEEPER),
            lambda: self._bit_by_bit(SHALLOW),
            lambda: self._exactly(DEEP),
            lambda: self._by_induction(10 * self._question, thorough=True),
            lambda: self._exactly(DEEPEST),
            lambda: self._abstractly(MORE_THEN_ANY, with_invariants=True),
            lambda: self._bit_by_bit(DEEPER),
        ]
        for stage in stages:
            if self._open and self._goes_on:
                # No stage may use up what the later ones need.
                held_back = self.smt.left // 3
                self.smt.left -= held_back
                yield from stage()
                self.smt.left = max(self.smt.left, 0) + held_back
        with self._allowance("bugs"):
            for depth in (SHALLOW, ANY_ROUNDS):
                if self._goes_on and self._bugs.suspects() and self.encoding(depth).is_complete:
                    self._bugs.search(self.encoding(depth), thorough=False)
        yield from self._witnessed(faulting_too=True)

    def together(self, goals: Sequence[Goal]) -> Measured | frozenset[Goal]:
        """A run that meets all the goals, or some of them for which none was found."""
        blamed = frozenset(goals)
        for depth in (SHALLOW, DEEPER):
            encoding = self.encoding(depth)
            if clash := encoding.clash(goals, self._question):
                blamed = frozenset(clash)
                if encoding.is_complete or (len(blamed) == 2 and self.proves_apart(blamed)):
                    break
                continue
            for theory in [*encoding.theories(goals), self.smt.bits]:
                for test in encoding.tests_for(goals, theory, 2 * self._question):
                    if run := self.pool.offer(test, goals):
                        return run
            return frozenset(goals)
        return blamed

    def proves_apart(self, goals: frozenset[Goal]) -> bool:
        """Each goal needs two sample rounds of a loop, for the formula to show every run that meets them all."""
        wanted = sorted(goals, key=self._meter.singles.index)
        if whole := self._whole():
            return whole.excludes(wanted, self._question)
        if len(goals) > _MOST_GOALS_APART or any(isinstance(goal, PathGoal) and goal.sidetrips for goal in goals):
            return False
        encoding = self.encoding(replace(ANY_ROUNDS, samples=2 * len(goals)))
        if encoding.is_complete and not encoding.excludes(wanted, self._question):
            encoding.strengthen()
        return encoding.is_complete and encoding.excludes(wanted, self._question)

    def sample_more(self, number: int) -> None:
        for test in islice(self._samples, number):
            self.pool.add(test, SAMPLE_STEPS)

    def _pathless(self) -> Found:
        goals = [goal for goal in self._open if isinstance(goal, PatternGoal)]
        for goal, verdict in pathless(self._meter.monitors, goals) if self._meter.monitors else ():
            del self._open[goal]
            yield goal, verdict

    def _sample(self) -> None:
        """Until many in a row have brought nothing new."""
        idle = 0
        while idle < _PATIENCE and (test := next(self._samples, None)) is not None:
            lacking = sum(not self._has_good_witness(goal) for goal in self._open)
            if not lacking:
                return
            self.pool.add(test, SAMPLE_STEPS)
            idle = idle + 1 if sum(not self._has_good_witness(goal) for goal in self._open) == lacking else 0

    def _has_good_witness(self, goal: Goal) -> bool:
        return goal in self.pool.best and not self.pool.best[goal].trace.fault

    def _witnessed(self, faulting_too: bool = True) -> Found:
        is_met = self.pool.best.__contains__ if faulting_too else self._has_good_witness
        for goal in list(filter(is_met, self._open)):
            del self._open[goal]
            yield goal, Feasible(self.pool.witness(goal))

    @property
    def _goes_on(self) -> bool:
        return self.smt.left > 0 and not self.stop.is_set()

    def _each_open(self) -> Iterator[Goal]:
        return (goal for goal in list(self._open) if goal in self._open and self._goes_on)

    @contextmanager
    def _allowance(self, purpose: str) -> Iterator[None]:
        """Reasons and the search for bugs have work of their own, so that they never cost a verdict its budget."""
        left, self.smt.left = self.smt.left, self._allowances[purpose]
        yield
        self.smt.left, self._allowances[purpose] = left, self.smt.left

    def _proved(self, goal: Goal, culprit: Goal, encoding: Encoding) -> Found:
        """The verdict on a goal that no run meets. `culprit` is the goal, or the part of it that cannot be.

        If a statement that may be a bug could be the cause, there is none.
        """
        del self._open[goal]
        verdict, needs_faults = self._explained(culprit, culprit is not goal)
        with self._allowance("bugs"):
            self._bugs.search(encoding, thorough=needs_faults)
        if goal in self.pool.best:  # A run outranks a proof, which leaves out what C leaves undefined.
            yield goal, Feasible(self.pool.witness(goal))
        elif (obstacle := self._bugs.may_block(goal, needs_faults)) is None:
            yield goal, verdict
        elif obstacle in self._bugs.found:
            yield goal, Blocked(self._bugs.found[obstacle])

    def _explained(self, goal: Goal, is_a_part: bool) -> Explanation:
        if (key := (goal, is_a_part)) not in self._reasons:
            with self._allowance("reasons"):
                if self._explainer is None:
                    assumption = self._precondition.text if self._precondition else ""
                    analysis, names_nodes = self._runner.executable.analysis, not self._meter.monitors
                    self._explainer = Explainer(analysis, self.encoding(LABELLED), assumption, names_nodes)
                self._reasons[key] = self._explainer.explain(*key)
        return self._reasons[key]

    def _culprit(self, encoding: Encoding, goal: Goal) -> Goal | None:
        """What no run in the encoding does."""
        return next((it for it in self._suspects(encoding, goal) if encoding.excludes([it], self._question)), None)

    def _suspects(self, encoding: Encoding, goal: Goal) -> list[Goal]:
        """Sidetrips can take any number of rounds, more than a sample of rounds shows."""
        has_sidetrips = isinstance(goal, PathGoal) and goal.sidetrips and encoding.formula.depth.samples
        return self._parts.unreached(goal) + [goal] * (not has_sidetrips)

    def _search(self, encoding: Encoding, goal: Goal, exactly: bool = False) -> Found:
        for theory in [self.smt.bits] if exactly else encoding.theories([goal]):
            if any(
                self.pool.offer(test, [goal])
                for test in encoding.tests_for([goal], theory, self._question * (1 + 9 * exactly))
            ):
                break
        return self._witnessed(faulting_too=encoding is not self._encodings.get(SHALLOW) or exactly)

    def _whole(self) -> Encoding | None:
        """A formula made so far that shows every run, so that a deeper one could show no more."""
        exact = (encoding for depth, encoding in self._encodings.items() if not depth.samples)
        return next((encoding for encoding in exact if encoding.is_complete), None)

    def _exactly(self, depth: Depth) -> Found:
        if depth not in self._encodings and self._whole():
            return
        encoding = self.encoding(depth)
        for goal in self._each_open():
            if not (culprit := self._culprit(encoding, goal)):
                yield from self._search(encoding, goal)
            elif encoding.is_complete:
                yield from self._proved(goal, culprit, encoding)

    def _abstractly(self, depth: Depth, with_invariants: bool) -> Found:
        """A run that skips rounds can still suggest a test, since the inputs often do not matter to those rounds."""
        if self._whole():
            return
        encoding = self.encoding(depth)
        if not encoding.is_complete:
            return
        if with_invariants:
            encoding.strengthen()
        for goal in self._each_open():
            if culprit := self._culprit(encoding, goal):
                yield from self._proved(goal, culprit, encoding)
            elif with_invariants:
                yield from self._search(encoding, goal)

    def _bit_by_bit(self, depth: Depth) -> Found:
        encoding = self._encodings.get(depth)
        for goal in self._each_open() if encoding else ():
            assert encoding
            if self._culprit(encoding, goal):
                continue
            answer = encoding.ask(self.smt.bits, [encoding.meets(goal)], 10 * self._question)
            if answer.refuted and encoding.is_complete:
                yield from self._proved(goal, goal, encoding)
            elif answer.model:
                yield from self._search(encoding, goal, exactly=True)
                self.pool.offer(encoding.formula.test(answer.model), [goal])
                yield from self._witnessed()

    def _by_induction(self, work: int, thorough: bool) -> Found:
        encoding = self._encodings.get(ANY_ROUNDS)
        if encoding is None or not encoding.is_complete:
            return
        excludes = cache(lambda suspect: encoding.excludes_by_induction(suspect, work, thorough))
        for goal in self._each_open():
            if culprit := next(filter(excludes, self._suspects(encoding, goal)), None):
                yield from self._proved(goal, culprit, encoding)

    def _by_long_runs(self) -> Found:
        """More samples, and the full step limit for a few that needed it."""
        self.sample_more(400)
        for run in [run for run in self.pool.runs.values() if is_endless(run)][:3]:
            self.pool.add(run.trace.test, limits.STEPS)
        return self._witnessed()

    def _by_typed_text(self) -> Found:
        """Values are easier to read than a `stdin` text, so such a test is kept only for a goal that needs it.

        A text can make a read fail, and so leave a variable with a value that a precondition rules out.
        """
        for test in Sampler(self._runner, seed=0).typed_tests(0 if self._precondition else _TYPED_SAMPLES):
            run = self.pool.replay(test, SAMPLE_STEPS)
            if run and any(goal in self._open and not self._has_good_witness(goal) for goal in run.met):
                self.pool.add(test, SAMPLE_STEPS)
        return self._witnessed()
