"""A node's time, which jumps back when a simulator or a bag starts again."""

from collections.abc import Callable
from typing import Any

from rclpy.clock import Clock, ClockType, JumpThreshold
from rclpy.duration import Duration
from rclpy.node import Node


def seconds_now(node: Node) -> float:
    return float(node.get_clock().now().nanoseconds / 1e9)


def steady_timer(node: Node, period_s: float, callback: Callable[[], None]) -> Any:
    """A timer that runs even while simulated time stands still."""
    return node.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))


def on_jump_back(node: Node, callback: Callable[[], None]) -> Any:
    """Call back after each jump, for as long as the handle that this gives is kept."""
    threshold = JumpThreshold(
        min_forward=None, min_backward=Duration(seconds=-0.1), on_clock_change=False
    )
    return node.get_clock().create_jump_callback(threshold, post_callback=lambda _: callback())
