"""A query, read for one program: its automaton, what its filters select, and its goals."""

import re
from dataclasses import dataclass
from functools import cached_property

from dflearn import limits
from dflearn.coverage import pairing
from dflearn.coverage.criteria import numbered
from dflearn.coverage.goals import PatternGoal
from dflearn.coverage.monitors import Monitors
from dflearn.coverage.patterns import EMPTY, Pattern, chain
from dflearn.errors import DflearnError
from dflearn.flow.span import Span
from dflearn.fql import syntax
from dflearn.fql.decisions import Decisions
from dflearn.fql.filters import Filters, Selection, canonical
from dflearn.fql.goals import GoalMaker
from dflearn.fql.parser import parse
from dflearn.fql.predicates import Predicates
from dflearn.fql.semantics import Semantics
from dflearn.ir.analysis.analyse import ModuleAnalysis
from dflearn.ir.analysis.automaton import Automaton
from dflearn.languages.language import Language
from dflearn.runtime.trace import Runner
from dflearn.source import Source, SourceError

_ONE_EDGE = (
    "'passing' must match the whole run, and {0} matches one edge. "
    "Write ID* . {0} . ID* for runs that take such an edge, or ({0})* for runs that take no other."
)


class BadQuery(SourceError):
    """A fault in a query. Its `span` is in the query's text."""

    def __str__(self) -> str:
        return f"In the query, {super().__str__()}"


@dataclass(frozen=True)
class Filter:
    """A filter as it is written at `span` in the query, and what it selects. `is_part` if it is within another."""

    text: str
    span: Span
    selection: Selection
    is_part: bool


class Query:
    """`source` is the query's own text. `notes` say what its writer may not have meant."""

    def __init__(self, analysis: ModuleAnalysis, text: str, language: Language) -> None:
        self._language = language
        self.source = Source(re.sub("\r\n?", "\n", text))
        self._analysis = analysis
        try:
            if len(text) > limits.QUERY_CHARACTERS:
                cause = f"The query is longer than the limit of {limits.QUERY_CHARACTERS:,} characters."
                raise SourceError(cause, Span(0, len(self.source.text), 1, 1))
            self._read(parse(self.source.text))
        except SourceError as error:
            located = BadQuery(error.cause, error.span)
            located.source = self.source
            raise located from None

    def _read(self, tree: syntax.Tree) -> None:
        analysis = self._analysis
        if tree.entry and tree.entry.text != analysis.calls.entry.name:
            cause = f"The property's tests start in {tree.entry.text}, but this program's start in"
            raise SourceError(f"{cause} {analysis.calls.entry.name}.", tree.entry.span)
        named = set(map(canonical, tree.atoms))
        self.automaton = Automaton(analysis, blocks="BASICBLOCKENTRY" in named, decisions="DECISIONEDGE" in named)
        decisions, predicates = (
            Decisions(self.automaton),
            Predicates(self.automaton, self._language.predicates(analysis.module, self.source), tree.predicates),
        )
        self._filters = filters = Filters(self.automaton, decisions)
        basis = self.source, self.automaton, decisions, filters, predicates
        semantics = Semantics(*basis, filters.select(tree.scope) if tree.scope else None)
        found = semantics.goals(tree.cover.body)
        notes = semantics.notes
        self.passing: Pattern | None = None
        if clause := tree.passing:
            before = semantics.anything if clause.to_the_end and not clause.from_the_start else EMPTY
            after = semantics.anything if clause.from_the_start and not clause.to_the_end else EMPTY
            self.passing = chain(before, (unscoped := Semantics(*basis, None)).monitor(clause.body), after)
            notes += unscoped.notes
            if syntax.is_filter(clause.body) and not clause.from_the_start and not clause.to_the_end:
                notes.append(_ONE_EDGE.format(self.source.excerpt(clause.body.span)))
        predicates.check()
        self.goals = tuple(numbered(map(GoalMaker(self.automaton, tree.cover, self.passing).goal, found)))
        singles = [goal for goal in pairing.singles(self.goals) if isinstance(goal, PatternGoal)]
        probes = predicates.probes([*(goal.pattern for goal in singles), self.passing or EMPTY])
        try:
            self.monitors = Monitors(probes, singles, self.passing)
        except DflearnError as error:
            raise SourceError(str(error), tree.cover.body.span.to((tree.passing or tree.cover).body.span)) from None
        self.predicate_notes = predicates.notes
        self.notes = (*self._emptiness(), *notes, *predicates.notes)

    @cached_property
    def runner(self) -> Runner:
        """Its runs report what the monitors need."""
        return Runner(self._analysis, self.monitors.probes)

    @cached_property
    def filters(self) -> tuple[Filter, ...]:
        """In the order in which they are written, each whole before its parts."""
        selected = self._filters.selected
        inner = {operand for node in selected if isinstance(node, syntax.Operation) for operand in node.operands}
        written = sorted(selected, key=lambda node: (node.span.start, -node.span.end))
        return tuple(Filter(self.source.excerpt(it.span), it.span, selected[it], it in inner) for it in written)

    def _emptiness(self) -> list[str]:
        """A filter that is empty because a part of it is gets no note of its own."""
        selected, notes = self._filters.selected, []
        for node, selection in selected.items():
            operands = node.operands if isinstance(node, syntax.Operation) else ()
            if not selection.steps and all(selected[operand].steps for operand in operands):
                what = "no edge" if selection.places else "nothing"
                notes.append(f"{self.source.excerpt(node.span)} selects {what}{self._filters.why_empty(node)}.")
        return list(dict.fromkeys(notes)) if notes or self.goals else ["The query has no goals."]
