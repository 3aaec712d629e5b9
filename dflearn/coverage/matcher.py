"""Matches many patterns at once, with one bit for each atom in them (Glushkov's automaton).

A state is the set of the atoms that can match next. Patterns lie side by side, and most have the same shape, so
a move is a few shifts of one long integer.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from dflearn import limits
from dflearn.coverage.patterns import At, Atom, Chain, Choice, Pattern, Repeat, Take
from dflearn.errors import DflearnError
from dflearn.ir.analysis.steps import Location, Step


class Wanted(NamedTuple):
    """A pattern that starts with the run. It matches some beginning of it, or else the run `to_the_end`."""

    pattern: Pattern
    to_the_end: bool


class _Shape(NamedTuple):
    first: list[int]
    last: list[int]
    can_be_empty: bool


class Matcher:
    """`atoms` has None for the bit that says a pattern has matched, and `ends` lists those bits."""

    def __init__(self, wanted: Iterable[Wanted]) -> None:
        self.atoms: list[Atom | None] = []
        self.ends: list[int] = []
        self.once: list[int] = []
        """The atoms that are in no repetition."""
        self._links: dict[int, list[int]] = defaultdict(list)
        self._size = 0
        first, kept = [], []
        for pattern, to_the_end in wanted:
            shape = self._add(pattern, False)
            self.ends.append(end := len(self.atoms))
            self.atoms.append(None)
            self._link(shape.last, [end])
            first += [*shape.first, end] if shape.can_be_empty else shape.first
            kept += [] if to_the_end else [end]
        self.start, self._kept = self._bits(first), self._bits(kept)
        self._shifts = [(distance, self._bits(sources)) for distance, sources in self._links.items()]
        alike: dict[Atom | None, list[int]] = defaultdict(list)
        for position, atom in enumerate(self.atoms):
            alike[atom].append(position)
        self._takes = [(atom, positions) for atom, positions in alike.items() if isinstance(atom, Take)]
        self._at: dict[Location, list[tuple[At, list[int]]]] = defaultdict(list)
        for atom, positions in alike.items():
            if isinstance(atom, At):
                for place in atom.places:
                    self._at[place].append((atom, positions))
        self._fleeting = self._bits(n for n, it in enumerate(self.atoms) if isinstance(it, At) and it.follows_a_step)
        self._taking: dict[Step, int] = {}

    def follow(self, matched: int) -> int:
        """The atoms that can come after some of those given."""
        after = 0
        for distance, sources in self._shifts:
            if moved := matched & sources:
                after |= moved << distance if distance >= 0 else moved >> -distance
        return after

    def taking(self, step: Step) -> int:
        """The atoms that a step matches."""
        if step not in self._taking:
            self._taking[step] = self._bits(n for atom, found in self._takes if step in atom.steps for n in found)
        return self._taking[step]

    def holding(self, place: Location, holds: Callable[[At], bool]) -> int:
        return self._bits(n for atom, found in self._at.get(place, ()) if holds(atom) for n in found)

    def after_step(self, state: int, matched: int) -> int:
        return self.follow(state & matched) | state & self._kept

    def after_visit(self, state: int, place: Location, holding: int) -> int:
        passed = 0
        while new := state & holding & ~passed:
            passed |= new
            state |= self.follow(new)
        return self.leaving(state, place)

    def leaving(self, state: int, place: Location) -> int:
        return state & ~self._fleeting if place.is_exit else state

    def matched(self, state: int) -> list[bool]:
        """For each pattern, whether the state says that it has matched."""
        digits = bin(state)[:1:-1].ljust(len(self.atoms), "0")
        return [digits[end] == "1" for end in self.ends]

    def explore(
        self,
        start: Location,
        state: int,
        steps: Collection[Step],
        can_hold: Callable[[Location, At], bool],
        but: int = 0,
    ) -> tuple[dict[Location, int], int]:
        """Follow every path of those steps, whatever the conditions say, with the atoms of `but` never matching.

        Gives the states that can arrive at each location after a step, and all the states on the way.
        """
        arriving: dict[Location, int] = defaultdict(int)
        holding: dict[Location, int] = {}
        pending, seen = {start: state}, state
        while pending:
            here = pending.pop(place := min(pending, key=lambda location: location.id))
            if place not in holding:
                holding[place] = self.holding(place, lambda atom: can_hold(place, atom)) & ~but
            seen |= (here := self.after_visit(here, place, holding[place]))
            onward: list[tuple[Location | None, int]] = [(resume, here) for resume in place.resumes]
            onward += [(s.target, self.after_step(here, self.taking(s) & ~but)) for s in place.steps if s in steps]
            for target, after in onward:
                seen |= after
                if target and (new := after & ~arriving[target]):
                    arriving[target] |= new
                    pending[target] = pending.get(target, 0) | new
        return arriving, seen

    def _add(self, pattern: Pattern, is_repeated: bool) -> _Shape:
        match pattern:
            case Repeat():
                inner = self._add(pattern.part, True)
                self._link(inner.last, inner.first)
                return inner._replace(can_be_empty=True)
            case Choice():
                shapes = [self._add(option, is_repeated) for option in pattern.options]
                first, last = [n for it in shapes for n in it.first], [n for it in shapes for n in it.last]
                return _Shape(first, last, any(shape.can_be_empty for shape in shapes))
            case Chain():
                whole = _Shape([], [], True)
                for part in pattern.parts:
                    shape = self._add(part, is_repeated)
                    self._link(whole.last, shape.first)
                    whole = _Shape(
                        whole.first + shape.first if whole.can_be_empty else whole.first,
                        whole.last + shape.last if shape.can_be_empty else shape.last,
                        whole.can_be_empty and shape.can_be_empty,
                    )
                return whole
        position = len(self.atoms)
        self.atoms.append(pattern)
        self.once += [] if is_repeated else [position]
        return _Shape([position], [position], False)

    def _link(self, sources: list[int], targets: list[int]) -> None:
        self._size += len(sources) * len(targets)
        if self._size > limits.PATTERN_LINKS:
            raise DflearnError(f"The query's monitors need more than the limit of {limits.PATTERN_LINKS:,} links.")
        for source in sources:
            for target in targets:
                self._links[target - source].append(source)

    def _bits(self, positions: Iterable[int]) -> int:
        """Set in a buffer, since setting each in an integer would copy it."""
        buffer = bytearray(len(self.atoms) // 8 + 1)
        for position in positions:
            buffer[position >> 3] |= 1 << (position & 7)
        return int.from_bytes(buffer, "little")
