"""Each program has one line marked `// yes`, which some test reaches, or `// no`, which none does."""

import pytest

import dflearn
from dflearn.coverage.verdicts import Feasible, Infeasible


def verdict_on_marked_line(source, precondition="", **choices):
    line = next(n for n, text in enumerate(source.split("\n"), 1) if text.endswith(("// yes", "// no")))
    program = dflearn.parse(source, level="line", **choices).assuming(precondition)
    judge = program.subject.analyser("all-nodes").feasibility
    goal = next(goal for goal in judge.meter.goals if goal.name == f"line {line}")
    judge.decide([goal], budget=1)
    return program, line, judge.verdicts[goal]


def function(parameters, body, condition, answer, before=""):
    return f"{before}\nint f({parameters}) {{\n{body}\nif ({condition})\nreturn 1; // {answer}\nreturn 0;\n}}"


FEASIBLE = {
    "a magic constant": function("int a, int b", "", "a * 7 + 3 == 864195 && b - a == 31337", "yes"),
    "a product": function("int a, int b", "", "a > 1 && b > 1 && a * b == 1022117", "yes"),
    "a hash": function("unsigned a", "a = (a ^ a >> 7) * 2654435761u;", "a == 0xdeadbeef", "yes"),
    "unsigned wrap": function("unsigned a", "", "a + 100 < a", "yes"),
    "narrowing": function("int a", "char c = a;", "a > 1000 && c == -7", "yes"),
    "hundreds of rounds": function("int n", "int s = 0; for (int i = 0; i < n; i++) s += 3;", "s == 1731", "yes"),
    "hundreds of rounds, downwards": function(
        "int n", "int c = 0; while (n > 0) { n -= 7; c++; }", "c * 2 == 900 && n == -3", "yes"
    ),
    "nested rounds": function(
        "int n", "int s = 0; for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) s++;", "s * 2 == 2450", "yes"
    ),
    "after a long loop": function("int a", "int s = 0; for (int i = 0; i < 50000; i++) s++;", "a * 3 == 12345", "yes"),
    "an aliased write": function(
        "int a, int b", "int x = 0, y = 0, *p = a * 3 == 2331 ? &x : &y; *p = b;", "x * 2 == 888", "yes"
    ),
    "an aliased cell": function("int i, int j", "int A[50] = {0}; A[i] = 4; A[j + 30] += 5;", "A[41] == 9", "yes"),
    "a long array": function("int A[], int n", "", "n * 2 > 200 && A[n] == A[n - 100] + 77", "yes"),
    "a string": function("char *s", "", 'strlen(s) == 5 && s[0] + 1 == s[4] && strcmp(s, "qq") > 0', "yes"),
    "absorbed by a float": function("float x", "", "x + 1 == x", "yes"),
    "a float's rounding": function("int a", "float x = a;", "(int)x != a", "yes"),
    "a float's value": function("double x", "", "x * 4 - 1 == 1234", "yes"),
    "a list": function(
        "struct n *p", "", "p && p->next && p->next->v == p->v * 2 + 901", "yes", "struct n { int v; struct n *next; };"
    ),
    "recursion": function(
        "int n", "", "sum(n) * 2 == 420", "yes", "int sum(int n) { return n <= 0 ? 0 : n + sum(n - 1); }"
    ),
    "a function pointer": function(
        "int a",
        "int (*g)(int) = a > 0 ? up : down;",
        "g(a) * 2 == -1998",
        "yes",
        "int up(int a) { return a + 1; } int down(int a) { return a - 1; }",
    ),
    "the heap": function(
        "int n, int v", "int *p = malloc(n * sizeof(int)); p[n - 1] = v;", "n * 2 == 66 && p[32] * 2 == 8642", "yes"
    ),
    "scanf": function(
        "void", 'int a, b; char c; int n = scanf("%d %c %d", &a, &c, &b);', "n == 3 && a * 2 == b + 4000 + c", "yes"
    ),
    "getchar": function("void", "int c, s = 0; while ((c = getchar()) != EOF) s += c;", "s * 2 == 500", "yes"),
    "a byte above 127": function("void", "char c = getchar();", "c * 2 == -112", "yes"),
    "no second line": function("void", "char s[9]; gets(s);", "!fgets(s, 9, stdin)", "yes"),
    "a word that does not matter": function("void", 'char s[4]; int n; scanf("%s %d", s, &n);', "n * 7 == 8638", "yes"),
    "an option among numbers": (
        'int main(int argc, char **argv) {\nif (argc < 2) return 0;\nif (strcmp(argv[1], "-v")) return atoi(argv[1]);\n'
        "return 1; // yes\n}"
    ),
    "a name with getc in it": function("void", "", "getcost() * 8 == 8641", "yes", "double getcost(void);"),
    "a name with scanf in it": function("void", "", "my_scanf() * 2 == 8642", "yes"),
    "realloc to nothing": function("int n", "int *p = realloc(malloc(4), n * 2 - 8642);", "!p", "yes"),
    "the sign of zero": function(
        "int n", "double z = 0, m = -z;", "atan2(z, -1) > atan2(m, -1) && n * 2 == 8642", "yes"
    ),
    "arguments": function(
        "int argc, char **argv", "if (argc < 4) return 0;", "atoi(argv[1]) * 2 == atoi(argv[3]) + 90001", "yes"
    ).replace("int f(", "int main("),
    "a loop entered in the middle": function(
        "int n", "int s = 0; if (n > 50) goto in; while (n > 0) { s++; in: n -= 9; }", "s * 2 == 16 && n == -4", "yes"
    ),
}

INFEASIBLE = {
    "a contradiction": function("int a", "int b = a + 1;", "a > 5 && b < 3", "no"),
    "overflow faults": function("int a", "", "a + 1 < a", "no"),
    "no such character": function("void", "int c = getchar();", "c < EOF || c > 255", "no"),
    "parity": function("int a, int b", "", "2 * a == 4 * b + 1", "no"),
    "a square": function("int a", "", "a * a < 0", "no"),
    "bits": function("unsigned char a, unsigned char b", "", "(a ^ b) != (a | b) - (a & b)", "no"),
    "lockstep": function("int n", "int i = 0, j = 0; while (i < n) { i++; j++; }", "i != j", "no"),
    "twice as fast": function("int n", "int i = 0, j = 0; while (i < n) { i++; j += 2; }", "j != 2 * i", "no"),
    "a loop's bound": function("int n", "int i = 0; while (i < n) i++;", "n >= 0 && i != n", "no"),
    "even": function("int n", "int s = 0; while (n-- > 0) s += 2;", "s % 2", "no"),
    "a growing sum": function(
        "int n", "int s = 0; for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) s += j;", "s < 0", "no"
    ),
    "a conserved sum": function(
        "int n",
        "int a = n, b = 0, c = 0; while (a > 0) { a--; if (any()) b++; else c++; }",
        "n > 0 && b + c != n",
        "no",
    ),
    "a maximum": function(
        "int A[], int n", "int m = A[0]; for (int i = 1; i < n; i++) if (A[i] > m) m = A[i];", "m < A[0]", "no"
    ),
    "an aliased write": function("int a", "int x = 0, y = 0, *p = a ? &x : &y; *p = 1;", "x + y != 1", "no"),
    "a sum of floats": function("float x, int n", "float s = 0; while (n-- > 0) s = s + x * x;", "s < 0", "no"),
    "through a call": function("int a", "", "size(a) < 0", "no", "int size(int a) { return a < 0 ? -a : a; }"),
    "a global in a loop": function(
        "int n", "while (n-- > 0) tick();", "g > 9", "no", "int g; void tick(void) { g = g == 9 ? 0 : g + 1; }"
    ),
    "a recursive product": function(
        "int n", "", "fact(n) <= 0", "no", "int fact(int n) { return n <= 1 ? 1 : n * fact(n - 1); }"
    ),
    "a recursive sum": function(
        "int n", "", "n >= 0 && sum(n) < n", "no", "int sum(int n) { if (n == 0) return 0; return n + sum(n - 1); }"
    ),
    "an assertion": function("int n", "assert(n > 0); int i = 0; while (i < n) i++;", "i == 0", "no"),
}


@pytest.mark.parametrize("source", FEASIBLE.values(), ids=FEASIBLE)
def test_a_test_is_found_that_reaches_the_line(source):
    program, line, verdict = verdict_on_marked_line(source)
    assert isinstance(verdict, Feasible)
    assert line in program.run(verdict.test).path


@pytest.mark.parametrize("source", INFEASIBLE.values(), ids=INFEASIBLE)
def test_the_line_is_proved_unreachable(source):
    assert isinstance(verdict_on_marked_line(source)[2], Infeasible)


OUT_OF_REACH = {
    "too many rounds": function("int n", "int s = 0; for (int i = 0; i < n; i++) s += 3;", "s * 2 == 600000000", "yes"),
    "wrapping after billions": function("long n", "unsigned s = 1; while (n-- > 0) s++;", "s == 0", "yes"),
    "a sum that stalls": function("int n", "float s = 1, t = 0; while (n-- > 0) { t = s; s += 1; }", "s == t", "yes"),
    "deep recursion": function(
        "int n", "", "depth(n) * 2 == 9000", "yes", "int depth(int n) { return n <= 0 ? 0 : 1 + depth(n - 1); }"
    ),
}


@pytest.mark.parametrize("source", OUT_OF_REACH.values(), ids=OUT_OF_REACH)
def test_a_search_that_finds_nothing_is_no_proof(source):
    program = dflearn.parse(source, level="line")
    assert program.decide("all-nodes", budget=0.1).infeasible == 0
