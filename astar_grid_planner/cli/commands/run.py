"""The subcommand run: plan, and then drive."""

import logging
import math
from argparse import Namespace
from typing import Any

from ...errors import InputError
from ...experiments import driven_runs, runs
from ...experiments.discovery import SEARCHES, discover
from ...motion.diff_drive import Limits
from ...motion.navigator import Navigator
from ...motion.simulation.lasers import LASERS, USUAL_LASER
from ...planning.margins import MARGIN_M
from ...planning.methods import DIRECT
from ...planning.planner import Planner
from ...planning.settings import settings_for
from ...spaces.result import PlanResult
from ...text import rounded
from ...viz.lecture.steps import checked_pace_s
from ...viz.progress import Progress
from ..arguments import model_from
from ..query import exit_code, plan_query, planner_and_ends, shortfall
from ..shared import check_not_negative, load, pictures, save_plot
from ..tables import print_fields, print_json


def main(options: Namespace) -> int:
    _check_noise(options)
    if not options.animate and (options.numbers, options.pace_s) != (None, None):
        raise InputError("--numbers and --pace need --animate FILE.gif")
    pace_s = checked_pace_s(options.pace_s)
    if options.sense is not None:
        return _run_with_sensor(options)
    planner, result = plan_query(options)
    method = options.algorithm or planner.settings.algorithm
    report: dict[str, Any] = {"model": result.model} | shortfall(result)
    with Progress("following the path"):
        if options.robot == "point":
            run = runs.run_point_robot(planner, result, method)
        elif options.noise:
            run = _run_with_noise(options, planner, result, report)
        else:
            run = driven_runs.run_diff_drive(planner, result, method, Limits())
            report["worst_tracking_error_m"] = rounded(max(run.errors_m, default=None))
    (print_json if options.json else print_fields)(run.row() | report)
    if result.remark:
        logging.getLogger(__name__).warning("%s", result.remark)
    save_plot(options, lambda: pictures("plots").run_figure(run))
    if options.animate:
        pictures("lecture.film").save_film(run, options.animate, options.numbers, pace_s)
    return exit_code(planner, result) or int(run.outcome != "arrived")


def _run_with_sensor(options: Namespace) -> int:
    others = options.animate, options.goal_tolerance_m, options.search, options.smooth
    if options.robot != "point" or any(others) or options.algorithm == DIRECT:
        raise InputError(
            "--sense moves the point robot from cell to cell, with astar or dstar_lite. "
            "Leave out --robot, --animate, --goal-tolerance, --search and --smooth"
        )
    grid, given = load(options, follows_robot=True), model_from(options)
    with Progress() as progress:
        planner, start, goal = planner_and_ends(
            options, grid, lambda grid: settings_for(grid, **given).changed(smooth=False)
        )
        found = discover(
            planner,
            start,
            goal,
            options.sense,
            SEARCHES if options.plot else (),
            lambda cells: progress.stage(f"driving, with {cells} cells to go by its present plan"),
        )
    (print_json if options.json else print_fields)(found.row() | {"model": planner.settings.model})
    save_plot(options, lambda: pictures("experiment_plots").discovery_figure(found, options.sense))
    return int(found.run.outcome != "arrived")


def _check_noise(options: Namespace) -> None:
    if options.noise and (options.robot != "diff_drive" or options.algorithm == DIRECT):
        raise InputError("--noise needs --robot diff_drive, and a method that searches")
    if not options.noise and (options.laser is not None or options.seed is not None):
        raise InputError("--laser and --seed need --noise")
    check_not_negative(options, "seed")


def _run_with_noise(
    options: Namespace, planner: Planner, result: PlanResult, report: dict[str, Any]
) -> runs.Run:
    """Adds its figures to the report. The planner has the margin already."""
    settings, laser = planner.settings, options.laser or USUAL_LASER
    model = settings.with_margin(-MARGIN_M).given
    navigator = Navigator(planner.grid, preset=settings.preset, **model)
    run, base = driven_runs.run_noisy_base(
        planner, result, navigator, LASERS[laser], options.seed or 0
    )
    report |= {"body_radius_m": navigator.radius_m, "laser": laser, "seed": options.seed or 0}
    if run.ticks:
        errors_m = run.position_errors_m()
        report |= {
            "plans": navigator.plans,
            "worst_believed_error_m": rounded(errors_m["believed"].max()),
            "worst_corrected_error_m": rounded(errors_m["corrected"].max()),
            "least_gap_m": rounded(base.least_gap_m),
            "miss_m": rounded(math.dist(base.pose[:2], result.goal[:2])),
        }
    return run
