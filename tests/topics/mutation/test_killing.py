"""Which tests kill which mutants: against gcc, against running everything, and worked out on paper."""

import json
import subprocess

import pytest
from click.testing import CliRunner

import dflearn
from dflearn.cli import main
from dflearn.topics.mutation.behaviour import Original
from dflearn.topics.mutation.killing import kill

SIFT = """int NAME(int A[], int n, int k) {
    int total = 0, last = 1;
    for (int i = 0; i < n; i++) {
        if (A[i] > k && !(A[i] & 1) || A[i] == -k)
            continue;
        total += last - A[i] * 2 % 7;
        last = A[i];
        A[i] = total >> 1;
    }
    return total < 0 ? -total : total;
}"""
SIFT_TESTS = [([3, 8, -2, 5], 2), ([4], 4), ([1, 1, 6], 0), ([9, 2], 7)]
STRING = "char *f(void) { char *s = malloc(8); s[0] = 'a'; s[1] = 0; return s; }"
HANDLER = "void up(void) {}\nvoid down(void) {}\nvoid (*h)(void);\nvoid f(void) { h = up; }"
MACROS = """#define SWAP(a, b) t = a; a = b; b = t
#define CHECK(c) if (!(c)) return -1
int f(int x, int y) {
    static int calls = 1;
    int t = 0;
    CHECK(x + y > 0);
    if (x > y) { SWAP(x, y); }
    t = t / x; t = t + calls;
    return y - x + t;
}"""


def outcome(text, after, tests, **options):
    (found,) = (each for each in dflearn.parse(text).mutate(tests, **options).outcomes if each.mutant.after == after)
    return found


def difference(text, changed, test, steps=1_000_000):
    original = Original(dflearn.parse(text).subject, steps)
    found = original.exposes(original.expected(test), original.version(text.replace(*changed)))
    return found and found.text


def test_the_matrix_is_what_gcc_shows(gcc):
    """Runs that fault or do not end are left out, since C gives them no meaning."""
    program = dflearn.parse(SIFT)
    tests = [f"A={cells}, n={len(cells)}, k={k}" for cells, k in SIFT_TESTS]
    original = Original(program.subject)
    rows = kill(original, program.mutants(), [original.expected(test) for test in tests], matrix=True)
    texts, calls, runs = [SIFT, *(row.mutant.text for row in rows)], [], []
    for number, text in enumerate(texts):
        version = dflearn.parse(text)
        for index, (cells, k) in enumerate(SIFT_TESTS):
            if not version.run(tests[index], steps=2_000).fault:
                runs.append((number, index))
                array, n = f"(int[]){{{str(cells)[1:-1]}}}", len(cells)
                calls.append(f"show(f{number}, {array}, {n}, {k});")
    show = """void show(int f(), int *A, int n, int k) {
        printf("%d", f(A, n, k)); while (n--) printf(" %d", *A++); puts(""); }"""
    functions = (text.replace("NAME", f"f{number}") for number, text in enumerate(texts))
    source = "\n".join(["#include <stdio.h>", *functions, show, "int main() {", *calls, "}"])
    lines = subprocess.run([gcc(source)], capture_output=True, text=True, check=True).stdout.splitlines()
    shown = dict(zip(runs, lines, strict=True))
    by_gcc = {(number, index): line != shown[0, index] for (number, index), line in shown.items() if number}
    assert {(number, index): bool(rows[number - 1].killers >> index & 1) for number, index in by_gcc} == by_gcc
    assert 100 < sum(by_gcc.values()) < len(by_gcc) - 100


@pytest.mark.parametrize("text", [MACROS, *(dflearn.example(name).source for name in ("fare", "alias"))])
def test_skipping_the_tests_that_miss_a_change_loses_no_kill(text):
    program = dflearn.parse(text)
    tests, original = program.subject.sample_tests(6), Original(program.subject)
    runs = [original.expected(test) for test in tests]
    rows = kill(original, program.mutants(), runs, matrix=True)
    assert any(row.reached != 2 ** len(tests) - 1 for row in rows)
    for row, first in zip(rows, kill(original, program.mutants(), runs), strict=True):
        version = original.version(row.mutant.text)
        assert row.killers == sum(1 << index for index, run in enumerate(runs) if original.exposes(run, version))
        assert first.killers == row.killers & -row.killers


def test_a_mutant_runs_only_on_tests_that_reach_it(monkeypatch):
    ran, exposes = [], Original.exposes
    monkeypatch.setattr(
        Original, "exposes", lambda self, run, version: ran.append(run.test) or exposes(self, run, version)
    )
    report = dflearn.parse("if (x)\n y = a && x\nelse if (a)\n y = a || x").mutate(["x=0 a=0", "x=1 a=0"], "logical")
    assert ran == ["x=1 a=0"]
    assert [(each.reached, each.killer) for each in report.outcomes] == [(True, "x=1 a=0"), (False, None)]


def test_a_run_reaches_the_statement_that_faults_and_not_the_next():
    text = "input(x)\ny = 6 / x\nz = y + 2\noutput(z)"
    assert outcome(text, "y = 6 + x", ["0"]).difference.text == "finishes, with no division-by-zero fault"
    assert (outcome(text, "y = 7 / x", ["0"]).reached, outcome(text, "y = 7 / x", ["0"]).killer) == (True, None)
    assert not outcome(text, "z = y - 2", ["0"]).reached


def test_a_test_gives_a_mutant_the_same_inputs():
    assert difference("t = 1\nr = b - a + t\noutput(r)", ("t = 1", ";"), "5 2") == (
        "faults: it reads t, which was never given a value"
    )
    assert difference("t = b\nr = a - b\noutput(r)", ("t = b", ";"), "5 2") is None
    assert difference("t = b\noutput(a)", ("t = b", ";"), "b=5, a=2") is None
    reads = "input(n)\nwhile (n > 0) {\n input(x)\n n--\n}\noutput(n)"
    assert "no value left" in difference(reads, ("n > 0", "n >= 0"), "1 7")
    assert difference(reads, ("n > 0", "n > 1"), "1 7") == r'prints "1\n", not "0\n"'


def test_a_change_of_an_inferred_type_counts_even_where_it_is_not_reached():
    text = "y = 3\nif (x)\n y = 0.5\noutput(y / 2)"
    report = dflearn.parse(text).mutate(["x=0"], "dropped-assignment")
    assert report.outcomes[1].difference.text == r'prints "1\n", not "1.5\n"'


NODE = "struct node { int value; struct node *next; };\n"
PUSH = (
    NODE + "struct node *f(struct node *p) { struct node *q = malloc(sizeof *q); q->value = 1; q->next = p; return q; }"
)


@pytest.mark.parametrize(
    ("text", "changed", "test", "expected"),
    [
        ("void f(int A[]) { A[1] = 5; }", ("5", "6"), "A=[1,2]", "leaves A as [1, 6], not [1, 5]"),
        ("void f(char *s) { *s = 'x'; }", ("'x'", "'y'"), 's="ab"', 'leaves s as "yb", not "xb"'),
        (STRING, ("s[1] = 0;", ""), "", 'leaves (result) as "a" with no \\0, not "a"'),
        (STRING, ("s[1] = 0;", "s[1] = s[2] = 0;"), "", None),
        (HANDLER, ("= up", "= down"), "", "leaves h as down, not up"),
        (HANDLER, ("h = up", "h = down; h = up"), "", None),
        ("void f(int a) { a = 5; }", ("5", "6"), "a=1", None),
        (
            "int g[9999];\nvoid f(int a) { g[0] = a; }",
            ("= a", "= 2"),
            "1",
            "leaves g as [2, 9,998 zeros], not [1, 9,998 zeros]",
        ),
        ("int g;\nint main() { g = 5; }", ("5", "6"), "", None),
        ("double f(double a) { return a * 0; }", ("a *", "-a *"), "1", None),
        ("int main() { exit(5); }", ("5", "6"), "", "returns 6, not 5"),
        ('int main() { fprintf(stderr, "a"); }', ('"a"', '"b"'), "", 'reports "b", not "a"'),
        ("if (x > 0) y = 1 else y = 2", ("1", "3"), "x=1", "leaves y as 3, not 1"),
        ("y = 1\noutput(x)", ("1", "3"), "x=1", None),
        (PUSH, ("= 1", "= 2"), "p=NULL", "leaves *(result) as {2, NULL}, not {1, NULL}"),
        (PUSH, ("{ struct node *q", "{ malloc(8); struct node *q"), "p={4, NULL}", None),
        (
            NODE + "void f(struct node *p) { p->next->value = 7; }",
            ("7", "8"),
            "{1, {2, NULL}}",
            "leaves *p.next as {8, NULL}, not {7, NULL}",
        ),
        ("int *f(int A[]) { return A + 1; }", ("1", "0"), "[5,5]", "leaves the result as &A[0], not &A[1]"),
        (
            f'char *f() {{ return "{"a" * 50}1"; }}',
            ("1", "2"),
            "",
            f'leaves (result) as …{"a" * 20}2", not …{"a" * 20}1"',
        ),
    ],
)
def test_what_a_tester_sees(text, changed, test, expected):
    assert difference(text, changed, test) == expected


def test_endless_and_slow():
    text = "i = 0\nwhile (i < n)\n i = i + 10\noutput(i)"
    steps = dflearn.parse(text).run("n=1000").trace.steps
    assert difference(text, ("+ 10", "+ 0"), "n=1000").endswith(f"after {50 * steps + 10_000:,} steps")
    assert difference(text, ("+ 10", "+ 0"), "n=1000", steps=500).endswith("after 500 steps")
    assert difference(text, ("+ 10", "+ 1"), "n=1000") is None
    assert difference(text, ("+ 10", "+ 5"), "n=1000", steps=steps + 1) is None
    report = dflearn.parse("while (x) x = 1").mutate(["x=1"], steps=100)
    assert (report.score, "can kill nothing" in repr(report)) == (0, True)


def test_the_report_and_its_suggestions():
    program = dflearn.parse("int f(int a) {\n if (3 * a > 100) return 1;\n return 0;\n}")
    report = program.mutate(["a=0", "a=50"], "relational", suggest=True)
    assert (report.figure, report.by_operator) == ("4/5 = 80%", {"relational": (4, 5)})
    assert [(each.mutant.after, each.suggestion) for each in report.surviving] == [
        ("if (3 * a >= 100) return 1;", None)
    ]
    found = outcome(program.source, "if (3 * a > 99) return 1;", ["a=0"], suggest=True)
    assert (found.killer, found.suggestion) == (None, None)
    assert outcome(program.source, "if (2 * a > 100) return 1;", ["a=0"], suggest=True).suggestion in {
        f"a={a}" for a in range(34, 51)
    }
    assert "if (3 * a [> → <] 100) return 1;" in repr(report)
    assert "[&gt; → &lt;]" in report._repr_html_()


def test_a_precondition_binds_tests_and_suggestions():
    program = dflearn.parse("int f(int a) { return a > 0; }").assuming("a >= 0")
    found = {
        each.mutant.after[-9:-3]: each.suggestion
        for each in program.mutate(["1"], "relational", suggest=True).surviving
    }
    assert found == {"a >= 0": "0", "a != 0": None}
    with pytest.raises(dflearn.DflearnError, match="precondition"):
        program.mutate(["-1"])


def test_the_command(tmp_path):
    (file := tmp_path / "p.c").write_text("int f(int a) {\n  return a > 0;\n}")

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, ["mutate", str(file), *arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout

    data = json.loads(run("-t", "a=1", "--operator", "relational", "--json", "--fail-under", "60"))
    assert [data[name] for name in ("total", "killed", "surviving", "score")] == [5, 3, 2, 0.6]
    assert data["mutants"][0] == {
        **{"id": 1, "operator": "relational", "line": 2, "before": "return a > 0;", "after": "return a < 0;"},
        **{"status": "killed", "reached": True, "killer": "a=1", "suggestion": None},
        "difference": {"kind": "result", "text": "returns 0, not 1"},
    }
    run("-t", "a=1", "--operator", "relational", "--fail-under", "61", status=1)
    assert "generated all-uses suite" in run()
    assert "There are no mutants" in run("--operator", "logical", "--fail-under", "100")
    assert len(json.loads(run("--list", "--json"))["mutants"]) == 7
    for bad in (("-t", "b=1"), ("--operator", "x"), ("--only", "g"), ("--list", "-t", "1"), ("--budget", "-1")):
        run(*bad, status=2)
