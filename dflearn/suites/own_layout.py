"""Tests that were read from a file are saved as it had them: with their ids, notes, expected values and comments."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dflearn import limits
from dflearn.errors import DflearnError
from dflearn.files import tables
from dflearn.runtime.trace import Trace
from dflearn.subject import Subject
from dflearn.suites.reading import Listed, Sheet, separated
from dflearn.suites.table import Rows, by_input, difference, labelled

Cells = dict[tuple[str, int], str]
"""By a column's title, and by which of the columns with that title it is."""


@dataclass
class _Place:
    """The rows about a test that are no tests themselves."""

    above: Rows = field(default_factory=list)
    below: Rows = field(default_factory=list)


def in_own_layout(subject: Subject, tests: Sequence[str], path: Path) -> str | None:
    """The text for `path`, or None if no test is from a file with its suffix."""
    sheets = {
        t.sheet: None for t in tests if isinstance(t, Listed) and t.sheet.path.suffix.lower() == path.suffix.lower()
    }
    if not sheets:
        return None
    replaced = next((sheet for sheet in sheets if sheet.path.resolve() == path.resolve()), None)
    model = replaced or next(iter(sheets))
    alike = [sheet for sheet in sheets if (sheet.header is None) == (model.header is None)]
    traces = [subject.runner.run(test, limits.STEPS) for test in tests]
    rows = list(_rows(subject, model, alike, traces))
    text = tables.written(rows, model.separator) if model.separator else "".join(f"{' '.join(row)}\n" for row in rows)
    if (cause := difference(subject, path, text, traces)) and replaced:
        raise DflearnError(f"The tests do not fit the layout of {path}, so save them under another name. {cause}")
    return None if cause else text


def _rows(subject: Subject, model: Sheet, sheets: list[Sheet], traces: list[Trace]) -> Iterator[list[str]]:
    listed = [t.test if isinstance(t.test, Listed) and t.test.sheet in sheets else None for t in traces]
    kept = {(test.sheet, test.line) for test in listed if test is not None}
    places = {sheet: _places(sheet, kept) for sheet in sheets}
    own = [None if test is None or _shares_its_line(subject, test) else test for test in listed]
    if model.header is None:
        header = []
        bodies = [_body(subject, model, *test, number) for number, test in enumerate(zip(own, traces, strict=True), 1)]
    else:
        header, *table = _table(subject, model, own, traces)
        bodies = [[row] for row in table]
    first = _first_line(model)
    yield from (header if line == model.header else row for line, row in model.rows.items() if line < first)
    for test, body in zip(listed, bodies, strict=True):
        place = _Place() if test is None else places[test.sheet].pop(test.line, _Place())
        yield from (*place.above, *body, *place.below)
    yield from places[model][0].above


def _first_line(sheet: Sheet) -> int:
    """Where the title ends. A comment just above the first test is its own only if another test has one too."""
    first, *others = sheet.tests
    is_own = _has_a_comment(sheet, first) and any(_has_a_comment(sheet, line) for line in others)
    return first - 1 if is_own else first


def _has_a_comment(sheet: Sheet, line: int) -> bool:
    above = "".join(sheet.rows.get(line - 1, []))
    return above.startswith(("#", "//")) and not above.startswith("# expected") and line - 1 != sheet.header


def _shares_its_line(subject: Subject, test: Listed) -> bool:
    return len(separated(test.sheet.tests[test.line], subject.runner)) > 1


def _places(sheet: Sheet, kept: set[tuple[Sheet, int]]) -> dict[int, _Place]:
    """By the test's line, and under 0 for the end of the file.

    A line of comment belongs to the test just below it, and `# expected` to the one above. Any other row
    outlives a dropped test.
    """
    places: dict[int, _Place] = {}
    first, last, waiting = _first_line(sheet), _Place(), _Place()
    header = [cell.strip() for cell in sheet.rows.get(sheet.header or 0, [])]
    for line, row in sheet.rows.items():
        if line in sheet.tests and (sheet, line) in kept:
            places[line], last, waiting = waiting, waiting, _Place()
        elif line in sheet.tests:
            last = _Place()
            own_comment = 1 if line > first and _has_a_comment(sheet, line) else 0
            waiting.above = [it for it in waiting.above[: len(waiting.above) - own_comment] if "".join(it).strip()]
        elif line >= first and not (header and [cell.strip() for cell in row] == header):
            (last.below if "".join(row).startswith("# expected") else waiting.above).append(row)
    return places | {0: waiting}


def _body(subject: Subject, model: Sheet, own: Listed | None, trace: Trace, number: int) -> Rows:
    """A test in a file with no header. There a separator other than the comma must be in every row."""
    if own is not None:
        return [own.sheet.rows[own.line]]
    if not model.separator:
        return [[trace.test or "<>"]]
    row, *expected = labelled(subject, trace, number)
    return [row if model.separator == "," else [*row, ""], *expected]


def _table(subject: Subject, model: Sheet, own: list[Listed | None], traces: list[Trace]) -> Rows:
    """The header, and a row for each test. What a run gives is added only where nobody wrote what they expect."""
    made_header, *made = by_input(subject, traces) or [[] for _ in range(len(traces) + 1)]
    headers = [_header(sheet) for sheet in dict.fromkeys([model, *(test.sheet for test in own if test is not None)])]
    titles: Cells = {}
    for header in headers:
        titles |= {key: title for key, title in _cells(header, header).items() if key not in titles}
    outcomes = {key for key in _cells(made_header, made_header) if key[0].startswith("expected ")}
    unwanted = outcomes - titles.keys() if any(title.startswith("expect") for title, _ in titles) else set()
    rows: list[Cells] = []
    for test, row in zip(own, made, strict=True):
        cells = {key: cell for key, cell in _cells(made_header, row).items() if cell and key not in unwanted}
        if test is not None:
            written = _cells(_header(test.sheet), test.sheet.rows[test.line])
            cells = {key: cell for key, cell in cells.items() if key in outcomes - titles.keys()} | written
        rows.append(cells)
    added = {key for cells in rows for key in cells} - titles.keys()
    titles |= {key: title for key, title in _cells(made_header, made_header).items() if key in added}
    return [list(titles.values()), *([cells.get(key, "") for key in titles] for cells in rows)]


def _header(sheet: Sheet) -> list[str]:
    assert sheet.header
    return sheet.rows[sheet.header]


def _cells(header: list[str], row: list[str]) -> Cells:
    seen, cells = Counter[str](), {}
    for title, cell in zip(header, row, strict=False):
        seen[key := title.strip().lower()] += 1
        cells[key, seen[key]] = cell
    return cells
