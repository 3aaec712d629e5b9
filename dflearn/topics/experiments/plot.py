"""An experiment as a plot: a row for each criterion, with mutation scores on the left and sizes on the right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import floor
from random import Random
from statistics import fmean, quantiles
from textwrap import wrap

from dflearn.topics.experiments.experiment import Arm, mean_score, name_of, scores
from dflearn.views.templating import filled
from dflearn.views.words import printable

_TOP, _ROW, _LANE = 62, 84, 36
_SCORES, _SIZES = (160, 560), (660, 810)
_MOST_MARKS = 200
_LABEL_WIDTH, _LABEL_LINES = 17, 4


@dataclass(frozen=True)
class Axis:
    """`ticks` are values, and `ends` are where the first and the last of them lie."""

    title: str
    ticks: range
    unit: str
    ends: tuple[int, int]

    def at(self, value: float) -> float:
        (left, right), low, high = self.ends, self.ticks[0], self.ticks[-1]
        return round(left + (right - left) * (value - low) / (high - low), 1)


@dataclass(frozen=True)
class Strip:
    """Some values along an axis, at the height `y`. `box` spans their middle half."""

    kind: str
    y: float
    marks: tuple[tuple[float, float], ...]
    box: tuple[float, float]
    mean: float
    label: str
    axis: Axis


def svg(arms: Sequence[Arm], killable: int, description: str) -> str:
    """The plot. `description` is what a screen reader says in its place."""
    lowest = min(suite.score for arm in arms for suite in (*arm.adequate, *arm.random))
    step = 20 if lowest < 0.4 else 10 if lowest < 0.8 else 5
    start = min(floor(100 * lowest / step) * step, 100 - step)
    by_score = Axis("Mutation score", range(start, 101, step), "%", _SCORES)
    largest = max(size for arm in arms for size in arm.sizes)
    step = next(unit * 10**power for power in range(9) for unit in (1, 2, 5) if 5 * unit * 10**power >= largest)
    by_size = Axis("Tests in a suite", range(0, largest + step, step), "", _SIZES)
    tops = [_TOP + number * _ROW for number in range(len(arms))]
    rows = [
        (top, _label(arm), list(_strips(arm, killable, top + _ROW / 2, by_score, by_size)))
        for top, arm in zip(tops, arms, strict=True)
    ]
    frame = {"top": _TOP, "bottom": _TOP + len(arms) * _ROW, "row_height": _ROW}
    return filled("plot.svg", description=description, axes=(by_score, by_size), rows=rows, **frame)


def _label(arm: Arm) -> list[str]:
    name = printable(name_of(arm.pool)).replace("/some", "/ some")
    return wrap(name, _LABEL_WIDTH, max_lines=_LABEL_LINES, placeholder="…", break_on_hyphens=False)


def _strips(arm: Arm, killable: int, middle: float, by_score: Axis, by_size: Axis) -> Iterator[Strip]:
    for kind, suites, y in (("adequate", arm.adequate, middle - _LANE / 2), ("random", arm.random, middle + _LANE / 2)):
        yield _strip(kind, y, [100 * score for score in scores(suites)], mean_score(suites, killable), by_score)
    yield _strip("adequate", middle, arm.sizes, f"{fmean(arm.sizes):.1f}", by_size)


def _strip(kind: str, y: float, values: Sequence[float], label: str, axis: Axis) -> Strip:
    """Marks are scattered up and down, so that equal values do not hide each other."""
    random = Random(0)
    shown = [*values[:_MOST_MARKS], *((min(values), max(values)) if values[_MOST_MARKS:] else ())]
    marks = tuple((axis.at(value), round(y + random.uniform(-10, 10), 1)) for value in shown)
    first, _, third = quantiles(values, method="inclusive")
    return Strip(kind, y, marks, (axis.at(first), axis.at(third)), axis.at(fmean(values)), label, axis)
