"""What the subcommands share: checking a flag, loading the map, and saving a picture."""

import logging
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import Any

from ..deferred import deferred
from ..errors import InputError
from ..grid.grid_map import GridMap
from ..maps.catalog import load_map
from ..maps.keepout_mask import read_mask
from ..maps.nav2.parameters import IGNORED_YAW, NAVFN, Nav2Parameters
from ..maps.tables.wall_guess import check_given_ends
from ..nav2.control_sets import with_control_set
from ..nav2.mistakes import mistakes, whole_map_note
from ..nav2.planner_costmap import mask_file
from ..text import printable
from ..viz.progress import Progress

parameter_file = deferred("..maps.nav2.parameter_file", __package__)  # it needs YAML

OVER_CELLS = ("bench", "compare", "heuristic")


def check_not_negative(options: Namespace, flag: str) -> None:
    if ((value := getattr(options, flag)) or 0) < 0:
        raise InputError(f"--{flag} must be 0 or more, not {value}")


def load(options: Namespace, follows_robot: bool = False) -> GridMap:
    """The whole map. A command that `follows_robot` cuts out Nav2's window and adds its zones."""
    grid = load_map(options.map, options.resolution)
    check_given_ends(grid, getattr(options, "start", None), getattr(options, "goal", None))
    if (parameters := nav2_parameters(options, follows_robot)) is not None:
        given = vars(options)
        flags = given.get("sense"), given.get("search")
        needs_cells = options.command in OVER_CELLS or flags != (None, None)
        if needs_cells and parameters.kind == NAVFN and not given.get("preset"):
            parameters = parameters.as_smac_2d()
            _note("this needs a search from cell to cell, so we use Smac 2D's with NavFn's costs")
        grid = parameters.apply_to(grid)
        for note in _model_notes(options, grid, parameters):
            _note(note)
    check_not_overwritten(grid, options)
    return grid


def nav2_parameters(options: Namespace, follows_robot: bool = False) -> Nav2Parameters | None:
    """It says on standard error which of their mistakes change an answer."""
    is_bag = options.command == "bag"  # its costmaps have their window and their zones
    if options.params is None:
        if options.planner_id or (options.namespace is not None and not is_bag):
            flag = "--planner-id" if options.planner_id else "--namespace"
            raise InputError(f"{flag} needs --params FILE")
        return None
    parameters = read_parameters(options)
    for note in _file_notes(options, parameters):
        _note(note)
    if not follows_robot and not is_bag and (note := whole_map_note(parameters)):
        _note(note)
    return parameters


def nav2_notes(options: Namespace, grid: GridMap) -> dict[str, list[str]]:
    """For a JSON report: what was said on standard error about the parameter files."""
    if options.params is None or (nav2 := grid.attached(Nav2Parameters)) is None:
        return {}
    return {"notes": [*_file_notes(options, nav2), *_model_notes(options, grid, nav2)]}


def _file_notes(options: Namespace, nav2: Nav2Parameters) -> list[str]:
    needs_no_mask = getattr(options, "keepout", False) is not None
    found = mistakes(nav2, needs_no_mask or mask_file(nav2) is not None)
    return [str(each) for each in found if each.changes_answer]


def _model_notes(options: Namespace, grid: GridMap, nav2: Nav2Parameters) -> list[str]:
    files = " and ".join(options.params)
    notes = nav2.notes(nav2.cell_size_on(grid)) + [e for e in grid.notes if e == IGNORED_YAW]
    return [f"{files}: {note}" for note in notes]


def read_parameters(options: Namespace) -> Nav2Parameters:
    parameters = parameter_file.read_parameter_file(
        options.params, options.planner_id, options.namespace
    )
    given = vars(options)
    parameters = with_control_set(parameters, given.get("control_set") or "")
    # A flag beats the file, and other turns need other moves.
    has_own_turns = any(
        given.get(each) is not None for each in ("turning_radius_m", "turn_in_place")
    )
    return replace(parameters, control_set="") if has_own_turns else parameters


def keepout_mask(options: Namespace, parameters: Nav2Parameters | None) -> GridMap | None:
    """The one that was given, or else the one that Nav2's parameters name."""
    if (file := options.keepout) is None and parameters is not None:
        file = mask_file(parameters)
        if file is not None and options.command != "params":
            _note(f"we use the keepout mask {file}, which the parameters name")
    if file in (None, False):
        return None
    mask = read_mask(file)
    check_not_overwritten(mask, options)
    return mask


def _note(text: str) -> None:
    logging.getLogger(__name__).warning("%s", printable(text))


def check_not_overwritten(grid: GridMap, options: Namespace) -> None:
    """Refuse an output that would replace a file of the map."""
    for name in ("plot", "animate", "slides", "csv"):
        output = getattr(options, name, None)
        if output and output.exists() and any(map(output.samefile, grid.files)):
            raise InputError(f"{output} is a file of the map itself; give the output another name")


def pictures(module: str) -> ModuleType:
    return import_module(f"..viz.{module}", __package__)  # matplotlib is slow to load


def save_plot(options: Namespace, draw: Callable[[], Any]) -> None:
    if options.plot:
        with Progress("drawing"):
            pictures("plots").save_figure(draw(), options.plot)
