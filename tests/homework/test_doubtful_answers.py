"""From the assignment file to the marks: a long run gets its credit, and a rare goal is decided."""

from pathlib import Path

import pytest
from homework.authoring import assign

from dflearn.homework.key import Key
from dflearn.homework.marking import mark


@pytest.fixture(scope="module")
def variant(tmp_path_factory):
    text = Path(__file__).with_name("query-and-long-run.toml").read_text("utf-8")
    assign(folder := tmp_path_factory.mktemp("doubtful"), text)
    return Key.load(folder / "out").variants["A"]


@pytest.mark.parametrize(
    ("id", "answer", "state", "points"),
    [
        ("t", "n=0\nn=10000", "graded", 1),
        ("t", "{0, 10000}", "graded", 1),
        ("t", "n=0\nn=2000000000", "doubtful", 0.43),
        ("q", "cover @4 + @7.{a+b==1000 && a-b==246}", "graded", 0.5),
        ("q", "cover {a >= 1} @7", "graded", 1),
        ("q", "cover @4 + @40", "doubtful", 1),
        ("q2", "cover {a > 0} @6", "graded", 1),
    ],
)
def test_a_mark_is_right_or_goes_to_a_person(variant, id, answer, state, points):
    (marked,) = (each for each in mark(variant, {id: answer}) if each.answer)
    assert (marked.state, marked.points, marked.needs_a_person) == (state, points, state == "doubtful")
