"""Goals in the making: each is a pattern, with its name and its description."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from dflearn.coverage.patterns import EMPTY, At, Pattern, Take, chain
from dflearn.fql.decisions import Route, pattern_of, steps_of
from dflearn.ir.analysis.automaton import Automaton
from dflearn.ir.analysis.steps import Location, Step, clipped

_MOST_STEPS_NAMED = 12


@dataclass(frozen=True)
class Aim:
    """Two aims are the same if they ask for the same. One of MC/DC has `options` in place of a pattern.

    `doing` completes "A test must ...". A run that meets the aim meets its `pieces`, in their order.
    """

    pattern: Pattern
    name: str = field(compare=False)
    doing: str = field(compare=False)
    marked: tuple[Step | Location, ...] = field(compare=False)
    pieces: "tuple[Aim, ...]" = field(default=(), compare=False)
    options: "tuple[tuple[Aim, Aim], ...] | None" = None
    condition: Location | None = None

    @property
    def simple_parts(self) -> "tuple[Aim, ...]":
        return self.pieces or (self,)

    def changed(self, change: "Callable[[Aim], Aim]") -> "Aim":
        """A change to an aim of MC/DC is one to each of its halves."""
        if self.options is None:
            return change(self)
        halves = {half: change(half) for half in {half for option in self.options for half in option}}
        options = tuple((halves[first], halves[second]) for first, second in self.options)
        return replace(change(replace(self, options=None)), pattern=EMPTY, options=options, condition=self.condition)


def of_step(automaton: Automaton, step: Step) -> Aim:
    line, text = step.source.span.line, step.text
    if automaton.block_entries.get(automaton.analysis.blocks.node_of[step.source.statement]) is step:
        doing = f"enter {step.name}"
    elif step.kind == "skip":
        doing = f"take the branch {step.name.partition(': ')[2]} on line {line}"
    elif step.branch and step.source.statement.kind == "switch" and step.branch.decision.kind == "switch":
        doing = f"{'take' if step.transition is step.branch.edges[0] else 'pass'} {step.branch.text} on line {line}"
    elif step.branch:
        doing = f"make {text} on line {line}"
    elif step.callee and step.callee != "input":
        doing = f"call {step.callee} on line {line}"
    else:
        ends = {"header": f"start {step.source.function}", "exit": f"reach the end of {step.source.function}"}
        doing = ends.get(step.source.statement.kind) or f"execute {text} on line {line}"
    return Aim(Take(frozenset([step])), step.name, doing, (step,))


def of_place(place: Location) -> Aim:
    where = place.name if place.name.startswith("the ") else f"the point before {place.name}"
    return Aim(At(frozenset([place])), f"at {place.name}", f"reach {where}", (place,))


def of_route(automaton: Automaton, route: Route) -> Aim:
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
    return Aim(pattern_of(route), name, f"follow the path {name}", steps, pieces)


def guarded(aim: Aim, pattern: Pattern, condition: str, is_before: bool) -> Aim:
    """`pattern` is the aim's own with the condition."""
    name = f"{{{condition}}} {aim.name}" if is_before else f"{aim.name} {{{condition}}}"
    is_a_point = all(isinstance(part, Location) for part in aim.marked)
    when = "" if is_a_point else " before" if is_before else " after"
    joint = " and" if " with " in aim.doing.rpartition(", and ")[2] else " with"
    return Aim(pattern, name, f"{aim.doing}{joint} {condition}{when}", aim.marked, aim.pieces)


def joined(first: Aim, gap: Pattern, words: str, second: Aim) -> Aim:
    """`words` is ".", "->", or the text of the monitor in between."""
    arrow = words if words in (".", "->") else f"-[{clipped(words)}]>"
    then = {".": "next", "->": "later"}.get(words) or f"then, by way of {clipped(words)},"
    return Aim(
        chain(first.pattern, gap, second.pattern),
        f"{first.name} {arrow} {second.name}",
        f"{first.doing}, and {then} {second.doing}",
        first.marked + second.marked,
        first.simple_parts + second.simple_parts,
    )
