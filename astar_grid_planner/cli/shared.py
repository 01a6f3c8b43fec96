"""What the subcommands share: checking a flag, loading the map, and saving a picture."""

import logging
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import Any

from ..errors import InputError
from ..grid.grid_map import GridMap
from ..maps.catalog import load_map
from ..maps.keepout_mask import read_mask
from ..maps.nav2.parameter_file import read_parameter_file
from ..maps.nav2.parameters import Nav2Parameters
from ..maps.tables.wall_guess import check_given_ends
from ..nav2.control_sets import with_control_set
from ..nav2.mistakes import mistakes
from ..nav2.planner_costmap import mask_file
from ..text import printable
from ..viz.progress import Progress


def check_not_negative(options: Namespace, flag: str) -> None:
    if ((value := getattr(options, flag)) or 0) < 0:
        raise InputError(f"--{flag} must be 0 or more, not {value}")


def load(options: Namespace, follows_robot: bool = False) -> GridMap:
    """The whole map. A command that `follows_robot` cuts out Nav2's window and adds its zones."""
    grid = load_map(options.map, options.resolution)
    check_given_ends(grid, getattr(options, "start", None), getattr(options, "goal", None))
    if (parameters := nav2_parameters(options, follows_robot)) is not None:
        grid = parameters.apply_to(grid)
        for note in parameters.notes(parameters.cell_size_on(grid)):
            _note(f"{options.params[-1]}: {note}")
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
    has_mask = not follows_robot or options.keepout is not None or bool(mask_file(parameters))
    for each in mistakes(parameters, has_mask):
        if each.changes_answer:
            _note(str(each))
    unused = parameters.window, parameters.keepout_layer and "keepout zones"
    if not follows_robot and not is_bag and any(unused):
        what = " and ".join(str(each) for each in unused if each)
        _note(
            f"{options.command} takes the whole map. Only plan, explain and run use Nav2's {what}"
        )
    return parameters


def read_parameters(options: Namespace) -> Nav2Parameters:
    parameters = read_parameter_file(options.params, options.planner_id, options.namespace)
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
    if file in (None, False):
        return None
    mask = read_mask(file)
    check_not_overwritten(mask, options)
    return mask


def _note(text: str) -> None:
    logging.getLogger(__name__).warning("%s", printable(text))


def check_not_overwritten(grid: GridMap, options: Namespace) -> None:
    """Refuse an output that would replace a file of the map."""
    for name in ("plot", "animate", "csv"):
        output = getattr(options, name, None)
        if output and output.exists() and any(map(output.samefile, grid.files)):
            raise InputError(f"{output} is a file of the map itself; give the output another name")


def pictures(module: str) -> ModuleType:
    return import_module(f"..viz.{module}", __package__)  # matplotlib is slow to load


def save_plot(options: Namespace, draw: Callable[[], Any]) -> None:
    if options.plot:
        with Progress("drawing"):
            pictures("plots").save_figure(draw(), options.plot)
