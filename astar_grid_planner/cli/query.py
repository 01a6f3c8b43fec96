"""Plan the one query that a command line describes."""

import sys
from argparse import Namespace
from collections.abc import Callable

from ..deferred import deferred
from ..errors import InputError
from ..explain.obstruction import why_no_path
from ..explain.sentences import Flags, about_obstruction
from ..geometry.poses import Pose
from ..grid.grid_map import GridMap
from ..maps.nav2.parameters import Nav2Parameters
from ..nav2.planner_costmap import PlannerCostmap
from ..planning.margins import MARGIN_M
from ..planning.methods import DIRECT, find_route
from ..planning.planner import Planner
from ..planning.settings import base_settings_for, settings_for
from ..planning.suggested_ends import choose_ends
from ..spaces.result import PlanResult, Status
from ..spaces.settings import Settings
from ..text import rounded
from ..viz.progress import Progress
from .arguments import model_from
from .shared import keepout_mask, load

search_file = deferred("..homework.student.search_file", __package__)


def shortfall(result: PlanResult) -> dict[str, float | None]:
    is_known = result.query.goal_tolerance_m > 0 and result.found
    return {"short_by_m": rounded(result.short_by_m)} if is_known else {}


def planner_and_ends(
    options: Namespace, grid: GridMap, settings_of: Callable[[GridMap], Settings]
) -> tuple[Planner, Pose, Pose]:
    """A captured costmap has its window and its zones already."""
    nav2 = None if grid.is_costmap else grid.attached(Nav2Parameters)
    mask = keepout_mask(options, nav2)
    # Nav2's filter keeps only the centre out of a zone, which is not enough for a robot of ours.
    is_filter = nav2 is not None and nav2.keepout_layer is not None and options.command != "run"

    def new_planner(grid: GridMap) -> Planner:
        return Planner(grid, settings_of(grid), keepout=None if is_filter else mask)

    if nav2 is None:
        planner = new_planner(grid)
        return planner, *choose_ends(planner, options.start, options.goal)
    costmap = PlannerCostmap(grid, nav2, mask if is_filter else None)
    planner, start, goal = costmap.planner_and_ends(new_planner, options.start, options.goal)
    return planner, start, nav2.goal_as_planned(goal)


def plan_query(options: Namespace) -> tuple[Planner, PlanResult]:
    grid, given = load(options, follows_robot=True), model_from(options)
    if direct := options.algorithm == DIRECT:
        del given["algorithm"]
    if options.search is not None:
        if options.algorithm is not None:
            raise InputError("give either --algorithm or --search")
        given["algorithm"] = search_file.register_file(options.search)

    def settings_of(grid: GridMap) -> Settings:
        if getattr(options, "robot", None) != "diff_drive":
            return settings_for(grid, **given)
        if (settings := base_settings_for(grid, **given)).radius_m == 0:
            raise InputError("a driven base has a body: use --preset robot, or give a --radius")
        return settings.with_margin(MARGIN_M) if options.noise else settings

    with Progress("preparing the map") as progress:
        planner, start, goal = planner_and_ends(options, grid, settings_of)
        progress.stage("searching")
        # The path, the pops and the picture all come from one search, in the documented order.
        return planner, find_route(planner, start, goal, direct=direct, record=True)


def exit_code(planner: Planner, result: PlanResult) -> int:
    """Says on standard error why there is no path."""
    if result.found:
        return 0
    is_sound = result.status in (Status.NO_PATH, Status.GAVE_UP, Status.SEARCH_FAILED)
    with Progress("looking for the cause"):
        sentences = about_obstruction(why_no_path(planner, result), Flags())
    print("no path:" if is_sound else "error:", *sentences, file=sys.stderr)
    return 1 if is_sound else 2
