"""The cells of a handout, run in IPython."""

import json
import shutil
import subprocess
import sys
from contextlib import suppress

import nbformat
import pytest
from homework.authoring import EXERCISES, FORMAT1, SMALL, assign, dflearn
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from dflearn import load_ipython_extension
from dflearn.errors import DflearnError
from dflearn.homework import answering
from dflearn.homework.marking import read_answers
from dflearn.questions.coverage import CoverageFigure


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gives a cell's value. The shell is not installed as the process's own."""
    monkeypatch.setattr(answering, "_posed", {})
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell(ipython_dir=str(tmp_path), config=Config(HistoryManager={"enabled": False}))
    load_ipython_extension(shell)

    def run(cell):
        return eval(compile(shell.transform_cell(cell), "cell", "eval"), shell.user_ns)

    return run


def code_cells(path):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


@pytest.fixture
def ready(run):
    exec(code_cells(FORMAT1 / "answered.ipynb")[0])
    return run


@pytest.mark.parametrize(
    ("cell", "headline"),
    [
        ("%%answer uses\n{5, 4}", "Right: 2 of 2."),
        ("%%answer USES  # mine\n4", "Partly right: 1 of 2."),
        ("%%answer uses {4, 5}", "Right: 2 of 2."),
        ("%% Answer uses\n{}", "Not right: 0 of 2."),
        ("%%answer uses", "No answer yet."),
        ("%%answer uses\n\n", "No answer yet."),
        ("%%answer uses\n# YOUR CODE HERE\nraise NotImplementedError()", "No answer yet."),
        ("%%answer uses\nfour", "This cannot be marked yet."),
        ("%%answer edges\n(3, 4)", "Well formed."),
        ("%%answer tests\na=1, b=2\na=0, b=0", "Well formed."),
        ("%%answer tests\nq=1", "This cannot be marked yet."),
        ("%%answer pick\nA", "Well formed."),
        ("%%answer why\n<b>{x}</b> $HOME", "A person will mark this."),
    ],
)
def test_what_a_cell_says(ready, cell, headline):
    widget = ready(cell)
    assert widget.view["headline"] == headline
    assert headline in widget.still()


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("%%answer use\n4", "There is no question 'use'. Did you mean 'uses'"),
        ("%%answer\n4", "Name the question"),
        ("%%answer uses\n4\n%%answer edges\n1->2", "several answers"),
    ],
)
def test_a_misshapen_cell(ready, cell, message):
    with pytest.raises(DflearnError, match=message):
        ready(cell)


def test_before_the_setup_cell(run):
    with pytest.raises(DflearnError, match="Run the setup cell"):
        run("%%answer uses")


def test_an_answer_in_a_kernel_that_has_not_imported_dflearn(tmp_path):
    shutil.copytree(EXERCISES.parent / "etc/ipython", tmp_path / "profile_default")
    cell = "print('dflearn' in __import__('sys').modules); get_ipython().run_cell('%%answer q1\\n{2}')"
    command = [sys.executable, "-m", "IPython", f"--ipython-dir={tmp_path}", "-c", cell]
    shown = subprocess.run(command, capture_output=True, text=True).stdout
    assert "False" in shown
    assert "Run the setup cell" in shown


def test_a_later_format():
    with pytest.raises(DflearnError, match="Upgrade dflearn"):
        answering.handout(format=2, programs={}, questions={}, more=1)


def test_every_solution_of_the_exercises_is_well_formed_without_the_key(run, tmp_path):
    for file in EXERCISES.glob("[a-z]*.toml"):
        dflearn("assign", file, "--out", tmp_path, "--force")
        setup, *answers = code_cells(tmp_path / "instructor" / f"{file.stem}.ipynb")
        exec(setup)
        assert {run(answer).view["state"] for answer in answers} <= {"right", "readable"}


def test_importing_stays_cheap():
    script = "import dflearn, sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"IPython", "ipywidgets", "z3", "jinja2", "dflearn.homework.key"} & set(loaded)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("%%answer why: one\ntwo", "one\ntwo"),
        ("\n# mine\n  %%answer why  # hard\n  one\n  two", "one\n  two"),
        ("%%answer why\n>>> one\n... two", ">>> one\n... two"),
        ("```python\n%%answer why\r\none\r\n```\n", "one"),
        ("%%answer why\n### BEGIN SOLUTION\none\n### END SOLUTION", "one"),
        ("%%answer nothing\n4\n\n%% Answer why\none", "one"),
    ],
)
def test_the_widget_reads_what_the_grader_reads(ready, cell, text):
    with suppress(DflearnError):
        ready(cell)
    graded = read_answers(json.dumps({"cells": [{"source": cell}]}).encode()).answers["why"]
    assert answering.last_answer("why") == graded == text


@pytest.mark.parametrize(("decided", "state"), [(False, "readable"), (True, "unreadable")])
def test_a_bare_count_is_well_formed_where_it_is_asked_for(run, tmp_path, monkeypatch, decided, state):
    computed = CoverageFigure.compute_key
    monkeypatch.setattr(CoverageFigure, "compute_key", lambda self: computed(self) | {"decided": decided})
    assign(tmp_path, SMALL + '[[questions]]\nid = "c"\nkind = "coverage"\ntests = ["a=1, b=1"]\nbudget = 0')
    exec(code_cells(tmp_path / "out" / "student" / "small.ipynb")[0])
    assert run("%%answer c\n5").view["state"] == state
