"""Grades again those of an earlier run who are absent from this one, so that a late file drops nobody."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from dflearn.errors import DflearnError, suggestion
from dflearn.homework.answers import FORMAT, Stamp, answer_cell
from dflearn.homework.feedback import student_page
from dflearn.homework.grading.submission import grade
from dflearn.homework.key import Key, identity
from dflearn.homework.publishing import digest, digest_at
from dflearn.homework.results import archive
from dflearn.homework.results.archive import Work
from dflearn.homework.results.old_pages import OldPage, general_notes
from dflearn.homework.results.result import TOTAL, Result, Status
from dflearn.homework.results.storage import Score, Stored
from dflearn.homework.results.tables import read_bytes
from dflearn.homework.submissions.files import Entry
from dflearn.homework.submissions.gathering import Submission, gather

Graded = tuple[Result, Work]

_NO_EDITION = "00000000"


def editions(key: Key) -> list[str]:
    return sorted(variant.edition for variant in key.variants.values())


class Absent:
    """The students of the `earlier` results in `folder` who have no file among those `present`."""

    def __init__(
        self, key: Key, folder: Path, earlier: Stored, present: Sequence[Result], grade_outdated: bool
    ) -> None:
        self._key, self._folder, self._earlier, self._grade_outdated = key, folder, earlier, grade_outdated
        self._present = {result.student: result for result in present if result.submission.entries}
        self._enrolled = {student.id: student for student in key.students}
        self._editions = editions(key)
        self._pages = student_page.file_names([row.student for row in earlier.students])

    def graded(self, dropping: Collection[str]) -> Iterator[Graded]:
        """A student may come twice, and then the later one counts."""
        dropped = set(map(self._named, dropping))
        rows = [row for row in self._earlier.students if not (row.student in self._present or row.student in dropped)]
        works = self._archive() if rows else {}
        with_files = {row.student: work for row in rows if (work := works.get(row.student)) and work.files}
        for row in rows:
            if row.student not in with_files and not self._is_superseded(row):
                yield from self._from_row(row, works.get(row.student))
        yield from self._from_files(list(with_files.values()))

    def _named(self, written: str) -> str:
        known = [row.student for row in self._earlier.students]
        alike = [written] if written in known else [each for each in known if identity(each) == identity(written)]
        if len(alike) != 1:
            raise DflearnError(f"There is no student '{written}' to drop.{suggestion(written, known)}")
        if alike[0] in self._present:
            raise DflearnError(f"{written} is among these submissions. To drop them, take their files out first.")
        return alike[0]

    def _archive(self) -> dict[str, Work]:
        """Only the one that the earlier run wrote, and as it wrote it."""
        path = self._folder / archive.FILE_NAME
        content = path.read_bytes() if path.is_file() else b""
        return archive.parsed(content) if digest(content) == self._earlier.files.get(archive.FILE_NAME) else {}

    def _from_files(self, works: Sequence[Work]) -> Iterator[Graded]:
        """The files are matched to students anew, since the roster may have changed."""
        work_of = {file.entry: work for work in works for file in work.files}
        submissions, _ = gather(self._key, list(work_of), is_archive=False)
        for submission in submissions:
            if submission.entries and submission.student not in self._present:
                is_excused = self._is_excused([work_of[entry] for entry in submission.entries if entry in work_of])
                work = Work(archive.archived(submission.entries), excused=self._editions if is_excused else [])
                yield grade(self._key, submission, is_excused), work

    def _is_excused(self, works: Sequence[Work]) -> bool:
        """--grade-outdated lasts for work that it was given for, until the questions change again."""
        return self._grade_outdated or any(work.excused == self._editions for work in works)

    def _is_superseded(self, row: Score) -> bool:
        """Whether the row was made from files that this run gives to somebody else."""
        for result in self._present.values():
            who = result.submission
            has_same_id = (row.canvas_id and row.canvas_id == who.canvas_id) or (
                row.moodle_id and row.moodle_id == who.moodle_id
            )
            has_same_answers = row.fingerprints.get(TOTAL) == result.fingerprint(TOTAL)
            if has_same_id or (row.student in who.labels and (row.student not in self._enrolled or has_same_answers)):
                return True
        return False

    def _from_row(self, row: Score, work: Work | None) -> Iterator[Graded]:
        """For a student with no files, or one who was graded before files were archived."""
        who = Submission(row.student, row.name, row.canvas_id, row.moodle_id, enrolled=self._enrolled.get(row.student))
        who.other_canvas_ids = tuple(row.other_canvas_ids)
        if work and work.page:
            yield self._from_page(who, work.page, self._is_excused([work]))
        elif row.points:
            yield self._from_page(who, self._page(row), self._grade_outdated)
        elif row.fingerprints.get(TOTAL) != (missing := grade(self._key, who)).fingerprint(TOTAL):
            problem, *remarks = general_notes(row) or [""]
            is_overridden = row.status in (Status.OVERRIDDEN, Status.RECHECK)
            trouble = Status.UNREADABLE if is_overridden else Status(row.status)
            yield Result(who, trouble, problem, remarks=tuple(remarks), fingerprints=row.fingerprints), Work()
        elif who.enrolled or not self._enrolled or row.score is not None:
            yield missing, Work()

    def _page(self, row: Score) -> OldPage:
        path = self._folder / (name := self._pages[row.student])
        html = read_bytes(path).decode(errors="replace").replace("\r\n", "\n") if path.is_file() else ""
        if page := OldPage.read(html, row, is_unedited=digest_at(path) == self._earlier.files.get(name)):
            return page
        raise DflearnError(
            f"{row.student} is not among these submissions, and their answers are no longer in {path}, so nothing was"
            " written. Grade the whole class, put that page back, or remove their result with --drop."
        )

    def _from_page(self, who: Submission, page: OldPage, is_excused: bool) -> Graded:
        key = self._key
        variant = key.variants[who.enrolled.variant] if who.enrolled else next(iter(key.variants.values()))
        stamp = Stamp(FORMAT, key.name, variant.id, variant.edition if page.fits(variant) else _NO_EDITION)
        sources = [str(stamp), *(answer_cell(id, answer) for id, answer in page.answers.items())]
        notebook = json.dumps({"cells": [{"cell_type": "code", "source": source} for source in sources]}).encode()
        result = grade(
            key, replace(who, entries=[Entry((f"{key.name}.ipynb",), lambda: BytesIO(notebook))]), is_excused
        )
        result.fingerprints |= page.fingerprints
        notes = page.notes
        if page.status == Status.WRONG_VARIANT and not result.trouble:
            result.trouble, result.problem, notes = Status.WRONG_VARIANT, " ".join(notes[:1]), notes[1:]
        if page.status != Status.NOT_ON_ROSTER:
            result.notes += tuple(notes)
            result.remarks = tuple(dict.fromkeys([*result.remarks, *page.remarks]))
        return result, Work(page=page, excused=self._editions if is_excused else [])
