"""Coverage side by side, and the experiment: its suites, its scores, its intervals and what it says."""

import csv
import io
import json
import os
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from random import Random
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import dflearn
from dflearn.cli import main
from dflearn.topics.experiments.estimates import Difference, t_quantile
from dflearn.topics.experiments.reports import findings
from dflearn.topics.mutation.behaviour import Original
from dflearn.topics.mutation.killing import kill
from dflearn.topics.mutation.mutants import mutants

SIGN = (
    "int f(int a) {\n  int x = 0;\n  if (a > 0)\n    x = 1;\n  // a comment\n  if (a > 0)\n    a = x;\n  return a;\n}"
)
SMALL = {"suites": 12, "pool": 40}


@pytest.fixture(scope="module")
def fare():
    return dflearn.example("fare").experiment(["statement", "all-uses", "cover DEPS(ID)"], **SMALL)


def test_coverage_side_by_side():
    """Of the 8 pairs, a=1 covers 4. Only (x, 1, 4) is infeasible."""
    program = dflearn.parse(SIGN)
    assert len(program.pairs()) == 8
    (row,) = program.compare(["a=1"])
    assert (row.lines, row.tests) == (7, ["a=1"])
    assert row.raw == [1, Fraction(4, 6), Fraction(4, 8)]
    assert row.discounted == [1, Fraction(4, 6), Fraction(4, 7)]


def test_several_programs_get_a_median():
    program = dflearn.parse(SIGN)
    suites = {"one": (program, ["1"]), "both": (program, iter(["1", "0"])), "<none>": (program, [])}
    table = dflearn.compare(suites, "branch")
    assert [line.split() for line in repr(table).splitlines() if "Median" in line] == [["Median", "66.7%"]]
    assert "&lt;none&gt;" in table._repr_html_()


def test_adequate_suites_are_adequate_and_have_no_spare_test(fare):
    program = dflearn.example("fare")
    for arm in fare.arms:
        assert arm.different > 6
        for suite, partner in zip(arm.adequate, arm.random, strict=True):
            assert program.cover(suite.tests, arm.criterion).adequate
            assert not any(program.cover({*suite.tests} - {test}, arm.criterion).adequate for test in suite.tests)
            assert len(set(partner.tests)) == len(suite.tests)
            assert set(partner.tests) <= set(fare.pool)


def test_a_score_is_what_the_suite_kills_when_run_alone(fare):
    program = dflearn.example("fare")
    made, original = mutants(program.subject), Original(program.subject)
    for suite in (suite for arm in fare.arms for suite in (arm.adequate[0], arm.random[0])):
        runs = [original.expected(test) for test in suite.tests]
        assert suite.killed == sum(bool(row.killers) for row in kill(original, made, runs))
        assert suite.score == suite.killed / fare.killable
        assert suite.faults == any(program.run(test).fault for test in suite.tests)


def test_the_solver_makes_adequacy_reachable_and_a_precondition_binds_the_pool():
    program = dflearn.parse("int f(int a, int b) { if (a - b == 7919 + b) return 1; return 0; }").assuming("a > 0")
    found = program.experiment("branch", **SMALL)
    assert len(found.pool) == found.random_tests + 1
    assert all(found.pool[-1] in suite.tests for suite in found.arms[0].adequate)
    assert program.cover(found.pool, "branch").adequate
    assert "leave out 1 undecided goal" in repr(program.experiment("branch", budget=0, **SMALL))


def test_the_same_seed_gives_the_same_result_in_any_process(tmp_path):
    (file := tmp_path / "triangle.c").write_text(dflearn.example("triangle").source)
    program = dflearn.load(file)
    program.generate()
    here = program.experiment(seed=3, suites=10, pool=10)
    command = [sys.executable, "-m", "dflearn", "experiment", file, "--seed=3", "--suites=10", "--pool=10", "--json"]
    there = subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "7"}, capture_output=True, check=True)
    assert json.loads(there.stdout)["rows"] == json.loads(json.dumps(here.rows))


def test_sentences_follow_the_numbers(fare):
    first, second = fare.arms[:2]

    def says(*arms):
        return findings(type(fare)(arms, 0, 0, fare.mutants, fare.killable, subject=fare.subject))[0]

    assert "all-uses against all-nodes: kills more (+" in says(first, second)
    assert "all-nodes against all-uses: kills fewer (-" in says(second, first)
    assert "no clear difference" in says(first, replace(second, adequate=first.adequate[::-1]))


@pytest.mark.parametrize(
    ("probability", "freedom", "tabled"), [(0.975, 9, 2.262), (0.995, 9, 3.250), (0.975, 99, 1.984)]
)
def test_quantiles_are_those_of_students_table(probability, freedom, tabled):
    assert t_quantile(probability, freedom) == pytest.approx(tabled, abs=0.005)


def test_chance_alone_gives_a_clear_difference_one_time_in_twenty():
    random = Random(0)
    samples = ([[random.random() for _ in range(12)] for _ in "ab"] for _ in range(2_000))
    assert 70 < sum(Difference.between(*sample, among=1).is_clear for sample in samples) < 130


def test_the_plot_has_a_mark_for_each_suite_and_keeps_a_query_as_text():
    found = dflearn.parse(SIGN).experiment(["cover {a < 0}", "branch"], **SMALL)
    root = ElementTree.fromstring(found.svg)
    kinds = [part.get("class") for part in root.iter() if not part.tag.endswith("text")]
    assert (kinds.count("dfp-adequate"), kinds.count("dfp-random")) == (1 + 2 * 2 * 12, 1 + 2 * 12)
    assert "cover {a < 0}" in root.itertext()
    assert found._repr_html_().startswith('<img src="data:image/svg+xml')


def test_the_command_saves_the_plot_and_the_rows(tmp_path):
    (file := tmp_path / "sign.c").write_text(SIGN)
    outputs = ["-o", str(tmp_path / "plot.SVG"), "-o", str(tmp_path / "rows.csv")]
    done = CliRunner().invoke(main, ["experiment", str(file), "--suites", "10", "--pool", "20", *outputs])
    assert "all-uses against all-edges" in done.output
    assert ElementTree.parse(tmp_path / "plot.SVG").getroot().get("role") == "img"
    rows = list(csv.DictReader(io.StringIO((tmp_path / "rows.csv").read_text())))
    assert (len(rows), rows[0]["criterion"], rows[-1]["kind"]) == (60, "all-nodes", "random")


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda program: program.experiment(suites=1), "suites must be a whole number from 10 to 2,000"),
        (lambda program: program.experiment(pool=10**9), "pool must be"),
        (lambda program: program.experiment(seed="x"), "seed must be a whole number"),
        (lambda program: program.experiment([]), "at least one criterion"),
        (lambda program: program.experiment("all-usse"), "no criterion"),
        (lambda program: program.experiment(budget=-1), "budget must be"),
        (lambda program: program.experiment(**SMALL).save("plot.png"), "must end in .svg or .csv"),
        (lambda _: dflearn.graph({"edges": [[1, 2]]}).experiment(), "graph with no program"),
        (lambda _: dflearn.parse("void f(int a) { int b = 1; }").experiment(), "nothing to measure"),
        (lambda program: dflearn.compare({"sign": program}), "each with a program and its tests"),
    ],
)
def test_refusals(ask, message):
    with pytest.raises(dflearn.DflearnError, match=message):
        ask(dflearn.parse(SIGN))
