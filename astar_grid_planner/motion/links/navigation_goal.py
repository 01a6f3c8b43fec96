"""One goal that a client waits for: which paths belong to it, and how it has ended."""

from typing import NamedTuple

from ..control.driver import Driver
from ..control.states import CAUSES, DriveState

CLOCK_SLACK_S = 0.1
SECOND_TRY_S = 2.0
"""After a refusal, the planner has this long to see more or to forget old marks."""
ANSWER_S = 30.0


class Ending(NamedTuple):
    state: DriveState
    cause: str
    is_replaced: bool = False

    @classmethod
    def of(cls, state: DriveState, cause: str = "") -> "Ending":
        return cls(state, cause or CAUSES.get(state, ""))


REPLACED = Ending(DriveState.IDLE, "another goal replaced it", is_replaced=True)


class NavigationGoal:
    """Knows its paths by their stamp, which is the time at which the planner took the goal."""

    def __init__(self, sent_s: float, newest_given_s: float) -> None:
        self.sent_s, self._after_s = sent_s, max(newest_given_s, sent_s - CLOCK_SLACK_S)
        self.given_s: float | None = None
        self.routes = 0
        self.ending: Ending | None = None
        self._answered_s = sent_s

    def admits_route(self, given_s: float, is_empty: bool, now_s: float) -> bool:
        """False if the path is for this goal, and the goal was called off before it came."""
        # The path of a goal that was called off may never come, and a later one is not it.
        is_too_late = self.ending is not None and given_s > self.sent_s + SECOND_TRY_S
        if self.given_s is None and given_s > self._after_s and not is_too_late:
            self.given_s, self._answered_s = given_s, now_s
        if given_s == self.given_s:
            self.routes += not is_empty
            return self.ending is None
        if self.given_s is not None and given_s > self.given_s:
            self.end(REPLACED)
        return True

    def end(self, ending: Ending) -> None:
        self.ending = self.ending or ending

    def watch(self, driver: Driver, planner_is_lost: bool, now_s: float) -> bool:
        """Note how the drive has ended. True if it ends now, and the driver must be stopped."""
        if self.ending is not None:
            return False
        if self.routes:
            if not driver.has_goal:
                self.end(Ending.of(driver.state, driver.decision.detail))
            return False
        if planner_is_lost:
            self.end(Ending.of(DriveState.PLANNER_LOST))
        elif now_s - self._answered_s > (ANSWER_S if self.given_s is None else SECOND_TRY_S):
            self.end(Ending.of(DriveState.NO_PATH))
        return self.ending is not None
