"""Re-linking, the lives of instances, copies and the library. The answers were worked out from docs/objects.md."""

import pytest
from topics.objects.observing import covered, defs, observed, targets, uses

HOLDER = """
    struct Cell { int v; }; struct Holder { struct Cell *cell; };
    void put(struct Holder *h) { h->cell->v = 1; }
    int get(struct Holder *h) { return h->cell->v; }
    int main(void) {
        struct Cell *a = calloc(1, sizeof *a), *b = calloc(1, sizeof *b); struct Holder h = {a}, other = {b};
        put(&h); %s return 0; }"""


@pytest.mark.parametrize(
    ("then", "for_cell", "for_holder"),
    [
        ("get(&h);", True, True),
        ("get(&other);", False, False),
        ("a->v = 2; get(&h);", False, False),
        ("b->v = 2; get(&h);", True, True),
        ("h.cell = b; get(&h);", False, False),
        ("h.cell = b; h.cell = a; get(&h);", True, True),
        ("h.cell = 0; other.cell = a; get(&other);", True, False),
        ("other = h; h.cell = b; get(&other);", True, False),
        ("struct Holder copy = h; h = copy; get(&h);", True, True),
        ("free(a); h.cell = calloc(1, sizeof *a); get(&h);", False, False),
        ("memset(&h, 0, sizeof h); other.cell = a; get(&other);", True, False),
        ("memcpy(&other, &h, sizeof h); get(&other);", True, True),
    ],
)
def test_what_happens_between_the_definer_and_the_user(then, for_cell, for_holder):
    assert targets(observed(HOLDER % then)) == {"Cell.v put>get": for_cell, "Holder.cell.v put>get": for_holder}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("c->v = 1; h->cell = c;", "Cell.v:2 Holder.cell:2"),
        ("h->cell = c; c->v = 1;", "Cell.v:2 Holder.cell:2 Holder.cell.v:2"),
        ("h->cell->v = 1; h->cell = c;", "Cell.v:2 Holder.cell:2"),
        ("h->cell->v = 1; free(h->cell);", ""),
        ("h->cell->v = 1; free(h);", "Cell.v:2"),
        ("struct Cell local; h->cell = &local; local.v = 1;", "Holder.cell:2"),
        ("struct Holder local = {c}; c->v = 1;", "Cell.v:2"),
    ],
)
def test_a_definition_needs_its_owner_at_the_write_and_at_the_exit(body, expected):
    found = observed(f"""
        struct Cell {{ int v; }}; struct Holder {{ struct Cell *cell; }};
        void act(struct Holder *h, struct Cell *c) {{ {body} }}
        int main(void) {{
            struct Holder *h = malloc(sizeof *h); h->cell = malloc(sizeof(struct Cell));
            act(h, malloc(sizeof(struct Cell))); return 0; }}""")
    assert defs(found, "act") == expected


@pytest.mark.parametrize(
    "turns",
    [
        "for (int i = 0; i < 2; i++) { struct Holder h = {&c}; if (i) get(&h); else put(&h); }",
        "for (int i = 0; i < 2; i++) { struct Holder h; h.cell = &c; if (i) get(&h); else put(&h); }",
        "turn(0); turn(1);",
    ],
)
def test_a_struct_that_is_declared_again_is_another_instance(turns):
    found = observed(f"""
        struct Cell {{ int v; }} c; struct Holder {{ struct Cell *cell; }};
        void put(struct Holder *h) {{ h->cell->v = 1; }}
        int get(struct Holder *h) {{ return h->cell->v; }}
        void turn(int i) {{ struct Holder h = {{&c}}; if (i) get(&h); else put(&h); }}
        int main(void) {{ {turns} return 0; }}""")
    assert targets(found) == {"Cell.v put>get": True, "Holder.cell.v put>get": False}


@pytest.mark.parametrize(
    "before",
    [
        "{ struct Holder h = {&c}; }",
        "for (;;) { struct Holder h[2] = {{&c}}; break; }",
        "for (struct Holder h = {&c}; !h.cell;);",
        "lend();",
        "made();",
        "c.v = made().cell != 0;",
        "struct Holder h = made(); h.cell = 0;",
        "struct Holder h = c.v ? made() : made(); h.cell = 0;",
    ],
)
def test_a_local_that_has_died_owns_nothing(before):
    found = observed(f"""
        struct Cell {{ int v; }} c; struct Holder {{ struct Cell *cell; }};
        void set(struct Cell *it) {{ it->v = 1; }}
        void lend(void) {{ struct Holder h = {{&c}}; }}
        struct Holder made(void) {{ struct Holder h = {{&c}}; return h; }}
        int main(void) {{ {before} set(&c); return 0; }}""")
    assert defs(found, "set") == "Cell.v:2"


def test_a_local_of_a_block_lives_until_its_last_call_has_returned():
    found = observed(HOLDER % "{ struct Holder inner = {calloc(1, sizeof *a)}; put(&inner); get(&inner); }")
    assert targets(found) == {"Cell.v put>get": True, "Holder.cell.v put>get": True}


def test_a_global_owns_from_the_start():
    found = observed("""
        struct Cell { int v; } c; struct Holder { struct Cell *cell; } h = {&c};
        void set(struct Cell *it) { it->v = 1; }
        int main(void) { set(&c); return 0; }""")
    assert defs(found, "set") == "Cell.v:2 Holder.cell.v:2"


def test_a_copy_of_a_struct_reads_and_writes_every_field():
    found = observed("""
        struct P { int x, y; };
        void copy(struct P *to, struct P *from) { *to = *from; }
        int get(struct P *p) { return p->y; }
        int main(void) { struct P a = {1, 2}, b; copy(&b, &a); return get(&b); }""")
    assert defs(found, "copy") == uses(found, "copy") == "P.x:2 P.y:2"
    assert targets(found) == {"P.y copy>get": True}


def test_a_parameter_by_value_is_a_local_instance():
    found = observed("""
        struct P { int x, y; };
        int add(struct P *p, struct P by) {
            by.y = 0;
            return by.x; }
        struct P value(struct P *p) { return *p; }
        int main(void) { struct P a = {1, 2}; return add(&a, value(&a)); }""")
    assert (defs(found, "add"), uses(found, "add"), uses(found, "value")) == ("", "", "P.x:5 P.y:5")


@pytest.mark.parametrize(
    ("call", "defined", "used"),
    [
        ("memset(u, 0, sizeof *u);", "U.age:2 U.name:2", ""),
        ("memset(u->name, 0, 3);", "U.name:2", ""),
        ("memcpy(u->name, &u->age, sizeof u->age);", "U.name:2", "U.age:2"),
        ('strcpy(u->name, "al");', "U.name:2", ""),
        ('strcat(u->name, "b");', "U.name:2", "U.name:2"),
        ("u->age = strlen(u->name);", "U.age:2", "U.name:2"),
        ('scanf("%d", &u->age);', "U.age:2", ""),
        ('scanf("%s", u->name);', "U.name:2", ""),
        ('sprintf(u->name, "%d", u->age);', "U.name:2", "U.age:2"),
        ('printf("%s", u->name);', "", "U.name:2"),
    ],
)
def test_the_library_defines_and_uses_state(call, defined, used):
    source = f"""
        struct U {{ char name[8]; int age; }};
        void act(struct U *u) {{ {call} }}
        int main(void) {{ struct U u = {{"bo", 3}}; act(&u); return 0; }}"""
    found = observed(source, 'stdin="41"')
    for side in ("dynamic", "static"):
        assert (defs(found, "act", side), uses(found, "act", side)) == (defined, used), side


@pytest.mark.parametrize(
    ("allocation", "expected"), [("calloc(1, ", "Cell.v:2 Holder.cell:2"), ("malloc(", "Holder.cell:2")]
)
def test_calloc_defines_and_malloc_does_not(allocation, expected):
    found = observed(f"""
        struct Cell {{ int v; }}; struct Holder {{ struct Cell *cell; }};
        void make(struct Holder *h) {{ h->cell = {allocation}sizeof(struct Cell)); }}
        int main(void) {{ struct Holder h; make(&h); return 0; }}""")
    assert defs(found, "make") == defs(found, "make", "static") == expected


def test_realloc_keeps_the_references_that_it_moves():
    found = observed("""
        struct Cell { int v; } c; struct Vec { struct Cell **items; };
        void grow(struct Vec *v) { v->items = realloc(v->items, 4 * sizeof *v->items); }
        void set(struct Cell *it) { it->v = 1; }
        int main(void) {
            struct Vec v = {malloc(2 * sizeof *v.items)}; v.items[1] = &c; grow(&v); set(&c); return 0; }""")
    assert defs(found, "set") == "Cell.v:3 Vec.items.v:3"


def test_memory_from_a_wrapper_has_the_type_that_it_is_used_as():
    found = observed("""
        struct Node { int v; struct Node *next; };
        void *xmalloc(size_t size) { void *made = malloc(size); if (!made) exit(1); return made; }
        void extend(struct Node *n) { n->next = xmalloc(sizeof *n); n->next->v = 1; }
        int second(struct Node *n) { return n->next->v; }
        int main(void) { struct Node *n = xmalloc(sizeof *n); extend(n); return second(n); }""")
    assert covered(found) == {f"{state} extend>second" for state in ("Node.v", "Node.next", "Node.next.v")}


def test_an_array_from_a_wrapper():
    found = observed("""
        struct Item { int a, b; }; struct Bag { struct Item *items; };
        void *zeroed(size_t size) { return memset(malloc(size), 0, size); }
        void put(struct Bag *bag) { bag->items[2].b = 1; }
        int main(void) { struct Bag bag = {zeroed(3 * sizeof(struct Item))}; put(&bag); return 0; }""")
    assert defs(found, "put") == "Bag.items.b:3 Item.b:3"
