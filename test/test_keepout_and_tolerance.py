"""Keepout masks and the goal tolerance, in the library and in the commands."""

import json
import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from oracles import seeds, wall_distances

from astar_grid_planner import GridMap, InputError, Planner
from astar_grid_planner.cli.main import main
from astar_grid_planner.geometry.polyline import densified
from astar_grid_planner.grid.costs import grid_from_costmap
from astar_grid_planner.maps.saved_map import map_server_files

ROOM = GridMap(np.zeros((80, 100)), 0.05)
ENDS = (1.0, 2.0), (4.0, 2.0)
ZONE = GridMap([[100], [100]], 0.5, (2.25, 1.5))


def squares(grid):
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    cells = np.argwhere(np.ones(grid.data.shape))[:, None, ::-1] + corners
    return shapely.polygons(grid.to_metres(cells.reshape(-1, 2)).reshape(-1, 4, 2))


@given(seeds)
def test_a_zone_takes_the_cells_that_it_overlaps_whatever_the_masks_geometry(seed):
    random = np.random.default_rng(seed)
    grid = GridMap(np.zeros((12, 15)), 0.1, (0, 0, random.choice([0, 0.4])))
    origin = *random.uniform(-0.3, 0.6, 2), random.choice([0, 0.4, -1])
    mask = GridMap(100 * (random.random((6, 7)) < 0.2), random.choice([0.03, 0.1, 0.25]), origin)
    zones = shapely.union_all(squares(mask)[mask.data.ravel() > 0])
    shares = shapely.area(shapely.intersection(squares(grid), zones)) / 0.01
    is_wall = Planner(grid, keepout=mask).costmap.walls.mask.ravel()
    assert is_wall[shares > 0.1].all()
    assert not is_wall[shares == 0].any()


def test_a_mask_on_the_maps_own_cells_takes_no_more():
    mask = ROOM.with_data(100 * (np.random.default_rng(0).random(ROOM.data.shape) < 0.1))
    assert np.array_equal(Planner(ROOM, keepout=mask).grid.data, mask.data)


@pytest.mark.parametrize("grid", [ROOM, grid_from_costmap(np.zeros((80, 100), dtype=int), 0.05)])
def test_the_whole_body_stays_out_also_after_an_update(grid):
    planner = Planner(grid, "robot", keepout=ZONE)
    for each in (planner, planner.updated(grid)):
        route = densified(each.plan(*ENDS).path, 0.01)
        assert wall_distances(ZONE, ZONE.data > 0, route).min() > 0.22
    assert not grid.data.any()


def test_a_refusal_names_the_zone():
    planner = Planner(ROOM, "robot", keepout=ZONE)
    assert "is in a keepout zone" in planner.plan(ENDS[0], (2.5, 2.0)).message
    assert "0.1 m from a keepout zone" in planner.plan(ENDS[0], (2.15, 2.0)).message


def test_a_mask_that_misses_the_map_is_noted(caplog):
    Planner(ROOM, keepout=GridMap([[100]], 1, (50, 50)))
    assert "no zone lies on the map" in caplog.text


@pytest.mark.parametrize(("grey", "is_noted"), [(-1, True), (50, False), (20, False)])
def test_grey_that_has_no_effect_is_noted(grey, is_noted, caplog):
    Planner(ROOM, keepout=GridMap([[100, grey]]))
    assert ("is unknown and has no effect" in caplog.text) == is_noted


@pytest.mark.parametrize("preset", ["octile", "robot", "smac2d", "navfn", "lattice"])
@pytest.mark.parametrize("grid", [ROOM, grid_from_costmap(np.zeros((80, 100), dtype=int), 0.05)])
def test_a_grey_is_a_cost_that_a_path_goes_round_or_pays(grid, preset):
    patch = GridMap([[60]], 0.5, (2.25, 1.75))
    planner = Planner(grid, preset, keepout=patch)
    for each in (planner, planner.updated(grid), Planner(planner.grid, preset)):
        assert each.costmap.costs[40, 50] == round(60 * 2.54)
        if preset != "lattice":  # its search may end on the first curve that fits
            assert abs(each.plan(*ENDS).path[:, 1] - 2).max() > 0.2
    band = Planner(grid, preset, keepout=GridMap(np.full((8, 1), 60), 0.5, (2.25, 0)))
    assert band.plan(*ENDS).cost > Planner(grid, preset).plan(*ENDS).cost + 0.25


@pytest.mark.parametrize(
    ("tolerance_m", "short_m"), [(0, None), (0.3, None), (0.4, 0.32), (9, 0.32)]
)
def test_a_result_says_how_far_short_it_stops(tolerance_m, short_m):
    planner = Planner(ROOM, "robot", keepout=ZONE)
    result = planner.plan(ENDS[0], (2.35, 2.025, 1.0), goal_tolerance_m=tolerance_m)
    assert result.found == (short_m is not None)
    if result.found:
        assert result.short_by_m == pytest.approx(short_m, abs=0.006)
        assert math.dist(result.path[-1], (2.35, 2.025)) == pytest.approx(result.short_by_m)
        assert (result.headings[-1], planner.replay(result).short_by_m) == (1, result.short_by_m)
    assert planner.plan(*ENDS, goal_tolerance_m=tolerance_m).short_by_m == 0


@pytest.mark.parametrize("tolerance_m", [-1, math.nan, "far"])
def test_a_bad_tolerance_is_refused(tolerance_m):
    with pytest.raises(InputError, match="goal_tolerance_m"):
        Planner(ROOM).plan(*ENDS, goal_tolerance_m=tolerance_m)


@pytest.mark.parametrize("command", ["plan", "explain", "run", "run --robot diff_drive --noise"])
def test_the_commands_take_both(command, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, grid in (("room", ROOM), ("zone", ZONE)):
        for file_name, content in map_server_files(grid, name).items():
            (tmp_path / file_name).write_bytes(content)
    words = f"{command} room.yaml --preset robot --start 1 2 --goal 2.35 2 --keepout zone.yaml"
    assert main(words.split()) != 0
    assert "keepout zone" in "".join(capsys.readouterr())
    assert main([*words.split(), "--goal-tolerance", "0.5", "--json", "--plot", "a.png"]) == 0
    assert 0.3 < json.loads(capsys.readouterr().out)["short_by_m"] < 0.4
