"""Questions that are answered with a query, and questions whose criterion is one."""

import json
import subprocess
import sys
from functools import cache
from itertools import combinations, product
from random import Random

import pytest

from dflearn import Conventions
from dflearn.errors import DflearnError
from dflearn.fql.comparing import Demand, evading, small_suite
from dflearn.questions import HIDDEN, UnreadableAnswer, practice_questions, thaw
from dflearn.subject import Subject
from dflearn.subject.assumptions import Assumptions

SOURCE = """\
int f(int v) { return v + 1; }
int g(int v) { return v - 1; }
int top(int x, int y, int z)
{
    int t = 10 * x;
    if (y > 0)
        t = f(t);
    if (z > 0 && y < 5)
        t = g(t);
    if (y == 7)
        t = 0;
    return t;
}
"""
NO_F = "cover @9 passing NOT(@CALL(f))*"


@cache
def program(text=SOURCE, function="top"):
    return Subject.of_text(text, Conventions.of(), function)


@cache
def ask(model, *source):
    """As the grader has it: read back from JSON."""
    question = thaw(program(*source), {"kind": "query", "ask": "Do it.", "model": model})
    return thaw(program(*source), json.loads(json.dumps(question.freeze())))


RIGHT = {
    "cover @7 + @9": [
        "COVER @LINE(9) | @line(7)",
        "cover UNION(EDGES(@7), EDGES(@9)) + @7  # line 7 twice",
        "```fql\ncover @CALL(f) +\n @ENTRY(g)\n```",
        "in @FUNC(top) cover @CALLS",
        "cover @CALLS & @FUNC(top)",
    ],
    "cover {x > 0} @9": ["cover {0<x} @9", "cover {x>=1} @CALL(g)", "cover {!(x<=0)} @9", "cover {t > 1} @CALL(g)"],
    "cover @CALL(f) -> @CALL(g)": ['cover @CALL(f)."ID*".@CALL(g)', "cover {y > 0} @9", "cover @9 passing ID*.@7.ID*"],
    NO_F: ["cover @9 passing ^COMPLEMENT(@7)*$", "cover {y <= 0} @9", 'cover ^"NOT(@7)*".@CALL(g)'],
    "cover @CONDITIONEDGE & @6": ["cover @DECISIONEDGE & (@6 | @7)", "cover STATES(@12, {y > 0})", "cover DEPS(@6)"],
    "cover DEPS(@8)": [
        "in @8 cover DEPS(ID)",
        "cover PATHS(@CONDITIONGRAPH & @8, 1)",
    ],
}
WRONG = {
    "cover @7 + @9": {"cover @7": 0.5, "cover EDGES(ID)": 0, "cover PATHS(ID, 1)": 0, "cover @99": 0, "cover @12": 0},
    "cover {x > 0} @9": {
        "cover {x > 1} @9": 0,
        "cover {x >= 0} @9": 0,
        "cover {x > 0 && x != 4321} @9": 0,
        "cover {x > 0 && t != 4320} @9": 0,
        "cover {x > 0 && t < 7770} @9": 0,
        "cover {x > 0} @9 + {x == 12345} @9 + {x == 54321} @9": 1 / 3,
        "cover {x > 0} @CALL(g) + {z == 12345} @12": 0.5,
    },
    NO_F: {"cover @9": 0.5, "cover @9 passing NOT(@11)*": 0.5, "cover @12": 0},
    "cover DEPS(@8)": {"cover @9": 1 / 3},
}


@pytest.mark.parametrize(("model", "answer"), [(model, it) for model, answers in RIGHT.items() for it in answers])
def test_another_spelling_earns_full_marks(model, answer):
    grade = ask(model).grade(answer)
    assert (grade.score, grade.doubts, {reason.kind for reason in grade.reasons} - {"note"}) == (1, (), set())


def test_selecting_more_than_the_aim_costs_marks_even_if_it_follows_from_the_aim():
    grade = ask("cover @7 + @9").grade("cover @7 + @9 + @12")
    assert grade.score == pytest.approx(2 / 3)
    assert ["does not ask for it" in reason.text for reason in grade.reasons] == [True]


@pytest.mark.parametrize(("model", "answer"), [(model, it) for model, answers in WRONG.items() for it in answers])
def test_another_meaning_earns_its_share(model, answer):
    grade = ask(model).grade(answer)
    assert grade.score == pytest.approx(WRONG[model][answer])
    assert {reason.kind for reason in grade.reasons} - {"note"}


def test_a_fraction_tells_two_bounds_on_a_double_apart():
    question = ask("cover {x > 0} @2", "double h(double x) {\nreturn x;\n}", "h")
    assert [question.grade(f"cover {{{it}}} @2").score for it in ("0.0 < x", "x >= 1", "x >= 0")] == [1, 0, 0]


def test_a_fault_counts_only_if_the_program_or_the_model_asks_for_it():
    source = "int h(int x) {\nint y = 9 / x;\nassert(x != 3);\nreturn y;\n}", "h"
    assert [ask("cover @3", *source).grade(f"cover @{line}").score for line in (2, 4)] == [1, 0]
    assert [ask("cover {x == 0} @2", *source).grade(f"cover {{!x}} @{line}").score for line in (2, 3)] == [1, 0]


def test_full_marks_agree_with_running_every_input():
    inputs = [f"x={x}, y={y}, z={z}" for x, y, z in product(range(3), range(9), range(2))]
    subject = program().assuming(Assumptions("x >= 0 && x < 3 && y >= 0 && y < 9 && z >= 0 && z < 2"))
    parts = ["@7", "@9", "@11", "@12", "(@CONDITIONEDGE & @8)", "({t > 10} @12)", "({y > x} @6)", "({y >= x} @6)"]
    random = Random(0)
    endings = ["", "", " passing NOT(@7)*", " passing NOT(@11)*"]
    queries = [
        f"cover {random.choice([' + ', ' -> ']).join(random.sample(parts, random.choice([1, 2])))}{end}"
        for end in endings * 4
    ]

    def least_sets(query):
        runs = subject.analyser(query).cover(inputs).runs
        sets = {frozenset(run.trace.test for run in runs if goal in run.met) for goal in subject.goals(query)}
        return {it for it in sets if it and not any(other and other < it for other in sets)}

    meanings = {query: least_sets(query) for query in queries}
    for model in [query for query in queries if meanings[query]][:2]:
        question = thaw(subject, {"kind": "query", "ask": "Do it.", "model": model})
        right = {answer for answer in queries if question.grade(answer).score == 1}
        assert right == {answer for answer in queries if meanings[answer] == meanings[model]}


def test_what_follows_from_demands_agrees_with_trying_every_suite():
    random = Random(0)

    def demand():
        options = (frozenset(random.sample(range(1, 32), random.randint(1, 2))) for _ in range(random.randint(1, 3)))
        return Demand(frozenset(options))

    for _ in range(500):
        wanted, *given = (demand() for _ in range(4))
        evaders = [s for s in range(32) if all(it.is_met_by(s) for it in given) and not wanted.is_met_by(s)]
        assert ((allowed := evading(wanted, given)) is not None) == bool(evaders)
        assert not evaders or sum(1 << index for index in small_suite(given, allowed)) in evaders


def test_feedback_gives_a_test_that_tells_the_queries_apart_and_withholds_it():
    grade = ask("cover {x > 0} @9").grade("cover {x > 1} @CALL(g)")
    (extra,) = (reason for reason in grade.reasons if reason.kind == "wrong")
    test = extra.text.rpartition("by <")[2].removesuffix(">.")
    assert [program().analyser(f"cover {{x > {n}}} @CALL(g)").cover([test]).covered for n in (0, 1)] == [1, 0]
    assert [reason.text for reason in grade.withheld().reasons] == ["1 item is wrong.", "1 item is missing."]
    forgetful = ask(NO_F).grade("cover @9")
    assert any("count, and the aim does not" in reason.text for reason in forgetful.reasons)
    assert "passing" not in repr(forgetful.withheld())


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("cover @CALL(h)", r"no function 'h'[^^]*\^"),
        ("# cover @7", "no use for '#'"),
        ("cover @9" + "{x}" * 51, "51 predicates, and grading allows 50"),
        ("cover ID -> ID -> ID", "goals, and grading allows 500"),
        ('cover ID -> "ID == 200" -> "ID == 200"', "filters, and grading allows 5,000"),
    ],
)
def test_a_bad_query_is_unreadable_with_or_without_the_key(answer, message):
    question = ask(NO_F)
    for read in (question.grade, thaw(program(), question.freeze() | {"key": HIDDEN}).check):
        with pytest.raises(UnreadableAnswer, match=message):
            read(answer)


@pytest.mark.parametrize(
    ("model", "message"),
    [("", "model must be a query"), ("cover @9 -> @11", "no goal that a test can meet"), ("cover (", "cannot be used")],
)
def test_a_bad_model_is_refused(model, message):
    with pytest.raises(DflearnError, match=message):
        ask(model)


LETTERS = "int h(char s[]) {\nint i = 0;\nwhile (s[i])\ni++;\nreturn i;\n}"
EQUAL = "int h(int a, int b, int c) {\nif (a == b && b == c)\nreturn 1;\nreturn 0;\n}"
SEARCH = "int h(int a[], int n) {\nint i = 0;\nwhile (i < n && a[i] != 7)\ni++;\nreturn i;\n}"
CENTURY = "int h(int y) {\nif (y % 400 != 0 && y % 100 == 0)\nreturn 0;\nreturn 1;\n}"


@pytest.mark.parametrize(
    ("source", "model", "right", "wrong"),
    [
        (LETTERS, "cover {i > 5} @5", "cover {i == 5} @4", "cover {i == 6} @5"),
        (LETTERS, "cover {s[i] == 'x'} @4", "cover @4 {s[i - 1] == 120}", "cover {s[i] >= 'x'} @4"),
        (EQUAL, "cover {a >= 100} @3", "cover {c > 99} @DECISIONEDGE & @3", "cover {a >= 100 && c != 777} @3"),
        (SEARCH, "cover {i > 2} @5", "cover {i == 2} @4", "cover {i > 2 && i < 12} @5"),
        (CENTURY, "cover {y < 1900} @3", "cover {y <= 1800} @3", "cover {y != 1900} @3"),
    ],
)
def test_differences_that_no_single_number_shows_are_found(source, model, right, wrong):
    assert [ask(model, source, "h").grade(answer).score for answer in (right, wrong)] == [1, 0]


def test_goals_that_are_spelt_as_in_the_model_need_no_solver():
    script = """if True:
        import json, sys
        from dflearn import Conventions
        from dflearn.questions import thaw
        from dflearn.subject import Subject
        text, frozen = json.load(sys.stdin)
        question = thaw(Subject.of_text(text, Conventions.of(), "top"), frozen)
        assert question.grade("cover @9").score == 0.5
        assert question.grade("COVER @line(9) passing COMPLEMENT(@call(f))*").score == 1
        assert "z3" not in sys.modules"""
    given = json.dumps([SOURCE, ask(NO_F).freeze()])
    subprocess.run([sys.executable, "-c", script], input=given, text=True, check=True)


def test_practice_has_different_aims_whose_solutions_are_right():
    questions = practice_questions(program(), ["query"])
    assert all(one.prompt != other.prompt for one, other in combinations(questions, 2))
    assert all(any(word in it.solution for it in questions) for word in ("->", "passing", "@CONDITIONEDGE"))
    assert {question.grade(question.solution).score for question in questions} == {1}


def test_a_suite_for_mcdc_needs_both_halves():
    question = thaw(program(), {"kind": "suite", "criterion": "cover DEPS(@8)"})
    suites = ["0 0 1", "0 0 1\n0 0 0", "0 0 1\n0 0 0\n0 5 1"]
    assert [question.grade(suite).score for suite in suites] == [0, 0.5, 1]


def test_a_test_that_breaks_passing_counts_for_nothing():
    suite = thaw(program(), {"kind": "suite", "criterion": NO_F})
    assert [suite.grade(test).score for test in ("0 0 1", "0 1 1")] == [1, 0]
    assert "breaks 'passing' at 7" in suite.grade("0 1 1").withheld().reasons[0].text
    figure = thaw(program(), {"kind": "coverage", "criterion": "cover DEPS(@8)", "tests": ["0 0 1", "0 0 0"]})
    assert figure.solution == "1/2 = 50%"
    assert "It covers 1 goal: 8: z > 0 decides" in figure.grade("2/2").reasons[1].text
    with pytest.raises(DflearnError, match="must be c-use, p-use or all-uses"):
        thaw(program(), {"kind": "covered-pairs", "criterion": NO_F, "tests": ["0 0 1"]})


def test_a_handout_warns_of_a_filter_that_selects_nothing():
    question = thaw(program(), {"kind": "query", "ask": "Do it.", "key": HIDDEN})
    (warning,) = question.warnings("cover @7 -> @99  # a slip")
    assert warning.startswith("@99 selects nothing")
    assert question.warnings("cover {v > 0}") == []
