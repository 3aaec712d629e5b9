"""Many adequate suites for each criterion, each beside a random suite of its size, scored by the mutants they kill."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from random import Random

from dflearn import limits
from dflearn.coverage import pairing
from dflearn.coverage.goals import Goal
from dflearn.coverage.measure import Coverage
from dflearn.errors import DflearnError
from dflearn.subject import Subject
from dflearn.topics.experiments.estimates import Difference
from dflearn.topics.experiments.stock import Cover, Progress, random_tests, stocked
from dflearn.topics.mutation.killing import kill
from dflearn.topics.mutation.mutants import Mutant

SUITES, POOL = 100, 200
"""By default: the adequate suites for each criterion, and the random tests in the pool."""
_SLOWDOWN, _SPARE_STEPS = 3, 1_000
"""Endless mutants take most of the time, so they are cut short soon after the pool's longest run would end."""

Kills = Sequence[frozenset[int]]
"""For each test of the pool, the mutants that it kills."""


@dataclass(frozen=True)
class Drawn:
    """A suite. Its `score` is its share of the mutants that the whole pool kills, and it `faults` if a test does."""

    tests: tuple[str, ...]
    killed: int
    score: float
    faults: bool


@dataclass(frozen=True, eq=False)
class Arm:
    """One criterion's suites, each with a `random` one of its size. `pool` is the whole pool's coverage."""

    pool: Coverage
    adequate: tuple[Drawn, ...]
    random: tuple[Drawn, ...]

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


@dataclass(frozen=True, eq=False)
class Experiment:
    """The pool has `random_tests`, and then the solver's. It kills `killable` of the `mutants`."""

    arms: tuple[Arm, ...]
    seed: int
    random_tests: int
    mutants: int
    killable: int

    @property
    def pool(self) -> list[str]:
        return self.arms[0].pool.tests

    @cached_property
    def over_random(self) -> dict[Arm, Difference]:
        """How much more adequate suites score than random ones of the same size."""
        return {arm: self._difference(arm.adequate, arm.random) for arm in self.arms}

    @cached_property
    def over_previous(self) -> dict[tuple[Arm, Arm], Difference]:
        """For each criterion and the next, how much more the suites of the next score."""
        return {(one, next): self._difference(next.adequate, one.adequate) for one, next in pairwise(self.arms)}

    def _difference(self, these: Sequence[Drawn], those: Sequence[Drawn]) -> Difference:
        return Difference.between(scores(these), scores(those), among=2 * len(self.arms) - 1)


def scores(suites: Sequence[Drawn]) -> list[float]:
    return [suite.score for suite in suites]


def conduct(
    subject: Subject,
    made: Sequence[Mutant],
    criteria: Sequence[str],
    suites: int,
    size: int,
    seed: int,
    cover: Cover,
    progress: Progress,
) -> Experiment:
    """The pool has up to `size` random tests. A mutant that it does not kill may be equivalent, and is left out."""
    assert subject.analysis
    if len(made) * size > limits.EXPERIMENT_RUNS:
        raise DflearnError(
            f"{len(made):,} mutants on {size:,} tests are more than the limit of {limits.EXPERIMENT_RUNS:,} runs."
            " Choose a smaller pool."
        )
    tests = random_tests(subject, size, seed)
    pools = stocked(tests, criteria, cover)
    steps = _SLOWDOWN * max((run.trace.steps for run in pools[0].runs), default=0) + _SPARE_STEPS
    with progress("Running mutants", len(made)) as advance:
        fates = kill(subject.analysis, made, pools[0].tests, min(steps, limits.STEPS), matrix=True, progress=advance)
    if not (killers := [fate.killers for fate in fates if fate.killers]):
        raise DflearnError(
            f"No test of the pool kills any of the program's {len(made):,} mutants, so there is nothing to measure."
        )
    kills = [frozenset(n for n, bits in enumerate(killers) if bits >> test & 1) for test in range(len(pools[0].runs))]
    with progress("Drawing suites", len(pools) * suites) as advance:
        arms = tuple(drawn_arm(pool, kills, suites, seed, advance) for pool in pools)
    return Experiment(arms, seed, len(tests), len(made), len(killers))


def drawn_arm(pool: Coverage, kills: Kills, suites: int, seed: int, advance: Callable[[], object]) -> Arm:
    """Both kinds of suite come from the same pool, so the criterion is all that differs between them."""
    random, killable = Random(f"{seed} {pool.criterion}"), len(frozenset().union(*kills))

    def scored(indices: Collection[int]) -> Drawn:
        traces = [pool.runs[index].trace for index in sorted(indices)]
        killed = len(frozenset().union(*(kills[index] for index in indices)))
        return Drawn(tuple(it.test for it in traces), killed, killed / killable, any(it.fault for it in traces))

    adequate = []
    for _ in range(suites):
        adequate.append(_adequate(pool, random))
        advance()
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
