"""Fills one column of the instructor's own Canvas gradebook or Moodle grading worksheet, and no other cell."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from dflearn.errors import DflearnError
from dflearn.homework.exports.gradebook_files import Export, Line, read_export
from dflearn.homework.results import manual_marks, storage
from dflearn.homework.results.folder import digest
from dflearn.homework.results.result import Status, number
from dflearn.homework.results.storage import Score, Stored
from dflearn.homework.results.tables import amount, read_bytes
from dflearn.homework.submissions.names import Directory, squashed

_FINAL = (Status.OK, Status.OVERRIDDEN)


@dataclass(frozen=True)
class Filled:
    """`notes` name everyone who was left out, and each score that deserves a second look."""

    content: bytes
    column: str
    count: int
    notes: list[str]


def fill(folder: Path, path: Path, column: str | None = None, scale: bool = False, unchecked: bool = False) -> Filled:
    """`folder` holds the results. With `scale`, scores are scaled to the points that the gradebook gives."""
    stored = _current(folder)
    export = read_export(path, column, (stored.title, stored.assignment))
    lines, notes = _matched(stored, export)
    count = 0
    for score, line in lines:
        cells = export.table.rows[line.index]
        old = cells[export.column].strip() if export.column < len(cells) else ""
        if score.score is None or not (unchecked or score.status in _FINAL):
            notes.append(f"{score.student} is {score.status}, so their cell is left as it is.")
        elif old.upper() == "EX":
            notes.append(f"{score.student} is excused in the gradebook, so their cell is left as it is.")
        else:
            new = number(round(score.score * _factor(stored, line, scale), 2))
            cells.extend([""] * (export.column + 1 - len(cells)))
            cells[export.column] = new.replace(".", ",") if export.has_decimal_commas else new
            count += 1
            if old and amount(old) != amount(new):
                notes.append(f"{score.student} had {old} in the gradebook, and now has {new}.")
            if score.status not in _FINAL:
                notes.append(f"{score.student} was filled in, but is {score.status}.")
    return Filled(export.table.encoded(), export.table.rows[export.table.top][export.column], count, notes)


def _current(folder: Path) -> Stored:
    if (stored := Stored.load(folder)) is None:
        raise DflearnError(f"There are no results in {folder}. Give the folder that `dflearn grade` wrote.")
    for name in (manual_marks.FILE_NAME, storage.GRADES):
        if (folder / name).exists() and digest(read_bytes(folder / name)) != stored.files.get(name):
            raise DflearnError(
                f"{folder / name} was changed after the last run, and the gradebook would lack that change."
                f" Put your marks in {manual_marks.FILE_NAME}, and run `dflearn grade` again."
            )
    return stored


def _matched(stored: Stored, export: Export) -> tuple[list[tuple[Score, Line]], list[str]]:
    """Only where one student fits one line, and that line fits nobody else."""
    directory = Directory[Line]()
    for line in export.lines:
        directory.add(line, line.ids, line.name)
    by_number = Directory[Line]()
    for line in export.lines:
        by_number.add(line, [line.number], "")

    def fitting(score: Score) -> set[Line]:
        if export.is_canvas and score.canvas_id:
            return by_number.by_id(score.canvas_id)
        if not export.is_canvas and score.moodle_id:
            return {line for line in by_number.by_id(score.moodle_id) if _is_participant(score, line)}
        return directory.find(score.ids, score.name)

    found = [(score, fitting(score)) for score in stored.students]
    claims = Counter(line for score, lines in found if len(lines) == 1 for line in lines if score.score is not None)
    matched, notes = [], []
    for score, lines in found:
        if len(lines) != 1:
            fits = f"{len(lines)} rows of the gradebook fit" if lines else "no row of the gradebook fits"
            notes.append(f"{score.student} could not be matched: {fits}.")
        elif claims[line := next(iter(lines))] > 1:
            notes.append(f"{score.student} could not be matched: another submission fits the same row.")
        else:
            matched.append((score, line))
    taken = {line for _, line in matched}
    notes += [f"{line.label} is in the gradebook, and has no result." for line in export.lines if line not in taken]
    return matched, notes


def _is_participant(score: Score, line: Line) -> bool:
    """A team's folder has the team's number, which may be some participant's too. Blind marking shows no names."""
    names = Directory[bool]()
    names.add(True, line.ids, line.name)
    is_blind = squashed(score.name) == squashed(re.sub(r"\d", "", line.identifier))
    return is_blind or not line.name or bool(names.find(score.ids, score.name))


def _factor(stored: Stored, line: Line, scale: bool) -> float:
    if line.out_of is None:
        if scale:
            raise DflearnError("The gradebook does not say what the assignment is out of, so nothing can be scaled.")
        return 1
    if round(line.out_of, 2) == round(stored.max_score, 2):
        return 1
    if not scale or not stored.max_score:
        raise DflearnError(
            f"The gradebook's column is out of {number(line.out_of)}, and the assignment is out of"
            f" {number(stored.max_score)}. Change the points there, or add --scale."
        )
    return line.out_of / stored.max_score
