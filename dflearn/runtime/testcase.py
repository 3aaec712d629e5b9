"""A test as people write it: `x=5, y=-1`, `<x = 5, y = -1>`, `5 -1`, `A=[3,1,2]`, `s="abc"`."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from dflearn import limits
from dflearn.errors import BadTest
from dflearn.flow.span import Span
from dflearn.ir import literals
from dflearn.source import SourceError, Token

_PIECE = re.compile(
    r"""(?<![^=,;\[{])\s*(?P<negative>[-−–]\s+[\d.][\w.+-]*)
    |\s*(?:(?P<string>"[^"\\]*(?:\\.[^"\\]*)*"|“[^”\\]*(?:\\.[^”\\]*)*”
        |'[^'\\]*(?:\\.[^'\\]*)*'|‘[^’\\]*(?:\\.[^’\\]*)*’)
    |(?P<name>\.?[^\W\d]\w*(?:\[\d*\])*)\s*=
    |(?P<word>[^\s\[\]{}<>(),;="'“”]+)
    |(?P<mark>\S))""",
    re.VERBOSE | re.DOTALL,
)
_LABEL = re.compile(r"\s*(?:t_?\d+|test\s*\d+)\s*(?::|=(?=\s*[<⟨]))", re.IGNORECASE)
_ANGLED = r"(?:t_?\d+\s*[:=]\s*)?[<⟨][^<>⟨⟩]*[>⟩]"
_SEVERAL = re.compile(rf"(?:\w+\s*=\s*(?=\{{))?\{{?\s*(?:{_ANGLED}[\s,;]*)+\}}?")
_INTEGER = re.compile(r"[-+]?(?:0x[0-9a-f]{1,32}|[0-9]{1,40})", re.IGNORECASE)
_FLOAT = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?(?=f?$)", re.IGNORECASE)
_WORDS = {"true": 1, "false": 0}
_CLOSERS = {"[": "]", "{": "}"}


@dataclass(frozen=True)
class InputValue:
    """One value of a test. A list or struct has `parts`; anything else has `text`, and is `quoted` or not."""

    name: str = ""
    text: bytes = b""
    quoted: str = ""
    parts: "tuple[InputValue, ...] | None" = None
    braced: bool = False

    @property
    def number(self) -> int | float | None:
        if self.parts is not None or self.quoted:
            return None
        word = re.sub(r"[−–-]\s*", "-", self.text.decode(errors="replace"))
        if _INTEGER.fullmatch(word):
            return int(word, 16 if "x" in word.lower() else 10)
        if (match := _FLOAT.match(word)) and math.isfinite(value := float(match[0])):
            return value
        return _WORDS.get(word.lower())

    @property
    def is_null(self) -> bool:
        return not self.quoted and self.text.lower() == b"null"

    @property
    def leaves(self) -> "list[InputValue]":
        """The single values in it, in order. One with no name of its own has that of its list."""
        if self.parts is None:
            return [self]
        return [replace(leaf, name=leaf.name or self.name) for part in self.parts for leaf in part.leaves]

    def __str__(self) -> str:
        if self.parts is not None:
            return "[" + ", ".join(map(str, self.parts[:8])) + (", ...]" if self.parts[8:] else "]")
        return self.quoted + self.text[:60].decode(errors="replace") + self.quoted


@lru_cache(maxsize=256)
def parse_test(text: str) -> tuple[InputValue, ...]:
    if len(text) > limits.FILE_BYTES:
        raise BadTest(f"A test is longer than the limit of {limits.FILE_BYTES:,} characters.")
    body = without_label(text)
    if body[:1] + body[-1:] in ("<>", "⟨⟩", "()"):
        body = body[1:-1].strip()
    stack: list[tuple[str, str, list[InputValue]]] = [("", "", [])]
    name = ""
    for piece in _PIECE.finditer(body):
        mark, given = piece["mark"], None
        if name and (piece["name"] or (mark and mark not in _CLOSERS and mark not in "\"'“”")):
            break
        if piece["name"]:
            name = piece["name"].lstrip(".")
        elif word := piece["word"] or piece["negative"]:
            given = InputValue(name, word.encode(errors="replace"))
        elif piece["string"]:
            given = InputValue(name, _unquoted(piece["string"], text), "'" if piece["string"][0] in "'‘" else '"')
        elif mark in _CLOSERS and len(stack) < limits.NESTING:
            stack.append((name, _CLOSERS[mark], []))
            name = ""
        elif mark == stack[-1][1]:
            outer, _, parts = stack.pop()
            given = InputValue(outer, parts=_gathered(parts, text), braced=mark == "}")
        elif mark not in ",;":
            cause = "a quote is never closed" if mark in "\"'“”" else f"'{mark}' is out of place"
            raise misfit(text, f'{cause}. Write a test as x=5, A=[3,1,2], s="abc"')
        if given:
            stack[-1][2].append(given)
            name = ""
    if name:
        raise misfit(text, f"'{name}=' has no value")
    if len(stack) > 1:
        raise misfit(text, f"a '{stack[-1][1]}' is missing")
    return _gathered(stack[0][2], text)


def _gathered(values: list[InputValue], test: str) -> tuple[InputValue, ...]:
    """`A[0]=3, A[1]=1` is the list `A=[3, 1]`. In `A[2]=[3, 1]`, the brackets only repeat the declaration."""
    gathered: list[InputValue] = []
    cells: dict[str, list[InputValue]] = {}
    for value in values:
        name, bracket, index = value.name.partition("[")
        if not bracket or value.parts is not None or value.quoted == '"':
            gathered.append(replace(value, name=name) if bracket else value)
        elif index == f"{len(cells.setdefault(name, []))}]":
            gathered += [] if cells[name] else [InputValue(name + "[")]
            cells[name].append(replace(value, name=""))
        else:
            raise misfit(test, f"{value.name} is out of turn. Give cells in order from 0, or a list: {name}=[3,1,2]")
    return tuple(
        InputValue(v.name[:-1], parts=tuple(cells[v.name[:-1]])) if v.name.endswith("[") else v for v in gathered
    )


def without_label(text: str) -> str:
    """A test may have a label before it, as in `t1: x=5`."""
    return text[label.end() if (label := _LABEL.match(text)) else 0 :].strip()


def without_call(text: str, function: str) -> str:
    """A test may be written as a call of the function that it tests, as in `gcd(12, 18)`."""
    call = re.fullmatch(rf"{re.escape(function)}\s*(\(.*\));?", without_label(text), re.DOTALL)
    return call[1] if call else text


def tests_on(line: str) -> list[str]:
    """A line is one test, or several in angle brackets, as in `T = {<x=1>, <x=2>}`."""
    return re.findall(_ANGLED, line) if _SEVERAL.fullmatch(line) else [line]


def misfit(text: str, cause: str) -> BadTest:
    shown = text.strip() if len(text) < 80 else text[:77] + "..."
    return BadTest(f"In the test '{shown}': {cause}." if shown else f"In the empty test: {cause}.")


def _unquoted(quoted: str, test: str) -> bytes:
    try:
        return literals.string(Token("string", quoted, Span(0, 0, 1, 1)))
    except SourceError:
        raise misfit(test, "an escape does not fit in a char") from None


def written(value: object) -> str:
    """A Python value as test text: a dict gives names, and a list at the top gives values in order."""
    if isinstance(value, str):
        return value
    return _literal(value)[1:-1] if isinstance(value, Mapping | list | tuple) else _literal(value)


def _literal(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{name}={_literal(part)}" for name, part in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_literal, value)) + "]"
    if isinstance(value, str | bytes):
        return quoted(value.encode() if isinstance(value, str) else value)
    return "NULL" if value is None else str(value).lower()


def quoted(text: bytes, quote: str = '"') -> str:
    """Bytes as a C literal."""
    special = {ord(quote): "\\" + quote, ord("\\"): "\\\\", ord("\n"): "\\n", ord("\t"): "\\t"}
    letters = (special.get(byte) or (chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}") for byte in text)
    return quote + "".join(letters) + quote
