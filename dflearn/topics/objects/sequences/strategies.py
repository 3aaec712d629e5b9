"""The strategies: what makes a sequence worth keeping, and which calls to try next."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from dflearn.topics.objects.findings import Findings
from dflearn.topics.objects.sequences.recording import PREFIX
from dflearn.topics.objects.sequences.runner import Execution, SequenceRunner


class Aim(NamedTuple):
    """To meet `goal`, extend a sequence that met one of `near` with calls that lead to `functions`, in that order.

    An empty name stands for any function.
    """

    goal: Hashable
    near: tuple[Hashable, ...]
    functions: tuple[str, ...]


class Strategy:
    """Unguided generation. It has no aims, and cannot tell which sequences are better."""

    measures = False

    def __init__(self, runner: SequenceRunner) -> None:
        """A strategy may study the runner's library first."""

    def goals(self, execution: Execution) -> set[Hashable]:
        return set()

    def aims(self, kept: Sequence[Execution], findings: Findings) -> list[Aim]:
        return []


class BranchStrategy(Strategy):
    """It aims at the other ways out of the conditions that have been reached, after one call that may change state."""

    measures = True

    def __init__(self, runner: SequenceRunner) -> None:
        functions = [it for it in runner.classes.module.functions.values() if not it.name.startswith(PREFIX)]
        self._branches = [it for function in functions for it in function.instructions() if len(it.edges) > 1]
        self._ids = {it.entry_id for it in functions} | {edge.id for it in self._branches for edge in it.edges}

    def goals(self, execution: Execution) -> set[Hashable]:
        return {*(execution.taken & self._ids)}

    def aims(self, kept: Sequence[Execution], findings: Findings) -> list[Aim]:
        taken = {edge for execution in kept for edge in execution.taken}
        return [
            Aim(edge.id, near, ("", branch.statement.function))
            for branch in self._branches
            if (near := tuple(edge.id for edge in branch.edges if edge.id in taken))
            for edge in branch.edges
            if edge.id not in taken
        ]


class DataFlowStrategy(Strategy):
    """It aims at the targets that are not covered. Its goals are covered targets, and the facts that make targets."""

    measures = True

    def goals(self, execution: Execution) -> set[Hashable]:
        return {*execution.observed.seen.covered(), *_facts(execution)}

    def aims(self, kept: Sequence[Execution], findings: Findings) -> list[Aim]:
        facts: dict[tuple[str, str], set[_Fact]] = defaultdict(set)
        for fact in (fact for execution in kept for fact in _facts(execution)):
            facts[fact.method, fact.state].add(fact)
        return [
            Aim(
                (it.state, it.def_method, it.use_method),
                tuple(sorted(facts[it.def_method, it.state] | facts[it.use_method, it.state])),
                (it.def_method, it.use_method),
            )
            for it in findings.targets
            if not it.covered
        ]


class _Fact(NamedTuple):
    """A definition at a method's exit, or a use from its entry."""

    kind: str
    method: str
    site: int
    state: str


def _facts(execution: Execution) -> Iterator[_Fact]:
    seen = execution.observed.seen
    for kind, entries in (("definition", seen.at_exit), ("use", seen.from_entry)):
        yield from (_Fact(kind, method, site, way.name) for method, site, ways in entries for way in ways if way.fields)


STRATEGIES: dict[str, type[Strategy]] = {"dataflow": DataFlowStrategy, "branch": BranchStrategy, "random": Strategy}
