"""Finds a person by the ids and names under which rosters, file names and gradebooks know them."""

import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from typing import Generic, TypeVar

from dflearn.files.names import FORBIDDEN_CHARACTER
from dflearn.homework.key import identity

T = TypeVar("T", bound=Hashable)

TOO_MANY_NAMESAKES = 3
"""If so many fit by name and nobody by id, they are no namesakes: the two lists have different sorts of id."""


class Directory(Generic[T]):
    """An index of people. Where several fit, it gives them all."""

    def __init__(self) -> None:
        self._ids: dict[str, set[T]] = defaultdict(set)
        self._short_ids: dict[str, set[T]] = defaultdict(set)
        self._names: dict[str, set[T]] = defaultdict(set)

    def add(self, person: T, ids: Iterable[str], name: str = "") -> None:
        for id in filter(None, map(identity, ids)):
            self._ids[id].add(person)
            for short in (id.partition("@")[0], FORBIDDEN_CHARACTER.sub("_", id)):
                self._short_ids[short].add(person)
        for spelling in _rotations(_words(name)):
            self._names[_undotted(spelling)].add(person)

    def by_id(self, *ids: str) -> set[T]:
        """The start of an email address, or an id as a file's name must spell it, counts if no whole id fits."""
        wanted = list(filter(None, map(identity, ids)))
        exact = {person for id in wanted for person in self._ids.get(id, ())}
        return exact or {person for id in wanted for person in self._short_ids.get(id, ())}

    def by_name(self, name: str) -> set[T]:
        """Everyone whom the name could mean: "Jane Doe" is also "Doe, Jane", and Canvas's "doejane"."""
        return set(self._names.get(_undotted(squashed(name)), ()))

    def by_canvas_file(self, numbers: Sequence[str], name: str) -> tuple[set[T], bool]:
        """Those whose id is one of the numbers that may be the file's user id, and whether it is surely theirs.

        A group's name can end in a number, and the student's own name for the file can start with one. So unless the
        name bears the first number out, only the last of one or two is trusted, and only if the other is nobody's.
        """
        readings, named = [self.by_id(number) for number in numbers], self.by_name(name)
        if both := readings[0] & named:
            return both, len(both) == 1
        if not (known := set().union(*readings)):
            return set(), False
        return known | named, len(numbers) <= 2 and len(known) == 1 and not any(readings[:-1]) and not named


def is_same_name(first: str, second: str) -> bool:
    """Whether they have the same words in the same order, where "Doe, Jane" stands for "Jane Doe"."""
    return _given_name_first(first) == _given_name_first(second)


def is_canvas_name(written: str, name: str) -> bool:
    """Whether Canvas writes the name so in a file's: the family name first, and nothing between the words."""
    words = _given_name_first(name)
    return squashed(written) in ([squashed(name)] if "," in name or len(words) < 2 else _rotations(words)[1:])


def squashed(name: str) -> str:
    return "".join(_words(name))


def _given_name_first(name: str) -> list[str]:
    family, _, given = identity(name).partition(",")
    return _words(given) + _words(family)


def _words(name: str) -> list[str]:
    """Marks belong to a word, as they are the vowels of scripts such as Devanagari and Thai."""
    runs = groupby(identity(name), lambda character: unicodedata.category(character)[0] in "LMN")
    return ["".join(run) for is_word, run in runs if is_word]


def _rotations(words: list[str]) -> list[str]:
    return ["".join(words[turn:] + words[:turn]) for turn in range(len(words))]


def _undotted(spelling: str) -> str:
    """In lower case, a Turkish dotted I is an i in some systems, and an i with a second dot in others."""
    return spelling.replace("i\u0307", "i")
