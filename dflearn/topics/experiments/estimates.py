"""Differences between means, with confidence intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean, variance

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        """Whether the interval leaves out zero."""
        return self.low > 0 or self.high < 0

    @classmethod
    def between(cls, these: Sequence[float], those: Sequence[float], among: int) -> "Difference":
        """Student's interval for the mean of paired differences, widened so that `among` such hold together."""
        gaps = [this - that for this, that in zip(these, those, strict=True)]
        quantile = t_quantile(1 - (1 - CONFIDENCE) / (2 * among), len(gaps) - 1)
        mean, margin = fmean(gaps), quantile * sqrt(variance(gaps) / len(gaps))
        return cls(mean, mean - margin, mean + margin)


def t_quantile(probability: float, freedom: int) -> float:
    """A quantile of Student's t, by the Cornish-Fisher series. It is good to two decimals from nine degrees up."""
    z = NormalDist().inv_cdf(probability)
    terms = (z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return sum(term / freedom**power for power, term in enumerate(terms))
