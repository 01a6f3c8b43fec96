"""Serve Nav2's two planning actions, for any way of finding a path."""

from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import CancelledError
from threading import Event
from typing import Any, NamedTuple

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node

MAX_VIAPOINTS = 1000


class NoPath(Exception):
    """Its arguments are the name of Nav2's error code, and the message."""


class PathRequest(NamedTuple):
    start: PoseStamped | None
    """None for where the robot is."""
    goals: Sequence[PoseStamped]
    planner_id: str
    cancel: Event


def planning_actions() -> dict[str, Any]:
    """By name. Raises ImportError if nav2_msgs is not installed."""
    from nav2_msgs.action import ComputePathThroughPoses, ComputePathToPose

    return {
        "compute_path_to_pose": ComputePathToPose,
        "compute_path_through_poses": ComputePathThroughPoses,
    }


def serve(node: Node, action: Any, name: str, execute: Any, on_cancel: Any) -> None:
    def accept_cancel(goal: Any) -> CancelResponse:
        on_cancel(bytes(goal.goal_id.uuid))
        return CancelResponse.ACCEPT

    ActionServer(
        node,
        action,
        name,
        execute_callback=execute,
        cancel_callback=accept_cancel,
        callback_group=ReentrantCallbackGroup(),  # a request that waits must not hold up the next
        result_timeout=10,
    )


def failed(action: Any, code: str, message: str) -> Any:
    result = action.Result()
    if hasattr(result, "error_code"):  # Humble's results have none
        result.error_code, result.error_msg = getattr(result, code), message
    return result


def concluded(goal: Any, has_path: bool, result: Any) -> Any:
    """Give the goal its last state, and give the result to send."""
    if goal.is_cancel_requested:
        goal.canceled()
        return type(result)()
    (goal.succeed if has_path else goal.abort)()
    return result


class PlanActions:
    """`answer` gives a Path and the nanoseconds spent on it, or raises NoPath or CancelledError."""

    def __init__(
        self, node: Node, prefix: str, answer: Callable[[PathRequest], Awaitable[tuple[Path, int]]]
    ) -> None:
        self._answer = answer
        self._cancels: dict[bytes, Event] = {}
        for name, action in planning_actions().items():
            serve(node, action, prefix + name, self._executor_for(action), self._cancel)

    def _cancel(self, key: bytes) -> None:
        self._cancels.setdefault(key, Event()).set()  # it may come before its goal is executed

    def _executor_for(self, action: Any) -> Any:
        async def execute(goal: Any) -> Any:
            key, result, has_path = bytes(goal.goal_id.uuid), action.Result(), False
            try:
                request = _read(goal.request, self._cancels.setdefault(key, Event()))
                result.path, time_ns = await self._answer(request)
                result.planning_time = Duration(sec=time_ns // 10**9, nanosec=time_ns % 10**9)
                has_path = True
            except NoPath as error:
                result = failed(action, *error.args)
            except CancelledError:
                pass
            finally:
                del self._cancels[key]
            return concluded(goal, has_path, result)

        return execute


def _read(request: Any, cancel: Event) -> PathRequest:
    if hasattr(request, "goal"):
        goals = [*getattr(request, "viapoints", ()), request.goal]  # those are new in Lyrical
    else:
        goals = getattr(request.goals, "goals", request.goals)  # wrapped from Kilted on
    if not goals:
        raise NoPath("NO_VIAPOINTS_GIVEN", "the list of goals is empty")
    if len(goals) > MAX_VIAPOINTS:
        raise NoPath("UNKNOWN", f"there are {len(goals)} goals; the limit is {MAX_VIAPOINTS}")
    return PathRequest(
        request.start if request.use_start else None, goals, request.planner_id, cancel
    )
