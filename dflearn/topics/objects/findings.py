"""The runs merged into one report, beside the static baseline: definitions, uses, targets and their comparison."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import quantiles

from dflearn.topics.objects.baseline import Baseline
from dflearn.topics.objects.classes import Classes
from dflearn.topics.objects.facts import Facts
from dflearn.topics.objects.running import Observed
from dflearn.topics.objects.ways import Way


@dataclass(frozen=True)
class Element:
    """A definition that reaches a method's exit, or a use that its entry reaches, and which analysis sees it."""

    method: str
    state: str
    line: int
    static: bool
    dynamic: bool


@dataclass(frozen=True)
class Target:
    """Call `def_method` and later `use_method`, so that one instance's `state` goes from the one to the other."""

    state: str
    def_method: str
    use_method: str
    covered: bool


@dataclass(frozen=True)
class Spread:
    """How many definitions at exits there are, and the quartiles of that number over the classes."""

    total: int
    quartiles: tuple[float, ...]


@dataclass(frozen=True)
class Comparison:
    static: Spread
    dynamic: Spread
    statically_missed: int
    never_observed: int


class Findings:
    def __init__(self, classes: Classes, runs: Sequence[Observed]) -> None:
        self.classes = classes
        self.runs = tuple(runs)
        self._at_exit = {entry for run in runs for entry in run.seen.at_exit}
        self._from_entry = {entry for run in runs for entry in run.seen.from_entry}
        self._order = {method: index for index, method in enumerate(classes.methods)}

    @cached_property
    def _static(self) -> dict[str, Facts]:
        return Baseline(self.classes).of_methods()

    @cached_property
    def defs_at_exit(self) -> tuple[Element, ...]:
        static = ((method, it.site, it.ways) for method, facts in self._static.items() for it in facts.definitions)
        return self._elements(static, self._at_exit)

    @cached_property
    def uses_at_entry(self) -> tuple[Element, ...]:
        static = ((method, it.site, it.ways) for method, facts in self._static.items() for it in facts.uses)
        return self._elements(static, self._from_entry)

    @cached_property
    def targets(self) -> tuple[Target, ...]:
        """Each observed definition at an exit, with each observed use of that state from another method's entry."""
        definers, users = _methods_by_way(self._at_exit), _methods_by_way(self._from_entry)
        covered = {target for run in self.runs for target in run.seen.covered()}
        found = {(way.name, one, other) for way in definers for one in definers[way] for other in users[way] - {one}}
        in_order = sorted(found, key=lambda it: (it[0], self._order[it[1]], self._order[it[2]]))
        return tuple(Target(*target, covered=target in covered) for target in in_order)

    @cached_property
    def comparison(self) -> Comparison:
        found = self.defs_at_exit
        static, dynamic = [it for it in found if it.static], [it for it in found if it.dynamic]
        return Comparison(
            self._spread(static), self._spread(dynamic), len(found) - len(static), len(found) - len(dynamic)
        )

    def per_class(self, elements: Iterable[Element]) -> dict[str, int]:
        """Each class that has methods, with how many of the elements are theirs."""
        class_of = {method: self.classes.itself(struct).name for method, struct in self.classes.methods.items()}
        counts = dict.fromkeys(class_of.values(), 0)
        for element in elements:
            counts[class_of[element.method]] += 1
        return counts

    def _spread(self, elements: list[Element]) -> Spread:
        counts = list(self.per_class(elements).values()) or [0]
        return Spread(len(elements), tuple(quantiles(counts * 2 if len(counts) == 1 else counts, method="inclusive")))

    def _elements(self, *sources: Iterable[tuple[str, int, frozenset[Way]]]) -> tuple[Element, ...]:
        sites = self.classes.module.sites
        static, dynamic = (
            {(method, way.name, sites[site].span.line) for method, site, ways in source for way in ways if way.fields}
            for source in sources
        )
        in_order = sorted(static | dynamic, key=lambda it: (self._order[it[0]], *it[1:]))
        return tuple(Element(*found, static=found in static, dynamic=found in dynamic) for found in in_order)


def _methods_by_way(entries: Iterable[tuple[str, int, frozenset[Way]]]) -> dict[Way, set[str]]:
    found: dict[Way, set[str]] = defaultdict(set)
    for method, _, ways in entries:
        for way in ways:
            found[way].add(method)
    return found
