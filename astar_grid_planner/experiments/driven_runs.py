"""Plan, then drive a simulated base along the path."""

import math
from dataclasses import replace
from itertools import islice

from ..grid.collision.body import body_of
from ..motion.control.driver import Driver, Observation
from ..motion.control.driver_settings import Tolerances
from ..motion.control.states import DriveState
from ..motion.diff_drive import Limits
from ..motion.navigator import Navigator
from ..motion.simulation.base import USUAL_FAULTS, SimulatedBase
from ..motion.simulation.drive import ticks_of
from ..motion.simulation.lasers import Laser
from ..motion.simulation.world import World
from ..motion.teaching.follower import TICK_S
from ..planning.planner import Planner
from ..planning.replanning import route_of
from ..spaces.result import PlanResult
from .runs import LEAST_TICKS, Run, allowance_ticks

EXACT = Tolerances(xy_goal_tolerance_m=0.02, yaw_goal_tolerance_rad=0.02, give_up_after_s=0)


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
    for tick in range(allowance_ticks(length_m, limits.max_speed_m_s / 5) + 60 * len(result.path)):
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
    allowance = allowance_ticks(result.length, Limits.max_speed_m_s / 5) + 2 * LEAST_TICKS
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
