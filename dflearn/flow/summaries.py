"""A node's instructions to its summary: what it generates and kills, and what reaches each use in it."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from dflearn.flow.graph import Edge, Node, Occurrence
from dflearn.flow.reaching import Definitions, Summary, Transfer, Use
from dflearn.ir.analysis.accesses import Access, Accesses, Location
from dflearn.ir.analysis.blocks import Blocks
from dflearn.ir.code import Function, Instruction, Statement


class Reach(NamedTuple):
    """Which definitions of one location reach a point in a node.

    They are those on entry to the node if it is `exposed`, the node's `own`, and those that calls `brought`.
    """

    exposed: bool = True
    own: frozenset[int] = frozenset()
    brought: frozenset[int] = frozenset()

    def join(self, other: "Reach") -> "Reach":
        return Reach(self.exposed or other.exposed, self.own | other.own, self.brought | other.brought)


State = dict[Location, Reach]
UNTOUCHED = Reach()


class Summariser:
    def __init__(self, functions: list[Function], blocks: Blocks, accesses: Accesses, by_statement: bool) -> None:
        self._blocks = blocks
        self._accesses = accesses
        self._by_statement = by_statement
        self.definitions = Definitions()
        self.number: dict[Access, int] = {}
        self._statements: list[Statement | None] = []
        self.on_entry = {function.name: self._number(function) for function in functions}

    def _number(self, function: Function) -> int:
        """Number the function's definitions, and give the set of those that precede it."""
        entry, on_entry = self._blocks.graphs[function.name].entry, 0
        for access in self._accesses.on_entry[function.name]:
            on_entry |= 1 << self.add(access, entry, None)
        for statement in function.statements:
            for instruction in statement.instructions:
                for access in self._accesses.of[instruction]:
                    if not access.is_use:
                        self.add(access, self._blocks.node_of[statement], statement)
        return on_entry

    def add(self, access: Access, node: Node, statement: Statement | None) -> int:
        self.number[access] = self.definitions.add(_occurrence(access, node), access.location)
        self._statements.append(statement)
        return self.number[access]

    def summary(self, node: Node, on_step: Callable[[Instruction, State], None] | None = None) -> Summary:
        """`on_step` may change the state after each instruction, to let in what a callee does."""
        summary = Summary()
        leaving: dict[Edge | None, State] = {}
        states: dict[Instruction, State] = {node.statements[0].instructions[0]: {}}
        for statement in node.statements:
            for instruction in statement.instructions:
                if (state := states.pop(instruction, None)) is None:
                    continue
                summary.uses += self._apply(self._accesses.of[instruction], state, node, statement)
                if on_step:
                    on_step(instruction, state)
                for index, transition in enumerate(instruction.edges, 1):
                    handed = state if index == len(instruction.edges) else dict(state)
                    edge = self._blocks.edge_of.get(transition.id)
                    if edge or transition.target is None:
                        leaving[edge] = _joined(leaving.get(edge), handed)
                    else:
                        states[transition.target] = _joined(states.get(transition.target), handed)
        summary.along = {edge: self.transfer(leaving[edge]) for edge in node.edges if edge in leaving}
        summary.at_exit = self.transfer(leaving[None]) if None in leaving else None
        return summary

    def transfer(self, state: State) -> Transfer:
        gen = kill = 0
        for location, reach in state.items():
            for number in reach.own | reach.brought:
                gen |= 1 << number
            if not reach.exposed:
                kill |= self.definitions.of[location]
        return Transfer(gen, kill)

    def _apply(self, accesses: Iterable[Access], state: State, node: Node, statement: Statement) -> Iterator[Use]:
        for access in accesses:
            reach = state.get(access.location, UNTOUCHED)
            if access.is_use:
                local = reach.own
                if self._by_statement:
                    local = frozenset(number for number in local if self._statements[number] is statement)
                inner = (reach.own - local) | reach.brought
                edges = node.edges if access.kind == "p" else ()
                yield Use(_occurrence(access, node), access.location, reach.exposed, tuple(inner), tuple(local), edges)
            else:
                made = Reach(False, frozenset([self.number[access]]))
                state[access.location] = made if access.certain else reach.join(made)


def _occurrence(access: Access, node: Node) -> Occurrence:
    return Occurrence(access.location.name, access.kind, node, access.site.span, access.certain, access.site.id)


def _joined(first: State | None, second: State) -> State:
    if first is None:
        return second
    for location in first.keys() | second.keys():
        one, other = first.get(location, UNTOUCHED), second.get(location, UNTOUCHED)
        first[location] = one if one is other else one.join(other)
    return first
