"""The counters of a search and of a journey, as text."""

import math

from ..grid.grid_map import Pose
from ..grid.text import describe_place, format_number
from ..motion.point_robot import PointRobot
from ..planning.result import PlanResult


def search_counters(result: PlanResult, step: int) -> dict[str, str]:
    recording = result.recording
    if result.pops == 0:
        return dict.fromkeys(("expanded", "frontier", "path length"), "none")
    step = min(step, result.pops)
    length = "not yet"
    if step == result.pops:
        length = format_number(result.length, "m") if result.found else "no route"
    waiting = format_number(len(recording.frontier_ids(step))) if recording else "not recorded"
    return {"expanded": format_number(step), "frontier": waiting, "path length": length}


def journey_readout(robot: PointRobot, goal: Pose | None) -> dict[str, str]:
    waypoint = robot.next_waypoint
    return {
        "state": robot.state,
        "motion time": f"{robot.motion_s:.1f} s, tick {robot.ticks}",
        "position": describe_place(robot.position),
        "next waypoint": describe_place(waypoint) if waypoint else "none",
        "travelled": format_number(robot.travelled_m, "m"),
        "straight line to goal": format_number(
            math.dist(robot.position, goal[:2]) if goal else None, "m"
        ),
    }
