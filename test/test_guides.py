"""Distances to a goal, the coarse map and reused memory save time, and change no cost."""

import gc
import math
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracles import open_cells, random_map, scipy_costs, seeds
from test_search import assert_exact, moves, terrain

from astar_grid_planner import GridMap, InputError, Navigator, Planner, astar, load_map
from astar_grid_planner.grid.boxes import Box
from astar_grid_planner.grid.revisions import Revision
from astar_grid_planner.planning import planner_cache
from astar_grid_planner.spaces.grid import coarse_map, compiled
from astar_grid_planner.spaces.grid.smoothing import Smoother
from astar_grid_planner.spaces.grid.units import STRAIGHT
from astar_grid_planner.viz.counters import summary


def thick_map(seed):
    """Obstacles that are large enough to close whole blocks, and that lie across their edges."""
    grid, random = random_map(seed, specks=0.01, largest=24), np.random.default_rng(seed)
    x, y, scale = *random.integers(0, 3, 2), random.integers(3, 8)
    return grid.with_data(grid.data.repeat(scale, 0).repeat(scale, 1)[y:, x:])


@given(seeds, moves, terrain)
def test_the_coarse_map_never_overestimates(seed, rule, costs):
    planner = Planner(thick_map(seed), "octile", **rule, **costs)
    assume(ends := open_cells(planner, seed, 2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(coarse_map, "SLICE_POPS", 5)  # so that the flood can end early
        guide = planner.space.coarse_map.guide(*ends)
    true_m = scipy_costs(planner, ends[1], towards=True)
    y, x = np.nonzero(np.isfinite(true_m) & ~planner.costmap.blocked)
    (row, north), (column, east) = np.divmod(y + 0.5, 8), np.divmod(x + 0.5, 8)
    corners, row, column = np.asarray(guide.to_goal), row.astype(int), column.astype(int)
    mean = sum(
        corners[row + up, column + right] * abs(8 * (1 - up) - north) * abs(8 * (1 - right) - east)
        for up in (0, 1)
        for right in (0, 1)
    )
    h_m = (mean / 64 - guide.slack) / STRAIGHT * planner.grid.resolution
    assert (h_m <= true_m[y, x] + 1e-6).all()


@given(seeds, moves, terrain, st.sampled_from([1, 30, 400]))
def test_a_search_that_turns_to_the_coarse_map_is_exact(seed, rule, costs, pops):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compiled, "LONG_SEARCH_POPS", pops)
        patch.setattr(compiled, "CELLS_FOR_A_POP", 10**9)
        assert_exact(Planner(thick_map(seed), "octile", **rule, **costs), seed)


def winding_hall():
    data = np.zeros((600, 900), dtype=np.int8)
    data[:500, 200:230] = data[100:, 500:530] = 100
    return GridMap(data, 0.05), (2.0, 2.0), (42.0, 28.0)


def test_the_coarse_map_saves_a_long_search_work_and_its_replay_is_that_search(monkeypatch):
    grid, *ends = winding_hall()
    planner = Planner(grid, "robot")
    result = planner.plan(*ends)
    replay = planner.replay(result)
    assert replay.recording.pops == result.pops_done
    assert np.array_equal(replay.path, result.path)
    monkeypatch.setattr(compiled, "LONG_SEARCH_POPS", 10**9)
    plain = planner.plan(*ends)
    assert result.cost == plain.cost
    assert result.pops_done < plain.pops_done - 50_000


def test_a_replay_is_refused_if_it_would_be_another_search():
    grid, start, goal = winding_hall()
    planner = Planner(grid, "robot")
    before = planner.plan(start, goal)
    planner.prepare(goal=goal)
    after = planner.plan(start, goal)
    assert planner.replay(after).recording.pops == after.pops_done < before.pops_done
    other_map = Planner(grid.with_data(np.zeros_like(grid.data)), "robot")
    for asked, result in ((planner, before), (other_map, after), (planner, None)):
        with pytest.raises(InputError, match="replay"):
            asked.replay(result)


def test_the_title_of_a_replay_counts_the_search_that_is_drawn():
    grid, start, goal = winding_hall()
    planner = Planner(grid, "robot")
    planner.prepare(goal=goal)
    replay = planner.replay(planner.plan(start, goal))
    assert f" {replay.recording.pops:,} expanded in the faster order" in summary(replay)


@given(seeds, moves, terrain, st.sampled_from([[100], [100, 60], [100, 0, 10]]))
def test_distances_to_a_goal_never_cost_the_optimum(seed, rule, costs, values):
    grid, random = random_map(seed, specks=0.03, largest=50), np.random.default_rng(seed)
    planner = Planner(grid, "octile", **rule, **costs)
    assume(cells := open_cells(planner, seed, 7))
    planner.prepare(goal=grid.centre(cells[1]))
    for _ in range(3):
        assert_exact(planner, seed)  # to this goal first, and to others that are near it
        x, y = random.integers(0, (grid.width, grid.height))
        grid.data[y : y + 4, x : x + 4] = random.choice(values)
        planner = planner.updated(grid)


def test_a_prepared_goal_is_kept_until_a_cost_falls():
    grid, start, goal = winding_hall()
    planner = Planner(grid, "robot")
    plain = planner.plan(start, goal)
    planner.prepare(goal=goal)
    assert planner.preparation_s.keys() == {"costs", "moves", "goal"}
    assert planner.plan(start, goal).pops_done < 5 * plain.length / grid.resolution
    grid.data[300:310, 100:110] = 100
    blocked = planner.updated(grid)
    assert not blocked.family.lacks_distances(goal)
    grid.data[200:240, 200:230] = 0
    opened = blocked.updated(grid)
    assert opened.family.lacks_distances(goal)
    assert opened.plan(start, goal).cost == Planner(grid, "robot").plan(start, goal).cost
    assert planner.plan(start, goal).cost == plain.cost


@pytest.mark.parametrize("preset", ["teaching", "robot", "smac2d", "navfn", "car"])
@pytest.mark.parametrize("goal", [(22.3, 13.5, 1.0), (0.01, 0.01), (-50, 3)])
def test_any_model_takes_any_goal_to_prepare(preset, goal):
    grid = load_map("building")
    planner = Planner(grid, preset)
    before = planner.plan((4.0, 1.5, 0), goal, goal_tolerance_m=0.5)
    planner.prepare(goal=goal)
    after = planner.plan((4.0, 1.5, 0), goal, goal_tolerance_m=0.5)
    assert (after.status, after.cost, after.goal) == (before.status, before.cost, before.goal)
    with pytest.raises(InputError, match="goal"):
        planner.prepare(goal=(math.nan, 0))


def test_a_navigator_prepares_its_goal_by_itself(monkeypatch):
    grid, start, goal = winding_hall()
    pops, goal_job = [], planner_cache.PlannerCache.goal_job

    def counted(cache, planner, result, bare_map):
        pops.append(result.pops_done)
        return goal_job(cache, planner, result, bare_map)

    monkeypatch.setattr(planner_cache.PlannerCache, "goal_job", counted)
    navigator = Navigator(grid, needs_scan=False)
    navigator.set_goal(goal)
    navigator.step(0.0, (*start, 0.0))
    x, y = grid.cell_at(navigator.route[0] + (navigator.route[1] - navigator.route[0]) / 10)
    grid.data[y - 2 : y + 2, x - 2 : x + 2] = 100
    navigator.set_map(grid)
    navigator.step(0.1, (*start, 0.0))
    assert len(pops) == 2
    assert pops[1] < pops[0] / 5


@given(seeds)
def test_a_revision_never_changes_while_anything_refers_to_it(seed):
    random = np.random.default_rng(seed)
    alive = [(Revision(np.zeros((2, 9, 9), np.int64)), np.zeros((2, 9, 9), np.int64))]
    views = []
    for count in range(1, 60):
        old, values = alive[random.integers(len(alive)) if random.random() < 0.2 else -1]
        boxes = [Box.of_cell(*random.integers(0, 9, 2)) for _ in range(random.integers(3))]
        new, values = old.revised(boxes), values.copy()
        for box in boxes:
            new.array[(..., *box)] = values[(..., *box)] = count
        alive.append((new, values))
        if random.random() < 0.1:
            views.append((new.array[1, 2:].view(np.uint8).data, values[1, 2:].tobytes()))
        while len(alive) > 3:
            del alive[random.integers(3)]
        assert all((each.array == expected).all() for each, expected in alive)
    assert all(view.tobytes() == expected for view, expected in views)


def test_the_memory_of_a_dropped_revision_is_used_again():
    gc.collect()
    revision, addresses = Revision(np.zeros((9, 9))), set()
    held = []  # so that numpy cannot hand out the same address by itself
    for _ in range(10):
        revision = revision.revised([Box.of_cell(1, 1)])
        addresses.add(revision.array.ctypes.data)
        held.append(np.zeros((9, 9)))
    assert len(addresses) == 2


def test_threads_may_update_one_planner_while_others_plan_on_it():
    grid = load_map("building")
    first = Planner(grid, "robot")
    first.prepare(goal=grid.goal)

    def drive(seed):
        random, changed, planner = np.random.default_rng(seed), grid.with_data(grid.data), first
        for x, y in random.integers(0, 250, (12, 2)):
            changed.data[y : y + 3, x : x + 3] = 100
            planner = planner.updated(changed)
            result = planner.plan(grid.start, grid.goal)
        return result.cost == Planner(changed, "robot").plan(grid.start, grid.goal).cost

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(drive, range(8)))


def test_a_search_with_a_slow_heuristic_of_ones_own_notices_a_cancel_soon():
    cancel, asked = threading.Event(), []

    def heuristic(cell, goal):
        asked.append(cell)
        cancel.set()
        return 0.0

    planner = Planner(GridMap(np.zeros((200, 200))), heuristic=heuristic)
    assert planner.plan((0.5, 0.5), (199.5, 199.5), cancel=cancel).status == "cancelled"
    assert len(asked) < 300


@given(seeds, st.sampled_from([np.bool_, np.float32, np.asfortranarray, np.ndarray.tolist]))
def test_astar_on_a_table_is_as_short_as_scipys_path(seed, form):
    walls = (random_map(seed).data > 50).astype(int)
    planner = Planner(GridMap(walls))
    assume(cells := open_cells(planner, seed, 2))
    path = astar(form(walls), *(cell[::-1] for cell in cells))
    least = scipy_costs(planner, cells[0])[cells[1][::-1]]
    assert len(path) == (0 if math.isinf(least) else round(least) + 1)
    if path:
        assert [path[0], path[-1]] == [cell[::-1] for cell in cells]
        assert (np.abs(np.diff(path, axis=0)).sum(axis=1) == 1).all()
        assert not walls[tuple(np.transpose(path))].any()


def test_smoothing_cuts_a_corner_whose_sides_begin_along_obstacles():
    """A guided search runs straight on for as long as it can, which leaves such corners."""
    data = np.zeros((70, 50), dtype=np.int8)
    data[:20, 30:40] = data[50:60, :10] = 100
    planner = Planner(GridMap(data), "octile")
    path = Smoother(planner.costmap, 0).smoothed(np.array([(40.5, 0.5), (40.5, 60.5), (0.5, 60.5)]))
    taut_m = 20 + math.dist((40.5, 20.5), (10.5, 60.5)) + 10
    assert planner.line_cost_m(path) == pytest.approx(taut_m, rel=0.01)
