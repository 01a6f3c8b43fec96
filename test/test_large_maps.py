"""The short cuts for large maps give the answers of the long way. Here they run on small maps."""

import numpy as np
import pytest

from astar_grid_planner import GridMap, Planner
from astar_grid_planner.explain.explanation import explain
from astar_grid_planner.explain.flips import find_flips
from astar_grid_planner.explain.nearby import NearbyPlanner
from astar_grid_planner.explain.reroute import RerouteSearch
from astar_grid_planner.grid import crop
from astar_grid_planner.grid.boxes import Box
from astar_grid_planner.grid.costs import grid_from_costmap
from astar_grid_planner.grid.keepout import Keepout
from astar_grid_planner.planning.settings import make_settings
from astar_grid_planner.spaces.grid.alternatives import shown_extra_m
from astar_grid_planner.spaces.grid.any_angle import AnyAngleSpace
from astar_grid_planner.spaces.grid.kernels.line_kernel import LinePricer
from astar_grid_planner.spaces.grid.units import HEURISTICS, STRAIGHT, cell_weights
from astar_grid_planner.spaces.kernels import layout

MODELS = [
    {"preset": "robot", "radius_m": 0.1},
    {"preset": "smac2d", "radius_m": 0.1},
    {"preset": "teaching", "cell_values": "terrain"},
    {"preset": "octile", "allow_unknown": True, "algorithm": "theta"},
]


def floor(seed, blocks=60, shape=(203, 250)):
    """Walls, unknown space and mud, on a map that is turned."""
    random, data = np.random.default_rng(seed), np.zeros(shape, dtype=np.int8)
    for _ in range(blocks):
        y, x = random.integers(0, shape)
        value = random.choice([100, 100, -1, 30])
        height, width = random.integers(1, 60 if value == 30 else 14, 2)
        data[y : y + height, x : x + width] = value
    return GridMap(data, 0.1, (3.0, -7.0, 0.4))


def short_query(planner, seed):
    """A result, and a place near it."""
    random, grid = np.random.default_rng(seed), planner.grid
    while True:
        cells = random.integers(20, 180, 2) + random.integers(-15, 15, (3, 2))
        start, goal, via = map(grid.centre, cells)
        if (result := planner.plan(start, goal)).found:
            return result, via


def whole_and_cropped(monkeypatch, work):
    whole = work()
    monkeypatch.setattr(crop, "SMALL_MAP_CELLS", 0)
    return whole, work()


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model["preset"])
@pytest.mark.parametrize("seed", range(6))
def test_a_part_of_the_map_gives_the_same_runner_up(monkeypatch, seed, model):
    planner = Planner(floor(seed), **model)
    result, _ = short_query(planner, seed)
    whole, part = whole_and_cropped(monkeypatch, lambda: planner.family.alternatives(result))
    assert part.optimum_m == whole.optimum_m
    assert part.runner_up_extra_m == pytest.approx(whole.runner_up_extra_m, abs=1e-9)
    shown_m = shown_extra_m(whole.optimum_m, whole.runner_up_extra_m)
    pictures = (np.minimum(each.extra_m, shown_m) for each in (whole, part))
    np.testing.assert_allclose(*pictures, atol=1e-9)


def test_the_part_grows_until_it_holds_a_far_obstacle(monkeypatch):
    data = np.zeros((400, 400), dtype=np.int8)
    data[230, 200] = 100
    planner = Planner(GridMap(data))
    result = planner.plan((198.5, 200.5), (202.5, 200.5))
    _, part = whole_and_cropped(monkeypatch, lambda: planner.family.alternatives(result))
    assert part.runner_up_extra_m == 62
    assert np.isinf(part.extra_m).mean() > 0.8


@pytest.mark.parametrize("model", [*MODELS[:3], {"preset": "navfn"}], ids=lambda m: m["preset"])
@pytest.mark.parametrize("seed", range(3))
def test_a_part_of_the_map_gives_the_same_changes_and_flips(monkeypatch, seed, model):
    planner = Planner(floor(seed, blocks=150), **model)
    result, via = short_query(planner, seed)

    def answers():
        search = RerouteSearch(planner, result, via)
        changes = [each for name in search.settings_to_try() for each in search.reroutes(name)]
        flips = [] if model["preset"] == "navfn" else find_flips(planner, result)
        return explain(planner, result, via).report(), changes, [each.report() for each in flips]

    whole, part = whole_and_cropped(monkeypatch, answers)
    assert part == whole


@pytest.mark.parametrize("preset", ["robot", "smac2d"])
@pytest.mark.parametrize("seed", range(4))
def test_a_part_of_the_map_gives_the_same_reason_for_no_path(monkeypatch, seed, preset):
    grid = floor(seed, blocks=300)
    planner, small = (Planner(grid, preset, radius_m=each) for each in (0.6, 0.05))
    queries = (short_query(small, 100 * seed + each)[0].query for each in range(100))
    results = (planner.plan(query.start, query.goal) for query in queries)
    result = next(each for each in results if not each.found)
    whole, part = whole_and_cropped(monkeypatch, lambda: explain(planner, result).report())
    assert part == whole and whole["no_route"]["cause"]


def test_a_nearby_planner_finds_a_way_round_that_leaves_its_first_part(monkeypatch):
    monkeypatch.setattr(crop, "SMALL_MAP_CELLS", 0)
    data = np.zeros((300, 300), dtype=np.int8)
    data[100:200, 150] = 100
    grid, ends = GridMap(data), [(148.5, 150.5), (152.5, 150.5)]
    nearby = NearbyPlanner(grid, make_settings("octile"), np.array(ends))
    assert nearby.plan_legs([ends[0], (149.5, 152.5)])[0].found
    assert nearby.part.grid.data.size < 2000
    assert nearby.plan_legs(ends)[0].cost == Planner(grid, "octile").plan(*ends).cost


@pytest.mark.parametrize("kind", ["map", "costmap", "keepout", "ones"])
def test_a_cropped_map_has_the_same_costs_away_from_its_cuts(kind):
    grid, settings = floor(1), make_settings("robot", cell_values="terrain")
    grid.unseen = floor(2).data < 0
    if kind == "costmap":
        grid = grid_from_costmap(Planner(grid, settings).costmap.costs, 0.1, grid.origin)
    elif kind == "keepout":
        grid = Keepout(floor(3)).apply_to(grid, settings)
    elif kind == "ones":  # alone, they would be read as walls
        grid.data[:150, 40:200] = grid.data[:150, 40:200] != 0
    box = Box(slice(0, 150), slice(40, 200))
    part, whole = (Planner(each, settings) for each in (crop.cropped_map(grid, box), grid))
    inner = np.s_[:130, 20:-20]
    assert np.array_equal(part.costmap.costs[inner], whole.costmap.costs[box][inner])
    assert part.grid.centre((5, 7)) == pytest.approx(grid.centre((45, 7)))


@pytest.mark.parametrize("preset", ["octile", "robot"])
@pytest.mark.parametrize("seed", range(3))
def test_a_line_that_leaps_has_the_price_of_one_that_walks(seed, preset):
    space = Planner(floor(seed, blocks=20), preset, cell_values="terrain").space
    leaping = AnyAngleSpace(space, (0, 0), (0, 0)).pricer
    walking = LinePricer(*space.costmap.buffers, cell_weights(1).data)
    random, clear = np.random.default_rng(seed), 0
    assert space.leaps.sides.max() > 5
    for _ in range(600):
        ends = random.integers(0, (250, 203), (2, 2)) + random.choice([0.01, 0.5, 0.99], (2, 2))
        is_moved = random.random(2) < 0.8  # or the line runs along a row or a column
        line = *ends[0], *np.where(is_moved, ends[1], ends[0])
        for rule in (layout.ANYWHERE, layout.IN_OPEN_CELLS, layout.BETWEEN_OPEN_CENTRES):
            price = walking.units(*line, rule, STRAIGHT)
            assert abs(leaping.units(*line, rule, STRAIGHT) - price) <= (price > 0)
        clear += price >= 0
    assert 50 < clear < 550


@pytest.mark.parametrize("heuristic", [*HEURISTICS, lambda cell, goal: cell[0] / 7])
def test_h_of_all_cells_at_once_is_h_of_each(heuristic):
    space = Planner(floor(0, 5, (30, 40)), "octile", heuristic=heuristic, weight=1.3).space
    cells, goal = ~space.costmap.blocked, (7, 21)
    each = [[space.heuristic((x, y), goal) for x in range(40)] for y in range(30)]
    assert np.array_equal(space.heuristics(cells, goal), each * cells)
