"""Plan the one query that a command line describes."""

import sys
from argparse import Namespace

from ..errors import InputError
from ..explain.obstruction import why_no_path
from ..explain.sentences import Flags, about_obstruction
from ..grid.grid_map import GridMap
from ..homework.student.search_file import register_file
from ..maps.keepout_mask import read_mask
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
from .shared import check_not_overwritten, load


def shortfall(options: Namespace, result: PlanResult) -> dict[str, float | None]:
    is_known = options.goal_tolerance > 0 and result.found
    return {"short_by_m": rounded(result.short_by_m)} if is_known else {}


def planner_for(options: Namespace, grid: GridMap, settings: Settings) -> Planner:
    if options.keepout is None:
        return Planner(grid, settings)
    mask = read_mask(options.keepout)
    check_not_overwritten(mask, options)
    return Planner(grid, settings, keepout=mask)


def plan_query(options: Namespace) -> tuple[Planner, PlanResult]:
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
        settings = settings.with_margin(MARGIN_M)
    with Progress("preparing the map") as progress:
        planner = planner_for(options, grid, settings)
        progress.stage("choosing the start and the goal")
        ends = choose_ends(planner, options.start, options.goal)
        progress.stage("searching")
        # The path, the pops and the picture all come from one search, in the documented order.
        return planner, find_route(
            planner, *ends, direct=direct, goal_tolerance_m=options.goal_tolerance, record=True
        )


def exit_code(planner: Planner, result: PlanResult) -> int:
    """Says on standard error why there is no path."""
    if result.found:
        return 0
    is_sound = result.status in (Status.NO_PATH, Status.GAVE_UP, Status.SEARCH_FAILED)
    with Progress("looking for the cause"):
        sentences = about_obstruction(why_no_path(planner, result), Flags())
    print("no path:" if is_sound else "error:", *sentences, file=sys.stderr)
    return 1 if is_sound else 2
