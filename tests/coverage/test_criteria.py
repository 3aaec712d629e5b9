"""The goals of each criterion, and the figure, on a program worked out by hand."""

from fractions import Fraction

import pytest

import dflearn
from dflearn.coverage.criteria import Criterion
from dflearn.coverage.measure import percent

# Nodes: 1 input, 2 while, 3 its body, 4 output.
LOOP = "input(n, k); s = 0\nwhile (n > 0 && k) {\n  s = s + n; n = n - 1\n}\noutput(s)"

N_C_USES = ["(n, 1, 3)", "(n, 3, 3)"]
S_USES = ["(s, 1, 3)", "(s, 1, 4)", "(s, 3, 3)", "(s, 3, 4)"]
P_USES = [f"({var}, {node}, (2, {to}))" for var, node in ["n1", "n3", "k1"] for to in "34"]
GOALS = {
    "all-nodes": ["node 1", "node 2", "node 3", "node 4"],
    "all-edges": ["edge (1, 2)", "edge (2, 3)", "edge (2, 4)", "edge (3, 2)"],
    "condition": [f"{text} on line 2 {outcome}" for text in ("n > 0", "k") for outcome in ("true", "false")],
    "edge-pair": ["1-2-3", "1-2-4", "2-3-2", "3-2-3", "3-2-4"],
    "prime-path": ["1-2-3", "1-2-4", "2-3-2", "3-2-3", "3-2-4"],
    "all-defs": ["d1(n)", "d3(n)", "d1(k)", "d1(s)", "d3(s)"],
    "c-use": N_C_USES + S_USES,
    "p-use": P_USES,
    "all-c-uses/some-p-uses": [*N_C_USES, *S_USES, "d1(k)"],
    "all-p-uses/some-c-uses": [*P_USES, "d1(s)", "d3(s)"],
    "all-uses": N_C_USES + S_USES + P_USES,
    "all-du-paths": [
        f"{a}-2-{b} for {var}" for var, starts in [("n", "13"), ("s", "13"), ("k", "1")] for a in starts for b in "34"
    ],
}


@pytest.mark.parametrize("criterion", GOALS)
def test_goals(criterion):
    subject = dflearn.parse(LOOP).subject
    assert sorted(goal.name for goal in subject.goals(criterion)) == sorted(GOALS[criterion])


@pytest.mark.parametrize(
    ("criterion", "met"),
    [
        ("all-nodes", ["node 1", "node 2", "node 4"]),
        ("all-edges", ["edge (1, 2)", "edge (2, 4)"]),
        ("condition", ["n > 0 on line 2 false"]),
        ("all-defs", ["d1(n)", "d1(s)"]),
        ("all-du-paths", ["1-2-4 for n", "1-2-4 for s"]),
    ],
)
def test_a_run_that_skips_the_loop_and_never_reads_k(criterion, met):
    assert sorted(goal.name for goal in dflearn.parse(LOOP).subject.analyser(criterion).cover(["0 1"]).met) == met


def test_sidetrips():
    subject = dflearn.parse(LOOP).subject
    direct, loose = (
        {g.name for g in subject.analyser(Criterion("prime-path", side)).cover(["2 1"]).met} for side in (False, True)
    )
    assert loose - direct == {"1-2-4"}


def test_the_sidetrip_of_a_du_path_must_be_def_clear():
    subject = dflearn.parse(LOOP.replace("n > 0 && k", "k && n > 0")).subject
    met = {goal.name for goal in subject.analyser(Criterion("all-du-paths", sidetrips=True)).cover(["2 1"]).met}
    assert "1-2-4 for k" in met
    assert "1-2-4 for s" not in met


def test_a_path_is_toured_within_one_call():
    source = "int f(int n) {\nif (n > 1) f(0);\nif (n > 0) output(1);\nreturn 0; }"
    met = {goal.name for goal in dflearn.parse(source).subject.analyser("prime-path").cover(["2"]).met}
    assert met == {"1-2-3-4-5", "1-3-5"}


def test_an_inner_call_does_not_complete_an_outer_calls_du_path():
    source = "int f(int n) {\nint x = 0;\nif (n) output(1);\nreturn n ? f(0) : x; }"
    coverage = dflearn.parse(source).subject.analyser("all-du-paths").cover(["1"])
    assert {goal.name for goal in coverage.met if goal.path.var == "x"} == {"1-3 for x"}


def test_too_many_paths_are_never_presented_as_complete():
    program = dflearn.parse("if (x) y = 1\n" * 30)
    listing = program.prime_paths(limit=50)
    assert (len(listing), listing.complete) == (50, False)
    with pytest.raises(dflearn.DflearnError, match="more prime paths than the limit"):
        program.subject.goals("prime-path")


@pytest.mark.parametrize(
    ("name", "criterion"), [("All C Uses", "c-use"), ("prime paths", "prime-path"), ("branch", "all-edges")]
)
def test_other_names(name, criterion):
    assert dflearn.parse(LOOP).subject.analyser(name).cover([]).criterion == criterion


def test_unknown_goals_stay_in_the_denominator():
    coverage = dflearn.parse(LOOP).subject.analyser().cover(["0 1"])
    assert (coverage.figure, coverage.unknown, coverage.adequate) == ("2/12 = 16.7%", 10, False)


def test_nothing_to_cover():
    coverage = dflearn.parse("output(1)").subject.analyser().cover([""])
    assert (coverage.figure, coverage.ratio, coverage.adequate) == ("nothing to cover", None, True)


@pytest.mark.parametrize(("covered", "shown"), [(0, "0%"), (1, "0.1%"), (99_999, "99.9%"), (100_000, "100%")])
def test_a_ratio_never_rounds_to_an_end(covered, shown):
    assert percent(Fraction(covered, 100_000)) == shown


def test_a_pair_that_only_a_sidetrip_can_cover_is_infeasible_directly():
    program = dflearn.parse("input(x)\ni = 0\nwhile (i < 2)\n  i++\noutput(x)")
    assert program.cover(["x=1"]).status(next(it for it in program.goals() if it.pair.var == "x")) == "covered"
    report = program.cover(["x=1"], direct=True)
    assert [report.status(goal) for goal in report.goals if goal.pair.var == "x"] == ["infeasible"]
