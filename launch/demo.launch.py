"""Plan, watch the search, and let the simulated point robot follow the path."""

from launch import LaunchDescription

from astar_grid_planner.ros.launching import demo
from astar_grid_planner.ros.launching.actions import describe


def generate_launch_description() -> LaunchDescription:
    return describe(demo.ARGUMENTS, demo.choose_nodes)
