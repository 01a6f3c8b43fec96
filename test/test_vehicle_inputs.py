"""Footprints, control sets and settings for a vehicle, as people write them."""

import json
import math

import numpy as np
import pytest
from vehicle_oracle import RECTANGLE, check_path

from astar_grid_planner import GridMap, InputError, Planner, load_map
from astar_grid_planner.maps.saved_map import map_server_files
from astar_grid_planner.planning.settings import make_settings, settings_for

ROOM = GridMap(np.zeros((80, 120), dtype=np.int8), 0.05)
ROOM.data[:50, 58:62] = 100
ENDS = (1, 1, 0.3), (5, 1, -1)


@pytest.mark.parametrize(
    "written",
    [
        RECTANGLE,
        np.array(RECTANGLE),
        [*RECTANGLE, RECTANGLE[0]],
        "[ [0.4, 0.25], [0.40, -0.25],\n  [-.4, -2.5e-1], [-0.4, +0.25], ]",
        '"[(0.4,0.25),(0.4,-0.25),(\N{MINUS SIGN}0.4,-0.25),(-0.4,0.25)]"',
    ],
)
def test_a_footprint_in_any_usual_form(written):
    assert make_settings("car", footprint=written) == make_settings("car")


@pytest.mark.parametrize(
    ("preset", "settings", "words"),
    [
        ("car", {"footprint": [(1, 1), (-1, -1), (1, -1), (-1, 1)]}, r"crosses itself at \(0, 0\)"),
        ("car", {"footprint": [(0, 0), (1, 1), (2, 2)]}, "no area"),
        ("car", {"footprint": [(0, 0), (1, 1), (0, 0)]}, "no area"),
        ("car", {"footprint": [(400, 250), (400, -250), (-400, 0)]}, "in metres"),
        ("car", {"footprint": [(0, 0), (1, math.nan), (0, 1)]}, "finite"),
        ("car", {"footprint": [(0, 0, 0), (1, 0, 0), (0, 1, 0)]}, "must be corners"),
        ("car", {"footprint": "[[0.4, 0.2], [0.4 -0.2], [0, 0]"}, "must be corners"),
        ("car", {"footprint": "__import__('os')"}, "must be corners"),
        ("car", {"footprint": 0.4}, "must be corners"),
        ("car", {"footprint": [(math.cos(n), math.sin(n)) for n in range(101)]}, "limit is 100"),
        ("car", {"footprint": RECTANGLE, "radius_m": 0.3}, "not both"),
        ("car", {"footprint": "[]"}, "give its radius"),
        ("car", {"radius_m": 0}, "has a body"),
        ("car", {"turning_radius_m": 0}, "turning_radius_m must be a number from 0.01"),
        ("car", {"turn_in_place": True}, "does not apply to the preset car; use lattice"),
        ("car", {"algorithm": "theta"}, "only on a grid"),
        ("lattice", {"algorithm": "bfs"}, "only on a grid"),
        ("lattice", {"step_cost": math.dist}, "does not apply"),
        ("lattice", {"control_set": "none.json"}, "no control set file"),
        ("robot", {"footprint": RECTANGLE}, "use car or lattice"),
        ("robot", {"turning_radius_m": 0.4}, "use car or lattice"),
        ("car", {"bin_m": 1e-6}, "at least 0.005"),
        ("teaching", {"reverse": True}, "use car or lattice"),
    ],
)
def test_a_bad_setting_is_named(preset, settings, words):
    with pytest.raises(InputError, match=words):
        Planner(ROOM, preset, **settings)


def test_an_end_whose_body_overlaps_a_wall_is_named():
    result = Planner(ROOM, "car").plan(ENDS[0], (2.6, 1, 0))
    assert result.status == "goal_blocked"
    assert "the body overlaps a wall at (2.95, " in result.message


@pytest.mark.parametrize(
    "settings",
    [
        {"radius_m": 0.25},
        {"footprint": [(1, 0), (0, 0.3), (0, -0.3)], "reverse": True},
        {"reverse_penalty": 3},
        {"reverse_penalty": 3},
        {"footprint": [(1, 0), (0, 0.3), (0, -0.3)], "inflation_radius_m": 0.1},
    ],
)
def test_a_vehicle_is_saved_with_its_map(settings, tmp_path):
    grid, model = ROOM.with_data(ROOM.data), make_settings("car", **settings)
    grid.model = model.for_map
    for name, content in map_server_files(grid, "room").items():
        (tmp_path / name).write_bytes(content)
    assert settings_for(load_map(tmp_path / "room.yaml")) == model


def test_a_scenes_vehicle_gives_way_to_what_is_asked():
    parking = load_map("parking")
    assert settings_for(parking, "robot").body == 0.22
    assert settings_for(parking, radius_m=0.2).body.size == "0.4 x 0.4 m"
    assert settings_for(parking, "lattice").footprint == settings_for(parking).footprint


def control_set(*extra):
    """Four headings, with a line and a quarter circle of 0.5 m to each side, in Nav2's form."""
    shares = np.linspace(0, 1, 9)[1:]
    arc = np.column_stack((np.sin(shares * math.pi / 2), 1 - np.cos(shares * math.pi / 2))) / 2
    moves = [(np.outer(shares, (0.1, 0)), 0), (arc, 1), (arc * (1, -1), -1), *extra]
    primitives = []
    for heading in range(4):
        cos, sin = np.round([math.cos(heading * math.pi / 2), math.sin(heading * math.pi / 2)])
        for points, turn in moves:
            yaws = (heading + turn * shares) * math.pi / 2 % math.tau
            poses = np.column_stack((points @ [(cos, sin), (-sin, cos)], yaws)).round(5)
            ends = {"start_angle_index": heading, "end_angle_index": (heading + turn) % 4}
            primitives.append(ends | {"poses": poses.tolist()})
    about = {"turning_radius": 0.5, "grid_resolution": 0.05, "num_of_headings": 4}
    about["heading_angles"] = [0, 1.5708, 3.14159, 4.71239]
    return {"lattice_metadata": about, "primitives": primitives}


@pytest.fixture
def saved(tmp_path):
    def saved(content, encoding="utf-8"):
        path = tmp_path / "set.json"
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding)
        return path

    return saved


def test_a_control_set_file_gives_the_moves_and_the_radius(saved):
    planner = Planner(ROOM, "lattice", control_set=saved(control_set(), "utf-8-sig"), smooth=False)
    assert (planner.settings.turning_radius_m, planner.settings.turn_in_place) == (0.5, False)
    result = planner.plan(*ENDS, record=True)
    check_path(ROOM, result, RECTANGLE, *ENDS)
    assert len(result.recording.space.primitive_set.yaws) == 4
    with pytest.raises(InputError, match=r"the control set has turning_radius_m=0\.5"):
        Planner(ROOM, planner.settings, turning_radius_m=0.3)


def test_a_control_set_may_move_sideways(saved):
    slide = np.outer(np.linspace(0, 1, 9)[1:], (0, 0.1)), 0
    shaft = GridMap(np.zeros((80, 17), dtype=np.int8), 0.05)
    ends = (0.425, 0.525, 0), (0.425, 3.525, 0)
    result = Planner(shaft, "lattice", control_set=saved(control_set(slide))).plan(*ends)
    check_path(shaft, result, RECTANGLE, *ends, may_slide=True)
    assert result.length == pytest.approx(3, abs=0.1)


def test_a_control_set_for_another_resolution_is_refused(saved):
    planner, fine = (
        Planner(ROOM, "lattice", control_set=saved(control_set())),
        GridMap(ROOM.data, 0.03),
    )
    for make in (lambda: Planner(fine, planner.settings), lambda: planner.updated(fine)):
        with pytest.raises(InputError, match=r"resolution of 0\.05 m.* 0\.03 m.* 0\.3 m, not 0\.5"):
            make()


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        (["primitives"], [], "0 primitives"),
        (["primitives"], 3, "must be a list"),
        (["lattice_metadata"], {}, "has no grid_resolution"),
        (["lattice_metadata", "turning_radius"], 0, "above 0"),
        (["lattice_metadata", "turning_radius"], 0.6, "below its turning_radius"),
        (["lattice_metadata", "num_of_headings"], 16, "num_of_headings says otherwise"),
        (["lattice_metadata", "heading_angles", 1], "left", "must be a number"),
        (["primitives", 1, "end_angle_index"], 4, "primitive 1 .* names a heading"),
        (["primitives", 1, "end_angle_index"], 2, "does not end with the heading"),
        (["primitives", 1, "poses"], [], r"must each be \[x, y, yaw\]"),
        (["primitives", 1, "poses", 2], [1], r"must each be \[x, y, yaw\]"),
        (["primitives", 1, "poses", 2, 0], math.nan, r"must each be \[x, y, yaw\]"),
        (["primitives", 1, "poses", 2, 1], 0.3, "one line and one arc"),
        (["primitives", 0, "poses", -1, 0], 0.12, "centre of a cell"),
        (["primitives", 0, "poses"], [[0, 0, 0]], "does not move"),
    ],
)
def test_a_broken_control_set_is_named(saved, place, value, words):
    holder = content = control_set()
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    with pytest.raises(InputError, match=f"set.json: .*{words}"):
        Planner(ROOM, "lattice", control_set=saved(content))


@pytest.mark.parametrize("text", ["", "[]", '{"primitives": [', "[" * 100_000], ids=len)
def test_a_file_that_is_no_control_set_is_named(saved, text):
    with pytest.raises(InputError, match=r"set\.json: .*control set"):
        Planner(ROOM, "lattice", control_set=saved(text))
