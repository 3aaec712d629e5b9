"""Which questions an outdated handout asked in another way. Its setup cell says so, and is read as data."""

import ast
import json
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from dflearn.errors import DflearnError
from dflearn.homework.answers import stamp_in
from dflearn.homework.key import Item, ProgramText, Variant, identity

_SETUP_CHARACTERS = 1_000_000
_REMEMBERED_SETUPS = 1_000
_DAMAGE = (SyntaxError, ValueError, TypeError, LookupError, AttributeError, RecursionError, MemoryError, DflearnError)


def changed_questions(variant: Variant, cells: Sequence[str]) -> set[str]:
    """The ids of those that differ in more than wording or comments. With no setup cell to read, all of them."""
    setups = [cell for cell in cells if len(cell) <= _SETUP_CHARACTERS and stamp_in(cell)]
    readings = [same for setup in setups if (same := _unchanged(variant, setup)) is not None]
    return {item.id for item in variant.items if not readings or any(item.id not in same for same in readings)}


@lru_cache(_REMEMBERED_SETUPS)
def _unchanged(variant: Variant, setup: str) -> frozenset[str] | None:
    try:
        keywords = [node for node in ast.walk(ast.parse(setup)) if isinstance(node, ast.keyword)]
        given = {each.arg: ast.literal_eval(each.value) for each in keywords}
        then = {identity(id): _as_handed_out(each, given["programs"]) for id, each in given["questions"].items()}
        return frozenset(item.id for item in variant.items if then.get(identity(item.id)) == _as_set(item, variant))
    except _DAMAGE:
        return None


def _as_handed_out(question: dict[str, Any], programs: dict[str, Any]) -> object:
    fields = {name: value for name, value in programs[question["program"]].items() if name != "figure"}
    return _essence(ProgramText(**fields), Item("", 0, "", question["asked"]), question.get("told", {}))


def _as_set(item: Item, variant: Variant) -> object:
    return _essence(variant.programs[item.program], item, variant.questions[item.id].told)


def _essence(program: ProgramText, item: Item, told: object) -> object:
    tokens = program.reader.essence(program.text)
    return replace(program.shown, text=""), tokens, json.dumps([item.asked, told], sort_keys=True)
