"""The rounds widget's state. The sets were worked out on paper, for the program in `questions/programs.py`."""

import json

import pytest
from questions.programs import SUMS

import dflearn


@pytest.fixture
def widget():
    return dflearn.parse(SUMS).rounds()


def sets(widget, id, only=None):
    """A node's IN, GEN, KILL and OUT, as in "k1 s1". With `only`, the members that are "new" or "killed"."""
    row = next(row for row in widget.view["rows"] if row["id"] == str(id))
    return [
        None if cell is None else " ".join(f"{d['var']}{d['node']}" for d in cell if not only or d[only])
        for cell in row["sets"]
    ]


def test_at_the_start_only_gen_and_kill_are_known(widget):
    assert sets(widget, 3) == [None, "s3 t3", "s1", None]
    assert widget.view["node"] is None


def test_a_visit_says_what_arrived_and_what_was_killed(widget):
    widget.on_go(4)
    assert widget.view["heading"] == "Round 1: node 4"
    assert sets(widget, 4) == ["k1 n1 s1 s3 t3", "n4", "n1", "k1 n4 s1 s3 t3"]
    assert sets(widget, 4, "killed")[0] == "n1"
    arrived, left, follows = widget.view["sentences"]
    assert "d1(k), d1(n), d1(s) from node 2" in arrived
    assert left.startswith("Node 4 redefines n, which kills d1(n).")
    assert follows == "That is news to node 2, so round 2 visits it again."


def test_the_second_round_marks_only_what_came_round_the_loop(widget):
    widget.on_move_round(True)
    widget.on_move(1)
    assert widget.view["heading"] == "Round 2: node 2"
    assert sets(widget, 2, "new") == ["n4 s3 t3", "", "", "n4 s3 t3"]
    assert sets(widget, 4, "new") == ["", "", "", ""]
    assert len(widget.view["edges"]) == 1


def test_rounds_step_both_ways_and_stop_at_the_ends(widget):
    steps = []
    for forward in (True, True, True, False, False, False):
        widget.on_move_round(forward)
        steps.append(widget.step)
    assert steps == [5, 8, 8, 5, 0, 0]


def test_stepping_back_shows_what_was_shown_before(widget):
    views = []
    for _ in range(8):
        views.append(widget.view)
        widget.on_move(1)
    for view in reversed(views):
        widget.on_move(-1)
        assert widget.view == view


def test_clicking_a_node_goes_through_its_visits(widget):
    key = widget.visits[1].node.key
    steps = []
    for _ in range(3):
        widget.on_visit(key)
        steps.append(widget.step)
    assert steps == [2, 6, 2]


def test_one_variable_can_be_followed(widget):
    widget.on_follow("s")
    widget.on_go(99)
    assert sets(widget, 3) == ["s1 s3", "s3", "s1", "s3"]
    assert "After 2 rounds" in widget.view["sentences"][-1]


def test_a_long_set_is_shown_in_full_only_in_the_row_in_hand():
    widget = dflearn.parse("input(c);" + "".join(f"v{i} = 0;" for i in range(29)) + "if (c) output(c);").rounds()
    widget.on_go(1)
    assert (len(sets(widget, 1)[1].split()), widget.view["rows"][0]["more"]) == (30, [0, 0, 0, 0])
    widget.on_go(2)
    assert (len(sets(widget, 1)[1].split()), widget.view["rows"][0]["more"]) == (24, [0, 6, 0, 6])


def test_the_still_picture_has_the_final_sets(widget):
    assert "{d1(k), d4(n), d1(s), d3(s), d3(t)}" in widget.still()


@pytest.mark.parametrize("choices", [{}, {"level": "line", "scope": "program"}], ids=["default", "line"])
@pytest.mark.parametrize("name", ["alias", "factorial", "list", "search"])
def test_every_step_of_every_function_can_be_shown(name, choices):
    program = dflearn.example(name, **choices)
    for function in program.functions:
        widget = program.rounds(function)
        for step in range(len(widget.visits) + 1):
            widget.on_go(step)
            json.dumps(widget.view)
        assert all(row["sets"][0] is not None for row in widget.view["rows"])
