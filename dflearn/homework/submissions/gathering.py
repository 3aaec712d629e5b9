"""Whose each file is: by its own name, by its folder's, or by the name that Canvas or Moodle gave it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from dflearn.homework.key import Key, Student, identity
from dflearn.homework.submissions.files import NOTEBOOK_SUFFIX, Entry
from dflearn.homework.submissions.names import Directory

_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_.*", re.DOTALL)
_CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?(anon_[^\W_]+)_\d+_.+")
_CANVAS = re.compile(r"(?P<name>\w+?)(?:_LATE|_late)?_(?P<number>\d+)_(?:\d+_.+|(?:text|link)\.html)")
_WRONG_FORMAT = (".pdf", ".py", ".html", ".zip", ".doc", ".docx")
"""Files that a student may have handed in by mistake. Other loose files are nobody's."""


@dataclass
class Submission:
    """All that one student handed in, which may be nothing.

    `canvas_id` is Canvas's id for the user, and `moodle_id` Moodle's for the participant in this assignment.
    `namesakes` are the roster's students who all fit, where that is several.
    """

    student: str
    name: str
    canvas_id: str = ""
    moodle_id: str = ""
    enrolled: Student | None = None
    namesakes: tuple[str, ...] = ()
    entries: list[Entry] = field(default_factory=list)
    other_canvas_ids: tuple[str, ...] = ()
    labels: set[str] = field(default_factory=set)


def gather(key: Key, entries: Sequence[Entry], is_archive: bool) -> tuple[list[Submission], list[str]]:
    """A submission for everyone on the roster and everyone else with a file, and the files that are nobody's."""
    roster = _Roster(key)
    found = {student.id: Submission(student.id, student.name, enrolled=student) for student in key.students}
    strays = []
    for entry in _unwrapped(entries, roster, is_archive):
        if (owner := roster.owner(entry)) is None:
            strays.append(entry.name)
            continue
        submission = found.setdefault(owner.student, owner)
        submission.canvas_id = submission.canvas_id or owner.canvas_id
        submission.moodle_id = submission.moodle_id or owner.moodle_id
        if entry.is_file:
            submission.entries.append(entry)
    return sorted(found.values(), key=lambda each: (identity(each.student), each.student)), strays


class _Roster:
    def __init__(self, key: Key) -> None:
        self._directory = Directory[Student]()
        for student in key.students:
            self._directory.add(student, (student.id, *student.aliases), student.name)
            # An id loses its punctuation in a file's name, as a name does.
            self._directory.add(student, (), student.id)
        title = re.escape(key.name)
        self._additions = re.compile(rf"^{title}[-_ .]+|(?:[-_ .]+{title})?(?: ?\(\d+\))?$", re.IGNORECASE)

    def owner(self, entry: Entry) -> Submission | None:
        top, is_loose = entry.parts[0], len(entry.parts) == 1 and entry.open is not None
        label = NOTEBOOK_SUFFIX.sub("", top) if len(entry.parts) == 1 else top
        if is_loose and not entry.is_notebook:
            label = PurePosixPath(top).stem
        if "/" in top:
            return Submission(top, "")
        if fitting := self._directory.by_id(label):
            return _as_enrolled(Submission(label, label), fitting)
        if named := _named_by_lms(top, is_loose):
            # Moodle's number differs from one assignment to the next, so no roster has it.
            return _as_enrolled(named, self._directory.find([named.canvas_id], named.name))
        fitting = self.called(label)
        if is_loose and not (fitting or entry.is_notebook or top.lower().endswith(_WRONG_FORMAT)):
            return None
        return _as_enrolled(Submission(label.strip() or top, label), fitting)

    def called(self, label: str) -> set[Student]:
        """`homework1-jdoe` and `jdoe (1)` are jdoe's."""
        labels = (label, self._additions.sub("", label))
        lookups = (lookup(each) for each in labels for lookup in (self._directory.by_id, self._directory.by_name))
        return next(filter(None, lookups), set())


def _named_by_lms(top: str, is_file: bool) -> Submission | None:
    """The number stays in the student's label, since two students can have one name."""
    if found := _MOODLE.fullmatch(top):
        name, number = found["name"], found["number"] or ""
        return Submission(f"{name} ({number})" if number else name, name, moodle_id=number)
    if is_file and (found := _CANVAS_ANONYMOUS.fullmatch(top)):
        return Submission(found[1], "")
    if is_file and (found := _CANVAS.fullmatch(top)):
        return Submission(f"{found['name']} ({found['number']})", found["name"], canvas_id=found["number"])
    return None


def _as_enrolled(submission: Submission, fitting: set[Student]) -> Submission:
    if len(fitting) == 1:
        return replace(submission, student=next(iter(fitting)).id)
    return replace(submission, namesakes=tuple(sorted(student.id for student in fitting)))


def _unwrapped(entries: Sequence[Entry], roster: _Roster, is_archive: bool) -> Sequence[Entry]:
    """Without the one folder that zipping or unpacking puts round everything. A lone student's folder stays."""
    outside = [entry for entry in entries if "/" in entry.parts[0]]
    inside = [entry for entry in entries if "/" not in entry.parts[0]]
    inner = [replace(entry, parts=entry.parts[1:]) for entry in inside if len(entry.parts) > 1]
    if len(tops := {entry.parts[0] for entry in inside}) != 1 or not inner:
        return entries
    top, names = tops.pop(), {entry.parts[0] for entry in inner if entry.is_notebook}
    if _MOODLE.fullmatch(top) or roster.called(top):
        return entries
    is_a_class = any(_named_by_lms(name, True) or roster.called(NOTEBOOK_SUFFIX.sub("", name)) for name in names)
    return inner + outside if is_a_class or (is_archive and len(names) > 1) else entries
