"""Each rule of docs/conventions.md, on a program small enough to work out by hand."""

import pytest

import dflearn


def pairs(source, var=None, level="line", **choices):
    """Such as "x:1>3 x:1>2-4". A shadowed pair ends in "!"."""
    found = dflearn.parse(source, level=level, **choices).pairs(var)
    return " ".join(f"{p.var}:{p.definition}>{p.use}{f'-{p.to}' if p.to else ''}{'!' * p.shadowed}" for p in found)


def exercised(source, test, var=None, level="line", **choices):
    found = dflearn.parse(source, level=level, **choices).run(test).pairs
    return " ".join(
        f"{p.var}:{p.definition}>{p.use}{f'-{p.to}' if p.to else ''}" for p in found if var in (None, p.var)
    )


def lines(source):
    return [list(node.lines) for node in dflearn.parse(source).blocks()]


class TestBlocks:
    def test_a_call_ends_no_block(self):
        assert lines("x = 1\nfoo(x)\ny = x") == [[1, 2, 3]]

    def test_a_whole_decision_is_one_node_with_its_p_uses_on_every_edge(self):
        source = "input(a, b)\nif (a > 0 && b > 0)\n  output(1)\noutput(2)"
        assert pairs(source, level="block") == "a:1>1-2 a:1>1-3 b:1>1-2 b:1>1-3"

    def test_a_p_use_counts_only_if_it_was_read(self):
        assert exercised("input(a, b)\nif (a > 0 && b > 0)\n  output(1)\noutput(2)", "0 1") == "a:1>2-4"

    def test_choices_outside_a_branch_statement_split_nothing(self):
        source = "input(a, b)\nc = a ? b : 0\nd = a || b"
        assert lines(source) == [[1, 2, 3]]
        assert pairs(source) == "a:1>2 a:1>3 b:1>2 b:1>3"
        assert exercised(source, "0 1") == "a:1>2 a:1>3 b:1>3"

    def test_lines_with_no_statement(self):
        source = "begin\nint x = 0\ndo {\nif (x) {\nx = 1\n}\nelse {\nx = 2\n}\n} while (x < 2)\noutput(x)\nend"
        assert lines(source) == [[1, 2], [3, 4], [5, 6], [7, 8, 9], [10], [11, 12]]

    def test_only_global_definitions_and_uses_pair(self):
        source = "p = 1\nq = p\np = 2\nif (c)\n  output(p, q)"
        assert pairs(source, level="block") == "p:1>2 q:1>2"
        assert pairs(source, "p") == "p:1>2 p:3>5"

    def test_a_block_pairs_with_its_own_predicate_and_with_itself(self):
        source = "n = 3\ndo { n = n - 1 } while (n > 0)\noutput(0)"
        assert pairs(source, level="block", convention="ammann-offutt") == "n:1>2 n:2>2 n:2>2-2 n:2>2-3"

    def test_only_the_lecture_lists_shadowed_p_uses(self):
        source = "n = 3\ndo { n = n - 1 } while (n > 0)\noutput(0)"
        assert pairs(source, level="block") == "n:1>2 n:1>2-2! n:1>2-3! n:2>2 n:2>2-2 n:2>2-3"
        programs = [dflearn.parse(source, convention=name) for name in ("lecture", "ammann-offutt")]
        assert [program.subject.analyser().cover([""]).figure for program in programs] == ["4/4 = 100%"] * 2

    def test_a_switch_has_an_edge_for_each_place_that_it_leads_to(self):
        source = "input(k)\nswitch (k) {\ncase 1: case 2: y = 1; break\ncase 3: y = 2\n}\noutput(0)"
        found = dflearn.parse(source, level="line").pairs("k")
        assert [(pair.to, pair.outcome) for pair in found] == [(3, "case 1, case 2"), (4, "case 3"), (6, "default")]

    def test_both_edges_to_one_number_stay_apart(self):
        found = dflearn.parse("input(a)\nif (a) ;\noutput(0)", level="line").pairs()
        assert [str(pair) for pair in found] == ["(a, 1, (2, 3, true))", "(a, 1, (2, 3, false))"]


class TestFaultsOfSimilarTools:
    def test_break_leaves_only_the_inner_loop(self):
        source = "while(a){\nwhile(b){\nx=1;\nbreak; }\nif(c) break;\nx=2; }\noutput(x);"
        assert pairs(source, "x") == "x:3>7 x:6>7"

    def test_continue_takes_the_step(self):
        source = "for(i=0;\ni<3;\ni++){\ncontinue; }\noutput(0)"
        assert exercised(source, "") == "i:1>3 i:1>2-4 i:3>3 i:3>2-4 i:3>2-5"

    def test_each_part_of_a_header_has_its_own_place(self):
        found = dflearn.parse("for (i = 0;\n   i < n;\n     i++) ;").occurrences()
        places = [(o.var, o.kind, o.span.line, o.span.column) for o in found]
        assert places == [("i", "def", 1, 6), ("i", "p", 2, 4), ("n", "p", 2, 8), ("i", "c", 3, 6), ("i", "def", 3, 6)]

    def test_uses_inside_an_array_assignment(self):
        [node] = dflearn.parse("A[i]=x+y;").blocks()
        assert (node.defs, node.c_uses) == (("A",), ("i", "x", "y"))

    def test_a_write_through_a_pointer(self):
        assert pairs("x=1;\np=&x;\n*p=20;\noutput(x);", "x") == "x:3>4"


class TestVariables:
    def test_a_fragments_input_forms_no_pairs(self):
        program = dflearn.parse("y = x + 1\noutput(x, y)", level="line")
        assert program.inputs == ["x"]
        assert [str(pair) for pair in program.pairs()] == ["(y, 1, 2)"]

    def test_a_scalar_declared_with_no_value_is_not_defined(self):
        assert pairs("int x;\nif (c)\nx = 1\noutput(x)", "x") == "x:3>4"

    def test_taking_an_address_is_no_use(self):
        assert pairs("x = 1\np = &x\ny = *p") == "x:1>3 p:2>3"

    def test_parameters_are_defined_at_the_header(self):
        source = "int f(int n, int v[], int *p)\n{\nreturn n + v[0] + *p;\n}"
        assert pairs(source) == "n:1>3 v:1>3 p:1>3 *p:1>3"
        assert lines(source) == [[1, 2, 3, 4]]

    def test_each_field_is_a_variable(self):
        source = "struct P { int x, y; } a, b;\na.x = 1\na.y = 2\na.x = 3\nb = a\noutput(b.y)"
        assert pairs(source) == "a.x:4>5 a.y:3>5 b.y:5>6"

    def test_an_inner_variable_does_not_kill_an_outer_one_of_its_name(self):
        assert pairs("int x = 1;\n{ int x = 2;\noutput(x) }\noutput(x)") == "x:1>4 x:2>3"

    def test_the_value_of_an_assignment_is_no_use(self):
        assert pairs("input(a)\nif ((b = a) > 0)\noutput(b)\noutput(0)") == "a:1>2-3 a:1>2-4 b:2>3"

    def test_sizeof_uses_nothing(self):
        assert pairs("x = 1\ny = sizeof(x)") == ""

    def test_library_calls_use_and_define_through_pointers(self):
        source = 'char s[9] = "", t[9];\nscanf("%s", t)\nstrcpy(s, t)\nstrcat(s, t)\nputs(s)'
        assert pairs(source) == "s:3>4 s:4>5 t:2>3 t:2>4"


class TestArrays:
    SOURCE = "int A[3];\nA[0] = 1\nA[i] = 2\nA[1] = 3\noutput(A[0])"

    def test_a_write_to_a_whole_array_kills(self):
        assert pairs(self.SOURCE) == exercised(self.SOURCE, "i=2") == "A:4>5"

    def test_cells_are_told_apart_by_value(self):
        assert pairs(self.SOURCE, arrays="element") == "A:2>5 A:3>5"
        assert exercised(self.SOURCE, "i=2", arrays="element") == "A:2>5"
        assert exercised(self.SOURCE, "i=0", arrays="element") == "A:3>5"

    @pytest.mark.parametrize(("convention", "expected"), [("lecture", "A:1>2"), ("ammann-offutt", "")])
    def test_a_declaration(self, convention, expected):
        assert pairs("int A[3];\noutput(A[0])", convention=convention) == expected

    @pytest.mark.parametrize(("convention", "expected"), [("lecture", "i:1>2"), ("ammann-offutt", "i:1>2-3 i:1>2-4")])
    def test_a_subscript_in_a_predicate(self, convention, expected):
        assert pairs("input(i)\nif (A[i])\noutput(0)\noutput(1)", "i", convention=convention) == expected


class TestPointers:
    def test_points_to_follows_the_flow(self):
        assert pairs("x = 1; y = 1\np = &x\np = &y\n*p = 2\noutput(x, y)") == "x:1a>5 y:4>5 p:3>4"

    def test_an_uncertain_write_kills_nothing_but_the_run_knows(self):
        source = "x = 1; p = &y\nif (c) p = &x\n*p = 2\noutput(x)"
        assert pairs(source, "x") == "x:1a>4 x:3>4"
        assert (exercised(source, "c=0", "x"), exercised(source, "c=1", "x")) == ("x:1a>4", "x:3>4")

    def test_a_malloc_that_runs_once_is_one_object(self):
        assert pairs("int *p = malloc(4);\n*p = 1\n*p = 2\noutput(*p)", "heap@1") == "heap@1:3>4"

    def test_a_malloc_in_a_loop_is_not(self):
        source = "int *p;\ndo p = malloc(4); while (c);\n*p = 1\n*p = 2\noutput(*p)"
        assert pairs(source, "heap@2") == "heap@2:3>5 heap@2:4>5"

    def test_nor_is_a_recursive_functions_local(self):
        source = (
            "void f(int *p, int n) {\nint x = 0;\nif (n)\nf(&x, n - 1);\n*p = 1;\noutput(x); }\n"
            "int main() { int y; f(&y, 1); }"
        )
        assert pairs(source, "x", scope="program") == "x:2>6 x:5>6"
        assert exercised(source, "", "x", scope="program") == "x:2>6 x:5>6"

    def test_two_parameters_may_be_one_variable(self):
        source = "int f(int *p, int *q) {\n*p = 1;\nreturn *q; }\nint main() { int x = 0; return f(&x, &x); }"
        assert pairs(source, "*q") == "*q:1>3 *q:2>3"
        assert exercised(source, "", "*q") == "*q:2>3"

    def test_fields_through_a_parameter(self):
        source = "struct P { int x, y; };\nint f(struct P *p) {\np->x = 1;\nreturn p->x + p->y; }"
        assert sorted(pairs(source).split()) == ["p->x:3>4", "p->y:2>4", "p:2>3", "p:2>4"]


class TestCalls:
    SOURCE = """int g;
        void set(int *p) { *p = 1; }
        int get(int *p) { return *p + g; }
        int main() {
        int x = 0;
        set(&x);
        g = 2;
        get(&x);
        return x; }"""

    def test_in_function_scope_a_call_stands_for_the_callee(self):
        assert pairs(self.SOURCE, "x") == "x:5>8 x:5>9 x:6>8 x:6>9"
        assert pairs(self.SOURCE, "g") == "g:3a>3b g:7>8"
        assert exercised(self.SOURCE, "", "x") == "x:6>8 x:6>9"

    def test_in_program_scope_pairs_cross_calls(self):
        assert pairs(self.SOURCE, "x", scope="program") == "x:2b>3b x:2b>9"
        assert pairs(self.SOURCE, "g", scope="program") == "g:7>3b"

    def test_a_return_goes_back_only_to_its_own_caller(self):
        source = (
            "int g;\nint get() { return g; }\nint main() {\ng = 1;\nget();\noutput(g);\ng = 2;\nget();\nreturn g; }"
        )
        assert pairs(source, "g", scope="program") == "g:4>2b g:4>6 g:7>2b g:7>9"

    def test_an_entry_that_calls_itself_does_not_define_the_globals_anew(self):
        source = "int g;\nint f(int n) {\noutput(g);\ng = n;\nif (n) f(n - 1);\n}"
        assert pairs(source, "g", scope="program") == exercised(source, "1", "g", scope="program") == "g:2>3 g:4>3"
        assert [str(path) for path in dflearn.parse(source, level="line", scope="program").du_paths("g")] == ["2-3"]

    def test_an_argument_in_a_predicate_is_a_p_use(self):
        assert pairs("input(x)\nif (abs(x))\noutput(0)\noutput(1)") == "x:1>2-3 x:1>2-4"

    def test_a_function_with_no_body_has_no_effect(self):
        assert pairs("x = 1\nfoo(&x)\noutput(x)") == "x:1>3"

    def test_a_static_local_is_defined_on_entry(self):
        assert pairs("int next() {\nstatic int n = 0;\nreturn n++; }") == "n:1>3"

    def test_the_entry(self):
        source = "int a() { return 1; }\nint b() { return a(); }\nint c() { return c(); }\nint d() { return b(); }"
        assert dflearn.parse(source).functions == ["a", "b", "d"]
        assert dflearn.parse(source, "b").functions == ["a", "b"]
        assert dflearn.parse("int main() { return 0; }\n" + source).functions == ["main"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("int x;\noutput(x)", ["x is used on line 2 before it is defined."]),
        ("int x;\nif (c) x = 1\noutput(x)", ["On some paths, x is used on line 3 before it is defined."]),
        ("x = 1\nx = 2\noutput(x)", ["x is defined on line 1 and again on line 2, with no use between."]),
        (
            "x = 1\nif (c) x = 2\noutput(x)",
            ["On some paths, x is defined on line 1 and again on line 2, with no use between."],
        ),
        ("x = 1", ["x is defined on line 1, and that value is never used."]),
        ("int A[2];\nA[0] = 1\nA[1] = 2\noutput(A[0])", []),
        ("void set(int *p) { *p = 1; }\nint main() { int x; set(&x); return x; }", []),
    ],
)
def test_anomalies(source, expected):
    assert [str(anomaly) for anomaly in dflearn.parse(source).anomalies()] == expected
