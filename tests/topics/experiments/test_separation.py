"""Suites that tell two criteria apart, and proofs that there is none, against enumeration."""

import json
import subprocess
import sys
from itertools import product
from random import Random

import pytest
from click.testing import CliRunner
from topics.experiments.subjects import graph, paths, structured

import dflearn
from dflearn.cli import main
from dflearn.coverage.criteria import CRITERIA
from dflearn.topics.experiments.avoiding import AvoidanceSolver, Unavoidable

INPUTS = [" ".join(map(str, values)) for values in product(range(4), repeat=3)]
QUERIES = ["cover @CONDITIONEDGE", "cover @DEF(x) -> @USE(a)", "cover DEPS(ID)", "cover @EXIT(f) {x > 0}"]


def check(program, first, second, tests):
    """What is found must be so, and what is denied must not be among the `tests`."""
    found = program.separate(first, second)
    fresh = program.assuming()
    if found.outcome == "found":
        assert fresh.cover(found.tests, first).adequate
        assert found.goal.name in [goal.name for goal in fresh.cover(found.tests, second).with_status("feasible")]
    one, other = (fresh.cover(tests, criterion, budget=0) for criterion in (first, second))
    for goal, causes in found.implied.items():
        names = {cause.name for cause in causes}
        missing = [
            run for run, it in zip(one.runs, other.runs, strict=True) if goal.name not in {met.name for met in it.met}
        ]
        assert "DEPS" in second or not names <= {met.name for met in one.met_by(missing)}
    return found.outcome


def test_a_bare_graph_always_gets_an_answer_and_it_is_right():
    outcomes = []
    for seed in range(60):
        program = graph(seed)
        outcomes.append(check(program, *Random(seed).sample(list(CRITERIA), 2), paths(program, 11)))
    assert set(outcomes) == {"found", "none"}


def test_answers_for_programs_are_right():
    outcomes = []
    for seed in range(12):
        program = dflearn.parse(structured(seed, pointers=seed % 2))
        outcomes.append(check(program, *Random(seed).sample([*CRITERIA, *QUERIES], 2), INPUTS))
    assert min(outcomes.count("found"), outcomes.count("none")) >= 2


@pytest.mark.parametrize("seed", range(10))
def test_the_solver_never_calls_a_goal_unavoidable_that_a_run_avoids(seed):
    random, program = Random(seed), dflearn.parse(structured(100 + seed, pointers=seed % 2))
    criteria = random.sample(["all-uses", random.choice(["prime-path", "all-du-paths"]), random.choice(QUERIES[:2])], 2)
    one, other = (program.cover(INPUTS, criterion, budget=0) for criterion in criteria)
    solver = AvoidanceSolver(program.subject, *criteria, budget=1)
    for _ in range(8):
        index = random.randrange(len(one.runs))
        met = [goal for goal in one.goals if goal in one.runs[index].met]
        avoided = [goal for goal in other.with_status("covered") if goal not in other.runs[index].met]
        if met and avoided:
            assert Unavoidable() not in solver.leads(random.choice(met), [random.choice(avoided)])


def test_two_tests_take_every_branch_of_fare_and_miss_its_fault():
    found = dflearn.example("fare").separate("branch", "all-uses")
    assert (found.outcome, len(found.tests), found.goal.name) == ("found", 2, "(payers, 2, 5)")
    assert "A suite of 2 tests is adequate for all-edges, and misses (payers, 2, 5)." in repr(found)


def test_the_solver_finds_a_test_that_no_random_one_is():
    source = "int f(int a, int b) { int x = 0; if (a > 0) x = 1; if (a <= 0 || b - a != 7919 + a) x = 2; return x; }"
    program = dflearn.parse(source)
    found = program.separate("cover @DEF(x) {x == 1}", "all-nodes")
    assert (found.outcome, found.goal.name) == ("found", "node 4")
    assert program.run(found.tests[0]).result == 1


def test_none_exists_is_proved_through_a_loop():
    found = dflearn.example("power").separate("all-uses", "all-edges")
    assert (found.outcome, len(found.implied)) == ("none", 9)
    assert "There is no such suite for this program" in repr(found)


def test_with_no_solver_it_says_only_that_none_was_found():
    found = dflearn.example("power").separate("all-uses", "all-edges", budget=0)
    assert found.outcome == "not-found"
    assert "it has not been shown that none exists" in repr(found)


def test_a_suite_that_leaves_goals_undecided_is_not_called_adequate():
    found = dflearn.parse("int f(int a) { if (a > 0) a = 1; if (a * a == 2) a = 2; return a; }").separate(
        "all-nodes", "all-edges", budget=0
    )
    assert found.outcome == "unconfirmed"
    assert "It is not shown to be adequate" in repr(found)


def test_a_precondition_can_rule_the_suite_out():
    program = dflearn.parse("int f(int a) { int x = 0; if (a > 0) x = 1; return x; }")
    assert program.separate("all-nodes", "all-edges").goal.name == "edge (1, 3)"
    assert program.assuming("a > 0").separate("all-nodes", "all-edges").outcome == "none"


def test_mcdc_asks_for_more_than_branches():
    program = dflearn.parse("int f(int a, int b) { if (a > 0 && b > 0) return 1; return 0; }")
    assert len(program.separate("all-edges", "cover DEPS(ID)").tests) == 2
    assert program.separate("cover DEPS(ID)", "condition").outcome == "none"


def test_the_command(tmp_path):
    (file := tmp_path / "if.json").write_text('{"edges": [[1, 2], [2, 3], [1, 3]]}')
    data = json.loads(CliRunner().invoke(main, ["separate", str(file), "statement", "branch", "--json"]).output)
    assert (data["outcome"], data["tests"]) == ("found", ["1-2-3"])
    assert (data["goal"]["edge"], data["goal"]["test"]) == ([1, 3], "1-3")
    assert "no such suite for this graph" in CliRunner().invoke(main, ["separate", str(file), "branch", "block"]).output
    refused = CliRunner().invoke(main, ["separate", str(file), "branch", "all-usse"])
    assert refused.exit_code == 2
    assert "There is no criterion 'all-usse'" in refused.output


def test_a_suite_is_found_without_z3_but_nothing_is_proved():
    script = """import sys
sys.modules["z3"] = None
import dflearn
fare = dflearn.example("fare")
print(fare.separate("all-edges", "all-uses").outcome, fare.separate("all-uses", "all-edges").outcome)"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["found", "not-found"]
