"""Reads a gradebook from Canvas or Moodle, or a Moodle worksheet: who is on each row, and where the grade goes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from dflearn.errors import DflearnError
from dflearn.files.tables import Table, amount, heading
from dflearn.homework.assignment.columns import EMAIL
from dflearn.homework.submissions.names import squashed
from dflearn.views.words import clipped

_CANVAS_IDS = ("id", "sis user id", "sis login id", "integration id")
_CANVAS_IDENTITY = (*_CANVAS_IDS, "student", "lastname", "firstname", "root account", "section")
_CANVAS_TOTALS = re.compile(r"(?:current|final) (?:score|points|grade)|override (?:score|grade)")
_CANVAS_ASSIGNMENT_ID = re.compile(r" ?\(\d+\)$")
_MOODLE_ITEM = re.compile(r"(?:[^:]+: )?(?P<title>.*) \(real\)")
_MOODLE_NO_NUMBERS = re.compile(r".* \((?:percentage|letter|feedback)\)")
_FEWEST_COLUMNS = 4
_PARTICIPANT = re.compile(r"\D*(\d+)\D*")


@dataclass(frozen=True)
class StudentRow:
    """A student's row. `number` is Canvas's id for the user or Moodle's for the participant."""

    index: int
    identifier: str
    number: str
    name: str
    ids: tuple[str, ...]
    out_of: float | None

    @property
    def label(self) -> str:
        return f"{self.name} ({self.number})" if self.name and self.number else self.name or self.identifier


@dataclass(frozen=True)
class Gradebook:
    """An export from Canvas or Moodle. `table` is what to upload, once its `column` is filled in."""

    table: Table
    system: Literal["canvas", "moodle", "worksheet"]
    column: int
    lines: list[StudentRow]
    has_decimal_commas: bool


def read_export(text: str, name: str, column: str | None, titles: Sequence[str]) -> Gradebook:
    """Finds the students, and the column: `column`, a worksheet's Grade, or one with one of the `titles`."""

    def is_header(cells: list[str]) -> bool:
        has_grades = "identifier" in cells or heading(column or "grade") in cells
        return _is_canvas(cells) or _is_moodle(cells) or (len(cells) > 1 and has_grades)

    if (table := Table.verbatim(text, name, is_header)) is None:
        raise DflearnError(
            f"{name} is not a gradebook from Canvas (Student, ID, ...) or Moodle (First name, ...), nor a Moodle"
            " grading worksheet (Identifier, Grade, ...). In another language, name the grade's column with --column."
        )
    firsts = [cells[0] for _, cells in _body(table) if any(map(squashed, cells[1:]))]
    has_participants = all(map(_PARTICIPANT.fullmatch, firsts))
    if _is_canvas(table.header):
        export = _canvas(table, column, titles)
    elif "identifier" in table.header or (has_participants and not _is_moodle(table.header)):
        export = _worksheet(table, column)
    else:
        export = _moodle(table, column, titles)
    if not export.lines:
        raise DflearnError(f"{name} lists no students as Canvas or Moodle does.")
    return export


def is_of_a_gradebook(cells: list[str]) -> bool:
    """Whether a row is the headings of an export or, whatever the language, a student's row in one."""
    return (
        _is_canvas(cells) or _is_moodle(cells) or (len(cells) >= _FEWEST_COLUMNS and any(map(EMAIL.fullmatch, cells)))
    )


def _is_canvas(header: list[str]) -> bool:
    return "id" in header and ("student" in header or "lastname" in header)


def _is_moodle(header: list[str]) -> bool:
    return "first name" in header and ("last name" in header or "surname" in header)


def _canvas(table: Table, column: str | None, titles: Sequence[str]) -> Gradebook:
    """Canvas takes every cell that differs for a change, so other assignments' columns would undo later grading."""
    header = table.header
    assignments = [
        index
        for index, name in enumerate(header)
        if name and name not in _CANVAS_IDENTITY and not _CANVAS_TOTALS.search(name)
    ]
    wanted = {squashed(name) for name in ([column] if column else titles)}
    fitting = [i for i in assignments if column and header[i] == heading(column)]
    fitting = fitting or [i for i in assignments if squashed(_CANVAS_ASSIGNMENT_ID.sub("", header[i])) in wanted]
    at = _only(table, fitting, assignments, column or titles[0])

    lines, most = [], ""
    for index, cells in _body(table):
        row = dict(zip(header, cells, strict=False))
        name = row.get("student") or f"{row.get('lastname', '')}, {row.get('firstname', '')}".strip(", ")
        if "points possible" in heading(name):
            most = cells[at]
        elif row["id"] and heading(name) != "student, test":
            ids = tuple(row.get(each, "") for each in _CANVAS_IDS)
            lines.append(StudentRow(index, row["id"], row["id"], name, ids, amount(most)))
    kept = [index for index, name in enumerate(header) if name in _CANVAS_IDENTITY or index == at]
    rows = [[cells[index] for index in kept if index < len(cells)] for cells in table.rows]
    return Gradebook(replace(table, rows=rows), "canvas", kept.index(at), lines, "," in most)


def _moodle(table: Table, column: str | None, titles: Sequence[str]) -> Gradebook:
    """In any language it starts with the two parts of the name. It does not say what an item is out of."""
    header = table.header
    items = {index: found["title"] for index, name in enumerate(header) if (found := _MOODLE_ITEM.fullmatch(name))}
    wanted = {squashed(name) for name in ([column] if column else titles)}
    fitting = [index for index, name in enumerate(header) if column and name == heading(column)]
    fitting = fitting or [index for index, title in items.items() if squashed(title) in wanted]
    at = _only(table, fitting, list(items) or range(len(header)), column or titles[0])
    if _MOODLE_NO_NUMBERS.fullmatch(header[at]):
        raise DflearnError(f"'{table.rows[table.top][at]}' does not hold points. Export the grades as 'Real'.")
    lines, has_commas = [], False
    for index, cells in _body(table):
        row = dict(zip(header, cells, strict=False))
        if any(ids := _moodle_ids(row, cells)):
            lines.append(StudentRow(index, next(filter(None, ids)), "", " ".join(cells[:2]).strip(), ids, None))
            has_commas |= any("," in cell and amount(cell) is not None for cell in cells[at:])
    return Gradebook(table, "moodle", at, lines, has_commas)


def _worksheet(table: Table, column: str | None) -> Gradebook:
    """Headings are translated, so where they are not English their usual places stand in."""
    header = table.header
    fitting = [index for index, name in enumerate(header) if name == heading(column or "grade")]
    at = _only(table, fitting, range(len(header)), column or "Grade")
    is_english = "identifier" in header
    lines, has_commas = [], False
    for index, cells in _body(table):
        row = dict(zip(header, cells, strict=False))
        identifier, name = (row["identifier"], row.get("full name", "")) if is_english else cells[:2]
        most = row.get("maximum grade", "") if is_english else cells[at + 1]
        if found := _PARTICIPANT.fullmatch(identifier):
            # A scale's list of words stands where the maximum would.
            if "scale" in header or (most and amount(most) is None):
                raise DflearnError(
                    "This assignment is graded on a scale, and Moodle would drop every number."
                    " Set its grade type to Point in Moodle, and download the worksheet again."
                )
            lines.append(StudentRow(index, identifier, found[1], name, _moodle_ids(row, cells), amount(most)))
            has_commas |= "," in most
    return Gradebook(table, "worksheet", at, lines, has_commas)


def _moodle_ids(row: dict[str, str], cells: list[str]) -> tuple[str, ...]:
    return (*filter(EMAIL.fullmatch, cells), row.get("id number", ""), row.get("username", ""))


def _body(table: Table) -> Iterator[tuple[int, list[str]]]:
    """The rows under the header, each padded to be longer than it."""
    header = table.header
    for index, cells in enumerate(table.rows):
        if index > table.top and list(map(heading, cells)) != header:
            yield index, [*map(str.strip, cells), *[""] * (len(header) + 1 - len(cells))]


def _only(table: Table, fitting: Sequence[int], choices: Sequence[int], wanted: str) -> int:
    if len(fitting) == 1:
        return fitting[0]
    names = clipped("; ".join(table.rows[table.top][index] for index in fitting or choices), 1000)
    problem = f"{len(fitting)} columns are" if fitting else "No column is"
    raise DflearnError(f"{problem} called '{wanted}'. Choose one with --column: {names or 'there are none'}.")
