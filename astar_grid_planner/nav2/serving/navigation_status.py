"""Follow Nav2's navigator: how its goal is going, and whose path its robot follows."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any

from ...maps.live.message_fields import nanoseconds_of
from .fallback import ASK_NAV2, ASK_US, IS_UNANSWERED


class GoalState(IntEnum):
    """The numbers of action_msgs/GoalStatus."""

    NONE, ACCEPTED, EXECUTING, CANCELING, SUCCEEDED, CANCELED, ABORTED = range(7)


GOAL_SENTENCES = {
    GoalState.NONE: "",
    GoalState.SUCCEEDED: "Nav2 has reached the goal.",
    GoalState.CANCELED: "Nav2's goal was cancelled.",
}
FAILED_PARTS = {1: "controller", 2: "planner", 3: "planner"}
"""By the hundreds of an error code."""
ON_ITS_WAY = "Nav2 is on its way to the goal."
RECOVERING = "Nav2 has no path. It tries its recoveries, so the robot may turn or back up."
FALLEN_BACK = "Our planner gave no answer in time, so Nav2 uses its own."
TAKEN_BACK = "Nav2 uses our planner again."
ANSWERED = ((ASK_US, "SUCCESS"), (IS_UNANSWERED, "FAILURE"))
"""The tree's events when we give a path, and when we say that there is none."""
HAS_NO_PATH = {
    (ASK_US, "SUCCESS"): False,
    (ASK_NAV2, "SUCCESS"): False,
    (IS_UNANSWERED, "FAILURE"): True,
    (ASK_NAV2, "FAILURE"): True,
}


class NavigationStatus:
    """`error_names` has Nav2's name for each error code, such as NO_VALID_PATH for 208."""

    def __init__(self, error_names: Mapping[int, str]) -> None:
        self._error_names, self._error_code = error_names, 0
        self._goal: tuple[int, bytes] = -1, b""
        """The newest goal's stamp and id."""
        self.state = GoalState.NONE
        self.has_fallen_back = False
        self._has_no_path = False
        """The last request for a path has failed."""

    @property
    def goal_id(self) -> bytes:
        return self._goal[1]

    def on_tree_log(self, message: Any) -> bool:
        """True if the planner that Nav2 listens to is now the other one."""
        before = self.has_fallen_back
        for event in message.event_log:
            if (event.node_name, event.current_status) == (ASK_NAV2, "RUNNING"):
                self.has_fallen_back = True
            elif (event.node_name, event.current_status) in ANSWERED:
                self.has_fallen_back = False
            outcome = HAS_NO_PATH.get((event.node_name, event.current_status))
            self._has_no_path = self._has_no_path if outcome is None else outcome
        return self.has_fallen_back != before

    def on_goals(self, message: Any) -> bool:
        """Take one navigator's GoalStatusArray. True if the newest goal or its state changed."""
        if not message.status_list:
            return False
        # A goal that a newer one replaces is called aborted too. Their stamps may be the same.
        newest = max(reversed(message.status_list), key=_rank)
        goal = nanoseconds_of(newest.goal_info.stamp), bytes(newest.goal_info.goal_id.uuid)
        is_news = goal == self._goal or goal[0] >= self._goal[0] or _is_active(newest)
        if not is_news or (goal, newest.status) == (self._goal, self.state):
            return False
        self._goal, self.state, self._error_code = goal, GoalState(newest.status), 0
        return True

    def on_result(self, goal_id: bytes, error_code: int) -> bool:
        """True if it is that of the newest goal."""
        if goal_id == self.goal_id:
            self._error_code = error_code
        return goal_id == self.goal_id

    @property
    def goal_sentence(self) -> str:
        if self.state is not GoalState.ABORTED:
            return GOAL_SENTENCES.get(self.state, RECOVERING if self._has_no_path else ON_ITS_WAY)
        code, cause = self._error_code, ""
        # Nav2 reports its lowest code, which may be the controller's from an earlier goal.
        if self._has_no_path and FAILED_PARTS.get(code // 100) == "controller":
            cause = " Its last request for a path failed."
        elif code in self._error_names:
            cause = (
                f" The {FAILED_PARTS[code // 100]} failed with {self._error_names[code]} ({code})."
            )
        return f"Nav2 has aborted the goal.{cause}"

    @property
    def planner_sentence(self) -> str:
        return FALLEN_BACK if self.has_fallen_back else TAKEN_BACK


def _is_active(status: Any) -> bool:
    return bool(status.status < GoalState.SUCCEEDED)


def _rank(status: Any) -> tuple[bool, int]:
    return _is_active(status), nanoseconds_of(status.goal_info.stamp)
