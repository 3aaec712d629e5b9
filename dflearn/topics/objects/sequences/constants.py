"""The values that sequences pass."""

from collections.abc import Iterator, Mapping

from dflearn.ir.types import BOOL, Floating, Integer, Pointer, Signature, Type, is_character, is_text
from dflearn.languages.c.parsing import syntax
from dflearn.topics.objects.sequences.steps import Constant

_NUMBERS = (-1, 0, 1, 2, 3, 5, 10, 100)
_LETTERS = tuple(b"ab \0")
_WORDS = (b"", b"a", b"b", b"abc")
_MOST = 200
_LARGEST = 10**6


class Constants(dict[Type, tuple[Constant, ...]]):
    """For each type: small values and those that the source mentions, or the functions that a pointer can lead to."""

    def __init__(self, unit: syntax.Unit, functions: Mapping[str, Signature]) -> None:
        nodes = list(syntax.walk(unit))
        self._numbers = [it.value for it in nodes if isinstance(it, syntax.Literal) and it.value <= _LARGEST]
        self._words = [it.value for it in nodes if isinstance(it, syntax.String) and not {*it.value} & {*b"%\n"}]
        self._functions = functions

    def __missing__(self, type: Type) -> tuple[Constant, ...]:
        return self.setdefault(type, tuple(dict.fromkeys(self._of(type)))[:_MOST])

    def _of(self, type: Type) -> Iterator[Constant]:
        if type is BOOL:
            yield from (0, 1)
        elif isinstance(type, Integer):
            near = (value + step for value in self._numbers if isinstance(value, int) for step in (0, -1, 1))
            usual = _LETTERS if is_character(type) else _NUMBERS
            yield from (value for value in (*usual, *near) if type.lowest <= value <= type.highest)
        elif isinstance(type, Floating):
            yield from map(float, (*_NUMBERS, 0.5, 2.25, *self._numbers))
        elif is_text(type):
            yield from (*_WORDS, *self._words)
        elif isinstance(type, Pointer):
            yield from (name for name, signature in self._functions.items() if signature == type.target)
