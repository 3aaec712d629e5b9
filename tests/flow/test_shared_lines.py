"""At line level, statements that share a line behave as they would on lines of their own."""

import json

import pytest
from click.testing import CliRunner
from generator import aliasing

import dflearn
from dflearn.cli import main

LOOP = "int f(int n) {\n  for (int i = 0; i < n; i++)\n    output(i);\n  return 0;\n}\n"


@pytest.fixture(scope="module")
def loop():
    return dflearn.parse(LOOP, level="line")


def test_one_round_of_a_for_loop_is_not_adequate(loop):
    missing = [goal.name for goal in loop.cover(["n=1"]).missing]
    assert missing == ["(i, 2a, (2b, 4))", "(i, 2c, 2c)", "(i, 2c, 3)", "(i, 2c, (2b, 3))"]


@pytest.mark.parametrize("seed", range(6))
def test_the_layout_changes_only_the_numbers(seed):
    source = aliasing.generate(seed).source
    spread = source.replace("; ", ";\n").replace(") { ", ") {\n").replace(") *t++", ")\n*t++")
    together, apart = (dflearn.parse(text, level="line") for text in (source, spread))
    assert len({node.id.part for node in apart.blocks()}) == 1
    ids = {one.id: other.id for one, other in zip(together.blocks(), apart.blocks(), strict=True)}

    def names(pairs, renamed):
        return sorted(
            (pair.var[:4], *(renamed(id) for id in (pair.definition, pair.use, pair.to) if id)) for pair in pairs
        )

    assert names(together.pairs(), ids.get) == names(apart.pairs(), int)
    assert names(together.run("n=5").pairs, ids.get) == names(apart.run("n=5").pairs, int)


def test_a_declaration_is_one_node():
    program = dflearn.parse("int a = 1, b = a; output(b)", level="line")
    assert list(map(str, program.pairs())) == ["(a, 1a, 1a)", "(b, 1a, 1b)"]


def test_parts_are_named_by_letter_or_by_their_line(loop):
    assert str(sorted(loop.dcu("i", "2a"))) == "[2c, 3]"
    assert loop.dcu("i", 2) == {2, 3}
    assert list(map(str, loop.def_clear_paths("i", "2a", "2c"))) == ["2a-2b-3-2c"]
    assert loop.check_path("i", "2a-2b-3") and loop.check_path("i", "2-3")
    assert str(loop.check_path("i", "2a-2b-3-2c-2b").killer) == "2c"
    assert loop.assuming(infeasible=["(i, 2c, 3)"]).cover(["n=1"], budget=0).infeasible == 1
    with pytest.raises(dflearn.DflearnError, match="only 2a, 2b, 2c"):
        loop.dcu("i", "2d")


def test_json_has_whole_numbers_with_the_letters_beside_them(tmp_path):
    (path := tmp_path / "loop.c").write_text(LOOP)
    found = json.loads(CliRunner().invoke(main, ["analyze", str(path), "--level", "line", "--json"]).stdout)
    assert [(block["id"], block["part"]) for block in found["blocks"]][:3] == [(1, None), (2, "a"), (2, "b")]
    assert (found["edges"][1], found["edge_parts"][1]) == ([2, 2], ["a", "b"])
    assert (2, "c", 3, None) in [(it["def"], it["def_part"], it["use"], it["use_part"]) for it in found["pairs"]]
