"""Which tests kill which mutants."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dflearn import limits
from dflearn.ir.analysis.analyse import ModuleAnalysis
from dflearn.topics.mutation.behaviour import Difference, Expected, Original
from dflearn.topics.mutation.mutants import Mutant, Progress


@dataclass(frozen=True)
class Fate:
    """`reached` and `killers` are sets of tests: bit i stands for test i. `difference` is the first killer's."""

    mutant: Mutant
    reached: int
    killers: int = 0
    difference: Difference | None = None

    @property
    def killer(self) -> int | None:
        """The index of the first test that kills it."""
        return (self.killers & -self.killers).bit_length() - 1 if self.killers else None


def kill(
    analysis: ModuleAnalysis,
    mutants: Sequence[Mutant],
    tests: Iterable[str],
    steps: int = limits.STEPS,
    matrix: bool = False,
    progress: Progress | None = None,
) -> tuple[Fate, ...]:
    """A fate for each mutant. Its first killer ends its runs, unless the whole `matrix` is wanted."""
    original = Original(analysis, steps)
    return fates(original, mutants, [original.expected(test) for test in tests], matrix, progress)


def fates(
    original: Original,
    mutants: Sequence[Mutant],
    expected: Sequence[Expected],
    matrix: bool = False,
    progress: Progress | None = None,
) -> tuple[Fate, ...]:
    found = []
    for mutant in mutants:
        found.append(_fate(original, mutant, expected, matrix))
        if progress:
            progress(len(found), len(mutants))
    return tuple(found)


def _fate(original: Original, mutant: Mutant, expected: Sequence[Expected], matrix: bool) -> Fate:
    """A mutant that no test reaches is not even compiled."""
    reaching = [i for i, each in enumerate(expected) if not mutant.places or not mutant.places.isdisjoint(each.reached)]
    killers, first = 0, None
    if reaching:
        version = original.version(mutant.text)
        for index in reaching:
            if found := original.exposes(expected[index], version):
                killers, first = killers | 1 << index, first or found
                if not matrix:
                    break
    return Fate(mutant, sum(1 << index for index in reaching), killers, first)
