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
from astar_grid_planner.explain.explanation import explain
from astar_grid_planner.planning.settings import settings_for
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


def stepping(name, *steps):
    """The preset of a space over cells that has only these steps."""

    class Steps(Space):
        def __init__(self, costmap):
            self.costmap = costmap

        def neighbours(self, state):
            cells = ((state[0] + dx, state[1] + dy) for dx, dy in steps)
            return [(cell, 1.0) for cell in cells if self.costmap.is_open(*cell)]

        def pose(self, state):
            return self.costmap.grid.centre(state)

        def state_at(self, pose):
            return self.costmap.grid.cell_at(pose)

    register_space(name, Steps)
    return name


def explained(planner, start, goal, via=None):
    return explain(planner, planner.plan(start, goal), via)


def test_the_map_is_blamed_only_if_a_trial_shows_it():
    room, zone = GridMap(np.zeros((3, 5))), GridMap(np.tile([0, 0, 100, 0, 0], (3, 1)))
    east = Planner(room, stepping("east", (1, 0)), keepout=zone)
    assert explained(east, (0.5, 1.5), (4.5, 1.5)).obstruction.cause == "keepout"
    assert explained(east, (4.5, 1.5), (0.5, 1.5)).obstruction.cause == "moves"
    assert explained(Planner(zone, "east"), (0.5, 1.5), (4.5, 1.5)).obstruction.cause == "walls"
    jumper = Planner(zone, stepping("jump", (2, 0)))
    assert explained(jumper, (1.5, 1.5), (4.5, 1.5)).obstruction.cause == "moves"


def test_a_path_does_not_go_through_a_cell_that_it_jumps_over():
    planner = Planner(GridMap([[0, 100, 0]]), stepping("jump", (2, 0)))
    assert explained(planner, (0.5, 0.5), (2.5, 0.5), (1.5, 0.5)).detour.obstruction.cause == "via"


def test_a_place_on_the_way_may_be_passed_with_any_heading():
    planner, via = Planner(load_map("u_wall"), load_space(FILE)), (0.5, 6.5)
    costs_m = [
        planner.plan(EAST[0], pose).cost + planner.plan(pose, EAST[1]).cost
        for pose in ((*via, turn * math.pi / 2) for turn in range(4))
    ]
    assert explained(planner, *EAST, via).detour.cost_m == min(costs_m) < max(costs_m)


def test_a_goal_heading_that_cannot_be_reached_is_named(tmp_path):
    turns = "[((x, y, -dy, dx), 2.0), ((x, y, dy, -dx), 2.0)]"
    (tmp_path / "straight.py").write_text(
        FILE.read_text().replace(turns, "[]").replace('"turning"', '"straight"')
    )
    planner = Planner(GridMap(np.zeros((3, 3))), load_space(tmp_path / "straight.py"))
    found = explained(planner, (2.5, 0.5, math.pi), (0.5, 0.5)).obstruction
    assert (found.cause, found.nearest_reachable) == ("heading", None)
    assert planner.plan((2.5, 0.5, math.pi), (0.5, 0.5, *found.remedies[0].changes.values())).found


def test_a_map_that_was_saved_for_an_absent_space_opens_with_another_preset():
    grid = load_map("u_wall")
    grid.model = {"preset": "absent", "max_expansions": 10, "occupied_threshold": 80}
    assert settings_for(grid, "teaching").model == "teaching (occupied_threshold=80)"
    with pytest.raises(InputError, match="give the file of that space"):
        Planner(grid)


def test_the_largest_radius_is_given_to_the_millimetre():
    cells = np.zeros((5, 7))
    cells[[0, 1, 3, 4], 3] = 100
    planner = Planner(GridMap(cells), stepping("east", (1, 0)), radius_m=0.6)
    assert explained(planner, (1.5, 2.5), (5.5, 2.5)).obstruction.largest_radius_m == 0.499
