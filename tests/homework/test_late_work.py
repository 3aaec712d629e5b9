"""Grading a late file by itself gives what grading the whole class would, and drops nobody."""

import json
import re
import shutil

import pytest
from homework.authoring import FORMAT1
from homework.grading_course import BY_HAND, BY_MACHINE, PROGRAM, ROSTER, Course, run, table

from dflearn.homework.key import Key

ASSIGNMENT = PROGRAM + BY_MACHINE + BY_HAND


def shown(results):
    """All that people read, but for the report's list of changes."""
    files = [results / "grades.csv", results / "marks.csv", results / "report.html", *results.glob("feedback/*")]
    changes = r"(?s)<section>\s*<h2>Changed since.*?</section>"
    return {path.name: re.sub(changes, "", path.read_text("utf-8")) for path in files}


def edit_key(folder, change):
    data = json.loads((path := folder / "instructor" / "key.json").read_bytes())
    for variant in data["variants"].values():
        change(variant)
    path.write_text(json.dumps(data))


def unchanged(variant):
    pass


def other_points(variant):
    variant["items"][0]["points"] *= 3


def other_program(variant):
    program = next(iter(variant["programs"].values()))
    program["text"] = program["text"].replace("0", "9", 1)


def other_question(variant):
    items = variant["items"]
    items[0]["frozen"], items[1]["frozen"] = items[1]["frozen"], items[0]["frozen"]


def fewer_questions(variant):
    del variant["items"][0]


CHANGES = [unchanged, other_points, other_program, other_question, fewer_questions]


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path, ASSIGNMENT)
    course.hand_in("a.ipynb", course.solved(why="Tab\there."))
    course.hand_in("doejane_1234_5_hw.ipynb", course.solved(dcu="3", defs="((("))
    course.hand_in("broken.ipynb", b'{"cells": [\xff')
    course.hand_in("two/one.ipynb", course.solved())
    course.hand_in("two/other.ipynb", course.solved(dcu="6"))
    course.hand_in("paper.pdf", b"%PDF")
    (course.submissions / "empty").mkdir()
    course.grade("--release")
    return course


def both_ways(assigned, submissions, results, late, *options):
    """What grading only `late` into the results gives, and what grading all the submissions does."""
    whole = shutil.copytree(results, results.with_name("whole"), dirs_exist_ok=True)
    run("grade", assigned, late, "--out", results, *options)
    run("grade", assigned, submissions, "--out", whole, *options)
    return results, whole


@pytest.mark.parametrize("options", [[], ["--release"], ["--grade-outdated"]])
@pytest.mark.parametrize("change", CHANGES)
def test_a_late_file_gives_what_the_whole_class_would(course, change, options):
    late = course.hand_in("late.ipynb", course.solved(none="1"))
    course.save_marks([row | {"mark": "1"} if row["student"] in ("a", "paper") else row for row in course.marks])
    edit_key(course.assigned, change)
    alone, whole = both_ways(course.assigned, course.submissions, course.results, late, *options)
    assert shown(alone) == shown(whole)
    assert list(course.rows) == ["a", "broken", "doejane (1234)", "empty", "late", "paper", "two"]


def test_with_a_roster_a_late_file_makes_nobody_missing(tmp_path):
    course = Course(tmp_path, roster=ROSTER)
    course.hand_in("doejane_1234_5_hw.ipynb", course.solved("jdoe"))
    course.grade()
    course.grade(source=course.hand_in("zli.ipynb", course.solved("zli")))
    marks = course.grade(source=course.hand_in("ssmith1.ipynb", course.solved("ssmith1")))
    assert marks == dict.fromkeys(["jdoe", "zli", "ssmith1"], ("ok", "10")) | {"ssmith2": ("missing", "")}
    assert "Kept from earlier runs: 2 students (jdoe, zli)" in course.output
    assert json.loads((course.results / "results.json").read_bytes())["students"][0]["canvas_id"] == "1234"


@pytest.mark.parametrize("is_archived", [True, False])
def test_a_late_namesake_does_not_take_a_students_place(tmp_path, is_archived):
    course = Course(tmp_path, roster=ROSTER)
    first = course.hand_in("Jane Doe_11_assignsubmission_file/hw.ipynb", course.solved("jdoe"))
    assert course.grade()["jdoe"] == ("ok", "10")
    shutil.rmtree(first.parent)
    if not is_archived:
        (course.results / "submissions.json").unlink()
    course.hand_in("Jane Doe_12_assignsubmission_file/hw.ipynb", course.solved("jdoe", dcu="1"))
    marks = course.grade()
    assert marks["jdoe"] in (("ok", "10"), ("missing", ""))
    assert [status for status, _ in marks.values()].count("ambiguous") == (2 if is_archived else 1)
    assert course.grade() == marks


def test_a_file_that_is_renamed_to_its_students_id_leaves_no_second_row(tmp_path):
    course = Course(tmp_path, roster=ROSTER)
    misnamed = course.hand_in("janie.ipynb", course.solved("jdoe"))
    stranger = course.hand_in("stranger.ipynb", course.solved("zli"))
    course.grade()
    misnamed.rename(misnamed.with_stem("jdoe"))
    stranger.unlink()
    marks = course.grade()
    assert (marks["jdoe"], "janie" in marks, marks["stranger"][0]) == (("ok", "10"), False, "not-on-roster")


def test_new_files_replace_a_students_earlier_ones(course):
    (late := course.folder / "two.ipynb").write_text(json.dumps(course.solved()))
    assert (
        course.grade(source=late)["two"] == course.grade(source=course.submissions / "a.ipynb")["two"] == ("ok", "10")
    )


def test_work_that_was_graded_though_outdated_keeps_its_score(course):
    edit_key(course.assigned, fewer_questions)
    before = course.grade("--grade-outdated")["doejane (1234)"]
    assert course.grade(source=course.submissions / "a.ipynb")["doejane (1234)"] == before
    assert before[1] == "8"


def test_only_those_who_are_named_are_dropped(course):
    one = course.submissions / "a.ipynb"
    before = course.grade()
    assert before.keys() - course.grade("--drop", "TWO", "--drop", "paper", source=one).keys() == {"two", "paper"}
    assert not (course.results / "feedback" / "two.html").exists()
    assert list(course.grade("--drop-others", source=one)) == ["a"]


@pytest.mark.parametrize(("name", "message"), [("brokn", "Did you mean 'broken'?"), ("a", "take their files out")])
def test_a_drop_that_cannot_be_made_changes_nothing(course, name, message):
    before = course.files
    assert (
        message
        in run("grade", course.assigned, course.submissions, "-o", course.results, "--drop", name, status=2).output
    )
    assert course.files == before


@pytest.fixture(params=["kinds", "lines"])
def released(request, tmp_path):
    """What dflearn 0.1.0 wrote, and a late file that holds a blank answer."""
    folder = shutil.copytree(FORMAT1 / request.param, tmp_path / "released")
    id = Key.load(folder).items[-1].id
    (folder / "submissions" / "absent.ipynb").write_text(json.dumps({"cells": [{"source": f"%%answer {id}\n"}]}))
    return folder


def marks_of(results):
    """In the order of the rows. The name of a group's row is not what it was."""
    return [row | {"student": row["student"][:3]} for row in table(results / "grades.csv")]


@pytest.mark.parametrize("options", [[], ["--release"]])
@pytest.mark.parametrize("change", [unchanged, other_points, other_program, fewer_questions])
def test_a_late_file_in_the_released_versions_results(released, change, options):
    late = released / "submissions" / "absent.ipynb"
    edit_key(released, change)
    for _ in range(2):
        alone, whole = both_ways(released, released / "submissions", released / "results", late, *options)
        assert marks_of(alone) == marks_of(whole)
        assert [row["mark"] for row in table(alone / "marks.csv")] == [
            row["mark"] for row in table(whole / "marks.csv")
        ]
        assert len(pages := [page.read_text("utf-8") for page in alone.glob("feedback/*")]) == 4
        assert any("A right answer" in page for page in pages) == bool(options)


def test_the_released_versions_answers_get_no_other_marks_for_a_question_that_they_did_not_answer(released):
    results = released / "results"
    before = {row["student"]: row["score"] for row in table(results / "grades.csv")}
    edit_key(released, other_question)
    run("grade", released, released / "submissions" / "absent.ipynb", "--out", results)
    kept = [row for row in table(results / "grades.csv") if row["student"] != "absent"]
    assert "outdated" in {row["status"] for row in kept}
    assert all(row["status"] == "outdated" or row["score"] == before[row["student"]] for row in kept)


def test_the_released_versions_answers_outlast_a_run_with_another_key(released):
    late, results = released / "submissions" / "absent.ipynb", released / "results"
    before = {row["student"]: row["score"] for row in table(results / "grades.csv")}
    edit_key(other := shutil.copytree(released, released.with_name("other")), other_program)
    run("grade", other, late, "--out", results)
    assert "outdated" in {row["status"] for row in table(results / "grades.csv")}
    run("grade", released, late, "--out", results)
    assert before.items() <= {row["student"]: row["score"] for row in table(results / "grades.csv")}.items()


def test_a_released_page_that_is_gone_stops_the_run(released):
    results = released / "results"
    max(results.glob("feedback/*")).unlink()
    before = shown(results)
    refusal = run("grade", released, released / "submissions" / "absent.ipynb", "--out", results, status=2)
    assert "Grade the whole class" in refusal.output
    assert shown(results) == before
