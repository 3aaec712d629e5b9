"""Tests that count for nothing: the cell, the grader, Gradescope and practice all say the same of them."""

import html

import pytest
from homework.authoring import answered, assign, dflearn

import dflearn as library
from dflearn.homework.exports.gradescope_run import results
from dflearn.homework.key import Key
from dflearn.homework.marking import mark
from dflearn.questions import UnreadableAnswer, thaw
from dflearn.questions.question import HIDDEN
from dflearn.questions.widgets.answer import Answer

PROGRAM = "input(x)\ny = 0\nwhile (x != 0) {\n  y = y + 1\n  x = x - 1\n}\noutput(y)\n"
ASSIGNMENT = f"""
format = 1
title = "T"
programs.p.source = '''\n{PROGRAM}'''
questions = [
    {{ id = "suite", kind = "suite", criterion = "all-nodes", most = 2 }},
    {{ id = "faults", kind = "faults", most = 2, edits = ["4: y = y + 2"] }},
    {{ id = "pair", kind = "test-for-pair", pair = "(y, 3, 4)" }},
    {{ id = "why", kind = "text" }},
]
"""
CAUSE = "no input named 'q'"
NOT_YET, MAY_LOSE = "This cannot be marked yet.", "This can be marked, but may lose points."


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    assign(folder := tmp_path_factory.mktemp("unusable"), ASSIGNMENT)
    return folder / "out"


def hand_in(out, folder, **answers):
    (folder / "in").mkdir(exist_ok=True)
    (folder / "in" / "ann.ipynb").write_bytes(answered(out / "student" / "small.ipynb", answers))
    return folder / "in"


@pytest.mark.parametrize(
    ("answers", "options", "feedback"),
    [
        ({"faults": "x=0\nq=1"}, [], "exposed: 0 of 1"),
        ({"faults": "x=0\nq=1"}, ["--release"], "becomes 'y = y + 2'"),
        ({"suite": "x=-1\nq=1"}, [], "does not end"),
    ],
)
def test_a_zero_still_gets_feedback_on_the_readable_tests(out, tmp_path, answers, options, feedback):
    shown = dflearn("grade", out, hand_in(out, tmp_path, **answers), "--out", tmp_path / "results", *options).output
    page = html.unescape((tmp_path / "results" / "feedback" / "ann.html").read_text("utf-8"))
    assert (page.count(CAUSE), page.count(feedback)) == (1, 1)
    assert "ann (check-answers)" in shown


@pytest.mark.parametrize(
    ("id", "answer", "headline", "said", "points"),
    [
        ("suite", "x=1", "Well formed.", "", 1),
        ("suite", "x=0\nq=1", MAY_LOSE, CAUSE, 0.75),
        ("suite", "x=1\nx=2\nx=3\nx=4", MAY_LOSE, "multiplied by 2/4", 0.5),
        ("suite", "q=1\nq=2", NOT_YET, CAUSE, 0),
        ("faults", "q=1\nx=1", MAY_LOSE, CAUSE, 1),
        ("faults", "x=0\nx=-1\nx=1", MAY_LOSE, "Only the first 2", 0),
        ("pair", "x=-1", MAY_LOSE, "does not end", 0),
        ("pair", "q=1", NOT_YET, CAUSE, 0),
        pytest.param("why", "so " * 7_000, "A person will mark this, but will see it cut short.", "", None, id="long"),
    ],
)
def test_the_cell_says_what_grading_does(out, id, answer, headline, said, points):
    variant = Key.load(out).variants["A"]
    question = variant.questions[id]
    cell = Answer(thaw(question.subject, question.freeze() | {"key": HIDDEN | question.told}), answer, "", "none")
    (marked,) = (each for each in mark(variant, {id: answer}) if each.answer)
    assert (cell.view["headline"], marked.points) == (headline, points)
    assert said in html.unescape(cell.still())


def test_a_cell_that_shows_its_score_scores_the_readable_tests(out):
    view = Answer(Key.load(out).variants["A"].questions["suite"], "x=0\nq=1", "", "full", 4).view
    assert (view["headline"], len(view["picked"]["nodes"])) == ("Partly right: 3 of 4.", 3)
    assert CAUSE in view["reasons"][0]


def test_what_gradescope_shows_at_once_does_not_tell_the_hidden_score(out, tmp_path):
    exposing, useless = (
        results(Key.load(out), hand_in(out, tmp_path, faults=f"{test}\nq=1"), [], "after_published", False)
        for test in ("x=1", "x=0")
    )
    assert (exposing["score"], useless["score"]) == (1, 0)
    assert exposing["tests"][0] == useless["tests"][0]
    assert CAUSE in useless["tests"][0]["output"]
    assert useless["tests"][2]["output"].count(CAUSE) == 1


def test_in_practice_a_mistyped_test_can_be_corrected():
    asked = library.parse(PROGRAM).ask("test-for-pair", pair="(y, 3, 4)")
    asked.answers[0] = "q=1"
    with pytest.raises(UnreadableAnswer, match=CAUSE):
        asked.on_check()
    assert asked.grades[0] is None
