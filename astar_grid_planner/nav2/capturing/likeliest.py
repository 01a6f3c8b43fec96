"""Make the capture of a query. Where the recording leaves a choice, the replay decides."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from ...geometry.poses import Pose
from ...grid.cell_values import INSCRIBED, LETHAL
from ...grid.grid_map import GridMap
from ...maps.nav2.capture import Capture, Nav2Query
from ...maps.nav2.parameters import NAVFN, SMAC_2D, Nav2Parameters
from ..control_sets import with_control_set
from ..navfn_paths import could_be_navfns, nearest_corner
from ..replay import replay
from .heard import Heard
from .log_lines import NAVFNS_FAILURE, ROUNDING_M

NEIGHBOURS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1))

Ends = tuple[Pose, Pose, tuple[str, ...]]
"""A start, a goal, and the gaps that go with them."""


def capture_of(heard: Heard, previous: Heard | None, nav2_version: str) -> Capture:
    """Raises InputError if Nav2's parameters cannot be used."""
    capture = _likeliest(heard, nav2_version)
    if previous is None:
        return capture
    return replace(capture, previous=_likeliest(previous, nav2_version))


def _likeliest(heard: Heard, nav2_version: str) -> Capture:
    """The first that reproduces Nav2's answer, or else the one that comes nearest."""
    parameters, (costmaps, gaps) = with_control_set(_parameters(heard)), _costmaps(heard)
    ends: list[Ends] = [(*heard.ends, ())]
    if parameters.kind == NAVFN:
        costmaps[0] = _with_freed_cells(costmaps[0], heard.earlier_starts)
        # The plain wave is the same for every goal that it cannot reach, so a guess would do.
        is_suspect = parameters.of_planner("use_astar") or not gaps
        ends = list(_navfns_ends(heard, parameters.of_planner("tolerance"), is_suspect))
    captures = [
        Capture(
            Nav2Query(costmap, start, goal, heard.answer, heard.stamp_ns / 1e9),
            parameters,
            footprint=heard.footprint,
            nav2_version=nav2_version,
            gaps=(*heard.gaps, *gaps, *more_gaps),
        )
        for (start, goal, more_gaps), costmap in product(ends, costmaps)
    ]
    if len(captures) == 1:
        return captures[0]
    misses_m = []
    for capture in captures:
        if (verdict := replay(capture)).reproduces:
            return replace(capture, gaps=tuple(g for g in capture.gaps if g != "goal_unheard"))
        misses_m.append(math.inf if verdict.apart_m is None else verdict.apart_m)
    # Only the costmap is chosen by nearness. A guess that does not reproduce is worth nothing.
    return captures[int(np.argmin(misses_m[: len(costmaps)]))]


def _parameters(heard: Heard) -> Nav2Parameters:
    """If none were recorded, the answer shows whether the planner is NavFn."""
    parameters, answer = heard.parameters, heard.answer
    if "no_parameters" not in heard.gaps:
        return parameters
    assumed: dict[str, object] = {"plugin": SMAC_2D}
    if found := NAVFNS_FAILURE.match(heard.failure):
        assumed = {"plugin": NAVFN, "tolerance": float(found[1])}
    elif not len(heard.raw) and could_be_navfns(heard.period.before, answer.path, answer.headings):
        assumed = {"plugin": NAVFN}
    named = {f"{parameters.plugin_id}.{name}": value for name, value in assumed.items()}
    return replace(parameters, planner=named | dict(parameters.planner))


def _costmaps(heard: Heard) -> tuple[list[GridMap], list[str]]:
    """The recorded costmaps that Nav2 may have searched, and why it may have been another."""
    period = heard.period
    if period.after is None:
        return [period.before], ["no_later_costmap"]
    if period.after.same_as(period.before):
        return [period.before], []
    # After exactly one update, there was no costmap between these two.
    return [period.before, period.after], [] if period.updates == 1 else ["costmap_changed"]


def _with_freed_cells(costmap: GridMap, starts: tuple[Pose, ...]) -> GridMap:
    """NavFn sets the cell of each start free, and it stays so until an update covers it."""
    for start in starts:
        inside = nearest_corner(costmap, np.array(start)) + costmap.resolution / 2
        if (cell := costmap.cell_at(inside.tolist())) is not None:
            costmap = costmap.patched(cell, np.zeros((1, 1), np.uint8))
    return costmap


def _navfns_ends(heard: Heard, tolerance_m: float, is_suspect: bool) -> Iterator[Ends]:
    """The ends that NavFn may have been asked for, the likeliest first.

    With `is_suspect`, an unheard goal is the likeliest cause if none of them gives its path.
    """
    grid, (start, end) = heard.period.before, heard.ends
    if heard.failure:
        for ends in product(_before_rounding(grid, start), _before_rounding(grid, end)):
            yield *ends, ()
        return
    logged = heard.navigators_goal
    if logged and np.abs(np.subtract(logged, end[:2])).max() <= ROUNDING_M + 1e-9:
        yield start, end, ()
        return
    if logged and (goal := _goal_behind(end, logged, tolerance_m, grid.resolution)):
        yield start, goal, ()
    # Towards a goal that it cannot reach, the wave goes on, and that can change the path.
    blocked = _blocked_beside(grid, end) if tolerance_m >= grid.resolution else []
    yield start, end, ("goal_unheard",) if blocked and is_suspect else ()
    for guess in blocked[:3]:
        yield start, guess, ("goal_guessed",)


def _before_rounding(grid: GridMap, logged: Pose) -> list[Pose]:
    """The logged place, and one in each other cell that the real one may have been in."""
    places: dict[tuple[float, ...], Pose] = {}
    for offsets_m in product((0.0, -ROUNDING_M, ROUNDING_M), repeat=2):
        place = np.add(logged[:2], offsets_m)
        places.setdefault(tuple(nearest_corner(grid, place)), (*place.tolist(), *logged[2:]))
    return list(places.values())


def _goal_behind(end: Pose, logged: Pose, tolerance_m: float, cell_m: float) -> Pose | None:
    """The exact goal, if the tolerance chose `end` for the logged one.

    NavFn tries the places that are whole cells from the corner of a square round the goal.
    """
    from_corner_m = np.array(end[:2]) + tolerance_m
    steps = np.round((from_corner_m - logged) / cell_m)
    goal = from_corner_m - steps * cell_m
    is_inside = (steps >= 0).all() and (steps * cell_m <= 2 * tolerance_m + 1e-6).all()
    fits = is_inside and np.abs(goal - logged).max() <= ROUNDING_M + 1e-6
    return (*goal.tolist(), *end[2:]) if fits else None


def _blocked_beside(grid: GridMap, end: Pose) -> list[Pose]:
    places = np.array(end[:2]) + grid.resolution * np.array(NEIGHBOURS)
    ids = grid.ids_at(places + grid.resolution / 2)
    is_blocked = np.isin(np.asarray(grid.raw_costs).ravel()[ids], (INSCRIBED, LETHAL)) & (ids >= 0)
    return [(*place, *end[2:]) for place in places[is_blocked].tolist()]
