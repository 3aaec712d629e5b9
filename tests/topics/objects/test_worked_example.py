"""A counter that belongs to a door and to an alarm, through the command line."""

import json

import pytest
from click.testing import CliRunner

from dflearn.cli import main

TARGET = {"state": "Alarm.sensor.value", "def_method": "door_open", "use_method": "alarm_ringing"}


@pytest.fixture
def alarm(shared):
    return shared / "cases" / "objects" / "alarm.c"


def data(path):
    result = CliRunner().invoke(main, ["objects", str(path), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def element(method, state, line, static):
    return {"method": method, "state": state, "line": line, "static": static, "dynamic": True}


def test_as_it_is_written(alarm):
    found = data(alarm)
    assert element("door_open", "Door.opened.value", 8, static=True) in found["defs_at_exit"]
    assert element("door_open", "Alarm.sensor.value", 8, static=False) in found["defs_at_exit"]
    assert element("counter_add", "Counter.value", 8, static=True) in found["defs_at_exit"]
    assert element("alarm_ringing", "Alarm.sensor.value", 17, static=False) in found["uses_at_entry"]
    assert {**TARGET, "covered": False} in found["targets"]
    assert not any(target["covered"] for target in found["targets"])


def test_with_the_calls_the_other_way_round(alarm, tmp_path):
    ask, push = "alarm_ringing(&alarm);", "door_open(&door);"
    (tmp_path / "alarm.c").write_text(alarm.read_text("utf-8").replace(ask, "").replace(push, push + ask))
    assert {**TARGET, "covered": True} in data(tmp_path / "alarm.c")["targets"]
