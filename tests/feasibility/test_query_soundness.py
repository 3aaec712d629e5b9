"""No goal of a query that a run meets may be called infeasible. The interpreter and its monitors are the judge."""

from pathlib import Path
from random import Random

import pytest
from feasibility import random_queries, small_programs
from generator import generate

import dflearn
from dflearn.errors import DflearnError
from dflearn.feasibility import search
from dflearn.feasibility.pathless import pathless
from dflearn.feasibility.work import finish

RECURSIVE = """
int calls;
int odd(int n);
int even(int n) {
    calls++;
    if (n <= 0) return 1;
    int r = odd(n - 1);
    for (int i = 0; i < n % 3; i++)
        r = r + 10 / (n - 5);
    return r;
}
int odd(int n) {
    if (n <= 0) return 0;
    if (n == 8) exit(0);
    return n > 6 ? even(n - 3) : even(n - 1);
}
int test(int a, int b, int c, int n) {
    int x = 0;
    while (x < n % 4 && even(n + x))
        x++;
    return x;
}
"""

ONE_THING_A_ROUND = """
int test(int a, int b, int c, int n) {
    int x = 0;
    for (int i = 0; i < 6 + n % 2; i++) {
        if (i == 0)
            x = 1;
        if (i == 1)
            x = 2;
        if (i == 3)
            x = 3;
        if (i == 4)
            x = 4;
        if (i == 6)
            x = 5 / (a % 2);
    }
    return x;
}
"""


def admitted(source, test, seed, pinned=""):
    """How many goals were checked. With the inputs `pinned`, a formula has no other run to show in place of this."""
    subject = dflearn.parse(source).subject
    text = random_queries.along_a_run(seed, subject, test) if seed % 2 else random_queries.query(seed, subject)
    try:
        query, meter = subject.query(text), subject.analyser(text).meter
    except DflearnError:
        return 0
    run = meter.measure(test, 100_000)
    met = [goal for goal in meter.goals if goal in run.met]
    if not met:
        return 0
    assert not list(pathless(meter.monitors, met)), text
    goals = Random(seed).sample(met, min(len(met), 6))
    goals += [part for goal in goals[:2] for part in goal.parts]
    solver = search.FeasibilitySearch(
        query.runner, meter, dflearn.Program(subject).assuming(pinned or "").subject.precondition
    )
    solver.allow(0.1)
    for depth in (search.SHALLOW, search.ANY_ROUNDS, search.SOME_THEN_ANY):
        encoding = solver.encoding(depth)
        if encoding.size < 2_000:
            finish(encoding.strengthening())
        assert not [goal for goal in goals if encoding.is_complete and encoding.excludes([goal], 20_000)], (text, test)
    return len(goals)


def with_pinned_inputs(source, seed):
    test = next(small_programs.inputs(seed, 1))
    return admitted(
        source, test, seed, " && ".join(f"{name} == {it}" for name, it in zip("abcn", test.split(), strict=True))
    )


def with_loops(seed):
    return with_pinned_inputs(small_programs.program(seed, lines=range(8, 22)), seed)


def with_recursion(seed):
    return with_pinned_inputs(RECURSIVE, seed)


def with_distinct_rounds(seed):
    return with_pinned_inputs(ONE_THING_A_ROUND, seed)


def with_a_heap(seed):
    generated = generate(seed)
    return admitted(generated.source, " ".join(map(str, generated.inputs[seed % 4])), seed)


def with_a_feature(seed):
    name = ["goto", "heap", "recursion", "structs", "function_pointers"][seed % 5]
    return admitted((Path(__file__).parents[1] / "programs" / f"{name}.c").read_text("utf-8"), "", seed)


@pytest.mark.parametrize(
    ("check", "count"),
    [(with_loops, 10), (with_distinct_rounds, 20), (with_recursion, 8), (with_a_heap, 4), (with_a_feature, 10)],
)
def test_formulas_admit_what_runs_meet(check, count):
    assert sum(map(check, range(count))) > count / 2
