"""Loop invariants by the Houdini algorithm: of many simple candidates, keep those that every round preserves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product

from dflearn.feasibility.smt.solver import SmtSolver
from dflearn.feasibility.symbolic.formula import Changing, Formula, Rounds
from dflearn.feasibility.terms import Term, Terms, cone
from dflearn.feasibility.work import Steps
from dflearn.ir.code import Statement
from dflearn.ir.types import BOOL, LONG

Reading = Callable[[Term], Term]
"""Gives the term to put in place of each term that a candidate speaks of."""

_WORK = 500_000
_MOST_BOUNDS = 6
_MOST_PAIRED = 5
_WORDS = {"<=": "never grows", ">=": "never shrinks", "==": "keeps its value"}


@dataclass(frozen=True, eq=False)
class Invariant:
    """It holds after one or more rounds. `text` says so in words, unless it is mere bookkeeping.

    It says nothing if no round writes what the flag `kept` watches. In one `family`, each implies the later ones.
    """

    text: str
    claim: Callable[[Reading], Term]
    kept: Term | None = None
    family: object = None


def strengthening(formula: Formula, smt: SmtSolver, context: Sequence[Term]) -> Steps[dict[Rounds, list[Invariant]]]:
    """Find invariants of the runs that satisfy `context`, and add them to the formula's definitions.

    A candidate is assumed, for its own loop and for those around and after it, until a round refutes it.
    """
    terms = formula.terms
    kept = {loop: list(_candidates(terms, loop)) for loop in formula.loops}
    for loop, invariants in kept.items():
        formula.definitions[loop.holds] = definition(terms, loop, invariants)
    unchecked = dict.fromkeys(sorted(formula.loops, key=lambda loop: loop.holds.id))
    depends_on: dict[Rounds, set[Term]] = {}
    refuted: set[tuple[Statement, str]] = set()
    while unchecked:
        yield
        loop = next(iter(unchecked))
        # A loop is in the formula many times, and what failed in one copy is not worth trying in the next.
        survivors = [invariant for invariant in kept[loop] if (loop.head, invariant.text) not in refuted]
        if loop in depends_on or len(survivors) == len(kept[loop]):
            survivors = _preserved(formula, smt, context, loop, kept[loop])
            failed = {invariant.text for invariant in kept[loop]} - {"", *(invariant.text for invariant in survivors)}
            refuted.update((loop.head, text) for text in failed)
        if len(survivors) == len(kept[loop]):
            del unchecked[loop]
            roots = [loop.reached, loop.repeats, *(value.next for value in loop.values)]
            depends_on[loop] = {term for term in cone(roots) if term in formula.definitions}
            continue
        kept[loop] = survivors
        formula.definitions[loop.holds] = definition(terms, loop, survivors)
        unchecked |= dict.fromkeys(other for other, used in depends_on.items() if loop.holds in used)
    return {loop: _strongest(invariants) for loop, invariants in kept.items()}


def definition(terms: Terms, loop: Rounds, invariants: Sequence[Invariant]) -> Term:
    claims = terms.and_(*(invariant.claim(lambda term: term) for invariant in _strongest(invariants)))
    return terms.and_(*loop.given, terms.or_(loop.none, claims))


def _strongest(invariants: Sequence[Invariant]) -> list[Invariant]:
    never_written = {invariant.claim(lambda term: term) for invariant in invariants if not invariant.text}
    families: dict[object, Invariant] = {}
    for invariant in invariants:
        if invariant.kept not in never_written:
            families.setdefault(invariant.family or invariant, invariant)
    return list(families.values())


def _preserved(
    formula: Formula, smt: SmtSolver, context: Sequence[Term], loop: Rounds, invariants: list[Invariant]
) -> list[Invariant]:
    """All of them if one more round keeps them true. Otherwise, those that one counterexample spares."""
    terms, later = formula.terms, {value.after: value.next for value in loop.values}
    after_a_round = terms.and_(*(each.claim(lambda term: later.get(term, term)) for each in _strongest(invariants)))
    claims = [*context, loop.reached, loop.repeats, terms.not_(after_a_round)]
    answer = smt.ask(smt.linear, claims, _WORK, formula.definitions)
    if answer.model is None:
        return invariants if answer.refuted else []
    model = answer.model
    values: dict[Term, Term] = {}

    def reading(term: Term) -> Term:
        if term not in values:
            values[term] = terms.constant(model(later.get(term, term)), term.sort)
        return values[term]

    spared = [invariant for invariant in invariants if invariant.claim(reading) is terms.true]
    # A model of floats is one of rationals, and rounding it can hide the difference.
    return spared if len(spared) < len(invariants) else [i for i in spared if model(i.claim(lambda t: later.get(t, t)))]


def _candidates(terms: Terms, loop: Rounds) -> Iterator[Invariant]:
    numbers = [value for value in loop.values if value.after.sort is not BOOL and value.next is not value.after]
    compared = _compared(loop)
    for value in loop.values:
        if value.after.sort is BOOL:
            yield from _of_flag(terms, value.after)
        else:
            yield from _from_sources(terms, value, _sources(loop, value.next))
            yield from _of_one(terms, value, compared.get(value.after, []))
    counters = [value for value in numbers if value.after.sort is LONG and not value.of_pointer]
    counters.sort(key=lambda value: value.after not in compared)
    for first, second in combinations(counters[:_MOST_PAIRED], 2):
        yield from _of_two(terms, first, second)
    for three in combinations([value for value in counters if _steps(value)][:_MOST_PAIRED], 3):
        yield from (
            _combined(terms, dict(zip(three, (1, *signs), strict=True)), "==") for signs in product((1, -1), repeat=2)
        )


def _of_flag(terms: Terms, kept: Term) -> Iterator[Invariant]:
    """Every round writes the variable, or none does."""
    yield Invariant("", lambda read: terms.not_(read(kept)))
    yield Invariant("", lambda read: read(kept))


def _from_sources(terms: Terms, value: Changing, sources: list[Term]) -> Iterator[Invariant]:
    """Once written, it is one of the fixed values that are assigned to it, or within the range of what is."""
    after, kept, name = value.after, value.kept or terms.false, value.name
    assigned = [source for source in sources if source.op != "free"]
    if not assigned or after.sort is not LONG or len(assigned) > 8:
        return
    lo, hi = min(source.lo for source in assigned), max(source.hi for source in assigned)
    if all(source.value is not None for source in assigned):
        text = "" if value.of_pointer else f"{name} is only ever given {' or '.join(map(repr, assigned))}"
        yield Invariant(text, lambda read: terms.or_(read(kept), *(terms.eq(read(after), it) for it in assigned)))
    elif hi - lo < 2**16:
        text = "" if value.of_pointer else f"{name} is only given values from {lo} to {hi}"
        yield Invariant(text, lambda read: terms.or_(read(kept), terms.within(read(after), lo, hi)))


def _sources(loop: Rounds, term: Term) -> list[Term]:
    """The values among which a term chooses."""

    def below(part: Term) -> tuple[Term, ...]:
        return part.args[1:] if part.op == "ite" and part.id > loop.none.id else ()

    return [part for part in cone([term], below) if not below(part)]


def _of_one(terms: Terms, value: Changing, bounds: list[Term]) -> Iterator[Invariant]:
    name, after, kept = value.name, value.after, value.kept
    is_pointer = value.of_pointer is not None

    def related(text: str, symbol: str, bound: Term, once_written: bool = False, family: object = None) -> Invariant:
        def claim(read: Reading) -> Term:
            holds = terms.compare(symbol, read(after), read(bound))
            return terms.or_(read(kept), holds) if once_written and kept else holds

        return Invariant(text, claim, kept, family)

    for symbol, words in _WORDS.items():
        yield related("" if is_pointer else f"{name} {words}", symbol, value.before)
    if value.of_pointer == "object":
        yield related(f"{name} is not NULL once it is assigned", "!=", terms.zero, once_written=True)
        return
    limits = [terms.constant(0 if after.sort is LONG else 0.0, after.sort), *bounds[:_MOST_BOUNDS]]
    shifts = (-1, 0, 1) if after.sort is LONG else (0,)
    near = {
        terms.add(limit, terms.constant(shift)) if shift else limit: (None, limit.value + shift)
        if limit.value is not None
        else (limit, shift)
        for limit in limits
        for shift in shifts
    }
    for symbol in ("<=", ">="):
        for limit, (base, _) in sorted(near.items(), key=lambda item: item[1][1], reverse=symbol == ">="):
            shown = "its bound" if base else format(limit.value, ".9g")
            text = "" if is_pointer else f"{name} is {symbol} {shown} once it is assigned there"
            yield related(text, symbol, limit, once_written=True, family=(after, symbol, base))
    for step in {abs(step) for step in _steps(value)} - {0, 1} | {2} if after.sort is LONG and not is_pointer else ():
        yield _congruent(terms, value, step)


def _congruent(terms: Terms, value: Changing, step: int) -> Invariant:
    def claim(read: Reading) -> Term:
        return terms.eq(terms.floor_mod(terms.sub(read(value.after), read(value.before)), step), terms.zero)

    return Invariant(f"{value.name} changes by multiples of {step}", claim, value.kept)


def _combined(terms: Terms, factors: dict[Changing, int], symbol: str) -> Invariant:
    def claim(read: Reading) -> Term:
        now = reduce(terms.add, (terms.scale(read(value.after), factor) for value, factor in factors.items()))
        then = reduce(terms.add, (terms.scale(read(value.before), factor) for value, factor in factors.items()))
        return terms.compare(symbol, now, then)

    parts = (
        f"{'+' if n > 0 else '-'} {'' if abs(n) == 1 else f'{abs(n)}*'}{value.name}" for value, n in factors.items()
    )
    return Invariant(f"{' '.join(parts).removeprefix('+ ')} {_WORDS[symbol]}", claim)


def _of_two(terms: Terms, x: Changing, y: Changing) -> Iterator[Invariant]:
    def ordered(first: Changing, second: Changing) -> Invariant:
        return Invariant(
            f"{first.name} stays <= {second.name}", lambda read: terms.le(read(first.after), read(second.after))
        )

    ratios = {(abs(dy), -dx if dy > 0 else dx) for dx in _steps(x) for dy in _steps(y) if dx and dy}
    yield from (
        _combined(terms, {x: a, y: b}, symbol)
        for a, b in sorted(ratios | {(1, -1), (1, 1)})[:6]
        for symbol in ("<=", ">=")
    )
    yield from (ordered(x, y), ordered(y, x))


def _carried(term: Term) -> tuple[Term, ...]:
    """The terms whose value it passes on, perhaps with something added."""
    if term.op == "ite":
        return term.args[1:]
    return term.args[:1] if term.op in ("fit", "+") else ()


def _steps(value: Changing) -> list[int]:
    """The constants that a round may add to it."""
    parts = cone([value.next], _carried)
    return [part.args[1].value for part in parts if part.op == "+" and 0 < abs(part.args[1].value or 0) < 2**16][:3]


def _compared(loop: Rounds) -> dict[Term, list[Term]]:
    """What does not change in the loop, and is compared with or assigned to each value that does."""
    oldest = loop.none.id
    found: dict[Term, list[Term]] = {value.after: [] for value in loop.values}

    def is_fixed(term: Term) -> bool:
        return term.id < oldest or term.value is not None

    def sources(term: Term) -> list[Term]:
        return cone([term], lambda part: () if is_fixed(part) else _carried(part))

    roots = [loop.repeats, *(value.next for value in loop.values)]
    for term in cone(roots, lambda term: () if is_fixed(term) else term.args):
        for side, other in (term.args, term.args[::-1]) if term.op in ("<=", "=") and not is_fixed(term) else ():
            for source in sources(side) if is_fixed(other) else ():
                found.get(source, []).append(other)
    for value in loop.values:
        found[value.after] += [source for source in sources(value.next) if is_fixed(source)]
    return {after: list(dict.fromkeys(bounds)) for after, bounds in found.items() if bounds}
