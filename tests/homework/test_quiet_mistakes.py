"""No file takes another's place, and no answer loses marks, unless that is right or a person is told."""

import pytest
from homework.grading_course import BY_MACHINE, PROGRAM, ROSTER, Course, encoded, run

CHOICE = '[[questions]]\nid = "pick"\nkind = "choice"\nask = "Larger?"\noptions = ["one", "two"]\ncorrect = "B"\n'
QUERY = '[[questions]]\nid = "pick"\nkind = "query"\nask = "Larger?"\nmodel = "cover @6"\n'


def late(course, name, notebook):
    (path := course.folder / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded(notebook))
    return path


def assign(course, text, *options, status=0):
    (file := course.folder / "hw.toml").write_text(text)
    return run("assign", file, "--out", course.assigned, *options, status=status).output


@pytest.mark.parametrize("name", ["doe_1234_5_hw.ipynb", "doe_LATE_1234_6_hw.ipynb"])
def test_a_superseded_file_does_not_come_back(tmp_path, name):
    course = Course(tmp_path)
    first = course.hand_in("doe_1234_5_hw.ipynb", course.solved(test=""))
    course.grade()
    course.grade(source=late(course, name, course.solved()))
    for _ in range(2):
        assert course.grade() == {"doe (1234)": ("ok", "10")}
        assert "a later file" in course.output
    first.rename(first.with_name("doe_1234_5_again.ipynb"))
    assert course.grade() == {"doe (1234)": ("ok", "6")}


def test_the_name_of_the_handout_is_nobodys(tmp_path):
    course = Course(tmp_path)
    alice = late(course, "alice/hw.ipynb", course.solved())
    course.grade(source=alice.parent)
    course.grade(source=late(course, "bob/hw.ipynb", course.solved(test="")))
    assert course.grade(source=alice) == {"alice": ("ok", "10"), "bob": ("ok", "6")}
    assert course.grade(source=late(course, "alice/hw.ipynb", course.solved(dcu="")))["alice"] == ("ambiguous", "")


@pytest.mark.parametrize(("number", "status"), [(1, "ok"), (2345, "ok"), (999, "check-name"), (1234, "check-name")])
def test_a_long_number_after_a_name_is_an_id(tmp_path, number, status):
    course = Course(tmp_path, roster=ROSTER)
    course.hand_in(f"Zoë 李 ({number}).ipynb", course.solved("zli"))
    assert course.grade()["zli"][0] == status


def test_a_newcomer_does_not_get_the_marks_of_a_namesake_who_left(tmp_path):
    course = Course(tmp_path, roster=(roster := "login,name\njs1,John Smith\nann,Ann Lee\n"))
    course.hand_in("smithjohn_111_5_hw.ipynb", course.solved("js1"))
    assert course.grade()["js1"] == ("ok", "10")
    (file := tmp_path / "new.csv").write_text(roster.replace("js1", "js2"))
    assign(course, PROGRAM + BY_MACHINE, "--roster", file)
    assert course.grade()["js2"][0] in ("check-name", "wrong-variant")


@pytest.mark.parametrize(("question", "old", "new"), [(CHOICE, '"B"', '"A"'), (QUERY, "@6", "@10")])
def test_new_words_with_a_new_key_outdate_a_handout(tmp_path, question, old, new):
    course = Course(tmp_path, text := PROGRAM + question)
    course.hand_in("a.ipynb", course.notebook(pick="B" if question == CHOICE else "cover @6"))
    assert "stays valid" in assign(course, text.replace(old, new))
    assign(course, text)
    changed = text.replace(old, new).replace("Larger", "Smaller")
    assert "new words and a new key" in assign(course, changed, status=2)
    assign(course, changed, "--force")
    course.hand_in("b.ipynb", course.notebook(pick="A" if question == CHOICE else "cover @10"))
    assert "stays valid" in assign(course, changed)
    assert course.grade() == {"a": ("outdated", ""), "b": ("ok", "1")}
    assert course.grade("--grade-outdated")["a"][0] == "check-answers"


@pytest.mark.parametrize(("more", "status"), [("6", "check-answers"), ("print('done')", "ok")])
def test_an_answer_that_goes_on_in_the_next_cell_goes_to_a_person(tmp_path, more, status):
    course = Course(tmp_path)
    cells = (notebook := course.solved(dcu="3"))["cells"]
    at = next(index for index, cell in enumerate(cells) if cell["source"] == "%%answer dcu\n3")
    cells.insert(at + 1, {"cell_type": "code", "source": more})
    course.hand_in("a.ipynb", notebook)
    assert course.grade()["a"][0] == status
