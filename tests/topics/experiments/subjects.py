"""Seeded graphs and programs that are small enough to enumerate the tests of."""

from itertools import pairwise
from random import Random

import dflearn


def graph(seed, decisions_use=False):
    """The first node is in no loop. With `decisions_use`, each edge out of a decision has a p-use."""
    random = Random(seed)
    nodes = list(range(1, random.randint(5, 8)))
    extra = [(random.choice(nodes[:-1]), random.choice(nodes[1:])) for _ in range(random.randint(1, 4))]
    edges = sorted({*pairwise(nodes), *extra})
    defs, uses, tested = ({node: [var for var in "xy" if random.random() < 0.35] for node in nodes} for _ in range(3))
    if decisions_use:
        defs[1] = ["x", "y"]
        tested = {node: found or [random.choice("xy")] for node, found in tested.items()}
    edge_uses = {edge: tested[edge[0]] for edge in edges if sum(other[0] == edge[0] for other in edges) > 1}
    return dflearn.graph({"edges": edges, "defs": defs, "node_uses": uses, "edge_uses": edge_uses})


def paths(program, longest):
    """Every test path of at most so many nodes."""
    edges, found = program.edges(), [(1,)]
    for path in found:
        found += [(*path, target) for source, target in edges if source == path[-1] and len(path) < longest]
    last = max(target for _, target in edges)
    return ["-".join(map(str, path)) for path in found if path[-1] == last]


def structured(seed, compound=True, pointers=False):
    """A function of three numbers, whose runs all finish if those are small."""
    random = Random(seed)

    def variable():
        return random.choice(["a", "b", "c", "x", *["*p"] * pointers])

    def condition():
        simple = f"{variable()} {random.choice(['<', '>', '==', '!='])} {random.choice([variable(), '1', '2'])}"
        return f"{simple} {random.choice(['&&', '||'])} {condition()}" if compound and random.random() < 0.3 else simple

    def block(depth):
        return "\n".join(statement(depth) for _ in range(random.randint(1, 2) + (depth == 0)))

    def statement(depth):
        roll = random.random() * (1 + depth) if depth < 2 else 1
        if roll < 0.45:
            otherwise = f" else {{\n{block(depth + 1)}\n}}" if random.random() < 0.5 else ""
            return f"if ({condition()}) {{\n{block(depth + 1)}\n}}{otherwise}"
        if roll < 0.7 and depth == 0:
            return f"for (i = 0; i < {random.choice('abc')} % 5; i++) {{\n{block(1)}\n}}"
        if pointers and random.random() < 0.2:
            return f"p = &{random.choice('abx')};"
        return f"{variable()} = {random.choice([variable(), '1', f'{variable()} + 1', f'3 - {variable()}'])};"

    return f"int f(int a, int b, int c) {{\nint x = 0, i{', *p = &x' * pointers};\n{block(0)}\nreturn x + a;\n}}"
