"""Aims to practise writing queries for, each in words and as a query."""

from collections.abc import Iterator
from itertools import combinations, islice, zip_longest
from random import Random

from dflearn.ir.analysis.analyse import ModuleAnalysis
from dflearn.ir.analysis.automaton import Automaton
from dflearn.ir.analysis.steps import Step
from dflearn.questions.question import shuffled

Aim = tuple[str, str]
_MOST_OF_A_SORT = 8


def aims(analysis: ModuleAnalysis, random: Random) -> Iterator[Aim]:
    """The sorts of aim take turns. Some may be more than any test can do."""
    automaton = Automaton(analysis)
    on_line: dict[int, list[Step]] = {}
    for step in automaton.steps:
        on_line.setdefault(step.source.span.line, []).append(step)
    deciding = [line for line, steps in on_line.items() if any(step.branch for step in steps)]
    opening = {step.target for step in automaton.steps if step.branch}
    branches = [line for line, steps in on_line.items() if len(steps) == 1 and steps[0].source in opening]
    functions = [name for name in automaton.exits if name != analysis.calls.entry.name]
    events = [(f"call {name}", f"@CALL({name})") for name in functions]
    events += [(f"execute line {line}", f"@{line}") for line in branches]
    pairs = list(combinations(shuffled(events, random)[:_MOST_OF_A_SORT], 2))
    conditions = [
        (f"Make each condition on line {line} true, and make it false.", f"cover @CONDITIONEDGE & @{line}")
        for line in deciding
    ]
    orders = [
        (f"In one run, {first} and later {second}.", f"cover {one} -> {other}")
        for pair in pairs
        for (first, one), (second, other) in (pair, pair[::-1])
    ]
    bans = [
        (f"{first[0].upper()}{first[1:]}, in a run that does not {second}.", f"cover {one} passing NOT({other})*")
        for (first, one), (second, other) in pairs
    ]
    repeats = [(f"In one run, {words} at least twice.", f"cover {it} -> {it}") for words, it in events]
    wholes = [
        ("Take every outcome of every decision.", "cover @DECISIONEDGE"),
        ("Enter every basic block.", "cover @BASICBLOCKENTRY"),
    ]
    sorts = (islice(shuffled(sort, random), _MOST_OF_A_SORT) for sort in (conditions, orders, bans, repeats, wholes))
    return (aim for turn in zip_longest(*sorts) for aim in turn if aim)
