"""The loops of a graph, and what they can write."""

from collections.abc import Iterable
from dataclasses import dataclass

from dflearn.feasibility.symbolic.memory import Memory
from dflearn.feasibility.symbolic.state import Frame, Object
from dflearn.flow.graph import Graph, Node
from dflearn.flow.worklist import components, reverse_postorder
from dflearn.ir.analysis.analyse import ModuleAnalysis
from dflearn.ir.analysis.effects import WRITES
from dflearn.ir.analysis.regions import Region, cells
from dflearn.ir.code import Instruction


@dataclass(frozen=True, eq=False)
class Loop:
    """`body` starts with the head. Only the edges to a head lead backwards in it."""

    body: "tuple[Node | Loop, ...]"
    nodes: tuple[Node, ...]


def nested(graph: Graph) -> tuple[Node | Loop, ...]:
    order = reverse_postorder([graph.entry], lambda node: [edge.target for edge in node.edges])
    return _nested(order, None)


def _nested(order: list[Node], head: Node | None) -> tuple[Node | Loop, ...]:
    position = {node: index for index, node in enumerate(order)}

    def successors(node: Node) -> list[Node]:
        return [edge.target for edge in node.edges if edge.target in position and edge.target is not head]

    parts: list[Node | Loop] = []
    for component in components(order, successors):
        nodes = sorted(component, key=position.__getitem__)
        is_loop = len(nodes) > 1 or nodes[0] in successors(nodes[0])
        parts.append(Loop(_nested(nodes, nodes[0]), tuple(nodes)) if is_loop else nodes[0])
    return tuple(parts)


def written_by(analysis: ModuleAnalysis, instructions: Iterable[Instruction]) -> set[tuple[Region, int]]:
    """The fields that the instructions, and the functions that they call, can write."""
    found: set[tuple[Region, int]] = set()
    for instruction in instructions:
        for effect in analysis.effects.of(instruction):
            for origin in analysis.points_to.origins(effect.targets) if effect.site.role in WRITES else ():
                found.update(cell[:2] for cell in cells(origin, effect.type)[0])
    return found


def fields_of(memory: Memory, frame: Frame, written: set[tuple[Region, int]]) -> list[tuple[Object, int]]:
    """The same, in the objects that exist now. Only its own frame can write a private variable."""
    found = [(made, field) for region, field in written for made in memory.objects_of(region)]
    own = (key for key in found if not key[0].region.is_private or key[0].frame is frame)
    return sorted(own, key=lambda key: (key[0].number, key[1]))
