"""An assignment as a source notebook for nbgrader. Its keys are all in regions that a release removes."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from dflearn.errors import DflearnError, suggestion
from dflearn.homework.answers import answer_cell, stamp_in
from dflearn.homework.exports.nbgrader_scoring import key_line, packed
from dflearn.homework.handout.notebook import Cell, cell, handout, notebook
from dflearn.homework.key import Item, Key, Variant

_MARKER = re.compile(r"(BEGIN|END) (?=SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def source_notebook(key: Key, path: Path, variant_id: str | None = None, embed_keys: bool = False) -> bytes:
    """The notebook to write at `path`. Everyone gets the same one, so a key with several variants needs one named.

    With `embed_keys` the hidden tests hold the keys, and do not look them up in this notebook.
    """
    if variant_id is None and len(key.variants) > 1:
        raise DflearnError(f"nbgrader has no variants. Choose one with --variant: {', '.join(key.variants)}.")
    if (variant := key.variants.get(variant_id or next(iter(key.variants)))) is None:
        hint = suggestion(str(variant_id), key.variants)
        raise DflearnError(f"There is no variant '{variant_id}'.{hint} There are: {', '.join(key.variants)}.")
    items = {f"answer-{item.id}": item for item in variant.items}
    cells: list[Cell] = []
    for each in handout(key.name, key.title, key.instructions, variant):
        if each["id"] in items:
            cells += _answer_cells(variant, items[each["id"]], None if embed_keys else path)
        else:
            cells.append(_read_only(each, _setup_id(variant, path) if each["id"] == "setup" else each["id"]))
    return notebook(cells)


def _setup_id(variant: Variant, path: Path) -> str:
    """nbgrader refuses a notebook with a cell that it does not know, so an id with the edition checks the stamp.

    A notebook of this edition that is at `path` already may have been released, and its id stays.
    """
    with suppress(OSError, ValueError, KeyError, TypeError):
        for each in json.loads(path.read_bytes())["cells"]:
            stamp = stamp_in("".join(each["source"]))
            if each["cell_type"] == "code" and stamp and stamp.edition == variant.edition:
                return str(each["metadata"]["nbgrader"]["grade_id"])
    return f"edition-{variant.edition}"


def _read_only(original: Cell, grade_id: str) -> Cell:
    """nbgrader would take its markers for commands even inside a program or a prompt."""
    space = "\\x20" if original["cell_type"] == "code" else "&#32;"
    source = _MARKER.sub(lambda found: found[0][:-1] + space, original["source"])
    metadata = original["metadata"] | _role(grade_id, locked=True)
    return cell(original["id"], original["cell_type"], source, metadata)


def _answer_cells(variant: Variant, item: Item, source: Path | None) -> list[Cell]:
    """The test finds its key in the notebook at `source`. With none, it holds the key."""
    question, answer_id, test_id = variant.questions[item.id], f"answer-{item.id}", f"test-{item.id}"
    solution = _MARKER.sub(lambda found: found[0] + " ", question.solution)
    package, label = packed(variant, item), f"{variant.edition}:{item.id}"
    if source and not question.by_hand:
        solution += f"\n{key_line(label, package)}"
    answer = answer_cell(item.id, f"### BEGIN SOLUTION\n{solution}\n### END SOLUTION")
    if question.by_hand:
        return [cell(answer_id, "code", answer, _role(answer_id, item.points, solution=True))]
    name = "points_by_source" if source else "points"
    arguments = (label, item.points, str(source.resolve())) if source else (package,)
    # nbgrader gives full marks to a cell that ends in anything but a plain number, so the number comes last.
    test = [
        f"# Question {item.id} is marked here after you hand in.",
        "### BEGIN HIDDEN TESTS",
        f"from dflearn.homework.exports.nbgrader_scoring import {name}",
        f"{name}({', '.join(map(repr, arguments))})",
        "### END HIDDEN TESTS",
    ]
    return [
        cell(answer_id, "code", answer, _role(answer_id, solution=True)),
        cell(test_id, "code", "\n".join(test), _role(test_id, item.points, locked=True)),
    ]


def _role(id: str, points: float | None = None, solution: bool = False, locked: bool = False) -> dict[str, Any]:
    role = {"schema_version": 3, "grade_id": id, "grade": points is not None, "solution": solution, "locked": locked}
    return {"nbgrader": role | {"task": False} | ({} if points is None else {"points": points})}
