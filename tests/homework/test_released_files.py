"""What commit 5ef9fec wrote still opens, and gets the marks that it got then. Never write these files again.

format1/kinds has a roster and every kind of question. format1/lines has statements that share a line. Each holds what
`assign` wrote (less the solved notebooks and some handouts), submissions, results with manual marks, and an
nbgrader export.
"""

import json
import shutil

import pytest
from homework.authoring import FORMAT1
from homework.grading_course import run, table

from dflearn.homework import answering
from dflearn.homework.answers import answers_in
from dflearn.homework.assignment.reading import read_assignment
from dflearn.homework.key import Key
from dflearn.homework.marking import read_answers
from dflearn.questions import KINDS


@pytest.fixture(params=["kinds", "lines"])
def stored(request):
    return FORMAT1 / request.param


def marks_in(results):
    return {row.pop("student"): row | {"status": ""} for row in table(results / "grades.csv")}


def manual_marks_in(results):
    return [(r["student"], r["question"], r["mark"], r["comment"]) for r in table(results / "marks.csv") if r["mark"]]


def code_cells(path):
    return ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]


def test_the_assignment_file_opens(stored):
    assert read_assignment(stored / f"{stored.name}.toml").title == Key.load(stored).title


def test_the_kinds_of_that_time_still_exist():
    kinds = {item.frozen["kind"] for item in Key.load(FORMAT1 / "kinds").items}
    assert len(kinds) == 22 and kinds <= set(KINDS)


def test_the_handouts_are_not_outdated(stored):
    key = Key.load(stored)
    (handout,) = (stored / "student").rglob("*.ipynb")
    stamp = read_answers(handout.read_bytes()).stamp
    assert key.variants[stamp.variant].edition == stamp.edition


@pytest.mark.parametrize("options", [[], ["--release"]])
def test_regrading_into_the_stored_results(stored, tmp_path, options):
    results = shutil.copytree(stored / "results", tmp_path / "results")
    run("grade", stored, stored / "submissions", "--out", results, *options)
    assert marks_in(results) == marks_in(stored / "results")
    assert manual_marks_in(results) == manual_marks_in(stored / "results")
    assert not any(row["recheck"] for row in table(results / "marks.csv"))
    assert not list(results.rglob("*-kept-*"))


def test_regrading_into_a_new_folder(stored, tmp_path):
    shutil.copy(stored / "results" / "marks.csv", tmp_path)
    run("grade", stored, stored / "submissions", "--out", tmp_path)
    assert marks_in(tmp_path) == marks_in(stored / "results")


def test_the_stored_results_fill_a_gradebook(tmp_path):
    export, filled = tmp_path / "export.csv", tmp_path / "filled.csv"
    export.write_text('Student,ID,Section,Every kind (7)\n"Doe, Jane",1234,A,\n"Absent, Al",4567,A,\n')
    run("gradebook", FORMAT1 / "kinds" / "results", export, "--out", filled)
    assert [row["Every kind (7)"] for row in table(filled)] == ["40", "12"]


@pytest.mark.parametrize(
    ("name", "file", "student", "by_hand"),
    [
        ("kinds", "zli.ipynb", "zli", {"text": None}),
        ("lines", "doejane_1234_98765_lines.ipynb", "doejane (1234)", {}),
        ("lines", "Sam Smith_4711_assignsubmission_file/lines.ipynb", "Sam Smith (4711)", {"dcu": 1}),
    ],
)
def test_the_nbgrader_export_scores(monkeypatch, name, file, student, by_hand):
    """Its cells run in order, as in nbgrader's kernel. `by_hand` has the machine's mark where a person gave another."""
    monkeypatch.setattr(answering, "_posed", {})
    given = read_answers((FORMAT1 / name / "submissions" / file).read_bytes()).answers
    scores, names = {}, {}
    for cell in code_cells(FORMAT1 / name / "nbgrader.ipynb"):
        if found := answers_in(cell):
            answering.answer(id := found[0][0], given[id])
            scores[id] = None
        elif "BEGIN HIDDEN TESTS" in cell:
            exec(cell.replace("\npoints(", "\nscore = points("), names)
            scores[id] = names["score"]
        else:
            exec(cell, names)
    row = marks_in(FORMAT1 / name / "results")[student]
    assert scores == {item.id: float(row[item.id]) for item in Key.load(FORMAT1 / name).items} | by_hand
