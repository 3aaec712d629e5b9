"""marks.csv, in which the instructor marks free text and overrides scores. Each run reads it and writes it anew."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from dflearn.errors import DflearnError, suggestion
from dflearn.files import decode
from dflearn.files.tables import Table, amount, for_spreadsheet, heading, unguarded
from dflearn.homework.key import Key, identity
from dflearn.homework.marking import Marked
from dflearn.homework.results.result import CHANGED, TOTAL, ManualMark, Result, fingerprint, number
from dflearn.views.words import clipped

FILE_NAME = "marks.csv"
_COLUMNS = ("student", "question", "answer", "mark", "out_of", "comment", "recheck", "why", "ref")
_REF = re.compile(r"r([0-9a-f]{10})q([0-9a-f]{10})a([0-9a-f]{10})")
"""Fingerprints of the student, the question and the answer. A spreadsheet turns 007 into 7, but leaves this be."""
_CHANGED = f"{CHANGED} Clear this cell to confirm the mark."

Row = dict[str, str]


@dataclass
class MarksFile:
    """Reads and writes marks.csv. `unused` rows, for which there is now no student or answer, are never dropped."""

    key: Key
    results: Sequence[Result]
    unused: list[Row] = field(default_factory=list)

    def apply(self, data: bytes, earlier: Mapping[str, Mapping[str, str]]) -> None:
        """Gives the results their manual marks. `earlier` has each student's fingerprints at the last run."""
        students = _Names("student", [result.student for result in self.results], self._renamed())
        questions = _Names("question", [*(item.id for item in self.key.items), TOTAL], {})
        by_student = {result.student: result for result in self.results}
        rows_used: dict[tuple[str, str], int] = {}
        for line, row in _edited_rows(data):
            try:
                ref = _REF.fullmatch(row["ref"].lower())
                student = students.meant(row["student"], ref[1] if ref else None)
                id = questions.meant(row["question"], ref[2] if ref else None)
                if student is None or id is None or (id != TOTAL and not by_student[student].marked):
                    self.unused.append(row)
                    continue
                if (first := rows_used.setdefault((student, id), line)) != line:
                    raise DflearnError(f"{student} has a mark or comment for {id} in row {first} already. Keep one.")
                result, points = by_student[student], _points(row["mark"], self._out_of(id))
            except DflearnError as error:
                raise DflearnError(f"{FILE_NAME}, row {line}: {error}") from None
            marked = ref[3] if ref else earlier.get(student, {}).get(id, result.fingerprint(id))
            is_reweighted = bool(ref) and amount(row["out_of"]) not in (None, self._out_of(id))
            has_changed = bool(row["recheck"]) or is_reweighted or marked != result.fingerprint(id)
            is_stale = points is not None and has_changed
            result.manual[id] = ManualMark(points, row["comment"], is_stale, _other_cells(row))

    @property
    def warnings(self) -> Iterator[str]:
        for row in self.unused:
            yield (
                f"{FILE_NAME} has a row for {row['student']}, {row['question']}, but this run has no such answer."
                f" The row is kept, and not counted. The question {TOTAL} sets a score with no notebook."
            )

    def encoded(self) -> bytes:
        """Question by question, which is the order in which people mark."""
        answers = [{each.item.id: each for each in result.marked} for result in self.results]
        rows = [
            self._row(result, id, marked.get(id))
            for id in (TOTAL, *(item.id for item in self.key.items))
            for result, marked in zip(self.results, answers, strict=True)
            if id in result.manual or (result.trouble if id == TOTAL else id in marked and marked[id].needs_a_person)
        ]
        rows += self.unused
        columns = list(dict.fromkeys([*_COLUMNS, *(name for row in rows for name in row)]))
        return for_spreadsheet([columns, *([row.get(name, "") for name in columns] for row in rows)])

    def _renamed(self) -> dict[str, str]:
        """Who is now meant by each name that an earlier run may have used, where that is one student."""
        labels = [(label, result.student) for result in self.results for label in result.submission.labels]
        uses = Counter([*(label for label, _ in labels), *(result.student for result in self.results)])
        return {label: student for label, student in labels if uses[label] == 1}

    def _row(self, result: Result, id: str, marked: Marked | None) -> Row:
        manual = result.manual.get(id, ManualMark())
        if marked is None:
            machine = result.sum_of_points
            summed = "" if machine is None else f"The questions add up to {number(machine)}."
            why = " ".join([result.problem, *result.remarks, summed]).strip()
        else:
            given = f"The machine gave {number(marked.points)}." if marked.grade else ""
            why = f"{marked.message} {given}".strip()
        cells = (
            *(result.student, id, marked.answer if marked else "", number(manual.points), number(self._out_of(id))),
            *(manual.comment, _CHANGED if manual.is_stale else "", why),
            f"r{fingerprint(result.student)}q{fingerprint(id)}a{result.fingerprint(id)}",
        )
        return dict(zip(_COLUMNS, cells, strict=True)) | manual.other_cells

    def _out_of(self, id: str) -> float:
        return next((item.points for item in self.key.items if item.id == id), round(self.key.max_score, 6))


class _Names:
    """The students or the questions. `renamed` has the present name for each earlier one."""

    def __init__(self, noun: str, names: list[str], renamed: Mapping[str, str]) -> None:
        self._noun, self._renamed = noun, renamed
        self._by_fingerprint = {fingerprint(name): name for name in (*renamed, *names)}
        self._names = dict.fromkeys(names)

    def meant(self, written: str, ref: str | None) -> str | None:
        """The name that a cell means. None if the row has a ref, and what that stands for is gone."""
        name = self._written_as(written, ref)
        return name and self._renamed.get(name, name)

    def _written_as(self, written: str, ref: str | None) -> str | None:
        if ref is not None:
            name = self._by_fingerprint.get(ref)
            if name is None and fingerprint(written) != ref and written in self._names and amount(written) is None:
                name = ""
            if name is None or name == written or self._could_become(name, written):
                return name
            raise DflearnError(f"The ref is not that of the {self._noun} '{written}'. In a copied row, clear the ref.")
        if written in self._names or written in self._renamed:
            return written
        alike = [name for name in self._names if _plain(name) == _plain(written)]
        if len(alike) != 1:
            raise DflearnError(f"There is no {self._noun} '{written}'.{suggestion(written, self._names)}")
        return alike[0]

    def _could_become(self, name: str, written: str) -> bool:
        """Spreadsheets rewrite what looks like a number or a date, and lose letters that their code page lacks."""
        is_fragile = not name.isascii() or bool(re.match(r"[\d\W]|[A-Za-z]{3,9}[- ]?\d{1,4}$", name))
        return _plain(name) == _plain(written) or (is_fragile and written not in self._names)


def _plain(name: str) -> str:
    return number(value) if (value := amount(name)) is not None else identity(name).strip("()")


def _edited_rows(data: bytes) -> Iterator[tuple[int, Row]]:
    """The rows in which a person wrote something, numbered as a spreadsheet shows them."""
    table = Table.verbatim(
        decode(data, FILE_NAME), FILE_NAME, lambda cells: {"student", "question", "mark"} <= set(cells)
    )
    if table is None:
        raise DflearnError(f"{FILE_NAME} needs the columns student, question and mark. Fix it, or move it away.")
    ours = {heading(name): name for name in _COLUMNS}
    header = [ours.get(heading(cell), cell.strip()) for cell in table.rows[table.top]]
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise DflearnError(f"{FILE_NAME} has two columns called {repeated[0]}.")
    for line, cells in enumerate(table.rows[table.top + 1 :], table.top + 2):
        names = [*header, *[""] * len(cells)]
        if stray := [cell for name, cell in zip(names, cells, strict=False) if cell.strip() and not name]:
            raise DflearnError(f"{FILE_NAME}, row {line}: '{clipped(stray[0], 40)}' is in a column with no heading.")
        row = dict.fromkeys(_COLUMNS, "") | {n: unguarded(c.strip()) for n, c in zip(names, cells, strict=False) if n}
        if list(map(heading, cells)) == table.header:
            continue
        if row["mark"] or row["comment"] or _other_cells(row):
            yield line, row
        elif "ref" in header and not row["ref"] and (misplaced := row["answer"] or row["out_of"]):
            raise DflearnError(
                f"{FILE_NAME}, row {line}: It has '{clipped(misplaced, 40)}', but nothing under mark."
                " Give it a mark, or remove the row."
            )


def _other_cells(row: Row) -> Row:
    return {name: cell for name, cell in row.items() if cell and name not in _COLUMNS}


def _points(cell: str, out_of: float) -> float | None:
    if not cell:
        return None
    if (points := amount(cell)) is None or points > out_of:
        raise DflearnError(f"The mark '{clipped(cell, 40)}' is not a number from 0 to {number(out_of)}.")
    return points
