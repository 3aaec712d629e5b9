"""The ways to vary a test by one number. They work on its text, so some of the results may not fit the program."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_VALUE = re.compile(r""""(?:\\.|[^"\\])*"|'([^'\\])'|(?<![\w.])(-?[0-9]{1,18}(?:\.[0-9]{1,18})?)(?![\w.])""")
_SEQUENCE = re.compile(r'"((?:\\.|[^"\\])*)"|\[([^\[\]{}"\']*)\]')
_LETTER = re.compile(r"\\[0-7]{1,3}|\\x[0-9a-fA-F]+|\\.|.")
_LONGEST = 64


@dataclass(frozen=True)
class Number:
    offset: float = 0

    def written(self, setting: float) -> str | None:
        return str(setting + self.offset)


@dataclass(frozen=True)
class Letter:
    def written(self, setting: float) -> str | None:
        return re.sub(r'["\\]', r"\\\g<0>", chr(int(setting))) if setting in range(32, 127) else None


@dataclass(frozen=True)
class Items:
    """Those of a string or a list. It grows and shrinks at the front, so that what stops a search stays last."""

    items: tuple[str, ...]
    separator: str

    def written(self, setting: float) -> str | None:
        if setting not in range(_LONGEST + 1):
            return None
        return self.separator.join(
            (self.items[:1] * _LONGEST + self.items)[_LONGEST + len(self.items) - int(setting) :]
        )


Hole = tuple[int, int, Number | Letter | Items]
"""From where to where in a test, and what is written there."""


@dataclass(frozen=True)
class Axis:
    """A test with holes, all filled from one setting. Tests that differ only in that setting have equal dials."""

    between: tuple[str, ...]
    fillers: tuple[Number | Letter | Items, ...]

    @classmethod
    def of(cls, test: str, holes: list[Hole]) -> "Axis":
        starts, ends, fillers = zip(*sorted(holes, key=lambda hole: hole[0]), strict=True)
        return cls(tuple(test[a:b] for a, b in zip((0, *ends), (*starts, None), strict=True)), fillers)

    def at(self, setting: float) -> str | None:
        filled = [filler.written(setting) for filler in self.fillers]
        if None in filled:
            return None
        return "".join(f"{text}{value}" for text, value in zip(self.between, (*filled, ""), strict=True))


def axes(test: str) -> Iterator[tuple[Axis, float]]:
    """Each with its setting in this test."""
    numbers = list(values(test))
    for match, value in numbers:
        yield Axis.of(test, [(*match.span(), Number())]), value
    for sequence in _SEQUENCE.finditer(test):
        if sequence[1] is not None:
            items, span = Items(tuple(_LETTER.findall(sequence[1])) or ("a",), ""), sequence.span(1)
            yield Axis.of(test, [(*span, items)]), len(items.items)
            for letter in _LETTER.finditer(test, *span):
                yield Axis.of(test, [(*letter.span(), Letter())]), ord(letter[0][-1])
        elif sequence[2].strip():
            items, span = Items(tuple(map(str.strip, sequence[2].split(","))), ", "), sequence.span(2)
            sizes = [it for it, value in numbers if value == len(items.items) and it.start() not in range(*span)]
            yield Axis.of(test, [(*span, items), *((*it.span(), Number()) for it in sizes[:1])]), len(items.items)
    for _, first in numbers:
        if len(equal := [match for match, value in numbers if value == first]) > 1:
            yield Axis.of(test, [(*match.span(), Number()) for match in equal]), first
    if len(numbers) > 1:
        first = numbers[0][1]
        yield Axis.of(test, [(*match.span(), Number(value - first)) for match, value in numbers]), first


def values(text: str) -> Iterator[tuple[re.Match[str], float]]:
    """The numbers and characters outside strings."""
    for match in _VALUE.finditer(text):
        if match[1] or match[2]:
            yield match, ord(match[1]) if match[1] else float(match[2]) if "." in match[2] else int(match[2])
