"""A signed type that wraps, as Java's int does, against arithmetic modulo 2**32."""

import operator
from fractions import Fraction
from itertools import product
from math import trunc

import pytest

import dflearn
from dflearn.feasibility.smt.solver import SmtSolver
from dflearn.feasibility.symbolic import arithmetic
from dflearn.feasibility.terms import Terms
from dflearn.feasibility.work import Budget
from dflearn.ir.types import Integer
from dflearn.languages.c import standard

WRAPPING = Integer("wrapping", 32, signed=True, wraps=True)
LOWEST, HIGHEST = -(2**31), 2**31 - 1
OPERANDS = list(product([LOWEST, -46341, -1, 3, HIGHEST], repeat=2))
EXACT = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: trunc(Fraction(a, b)),
    "%": lambda a, b: a - b * trunc(Fraction(a, b)),
}


def expected(symbol, a, b):
    return int.from_bytes((EXACT[symbol](a, b) % 2**32).to_bytes(4, "big"), "big", signed=True)


@pytest.fixture(autouse=True)
def a_name_for_the_type(monkeypatch):
    monkeypatch.setitem(standard.TYPEDEFS, "wrapping", WRAPPING)


@pytest.mark.parametrize("symbol", EXACT)
def test_a_run_wraps(symbol):
    program = dflearn.parse(f"wrapping f(wrapping a, wrapping b) {{ return a {symbol} b; }}")
    for a, b in OPERANDS:
        assert program.run(f"a={a}, b={b}").result == expected(symbol, a, b)


@pytest.mark.parametrize("symbol", EXACT)
def test_constants_wrap_as_they_are_folded(symbol):
    """An enum's value must be known before the run."""
    for a, b in OPERANDS:
        text = f"enum {{ E = (wrapping){a} {symbol} (wrapping){b} }}; int f(void) {{ return E; }}"
        assert dflearn.parse(text).run("").result == expected(symbol, a, b)


@pytest.mark.parametrize("symbol", EXACT)
def test_the_solvers_terms_wrap(symbol):
    terms, smt = Terms(), SmtSolver(Budget(10**9))
    x, y = terms.any_of(WRAPPING), terms.any_of(WRAPPING)
    result, safe = arithmetic.binary(terms, symbol, WRAPPING, x, y)
    for a, b in OPERANDS:
        given = [terms.eq(x, terms.constant(a)), terms.eq(y, terms.constant(b)), safe]
        assert smt.ask(smt.bits, given, 10**7).model(result) == expected(symbol, a, b)


def test_division_by_zero_is_still_a_fault():
    program = dflearn.parse("wrapping f(wrapping a, wrapping b) { return a / b; }")
    assert program.run("a=1, b=0").fault.kind == "division-by-zero"


@pytest.mark.parametrize(("type", "can_be_lower"), [("wrapping", True), ("int", False)])
def test_only_a_sum_that_wraps_can_be_lower(type, can_be_lower):
    program = dflearn.parse(f"int f({type} a) {{ if (a + ({type})1 < a) return 1; return 0; }}")
    assert any(program.run(test).result == 1 for test in program.generate("all-edges").tests) == can_be_lower
