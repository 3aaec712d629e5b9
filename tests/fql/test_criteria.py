"""The manual's table of criteria as queries: on generated programs, each run covers the same under both."""

import re
from pathlib import Path

import pytest
from feasibility import small_programs
from generator import generate

import dflearn
from dflearn.coverage.criteria import CRITERIA

MANUAL = (Path(__file__).parents[2] / "docs" / "fql.md").read_text("utf-8")
TABLE = [row for row in re.findall(r"^\| `([\w-]+)` \| `(cover .*?)` \|", MANUAL, re.MULTILINE) if row[0] in CRITERIA]
DATA_FLOW = [row for row in TABLE if "@DEF(x)" in row[1]]
CONTROL_FLOW = [row for row in TABLE if row not in DATA_FLOW]


def covered(program, test, criterion):
    return program.subject.analyser(criterion).measure(test, steps=2_000).met


def test_the_table_is_read():
    expected = {"all-nodes", "all-edges", "edge-pair", "condition", "all-defs", "all-uses", "c-use", "p-use"}
    assert {criterion for criterion, _ in TABLE} == expected


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("criterion", "query"), CONTROL_FLOW)
def test_control_flow(criterion, query, seed):
    level = "line" if seed % 2 and criterion != "edge-pair" else "block"
    program = dflearn.parse(small_programs.program(seed, lines=range(12, 22)), level=level)
    for test in small_programs.inputs(seed, 12):
        built_in, asked = covered(program, test, criterion), covered(program, test, query)
        if criterion == "condition":
            assert {goal.transition for goal in built_in} == {goal.marked[0].transition.id for goal in asked}
        elif "@DECISIONEDGE" in query:
            assert sum(len(goal.nodes[0].edges) > 1 for goal in built_in) == len(asked)
        else:
            node_of = program.subject.analysis.blocks.node_of
            walks = {tuple(node_of[step.source.statement] for step in goal.marked) for goal in asked}
            length = 3 if criterion == "edge-pair" else 1
            assert {goal.nodes for goal in built_in if len(goal.nodes) >= length} == walks


@pytest.mark.parametrize("seed", range(8))
def test_all_nodes_with_calls_jumps_and_switches(seed):
    generated = generate(seed)
    program = dflearn.parse(generated.source, level=("block", "line")[seed % 2])
    for test in (" ".join(map(str, values)) for values in generated.inputs):
        built_in, asked = (
            program.subject.analyser(it).measure(test).met for it in ("all-nodes", dict(TABLE)["all-nodes"])
        )
        assert {goal.nodes for goal in built_in} == {goal.nodes for goal in asked}


def plain(source):
    """With no alias and no compound condition."""
    source = re.sub(r" (&&|\|\|) .*\) \{", ") {", source.replace(" *p = &x,", ""))
    return re.sub(r"p = &\w;", "y = x;", source).replace("*p", "x")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("criterion", "query"), DATA_FLOW)
def test_data_flow(criterion, query, seed):
    program = dflearn.parse(plain(small_programs.program(seed)), level="line")
    seen = set()
    for var in "xai":
        for test in small_programs.inputs(seed, 12):
            built_in, asked = (
                covered(program, test, criterion),
                covered(program, test, query.replace("(x)", f"({var})")),
            )
            if criterion == "all-defs":
                expected = {int(goal.pairs[0].definition) for goal in built_in if goal.pairs[0].var == var}
                found = {goal.marked[0].source.span.line for goal in asked}
            else:
                pairs = [goal.pair for goal in built_in if goal.pair.var == var]
                expected = {(int(pair.definition), int(pair.use), pair.outcome) for pair in pairs}
                steps = (goal.marked for goal in asked)
                found = {(first.source.span.line, use.source.span.line, use.settles) for first, use in steps}
            assert found == expected
            seen |= found
    assert seen
