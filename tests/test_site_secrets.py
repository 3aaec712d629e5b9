"""Nothing of an instructor's reaches a site, wherever it lies and whatever it is called."""

import bz2
import gzip
import json
import lzma
import shutil
from pathlib import Path

import nbformat
import pytest
from homework.authoring import FORMAT1
from homework.grading_course import BY_HAND, BY_MACHINE, MARKER, PROGRAM, ROSTER, Course, run
from nbconvert import get_exporter
from nbformat.v4 import new_markdown_cell, new_notebook

from dflearn.homework.private import Secret, Secrets
from dflearn.site import notebooks

PAGES = {"index.html", "lesson.html", "lesson.slides.html"}
HANDOUT = {"assigned/student/hw.html", "assigned/student/hw.slides.html"}
SECRETS = [
    *(
        "hw.toml",
        "assigned/instructor/key.json",
        "assigned/instructor/hw.ipynb",
        "exam/key.html",
        "submissions/a.ipynb",
    ),
    *("source.ipynb", "autograder.zip", "packed.tar.gz", "upload.csv", "results/feedback/a.html"),
    *(f"results/{name}" for name in ("grades.csv", "marks.csv", "report.html", "results.json", "submissions.json")),
]
RELEASED = [
    *("kinds.toml", "instructor/key.json", "nbgrader.ipynb", "student/zli/kinds.ipynb", "results/feedback/zli.html"),
    *(f"results/{name}" for name in ("grades.csv", "marks.csv", "report.html", "results.json")),
]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """What every command writes, in one folder."""
    course = Course(folder := tmp_path_factory.mktemp("written"), text := PROGRAM + BY_MACHINE + BY_HAND)
    (folder / "hw.toml").write_text(text)
    course.hand_in("a.ipynb", course.solved())
    course.grade("--release")
    run("exam", folder / "hw.toml", "--out", folder / "exam")
    run("export", "nbgrader", course.assigned, "-o", folder / "source.ipynb")
    run("export", "gradescope", course.assigned, "-o", folder / "autograder.zip")
    (export := tmp_path_factory.mktemp("lms") / "export.csv").write_text(
        "Student,ID,SIS Login ID,Section,Homework 1 (7)\nA,1,a,S,\n"
    )
    run("gradebook", course.results, export, "-o", folder / "upload.csv")
    shutil.make_archive(str(folder / "packed"), "gztar", course.assigned)
    return folder


@pytest.fixture(autouse=True)
def in_a_new_folder_with_no_kernel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(notebooks, "run", lambda *_: None)
    Path("mine").mkdir()


def published(*links, options=()):
    cell = new_markdown_cell(" ".join(f"[link]({link})" for link in links))
    nbformat.write(new_notebook(cells=[cell]), "mine/lesson.ipynb")
    run("site", "out", "--notebooks", "mine", *options)
    return {path.relative_to("out").as_posix() for path in Path("out").rglob("[!.]*") if path.is_file()}


def test_the_output_of_every_command_is_left_out_though_linked(written):
    shutil.copytree(written, "mine", dirs_exist_ok=True)
    Path("mine/assigned/instructor/notes.md").write_text("Mine")
    assert published(*SECRETS, "assigned/instructor/notes.md") == PAGES | HANDOUT
    assert not [path for path in Path("out").rglob("*.html") if MARKER in path.read_text("utf-8")]


def test_an_instructors_site_adds_the_assignments_and_no_more(written):
    shutil.copytree(written, "mine", dirs_exist_ok=True)
    assert published(*SECRETS, options=["--instructor"]) == PAGES | HANDOUT | {"hw.toml"}
    assert published(*SECRETS) == PAGES | HANDOUT


@pytest.mark.parametrize(
    "name", [*SECRETS, *(FORMAT1 / "kinds" / name for name in RELEASED)], ids=lambda it: Path(it).name
)
def test_a_copy_under_another_name_is_left_out(written, name):
    copies = ["copy.txt", "copy.md", "copy.ipynb"]
    for copy in copies:
        shutil.copy(written / name, Path("mine", copy))
    if Path(name).suffix not in (".zip", ".gz"):
        Path("mine/saved.txt").write_text((written / name).read_text("utf-8-sig"), "utf-16", newline="\r\n")
    assert published(*copies, "saved.txt") == PAGES


def test_files_that_an_editor_or_a_spreadsheet_saved_are_left_out(written):
    Path("mine/hw.txt").write_text((written / "hw.toml").read_text(), newline="\r")
    Path("mine/marks.txt").write_text("Homework 1\n\n" + (written / "results/grades.csv").read_text().replace(",", ";"))
    assert published("hw.txt", "marks.txt") == PAGES


def test_a_solved_notebook_with_its_title_and_setup_cut_out_is_left_out(written):
    notebook = json.loads((written / "assigned/instructor/hw.ipynb").read_bytes())
    Path("mine/rest.ipynb").write_text(json.dumps(notebook | {"cells": notebook["cells"][2:]}))
    assert published() == PAGES


def test_a_renamed_instructors_folder_and_a_link_into_one_are_left_out(written):
    shutil.copytree(written / "assigned", "elsewhere")
    Path("elsewhere/instructor/notes.txt").write_text("Mine")
    shutil.copytree("elsewhere/instructor", "mine/renamed")
    Path("mine/link.txt").symlink_to(Path("elsewhere/instructor/notes.txt").absolute())
    assert published("renamed/notes.txt", "link.txt") == PAGES


@pytest.mark.parametrize("inner", ["", "deeper"])
def test_notebooks_within_an_instructors_folder_are_refused(written, inner):
    shutil.copytree(written / "assigned", "hw")
    (source := Path("hw/instructor", inner)).mkdir(exist_ok=True)
    nbformat.write(new_notebook(), source / "notes.ipynb")
    assert "in an instructor's folder" in run("site", "out", "--notebooks", source, status=2).output
    assert not Path("out").exists()


def test_a_rosters_handouts_are_not_published(tmp_path):
    refusal = run("site", "out", "--notebooks", Course(tmp_path, roster=ROSTER).assigned, status=2)
    assert "no notebook" in refusal.output
    assert not Path("out").exists()


def test_a_faulty_version_is_left_out_but_not_the_program():
    Path("mine/hw.toml").write_text('[programs.p]\nfile = "right.c"\n[[questions]]\nfiles = ["wrong.c"]\n')
    Path("mine/right.c").write_text("int f(int x) { return x; }")
    for name in ("wrong.c", "copy.c"):
        Path("mine", name).write_text("int f(int x) { return 0; }")
    assert published("right.c", "wrong.c", "copy.c") == PAGES | {"right.c"}


def test_files_that_only_look_alike_are_published():
    files = {
        "instructor/hours.txt": "Mondays",
        "key.json": '{"format": "major"}',
        "pyproject.toml": '[project]\nname = "mine"',
        "tests.csv": "student,score\n1,2",
    }
    Path("mine/instructor").mkdir()
    for name, text in files.items():
        Path("mine", name).write_text(text)
    assert published(*files) == PAGES | files.keys()


@pytest.mark.parametrize("options", [[], ["--instructor"]])
def test_the_courses_site_has_the_assignments_only_for_an_instructor(monkeypatch, options):
    read_all = notebooks.read_all
    monkeypatch.setattr(notebooks, "read_all", lambda *given: dict(list(read_all(*given).items())[:1]))
    run("site", "out", *options)
    assert bool(list(Path("out").rglob("*.toml"))) == bool(options)
    assert ('href="exercises/homework5.toml"' in Path("out/index.html").read_text("utf-8")) == bool(options)


@pytest.mark.parametrize(
    "table",
    [
        "LastName,FirstName,ID,Section,Homework 1 (47)\nDoe,Jane,111,A,1\n",
        "First name,Last name,Assignment: Homework 1 (Real)\nJane,Doe,1\n",
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung\nTeilnehmer/in4711,Jane Doe,jdoe@example.org,Ja,1\n",
    ],
)
def test_every_gradebook_is_private(table):
    (path := Path("mine/table.csv")).write_text(table, "utf-8")
    assert Secrets(Path("mine")).of(path) == Secret.RESULTS


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_a_compressed_key_is_private(written, compress):
    (path := Path("mine/packed")).write_bytes(compress((written / "assigned/instructor/key.json").read_bytes()))
    assert Secrets(Path("mine")).of(path) == Secret.KEY


@pytest.mark.parametrize("exporter", ["html", "python", "script", "markdown"])
def test_a_converted_notebook_is_private_if_it_has_answers(written, exporter):
    for name, secret in [("submissions/a.ipynb", Secret.ANSWERS), ("assigned/student/hw.ipynb", None)]:
        (path := Path("mine/converted")).write_text(
            get_exporter(exporter)().from_filename(str(written / name))[0], "utf-8"
        )
        assert Secrets(Path("mine")).of(path) == secret
