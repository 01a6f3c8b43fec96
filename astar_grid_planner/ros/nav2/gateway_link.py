"""The two ends of the link between `astar_gateway` and `astar_for_nav2`.

An action would make rclpy convert each pose twice more. So they talk on two hidden topics, where
a message is an array of numbers and a few words. The first two are its kind and its request's key.
"""

import array
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from threading import Event
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped
from numpy.typing import ArrayLike
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Float64MultiArray, MultiArrayDimension

from ...geometry.poses import Floats
from ...nav2.serving.failures import NoPath
from ...nav2.serving.relay import PLANNER
from ..nodes.plan_actions import FoundPath, PathRequest
from ..nodes.worker import describe_error
from ..topics.clock import steady_timer

REQUESTS, REPLIES = f"{PLANNER}/_requests", f"{PLANNER}/_replies"
FROM_START, FROM_ROBOT, CANCEL = "from start", "from robot", "cancel"
ACCEPTED, FOUND, FAILED = "accepted", "found", "failed"
DEPTH = 20
KEPT = QoSProfile(depth=DEPTH, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""A gateway that has just started may ask before the planner has discovered it."""
ACCEPT_AFTER_S = 0.05
"""Most requests are answered sooner, and then need no other sign of life."""


class GatewayEnd:
    """`on_reply(key, reply)` gets a path or a failure, or None if the request is only accepted."""

    def __init__(
        self, node: Node, on_reply: Callable[[str, FoundPath | NoPath | None], None]
    ) -> None:
        self._on_reply = on_reply
        self._requests = node.create_publisher(Float64MultiArray, REQUESTS, DEPTH)
        node.create_subscription(Float64MultiArray, REPLIES, self._on_message, KEPT)

    def is_ready(self) -> bool:
        return bool(self._requests.get_subscription_count())

    def ask(self, key: str, request: PathRequest) -> None:
        kind = FROM_ROBOT if request.start is None else FROM_START
        places = [*request.goals] if request.start is None else [request.start, *request.goals]
        words = [kind, key, request.planner_id, *(each.header.frame_id for each in places)]
        self._requests.publish(_message(words, [_numbers_of(each.pose) for each in places]))

    def cancel(self, key: str) -> None:
        self._requests.publish(_message([CANCEL, key]))

    def _on_message(self, message: Float64MultiArray) -> None:
        match _words(message):
            case [kind, key] if kind == ACCEPTED:
                self._on_reply(key, None)
            case [kind, key, code, cause] if kind == FAILED:
                self._on_reply(key, NoPath(code, cause))
            case [kind, key, frame, stamp_ns, planning_ns] if kind == FOUND:
                with suppress(ValueError):  # it is not from our planner
                    found = FoundPath(_rows(message, 3), frame, int(stamp_ns), int(planning_ns))
                    self._on_reply(key, found)


class PlannerEnd:
    """`await answer(request, send)` calls `send(path)`, or raises NoPath or CancelledError."""

    def __init__(
        self,
        node: Node,
        answer: Callable[[PathRequest, Callable[[FoundPath], None]], Awaitable[None]],
    ) -> None:
        self._answer, self._logger = answer, node.get_logger()
        self._cancels: dict[str, Event] = {}
        self._replies = node.create_publisher(Float64MultiArray, REPLIES, KEPT)
        group = ReentrantCallbackGroup()  # a request that waits must not hold up the next
        node.create_subscription(
            Float64MultiArray, REQUESTS, self._on_message, DEPTH, callback_group=group
        )
        self._accepting = steady_timer(node, ACCEPT_AFTER_S, self._accept)

    async def _on_message(self, message: Float64MultiArray) -> None:
        match _words(message):
            case [kind, key] if kind == CANCEL and key in self._cancels:
                self._cancels[key].set()
            case [kind, key, planner_id, *frames] if kind in (FROM_START, FROM_ROBOT):
                if frames and len(message.data) == 7 * len(frames):
                    places = list(map(_pose, frames, _rows(message, 7).tolist()))
                    start = places.pop(0) if kind == FROM_START else None
                    await self._serve(key, PathRequest(start, places, planner_id, Event()))

    async def _serve(self, key: str, request: PathRequest) -> None:
        self._cancels[key] = request.cancel
        self._accepting.reset()
        try:
            await self._answer(request, partial(self._send, key))
        except NoPath as failure:
            self._replies.publish(_message([FAILED, key, failure.code, failure.cause]))
        except CancelledError:
            pass
        except Exception as error:  # with no error code, Nav2 asks its own planner
            self._logger.error(f"No answer: {(cause := describe_error(error))}.")
            self._replies.publish(_message([FAILED, key, "NONE", cause]))
        finally:
            self._cancels.pop(key, None)

    def _send(self, key: str, found: FoundPath) -> None:
        words = [FOUND, key, found.frame, str(found.stamp_ns), str(found.planning_ns)]
        self._replies.publish(_message(words, found.rows))

    def _accept(self) -> None:
        self._accepting.cancel()
        for key in self._cancels:
            self._replies.publish(_message([ACCEPTED, key]))


def _message(words: Sequence[str], numbers: ArrayLike = ()) -> Float64MultiArray:
    message = Float64MultiArray()
    message.layout.dim = [MultiArrayDimension(label=word) for word in words]
    message.data = array.array("d", np.asarray(numbers, dtype=np.float64).tobytes())
    return message


def _words(message: Float64MultiArray) -> list[str]:
    return [each.label for each in message.layout.dim]


def _rows(message: Float64MultiArray, width: int) -> Floats:
    return np.asarray(message.data, dtype=np.float64).reshape(-1, width)


def _numbers_of(pose: Any) -> tuple[float, ...]:
    at, turn = pose.position, pose.orientation
    return at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w


def _pose(frame: str, numbers: Sequence[float]) -> PoseStamped:
    message = PoseStamped()
    message.header.frame_id, at, turn = frame, message.pose.position, message.pose.orientation
    at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w = numbers
    return message
