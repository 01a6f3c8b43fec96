"""Small parameter files for Nav2, and a hall to use them in."""

import numpy as np
import yaml

from astar_grid_planner import GridMap
from astar_grid_planner.maps.saved_map import map_server_files

PLUGINS = {
    "navfn": "nav2_navfn_planner::NavfnPlanner",
    "smac": "nav2_smac_planner::SmacPlanner2D",
    "hybrid": "nav2_smac_planner::SmacPlannerHybrid",
    "lattice": "nav2_smac_planner::SmacPlannerLattice",
    "theta": "nav2_theta_star_planner::ThetaStarPlanner",
}
BAND = {"plugin": "nav2_costmap_2d::InflationLayer", "inflation_radius": 0.6}
COSTMAP = {
    "robot_radius": 0.2,
    "resolution": 0.05,
    "track_unknown_space": True,
    "plugins": ["walls", "band"],
    "walls": {"plugin": "nav2_costmap_2d::StaticLayer"},
    "band": BAND,
}
ZONES = {"plugin": "nav2_costmap_2d::KeepoutFilter", "filter_info_topic": "/info"}
BOX = "[[0.5, 0.4], [0.5, -0.4], [-0.5, -0.4], [-0.5, 0.4]]"


def section(**values):
    return {"ros__parameters": values}


def nav2_file(plugin="smac", planner=None, others=None, **costmap):
    """A value of None leaves that parameter of the costmap out."""
    values = {name: each for name, each in (COSTMAP | costmap).items() if each is not None}
    own = {"plugin": PLUGINS.get(plugin, plugin), **(planner or {})}
    tree = {
        "planner_server": section(planner_plugins=["GridBased"], GridBased=own),
        "global_costmap": {"global_costmap": section(**values)},
    }
    return yaml.safe_dump(tree | (others or {}), sort_keys=False)


def line_of(text, words):
    return next(number for number, line in enumerate(text.split("\n"), 1) if words in line)


def hall(door_m=None):
    """8 x 4 m. With a door, a wall at x = 4 m parts it into two rooms."""
    cells = np.pad(np.zeros((76, 156), np.int8), 2, constant_values=100)
    if door_m is not None:
        half = round(door_m / 0.1)
        cells[: 40 - half, 79:81] = cells[40 + half :, 79:81] = 100
    return GridMap(cells, 0.05)


def save_map(folder, name, grid):
    for file_name, content in map_server_files(grid, name).items():
        (folder / file_name).write_bytes(content)
