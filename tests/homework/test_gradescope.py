"""The autograder zip, unpacked and run in a folder that is laid out as Gradescope's is."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest
from homework.authoring import EXERCISES, FORMAT1, PARTLY, answered, assign, dflearn

from dflearn.homework.exports.gradescope_run import results
from dflearn.homework.key import Key

ANSWERED = (FORMAT1 / "answered.ipynb").read_bytes()


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    assign(folder := tmp_path_factory.mktemp("gradescope"))
    dflearn("export", "gradescope", folder / "out", "-o", folder / "autograder.zip")
    return folder / "autograder.zip"


@pytest.fixture
def root(archive, tmp_path):
    with ZipFile(archive) as opened:
        opened.extractall(tmp_path / "auto grader" / "source")
    (tmp_path / "auto grader" / "submission").mkdir()
    return tmp_path / "auto grader"


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def run_autograder(root):
    environment = os.environ | {"AUTOGRADER_ROOT": str(root)}
    subprocess.run(["bash", root / "source" / "run_autograder"], cwd=root, env=environment, check=False)
    return json.loads((root / "results" / "results.json").read_bytes())


def marked(folder, files, key=FORMAT1, users=(), release=False):
    for name, content in files.items():
        (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "in" / name).write_bytes(content)
    return results(Key.load(key), folder / "in", [{"email": email} for email in users], "after_published", release)


def test_the_zip(archive, tmp_path):
    with ZipFile(archive) as opened:
        for name in ("setup.sh", "run_autograder"):
            assert opened.read(name).startswith(b"#!/usr/bin/env bash\n")
            assert opened.getinfo(name).external_attr >> 16 & 0o111
            assert b"http" not in opened.read(name)
        assert b"networkx" in opened.read("requirements.txt")
        assert b"dflearn" not in opened.read("requirements.txt")
    dflearn("export", "gradescope", archive.parent / "out", "-o", tmp_path / "again.zip")
    assert (tmp_path / "again.zip").read_bytes() == archive.read_bytes()


def test_a_run_uses_the_zips_own_package(root):
    script(root / "venv" / "bin" / "python", f'exec {shlex.quote(sys.executable)} "$@"')
    module = root / "source" / "dflearn" / "homework" / "exports" / "gradescope_run.py"
    module.write_text(module.read_text("utf-8").replace("Your notebook", "From the zip"), "utf-8")
    assert run_autograder(root)["output"] == "Not marked. Nothing was handed in."
    (root / "submission" / "hw (1).ipynb").write_bytes(ANSWERED[:500])
    assert "cut short" in run_autograder(root)["output"]

    (root / "submission" / "hw (1).ipynb").write_bytes(ANSWERED)
    (root / "submission_metadata.json").write_text('{"users": [{"email": "jdoe@example.org"}]}')
    written = run_autograder(root)
    assert written["score"] == 3.8
    assert [
        (test["name"], test.get("score"), test.get("max_score"), test["visibility"]) for test in written["tests"]
    ] == [
        ("From the zip", None, None, "visible"),
        ("Question uses", 1, 2, "visible"),
        ("Question edges", 1, 1, "after_published"),
        ("Question tests", 1.8, 2.25, "after_published"),
        ("Question pick", 0, 1, "after_published"),
        ("Question why", None, None, "after_published"),
    ]


def test_there_are_results_even_if_python_cannot_start(root):
    assert "not a grade" in run_autograder(root)["output"]


def test_setup_brings_a_python_when_the_systems_is_old(root, tmp_path):
    """The old Python, uv and the Python that it installs are stand-ins, which write down how they are called."""
    tools, log = tmp_path / "bin", tmp_path / "log"
    note = f'echo "$(basename "$0") $*" >> {shlex.quote(str(log))}'
    script(tools / "python3", f'[ "$1" = -c ] && exit 1\n{note}')
    script(root / "uv" / "bin" / "uv", f'{note}\n[ "$2" != find ] || echo "$UV_PYTHON_INSTALL_DIR/python3.12"')
    script(root / "python" / "python3.12", note)
    script(root / "venv" / "bin" / "python", f'{note}\n[ "$1" = -m ] || exec {shlex.quote(sys.executable)} "$@"')
    for name in ("bash", "basename"):
        (tools / name).symlink_to(shutil.which(name))
    environment = os.environ | {"AUTOGRADER_ROOT": str(root), "PATH": str(tools)}
    done = subprocess.run([tools / "bash", root / "source/setup.sh"], env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr, done.returncode) == ("The autograder for small is ready.\n", "", 0)
    assert log.read_text().replace(str(root), "").splitlines()[1:6] == [
        "python3 -m pip install -q --upgrade --target /uv uv",
        "uv python install --no-bin 3.12",
        "uv python find --managed-python 3.12",
        "python3.12 -m venv /venv",
        "python -m pip install -q -r /source/requirements.txt",
    ]


def test_solutions_appear_only_when_released(tmp_path):
    assert "HIDDEN" not in json.dumps(marked(tmp_path, {"a.ipynb": ANSWERED}))
    released = marked(tmp_path, {}, release=True)
    assert "HIDDEN-explanation" in json.dumps(released)
    assert "Solution" not in json.dumps([test for test in released["tests"] if test["visibility"] == "visible"])


def test_a_later_format_is_not_guessed_at(tmp_path):
    assert "newer dflearn" in marked(tmp_path, {"a.ipynb": ANSWERED.replace(b"format 1", b"format 2")})["output"]


def test_several_notebooks(tmp_path):
    blank, other = (answered(FORMAT1 / "answered.ipynb", dict.fromkeys(PARTLY, text)) for text in ("", "1"))
    files = {"a.ipynb": blank, "hw/b.ipynb": ANSWERED, "c.ipynb": ANSWERED, ".ipynb_checkpoints/b.ipynb": other}
    assert marked(tmp_path, files)["score"] == 3.8
    assert "Several notebooks" in marked(tmp_path, {"d.ipynb": other})["output"]


def test_a_draft_is_not_marked_in_place_of_a_damaged_notebook(tmp_path):
    written = marked(tmp_path, {"draft.ipynb": ANSWERED, "final.ipynb": ANSWERED[:500]})
    assert written["score"] == 0
    assert written["output"].startswith("Not marked. Besides draft.ipynb there is final.ipynb")


def test_another_assignments_notebook_beside_the_right_one_does_no_harm(tmp_path):
    other = answered(FORMAT1 / "answered.ipynb", {"uses": "1"}).replace(b": small, variant", b": earlier, variant")
    written = marked(tmp_path, {"earlier.ipynb": other, "small.ipynb": ANSWERED})
    assert written["score"] == 3.8
    assert "earlier.ipynb is not for this assignment" in written["tests"][0]["output"]


def test_the_variant_comes_from_who_handed_it_in(tmp_path):
    (tmp_path / "class.csv").write_text("login,email\n" + "".join(f"s{n},{n}@example.org\n" for n in range(8)))
    options = ("--out", tmp_path, "--roster", tmp_path / "class.csv", "--variants", 2)
    dflearn("assign", EXERCISES / "homework1.toml", *options)
    first, *rest = Key.load(tmp_path).students
    other = next(student for student in rest if student.variant != first.variant).aliases[0]
    files = {"hw.ipynb": (tmp_path / "instructor" / f"homework1-{first.variant}.ipynb").read_bytes()}
    for users in (["0@Example.org"], ["s0@example.net"], [other, "0@example.org"]):
        assert marked(tmp_path, files, tmp_path, users)["score"] == 15
    copied = marked(tmp_path, files, tmp_path, [other])
    assert copied["score"] < 15
    assert f"holds variant {first.variant}" in copied["tests"][0]["output"]
    assert "not on the roster" in marked(tmp_path, files, tmp_path, ["x@example.org"])["output"]


def test_a_doubtful_mark_says_that_it_is_still_to_be_checked(tmp_path):
    notebook = json.loads(ANSWERED)
    notebook["cells"].append({"source": "%%answer uses\n{4, 5}"})
    written = marked(tmp_path, {"a.ipynb": json.dumps(notebook).encode()})
    receipt, question, *_, summary = written["tests"]
    assert (receipt["status"], written["extra_data"]["to_check"]) == ("failed", ["uses"])
    assert "There are 2 cells for uses" in receipt["output"]
    assert "still to be checked" in summary["name"] and summary["visibility"] == "after_published"
    assert question["score"] == 2 and "still to be checked" in question["output"]


def test_a_login_under_another_address_needs_its_own_stamp():
    key, handed_in = Key.load(FORMAT1 / "kinds"), FORMAT1 / "kinds" / "submissions" / "zli.ipynb"
    assert results(key, handed_in, [{"email": "zli@example.net"}], "visible", False)["score"] == 24.13
    assert "not on the roster" in results(key, handed_in, [{"email": "jdoe@example.net"}], "visible", False)["output"]
