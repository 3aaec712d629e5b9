"""The picture's arrows against dflearn's own criteria: each holds as drawn, and none could claim more."""

import re
from base64 import b64decode
from functools import cache
from itertools import pairwise, permutations
from random import Random
from xml.etree import ElementTree

import networkx
import pytest
from click.testing import CliRunner
from topics.experiments.subjects import graph, paths, structured

import dflearn
from dflearn.cli import main
from dflearn.coverage.criteria import CRITERIA
from dflearn.topics.experiments.hierarchy import ARROWS
from dflearn.topics.experiments.reports import raw_total

NO_FEASIBLE_P_USE = """int f(int a, int b, int c) {
    int x = 0;
    if (a > 0) x = 1;
    if (a <= 0) if (x > 0) c = 1;
    if (b > 0) c = x;
    return c;
}"""


def met(program, tests):
    """For each criterion, what each test meets."""
    return {name: [run.met for run in program.cover(tests, name, budget=0).runs] for name in CRITERIA}


def breaks(runs, stronger, weaker, among):
    """Whether some of the tests `among` meet all that those meet of one criterion, but not of the other."""
    strong, weak = ({index: runs[name][index] for index in among} for name in (stronger, weaker))
    feasible = set().union(*strong.values())
    suites = ([index for index in among if goal not in weak[index]] for goal in set().union(*weak.values()))
    return any(suite and set().union(*(strong[index] for index in suite)) == feasible for suite in suites)


def meets_condition(program, letter):
    nodes = program.subject.flow.nodes
    if letter == "a":
        return all(edge.target is not node for node in nodes for edge in node.edges)
    if letter == "c":
        served = {pair for path in program.du_paths() for pair in path.pairs}
        return all(pair.shadowed or pair in served for pair in program.pairs())
    return True


@cache
def cases():
    """All of them meet conditions b, d and e."""
    graphs = [(program := graph(seed, decisions_use=True), paths(program, 10)) for seed in range(100)]
    inputs = [f"{a} {b} {c}" for a in range(4) for b in range(4) for c in range(4)]
    programs = [
        (dflearn.parse(structured(seed, compound=False), level=("block", "line")[seed % 2]), inputs)
        for seed in range(24)
    ]
    programs.append((dflearn.parse(NO_FEASIBLE_P_USE), inputs))
    return [(program, met(program, tests)) for program, tests in graphs + programs]


def subsets(runs, seed):
    """Any set of runs could be the feasible ones of some program."""
    random, count = Random(seed), len(runs["all-nodes"])
    return [range(count), *(random.sample(range(count), min(count, size)) for size in (2, 3, 4, 6, 9))]


def all_are_met(program, runs, criterion):
    return len(set().union(*runs[criterion])) == raw_total(program.decide(criterion, budget=0))


@pytest.mark.parametrize("arrow", ARROWS, ids=lambda arrow: f"{arrow.stronger} {arrow.weaker}")
def test_an_arrow_holds_as_it_is_drawn(arrow):
    checked = 0
    for seed, (program, runs) in enumerate(cases()):
        if not meets_condition(program, arrow.condition):
            continue
        if arrow.needs_feasible and not all_are_met(program, runs, arrow.stronger):
            continue
        for among in subsets(runs, seed)[: 1 if arrow.needs_feasible else None]:
            assert not breaks(runs, arrow.stronger, arrow.weaker, among), seed
        checked += 1
    assert checked >= 20


@pytest.mark.parametrize("arrow", [it for it in ARROWS if it.needs_feasible], ids=lambda it: it.stronger + it.weaker)
def test_infeasible_goals_break_a_dashed_arrow(arrow):
    assert any(
        breaks(runs, arrow.stronger, arrow.weaker, among)
        for seed, (program, runs) in enumerate(cases())
        if meets_condition(program, arrow.condition)
        for among in subsets(runs, seed)
    )


def test_no_arrow_is_missing():
    drawn = networkx.DiGraph([(arrow.stronger, arrow.weaker) for arrow in ARROWS])
    assert set(drawn) == set(CRITERIA)
    compound = dflearn.parse("int f(int a, int b) { if (a > 0 && a > b) return 1; return 0; }")
    examples = [(compound, met(compound, ["0 0", "1 0", "1 1"])), *cases()]
    for stronger, weaker in permutations(CRITERIA, 2):
        if not networkx.has_path(drawn, stronger, weaker):
            assert any(
                breaks(runs, stronger, weaker, range(len(runs[weaker]))) and all_are_met(program, runs, stronger)
                for program, runs in examples
            ), (stronger, weaker)


def test_conditions_subsume_branches_also_in_compound_decisions():
    for seed in range(15):
        runs = met(dflearn.parse(structured(seed)), [f"{a} {b} {a * b % 3}" for a in range(4) for b in range(4)])
        assert not any(breaks(runs, "condition", "all-edges", among) for among in subsets(runs, seed)), seed


def sets(edges, convention="lecture", **more):
    return dflearn.graph({"edges": edges, **more}, convention=convention)


DO_LOOP = {"edges": [*pairwise([1, 2, 3, 4]), (3, 2)], "defs": {1: ["x"]}, "edge_uses": {(3, 2): ["x"], (3, 4): ["x"]}}
TWO_WAYS_IN = DO_LOOP | {"edges": [*DO_LOOP["edges"], (0, 1), (0, 2)]}
BEYOND_THE_CONDITIONS = {
    "a": (sets([(1, 2), (2, 2), (2, 3), (3, 2), (3, 4)]), "prime-path", "edge-pair"),
    "b, the convention": (sets(**TWO_WAYS_IN, convention="rapps-weyuker"), "prime-path", "all-du-paths"),
    "b, an operand": ("int f(int a, int b) { if (a && b) return 1; return 0; }", "prime-path", "all-du-paths"),
    "c": (sets(**DO_LOOP), "all-du-paths", "all-uses"),
    "d": ("int f(int a) { if (nondet_int()) a = 1; return a; }", "p-use", "all-edges"),
    "two functions": ("int g() { return 1; } int f(int a) { return a && g(); }", "all-edges", "all-nodes"),
    "a fault": ("int f(int a) { int b = 1; if (a < 1) b = b / a; return b; }", "p-use", "all-edges"),
}


@pytest.mark.parametrize("case", BEYOND_THE_CONDITIONS.values(), ids=BEYOND_THE_CONDITIONS)
def test_an_arrow_fails_without_its_condition(case):
    given, stronger, weaker = case
    found = (dflearn.parse(given) if isinstance(given, str) else given).separate(stronger, weaker)
    assert found.outcome == "found"
    assert found.tests
    assert found.satisfied.infeasible == 0


def test_the_picture_has_each_arrow_and_displays_with_no_kernel():
    figure = dflearn.hierarchy()
    edges = [group for group in ElementTree.fromstring(figure.svg).iter() if group.get("class") == "edge"]
    dashed = [edge for edge in edges if any(part.get("stroke-dasharray") for part in edge)]
    assert (len(edges), len(dashed)) == (13, 5)
    assert figure._repr_html_().startswith('<img src="data:image/svg+xml')
    assert "all-edges subsumes all-nodes" in figure.description


def test_the_key_is_text_in_a_notebook_and_part_of_the_picture_in_a_file():
    figure = dflearn.hierarchy()
    data, after = re.fullmatch(r'(?s)<img src="[^,]*,([^"]+)"[^>]*>(.*)', figure._repr_html_()).groups()
    assert "Dashed" in after
    assert "Dashed" in "".join(ElementTree.fromstring(figure.svg).itertext())
    assert "Dashed" not in "".join(ElementTree.fromstring(b64decode(data)).itertext())


@pytest.mark.parametrize(("name", "start"), [("h.svg", b"<svg"), ("h.PNG", b"\x89PNG"), ("h.pdf", b"%PDF")])
def test_the_command_saves_it(tmp_path, name, start):
    assert CliRunner().invoke(main, ["hierarchy", "-o", str(tmp_path / name)]).exit_code == 0
    assert (tmp_path / name).read_bytes().startswith(start)
