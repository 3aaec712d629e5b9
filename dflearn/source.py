"""A program's text, its tokens, and errors that point at them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from dflearn import limits
from dflearn.errors import DflearnError, suggestion
from dflearn.flow.span import Span

_MARGIN = re.compile(r"\s*(?:\((?=[0-9]+\)))?([0-9]{1,9})(?:[:)|]|\.(?!\.)|\s\|(?!\|))?\s?")
_PLAIN_MARGIN = re.compile(r"\s*([0-9]{1,9})[:.]?\s?")
_QUOTED_WIDTH = 100


class Token(NamedTuple):
    """`kind` is name, number, string, character, symbol, stray or eof."""

    kind: str
    text: str
    span: Span
    starts_line: bool = False
    spaced: bool = False


class SourceError(DflearnError):
    """A fault in a program's text. It prints the line, a caret and the cause."""

    def __init__(self, cause: str, span: Span) -> None:
        super().__init__(cause, span)
        self.cause = cause
        self.span = span
        self.source: Source | None = None

    def __str__(self) -> str:
        place = f"line {self.span.line}, column {self.span.column}: {self.cause}"
        if self.source is None:
            return place
        name = f"{self.source.path.name}, " if self.source.path else ""
        return f"{name}{place}\n{self.source.quote(self.span)}"


class UndeclaredName(SourceError):
    """A name that means nothing where it stands. `known` are those that do."""

    def __init__(self, name: str, known: Iterable[str], span: Span) -> None:
        self.name, self.known = name, list(known)
        super().__init__(f"'{name}' is not declared.{suggestion(name, self.known)}", span)


def unsupported(things: str, span: Span) -> SourceError:
    """The refusal of a part of C that we lack. `things` is a plural."""
    return SourceError(f"{things} are not supported.", span)


@dataclass(frozen=True)
class Source:
    """Text with plain line ends and no line numbers in its margin."""

    text: str
    path: Path | None = None

    @classmethod
    def pasted(cls, text: str, path: Path | None = None) -> "Source":
        """The source that `text` stands for, as typed or as copied from a slide."""
        if len(text) > limits.FILE_BYTES:
            raise DflearnError(f"The program is longer than the limit of {limits.FILE_BYTES:,} characters.")
        source = cls(re.sub("\r\n?|[\v\u2028\u2029]", "\n", text.lstrip("\ufeff").rstrip("\x1a")), path)
        if len(source.lines) > limits.LINES:
            raise DflearnError(f"The program is longer than the limit of {limits.LINES:,} lines.")
        with source.locating():
            return source._without_margin() if _MARGIN.match(source.text) else source

    def _without_margin(self) -> "Source":
        """Each line moves to the number in its margin, so that results match the slide."""
        lines: list[str] = []
        # A bar or a parenthesis after a number is code, unless the first line has one too.
        first = _MARGIN.match(self.text)
        pattern = _MARGIN if first and first[0].rstrip().endswith((")", "|")) else _PLAIN_MARGIN
        for index, line in enumerate(self.lines):
            if not line.strip():
                continue
            margin = pattern.match(line)
            number = int(margin[1]) if margin else 0
            if margin is None or not len(lines) < number <= limits.LINES:
                start = self._line_starts[index]
                raise SourceError(
                    "The text starts with a line number, so every line needs one, rising from 1 or more.",
                    Span(start, start + 1, index + 1, 1),
                )
            code = line[margin.end() :].lstrip()
            indent = len(line.removesuffix(code).expandtabs())
            lines += [""] * (number - len(lines) - 1) + [" " * indent + code]
        return Source(dedent("\n".join(lines) + "\n"), self.path)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def span(self, start: int, end: int) -> Span:
        line = bisect_right(self._line_starts, start)
        return Span(start, end, line, start - self._line_starts[line - 1] + 1)

    def last_line(self, span: Span) -> int:
        return max(span.line, bisect_right(self._line_starts, span.end - 1))

    def excerpt(self, span: Span) -> str:
        """The text of a span, on one line."""
        return re.sub(r"(?<!\s)\s*\n\s*", " ", self.text[span.start : span.end])

    def quote(self, span: Span) -> str:
        """The span's first line, with carets under the span."""
        line = self.lines[span.line - 1] if span.line <= len(self.lines) else ""
        skip = max(0, span.column - 1 - _QUOTED_WIDTH // 2) if len(line) > _QUOTED_WIDTH else 0
        shown = "".join(c if c.isprintable() else " " for c in line[skip : skip + _QUOTED_WIDTH])
        indent = span.column - 1 - skip
        carets = "^" * max(1, min(span.end - span.start, len(shown) - indent))
        return f"{span.line:>4} | {shown}\n     | {' ' * indent}{carets}"

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Errors raised inside will quote this source."""
        try:
            yield
        except SourceError as error:
            error.source = self
            raise error.with_traceback(None) from None
