"""Every layout gives each student one row, and a bad file spoils only its own."""

import stat
import zipfile

import pytest
from homework.grading_course import ROSTER, Course, encoded, run

from dflearn.homework.marking import NOTEBOOK_BYTES
from dflearn.homework.results.result import fingerprint
from dflearn.homework.submissions import files as submitted_files

FULL, ZERO, MISSING = ("ok", "10"), ("blank", "0"), ("missing", "")


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture(params=["folder", "zip"])
def graded(request):
    def grade(course, files):
        if request.param == "zip":
            return course.grade(source=course.zipped(files))
        for name, content in files.items():
            course.hand_in(name, content)
        return course.grade()

    return grade


def test_notebooks_and_folders_among_clutter(course, graded):
    files = {
        "a.ipynb": course.solved(),
        "b/week 1/anything.ipynb": course.solved(),
        "b/.ipynb_checkpoints/anything-checkpoint.ipynb": course.notebook(),
        "b/notes.txt": b"",
        "c.IPYNB.txt": course.notebook(),
        "d.pdf": b"%PDF",
        "e/hw.py": b"",
        ".ipynb_checkpoints/a-checkpoint.ipynb": course.notebook(),
        "__MACOSX/._a.ipynb": b"\0",
        "._a.ipynb": b"\0",
        ".DS_Store": b"\0",
        "README.txt": b"",
    }
    assert graded(course, files) == {"a": FULL, "b": FULL, "c": ZERO, "d": ("unreadable", ""), "e": ("unreadable", "")}
    assert "README.txt is not a notebook" in course.output


def test_several_notebooks_must_agree(course, graded):
    files = {
        "copies/1.ipynb": course.solved(),
        "copies/2.ipynb": course.solved() | {"metadata": {}},
        "differing/1.ipynb": course.solved(),
        "differing/2.ipynb": course.solved(dcu="3"),
        "one-broken/draft.ipynb": course.solved(dcu="3"),
        "one-broken/final.ipynb": b"{",
        "with-handout/hw.ipynb": course.notebook(),
        "with-handout/hw-Copy1.ipynb": course.solved(),
        "with-notes/hw.ipynb": course.solved(),
        "with-notes/lecture.ipynb": {"cells": []},
    }
    ambiguous = ("ambiguous", "")
    assert graded(course, files) == {
        "copies": FULL,
        "differing": ambiguous,
        "one-broken": ambiguous,
        "with-handout": FULL,
        "with-notes": FULL,
    }


def test_canvas(course, graded):
    files = {
        "doejane_1234_98765_hw (1).ipynb": course.solved(),
        "doejane_LATE_77_98766_hw-1.ipynb": course.notebook(),
        "李zoë_2345_98767_2024_10_hw.ipynb": course.solved(),
        "李zoë_2345_98768_notes.pdf": b"",
        "smithsam_3456_text.html": b"",
        "LATE_anon_Xy12z_98769_hw.ipynb": course.solved(),
    }
    assert graded(course, files) == {
        "doejane (1234)": FULL,
        "doejane (77)": ZERO,
        "李zoë (2345)": FULL,
        "smithsam (3456)": ("unreadable", ""),
        "anon_Xy12z": FULL,
    }


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
@pytest.mark.parametrize("wrapper", ["", "Course-Homework 1/"])
def test_moodle(course, graded, joint, wrapper):
    files = {
        f"{wrapper}Jane Doe_4711_assignsubmission_file{joint}hw.ipynb": course.solved(),
        f"{wrapper}Jane Doe_4711_assignsubmission_onlinetext{joint}onlinetext.html": b"",
        f"{wrapper}Zoë 李_4712_assignsubmission_file{joint}hw.ipynb": course.notebook(),
    }
    assert graded(course, files) == {"Jane Doe (4711)": FULL, "Zoë 李 (4712)": ZERO}


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("doejane_1234_1_hw.ipynb", "jdoe"),
        ("marriedjane_1234_1_hw.ipynb", "jdoe"),
        ("lab_7_1234_1_hw.ipynb", "jdoe"),
        ("doejane_1234_2345_2024_hw.ipynb", "jdoe"),
        ("jane_doe.ipynb", "jdoe"),
        ("smithsam_LATE_4567_1_hw.ipynb", "ssmith2"),
        ("Jane Doe_2345_assignsubmission_file/hw.ipynb", "jdoe"),
        ("Zoe\u0308 李_1_assignsubmission_file/hw.ipynb", "zli"),
        ("sam1@example.org.ipynb", "ssmith1"),
        ("hw_jdoe (1).ipynb", "jdoe"),
        ("jdoe/hw (1).ipynb", "jdoe"),
        ("all/jdoe.ipynb", "jdoe"),
    ],
)
def test_finding_the_student_on_the_roster(tmp_path, name, student):
    course = Course(tmp_path, roster=ROSTER)
    course.hand_in(name, course.solved(student))
    assert course.grade() == dict.fromkeys(["jdoe", "zli", "ssmith1", "ssmith2"], MISSING) | {student: FULL}


@pytest.mark.parametrize(
    "name",
    [
        "Sam Smith_9_assignsubmission_file/hw.ipynb",
        "doejane_2345_1_hw.ipynb",
        "lab_1234_3456_1_hw.ipynb",
        "lab_1234_999_1_hw.ipynb",
    ],
)
def test_a_name_that_fits_two_students_is_given_to_neither(tmp_path, name):
    course = Course(tmp_path, roster=ROSTER)
    course.hand_in(name, course.solved("ssmith1"))
    assert sorted(course.grade().values()) == [("ambiguous", ""), *[MISSING] * 4]


def test_a_zipped_folder_of_notebooks_is_a_class(course):
    files = {"week1/a.ipynb": course.solved(), "week1\\b.ipynb": course.notebook()}
    assert course.grade(source=course.zipped(files)) == {"a": FULL, "b": ZERO}


def test_bad_entries_of_an_archive_are_refused_one_by_one(course):
    link, packed = zipfile.ZipInfo("link.ipynb"), zipfile.ZipInfo("packed.ipynb")
    link.external_attr, packed.compress_type = (stat.S_IFLNK | 0o777) << 16, zipfile.ZIP_BZIP2
    outside = ["../a.ipynb", f"{course.folder}/absolute.ipynb", "C:/a.ipynb", "b/../../a.ipynb"]
    files = {
        "a.ipynb": course.solved(),
        "bomb.ipynb": b" " * 5_000_000,
        "huge.ipynb": b" " * (NOTEBOOK_BYTES + 1),
        link: b"a.ipynb",
        packed: course.solved(),
    }
    assert course.grade(source=course.zipped(files | dict.fromkeys(outside, course.solved()))) == {
        "a": FULL,
        **dict.fromkeys(["bomb", "huge"], ("oversized", "")),
        **dict.fromkeys(["link", "packed", *outside], ("refused", "")),
    }
    assert sorted(path.name for path in course.folder.iterdir()) == [
        "assigned",
        "download.zip",
        "results",
        "submissions",
    ]


def test_a_damaged_entry_spoils_only_itself(course):
    path = course.zipped({zipfile.ZipInfo("a.ipynb"): course.solved(), "b.ipynb": course.solved()})
    path.write_bytes(path.read_bytes().replace(b"{3, 6}", b"{3, 5}"))
    assert course.grade(source=path) == {"a": ("unreadable", ""), "b": FULL}


def test_links_large_files_and_empty_folders(course):
    target = course.hand_in("a.ipynb", course.solved())
    course.hand_in("huge.ipynb", encoded(course.solved()) + b" " * NOTEBOOK_BYTES)
    (course.submissions / "link.ipynb").symlink_to(target)
    (course.submissions / "folder").symlink_to(course.assigned / "instructor")
    (course.submissions / "empty").mkdir()
    refused = ("refused", "")
    assert course.grade() == {
        "a": FULL,
        "huge": ("oversized", ""),
        "link": refused,
        "folder": refused,
        "empty": MISSING,
    }


@pytest.mark.parametrize("limit", ["ARCHIVE_BYTES", "UNPACKED_BYTES", "FILES"])
def test_the_limits_on_a_whole_archive(course, monkeypatch, limit):
    monkeypatch.setattr(submitted_files, limit, 1)
    assert "limit" in course.refusal(course.zipped({"a.ipynb": course.solved(), "b.ipynb": course.solved()}))


def test_what_is_no_class_is_refused(course):
    assert "no submissions" in course.refusal()
    assert "There is no folder" in course.refusal(course.folder / "typo")
    assert "whole zip" in course.refusal(course.hand_in("cut.zip", b"PK\3\4"))
    assert not course.results.exists()
    assert (
        "of their own" in run("grade", course.assigned, course.submissions, "-o", course.submissions, status=2).output
    )


def test_results_inside_the_submissions_are_nobodys(course):
    course.hand_in("a.ipynb", course.solved())
    course.results = course.submissions / "results"
    assert course.grade() == course.grade() == {"a": FULL}


def test_a_name_never_overrules_an_id(tmp_path):
    course = Course(tmp_path, roster=ROSTER)
    course.hand_in("doejane_999_1_hw.ipynb", course.solved("jdoe"))
    grades = course.grade()
    assert (grades["jdoe"], grades["doejane (999)"]) == (MISSING, ("not-on-roster", ""))
    assert "The name fits jdoe, who has another id" in course.output


def test_a_roster_with_other_numbers_than_canvas_is_matched_by_name(tmp_path):
    course = Course(tmp_path, roster="Login,Student ID,Name\na,70001,Al Ash\nb,70002,Bo Birch\nc,70003,Cy Cedar\n")
    for student, name in (("a", "ashal_11"), ("b", "birchbo_12"), ("c", "cedarcy_13")):
        course.hand_in(f"{name}_1_hw.ipynb", course.solved(student))
    assert course.grade() == dict.fromkeys("abc", FULL)


@pytest.mark.parametrize(
    "name",
    ["Doe Jane_9_assignsubmission_file/hw.ipynb", "Mary-Jane Doe_9_assignsubmission_file/hw.ipynb", "j.doe.ipynb"],
)
def test_a_guess_at_a_name_waits_for_a_person(tmp_path, name):
    course = Course(tmp_path, roster=ROSTER)
    course.hand_in(name, course.solved("jdoe"))
    assert course.grade()["jdoe"] == ("check-name", "10")
    assert name in course.output
    assert "still to be checked" in course.page("jdoe")
    course.save_marks([row | {"mark": "10"} for row in course.marks if row["student"] == "jdoe"])
    assert course.grade()["jdoe"] == ("overridden", "10")


def test_a_namesake_who_is_not_on_the_roster_takes_nobodys_place(tmp_path):
    course = Course(tmp_path, roster=ROSTER)
    course.hand_in("Jane Doe_1_assignsubmission_file/hw.ipynb", course.notebook("jdoe"))
    course.hand_in("Jane Doe_2_assignsubmission_file/hw.ipynb", course.solved("jdoe"))
    grades = course.grade()
    assert [grades[each] for each in ("jdoe", "Jane Doe (1)", "Jane Doe (2)")] == [MISSING, *[("ambiguous", "")] * 2]


@pytest.mark.parametrize(
    ("name", "written"), [("İnce, İpek", "i\u0307ncei\u0307pek"), ("शर्मा, राम", "शर्माराम"), ("ใจดี, สมศักดิ์", "ใจดีสมศักดิ์")]
)
@pytest.mark.parametrize("id", ["77", ""])
def test_canvas_keeps_the_marks_in_a_name(tmp_path, name, written, id):
    course = Course(tmp_path, roster=f'Login,ID,Name\na,{id},"{name}"\nb,,"शर्मा, रमा"\n')
    course.hand_in(f"{written}_77_1_hw.ipynb", course.solved("a"))
    assert course.grade() == {"a": FULL, "b": MISSING}


def test_the_members_of_a_team_before_moodle_4_1(tmp_path):
    course = Course(tmp_path, roster=ROSTER)
    for student, name in (("jdoe", "Jane Doe_1"), ("zli", "Zoë 李_2")):
        course.hand_in(f"Group A-{name}_assignsubmission_file_/hw.ipynb", course.solved(student))
    assert course.grade() == {"jdoe": FULL, "zli": FULL, "ssmith1": MISSING, "ssmith2": MISSING}


@pytest.mark.parametrize("roster", ["", ROSTER], ids=["alone", "roster"])
def test_an_anonymous_download_is_named_at_once(tmp_path, roster):
    course = Course(tmp_path, roster=roster)
    course.hand_in("anon_Xy12z_1_hw.ipynb", course.solved("jdoe" if roster else ""))
    course.grade()
    assert "Turn off anonymous grading" in course.output


@pytest.mark.parametrize(
    "name", ["CAMPUS\\s2.ipynb", "CAMPUS\\s2/hw.ipynb", "CAMPUS_s2/hw.ipynb", "all/CAMPUS\\s2.ipynb"]
)
def test_a_backslash_in_an_id(tmp_path, graded, name):
    course = Course(tmp_path, roster="Login\nCAMPUS\\s2\ns2\n")
    assert graded(course, {name: course.notebook("CAMPUS_s2")}) == {"CAMPUS\\s2": ZERO, "s2": MISSING}


def test_backslashes_between_folders_in_a_zip_from_windows(course):
    (entry := zipfile.ZipInfo("jdoe\\week 1\\hw.ipynb")).create_system = 0
    assert course.grade(source=course.zipped({entry: course.solved()})) == {"jdoe": FULL}


@pytest.mark.parametrize(
    ("roster", "name", "earlier", "student"),
    [
        ("", "राम_12_3_hw.ipynb", "राम_12_3_hw", "राम (12)"),
        (ROSTER, "lab_7_1234_3_hw.ipynb", "lab (7)", "jdoe"),
    ],
    ids=["marks in a name", "group"],
)
def test_a_manual_mark_follows_a_student_whose_file_is_now_understood(tmp_path, roster, name, earlier, student):
    course = Course(tmp_path, roster=roster)
    course.hand_in(name, course.solved(student if roster else ""))
    course.results.mkdir()
    ref = f"r{fingerprint(earlier)}q{fingerprint('dcu')}a{fingerprint('')}"
    course.save_marks(
        [
            {"student": earlier, "question": "dcu", "mark": "1", "ref": ref},
            {"student": earlier, "question": "defs", "mark": "0", "ref": ""},
        ]
    )
    assert course.grade()[student][1] == "8"


@pytest.mark.parametrize(
    ("numbers", "statuses"),
    [
        ((1, 2, 3), ["ok", "ok", "ok"]),
        ((1, 2, 9), ["ok", "ok", "missing"]),
        ((7, 8, 9), ["ok", "ok", "ok"]),
        ((9,), ["check-name", "missing", "missing"]),
    ],
    ids=["this worksheet", "a namesake", "another worksheet", "either"],
)
def test_a_name_does_not_overrule_moodles_number(tmp_path, numbers, statuses):
    names = {"a": "Al Ash", "b": "Bo Birch", "c": "Cy Cedar"}
    rows = "".join(f"Participant {number},{names[id]},{id}\n" for number, id in enumerate(names, 1))
    course = Course(tmp_path, roster=f"Identifier,Full name,Username\n{rows}")
    for id, number in zip(names, numbers, strict=False):
        course.hand_in(f"{names[id]}_{number}_assignsubmission_file/hw.ipynb", course.solved(id))
    grades = course.grade()
    assert [grades[id][0] for id in names] == statuses
