"""Every way to write a test, and how its values are bound."""

import pytest

import dflearn

THREE = "begin float x; int y, count; input(x, y, count); output(x, y, count) end"
ARRAY = "void f(int A[], int n) { output(A, n); }"
STRING = "void f(char *s) { output(s); }"
LIST = "struct N { int v; struct N *next; }; void f(struct N *p) { for (; p; p = p->next) output(p->v); }"
READS = (
    'int main() { int n, A[9]; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", &A[i]); output(A[0], A[1]); }'
)
SUM = 'int main() { int x, s = 0; while (scanf("%d", &x) == 1) s += x; output(s); }'
CALCULATOR = 'int main() { int a, b; char op; scanf("%d %c %d", &a, &op, &b); output(a, op, b); }'
ARGUMENTS = 'int main(int argc, char **argv) { for (int i = 1; i < argc; i++) printf("[%s]", argv[i]); }'
LINES = 'int main() { char s[20]; while (fgets(s, 20, stdin)) printf("[%s]", s); }'


@pytest.mark.parametrize(
    "test",
    [
        "x=5, y=-1, count=1",
        "<x = 5, y = -1, count = 1>",
        "⟨x = 5, y = − 1, count = 1⟩",
        "t1: (5, - 1, 1)",
        "t_2 = <5, -1, 1>",
        "5 -1 1",
        "5.0f; –1; true",
        "count=0x1 X=5e0 -1",
        {"x": 5, "y": -1, "count": 1},
        [5, -1, 1],
        'stdin="5\\n-1 1"',
    ],
    ids=str,
)
def test_three_numbers(test):
    assert dflearn.parse(THREE).run(test).output == "5.0 -1 1\n"


@pytest.mark.parametrize(
    ("source", "test", "output"),
    [
        (ARRAY, "A=[3,1,2], n=3", "[3, 1, 2] 3"),
        (ARRAY, "f([3,1,2], 3)", "[3, 1, 2] 3"),
        (ARRAY, "t1: f (n=1, A={3});", "[3] 1"),
        (ARRAY, "n=2, A[2]={3, 1}", "[3, 1] 2"),
        (ARRAY, "A[0]=3, n=2, A[1]=1", "[3, 1] 2"),
        (ARRAY, "[] 0", "[] 0"),
        (STRING, 's="two\\twords"', "two\twords"),
        (STRING, "“Zoë”", "Zoë"),
        (STRING, "abc", "abc"),
        (STRING, "s=123", "123"),
        (STRING, "s='a'", "a"),
        (STRING, {"s": 'a"b'}, 'a"b'),
        ("void f(char c, char d) { output(c, d); }", "'5', 65", "5 A"),
        ("void f(int *p) { output(*p); }", "p=4", "4"),
        (LIST, "{1, {next=NULL, v=2}}", "1\n2"),
        (LIST, "p=NULL", ""),
        (READS, "2 5 6", "5 6"),
        (READS, "A=[5,6], n=2", "5 6"),
        (SUM, "1 2 3", "6"),
        (SUM, "", "0"),
        (CALCULATOR, "3 - 4", "3 - 4"),
        (CALCULATOR, "3 * -4", "3 * -4"),
        ('void f(int n) { int m; scanf("%d", &m); output(n, m); }', "1 2", "1 2"),
        (ARGUMENTS, "1 -v 'two words'", "[1][-v][two words]"),
        (ARGUMENTS, "x=1, y=2", "[1][2]"),
        (ARGUMENTS, "mode=fast 3", "[mode=fast][3]"),
        (ARGUMENTS, "--width=3 [a-z]", "[--width=3][[a-z]]"),
        (LINES, 'stdin="two words\\nend"', "[two words\n][end]"),
        (LINES, '"one", "two"', "[one\n][two\n]"),
    ],
)
def test_values(source, test, output):
    run = dflearn.parse(source).run(test)
    assert (run.output.strip(), run.fault) == (output, None)


@pytest.mark.parametrize(
    ("source", "test", "cause"),
    [
        (THREE, "1 2 3 4", "4 is one too many"),
        (THREE, "x=1, y=2.5, count=1", "y has type int, so it needs a whole number"),
        (THREE, "x=abc, y=1, count=1", "needs a number"),
        (THREE, "1 3000000000 1", "holds -2147483648 to 2147483647"),
        (THREE, "x=1, y=1, cuont=1", "Did you mean 'count'"),
        (THREE, "x=, y=1", "'x=' has no value"),
        (ARRAY, "A=[1]", "no value for n"),
        (ARRAY, "A=1, n=1", "needs a list"),
        (ARRAY, "A=[1, n=1", "']' is missing"),
        (ARRAY, "A[1]=5, A[0]=6, n=2", "A\\[1\\] is out of order"),
        (ARRAY, "[" * 1000, "out of place"),
        (STRING, '"abc', "quote is never closed"),
        (LIST, "{1}", "a value for each member"),
    ],
    ids=lambda value: value[:20],
)
def test_misfits(source, test, cause):
    with pytest.raises(dflearn.BadTest, match=cause):
        dflearn.parse(source).run(test)


def test_values_that_a_run_never_reads_are_reported():
    assert dflearn.parse(READS).run("2 5 6 7").trace.unread == ("7",)


def test_a_call_of_another_function_is_no_test():
    with pytest.raises(dflearn.BadTest, match="it calls g, but the function under test is f"):
        dflearn.parse(ARRAY).run("g([3], 1)")


def test_a_suite_written_as_a_set():
    report = dflearn.parse(THREE).cover("T = {<x = 5, y = -1, count = 1>, ⟨x = −2, y = -1, count = 3⟩}")
    assert report.tests == ["<x = 5, y = -1, count = 1>", "⟨x = −2, y = -1, count = 3⟩"]


def test_a_hint_shows_that_an_array_takes_brackets():
    question = dflearn.parse("void f(int A[], char *s, int n) { if (n) output(s); }").ask("suite").question
    assert "A=[…], s=…, n=…" in question.hint
