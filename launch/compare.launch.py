"""Put the same query to one of Nav2's real planners and to ours, and show both answers."""

from launch import LaunchDescription

from astar_grid_planner.ros.launching import compare
from astar_grid_planner.ros.launching.actions import describe


def generate_launch_description() -> LaunchDescription:
    return describe(compare.ARGUMENTS, compare.choose_nodes)
