"""Path patterns, as FQL calls what a test goal asks for, each with its name and its description."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from dflearn.coverage.patterns import EMPTY, At, Pattern, Take, chain
from dflearn.fql.decisions import Route, pattern_of, steps_of
from dflearn.ir.analysis.automaton import Automaton
from dflearn.ir.analysis.steps import Location, Step, clipped

_MOST_STEPS_NAMED = 12


@dataclass(frozen=True)
class PathPattern:
    """What one goal of a query asks for. One of MC/DC has `options` in place of a pattern.

    `description` completes "A test must ...". A run that matches it matches its `pieces`, in their order.
    """

    pattern: Pattern
    name: str = field(compare=False)
    description: str = field(compare=False)
    marked: tuple[Step | Location, ...] = field(compare=False)
    pieces: "tuple[PathPattern, ...]" = field(default=(), compare=False)
    options: "tuple[tuple[PathPattern, PathPattern], ...] | None" = None
    condition: Location | None = None
    ends_guarded: bool = field(default=False, compare=False)

    @property
    def simple_parts(self) -> "tuple[PathPattern, ...]":
        return self.pieces or (self,)

    def changed(self, change: "Callable[[PathPattern], PathPattern]") -> "PathPattern":
        """A change to a pattern of MC/DC is one to each of its halves."""
        if self.options is None:
            return change(self)
        halves = {half: change(half) for half in {half for option in self.options for half in option}}
        options = tuple((halves[first], halves[second]) for first, second in self.options)
        return replace(change(replace(self, options=None)), pattern=EMPTY, options=options, condition=self.condition)


def of_step(automaton: Automaton, step: Step) -> PathPattern:
    line, text = step.source.span.line, step.text
    if automaton.block_entries.get(automaton.analysis.blocks.node_of[step.source.statement]) is step:
        description = f"enter {step.name}"
    elif step.kind == "skip":
        description = f"take the branch {step.source.text} on line {line}"
    elif step.branch and step.source.statement.kind == "switch" and step.branch.decision.kind == "switch":
        description = (
            f"{'take' if step.transition is step.branch.edges[0] else 'pass'} {step.branch.text} on line {line}"
        )
    elif step.branch:
        description = f"make {text} on line {line}"
    elif step.callee and step.callee != "input":
        description = f"call {step.callee} on line {line}"
    else:
        ends = {"header": f"start {step.source.function}", "exit": f"reach the end of {step.source.function}"}
        description = ends.get(step.source.statement.kind) or f"execute {text} on line {line}"
    return PathPattern(Take(frozenset([step])), step.name, description, (step,))


def of_place(place: Location) -> PathPattern:
    where = f"the point before {place.name}" if place.text else place.name
    return PathPattern(At(frozenset([place])), f"at {place.name}", f"reach {where}", (place,))


def of_route(automaton: Automaton, route: Route) -> PathPattern:
    """A path is known by its ends and its conditions."""
    steps = steps_of(route)
    if len(steps) == 1:
        return of_step(automaton, steps[0])
    telling = [step for index, step in enumerate(steps) if len(step.source.steps) > 1 or index in (0, len(steps) - 1)]
    names = [step.name for step in telling]
    if len(names) > _MOST_STEPS_NAMED:
        names[_MOST_STEPS_NAMED - 2 : -1] = [f"{len(names) - _MOST_STEPS_NAMED + 1} more"]
    pieces = tuple(of_step(automaton, step) for step in telling)
    name = f"[{', '.join(names)}]"
    return PathPattern(pattern_of(route), name, f"follow the path {name}", steps, pieces)


def guarded(path: PathPattern, pattern: Pattern, condition: str, is_before: bool) -> PathPattern:
    """`pattern` is the path's own with the condition."""
    name = f"{{{condition}}} {path.name}" if is_before else f"{path.name} {{{condition}}}"
    is_a_point = all(isinstance(part, Location) for part in path.marked)
    when = "" if is_a_point else " before" if is_before else " after"
    description = f"{path.description} {'and' if path.ends_guarded else 'with'} {condition}{when}"
    return PathPattern(pattern, name, description, path.marked, path.pieces, ends_guarded=True)


def joined(first: PathPattern, gap: Pattern, words: str, second: PathPattern) -> PathPattern:
    """`words` is ".", "->", or the text of the monitor in between."""
    arrow = words if words in (".", "->") else f"-[{clipped(words)}]>"
    then = {".": "next", "->": "later"}.get(words) or f"then, by way of {clipped(words)},"
    return PathPattern(
        chain(first.pattern, gap, second.pattern),
        f"{first.name} {arrow} {second.name}",
        f"{first.description}, and {then} {second.description}",
        first.marked + second.marked,
        first.simple_parts + second.simple_parts,
        ends_guarded=second.ends_guarded,
    )
