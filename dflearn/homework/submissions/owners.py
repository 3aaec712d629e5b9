"""Which student on the roster a label means. An id outranks a name, and a name never overrules an id."""

import re
from collections import defaultdict
from collections.abc import Collection, Set
from dataclasses import dataclass
from enum import Enum, auto

from dflearn.homework.key import Key, Student, identity
from dflearn.homework.submissions.labels import Label, after_a_team
from dflearn.homework.submissions.names import TOO_MANY_NAMESAKES, Directory, is_canvas_name, is_same_name

_ID_IN_BRACKETS = re.compile(r"\((\d{2,})\)$")


class Evidence(Enum):
    """Why a file seems a student's. By a `GUESS`, the name is like theirs. In a `CONFLICT` it fits, but the id not."""

    ID = auto()
    NAME = auto()
    GUESS = auto()
    DOUBT = auto()
    CONFLICT = auto()


@dataclass(frozen=True)
class Match:
    """The students who fit a label. Several are always a doubt."""

    students: Set[Student]
    evidence: Evidence

    @property
    def owner(self) -> Student | None:
        is_accepted = len(self.students) == 1 and self.evidence not in (Evidence.DOUBT, Evidence.CONFLICT)
        return next(iter(self.students)) if is_accepted else None


class Roster:
    def __init__(self, key: Key) -> None:
        self._everyone, self._canvas, self._moodle = Directory[Student](), Directory[Student](), Directory[Student]()
        self._is_from_canvas = any(student.canvas_id for student in key.students)
        for student in key.students:
            self._everyone.add(student, (student.id, *student.aliases), student.name)
            # An id may lose its punctuation in a file's name, as a name does.
            for directory, ids in ((self._everyone, ()), (self._canvas, self._canvas_ids(student))):
                directory.add(student, ids, student.id)
            self._canvas.add(student, (), student.name)
            self._moodle.add(student, [student.moodle_id])
        self._former_names = {identity(student.name) for student in key.former_students if student.name}
        title = re.escape(key.name)
        self._additions = re.compile(rf"^{title}[-_ .]+|(?:[-_ .\\]+{title})?(?: ?\(\d+\))?$", re.IGNORECASE)

    def has_id(self, text: str) -> bool:
        return bool(self._everyone.by_id(text))

    def called(self, text: str) -> Match:
        """Who is meant by a name that a person chose. `homework1-jdoe` and `jdoe (1)` are jdoe's."""
        for each in (text, self._additions.sub("", text)):
            students = self._everyone.by_id(each)
            if (match := Match(students, Evidence.ID) if students else self._named(each)).students:
                break
        # A long number is no count of copies. It may be an id, and may be a namesake's.
        if each != text and (number := _ID_IN_BRACKETS.search(text)):
            theirs = match.students & self._everyone.by_id(number[1])
            return Match(theirs, Evidence.ID) if theirs else Match(match.students, Evidence.GUESS)
        return match

    def matches(self, labels: Collection[Label]) -> dict[Label, Match]:
        """Labels are matched together: each download shows which ids the roster has, and who has a namesake."""
        found = {label: Match(set(), Evidence.NAME) for label in labels}
        found |= {label: self.called(label.name) for label in labels if label.system == "own"}
        found |= self._from_canvas([label for label in labels if label.system == "canvas"])
        found |= self._from_moodle([label for label in labels if label.system == "moodle"])
        claims: dict[Student, dict[Label, Evidence]] = defaultdict(dict)
        for label, match in found.items():
            if match.owner:
                has_namesake = match.evidence is Evidence.NAME and identity(match.owner.name) in self._former_names
                claims[match.owner][label] = Evidence.GUESS if has_namesake else match.evidence
        for student, rivals in claims.items():
            found |= {label: Match({student}, _among(label, rivals)) for label in rivals}
        return found

    def _canvas_ids(self, student: Student) -> list[str]:
        """Unless the roster is Canvas's own export, any of a student's numbers may be Canvas's."""
        ids = [student.canvas_id] if self._is_from_canvas else [student.id, *student.aliases]
        return [id for id in ids if id.isdecimal()]

    def _from_canvas(self, labels: list[Label]) -> dict[Label, Match]:
        named = {label: self._canvas.by_name(label.name) for label in labels}
        has_other_numbers = (
            not self._is_from_canvas
            and not any(named[label] & self._canvas.by_id(label.number) for label in labels)
            and len({label.name for label in labels if named[label]}) >= TOO_MANY_NAMESAKES
        )
        found = {}
        for label in labels:
            students, is_sure = self._canvas.by_canvas_file(label.numbers, label.name)
            if students and not has_other_numbers:
                found[label] = Match(students, Evidence.ID if is_sure else Evidence.DOUBT)
            elif not has_other_numbers and all(map(self._canvas_ids, named[label])):
                found[label] = Match(named[label], Evidence.CONFLICT)
            else:
                is_exact = all(is_canvas_name(label.name, each.name or each.id) for each in named[label])
                found[label] = Match(named[label], Evidence.NAME if is_exact else Evidence.GUESS)
        return found

    def _from_moodle(self, labels: list[Label]) -> dict[Label, Match]:
        """A team's number may be a participant's too, and each assignment has other numbers. So names must agree."""
        teams: dict[str, set[Student]] = defaultdict(set)
        for team, member in (split for label in labels for split in after_a_team(label.name)):
            teams[team] |= self._named(member).students
        found = {}
        for label in labels:
            match = self._named(label.name)
            for team, member in after_a_team(label.name):
                if not match.students:
                    # "Mary-Jane Doe" is no team's, unless another member shows that it is.
                    match = self._named(member)
                    match = match if len(teams[team]) > 1 else Match(match.students, Evidence.GUESS)
            under_blind_marking = self._everyone.by_id(label.name + label.number, f"{label.name} {label.number}")
            numbered = (match.students | under_blind_marking) & self._moodle.by_id(label.number)
            found[label] = Match(numbered, Evidence.ID) if numbered else match
        is_this_worksheet = any(match.evidence is Evidence.ID for match in found.values())
        if is_this_worksheet or len({label.name for label in labels if found[label].students}) < TOO_MANY_NAMESAKES:
            for label, match in found.items():
                if match.evidence is not Evidence.ID and all(student.moodle_id for student in match.students):
                    found[label] = Match(match.students, Evidence.CONFLICT if is_this_worksheet else Evidence.GUESS)
        return found

    def _named(self, name: str) -> Match:
        students = self._everyone.by_name(name)
        is_exact = all(is_same_name(name, each.name) or identity(name) == identity(each.id) for each in students)
        return Match(students, Evidence.NAME if is_exact else Evidence.GUESS)


def _among(label: Label, rivals: dict[Label, Evidence]) -> Evidence:
    """What a label's claim to a student is worth beside the others. One person has one number in each system."""
    if (own := rivals[label]) is Evidence.ID:
        return own
    others = {
        evidence
        for other, evidence in rivals.items()
        if other.system != label.system or other.text != label.text
        if own is Evidence.GUESS or (other.system == label.system and other.number != label.number)
    }
    if Evidence.ID in others:
        return Evidence.CONFLICT
    return Evidence.DOUBT if others else own
