"""With no preset given, a map brings its own model."""

import json

import numpy as np
import pytest
from PIL import Image

from astar_grid_planner import GridMap, InputError, Planner, load_map
from astar_grid_planner.cli.main import main

YAML = """image: rooms.pgm
resolution: 0.05
origin: [0, 0, 0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
"""


@pytest.fixture
def cracked_wall(tmp_path):
    greys = np.pad(np.full((40, 81), 254, dtype=np.uint8), 1)
    greys[:, 41] = 0
    greys[20, 41] = 254
    Image.fromarray(greys).save(tmp_path / "rooms.pgm")
    (tmp_path / "rooms.yaml").write_text(YAML)
    return str(tmp_path / "rooms.yaml")


def report(capsys, *words):
    main([*words, "--json"])
    return json.loads(capsys.readouterr().out)


def test_no_route_leads_through_a_crack_in_a_map_server_map(cracked_wall, capsys):
    ends = "--start", "1", "1", "--goal", "3", "1"
    assert Planner(load_map(cracked_wall)).plan((1, 1), (3, 1)).status == "no_path"
    assert report(capsys, "plan", cracked_wall, *ends)["status"] == "no_path"
    why = report(capsys, "explain", cracked_wall, *ends)["no_route"]
    assert (why["cause"], why["place"]) == ("narrow", pytest.approx([2.075, 1.075]))
    assert report(capsys, "plan", cracked_wall, *ends, "--preset", "teaching")["status"] == "found"


def test_each_kind_of_map_has_one_model_in_python_and_in_the_commands(
    cracked_wall, tmp_path, capsys
):
    (tmp_path / "row.map").write_text("height 1\nwidth 2\nmap\n..\n")
    for source, model in (
        (cracked_wall, "robot"),
        ("building", "robot"),
        (str(tmp_path / "row.map"), "octile"),
        ("u_wall", "teaching"),
        ("diagonal_gap", "teaching (neighbours=8)"),
    ):
        assert Planner(load_map(source)).settings.model == model
        assert report(capsys, "plan", source)["model"] == model
    assert Planner(GridMap([[0]], 0.05)).settings.model == "teaching"


def test_the_mud_costs_unless_python_names_another_model(capsys):
    grid = load_map("costly_shortcut")
    assert Planner(grid).plan(grid.start, grid.goal).length == 15
    assert Planner(grid, algorithm="dijkstra").plan(grid.start, grid.goal).length == 15
    assert Planner(grid, "teaching").plan(grid.start, grid.goal).length == 9
    assert "terrain" in report(capsys, "plan", "costly_shortcut", "--preset", "octile")["model"]
    lengths_m = [row["length_m"] for row in report(capsys, "compare", "costly_shortcut")]
    assert max(lengths_m[:4]) == 9 < min(lengths_m[4:])


@pytest.mark.parametrize("preset", ["robot", "smac2d"])
def test_the_band_of_cost_follows_the_radius(preset):
    hall = np.pad(np.zeros((100, 200), dtype=np.int8), 1, constant_values=100)
    hall[:40, 100] = 100
    planner = Planner(GridMap(hall, 0.05), preset, radius_m=0.6)
    path = planner.plan((2, 1.5), (8, 1.5)).path
    assert planner.costmap.walls.path_clearance_m(path.tolist(), 9) > 0.6 + 0.25
    assert planner.settings.model == f"{preset} (radius_m=0.6)"


def test_a_band_that_was_given_stays_and_is_named():
    grid = load_map("u_wall")
    pinned = Planner(grid, "robot", radius_m=0.6, inflation_radius_m=0.55).settings
    assert pinned.model == "robot (radius_m=0.6, inflation_radius_m=0.55)"
    assert pinned.changed(radius_m=0.3).inflation_radius_m == 0.55
    assert Planner(grid, "teaching", radius_m=0.3).settings.inflation_radius_m == 0
    with pytest.raises(InputError, match="radius_m must be a number"):
        Planner(grid, "robot", radius_m="wide")
