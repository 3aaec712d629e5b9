"""Which row of a gradebook each score belongs in. An id outranks a name, and a name never overrules an id."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from dflearn.homework.exports.gradebook_files import Gradebook, StudentRow
from dflearn.homework.results.storage import Score
from dflearn.homework.submissions.labels import Label, after_a_team
from dflearn.homework.submissions.names import TOO_MANY_NAMESAKES, Directory, is_canvas_name, is_same_name, squashed


class _NoRow(Exception):
    """Says why a score has no row."""


def matched(scores: Sequence[Score], export: Gradebook) -> tuple[list[tuple[Score, StudentRow]], list[str]]:
    """The pairs of one score and one row that fit nothing else, and notes on everyone else."""
    rows, found, notes = _Rows(scores, export), [], []
    for score in scores:
        try:
            found.append((score, rows.of(score)))
        except _NoRow as cause:
            notes.append(f"{score.student} could not be matched: {cause}.")
    claims = Counter(line for score, line in found if score.score is not None)
    pairs = []
    for score, line in found:
        if claims[line] > 1:
            notes.append(f"{score.student} could not be matched: another submission fits the same row.")
            continue
        pairs.append((score, line))
        if export.system != "worksheet" and rows.has_another_name(score, line):
            notes.append(f"{score.student} was matched by id with {line.label}, whose name differs.")
    taken = {line for _, line in pairs}
    notes += [f"{line.label} is in the gradebook, and has no result." for line in export.lines if line not in taken]
    return pairs, notes


class _Rows:
    def __init__(self, scores: Sequence[Score], export: Gradebook) -> None:
        self._system = export.system
        self._everyone, self._numbered = Directory[StudentRow](), Directory[StudentRow]()
        for line in export.lines:
            self._everyone.add(line, line.ids, line.name)
            self._numbered.add(line, [line.number], line.name)
        self._shares_ids = any(self._everyone.by_id(*_roster_ids(score)) for score in scores)
        named = sum(bool(self._everyone.by_name(score.name)) for score in scores)
        self._has_other_ids = not self._shares_ids and named >= TOO_MANY_NAMESAKES

    def of(self, score: Score) -> StudentRow:
        if self._system == "canvas" and score.canvas_id:
            lines, is_sure = self._numbered.by_canvas_file([score.canvas_id, *score.other_canvas_ids], score.name)
            if lines and not is_sure:
                raise _NoRow(f"the file's name may mean {_listed(lines)}")
        elif self._system == "worksheet" and score.moodle_id:
            lines = {line for line in self._numbered.by_id(score.moodle_id) if self._is_participant(score, line)}
        else:
            return self._by_id_or_name(score)
        # With no such number on the roster, the file was given to its student by name alone.
        if (line := _only(lines)) not in (theirs := self._everyone.by_id(*_roster_ids(score))) and theirs:
            raise _NoRow(f"the file is that of {line.label}, but the roster's id is that of {_listed(theirs)}")
        return line

    def has_another_name(self, score: Score, line: StudentRow) -> bool:
        has_names = bool(line.name and score.name) and score.name != score.student
        return has_names and line not in self._everyone.by_name(score.name)

    def _by_id_or_name(self, score: Score) -> StudentRow:
        ids, by_name = _roster_ids(score), self._everyone.by_name(score.name)
        if by_id := self._everyone.by_id(score.student, *ids):
            line = _only(by_id & by_name or by_id | by_name)
            # One student's number in one system can be another's in the next.
            words = [id for id in ids if not id.isdecimal()]
            if self.has_another_name(score, line) and _have_a_sort(words, line.ids) and not self._fits(words, line):
                raise _NoRow(f"a number is that of {line.label}, but the name and the other ids are not")
            return line
        line = _only(by_name)
        if ids and not self._has_other_ids and (self._shares_ids or _have_a_sort(ids, line.ids)):
            raise _NoRow(f"the name fits {line.label}, but the ids differ")
        is_from_canvas = bool(score.canvas_id) and is_canvas_name(score.name, line.name)
        if not (is_from_canvas or is_same_name(score.name, line.name)):
            raise _NoRow(f"the name is only like that of {line.label}. Rename the file to the student's id")
        return line

    def _fits(self, ids: Iterable[str], line: StudentRow) -> bool:
        return line in self._everyone.by_id(*ids)

    def _is_participant(self, score: Score, line: StudentRow) -> bool:
        """A team's folder has the team's number, which may be some participant's too. Blind marking shows no names."""
        is_blind = squashed(score.name) == squashed(re.sub(r"\d", "", line.identifier))
        names = (score.name, *(member for _, member in after_a_team(score.name)))
        is_named = any(line in self._everyone.by_name(name) for name in names)
        return is_blind or not line.name or is_named or self._fits(score.ids, line)


def _roster_ids(score: Score) -> list[str]:
    """Without those that only repeat the name."""
    labels = (Label("own", score.name, (number,)).text for number in (score.canvas_id, score.moodle_id))
    names = {score.name, *labels}
    return [id for id in score.ids if id not in names]


def _have_a_sort(first: Iterable[str], second: Iterable[str]) -> bool:
    """Whether both have an email address, both a number, or both a login."""
    sorts = [{("@" in id, id.isdecimal()) for id in ids if id} for ids in (first, second)]
    return bool(sorts[0] & sorts[1])


def _only(lines: set[StudentRow]) -> StudentRow:
    if len(lines) != 1:
        raise _NoRow(f"{len(lines)} rows of the gradebook fit" if lines else "no row of the gradebook fits")
    return next(iter(lines))


def _listed(lines: set[StudentRow]) -> str:
    return " or ".join(sorted(line.label for line in lines))
