"""Pairs, paths and tours on random graphs, against the textbook's definitions applied by enumeration."""

from itertools import pairwise
from random import Random

import pytest

import dflearn
from dflearn.coverage.criteria import Criterion

VARIABLES = "xy"
SEEDS = range(60)


class Graph:
    """Any edges at all, loops on one node too. A path of 1, 2, 3 ... always leads to the exit."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.nodes = list(range(1, random.randint(3, 7)))
        extra = [(random.choice(self.nodes), random.choice(self.nodes)) for _ in range(random.randint(1, 6))]
        self.edges = sorted({*pairwise(self.nodes), *extra})
        self.defs, self.uses, self.edge_uses = (
            {place: [var for var in VARIABLES if random.random() < 0.35] for place in places}
            for places in (self.nodes, self.nodes, self.edges)
        )

    def program(self, convention="ammann-offutt"):
        sets = {"defs": self.defs, "node_uses": self.uses, "edge_uses": self.edge_uses}
        return dflearn.graph({"edges": self.edges, "exits": self.nodes[-1:], **sets}, convention=convention)

    def walks(self):
        """Every path whose nodes, but for the last two, are all different."""
        found = [(node,) for node in self.nodes]
        for path in found:
            if len(set(path[:-1])) == len(path) - 1:
                found += [(*path, target) for source, target in self.edges if source == path[-1]]
        return found

    def carried(self, path):
        """The pairs that this path is a def-clear path of, from its first node to its end."""
        for var in self.defs[path[0]]:
            if len(path) > 1 and not any(var in self.defs[node] for node in path[1:-1]):
                if var in self.uses[path[-1]]:
                    yield var, path[0], path[-1], None
                if var in self.edge_uses[path[-2:]]:
                    yield var, path[0], *path[-2:]

    def test_path(self):
        path = [1]
        while path[-1] != self.nodes[-1] or (len(path) < 25 and self.random.random() < 0.6):
            onward = [target for source, target in self.edges if source == path[-1]]
            if not onward:
                break
            path.append(self.random.choice(onward) if len(path) < 25 else path[-1] + 1)
        return tuple(path)


def is_simple(path):
    return len(set(path[:-1])) == len(path[:-1]) and len(set(path[1:])) == len(path[1:])


def stretches(path):
    return [path[start:end] for start in range(len(path)) for end in range(start + 1, len(path) + 1)]


def tours_with_sidetrips(test, path):
    """Ammann and Offutt: every edge of the path is in the test, in the same order."""
    remaining = iter(pairwise(test))
    return path[0] in test and all(edge in remaining for edge in pairwise(path))


@pytest.mark.parametrize("seed", SEEDS)
def test_pairs(seed):
    graph = Graph(seed)
    expected = {pair for path in graph.walks() for pair in graph.carried(path)}
    assert {pair.key[:4] for pair in graph.program().pairs()} == expected
    assert {pair.key[:4] for pair in graph.program("lecture").pairs() if not pair.shadowed} == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_du_paths(seed):
    graph = Graph(seed)
    carrying = [(pair, path) for path in graph.walks() for pair in graph.carried(path)]
    simple = {(pair[0], path) for pair, path in carrying if is_simple(path)}
    loop_free = {(pair[0], path) for pair, path in carrying if pair[3] and len(set(path[:-1])) == len(path) - 1}
    for convention, expected in [("ammann-offutt", simple), ("rapps-weyuker", simple | loop_free)]:
        assert sorted((path.var, tuple(path.ids)) for path in graph.program(convention).du_paths()) == sorted(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_prime_paths(seed):
    graph = Graph(seed)
    simple = set(filter(is_simple, graph.walks()))
    expected = simple - {part for path in simple for part in stretches(path) if part != path}
    assert sorted(tuple(path.ids) for path in graph.program().prime_paths()) == sorted(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_def_clear_verdicts(seed):
    graph = Graph(seed)
    program = graph.program()
    for path in graph.walks()[:80]:
        for var in graph.defs[path[0]]:
            killers = [node for node in path[1:-1] if var in graph.defs[node]]
            verdict = program.check_path(var, path)
            assert (bool(verdict), verdict.killer) == (not killers, killers[0] if killers else None)


@pytest.mark.parametrize("seed", SEEDS)
def test_what_a_test_path_covers(seed):
    graph = Graph(seed)
    subject = graph.program().subject
    for test in (graph.test_path() for _ in range(4)):
        text, parts = "-".join(map(str, test)), stretches(test)
        exercised = {pair for part in parts for pair in graph.carried(part)}
        assert {goal.pair.key[:4] for goal in subject.analyser().cover([text]).met} == exercised
        for criterion in ("edge-pair", "prime-path", "all-du-paths"):
            direct, loose = (
                subject.analyser(Criterion(criterion, sidetrips)).cover([text]) for sidetrips in (False, True)
            )
            assert direct.met == {goal for goal in direct.goals if tuple(goal.path.ids) in parts}
            for goal in loose.goals:
                path, wanted = goal.path.ids, {pair.key[:4] for pair in goal.path.pairs}
                clear = [part for part in parts if wanted & set(graph.carried(part))] if wanted else [test]
                assert (goal in loose.met) == any(tours_with_sidetrips(part, path) for part in clear), (text, goal)


@pytest.mark.parametrize("seed", SEEDS)
def test_direct_tours_of_pairs(seed):
    graph = Graph(seed)
    program = graph.program()
    du_paths = [(pair, path) for path in graph.walks() if is_simple(path) for pair in graph.carried(path)]
    for test in (graph.test_path() for _ in range(4)):
        parts = stretches(test)
        exercised = {pair for part in parts for pair in graph.carried(part)}
        expected = exercised - {pair for pair, _ in du_paths} | {pair for pair, path in du_paths if path in parts}
        report = program.cover(["-".join(map(str, test))], direct=True, budget=0)
        assert {goal.pair.key[:4] for goal in report.met} == expected
        by_definition = program.cover(report.tests, "all-defs", direct=True, budget=0)
        assert {goal.pairs[0].key[:2] for goal in by_definition.met} == {pair[:2] for pair in expected}
    assert program.generate(direct=True).adequate


def test_the_books_minimal_set_by_direct_tours(shared):
    tests = "1-2-8 1-2-3-5-7-2-8 1-2-3-5-6-7-2-8 1-2-3-4-3-5-7-2-8 1-2-3-4-3-4-3-5-6-7-2-8 1-2-3-4-3-5-7-2-3-5-6-7-2-8"
    graph = dflearn.load(shared / "cases/published/ao_ex723_graphI.json")
    assert set(graph.minimise(tests.split(), direct=True).tests) == set(tests.split()[::2])
