"""The executables: start one node, spin it, and end quietly on SIGINT or SIGTERM."""

import gc
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from threading import Event
from typing import Any

from ..grid.errors import InputError

SPIN_S = 0.05
"""Python sees a signal only between waits, so this bounds how late a stop can be."""


def catch_stop_signals() -> Event:
    """rclpy's own handlers close the context at once, and a last zero command could not go out."""
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    return stop


def run(module: str, name: str) -> int:
    """Make the node class `name`. If it has `main(spin)`, that decides when it is done."""
    stop = catch_stop_signals()
    try:
        import rclpy
        from rclpy.executors import SingleThreadedExecutor
        from rclpy.signals import SignalHandlerOptions
    except ImportError as error:
        print(f"error: this needs ROS 2. Source its setup.bash first ({error})", file=sys.stderr)
        return 2
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    executor = SingleThreadedExecutor()
    node: Any = None

    def spin(until: Callable[[], bool] = lambda: False) -> bool:
        """False if a signal came first."""
        while not stop.is_set() and not until():
            executor.spin_once(SPIN_S)
        return not stop.is_set()

    try:
        node = getattr(import_module(f".{module}", __package__), name)()
        executor.add_node(node)
        gc.freeze()  # or each full collection stalls the node to walk all that was imported
        if hasattr(node, "main"):
            return int(node.main(spin))
        spin()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    finally:
        # Launch repeats the terminal's Ctrl-C, which must not interrupt Python's own exit.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        if node is not None:
            node.destroy_node()
        rclpy.try_shutdown()
    return 0


def astar_planner() -> int:
    return run("nodes.planner_node", "PlannerNode")


def path_follower() -> int:
    return run("nodes.follower_node", "FollowerNode")


def map_publisher() -> int:
    return run("nodes.map_publisher_node", "MapPublisherNode")


def open_rviz() -> int:
    return run("rviz.rviz_opener", "RvizOpener")


def astar_lab() -> int:
    return run("nodes.lab_node", "LabNode")


def smac_compare() -> int:
    return run("nav2.compare_node", "CompareNode")


def compare_batch() -> int:
    return run("nav2.compare_batch_node", "BatchNode")


def base_driver() -> int:
    return run("nodes.driver_node", "DriverNode")


def sim_base() -> int:
    return run("nodes.sim_base_node", "SimBaseNode")
