"""A query's predicates: where each is asked, and what it means there."""

from collections import defaultdict
from collections.abc import Iterable

from dflearn.coverage.patterns import At, Pattern, atoms, chain, ends
from dflearn.fql import syntax
from dflearn.ir.analysis.automaton import Automaton
from dflearn.ir.analysis.steps import Location, in_source_order
from dflearn.ir.predicates import Predicate, PredicateReader
from dflearn.runtime.translation.probes import Probes
from dflearn.source import SourceError, UndeclaredName


class Predicates:
    """Reads all that are `written` at once, and learns where each is asked as patterns are made."""

    def __init__(self, automaton: Automaton, reader: PredicateReader, written: Iterable[syntax.Predicate]) -> None:
        self._automaton = automaton
        self._everywhere = frozenset(automaton.locations)
        self._before_a_step = frozenset(place for place in automaton.locations if not place.is_exit)
        self._read = {predicate: reader.parse(predicate.inside) for predicate in written}
        self._asked: dict[syntax.Predicate, set[Location]] = defaultdict(set)
        self.notes: list[str] = []

    def alone(self, predicate: syntax.Predicate) -> At:
        return self._at(predicate, self._everywhere)

    def guarded(self, pattern: Pattern, predicate: syntax.Predicate, is_before: bool, wanted: bool = True) -> Pattern:
        places, can_be_empty = ends(pattern, first=is_before)
        if can_be_empty:
            places |= self._before_a_step if is_before else self._everywhere
        condition = self._at(predicate, places, wanted, follows_a_step=not is_before)
        return chain(condition, pattern) if is_before else chain(pattern, condition)

    def _at(
        self,
        predicate: syntax.Predicate,
        places: frozenset[Location],
        wanted: bool = True,
        follows_a_step: bool = False,
    ) -> At:
        self._asked[predicate] |= places
        return At(places, predicate.text, wanted, follows_a_step)

    def check(self) -> None:
        """It is an error for a predicate to have a meaning nowhere that it is asked."""
        for predicate in self._read:
            self._check(predicate, self._asked[predicate] or self._everywhere)

    def _check(self, predicate: syntax.Predicate, places: Iterable[Location]) -> None:
        errors: dict[str, SourceError] = {}
        for place in sorted(places, key=in_source_order):
            if not isinstance(meaning := self._meaning(predicate, place), SourceError):
                return
            errors[place.function] = meaning
        raise self._explained(errors)

    def probes(self, patterns: Iterable[Pattern]) -> Probes:
        reported = {atom.places for pattern in patterns for atom in atoms(pattern) if isinstance(atom, At)}
        claims: dict[Location, dict[str, Predicate]] = {place: {} for places in reported for place in places}
        for predicate, asked in self._asked.items():
            errors: dict[str, SourceError] = {}
            for place in sorted(asked, key=in_source_order):
                if isinstance(meaning := self._meaning(predicate, place), SourceError):
                    errors[place.function] = meaning
                elif place in claims:
                    claims[place][predicate.text] = meaning
            if errors:
                cause = next(iter(errors.values())).cause
                self.notes.append(f"{{{predicate.text}}} never holds in {', '.join(errors)}: {cause}")
        return Probes(self._automaton, claims)

    def _explained(self, errors: dict[str, SourceError]) -> SourceError:
        """One error for those of each function. An unknown name may be another function's, or else misspelt."""
        furthest = max(errors.values(), key=lambda error: error.span.start)
        if not isinstance(furthest, UndeclaredName):
            return furthest
        name, functions = furthest.name, self._automaton.analysis.module.functions.values()
        owners = [it.name for it in functions if it.name not in errors and name in (v.name for v in it.variables)]
        if owners:
            cause = f"'{name}' belongs to {', '.join(owners)}, but this predicate is evaluated in {', '.join(errors)}."
            return SourceError(cause, furthest.span)
        known = (it for error in errors.values() if isinstance(error, UndeclaredName) for it in error.known)
        return UndeclaredName(name, known, furthest.span)

    def _meaning(self, predicate: syntax.Predicate, place: Location) -> Predicate | SourceError:
        try:
            return self._read[predicate](place.statement)
        except SourceError as error:
            return error
