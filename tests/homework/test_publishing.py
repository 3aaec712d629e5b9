"""A folder is replaced whole or not at all, whatever stops the command, and so is a single file."""

import json
import os
import shutil
import signal
import stat
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
from homework import signalled
from homework.grading_course import BY_MACHINE, PROGRAM, Course, run

from dflearn import DflearnError
from dflearn.files import publishing, write_file
from dflearn.files.output import write_folder
from dflearn.homework.results.storage import StoredResults

posix_only = pytest.mark.skipif(os.name != "posix", reason="It needs fork, signals or Unix permissions.")


def contents(folder):
    """Hidden files and empty folders too."""
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def in_a_child(tmp_path_factory):
    errors = tmp_path_factory.mktemp("child") / "stderr"
    command = [sys.executable, "-B", signalled.__file__]
    with (
        errors.open("w") as log,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):

        def exit_code(arguments, number=None, step=0):
            print(json.dumps([list(map(str, arguments)), number, step]), file=server.stdin, flush=True)
            code = server.stdout.readline()
            assert "Traceback" not in errors.read_text()
            return int(code)

        yield exit_code


def assigning(folder, command="assign"):
    """The second run replaces files, adds some, and removes others."""
    (folder / "old.toml").write_text(PROGRAM + BY_MACHINE)
    (folder / "new.toml").write_text(PROGRAM.replace("Homework 1", "Homework 2") + BY_MACHINE)
    run(command, folder / "old.toml", "--out", folder / "out")
    return [command, folder / "new.toml", "--out", folder / "out", "--force"], folder / "out"


def examining(folder):
    return assigning(folder, "exam")


def grading(folder):
    course = Course(folder)
    course.hand_in("a.ipynb", course.solved())
    course.grade()
    (course.results / "grades.csv").write_text("edited")
    late = course.hand_in("b.ipynb", course.notebook())
    return ["grade", course.assigned, late, "--out", course.results, "--release"], course.results


def stopped_at_each_step(in_a_child, arguments, folder, number):
    """Gives the contents before and after a whole run, each time that a run has been stopped."""
    saved = shutil.copytree(folder, folder.with_name("saved"))
    assert in_a_child(arguments) == 0
    old, new = contents(saved), contents(folder)
    assert old != new
    for step in count():
        shutil.rmtree(folder)
        shutil.copytree(saved, folder)
        if (code := in_a_child(arguments, number, step)) == signalled.UNSIGNALLED:
            break
        assert code != 0
        yield old, new
    assert step > 15


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize("prepared", [assigning, examining, grading])
def test_a_signal_at_any_step_leaves_all_old_or_all_new(tmp_path, in_a_child, prepared, name):
    arguments, folder = prepared(tmp_path)
    runs = stopped_at_each_step(in_a_child, arguments, folder, signal.Signals[name])
    assert {both.index(contents(folder)) for both in runs} == {0, 1}


@posix_only
def test_after_a_kill_at_any_step_the_key_is_there_and_the_next_run_recovers(tmp_path, in_a_child):
    arguments, folder = assigning(tmp_path)
    for old, new in stopped_at_each_step(in_a_child, arguments, folder, signal.SIGKILL):
        assert contents(folder)["instructor/key.json"] in (old["instructor/key.json"], new["instructor/key.json"])
        run(*arguments)
        assert contents(folder) == new


@posix_only
def test_after_a_kill_at_any_step_results_are_read_whole(tmp_path, in_a_child):
    arguments, folder = grading(tmp_path)
    for old, new in stopped_at_each_step(in_a_child, arguments, folder, signal.SIGKILL):
        students = [row.student for row in StoredResults.load(folder).students]
        shown = {name: content for name, content in contents(folder).items() if ".dflearn-" not in name}
        assert (students, shown) in ((["a"], old), (["a", "b"], new))


def half_swapped(folder, monkeypatch):
    """As a kill leaves it: a and b are new, c is old, and nothing was undone."""
    write_folder(folder, "test", dict.fromkeys("abc", b"old"))
    replace = Path.replace
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Path, "replace", lambda source, target: 1 / 0 if target.name == "c" else replace(source, target))
        patch.setattr(publishing, "_roll_back", lambda _: None)
        write_folder(folder, "test", dict.fromkeys("abc", b"new"))
    assert [(folder / name).read_text() for name in "abc"] == ["new", "new", "old"]


def test_recovery_keeps_what_a_person_wrote_after_the_kill(tmp_path, monkeypatch):
    half_swapped(tmp_path, monkeypatch)
    (tmp_path / "b").write_text("my marks")
    publishing.recover(tmp_path / "a")
    assert [(tmp_path / name).read_text() for name in "abc"] == ["old", "my marks", "old"]
    assert set(contents(tmp_path)) == {"a", "b", "c", ".dflearn-test.json"}


def test_a_folder_that_was_moved_after_the_kill_recovers(tmp_path, monkeypatch):
    half_swapped(tmp_path / "here", monkeypatch)
    publishing.recover(moved := (tmp_path / "here").rename(tmp_path / "there"))
    assert [(moved / name).read_text() for name in "abc"] == ["old"] * 3


def test_a_second_run_at_once_is_refused_and_spoils_nothing(tmp_path):
    arguments, folder = examining(tmp_path)
    before = contents(folder)
    with publishing.draft(folder) as first:
        first.add("mine", b"first")
        second = subprocess.run([sys.executable, "-m", "dflearn", *arguments], capture_output=True, text=True)
        first.publish()
    assert (second.returncode, "Another dflearn command is writing" in second.stderr) == (2, True)
    assert contents(folder) == before | {"mine": b"first"}


def test_a_draft_that_is_not_published_leaves_no_folder(tmp_path):
    with publishing.locked(tmp_path / "a" / "b"), publishing.draft(tmp_path / "a" / "b") as files:
        files.add("c/d/e", b"")
    assert contents(tmp_path) == {}


@posix_only
def test_files_are_made_in_their_own_folder_and_keep_their_permissions(tmp_path, monkeypatch):
    """Windows gives a file the permissions of the folder that it was made in, wherever it is moved."""
    moves, replace = [], Path.replace
    monkeypatch.setattr(Path, "replace", lambda *ends: moves.append(ends) or replace(*ends))
    (plain := tmp_path / "plain").touch()
    write_folder(tmp_path, "test", {"private/key": b"old", "public/page": b"old"})
    (tmp_path / "private/key").chmod(0o600)
    write_folder(tmp_path, "test", {"private/key": b"new", "public/page": b"new"})
    write_file(tmp_path / "single", "new")
    assert {source.parent == target.parent for source, target in moves} == {True}
    assert stat.S_IMODE((tmp_path / "private/key").stat().st_mode) == 0o600
    assert (tmp_path / "public/page").stat().st_mode == (tmp_path / "single").stat().st_mode == plain.stat().st_mode


@posix_only
def test_a_full_disk_leaves_the_earlier_file_and_folder_whole(tmp_path):
    import resource

    write_folder(tmp_path, "test", {"a": b"old", "b": b"old"})
    before, limits = contents(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(DflearnError, match="too large"):
            write_file(tmp_path / "a", "x" * 2000)
        with pytest.raises(DflearnError, match="too large"):
            write_folder(tmp_path, "test", {"a": b"new", "b": b"x" * 2000})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(tmp_path) == before


@posix_only
def test_a_single_file_is_written_through_a_link_or_into_a_pipe(tmp_path):
    (tmp_path / "link").symlink_to("target")
    write_file(tmp_path / "link", "text")
    assert ((tmp_path / "link").is_symlink(), (tmp_path / "target").read_text()) == (True, "text")
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_file(pipe, "text")
        assert reader.read() == "text"
