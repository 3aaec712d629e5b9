"""Reads the fields of one table of an assignment file, with errors that name the table and the field."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import isfinite
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from dflearn.errors import DflearnError, suggestion
from dflearn.flow.node_ids import Line
from dflearn.views.words import clipped

REQUIRED: Any = object()
_WORDS: dict[Any, tuple[str, str]] = {
    str: ("text in quotes", "texts in quotes"),
    int: ("a whole number", "whole numbers"),
    float: ("a number", "numbers"),
    bool: ("true or false", "true and false"),
    dict: ("a table", "tables"),
}


@dataclass(frozen=True)
class Table:
    """`place` is how a message names it, such as `hw.toml, question 'loop'`."""

    place: str
    values: Mapping[str, Any]

    def get(self, name: str, shape: Any, default: Any = REQUIRED) -> Any:
        """`shape` is a type annotation."""
        if name not in self.values:
            if default is REQUIRED:
                raise self.error(f"It is missing. Give {_described(shape)}.", name)
            return default
        if not _fits(value := self.values[name], shape):
            raise self.error(f"It must be {_described(shape)}, not {clipped(repr(value), 60)}.", name)
        return value

    def allow(self, names: Sequence[str]) -> None:
        for name in self.values:
            if name not in names:
                there = f"There are: {', '.join(names)}."
                raise self.error(f"There is no such field.{suggestion(name, names)} {there}", name)

    def error(self, cause: str, *names: str) -> DflearnError:
        fields = f", field{'s' * (len(names) > 1)} {', '.join(map(repr, names))}" if names else ""
        return DflearnError(f"{self.place}{fields}: {cause}")

    @contextmanager
    def blaming(self, *names: str) -> Iterator[None]:
        try:
            yield
        except DflearnError as error:
            raise self.error(str(error), *names) from None

    def given(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: self.values[name] for name in names if name in self.values}


def _fits(value: Any, shape: Any) -> bool:
    origin, parts = get_origin(shape), get_args(shape)
    if origin in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin is not None:
        return isinstance(value, list) and all(_fits(member, parts[0]) for member in value)
    if shape is float:
        return type(value) is int or (type(value) is float and isfinite(value))
    return shape is Any or type(value) is shape or (shape is int and type(value) is Line)


def _described(shape: Any, plural: bool = False) -> str:
    origin, parts = get_origin(shape), get_args(shape)
    if origin in (Union, UnionType):
        return " or ".join(_described(part, plural) for part in parts if part is not NoneType)
    if origin is Literal:
        return " or ".join(map(repr, parts))
    if origin is not None:
        return f"{'lists' if plural else 'a list'} of {_described(parts[0], plural=True)}"
    return _WORDS.get(shape, ("a value", "values"))[plural]
