"""Whatever the conventions, a run exercises no pair that the analysis did not list."""

import re
from itertools import product
from pathlib import Path

import pytest
from generator import aliasing, generate

import dflearn

PROGRAMS = sorted((Path(__file__).parents[1] / "programs").glob("*.c"))
CHOICES = list(product(["block", "line"], ["whole", "element"], ["function", "program"]))
PRESETS = ["lecture", "ammann-offutt", "rapps-weyuker"]


def assert_listed(program, tests, turn):
    """Every level, array mode and scope is tried. The presets take turns."""
    for index, (level, arrays, scope) in enumerate(CHOICES):
        subject = program.using(PRESETS[(index + turn) % 3], level=level, arrays=arrays, scope=scope).subject
        listed = {pair.key for pair in subject.flow.pairs if not pair.shadowed}
        for test in tests:
            assert subject.runner.run(test).pairs - listed == set(), f"{test} under {subject.conventions}"


@pytest.mark.parametrize("seed", range(24))
def test_generated(seed):
    generated = generate(seed, calls=seed % 4 > 0)
    assert_listed(dflearn.parse(generated.source), [" ".join(map(str, values)) for values in generated.inputs], seed)


@pytest.mark.parametrize("seed", range(24))
def test_members_bytes_and_shared_lines(seed):
    assert_listed(dflearn.parse(aliasing.generate(seed).source), [f"n={n}" for n in range(6)], seed)


@pytest.mark.parametrize("seed", range(24))
def test_a_run_credits_the_store_whose_number_it_printed(seed):
    generated = aliasing.generate(seed)
    program = dflearn.parse(generated.source, level="line", arrays="element", scope="program")
    for n in range(6):
        run = program.run(f"n={n}")
        printed = [tuple(map(int, line.split())) for line in run.output.splitlines()]
        seen = {(generated.stores[number], line) for line, number in printed if number}
        credited = {(int(pair.definition), int(pair.use)) for pair in run.pairs}
        assert seen <= credited
        assert run.fault is None or run.fault.kind == "out-of-bounds"


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_feature(path):
    source = path.read_text("utf-8")
    given = dict(re.findall(r"\A// (stdin|args): (.*)", source))
    test = f'{given.get("args", "")} stdin="{given.get("stdin", "")}"'
    assert_listed(dflearn.parse(source), [test], len(path.stem))


@pytest.mark.parametrize("name", dflearn.examples())
def test_example(name):
    program = dflearn.example(name)
    assert_listed(program, program.subject.sample_tests(6), len(name))
