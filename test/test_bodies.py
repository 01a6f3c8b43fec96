"""The collision interface of a disc and a polygon, against shapely."""

import numpy as np
import pytest
import shapely
from hypothesis import given
from oracles import seeds
from vehicle_oracle import BODIES, turned

from astar_grid_planner import GridMap
from astar_grid_planner.geometry.footprint import Footprint
from astar_grid_planner.grid.collision.body import PolygonBody, body_of
from astar_grid_planner.grid.collision.walls import Walls

SHAPES = pytest.mark.parametrize("name", BODIES)


def polygons_at(corners, poses):
    return shapely.polygons(turned(corners, poses[:, 2]) + poses[:, None, :2])


@SHAPES
@given(seeds)
def test_gaps_to_points_are_signed_distances(name, seed):
    random = np.random.default_rng(seed)
    poses, points = random.uniform(-0.5, 0.5, (3, 3)) * (1, 1, 9), random.uniform(-1, 1, (30, 2))
    polygons, places = polygons_at(BODIES[name], poses)[:, None], shapely.points(points)
    signs = 1 - 2 * shapely.contains(polygons, places)
    expected_m = signs * shapely.distance(shapely.boundary(polygons), places)
    gaps_m = body_of(Footprint.read(BODIES[name])).gaps_m(poses, points)
    np.testing.assert_allclose(gaps_m, expected_m, atol=1e-9)


@SHAPES
@given(seeds)
def test_the_gap_to_the_walls_holds_on_a_turned_map_and_at_its_edge(name, seed):
    random = np.random.default_rng(seed)
    grid = GridMap(100 * (random.random((30, 30)) < 0.01), 0.1, random.uniform(-3, 3, 3))
    rows, columns = np.nonzero(np.pad(grid.data, 20, constant_values=100))
    corners = np.column_stack((columns, rows))[:, None] - 20 + [(0, 0), (1, 0), (1, 1), (0, 1)]
    squares = shapely.polygons(grid.to_metres(corners.reshape(-1, 2)).reshape(-1, 4, 2))
    pose = np.array([(*grid.to_metres(random.uniform(5, 25, 2)), random.uniform(-3, 3))])
    expected_m = min(shapely.distance(polygons_at(BODIES[name], pose), squares).min(), 0.3)
    body, walls = PolygonBody(Footprint.read(BODIES[name])), Walls(grid, grid.data > 0, True)
    gap_m = body.wall_gaps_m(walls, pose, 0.3)[1].min(initial=0.3)
    assert max(gap_m, 0) == pytest.approx(expected_m, abs=1e-6)


@pytest.mark.parametrize("shape", [0.25, Footprint.rectangle(0.8, 0.5)], ids=["disc", "polygon"])
@pytest.mark.parametrize(
    ("move", "post_cell", "is_blocked"),
    [
        ((0.1, 0), None, False),
        ((0.1, 0.02), None, False),
        ((0.1, -0.01), None, True),
        ((0.4, 0), (24, 52), True),
    ],
    ids=["along", "away", "deeper", "into a post"],
)
def test_a_body_that_overlaps_a_wall_may_only_leave_it(shape, move, post_cell, is_blocked):
    data = np.zeros((60, 80))
    data[:20] = 100
    if post_cell:
        data[post_cell] = 100
    grid, poses = GridMap(data, 0.05), np.array([(2, 1.23, 0), (2 + move[0], 1.23 + move[1], 0)])
    assert body_of(shape).meets_wall(Walls(grid, grid.data > 0), poses, 0.005) == is_blocked
