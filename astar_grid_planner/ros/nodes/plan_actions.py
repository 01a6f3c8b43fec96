"""Serve Nav2's two planning actions, for any way of finding a path."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from threading import Event
from typing import Any, NamedTuple

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node

from ...errors import InputError
from ...nav2.serving.failures import NoPath
from .worker import JobFailed

MAX_VIAPOINTS = 1000


@contextmanager
def failing_as(code: str) -> Iterator[None]:
    """Turn bad input, or a job that failed, into NoPath."""
    try:
        yield
    except (InputError, JobFailed) as error:
        raise NoPath(code, str(error)) from None


class PathRequest(NamedTuple):
    start: PoseStamped | None
    """None for where the robot is."""
    goals: Sequence[PoseStamped]
    planner_id: str
    cancel: Event


def planning_actions() -> dict[str, Any]:
    """The action types by name. Raises ImportError if nav2_msgs is not installed."""
    from nav2_msgs.action import ComputePathThroughPoses, ComputePathToPose

    return {
        "compute_path_to_pose": ComputePathToPose,
        "compute_path_through_poses": ComputePathThroughPoses,
    }


def serve(node: Node, action: Any, name: str, answer: Any, on_cancel: Any) -> None:
    """Serve one action. `await answer(action, goal)` gives whether it succeeded, and its result."""

    async def execute(goal: Any) -> Any:
        has_path, result = await answer(action, goal)
        if goal.is_cancel_requested:
            goal.canceled()
            return action.Result()
        (goal.succeed if has_path else goal.abort)()
        return result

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


class PlanActions:
    """`answer` gives a Path and the nanoseconds spent on it, or raises NoPath or CancelledError."""

    def __init__(
        self, node: Node, prefix: str, answer: Callable[[PathRequest], Awaitable[tuple[Path, int]]]
    ) -> None:
        self._answer = answer
        self._cancels: dict[bytes, Event] = {}
        for name, action in planning_actions().items():
            serve(node, action, prefix + name, self._execute, self._cancel)

    def _cancel(self, key: bytes) -> None:
        self._cancels.setdefault(key, Event()).set()  # it may come before its goal is executed

    async def _execute(self, action: Any, goal: Any) -> tuple[bool, Any]:
        key, result = bytes(goal.goal_id.uuid), action.Result()
        try:
            request = _read(goal.request, self._cancels.setdefault(key, Event()))
            result.path, time_ns = await self._answer(request)
        except NoPath as error:
            return False, failed(action, error.code, error.cause)
        except CancelledError:
            return False, result
        finally:
            del self._cancels[key]
        result.planning_time = Duration(sec=time_ns // 10**9, nanosec=time_ns % 10**9)
        return True, result


def _read(request: Any, cancel: Event) -> PathRequest:
    if hasattr(request, "goal"):
        goals = [*getattr(request, "viapoints", ()), request.goal]  # those are new in Lyrical
    else:
        goals = getattr(request.goals, "goals", request.goals)  # wrapped from Kilted on
    if not goals:
        raise NoPath("NO_VIAPOINTS_GIVEN", "the list of goals is empty")
    if len(goals) > MAX_VIAPOINTS:
        raise NoPath("UNKNOWN", f"there are {len(goals)} goals; the limit is {MAX_VIAPOINTS}")
    start = request.start if request.use_start else None
    return PathRequest(start, goals, request.planner_id, cancel)
