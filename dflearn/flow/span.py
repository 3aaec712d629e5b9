"""Where something is written in a text."""

from typing import NamedTuple


class Span(NamedTuple):
    """`text[start:end]`, which begins at `line` and `column`. Both count from 1."""

    start: int
    end: int
    line: int
    column: int

    def to(self, other: "Span") -> "Span":
        """The smallest span that holds both."""
        first = self if self.start <= other.start else other
        return Span(first.start, max(self.end, other.end), first.line, first.column)
