"""Validates the fields that an instructor wrote, in a table of an assignment file or in a call."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import MISSING, Field, dataclass, fields
from functools import cache
from math import isfinite
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

from dflearn.errors import DflearnError, suggestion
from dflearn.views.words import clipped

REQUIRED: Any = MISSING
_WORDS: dict[Any, tuple[str, str]] = {
    str: ("text in quotes", "texts in quotes"),
    int: ("a whole number", "whole numbers"),
    float: ("a number", "numbers"),
    bool: ("true or false", "true and false"),
    dict: ("a table", "tables"),
}


class BadField(DflearnError):
    """A question that cannot be set because of one field. The message is the field's name and the `problem`."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field} {problem}")
        self.field = field


@dataclass(frozen=True)
class Fields:
    """Values by name. Errors name the field and the `place`, such as `hw.toml, question 'loop'`."""

    place: str
    values: Mapping[str, Any]

    def get(self, name: str, shape: Any, default: Any = REQUIRED) -> Any:
        """The value of a field, which must fit the type annotation `shape`."""
        if name not in self.values:
            if default is REQUIRED:
                raise self.error(f"It is missing. Give {_described(shape)}.", name)
            return default
        if not _fits(value := self.values[name], shape):
            raise self.error(f"It must be {_described(shape)}, not {clipped(repr(value), 60)}.", name)
        return value

    def check(self, declared: "Mapping[str, Field[Any]]") -> None:
        """Each of a dataclass's fields must fit its type, and be given unless it has a default."""
        for name, each in declared.items():
            self.get(name, each.type, REQUIRED if each.default is each.default_factory is MISSING else None)

    def allow(self, names: Sequence[str]) -> None:
        for name in self.values:
            if name not in names:
                there = f" There are: {', '.join(names)}." if names else ""
                raise self.error(f"There is no such field.{suggestion(name, names)}{there}", name)

    def error(self, cause: str, *names: str) -> DflearnError:
        noun = "fields" if len(names) > 1 else "field"
        blamed = f", {noun} {', '.join(map(repr, names))}" if names else ""
        return DflearnError(f"{self.place}{blamed}: {cause}")

    @contextmanager
    def blaming(self, *names: str) -> Iterator[None]:
        try:
            yield
        except DflearnError as error:
            raise self.error(str(error), *names) from None

    def given(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: self.values[name] for name in names if name in self.values}


@cache
def written_fields(kind: type) -> "dict[str, Field[Any]]":
    """The fields of a kind of question that an instructor writes."""
    return {each.name: each for each in fields(kind) if each.name not in ("subject", "key")}


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, UnionType):
        return any(_fits(value, part) for part in get_args(shape))
    if get_origin(shape) is Sequence:
        return isinstance(value, list | tuple) and all(_fits(member, get_args(shape)[0]) for member in value)
    if shape is float:
        return type(value) is int or (type(value) is float and isfinite(value))
    return isinstance(value, shape) and (shape is bool or not isinstance(value, bool))


def _described(shape: Any) -> str:
    if isinstance(shape, UnionType):
        return " or ".join(_described(part) for part in get_args(shape) if part is not NoneType)
    return f"a list of {_WORDS[get_args(shape)[0]][1]}" if get_origin(shape) is Sequence else _WORDS[shape][0]
