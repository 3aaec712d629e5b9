"""`dflearn lab` copies the course, keeps a student's work, and starts a server that asks for its token."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from http.client import HTTPConnection
from pathlib import Path

import pytest
from browser.lab_server import private_environment, running
from click.testing import CliRunner

from dflearn import DflearnError, lab
from dflearn.cli import main

CHECKOUT = Path(__file__).parent.parent
FIRST = Path("notebooks/00-demo.ipynb")
NOTIFICATIONS = "@jupyterlab/apputils-extension:notification"


def test_it_copies_every_notebook_and_exercise(tmp_path):
    assert lab.copy_course(tmp_path / "new" / "folder") == []
    shipped = [*CHECKOUT.glob("notebooks/*.ipynb"), *CHECKOUT.glob("exercises/*.ipynb")]
    assert {path.parent.name for path in shipped} == {"notebooks", "exercises"}
    for path in shipped:
        assert (tmp_path / "new" / "folder" / path.relative_to(CHECKOUT)).read_bytes() == path.read_bytes()


def secrets_in(folder):
    """The course's hidden faults, seeds and model answers that some file there holds."""
    assignments = [tomllib.loads(path.read_text("utf-8")) for path in CHECKOUT.glob("exercises/*.toml")]
    questions = [question for assignment in assignments for question in assignment["questions"]]
    secrets = {edit for question in questions for edit in question.get("edits", ()) if len(edit) > 10}
    secrets |= {question["model"].strip()[:40] for question in questions if "model" in question}
    secrets |= {f"seed = {question['seed']}" for question in questions if "seed" in question}
    texts = [path.read_text("utf-8", "replace") for path in folder.rglob("*") if path.is_file()]
    return {secret for secret in secrets if any(secret in text for text in texts)}


@pytest.mark.parametrize("options", [[], ["--instructor"]])
def test_only_an_instructor_gets_the_hidden_faults_and_model_answers(tmp_path, monkeypatch, options):
    served = []
    monkeypatch.setattr(lab, "_serve", served.extend)
    assert CliRunner().invoke(main, ["lab", *options, str(tmp_path), "--no-browser"]).exit_code == 0
    assert "--no-browser" in served and "--instructor" not in served
    assert secrets_in(tmp_path) == (secrets_in(CHECKOUT / "exercises") if options else set())
    assert bool(list(tmp_path.rglob("*.toml"))) == bool(options)


@pytest.mark.skipif(not shutil.which("bash"), reason="Binder's script needs Bash.")
def test_binder_shows_no_hidden_faults_or_model_answers(tmp_path):
    for part in ("binder", "dflearn/lab_config", "docs", "exercises", "notebooks", "tests/homework"):
        shutil.copytree(CHECKOUT / part, tmp_path / "home" / part)
    assert secrets_in(tmp_path / "home")
    environment = private_environment(tmp_path)
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(["bash", "binder/postBuild"], cwd=tmp_path / "home", env=environment, check=True)
    assert secrets_in(tmp_path / "home") == set()
    assert (tmp_path / "home" / FIRST).exists()


def test_an_edited_notebook_is_kept_and_a_deleted_one_comes_back(tmp_path):
    lab.copy_course(tmp_path)
    (tmp_path / FIRST).write_text("my work")
    deleted = next(tmp_path.glob("exercises/*.ipynb"))
    deleted.unlink()
    assert lab.copy_course(tmp_path) == [FIRST]
    assert (tmp_path / FIRST).read_text() == "my work"
    assert deleted.exists()


def test_it_does_not_write_through_a_dangling_link(tmp_path):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / FIRST).symlink_to(tmp_path / "elsewhere")
    assert lab.copy_course(tmp_path) == [FIRST]
    assert not (tmp_path / "elsewhere").exists()


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(DflearnError, match=r"Cannot copy the notebooks to .*file.*Name another folder"):
        lab.copy_course(tmp_path / "file")


def test_without_jupyterlab_it_says_what_to_install_and_copies_nothing(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "jupyterlab", None)
    with pytest.raises(DflearnError, match="pip install jupyterlab"):
        lab.launch(tmp_path, [])
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(("user", "allowed"), [(0, True), (1000, False)])
def test_root_is_allowed_only_for_root(tmp_path, monkeypatch, user, allowed):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    assert ("--allow-root" in lab.jupyter_arguments(tmp_path, [])) is allowed


def test_the_users_options_replace_ours(tmp_path):
    given = ["--notebook-dir", "elsewhere", "--ServerApp.default_url=/lab", "--allow-root"]
    assert lab.jupyter_arguments(tmp_path, given) == given


def test_the_command_serves_the_first_notebook_on_loopback_behind_a_token_with_no_news(tmp_path):
    environment = private_environment(tmp_path)
    environment.pop("JUPYTER_TOKEN", None)
    shutil.rmtree(environment["JUPYTERLAB_SETTINGS_DIR"])
    command = [sys.executable, "-m", "dflearn", "lab", "--", "--no-browser", "--port=0"]
    with running(command, environment, tmp_path) as server:

        def get(path):
            connection = HTTPConnection("localhost", server["port"])
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.getheader("Location"), response.read()

        assert server["hostname"] in ("localhost", "127.0.0.1")
        assert Path(server["root_dir"]).samefile(tmp_path / "dflearn-notebooks")
        assert get("/api/contents")[0] == 403
        assert get("/")[1].startswith("/lab/tree/notebooks/00-demo.ipynb")
        contents = json.loads(get(f"/api/contents/{FIRST.as_posix()}?token={server['token']}")[2])
        assert contents["type"] == "notebook"
        news = json.loads(get(f"/lab/api/settings/{NOTIFICATIONS}?token={server['token']}")[2])
        assert news["schema"]["properties"]["fetchNews"]["default"] == "false"
        assert news["settings"] == {}
