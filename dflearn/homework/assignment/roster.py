"""Reads a class list, as a spreadsheet, Canvas, Moodle or Gradescope saves it."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from dflearn.errors import DflearnError
from dflearn.files import read_text
from dflearn.files.tables import Table, with_header
from dflearn.homework.assignment.columns import (
    EMAIL,
    FIRST_NAMES,
    IDENTIFIERS,
    KNOWN,
    LAST_NAMES,
    PARTICIPANT,
    WHOLE_NAMES,
    heading,
    headings,
)
from dflearn.homework.key import Student, identity

_NOT_STUDENTS = re.compile(r"points possible|student, test")
_MANGLED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)

Row = dict[str, str]


def read_roster(path: Path) -> list[Student]:
    """The students in the file's order, with no variant yet."""
    rows = {line: row for line, row in _rows(path).items() if _is_student(row)}
    if not rows:
        raise DflearnError(f"{path.name} lists no students.")
    for row in rows.values():
        row["name"] = _name(row)
    columns = [name for name in IDENTIFIERS if any(row.get(name) for row in rows.values())] or ["name"]
    column = next((name for name in columns if all(row.get(name) for row in rows.values())), columns[0])

    lines: dict[str, int] = {}
    students = []
    for line, row in rows.items():
        if not (id := row.get(column, "")):
            raise DflearnError(f"{path.name}, line {line}: This student has no {column}.")
        if _MANGLED_NUMBER.fullmatch(id):
            raise DflearnError(f"{path.name}, line {line}: A spreadsheet has rounded the id to {id}. Save it as text.")
        if (first := lines.setdefault(identity(id), line)) != line:
            raise DflearnError(f"{path.name}, line {line}: {id!r} is on line {first} already.")
        others = (row.get(name, "") for name in (*IDENTIFIERS, "name"))
        aliases = tuple(dict.fromkeys(other for other in others if other and other != id))
        is_from_canvas = "id" in row and ("sisloginid" in row or "sisuserid" in row)
        participant = PARTICIPANT.fullmatch(row.get("identifier", ""))
        canvas_id, moodle_id = row["id"] if is_from_canvas else "", participant[2] if participant else ""
        students.append(Student(id, row["name"], "", aliases, canvas_id, moodle_id))
    return _without_shared_aliases(students)


def _rows(path: Path) -> dict[int, Row]:
    """By line, the cells under the headers that we know. The separator is the one that reveals most of those."""
    table = with_header(Table.readings(read_text(path), path.name), _as_a_header, within=None)
    (_, first), *below = list(table.by_line.items())[table.top :] if table else [(0, [])]
    written = list(map(heading, first))
    body = {line: cells for line, cells in below if list(map(heading, cells)) != written}
    header = headings(written, [cells for cells in body.values() if any(map(heading, cells))])
    has_no_header = KNOWN.isdisjoint(written) and any(map(EMAIL.fullmatch, map(str.strip, first)))
    if not table or has_no_header or KNOWN.isdisjoint(header):
        raise DflearnError(f"{path.name} needs a header row with a column called id, login, email or name.")
    if line := table.unclosed_quote():
        raise DflearnError(f"{path.name}, line {line}: The quotes do not pair up.")
    return {
        line: {name: _value(cell) for name, cell in zip(header, cells, strict=False) if name in KNOWN}
        for line, cells in body.items()
    }


def _as_a_header(line: int, cells: list[str]) -> tuple[int, int, int]:
    """The header has the most headings that we know, or with none the most cells."""
    known = len(KNOWN.intersection(map(heading, cells)))
    return known, 0 if known else sum(bool(cell.strip()) for cell in cells), -line


def _value(cell: str) -> str:
    """A table library saves a column of numbers that has a gap as 1234.0."""
    return re.sub(r"\A([0-9]+)\.0\Z", r"\1", " ".join(cell.split()))


def _is_student(row: Row) -> bool:
    """Canvas's export has a row for the points and one for its test student, with names in one column or two."""
    parts = (row.get("lastname"), row.get("firstname")) if "id" in row else ()
    name = row.get("student") or ", ".join(filter(None, parts))
    return any(map(heading, row.values())) and not _NOT_STUDENTS.fullmatch(identity(name))


def _name(row: Row) -> str:
    def first_of(headers: tuple[str, ...]) -> str:
        return next((row[header] for header in headers if row.get(header)), "")

    return first_of(WHOLE_NAMES) or f"{first_of(FIRST_NAMES)} {first_of(LAST_NAMES)}".strip()


def _without_shared_aliases(students: list[Student]) -> list[Student]:
    """A name that two students have identifies neither."""
    owners = Counter(name for student in students for name in set(map(identity, (student.id, *student.aliases))))
    return [replace(s, aliases=tuple(alias for alias in s.aliases if owners[identity(alias)] == 1)) for s in students]
