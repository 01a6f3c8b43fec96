"""The subcommand compare: one query under each model in turn."""

from argparse import Namespace
from typing import Any

from ...experiments.ladder import SMAC_RUNG, Rung, climb_rung, ladder_settings, vehicle_settings
from ...explain.nav2_names import nav2_names
from ...maps.nav2.capture import Capture
from ...maps.nav2.parameters import Nav2Parameters
from ...nav2.replay import replay, table_of
from ...planning.planner import Planner
from ...planning.settings import settings_for
from ...planning.suggested_ends import choose_ends
from ...spaces.built_in import ROBOT_RADIUS_M
from ...spaces.result import Status
from ...viz.progress import Progress
from ..nav2_names import model_text
from ..query import exit_code
from ..shared import load, pictures, save_plot
from ..tables import print_json, print_rows


def main(options: Namespace) -> int:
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
