"""The thing under test, a program or a bare graph, with all that can be computed about it and no display."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from dflearn import limits
from dflearn.coverage.criteria import OF_PAIRS, TOURED, Criterion, criterion_named, goals_of
from dflearn.coverage.goals import Goal
from dflearn.coverage.measure import Coverage, Measured, Meter
from dflearn.errors import DflearnError
from dflearn.feasibility.verdict_cache import Assumptions, VerdictCache
from dflearn.flow.anomalies import Anomaly, in_a_bare_graph
from dflearn.flow.conventions import Conventions
from dflearn.flow.graph import Node
from dflearn.flow.subsumption import Subsumption
from dflearn.fql.parser import is_query
from dflearn.ir.analysis.analyse import ModuleAnalysis, analyse
from dflearn.ir.analysis.anomalies import in_a_program
from dflearn.languages.c.lowering.module import lower
from dflearn.languages.c.parsing.parser import parse
from dflearn.languages.graph.description import FUNCTION, BareGraph
from dflearn.runtime.given import misfit
from dflearn.runtime.sampling import SAMPLE_STEPS, Sampler
from dflearn.runtime.snapshot import Snapshot, snapshot
from dflearn.runtime.trace import Listener, Move, Runner, Trace
from dflearn.runtime.walks import Walker
from dflearn.source import Source

if TYPE_CHECKING:
    from dflearn.fql.query import Query

_QUERIES_KEPT = 8


@contextmanager
def _no_cycle_collection() -> Iterator[None]:
    """An analysis makes many objects and keeps them all. Searching them for garbage would take a third of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass(frozen=True, eq=False)
class Run:
    """A trace, with the nodes that the run went through in order. A call does not end a block."""

    trace: Trace
    nodes: tuple[Node, ...] = field(repr=False)

    @property
    def path(self) -> list[int]:
        return [node.id for node in self.nodes]


class Subject:
    """`analysis` and `source` are None for a graph with no program. `entry` names the function that tests call."""

    def __init__(
        self,
        basis: ModuleAnalysis | BareGraph,
        conventions: Conventions,
        chosen_entry: str | None = None,
        assumptions: Assumptions | None = None,
    ) -> None:
        self._basis = basis
        self.conventions = conventions
        self.chosen_entry = chosen_entry
        self.analysis = basis if isinstance(basis, ModuleAnalysis) else None
        self.flow = basis.flow if isinstance(basis, ModuleAnalysis) else basis.data_flow(conventions)
        self.source = self.analysis.module.source if self.analysis else None
        self.path = basis.module.source.path if isinstance(basis, ModuleAnalysis) else basis.path
        self.entry = self.analysis.calls.entry.name if self.analysis else FUNCTION
        self.assumptions = assumptions or Assumptions()
        self._judges: dict[Criterion, VerdictCache] = {}
        self._queries: dict[str, Query] = {}
        self._precondition = None
        if self.assumptions.precondition.strip():
            from dflearn.languages.c.precondition import Precondition

            if not isinstance(self.runner, Runner):
                raise DflearnError("A graph with no program has no inputs, so it cannot have a precondition.")
            self._precondition = Precondition(self.assumptions.precondition, self.runner.executable)

    @classmethod
    def of_text(
        cls, text: str, conventions: Conventions, function: str | None = None, path: Path | None = None
    ) -> "Subject":
        source = Source.pasted(text, path)
        with _no_cycle_collection():
            return cls(analyse(lower(source, parse(source)), conventions, function), conventions, function)

    def under(self, conventions: Conventions, function: str | None = None) -> "Subject":
        """The same code under other conventions, or with another entry. Goals change, so declarations lapse."""
        same_entry = function in (None, self.entry)
        function = function or self.chosen_entry
        basis = analyse(self.analysis.module, conventions, function) if self.analysis else self._basis
        return Subject(basis, conventions, function, Assumptions(self.assumptions.precondition * same_entry))

    def assuming(self, assumptions: Assumptions) -> "Subject":
        return Subject(self._basis, self.conventions, self.chosen_entry, assumptions)

    @property
    def left_out(self) -> list[str]:
        """The functions that the entry never calls, and that are therefore not analysed."""
        return [
            name for name in (self.analysis.module.functions if self.analysis else ()) if name not in self.flow.graphs
        ]

    @cached_property
    def runner(self) -> Runner | Walker:
        return Runner(self.analysis) if self.analysis else Walker(self.flow)

    def prepare(self) -> None:
        """Translate the functions now, so that they do not delay the first run."""
        if isinstance(self.runner, Runner):
            for function in self.runner.executable.analysis.calls.functions:
                self.runner.executable.translation(function)

    @property
    def input_names(self) -> tuple[str, ...]:
        """What a test may call its values."""
        return self.runner.executable.interface.names if isinstance(self.runner, Runner) else ()

    @property
    def input_blanks(self) -> tuple[str, ...]:
        return self.runner.executable.interface.blanks if isinstance(self.runner, Runner) else ()

    @cached_property
    def anomalies(self) -> tuple[Anomaly, ...]:
        plain = replace(self.conventions, scope="function", arrays="whole")
        analysis = self.analysis if plain == self.conventions else self.under(plain).analysis
        return in_a_program(analysis) if analysis else in_a_bare_graph(self.flow, self.flow.graphs[FUNCTION])

    def run(self, test: str, steps: int = limits.STEPS) -> Run:
        self.admit(test)
        nodes: list[Node] = []

        def moved(move: Move) -> None:
            if move.node:
                nodes.append(move.node)

        return Run(self.runner.run(test, steps, Listener(moved)), tuple(nodes))

    def sample_tests(self, count: int, seed: int = 0) -> list[str]:
        """Small tests that differ in what they cover and, where that can be had, finish without a fault."""
        traces = (
            self.runner.run(test, SAMPLE_STEPS) for test in dict.fromkeys(islice(self._samples(seed), 20 * count + 20))
        )
        different: dict[object, Trace] = {}
        for trace in traces:
            different.setdefault((trace.edges, trace.pairs, trace.fault is None), trace)
        return [trace.test for trace in sorted(different.values(), key=lambda trace: bool(trace.fault))[:count]]

    def _samples(self, seed: int) -> Iterator[str]:
        if not isinstance(self.runner, Runner):
            return self.runner.samples(seed)
        tests = Sampler(self.runner, seed).tests()
        return filter(self._precondition.admits, islice(tests, limits.TESTS)) if self._precondition else tests

    def snapshot(self, test: str, step: int) -> Snapshot:
        """The state after `step` statements. A bare graph has none: step through it with `run(test, step)`."""
        if not isinstance(self.runner, Runner):
            raise DflearnError("A graph with no program has no values to show.")
        return snapshot(self.runner, test, step)

    @cached_property
    def subsumption(self) -> Subsumption:
        return Subsumption.of(self.flow, self.analysis)

    def query(self, text: str, keep: bool = True) -> "Query":
        """What a query means for this program. The last few are kept, with what is known about their goals.

        One that is needed only once, as a student's answer is, need not push those out.
        """
        from dflearn.fql.query import Query

        if self.analysis is None:
            raise DflearnError("A query speaks of source code, and this graph has none.")
        key = text.strip()
        query = self._queries.get(key) or Query(self.analysis, text)
        if not keep:
            return query
        self._queries[key] = self._queries.pop(key, query)
        for oldest in list(self._queries)[:-_QUERIES_KEPT]:
            del self._queries[oldest]
            self._judges.pop(Criterion(oldest), None)
        return query

    def judge(self, criterion: str | Criterion) -> VerdictCache:
        """The goals of a criterion or a query, and what is known about them. It is made once."""
        key = _key(criterion)
        if key not in self._judges:
            query = self.query(written) if is_query(written := _name(criterion)) else None
            runner = query.runner if query else self.runner
            meter = Meter(runner, query.goals, query.monitors) if query else Meter(runner, goals_of(self.flow, *key))
            declared, notes = self.assumptions.infeasible, query.notes if query else ()
            self._judges[key] = VerdictCache(self.flow, runner, meter, self._precondition, declared, notes)
        return self._judges[key]

    def meter(self, criterion: str | Criterion) -> Meter:
        return self.judge(criterion).meter

    def goals(self, criterion: str | Criterion = "all-uses") -> tuple[Goal, ...]:
        return self.meter(criterion).goals

    def measure(self, test: str, criterion: str | Criterion, steps: int = limits.STEPS) -> Measured:
        """It is an error for a test to contradict the assumptions."""
        judge = self.judge(criterion)
        self.admit(test)
        judge.check((run := judge.meter.measure(test, steps)).met, test)
        return run

    def cover(
        self,
        tests: Iterable[str],
        criterion: str | Criterion = "all-uses",
        steps: int = limits.STEPS,
        budget: float = 0,
    ) -> Coverage:
        """With a `budget`, the goals that the tests miss are decided."""
        judge = self.judge(criterion)
        runs = [self.measure(test, criterion, steps) for test in tests]
        judge.decide(self.coverage(runs, criterion).with_status("unknown", "infeasible"), budget)
        return self.coverage(runs, criterion)

    def coverage(self, runs: Iterable[Measured], criterion: str | Criterion = "all-uses") -> Coverage:
        """The coverage of runs that this criterion's meter has measured, with the verdicts known so far."""
        judge, (name, sidetrips, direct) = self.judge(criterion), _key(criterion)
        return Coverage(
            name,
            self.conventions,
            judge.meter.goals,
            tuple(runs),
            dict(judge.verdicts),
            sidetrips,
            direct,
            self._precondition.text if self._precondition else "",
            notes=judge.notes,
            bugs=judge.bugs,
        )

    def admit(self, test: str) -> None:
        if self._precondition and not self._precondition.admits(test):
            raise misfit(test, f"the precondition {self._precondition.text} does not hold")


def _name(criterion: str | Criterion) -> str:
    return criterion if isinstance(criterion, str) else criterion.name


def _key(criterion: str | Criterion) -> Criterion:
    """The criterion under its own name, less a way of touring that makes no difference to it."""
    name, sidetrips, direct = Criterion(criterion) if isinstance(criterion, str) else criterion
    if sidetrips and direct:
        raise DflearnError("A direct tour has no sidetrips. Choose one of the two.")
    name = name.strip() if is_query(name) else criterion_named(name)
    return Criterion(name, sidetrips and name in TOURED, direct and name in OF_PAIRS)
