"""The subcommands reference, map, plan, compare and lab."""

from argparse import Namespace
from typing import Any

import numpy as np

from ..errors import InputError
from ..experiments import runs
from ..experiments.ladder import SMAC_RUNG, Rung, climb_rung, ladder_settings, vehicle_settings
from ..explain.nav2_names import nav2_names
from ..grid.cell_values import FREE, OCCUPIED, UNKNOWN
from ..grid.grid_map import GridMap
from ..lab.session import LabSession
from ..maps.nav2.capture import Capture
from ..maps.nav2.parameters import Nav2Parameters
from ..nav2.replay import replay, table_of
from ..planning.planner import Planner
from ..planning.settings import settings_for
from ..planning.suggested_ends import choose_ends
from ..spaces.built_in import ROBOT_RADIUS_M
from ..spaces.result import Status
from ..text import rounded
from ..viz.progress import Progress
from .arguments import model_from
from .nav2_names import model_text
from .query import exit_code, plan_query, shortfall
from .shared import check_not_negative, load, nav2_notes, nav2_parameters, pictures, save_plot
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
    has_detail = any(value is not None and value is not False for value in detail.values())
    if has_detail and not options.plot:
        raise InputError("--step, --numbers, --parents and --order need --plot FILE")
    check_not_negative(options, "step")
    planner, result = plan_query(options)
    report: dict[str, Any] = {
        "status": result.status.value,
        "model": result.model,
        "start": list(map(rounded, result.start)),
        "goal": list(map(rounded, result.goal)),
        **shortfall(result),
        "length_m": rounded(result.length),
        "cost_m": rounded(result.cost),
        "optimal": result.optimal if result.found else None,
        "pops": result.known_pops,
        "query_ms": round(1000 * result.query_s, 3),
        "preparation_ms": round(1000 * sum(planner.preparation_s.values()), 3),
    }
    poses = {name: getattr(result, name).tolist() for name in ("path", "headings", "directions")}
    steering = {"cusps": len(result.cusps), "guarantee": result.guarantee}
    if options.json:
        remarks = {"remark": result.remark} | nav2_notes(options, planner.grid)
        print_json(report | steering | poses | remarks)
    else:
        report |= {"model": model_text(planner.grid, planner.settings)}
        report |= steering if planner.settings.takes_headings else {}
        print_fields(report | {"waypoints": len(result.path)})
        if result.remark:
            print(result.remark)
    detail = detail if result.recording else {}
    save_plot(options, lambda: pictures("slides").slide(result, **detail))
    return exit_code(planner, result)


def compare_command(options: Namespace) -> int:
    grid = load(options)
    own, capture = settings_for(grid), grid.attached(Capture)
    radius_m = (own.radius_m or ROBOT_RADIUS_M) if options.radius is None else options.radius
    given = {"footprint": options.footprint, "turning_radius_m": options.turning_radius}
    vehicle = {name: value for name, value in given.items() if value is not None}
    ladder, rows = ladder_settings(radius_m, own) | vehicle_settings(radius_m, own, vehicle), []
    picture = options.plot and pictures("plots").LadderFigure(grid)

    def add_rung(rung: Rung) -> None:
        rows.append(rung.row())
        if picture:
            picture.add(rung)

    with Progress("choosing the start and the goal") as progress:
        ends = choose_ends(Planner(grid, "robot", radius_m=radius_m), options.start, options.goal)
        for name, settings in progress.each(list(ladder.items()), "planning with each model"):
            add_rung(climb_rung(name, settings, grid, *ends, record=bool(picture)))
    if options.json:
        print_json(rows + ([_captured_row(capture)] if capture else []))
    else:
        print_rows([{key: row[key] for key in row if key != "model"} for row in rows])
        print("\nEach cost is under that row's own model. The Smac row is our model of its rules,")
        print("not a run of Nav2: compare.launch.py asks the real one.")
        print("The last two rows search poses: first a lattice that turns in place, then a car.")
        if grid.attached(Nav2Parameters) and nav2_names(grid, ladder[SMAC_RUNG]):
            print(f"The Smac row is {model_text(grid, ladder[SMAC_RUNG])}.")
        if capture is not None:
            _print_captured(capture)
    save_plot(options, lambda: picture.figure)
    if any(row["status"] == Status.FOUND for row in rows):
        return 0
    point_planner = Planner(grid, "teaching")
    return exit_code(point_planner, point_planner.plan(*ends))


def _captured_row(capture: Capture) -> dict[str, Any]:
    verdict = replay(capture)
    return {"rung": "Nav2 (captured)", "text": verdict.sentences} | verdict.report()


def _print_captured(capture: Capture) -> None:
    print("\nThe captured query:")
    if table := table_of(capture):
        head, *body = table
        print_rows([dict(zip([" ", *head[1:]], row, strict=True)) for row in body])
    print(*replay(capture).sentences, sep="\n")


def lab_command(options: Namespace) -> int:
    from ..web.server import serve

    with Progress("opening the lab"):
        lab = LabSession(
            options.map,
            model_from(options),
            options.start,
            options.goal,
            resolution=options.resolution,
            search_file=options.search,
            nav2=nav2_parameters(options),
        )
    serve(lab, options.port, open_browser=not options.no_browser)
    return 0
