"""Beyond each limit there is a refusal that names it. Just inside, a program is analysed and runs."""

import pytest

import dflearn
from dflearn import limits

DEEP = limits.NESTING - 20


def chain(template, count):
    """Each line builds on the one before."""
    return "".join(template.format(n, n + 1) + "\n" for n in range(count))


INSIDE = {
    "sum": "y = " + "+".join("x" * DEEP),
    "comparisons": "y = " + "==".join("x" * DEEP),
    "conditions": f"if ({'&&'.join('x' * DEEP)}) y = 1",
    "negations": "y = " + "!" * DEEP + "x",
    "choices": "y = " + "x ? 1 : " * DEEP + "0",
    "assignments": "y = " * DEEP + "x",
    "parentheses": "y = " + "(" * (DEEP // 2) + "x" + ")" * (DEEP // 2),
    "else-if ladder": " else ".join(f"if (x == {n + 2}) y = {n};" for n in range(DEEP)),
    "nested loops": "while (x < 2) {" * (DEEP // 2) + "x++" + "}" * (DEEP // 2),
    "long block": "y = x + 1\n" * 1500,
    "nested macros": "#define SAME(a) a\ny = " + "SAME(" * 200 + "x" + ")" * 200,
    "nested literals": "struct I { int a; }; struct S { struct I i; } s = {"
    + "sizeof((struct S){" * 30
    + "x"
    + "})" * 30
    + "}; y = x",
    "nested structs": "struct S0 { int a; };\n"
    + chain("struct S{1} {{ struct S{0} a; }};", DEEP)
    + f"struct S{DEEP} s = {{x}}, t = s;",
    "wide gap": "if (x" + " " * 200_000 + ") y = 1",
}


@pytest.mark.parametrize("name", INSIDE)
def test_inside(name):
    assert dflearn.parse(INSIDE[name]).run("x=1").fault is None


BEYOND = {
    "characters": (" " * limits.FILE_BYTES + "x = 1", "2,000,000 characters"),
    "lines": ("\n" * limits.LINES + "x = 1", "50,000 lines"),
    "parentheses": ("x = " + "(" * 10_000, "500 levels"),
    "blocks": ("{" * 10_000, "500 levels"),
    "sum": ("x = " + "+".join("1" * 10_000), "500 levels"),
    "types": ("typedef int T0;\n" + chain("typedef T{0} T{1}[1];", 600), "500 levels"),
    "function types": ("typedef int T0;\n" + chain("typedef int (*T{1})(T{0}, T{0});", 40), "500 levels"),
    "doubling macro": ("#define D(a) a a\n" + "D(" * 40 + ";" + ")" * 40, "500,000 tokens"),
    "doubling string": ("#define S(a) #a\n#define X(a) S(a)\n" + "X(" * 40 + '""' + ")" * 40, "500,000 tokens"),
    "array": ("int A[100000000];", "67,108,864"),
    "globals": ("char a[40000000], b[40000000]; int main() { }", "67,108,864"),
    "fields": ("struct S0 { int a; };\n" + chain("struct S{1} {{ struct S{0} a, b; }};", 40), "1,000 fields"),
    "pairs": ("if (x) y = y + 1\n" * 700, "200,000"),
    "unclosed quotes": ('x = "' + 'a\\"' * 100_000, "quote is not closed"),
}


@pytest.mark.parametrize("name", BEYOND)
def test_beyond(name):
    source, limit = BEYOND[name]
    with pytest.raises(dflearn.DflearnError, match=limit):
        dflearn.parse(source)


@pytest.mark.parametrize(
    ("source", "cause"),
    [("x = 1\n" * 40, "100 tokens"), ("int A[20];\n" + chain("A[{0}] = A[x]", 10), "more definitions and uses")],
)
def test_tokens_and_occurrences(monkeypatch, source, cause):
    monkeypatch.setattr(limits, "TOKENS", 100)
    with pytest.raises(dflearn.DflearnError, match=cause):
        dflearn.parse(source, arrays="element")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" " * (limits.FILE_BYTES + 1), "larger than the limit"),
        (bytes(range(256)), "binary file"),
        (b'#include "p.c"', "20 levels"),
    ],
    ids=["oversized", "binary", "including itself"],
)
def test_files(tmp_path, data, cause):
    (tmp_path / "p.c").write_bytes(data)
    with pytest.raises(dflearn.DflearnError, match=cause):
        dflearn.load(tmp_path / "p.c")


def test_number_of_tests():
    with pytest.raises(dflearn.DflearnError, match="10,000"):
        dflearn.parse("output(1)").cover([""] * (limits.TESTS + 1))


@pytest.mark.parametrize("arrays", ["whole", "element"])
@pytest.mark.parametrize("statement", ["memset(B, 1, sizeof B);", "{ int C[1000000] = {0}; }"])
def test_a_short_loop_cannot_move_memory_for_ever(statement, arrays):
    source = f"char B[9000000]; int main() {{ for (;;) {statement} }}"
    assert dflearn.parse(source, arrays=arrays).run().fault.kind == "step-limit"
