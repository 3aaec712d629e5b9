"""A set of values for a program with one input is a suite, and no value is dropped without a word."""

import pytest
from click.testing import CliRunner

import dflearn
from dflearn.cli import main

RANGE = "input(x);\nif (x < 0) output(1);\nelse if (x > 1000) output(2);\nelse output(3);\n"


@pytest.mark.parametrize("tests", ["{-1, 0, 1001}", ["[-1, 0]", "1001"]])
def test_in_python(tests):
    assert dflearn.parse(RANGE).cover(tests).tests == ["-1", "0", "1001"]


def test_on_the_command_line(tmp_path):
    (path := tmp_path / "range.df").write_text(RANGE)
    assert "The tests are adequate." in CliRunner().invoke(main, ["cover", str(path), "-t", "{-1, 0, 1001}"]).output


def test_a_report_names_the_values_that_were_not_read():
    report = dflearn.parse("input(x);\nwhile (x != 0) input(x);").cover("{-1, 0, 1001}")
    assert "never read: 1001" in repr(report)
