"""A user's space, from one file outside the package, in the Planner and the commands."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

from astar_grid_planner import (
    GridMap,
    InputError,
    Navigator,
    Planner,
    Space,
    load_map,
    register_space,
)
from astar_grid_planner.cli.main import main
from astar_grid_planner.spaces.own import load_space

FILE = Path(__file__).with_name("turning_space.py")
EAST = (3.5, 4.5, 0), (10.5, 4.5, 0)


def test_the_planner_gives_its_poses_and_its_cost():
    result = Planner(load_map("u_wall"), load_space(FILE)).plan(*EAST)
    assert (result.length, result.cost, result.optimal, result.model) == (17, 29, True, "turning")
    assert np.abs(result.route.steps()[:, 2]).sum() == pytest.approx(6 * math.pi / 2)


def test_it_is_made_again_for_a_changed_map():
    planner = Planner(grid := load_map("u_wall"), load_space(FILE))
    grid.data[4, 5] = 0
    assert (planner.updated(grid).plan(*EAST).cost, planner.plan(*EAST).cost) == (7, 29)


@pytest.mark.parametrize(
    ("command", "key", "value"),
    [("plan", "cost_m", 29), ("explain", "optimum_m", 29), ("run", "outcome", "arrived")],
)
def test_the_commands_take_the_file(command, key, value, capsys):
    assert main([command, "u_wall", "--space", str(FILE), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)[key] == value


def test_a_space_with_no_end_gives_up():
    class Line(Space):
        def __init__(self, costmap):
            pass

        def neighbours(self, state):
            yield state - 1, 1.0

        def pose(self, state):
            return state + 0.5, 4.5

        def state_at(self, pose):
            return int(pose[0])

    register_space("line", Line)
    result = Planner(load_map("u_wall"), "line", max_expansions=50).plan(*EAST)
    assert (result.status, result.pops) == ("gave_up", 50)


def test_a_base_drives_its_path():
    navigator = Navigator(
        GridMap(np.zeros((20, 30)), 0.1), preset=load_space(FILE), needs_scan=False
    )
    navigator.set_goal((2.05, 1.45))
    time_s, x, y, yaw = 0.0, 0.55, 0.55, 0.0
    while navigator.has_goal and time_s < 60:
        speed, turn = navigator.step(time_s, (x, y, yaw))
        x, y = x + 0.1 * speed * math.cos(yaw), y + 0.1 * speed * math.sin(yaw)
        yaw, time_s = yaw + 0.1 * turn, time_s + 0.1
    assert navigator.state == "arrived" and math.dist((x, y), (2.05, 1.45)) < 0.1


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("register_space(", "print(", "registers no space"),
        ('"turning"', '"robot"', "is taken"),
        ("def state_at", "def other", "needs the method state_at"),
        ("def pose(self, state):", "def pose(self, state)", "SyntaxError"),
        ("is_open(", "is_free(", "mine.py, line"),
        ("def __init__(self, costmap)", "def __init__(self)", "TypeError"),
        (", 2.0)]", ", -2.0)]", "must be a number, 0 or more"),
        ("return *self.costmap.grid.centre((x, y)), math.atan2(dy, dx)", "return x", "pose("),
    ],
)
def test_a_mistake_in_the_file_is_named(old, new, words, tmp_path, capsys):
    assert old in FILE.read_text()
    (tmp_path / "mine.py").write_text(FILE.read_text().replace(old, new))
    assert main(["plan", "u_wall", "--space", str(tmp_path / "mine.py")]) == 2
    assert words in capsys.readouterr().err


def test_a_setting_that_it_cannot_use_is_refused():
    with pytest.raises(InputError, match="smooth does not apply to the preset turning"):
        Planner(load_map("u_wall"), load_space(FILE), smooth=True)
