"""Step through a search, edit the walls and inspect cells, with the mouse in RViz."""

from launch import LaunchDescription

from astar_grid_planner.ros.launching import lab
from astar_grid_planner.ros.launching.actions import describe


def generate_launch_description() -> LaunchDescription:
    return describe(lab.ARGUMENTS, lab.choose_nodes)
