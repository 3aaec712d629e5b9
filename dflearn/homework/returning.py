"""Finds the students of an earlier key on a roster, whose order, columns and members may have changed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dflearn.homework.key import Student, identity


@dataclass(frozen=True)
class Enrolment:
    """How a roster has changed. `matches` has each earlier student's row, in order. Any in `doubt` may be another's."""

    matches: dict[Student, Student]
    new: tuple[Student, ...]
    gone: tuple[Student, ...]
    doubt: tuple[Student, ...]

    @property
    def returning(self) -> list[Student]:
        """The matched rows, each with its earlier variant."""
        return [_returning(old, row) for old, row in self.matches.items()]


def enrolment(earlier: Sequence[Student], roster: Sequence[Student]) -> Enrolment:
    """Each student is matched with the row that shares the most ids with them. A name counts only if no id does.

    Where the rosters have ids in common, two people who have only their name in common are namesakes.
    """
    rows: dict[str, list[Student]] = defaultdict(list)
    for row in roster:
        for label in _labels(row):
            rows[label].append(row)
    pairs = dict.fromkeys((old, row) for old in earlier for label in sorted(_labels(old)) for row in rows[label])
    by_name = {pair for pair in pairs if not _likeness(*pair)[0]}
    namesakes = {pair for pair in by_name if all(map(_has_an_id, pair))} if len(by_name) < len(pairs) else set()
    matched: dict[Student, Student] = {}
    free = dict.fromkeys(roster)
    for old, row in sorted(pairs, key=lambda pair: _likeness(*pair), reverse=True):
        if old not in matched and row in free and (old, row) not in namesakes:
            matched[old] = row
            del free[row]
    settled = {old: row for old, row in matched.items() if identity(old.name) == identity(row.name)}
    settled |= dict(namesakes)
    open_names = {identity(row.name) for row in set(roster).difference(settled.values()) if row.name}
    return Enrolment(
        {old: matched[old] for old in earlier if old in matched},
        tuple(free),
        tuple(old for old in earlier if old not in matched),
        tuple(old for old in earlier if old not in settled and identity(old.name) in open_names),
    )


def _labels(student: Student) -> set[str]:
    """A name that namesakes share is not among a student's aliases, so it matches nobody."""
    return set(map(identity, (student.id, *student.aliases)))


def _has_an_id(student: Student) -> bool:
    return bool(_labels(student) - {identity(student.name)})


def _likeness(old: Student, row: Student) -> tuple[int, bool, int]:
    shared = _labels(old) & _labels(row)
    return len(shared - {identity(old.name)}), identity(old.id) == identity(row.id), len(shared)


def _returning(old: Student, row: Student) -> Student:
    """The earlier id stays while the row has it in any column, since folders, results and marks go by it."""
    if identity(old.id) not in _labels(row):
        return replace(row, variant=old.variant)
    others = (label for label in (row.id, *row.aliases) if identity(label) != identity(old.id))
    return replace(row, id=old.id, variant=old.variant, aliases=tuple(others))
