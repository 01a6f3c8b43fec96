"""Judge a vehicle's path with shapely alone, and make maps and bodies to try it on."""

import math

import numpy as np
import shapely
from scipy.spatial import cKDTree

from astar_grid_planner import GridMap

RECTANGLE = [(0.4, 0.25), (0.4, -0.25), (-0.4, -0.25), (-0.4, 0.25)]
BODIES = {
    "centred": RECTANGLE,
    "rear axle": [(0.75, 0.2), (0.75, -0.2), (-0.1, -0.2), (-0.1, 0.2)],
    "base outside": [(0.3, -0.15), (0.8, -0.15), (0.8, 0.2), (0.3, 0.2)],
    "triangle": [(0.5, 0.0), (-0.2, 0.25), (-0.2, -0.25)],
    "forks": [
        *((-0.3, -0.3), (0.6, -0.3), (0.6, -0.22), (0.1, -0.22)),
        *((0.1, 0.22), (0.6, 0.22), (0.6, 0.3), (-0.3, 0.3)),
    ],
    "rod": [(0.7, 0.02), (0.7, -0.02), (-0.7, -0.02), (-0.7, 0.02)],
}
MODELS = {
    "dubin": {"preset": "car"},
    "reeds_shepp": {"preset": "car", "reverse": True},
    "lattice": {"preset": "lattice"},
}


def turned(points, yaw):
    cos, sin = np.cos(yaw)[..., None], np.sin(yaw)[..., None]
    x, y = np.asarray(points, dtype=float).T
    return np.stack((cos * x - sin * y, sin * x + cos * y), axis=-1)


def least_gap_m(grid, corners, poses, step_m=0.002):
    """Between the body and the walls or the map's edge, with no corner moving `step_m` unseen."""
    poses = np.array(poses, dtype=float)
    poses[:, 2] = np.unwrap(poses[:, 2])
    changes, reach_m = np.diff(poses, axis=0), np.hypot(*np.transpose(corners)).max()
    moved_m = np.hypot(*changes[:, :2].T) + reach_m * abs(changes[:, 2])
    along_m = np.append(0, moved_m.cumsum())
    marks_m = np.append(np.arange(0, along_m[-1], step_m), along_m)
    x, y, yaw = (np.interp(marks_m, along_m, column) for column in poses.T)
    origin = np.array(grid.origin)
    places = turned(np.column_stack((x, y)) - origin[:2], -origin[2:])[0]
    outlines = turned(corners, yaw - origin[2]) + places[:, None]
    size_m = np.array([grid.width, grid.height]) * grid.resolution
    gap_m = min(outlines.min(), (size_m - outlines).min(), 0.1)
    walls = np.argwhere(grid.data >= 65)[:, ::-1] * grid.resolution
    if len(walls):
        is_near = cKDTree(walls).query(places)[0] < reach_m + 2 * grid.resolution + 0.1
        squares = shapely.STRtree(shapely.box(*walls.T, *(walls + grid.resolution).T))
        bodies = shapely.polygons(outlines[is_near])
        gaps_m = squares.query_nearest(bodies, max_distance=0.1, return_distance=True)[1]
        gap_m = gaps_m.min(initial=gap_m)
    return gap_m


def check_path(grid, result, corners, start, goal, may_slide=False):
    """Everything that a found path promises."""
    settings, poses = result.settings, np.column_stack((result.path, result.headings))
    assert result.found, result.message
    assert poses[0].tolist()[: len(start)] == list(start)
    assert poses[-1].tolist()[: len(goal)] == list(goal)
    assert least_gap_m(grid, corners, poses) > 0
    steps = np.diff(poses[:, :2], axis=0)
    lengths_m, turns = np.hypot(*steps.T), np.diff(np.unwrap(poses[:, 2]))
    assert abs(lengths_m.sum() - result.length) <= 2e-4 * result.length + 1e-5
    moves = lengths_m > 1e-9
    assert settings.turn_in_place or moves.all()
    curvatures = 2 * np.sin(abs(turns[moves]) / 2) / lengths_m[moves]
    assert curvatures.max(initial=0) <= 1.001 / settings.turning_radius_m
    along = poses[:-1, 2] + turns / 2
    ahead_m = steps[:, 0] * np.cos(along) + steps[:, 1] * np.sin(along)
    if not may_slide:
        assert np.allclose(ahead_m, result.directions[:-1] * lengths_m, atol=2e-6)
    assert settings.reverse or (result.directions == 1).all()


def cluttered_map(seed):
    """Blocks, thin walls and lone cells, in a frame that may be shifted and turned."""
    random = np.random.default_rng(seed)
    resolution = random.choice([0.03, 0.05, 0.1, 0.25])
    data = np.zeros((round(7 / resolution), round(9 / resolution)), dtype=np.int8)
    for _ in range(random.integers(3, 14)):
        y, x = random.integers(0, data.shape)
        rows, columns = random.choice([0, 0, 0.5, 1, 2.5], 2) / resolution + 1
        data[y : y + int(rows), x : x + int(columns)] = 100
    return GridMap(data, resolution, (*random.uniform(-20, 20, 2), random.choice([0, 0.7, -2])))


def random_pose(grid, corners, random):
    while True:
        x, y = grid.to_metres(random.uniform(0, (grid.width, grid.height))).tolist()
        pose = x, y, random.uniform(-math.pi, math.pi)
        if grid.cell_at(pose) and least_gap_m(grid, corners, [pose]) > 0.012:
            return pose


def random_drive(random, radius_m, reverses, spins):
    """Two to six lines, arcs and turns in place, each as (metres ahead, radians turned)."""
    segments, gear = [], 1
    for _ in range(random.integers(2, 7)):
        if reverses and random.random() < 0.25:
            gear = -gear
        kind, turn = random.random(), random.choice([-1, 1]) * random.uniform(0.1, 1.6)
        if kind < 0.4:
            segments.append((gear * random.uniform(0.3, 3), 0))
        elif kind < 0.55 and spins:
            segments.append((0, turn))
        else:
            segments.append((gear * abs(turn) * radius_m * random.uniform(1, 4), turn))
    return segments


def walls_round(segments, corners, resolution, random, room_m):
    """A map and a drive's two ends. It is free 5 to 10 cm round the body, and in two rooms."""
    poses = [(0.0, 0.0, random.uniform(-math.pi, math.pi))]
    for ahead_m, turn in segments:
        count = math.ceil(max(abs(ahead_m), abs(turn)) / 0.02)
        for _ in range(count):
            (x, y, yaw), half = poses[-1], turn / count / 2
            chord_m = ahead_m / count * np.sinc(half / math.pi)
            x, y = x + chord_m * math.cos(yaw + half), y + chord_m * math.sin(yaw + half)
            poses.append((x, y, math.remainder(yaw + 2 * half, math.tau)))
    rows = np.array(poses)
    bodies = shapely.polygons(turned(corners, rows[:, 2]) + rows[:, None, :2])
    free = shapely.union_all(shapely.buffer(bodies, random.uniform(0.05, 0.1), quad_segs=4))
    free = free.union(shapely.MultiPoint(rows[[0, -1], :2]).buffer(room_m))
    bounds = np.reshape(shapely.GeometryCollection([free, shapely.LineString(rows)]).bounds, (2, 2))
    origin = bounds[0] - resolution * random.uniform(1, 2, 2)
    width, height = ((bounds[1] - origin) / resolution + 2).astype(int)
    y, x = np.mgrid[:height, :width] * resolution + origin[::-1, None, None]
    shapely.prepare(free)
    is_free = shapely.intersects(free, shapely.box(x, y, x + resolution, y + resolution))
    grid = GridMap(np.where(is_free, 0, 100).astype(np.int8), resolution, tuple(origin))
    return grid, (poses[0], poses[-1])


DRIVES = ("winding", "straight", "between rooms")


def tight_query(seed, drive, resolution=None, **fixed):
    """A map, a vehicle's settings and two ends between which that vehicle has a path."""
    random = np.random.default_rng([seed, DRIVES.index(drive)])
    vehicle = {
        "footprint": list(BODIES.values())[random.integers(len(BODIES))],
        "turning_radius_m": random.choice([0.3, 0.5, 1.0]),
        "reverse": random.random() < 0.5,
        "turn_in_place": random.random() < 0.5,
    } | fixed
    segments = random_drive(
        random, vehicle["turning_radius_m"], vehicle["reverse"], vehicle["turn_in_place"]
    )
    room_m = 0
    if drive == "straight":
        segments = [(random.uniform(2, 15), 0)]
    elif drive == "between rooms":
        first, last = ((abs(t) * vehicle["turning_radius_m"], t) for t in random.uniform(-3, 3, 2))
        room_m = random.uniform(2, 4)
        segments = [first, (2 * room_m + random.uniform(2, 8), 0), last]
    resolution = resolution or random.choice([0.025, 0.05, 0.05, 0.1])
    grid, ends = walls_round(segments, vehicle["footprint"], resolution, random, room_m)
    return grid, vehicle, ends
