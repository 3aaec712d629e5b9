"""Ctrl-C, and an output that is full, closed or in a narrow encoding."""

import ctypes
import os
import signal
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from dflearn.cli import main
from dflearn.views.words import MARKS

COMMAND = [sys.executable, "-m", "dflearn"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs Linux's /dev/full.")
@pytest.mark.parametrize("argument", ["--help", "example"])
@pytest.mark.parametrize("trouble", ["full", "closed", "unread"])
def test_an_output_that_cannot_be_written_gets_one_line(argument, trouble):
    reader, writer = os.pipe()
    os.close(reader)
    with Path("/dev/full").open("w") as full, os.fdopen(writer, "w") as pipe:
        how = {"full": {"stdout": full}, "closed": {"preexec_fn": lambda: os.close(1)}, "unread": {"stdout": pipe}}
        ran = subprocess.run([*COMMAND, argument], stderr=subprocess.PIPE, text=True, **how[trouble])
    (line,) = ran.stderr.splitlines()
    assert (ran.returncode, line.startswith("dflearn: Cannot write the output")) == (2, True)


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "latin-1"])
def test_no_mark_turns_into_another(monkeypatch, encoding):
    marks = [*MARKS.values(), "⚠", "★", "†", "李", "王"]
    monkeypatch.setitem(main.commands, "say", click.Command("say", callback=lambda: click.echo(" ".join(marks))))
    written = CliRunner(encoding).invoke(main, "say").output.split()
    assert len(set(written)) == len(marks)
    assert all(after == before or after not in marks for before, after in zip(marks, written, strict=True))


def test_a_redirected_table_calls_no_feasible_goal_unknown(tmp_path):
    (program := tmp_path / "p.c").write_text("int f(int x) { if (x > 0) x = 1; return x; }")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    table = subprocess.check_output([*COMMAND, "analyze", program, "--decide"], env=environment)
    assert b"o feasible" in table
    assert b"?" not in table


def test_ctrl_c_that_a_library_turns_into_another_error_gets_no_traceback(monkeypatch):
    def wrapping():
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ctypes.ArgumentError("argument 1: KeyboardInterrupt") from None

    monkeypatch.setitem(main.commands, "solve", click.Command("solve", callback=wrapping))
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    result = CliRunner().invoke(main, "solve", catch_exceptions=False)
    signal.signal(signal.SIGINT, usual)
    assert (result.exit_code, result.output.strip()) == (1, "Aborted!")
