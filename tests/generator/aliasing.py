"""Seeded programs that move pointers about in every way that C allows, several statements to a line.

Every store writes a number of its own, and nothing copies those numbers. So what a use prints says which store it saw.
"""

from dataclasses import dataclass
from random import Random

_HEAD = """\
struct In { int x; int y[2]; };
struct Out { struct In in; int z; int row[2]; };
struct Box { long tag; int *held; };
void copy(void *to, void *from, int n) { char *t = to, *f = from; while (n--) *t++ = *f++; }
void swap(void *one, void *two, int n) {
  unsigned char *s = one, *t = two;
  for (int k = 0; k < n; k++) { unsigned char c = s[k]; s[k] = t[k]; t[k] = c; }
}
int *same(void *v) { return v; }
int main(void) {
  int n; input(n);
  int a = 0, b = 0, A[3] = {0};
  struct Out s = {0}, T[2] = {0};
  struct Out *h = calloc(1, sizeof *h);
  int *p = &a, *q = &s.z, *r = A;
  struct Box box = {0, &b}, other = {0, &a};
  char bytes[8]; long word, second;
"""
CELLS = ["a", "b", "A[0]", "A[1]", "A[n & 1]", "s.z", "s.in.x", "s.in.y[0]", "s.in.y[1]", "s.row[0]", "s.row[1]"]
CELLS += ["T[0].z", "T[1].in.x", "T[n & 1].row[1]", "h->z", "h->in.x", "h->in.y[1]", "h->row[0]"]
_AIMS = ["A", "s.row", "s.in.y", "T[n & 1].row", "h->row", "(int *)&s", "same(&s)", "same(h)", "(int *)&T[1].in"]
_POINTERS = ["p", "q", "r", "box.held"]
_MOVES = [
    "{0} = {1};",
    "copy(&{0}, &{1}, 8);",
    "swap(&{0}, &{1}, sizeof p);",
    "memcpy(&{0}, &{1}, 8);",
    "copy(bytes, &{1}, 8); copy(&{0}, bytes, 8);",
    "memcpy(bytes, &{1}, 8); copy(&{0}, bytes, 8);",
    "copy(bytes, &{1}, 8); {0} = *(int **)bytes;",
    "word = (long){1}; memcpy(&{0}, &word, 8);",
    "memcpy(&word, &{1}, 8); second = word; *(long *)&{0} = second;",
    "other.held = {1}; swap(&box, &other, sizeof box);",
    "other.held = {1}; box = other;",
    "{0} = &((struct Out *)&s.in)->z;",
]


@dataclass(frozen=True)
class Aliasing:
    """`stores` has the line of the store that writes each number. A use prints its own line, and then the number."""

    source: str
    stores: dict[int, int]


def generate(seed: int) -> Aliasing:
    random, lines, stores = Random(seed), _HEAD.splitlines(), {}

    def cell() -> str:
        pointer = random.choice(_POINTERS)
        return random.choice([random.choice(CELLS), f"*{pointer}", f"*{pointer}", f"{pointer}[n > 2]"])

    def statement() -> str:
        line, kind = len(lines) + 1, random.random()
        if kind < 0.3:
            stores[len(stores) + 1] = line
            return f"{cell()} = {len(stores)};"
        if kind < 0.55:
            return f"output({line}, {cell()});"
        if kind < 0.7:
            return f"{random.choice(_POINTERS)} = {random.choice([random.choice(_AIMS), '&' + random.choice(CELLS)])};"
        if kind < 0.9:
            return random.choice(_MOVES).format(*random.sample(_POINTERS, 2))
        opening = random.choice([f"if (n & {random.choice('124')})", "for (int i = 0; i < n % 3; i++)"])
        return f"{opening} {{ {statement()} {statement()} }}"

    for _ in range(10):
        lines.append("  " + " ".join(statement() for _ in range(random.randint(1, 4))))
    lines += [f"  output({len(lines) + 1 + index}, {each});" for index, each in enumerate(random.sample(CELLS, 6))]
    return Aliasing("\n".join([*lines, "  return 0;", "}", ""]), stores)
