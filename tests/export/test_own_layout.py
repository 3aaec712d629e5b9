"""Saving tests that came from a file loses nothing that was written there."""

import csv
import json

import pytest
from click.testing import CliRunner

import dflearn
from dflearn.cli import main

SIGN = "input(x, y);\nif (x < 0)\n  output(y);\nelse\n  output(x);\n"
TABLE = 'Sign tests\nid,x,y,expected,notes\nA,1,2,one,"plain, positive"\nB,2,2,two,again\nC,-1,7,seven,négatif\n'


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sign.df").write_text(SIGN)

    def run(name, text, file="t.csv", output=None, *more, encoding="utf-8"):
        (tmp_path / file).write_bytes(text.encode(encoding))
        result = CliRunner().invoke(main, [name, "sign.df", "--tests", file, "-o", output or file, *more])
        assert result.exit_code == 0, result.output
        assert dflearn.parse(SIGN).read_tests(tmp_path / (output or file))
        return (tmp_path / (output or file)).read_text("utf-8-sig")

    return run


@pytest.mark.parametrize("output", ["t.csv", "fewer.CSV"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_minimise_drops_a_row_and_nothing_else(command, output, encoding):
    saved = command("minimise", TABLE.replace("\n", "\r\n"), "t.csv", output, encoding=encoding).splitlines()
    assert saved[:2] == TABLE.splitlines()[:2]
    assert sorted(saved) == sorted(line for line in TABLE.splitlines() if not line.startswith("B"))


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("t.csv", TABLE),
        ("t.csv", "sep=;\nX;y;Expected value;\n1;2;1,0;\n;;negative ones;\n-1;2;2,0;\n# the end\n"),
        ("t.tsv", "x\ty\texpected\n1\t2\t=A2\n"),
        ("t.csv", "test\nt1: x=1 y=2\n# expected output,by hand\n"),
        ("t.txt", "# suite\n\n# first\nx=1, y=2\n\n// second\nx=-1, y=2\n# end\n"),
    ],
)
def test_cover_leaves_a_file_as_it_is(command, file, text):
    assert command("cover", text, file) == text


def test_a_comment_goes_with_its_test_and_a_heading_stays(command):
    text = "x,y,expected\n1,2,a\n,,HEADING\n# same again\n2,2,b\n# negative\n-1,2,c\n"
    saved = command("minimise", text)
    assert ",,HEADING\n# negative\n-1,2,c\n" in saved
    assert "same again" not in saved


def test_equal_tests_keep_their_own_notes(command):
    saved = command("order", "x,y,expected\n1,2,first\n1,2,second\n-1,2,third\n").splitlines()
    assert saved[-1] == "1,2,second"
    assert "1,2,first" in saved


def test_generate_adds_a_row_and_fills_in_nobodys_expectation(command):
    header, given, added = csv.reader(command("generate", "id,x,y,expected\nA,1,2,one\n").splitlines())
    assert (header, given) == (["id", "x", "y", "expected"], ["A", "1", "2", "one"])
    assert int(added[1]) < 0
    assert added[0] == added[3] == ""


def test_a_table_that_expects_nothing_gets_the_outputs(command):
    assert command("cover", "id,x,y\nA,1,2\nB,-1,7\n") == "id,x,y,expected output\nA,1,2,1\nB,-1,7,7\n"


def test_two_tables_are_merged_by_their_titles(command, tmp_path):
    (tmp_path / "more.csv").write_text("Y;x;notes\n7;-1;mine\n")
    saved = command("cover", "id,x,y,expected\nA,1,2,one\n", "t.csv", None, "--tests", "more.csv")
    assert saved == "id,x,y,expected,notes\nA,1,2,one,\n,-1,7,,mine\n"


def test_a_line_of_several_tests_is_split(command):
    saved = command("minimise", "# mine\nT = {<x=1, y=1>, <x=2, y=1>, <x=-1, y=1>}\n", "t.txt")
    assert sorted(saved.splitlines()) == ["# mine", "<x=-1, y=1>", "<x=1, y=1>"]


GRAPH = json.dumps({"edges": [[1, 2]], "defs": {"1": ["x"]}, "node_uses": {"2": ["x"]}})


@pytest.mark.parametrize(
    ("name", "file", "text"),
    [("generate", "p.c", SIGN), ("generate", "g.json", GRAPH), ("draw", "p.dot", SIGN), ("experiment", "p.csv", SIGN)],
)
def test_the_output_is_never_the_program(tmp_path, name, file, text):
    (path := tmp_path / file).write_text(text)
    result = CliRunner().invoke(main, [name, str(path), "-o", str(path)])
    assert (result.exit_code, path.read_text()) == (2, text)
    assert "is the program itself" in result.output


def test_a_report_is_not_saved_over_its_graph(tmp_path):
    (path := tmp_path / "g.json").write_text(GRAPH)
    with pytest.raises(dflearn.DflearnError, match="is the program itself"):
        dflearn.load(path).generate().save(path)


def test_the_first_tests_comment_moves_with_it(command):
    text = "# suite\n# plain\nx=1, y=2\n# x=9, y=9 is for later\n# again\nx=2, y=2\n# negative\nx=-1, y=2\n"
    saved = command("minimise", text, "t.txt")
    assert saved.startswith("# suite\n")
    assert all(part in saved for part in ("# plain\nx=1, y=2\n", "# negative\nx=-1, y=2\n", "# x=9, y=9 is for later"))


def test_the_output_is_never_a_header_of_the_program(tmp_path):
    (header := tmp_path / "own.h").write_text("#define ONE 1\n")
    (tmp_path / "p.c").write_text('#include "own.h"\nint f(int n) { return n + ONE; }')
    assert CliRunner().invoke(main, ["generate", str(tmp_path / "p.c"), "-o", str(header)]).exit_code == 2
    assert header.read_text() == "#define ONE 1\n"
