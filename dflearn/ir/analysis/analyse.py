"""The way from a module to its data flow, one step after the other."""

from dataclasses import dataclass
from functools import cached_property

from dflearn.flow import reaching
from dflearn.flow.conventions import Conventions
from dflearn.flow.data_flow import DataFlow
from dflearn.flow.graph import Node
from dflearn.flow.summaries import Summariser
from dflearn.flow.worklist import solve
from dflearn.ir.analysis.accesses import Accesses
from dflearn.ir.analysis.across_calls import AcrossCalls
from dflearn.ir.analysis.blocks import Blocks
from dflearn.ir.analysis.call_graph import CallGraph
from dflearn.ir.analysis.effects import MemoryEffects
from dflearn.ir.analysis.points_to import PointsTo
from dflearn.ir.code import Call, Enter, Module


@dataclass(frozen=True, eq=False)
class ModuleAnalysis:
    """A program's data flow, with the steps behind it that a run needs as well."""

    module: Module
    calls: CallGraph
    blocks: Blocks
    points_to: PointsTo
    touches: MemoryEffects
    accesses: Accesses
    flow: DataFlow

    @cached_property
    def node_of_site(self) -> dict[int, Node]:
        """The node of each site that is a definition or a use."""
        nodes: dict[int, Node] = {}
        for instruction, touches in self.touches.own.items():
            sites = [touch.site for touch in touches]
            if isinstance(instruction, Call):
                sites += [instruction.use, instruction.definition]
            elif isinstance(instruction, Enter):
                sites += [instruction.site, *instruction.parameters.values()]
            nodes |= {site.id: self.blocks.node_of[instruction.statement] for site in sites}
        return nodes


def analyse(module: Module, conventions: Conventions, entry: str | None = None) -> ModuleAnalysis:
    """Each step is a file of its own. The last, `DataFlow.of`, pairs the uses with the definitions in `live`."""
    calls = CallGraph(module, entry)
    blocks = Blocks(module.source, calls.functions, conventions)
    points_to = PointsTo(module, calls)
    touches = MemoryEffects(calls, points_to)
    accesses = Accesses(calls, points_to, touches, conventions)
    summariser = Summariser(calls.functions, blocks, accesses, by_statement=conventions.level == "line")
    # `live` has the definitions that reach the top of each node, and `on_entry` those that precede each function.
    if conventions.scope == "program":
        solved = AcrossCalls(calls, blocks, points_to, touches, accesses, summariser)
        summaries, on_entry, live = solved.summaries, solved.on_entry, solved.live
    else:
        summaries = {node: summariser.summary(node) for graph in blocks.graphs.values() for node in graph.nodes}
        on_entry, live = summariser.on_entry, {}
        for name, graph in blocks.graphs.items():
            live |= solve(reaching.problem(graph, summaries, on_entry[name]))
    flow = DataFlow.of(conventions, blocks.graphs, summariser.definitions, summaries, on_entry, live)
    return ModuleAnalysis(module, calls, blocks, points_to, touches, accesses, flow)
