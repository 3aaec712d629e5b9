"""The real nbgrader releases the exported notebook, and grades it as dflearn does."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from browser.lab_server import private_environment
from homework.authoring import FORMAT1, PARTLY, PARTLY_POINTS, SMALL, answered, assign, dflearn
from nbgrader.api import Gradebook

from dflearn import DflearnError

MARKERS = "### BEGIN SOLUTION, BEGIN HIDDEN TESTS, BEGIN MARK SCHEME"
SOLVED = {"uses": "5, 4", "edges": "(1,2) (1,3)", "tests": "a=9, b=0", "pick": "b"}
NOISY = "import sys, warnings\nwarnings.simplefilter('always')\nprint('noise', file=sys.stderr)\npoints = 0\n1 / 0"


def nbgrader(course, *arguments, status=0):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    # nbgrader looks for alembic on the PATH.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = private_environment(course / "home") | {"PATH": path}
    done = subprocess.run(command, cwd=course, env=environment, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assign(folder, SMALL.replace("five.", f"five. {MARKERS}").replace("input(a, b)", f"input(a, b) // {MARKERS}"))
    dflearn("export", "nbgrader", folder / "out", "-o", folder / "exported/hw/small.ipynb")
    (folder / "exported").rename(folder / "source")
    nbgrader(folder, "generate_assignment", "hw")
    return folder


def test_the_release_holds_no_key(course):
    release = (course / "release/hw/small.ipynb").read_text("utf-8")
    assert "Answer all five." in release
    for secret in ("HIDDEN-", "{4, 5}", "[4, 5]", "nbgrader_scoring", "points(", "### KEY", "'key'", "'example'"):
        assert secret not in release


def test_the_same_partial_credit_and_feedback_with_no_key(course):
    students = {"untouched": {}, "partly": PARTLY | {"pick": "both?"}, "solved": SOLVED}
    for name, answers in students.items():
        notebook = json.loads(answered(course / "release/hw/small.ipynb", answers))
        noise = {
            "cell_type": "code",
            "id": "x",
            "metadata": {},
            "source": NOISY,
            "outputs": [],
            "execution_count": None,
        }
        notebook["cells"].insert(3, noise)
        (folder := course / "submitted" / name / "hw").mkdir(parents=True)
        (folder / "small.ipynb").write_text(json.dumps(notebook))
    nbgrader(course, "autograde", "hw")

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        grades = {name: book.find_submission_notebook("small", "hw", name).grades for name in students}
        scores = {name: {g.name.partition("-")[2]: g.auto_score for g in each} for name, each in grades.items()}
        assert book.find_assignment("hw").max_score == 9.25
    assert scores["untouched"] == dict.fromkeys(PARTLY, 0)
    assert scores["partly"] == PARTLY_POINTS
    assert scores["solved"] == {"uses": 2, "edges": 1, "tests": 2.25, "pick": 1, "why": 0}

    nbgrader(course, "generate_feedback", "hw")
    packages = re.findall(r"### KEY \S+ ([\w+/=]+)", (course / "source/hw/small.ipynb").read_text("utf-8"))
    assert len(packages) == 4
    assert [path.name for path in (course / "feedback/partly/hw").iterdir()] == ["small.html"]
    page = (course / "feedback/partly/hw/small.html").read_text("utf-8")
    assert "A person should check this mark" in page
    assert not any(secret in page for secret in ("HIDDEN-", *(package[:24] for package in packages)))


def test_a_handout_of_another_edition_is_not_marked(course, tmp_path):
    assign(tmp_path, SMALL.replace("b > 10", "b > 11"))
    dflearn("export", "nbgrader", tmp_path / "out", "-o", tmp_path / "source/hw/small.ipynb")
    nbgrader(tmp_path, "generate_assignment", "hw")
    (folder := tmp_path / "submitted/early/hw").mkdir(parents=True)
    (folder / "small.ipynb").write_bytes(answered(course / "release/hw/small.ipynb", SOLVED))
    assert "Cell 'edition-" in nbgrader(tmp_path, "autograde", "hw", status=1)
    assert not (tmp_path / "autograded/early/hw/small.ipynb").exists()


def test_exporting_the_same_edition_again_keeps_the_ids_that_were_released(tmp_path):
    def ids(path):
        return [cell["metadata"]["nbgrader"]["grade_id"] for cell in json.loads(path.read_bytes())["cells"]]

    released = FORMAT1 / "lines/nbgrader.ipynb"
    dflearn("export", "nbgrader", released.parent, "-o", path := shutil.copy(released, tmp_path), "--force")
    assert ids(Path(path)) == ids(released)


@pytest.mark.parametrize("options", [[], ["--embed-keys"]])
def test_only_embedded_keys_score_with_no_source_notebook(course, tmp_path, monkeypatch, options):
    dflearn("export", "nbgrader", course / "out", "-o", path := tmp_path / "small.ipynb", *options)
    test = next("".join(each["source"]) for each in json.loads(path.read_bytes())["cells"] if each["id"] == "test-uses")
    monkeypatch.setattr("dflearn.homework.exports.nbgrader_scoring.last_answer", SOLVED.get)
    path.unlink()
    exec(test.splitlines()[2], names := {})
    if options:
        assert eval(test.splitlines()[3], names) == 2
    else:
        with pytest.raises(DflearnError, match="--embed-keys"):
            eval(test.splitlines()[3], names)


def test_an_export_is_not_written_among_the_handouts(course):
    for tool, name in (("nbgrader", "key.ipynb"), ("gradescope", "key.zip")):
        assert (
            "for students"
            in dflearn("export", tool, course / "out", "-o", course / "out/student" / name, status=2).output
        )


def test_another_notebook_is_not_overwritten(course, tmp_path):
    (mine := tmp_path / "mine.ipynb").write_text("{}")
    assert "--force" in dflearn("export", "nbgrader", course / "out", "-o", mine, status=2).output
    assert mine.read_text() == "{}"
    assert (
        "no variant 'Z'" in dflearn("export", "nbgrader", course / "out", "-o", mine, "--variant", "Z", status=2).output
    )
