"""A cast pointer can touch several members at once, or the padding between them."""

import dflearn


def test_a_wide_copy_defines_every_member_that_it_covers():
    source = """struct P { int a; int b; };
        int f(int n) {
          struct P s = {1, 2};
          struct P t = {n, n};
          *(long *)&s = *(long *)&t;
          return s.b;
        }"""
    run = dflearn.parse(source, level="line").run("7")
    assert run.result == 7
    assert {str(pair) for pair in run.pairs} == {"(n, 2, 4)", "(t.a, 4, 5)", "(t.b, 4, 5)", "(s.b, 5, 6)"}


def test_a_copy_byte_by_byte_may_read_padding_but_no_unassigned_member():
    source = """struct P {{ char c; int b; }};
        int f(int n) {{
          struct P s, t; t.b = n; {}
          for (int i = 0; i < sizeof s; i++) ((char *)&s)[i] = ((char *)&t)[i];
          return s.b;
        }}"""
    assert dflearn.parse(source.format("t.c = 1;")).run("3").result == 3
    assert dflearn.parse(source.format("")).run("3").fault.kind == "unassigned"


def test_an_overlong_copy_names_the_first_index_outside():
    assert "index 4 is outside b" in dflearn.parse('void f() { char b[4]; strcpy(b, "hello"); }').run().fault.message
