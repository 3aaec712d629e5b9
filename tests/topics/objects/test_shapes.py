"""Who owns a cell, in each shape of data. The answers were worked out from the meaning in docs/objects.md."""

import pytest
from topics.objects.observing import covered, defs, observed, targets, uses


def test_an_embedded_struct_is_an_instance_and_part_of_another():
    found = observed("""
        struct Point { int x, y; }; struct Rect { struct Point low, high; };
        void shift(struct Point *p) { p->x = 1; }
        int right(struct Rect *r) { return r->high.x; }
        int main(void) { struct Rect r = {0}; shift(&r.low); shift(&r.high); return right(&r); }""")
    assert defs(found, "shift") == "Point.x:2 Rect.high.x:2 Rect.low.x:2"
    assert targets(found) == {"Point.x shift>right": True, "Rect.high.x shift>right": True}


@pytest.mark.parametrize(("index", "is_covered"), [(1, True), (2, False)])
def test_the_cells_of_an_array_share_a_name_but_not_a_definition(index, is_covered):
    source = """
        struct Grid { int cells[2][3]; };
        void put(struct Grid *g) { g->cells[1][1] = 7; }
        int get(struct Grid *g, int i) { return g->cells[1][i]; }
        int main(void) { struct Grid g = {0}; int i; scanf("%d", &i); put(&g); return get(&g, i); }"""
    assert targets(observed(source, str(index))) == {"Grid.cells put>get": is_covered}


def test_arrays_of_structs_and_of_pointers():
    found = observed("""
        struct Seat { int taken; }; struct Row { struct Seat seats[3]; }; struct Party { struct Seat *seats[2]; };
        void book(struct Row *r) { r->seats[2].taken = 1; }
        void spoil(struct Row *r) { r->seats[0].taken = 1; }
        int seated(struct Party *p) { return p->seats[1]->taken; }
        int main(void) {
            struct Row r = {0}; struct Party p = {{&r.seats[1], &r.seats[2]}};
            book(&r); spoil(&r); return seated(&p); }""")
    assert defs(found, "book") == "Party.seats.taken:2 Row.seats.taken:2 Seat.taken:2"
    assert defs(found, "spoil") == "Row.seats.taken:3 Seat.taken:3"
    assert uses(found, "seated") == "Party.seats:4 Party.seats.taken:4 Row.seats.taken:4 Seat.taken:4"
    assert covered(found) == {f"{it} book>seated" for it in ("Party.seats.taken", "Row.seats.taken", "Seat.taken")}


def test_a_field_that_is_indexed_reaches_the_whole_array_of_structs():
    found = observed("""
        struct Item { int n; }; struct Bag { struct Item *items; };
        void last(struct Bag *b) { struct Item *all = b->items; all[2].n = 1; }
        int main(void) { struct Bag b = {calloc(3, sizeof(struct Item))}; last(&b); return 0; }""")
    assert defs(found, "last") == "Bag.items.n:2 Item.n:2"


def test_a_pointer_into_a_pool_reaches_only_its_node():
    found = observed("""
        struct Node { int v; struct Node *next; } pool[4]; struct List { struct Node *head; };
        void first(struct Node *n) { n->v = 1; }
        void second(struct Node *n) { n->v = 2; }
        void loose(struct Node *n) { n->v = 3; }
        int main(void) {
            struct List l = {&pool[0]}; pool[0].next = &pool[2];
            first(&pool[0]); second(&pool[2]); loose(&pool[1]); return 0; }""")
    assert defs(found, "first") == "List.head.v:2 Node.v:2"
    assert defs(found, "second") == "List.head.next.v:3 Node.next.v:3 Node.v:3"
    assert defs(found, "loose") == "Node.v:4"


def test_a_pointer_to_a_field_reaches_only_that_field():
    found = observed("""
        struct Point { int x, y; }; struct Watch { int *seen; };
        void move(struct Point *p) { p->x = 1;
            p->y = 2; }
        int peek(struct Watch *w) { return *w->seen; }
        void aim(struct Watch *w, int *at) { w->seen = at; }
        int main(void) { struct Point p; struct Watch w; aim(&w, &p.y); move(&p); return peek(&w); }""")
    assert defs(found, "move") == "Point.x:2 Point.y:3 Watch.seen:3"
    assert targets(found) == {"Point.y move>peek": True, "Watch.seen move>peek": True, "Watch.seen aim>peek": True}


@pytest.mark.parametrize(("outside", "inside"), [("int level;", ""), ("", "static int level;")])
def test_a_plain_variable_is_state_of_what_points_to_it(outside, inside):
    found = observed(f"""
        struct Gauge {{ int *level; }}; {outside}
        void fill(struct Gauge *g) {{ {inside} g->level = &level;
            level = 4;
            level = 5; }}
        int main(void) {{ struct Gauge g; fill(&g); return 0; }}""")
    assert defs(found, "fill") == "Gauge.level:2 Gauge.level:4"


def test_a_pointer_does_not_pair_with_the_cells_that_it_points_to():
    found = observed("""
        struct Stack { int *data; };
        void put(struct Stack *s) { s->data[1] = 4; }
        int exists(struct Stack *s) { return s->data != 0; }
        int main(void) { int cells[2]; struct Stack s = {cells}; put(&s); return exists(&s); }""")
    assert (defs(found, "put"), uses(found, "exists"), targets(found)) == ("Stack.data:2", "Stack.data:3", {})


def test_the_rows_of_a_matrix_do_not_pair_with_its_cells():
    found = observed("""
        struct M { int **rows; };
        void set(struct M *m) { m->rows[1][1] = 1; }
        void share(struct M *m) { m->rows[0] = m->rows[1]; }
        int main(void) { int row[2], *rows[2] = {0, row}; struct M m = {rows}; set(&m); share(&m); return 0; }""")
    assert targets(found) == {"M.rows share>set": False}


def test_a_long_list_is_folded():
    found = observed("""
        struct Node { int v; struct Node *next; };
        void bump(struct Node *n) { while (n->next) n = n->next;
            n->v = 1; }
        int main(void) {
            struct Node *head = 0;
            for (int i = 0; i < 50; i++) { struct Node *n = malloc(sizeof *n); n->next = head; head = n; }
            bump(head); return 0; }""")
    assert defs(found, "bump") == "Node.next.v:3 Node.v:3"
    assert uses(found, "bump") == "Node.next:2"


@pytest.mark.parametrize("ring", ["a.next = &a;", "a.next = &b; b.next = &a;"])
def test_a_node_of_a_ring_reaches_itself(ring):
    found = observed(f"""
        struct Node {{ int v; struct Node *next; }} a, b;
        void set(struct Node *n) {{ n->v = 1; }}
        int ahead(struct Node *n) {{ return n->next->next->v; }}
        int main(void) {{ {ring} set(&a); return ahead(&a); }}""")
    assert targets(found) == {"Node.v set>ahead": True, "Node.next.v set>ahead": True}


def test_a_doubly_linked_list():
    """The walks that end at `a` end with `prev`: prev, next prev, prev next prev and so on."""
    found = observed("""
        struct N { int v; struct N *next, *prev; } a, b;
        void set(struct N *n) { n->v = 1; }
        int main(void) { a.next = &b; b.prev = &a; set(&a); return 0; }""")
    assert defs(found, "set") == "N.next.prev.v:2 N.prev.v:2 N.v:2"


def test_a_tree_by_recursion():
    found = observed("""
        struct T { int v; struct T *left, *right; } a, b, c, d;
        void mark(struct T *t) {
            if (t->left) mark(t->left);
            else if (t->right) mark(t->right);
            else t->v = 1; }
        int main(void) { a.left = &b; b.right = &c; c.left = &d; mark(&a); return 0; }""")
    assert defs(found, "mark") == "T.left.v:5 T.right.left.v:5 T.v:5"


def test_a_parent_pointer():
    found = observed("""
        struct Page { struct Book *book; }; struct Book { int edits; struct Page *page; };
        void edit(struct Page *p) { p->book->edits = 1; }
        int main(void) { struct Book b; struct Page p = {&b}; b.page = &p; edit(&p); return 0; }""")
    assert defs(found, "edit") == "Book.edits:2 Book.page.book.edits:2 Page.book.edits:2"


def test_a_void_pointer_reaches_the_outermost_struct():
    found = observed("""
        struct In { int a; }; struct Out { struct In in; int b; }; struct Any { void *it; };
        void set(struct Out *o) { o->b = 1; }
        int main(void) { struct Out o; struct Any any = {&o}; set(&o); return 0; }""")
    assert defs(found, "set") == "Any.it.b:2 Out.b:2"


@pytest.mark.parametrize("make", ["&local", "malloc(sizeof(struct Circle))"])
def test_a_subclass_and_its_virtual_method(make):
    found = observed(f"""
        struct Shape {{ void (*grow)(struct Shape *); }}; struct Circle {{ struct Shape base; int r; }};
        struct Scene {{ struct Shape *shape; }};
        void widen(struct Shape *s) {{ ((struct Circle *) s)->r = 2; }}
        void zoom(struct Scene *s) {{ s->shape->grow(s->shape); }}
        int main(void) {{
            struct Circle local; struct Scene s; s.shape = (struct Shape *) {make};
            s.shape->grow = widen; zoom(&s); return 0; }}""")
    assert defs(found, "zoom") == defs(found, "widen") == "Circle.r:3 Scene.shape.r:3"
    assert defs(found, "zoom", "static") == ""


def test_a_string_literal_is_nobodys_state():
    found = observed("""
        struct Tag { char *text; };
        int initial(struct Tag *t) { char *text = t->text;
            return text[0]; }
        int main(void) { struct Tag t = {"abc"}; return initial(&t); }""")
    assert uses(found, "initial") == "Tag.text:2"


@pytest.mark.parametrize(
    ("declaration", "parameter", "name"),
    [
        ("typedef struct { int n; } Box;", "Box *", "Box"),
        ("typedef struct box { int n; } Box;", "Box *", "box"),
        ("typedef struct { int n; } *Handle;", "Handle", "Handle"),
        ("typedef struct { int n; } *Handle, Box;", "Handle", "Box"),
    ],
)
def test_a_class_goes_by_its_tag_or_else_its_typedef(declaration, parameter, name):
    found = observed(f"""
        {declaration}
        void set({parameter} b) {{ b->n = 1; }}
        int main(void) {{ set(malloc(4)); return 0; }}""")
    assert defs(found, "set") == defs(found, "set", "static") == f"{name}.n:2"
