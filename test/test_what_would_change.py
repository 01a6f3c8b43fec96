"""Flips, single changes, and changes of side, against SciPy and shapely."""

import json
from itertools import pairwise

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from nav2_world import (
    ENDS,
    MODEL,
    NARROWED,
    NORTH_DOOR,
    SMAC,
    SOUTH_DOOR,
    captured,
    door,
    hall,
    query_in,
    scipy_path,
)

from astar_grid_planner import GridMap, Planner
from astar_grid_planner.explain.flips import find_flips
from astar_grid_planner.maps.nav2.capture import capture_bytes
from astar_grid_planner.nav2.replay import side_change_of


def differ_at(first, second, places):
    """Do the paths enclose any of these places?"""
    loop = shapely.Polygon(np.vstack((first, second[::-1])))
    return bool(shapely.contains_xy(loop, *np.transpose(places)).any())


def door_of(path):
    return SOUTH_DOOR if path[np.abs(path[:, 0] - 5).argmin(), 1] < 3.5 else NORTH_DOOR


@settings(max_examples=12)
@given(st.integers(0, 10**6))
def test_flips_are_real_and_none_is_missed(seed):
    picker = np.random.default_rng(seed)
    data = picker.integers(0, 60, (6, 8)).repeat(3, 0).repeat(3, 1) + picker.integers(
        0, 4, (18, 24)
    )
    data[picker.integers(2, 16, 14), picker.integers(2, 22, 14)] = 100
    grid, ends = GridMap(data), ((0.5, 8.5), (23.5, 9.5))
    walls = grid.centres(np.flatnonzero(data == 100))

    def path_at(weight):
        return scipy_path(
            Planner(grid, "octile", cell_values="terrain", cost_weight=weight), *ends
        )[0]

    planner = Planner(grid, "octile", cell_values="terrain")
    flips = find_flips(planner, planner.plan(*ends))
    for flip in flips:
        beside = (path_at(flip.weight * share) for share in (0.9999, 1.0001))
        assert differ_at(*beside, [flip.obstacle])
    tried = [(weight, path_at(weight)) for weight in np.geomspace(0.002, 49, 25)]
    for (low, first), (high, second) in pairwise(tried):
        assert not differ_at(first, second, walls) or any(low < f.weight < high for f in flips)


def test_a_symmetric_obstacle_has_no_flip():
    data = np.zeros((41, 61), dtype=int)
    data[15:26, 25:36] = 100
    planner = Planner(GridMap(data, 0.05), "smac2d", radius_m=0.05, inflation_radius_m=0.6)
    assert find_flips(planner, planner.plan((0.12, 1.02), (2.92, 1.02))) == []


def test_each_named_change_wins_and_a_step_less_does_not(command, tmp_path):
    file = tmp_path / "query.zip"
    file.write_bytes(capture_bytes(captured(query_in(NARROWED))))
    report = json.loads(command("explain", file, "--via", *NORTH_DOOR, "--flips", "--json")[1])
    changes = {each["nav2_name"]: each for each in report["changes"]}
    assert {"cost_travel_multiplier", "robot_radius"} <= set(changes)
    flip = next(each for each in report["flips"] if abs(each["obstacle"][0] - 5) < 1)
    assert 0 < changes["cost_travel_multiplier"]["value"] - flip["cost_weight"] <= 0.01
    for change in report["changes"]:
        name, value = change["setting"], change["value"]
        old = getattr(Planner(hall(), **MODEL).settings, name)
        for tried, way in ((value, NORTH_DOOR), (value - 0.01 * np.sign(value - old), SOUTH_DOOR)):
            planner = Planner(hall(NARROWED), **MODEL | {name: float(tried)})  # from the bare map
            assert door_of(planner.plan(*ENDS).path) == way


def test_unknown_space_and_a_narrow_door_are_named_for_a_way_that_is_closed(command, tmp_path):
    data = hall().data
    data[16:44, 98:102] = -1
    np.save(tmp_path / "unknown.npy", data[::-1])
    np.save(tmp_path / "narrow.npy", hall((4.9, 0.8, 5.1, 1.8)).data[::-1])
    asked = "--resolution", 0.05, "--preset", "robot", "--start", *ENDS[0], "--goal", *ENDS[1]
    for name, setting in (("unknown", "allow_unknown"), ("narrow", "radius_m")):
        out = command("explain", tmp_path / f"{name}.npy", *asked, "--via", 5, 2, "--json")[1]
        assert [each["setting"] for each in json.loads(out)["changes"]] == [setting]


def test_a_change_of_sides_names_its_cause_and_how_close_it_was():
    crowd, far_off = (4.9, 0.8, 5.1, 1.65), (0.5, 6, 0.7, 6.2)
    ends = (2.02, 2.62), (8.62, 4.12)
    before, now = query_in(ends=ends), query_in(crowd, far_off, ends=ends)
    assert [door_of(each.answer.raw) for each in (before, now)] == [SOUTH_DOOR, NORTH_DOOR]
    change = side_change_of(captured(now, previous=captured(before)))

    def cost_m(*closed):
        return scipy_path(Planner(hall(*closed), **MODEL), *ends)[1]

    assert change.cause == "appeared" and change.place == pytest.approx((5, 1.2), abs=0.1)
    assert change.extra_before_m == pytest.approx(cost_m(door(SOUTH_DOOR)) - cost_m())
    assert change.extra_now_m == pytest.approx(cost_m(crowd, door(NORTH_DOOR)) - cost_m(crowd))
    assert side_change_of(captured(before, previous=captured(now))).cause == "vanished"
    assert side_change_of(captured(query_in(far_off, ends=ends), previous=captured(before))) is None


def test_a_robot_that_has_moved_is_not_blamed_on_the_costmap():
    before, now = (query_in(ends=((3.82, y), (6.22, 3.52))) for y in (3.32, 3.72))
    assert side_change_of(captured(now, previous=captured(before))).cause == "moved"
    elsewhere = query_in(ends=((3.82, 3.72), (8.5, 5.5)))
    assert side_change_of(captured(elsewhere, previous=captured(before))) is None


def test_a_changed_parameter_is_named_and_not_taken_for_a_move():
    wary = SMAC | {"GridBased.cost_travel_multiplier": 9.0}
    now = captured(query_in(NARROWED, cost_weight=9.0), wary, previous=captured(query_in(NARROWED)))
    change = side_change_of(now)
    assert change.cause == "settings"
    assert "cost_travel_multiplier from 2 to 9" in " ".join(change.sentences)


def test_smac2d_puts_a_round_coordinate_into_smacs_cell():
    result = Planner(hall(), "smac2d").plan((1.0, 2.0), (4.0, 1.03))
    assert result.path[[0, -1]] == pytest.approx(np.array([(1.025, 2.025), (4.025, 1.025)]))
    assert result.start == pytest.approx((1.0, 2.0), abs=1e-6)


def test_no_change_is_named_for_a_place_off_the_map(command, tmp_path):
    data = hall(NARROWED).data
    data[-2:] = data[:, -2:] = 0  # no wall hides what lies beyond the edge
    np.save(tmp_path / "open.npy", data[::-1])
    asked = "--resolution", 0.05, "--preset", "smac2d", "--start", *ENDS[0], "--goal", *ENDS[1]
    out = command("explain", tmp_path / "open.npy", *asked, "--via", 3.5, 9, "--json")[1]
    report = json.loads(out)
    assert report["via"]["blocked_by"]["cause"] == "via" and "changes" not in report
