"""A parser's position in the tokens, and what it says when they are not what it expects."""

from collections.abc import Callable
from typing import TypeVar

from dflearn import limits
from dflearn.flow.span import Span
from dflearn.languages.c import standard
from dflearn.languages.c.parsing import syntax
from dflearn.languages.c.parsing.syntax import Dialect
from dflearn.source import SourceError, Token, unsupported

Item = TypeVar("Item")

STORAGE = frozenset({"typedef", "extern", "static", "auto", "register"})
QUALIFIERS = frozenset("const volatile restrict inline _Noreturn __restrict __inline __inline__".split())
TYPE_WORDS = frozenset("void char short int long float double signed unsigned _Bool struct enum".split())
STATEMENT_WORDS = frozenset("if else while do for switch case default break continue goto return".split())
REFUSED = {
    "union": "unions",
    "_Complex": "complex numbers",
    "_Generic": "_Generic selections",
    "_Atomic": "atomic types",
    "_Alignas": "alignment specifiers",
    "_Alignof": "_Alignof expressions",
    "_Static_assert": "static assertions",
    "_Thread_local": "thread-local variables",
    "__int128": "128-bit integers",
    "typeof": "typeof specifiers",
    "__typeof__": "typeof specifiers",
    "asm": "assembly statements",
    "__asm__": "assembly statements",
}
KEYWORDS = STORAGE | QUALIFIERS | TYPE_WORDS | STATEMENT_WORDS | {"sizeof"}


def keywords(dialect: Dialect) -> frozenset[str]:
    return KEYWORDS | {"begin", "end"} if dialect is Dialect.LECTURE else KEYWORDS


class Cursor:
    def __init__(self, tokens: list[Token], dialect: Dialect) -> None:
        self.tokens = tokens
        self.dialect = dialect
        self.position = 0
        self.token = tokens[0]
        self.depth = 0
        self.reserved = keywords(dialect)
        # C cannot be parsed without knowing, in each scope, which names stand for types.
        self.scopes: list[dict[str, bool]] = [dict.fromkeys(standard.TYPEDEFS, True), {}]

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)]

    def advance(self) -> Token:
        token = self.token
        if token.kind != "eof":
            self.position += 1
            self.token = self.tokens[self.position]
        return token

    def accept(self, text: str) -> bool:
        if self.token.text != text:
            return False
        self.advance()
        return True

    def expect(self, text: str) -> Token:
        if self.token.text != text:
            raise self.missing(f"'{text}'")
        return self.advance()

    def since(self, first: Token) -> Span:
        """The span from `first` to the last token taken."""
        return first.span.to(self.tokens[self.position - 1].span)

    def is_name(self, token: Token) -> bool:
        return token.kind == "name" and token.text not in self.reserved

    def name(self) -> syntax.Name:
        if not self.is_name(self.token):
            raise self.missing("a name")
        token = self.advance()
        return syntax.Name(token.span, token.text)

    def listed(self, item: Callable[[], Item], closing: str) -> tuple[Item, ...]:
        """Items with commas between them, and perhaps one after them, and then `closing`."""
        items = []
        while self.token.text != closing:
            items.append(item())
            if not self.accept(","):
                break
        self.expect(closing)
        return tuple(items)

    def is_typedef(self, token: Token) -> bool:
        for scope in reversed(self.scopes):
            if token.text in scope:
                return scope[token.text]
        return False

    def starts_type(self, token: Token) -> bool:
        text = token.text
        return text in TYPE_WORDS or text in STORAGE or text in QUALIFIERS or self.is_typedef(token)

    def descend(self) -> None:
        """Count one more level of the tree. The caller restores `depth` afterwards."""
        self.depth += 1
        if self.depth > limits.NESTING:
            raise SourceError(f"This is nested more than {limits.NESTING} levels deep.", self.token.span)

    def end_statement(self) -> None:
        """Take a semicolon, which only C always needs."""
        if self.accept(";"):
            return
        at_boundary = self.token.starts_line or self.token.text in ("}", "else", "end")
        if self.dialect is Dialect.C or not at_boundary:
            raise self.missing("';'")

    def missing(self, what: str) -> SourceError:
        """The error for a token that is not `what`. At a line's start, it points at the line before."""
        token = self.token
        if token.kind == "stray":
            if token.text[0] in "\"'“”„‘’":
                return SourceError("This quote is not closed on its line.", token.span)
            return SourceError(f"The character {token.text!r} has no meaning here.", token.span)
        if token.starts_line and self.position and (what in ("';'", "')'", "']'") or token.kind == "eof"):
            last = self.tokens[self.position - 1]
            return SourceError(f"Expected {what} after '{last.text[:40]}'.", last.span)
        found = "nothing" if token.kind == "eof" else f"'{token.text[:40]}'"
        return SourceError(f"Expected {what}, but found {found}.", token.span)


def refuse_by_name(tokens: list[Token]) -> None:
    """Stop at the first keyword of a part of C that we lack."""
    for token in tokens:
        if token.text in REFUSED:
            raise unsupported(REFUSED[token.text], token.span)
