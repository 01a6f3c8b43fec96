"""What users set in Nav2 changes our answer as it changes Nav2's."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from nav2_files import BAND, BOX, ZONES, hall, line_of, nav2_file, save_map, section
from test_vehicle_inputs import control_set

from astar_grid_planner import GridMap, Planner
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.maps.nav2.parameter_file import read_parameter_file
from astar_grid_planner.nav2.planner_costmap import PlannerCostmap
from astar_grid_planner.planning.suggested_ends import random_ends
from astar_grid_planner.web.view import answer_view

ACROSS = "--start 1 2 0 --goal 7 2 0"
MASK_SERVER = {"filter_mask_server": section(yaml_filename="/home/robot/zone.yaml")}


@pytest.fixture
def ask(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def ask(text, words=ACROSS, grid=None, verb="plan"):
        save_map(tmp_path, "hall", grid or hall())
        Path("nav2.yaml").write_text(text)
        out = command(f"{verb} hall.yaml --params nav2.yaml {words} --json")[1]
        return json.loads(out)

    return ask


def with_filter(plugin="smac", **own):
    return nav2_file(plugin, None, MASK_SERVER, filters=["z"], z=ZONES | own)


def zone(top_m):
    """From x = 3.5 m to 4.5 m, and from the bottom up."""
    return GridMap(np.full((round(top_m * 10), 10), 100), 0.1, (3.5, 0))


@pytest.mark.parametrize("plugin", ["navfn", "smac", "hybrid", "theta"])
def test_a_goal_outside_a_rolling_window_fails_whatever_the_tolerance(ask, plugin):
    text = nav2_file(plugin, rolling_window=True, width=6, height=6)
    assert ask(text, "--start 1 2 0 --goal 3.6 2 0")["status"] == "found"
    outside = "--start 1 2 0 --goal 4.1 2 0 --goal-tolerance 1"
    assert ask(text, outside)["status"] == "goal_outside"
    assert "rolling window of 6 x 6 m" in ask(text, outside, verb="explain")["text"][0]


def test_a_path_and_its_remedies_stay_inside_the_window(ask):
    grid = hall(door_m=0.3)
    grid.data[64:78, 79:81] = 0  # a wide door, 1.2 m and more to the side
    ends = "--start 3 2 --goal 5 2"
    assert ask(nav2_file(), ends, grid)["status"] == "found"
    text = nav2_file(rolling_window=True, width=6, height=2)
    report = ask(text, ends, grid, "explain")
    assert "too narrow" in report["text"][0]
    radius_m = report["no_route"]["largest_radius_m"]
    path = np.array(ask(text, f"{ends} --radius {radius_m}", grid)["path"])
    assert abs(path[:, 1] - 2).max() < 0.2


@pytest.mark.parametrize("given", ["", "--start 7 2", "--goal 7 2"])
def test_ends_are_chosen_inside_the_window(ask, given):
    report = ask(nav2_file(rolling_window=True, width=4, height=4, resolution=0.1), given)
    assert report["status"] == "found" and report["length_m"] > 1


def test_a_costmap_with_no_static_layer_has_its_own_size(ask):
    report = ask(nav2_file(plugins=["band"], walls=None))
    assert report["status"] == "goal_outside" and "no StaticLayer" in report["notes"][0]


@pytest.mark.parametrize("plugin", ["navfn", "smac"])
def test_a_filter_keeps_only_the_centre_out_unless_inflation_follows_it(ask, tmp_path, plugin):
    save_map(tmp_path, "zone", zone(3.5))  # it leaves 0.4 m, and the body is wider
    assert max(y for _, y in ask(with_filter(plugin))["path"]) > 3.45
    assert ask(with_filter(plugin), f"{ACROSS} --no-keepout")["length_m"] < 6.1
    assert ask(with_filter(plugin, enabled=False))["length_m"] < 6.1
    assert ask(with_filter(plugin, enabled="KEEPOUT_ZONE_ENABLED"))["length_m"] > 6.5
    inflated = nav2_file(plugin, None, MASK_SERVER, plugins=["walls", "z", "band"], z=ZONES)
    assert "keepout zone" in ask(inflated, verb="explain")["text"][0]
    assert ask(with_filter(plugin), verb="run")["outcome"] == "no_path"


@pytest.mark.parametrize("plugin", ["smac", "hybrid"])
def test_a_robot_leaves_a_zone_only_with_override_lethal_cost(ask, tmp_path, plugin):
    save_map(tmp_path, "zone", zone(4))
    inside, may_leave = "--start 4 2 0 --goal 7 2 0", with_filter(plugin, override_lethal_cost=True)
    assert ask(with_filter(plugin), inside)["status"] == "start_blocked"
    cheaper = with_filter(plugin, override_lethal_cost=True, lethal_override_cost=100)
    assert ask(may_leave, inside)["cost_m"] > ask(cheaper, inside)["cost_m"] > 3.1
    assert ask(may_leave)["status"] == "no_path"


def test_a_filter_scales_the_mask_and_replaces_unknown_space(tmp_path):
    (tmp_path / "nav2.yaml").write_text(with_filter())
    nav2 = read_parameter_file(tmp_path / "nav2.yaml")
    grid = nav2.apply_to(GridMap([[0, 0, 0, 0, -1, -1]], 1))
    mask = GridMap([[100, 99, 50, -1, 0, -1]], 1)
    costs = Planner(PlannerCostmap(grid, nav2, mask).at(None)).costmap.costs
    assert costs.tolist() == [[254, 251, 127, 0, 0, 255]]


@pytest.mark.parametrize("plugin", ["hybrid", "lattice"])
def test_goal_heading_mode(ask, plugin):
    def arrival(mode, yaw):
        text = nav2_file(plugin, {"goal_heading_mode": mode})
        report = ask(text, f"--start 1 2 0 --goal 5 2 {yaw}")
        return abs(round(report["headings"][-1], 1)), report["length_m"] < 4.05

    assert arrival("DEFAULT", math.pi) == (3.1, False)
    assert arrival("BIDIRECTIONAL", math.pi) == arrival("ALL_DIRECTION", 1.6) == (0, True)
    assert arrival("BIDIRECTIONAL", 1.6)[0] in (1.5, 1.6)


@pytest.mark.parametrize("plugin", ["navfn", "smac", "theta"])
@pytest.mark.parametrize(("is_on", "yaw"), [(True, math.pi / 2), (False, 3)])
def test_use_final_approach_orientation(ask, plugin, is_on, yaw):
    text = nav2_file(plugin, {"use_final_approach_orientation": is_on})
    assert ask(text, "--start 4 1 0 --goal 4 3 3")["headings"][-1] == pytest.approx(yaw, abs=0.1)


@pytest.mark.parametrize(
    ("plugin", "given", "tolerance_m"),
    [
        ("navfn", {}, 0.5),
        ("smac", {}, 0.125),
        ("hybrid", {}, 0.25),
        ("smac", {"tolerance": 0.4}, 0.4),
        ("smac", {"tolerance": -1.0}, 0),
        ("theta", {"tolerance": 0.4}, 0),
        ("mine::Own", {}, 0),
    ],
)
def test_each_planner_has_its_own_tolerance(ask, plugin, given, tolerance_m):
    report = ask(nav2_file(plugin, given), "--start 1 2 0 --goal 7.89 2 0")
    assert read_parameter_file("nav2.yaml").model(0.05)["goal_tolerance_m"] == tolerance_m
    assert (report["status"] == "found") == (tolerance_m > 0.2)


def test_inflate_around_unknown_makes_it_a_wall(ask):
    grid = hall()
    grid.data[:, 79:81] = -1
    assert ask(nav2_file(), grid=grid)["status"] == "found"
    report = ask(nav2_file(band=BAND | {"inflate_around_unknown": True}), grid=grid)
    assert report["status"] == "no_path" and "counts as wall" in report["notes"][0]


def test_the_lab_shows_what_it_assumes_and_leaves_out(ask):
    ask(nav2_file(robot_radius=None, rolling_window=True))
    lab = LabSession("hall.yaml", nav2=read_parameter_file("nav2.yaml"))
    notes = " ".join(answer_view(lab)["notes"])
    assert "default radius" in notes and "rolling window" in notes


def test_ends_in_one_cell_need_no_loop(ask):
    text = nav2_file("hybrid", {"minimum_turning_radius": 1.0})
    assert len(ask(text, "--start 4.03 2.02 0 --goal 4.01 2.03 0")["path"]) == 1


@pytest.mark.parametrize("plugin", ["navfn", "smac", "hybrid"])
@pytest.mark.parametrize("tracks", [True, False])
def test_chosen_ends_lie_on_the_mapped_floor(ask, plugin, tracks):
    cells = np.pad(hall().data, 80, constant_values=-1)
    cells[110:130, 80:82] = -1  # a gap in the wall
    grid = GridMap(cells, 0.05, (-4, -4))
    report = ask(nav2_file(plugin, track_unknown_space=tracks), "", grid)
    pairs = random_ends(Planner(read_parameter_file("nav2.yaml").apply_to(grid)), 5, 0)
    for x, y, *_ in (report["start"], report["goal"], *(end for pair in pairs for end in pair)):
        assert 0 < x < 8 and 0 < y < 4


@pytest.mark.parametrize(("plugin", "status"), [("navfn", "found"), ("smac", "no_path")])
def test_thin_inflation_is_said_with_the_answer(ask, caplog, plugin, status):
    text = nav2_file(plugin, robot_radius=0.45, band=BAND | {"inflation_radius": 0.1})
    report = ask(text, grid=hall(door_m=0.6))
    assert report["status"] == status and "the robot hits the wall" in report["notes"][0]
    assert report["notes"][0] in caplog.text


@pytest.mark.parametrize("plugin", ["theta", "mine::Own"])
def test_another_planner_gets_no_parameter_that_it_lacks(ask, command, caplog, plugin):
    grid = hall(door_m=0.6)
    grid.data[60:78, 79:81] = 0
    report = ask(nav2_file(plugin), f"{ACROSS} --via 4 3.5", grid, "explain")
    said = " ".join(report["text"]) + command("plan hall.yaml --params nav2.yaml")[1]
    assert "our path is not its path" in caplog.text and "our stand-in for" in said
    assert "robot_radius" in said
    assert not any(name in said for name in ("cost_travel", "tolerance", "cost_weight"))


def test_thetas_weights_decide_the_cost_weight(ask):
    def weight(**given):
        ask(nav2_file("theta", given))
        return read_parameter_file("nav2.yaml").model(0.05)["cost_weight"]

    assert weight(w_traversal_cost=0.0) == 0
    assert weight() == weight(w_euc_cost=2.0, w_traversal_cost=4.0) == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("words", ["bench --queries 2", "heuristic", "compare", "run --sense 2"])
def test_a_command_that_needs_cells_still_takes_navfns_file(ask, command, caplog, words):
    ask(nav2_file("navfn"))
    assert command(f"{words} hall.yaml --params nav2.yaml")[0] == 0
    assert "Smac 2D's with NavFn's costs" in caplog.text


def test_a_flag_beats_the_control_set_that_was_found(ask):
    Path("moves.json").write_text(json.dumps(control_set()))
    text = nav2_file("lattice", {"lattice_filepath": "/robot/moves.json"})
    assert "control_set=moves.json" in ask(text)["model"]
    assert "control_set" not in ask(text, f"{ACROSS} --turning-radius 0.3")["model"]


def test_a_turned_map_is_not_turned_as_in_nav2(ask):
    turned = GridMap(hall().data, 0.05, (0, 0, 0.6))
    report = ask(nav2_file("navfn"), grid=turned)
    assert report["path"] == ask(nav2_file("navfn"))["path"]
    assert "ignores the yaw" in " ".join(report["notes"])


def test_a_preset_for_a_polygon_takes_the_footprint_of_a_robot_that_runs_navfn(ask):
    text, wide = nav2_file("navfn", footprint=BOX), "--preset lattice --start 1 2 0 --goal 7 2 0"
    assert "footprint=1.02 x 0.82 m" in ask(text, wide)["model"]
    assert "footprint=" not in ask(text, f"{wide} --radius 0.2")["model"]
    assert "largest disc inside the footprint" in " ".join(
        ask(text, grid=hall(0.6), verb="explain")["text"]
    )


@pytest.mark.parametrize("right", ["NavfnPlanner", "InflationLayer"])
def test_a_misspelt_class_is_named_and_read_as_it_was_meant(ask, right):
    text = nav2_file("navfn")
    wrong = text.replace(right, {"N": "NavFnPlanner", "I": "InflationLayr"}[right[0]])
    report, (note,) = ask(wrong), ask(wrong)["notes"]
    assert report["path"] == ask(text)["path"]
    assert f"line {line_of(text, right)}" in note and f"::{right}" in note


@pytest.mark.parametrize(
    "wrong", ["nav2_navfn_planer::NavfnPlanner", "nav2_navfn_planner:NavfnPlanner", "NavfnPlanner"]
)
def test_a_misspelt_package_is_named(ask, wrong):
    (note,) = ask(nav2_file(wrong))["notes"]
    assert "Write nav2_navfn_planner::NavfnPlanner" in note
    assert ask(nav2_file("my_planners::NavfnPlanner"))["notes"] == []


def test_a_door_outside_the_rolling_window_is_not_called_a_closed_room(ask):
    text = nav2_file("navfn", rolling_window=True, width=6, height=1)
    said = " ".join(ask(text, "--start 3 0.7 --goal 5 0.7", hall(1.0), "explain")["text"])
    assert "Inside Nav2's rolling window" in said and "walled in" not in said
