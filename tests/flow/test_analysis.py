"""Analyses in both directions, against their definitions by paths, on seeded random graphs."""

from random import Random

import networkx
import pytest

import dflearn
from dflearn.flow.analysis import DataflowAnalysis
from dflearn.flow.worklist import solve


def random_graph(seed):
    random = Random(seed)
    edges = [(n, n + 1) for n in range(1, 8)] + [(random.randint(1, 7), random.randint(1, 8)) for _ in range(5)]
    defs, uses = ({node: ["x"] for node in random.sample(range(1, 9), 3)} for _ in range(2))
    program = dflearn.graph({"edges": edges, "defs": defs, "node_uses": uses})
    return program.subject.flow.entry, networkx.DiGraph(edges), defs, uses


@pytest.mark.parametrize("seed", range(30))
def test_live_variables_go_backwards(seed):
    graph, plain, defs, uses = random_graph(seed)

    def before(node, live):
        return node.id in uses or (live and node.id not in defs)

    live_after = solve(DataflowAnalysis(False, False, False, bool.__or__, before).on(graph))
    clear = networkx.DiGraph(plain)
    clear.remove_edges_from(list(plain.out_edges(defs)))
    for node in graph.nodes:
        reached = (networkx.has_path(clear, successor, use) for successor in plain[node.id] for use in uses)
        assert live_after[node] == any(reached)


@pytest.mark.parametrize("seed", range(30))
def test_dominators_meet_by_intersection(seed):
    graph, plain, _, _ = random_graph(seed)
    analysis = DataflowAnalysis(True, frozenset(), frozenset(plain), frozenset.intersection, lambda n, s: s | {n.id})
    for node, dominators in solve(analysis.on(graph)).items():
        paths = [set(path) for path in networkx.all_simple_paths(plain, 1, node.id)] or [{1}]
        assert dominators == set.intersection(*paths) - {node.id}
