"""Sorts the files into one submission for each student."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from dflearn.files.names import storable
from dflearn.homework.key import Key, Student, identity
from dflearn.homework.submissions.files import NOTEBOOK_SUFFIX, Entry
from dflearn.homework.submissions.labels import Label, lms_label
from dflearn.homework.submissions.owners import Evidence, Match, Roster

_WRONG_FORMAT = (".pdf", ".py", ".html", ".zip", ".doc", ".docx")
"""Files that a student may have handed in by mistake. Other loose files are nobody's."""


@dataclass
class Submission:
    """All that one student handed in, which may be nothing.

    `canvas_id` is Canvas's id for the user, unless one of `other_canvas_ids` is. `moodle_id` is Moodle's for the
    participant in this assignment. `candidates` are the roster's students who fit, and `evidence` says how well.
    `labels` are the other names that a run with another roster, or an earlier dflearn, gives to the same student.
    """

    student: str
    name: str
    canvas_id: str = ""
    moodle_id: str = ""
    enrolled: Student | None = None
    candidates: tuple[str, ...] = ()
    entries: list[Entry] = field(default_factory=list)
    other_canvas_ids: tuple[str, ...] = ()
    labels: set[str] = field(default_factory=set)
    evidence: Evidence = Evidence.ID
    is_anonymous: bool = False


def gather(key: Key, entries: Sequence[Entry], is_archive: bool) -> tuple[list[Submission], list[str]]:
    """A submission for everyone on the roster and everyone else with a file, and the files that are nobody's."""
    roster = Roster(key)
    labelled = [(entry, _label(entry, roster)) for entry in _unwrapped(entries, roster, is_archive)]
    matches = roster.matches(dict.fromkeys(label for _, label in labelled if label))
    found = {s.id: Submission(s.id, s.name, enrolled=s, labels={*s.aliases} - {s.name}) for s in key.students}
    for entry, label in labelled:
        if label:
            owner = matches[label].owner
            student = owner.id if owner else label.text
            submission = found.setdefault(student, Submission(student, label.name))
            _add(submission, entry, label, matches[label])
    strays = [entry.name for entry, label in labelled if not label]
    return sorted(found.values(), key=lambda each: (identity(each.student), each.student)), strays


def with_folder_name(key: Key, entries: Sequence[Entry], path: Path) -> tuple[Sequence[Entry], set[Entry]]:
    """The entries, and those that have the handout's own name, which is nobody's. A lone one goes by its folder."""
    pattern = re.compile(rf"{re.escape(key.name)}(?: ?\(\d+\)|-\d|-Copy\d+)?", re.IGNORECASE)
    notebooks = [entry for entry in entries if entry.is_notebook]
    nameless = {entry for entry in notebooks if _is_loose(entry) and pattern.fullmatch(_stem(entry))}
    if not nameless or len(notebooks) > len(nameless):
        return entries, nameless
    place = path.resolve()
    folder = place.name if place.is_dir() else place.parent.name if NOTEBOOK_SUFFIX.search(place.name) else place.stem
    moved = {entry: replace(entry, parts=(storable(folder), *entry.parts)) for entry in nameless}
    return [moved.get(entry, entry) for entry in entries], set(moved.values())


def _label(entry: Entry, roster: Roster) -> Label | None:
    """None for a file that is nobody's."""
    top, stem = entry.parts[0], _stem(entry)
    if "/" in top:
        return Label("own", top)
    if not roster.has_id(stem) and (label := lms_label(top, _is_loose(entry))):
        return label
    is_work = not _is_loose(entry) or entry.is_notebook or top.lower().endswith(_WRONG_FORMAT)
    return Label("own", stem.strip() or top) if is_work or roster.called(stem).students else None


def _is_loose(entry: Entry) -> bool:
    return len(entry.parts) == 1 and entry.open is not None


def _stem(entry: Entry) -> str:
    if _is_loose(entry) and not entry.is_notebook:
        return PurePosixPath(entry.parts[0]).stem
    return NOTEBOOK_SUFFIX.sub("", entry.parts[0]) if len(entry.parts) == 1 else entry.parts[0]


def _add(submission: Submission, entry: Entry, label: Label, match: Match) -> None:
    if entry.is_file:
        submission.entries.append(entry)
    submission.labels |= {label.text, _stem(entry)} - {submission.student}
    submission.candidates = tuple(sorted(student.id for student in match.students))
    submission.evidence = Evidence.DOUBT if len(match.students) > 1 else match.evidence
    if match.evidence is Evidence.CONFLICT:
        submission.evidence = Evidence.CONFLICT
    if label.system == "anonymous":
        submission.is_anonymous, submission.name = True, ""
    elif label.system == "moodle":
        submission.moodle_id = submission.moodle_id or label.number
    elif label.system == "canvas" and not submission.canvas_id:
        ids = {student.canvas_id or id for student in match.students for id in (student.id, *student.aliases)}
        theirs = [number for number in label.numbers if match.owner and number in ids][:1]
        submission.canvas_id, *others = theirs or label.numbers
        submission.other_canvas_ids = tuple(others)


def _unwrapped(entries: Sequence[Entry], roster: Roster, is_archive: bool) -> Sequence[Entry]:
    """Without the one folder that zipping or unpacking puts round everything. A lone student's folder stays."""
    outside = [entry for entry in entries if "/" in entry.parts[0]]
    inside = [entry for entry in entries if "/" not in entry.parts[0]]
    inner = [replace(entry, parts=entry.parts[1:]) for entry in inside if len(entry.parts) > 1]
    if len(tops := {entry.parts[0] for entry in inside}) != 1 or not inner:
        return entries
    top, names = tops.pop(), {entry.parts[0] for entry in inner if entry.is_notebook}
    if lms_label(top, is_file=False) or roster.called(top).students:
        return entries
    is_a_class = any(lms_label(name, True) or roster.called(NOTEBOOK_SUFFIX.sub("", name)).students for name in names)
    return inner + outside if is_a_class or (is_archive and len(names) > 1) else entries
