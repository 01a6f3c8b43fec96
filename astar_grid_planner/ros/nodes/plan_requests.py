"""The steps between a client's request and its legs, each failing with one of Nav2's codes."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from threading import Event

from geometry_msgs.msg import PoseStamped

from ...geometry.poses import Pose
from ...maps.live.message_fields import frame_of, read_pose
from ...planning.legs import plan_legs
from ...planning.planner import Planner
from ...spaces.result import PlanResult, Status
from ..topics.frames import Frames
from .plan_actions import failing_as

Planned = tuple[Planner, list[PlanResult], int]
"""The planner, its legs up to the first that fails, and the nanoseconds that they took."""


def in_frame(frames: Frames, message: PoseStamped, frame: str, role: str) -> Pose:
    with failing_as("UNKNOWN"):  # NaN is not an error of TF
        read_pose(message.pose, f"the {role}'s")
    with failing_as("TF_ERROR"):
        return frames.moved(message.pose, frame_of(message), frame)


def planned(
    get_planner: Callable[[], Planner], places: Sequence[Pose], tolerance_m: float, cancel: Event
) -> Planned:
    if cancel.is_set():
        raise CancelledError
    began_ns = time.perf_counter_ns()
    planner = get_planner()
    legs = plan_legs(planner, places, tolerance_m, cancel)
    if legs[-1].status is Status.CANCELLED:
        raise CancelledError
    return planner, legs, time.perf_counter_ns() - began_ns
