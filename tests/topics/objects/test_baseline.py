"""The static baseline, against answers worked out from the source and against runs that have nothing to hide."""

from itertools import permutations
from random import Random

import pytest
from topics.objects.observing import defs, observed, uses

TYPES = """
    struct N { int v; struct N *next; }; struct L { int n, m, row[2]; struct N *head; void *any; };"""
HELPERS = """
    void clear(int unused, struct L *l) { l->n = 0; }
    void maybe(int k, struct L *l) { if (k) l->n = 0; }
    struct N *first(int unused, struct L *l) { return l->head; }
    void store(int *at) { *at = 1; }
    void renew(int k, struct L *l, struct N *n) { l->head = n; l->head->v = k; }
    int swapped(int k, struct L *l, struct N *n) { l->head = n; return l->head->v; }"""


@pytest.mark.parametrize(
    ("line_8", "line_9", "defined", "used"),
    [
        ("l->n = l->m;", "l->n = l->n + 1;", "L.n:9", "L.m:8"),
        ("l->n = 1;", "if (k) l->n = 2;", "L.n:8 L.n:9", ""),
        ("l->n = 1;", "if (k) l->n = 2; else l->n = 3;", "L.n:9", ""),
        ("if (k) l->n = 1;", "k = l->n;", "L.n:8", "L.n:9"),
        ("l->n = 1; if (k) return;", "l->n = 2;", "L.n:8 L.n:9", ""),
        ("l->n = 1; if (k) exit(1);", "l->n = 2;", "L.n:9", ""),
        ("while (k--) l->n = 1;", "k = l->n;", "L.n:8", "L.n:9"),
        ("do l->n = 1; while (k--);", "k = l->n;", "L.n:8", ""),
        ("l->row[0] = 1;", "l->row[k] = 2;", "L.row:8 L.row:9", ""),
        ("int *at = k ? &l->n : &l->m;", "*at = 1;", "L.m:9 L.n:9", ""),
        ("struct N *n = l->head;", "n->v = 1;", "L.head.v:9 N.v:9", "L.head:8"),
        ("struct N *n = l->head; n = other;", "n->v = 1;", "N.v:9", "L.head:8"),
        (
            "for (struct N *n = l->head; n; n = n->next)",
            "n->v = 1;",
            "L.head.next.v:9 L.head.v:9 N.next.v:9 N.v:9",
            "L.head:8 L.head.next:8 N.next:8",
        ),
        ("struct N *n = l->head; n->v = 1;", "n->v = n->v + 1;", "L.head.v:9 N.v:9", "L.head:8"),
        ("other->v = 1; other = l->head;", "other->v++;", "L.head.v:9 N.v:8 N.v:9", "L.head:8 L.head.v:9 N.v:9"),
        ("struct N *n = malloc(sizeof *n);", "store(&n->v); k = n->v;", "N.v:5", ""),
        ("l->n = 1;", "clear(0, l); k = l->n;", "L.n:2", ""),
        ("l->n = 1;", "maybe(k, l);", "L.n:3 L.n:8", ""),
        ("first(0, l)->v = 1;", "", "L.head.v:8 N.v:8", "L.head:4"),
        ("l->m = 0;", "store(&l->m);", "L.m:5", ""),
        ("struct L local; local.m = 1;", "clear(0, &local);", "", ""),
        ("if (k) { act(l, 0, other); return; }", "l->n = l->m;", "L.n:9", "L.m:9"),
        (
            "l->head->v = 1;",
            "renew(k, l, other);",
            "L.head:6 L.head.v:6 L.head.v:8 N.v:6 N.v:8",
            "L.head:8",
        ),
        (
            "l->head->v = 1;",
            "swapped(k, l, other);",
            "L.head:7 L.head.v:8 N.v:8",
            "L.head:8 L.head.v:7 N.v:7",
        ),
        ("l->head = other;", "other->v = 1;", "L.head:8 N.v:9", ""),
        ("struct N *n = l->any;", "n->v = 1;", "N.v:9", "L.any:8"),
        ("void (*call)(int, struct L *) = clear;", "call(0, l);", "", ""),
    ],
)
def test_by_the_source(line_8, line_9, defined, used):
    found = observed(f"""{TYPES}{HELPERS}
    void act(struct L *l, int k, struct N *other) {{ {line_8}
        {line_9} }}
    int main(void) {{ return 0; }}""")
    assert (defs(found, "act", "static"), uses(found, "act", "static")) == (defined, used)


def test_recursion_down_a_tree():
    found = observed("""
        struct T { int v; struct T *a, *b; };
        void zero(struct T *t) { if (t) { t->v = 0; zero(t->a); zero(t->b); } }
        int main(void) { return 0; }""")
    assert defs(found, "zero", "static") == "T.a.b.v:2 T.a.v:2 T.b.a.v:2 T.b.v:2 T.v:2"


def test_recursion_down_a_wide_tree_finds_every_order_of_its_fields():
    found = observed("""
        struct T { int v; struct T *a, *b, *c, *d, *e; };
        void zero(struct T *t) { if (t) { t->v = 0; zero(t->a); zero(t->b); zero(t->c); zero(t->d); zero(t->e); } }
        int main(void) { return 0; }""")
    orders = (order for length in range(6) for order in permutations("abcde", length))
    assert {it.state for it in found.defs_at_exit} == {".".join(["T", *order, "v"]) for order in orders}


def test_functions_that_call_each_other():
    found = observed("""
        struct A { int v; struct B *b; }; struct B { int w; struct A *a; }; void odd(struct B *b);
        void even(struct A *a) { if (a->b) odd(a->b); }
        void odd(struct B *b) { b->w = 1; if (b->a) even(b->a); }
        int main(void) { return 0; }""")
    assert defs(found, "even", "static") == defs(found, "odd", "static") == "A.b.w:3 B.a.b.w:3 B.w:3"


CELLS = ["o->n", "o->row[k & 1]", "o->in.v", "o->in.w", "o->own->v", "o->own->w", "o->heap[k & 1]", "own(o)->v"]
INNERS = ["&o->in", "o->own", "own(o)", "(k & 2 ? &o->in : o->own)"]


def statement(rng, earlier, depth=0):
    cell, other, inner = rng.choice(CELLS), rng.choice(CELLS), rng.choice(INNERS)
    plain = [
        f"{cell} = k;",
        f"{cell} = ({other} + 1) % 9;",
        f"k = (k + {cell}) % 9;",
        f"{{ int *at = &{cell}; *at = {other}; }}",
        f"{{ struct In *in = {inner}; in->v = in->w; }}",
        f"bump({inner}, k);",
        f"{{ struct In copy = *({inner}); *({rng.choice(INNERS)}) = copy; }}",
        f"memset({inner}, 0, sizeof(struct In));",
        "{ struct In *old = o->own; o->own = calloc(1, sizeof *old); free(old); }",
        f"if (k == {rng.randrange(4)}) return;",
        *(f"{name}(o, k / 2);" for name in earlier),
    ]
    if depth == 2 or rng.random() < 0.7:
        return rng.choice(plain)
    one, two = statement(rng, earlier, depth + 1), statement(rng, earlier, depth + 1)
    return rng.choice([f"if (k & 1)\n{one}\nelse\n{two}", f"for (int i = 0; i < (k & 3); i++) {{\n{one}\n{two}\n}}"])


@pytest.mark.parametrize("seed", range(20))
def test_with_no_sharing_it_sees_all_that_runs_see_of_the_receiver(seed):
    rng, names = Random(seed), ["m0", "m1", "m2"]
    bodies = ["\n".join(statement(rng, names[:i]) for _ in range(5)) for i in range(3)]
    methods = "\n".join(
        f"void {name}(struct Out *o, int k) {{\n{body}\n}}" for name, body in zip(names, bodies, strict=True)
    )
    found = observed(f"""
struct In {{ int v, w; }}; struct Out {{ int n, row[2], *heap; struct In in, *own; }};
struct In *own(struct Out *o) {{ return o->own; }}
void bump(struct In *in, int k) {{ if (k & 1) in->v = in->w; else in->w = 1; }}
{methods}
int main(void) {{
    struct Out o = {{0}}; o.heap = calloc(2, sizeof(int)); o.own = calloc(1, sizeof(struct In));
    for (int k = 0; k < 8; k++) {{ m0(&o, k); m1(&o, k); m2(&o, k); }}
    return 0; }}""")
    own = [it for it in (*found.defs_at_exit, *found.uses_at_entry) if it.method in names and it.dynamic]
    assert own and [it for it in own if not it.static] == []
