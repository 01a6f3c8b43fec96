"""Make a running Nav2 navigate by our paths."""

from launch import LaunchDescription

from astar_grid_planner.ros.launching import nav2
from astar_grid_planner.ros.launching.actions import describe


def generate_launch_description() -> LaunchDescription:
    return describe(nav2.ARGUMENTS, nav2.choose_nodes)
