"""The counters of a search and of a journey, as text."""

import math
from typing import Any

from ..geometry.poses import Pose
from ..motion.teaching.point_robot import PointRobot
from ..search.trace import Trace
from ..spaces.result import PlanResult, Status
from ..text import describe_place, describe_yaw, format_number


def search_counters(result: PlanResult, step: int) -> dict[str, str]:
    """`step` counts the pops of the search that really ran."""
    recording, last = result.recording, result.pops_done
    if last == 0:
        nothing = dict.fromkeys(("expanded", "frontier", "path length"), "none")
        return nothing if result.length is None else nothing | route_counters(result)
    step = min(step, last)
    waiting = format_number(len(recording.frontier_ids(step))) if recording else "not recorded"
    expanded = "expanded" if result.took_documented_order else "expanded, faster order"
    counters = {expanded: format_number(step), "frontier": waiting, "path length": "not yet"}
    return counters | route_counters(result) if step == last else counters


def step_counts(trace: Trace[Any], step: int) -> str:
    return f"step {step:,}: {step:,} expanded, {len(trace.frontier_ids(step)):,} in the frontier"


def route_counters(result: PlanResult) -> dict[str, str]:
    """The cost is given too where cell costs or smoothing part it from the length."""
    if not result.found:
        words = {Status.SEARCH_FAILED: "failed", Status.GAVE_UP: "gave up"}
        return {"path length": words.get(result.status, "no path")}
    length, cost = format_number(result.length, "m"), format_number(result.cost, "m")
    return {"path length": length} | ({} if cost == length else {"cost": cost})


def journey_readout(robot: PointRobot, goal: Pose | None, with_heading: bool) -> dict[str, str]:
    waypoint = robot.next_waypoint
    aim = {"next waypoint": describe_place(waypoint) if waypoint else "none"}
    if with_heading:
        aim = {"heading": describe_yaw(robot.heading_rad)}
    is_reversing = robot.state == "moving" and robot.direction < 0
    return {
        "state": "moving backwards" if is_reversing else robot.state,
        "motion time": f"{robot.motion_s:.1f} s, tick {robot.ticks}",
        "position": describe_place(robot.position),
        **aim,
        "travelled": format_number(robot.travelled_m, "m"),
        "straight line to goal": format_number(
            math.dist(robot.position, goal[:2]) if goal else None, "m"
        ),
    }


def summary(result: PlanResult) -> str:
    parts = [format_number(result.length, "m") if result.found else str(result.status)]
    if result.short_by_m:
        parts.append(f"{format_number(result.short_by_m, 'm')} short")
    if result.recording is not None and not result.took_documented_order:
        parts.append(f"{result.pops_done:,} expanded in the faster order")
    elif result.known_pops is not None:
        parts.append(f"{result.pops:,} expanded")
    return ", ".join(parts).replace("_", " ")
