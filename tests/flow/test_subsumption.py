"""Subsumption is exact on bare graphs, and on programs it claims nothing that a finishing run contradicts."""

import json
import re
from itertools import combinations, product
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest
from generator import generate

import dflearn
from dflearn.errors import DflearnError
from dflearn.flow.subsumption import MOST_WORK
from dflearn.views import subsumption as render

PROGRAMS = sorted((Path(__file__).parents[1] / "programs").glob("*.c"))
CHOICES = list(product(["whole", "element"], ["function", "program"]))


def subsumption_of(program):
    return program.subject.subsumption


def listed(pair):
    return [pair.var, pair.definition, pair.use if pair.to is None else [pair.use, pair.to]]


def implications(source, **choices):
    found = subsumption_of(dflearn.parse(source, level="line", **choices))
    return {str(pair): set(map(str, others)) for pair, others in found.implies.items()}


def test_the_lecture(shared):
    folder = shared / "cases" / "lecture"
    expected = json.loads((folder / "expected.json").read_text("utf-8"))["loop.df"]["computed"]
    found = subsumption_of(dflearn.load(folder / "loop.df"))
    for case in expected["implies_on_every_complete_path"]:
        [others] = [others for pair, others in found.implies.items() if listed(pair) == case["pair"]]
        assert sorted(map(listed, others), key=str) == sorted(case["implies"], key=str)
    feasible = [pair for pair in found.implies if listed(pair) not in expected["infeasible"]]
    assert len(found.spanning()) == expected["spanning_set_size"]["of_all_unshadowed_pairs"]
    assert len(found.spanning(feasible)) == expected["spanning_set_size"]["of_feasible_pairs"]
    assert set(found.spanning(feasible)) <= set(feasible)
    for pair, others in found.implies.items():
        assert not (pair.shadowed and others) and not any(other.shadowed for other in others)


def random_graph(random):
    """It can have loops, dead ends, unreachable nodes and exits with edges out."""
    size = random.randint(3, 6)
    nodes = range(1, size + 1)
    edges = {(node, node + 1) for node in nodes[:-1] if random.random() < 0.9}
    edges = sorted(edges | {(random.choice(nodes), random.choice(nodes)) for _ in range(random.randint(1, 3))})

    def some(share):
        return [var for var in "xy" if random.random() < share]

    return {
        "nodes": list(nodes),
        "edges": edges,
        "exits": [size if random.random() < 0.8 else 2, *([3] if random.random() < 0.2 else [])],
        "defs": {node: some(0.8 if node == 1 else 0.3) for node in nodes},
        "node_uses": {node: some(0.4) for node in nodes},
        "edge_uses": {edge: some(0.2) for edge in edges},
    }


def covered_by_complete_paths(graph):
    """Walks every path, but none that arrives in the same state as a shorter one."""

    def arrive(node, last, covered):
        covered |= {(var, last[var], node, None) for var in graph["node_uses"][node] if var in last}
        return node, tuple(sorted((last | dict.fromkeys(graph["defs"][node], node)).items())), covered

    waiting, seen = [arrive(1, {}, frozenset())], set()
    while waiting:
        if (state := waiting.pop()) not in seen:
            seen.add(state)
            node, last, covered = state[0], dict(state[1]), state[2]
            for edge in (edge for edge in graph["edges"] if edge[0] == node):
                on_edge = {(var, last[var], *edge) for var in graph["edge_uses"][edge] if var in last}
                waiting.append(arrive(edge[1], last, covered | on_edge))
    return {covered for node, _, covered in seen if node in graph["exits"]}


def test_random_graphs_against_brute_force():
    for seed in range(300):
        graph = random_graph(random := Random(seed))
        found, paths = subsumption_of(dflearn.graph(graph)), covered_by_complete_paths(graph)
        pairs = [pair for pair in found.implies if not pair.shadowed]
        for pair in pairs:
            through = [covered for covered in paths if pair.key[:4] in covered]
            expected = frozenset.intersection(*through) - {pair.key[:4]} if through else set()
            assert {other.key[:4] for other in found.implies[pair]} == expected, f"{pair} with seed {seed}"
        among = random.sample(pairs, min(len(pairs), 7))
        spanning = found.spanning(among)
        assert set(spanning) <= set(among) <= spanned(found, spanning)
        assert spanning == found.spanning(reversed(among))
        fewer = combinations(among, len(spanning) - 1) if spanning else ()
        assert not any(set(among) <= spanned(found, chosen) for chosen in fewer)
        assert_reduction_is_least(found)


def spanned(found, chosen):
    return set(chosen).union(*(found.implies[pair] for pair in chosen))


def assert_reduction_is_least(found):
    def implies(upper, lower):
        return upper is not lower and lower[0] in found.implies[upper[0]]

    classes = found.classes
    assert all(set(pairs) <= spanned(found, [pair]) for pairs in classes for pair in pairs)
    assert set(found.reduction) == {
        (upper, lower)
        for upper, lower in product(classes, classes)
        if implies(upper, lower) and not any(implies(upper, mid) and implies(mid, lower) for mid in classes)
    }


def assert_sound(program, tests, turn):
    """Every array mode and scope is tried. The levels and the presets take turns."""
    for index, (arrays, scope) in enumerate(CHOICES):
        preset, level = ["lecture", "ammann-offutt"][turn // 2 % 2], ["block", "line"][(index + turn) % 2]
        variant = program.using(preset, level=level, arrays=arrays, scope=scope)
        implies = {p.key: {q.key for q in others} for p, others in subsumption_of(variant).implies.items()}
        for pair, others in implies.items():
            assert all(implies[other] - {pair} <= others for other in others)
        for trace in map(variant.subject.runner.run, tests):
            for pair in () if trace.fault else trace.pairs:
                assert implies.get(pair, set()) <= trace.pairs, f"{pair}, {trace.test}, {variant.subject.conventions}"


@pytest.mark.parametrize("seed", range(4, 9))
def test_runs_of_generated_programs(seed):
    generated = generate(seed, calls=seed % 4 > 0)
    assert_sound(dflearn.parse(generated.source), [" ".join(map(str, values)) for values in generated.inputs], seed)


@pytest.mark.parametrize("name", dflearn.examples())
def test_runs_of_examples(name):
    program = dflearn.example(name)
    assert_sound(program, program.subject.sample_tests(8), len(name))


@pytest.mark.parametrize("path", PROGRAMS[::3], ids=lambda path: path.stem)
def test_runs_of_features(path):
    source = path.read_text("utf-8")
    given = dict(re.findall(r"\A// (stdin|args): (.*)", source))
    assert_sound(dflearn.parse(source), [f'{given.get("args", "")} stdin="{given.get("stdin", "")}"'], len(path.stem))


TRAPS = {
    "short circuit": "int f(int a, int b) {\n int r = a || b;\n if (a && b)\n r++;\n return a ? r : b;\n}",
    "exit in a callee": "void g(int a) { if (a) exit(1); }\nint f(int a, int b) {\n g(a);\n return b;\n}",
    "exit in a condition": "int g(int a) { if (a) exit(1); return 1; }\nint f(int a, int b) {\n int c = b;\n"
    " if (b + g(a))\n c++;\n return c;\n}",
    "exit in an expression": "int f(int a, int b) {\n a && (exit(0), 1);\n return b;\n}",
    "write in a callee": "int x;\nvoid g(int a) { if (a) x = 2; }\nint f(int a, int b) {\n x = b;\n g(a);\n"
    " if (b)\n b++;\n return x;\n}",
    "alias": "int g(int *p, int *q) {\n *p = 1;\n *q = 2;\n return *p;\n}\n"
    "int f(int a, int b) { return g(&a, a ? &a : &b); }",
    "literal": 'int f(int a, int b) {\n char s[] = "x";\n char *p = a ? s : "y";\n if (b)\n b++;\n return *p;\n}',
    "read of nothing": 'int f(int a, int b) {\n char s[] = "x";\n if (b)\n b++;\n return strncmp(s, "y", a);\n}',
    "write of nothing": 'int f(int a, int b) {\n char *end = 0;\n strtol("1", a ? &end : 0, 10);\n return !end + b;\n}',
    "empty struct": "struct s { int v; };\nint g(struct s *p) {\n struct s copy = *p;\n return 0;\n}\n"
    "int f(int a, int b) {\n struct s one;\n if (a)\n one.v = b;\n return g(&one);\n}",
    "cells": "int f(int a, int b) {\n int A[2] = {0};\n A[a] = 1;\n if (a)\n a++;\n return A[b];\n}",
}


@pytest.mark.parametrize("name", TRAPS)
def test_doubt_counts_against_an_implication(name):
    for turn in (0, 1):
        assert_sound(dflearn.parse(TRAPS[name]), ["0 0", "0 1", "1 0", "1 1"], turn)


def test_a_condition_is_sure_only_on_the_edge_that_needs_it():
    found = implications("int f(int a, int b) {\n if (a && b)\n return 1;\n return 0;\n}")
    assert found["(a, 1, (2, 3))"] == {"(b, 1, (2, 3))"}
    assert found["(a, 1, (2, 4))"] == set()
    assert found["(b, 1, (2, 4))"] == {"(a, 1, (2, 4))"}


def test_what_comes_before_a_possible_exit_is_still_implied():
    found = implications(TRAPS["exit in a callee"])
    assert (found["(b, 2, 4)"], found["(a, 2, 3)"]) == ({"(a, 2, 3)"}, set())


def test_a_pair_on_no_complete_path_implies_nothing():
    found = implications("int f(int a) {\n if (a)\n for (;;) g(a);\n return a;\n}")
    assert found["(a, 1, 3b)"] == set()


def test_a_large_function_is_refused():
    program = dflearn.parse("int f(int x) {\n" + "if (x) x++;\n" * 100 + "return x;\n}")
    with pytest.raises(DflearnError, match=f"the limit is {MOST_WORK:,}"):
        subsumption_of(program)


def test_the_picture_and_the_tables(tmp_path):
    name = '<b>&amp;"\\N'
    program = dflearn.graph(
        {"edges": [[1, 2], [1, 3], [2, 3]], "defs": {1: [name, "y"]}, "node_uses": {2: ["y"], 3: [name, "y"]}}
    )
    found = subsumption_of(program)
    figure = render.SubsumptionFigure(program.subject, found)
    groups = ElementTree.fromstring(figure.svg).findall(".//{*}g")
    boxes = [[line.text for line in g.findall("{*}text")] for g in groups if g.get("class") == "node"]
    assert sorted(boxes) == [[f"({name}, 1, 3)", "(y, 1, 3)"], ["★ (y, 1, 2)"]]
    assert sum(group.get("class") == "edge" for group in groups) == 1
    assert figure.html.startswith("<img")
    figure.save(tmp_path / "picture.png")
    assert (tmp_path / "picture.png").read_bytes().startswith(b"\x89PNG")
    assert "cover all 3 pairs" in repr(program.spanning())
    assert "<b>&" not in program.spanning()._repr_html_()
