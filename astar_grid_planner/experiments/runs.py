"""Plan, then follow: one run, and the table of nine."""

import math
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np

from ..geometry.footprint import Footprint
from ..geometry.poses import Floats, Point, Pose
from ..grid.collision.body import body_of
from ..maps.catalog import load_map
from ..motion.control.driver import Driver, Observation
from ..motion.control.driver_settings import Tolerances
from ..motion.control.states import DriveState
from ..motion.diff_drive import BasePose, Command, Limits
from ..motion.navigator import Navigator
from ..motion.simulation.base import USUAL_FAULTS, SimulatedBase
from ..motion.simulation.drive import ticks_of
from ..motion.simulation.lasers import Laser
from ..motion.simulation.world import World
from ..motion.teaching.body_robot import BodyRobot
from ..motion.teaching.follower import SPEED_M_S, TICK_S, TICKS_PER_S
from ..motion.teaching.point_robot import PointRobot
from ..planning.methods import DIRECT, find_route, with_method
from ..planning.planner import Planner
from ..planning.replanning import route_of
from ..planning.settings import make_settings
from ..planning.suggested_ends import choose_ends
from ..spaces.result import PlanResult
from ..text import rounded

LEAST_TICKS = 400
EXACT = Tolerances(xy_goal_tolerance_m=0.02, yaw_goal_tolerance_rad=0.02, give_up_after_s=0)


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
    allowance = _allowance_ticks(robot.follower.length_m if robot.follower else 0, SPEED_M_S)
    poses: list[Pose] = [(*robot.position, robot.heading_rad)]
    while robot.can_move and robot.ticks < allowance:
        robot.tick()
        poses.append((*robot.position, robot.heading_rad))
    outcome = "timeout" if robot.can_move else robot.state if result.found else result.status.value
    run = Run(planner, method, result, outcome, robot.trail, robot.travelled_m, robot.ticks)
    run.poses = poses
    return run


def run_diff_drive(planner: Planner, result: PlanResult, method: str, limits: Limits) -> Run:
    """A perfect base. It starts at the start's yaw, or 0, and ends at the goal's, if any."""
    x, y = result.path[0].tolist() if result.found else result.start[:2]
    run = Run(planner, method, result, result.status.value, [(x, y)])
    if not result.found:
        return run
    body = planner.settings.body
    base = SimulatedBase((x, y, (*result.start, 0.0)[2]), body, _world_of(planner))
    limits = replace(limits, min_speed_m_s=0, min_turn_rad_s=0, max_delay_s=0)
    driver = Driver(body_of(body), limits, EXACT, now_s=-1.0)
    driver.set_walls(planner.costmap.walls)
    driver.set_route(route_of(result), (*result.goal, None)[2], goal_given_s=0.0, now_s=0.0)
    length_m = result.length or math.dist(result.start[:2], result.goal[:2])
    run.outcome = "timeout"
    for tick in range(_allowance_ticks(length_m, limits.max_speed_m_s / 5) + 60 * len(result.path)):
        command = driver.tick(Observation(base.pose), tick * TICK_S)
        base.move(command, TICK_S)
        error_m = driver.steering.error_m if driver.steering else (run.errors_m or [0])[-1]
        run.add_tick(command, error_m, base.pose)
        if base.in_contact or driver.state is not DriveState.DRIVING:
            run.outcome = "contact" if base.in_contact else driver.state.value
            break
    return run


def run_noisy_base(
    planner: Planner, result: PlanResult, navigator: Navigator, laser: Laser, seed: int
) -> tuple[Run, SimulatedBase]:
    """A base with the usual faults, which the navigator drives between the result's ends."""
    x, y, yaw = (*result.start, 0.0)[:3]
    base = SimulatedBase((x, y, yaw), navigator.body, _world_of(planner), USUAL_FAULTS, laser, seed)
    run = Run(planner, planner.settings.algorithm, result, result.status.value, [(x, y)])
    if result.length is None:
        return run, base
    navigator.set_goal(result.goal)
    allowance = _allowance_ticks(result.length, Limits.max_speed_m_s / 5) + 2 * LEAST_TICKS
    for believed, command in islice(ticks_of(navigator, base), allowance):
        run.add_tick(command, navigator.route_error_m or 0.0, base.pose)
        run.believed_trail.append(believed[:2])
        run.corrected_trail.append((navigator.pose or believed)[:2])
    ending = "timeout" if navigator.has_goal else navigator.state.value
    run.outcome = "contact" if base.in_contact else ending
    return run, base


def _world_of(planner: Planner) -> World:
    """A world in which the model's walls are solid, except its keepout zones."""
    solid, zones = planner.costmap.walls.mask, planner.grid.keepout
    return World(planner.grid, solid if zones is None else solid & ~zones)


def reference_runs() -> list[Run]:
    runs = []
    for scene in ("open", "u_wall", "sealed"):
        for method in ("astar", "dijkstra", DIRECT):
            planner = Planner(load_map(scene), with_method(make_settings(), method))
            ends = choose_ends(planner)
            result = find_route(planner, *ends, direct=method == DIRECT, record=True)
            runs.append(run_point_robot(planner, result, method))
    return runs


def _allowance_ticks(length_m: float, speed_m_s: float) -> int:
    return max(LEAST_TICKS, math.ceil(2 * length_m / speed_m_s * TICKS_PER_S))
