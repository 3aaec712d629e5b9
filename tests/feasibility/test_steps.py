"""Deciding and generating as resumable steps, and with no Z3."""

import json
import subprocess
import sys
from random import Random

import pytest

import dflearn
from dflearn.coverage.verdicts import Infeasible
from dflearn.feasibility.work import RequestQueue, finish

GRAPH = {
    "edges": [[1, 2], [1, 3], [2, 4], [3, 4], [4, 5], [4, 6], [5, 7], [6, 7]],
    "defs": {2: ["x"], 3: ["x"]},
    "node_uses": {5: ["x"], 6: ["x"]},
}
CASES = [("savings", "all-uses"), ("triangle", "cover DEPS(ID)"), ("search", "edge-pair"), ("graph", "all-uses")]


def cache_of(name, criterion):
    program = dflearn.graph(GRAPH) if name == "graph" else dflearn.example(name)
    return program.subject.analyser(criterion).feasibility


def requests_to(cache, suites):
    def generating():
        suite = yield from cache.generating((), 1)
        suites.append(([run.trace.test for run in suite.runs], suite.smallest))

    goals = cache.meter.goals
    return [cache.deciding(goals[::2], 1), cache.deciding(goals, 1), generating()]


def by_name(cache):
    return {goal.name: repr(verdict) for goal, verdict in cache.verdicts.items()}


def test_interleaving_requests_changes_no_verdict_witness_or_suite():
    alone, mixed = ([(cache_of(*case), []) for case in CASES] for _ in range(2))
    for cache, suites in alone:
        for request in requests_to(cache, suites):
            finish(request)
    requests = [request for cache, suites in mixed for request in requests_to(cache, suites)]
    for request in requests:
        next(request)
    random = Random(0)
    while requests:
        if next(request := random.choice(requests), "ended"):
            requests.remove(request)
    for (cache, suites), (expected, expected_suites) in zip(mixed, alone, strict=True):
        assert (by_name(cache), suites) == (by_name(expected), expected_suites)


def test_a_request_that_is_given_up_keeps_its_verdicts_and_holds_up_no_other():
    cache = cache_of("savings", "all-uses")
    goals, reached = cache.meter.goals, []
    steps = cache.deciding(goals, 1, lambda goal, _: reached.append(goal))
    while not reached:
        next(steps)
    del steps
    cache.decide([], 1)
    assert cache.undecided(goals, 1) == [goal for goal in goals if goal not in reached]
    cache.decide(goals, 1)
    assert [goal.name for goal in goals if isinstance(cache.verdicts[goal], Infeasible)] == ["(balance, 4, (3, 5))"]


def test_an_error_goes_to_its_own_request_whoever_took_the_step():
    def dividing(divisor):
        yield
        return 6 // divisor

    queue = RequestQueue()
    next(failing := queue.in_turn(dividing(0)))
    assert finish(queue.in_turn(dividing(2))) == 3
    with pytest.raises(ZeroDivisionError):
        finish(failing)


WITHOUT_Z3 = f"""
import json, sys, threading
sys.modules["z3"] = threading.Thread.start = None
import dflearn

def summary(coverage):
    return coverage.covered, coverage.infeasible, [goal.name for goal in coverage.with_status("unknown")]

savings, graph = dflearn.example("savings"), dflearn.graph({GRAPH!r})
explorer, query = savings.explore(), savings.query("cover EDGES(@CONDITIONEDGE)")
query.generate()
assert explorer.wait() and query.wait()
savings.practice()
print(json.dumps({{
    "decide": summary(savings.decide()),
    "generate": summary(savings.generate()),
    "assuming": summary(savings.assuming("years < 5").cover(["1, 1, 1"]))[1:],
    "graph": [summary(graph.generate()), len(graph.generate().tests)],
    "explorer": [summary(explorer.coverage), explorer.solver_view["error"]],
    "query": savings.cover(query.suite, query=query.text).adequate,
}}))
"""


def test_with_no_z3_and_no_threads_running_decides_what_it_can():
    result = subprocess.run([sys.executable, "-c", WITHOUT_Z3], capture_output=True, text=True, check=False)
    assert result.stderr == ""
    unknown = ["(balance, 4, (3, 5))"]
    assert json.loads(result.stdout) == {
        "decide": [0, 0, unknown],
        "generate": [18, 0, unknown],
        "assuming": [0, unknown],
        "graph": [[4, 0, []], 4],
        "explorer": [[0, 0, unknown], ""],
        "query": True,
    }
