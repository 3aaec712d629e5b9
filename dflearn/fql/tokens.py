"""A query's text to tokens."""

import re

from dflearn.flow.span import Span
from dflearn.source import SourceError, Token

_TOKEN = re.compile(
    r"""
    (?P<gap>(?:[\s\u200b\ufeff]|//[^\n]*)*)
    (?:
      (?P<name>[^\W\d]\w*)
    | (?P<number>[0-9]+)
    | (?P<predicate>\{(?:'[{}]'|[^{}])*\})
    | (?P<symbol>[-−–]>|>=|<=|==|[-−–@(),.+*|&^$"“”„\[\]>;?:→≥≤])
    | (?P<eof>\Z)
    | (?P<stray>.)
    )""",
    re.VERBOSE | re.DOTALL,
)
_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "→": "->", "≥": ">=", "≤": "<=", "“": '"', "”": '"', "„": '"'})
_STRAYS = {"{": "This '{' is never closed.", "!": "Outside a predicate, write NOT(...) for '!'."}
_INSIDE_BRACES = re.compile(r'\{\s*["“”„](.*)["“”]\s*\}|\{(.*)\}', re.DOTALL)


def tokens_of(text: str) -> list[Token]:
    """A predicate is one token, with its braces. The last is of kind eof."""
    tokens: list[Token] = []
    line, line_start = 1, 0
    after_last = Span(0, 0, 1, 1)
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or "eof"
        start, end = match.span(kind)
        if "\n" in match["gap"]:
            line, line_start = line + match["gap"].count("\n"), text.rindex("\n", 0, start) + 1
        word, span = match[kind], Span(start, end, line, start - line_start + 1)
        if kind == "stray":
            raise SourceError(_STRAYS.get(word, f"A query has no use for {word!r}."), span)
        if kind == "eof":
            return [*tokens, Token(kind, "", after_last)]
        tokens.append(Token(kind, word.translate(_TYPOGRAPHY) if kind == "symbol" else word, span))
        if "\n" in word:
            line, line_start = line + word.count("\n"), text.rindex("\n", 0, end) + 1
        after_last = Span(end, end, line, end - line_start + 1)
    raise AssertionError("the pattern matches the end of any text")


def inside(predicate: Token) -> tuple[str, Span]:
    """The text of a predicate without its braces and quotes, and where that lies in the query."""
    match, whole = _INSIDE_BRACES.fullmatch(predicate.text), predicate.span
    assert match and match.lastindex
    start, end = match.span(match.lastindex)
    return " ".join(match[match.lastindex].split()), whole._replace(start=whole.start + start, end=whole.start + end)
