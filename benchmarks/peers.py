"""The other Python planners, each prepared for the same costs as one of ours.

Their times leave out building their grids and converting their paths. tcod and dijkstra3d cut the
corners of walls, which `octile` forbids. pyastar2d gives a diagonal step the cost 1.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import dijkstra3d
import nano_astar
import numpy as np
import pyastar2d
import tcod.path
from w9_pathfinding.envs import DiagonalMovement, Grid
from w9_pathfinding.pf import AStar

from astar_grid_planner import Planner


class Peer(NamedTuple):
    search: Callable[[tuple[int, int], tuple[int, int]], Any]
    """From two (x, y) cells to a path, in the peer's own form."""
    read: Callable[[Any], Any]
    """From that form to the (x, y) rows that follow the start."""


def _weights(planner: Planner, blocked_value: float) -> np.ndarray:
    costmap = planner.costmap
    return np.where(costmap.blocked, blocked_value, 1 + costmap.costs / 252).astype(np.float32)


def with_pyastar2d(planner: Planner) -> Peer:
    weights = _weights(planner, np.inf)
    return Peer(
        lambda a, b: pyastar2d.astar_path(weights, a[::-1], b[::-1], allow_diagonal=True),
        lambda route: route[1:, ::-1],
    )


def with_tcod(planner: Planner) -> Peer:
    search = tcod.path.AStar(_weights(planner, 0), math.sqrt(2))
    return Peer(
        lambda a, b: search.get_path(*a[::-1], *b[::-1]), lambda route: np.array(route)[:, ::-1]
    )


def with_w9(planner: Planner) -> Peer:
    grid, cuts = Grid(_weights(planner, -1).tolist()), planner.settings.corner_cutting
    grid.diagonal_movement = (
        DiagonalMovement.always if cuts else DiagonalMovement.only_when_no_obstacle
    )
    grid.diagonal_movement_cost_multiplier = math.sqrt(2)
    return Peer(AStar(grid).find_path, lambda route: np.array(route)[1:])


def with_dijkstra3d(planner: Planner) -> Peer:
    """Its A*, in which a diagonal is longer than a straight step."""
    weights = _weights(planner, np.inf).T  # Fortran's order, which it need not copy
    options = {"connectivity": 8, "compass": True, "compass_norm": 1.0, "anisotropy": (1, 1, 1)}
    return Peer(
        lambda a, b: dijkstra3d.dijkstra(weights, a, b, **options),
        lambda route: route[1:].astype(int),
    )


def with_nano_astar(planner: Planner) -> Peer | None:
    """None where cells have costs, which it cannot take."""
    if not planner.space.has_uniform_costs():
        return None
    walls = planner.costmap.blocked.astype(np.uint8)
    return Peer(
        lambda a, b: nano_astar.astar(walls, a[::-1], b[::-1]), lambda found: found[0][1:, ::-1]
    )


PEERS: dict[str, Callable[[Planner], Peer | None]] = {
    "pyastar2d": with_pyastar2d,
    "tcod": with_tcod,
    "w9-pathfinding": with_w9,
    "dijkstra3d": with_dijkstra3d,
    "nano-astar": with_nano_astar,
}
EXACT_PEER = "w9-pathfinding"
"""It solves the same problem as we do, so it gives the optimum where none has been recorded."""
