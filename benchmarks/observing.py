"""What dynamic data flow costs beside a traced run. Run as `python benchmarks/observing.py`."""

from functools import partial

from measuring import in_turn, table

import dflearn
from dflearn.topics.objects.running import ObjectRunner

REPEATS = 300
LIST = """
#include <stdlib.h>
struct Node { int value; struct Node *next, *previous; };
struct List { struct Node *first, *last; };

void set_last(struct List *l, int value) { l->last->value = value; }

void swap_head(struct List *l, struct Node *other) {
    other->next = l->first->next;
    %s
    l->first = other;
}

int test(int length, int writes, int relinking) {
    struct List l = { calloc(1, sizeof(struct Node)) };
    struct Node *spare = calloc(1, sizeof(struct Node));
    l.last = l.first;
    for (int i = 1; i < length; i++) {
        l.last->next = calloc(1, sizeof(struct Node));
        %s
        l.last = l.last->next;
    }
    set_last(&l, 0);
    for (int i = 0; i < writes; i++) {
        if (relinking) {
            struct Node *old = l.first;
            swap_head(&l, spare);
            old->next = 0;
            spare = old;
        }
        set_last(&l, i);
    }
    return 0;
}
"""
BACKWARDS = ("other->next->previous = other;", "l.last->next->previous = l.last;")


def library(name: str, repeats: int) -> str:
    """The library's own `main`, once or called again and again, so that starting a run does not count."""
    source = dflearn.example(name).source
    if repeats > 1:
        source = (
            source.replace("int main(", "int once(") + f"int main() {{ for (int i = 0; i < {repeats}; i++) once(); }}"
        )
    subject = dflearn.parse(source).subject
    runner, rounds = ObjectRunner(subject.analysis), range(REPEATS // repeats)
    assert not runner.observe("").fault and not subject.runner.run("").fault
    traced, observed = in_turn(
        lambda: [subject.runner.run("") for _ in rounds], lambda: [runner.observe("") for _ in rounds]
    )
    return f"{observed / traced:.1f}×"


def writes(what: str, source: str, relinking: bool) -> str:
    """The time that more writes add, for each."""
    runner, lengths = ObjectRunner(dflearn.parse(source).subject.analysis), (10, 100, 1_000)
    counts = [10_000 // length if relinking else 20_000 for length in lengths]
    tests = [
        f"{length} {n} {int(relinking)}" for length, count in zip(lengths, counts, strict=True) for n in (count, 0)
    ]
    times = in_turn(*(partial(runner.observe, test) for test in tests))
    costs = [(more - none) / count * 1e6 for more, none, count in zip(times[::2], times[1::2], counts, strict=True)]
    return f"{what} | {' | '.join(f'{cost:,.0f} µs' for cost in costs)} | {costs[2] / costs[1]:.1f}×"


if __name__ == "__main__":
    names = ("bank", "cart", "shapes")
    table(
        f"Library | Its test | {REPEATS} times in one run",
        [f"{n} | {library(n, 1)} | {library(n, REPEATS)}" for n in names],
    )
    table(
        "A write to the last node | 10 nodes | 100 | 1,000 | 1,000 beside 100",
        [
            writes("Singly linked", LIST % ("", ""), False),
            writes("Doubly linked", LIST % BACKWARDS, False),
            writes("Singly linked, after a new head", LIST % ("", ""), True),
            writes("Doubly linked, after a new head", LIST % BACKWARDS, True),
        ],
    )
