"""The lecture's tables, and the answers that textbooks and other tools publish."""

import json
import re

import pytest

import dflearn


@pytest.fixture(scope="module")
def lecture(shared):
    return shared / "cases" / "lecture"


@pytest.fixture(scope="module")
def expected(lecture):
    return json.loads((lecture / "expected.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def loop(lecture):
    return dflearn.load(lecture / "loop.df")


def listed(pairs):
    """As the expected answers write pairs, in a fixed order."""
    return in_order([p.var, p.definition, p.use if p.to is None else [p.use, p.to]] for p in pairs)


def in_order(items):
    return sorted(items, key=str)


@pytest.mark.parametrize("name", ["divide.df", "divide.as-printed.txt"])
def test_the_four_tests_of_divide(lecture, expected, name):
    program = dflearn.load(lecture / name, level="line")
    for case in expected["divide.df"]["slide"]["tests"]:
        run = program.run(case["test"])
        assert sorted([p.definition, p.use] for p in run.pairs if p.var == "z") == case["z_pairs"]
        if "fault_line" in case:
            assert (run.fault.kind, run.fault.line) == ("division-by-zero", case["fault_line"])
        else:
            assert run.fault is None
            assert float(run.output) == case["output"]


def test_the_blocks_and_edges_of_loop(loop, expected):
    assert {str(node.id): list(node.lines) for node in loop.blocks()} == expected["loop.df"]["slide"]["lines"]
    assert [list(edge) for edge in loop.edges()] == expected["loop.df"]["computed"]["edges"]


def test_the_table_of_loop(loop, expected):
    table = expected["loop.df"]["slide"]["table"]
    assert listed(loop.pairs()) == in_order([r["var"], r["node"], use] for r in table for use in r["dcu"] + r["dpu"])
    for row in table:
        assert loop.dcu(row["var"], row["node"]) == set(row["dcu"])
        assert loop.dpu(row["var"], row["node"]) == set(map(tuple, row["dpu"]))


def test_the_coverage_of_loop(loop, expected):
    computed = expected["loop.df"]["computed"]
    for case in computed["coverage"]:
        coverage = loop.subject.analyser(case["criterion"]).cover(case["tests"])
        assert (coverage.covered, coverage.total) == (case["covered"], case["total"])
        if "missing" in case:
            uncovered = (goal.pair for goal in coverage.goals if goal not in coverage.met)
            assert listed(uncovered) == in_order(case["missing"] + computed["infeasible"])


def test_shadowed_pairs_are_infeasible_with_no_solver(loop, expected):
    infeasible = listed(goal.pair for goal in loop.subject.analyser().cover([]).with_status("infeasible"))
    assert infeasible == [pair for pair in expected["loop.df"]["computed"]["infeasible"] if pair[0] == "count"]


def test_the_brace_that_the_slide_never_closes(lecture):
    with pytest.raises(dflearn.SourceError, match=re.escape("'{' on line 5 is never closed")) as refusal:
        dflearn.load(lecture / "loop.as-printed.txt")
    assert refusal.value.span.line == 5


def test_the_slide_with_its_brace_closed_is_loop(lecture, loop):
    printed = (lecture / "loop.as-printed.txt").read_text("utf-8")
    assert dflearn.parse(printed.replace("while", "} while")).pairs() == loop.pairs()


def test_the_fragments(expected):
    for case in expected["fragments"]:
        program = dflearn.parse(case["source"], level="line")
        for kind in "cp":
            for var, count in case.get(f"{kind}_use_occurrences", {}).items():
                assert len(program.occurrences(var, kind)) == count, case
        if "line_pairs" in case:
            assert listed(program.pairs()) == in_order(case["line_pairs"])
        for sets in ("defs", "c_uses"):
            if f"{sets}_by_line" in case:
                found = {str(node.id): list(getattr(node, sets)) for node in program.blocks() if getattr(node, sets)}
                assert found == case[f"{sets}_by_line"]


def test_the_published_answers(shared):
    paths = sorted((shared / "cases" / "published").glob("*.json"))
    assert paths
    for path in paths:
        program = dflearn.load(path, convention="ammann-offutt")
        answers = json.loads(path.read_text("utf-8"))["published"]
        assert answers.keys() <= {"pairs", "du_paths", "prime_paths"}
        if "pairs" in answers:
            assert listed(program.pairs()) == in_order([p["var"], p["def"], p["use"]] for p in answers["pairs"])
        if "du_paths" in answers:
            wanted = sorted((var, nodes) for var, paths in answers["du_paths"].items() for nodes in paths)
            assert sorted((found.var, found.ids) for found in program.du_paths()) == wanted
        if "prime_paths" in answers:
            assert sorted(found.ids for found in program.prime_paths()) == sorted(answers["prime_paths"])
