"""Each case has its anomalies as kind, line and whether every path shows it."""

import pytest

import dflearn

BEFORE, FREED = "used-before-defined", "used-after-free"
LIST = "struct N { int v; struct N *next; };\nvoid f(struct N *head) {\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("int f(int s) {\n if (s) goto late;\n int b = 6;\nlate:\n return b;\n}", [(BEFORE, 5, False)]),
        ("int f(int s) {\n switch (s) { int b; case 1:\n return b; }\n return 0;\n}", [(BEFORE, 3, True)]),
        ("int f() {\n int A[3];\n return A[0];\n}", [(BEFORE, 3, True)]),
        ("int f(int n) {\n int A[3];\n while (n--) A[n] = 1;\n return A[0];\n}", []),
        ("void g(int *p) { *p = 1; }\nint f(int n) {\n int x;\n if (n) g(&x);\n return x;\n}", [(BEFORE, 5, False)]),
        ("int g(int *p) { return *p; }\nint f() {\n int x;\n return g(&x);\n}", [(BEFORE, 4, False)]),
        ("int g(int *p) { *p = 1; return *p; }\nint f() {\n int x;\n return g(&x);\n}", []),
        ("input(x)\nif (x > 0) total = 1\noutput(total)", [(BEFORE, 3, False)]),
        ("if (x > 0) total = 1\noutput(total)", []),
        ("int f() {\n int *p = malloc(4);\n *p = 1;\n free(p);\n return *p;\n}", [(FREED, 5, True)]),
        ("void f() {\n int *p = malloc(4), *q = p;\n free(p);\n *q = 1;\n}", [(FREED, 4, True)]),
        ("void f(int n) {\n char *p = malloc(4);\n if (n) free(p);\n free(p);\n}", [(FREED, 4, False)]),
        ("void f(char *p) {\n free(p);\n puts(p);\n}", [(FREED, 3, True)]),
        ("void g(int *p) { free(p); }\nint f(int *p) {\n g(p);\n return *p;\n}", [(FREED, 4, False)]),
        (LIST + " for (; head;\n head = head->next)\n free(head);\n}", [(FREED, 4, True)]),
        (LIST + " while (head) {\n struct N *next = head->next;\n free(head);\n head = next;\n }\n}", []),
        ("void f(int n) {\n while (n--) {\n int *p = malloc(4);\n *p = n;\n output(*p);\n free(p);\n }\n}", []),
        ("int f(int n) {\n int x;\n while (1) {\n x = n++;\n if (x % 4 == 0) break;\n }\n return x;\n}", []),
        ("int f(int n) {\n int x;\n do { x = n; } while (0);\n return x;\n}", []),
        ("int f(int n) {\n int x;\n if (n) x = 1; else assert(0);\n return x;\n}", []),
        ("void die() { exit(1); }\nint f(int n) {\n int x;\n if (n) x = 1; else die();\n return x;\n}", []),
        ("int f(int n) {\n if (0) output(n);\n return 0;\n}", []),
    ],
)
def test_programs(source, expected):
    assert [(it.kind, it.span.line, it.certain) for it in dflearn.parse(source).anomalies()] == expected


def test_a_bare_graph():
    graph = dflearn.graph(
        {
            "edges": [[1, 2], [1, 3], [2, 4], [3, 4]],
            "defs": {1: ["y", "z"], 2: ["x", "y"], 3: ["y"]},
            "node_uses": {4: ["x", "y"]},
            "edge_uses": {"1-3": ["w"]},
        }
    )
    assert sorted(map(str, graph.anomalies())) == [
        "On some paths, x is used at node 4 before it is defined.",
        "w is used at node 1 before it is defined.",
        "y is defined at node 1 and again at node 2, with no use between.",
        "z is defined at node 1, and that value is never used.",
    ]
    assert "never used" in repr(graph.anomalies())


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("free(s->d); return s->d[0];", 1),
        ("free(s->d); free(s->d); return 0;", 1),
        ("free(s->d); s->d = malloc(4); s->d[0] = 1; return s->d[0];", 0),
        ("for (int i = 0; i < 3; i++, s++) free(s->d); return 0;", 0),
        ("free(s[0].d); return s[1].d[0];", 0),
        ("free(s->d); s = s->next; return s->d[0];", 0),
        ("s = without(s); s = without(s); return s ? s->d[0] : 0;", 0),
    ],
)
def test_a_freed_member_is_followed(body, count):
    source = f"""struct S {{ int *d; struct S *next; }};
        struct S *without(struct S *s) {{ if (s && !s->d) {{ struct S *n = s->next; free(s); return n; }} return s; }}
        int f(struct S *s) {{ {body} }}"""
    assert [it.kind for it in dflearn.parse(source, "f").anomalies()].count("used-after-free") == count
