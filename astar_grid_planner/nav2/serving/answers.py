"""From Nav2's request to the model that we plan with, and from our legs to Nav2's answer."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...errors import InputError
from ...geometry.footprint import Footprint
from ...geometry.path import Path
from ...geometry.poses import Pose
from ...grid.boxes import Box
from ...grid.cell_values import INSCRIBED, LETHAL
from ...grid.grid_map import GridMap
from ...maps.nav2.parameters import SMAC_2D, Nav2Parameters
from ...spaces.result import PlanResult, Status
from ...spaces.settings import Settings
from ..control_sets import with_control_set
from ..robot_model import AUTO, robot_settings
from .failures import ERROR_NAMES, NoPath

MPPI_SPACING_M = 0.025
"""NavFn's on the usual cells of 5 cm. MPPI's critics count poses: the stock PathAlignCritic rests
until the robot can reach the 20th pose ahead, and at 7.5 cm that is further than it looks."""


def pose_spacing_m(resolution: float) -> float:
    """MPPI's, but from half a cell to a whole one. The rest allows for rounding."""
    return 1.002 * min(max(MPPI_SPACING_M, resolution / 2), resolution)


def model_for(
    nav2: Nav2Parameters,
    planner_id: str,
    outline: Footprint | None,
    resolution: float,
    preset: str,
    given: Mapping[str, Any],
    own_search: str = "",
) -> tuple[Nav2Parameters, Settings]:
    """Nav2's parameters for the planner that a request names, and our settings for it."""
    nav2 = nav2.of_id(planner_id)
    if nav2.has_unnamed_choice or f"{nav2.plugin_id}.plugin" not in nav2.planner:
        raise NoPath("INVALID_PLANNER", f"planner_server has no planner {planner_id!r}")
    if own_search:
        preset, given = "robot" if preset == AUTO else preset, {"algorithm": own_search, **given}
    try:
        nav2 = with_control_set(nav2).with_outline(outline)
        return nav2, robot_settings(nav2, resolution, preset, given)
    except InputError as error:
        raise NoPath("UNKNOWN", str(error)) from None


class LastModel:
    """`model_for`, worked out again only when an argument changes."""

    def __init__(self) -> None:
        self._last: tuple[tuple[Any, ...], tuple[Nav2Parameters, Settings]] | None = None

    def get(self, *arguments: Any) -> tuple[Nav2Parameters, Settings]:
        if self._last is None or self._last[0] != arguments:
            self._last = arguments, model_for(*arguments)
        return self._last[1]


def path_for_nav2(legs: Sequence[PlanResult], costmap: GridMap, nav2: Nav2Parameters) -> Path:
    """The legs as one Path for Nav2's controller. Raises NoPath if the last has failed."""
    if not (last := legs[-1]).found:
        raise NoPath(_error_name(last, costmap, nav2), last.message)
    return Path.joined([leg.route.spaced(pose_spacing_m(costmap.resolution)) for leg in legs])


def _error_name(leg: PlanResult, costmap: GridMap, nav2: Nav2Parameters) -> str:
    """The code that Nav2's own planner would give, since only some codes start a recovery."""
    if leg.status is Status.GOAL_BLOCKED and leg.query.goal_tolerance_m > 0:
        return ERROR_NAMES[Status.NO_PATH]
    if leg.status is Status.GAVE_UP and not leg.settings.takes_headings:
        return ERROR_NAMES[Status.NO_PATH]  # NavFn calls none of its limits a timeout
    is_smacs_case = nav2.kind == SMAC_2D and _is_shut_in(costmap, leg.start)
    if leg.status is Status.START_BLOCKED and not is_smacs_case:
        return ERROR_NAMES[Status.NO_PATH]
    return ERROR_NAMES[leg.status]


def _is_shut_in(costmap: GridMap, place: Pose) -> bool:
    """Is every cell round the place blocked? Only then does Smac call its start occupied."""
    if (cell := costmap.cell_at(place)) is None:
        return False
    around = np.asarray(costmap.raw_costs)[Box.of_cell(*cell).grown(1, costmap.data.shape)]
    return bool(np.isin(around, (INSCRIBED, LETHAL)).all())
