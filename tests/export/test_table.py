"""A table reads back as tests that run alike, and a spreadsheet evaluates nothing in it."""

import csv
import io
import re

import pytest

import dflearn
from dflearn.errors import DflearnError
from dflearn.suites.reading import read_suite
from dflearn.suites.table import to_csv


@pytest.fixture
def exported(tmp_path):
    def rows(program, tests):
        subject, path = program.subject, tmp_path / "tests.csv"
        path.write_text(table := to_csv(subject, tests), "utf-8")
        for before, after in zip(tests, read_suite(path, subject.input_names), strict=True):
            one, other = subject.run(before), subject.run(after)
            assert one.path == other.path
            assert all(getattr(one.trace, f) == getattr(other.trace, f) for f in ("output", "result", "fault", "pairs"))
        return list(csv.reader(io.StringIO(table)))

    return rows


@pytest.mark.parametrize("name", dflearn.examples())
def test_example(exported, name):
    program = dflearn.example(name)
    header, *_ = exported(program, program.subject.sample_tests(4))
    assert header[0] in program.subject.input_names or program.subject.runner.executable.interface.takes_arguments


def test_a_column_for_each_input(exported):
    assert exported(dflearn.example("fare"), ["<age = 30, km = −5>", "20 8"]) == [
        ["km", "age", "expected output", "expected fault"],
        ["-5", "30", "10", ""],
        ["20", "8", "", "division-by-zero on line 12"],
    ]


@pytest.mark.parametrize(
    ("source", "tests", "first_rows"),
    [
        ("input(n)\nwhile (n--) { input(x); output(x) }", ["2 7 -8", "0"], [["n", "x"], ["2", "[7, -8]"]]),
        ("int A[2]\ninput(A)\ninput(A)\noutput(A)", ["[1,2] [3,4]", "1 2 3 4"], [["A", "A"], ["[1, 2]", "[3, 4]"]]),
        ('int f(int x) { int y = x; scanf("%d", &x); return x - y; }', ["1 2"], [["x", "x"], ["1", "2"]]),
        ("int main() { int c, n = 0; while ((c = getchar()) != EOF) n += c; return n; }", ['"a,b"', ""], [["c"]]),
        ("int main() { char s[9]; gets(s); puts(s); }", [r'stdin="a;s;b\n"', "s=x"], [["s", "stdin"]]),
        (
            "struct p { int x, y; }; int f(struct p *a) { return a->x; }",
            ["{y=1, x=2}", "NULL"],
            [["a"], ["{y=1, x=2}"]],
        ),
        ("int f(char c, int result) { return c + result; }", ["',' 1", "'\"' -0x10", "'=' 1"], []),
        ("int main() { return 3; }", ["", ""], [["stdin", "expected result"], ['""', "3"]]),
        (
            "if (nondet_int()) output(nondet_int())",
            ["-1 5", "0"],
            [["test"], ["t1: -1, 5"], ["# expected output", "5"]],
        ),
        ("int main(int n, char **v) { return n; }", ["", "-x 'a b' [", '7 stdin="q"'], [["test"], ["t1:"]]),
    ],
)
def test_kinds_of_input(exported, source, tests, first_rows):
    rows = exported(dflearn.parse(source), tests)
    assert [row[: len(wanted)] for row, wanted in zip(rows, first_rows, strict=False)] == first_rows


def test_paths(exported):
    graph = dflearn.graph({"edges": [[1, 2], [2, 3], [1, 3]]})
    assert exported(graph, ["1-2-3", "[1, 3]"]) == [["test"], ["t1: 1-2-3"], ["t2: 1-3"]]
    assert exported(graph, []) == [["test"]]


@pytest.mark.parametrize("header", ["void f(char *s) {", "int main(int n, char **v) { char *s = v[1];"])
def test_no_formulas(exported, header):
    tests = ['"=1+1"', "@SUM", "+A1", "-A1", r'"\t=1"', '" =1"', '"a;=1"', r'"a\n=1"', '"-3"']
    rows = exported(dflearn.parse(header + " puts(s); }"), tests)
    cells = [piece for row in rows for cell in row for piece in cell.split(";")]
    assert [cell for cell in cells if re.match(r"\s*[-+=@]", cell)] == ["-3"]


def test_a_bad_test_is_refused():
    with pytest.raises(DflearnError, match="no input named"):
        to_csv(dflearn.example("gcd").subject, ["nope=1"])
