"""Class lists as they are really saved, and a handout for each student."""

import pytest
from homework.authoring import EXERCISES, contents, dflearn

from dflearn.errors import DflearnError
from dflearn.homework.assignment.roster import read_roster
from dflearn.homework.key import Key
from dflearn.homework.marking import mark, read_answers

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (4711)
,,,,,Manual Posting
    Points Possible,,,,,10
"Doe, Jane",1234,S1,jdoe,A,
"李, Zoë",1235,,zli,A,
"Student, Test",9,,0a1b2c,A,
"""
MOODLE = "Identifier,Full name,Email address,Status,Grade\nParticipant 47,Jane Doe,jdoe@example.org,Submitted,\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "class.csv").write_text(text, encoding=encoding, newline="\r\n")
        return [(student.id, student.name, *student.aliases) for student in read_roster(tmp_path / "class.csv")]

    return read


def test_ids_saved_as_decimals(read):
    assert read("id,name\n1234.0,Jane\n12.05,Zoë\n") == [("1234", "Jane", "Jane"), ("12.05", "Zoë", "Zoë")]


def test_canvas(read):
    assert read(CANVAS) == [("jdoe", "Doe, Jane", "1234", "S1", "Doe, Jane"), ("zli", "李, Zoë", "1235", "李, Zoë")]


def test_moodle(read):
    assert read(MOODLE, "utf-8-sig") == [("jdoe@example.org", "Jane Doe", "Participant 47", "Jane Doe")]


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")])
def test_a_spreadsheet(read, separator, encoding):
    text = "Class list,,\n,,\nFirst name,Surname, Student ID \nZoë,Roe,007\n,,\n---,---,---\n".replace(",", separator)
    assert read(text, encoding) == [("007", "Zoë Roe", "Zoë Roe")]


def test_quotes_that_swallow_nobody(read):
    assert read('id,name,note\na,"Roe, A" ,\nb,Bo,"two\nlines"\n') == [("a", "Roe, A", "Roe, A"), ("b", "Bo", "Bo")]


def test_a_shared_name_is_no_alias(read):
    assert read("id,name\n1,Jo Doe\n2,jo doe\n") == [("1", "Jo Doe"), ("2", "jo doe")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header row"),
        ("jdoe\nzli\n", "needs a header row"),
        ("id\n", "lists no students"),
        ("id,name\na,A\nA,B\n", "line 3: 'A' is on line 2 already"),
        ("id,name\na,A\n,B\n", "line 3: This student has no id"),
        ('id,name\na,A\nb,"Roe, B\nc,C\n', "line 3: The quotes do not pair up"),
        ('id;name\na;"Roe, A\nb;"Roe, B"\n', "line 2: The quotes do not pair up"),
        ("id\n1.23457E+11\n", "line 2: A spreadsheet has rounded"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(DflearnError, match=message):
        read(text)


def test_each_student_gets_a_handout_of_their_variant(tmp_path):
    (roster := tmp_path / "class.csv").write_text("id\njdoe\nZoë 李\n../up\na/b\na:b\nCON\n", encoding="utf-8")
    command = ("assign", EXERCISES / "homework1.toml", "--out", out := tmp_path / "out", "--roster", roster)
    dflearn(*command, "--variants", 3)
    key, folders = Key.load(out), ["jdoe", "Zoë 李", "_up", "a_b", "a_b_", "_CON"]
    assert len(key.variants) > 1
    assert set(contents(out / "student")) == {f"{folder}/homework1.ipynb" for folder in folders}
    for student, folder in zip(key.students, folders, strict=True):
        assert (
            read_answers((out / "student" / folder / "homework1.ipynb").read_bytes()).stamp.variant == student.variant
        )
    for id in key.variants:
        answers = read_answers((out / "instructor" / f"homework1-{id}.ipynb").read_bytes()).answers
        for other in key.variants.values():
            assert (sum(each.points for each in mark(other, answers)) == key.max_score) == (other.id == id)

    before = contents(out)
    roster.write_text("id\nlate\njdoe\n")
    dflearn(*command, "--variants", 3)
    assert {path.name for path in (out / "student").iterdir()} == {"late", "jdoe"}
    assert contents(out)["student/jdoe/homework1.ipynb"] == before["student/jdoe/homework1.ipynb"]


def test_canvas_with_names_in_two_columns(read):
    text = "LastName,FirstName,ID,SIS Login ID\n    Points Possible,,,\nDoe,Jane,12,jdoe\nStudent,Test,9,0a\n"
    assert read(text) == [("jdoe", "Jane Doe", "12", "Jane Doe")]


@pytest.mark.parametrize(
    ("header", "row", "aliases"),
    [
        ("ID,Vollständiger Name,E-Mail-Adresse,Status", "Teilnehmer/in47,Zoë 李,{},Abgegeben", ["Teilnehmer/in47"]),
        ("Identifiant;Nom complet;Adresse de courriel", "Participant 47;Zoë 李;{}", ["Participant 47"]),
        ("ID,氏名,メールアドレス", "参加者47,Zoë 李,{}", ["参加者47"]),
        ("Vorname,Nachname,E-Mail-Adresse,Gruppen", "Zoë,李,{},Gruppe A", []),
    ],
)
def test_moodle_in_another_language(read, header, row, aliases):
    assert read(f"{header}\n{row.format('z@example.org')}\n") == [("z@example.org", "Zoë 李", *aliases, "Zoë 李")]


def test_what_many_share_is_no_name(read):
    text = "id,tutor,email\ns1,Al Ash,a@example.org\ns2,Al Ash,b@example.org\n"
    assert read(text) == [("s1", "", "a@example.org"), ("s2", "", "b@example.org")]


def test_a_list_with_no_header_loses_nobody(read):
    with pytest.raises(DflearnError, match="needs a header row"):
        read("Al Ash,a@example.org\nBo Birch,b@example.org\n")
