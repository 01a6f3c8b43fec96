"""The subcommand heuristic: is a heuristic admissible and consistent?"""

import runpy
from argparse import Namespace
from typing import Any

from ...errors import InputError
from ...experiments.heuristics import check_heuristic
from ...planning.planner import Planner
from ...planning.settings import settings_for
from ...planning.suggested_ends import choose_ends
from ...viz.progress import Progress
from ..arguments import model_from
from ..shared import load, pictures, save_plot
from ..tables import print_json


def main(options: Namespace) -> int:
    grid, given = load(options), model_from(options)
    if options.function is not None:
        if "heuristic" in given:
            raise InputError("give either --heuristic or --function")
        given["heuristic"] = _own_heuristic(options.function)
    with Progress("checking every cell"):
        planner = Planner(grid, settings_for(grid, **given))
        report = check_heuristic(planner, options.goal or choose_ends(planner)[1])
    if options.json:
        print_json(report.report())
    else:
        print(f"Model: {planner.settings.model}. The goal is the cell {report.goal}.")
        print("\n".join(report.sentences()))
    save_plot(options, lambda: pictures("experiment_plots").heuristic_figure(planner, report))
    return int(not report.consistent)


def _own_heuristic(file: str) -> Any:
    """The file's `heuristic(cell, goal)`, with its errors turned into messages."""

    def guarded(function: Any, *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except (Exception, SystemExit) as error:
            raise InputError(f"{file}: {type(error).__name__}: {error}") from None

    if not callable(function := guarded(runpy.run_path, file).get("heuristic")):
        raise InputError(f"{file} has no function heuristic(cell, goal)")
    return lambda cell, goal: guarded(function, cell, goal)
