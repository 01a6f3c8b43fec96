"""What Nav2's log says about its queries. It gives places to 1 cm."""

import re
from typing import NamedTuple

from ...geometry.poses import Pose

ROUNDING_M = 0.005
_NUMBER = r"(-?\d{1,9}(?:\.\d+)?)"
_END = rf"\({_NUMBER}, {_NUMBER}\)(?: \[q: [^]]*\] \(yaw: {_NUMBER}\))?"
FAILURE = re.compile(rf'(\S*?) ?plugin failed to plan from {_END} to {_END}: "(.*)"', re.S)
HUMBLE_FAILURE = re.compile(rf"Planning algorithm (\S*) failed to generate a valid path to {_END}")
NEW_GOAL = re.compile(rf"Begin navigating from current location .*to {_END}")
NAVFNS_FAILURE = re.compile(rf"Failed to create plan with tolerance of: {_NUMBER}")
CLEARING = "Received request to clear"


class LoggedFailure(NamedTuple):
    planner_id: str
    start: Pose
    goal: Pose
    message: str


def read_failure(line: str, robot: Pose | None) -> LoggedFailure | None:
    """Humble does not log the start, so there it is `robot`."""
    if found := FAILURE.match(line):
        planner_id, *numbers, message = found.groups()
        start, goal = (tuple(map(float, filter(None, numbers[at : at + 3]))) for at in (0, 3))
        return LoggedFailure(planner_id, start, goal, message or "no message")
    if robot and (found := HUMBLE_FAILURE.match(line)):
        goal = float(found[2]), float(found[3])
        return LoggedFailure(found[1], robot, goal, "no valid path found")
    return None


def read_goal(line: str) -> Pose | None:
    """The navigator's new goal, or the last of several."""
    return (float(found[1]), float(found[2])) if (found := NEW_GOAL.match(line)) else None
