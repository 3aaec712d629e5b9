"""Watching the objects changes nothing about a run, and every program gets a report."""

import re
from pathlib import Path

import pytest
from generator import generate

import dflearn
from dflearn import limits
from dflearn.topics.objects.running import ObservedMachine, runner_for, typed

PROGRAMS = sorted((Path(__file__).parents[2] / "programs").glob("*.c"))


def watch(runner, test):
    return typed(lambda types: ObservedMachine(runner, test, limits.STEPS, types, lambda *_: None).run())


def assert_same(program, tests):
    report, runner = program.objects(tests), runner_for(program.subject)
    for test, observed in zip(tests, report.runs, strict=True):
        plain, watched = program.run(test), watch(runner, test)
        trace = program.subject.runner.trace(watched)
        assert (trace.output, trace.result) == (plain.output, plain.result)
        assert observed.fault == watched.fault == plain.fault
    assert repr(report).startswith("Dynamic data flow on objects")


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_feature(path):
    source = path.read_text("utf-8")
    given = dict(re.findall(r"\A// (stdin|args): (.*)", source))
    assert_same(dflearn.parse(source), [f'{given.get("args", "")} stdin="{given.get("stdin", "")}"'])


@pytest.mark.parametrize("name", dflearn.examples())
def test_example(name):
    program = dflearn.example(name)
    assert_same(program, program.subject.sample_tests(3) or [""])


@pytest.mark.parametrize("seed", range(10))
def test_generated(seed):
    generated = generate(seed)
    assert_same(dflearn.parse(generated.source), [" ".join(map(str, values)) for values in generated.inputs[3:]])
