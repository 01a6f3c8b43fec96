"""A hall with two doors, and captures in it whose paths come from SciPy."""

import numpy as np
from oracles import scipy_graph
from scipy.sparse.csgraph import dijkstra

from astar_grid_planner import GridMap, Planner
from astar_grid_planner.maps.nav2.answer import Nav2Answer
from astar_grid_planner.maps.nav2.capture import Capture, Nav2Query
from astar_grid_planner.maps.nav2.parameters import Nav2Parameters

SOUTH_DOOR, NORTH_DOOR = (5.0, 1.5), (5.0, 5.5)
ENDS = (2.02, 2.62), (8.62, 2.62)
NARROWED = (4.9, 0.8, 5.1, 1.35)
SMAC = {
    "GridBased.plugin": "nav2_smac_planner::SmacPlanner2D",
    "GridBased.cost_travel_multiplier": 2.0,
}
COSTMAP = {
    "robot_radius": 0.22,
    "inflation_layer.inflation_radius": 0.7,
    "inflation_layer.cost_scaling_factor": 3.0,
}
MODEL = {"preset": "smac2d", "inflation_radius_m": 0.7, "cost_weight": 2.0}


def hall(*closed):
    """10 x 7 m. `closed` are further walls, each as left, bottom, right and top."""
    data = np.zeros((140, 200), dtype=np.int8)
    data[:2] = data[-2:] = data[:, :2] = data[:, -2:] = 100
    walls = [(4.9, 0, 5.1, 0.8), (4.9, 2.2, 5.1, 4.8), (4.9, 6.2, 5.1, 7)]
    for box in (*walls, (2.2, 3.2, 2.8, 3.8), (7.2, 3.0, 7.8, 3.6), *closed):
        left, bottom, right, top = (round(edge / 0.05) for edge in box)
        data[bottom:top, left:right] = 100
    return GridMap(data, 0.05)


def door(place):
    return place[0] - 0.1, place[1] - 0.7, place[0] + 0.1, place[1] + 0.7


def costmap_of(*closed, **changes):
    costs = Planner(hall(*closed), **MODEL | changes).costmap.costs
    return GridMap.of_costs(costs, 0.05, (0, 0))


def scipy_path(planner, start, goal):
    """The cell centres of a cheapest path, and its cost."""
    grid = planner.grid
    first, last = (grid.id_of(grid.cell_at(end)) for end in (start, goal))
    costs, parents = dijkstra(scipy_graph(planner), indices=first, return_predecessors=True)
    ids = [last]
    while ids[-1] != first:
        ids.append(parents[ids[-1]])
    return grid.centres(np.array(ids[::-1])), costs[last]


def query_in(*closed, ends=ENDS, **changes):
    """Its poses are cell corners, as Jazzy's are."""
    corners = scipy_path(Planner(hall(*closed), **MODEL | changes), *ends)[0] - 0.025
    answer = Nav2Answer("found", corners, corners, headings=np.zeros(len(corners)))
    return Nav2Query(costmap_of(*closed), tuple(corners[0]), tuple(corners[-1]), answer)


def captured(query=None, planner=SMAC, **fields):
    return Capture(query or query_in(), Nav2Parameters(planner, COSTMAP), **fields)


def saved_with_unseen(folder, name="saved", wall_column=0):
    """The YAML file of a room whose right part was never seen, saved with free_thresh: 0.25."""
    greys = np.full((20, 40), 254, np.uint8)
    greys[:, 30:], greys[:, wall_column] = 205, 0
    (folder / f"{name}.pgm").write_bytes(b"P5 40 20 255\n" + greys.tobytes())
    (folder / f"{name}.yaml").write_text(
        f"image: {name}.pgm\nresolution: 0.05\norigin: [-1.1, 0.3, 0.5]\nnegate: 0\n"
        "occupied_thresh: 0.65\nfree_thresh: 0.25\n"
    )
    return folder / f"{name}.yaml"
