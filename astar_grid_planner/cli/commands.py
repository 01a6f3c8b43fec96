"""The subcommands. Each prints a report and gives an exit code."""

import sys
from argparse import Namespace
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from ..analysis import runs
from ..analysis.explain import explain
from ..analysis.ladder import climb
from ..analysis.obstruction import find_obstruction
from ..grid.catalog import load_map
from ..grid.cell_values import FREE, OCCUPIED, UNKNOWN
from ..grid.errors import InputError
from ..grid.grid_map import GridMap
from ..grid.text import rounded
from ..lab.session import LabSession
from ..motion.diff_drive import Limits
from ..planning.methods import DIRECT
from ..planning.planner import Planner
from ..planning.result import PlanResult, Status
from ..planning.suggested_ends import choose_ends
from .arguments import settings_from
from .tables import print_fields, print_json, print_rows


def reference_command(options: Namespace) -> int:
    nine = runs.reference_runs()
    (print_json if options.json else print_rows)([run.row() for run in nine])
    _plot(options, lambda plots: plots.reference_figure(nine))
    return 0


def map_command(options: Namespace) -> int:
    grid = _load(options)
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
    _plot(options, lambda plots: plots.map_figure(Planner(grid)))
    return 0


def plan_command(options: Namespace) -> int:
    planner, result = _plan(options)
    report = {
        "status": result.status.value,
        "model": result.model,
        "start": list(map(rounded, result.start)),
        "goal": list(map(rounded, result.goal)),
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
    _plot(options, lambda plots: plots.plan_figure(planner, result))
    return _exit_code(planner, result)


def run_command(options: Namespace) -> int:
    planner, result = _plan(options)
    method = options.algorithm or planner.settings.algorithm
    report: dict[str, Any] = {"model": result.model}
    if options.robot == "point":
        run = runs.run_point_robot(planner, result, method)
    else:
        if planner.settings.radius_m == 0:
            raise InputError("a driven base has a body: use --preset robot, or give a --radius")
        run = runs.run_diff_drive(planner, result, method, Limits())
        report["worst_tracking_error_m"] = rounded(max(run.errors_m, default=None))
    (print_json if options.json else print_fields)(run.row() | report)
    _plot(options, lambda plots: plots.plan_figure(planner, result, run))
    if options.animate:
        _plots().save_film(planner, run, options.animate)
    return _exit_code(planner, result) or int(run.outcome != "arrived")


def compare_command(options: Namespace) -> int:
    grid = _load(options)
    ends = choose_ends(Planner(grid, "robot", radius_m=options.radius), options.start, options.goal)
    rungs = climb(grid, *ends, options.radius)
    rows = [rung.row() for rung in rungs]
    if options.json:
        print_json(rows)
    else:
        print_rows([{key: row[key] for key in row if key != "model"} for row in rows])
        print(
            "\nEach cost is under that rung's own model. The Smac rung is our model of its rules,"
        )
        print("not a run of Nav2: compare.launch.py asks the real one.")
    _plot(options, lambda plots: plots.ladder_figure(rungs))
    if any(rung.result.found for rung in rungs):
        return 0
    return _exit_code(rungs[0].planner, rungs[0].result)


def explain_command(options: Namespace) -> int:
    planner, result = _plan(options)
    explanation = explain(planner, result, options.via)
    if options.json:
        print_json(explanation.report())
    else:
        print(f"Model: {result.model}")
        for question, answer in explanation.sections.items():
            print("", question, *(f"  {line}" for line in answer), sep="\n")
    _plot(options, lambda plots: plots.explanation_figure(planner, explanation))
    return int(not result.found)


def lab_command(options: Namespace) -> int:
    from ..web.server import serve

    direct = options.algorithm == DIRECT
    lab = LabSession.open(options.map, settings_from(options), options.start, options.goal, direct)
    serve(lab, options.port, open_browser=not options.no_browser)
    return 0


def _load(options: Namespace) -> GridMap:
    grid = load_map(options.map)
    may_clash = options.plot and grid.image_path and options.plot.exists()
    if may_clash and options.plot.samefile(grid.image_path):
        raise InputError(f"{options.plot} is the map's own image; give the plot another name")
    return grid


def _plan(options: Namespace) -> tuple[Planner, PlanResult]:
    planner = Planner(_load(options), settings_from(options))
    ends = choose_ends(planner, options.start, options.goal)
    # People compare the pops that are printed, so the search keeps to the documented order.
    return planner, runs.find_route(planner, *ends, direct=options.algorithm == DIRECT, record=True)


def _exit_code(planner: Planner, result: PlanResult) -> int:
    """Says on standard error why there is no route."""
    if result.found:
        return 0
    is_sound = result.status is Status.NO_PATH
    sentences = find_obstruction(planner, result).sentences
    print("no route:" if is_sound else "error:", *sentences, file=sys.stderr)
    return 1 if is_sound else 2


def _plots() -> ModuleType:
    return import_module("..viz.plots", __package__)  # matplotlib is slow to load


def _plot(options: Namespace, draw: Callable[[ModuleType], Any]) -> None:
    if options.plot:
        draw(_plots()).savefig(options.plot, dpi=120)
