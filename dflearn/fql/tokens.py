"""A query's text to tokens."""

import re

from dflearn.flow.span import Span
from dflearn.source import Source, SourceError, Token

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
    source, tokens, end = Source(text), [], 0
    for match in _TOKEN.finditer(text):
        if (kind := match.lastgroup or "eof") == "eof":
            break
        word, span, end = match[kind], source.span(*match.span(kind)), match.end()
        if kind == "stray":
            raise SourceError(_STRAYS.get(word, f"A query has no use for {word!r}."), span)
        tokens.append(Token(kind, word.translate(_TYPOGRAPHY) if kind == "symbol" else word, span))
    return [*tokens, Token("eof", "", source.span(end, end))]


def inside(predicate: Token) -> tuple[str, Span]:
    """The text of a predicate without its braces and quotes, and where that lies in the query."""
    match, whole = _INSIDE_BRACES.fullmatch(predicate.text), predicate.span
    assert match and match.lastindex
    start, end = match.span(match.lastindex)
    return " ".join(match[match.lastindex].split()), whole._replace(start=whole.start + start, end=whole.start + end)
