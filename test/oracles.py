"""Independent answers, which share no code with the planner, and generated cases to ask about."""

import itertools
import math

import numpy as np
from hypothesis import strategies as st
from scipy import ndimage
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import dijkstra

from astar_grid_planner import GridMap


def in_cells(grid, points):
    x, y, yaw = grid.origin
    turned = (np.asarray(points, dtype=float) - (x, y)) @ [1, 1j] * np.exp(-1j * yaw)
    return turned.real / grid.resolution, turned.imag / grid.resolution


def in_metres(grid, cells):
    x, y, yaw = grid.origin
    turned = np.asarray(cells) @ [1, 1j] * grid.resolution * np.exp(1j * yaw) + complex(x, y)
    return np.stack((turned.real, turned.imag), axis=-1)


def keeps_disc_in_known_space(settings):
    return settings.radius_m > 0 and settings.inflation == "disc" and not settings.allow_unknown


def model_cells(grid, settings):
    """The map's values, with grey 205 and specks read as docs/model.md says."""
    data = grid.data.astype(int)
    if grid.unseen is not None and settings.inflation == "disc":
        data[grid.unseen & (data == 0)] = -1
    if not keeps_disc_in_known_space(settings):
        return data
    around, cleared = np.pad(data, 1, constant_values=100), data.copy()
    sides = range(1, round(0.1 / grid.resolution - 0.499) + 1)
    for rows, columns in itertools.product(sides, repeat=2):
        if rows > grid.height or columns > grid.width:
            continue
        windows = np.lib.stride_tricks.sliding_window_view(around, (rows + 2, columns + 2))
        is_ring = np.pad(np.zeros((rows, columns), dtype=bool), 1, constant_values=True)
        spoils = (windows >= settings.occupied_threshold) | ((windows == -1) & is_ring)
        for y, x in np.argwhere(~spoils.any(axis=(2, 3)) & (windows == -1).any(axis=(2, 3))):
            speck = cleared[y : y + rows, x : x + columns]
            speck[speck == -1] = 0
    return cleared


def model_walls(grid, settings):
    data = model_cells(grid, settings)
    return (data >= settings.occupied_threshold) | ((data == -1) & (not settings.allow_unknown))


def model_clearances(grid, settings, points):
    """Each point's distance to a wall, or to the map's edge where that counts as one."""
    clearances = wall_distances(grid, model_walls(grid, settings), points)
    if not keeps_disc_in_known_space(settings):
        return clearances
    x, y = in_cells(grid, points)
    to_edge = np.min([x, y, grid.width - x, grid.height - y], axis=0) * grid.resolution
    return np.minimum(clearances, to_edge)


def model_costs(grid, settings):
    """Each cell's cost, and whether it is blocked, by the rules of docs/model.md."""
    data, walls, cell_m = model_cells(grid, settings), model_walls(grid, settings), grid.resolution
    own = np.zeros(data.shape)
    if settings.cell_values == "terrain":
        own = np.minimum(254 * data // settings.occupied_threshold, 252)
    own = np.select([data == -1, data >= settings.occupied_threshold], [255, 254], own)
    radius_m, reach_m = settings.radius_m, settings.inflation_radius_m
    if settings.inflation == "nav2":
        assert radius_m == 0.22, "the only radius for which Nav2's inscribed radius is recorded"
        radius_m, reach_m = 0.225498, math.ceil(reach_m / cell_m) * cell_m
        gap_m = np.full(data.shape, np.inf)
        if (own == 254).any():
            gap_m = ndimage.distance_transform_edt(own != 254) * cell_m
        too_near = gap_m <= radius_m
    elif radius_m or reach_m:
        centres = in_metres(grid, np.argwhere(np.ones(data.shape))[:, ::-1] + 0.5)
        gap_m = model_clearances(grid, settings, centres).reshape(data.shape)
        # A diagonal that cuts a corner passes it at half a diagonal from both of its ends.
        needed_m = math.hypot(radius_m + 2e-6, settings.corner_cutting * cell_m / 2**0.5)
        too_near = (gap_m <= needed_m) & (radius_m > 0)
    else:
        return own.astype(int), walls
    decayed = 252 * np.exp(-settings.cost_scaling_per_m * np.maximum(gap_m - radius_m, 0))
    costs = np.maximum(own, np.floor(decayed) * (gap_m <= reach_m + 1e-12))
    return np.where(too_near & ~walls, 253, costs).astype(int), walls | too_near


def scipy_graph(planner):
    """Only the planner's map and settings are read, and none of its work."""
    settings = planner.settings
    cell_costs, blocked = model_costs(planner.grid, settings)
    height, width = blocked.shape
    is_open = np.pad(~blocked, 1)
    ys, xs = np.nonzero(~blocked)
    sources, targets, costs = [], [], []
    for dx in (-1, 0, 1):
        for dy in (-1, 0, 1):
            if (dx, dy) == (0, 0) or (dx and dy and settings.neighbours == 4):
                continue
            legal = is_open[ys + 1 + dy, xs + 1 + dx]
            if not settings.corner_cutting:
                legal = legal & is_open[ys + 1, xs + 1 + dx] & is_open[ys + 1 + dy, xs + 1]
            x, y = xs[legal], ys[legal]
            weight = 1 + settings.cost_weight * cell_costs[y + dy, x + dx] / 252
            sources.append(y * width + x)
            targets.append((y + dy) * width + x + dx)
            costs.append(math.hypot(dx, dy) * weight * planner.grid.resolution)
    edges = np.concatenate(sources), np.concatenate(targets)
    return coo_matrix((np.concatenate(costs), edges), shape=(height * width,) * 2).tocsr()


def scipy_costs(planner, cell, towards=False):
    """The least cost from a cell to each cell, or from each towards it, as [y, x]."""
    graph = scipy_graph(planner)
    costs = dijkstra(graph.T if towards else graph, indices=cell[1] * planner.grid.width + cell[0])
    return costs.reshape(planner.grid.data.shape)


def wall_distances(grid, walls, points):
    """Each point's distance in metres to the nearest wall square, by trying them all."""
    ys, xs = np.nonzero(walls)
    if len(xs) == 0:
        return np.full(len(points), np.inf)
    x, y = in_cells(grid, points)
    gap_x = np.maximum(np.abs(x[:, None] - xs - 0.5) - 0.5, 0)
    gap_y = np.maximum(np.abs(y[:, None] - ys - 0.5) - 0.5, 0)
    return np.hypot(gap_x, gap_y).min(axis=1) * grid.resolution


def sampled(path, spacing):
    pieces = [
        np.linspace(start, end, 2 + int(math.dist(start, end) / spacing))[1:]
        for start, end in itertools.pairwise(path)
    ]
    return np.vstack([path[:1], *pieces])


def drawn(text, resolution=1.0):
    """A map from a drawing, top row first: `#` is a wall and `?` is unknown."""
    values = {"#": 100, "?": -1, ".": 0, "~": 50}
    return GridMap([[values[letter] for letter in row] for row in text.split()][::-1], resolution)


def random_map(seed, resolution=0.1, specks=0.1, largest=36):
    """Blocks of wall, unknown space and graded values, with specks, on a turned frame."""
    random = np.random.default_rng(seed)
    height, width = random.integers(1, largest, 2)
    data = np.zeros((height, width), dtype=np.int8)
    for _ in range(random.integers(0, 8)):
        x, y = random.integers(0, width), random.integers(0, height)
        columns, rows = random.integers(1, 10, 2)
        data[y : y + rows, x : x + columns] = random.choice([100, 100, -1, 10, 30, 60])
    chosen = random.random(data.shape) < specks * random.choice([0, 1, 3])
    data[chosen] = random.choice([100, 100, 100, 5, 55], np.count_nonzero(chosen))
    return GridMap(data, resolution, (*random.uniform(-5, 5, 2), random.choice([0, 0.7])))


def open_cells(planner, seed, count):
    cells = np.argwhere(~model_costs(planner.grid, planner.settings)[1])[:, ::-1]
    if len(cells) == 0:
        return []
    return [tuple(cell) for cell in np.random.default_rng(seed).choice(cells, count).tolist()]


def places_with_a_route(planner, seed, count):
    """Pairs of places that a disc must be able to travel between. Many are close to a wall."""
    grid, random, pairs = planner.grid, np.random.default_rng(seed), []
    for start in open_cells(planner, seed, count):
        goal = random.choice(np.argwhere(np.isfinite(scipy_costs(planner, start))))[::-1]
        cells = np.array([start, goal]) + 0.5
        room_m = model_clearances(grid, planner.settings, in_metres(grid, cells))
        room_m -= planner.settings.radius_m
        # Away from the walls, any place in the cell will do.
        cells += random.uniform(-0.5, 0.5, (2, 2)) * (room_m > grid.resolution)[:, None]
        pairs.append(in_metres(grid, cells))
    return pairs


seeds = st.integers(0, 2**32 - 1)
