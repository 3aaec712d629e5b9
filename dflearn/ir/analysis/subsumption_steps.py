"""For subsumption, what each instruction of a node is sure to read, may write, and can lead to."""

from collections.abc import Iterator

from dflearn.flow.graph import Access, Node
from dflearn.flow.subsumption_paths import SureStep
from dflearn.ir.analysis.analyse import ModuleAnalysis
from dflearn.ir.analysis.regions import Kind, Region
from dflearn.ir.code import Call, Enter, Instruction, LibraryCall
from dflearn.ir.types import Scalar
from dflearn.ir.values import Address, Convert


class ProgramSteps:
    def __init__(self, analysis: ModuleAnalysis) -> None:
        self._analysis = analysis
        self._conventions = analysis.flow.conventions
        self._may_exit = analysis.calls.leading_to(lambda call: call.function.exits)

    def of(self, node: Node) -> list[SureStep]:
        analysis = self._analysis
        instructions: list[Instruction] = [step.code for step in node.steps]
        position = {instruction: index for index, instruction in enumerate(instructions)}
        return [
            SureStep(
                tuple(self._accesses(node, instruction)),
                tuple(analysis.blocks.edge_of.get(t.id) or position[t.target] for t in instruction.edges if t.target),
                self._ends(instruction),
                self._conventions.level == "line" and instruction is instruction.statement.instructions[0],
            )
            for instruction in instructions
        ]

    def _ends(self, instruction: Instruction) -> bool:
        if isinstance(instruction, Call):
            return not self._may_exit.isdisjoint(self._analysis.points_to.called(instruction))
        return not any(transition.target for transition in instruction.edges)

    def _accesses(self, node: Node, instruction: Instruction) -> Iterator[Access]:
        accesses = self._analysis.accesses
        read = self._surely_read(instruction)
        for access in accesses.of[instruction]:
            if not access.is_use:
                yield access._replace(certain=self._surely_defines(node, instruction, access))
            elif access.certain and access.site in read:
                yield access
        if isinstance(instruction, Call):
            yield from (Access(it.name, "def", node, it, certain=False) for it in accesses.through_call(instruction)[1])

    def _surely_read(self, instruction: Instruction) -> set[int]:
        """The sites that read one known location. The library may read nothing, and a struct may hold no values."""
        analysis = self._analysis
        loads = {load.site for load in instruction.reads() if isinstance(load.type, Scalar)}
        found = set()
        for site, targets, type, _ in analysis.effects.own[instruction]:
            named = analysis.points_to.origins(targets) if self._conventions.scope == "program" else targets
            is_one = len({target.region for target in named}) == 1 == len(analysis.accesses.locations(targets, type))
            if site in loads and is_one:
                found.add(site.id)
        return found

    def _surely_defines(self, node: Node, instruction: Instruction, access: Access) -> bool:
        region: Region = access.location.region
        recursive = self._analysis.calls.recursive
        if access.kind != "def" or not access.certain:
            return False
        if not region.is_private and region.kind in (Kind.LOCAL, Kind.ANY_ACTIVATION) and region.function in recursive:
            return False
        if isinstance(instruction, Enter) and self._conventions.scope == "program" and node.function in recursive:
            # Only the outermost activation's header stands for the first values of the globals.
            return region.is_private
        for argument, effect in instruction.definitions.items() if isinstance(instruction, LibraryCall) else ():
            if effect.site.id == access.site:
                # The library lets some pointers be null, and then writes nothing.
                assert isinstance(instruction, LibraryCall)
                pointer = instruction.arguments[argument]
                return isinstance(pointer.operand if isinstance(pointer, Convert) else pointer, Address)
        return True
