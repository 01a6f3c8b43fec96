"""Independent answers, which share no code with the planner, and generated cases to ask about."""

import itertools
import math

import numpy as np
from hypothesis import strategies as st
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import dijkstra

from astar_grid_planner import GridMap


def scipy_graph(planner):
    settings, layer = planner.settings, planner.graph.layer
    height, width = layer.blocked.shape
    is_open = np.pad(~layer.blocked, 1)
    ys, xs = np.nonzero(~layer.blocked)
    sources, targets, costs = [], [], []
    for dx in (-1, 0, 1):
        for dy in (-1, 0, 1):
            if (dx, dy) == (0, 0) or (dx and dy and settings.neighbours == 4):
                continue
            legal = is_open[ys + 1 + dy, xs + 1 + dx]
            if not settings.corner_cutting:
                legal = legal & is_open[ys + 1, xs + 1 + dx] & is_open[ys + 1 + dy, xs + 1]
            x, y = xs[legal], ys[legal]
            weight = 1 + settings.cost_weight * layer.costs[y + dy, x + dx].astype(float) / 252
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
    x, y = grid.to_cells(*np.asarray(points, dtype=float).T)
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
    cells = np.argwhere(~planner.graph.layer.blocked)[:, ::-1]
    if len(cells) == 0:
        return []
    return [tuple(cell) for cell in np.random.default_rng(seed).choice(cells, count).tolist()]


seeds = st.integers(0, 2**32 - 1)
