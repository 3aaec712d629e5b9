"""Checks the fields that an instructor wrote against those that a kind of question declares."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import MISSING, fields
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, get_args, get_origin

from dflearn.errors import DflearnError, suggestion
from dflearn.flow.node_ids import Line
from dflearn.views.words import clipped

if TYPE_CHECKING:
    from dflearn.questions.question import Question

_NOT_WRITTEN = ("subject", "key")
_WORDS = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false"}
_LISTS = {str: "a list of texts in quotes", int: "a list of whole numbers"}


def check_names(kind: "type[Question]", given: Collection[str]) -> None:
    written = [each for each in fields(kind) if each.name not in _NOT_WRITTEN]
    names = [each.name for each in written]
    for name in given:
        if name not in (*names, "key"):
            known = suggestion(name, names) or (f" It has: {', '.join(names)}." if names else "")
            raise DflearnError(f"A {kind.kind} question has no field '{name}'.{known}")
    for each in written:
        if each.default is MISSING and each.name not in given:
            raise DflearnError(f"A {kind.kind} question needs the field '{each.name}': {_described(each.type)}.")


def check_types(question: "Question") -> None:
    check_values(type(question), {each.name: getattr(question, each.name) for each in fields(question)})


def check_values(kind: "type[Question]", given: Mapping[str, Any]) -> None:
    for each in fields(kind):
        if each.name in given.keys() - _NOT_WRITTEN and not _fits(value := given[each.name], each.type):
            raise DflearnError(f"{each.name} must be {_described(each.type)}, not {clipped(repr(value), 40)}.")


def _fits(value: object, wanted: Any) -> bool:
    if isinstance(wanted, UnionType):
        return any(_fits(value, part) for part in get_args(wanted))
    if get_origin(wanted) is Sequence:
        return isinstance(value, list | tuple) and all(_fits(part, get_args(wanted)[0]) for part in value)
    if wanted is str:
        return isinstance(value, str)
    return type(value) is wanted or (wanted is int and type(value) is Line) or (wanted is float and type(value) is int)


def _described(wanted: Any) -> str:
    if isinstance(wanted, UnionType):
        return ", or ".join(_described(part) for part in get_args(wanted) if part is not NoneType)
    return _LISTS[get_args(wanted)[0]] if get_origin(wanted) is Sequence else _WORDS[wanted]
