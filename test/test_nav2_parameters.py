"""Nav2's parameters as a file, as our model, and as the model of a running robot."""

import json

import numpy as np
import pytest
from nav2_world import COSTMAP, SMAC, costmap_of
from oracles import wall_distances
from test_vehicle_inputs import control_set, saved  # noqa: F401
from vehicle_oracle import RECTANGLE

from astar_grid_planner import GridMap, InputError, Planner
from astar_grid_planner.geometry.footprint import Footprint
from astar_grid_planner.maps.nav2.parameter_file import read_parameter_file
from astar_grid_planner.maps.nav2.parameters import Nav2Parameters
from astar_grid_planner.nav2.control_sets import with_control_set
from astar_grid_planner.nav2.robot_model import RobotsCostmap, robot_settings
from astar_grid_planner.planning.settings import make_settings

# ruff: noqa: F811
FILE = """
planner_server:
  ros__parameters:
    planner_plugins: ["Grid", "Car"]
    Grid: {plugin: "nav2_smac_planner::SmacPlanner2D", cost_travel_multiplier: 2.5}
    Car: {plugin: nav2_smac_planner/SmacPlannerHybrid, motion_model_for_search: REEDS_SHEPP}
local_costmap:
  local_costmap:
    ros__parameters: {robot_radius: 9.0}
global_costmap:
  global_costmap:
    ros__parameters:
      robot_radius: 3e-1
      track_unknown_space: True
      plugins: [static_layer, band]
      band:
        plugin: nav2_costmap_2d::InflationLayer
        inflation_radius: 0.9
"""
EXPECTED = {
    "preset": "smac2d",
    "cost_weight": 2.5,
    "allow_unknown": True,
    "goal_tolerance_m": 0.125,
    "inflation": "nav2",
    "radius_m": 0.3,
    "footprint_padding_m": 0.01,
    "inflation_radius_m": 0.9,
    "cost_scaling_per_m": 10.0,
}


@pytest.fixture
def written(tmp_path):
    def written(text, encoding="utf-8"):
        (tmp_path / "nav2.yaml").write_text(text, encoding)
        return tmp_path / "nav2.yaml"

    return written


def in_namespace(text, name):
    return f"{name}:" + text.replace("\n", "\n  ")


@pytest.mark.parametrize(
    "text",
    [
        FILE,
        FILE.replace("\n", "\r\n"),
        in_namespace(FILE, "/robot1"),
        in_namespace(FILE, "/**"),
        FILE.replace("      robot_radius: 3e-1\n", "")
        + "/**: {ros__parameters: {robot_radius: 0.3}}",
        FILE + "/planner_server: {ros__parameters: {Grid.max_iterations: 1}}",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_gives_its_first_planner_with_nav2s_defaults(written, text, encoding):
    assert read_parameter_file(written(text, encoding)).model(0.05) == EXPECTED


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no section for Nav2's"),
        ("image: map.pgm", "no section for Nav2's"),
        ("a: [", "not valid YAML"),
        ("a:\xa0b\nc: d", "no-break space"),
        ("a:\n\tb: c", "indented with a tab"),
        ("a: &a {b: *a}", "names no finished value"),
        (FILE.replace("3e-1", "0,3"), "robot_radius must be a number.*point"),
        (FILE.replace("True", "maybe"), "true or false"),
        (FILE.replace("robot_radius: 3e-1", "footprint: [[1, 1], [0, 0]]"), "text in quotes"),
        (in_namespace(FILE, "a") + "\n" + in_namespace(FILE, "b"), r"several robots \(a, b\)"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(command, written, text, words):
    with pytest.raises(InputError, match=words):
        read_parameter_file(written(text)).apply_to(GridMap([[0]]))


def test_the_commands_take_the_file_and_answer_in_its_names(command, written):
    ends, file = ("--start", 4, 1.5, "--goal", 9, 10), written(FILE)
    report = json.loads(command("plan", "building", *ends, "--params", file, "--json")[1])
    flags = "--cost-weight", 2.5, "--radius", 0.3, "--inflation-radius", 0.9, "--cost-scaling", 10
    same = json.loads(command("plan", "building", *ends, "--preset", "smac2d", *flags, "--json")[1])
    assert report["cost_m"] == same["cost_m"] > 0
    text = command("explain", "building", *ends, "--params", file, "--flips")[1]
    assert text.count("cost_travel_multiplier") > 1 and "cost_weight" not in text
    car = command("plan", "building", *ends, "--params", file, "--planner-id", "Car")[1]
    assert "SmacPlannerHybrid (cost_penalty=2" in car


def test_our_model_follows_the_radius_that_smac_really_has(saved):
    costmap = {"robot_radius": 0.3, "resolution": 0.1}
    hybrid = {"plugin": "SmacPlannerHybrid", "motion_model_for_search": "REEDS_SHEPP"}
    lattice = {"plugin": "SmacPlannerLattice", "lattice_filepath": str(saved(control_set()))}
    for given, cell_m, radius_m, is_resized in [
        (hybrid, 0.1, 0.4, False),
        (hybrid, 0.05, 0.2, True),
        (lattice, 0.05, 0.5, False),
        (lattice, 0.03, 0.3, True),
    ]:
        planner = {
            f"GridBased.{name}": each for name, each in (given | {"cost_penalty": 3}).items()
        }
        nav2 = with_control_set(Nav2Parameters(planner, costmap))
        settings = make_settings(**nav2.model(cell_m))
        assert (settings.turning_radius_m, settings.cost_weight) == (radius_m, 3)
        assert settings.reverse == (given is hybrid) and settings.radius_m == 0.3
        assert bool(nav2.notes(cell_m)) == is_resized


def test_the_default_model_is_one_that_the_robot_can_drive():
    hybrid = {"GridBased.plugin": "SmacPlannerHybrid", "GridBased.minimum_turning_radius": 0.9}
    cornered = {"footprint": str(Footprint.read(RECTANGLE))}
    for planner, costmap, preset in (({}, {}, "robot"), (SMAC, cornered, "lattice")):
        assert robot_settings(Nav2Parameters(planner, costmap), 0.05, "auto", {}).preset == preset
    for preset in ("auto", "lattice"):
        car = robot_settings(Nav2Parameters(hybrid, cornered), 0.05, preset, {})
        assert (car.turning_radius_m, car.turn_in_place, car.reverse) == (0.9, False, False)
        assert car.body == Footprint.read(RECTANGLE)


def test_a_published_footprint_counts_only_where_it_differs():
    nav2 = Nav2Parameters(SMAC, COSTMAP)
    assert nav2.with_outline(Footprint.read(np.add(nav2.outline.corners, 0.0004))) is nav2
    longer = Footprint.rectangle(1.0, 0.4)
    assert nav2.with_outline(longer).outline == longer


@pytest.mark.parametrize(
    ("body", "least_m"), [({}, 0.19), ({"footprint": str(Footprint.read(RECTANGLE))}, 0.44)]
)
def test_a_robots_whole_body_keeps_out_of_a_zone_that_nav2_did_not_inflate(body, least_m):
    nav2 = Nav2Parameters(SMAC, COSTMAP | body)
    zoned = costmap_of().patched((130, 0), np.full((50, 20), 254, np.uint8))
    settings = robot_settings(nav2, 0.05, "robot", {"cost_weight": 0.0})
    planner = Planner(RobotsCostmap().of(zoned, nav2, settings), settings)
    path = planner.plan((5.8, 1), (8.5, 1)).route.spaced(0.02)
    assert wall_distances(zoned, zoned.raw_costs == 254, path.points).min() > least_m
