"""Queries in the query widget, the explorer and the cell magic. The expected values are worked out by hand."""

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import dflearn
from dflearn.errors import DflearnError
from dflearn.program import magics

SOURCE = """\
int f(int a, int b) {
  int r = 0;
  if (a && b)
    r = 1;
  else
    warn();
  return r;
}
"""
QUIET = "cover EDGES(@CONDITIONEDGE) passing COMPLEMENT(@CALL(warn))*"
DEPS = "cover DEPS(@CONDITIONGRAPH)"
BOTH, ONLY_A, NEITHER = "a=1, b=1", "a=1, b=0", "a=0, b=0"


@pytest.fixture
def program():
    return dflearn.parse(SOURCE)


def settled(widget):
    assert widget.wait(120)
    return widget


def ask(widget, action, **arguments):
    assert widget.answer(action, arguments) == {"result": None}


def rows(widget):
    results = widget.results_view
    names = [goal["name"] for goal in widget.table_view["goals"]]
    return dict(zip(names, zip(results["statuses"], results["details"], strict=True), strict=True))


def code(view):
    return [SOURCE[start:end].rstrip(";") for start, end in view["spans"]]


def test_each_goal_has_a_test_that_covers_it_or_a_reason(program):
    found = rows(settled(program.query(QUIET)))
    assert {name: status for name, (status, _) in found.items()} == {
        "3: a true": "f",
        "3: a false": "i",
        "3: b true": "f",
        "3: b false": "i",
    }
    assert program.run(found["3: b true"][1]).result == 1
    assert "passing" in found["3: a false"][1]


def test_filters_are_placed_in_the_text_as_it_is_typed(program):
    widget = program.query("cover UNION(@4, @CALLS)", budget=0)
    text = "\n  cover UNION(@4, @CALLS)"
    ask(widget, "query", text=text)
    shown = [(text[slice(*it["span"])], it.get("letter"), code(it)) for it in widget.query_view["filters"]]
    assert shown == [
        ("UNION(@4, @CALLS)", "A", ["r = 1", "warn()"]),
        ("@4", None, ["r = 1"]),
        ("@CALLS", None, ["warn()"]),
    ]


def test_the_picture_changes_only_with_the_automaton(program):
    widget = program.query(budget=0)
    picture = widget.graph_view["svg"]
    widget.set_query(QUIET)
    assert widget.graph_view["svg"] is picture
    widget = dflearn.parse("input(x); if (x) x = 0; output(x);").query(budget=0)
    assert "skip" not in widget.graph_view["svg"]
    widget.set_query("cover @DECISIONEDGE")
    assert "skip" in widget.graph_view["svg"]


@pytest.mark.parametrize("text", ["cover EDGES(@CALS)", "", "all-uses", "cover {a >} ID"])
def test_a_bad_query_is_located_and_changes_nothing(program, text):
    widget = program.query(QUIET, budget=0)
    before = widget.get_state()
    assert "^" in widget.answer("query", {"text": text})["result"]["text"]
    assert widget.get_state() == before


def test_a_query_may_start_with_a_comment(program):
    assert program.query("// Every edge\ncover ID", budget=0).coverage.total == 9


def test_a_filter_that_selects_nothing_says_so(program):
    assert program.query("cover @40").query_view["notes"][0].startswith("@40 selects nothing")
    assert program.explore(query="cover @40").table_view["notes"][0].startswith("@40 selects nothing")


@pytest.mark.parametrize("view", ["query", "explore"])
def test_a_test_that_breaks_passing_is_reported_and_earns_nothing(program, view):
    widget = program.query(QUIET, [ONLY_A]) if view == "query" else program.explore([ONLY_A], query=QUIET)
    settled(widget).add_test(BOTH)
    breaking, keeping = widget.results_view["tests"]
    assert (breaking["adds"], breaking["note"]) == (0, "Not counted: it breaks 'passing' at 6: warn().")
    assert (keeping["adds"], keeping["note"], widget.coverage.figure) == (2, "", "2/2 = 100%")


def test_selecting_a_goal_or_a_test_marks_its_edges(program):
    widget = settled(program.query("cover @4 -> @7", [NEITHER]))
    ask(widget, "select", key=0)
    assert code(widget.focus_view) == ["r = 1", "return r"]
    widget.add_test(*widget.focus_view["witnesses"])
    assert widget.focus_view["verdict"] == "Covered by t2."
    ask(widget, "select_test", number=1)
    assert code(widget.focus_view)[2:] == ["a", "warn()", "return r"]
    ask(widget, "remove_test", number=1)
    assert widget.focus_view == {}


def test_a_smallest_suite_belongs_to_its_query(program):
    widget = program.query(DEPS, [BOTH])
    widget.generate()
    assert settled(widget).suite_view["text"] == "3 tests: 2/2 = 100%. No fewer would do."
    ask(widget, "add_suite")
    assert widget.coverage.adequate
    widget.set_query(QUIET)
    assert widget.suite is None


def searching_for_a_suite(program):
    widget = settled(program.query(DEPS))
    widget.generate()
    widget._search._step()
    assert widget.suite_view == {"searching": True}
    return widget


def test_a_search_for_a_suite_does_not_hold_up_the_next_query(program):
    widget = searching_for_a_suite(program)
    widget.set_query("cover @4")
    assert list(rows(widget)) == ["4: r = 1"]
    assert (settled(widget).suite, widget.results_view["statuses"]) == (None, "f")


def test_stopping_leaves_an_adequate_suite_and_resuming_a_smallest(program):
    widget = searching_for_a_suite(program)
    widget.stop()
    assert widget.suite_view["text"].endswith("2/2 = 100%. It is not known whether fewer would do.")
    widget.resume()
    assert settled(widget).suite == program.generate(query=DEPS).tests


def test_many_goals_are_counted_but_not_all_listed(program):
    table = program.query("cover ID -> ID -> ID -> @CONDITIONEDGE", budget=0).table_view
    assert (len(table["goals"]), table["unlisted"]) == (1000, 9**3 * 4 - 1000)


def test_a_large_program_is_drawn_a_function_at_a_time():
    body = "x++;" * 250
    program = dflearn.parse(f"int g(int x) {{ {body} return x; }}\nint f(int x) {{ {body} return g(x); }}")
    widget = program.query("cover @EXIT(g)", budget=0)
    assert (widget.graph_view["function"], widget.graph_view["all"]) == ("f", False)
    ask(widget, "select", key=0)
    assert "start of g" in widget.graph_view["svg"]


def test_two_tests_cover_a_paired_goal_between_them_in_the_explorer(program):
    explorer = program.explore([BOTH, NEITHER], query=DEPS, budget=0)
    tests = explorer.results_view["tests"]
    assert [(test["met"], test["adds"]) for test in tests] == [("hh", 0), ("h0", 1)]
    ask(explorer, "select", kind="goal", key=0)
    assert explorer.focus_view["verdict"] == "Covered by t1, t2 between them."
    ask(explorer, "remove_test", number=2)
    assert explorer.results_view["statuses"] == "fu"


def test_help_with_a_paired_goal_ends_in_two_tests(program):
    explorer = settled(program.explore(query=DEPS))
    ask(explorer, "select", kind="goal", key=1)
    ask(explorer, "help")
    assert all(step in explorer.focus_view["hint"] for step in ("b true", "b false"))
    ask(explorer, "help")
    assert sorted(program.run(test).result for test in explorer.focus_view["witnesses"]) == [0, 1]


def test_the_explorer_takes_a_typed_query_and_steps_through_it(program):
    explorer = program.explore([BOTH])
    ask(explorer, "query", text="cover @2 + @4 + {b == 7} @6")
    met = []
    for step in (0, 2, explorer.run_view["last"]):
        ask(explorer, "step", step=step)
        met.append(explorer.step_view["met"])
    assert met == ["000", "100", "110"]
    ask(settled(explorer), "select", kind="goal", key=2)
    ask(explorer, "help")
    assert "b == 7" in explorer.focus_view["hint"]


@pytest.fixture
def fql(program):
    shell = InteractiveShell.instance()
    magics.register(shell)
    shell.user_ns.update(program=program, other=dflearn.parse("input(x);"), mine=[BOTH], number=3)
    yield lambda line, cell=QUIET: shell.run_cell_magic("fql", line, cell)
    InteractiveShell.clear_instance()


def test_the_magic(fql):
    assert (fql("").text, fql("--tests mine").tests, fql("--explore").coverage.criterion) == (QUIET, [BOTH], QUIET)
    assert fql("other", "cover @CONDITIONEDGE").coverage.total == 0
    with capture_output() as shown:
        assert fql("--report --tests mine").figure == "2/2 = 100%"
        assert len(fql("--generate", DEPS).tests) == 3
    assert "control-flow automaton" in shown.outputs[0].data["text/html"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("number", "No variable 'number' holds a program. These do: program, other."),
        ("--tests mien", "Did you mean 'mine'"),
        ("--tests number", "must hold a list of tests"),
        ("--report --explore", "only one of"),
        ("cover EDGES(ID)", "The query starts on the next line."),
    ],
)
def test_the_magic_s_refusals(fql, line, cause):
    with pytest.raises(DflearnError, match=cause):
        fql(line)
