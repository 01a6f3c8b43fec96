"""Put the same query to Nav2's real Smac 2D and to our planner, and show both answers."""

from launch import LaunchDescription

from astar_grid_planner.ros.launching import compare
from astar_grid_planner.ros.launching.actions import describe


def generate_launch_description() -> LaunchDescription:
    return describe(compare.ARGUMENTS, compare.choose_nodes)
