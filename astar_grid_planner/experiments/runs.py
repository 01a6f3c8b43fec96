"""Plan, then follow: one run, and the table of nine."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..geometry.footprint import Footprint
from ..geometry.poses import Floats, Point, Pose
from ..maps.catalog import load_map
from ..motion.diff_drive import BasePose, Command
from ..motion.teaching.body_robot import BodyRobot
from ..motion.teaching.follower import SPEED_M_S, TICKS_PER_S
from ..motion.teaching.point_robot import PointRobot
from ..planning.methods import DIRECT, find_route, with_method
from ..planning.planner import Planner
from ..planning.settings import make_settings
from ..planning.suggested_ends import choose_ends
from ..spaces.result import PlanResult
from ..text import rounded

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
    """For a driven base: each tick's command, and its distance from the path."""
    poses: list[Pose] = field(default_factory=list)
    """With the heading, once for each tick."""
    believed_trail: list[Point] = field(default_factory=list)
    corrected_trail: list[Point] = field(default_factory=list)
    """For a noisy base, beside each place of `trail`: the localiser's, and the Navigator's."""

    def add_tick(self, command: Command, error_m: float, pose: BasePose) -> None:
        """Record a driven base's command, and the pose to which it led."""
        self.commands.append(command)
        self.errors_m.append(error_m)
        self.travelled_m += math.dist(self.trail[-1], pose[:2])
        self.trail.append(pose[:2])
        self.poses.append(pose)
        self.ticks += 1

    def position_errors_m(self) -> dict[str, Floats]:
        """At the beginning of each tick of a noisy base."""
        trails = {"believed": self.believed_trail, "corrected": self.corrected_trail}
        true = np.array(self.trail[:-1])
        return {name: np.hypot(*(trail - true).T) for name, trail in trails.items()}

    def row(self) -> dict[str, Any]:
        searched = self.method != DIRECT
        return {
            "scene": self.planner.grid.name,
            "method": self.method,
            "outcome": self.outcome,
            "planned_m": rounded(self.result.length) if searched else None,
            "travelled_m": rounded(self.travelled_m),
            "motion_s": self.ticks / TICKS_PER_S,
            "pops": self.result.known_pops if searched else None,
        }


def point_robot_for(planner: Planner, result: PlanResult) -> PointRobot:
    """A robot that follows the path exactly, with its polygon if it has one."""
    if isinstance(body := planner.settings.body, Footprint):
        robot: PointRobot = BodyRobot(result.start, body, planner.costmap.walls)
        robot.follow(result.route.rows)
    else:
        robot = PointRobot((result.start[0], result.start[1]), planner.costmap.walls)
        robot.follow(result.path)
    return robot


def run_point_robot(planner: Planner, result: PlanResult, method: str) -> Run:
    robot = point_robot_for(planner, result)
    allowance = allowance_ticks(robot.follower.length_m if robot.follower else 0, SPEED_M_S)
    poses: list[Pose] = [(*robot.position, robot.heading_rad)]
    while robot.can_move and robot.ticks < allowance:
        robot.tick()
        poses.append((*robot.position, robot.heading_rad))
    outcome = "timeout" if robot.can_move else robot.state if result.found else result.status.value
    run = Run(planner, method, result, outcome, robot.trail, robot.travelled_m, robot.ticks)
    run.poses = poses
    return run


def reference_runs() -> list[Run]:
    runs = []
    for scene in ("open", "u_wall", "sealed"):
        for method in ("astar", "dijkstra", DIRECT):
            planner = Planner(load_map(scene), with_method(make_settings(), method))
            ends = choose_ends(planner)
            result = find_route(planner, *ends, direct=method == DIRECT, record=True)
            runs.append(run_point_robot(planner, result, method))
    return runs


def allowance_ticks(length_m: float, speed_m_s: float) -> int:
    return max(LEAST_TICKS, math.ceil(2 * length_m / speed_m_s * TICKS_PER_S))
