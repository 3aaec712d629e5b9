"""Calls, faults, merged runs, the report and the limits. The answers were worked out from docs/objects.md."""

from itertools import product

import pytest
from topics.objects.observing import active, covered, defs, observed, parsed, targets, uses

import dflearn
from dflearn import limits
from dflearn.topics.objects.findings import Comparison, Spread
from dflearn.topics.objects.running import runner_for
from dflearn.topics.objects.scenes import Playback

BOX = """
    struct Box { int n; };
    void put(struct Box *b) { b->n = 1; }
    int get(struct Box *b) { return b->n; }
    %s
    int main(void) { struct Box a = {0}, b = {0}; int k; scanf("%%d", &k); %s return 0; }"""
EITHER = BOX % ("", "if (k & 1) put(&a); if (k & 2) get(&a);")


def test_only_the_last_definition_and_the_first_use_count():
    found = observed(
        BOX
        % (
            """int act(struct Box *b) { int was = b->n;
                b->n = 2;
                b->n = b->n + 1;
                return get(b); }""",
            "act(&a);",
        ),
        "0",
    )
    assert (defs(found, "act"), uses(found, "act"), uses(found, "get")) == ("Box.n:6", "Box.n:4", "Box.n:3")
    assert targets(found) == {"Box.n act>get": False}


def test_a_call_inside_another_covers_once_it_has_ended():
    found = observed(BOX % ("int both(struct Box *b) { put(b); return get(b); }", "both(&a);"), "0")
    assert targets(found) == {"Box.n put>get": True, "Box.n both>get": False}


def test_a_method_does_not_pair_with_itself():
    assert targets(observed(BOX % ("void add(struct Box *b) { b->n++; }", "add(&a); add(&a);"), "0")) == {}


def test_a_function_that_is_no_method_counts_for_its_caller():
    more = "void store(int v, int *at) { *at = v; } void fill(struct Box *b) { store(1, &b->n); }"
    found = observed(BOX % (more, "fill(&a); get(&a);"), "0")
    assert (targets(found), defs(found, "store")) == ({"Box.n fill>get": True}, "")


def test_calls_through_function_pointers():
    more = "void (*table[])(struct Box *) = {put}; void send(struct Box *b) { table[0](b); }"
    found = observed(BOX % (more, "int (*ask)(struct Box *) = get; send(&a); ask(&a);"), "0")
    assert covered(found) == {"Box.n put>get", "Box.n send>get"}


def test_an_inner_call_of_a_recursive_method_has_its_own_entry_and_exit():
    more = """int again(struct Box *b, int deep) {
        if (!deep) { int was = b->n; b->n = 1; return was; }
        b->n = 2; again(b, 0);
        b->n = 3; return 0; }"""
    found = observed(BOX % (more, "again(&a, 1);"), "0")
    assert (defs(found, "again"), uses(found, "again")) == ("Box.n:5 Box.n:7", "Box.n:5")


@pytest.mark.parametrize(
    ("tests", "expected"),
    [(["1"], {}), (["1", "2"], {"Box.n put>get": False}), (["1", "3", "2"], {"Box.n put>get": True})],
)
def test_runs_are_merged_but_no_value_goes_from_one_to_another(tests, expected):
    assert targets(observed(EITHER, *tests)) == expected


def test_two_instances_of_a_class_are_told_apart():
    assert targets(observed(BOX % ("", "put(&a); get(&b);"), "0")) == {"Box.n put>get": False}


@pytest.mark.parametrize(
    ("ending", "fault"), [("exit(3);", None), ("b->n /= 0 * was;", "division-by-zero"), ("for (;;);", "step-limit")]
)
def test_a_method_that_does_not_return_has_its_uses_but_no_exit(ending, fault):
    more = f"void stop(struct Box *b) {{ int was = b->n; b->n = 2; {ending} }}"
    found = parsed(BOX % (more, "put(&a); stop(&a);")).objects(["0"], steps=500)
    assert [run.fault and run.fault.kind for run in found.runs] == [fault]
    assert (defs(found, "stop"), uses(found, "stop"), targets(found)) == ("", "Box.n:4", {"Box.n put>stop": True})


def test_the_entry_can_be_a_method():
    source = """
        struct Box { int n, m; };
        int swap(struct Box *b) { struct Box local; local.n = b->n;
            b->m = local.n; return 0; }"""
    found = parsed(source).objects()
    assert (defs(found, "swap"), uses(found, "swap")) == ("Box.m:3", "Box.n:2")


@pytest.mark.parametrize("convention", ["lecture", "ammann-offutt", "rapps-weyuker"])
def test_the_conventions_change_nothing(convention):
    source = """
        struct Row { int cells[3], at; };
        void put(struct Row *r) { r->cells[0] = 1; r->at = 0;
            r->cells[1] = 2; }
        int get(struct Row *r) { if (r->cells[r->at] > 0) return 1; return 0; }
        int main(void) { struct Row r; int spare[2]; put(&r); return get(&r); }"""
    for level, arrays, scope in product(["block", "line"], ["whole", "element"], ["function", "program"]):
        found = observed(source, convention=convention, level=level, arrays=arrays, scope=scope)
        assert defs(found, "put") == defs(found, "put", "static") == "Row.at:2 Row.cells:2 Row.cells:3"
        assert uses(found, "get") == uses(found, "get", "static") == "Row.at:4 Row.cells:4"
        assert targets(found) == {"Row.at put>get": True, "Row.cells put>get": True}


def test_the_active_definitions_block_by_block():
    program = parsed("""
        struct Cell { int v; }; struct Holder { struct Cell *cell; };
        int main(void) {
            struct Holder h; struct Cell *c = malloc(sizeof *c); int k = 1;
            h.cell = c;
            if (k) c->v = 1;
            if (k) h.cell = 0;
            if (k) free(c);
            return 0; }""")
    linked, unlinked, cell = "h/Holder.cell:4", "h/Holder.cell:6", "heap@6#1/Cell.v:5"
    defined = f"{linked} h/Holder.cell.v:5 {cell}"
    expected = ["", linked, defined, defined, f"{unlinked} {cell}", f"{unlinked} {cell}", unlinked]
    playback = Playback(runner_for(program.subject), "")
    found = [
        (step.block, active(playback.scene(index).active)) for index, step in enumerate(playback.steps) if step.block
    ]
    assert found == list(enumerate(expected, 1))


def test_the_comparison():
    """Definitions by class: 1, 2, 0 and 4 from declared types, and 1, 2, 1 and 0 in the run."""
    found = observed("""
        struct A { int a; } a; struct B { int a, b; } b; struct C { int a; } c; struct D { int a, b, c, d; };
        void one(struct A *it) { it->a = 1; }
        void two(struct B *it) { it->a = it->b = 1; }
        void hidden(int unused, struct C *it) { it->a = 1; }
        void three(struct C *it) { void (*call)(int, struct C *) = hidden; call(0, it); }
        void four(struct D *it) { it->a = it->b = it->c = it->d = 1; }
        int main(void) { one(&a); two(&b); three(&c); return 0; }""")
    assert found.comparison == Comparison(Spread(7, (0.75, 1.5, 2.5)), Spread(4, (0.75, 1, 1.25)), 1, 4)
    assert "1 of 4 (25%)" in repr(found) and "4 of 7 (57.1%)" in repr(found)


def test_the_quartiles_of_one_class():
    assert observed(EITHER, "1").comparison == Comparison(Spread(1, (1, 1, 1)), Spread(1, (1, 1, 1)), 0, 0)


def test_a_program_with_no_methods_says_so():
    found = dflearn.example("fare").objects()
    assert "no methods" in repr(found) and found.targets == found.defs_at_exit == ()


def test_a_bare_graph_is_refused():
    with pytest.raises(dflearn.DflearnError, match="no program"):
        dflearn.graph({"edges": [[1, 2]]}).objects()


def test_too_many_live_structs_are_refused_but_dead_ones_do_not_count():
    source = BOX % ("", "for (int i = 0; i <= LIMIT; i++) { struct Box *m = malloc(4); put(m); if (k) free(m); }")
    program = parsed(source.replace("LIMIT", str(limits.LIVE_STRUCTS)))
    assert defs(program.objects(["1"]), "put") == "Box.n:2"
    with pytest.raises(dflearn.DflearnError, match="limit of 10,000 structs"):
        program.objects(["0"])


def test_too_much_relinking_is_refused_but_many_writes_are_not(monkeypatch):
    monkeypatch.setattr(limits, "WAYS_FOLLOWED", 1_000)
    program = parsed("""
        struct N { int v; struct N *next; } a, b;
        void set(struct N *it) { it->v = 1; }
        void test(int relinking) {
            for (int i = 0; i < 2000; i++) { if (relinking) a.next = i % 2 ? &b : 0; set(&b); }
        }""")
    assert defs(program.objects(["0"]), "set") == "N.v:2"
    with pytest.raises(dflearn.DflearnError, match="limit of 1,000 ways"):
        program.objects(["1"])


def test_too_many_names_are_refused():
    """Nine fields that all lead back can be followed in 9! orders."""
    links = ", ".join(f"*{name}" for name in "abcdefghi")
    source = f"""
        struct N {{ int v; struct N {links}; }} n = {{0{", &n" * 9}}};
        void set(struct N *it) {{ it->v = 1; }}
        int main(void) {{ set(&n); return 0; }}"""
    with pytest.raises(dflearn.DflearnError, match="limit of 20,000 ways"):
        observed(source)


def test_too_many_calling_contexts_are_refused():
    """Each function doubles the ways by which the next one gets its argument."""
    levels = limits.STATIC_CONTEXTS.bit_length()
    lines = ["", "struct S0 { int v; }; void f0(struct S0 *s) { }"]
    for i in range(1, levels + 1):
        lines.append(f"struct S{i} {{ struct S{i - 1} *a, *b; }};")
        lines.append(f"void f{i}(struct S{i} *s) {{ f{i - 1}(s->a); f{i - 1}(s->b); }}")
    with pytest.raises(dflearn.DflearnError, match="limit of 5,000 calling contexts"):
        repr(observed("\n".join([*lines, "int main(void) { return 0; }"])))


def test_too_long_a_chain_of_calls_is_refused():
    chain = [f"void f{i + 1}(int *p) {{ f{i}(p); }}" for i in range(limits.NESTING)]
    method = f"struct S {{ int v; }}; void set(struct S *s) {{ f{limits.NESTING}(&s->v); }}"
    with pytest.raises(dflearn.DflearnError, match="limit of 500 nested calls"):
        repr(observed("\n".join(["", "void f0(int *p) { }", *chain, method, "int main(void) { return 0; }"])))
