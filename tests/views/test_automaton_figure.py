"""The automaton as a still picture."""

from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import dflearn
from dflearn.cli.analysing import draw
from dflearn.errors import DflearnError

CALLING = """\
int twice(int n) { return 2 * n; }
int f(int a, int b) {
  if (a && b)
    return twice(a);
  abort();
}
"""


def edges(figure):
    """Each step's words, and whether it is bold."""
    return {
        " ".join(" ".join(edge.itertext()).split()): "stroke-width" in edge.find("{*}path").attrib
        for edge in ElementTree.fromstring(figure.svg).iterfind(".//*[@data-edge]")
    }


def words(figure):
    return " ".join(" ".join(ElementTree.fromstring(figure.svg).itertext()).split())


@pytest.mark.parametrize("monochrome", [False, True])
def test_selected_edges_are_bold_and_have_each_filter_s_letter(monochrome):
    query = "cover EDGES(@CONDITIONEDGE) -> EDGES(UNION(@3, @CALL(twice))) -> EDGES(@CONDITIONEDGE)"
    figure = dflearn.parse(CALLING).automaton(query, monochrome=monochrome)
    conditions = {f"[A] [B] {name} {truth}" for name in "ab" for truth in ("true", "false")}
    assert {text for text, is_bold in edges(figure).items() if is_bold} == conditions | {"[B] twice(a)"}
    assert "[A] @CONDITIONEDGE: 4 edges [B] UNION(@3, @CALL(twice)): 5 edges" in words(figure)


def test_calls_returns_and_ends_are_spelt_out():
    said = words(dflearn.parse(CALLING).automaton())
    assert all(text in said for text in ("into twice , line 1", "back from twice", "the run ends", "return 2 * n"))
    assert "return 2 * n" not in words(dflearn.parse(CALLING).automaton(function="f"))


def test_a_filter_alone_is_drawn_and_an_empty_one_says_so():
    program = dflearn.parse(CALLING)
    assert edges(program.automaton("@EXIT(twice)"))["[A] return 2 * n"]
    assert "@40 selects nothing" in words(program.automaton("@40"))


def test_the_user_s_text_stays_text():
    assert 'puts("<b>\\\\N&amp;")' in edges(dflearn.parse('int main() { puts("<b>\\\\N&amp;"); }').automaton())


def test_refusals():
    with pytest.raises(DflearnError, match="402 nodes, and the limit for drawing is 400"):
        _ = dflearn.parse(f"int f(int x) {{ {'x++;' * 399} return x; }}").automaton().svg
    with pytest.raises(DflearnError, match="graph with no program"):
        dflearn.graph({"edges": [[1, 2]]}).automaton()


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<svg"), ("png", b"\x89PNG"), ("pdf", b"%PDF"), ("dot", b"digraph automaton")]
)
def test_the_draw_command(tmp_path, suffix, start):
    source, picture = tmp_path / "f.c", tmp_path / f"f.{suffix}"
    source.write_text(CALLING)
    arguments = [str(source), "-o", str(picture), "--query", "@CALLS"]
    assert CliRunner().invoke(draw, arguments).exit_code == 0
    assert picture.read_bytes().startswith(start)
    assert CliRunner().invoke(draw, [*arguments, "--blank"]).exit_code == 2
