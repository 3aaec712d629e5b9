"""Static and exercised pairs of random programs, against a naive interpreter that shares no code with ours.

A program has one statement on each line and only `if` and `goto`, so that its graph is plain to see.
"""

from dataclasses import dataclass
from itertools import pairwise
from random import Random

import pytest

import dflearn
from dflearn.coverage.criteria import Criterion

STEPS = 120
SEEDS = range(50)


@dataclass
class Line:
    """`reads` are in order. `next` has the lines that can follow, the true one first."""

    kind: str
    text: str
    next: tuple[int, ...]
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()


def random_program(random, places):
    length = random.randint(6, 16)
    lines = {1: Line("header", "int f(int x, int y, int z, int A[], int *p) {", (2,), writes=("x", "y", "z"))}
    while (n := len(lines) + 1) < length:
        a, b, c = (random.choice(places) for _ in range(3))
        if random.random() < 0.35:
            target = random.randint(2, length)
            lines[n] = Line("if", f"if ({a} > 0 && {b} != {c})", (n + 1, n + 2), (a, b, c))
            lines[n + 1] = Line("goto", f"goto L{target};", (target,))
        elif "*p" in places and random.random() < 0.2:
            lines[n] = Line("point", f"p = &{random.choice('xyz')};", (n + 1,))
        else:
            lines[n] = Line("assign", f"{a} = ({b} + {c} + 1) % 3;", (n + 1,), (b, c), (a,))
    lines[n] = Line("return", "return x + y; }", (), ("x", "y"))
    labelled = (line.text if n == 1 else f"L{n}: {line.text}" for n, line in lines.items())
    return lines, "\n".join(labelled)


def blocks(lines):
    """The number of each line's block. The lines of a block need not be neighbours, since a goto ends none."""
    before = {n: [m for m, line in lines.items() if n in line.next] for n in lines}
    follows = {n: found[0] for n, found in before.items() if len(found) == 1 and len(lines[found[0]].next) == 1}
    leaders = {}
    for n in lines:
        chain = [n]
        while chain[-1] in follows and follows[chain[-1]] not in chain:
            chain.append(follows[chain[-1]])
        leaders[n] = min(chain) if chain[-1] in follows else chain[-1]
    return {n: sorted(set(leaders.values())).index(leaders[n]) + 1 for n in lines}, set(leaders.values())


def numbering(lines, level):
    return blocks(lines) if level == "block" else ({n: n for n in lines}, set(lines))


def static_pairs(lines, level):
    number, leaders = numbering(lines, level)
    for start, var in ((n, var) for n, line in lines.items() for var in line.writes):
        seen = [(n, n in leaders) for n in lines[start].next]
        for n, left_the_block in seen:
            line = lines[n]
            if var in line.reads and line.kind == "if":
                yield from ((var, number[start], number[n], number[to]) for to in line.next)
            elif var in line.reads and left_the_block:
                yield var, number[start], number[n], None
            if var not in line.writes:
                seen += {(to, left_the_block or to in leaders) for to in line.next} - set(seen)


def run(lines, values, level, arrays):
    """The pairs of x, y, z and A that a run exercises, and the nodes that it passes."""
    number, leaders = numbering(lines, level)
    memory = dict(zip(["x", "y", "z", "A[0]", "A[1]", "A[2]"], values, strict=True)) | {"*p": 0}
    pairs, path, last, pointed, n = set(), [], {}, "*p", 1

    def cell(place):
        return pointed if place == "*p" else f"A[{memory['z']}]" if place == "A[z]" else place

    def key(place):
        return cell(place)[0] if arrays == "whole" else cell(place)

    def use(place, to=None):
        if place == "A[z]":
            use("z")
        line, visit = last.get(key(place), (1, 1))
        if cell(place) != "*p" and (to or visit != len(path)):
            pairs.add((cell(place)[0], number[line], number[n], to and number[to]))

    for _ in range(STEPS):
        line = lines[n]
        path += [number[n]] if n in leaders else []
        read = [memory[cell(place)] for place in line.reads]
        if line.kind == "if":
            following = line.next[not (read[0] > 0 and read[1] != read[2])]
            for place in line.reads if read[0] > 0 else line.reads[:1]:
                use(place, following)
        else:
            for place in line.reads + (("z",) if line.writes == ("A[z]",) else ()):
                use(place)
            if line.kind == "assign":
                last[key(line.writes[0])] = n, len(path)
                memory[cell(line.writes[0])] = (sum(read) + 1) % 3
            pointed = line.text[-2] if line.kind == "point" else pointed
            if not line.next:
                return pairs, path
            following = line.next[0]
        n = following
    return pairs, path + ([number[n]] if n in leaders else [])


@pytest.mark.parametrize("level", ["block", "line"])
@pytest.mark.parametrize("seed", SEEDS)
def test_static_pairs(seed, level):
    lines, source = random_program(Random(seed), "xyz")
    found = {pair.key[:4] for pair in dflearn.parse(source, level=level).pairs() if not pair.shadowed}
    assert found == set(static_pairs(lines, level))


@pytest.mark.parametrize("level", ["block", "line"])
@pytest.mark.parametrize("seed", SEEDS)
def test_exercised_pairs_and_tours(seed, level):
    random = Random(seed)
    lines, source = random_program(random, ["x", "y", "z", "A[z]", "A[1]", "*p"])
    for arrays in ("whole", "element"):
        subject = dflearn.parse(source, level=level, arrays=arrays).subject
        for _ in range(3):
            values = [random.randrange(3) for _ in range(6)]
            test = f"{values[0]} {values[1]} {values[2]} {values[3:]} 0"
            pairs, path = run(lines, values, level, arrays)
            ours = subject.run(test, STEPS)
            assert ours.path == path
            assert {pair[:4] for pair in ours.trace.pairs if pair[0] not in ("p", "*p")} == pairs
            direct, loose = (
                subject.analyser(Criterion("prime-path", sidetrips)).cover([test], STEPS) for sidetrips in (False, True)
            )
            for goal, loose_goal in zip(direct.goals, loose.goals, strict=True):
                ids, edges = goal.path.ids, iter(pairwise(path))
                assert (goal in direct.met) == any(path[i : i + len(ids)] == ids for i in range(len(path)))
                assert (loose_goal in loose.met) == (ids[0] in path and all(edge in edges for edge in pairwise(ids)))
