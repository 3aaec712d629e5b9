"""Blocks, sets of paths, tests, verdicts and written questions. Every expected answer was worked out on paper."""

import json
import subprocess
import sys

import pytest
from questions.programs import OVERWRITES, SUMS, ask, reasons, subject

import dflearn
from dflearn import DflearnError
from dflearn.questions import HIDDEN, KINDS, Marks, UnreadableAnswer, practice_questions, thaw
from dflearn.subject.assumptions import Assumptions

# In OVERWRITES, c > 5 implies c > 0. Here: 1 input and test; 2 y = 1; 3 y = 2; 4 test; 5 output(y); 6 the end.
TWICE = "input(x);\nif (x > 0) y = 1;\nelse y = 2;\nif (x > 5) output(y);\noutput(0);\n"
STALLS = "input(x);\ny = 10 / x;\nwhile (x == 7) y = 0;\noutput(y);\n"
OPTIONS = ["all-defs", "all-uses", "all-du-paths", "all-edges"]
PRIME = "1-2-3-4-5, 1-2-4-5, 2-3-4-2, 2-4-2, 3-4-2-3, 4-2-3-4, 4-2-4"
ONE_OF_EACH = [
    {"kind": "blocks"},
    {"kind": "du-paths", "var": "s"},
    {"kind": "prime-paths"},
    {"kind": "test-for-pair", "pair": "(s, 3, 3)"},
    {"kind": "suite", "most": 4},
    {"kind": "infeasible"},
    {"kind": "spanning"},
    {"kind": "choice", "options": OPTIONS, "correct": "B"},
]


def score(question, answer):
    return question.grade(answer).score


@pytest.mark.parametrize(
    "answer",
    [
        "1-3\n4-5\n6-7\n8-9\n10-11",
        "3, 5, 6, 8-9, 10",
        "{10}, {8, 9}, {6}, {4–5}, {1..3}",
        "{{1,2,3},{4,5},{6,7},{8,9},{10,11}}",
        "B1: lines 1 to 4\nB2: 5\nB3: 6\nB4: 7, 8, 9\nB5: 10",
        "1. 1-3\n2. 4-5\n3. 6\n4. 8 9\n5. 10",
        "1: 1-3; 2: 4-5; 3: 6; 4: 8-9; 5: 10",
    ],
)
def test_blocks_in_any_notation_wherever_the_braces_go(answer):
    assert score(ask("blocks"), answer) == 1


def test_wrong_blocks():
    question = ask("blocks")
    assert score(question, "1-5; 6; 8-9; 10") == 3 / 6
    assert "does not include line 5: it ends where another path joins" in reasons(question, "1-5; 6; 8-9; 10")[0][1]
    assert score(question, "1,2,3,4,5,6,7,8,9,10,11") == score(question, "1-999999999") == 0


def test_a_line_can_be_in_two_blocks():
    assert score(ask("blocks", TWICE), "1-2; 2; 3; 4; 5") == 1


@pytest.mark.parametrize(
    "answer",
    [
        PRIME,
        "{" + PRIME + "}",
        PRIME.replace(", ", "\n").replace("-", " → "),
        PRIME.replace(", ", "\n").replace("-", ", "),
        "[" + PRIME.replace(", ", "] [").replace("-", ",") + "]",
        PRIME.replace(", ", " "),
    ],
)
def test_prime_paths_in_any_notation(answer):
    assert score(ask("prime-paths"), answer) == 1


@pytest.mark.parametrize(
    ("path", "why"),
    [("1,2,3", "part of the longer simple path 1-2-3-4-5"), ("1-3", "no edge"), ("1-2-4-2", "node 2 twice")],
)
def test_why_a_path_is_not_prime(path, why):
    assert why in reasons(ask("prime-paths"), path)[0][1]


def test_du_paths():
    question, right = ask("du-paths", var="s"), "1-2-3, 1-2-4-5, 3-4-2-3, 3-4-5"
    assert (score(question, right), score(question, "1-2-3, 3-4-5")) == (1, 0.5)
    assert "node 3 redefines it" in reasons(question, "1-2-3-4-5")[0][1]
    assert "must go on along an edge" in reasons(ask("du-paths", var="k"), "1-2")[0][1]
    assert score(question, f"{right}, {PRIME}, 1-2, 2-3, 2-4, 3-4, 4-2, 4-5") == 0


def test_any_test_that_covers_the_pair_is_right():
    question = ask("test-for-pair", pair="s, 3, 3")
    assert [score(question, test) for test in ("n=2, k=1", "<k = 9, n = 5>", "3 3", "n=1, k=1")] == [1, 1, 1, 0]
    with pytest.raises(UnreadableAnswer, match="2 tests"):
        question.grade("n=1, k=1\nn=2, k=1")


def test_a_suite_earns_its_share_and_pays_for_its_size():
    question = ask("suite", TWICE, criterion="all-edges", most=2)
    assert score(question, "x=6\nx=0") == score(question, "T = {t1: <x=9>, t2: <x=-1>}") == 1
    assert score(question, "1. x=6\n\n# again\n2. x=6") == 4 / 7
    assert score(question, "x=6\nx=0\nx=1\nx=2") == 0.5
    assert score(question, "\n".join(map(str, range(2000)))) == 0.001


def test_bad_tests_are_named_and_the_rest_are_graded():
    grade = ask("suite", STALLS, criterion="all-defs", most=None, key={"goals": ["d1(y)"]}).grade("x=7\nx=0\nq=1\nx=2")
    endless, faulting, unreadable = (reason.text for reason in grade.withheld().reasons)
    assert grade.score == 1
    assert "1,000,000 steps" in endless
    assert "stops on line 2" in faulting
    assert "'q=1'" in unreadable


def test_a_test_must_meet_the_precondition():
    program = subject(TWICE).assuming(Assumptions("x < 100"))
    question = thaw(program, {"kind": "test-for-pair", "pair": "(y, 2, 5)"})
    assert score(question, "x=99") == 1
    for read in (question.check, question.grade):
        with pytest.raises(UnreadableAnswer, match="precondition"):
            read("x=100")


def test_infeasible_pairs():
    question = ask("infeasible", TWICE)
    assert score(question, "(y, 3, 5)") == 1
    assert score(question, ", ".join(map(str, question.flow.pairs))) == score(question, "{}") == 0
    assert "It is feasible" in reasons(question, "(y, 2, 5)")[0][1]


def test_any_smallest_spanning_set_is_right():
    """The two pairs of y imply all the others but that of x on the edge (4, 6)."""
    question = ask("spanning", TWICE)
    assert score(question, "(y, 2, 5), (y, 3, 5), (x, 1, (4, 6))") == 1
    assert score(question, ", ".join(map(str, question.flow.pairs))) == 0
    either = ask("spanning", "input(a, b);\nif (a > 0) output(b);\noutput(0);")
    assert score(either, "(a, 1, (1, 3)), (b, 1, 2)") == score(either, "(a, 1, (1, 3)), (a, 1, (1, 2))") == 1
    assert score(either, "(a, 1, (1, 3)), (a, 1, (1, 2)), (b, 1, 2)") == 0


def test_a_spanning_set_is_refused_where_a_pointer_hides_implications():
    """Every path that covers (a, 3, (3, 5)) covers (a, 3, 5), but subsumption does not claim it."""
    source = "input(a, b); p = &a;\nif (b) p = &b;\n*p = 1;\nif (a) output(0);\noutput(a);"
    with pytest.raises(DflearnError, match="The graph alone does not tell"):
        ask("spanning", source)


def test_the_prompt_for_a_spanning_set_tells_of_short_circuits():
    question = ask("spanning", "input(a, b);\nif (a > 0 && b > 0) output(1);\nelse output(2);")
    assert score(question, "(a, 1, (1, 2)), (b, 1, (1, 3))") == 1 > score(question, "(a, 1, (1, 2)), (a, 1, (1, 3))")
    assert "short circuit" in question.prompt
    assert "short circuit" not in ask("spanning", TWICE).prompt


def test_multiple_choice():
    one, several = (ask("choice", options=OPTIONS, correct=correct) for correct in ("all-uses", ["B", "c"]))
    assert [score(one, answer) for answer in ("B", "(b)", "B. all-uses", "All-uses", "A")] == [1, 1, 1, 1, 0]
    assert [score(several, answer) for answer in ("C and B", "BC", "b", "A, B, C, D")] == [1, 1, 0.5, 0]
    for answer in ("A, B", "E", "bad"):
        with pytest.raises(UnreadableAnswer):
            one.check(answer)


def test_an_option_that_is_written_out_is_told_from_those_like_it():
    question = ask("choice", options=["x = 1", "y = 1", "int n", "int N", "z = a", "dcu(z, 1) = {4}"], correct="B")
    written = ("x = 1", "y = 1", "b. y = 1", "Answer: y = 1", "int n", "int N", "z = a", "{4}", "answer = e")
    assert "".join(question.picked(answer)[1][0] for answer in written) == "ABBBCDEFE"
    assert [score(question, answer) for answer in ("x = 1", "y = 1")] == [0, 1]
    for answer, message in (("1", "option A or B"), ("INT n", "option C or D"), ("w = 1", "Cannot read")):
        with pytest.raises(UnreadableAnswer, match=message):
            question.grade(answer)


def test_a_letter_of_another_alphabet_is_no_option():
    with pytest.raises(UnreadableAnswer):
        ask("choice", options=list("123456789"), correct="I").grade("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}")


def test_typed_answers_are_frozen_only_in_the_key():
    for fields in ({"kind": "text", "model": "MARKER"}, ONE_OF_EACH[-1] | {"explanation": "MARKER"}):
        question = thaw(subject(), fields)
        handed_out = json.dumps(question.freeze() | {"key": HIDDEN | question.told})
        assert "MARKER" not in handed_out + question.prompt + repr(question.grade("A").withheld())
        assert "correct" not in handed_out


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"kind": "du-paths"}, "field 'var': It is missing"),
        ({"kind": "suite", "mots": 2}, "field 'mots': There is no such field. Did you mean 'most'"),
        ({"kind": "suite", "most": True}, "field 'most': It must be a whole number"),
        ({"kind": "suite", "most": 0}, "most must be from 1"),
        ({"kind": "suite", "most": 1}, "most is 1, which is too few.* 2 tests"),
        ({"kind": "suite", "sidetrips": True}, "sidetrips"),
        ({"kind": "test-for-pair", "pair": "(y, 3, 5)"}, "No test can cover"),
        ({"kind": "test-for-pair", "pair": "(y, 2, 4)"}, "no pair"),
        ({"kind": "test-for-pair", "pair": "{}"}, "pair must be written"),
        ({"kind": "choice", "options": ["a"], "correct": "a"}, "options must"),
        ({"kind": "choice", "options": OPTIONS}, "correct must"),
        ({"kind": "choice", "options": OPTIONS, "correct": 1}, "field 'correct': It must be text"),
    ],
)
def test_a_bad_question_is_refused(fields, message):
    with pytest.raises(DflearnError, match=message):
        thaw(subject(TWICE), fields)


def test_too_many_paths_are_refused():
    with pytest.raises(DflearnError, match="more than 100 prime paths"):
        ask("prime-paths", "if (x) y = 1;\n" * 8)


@pytest.mark.parametrize("fields", ONE_OF_EACH[3:6], ids=lambda fields: fields["kind"])
def test_an_unknown_verdict_is_refused(fields, monkeypatch):
    monkeypatch.setattr("dflearn.feasibility.search.FeasibilitySearch.decide", lambda *_: ())
    with pytest.raises(DflearnError, match="is unknown"):
        thaw(subject(), fields)


def test_grading_a_frozen_key_never_loads_the_solver():
    program = subject()
    script = """if True:
        import json, sys
        from dflearn import Conventions
        from dflearn.questions import thaw
        from dflearn.subject import Subject
        text, frozen = json.load(sys.stdin)
        for each in frozen:
            question = thaw(Subject.of_text(text, Conventions.of()), each)
            assert question.grade(question.solution).score == 1, each
            question.grade({"suite": "1 1", "spanning": "(t, 3, 3), (k, 1, 3)"}.get(question.kind, ""))
        assert "z3" not in sys.modules"""
    frozen = [thaw(program, fields).freeze() for fields in ONE_OF_EACH]
    subprocess.run([sys.executable, "-c", script], input=json.dumps([SUMS, frozen]), text=True, check=True)


@pytest.mark.parametrize("kind", KINDS)
def test_an_answer_is_checked_without_the_key(kind):
    program = subject(OVERWRITES)
    question = practice_questions(program, [kind])[0]
    hidden = thaw(program, question.freeze() | {"key": HIDDEN | question.told})
    assert hidden.check(question.solution) == question.check(question.solution)
    assert hidden.check(" \n") == Marks()
    assert hidden.hint
    with pytest.raises(UnreadableAnswer):
        hidden.check("?" * 30_000 if question.by_hand else "what = [?")


@pytest.mark.parametrize(
    ("fields", "answer", "texts"),
    [
        ({"kind": "dcu", "var": "s", "node": 1}, "2", ["1 item is wrong.", "2 items are missing."]),
        ({"kind": "judge-path", "var": "s", "path": [1, 2, 3, 4]}, "no", ["The answer is only partly right."]),
        ({"kind": "give-path", "var": "s", "definition": 1, "use": 5}, "none", ["The answer is not right."]),
        ({"kind": "count", "var": "s", "use": "c"}, "9", ["The answer is not right."]),
        ({"kind": "coverage", "tests": ["1 1"]}, "0%", ["The answer is not right."]),
        (
            {"kind": "test-for-pair", "pair": "(s, 3, 3)"},
            "1 1",
            ["In your test, the pair is not covered. It takes the path 1-2-3-4-5."],
        ),
    ],
)
def test_a_withheld_grade_tells_only_what_sort_of_mistake_and_how_many(fields, answer, texts):
    grade = thaw(subject(), fields).grade(answer)
    withheld = grade.withheld()
    assert [(r.text, r.marks, r.item) for r in withheld.reasons] == [(text, Marks(), "") for text in texts]
    assert withheld.score == grade.score


def test_on_a_bare_graph_a_test_is_a_path():
    graph = dflearn.graph({"edges": [[1, 2], [1, 3], [2, 4], [3, 4]], "defs": {1: "x"}, "node_uses": {4: "x"}})
    question = thaw(graph.subject, {"kind": "suite", "criterion": "all-du-paths"})
    assert (score(question, "1-2-4\n[1, 3, 4]"), score(question, "1-2-4\n1-4")) == (1, 0.5)


def test_a_test_counts_even_if_it_covers_what_was_declared_infeasible():
    subject = dflearn.parse("int f(int a) {\nint r = 0;\nif (a > 0)\nreturn r;\nreturn 1;\n}").subject
    declared = subject.assuming(Assumptions("", ("(r, 1, 2)",)))
    question = thaw(declared, {"kind": "test-for-pair", "pair": "(a, 1, (1, 2))", "key": {"example": ["a=1"]}})
    assert question.grade("a=1").score == 1
