"""A pointer to a member stays within that member. What C allows on whole structs runs as under gcc."""

import subprocess

import pytest

import dflearn

PROGRAM = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct S { int a[2]; int b; char name[4]; char rest[8]; };
struct Base { int kind; };
struct Derived { struct Base base; int more; };
struct Holder { int *p; };
struct S g;
int *first = g.a;
void fill(int *a, int n) { for (int k = 0; k < n; k++) a[k] = 7; }
void walk(int *a, int n) { while (n--) *a++ = 7; }
int more(struct Base *base) { return ((struct Derived *)base)->more; }
int main(void) {
  struct S s = {{0, 0}, 1, "abc", "defg"}, t, row[2] = {{{0}}}, *h = calloc(1, sizeof *h);
  struct Derived d = {{1}, 2};
  struct Holder one = {s.a}, two;
  %s
  printf("%%d %%d %%s\\n", s.a[1], s.b, s.rest);
  return 0;
}
"""


@pytest.mark.parametrize(
    "statement",
    [
        "fill(s.a, 3);",
        "walk(s.a, 3);",
        "fill(&s.a[1], 2);",
        "fill(h->a, 3);",
        "fill(row[0].a, 3);",
        "fill(first, 3);",
        "(&s.b)[-1] = 7;",
        "two = one; two.p[2] = 7;",
        "memcpy(&two, &one, sizeof one); two.p[2] = 7;",
        'strcpy(s.name, "four");',
        'strcat(s.name, "d");',
        'sprintf(s.name, "%d", 1234);',
        "memset(s.a, 0, 12);",
        "s.name[3] = 'd'; puts(s.name);",
        "strchr(s.name, 'c')[2] = 0;",
    ],
)
def test_leaving_a_member_is_out_of_bounds(statement):
    assert dflearn.parse(PROGRAM % statement).run().fault.kind == "out-of-bounds"


@pytest.mark.parametrize(
    "statement",
    [
        "fill(s.a, 2); walk(s.a, 2); fill(&s.b, 1);",
        "memset(&s, 0, sizeof s);",
        "for (int k = 0; k < sizeof s; k++) ((char *)&t)[k] = ((char *)&s)[k]; s.b = t.name[1];",
        "fill((int *)&s, 3);",
        "s.b = more(&d.base);",
        "s.b = ((struct S *)s.a)->name[0];",
        "s.b = ((struct S *)(void *)&s.a[0])->rest[1];",
        "s.b = ((struct Derived *)((char *)&d.more - 4))->base.kind + 5;",
        "s.b = (s.a + 2 == &s.b) + (&s.b - s.a) + ((void *)s.a == (void *)&s);",
        "free(h->a);",
    ],
)
def test_whole_structs_and_first_members(gcc, statement):
    expected = subprocess.run([gcc(PROGRAM % statement)], capture_output=True, text=True, check=True).stdout
    run = dflearn.parse(PROGRAM % statement).run()
    assert (run.fault, run.output) == (None, expected)


def test_the_fault_names_the_member():
    assert "outside s.a," in dflearn.parse(PROGRAM % "fill(s.a, 3);").run().fault.message


def test_a_pointer_that_was_swapped_byte_by_byte():
    program = dflearn.parse(
        """\
void swap(void *a, void *b, int n) {
  char *p = a, *q = b;
  while (n--) { char t = *p; *p++ = *q; *q++ = t; }
}
int f(int i) {
  int x = 0, y = 0, *p = &x, *q = &y;
  if (i > 0) swap(&p, &q, sizeof p);
  *q = 5;
  if (x == 5) return 1;
  return 0;
}""",
        level="line",
    )
    report = program.decide()
    (goal,) = (it for it in report.goals if (it.pair.var, it.pair.definition, it.pair.outcome) == ("x", 8, True))
    assert program.run(report.verdicts[goal].test).result == 1
