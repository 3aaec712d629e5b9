"""What happens to a notebook on its way to the grader costs no marks, and no notebook stops the others."""

import json
import os
import re
import subprocess
import sys

import pytest
from homework.grading_course import BY_HAND, BY_MACHINE, PROGRAM, RIGHT, ROSTER, Course, encoded

from dflearn.homework.answers import answers_in
from dflearn.homework.key import Key
from dflearn.homework.marking import mark, read_answers
from dflearn.questions.reaching import Dcu

FULL = ("ok", "10")


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def is_answer(cell):
    return bool(answers_in("".join(cell["source"])))


def code(source):
    return {"cell_type": "code", "source": source}


def test_the_table_has_a_column_for_each_question(course):
    course.hand_in("a.ipynb", course.solved())
    course.hand_in("b.ipynb", course.solved(dcu="3", test="x=0"))
    course.grade()
    assert (course.results / "grades.csv").read_text().splitlines() == [
        "student,status,score,max_score,defs,dcu,none,test",
        "a,ok,10,10,1,2,3,4",
        "b,ok,5,10,1,1,3,0",
    ]


def test_the_untouched_handout_scores_zero_even_where_the_empty_set_is_right(course):
    assert course.grade(source=course.assigned / "student" / "hw.ipynb") == {"student": ("blank", "0")}
    assert "To look at:\n  student (blank): No question is answered" in course.output
    assert "This notebook has no answers" in course.page("student")
    assert course.rows["student"]["none"] == "0"


@pytest.mark.parametrize(
    ("first", "second", "graded"),
    [
        ("{2}", "{3, 6}", ("check-answers", "10")),
        ("{3, 6}", "{2}", ("check-answers", "8")),
        ("{3, 6}", " \n", FULL),
        ("{3, 6}", "{3, 6}", FULL),
    ],
)
def test_copied_cells_that_differ_go_to_a_person(course, first, second, graded):
    notebook = course.solved(dcu=first)
    original = next(cell for cell in notebook["cells"] if cell["id"] == "answer-dcu")
    notebook["cells"].append(original | {"source": f"%%answer dcu\n{second}"})
    course.hand_in("a.ipynb", notebook)
    course.hand_in("b.ipynb", course.solved())
    assert course.grade() == {"a": graded, "b": FULL}
    for text in (course.output, course.page("a"), course.report, str(course.marks)):
        assert ("There are 2 cells for dcu" in text) == (graded != FULL)


def test_lost_metadata_and_a_new_name_cost_nothing(course):
    course.hand_in("hw (1).ipynb", {"cells": [{"source": cell["source"]} for cell in course.solved()["cells"]]})
    assert course.grade() == {"submissions": FULL}


def fenced(cell):
    return cell | {"cell_type": "markdown", "source": f"```python\n{cell['source']}\n```"}


@pytest.mark.parametrize(
    "accident",
    [
        lambda cells: cells[::-1],
        lambda cells: [cell | {"cell_type": "markdown"} for cell in cells],
        lambda cells: [cell | {"cell_type": "raw"} for cell in cells],
        lambda cells: list(map(fenced, cells)),
        lambda cells: [cell | {"source": cell["source"].splitlines(keepends=True)} for cell in cells],
        lambda cells: [cell | {"source": cell["source"].replace("\n", "\r\n")} for cell in cells],
        lambda cells: [cell | {"source": cell["source"].replace("\n", " ")} for cell in cells],
        lambda cells: [cell | {"source": f"# mine\n\n{cell['source']}"} for cell in cells],
        lambda cells: [cell | {"source": cell["source"].replace("answer d", "Answer D")} for cell in cells],
        lambda cells: [cell | {"source": f"{cell['source']}\n# YOUR CODE HERE"} for cell in cells],
        lambda cells: [code("\n\n".join(cell["source"] for cell in cells))],
    ],
    ids="reordered markdown raw fenced lines crlf one-line comment capitals nbgrader merged".split(),
)
def test_answer_cells_survive(course, accident):
    course.hand_in("a.ipynb", {"cells": accident(list(filter(is_answer, course.solved()["cells"])))})
    assert course.grade() == {"a": FULL}


def test_a_cell_that_is_commented_out_does_not_count():
    sheet = read_answers(encoded({"cells": [code("%%answer q\n1"), code("# %%answer q\n# 2")]}))
    assert (sheet.answers, sheet.notes) == ({"q": "1"}, ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(course, encoding):
    text = json.dumps(course.solved(none="Ø"), ensure_ascii=False, indent=1).replace("\n", "\r\n")
    course.hand_in("a.ipynb", text.encode(encoding, "replace"))
    assert course.grade() == {"a": FULL}


def test_a_locale_that_is_not_utf8_gives_the_same_grades_with_no_solver_and_no_students_code(course):
    notebook = course.solved(none="∅")
    notebook["cells"].append(code("open('ran', 'w')"))
    course.hand_in("Zoë 李.ipynb", json.dumps(notebook, ensure_ascii=False, indent=1).encode("utf-8-sig"))
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = ["-X", "importtime", "-m", "dflearn", "grade", "assigned", "submissions", "--out", "results", "--release"]
    done = subprocess.run([sys.executable, *command], cwd=course.folder, env=os.environ | locale, capture_output=True)
    assert done.returncode == 0, done.stderr[-2000:]
    assert course.rows["Zoë 李"]["score"] == "10"
    assert b" z3" not in done.stderr
    assert not (course.folder / "ran").exists()


def test_a_test_that_never_ends_meets_a_named_limit(course):
    course.hand_in("a.ipynb", course.solved(test="x=-1"))
    course.hand_in("b.ipynb", course.solved())
    assert course.grade() == {"a": ("check-answers", "6"), "b": FULL}
    assert "does not end within the limit of" in course.page("a")


@pytest.mark.parametrize("answer", ["three or so", "\ud800\0", "3, " * 10_000], ids=["words", "surrogate", "long"])
def test_an_unreadable_answer_costs_only_its_question_and_is_flagged(course, answer):
    course.hand_in("a.ipynb", course.solved(dcu=answer))
    assert course.grade() == course.grade() == {"a": ("check-answers", "8")}
    assert [(row["student"], row["question"]) for row in course.marks] == [("a", "dcu")]
    assert "a (check-answers): dcu: " in course.output


def test_a_lost_or_misnamed_cell_is_flagged(course):
    notebook = course.solved()
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"] != "answer-dcu"] + [code("%%answer duc\n3")]
    course.hand_in("a.ipynb", notebook)
    assert course.grade() == {"a": ("check-answers", "8")}
    assert "No cell starts with %%answer dcu" in course.page("a")
    assert "No question is called duc" in course.page("a")


@pytest.mark.parametrize(
    "content",
    [b"", b"%PDF-1.4\0\xff", b"[]", b'{"cells": 3}', b'{"cells": [3]}', b'{"cells": [{"source": [1]}]}', b"[" * 10**5],
    ids=range(7),
)
def test_an_unreadable_notebook_has_no_score(course, content):
    course.hand_in("a.ipynb", content)
    course.hand_in("b.ipynb", encoded(course.solved())[:-200])
    course.hand_in("c.ipynb", course.solved())
    assert course.grade() == {"a": ("unreadable", ""), "b": ("unreadable", ""), "c": FULL}
    assert course.rows["a"]["dcu"] == ""


def test_another_assignment_has_no_score_although_its_questions_have_the_same_ids(course):
    course.hand_in("a.ipynb", encoded(course.solved()).replace(b": hw, variant", b": hw2, variant"))
    course.hand_in("b.ipynb", {"cells": [code("print(1)")]})
    course.hand_in("c.ipynb", encoded(course.solved()).replace(b"handout, format 1", b"handout, format 2"))
    assert course.grade() == {"a": ("wrong-assignment", ""), "b": ("wrong-assignment", ""), "c": ("unreadable", "")}


def test_free_text_waits_for_a_person_unless_it_is_blank(tmp_path):
    course = Course(tmp_path, PROGRAM + BY_MACHINE + BY_HAND)
    course.hand_in("a.ipynb", course.solved(why="It is so."))
    course.hand_in("b.ipynb", course.solved())
    assert course.grade() == {"a": ("needs-marking", ""), "b": FULL}
    assert (course.rows["a"]["test"], course.rows["a"]["why"]) == ("4", "")


def test_equal_answers_are_graded_once_and_our_own_fault_goes_to_a_person(course, monkeypatch):
    calls = []
    monkeypatch.setattr(Dcu, "assess", lambda _, answer: calls.append(answer) or 1 / 0)
    variant = next(iter(Key.load(course.assigned).variants.values()))
    for _ in range(3):
        assert [each.points for each in mark(variant, RIGHT | {"dcu": "4321"})] == [1, None, 3, 4]
    assert calls == ["4321"]


def test_the_variant_comes_from_the_roster(tmp_path):
    course = Course(tmp_path, roster=ROSTER)
    course.hand_in("JDoe.ipynb", {"cells": list(filter(is_answer, course.solved("jdoe")["cells"]))})
    course.hand_in("zli/hw.ipynb", course.solved("jdoe"))
    course.hand_in("stranger.ipynb", course.solved("ssmith1"))
    grades = course.grade()
    status, score = grades.pop("zli")
    assert status == "wrong-variant"
    assert float(score) < 10
    assert grades == {
        "jdoe": FULL,
        "ssmith1": ("missing", ""),
        "ssmith2": ("missing", ""),
        "stranger": ("not-on-roster", ""),
    }
    assert re.search(r"given to jdoe.*would give it 10\.", course.report)
    assert "jdoe" not in course.page("zli")


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "＝1"])
def test_what_looks_like_a_formula_stays_text(course, name):
    course.hand_in(f"{name}.ipynb", course.solved(dcu="=cmd|'calc'!A1"))
    assert list(course.grade()) == [f"'{name}"]
    assert (course.marks[0]["student"], course.marks[0]["answer"][:2]) == (f"'{name}", "'=")


@pytest.mark.parametrize(("offset", "place"), [(0, "above"), (1, "under")])
def test_an_answer_typed_beside_its_cell_is_no_silent_zero(course, offset, place):
    for name, answer in (("jdoe", ""), ("scribbler", RIGHT["dcu"])):
        notebook = course.solved(dcu=answer, defs="")
        at = [cell["id"] for cell in notebook["cells"]].index("answer-dcu")
        notebook["cells"].insert(at + offset, {"source": "{3, 6}"})
        course.hand_in(f"{name}.ipynb", notebook)
    assert course.grade() == {"jdoe": ("check-answers", "7"), "scribbler": ("ok", "9")}
    (row,) = course.marks
    assert row["why"].startswith(f"The cell for dcu is blank. The cell {place} it") and row["why"].endswith("{3, 6}")
    assert "This mark is still to be checked" in course.page("jdoe")
    course.save_marks([row | {"mark": "2"}])
    assert course.grade()["jdoe"] == ("ok", "9")
    assert "still to be checked" not in course.page("jdoe")


def test_a_misnamed_cell_beside_a_blank_one_is_no_silent_zero(course):
    notebook = course.solved(dcu="")
    notebook["cells"].append(code("%%answer duc\n3, 6"))
    course.hand_in("a.ipynb", notebook)
    assert course.grade() == {"a": ("check-answers", "8")}


def test_with_no_stamp_answers_that_fit_another_variant_go_to_a_person(tmp_path):
    course = Course(tmp_path, roster=ROSTER)
    for student, notebook in (("zli", course.solved("jdoe")), ("jdoe", course.solved("jdoe", defs=""))):
        course.hand_in(f"{student}.ipynb", {"cells": list(filter(is_answer, notebook["cells"]))})
    grades = course.grade()
    assert (grades["zli"][0], grades["jdoe"]) == ("check-answers", ("ok", "9"))
    assert "may answer another version" in course.page("zli")


def test_comments_and_bullets_cost_nothing(course):
    course.hand_in("jdoe.ipynb", course.solved(defs="- x\n- z", dcu="# I think\n3, 6 # not 4", test="x=1 # once"))
    assert course.grade() == {"jdoe": ("ok", "10")}


def test_a_test_that_cannot_be_read_goes_to_a_person(tmp_path):
    course = Course(tmp_path, PROGRAM + BY_MACHINE + '[[questions]]\nid = "s"\nkind = "suite"\ncriterion = "all-nodes"')
    course.hand_in("jdoe.ipynb", course.solved(test="x is 1", s="x=0\nx is 3"))
    assert course.grade()["jdoe"][0] == "check-answers"
    assert [row["question"] for row in course.marks] == ["test", "s"]
    assert 0 < float(course.rows["jdoe"]["s"]) < 1
