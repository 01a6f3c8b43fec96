"""Drive a differential-drive base along the plan: a simulated one, or with sim:=false your own."""

from launch import LaunchDescription

from astar_grid_planner.ros.launching import drive
from astar_grid_planner.ros.launching.actions import describe


def generate_launch_description() -> LaunchDescription:
    return describe(drive.ARGUMENTS, drive.choose_nodes)
