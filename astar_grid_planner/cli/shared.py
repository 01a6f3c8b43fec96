"""What the subcommands share: checking a flag, loading the map, and saving a picture."""

import logging
from argparse import Namespace
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

from ..errors import InputError
from ..grid.grid_map import GridMap
from ..maps.catalog import load_map
from ..maps.nav2.parameter_file import read_parameter_file
from ..maps.nav2.parameters import Nav2Parameters
from ..maps.tables.wall_guess import check_given_ends
from ..nav2.control_sets import with_control_set
from ..viz.progress import Progress


def check_not_negative(options: Namespace, flag: str) -> None:
    if ((value := getattr(options, flag)) or 0) < 0:
        raise InputError(f"--{flag} must be 0 or more, not {value}")


def load(options: Namespace) -> GridMap:
    grid = load_map(options.map, options.resolution)
    check_given_ends(grid, getattr(options, "start", None), getattr(options, "goal", None))
    if (parameters := nav2_parameters(options)) is not None:
        grid = parameters.apply_to(grid)
        for note in parameters.notes(grid.resolution):
            logging.getLogger(__name__).warning("%s: %s", options.params, note)
    check_not_overwritten(grid, options)
    return grid


def nav2_parameters(options: Namespace) -> Nav2Parameters | None:
    if options.params is None:
        if options.planner_id:
            raise InputError("--planner-id needs --params FILE")
        return None
    return with_control_set(read_parameter_file(options.params, options.planner_id))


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
