"""Captures: their file, their replay, and the commands that open them."""

import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nav2_world import (
    ENDS,
    MODEL,
    NARROWED,
    NORTH_DOOR,
    SMAC,
    SOUTH_DOOR,
    captured,
    costmap_of,
    door,
    hall,
    query_in,
    scipy_path,
)

from astar_grid_planner import InputError, Planner
from astar_grid_planner.geometry.footprint import Footprint
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.maps.nav2.answer import Nav2Answer
from astar_grid_planner.maps.nav2.capture import GAPS, INDEX, Capture, Nav2Query, capture_bytes
from astar_grid_planner.maps.uploads import read_uploaded
from astar_grid_planner.nav2.replay import replay
from astar_grid_planner.web.view import answer_view

GOOD = captured(previous=captured(query_in(door(SOUTH_DOOR))), nav2_version="1.3.12 jazzy")
FORMAT_1 = """{"format": 1, "nav2_version": "1.3.12 jazzy", "gaps": [], "footprint": null,
"planner_id": "GridBased", "control_set": null, "previous": null, "global_costmap": {},
"planner_server": {"GridBased.plugin": "nav2_smac_planner::SmacPlanner2D"},
"query": {"time_s": 12.5, "width": 3, "height": 2, "resolution": 0.5, "origin": [1, 0, 0],
"start": [1, 0, 0], "goal": [2, 0, 0], "outcome": "found", "raw_path": [[1, 0], [1.5, 0], [2, 0]],
"path": [[1, 0, 0], [1.5, 0, 0], [2, 0, 0]]}}"""
FORMAT_2 = """{"format": 2, "nav2_version": "1.3.12 jazzy", "gaps": ["goal_guessed"],
"footprint": null, "planner_id": "GridBased", "control_set": null, "previous": null,
"global_costmap": {}, "planner_server": {"GridBased.plugin": "nav2_navfn_planner::NavfnPlanner"},
"query": {"time_s": 12.5, "width": 8, "height": 7, "resolution": 0.5, "origin": [1, 0, 0],
"start": [2, 1.5, 0], "goal": [3, 1.5, 0], "outcome": "found", "raw_path": [],
"path": [[2, 1.5, 0], [2.5, 1.5, 0], [3, 1.5, 0]]}}"""


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def opened(content):
    return read_uploaded({"query.zip": content})


def format_1(index=FORMAT_1, costs=bytes([0, 126, 0, 254, 254, 255]), folder=""):
    return opened(zipped({folder + INDEX: index, folder + "costmap.bin": costs}))


@pytest.fixture
def file(tmp_path):
    (tmp_path / "query.zip").write_bytes(capture_bytes(GOOD))
    return tmp_path / "query.zip"


@pytest.mark.parametrize("folder", ["", "packed again/"])
def test_format_1_opens(folder):
    grid = format_1(folder=folder)
    assert grid.raw_costs.tolist() == [[0, 126, 0], [254, 254, 255]]
    assert (grid.start, grid.goal) == ((1.25, 0.25), (2.25, 0.25))
    assert replay(grid.attached(Capture)).report() == {
        "reproduces": True,
        "cause": None,
        "nav2_cost_m": 1.25,
        "our_cost_m": 1.25,
        "apart_m": None,
        "other_side_of": None,
    }


def test_format_2_opens():
    grid = format_1(FORMAT_2, bytes(8 * 7))
    capture = grid.attached(Capture)
    assert (grid.start, grid.goal, capture.gaps) == ((2, 1.5), (3, 1.5), ("goal_guessed",))
    assert grid.model["preset"] == "navfn" and replay(capture).reproduces
    assert (
        json.loads(zipfile.ZipFile(io.BytesIO(capture_bytes(capture))).read(INDEX))["format"] == 2
    )


def test_a_path_that_leaves_the_costmap_is_flagged():
    for pose in ("[1.5, 0]", "[1.5, 0, 0]"):
        moved = format_1(FORMAT_1.replace(pose, pose.replace("1.5", "-40")))
        assert replay(moved.attached(Capture)).cause == "costmap_changed"


def test_a_capture_comes_back_whole():
    whole = replace(GOOD, footprint=Footprint.rectangle(0.5, 0.4), gaps=tuple(GAPS))
    back = opened(capture_bytes(whole)).attached(Capture)
    assert (back.footprint, back.gaps) == (whole.footprint, whole.gaps)
    assert back.nav2_version == "1.3.12 jazzy"
    assert back.parameters == replace(whole.parameters, planner_id="GridBased")
    for old, new in ((whole.query, back.query), (whole.previous.query, back.previous.query)):
        assert new.costmap.same_as(old.costmap) and (new.start, new.goal) == (old.start, old.goal)
        assert np.array_equal(new.answer.raw, old.answer.raw)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"index": FORMAT_1.replace('"format": 1', '"format": 3')}, "later version"),
        ({"index": FORMAT_1[:-9]}, "cannot be read"),
        ({"index": FORMAT_1.replace('"width": 3', '"width": 3000000000')}, "the limit is"),
        ({"index": FORMAT_1.replace("[1.5, 0, 0]", "[1e9, 0, 0]")}, "far outside the costmap"),
        ({"costs": bytes(5)}, "5 cells, not 3 x 2"),
        ({"costs": bytes(10**6)}, "at most 6 bytes"),
    ],
)
def test_a_broken_capture_is_refused_with_the_cause(change, words):
    with pytest.raises(InputError, match=words):
        format_1(**change)


@given(st.data(), st.sampled_from(["SmacPlanner2D", "NavfnPlanner", "ThetaStarPlanner"]))
def test_any_value_in_any_field_gives_a_replay_or_a_message(data, plugin):
    index = json.loads(FORMAT_1.replace("SmacPlanner2D", plugin))
    index["global_costmap"] = {"robot_radius": 0.1, "footprint": "[]", "plugins": ["a"]}
    index["planner_server"] |= {"GridBased.tolerance": 0.1, "planner_plugins": ["GridBased"]}
    part = index[data.draw(st.sampled_from(["query", "global_costmap", "planner_server"]))]
    part = data.draw(st.sampled_from([index, part]))
    odd = [None, True, -1, 0, 1e300, float("nan"), "x", "\x1b[2J", [], [[1]], [[9, 9]], {"a": 1}]
    part[data.draw(st.sampled_from(sorted(part)))] = data.draw(st.sampled_from(odd))
    try:
        text = " ".join(replay(format_1(json.dumps(index)).attached(Capture)).sentences)
    except InputError as error:
        text = str(error)
    assert text and text.isprintable()


def test_the_replay_reproduces_an_independent_solvers_cost():
    verdict, cost_m = replay(GOOD), scipy_path(Planner(hall(), **MODEL), *ENDS)[1]
    assert verdict.reproduces
    assert (verdict.nav2_cost_m, verdict.our_cost_m) == pytest.approx((cost_m, cost_m))


def test_an_assumed_planner_is_told_even_if_the_costs_agree():
    verdict = replay(captured(gaps=("several_planners",)))
    assert verdict.reproduces and "we assume" in verdict.sentences[-1]


def failure(message, *closed):
    return Nav2Query(costmap_of(*closed), *ENDS, Nav2Answer(message))


def moved_to(*closed):
    return replace(query_in(), costmap=costmap_of(*closed))


def test_each_difference_is_flagged_with_its_cause():
    smooth_only = replace(GOOD.query, answer=replace(GOOD.query.answer, raw=np.empty((0, 2))))
    coarse = SMAC | {"GridBased.downsample_costmap": True, "GridBased.downsampling_factor": 2}
    cases = {
        None: captured(failure("no valid path found", door(SOUTH_DOOR), door(NORTH_DOOR))),
        "unknown": captured(moved_to(NARROWED)),
        "costmap_changed": captured(
            moved_to(door(SOUTH_DOOR)), gaps=("patches", "costmap_changed")
        ),
        "rounded_costs": captured(gaps=("rounded_costs",)),
        "start_in_obstacle": captured(moved_to((1.9, 2.5, 2.1, 2.7))),
        "no_raw_path": captured(smooth_only),
        "downsampled": captured(planner=coarse),
        "other_planner": captured(planner={"GridBased.plugin": "theta/ThetaStarPlanner"}),
        "vehicle": captured(planner={"GridBased.plugin": "nav2_smac_planner/SmacPlannerHybrid"}),
        "max_iterations": captured(failure("exceeded maximum iterations")),
        "max_planning_time": captured(failure("no valid path found")),
        "rounded_ends": captured(failure("Start occupied")),
        "not_the_search": captured(failure("Unable to get start pose")),
    }
    assert [replay(each).cause for each in cases.values()] == list(cases)


@pytest.mark.parametrize(
    "change",
    [{"radius_m": 0.4}, {"radius_m": 0.1}, {"inflation_radius_m": 1.2}, {"cost_scaling_per_m": 9}],
)
def test_another_robot_inflates_the_obstacles_again_and_leaves_a_zone_as_it_is(change):
    def with_zone(costmap):
        return costmap.patched((120, 0), np.full((50, 30), 254, np.uint8))

    grid = captured(replace(query_in(), costmap=with_zone(costmap_of()))).as_map()
    ours = Planner(grid, **{"inflation_radius_m": 0.7} | change).costmap.costs
    expected = with_zone(costmap_of(**change)).raw_costs
    # The wall under the zone is hidden, so its band cannot be made again there.
    assert np.array_equal(ours[:, :90], expected[:, :90]) and np.array_equal(
        ours[30:], expected[30:]
    )


def test_explain_compare_and_the_lab_open_a_capture(command, file, tmp_path):
    report = json.loads(command("explain", file, "--json", "--plot", tmp_path / "why.png")[1])
    assert report["replay"]["reproduces"] and report["cost_m"] == report["replay"]["nav2_cost_m"]
    assert report["side_change"]["cause"] == "vanished"
    model = command("plan", file)[1]
    assert "SmacPlanner2D (cost_travel_multiplier=2" in model and "robot_radius=0.22" in model
    *rows, last = json.loads(command("compare", file, "--json")[1])
    assert last["reproduces"] and rows[5]["cost_m"] == last["nav2_cost_m"]
    assert rows[0]["clearance_m"] < 0.1  # the first rows are for a point
    assert "reproduces Nav2's cost" in command("compare", file)[1]
    lab = LabSession(str(file))
    assert lab.panes[0].result.cost == pytest.approx(last["nav2_cost_m"])
    assert "reproduces Nav2's cost" in " ".join(answer_view(lab)["notes"])


def test_the_replay_keeps_the_captured_parameters_when_the_user_asks_about_others(command, file):
    report = json.loads(command("explain", file, "--cost-weight", 9, "--json")[1])
    assert report["replay"]["reproduces"] and report["cost_m"] > report["replay"]["our_cost_m"]
