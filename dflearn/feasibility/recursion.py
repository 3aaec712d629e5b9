"""Facts about the results of recursive functions, by induction on the depth of the calls."""

from collections.abc import Callable, Sequence

from dflearn.feasibility.smt.solver import SmtSolver
from dflearn.feasibility.symbolic.formula import Activation, Formula
from dflearn.feasibility.terms import Term, Terms
from dflearn.feasibility.work import Steps

Claim = Callable[[Activation], Term]
_WORK = 100_000


def summarising(formula: Formula, smt: SmtSolver, context: Sequence[Term]) -> Steps[None]:
    """Keep the guesses that hold of any activation if they hold of the calls in it, and define them."""
    terms = formula.terms
    kept = {name: _guesses(terms, len(call.arguments)) for name, call in formula.any_activation.items()}
    while kept:
        for name, claims in kept.items():
            for call in formula.not_followed[name]:
                formula.definitions[call.holds] = terms.and_(*(claim(call) for claim in claims))
        proved: dict[str, list[Claim]] = {name: [] for name in kept}
        for name, call in formula.any_activation.items():
            for claim in kept[name]:
                yield
                broken = [*context, call.holds, terms.not_(claim(call))]
                if smt.ask(smt.linear, broken, _WORK, formula.definitions).refuted:
                    proved[name].append(claim)
        if proved == kept:
            return
        kept = proved


def _guesses(terms: Terms, arguments: int) -> list[Claim]:
    """Bounds on the result, which may hold only where no argument is negative."""

    def bounded(symbol: str, bound: Callable[[Activation], Term], if_natural: bool) -> Claim:
        def claim(call: Activation) -> Term:
            natural = (terms.le(terms.zero, argument) for argument in call.arguments if if_natural)
            return terms.implies(terms.and_(*natural), terms.compare(symbol, call.result, bound(call)))

        return claim

    def constant(value: int) -> Callable[[Activation], Term]:
        return lambda _: terms.constant(value)

    def argument(index: int) -> Callable[[Activation], Term]:
        return lambda call: call.arguments[index]

    bounds = [*map(constant, (-1, 0, 1)), *map(argument, range(min(arguments, 3)))]
    return [bounded(symbol, bound, only) for symbol in ("<=", ">=") for bound in bounds for only in (False, True)]
