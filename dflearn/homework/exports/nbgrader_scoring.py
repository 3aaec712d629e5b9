"""What the hidden test of an exported notebook calls, in the kernel that nbgrader runs."""

import json
import re
import warnings
import zlib
from base64 import b64decode, b64encode
from dataclasses import asdict
from itertools import chain
from pathlib import Path

from dflearn.errors import DflearnError, check_format
from dflearn.homework.answering import last_answer
from dflearn.homework.key import FORMAT, Item, ProgramText, Variant
from dflearn.homework.marking import mark


def packed(variant: Variant, item: Item) -> str:
    """A question and its key as one word. It is not encrypted."""
    data = {"format": FORMAT, "program": asdict(variant.programs[item.program]), "item": asdict(item)}
    return b64encode(zlib.compress(json.dumps(data).encode())).decode()


def key_line(label: str, package: str) -> str:
    """A line for a solution region, which nbgrader neither releases nor prints in its feedback."""
    return f"### KEY {label} {package}"


def points_by_source(label: str, out_of: float, exported_to: str) -> float:
    """As `points`, with the key from the source notebook: in the course around this folder, or where it was written."""
    here = Path.cwd()
    in_course = (path for root in here.parents[1:] for path in sorted((root / "source" / here.name).glob("*.ipynb")))
    line = re.compile(key_line(re.escape(label), "([A-Za-z0-9+/=]+)"))
    for notebook in filter(Path.is_file, chain(in_course, [Path(exported_to)])):
        if found := line.search(notebook.read_text("utf-8")):
            return points(found[1], out_of)
    raise DflearnError(
        f"This question was not marked, since no notebook in source/{here.name} holds its key. Grade in the course's"
        " folder, or export the notebook again with --embed-keys."
    )


def points(package: str, out_of: float | None = None) -> float:
    """Prints the feedback, and gives a plain float from 0 to `out_of`, which defaults to the question's points."""
    data = json.loads(zlib.decompress(b64decode(package)))
    check_format("This test", data["format"], FORMAT)
    program = ProgramText.from_json(data["program"])
    item = Item(**data["item"] | ({} if out_of is None else {"points": out_of}))
    # Anything on stderr makes nbgrader give zero.
    with warnings.catch_warnings(action="ignore"):
        (marked,) = mark(Variant("", {item.program: program}, (item,)), {item.id: last_answer(item.id)})
    if marked.points is None:
        raise DflearnError(marked.message)
    reasons = [reason.text for reason in marked.grade.withheld().reasons] if marked.grade else []
    if marked.needs_a_person:
        reasons.insert(0, f"A person should check this mark. {marked.message}")
    for line in reasons or ["There is no answer." if marked.state == "blank" else "Right."]:
        print(line)
    return float(marked.points)
