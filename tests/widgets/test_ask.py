"""One given question in the practice widget. The answers were worked out on paper."""

import json

import pytest

import dflearn

FARE = dflearn.example("fare")
CHOICE = {"ask": "Who pays?", "options": ["Nobody", "Two people"], "correct": "A", "explanation": "Children are free."}


def answered(widget, text):
    widget.on_type(text)
    widget.on_check()
    return widget.view["feedback"]


@pytest.mark.parametrize(
    ("kind", "fields", "right", "wrong"),
    [
        ("dcu", {"var": "payers", "node": 2}, "5, 6", "7"),
        ("choice", CHOICE, "A", "B"),
        ("query", {"ask": "Execute line 12.", "model": "cover @12"}, "cover @12", "cover @13"),
        ("faults", {"most": 1, "edits": ["11: if (km > 11)"]}, "km=11, age=30", "km=5, age=30"),
    ],
)
def test_it_is_graded_and_can_be_tried_again(kind, fields, right, wrong):
    widget = FARE.ask(kind, **fields)
    assert answered(widget, wrong)["score"] == 0
    widget.on_next()
    assert (widget.view["answer"], widget.view["feedback"]) == ("", None)
    assert answered(widget, right)["score"] == 1
    assert widget.score == (1, 1)


def test_a_choice_stands_alone_and_explains_itself_only_once_it_is_answered():
    widget = FARE.ask("choice", **CHOICE)
    assert (widget.listing, widget.picture["svg"]) == ([], "")
    assert "B. Two people" in widget.still()
    assert "<img" not in widget.still()
    assert "Children" not in widget.still() + json.dumps(widget.view)
    assert [reason["text"] for reason in answered(widget, "A")["reasons"]] == ["Children are free."]


def test_the_graph_that_follows_the_blocks_keeps_its_sets_back():
    widget = FARE.ask("blocks")
    answered(widget, widget.question.solution)
    assert "data-node" in widget.picture["svg"]
    assert "p-use" not in widget.picture["svg"].replace("&#45;", "-")


def test_the_still_picture_gives_nothing_away():
    blocks = FARE.ask("blocks").still()
    assert "payers = 0;" in blocks
    assert "<img" not in blocks
    defs = FARE.ask("defs", node=2).still()
    assert "2      payers = 0;" in defs
    assert "<img" not in defs
    assert "<img" in FARE.ask("dcu", var="payers", node=2).still()
    assert "km &gt; 11" not in FARE.ask("faults", most=1, edits=["11: if (km > 11)"]).still()
    assert "cover @12" not in FARE.ask("query", ask="Divide.", model="cover @12").still()


@pytest.mark.parametrize(
    ("kind", "fields", "message"),
    [
        ("dcus", {}, "no kind of question 'dcus'"),
        ("dcu", {"var": "km"}, "dcu question, field 'node': It is missing"),
        ("dcu", {"var": "km", "node": 1, "nod": 1}, "field 'nod': There is no such field"),
        ("dcu", {"var": "km", "node": "1"}, "field 'node': It must be a whole number"),
        ("dcu", {"var": "payer", "node": 2}, "payers"),
        ("defs", {"node": 99}, "99"),
        ("defs", {"node": 1, "key": {"members": []}}, "never typed"),
        ("coverage", {"tests": "km=5, age=8"}, "field 'tests': It must be a list"),
        ("choice", CHOICE | {"correct": "C"}, "correct must be"),
    ],
)
def test_bad_fields_are_refused_with_the_cause(kind, fields, message):
    with pytest.raises(dflearn.DflearnError, match=message):
        FARE.ask(kind, **fields)


@pytest.mark.parametrize(
    ("kind", "fields", "answer", "graph_follows"),
    [
        ("blocks", {}, "6-8", True),
        ("query", {"ask": "Divide.", "model": "cover @12"}, "cover @13", False),
        ("coverage", {"criterion": "cover @12", "tests": ["km=5, age=8"]}, "50%", True),
    ],
)
def test_a_question_about_lines_has_their_numbers_and_no_pane_for_a_graph(kind, fields, answer, graph_follows):
    widget = FARE.ask(kind, **fields)
    assert (widget.view["numbered"], widget.view["graphless"]) == (True, True)
    assert widget.picture == {"svg": "", "refusal": ""}
    answered(widget, answer)
    assert (bool(widget.picture["svg"]), widget.view["graphless"]) == (graph_follows, not graph_follows)
