"""Many adequate suites for each criterion, each beside a random suite of its size, scored by the mutants they kill."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from dflearn import limits
from dflearn.coverage import pairing
from dflearn.coverage.goals import Goal
from dflearn.coverage.measure import Coverage, percent
from dflearn.errors import DflearnError
from dflearn.progress import tracked
from dflearn.subject import Subject
from dflearn.topics.mutation.behaviour import Original
from dflearn.topics.mutation.killing import kill
from dflearn.topics.mutation.mutants import Mutant

_SLOWDOWN, _SPARE_STEPS = 3, 1_000
"""Endless mutants take most of the time, so they are cut short soon after the pool's longest run would end."""

Kills = Sequence[frozenset[int]]
"""For each test of the pool, the mutants that it kills."""


@dataclass(frozen=True)
class ScoredSuite:
    """A suite. Its `score` is its share of the mutants that the whole pool kills, and it `faults` if a test does."""

    tests: tuple[str, ...]
    killed: int
    score: float
    faults: bool


@dataclass(frozen=True, eq=False)
class Arm:
    """One criterion's suites, each with a `random` one of its size. `pool` is the whole pool's coverage."""

    pool: Coverage
    adequate: tuple[ScoredSuite, ...]
    random: tuple[ScoredSuite, ...]

    @property
    def criterion(self) -> str:
        return self.pool.criterion

    @property
    def sizes(self) -> list[int]:
        return [len(suite.tests) for suite in self.adequate]

    @property
    def different(self) -> int:
        """How many of the adequate suites differ. They are drawn independently, so a small pool repeats some."""
        return len({suite.tests for suite in self.adequate})


def name_of(coverage: Coverage) -> str:
    """Its criterion, or its query on one line."""
    return " ".join(coverage.criterion.split())


def scores(suites: Sequence[ScoredSuite]) -> list[float]:
    return [suite.score for suite in suites]


def mean_score(suites: Sequence[ScoredSuite], killable: int) -> str:
    return percent(Fraction(sum(suite.killed for suite in suites), killable * len(suites)))


def kill_matrix(subject: Subject, made: Sequence[Mutant], pool: Coverage) -> Kills:
    """Runs every mutant on every test of the pool. One that no test kills may be equivalent, and counts for nothing."""
    steps = _SLOWDOWN * max((run.trace.steps for run in pool.runs), default=0) + _SPARE_STEPS
    original = Original(subject, min(steps, limits.STEPS))
    runs = [original.expected(test) for test in pool.tests]
    rows = kill(original, tracked("Running mutants", made), runs, matrix=True)
    if not any(row.killers for row in rows):
        raise DflearnError(
            f"No test of the pool kills any of the program's {len(made):,} mutants, so there is nothing to measure."
        )
    return [frozenset(row.mutant.id for row in rows if row.killers >> test & 1) for test in range(len(runs))]


def drawn_arm(pool: Coverage, kills: Kills, suites: int, seed: int) -> Arm:
    """Draws the adequate and the random suites from the same pool, so that only the criterion differs between them."""
    random, killable = Random(f"{seed} {pool.criterion}"), len(frozenset().union(*kills))

    def scored(indices: Collection[int]) -> ScoredSuite:
        traces = [pool.runs[index].trace for index in sorted(indices)]
        killed = len(frozenset().union(*(kills[index] for index in indices)))
        return ScoredSuite(tuple(it.test for it in traces), killed, killed / killable, any(it.fault for it in traces))

    adequate = [_adequate(pool, random) for _ in tracked("Drawing suites", range(suites))]
    matched = [random.sample(range(len(kills)), len(suite)) for suite in adequate]
    return Arm(pool, tuple(map(scored, adequate)), tuple(map(scored, matched)))


def _adequate(pool: Coverage, random: Random) -> list[int]:
    """Take tests in a random order, keep each that meets something new, and then drop those that are not needed."""
    order = random.sample(range(len(pool.runs)), len(pool.runs))
    kept, times = [], Counter[Goal]()
    for index in order:
        if not times.keys() >= pool.runs[index].met:
            kept.append(index)
            times.update(pool.runs[index].met)
    for index in random.sample(kept, len(kept)):
        without = times - Counter(pool.runs[index].met)
        if pairing.completed(pool.met, without) == pool.met:
            kept.remove(index)
            times = without
    return kept or order[:1]
