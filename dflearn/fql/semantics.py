"""What a query's tree asks for: the goals of its `cover` clause, and the patterns of its monitors."""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import product
from math import prod

from dflearn import limits
from dflearn.coverage.patterns import EMPTY, Choice, Pattern, Repeat, Take, atoms, chain, choice
from dflearn.fql import path_patterns, syntax
from dflearn.fql.decisions import Decisions
from dflearn.fql.filters import Filters, Selection
from dflearn.fql.path_patterns import PathPattern
from dflearn.fql.paths import Paths
from dflearn.fql.predicates import Predicates
from dflearn.ir.analysis.automaton import Automaton
from dflearn.ir.analysis.steps import Step, clipped, in_source_order
from dflearn.source import Source, SourceError


class Semantics:
    """Every filter is read within `scope`. A monitor passes over the calls that lead out of it."""

    def __init__(
        self,
        source: Source,
        automaton: Automaton,
        decisions: Decisions,
        filters: Filters,
        predicates: Predicates,
        scope: Selection | None,
    ) -> None:
        self._source = source
        self._automaton = automaton
        self._decisions = decisions
        self._select = partial(filters.select, scope=scope)
        self._predicates = predicates
        self.notes: list[str] = []
        self.anything = Repeat(Take(automaton.all_steps))
        functions = {step.source.function for step in scope.steps} if scope else set()
        called = automaton.inside(step.callee for step in (scope.steps if scope else ()) if step.resume)
        outside = frozenset(step for step in called if step.source.function not in functions)
        self._passed_over: Pattern = Repeat(Take(outside)) if outside else EMPTY

    def goals(self, node: syntax.Node) -> list[PathPattern]:
        found = list(dict.fromkeys(self._goals(node)))
        _check_size(node, [len(found)], sum(map(_size, found)))
        return found

    def _goals(self, node: syntax.Node) -> Sequence[PathPattern]:
        match node:
            case syntax.Goals():
                return self._listed(node)
            case syntax.Operation(name="UNION" | "INTERSECT" | "SETMINUS") if not syntax.is_filter(node):
                return reduce(partial(_combined, node.name), map(self.goals, node.operands))
            case syntax.Alternatives():
                return reduce(partial(self._either, node), node.options, [])
            case syntax.Guarded():
                return [self._guarded(path, node.predicate, node.is_before) for path in self.goals(node.operand)]
            case syntax.Predicate():
                return [PathPattern(self._predicates.alone(node), f"{{{node.text}}}", f"make {node.text} hold", ())]
            case syntax.Sequence():
                return self._sequence(node)
            case syntax.Quoted():
                pattern, text = self._whole(node.monitor), clipped(self._source.excerpt(node.monitor.span))
                once = (atom.steps for atom in atoms(pattern, repeated_too=False) if isinstance(atom, Take))
                marked = sorted(frozenset().union(*once), key=in_source_order)
                return [PathPattern(pattern, f'"{text}"', f"match {text}", tuple(marked))]
            case syntax.Repetition():
                cause = 'A repetition belongs in a monitor. Put it in quotes, as in "ID*", or between -[ and ]>.'
                raise SourceError(cause, node.span)
        return [
            path_patterns.of_step(self._automaton, step)
            for step in sorted(self._select(node).steps, key=in_source_order)
        ]

    def _either(self, node: syntax.Node, found: list[PathPattern], option: syntax.Node) -> list[PathPattern]:
        found = _combined("UNION", found, self.goals(option))
        _check_size(node, [len(found)], 0)
        return found

    def _listed(self, node: syntax.Goals) -> list[PathPattern]:
        automaton, selection = self._automaton, self._select(node.filter)
        if node.kind == "DEPS":
            return self._dependencies(node, selection)
        if node.kind == "STATES":
            found = [path_patterns.of_place(place) for place in sorted(selection.places, key=in_source_order)]
        elif node.kind == "EDGES":
            found = [path_patterns.of_step(automaton, step) for step in sorted(selection.steps, key=in_source_order)]
        else:
            routes = Paths(automaton, self._decisions, selection, node.bound, node.span).found
            found = [path_patterns.of_route(automaton, route) for route in routes]
        sides = (False,) if node.kind == "STATES" else (True, False)
        _check_size(node, [len(found), *[2 ** len(sides)] * len(node.predicates)], 0)
        for predicate, is_before in product(node.predicates, sides):
            found = [self._guarded(path, predicate, is_before, wanted) for path in found for wanted in (True, False)]
        return found

    def _dependencies(self, node: syntax.Goals, selection: Selection) -> list[PathPattern]:
        found = []
        for decision, places in self._decisions.conditions.items():
            chosen = [place for place in places if not selection.steps.isdisjoint(place.steps)]
            pairs = self._decisions.independent(decision, node.span) if chosen and decision.kind != "switch" else {}
            ways = {way for options in pairs.values() for option in options for way in option}
            halves = {way: path_patterns.of_route(self._automaton, way) for way in ways}
            for place in chosen if pairs else ():
                options = tuple((halves[first], halves[second]) for first, second in pairs[place])
                description = f"show that {place.text} alone can change the decision on line {place.span.line}"
                found.append(
                    PathPattern(EMPTY, f"{place.name} decides", description, (*place.steps,), (), options, place)
                )
        return found

    def _guarded(
        self, path: PathPattern, predicate: syntax.Predicate, is_before: bool, wanted: bool = True
    ) -> PathPattern:
        def change(single: PathPattern) -> PathPattern:
            is_half = single.condition is None
            pattern = self._predicates.guarded(single.pattern, predicate, is_before, wanted) if is_half else EMPTY
            return path_patterns.guarded(
                single, pattern, predicate.text if wanted else f"!({predicate.text})", is_before
            )

        return path.changed(change)

    def _sequence(self, node: syntax.Sequence) -> list[PathPattern]:
        parts, gaps = [self.goals(part) for part in node.parts], [self._gap(gap) for gap in node.gaps]
        if sum(any(path.options is not None for path in part) for part in parts) > 1:
            raise SourceError("A sequence can have DEPS in only one of its parts.", node.span)
        count, between = prod(map(len, parts)), sum(map(_atom_count, gaps))
        each = between + sum(max(map(_size, part), default=0) for part in parts)
        halves = max((len(path.options) for part in parts for path in part if path.options), default=1)
        _check_size(node, [len(part) for part in parts], count * each * halves)
        found = parts[0] if count else []
        for gap, written, part in zip(gaps, node.gaps, parts[1:], strict=True):
            words = written if isinstance(written, str) else self._source.excerpt(written.span)
            found = [_joined(first, gap, words, second) for first in found for second in part]
        return found

    def _gap(self, gap: str | syntax.Node) -> Pattern:
        if isinstance(gap, syntax.Operation) and gap.name == "COMPLEMENT":
            self.notes.append(f"{self._source.excerpt(gap.span)} matches exactly one edge. For any number, add '*'.")
        return EMPTY if gap == "." else self.anything if isinstance(gap, str) else self._whole(gap)

    def _whole(self, node: syntax.Node) -> Pattern:
        return chain(self._passed_over, self.monitor(node))

    def monitor(self, node: syntax.Node) -> Pattern:
        found = self._monitor(node)
        _check_length(node, _atom_count(found))
        return found

    def _monitor(self, node: syntax.Node) -> Pattern:
        match node:
            case syntax.Alternatives():
                return choice(*map(self.monitor, node.options))
            case syntax.Sequence():
                rest = zip(map(self._gap, node.gaps), map(self.monitor, node.parts[1:]), strict=True)
                return chain(self.monitor(node.parts[0]), *(part for both in rest for part in both))
            case syntax.Repetition():
                return _repeated(node, self.monitor(node.operand))
            case syntax.Guarded():
                return self._predicates.guarded(self.monitor(node.operand), node.predicate, node.is_before)
            case syntax.Predicate():
                return self._predicates.alone(node)
            case syntax.Quoted():
                return self.monitor(node.monitor)
        if syntax.is_filter(node):
            steps: frozenset[Step] = self._select(node).steps
            return chain(Take(steps), self._passed_over)
        found = self.goals(node)
        if any(path.options is not None for path in found):
            raise SourceError("DEPS speaks of two runs, so it cannot be part of a monitor.", node.span)
        return chain(choice(*(path.pattern for path in found)), self._passed_over)


def _combined(operation: str, first: list[PathPattern], second: list[PathPattern]) -> list[PathPattern]:
    if operation == "UNION":
        return list(dict.fromkeys([*first, *second]))
    others = set(second)
    return [path for path in first if (path in others) == (operation == "INTERSECT")]


def _joined(first: PathPattern, gap: Pattern, words: str, second: PathPattern) -> PathPattern:
    if second.options is None:
        return first.changed(lambda single: path_patterns.joined(single, gap, words, second))
    return second.changed(lambda single: path_patterns.joined(first, gap, words, single))


def _repeated(node: syntax.Repetition, once: Pattern) -> Pattern:
    if not (size := _atom_count(once)):
        return EMPTY
    _check_length(node, size * (node.least + 1 if node.most is None else node.most))
    more: Pattern = Repeat(once) if node.most is None else EMPTY
    for _ in range(node.least, node.most or 0):
        more = Choice((EMPTY, chain(once, more)))
    return chain(*[once] * node.least, more)


def _atom_count(pattern: Pattern) -> int:
    return sum(1 for _ in atoms(pattern))


def _size(path: PathPattern) -> int:
    return _atom_count(path.options[0][0].pattern if path.options else path.pattern)


def _check_length(node: syntax.Node, length: int) -> None:
    if length > limits.PATTERN_ATOMS:
        cause = f"Written out, this monitor has {length:,} filters, and the limit is {limits.PATTERN_ATOMS:,}."
        raise SourceError(cause, node.span)


def _check_size(node: syntax.Node, factors: list[int], atom_count: int) -> None:
    if (count := prod(factors)) > limits.QUERY_GOALS:
        shown = " × ".join(f"{factor:,}" for factor in factors[:8]) + (" × …" if len(factors) > 8 else "")
        size = f"{count:,}" if count < 10**15 else f"about 10^{count.bit_length() * 3 // 10}"
        total = f"{shown} = {size}" if len(factors) > 1 else size
        cause = f"This makes {total} goals, and the limit is {limits.QUERY_GOALS:,}. Narrow it, as with 'in @FUNC(f)'."
        raise SourceError(cause, node.span)
    if atom_count > limits.QUERY_ATOMS:
        cause = f"Written out, these {count:,} goals have {atom_count:,} filters"
        raise SourceError(f"{cause}, and the limit is {limits.QUERY_ATOMS:,}.", node.span)
