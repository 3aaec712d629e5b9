"""Regular expressions over a run's steps. They are what a query's goals ask for."""

from collections.abc import Iterator
from dataclasses import dataclass

from dflearn.ir.analysis.steps import Location, Step


@dataclass(frozen=True)
class Take:
    """Any one of the steps."""

    steps: frozenset[Step]


@dataclass(frozen=True)
class At:
    """No step: the run stands at one of the places, where the `predicate`, if there is one, is `wanted`.

    Between a return and the caller's next step, a run stands at two places. A condition on what `follows_a_step`
    looks only at the first.
    """

    places: frozenset[Location]
    predicate: str = ""
    wanted: bool = True
    follows_a_step: bool = False


@dataclass(frozen=True)
class Chain:
    parts: "tuple[Pattern, ...]"


@dataclass(frozen=True)
class Choice:
    options: "tuple[Pattern, ...]"


@dataclass(frozen=True)
class Repeat:
    """Any number of times, or none."""

    part: "Pattern"


Atom = Take | At
Pattern = Take | At | Chain | Choice | Repeat
EMPTY = Chain(())


def chain(*parts: Pattern) -> Pattern:
    flat = tuple(inner for part in parts for inner in (part.parts if isinstance(part, Chain) else (part,)))
    return flat[0] if len(flat) == 1 else Chain(flat)


def choice(*options: Pattern) -> Pattern:
    """Single steps are merged, which keeps a matcher small."""
    others = tuple(dict.fromkeys(option for option in options if not isinstance(option, Take)))
    steps = [option.steps for option in options if isinstance(option, Take)]
    merged = (Take(frozenset().union(*steps)), *others) if steps or not others else others
    return merged[0] if len(merged) == 1 else Choice(merged)


def atoms(pattern: Pattern, repeated_too: bool = True) -> Iterator[Atom]:
    match pattern:
        case Take() | At():
            yield pattern
        case Repeat():
            yield from atoms(pattern.part) if repeated_too else ()
        case _:
            for part in pattern.parts if isinstance(pattern, Chain) else pattern.options:
                yield from atoms(part, repeated_too)


def ends(pattern: Pattern, first: bool) -> tuple[frozenset[Location], bool]:
    """The places at which a match can start, or else end, and whether it can also be empty, and so be anywhere."""
    match pattern:
        case Take():
            return frozenset(filter(None, (step.source if first else step.target for step in pattern.steps))), False
        case At():
            return pattern.places, False
        case Repeat():
            return ends(pattern.part, first)[0], True
        case Choice():
            found = [ends(option, first) for option in pattern.options]
            return frozenset().union(*(places for places, _ in found)), any(is_empty for _, is_empty in found)
    places: frozenset[Location] = frozenset()
    for part in pattern.parts if first else reversed(pattern.parts):
        more, can_be_empty = ends(part, first)
        places |= more
        if not can_be_empty:
            return places, False
    return places, True


def length(pattern: Pattern) -> int:
    """The most atoms outside repetitions that one match goes through."""
    match pattern:
        case Chain():
            return sum(map(length, pattern.parts))
        case Choice():
            return max(map(length, pattern.options))
    return int(not isinstance(pattern, Repeat))
