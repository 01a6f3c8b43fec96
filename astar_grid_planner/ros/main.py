"""The executables: start one node, spin it, and end quietly on SIGINT or SIGTERM."""

import faulthandler
import gc
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from ..deferred import import_deferred
from ..errors import InputError

SPIN_S = 0.05
"""Python sees a signal only between waits, so this bounds how late a stop can be."""
LAST_WORDS_S = 8
"""A node that is still busy this long after a stop signal is ended by the system."""
CLOCK_CHECK_S = 5.0
STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
"""Windows has no SIGHUP, and only Windows has SIGBREAK."""


def end_process_after(seconds: int) -> None:
    """Neither way needs the GIL, which a stuck node may hold."""
    if hasattr(signal, "alarm"):
        signal.alarm(seconds)
    else:
        faulthandler.dump_traceback_later(seconds, exit=True)


def catch_stop_signals() -> list[int]:
    """Catch the stop signals, and give the list to which each is added.

    rclpy's own handlers close the context at once, and a last zero command could not go out.
    """
    caught: list[int] = []

    def note(number: int, _frame: object) -> None:
        # No lock here, not even an Event's: a second signal can interrupt this very function.
        caught.append(number)
        if len(caught) == 1:
            end_process_after(LAST_WORDS_S)

    for name in STOP_SIGNALS:
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), note)
    return caught


def say_if_clock_is_missing(node: Any) -> None:
    """Warn while nothing publishes simulated time, since the node stands still until then."""
    from .topics.clock import steady_timer

    def check() -> None:
        if node.get_clock().now().nanoseconds == 0:
            text = "use_sim_time is true, and nothing has come on /clock. Waiting for it."
            node.get_logger().warning(text)

    if node.get_parameter("use_sim_time").value:
        steady_timer(node, CLOCK_CHECK_S, check)


def run(module: str, name: str) -> int:
    """Make the node class `name`. If it has `main(spin)`, that decides when it is done."""
    stop_signals = catch_stop_signals()
    # Our matrices are tiny, and OpenBLAS's other threads would spin between them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        import rclpy
        from rclpy.executors import SingleThreadedExecutor
        from rclpy.signals import SignalHandlerOptions

        from .nodes.worker import close_workers
    except ImportError as error:
        print(f"error: this needs ROS 2. Source its setup.bash first ({error})", file=sys.stderr)
        return 2
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    executor = SingleThreadedExecutor()
    node: Any = None

    def spin(until: Callable[[], bool] = lambda: False) -> bool:
        """False if a signal came first."""
        while not stop_signals and not until():
            executor.spin_once(SPIN_S)
        return not stop_signals

    try:
        kind = getattr(import_module(f".{module}", __package__), name)
        import_deferred()
        node = kind()
        say_if_clock_is_missing(node)
        executor.add_node(node)
        gc.freeze()  # or each full collection stalls the node to walk all that was imported
        if hasattr(node, "main"):
            return int(node.main(spin))
        spin()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        print(f"error: this node needs the package {error.name}", file=sys.stderr)
        return 2
    finally:
        # Launch repeats the terminal's Ctrl-C, which must not interrupt Python's own exit.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        close_workers()
        if node is not None:
            node.destroy_node()
        rclpy.try_shutdown()
    return 0


astar_planner = partial(run, "nodes.planner_node", "PlannerNode")
path_follower = partial(run, "nodes.follower_node", "FollowerNode")
map_publisher = partial(run, "nodes.map_publisher_node", "MapPublisherNode")
open_rviz = partial(run, "rviz.rviz_opener", "RvizOpener")
astar_lab = partial(run, "nodes.lab_node", "LabNode")
nav2_compare = partial(run, "nav2.compare_node", "CompareNode")
compare_batch = partial(run, "nav2.compare_batch_node", "BatchNode")
base_driver = partial(run, "nodes.driver_node", "DriverNode")
base_watchdog = partial(run, "nodes.watchdog_node", "WatchdogNode")
sim_base = partial(run, "nodes.sim_base_node", "SimBaseNode")
astar_for_nav2 = partial(run, "nav2.planner_node", "Nav2PlannerNode")
astar_gateway = partial(run, "nav2.gateway_node", "GatewayNode")
nav2_status = partial(run, "nav2.status_node", "StatusNode")
first_pose = partial(run, "nav2.first_pose_node", "FirstPoseNode")
nav2_watcher = partial(run, "nav2.watcher_node", "WatcherNode")
