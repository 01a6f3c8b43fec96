"""Start Nav2, and make it navigate by our paths. By default its robot is simulated."""

from launch import LaunchDescription

from astar_grid_planner.ros.launching import bringup
from astar_grid_planner.ros.launching.actions import describe


def generate_launch_description() -> LaunchDescription:
    return describe(bringup.ARGUMENTS, bringup.choose_nodes, bringup.choose_launch_file)
