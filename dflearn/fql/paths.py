"""The paths that PATHS lists."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from dflearn import limits
from dflearn.coverage.patterns import Repeat, Take
from dflearn.flow.span import Span
from dflearn.fql.decisions import Decisions, Route
from dflearn.fql.filters import Selection
from dflearn.ir.analysis.automaton import Automaton
from dflearn.ir.analysis.steps import Location, Step, in_source_order
from dflearn.source import SourceError


class Paths:
    """Those that start at an initial place, and cannot grow without visiting some place more than `bound` times.

    A call is followed if the callee's first step is selected, and then returns to its own caller. Other calls are
    passed over, and so is whatever a decision computes between two of its conditions.
    """

    def __init__(
        self, automaton: Automaton, decisions: Decisions, selection: Selection, bound: int, span: Span
    ) -> None:
        self._decisions = decisions
        self._selected = selection.steps
        self._bound = bound
        self._span = span
        self._inside = cache(lambda callee: Repeat(Take(automaton.inside([callee]))))
        self._visits: Counter[Location | None] = Counter()
        self._route: list[Step | Repeat] = []
        self._size = 0
        self.found: list[Route] = []
        for start in sorted(selection.initial, key=in_source_order):
            self._visits = Counter([start])
            self._extend([(None, start)], (), start)

    def _extend(
        self, ways: list[tuple[Repeat | None, Location]], callers: tuple[Location, ...], here: Location | None
    ) -> None:
        """The path has come to `here`, and can go on from each of `ways`."""
        route, visits, is_maximal = self._route, self._visits, True
        if len(route) > limits.PATTERN_ATOMS:
            raise SourceError(f"A path is longer than the limit of {limits.PATTERN_ATOMS:,} edges.", self._span)
        for gap, step in self._selected_from(ways):
            onward, open_calls, landing = self._after(step, callers)
            reached = [landing] if step.source is here else [landing, step.source]
            if all(visits[place] < self._bound for place in reached):
                if gap and isinstance(last := route[-1], Step) and self._decisions.recurses_after(last):
                    cause = f"PATHS cannot pass over line {last.source.span.line}, where {last.source.function} calls"
                    raise SourceError(f"{cause} itself. Select the whole function, or leave that line out.", self._span)
                is_maximal, length = False, len(route)
                route += [gap, step] if gap else [step]
                visits.update(reached)
                self._extend(onward, open_calls, landing)
                visits.subtract(reached)
                del route[length:]
        if is_maximal and route:
            self.found.append(tuple(route))
            self._size += len(route)
            if len(self.found) > limits.QUERY_GOALS or self._size > limits.QUERY_ATOMS:
                cause = (
                    f"There are too many paths: the limit is {limits.QUERY_GOALS:,}, with {limits.QUERY_ATOMS:,} edges"
                )
                raise SourceError(f"{cause} in all. Narrow the filter or lower the bound.", self._span)

    def _selected_from(self, ways: list[tuple[Repeat | None, Location]]) -> Iterator[tuple[Repeat | None, Step]]:
        return ((gap, step) for gap, place in ways for step in place.steps if step in self._selected)

    def _after(
        self, step: Step, callers: tuple[Location, ...]
    ) -> tuple[list[tuple[Repeat | None, Location]], tuple[Location, ...], Location | None]:
        """The ways on from a step, where the calls that are open then resume, and the place that it visits."""
        if (target := step.target) is None:
            return [], callers, None
        goes_on = not self._selected.isdisjoint(target.steps)
        if step.resume and not goes_on:
            return [(self._inside(step.callee), step.resume)], callers, step.resume
        if step.resume:
            return [(None, target)], (*callers, step.resume), target
        if target.is_exit and callers:
            return [(None, callers[-1])], callers[:-1], callers[-1]
        return self._decisions.after(step) if step.branch and not goes_on else [(None, target)], callers, target
