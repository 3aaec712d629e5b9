"""Random monitors, against a matcher that tries every way on a run that Python works out."""

from random import Random

import pytest

import dflearn

HALVING = """int f(int n) {
    while (n > 1)
        if (n % 2)
            n = n - 1;
        else n = n / 2;
    return n;
}
"""
INPUTS = [1, 2, 3, 4, 6, 7, 11]


def run(n):
    """The line of each edge, and the value of n at each node."""
    steps = [(1, n), (2, n)]
    while n > 1:
        steps += [(3, n), (4 if n % 2 else 5, n)]
        n = n - 1 if n % 2 else n // 2
        steps.append((2, n))
    return [line for line, _ in steps] + [6], [value for _, value in steps] + [n, n]


def monitor(random, depth):
    """Its text, and a function from a run and the positions where a match may start to those where it can end."""
    kind = random.choice("fffp" if depth == 0 else "f..>++**##")
    if kind == "f":
        lines = random.sample(range(1, 7), random.choice([1, 3, 5, 6]))
        text = f"({' | '.join(f'@{line}' for line in lines)})"
        return text, lambda run, starts: {at + 1 for at in starts if at < len(run[0]) and run[0][at] in lines}
    if kind == "p":
        bound = random.randint(2, 5)
        return f"({{n < {bound}}})", lambda run, starts: {at for at in starts if run[1][at] < bound}
    text, first = monitor(random, depth - 1)
    if kind in "*#":
        symbol, times = ("*", 0) if kind == "*" else (random.choice([">=", "<=", "=="]), random.randint(0, 3))

        def repeated(run, starts):
            rounds = [starts]
            for _ in range(times):
                rounds.append(first(run, rounds[-1]))
            ends = set().union(*rounds) if symbol == "<=" else rounds[-1]
            while symbol in ("*", ">=") and (more := first(run, ends) - ends):
                ends = ends | more
            return ends

        return f"({text} {symbol} {times if kind == '#' else ''})", repeated
    other, second = monitor(random, depth - 1)
    return f"({text} {kind.replace('>', '->')} {other})", {
        "+": lambda run, starts: first(run, starts) | second(run, starts),
        ".": lambda run, starts: second(run, first(run, starts)),
        ">": lambda run, starts: second(run, {at for end in first(run, starts) for at in range(end, len(run[1]))}),
    }[kind]


@pytest.mark.parametrize(
    ("form", "from_the_start", "to_the_end"),
    [
        ('cover "{}"', False, False),
        ('cover ^ "{}"', True, False),
        ('cover "{}" $', False, True),
        ('cover ^ "{}" $', True, True),
        ("cover @1 passing {}", True, True),
        ("cover @1 passing ^ {}", True, False),
        ("cover @1 passing {} $", False, True),
    ],
)
def test_random_monitors(form, from_the_start, to_the_end):
    program, random, outcomes = dflearn.parse(HALVING), Random(form), []
    for _ in range(100):
        text, match = monitor(random, random.randint(1, 4))
        for n in INPUTS:
            lines, _ = ran = run(n)
            ends = match(ran, {0} if from_the_start else set(range(len(lines) + 1)))
            outcomes.append(len(lines) in ends if to_the_end else bool(ends))
            assert bool(program.subject.analyser(form.format(text)).measure(str(n)).met) == outcomes[-1], (text, n)
    assert min(outcomes.count(True), outcomes.count(False)) > 20
