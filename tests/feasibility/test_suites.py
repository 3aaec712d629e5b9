import json
from functools import reduce
from itertools import combinations, product
from operator import or_
from random import Random

import pytest

import dflearn
from dflearn.coverage import set_cover
from dflearn.coverage.criteria import CRITERIA


def as_in_the_lecture(goal):
    pair = goal.pair
    return [pair.var, pair.definition, pair.use if pair.to is None else [pair.use, pair.to]]


def test_the_lectures_loop(shared):
    folder = shared / "cases" / "lecture"
    expected = json.loads((folder / "expected.json").read_text("utf-8"))["loop.df"]["computed"]
    program = dflearn.load(folder / "loop.df")
    decided = program.decide()
    assert sorted(map(as_in_the_lecture, decided.with_status("infeasible")), key=str) == sorted(
        expected["infeasible"], key=str
    )
    assert decided.unknown == 0
    for case in expected["coverage"]:
        report = program.cover(case["tests"], case["criterion"])
        assert (report.covered, report.total - report.infeasible) == (
            case["covered"],
            case["total"] - case["infeasible"],
        )
        assert sorted(map(as_in_the_lecture, report.missing), key=str) == sorted(
            case.get("missing", map(as_in_the_lecture, report.missing)), key=str
        )
    suite = program.generate()
    assert (len(suite.tests), suite.smallest, suite.adequate) == (expected["smallest_all_uses_suite"], True, True)
    sizes = expected["spanning_set_size"]
    assert [len(program.spanning(decide=decide)) for decide in (False, True)] == list(sizes.values())
    for case in expected["implies_on_every_complete_path"]:
        implied = [
            [p.var, p.definition, p.use if p.to is None else [p.use, p.to]] for p in program.implied_by(*case["pair"])
        ]
        assert sorted(implied, key=str) == sorted(case["implies"], key=str)


@pytest.mark.parametrize(("name", "scope"), [*product(dflearn.examples(), ["function"]), ("controller", "program")])
def test_every_example_is_decided_and_gets_an_adequate_suite(name, scope):
    suite = dflearn.example(name, scope=scope).generate()
    assert (suite.unknown, suite.adequate) == (0, True)
    replayed = dflearn.example(name, scope=scope).cover(suite.tests, budget=0)
    assert replayed.covered == suite.total - suite.infeasible


def fewest_by_brute_force(sets):
    everything = reduce(or_, sets)
    return next(n for n in range(1, 12) for chosen in combinations(set(sets), n) if reduce(or_, chosen) == everything)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_suite_called_smallest_is_as_small_as_brute_force_finds(criterion):
    program = dflearn.example("swap")
    every_order = [f"{a} {b} {c}" for a, b, c in product(range(3), repeat=3)]
    best = fewest_by_brute_force([run.met for run in program.cover(every_order, criterion, budget=0).runs])
    suite = program.generate(criterion)
    assert (len(suite.tests), suite.smallest, suite.adequate) == (best, True, True)


def test_goals_that_clash_only_in_threes_still_bound_the_size():
    program = dflearn.parse(
        "int f(int n) {\nint r = 0;\nif (n != 1) r = 1;\nif (n != 2) r = 2;\nif (n < 3 && n > 0) r = 3;\nreturn r;\n}"
    )
    suite = program.generate("all-nodes")
    assert (len(suite.tests), suite.smallest) == (2, True)


def test_a_students_suite_is_completed_with_the_fewest_tests():
    program = dflearn.example("fare")
    suite = program.generate(tests=["km=5, age=8", "km=20, age=30"])
    assert suite.tests[:2] == ["km=5, age=8", "km=20, age=30"]
    assert (len(suite.tests), suite.adequate, suite.smallest) == (4, True, True)
    assert "Added 2 tests to your 2" in repr(suite)


def test_a_suite_with_unknown_goals_is_not_called_smallest():
    suite = dflearn.example("triangle").generate(budget=0)
    assert suite.unknown
    assert not suite.smallest


def test_a_bare_graph_gets_paths_and_its_dead_end_is_infeasible():
    graph = dflearn.graph({"edges": [[1, 2], [1, 3], [2, 4], [3, 4], [4, 1], [4, 5], [3, 6]], "exits": [5]})
    suite = graph.generate("all-edges")
    assert [goal.name for goal in suite.with_status("infeasible")] == ["edge (3, 6)"]
    assert (len(suite.tests), suite.adequate, suite.smallest) == (1, True, True)


@pytest.mark.parametrize("seed", range(40))
def test_set_cover_is_exact(seed):
    random = Random(seed)
    sets = [sum(1 << element for element in random.sample(range(14), random.randint(1, 5))) for _ in range(12)]
    chosen, is_exact = set_cover.fewest(sets)
    assert reduce(or_, (sets[index] for index in chosen)) == reduce(or_, sets)
    assert (len(chosen), is_exact) == (fewest_by_brute_force(sets), True)


def test_minimising_keeps_the_coverage_and_ordering_puts_the_most_first():
    program = dflearn.example("triangle")
    tests = ["0 0 0", "1 1 1", "2 2 2", "3 4 5", "2 2 3", "4 5 6", "-1 0 0"]
    kept = program.minimise(tests, "all-edges", budget=0)
    assert set(kept.tests) == {"0 0 0", "1 1 1", "3 4 5", "2 2 3"}
    assert kept.smallest
    ordered = program.order(tests, "all-edges", budget=0)
    gains = [len(added) for added in ordered.additions]
    assert sorted(ordered.tests) == sorted(tests)
    assert gains == sorted(gains, reverse=True)
