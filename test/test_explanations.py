"""Each explanation, held against brute force on small maps."""

import heapq
import itertools
import math
from itertools import chain

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracles import (
    drawn,
    model_costs,
    open_cells,
    random_map,
    scipy_costs,
    scipy_graph,
    seeds,
    wall_distances,
)
from scipy import ndimage

from astar_grid_planner import GridMap, Planner, load_map
from astar_grid_planner.experiments.ladder import climb_rung, ladder_settings
from astar_grid_planner.experiments.measures import measure, step_cost_m
from astar_grid_planner.explain.explanation import explain
from astar_grid_planner.explain.sentences import about_obstruction, sections
from astar_grid_planner.grid.costs import grid_from_costmap


def explained(planner, start, goal, via=None):
    return explain(planner, planner.plan(start, goal), via)


def two_cheapest_classes(planner, start, goal):
    """Dijkstra over (cell, the obstacles passed an odd number of times on their east)."""
    labels, count = ndimage.label(model_costs(planner.grid, planner.settings)[1])
    graph, width = scipy_graph(planner), planner.grid.width
    posts = [np.argwhere(labels == label)[0] for label in range(1, count + 1)]
    queue, seen, costs = [(0, start, 0)], set(), []
    while queue and len(costs) < 2:
        cost, cell, sides = heapq.heappop(queue)
        if (cell, sides) in seen:
            continue
        seen.add((cell, sides))
        costs += [cost] * (cell == goal)
        steps = graph[cell[1] * width + cell[0]]
        for target, step in zip(steps.indices.tolist(), steps.data.tolist(), strict=True):
            neighbour = divmod(target, width)[::-1]
            low, high = sorted((cell, neighbour), key=lambda at: at[1])
            crossed = sum(
                1 << index
                for index, (y, x) in enumerate(posts)
                if low[1] == y != high[1] and low[0] > x
            )
            heapq.heappush(queue, (cost + step, neighbour, sides ^ crossed))
    # Obstacles on the border change the count of every path alike, so no class is invented.
    return costs


@given(seeds, st.sampled_from([4, 8]), st.booleans())
def test_why_this_route_and_why_not_that_way(seed, neighbours, corner_cutting):
    grid = random_map(seed, specks=0.03, largest=11)
    planner = Planner(
        grid, neighbours=neighbours, corner_cutting=corner_cutting, cell_values="terrain"
    )
    cells = open_cells(planner, seed, 3)
    assume(cells)
    start, goal, via = cells
    assume(np.isfinite(scipy_costs(planner, start)[goal[::-1]]))
    answer, costs = (
        explained(planner, *map(grid.centre, cells)),
        model_costs(grid, planner.settings)[0],
    )
    through = scipy_costs(planner, start) + scipy_costs(planner, goal, towards=True)
    others = answer.alternatives
    np.testing.assert_allclose(others.extra_m, through - through.min(), atol=1e-6)
    entered = [grid.cell_at(point) for point in answer.result.path]
    penalty = sum(
        math.dist(a, b) * grid.resolution * costs[b[::-1]] / 252
        for a, b in itertools.pairwise(entered)
    )
    assert (answer.penalty_m, answer.distance_m) == pytest.approx(
        (penalty, answer.result.length), abs=1e-6
    )
    assert (
        answer.detour.cost_m if answer.detour.obstruction is None else math.inf
    ) == pytest.approx(through[via[::-1]])
    best, *second = two_cheapest_classes(planner, start, goal)
    assert (others.runner_up_extra_m is None) == (not second)
    if second:
        assert others.runner_up_extra_m == pytest.approx(second[0] - best, abs=1e-6)
        assert step_cost_m(planner, others.runner_up) == pytest.approx(second[0])


def two_rooms(*doors, filling=0):
    """6 x 4 m, with a wall at x = 3 and doors given as (first row, rows)."""
    data = np.zeros((40, 60), dtype=np.int8)
    data[:, 30] = 100
    for first, rows in doors:
        data[first : first + rows, 30] = filling
    return GridMap(data, 0.1)


ENDS = (1.05, 2.05), (5.05, 2.05)


def nearest_by_brute_force(planner, start, goal):
    reached = np.isfinite(scipy_costs(planner, planner.grid.cell_at(start)))
    return min(math.dist(goal, place) for place in planner.grid.centres(np.flatnonzero(reached)))


@pytest.mark.parametrize(
    ("doors", "widest_y"), [([(5, 3), (30, 1)], 0.65), ([(20, 2), (31, 5)], 3.35)]
)
def test_a_narrow_place_and_the_largest_radius(doors, widest_y):
    grid = two_rooms(*doors)
    planner = Planner(grid, "robot", radius_m=0.3)
    found = explained(planner, *ENDS).obstruction
    assert found.cause == "narrow"
    assert math.dist(found.place, (3.05, widest_y)) < 0.11
    room_m = wall_distances(grid, grid.data > 0, grid.centres(np.arange(2400))).reshape(40, 60)

    def passes(radius_m):
        labels = ndimage.label(room_m > radius_m + 1e-6)[0]
        return labels[20, 10] == labels[20, 50]

    assert found.largest_radius_m == max(mm / 1000 for mm in range(300) if passes(mm / 1000))
    assert math.dist(found.nearest_reachable, ENDS[1]) == pytest.approx(
        nearest_by_brute_force(planner, *ENDS)
    )


def test_a_narrow_place_under_smac2d_and_on_its_costmap():
    planner = Planner(two_rooms((5, 3)), "smac2d")
    found = explained(planner, *ENDS).obstruction
    works = [
        mm
        for mm in range(220)
        if Planner(planner.grid, "smac2d", radius_m=mm / 1000).plan(*ENDS).found
    ]
    assert (found.cause, found.largest_radius_m) == ("narrow", max(works) / 1000)
    ready = explained(
        Planner(grid_from_costmap(planner.costmap.costs, 0.1), "smac2d"), *ENDS
    ).obstruction
    assert (ready.cause, ready.largest_radius_m) == ("narrow", None)
    assert math.dist(ready.place, (3.05, 0.65)) < 0.15


@pytest.mark.parametrize(
    ("rows", "remedy"),
    [(9, "pass with allow_unknown"), (3, "with a radius of 0.149 m and allow_unknown")],
)
def test_unknown_space_at_fault(rows, remedy):
    found = explained(Planner(two_rooms((10, rows), filling=-1), "robot"), *ENDS).obstruction
    assert found.cause == "unknown"
    assert abs(found.place[0] - 3.05) < 0.15
    assert 1.0 < found.place[1] < 1.0 + rows / 10
    assert remedy in about_obstruction(found)[1]


def test_a_walled_in_end_and_the_thinnest_wall():
    planner = Planner(drawn("....#### ....##.# .....#.# ....####"))
    found = explained(planner, (0.5, 0.5), (6.5, 2.5)).obstruction
    assert (found.cause, found.place, found.largest_radius_m) == ("walls", (5.5, 1.5), None)
    assert "goal is walled in" in about_obstruction(found)[0]
    nearest_m = nearest_by_brute_force(planner, (0.5, 0.5), (6.5, 2.5))
    assert math.dist(found.nearest_reachable, (6.5, 2.5)) == pytest.approx(nearest_m)


def test_the_start_the_goal_or_the_via_at_fault():
    planner = Planner(two_rooms((10, 9)), "robot")
    assert explained(planner, (3.05, 3), ENDS[1]).obstruction.cause == "start"
    assert explained(planner, ENDS[0], (7, 3)).obstruction.nearest_reachable == pytest.approx(
        (5.75, 2.95), abs=0.11
    )
    beside_wall = explained(planner, ENDS[0], (2.85, 3.05)).obstruction
    assert (beside_wall.cause, beside_wall.largest_radius_m) == (
        "goal",
        pytest.approx(0.15, abs=0.0011),
    )
    blocked = explained(planner, *ENDS, via=(3.05, 3)).detour.obstruction
    assert (blocked.cause, about_obstruction(blocked, via="goal")[0]) == (
        "via",
        "That place (3.05, 3) m is in a wall.",
    )


def test_an_inexact_search_is_never_called_the_best():
    grid = load_map("two_doors")
    answer = explained(Planner(grid, algorithm="greedy"), grid.start, grid.goal)
    assert answer.result.cost > answer.alternatives.optimum_m
    assert "not a cheapest path" in list(chain(*sections(answer).values()))[1]


def test_measures_of_a_known_route():
    planner = Planner(load_map("u_wall"))
    measures = measure(
        planner, (result := planner.plan((3.5, 4.5), (10.5, 4.5))).route, result.cost
    )
    assert tuple(vars(measures).values()) == pytest.approx((17, 17, 0.5, 360))


def test_each_rung_of_the_ladder_changes_what_the_docs_say():
    grid = load_map("building")
    rungs = [
        climb_rung(*each, grid, grid.start, grid.goal, record=False)
        for each in ladder_settings(0.22, Planner(grid).settings).items()
    ]
    models = [vars(rung.planner.settings) for rung in rungs]
    changes = [{key for key in a if a[key] != b[key]} for a, b in itertools.pairwise(models)]
    assert [
        changed - {"preset", "given", "documented_order", "rounds_as_smac"} for changed in changes
    ] == [
        {"algorithm"},
        {"neighbours"},
        {"radius_m"},
        {"inflation_radius_m"},
        {"corner_cutting", "inflation", "occupied_threshold", "allow_unknown", "heuristic"},
        {"smooth"},
    ]
    assert [rung.measures.cost_m for rung in rungs[:6]] == pytest.approx(
        [r.result.cost for r in rungs[:6]]
    )


@pytest.mark.parametrize("algorithm", ["astar", "dijkstra", "theta", "dstar_lite", "bfs"])
def test_where_paths_tie_the_runner_up_is_on_the_other_side_of_the_one_shown(algorithm):
    planner = Planner(grid := load_map("u_wall"), algorithm=algorithm)
    answer = explain(planner, result := planner.plan(grid.start, grid.goal), via=grid.start)
    paths = result.path, answer.alternatives.runner_up
    assert sorted(path[:, 1].min() < 2 for path in paths) == [False, True]
    assert list(chain(*sections(answer).values()))[-1] == "The path already goes through that cell."
