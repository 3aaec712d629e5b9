"""For subsumption, what each step of a node is sure to read, may write, and can lead to."""

from collections.abc import Hashable
from typing import NamedTuple

from dflearn.flow.graph import Edge, Graph, Node


class Event(NamedTuple):
    """A use that is sure to read `location`, or anything that may write it. A p-use lies on `edges`."""

    kind: str
    location: Hashable
    sure: bool = True
    edges: tuple[Edge, ...] = ()


class NodeStep(NamedTuple):
    """One step of a node. `onward` has the steps that can follow, by index, and the edges out.

    The path can finish here if it `ends`. A c-use forms no pair with a definition since the last step that `opens`.
    """

    events: tuple[Event, ...]
    onward: tuple[int | Edge, ...]
    ends: bool
    opens: bool = False
    sites: tuple[int, ...] = ()


def plain_steps(graph: Graph, node: Node) -> list[NodeStep]:
    """Those of a node with one step, in which every access is sure to happen."""
    (step,) = node.steps
    events = tuple(Event(it.kind, it.location, edges=it.edges) for it in step.accesses)
    return [
        NodeStep(events, node.edges, node in graph.exits, sites=tuple(it.site for it in step.accesses if it.is_use))
    ]
