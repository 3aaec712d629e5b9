"""Notebooks that were handed out before `dflearn assign` was run again."""

import json
from dataclasses import replace
from zipfile import ZipFile

import pytest
from homework.authoring import SMALL, assign
from homework.grading_course import BY_MACHINE, PROGRAM, ROSTER, Course, run

from dflearn.homework.exports.gradescope_run import results
from dflearn.homework.key import Key


def edition(folder, text):
    assign(folder, text, "--force")
    return Key.load(folder / "out").variants["A"].edition


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("b > 10", "b > 11", False),
        ("node = 2", "node = 1", False),
        ("[programs.p]", '[programs.p]\nprecondition = "a < 50"', False),
        ("[programs.p]", '[programs.p]\nscope = "program"', False),
        ('"all-defs", "all-uses"', '"all-uses", "all-defs"', False),
        ("points = 2.25", 'points = 3\ntext = "Take care."\nshow_score = true', True),
        ("the stronger?", "stronger?", True),
        ("[programs.p]", "[programs.renamed]", True),
        ('correct = "B"', 'correct = "A"', True),
        ("HIDDEN", "Other", True),
        ("[programs.p]", '[programs.p]\ninfeasible = ["(b, 1, 4)"]', True),
    ],
)
def test_what_makes_another_edition(tmp_path, old, new, is_same):
    assert (edition(tmp_path, SMALL) == edition(tmp_path, SMALL.replace(old, new))) == is_same


@pytest.fixture
def changed(tmp_path):
    """jdoe has the first handout, zli the second, and bare the first without its stamps."""
    course = Course(tmp_path)
    course.hand_in("jdoe.ipynb", old := course.solved())
    course.hand_in("bare.ipynb", {"cells": [each for each in old["cells"] if each["id"].startswith("answer")]})
    (tmp_path / "hw.toml").write_text((PROGRAM + BY_MACHINE).replace("z = 4", "z = 3"))
    run("assign", tmp_path / "hw.toml", "--out", course.assigned, "--force")
    course.hand_in("zli.ipynb", course.solved())
    return course


def test_an_outdated_handout_has_no_score_until_the_instructor_says_so(changed):
    assert changed.grade() == {"bare": ("ok", "10"), "jdoe": ("outdated", ""), "zli": ("ok", "10")}
    assert "--grade-outdated" in changed.output
    assert "were changed after" in changed.page("jdoe")

    export, filled = changed.folder / "export.csv", changed.folder / "filled.csv"
    export.write_text("Student,ID,SIS Login ID,Homework 1 (7)\nPoints Possible,,,10\nJane,1,jdoe,\nZoe,2,zli,\n")
    assert "jdoe is outdated" in run("gradebook", changed.results, export, "--out", filled).output
    assert filled.read_text().splitlines()[2:] == ["Jane,1,jdoe,", "Zoe,2,zli,10"]

    assert changed.grade("--grade-outdated")["jdoe"] == ("check-answers", "10")


@pytest.mark.parametrize("options", [[], ["--grade-outdated"]])
def test_an_outdated_handout_in_gradescope(changed, options):
    run("export", "gradescope", changed.assigned, "-o", path := changed.folder / "a.zip", *options)
    with ZipFile(path) as archive:
        settings = json.loads(archive.read("settings.json"))
    for name in ("bare", "zli"):
        (changed.submissions / f"{name}.ipynb").unlink()
    written = results(Key.load(changed.assigned), changed.submissions, [], **settings)
    assert written["score"] == 10 if options else written["output"].startswith("Not marked. The handout is outdated.")


def test_the_edition_counts_for_more_than_the_letter(tmp_path):
    course = Course(tmp_path, roster=ROSTER)
    course.hand_in("jdoe.ipynb", course.solved("jdoe"))
    key = Key.load(course.assigned)
    other = dict(zip(key.variants, reversed(key.variants), strict=True))
    swapped = replace(key, variants={other[id]: replace(each, id=other[id]) for id, each in key.variants.items()})
    (path := course.assigned / "instructor" / "key.json").write_bytes(swapped.encoded())
    assert course.grade()["jdoe"][0] == "wrong-variant"
    students = tuple(replace(each, variant=other[each.variant]) for each in key.students)
    path.write_bytes(replace(swapped, students=students).encoded())
    assert course.grade()["jdoe"] == ("ok", "10")
