"""Where a definition can and cannot go in the graph."""

from collections import deque
from collections.abc import Collection, Sequence
from itertools import pairwise

from dflearn.flow.data_flow import DataFlow
from dflearn.flow.graph import Edge, Node
from dflearn.flow.reaching import members
from dflearn.flow.worklist import reverse_postorder
from dflearn.questions.grades import Marks


def nodes_at(flow: DataFlow, id: int) -> list[Node]:
    """There are none if a student made the number up, and at line level there can be several."""
    return [node for node in flow.nodes if node.id == id]


def edges_at(flow: DataFlow, source: int, target: int) -> list[Edge]:
    return [edge for node in nodes_at(flow, source) for edge in node.edges if edge.target.id == target]


def marks_along(flow: DataFlow, ids: Sequence[int]) -> Marks:
    nodes = (node for id in set(ids) for node in nodes_at(flow, id))
    return Marks.of(nodes, (edge for step in set(pairwise(ids)) for edge in edges_at(flow, *step)))


def ids_along(path: Collection[Node]) -> list[int]:
    """A path as a student writes it: in a key that merges the statements of a line, its nodes are one step."""
    nodes = list(path)
    return [n.id for i, n in enumerate(nodes) if not i or n.id != nodes[i - 1].id or n is nodes[i - 1]]


def definitions_at(flow: DataFlow, var: str, id: int) -> int:
    """The set of the definitions of `var` at a node."""
    made = enumerate(flow.definitions)
    return sum(1 << number for number, o in made if o.node.id == id and o.var == var and o.kind == "def")


def leading_to(flow: DataFlow, targets: Collection[Node]) -> set[Node]:
    """The targets, and every node with a path to one."""
    return set(reverse_postorder(targets, lambda node: flow.graphs[node.function].predecessors(node)))


def carrying_path(flow: DataFlow, definitions: int, target: Node) -> list[Node]:
    """A shortest path that carries one of the definitions to `target`, by breadth-first search. Empty if none."""
    queue = deque((number, [flow.definitions[number].node]) for number in members(definitions))
    seen: set[tuple[int, Node]] = set()
    while queue:
        number, path = queue.popleft()
        for edge, transfer in flow.summaries[path[-1]].along.items():
            if transfer(1 << number if len(path) > 1 else 0) >> number & 1 and (number, edge.target) not in seen:
                if edge.target is target:
                    return [*path, target]
                seen.add((number, edge.target))
                queue.append((number, [*path, edge.target]))
    return []


def kills(flow: DataFlow, node: Node, definitions: int) -> bool:
    """Whether, on some way out of the node, none of the definitions is left."""
    return any(not transfer(definitions) & definitions for transfer in flow.summaries[node].along.values())


def barriers(flow: DataFlow, definitions: int, targets: Collection[Node]) -> tuple[list[Node], list[Edge]]:
    """The nodes at which the definitions die on their way to the targets, and the edges that take them that far."""
    before = leading_to(flow, targets)
    taken = [
        edge
        for node in before
        for edge, transfer in flow.summaries[node].along.items()
        if edge.target in before and transfer(flow.reaching[node]) & definitions
    ]
    onward = (node for node in before if any(edge.target in before for edge in node.edges))
    ends = (node for node in onward if flow.reaching[node] & definitions and kills(flow, node, definitions))
    return sorted(ends, key=lambda node: node.key), taken
