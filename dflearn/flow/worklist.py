"""The one solver behind every data-flow analysis."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Generic, TypeVar

N = TypeVar("N", bound=Hashable)
V = TypeVar("V")


@dataclass(frozen=True)
class Problem(Generic[N, V]):
    """`start` has the first values on entry to some nodes, and `order` all the nodes, in the order of a round.

    `flow` takes a node and the value on entry to it, and gives each successor with what flows there. `join` merges
    two values that flow to the same node.
    """

    order: Sequence[N]
    start: Mapping[N, V]
    flow: Callable[[N, V], Iterable[tuple[N, V]]]
    join: Callable[[V, V], V]


def solve(problem: Problem[N, V]) -> dict[N, V]:
    """The value on entry to each node that something flows to."""
    values: dict[N, V] = {}
    for _ in visits(problem, values):
        pass
    return values


def visits(problem: Problem[N, V], values: dict[N, V]) -> Iterator[tuple[int, N]]:
    """Solve into `values`, giving the round and the node before each visit.

    A round visits, in order, the nodes whose value has changed. A change that flows backwards waits
    for the next round.
    """
    position = {node: index for index, node in enumerate(problem.order)}
    values.update(problem.start)
    waiting = set(problem.start)
    work = sorted((1, position[node]) for node in waiting)
    while work:
        round, index = heappop(work)
        node = problem.order[index]
        waiting.remove(node)
        yield round, node
        for successor, value in problem.flow(node, values[node]):
            if successor in values:
                value = problem.join(values[successor], value)
                if value == values[successor]:
                    continue
            values[successor] = value
            if successor not in waiting:
                waiting.add(successor)
                is_backwards = position[successor] <= index
                heappush(work, (round + 1 if is_backwards else round, position[successor]))


def reverse_postorder(roots: Iterable[N], successors: Callable[[N], Sequence[N]]) -> list[N]:
    """What the roots reach, in an order in which only the edges that close loops lead backwards."""
    finished: list[N] = []
    seen: set[N] = set()
    for root in roots:
        stack = [] if root in seen else [(root, list(successors(root)))]
        seen.add(root)
        while stack:
            node, pending = stack[-1]
            if not pending:
                finished.append(node)
                stack.pop()
            elif (successor := pending.pop()) not in seen:
                seen.add(successor)
                stack.append((successor, list(successors(successor))))
    return finished[::-1]


def components(nodes: Sequence[N], successors: Callable[[N], Sequence[N]]) -> Iterator[list[N]]:
    """The strongly connected components, sources first, by Kosaraju's two searches. `nodes` holds every successor."""
    predecessors: dict[N, list[N]] = {node: [] for node in nodes}
    for node in nodes:
        for successor in successors(node):
            predecessors[successor].append(node)
    seen: set[N] = set()
    for node in reverse_postorder(nodes, successors):
        if node not in seen:
            component = reverse_postorder([node], lambda n: [p for p in predecessors[n] if p not in seen])
            seen.update(component)
            yield component


def on_cycles(nodes: Sequence[N], successors: Callable[[N], Sequence[N]]) -> set[N]:
    """The nodes that can reach themselves."""
    cyclic = (part for part in components(nodes, successors) if len(part) > 1 or part[0] in successors(part[0]))
    return {node for part in cyclic for node in part}
