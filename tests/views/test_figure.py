import json
import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest

from dflearn import limits
from dflearn.errors import DflearnError
from dflearn.flow.conventions import Conventions
from dflearn.languages.graph.description import BareGraph
from dflearn.languages.graph.language import BareGraphs
from dflearn.subject import Subject
from dflearn.views import layout
from dflearn.views.figure import Figure

CLAMP = "int clamp(int x, int top) {\n  if (x > top)\n    x = top;\n  return x;\n}"
CALLS = f"{CLAMP}\nint spare(void) {{ return 0; }}\nint main() {{ int n; input(n); return clamp(n, 9); }}"
SVG = "{http://www.w3.org/2000/svg}"


def subject(text, **choices):
    return Subject.of_text(text, Conventions.of(**choices))


def texts(figure):
    return [text.text.replace("\xa0", " ") for text in ElementTree.fromstring(figure.svg).iter(f"{SVG}text")]


def outlines(figure, kind, attribute):
    """The attribute of each node's or edge's outline, by key."""
    parts = ElementTree.fromstring(figure.svg).findall(f".//*[@data-{kind}]")
    return {int(part.get(f"data-{kind}")): part.find(f"{SVG}path").get(attribute) for part in parts}


def test_it_shows_numbers_code_sets_conditions_and_conventions():
    expected = {"1", "3", "x = top", "def = {top, x}", "c-use = {top}", "p-use = {top, x}", "x > top", "x <= top"}
    expected |= {"entry", "exit", "By the lecture conventions, block level, whole arrays, function scope."}
    assert expected <= set(texts(Figure(subject(CLAMP))))


@pytest.mark.parametrize("literal", [r'"<b>%d\\"', r'"%d \\N \\l \n"', '"%d &amp; &#10; ]]>"', '"%d é 李 😀 \'"'])
def test_source_text_stays_text(literal):
    shown = texts(Figure(subject(f"if (a<b && b>c) printf({literal}, x);")))
    assert {f"printf({literal}, x)", "a<b && b>c"} <= set(shown)


def test_control_characters_are_shown_as_escapes():
    assert r'printf("\x1b\x07\u202e")' in texts(Figure(subject('x = 1;\nprintf("\x1b\x07\u202e");')))


def test_a_figure_has_no_ids_to_share():
    clamp = subject(CLAMP)
    assert not re.search(r"\bid=|url\(#|<style", Figure(clamp, coverage=clamp.analyser().cover(["1 2"])).svg)


def test_its_html_is_an_image_that_a_sanitiser_keeps():
    figure = Figure(subject(CLAMP))
    data, alt = re.fullmatch(r'<img src="data:image/svg\+xml;base64,(\S+)" alt="([^"]+)"[^>]*>', figure.html).groups()
    assert b64decode(data).decode() == figure.svg
    assert "1 to 2" in alt


def test_a_tall_figure_shrinks_to_the_window_but_stays_readable():
    def heights(branches):
        figure = Figure(subject(f"int f(int x) {{\n{'if (x) x--; ' * branches}\nreturn x; }}"))
        return float(re.search(r'height="(\d+)', figure.svg)[1]), int(re.search(r"max-height: (\d+)pt", figure.html)[1])

    natural, most = heights(1)
    assert natural < most <= 720 * 3 / 4
    natural, most = heights(20)
    assert most == round(natural * 0.7)


def test_a_blank_figure_does_not_depend_on_the_sets():
    def drawn(**sets):
        graph = BareGraph.from_mapping({"edges": [[1, 2], [1, 3], [2, 3]], **sets})
        return Figure(Subject(BareGraphs().of(graph), Conventions.of()), blank=True).svg

    assert drawn() == drawn(defs={1: ["x"]}, node_uses={3: ["x"]}, edge_uses={"1-2": ["x"]})
    assert not re.search(r"= \{[^_]", Figure(subject(CLAMP), blank=True).dot)


def test_coverage_shows_without_colour():
    clamp = subject(CLAMP)
    covered = Figure(clamp, monochrome=True, coverage=clamp.analyser().cover(["1 2"]))
    assert [key for key, dashes in outlines(covered, "node", "stroke-dasharray").items() if dashes] == [1]
    assert set(re.findall("#[0-9a-f]{6}", covered.svg)) == {"#000000", "#ffffff"}


def test_several_functions_keep_their_conditions_and_name_what_is_left_out():
    shown = texts(Figure(subject(CALLS)))
    assert {"clamp", "main", "x > top", "x <= top", "Left out, since main never calls it: spare."} <= set(shown)


@pytest.mark.parametrize(("function", "message"), [("spare", "never calls it"), ("clam", "Did you mean 'clamp'")])
def test_a_function_with_no_graph_is_refused(function, message):
    with pytest.raises(DflearnError, match=message):
        Figure(subject(CALLS), function)


def test_nodes_that_share_a_line_are_drawn_apart():
    assert {"1a", "1b", "1c"} <= set(texts(Figure(subject("for (i = 0; i < 3; i++)\n  output(i);", level="line"))))


def test_a_bare_graph_has_its_uses_on_each_edge():
    graph = BareGraph.from_mapping({"edges": [[1, 2], [1, 3]], "edge_uses": {"1-2": ["a"], "1-3": ["<b>"]}})
    assert {"p-use = {a}", "p-use = {<b>}"} <= set(texts(Figure(Subject(BareGraphs().of(graph), Conventions.of()))))


@pytest.mark.parametrize(
    ("name", "start"), [("g.svg", b"<svg"), ("g.PNG", b"\x89PNG"), ("g.pdf", b"%PDF"), ("g.Dot", b"digraph")]
)
def test_the_suffix_chooses_the_format(tmp_path, name, start):
    Figure(subject(CLAMP)).save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(("name", "message"), [("g.jpg", "must end in"), ("nowhere/g.svg", "Cannot write")])
def test_a_bad_destination_is_refused(tmp_path, name, message):
    with pytest.raises(DflearnError, match=message):
        Figure(subject(CLAMP)).save(tmp_path / name)


def test_a_huge_graph_is_refused_and_a_notebook_shows_why():
    figure = Figure(subject("if (x) output(1);\n" * limits.DRAWN_NODES))
    with pytest.raises(DflearnError, match="limit for drawing"):
        _ = figure.svg
    assert "limit for drawing" in figure._repr_html_()


def test_many_long_edges_are_drawn_straight():
    assert "splines=line" in Figure(subject("if (x) x--; else\n" * 100 + "x = 0;\noutput(x);")).dot
    assert "splines" not in Figure(subject("if (x) x--;\n" * 100)).dot


def test_the_labels_of_sibling_edges_keep_apart_in_a_compact_figure():
    figure = Figure(subject("while (years > 0) { if (sum > 0) sum++; years--; }\noutput(sum);"), compact=True)
    edges = json.loads(layout.drawn(figure.dot, "json"))["edges"]
    labels = [part for edge in edges for part in edge.get("_ldraw_", ()) if "years" in part.get("text", "")]
    (start, width), (next_start, _) = sorted((label["pt"][0], label["width"]) for label in labels)
    assert next_start - (start + width) > 14
