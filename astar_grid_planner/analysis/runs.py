"""Plan, then follow: one run, and the table of nine."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

from ..grid.catalog import load_map
from ..grid.grid_map import Point
from ..grid.text import rounded
from ..motion.diff_drive import Command, Limits, SimulatedBase
from ..motion.driver import Driver, DriveState, Observation, Tolerances
from ..motion.follower import SPEED_M_S, TICK_S, TICKS_PER_S
from ..motion.point_robot import PointRobot
from ..planning.methods import DIRECT, find_route, with_method
from ..planning.planner import Planner
from ..planning.result import PlanResult
from ..planning.settings import Settings
from ..planning.suggested_ends import choose_ends

LEAST_TICKS = 400


@dataclass(eq=False)
class Run:
    planner: Planner
    method: str
    result: PlanResult
    outcome: str
    trail: list[Point]
    travelled_m: float = 0.0
    ticks: int = 0
    commands: list[Command] = field(default_factory=list)
    errors_m: list[float] = field(default_factory=list)
    """For a driven base: each tick's command, and its distance from the route."""
    final_yaw_rad: float | None = None

    def row(self) -> dict[str, Any]:
        searched = self.method != DIRECT
        return {
            "scene": self.planner.grid.name,
            "method": self.method,
            "outcome": self.outcome,
            "planned_m": rounded(self.result.length) if searched else None,
            "travelled_m": rounded(self.travelled_m),
            "motion_s": self.ticks / TICKS_PER_S,
            "pops": self.result.pops if searched else None,
        }


def point_robot_for(planner: Planner, result: PlanResult) -> PointRobot:
    robot = PointRobot((result.start[0], result.start[1]), planner.costmap.walls)
    robot.follow(result.path)
    return robot


def run_point_robot(planner: Planner, result: PlanResult, method: str) -> Run:
    robot = point_robot_for(planner, result)
    allowance = _allowance_ticks(robot.follower.length_m if robot.follower else 0, SPEED_M_S)
    while robot.can_move and robot.ticks < allowance:
        robot.tick()
    outcome = "timeout" if robot.can_move else robot.state if result.found else result.status.value
    return Run(planner, method, result, outcome, robot.trail, robot.travelled_m, robot.ticks)


def run_diff_drive(planner: Planner, result: PlanResult, method: str, limits: Limits) -> Run:
    """The base starts at the start's yaw, or 0, and ends at the goal's, if it has one."""
    x, y = result.path[0].tolist() if result.found else result.start[:2]
    run = Run(planner, method, result, result.status.value, [(x, y)])
    if not result.found:
        return run
    radius_m = planner.settings.radius_m
    base = SimulatedBase((x, y, (*result.start, 0.0)[2]), radius_m, planner.costmap.walls)
    driver = Driver(radius_m, limits, Tolerances(give_up_after_s=0), now_s=-1.0)
    driver.walls = planner.costmap.walls
    driver.take_route(result.path, (*result.goal, None)[2], goal_given_s=0.0, now_s=0.0)
    length_m = result.length or math.dist(result.start[:2], result.goal[:2])
    run.outcome = "timeout"
    for tick in range(_allowance_ticks(length_m, limits.max_speed_m_s / 5) + 60 * len(result.path)):
        command = driver.tick(Observation(base.pose), tick * TICK_S)
        base.move(command, TICK_S)
        run.commands.append(command)
        run.errors_m.append(driver.pursuit.error_m if driver.pursuit else (run.errors_m or [0])[-1])
        run.travelled_m += math.dist(run.trail[-1], base.pose[:2])
        run.trail.append(base.pose[:2])
        if base.in_contact or driver.state is not DriveState.DRIVING:
            run.outcome = "contact" if base.in_contact else driver.state.value
            break
    run.ticks, run.final_yaw_rad = len(run.commands), base.pose[2]
    return run


def reference_runs() -> list[Run]:
    runs = []
    for scene in ("open", "u_wall", "sealed"):
        for method in ("astar", "dijkstra", DIRECT):
            planner = Planner(load_map(scene), with_method(Settings(), method))
            result = find_route(
                planner, *choose_ends(planner), direct=method == DIRECT, record=True
            )
            runs.append(run_point_robot(planner, result, method))
    return runs


def _allowance_ticks(length_m: float, speed_m_s: float) -> int:
    return max(LEAST_TICKS, math.ceil(2 * length_m / speed_m_s * TICKS_PER_S))
