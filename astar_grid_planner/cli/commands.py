"""The subcommands that plan on one map. Each prints a report and gives an exit code."""

import math
import sys
from argparse import Namespace
from typing import Any

import numpy as np

from ..analysis import runs
from ..analysis.discovery import SEARCHES, discover
from ..analysis.explain import explain
from ..analysis.ladder import Rung, climb_rung, ladder_settings
from ..analysis.obstruction import find_obstruction
from ..grid.cell_values import FREE, OCCUPIED, UNKNOWN
from ..grid.errors import InputError
from ..grid.grid_map import GridMap
from ..grid.keepout import read_mask
from ..grid.text import format_number, rounded
from ..lab.session import LabSession
from ..motion.diff_drive import Limits
from ..motion.navigator import Navigator
from ..motion.simulation.lasers import LASERS, USUAL_LASER
from ..planning.margins import MARGIN_M, choose_radii
from ..planning.methods import DIRECT, find_route
from ..planning.planner import Planner
from ..planning.result import PlanResult, Status
from ..planning.settings import ROBOT_RADIUS_M, Settings, base_settings_for, settings_for
from ..planning.suggested_ends import choose_ends
from ..search.student.search_file import register_file
from ..viz.progress import Progress
from .arguments import model_from
from .shared import load, pictures, save_plot, spared
from .tables import print_fields, print_json, print_rows


def reference_command(options: Namespace) -> int:
    nine = runs.reference_runs()
    (print_json if options.json else print_rows)([run.row() for run in nine])
    save_plot(options, lambda: pictures("plots").reference_figure(nine))
    return 0


def map_command(options: Namespace) -> int:
    grid = load(options)
    counts = {"free": FREE, "occupied": OCCUPIED, "unknown": UNKNOWN}
    report: dict[str, Any] = {
        "width": grid.width,
        "height": grid.height,
        "resolution": grid.resolution,
        "origin": list(grid.origin),
    } | {name: int(np.count_nonzero(grid.data == value)) for name, value in counts.items()}
    if options.json:
        print_json(report)
    else:
        graded = grid.data.size - sum(report[name] for name in counts)
        resolution = f"{grid.resolution:g} m"
        print_fields(report | {"resolution": resolution, "graded": graded})
        print(f"The map {grid.describe_extent()}.")
    as_map_server = GridMap(grid.data, grid.resolution, grid.origin, name=grid.name)
    save_plot(options, lambda: pictures("slides").slide(as_map_server))
    return 0


def plan_command(options: Namespace) -> int:
    detail = {name: getattr(options, name) for name in ("step", "numbers", "parents", "order")}
    if not options.plot and any(
        value is not None and value is not False for value in detail.values()
    ):
        raise InputError("--step, --numbers, --parents and --order need --plot FILE")
    planner, result = _plan(options)
    report = {
        "status": result.status.value,
        "model": result.model,
        "start": list(map(rounded, result.start)),
        "goal": list(map(rounded, result.goal)),
        **_shortfall(options, result),
        "length_m": rounded(result.length),
        "cost_m": rounded(result.cost),
        "optimal": result.optimal if result.found else None,
        "pops": result.pops,
        "query_ms": round(1000 * result.query_s, 3),
        "preparation_ms": round(1000 * sum(planner.preparation_s.values()), 3),
    }
    if options.json:
        print_json(report | {"path": result.path.tolist(), "headings": result.headings.tolist()})
    else:
        print_fields(report | {"waypoints": len(result.path)})
    detail = detail if result.recording else {}
    save_plot(options, lambda: pictures("slides").slide(result, **detail))
    return _exit_code(planner, result)


def run_command(options: Namespace) -> int:
    _check_noise(options)
    if options.sense is not None:
        return _run_with_sensor(options)
    planner, result = _plan(options)
    method = options.algorithm or planner.settings.algorithm
    report: dict[str, Any] = {"model": result.model} | _shortfall(options, result)
    with Progress() as progress:
        progress.stage("following the path")
        if options.robot == "point":
            run = runs.run_point_robot(planner, result, method)
        elif options.noise:
            run = _run_with_noise(options, planner, result, report)
        else:
            run = runs.run_diff_drive(planner, result, method, Limits())
            report["worst_tracking_error_m"] = rounded(max(run.errors_m, default=None))
    (print_json if options.json else print_fields)(run.row() | report)
    save_plot(options, lambda: pictures("plots").run_figure(run))
    if options.animate:
        with Progress() as progress:
            pictures("plots").save_film(planner, run, options.animate, progress)
    return _exit_code(planner, result) or int(run.outcome != "arrived")


def _run_with_sensor(options: Namespace) -> int:
    others = options.animate, options.goal_tolerance, options.search, options.smooth
    if options.robot != "point" or any(others) or options.algorithm == DIRECT:
        raise InputError(
            "--sense moves the point robot from cell to cell, with astar or dstar_lite. "
            "Leave out --robot, --animate, --goal-tolerance, --search and --smooth"
        )
    grid = load(options)
    with Progress() as progress:
        planner = _planner(
            options, grid, settings_for(grid, **model_from(options)).changed(smooth=False)
        )
        found = discover(
            planner,
            *choose_ends(planner, options.start, options.goal),
            options.sense,
            SEARCHES if options.plot else (),
            lambda cells: progress.stage(f"driving, with {cells} cells to go by its present plan"),
        )
    (print_json if options.json else print_fields)(found.row() | {"model": planner.settings.model})
    save_plot(options, lambda: pictures("course_plots").discovery_figure(found, options.sense))
    return int(found.run.outcome != "arrived")


def _check_noise(options: Namespace) -> None:
    if options.noise and (options.robot != "diff_drive" or options.algorithm == DIRECT):
        raise InputError("--noise needs --robot diff_drive, and a method that searches")
    if not options.noise and (options.laser is not None or options.seed is not None):
        raise InputError("--laser and --seed need --noise")
    if (options.seed or 0) < 0:
        raise InputError(f"--seed must be 0 or more, not {options.seed}")


def _run_with_noise(
    options: Namespace, planner: Planner, result: PlanResult, report: dict[str, Any]
) -> runs.Run:
    """Adds its figures to the report. The planner has the margin already."""
    settings, laser = planner.settings, options.laser or USUAL_LASER
    model = settings.overrides
    model["radius_m"] = round(settings.radius_m - MARGIN_M, 6)
    navigator = Navigator(planner.grid, preset=settings.preset, **model)
    run, base = runs.run_noisy_base(planner, result, navigator, LASERS[laser], options.seed or 0)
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


def compare_command(options: Namespace) -> int:
    grid = load(options)
    own = settings_for(grid)
    radius_m = (own.radius_m or ROBOT_RADIUS_M) if options.radius is None else options.radius
    ladder, rows = ladder_settings(radius_m, own), []
    picture = options.plot and pictures("plots").LadderFigure(grid)

    def take(rung: Rung) -> None:
        rows.append(rung.row())
        if picture:
            picture.add(rung)

    with Progress() as progress:
        progress.stage("choosing the start and the goal")
        ends = choose_ends(Planner(grid, "robot", radius_m=radius_m), options.start, options.goal)
        for name, settings in progress.each(list(ladder.items()), "planning with each model"):
            take(climb_rung(name, settings, grid, *ends, record=bool(picture)))
    if options.json:
        print_json(rows)
    else:
        print_rows([{key: row[key] for key in row if key != "model"} for row in rows])
        print("\nEach cost is under that row's own model. The Smac row is our model of its rules,")
        print("not a run of Nav2: compare.launch.py asks the real one.")
    save_plot(options, lambda: picture.figure)
    if any(row["status"] == Status.FOUND for row in rows):
        return 0
    point_planner = Planner(grid, "teaching")
    return _exit_code(point_planner, point_planner.plan(*ends))


def explain_command(options: Namespace) -> int:
    planner, result = _plan(options)
    with Progress() as progress:
        progress.stage("explaining")
        explanation = explain(planner, result, options.via)
    if options.json:
        print_json(explanation.report() | _shortfall(options, result))
    else:
        print(f"Model: {result.model}")
        if result.short_by_m:
            print(f"The path stops {format_number(result.short_by_m, 'm')} short of the goal.")
        for question, answer in explanation.sections.items():
            print("", question, *(f"  {line}" for line in answer), sep="\n")
    save_plot(options, lambda: pictures("plots").explanation_figure(planner, explanation))
    return int(not result.found)


def lab_command(options: Namespace) -> int:
    from ..web.server import serve

    with Progress() as progress:
        progress.stage("opening the lab")
        lab = LabSession(
            options.map,
            model_from(options),
            options.start,
            options.goal,
            resolution=options.resolution,
            search_file=options.search,
        )
    serve(lab, options.port, open_browser=not options.no_browser)
    return 0


def _shortfall(options: Namespace, result: PlanResult) -> dict[str, float | None]:
    is_known = options.goal_tolerance > 0 and result.found
    return {"short_by_m": rounded(result.short_by_m)} if is_known else {}


def _planner(options: Namespace, grid: GridMap, settings: Settings) -> Planner:
    mask = None if options.keepout is None else spared(read_mask(options.keepout), options)
    return Planner(grid, settings, keepout=mask)


def _plan(options: Namespace) -> tuple[Planner, PlanResult]:
    grid, given = load(options), model_from(options)
    if direct := options.algorithm == DIRECT:
        del given["algorithm"]
    if options.search is not None:
        if options.algorithm is not None:
            raise InputError("give either --algorithm or --search")
        given["algorithm"] = register_file(options.search)
    has_body = getattr(options, "robot", None) == "diff_drive"
    settings = (base_settings_for if has_body else settings_for)(grid, **given)
    if has_body and settings.radius_m == 0:
        raise InputError("a driven base has a body: use --preset robot, or give a --radius")
    if has_body and options.noise:
        settings = settings.changed(radius_m=choose_radii(radius_m=settings.radius_m).planned_m)
    with Progress() as progress:
        progress.stage("preparing the map")
        planner = _planner(options, grid, settings)
        progress.stage("choosing the start and the goal")
        ends = choose_ends(planner, options.start, options.goal)
        progress.stage("searching")
        # The path, the pops and the picture all come from one search, in the documented order.
        return planner, find_route(
            planner, *ends, direct=direct, goal_tolerance_m=options.goal_tolerance, record=True
        )


def _exit_code(planner: Planner, result: PlanResult) -> int:
    """Says on standard error why there is no path."""
    if result.found:
        return 0
    is_sound = result.status in (Status.NO_PATH, Status.SEARCH_FAILED)
    with Progress() as progress:
        progress.stage("looking for the cause")
        sentences = find_obstruction(planner, result).sentences
    print("no path:" if is_sound else "error:", *sentences, file=sys.stderr)
    return 1 if is_sound else 2
