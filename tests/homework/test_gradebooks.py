"""Scores reach the right row of the instructor's own export, and the upload changes nothing else."""

import pytest
from homework.grading_course import ROSTER, Course, run

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),Homework 1 (4711),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Doe, Jane",1234,007,jdoe,=A,4.50,{},90.00
"李, Zoë",2345,008,zli,B,,{},
"Smith, Sam",3456,009,ssmith1,B,EX,{},
"Smith, Sam",4567,010,ssmith2,B,0.00,{},
"Student, Test",9999,,abc,B,,,
"""
UPLOAD = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (4711)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Doe, Jane",1234,007,jdoe,=A,{}
"李, Zoë",2345,008,zli,B,{}
"Smith, Sam",3456,009,ssmith1,B,{}
"Smith, Sam",4567,010,ssmith2,B,{}
"Student, Test",9999,,abc,B,
"""
MOODLE_GRADEBOOK = """\
First name,Last name,ID number,Email address,Quiz: Q (Real),Assignment: Homework 1 (Real),Homework 1 (Letter)
Jane,Doe,,jane@example.org,4.50,{},-
Zoë,李,,zoe@example.org,-,{},-
Sam,Smith,,sam1@example.org,-,{},-
Sam,Smith,,sam2@example.org,-,{},-
"""
MOODLE = """\ufeff\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 11,Jane Doe,jane@example.org,Submitted,{},10.00,-,"Well, ""yes""\nand no"
Participant 12,Zoë 李,zoe@example.org,Submitted,{},10.00,"Monday, 4 January 2027, 9:00 AM",
Participant 13,Sam Smith,sam1@example.org,No submission,{},10.00,-,
Participant 14,Sam Smith,sam2@example.org,Submitted,{},10.00,-,
"""
EMPTY = ("",) * 4


def filled(course, export, *options, status=0):
    (path := course.folder / "export.csv").write_bytes(export.encode())
    out = course.folder / "filled.csv"
    course.output = run("gradebook", course.results, path, "--out", out, *options, status=status).output
    assert path.read_bytes() == export.encode()
    return out.read_bytes().decode() if out.exists() else None


def graded(folder, names):
    """The students get 10, 0, no score and 9."""
    course = Course(folder)
    for name, content in zip(names, [course.solved(), course.notebook(), b"", course.solved(dcu="3")], strict=True):
        course.hand_in(name, content)
    course.grade()
    return course


@pytest.fixture
def canvas(tmp_path):
    names = ["doejane_1234", "李zoë_2345", "smithsam_3456", "smithsam_4567"]
    return graded(tmp_path, [f"{name}_1_hw.ipynb" for name in names])


@pytest.fixture
def moodle(tmp_path):
    names = ["Jane Doe_11", "Zoë 李_12", "Sam Smith_13", "Sam Smith_14"]
    return graded(tmp_path, [f"{name}_assignsubmission_file/hw.ipynb" for name in names])


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("kept", ["", "7.50"])
def test_canvas(canvas, line_end, kept):
    export = CANVAS.replace("\n", line_end)
    assert filled(canvas, export.format("3", "", kept, "")) == UPLOAD.replace("\n", line_end).format(10, 0, kept, 9)
    assert "smithsam (3456) is unreadable, so their cell is left as it is" in canvas.output
    assert "doejane (1234) had 3 in the gradebook, and now has 10" in canvas.output


def test_moodle(moodle):
    assert filled(moodle, MOODLE.format(*EMPTY)) == MOODLE.format(10, 0, "", 9)


def test_a_translated_worksheet_with_decimal_commas(moodle):
    export = 'ID,Vollständiger Name,Bewertung,Bestwertung\nTeilnehmer/in14,Sam Smith,{},"5,00"\n'
    assert filled(moodle, export.format(""), status=2) is None
    assert filled(moodle, export.format(""), "--column", "Bewertung", "--scale") == export.format('"4,5"')


def test_a_participants_number_is_not_enough_under_another_name(moodle):
    export = MOODLE.replace("Jane Doe,jane", "Someone Else,else")
    assert filled(moodle, export.format(*EMPTY)) == export.format("", 0, "", 9)
    assert "Jane Doe (11) could not be matched" in moodle.output
    assert "Someone Else (11) is in the gradebook, and has no result" in moodle.output


def test_namesakes_are_not_guessed(moodle):
    assert filled(moodle, CANVAS.format(*EMPTY)) == UPLOAD.format(10, 0, "", "")
    assert "Sam Smith (14) could not be matched: 2 rows" in moodle.output


def test_two_submissions_for_one_row_fill_neither(tmp_path):
    course = graded(tmp_path, ["jdoe.ipynb", "Jane Doe.ipynb", "zli.ipynb", "ssmith2.ipynb"])
    assert filled(course, CANVAS.format(*EMPTY)) == UPLOAD.format("", "", "", 9)


@pytest.mark.parametrize("export", [UPLOAD, MOODLE, MOODLE_GRADEBOOK], ids=["canvas", "worksheet", "moodle"])
def test_a_roster_links_students_to_rows_and_anothers_variant_is_held_back(tmp_path, export):
    course = Course(tmp_path, roster=ROSTER)
    for student, owner in (("jdoe", "jdoe"), ("zli", "jdoe"), ("ssmith2", "ssmith2")):
        course.hand_in(f"{student}.ipynb", course.solved(owner))
    course.grade()
    assert filled(course, export.format(*EMPTY)) == export.format(10, "", "", 10)


def test_an_excused_student_stays_excused(canvas):
    assert filled(canvas, CANVAS.format("EX", "", "", "")) == UPLOAD.format("EX", 0, "", 9)


def test_other_points_need_scaling(canvas):
    export = CANVAS.replace("10.00", "100.00")
    assert filled(canvas, export.format(*EMPTY), status=2) is None
    assert "out of 100" in canvas.output
    assert filled(canvas, export.format(*EMPTY), "--scale") == UPLOAD.replace("10.00", "100.00").format(100, 0, "", 90)


def test_the_column_is_never_guessed(canvas):
    export = CANVAS.replace("Homework 1", "Homework 11")
    assert filled(canvas, export.format(*EMPTY), status=2) is None
    assert "Choose one with --column: Quiz (1); Homework 11 (4711)." in canvas.output
    assert filled(canvas, export.format(*EMPTY), "--column", "homework 11") == UPLOAD.replace(
        "Homework 1", "Homework 11"
    ).format(10, 0, "", 9)


def test_marks_that_have_not_been_graded_in_are_not_left_out(canvas):
    canvas.save_marks([row | {"mark": "5"} for row in canvas.marks])
    assert filled(canvas, CANVAS.format(*EMPTY), status=2) is None
    canvas.grade()
    assert filled(canvas, CANVAS.format(*EMPTY)) == UPLOAD.format(10, 0, 5, 9)


@pytest.mark.parametrize("export", ["", "a,b\n1,2\n", "Student,ID,Section,Homework 1\nOther,1,A,\n"])
def test_an_export_that_nobody_fits_writes_nothing(canvas, export):
    assert filled(canvas, export, status=2) is None


def test_a_score_that_is_still_to_be_checked_is_held_back(canvas):
    canvas.hand_in("doejane_1234_1_hw.ipynb", canvas.solved(dcu="three"))
    canvas.grade()
    assert filled(canvas, UPLOAD.format(*EMPTY)) == UPLOAD.format("", 0, "", 9)
    assert "doejane (1234) is check-answers" in canvas.output
    assert "李zoë (2345) was filled in, but is blank" in canvas.output
    assert filled(canvas, UPLOAD.format(*EMPTY), "--unchecked") == UPLOAD.format(8, 0, "", 9)
    assert "doejane (1234) was filled in, but is check-answers" in canvas.output


def test_a_groups_number_is_not_taken_for_a_students(tmp_path):
    names = ["lab_1234_2345_1_hw", "lab_3456_77_1_hw", "smithsam_3456_1_hw", "lab_8_4567_1_hw"]
    course = graded(tmp_path, [f"{name}.ipynb" for name in names])
    assert filled(course, UPLOAD.format(*EMPTY)) == UPLOAD.format("", "", "", 9)
    assert "may mean Doe, Jane (1234) or 李, Zoë (2345)" in course.output


@pytest.mark.parametrize("export", [UPLOAD, MOODLE, MOODLE_GRADEBOOK], ids=["canvas", "worksheet", "moodle"])
def test_a_namesakes_row_is_not_filled(tmp_path, export):
    course = Course(tmp_path, roster=ROSTER)
    for student in ("jdoe", "zli"):
        course.hand_in(f"{student}.ipynb", course.solved(student))
    course.grade()
    export = export.replace("1234,007,jdoe", "999,,jdoe2").replace("jane@", "other@")
    assert filled(course, export.format(*EMPTY)) == export.format("", 10, "", "")
    assert "but the ids differ" in course.output


def test_a_guess_at_a_name_is_not_filled(tmp_path):
    course = graded(tmp_path, ["Doe Jane.ipynb", "Zoë 李.ipynb", "x.ipynb", "sam2.ipynb"])
    assert filled(course, MOODLE.format(*EMPTY)) == MOODLE.format("", 0, "", 9)


def test_an_anonymous_download_is_refused_with_the_way_out(tmp_path):
    course = graded(tmp_path, [f"anon_Xy12{letter}_1_hw.ipynb" for letter in "abcd"])
    assert filled(course, UPLOAD.format(*EMPTY), status=2) is None
    assert "Turn off anonymous grading" in course.output


def test_teams_before_moodle_4_1_match_by_the_participants_number(tmp_path):
    names = ["A-Jane Doe_11", "A-Zoë 李_12", "B-1-Sam Smith_13", "B-1-Sam Smith_14"]
    course = graded(tmp_path, [f"Group {name}_assignsubmission_file_/hw.ipynb" for name in names])
    assert filled(course, MOODLE.format(*EMPTY)) == MOODLE.format(10, 0, "", 9)


def test_a_regrade_in_moodle_needs_its_option(moodle):
    for old in ("", "3.00"):
        filled(moodle, MOODLE.format(old, "", "", ""))
        assert ("Allow updating records" in moodle.output) == bool(old)


@pytest.mark.parametrize("header", ["Identifier,Full name,Grade,Scale", "ID,Vollständiger Name,Grade,Skala"])
def test_a_scale_is_refused(moodle, header):
    assert filled(moodle, f'{header}\nParticipant 11,Jane Doe,,"Fail\nPass"\n', status=2) is None
    assert "graded on a scale" in moodle.output


def test_moodles_ordinary_gradebook(moodle):
    assert filled(moodle, MOODLE_GRADEBOOK.format(*"----")) == MOODLE_GRADEBOOK.format(10, 0, "-", "-")
    assert "The scores are out of 10" in moodle.output
    assert "had -" not in moodle.output
    filled(moodle, MOODLE_GRADEBOOK.format(*"----"), "--column", "Homework 1 (Letter)", status=2)
    assert "does not hold points" in moodle.output


def test_moodles_ordinary_gradebook_in_another_language(moodle):
    export = "Vorname,Nachname,E-Mail-Adresse,Aufgabe: HA (Punkte)\nJane,Doe,jane@example.org,{}\n"
    assert filled(moodle, export.format("-"), "--column", "Aufgabe: HA (Punkte)") == export.format(10)
