"""Random histories of a heap, each as a C program and as steps of a model that finds owners by trying walks."""

from dataclasses import dataclass, field
from itertools import count
from random import Random

import pytest

import dflearn

FIELDS = {"A": {"v": None, "a": "A", "b": "B"}, "B": {"v": None, "a": "A"}}
HEADER = "struct A { int v; struct A *a; struct B *b; }; struct B { int v; struct A *a; };"
METHODS = ["m0", "m1", "m2"]


@dataclass(eq=False)
class Call:
    method: str
    began: int
    ended: bool = False


@dataclass(eq=False)
class Write:
    line: int
    time: int
    calls: list[Call]
    owners: set


@dataclass(eq=False)
class Instance:
    type: str
    variable: str
    links: dict = field(default_factory=dict)
    writes: dict = field(default_factory=dict)


def folded(steps, step):
    return steps[: steps.index(step) + 1] if step in steps else (*steps, step)


class Model:
    """Each call of a method runs its own `case`, so every line of the program runs once."""

    def __init__(self, seed):
        self.rng, self.clock = Random(seed), count()
        self.live, self.calls, self.variables = [], [], []
        self.defs, self.uses, self.pairs = set(), set(), set()
        self.statements = []
        self.cases = {method: [] for method in METHODS}
        self.main = self.steps(40)

    def owners(self, instance, name):
        """Walks out from every live instance, until no walk brings a new place or name."""
        found = set()
        for owner in self.live:
            walks = {(owner, ())}
            while (
                more := {
                    (target, folded(steps, (at.type, link)))
                    for at, steps in walks
                    for link, target in at.links.items()
                    if target in self.live
                }
                - walks
            ):
                walks |= more
            ways = (folded(steps, (at.type, name)) for at, steps in walks if at is instance)
            found |= {(owner, (owner.type, *way)) for way in ways}
        return found

    def steps(self, number):
        actions = [self.allocate, *[self.link] * 4, *[self.write, self.read] * 3, *[self.call] * 3, self.free]
        return [self.rng.choice(actions if self.live else [self.allocate])() for _ in range(number)]

    def line(self, text):
        """A statement's number stands for its line until the program is laid out."""
        self.statements.append(text)
        return len(self.statements) - 1

    def allocate(self):
        made = Instance(self.rng.choice("AAB"), f"p{len(self.variables)}")
        self.live.append(made)
        self.variables.append(f"struct {made.type} *{made.variable};")
        line = self.line(f"{made.variable} = calloc(1, sizeof(struct {made.type}));")
        for name in FIELDS[made.type]:
            self.define(made, name, line)
        return line

    def free(self):
        gone = self.live.pop(self.rng.randrange(len(self.live)))
        return self.line(f"free({gone.variable});")

    def define(self, instance, name, line):
        instance.writes[name] = Write(line, next(self.clock), list(self.calls), self.owners(instance, name))
        return line

    def write(self):
        instance = self.rng.choice(self.live)
        return self.define(instance, "v", self.line(f"{instance.variable}->v = 1;"))

    def link(self):
        source = self.rng.choice(self.live)
        name = self.rng.choice(list(FIELDS[source.type])[1:])
        target = self.rng.choice([None, *(it for it in self.live * 2 if it.type == FIELDS[source.type][name])])
        line = self.define(source, name, self.line(f"{source.variable}->{name} = {target.variable if target else 0};"))
        source.links[name] = target
        return line

    def read(self):
        instance = self.rng.choice(self.live)
        name = self.rng.choice([it for it in FIELDS[instance.type] if instance.links.get(it) in (None, *self.live)])
        line = self.line(f"sink = !{instance.variable}->{name};")
        write, owners = instance.writes[name], self.owners(instance, name)
        for call in (it for it in self.calls if it.began > write.time):
            self.uses |= {(call.method, way, line) for _, way in owners}
            definers = [it.method for it in write.calls if it.ended]
            self.pairs |= {(way, definer, call.method) for _, way in owners & write.owners for definer in definers}
        return line

    def call(self):
        if len(self.calls) == 3:
            return self.read()
        self.calls.append(call := Call(self.rng.choice(METHODS), next(self.clock)))
        self.cases[call.method].append((call.began, self.steps(self.rng.randint(1, 4))))
        self.calls.pop().ended = True
        for instance in self.live:
            for name, write in instance.writes.items():
                if write.time > call.began:
                    self.defs |= {
                        (call.method, way, write.line) for _, way in write.owners & self.owners(instance, name)
                    }
        return self.line(f"{call.method}(0, {call.began});")

    def program(self):
        """The source, and the line of each statement."""
        parts = ["#include <stdlib.h>", HEADER, "int sink;", *self.variables]
        parts += [f"void {method}(struct A *self, int turn);" for method in METHODS]
        for method, cases in self.cases.items():
            parts.append(f"void {method}(struct A *self, int turn) {{ switch (turn) {{")
            for turn, body in cases:
                parts += [f"case {turn}:", *body, "break;"]
            parts.append("} }")
        parts += ["int main(void) {", *self.main, "return 0; }"]
        source = "\n".join(self.statements[part] if isinstance(part, int) else part for part in parts)
        return source, {part: line for line, part in enumerate(parts, 1)}


def name_of(way):
    return ".".join([way[0], *(name for _, name in way[1:])])


@pytest.mark.parametrize("seed", range(80))
def test_a_history(seed):
    model = Model(seed)
    source, lines = model.program()
    found = dflearn.parse(source).objects([""])
    assert [run.fault for run in found.runs] == [None]
    for elements, expected in ((found.defs_at_exit, model.defs), (found.uses_at_entry, model.uses)):
        seen = {(it.method, it.state, it.line) for it in elements if it.dynamic}
        assert seen == {(method, name_of(way), lines[line]) for method, way, line in expected}
    paired = {(way, one, other) for one, way, _ in model.defs for other, used, _ in model.uses if used == way}
    expected = {(name_of(it[0]), *it[1:]): it in model.pairs for it in paired if it[1] != it[2]}
    assert {(it.state, it.def_method, it.use_method): it.covered for it in found.targets} == expected
