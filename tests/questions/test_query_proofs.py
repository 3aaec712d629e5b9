"""Full marks for a query rest on a proof. Where there is none, a person decides."""

from itertools import product
from random import Random

import pytest
from questions.test_queries import LETTERS, SEARCH, ask, program

from dflearn.questions import thaw
from dflearn.subject.assumptions import Assumptions

SIGNS = "int h(int a, int b) {\nint r = 0;\nif (a > 0)\nr = 1;\nif (b > 0)\nr = r + 2;\nreturn r;\n}"
DEPTH = "int h(int n) {\nif (n <= 1)\nreturn 1;\nreturn 1 + h(n - 1);\n}"
CHECKED = "int h(int a, int b) {\nassert(a < 500);\nif (a > 0)\nreturn 1;\nreturn 0;\n}"
RARE = "a + b == 1000 && a - b == 246"
KEY = "s[0] == 'k' && s[1] == 'e' && s[2] == 'y' && s[3] == 0"


@pytest.mark.parametrize(
    ("source", "model", "answer", "score"),
    [
        (SIGNS, "cover @4", f"cover @4 + @7.{{{RARE}}}", 0.5),
        (SIGNS, "cover @4", f"cover {{!({RARE})}} @4", 0),
        (SIGNS, "cover @4", f"cover @4 passing ({{!({RARE})}} ID)*", 0.5),
        (SIGNS, "cover @4", "cover {a * b != 1022117 || a == 1 || b == 1} @4", 0),
        (SIGNS, "cover @4 + @6", f"cover @4 + @7.{{{RARE}}}", 1 / 3),
        (CHECKED, "cover @4", f"cover @4 + {{{RARE}}} @2", 0.5),
        (LETTERS, "cover @4", f"cover @4 + {{{KEY}}} @5", 0.5),
        (LETTERS, "cover @4", f"cover {{!({KEY})}} @4", 0),
    ],
)
def test_a_difference_on_rare_inputs_costs_marks(source, model, answer, score):
    grade = ask(model, source, "h").grade(answer)
    assert (grade.score, grade.doubts) == (pytest.approx(score), ())


@pytest.mark.parametrize(
    ("source", "model", "answer"),
    [
        (SIGNS, "cover @4", "cover {a - 1 >= 0} @7"),
        (SIGNS, "cover {a > b} @7", "cover {a - b > 0} @7"),
        (SIGNS, "cover @4", "cover @4 + @7.{a > 0 && a < 0}"),
        (LETTERS, "cover {i > 5} @5", "cover {i >= 6} @5"),
        (LETTERS, "cover @4", "cover {i > 0} @5"),
        (LETTERS, "cover @CONDITIONEDGE", "cover @DECISIONEDGE"),
        (SEARCH, "cover {i > 2} @5 passing NOT(@2)* . @2 . ID*", "cover {2 < i} @EXIT(h) passing NOT(@2)* . @2 . ID*"),
        (DEPTH, "cover {n > 3} @4", "cover {n >= 4} @4"),
    ],
)
def test_an_equivalent_answer_is_proved_so(source, model, answer):
    grade = ask(model, source, "h").grade(answer)
    assert (grade.score, grade.doubts) == (1, ())


@pytest.mark.parametrize(
    ("source", "model", "answer"),
    [
        (LETTERS, "cover @4", "cover @4 passing NOT(@4)* . (@4 . NOT(@4)*) <= 150"),
        (LETTERS, "cover @4", "cover @4 + {i * i == 81000000} @5"),
        (LETTERS, "cover @4", "cover @4 passing (NOT(@4) + {i * 3 != 9000} @4)*"),
        (DEPTH, "cover {n > 3} @4", "cover {n > 3} @4 passing NOT(@2)* . (@2 . NOT(@2)*) <= 190"),
    ],
)
def test_a_difference_on_long_runs_never_gets_quiet_full_marks(source, model, answer):
    grade = ask(model, source, "h").grade(answer)
    assert grade.score < 1 or grade.doubts


def test_without_z3_a_person_checks_an_answer_that_needs_a_proof(monkeypatch):
    question = ask("cover @4", SIGNS, "h")
    monkeypatch.setattr("dflearn.feasibility.smt.is_installed", lambda: False)
    assert question.grade("cover {a - 1 >= 0} @7").doubts
    assert not question.grade("cover @4").doubts


def test_the_solver_alone_agrees_with_running_every_input(monkeypatch):
    monkeypatch.setattr("dflearn.subject.boundaries.BoundarySearch.search", lambda self, tries: None)
    source = "int h(int a, int b) {\nint s = 0;\nwhile (s < a) {\nif (s == b)\na--;\ns++;\n}\nreturn s;\n}"
    subject = program(source, "h").assuming(Assumptions("a >= 0 && a < 14 && b >= 0 && b < 14"))
    inputs = [f"a={a}, b={b}" for a, b in product(range(14), repeat=2)]
    parts = ["@5", "@6", "({s > 0} @8)", "({s != 12} @6)", "({s != 12} @8)", "({b < 12} @5)", "({a > b} @2)", "@8"]
    random = Random(0)
    queries = [f"cover {part}" for part in parts]
    queries += [f"cover {' -> '.join(random.sample(parts, 2))}{end}" for end in ("", " passing NOT(@5)*") * 3]
    meeting = {
        query: [run.trace.test for run in subject.analyser(query).cover(inputs).runs if run.met] for query in queries
    }
    quiet = 0
    for model in ("cover @5", "cover @6", "cover @8"):
        key = {"model": model, "tests": [meeting[model][0], inputs[0]], "accidents": []}
        question = thaw(subject, {"kind": "query", "ask": "Do it.", "key": key})
        for answer in queries:
            grade, is_same = question.grade(answer), meeting[answer] == meeting[model]
            assert grade.doubts or (grade.score == 1) == is_same, (model, answer)
            quiet += not grade.doubts
    assert quiet > 2 * len(queries)
