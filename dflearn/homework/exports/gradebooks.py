"""Fills one column of the instructor's own export from Canvas or Moodle."""

from codecs import BOM_UTF8
from dataclasses import dataclass
from pathlib import Path

from dflearn.errors import DflearnError
from dflearn.files import decode, read_bytes
from dflearn.files.publishing import digest
from dflearn.files.tables import FILE_BYTES, amount
from dflearn.homework.exports.gradebook_files import StudentRow, read_export
from dflearn.homework.exports.gradebook_rows import matched
from dflearn.homework.results import manual_marks, storage
from dflearn.homework.results.result import FINAL, Status, number
from dflearn.homework.results.storage import StoredResults
from dflearn.homework.submissions.labels import ANONYMOUS, ANONYMOUS_ADVICE

_REGRADE_ADVICE = (
    "When you upload, tick 'Allow updating records that have been modified more recently in Moodle than in the"
    " spreadsheet'. Otherwise Moodle may skip everyone who has a grade already."
)
_NO_GRADE = ("", "-")


@dataclass(frozen=True)
class FilledGradebook:
    """The file to upload. `notes` name everyone who was left out, and each score that deserves a second look."""

    content: bytes
    column: str
    count: int
    notes: list[str]


def fill(
    folder: Path, path: Path, column: str | None = None, scale: bool = False, unchecked: bool = False
) -> FilledGradebook:
    """Copies the scores in `folder` into a gradebook. With `scale`, they are scaled to the points that it gives.

    A score that a person has still to check is filled in only with `unchecked`.
    """
    stored = _current(folder)
    data = read_bytes(path, FILE_BYTES)
    export = read_export(decode(data, path.name), path.name, column, (stored.title, stored.assignment))
    lines, notes = matched(stored.students, export)
    graded = [score for score in stored.students if score.score is not None]
    if graded and all(ANONYMOUS.fullmatch(score.student) and not score.name for score in graded):
        raise DflearnError(ANONYMOUS_ADVICE)
    count, is_a_regrade = 0, False
    for score, line in lines:
        cells = export.table.rows[line.index]
        old = cells[export.column].strip() if export.column < len(cells) else ""
        if score.score is None:
            notes.append(f"{score.student} is {score.status}, so their cell is left as it is.")
        elif not (unchecked or score.status in FINAL):
            notes.append(f"{score.student} is {score.status}, so their cell is left as it is. Settle it in marks.csv.")
        elif old.upper() == "EX":
            notes.append(f"{score.student} is excused in the gradebook, so their cell is left as it is.")
        else:
            new = number(round(score.score * _factor(stored, line, scale), 2))
            cells.extend([""] * (export.column + 1 - len(cells)))
            cells[export.column] = new.replace(".", ",") if export.has_decimal_commas else new
            count += 1
            if old not in _NO_GRADE and amount(old) != amount(new):
                notes.append(f"{score.student} had {old} in the gradebook, and now has {new}.")
                is_a_regrade = True
            if score.status not in (Status.OK, Status.OVERRIDDEN):
                notes.append(f"{score.student} was filled in, but is {score.status}.")
    if is_a_regrade and export.system == "worksheet":
        notes.append(_REGRADE_ADVICE)
    if count and export.system == "moodle":
        notes.append(f"The scores are out of {number(stored.max_score)}. Check that Moodle's item is too.")
    content = export.table.rewritten().encode("utf-8-sig" if data.startswith(BOM_UTF8) else "utf-8")
    return FilledGradebook(content, export.table.rows[export.table.top][export.column], count, notes)


def _current(folder: Path) -> StoredResults:
    if (stored := StoredResults.load(folder)) is None:
        raise DflearnError(f"There are no results in {folder}. Give the folder that `dflearn grade` wrote.")
    for name in (manual_marks.FILE_NAME, storage.GRADES):
        if (folder / name).exists() and digest(read_bytes(folder / name, FILE_BYTES)) != stored.files.get(name):
            raise DflearnError(
                f"{folder / name} was changed after the last run, and the gradebook would lack that change."
                f" Put your marks in {manual_marks.FILE_NAME}, and run `dflearn grade` again."
            )
    return stored


def _factor(stored: StoredResults, line: StudentRow, scale: bool) -> float:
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
