"""Setting criteria against each other, with progress shown, and results that display themselves."""

import csv
import io
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dflearn import limits
from dflearn.errors import DflearnError
from dflearn.files import write_file
from dflearn.program.arguments import Query, Tests
from dflearn.progress import progress
from dflearn.subject import Subject
from dflearn.topics.experiments.comparison import USUAL, Compared
from dflearn.topics.experiments.experiment import Experiment, conduct
from dflearn.topics.experiments.separation import Separation
from dflearn.topics.experiments.stock import Cover
from dflearn.views.displayed import Displayed, Table
from dflearn.views.document import Document

if TYPE_CHECKING:
    from dflearn.program.program import Program
    from dflearn.views.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class SeparationResult(Displayed, Separation):
    subject: Subject = field(kw_only=True)

    def _document(self) -> Document:
        from dflearn.topics.experiments.criteria_reports import separation

        return separation(self.subject, self)


class Comparison(Table[Compared]):
    """A row for each program."""

    def __init__(self, rows: Sequence[Compared]) -> None:
        from dflearn.topics.experiments.criteria_reports import comparison

        super().__init__(rows, lambda: comparison(rows))


@dataclass(frozen=True, eq=False, repr=False)
class ExperimentResult(Displayed, Experiment):
    subject: Subject = field(kw_only=True)

    def _document(self) -> Document:
        from dflearn.topics.experiments.experiment_report import report

        return report(self.subject, self)

    def _repr_html_(self) -> str:
        from dflearn.topics.experiments.plot import description
        from dflearn.views.templating import filled

        plot = filled("figure.html", data=b64encode(self.svg.encode()).decode(), description=description(self))
        return plot + super()._repr_html_()

    @property
    def svg(self) -> str:
        from dflearn.topics.experiments.plot import svg

        return svg(self)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """One for each suite. An adequate suite and its random partner have the same `draw`."""
        return [
            {"criterion": arm.criterion, "draw": draw, "kind": kind, "size": len(suite.tests), **vars(suite)}
            for arm in self.arms
            for kind, suites in (("adequate", arm.adequate), ("random", arm.random))
            for draw, suite in enumerate(suites, 1)
        ]

    def to_csv(self) -> str:
        """The rows, without their tests."""
        from dflearn.suites.table import as_text

        text, columns = io.StringIO(), ["criterion", "draw", "kind", "size", "killed", "score", "faults"]
        writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(row | {"criterion": as_text(row["criterion"])} for row in self.rows)
        return text.getvalue()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the plot to a .svg, or the rows to a .csv."""
        file = checked_output(Path(path))
        write_file(file, self.svg if file.suffix.lower() == ".svg" else self.to_csv())


def checked_output(file: Path) -> Path:
    if file.suffix.lower() not in (".svg", ".csv"):
        raise DflearnError(f"Cannot tell what to write to '{file}': the name must end in .svg or .csv.")
    return file


def hierarchy(path: str | PathLike[str] | None = None) -> "Figure":
    """Which criteria subsume which, as a picture. It is also saved, if `path` ends in .svg, .png, .pdf or .dot."""
    from dflearn.topics.experiments.hierarchy_figure import HierarchyFigure

    figure = HierarchyFigure()
    if path is not None:
        figure.save(Path(path))
    return figure


def compare(
    suites: "Mapping[str, tuple[Program, Tests]]", criteria: "Iterable[Query] | Query" = USUAL, *, budget: float = 1
) -> Comparison:
    """The coverage of each program's tests by each criterion. `suites` is such as {"gcd": (program, tests)}."""
    from dflearn.program.program import Program

    entries = list(suites.values()) if isinstance(suites, Mapping) else []
    if not entries or not all(
        isinstance(it, tuple | list) and len(it) == 2 and isinstance(it[0], Program) for it in entries
    ):
        raise DflearnError('compare takes names, each with a program and its tests: {"gcd": (program, tests)}.')
    rows, wanted = [], listed(criteria)
    for name, (program, tests) in suites.items():
        first = program.cover(tests, wanted[0], budget=budget)
        others = (program.cover(first, criterion, budget=budget) for criterion in wanted[1:])
        rows.append(Compared(str(name), program.subject, (first, *others)))
    return Comparison(rows)


def listed(criteria: "Iterable[Query] | Query") -> "list[Query]":
    """One criterion alone stands for a list of it."""
    if not (found := [criteria] if isinstance(criteria, str | PathLike) else list(criteria)):
        raise DflearnError("Give at least one criterion.")
    return found


def separated(subject: Subject, satisfies: str, fails: str, budget: float) -> SeparationResult:
    from dflearn.topics.experiments.separating import separate

    found = separate(subject, satisfies, fails, _cover(subject, budget), budget, progress)
    return SeparationResult(**vars(found), subject=subject)


def conducted(
    subject: Subject, criteria: Sequence[str], suites: int, pool: int, seed: int, budget: float
) -> ExperimentResult:
    """It starts afresh, since witnesses that earlier requests found would change the pool."""
    from dflearn.topics.mutation import results

    for name, number, allowed in (("suites", suites, limits.EXPERIMENT_SUITES), ("pool", pool, limits.EXPERIMENT_POOL)):
        if not isinstance(number, int) or number not in allowed:
            raise DflearnError(f"{name} must be a whole number from {allowed[0]:,} to {allowed[-1]:,}, not {number!r}.")
    if not isinstance(seed, int):
        raise DflearnError(f"The seed must be a whole number, not {seed!r}.")
    fresh = subject.assuming(subject.assumptions)
    different = list(dict.fromkeys(fresh.analyser(criterion).coverage([]).criterion for criterion in criteria))
    found = conduct(
        fresh, results.listed(fresh, None, None), different, suites, pool, seed, _cover(fresh, budget), progress
    )
    return ExperimentResult(**vars(found), subject=fresh)


def _cover(subject: Subject, budget: float) -> Cover:
    return lambda criterion, tests: subject.analyser(criterion).cover(tests, budget=budget)
