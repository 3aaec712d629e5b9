"""A test as a value: how it is printed and changed, and what a run records of it."""

import json
import pickle

import pytest

import dflearn
from dflearn.runtime import testcase
from dflearn.runtime.inputs import Inputs
from dflearn.runtime.machine import Machine
from dflearn.runtime.testcase import InputValue
from dflearn.subject.axes import axes

case = testcase.TestCase.of


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("t1: <x = 5, y = -1>", "x=5, y=-1"),
        ("gcd(12; 18);", "12, 18"),
        ("A[0]=3 A[1]=1", "A=[3, 1]"),
        ("{1, {.next=NULL, v=2}}", "{1, {next=NULL, v=2}}"),
        ("“é\\n” '\\''", "\"\\303\\251\\n\", '\\''"),
        ("", ""),
    ],
)
def test_what_is_printed_reads_back(text, printed):
    again = testcase.TestCase.having(case(text).values)
    assert (again, again.values) == (printed, case(text).values)


def test_a_test_is_parsed_once_and_stays_text(monkeypatch):
    runner = dflearn.parse("int f(int x) { return x; }").subject.runner
    test = runner.run("x = 0x11").test
    monkeypatch.setattr(testcase, "_parsed", None)
    assert runner.run(test).result == 17
    assert (json.dumps(test), pickle.loads(pickle.dumps(test))) == ('"x = 0x11"', "x = 0x11")


@pytest.mark.parametrize(
    ("text", "position", "changed"),
    [
        ('s="1, 2", A=[1, [2, 3]]', (1, 1, 0), 's="1, 2", A=[1, [9, 3]]'),
        ("A[0]=3, A[1]=1", (0, 1), "A=[3, 9]"),
        ("1 2 3", (1,), "1 9 3"),
    ],
)
def test_a_value_is_replaced_under_its_name(text, position, changed):
    assert case(text).replaced({position: InputValue.word(9)}) == changed


@pytest.mark.parametrize(
    ("text", "varied"),
    [
        ("x=1, y=1", ["x=2, y=1", "x=1, y=2", "x=2, y=2", "x=2, y=2", "x=2, y=2"]),
        ("A=[7], n=1", ["A=[8], n=1", "A=[7], n=2", "A=[7, 7], n=2", "A=[8], n=2"]),
        ('s="a1"', ['s="aa1"', 's="b1"', 's="a2"']),
        ("c='a'", ["c=98"]),
        ("A[0]=5", ["A=[6]", "A=[5, 5]"]),
        ('"never closed', []),
    ],
)
def test_one_step_along_each_axis(text, varied):
    assert [axis.at(coordinate + 1) for axis, coordinate in axes(case(text))] == varied


def test_tests_that_differ_in_one_number_share_an_axis():
    first, second = (next(axes(case(text)))[0] for text in ("x=1, y=5", "<x = 70, y = 5>"))
    assert first == second


def test_inputs_record_what_each_read_got():
    program = dflearn.parse("int main() { int a, b, n, m; a = getchar(); b = getchar(); input(n, m); }")
    executable = program.subject.runner.executable
    inputs, delivered = Inputs('"xy", 4', executable.interface), []
    inputs.deliver = lambda value, used: delivered.append(value)
    Machine(executable, inputs, 100).run()
    got = [(read.name, read.value.printed, read.source and read.source.printed) for read in inputs.reads]
    assert got == [("a", "'x'", '"xy"'), ("b", '"y"', None), ("n", "4", "4")]
    assert delivered == [ord("x"), ord("y"), 4]
