"""What to say about each answer, and whether its path has changed sides since the last one."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from ...explain.side_change import Route, SideChange, find_side_change
from ...geometry.poses import Pose
from ...planning.planner import Planner
from ...spaces.result import PlanResult, Status
from ...text import describe_place

SAME_GOAL_M = 1.0
BRIEF_S = 1.0
"""Nav2 often cancels a request that it has just sent, as when the robot arrives."""


class RouteLog:
    def __init__(self) -> None:
        self._earlier: Route | None = None
        self._goal: Pose | None = None
        self.notice = ""
        """The last change of sides on the way to this goal."""

    def forget(self) -> None:
        self._earlier = self._goal = None

    def on_answer(
        self, planner: Planner, legs: Sequence[PlanResult], names: dict[str, str]
    ) -> Callable[[], SideChange | None] | None:
        """Gives the slow job that compares this path with the last one, if there are both."""
        first, goal = legs[0], legs[-1].goal
        if self._goal is None or math.dist(self._goal[:2], goal[:2]) > SAME_GOAL_M:
            self._goal, self.notice = goal, ""
        if not first.found:
            return None
        earlier, self._earlier = self._earlier, Route(planner, first.path)
        if earlier is None:
            return None
        return partial(find_side_change, earlier, self._earlier, (first.start, first.goal), names)

    def on_side_change(self, change: SideChange) -> str:
        self.notice = " ".join(change.sentences)
        return self.notice


def describe_answer(last: PlanResult) -> str:
    if not last.found:
        return f"No path: {last.message}."
    return f"Found a path to {describe_place(last.goal)} under {last.settings.brief}."


def needs_explaining(last: PlanResult) -> bool:
    return not last.found and last.status is not Status.SEARCH_FAILED


def cause_of_cancel(elapsed_s: float) -> str:
    """Empty if it is not worth a word."""
    ended = f"the request was ended after {elapsed_s:.1f} s"
    return f"{ended}, by Nav2 or by astar_gateway's deadline_s" if elapsed_s > BRIEF_S else ""
