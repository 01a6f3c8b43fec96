"""Serve Nav2's two planning actions, for any way of finding a path."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from threading import Event
from typing import Any, NamedTuple

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node

from ...errors import InputError
from ...geometry.poses import Floats
from ...nav2.serving.failures import NoPath
from ..conversions.messages import header
from ..conversions.path_reply import path_reply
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
    action: str = ""


class FoundPath(NamedTuple):
    rows: Floats
    """N x 3: x, y and yaw."""
    frame: str
    stamp_ns: int
    planning_ns: int

    def reply(self) -> Path:
        return path_reply(self.rows, header(self.frame, self.stamp_ns))


def planning_actions() -> dict[str, Any]:
    """The action types by name. Raises ImportError if nav2_msgs is not installed."""
    from nav2_msgs.action import ComputePathThroughPoses, ComputePathToPose

    return {
        "compute_path_to_pose": ComputePathToPose,
        "compute_path_through_poses": ComputePathThroughPoses,
    }


class PlanActions:
    """`await answer(request)` gives a FoundPath, or raises NoPath or CancelledError.

    `answer` is called as a goal arrives. So what it does before it gives its awaitable does not
    wait for rclpy to accept the goal.
    """

    def __init__(
        self, node: Node, prefix: str, answer: Callable[[PathRequest], Awaitable[FoundPath]]
    ) -> None:
        self._answer = answer
        self._begun: dict[int, tuple[Event, Awaitable[FoundPath]]] = {}
        """By the identity of the goal's message, since a goal has no handle when it arrives."""
        for name, action in planning_actions().items():
            ActionServer(
                node,
                action,
                prefix + name,
                goal_callback=partial(self._begin, name),
                execute_callback=partial(self._execute, action),
                cancel_callback=self._cancel,
                callback_group=ReentrantCallbackGroup(),  # one that waits must not hold up the next
                result_timeout=10,
            )

    def _begin(self, name: str, message: Any) -> GoalResponse:
        cancel = Event()
        try:
            answer = self._answer(_read(message, cancel, name))
        except NoPath as failure:
            answer = _raising(failure)
        self._begun[id(message)] = cancel, answer
        return GoalResponse.ACCEPT

    def _cancel(self, goal: Any) -> CancelResponse:
        if begun := self._begun.get(id(goal.request)):
            begun[0].set()
        return CancelResponse.ACCEPT

    async def _execute(self, action: Any, goal: Any) -> Any:
        result, end = action.Result(), goal.abort
        try:
            found = await self._begun[id(goal.request)][1]
            result.path, end = found.reply(), goal.succeed
            seconds, nanoseconds = divmod(found.planning_ns, 10**9)
            result.planning_time = Duration(sec=seconds, nanosec=nanoseconds)
        except NoPath as error:
            if hasattr(result, "error_code"):  # Humble's results have none
                result.error_code, result.error_msg = getattr(result, error.code), error.cause
        except CancelledError:
            pass
        finally:
            del self._begun[id(goal.request)]
        if goal.is_cancel_requested:
            result, end = action.Result(), goal.canceled
        end()
        return result


async def _raising(failure: NoPath) -> FoundPath:
    raise failure


def _read(request: Any, cancel: Event, action: str) -> PathRequest:
    if hasattr(request, "goal"):
        goals = [*getattr(request, "viapoints", ()), request.goal]  # those are new in Lyrical
    else:
        goals = getattr(request.goals, "goals", request.goals)  # wrapped from Kilted on
    if not goals:
        raise NoPath("NO_VIAPOINTS_GIVEN", "the list of goals is empty")
    if len(goals) > MAX_VIAPOINTS:
        raise NoPath("UNKNOWN", f"there are {len(goals)} goals; the limit is {MAX_VIAPOINTS}")
    start = request.start if request.use_start else None
    return PathRequest(start, goals, request.planner_id, cancel, action)
