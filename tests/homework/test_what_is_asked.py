"""Assignments that ask for direct tours, name a part of a line, or rest on a program with a bug."""

import json

import pytest
from homework.authoring import dflearn

from dflearn.homework.key import Key

BOOKS_ANSWER = "1-2-8\n1-2-3-5-6-7-2-8\n1-2-3-4-3-4-3-5-6-7-2-8"
INDIRECT = "1-2-3-5-6-7-2-8\n1-2-3-4-3-4-3-5-6-7-2-8"


@pytest.fixture
def assigned(tmp_path):
    def assign(program, question, status=0):
        text = f'format = 1\ntitle = "T"\n[programs.p]\n{program}\n[[questions]]\nid = "q"\n{question}\n'
        (tmp_path / "hw.toml").write_text(text)
        said = dflearn("assign", tmp_path / "hw.toml", "--out", tmp_path / "out", status=status).output
        return said, None if status else next(iter(Key.load(tmp_path / "out").variants.values())).questions["q"]

    return assign


@pytest.fixture
def graph(shared):
    return f"file = {json.dumps(str(shared / 'cases/published/ao_ex723_graphI.json'))}"


def test_the_books_answer_by_direct_tours_earns_full_marks(assigned, graph):
    said, question = assigned(graph, 'kind = "suite"\nmost = 3\ndirect = true')
    assert "direct" not in said
    assert "directly" in question.prompt
    assert question.grade(BOOKS_ANSWER).score == 1
    assert question.grade(INDIRECT).score < 1


def test_sidetrips_that_would_be_ignored_point_to_direct(assigned, graph):
    said, question = assigned(graph, 'kind = "suite"\nsidetrips = false')
    assert "direct = true" in said
    assert question.grade(INDIRECT).score == 1


def test_a_question_names_a_part_of_a_line(assigned):
    program = 'source = "input(n);\\nfor (i = 0; i < n; i++)\\n  output(i);"\nlevel = "line"'
    _, question = assigned(program, 'kind = "dcu"\nvar = "i"\nnode = "2a"')
    assert question.solution == "{2c, 3}"
    assert question.grade("2c, 3").score == 1


@pytest.mark.parametrize("question", ['kind = "suite"', 'kind = "infeasible"', 'kind = "coverage"\ntests = ["x=0"]'])
def test_a_program_with_a_bug_is_not_set(assigned, question):
    program = 'source = "input(x);\\nz = 0;\\nif (x > 0) {\\n  y = x / z;\\n  if (y > 1) output(x);\\n}"'
    said, _ = assigned(program, question, status=2)
    assert "line 4" in said.lower()
    assert "fix the program" in said
