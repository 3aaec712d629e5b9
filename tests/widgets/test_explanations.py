"""Hints and killers, compared with what runs and paths show by brute force."""

import random
from itertools import product

import networkx
import pytest

import dflearn
from dflearn import limits
from dflearn.runtime.trace import Listener
from dflearn.views.widgets.explorer import focus
from dflearn.views.widgets.explorer.necessary_edges import necessary_edges

CALLER = """\
int half(int a, int b) {
  int r = 0;
  if (b > 0) r = 1;
  if (a > 5) return r + a;
  return 0;
}
int main(int on, int a, int b) {
  if (on == 3) return half(a, b);
  return 0;
}"""


def test_a_hint_in_a_callee_has_the_callers_condition_and_no_chance_turn():
    program = dflearn.parse(CALLER)
    explorer = program.explore(budget=0)
    explorer.on_show_function("half")
    key = [goal["name"] for goal in explorer.table_view["goals"]].index("(a, 1, 4)")
    explorer.answer("select", {"kind": "goal", "key": key})
    explorer.answer("help", {})
    assert explorer.focus_view["hint"].startswith(
        "Find inputs that give on == 3 at node 6 in main(), then a > 5 at node 3."
    )


def generated(seed, calls):
    """Each decision reads an input of its own, and each function has at most so many `calls`.

    With one, no decision is made twice, so every path can be run.
    """
    chance, inputs = random.Random(seed), [f"c{number}" for number in range(6)]
    left, unused = inputs[1:], ["maybe(&v);", "leaf();", "middle();"] * calls

    def block(callable, depth):
        lines = []
        for _ in range(chance.randint(1, 2) + (depth == 0)):
            if left and depth < 2 and chance.random() < 0.45:
                test = f"if (input[{left.pop()[1]}])"
                otherwise = ["} else {", *block(callable, depth + 1)] if chance.random() < 0.4 else []
                lines += [f"{test} {{", *block(callable, depth + 1), *otherwise, "}"]
            elif (offered := [call for call in callable if call in unused]) and chance.random() < 0.4:
                lines.append(unused.pop(unused.index(chance.choice(offered))))
            else:
                lines.append(chance.choice(["g = 1;", "v = 2;", "v = v + g;", "g = g + v;"]))
        return lines

    lines = ["int g;", "int input[6];", "void maybe(int *p) {", "if (input[0])", "*p = 3;", "}"]
    callable = ["maybe(&v);"]
    for name in ("leaf", "middle", "top"):
        lines += [f"void {name}(void) {{", "int v = 0;", *block(callable, 0), "}"]
        callable.append(f"{name}();")
    filling = "".join(f"input[{name[1]}] = {name}; " for name in inputs)
    return "\n".join([*lines, f"void main({', '.join(f'int {name}' for name in inputs)}) {{ {filling}top(); }}"])


def decisions_until(subject, meter, goal, test):
    """The decisions of the shortest beginning of the run that meets the goal."""
    low, high = 0, subject.runner.run(test, limits.STEPS, None).steps
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if goal in meter.measure(test, middle).met else (middle + 1, high)
    taken = []
    subject.runner.run(test, low, Listener(lambda move: taken.append(move.edge)))
    return {edge for edge in taken if edge and edge.condition}


@pytest.mark.parametrize("scope", ["function", "program"])
@pytest.mark.parametrize("calls", [1, 3])
@pytest.mark.parametrize("seed", range(3))
def test_a_hint_is_what_all_covering_tests_share(seed, calls, scope):
    subject = dflearn.parse(generated(seed, calls), scope=scope, level="line").subject
    tests = [", ".join(f"c{number}={bit}" for number, bit in enumerate(bits)) for bits in product((0, 1), repeat=6)]
    meter = subject.analyser("all-uses").meter
    met = {test: meter.measure(test, limits.STEPS).met for test in tests}
    goals = [goal for goal in subject.analyser("all-uses").coverage(()).goals if goal.pair.var != "input"]
    compared = 0
    for goal in goals:
        if covering := [test for test in tests if goal in met[test]]:
            shared = set.intersection(*(decisions_until(subject, meter, goal, test) for test in covering))
            hinted = set(necessary_edges(subject.analysis, goal))
            assert hinted == shared if calls == 1 else hinted <= shared, goal
            compared += 1
    assert compared


def killers(subject, name):
    goal = next(goal for goal in subject.analyser("c-use").coverage(()).goals if goal.name == name)
    return {node.id for node, roles in focus.on_goal(subject, goal).roles.items() if "kill" in roles}


def test_the_use_itself_does_not_kill(shared):
    subject = dflearn.load(shared / "cases/lecture/loop.df").subject
    assert killers(subject, "(z, 5, 4)") == set()
    assert killers(subject, "(z, 1, 7)") == {4, 5}


@pytest.mark.parametrize("seed", range(20))
def test_killers_lie_between_the_ends(seed):
    chance = random.Random(seed)
    edges = {(node, node + 1) for node in range(1, 8)} | {tuple(chance.sample(range(1, 8), 2)) for _ in range(5)}
    defs, uses = ({node: ["x"] for node in chance.sample(range(1, 9), 4)} for _ in range(2))
    subject = dflearn.graph({"edges": sorted(edges), "defs": defs, "node_uses": uses}).subject
    for pair in subject.flow.pairs:
        # The definition keeps only its edges out, and the use only its edges in.
        cut = networkx.DiGraph(
            ("def" if a == pair.definition else a, "use" if b == pair.use else b)
            for a, b in edges
            if (a == pair.definition or a != pair.use) and (b == pair.use or b != pair.definition)
        )
        between = networkx.descendants(cut, "def") & networkx.ancestors(cut, "use")
        assert killers(subject, str(pair)) == between & defs.keys()


def test_a_definition_from_a_callee_is_not_killed_before_the_call():
    source = (
        "int g;\nvoid set(void) {\n g = 1;\n}\nint main(int a) {\n g = 2;\n set();\n if (a)\n  g = 3;\n return g;\n}"
    )
    assert killers(dflearn.parse(source, scope="program", level="line").subject, "(g, 3, 10)") == {9}


def test_the_still_picture_gives_no_test_for_a_missing_goal():
    explorer = dflearn.example("fare").explore(["km=5, age=8", "km=20, age=30"])
    explorer.wait()
    coverage = explorer.coverage
    witnesses = [coverage.verdicts[goal].test for goal in coverage.missing]
    assert witnesses
    assert not any(test in explorer.still() for test in witnesses)
    assert "feasible" in explorer.still()
