"""The decisions in asking a running planner_server: when to ask, and what its answer means."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import InputError
from ...geometry.polyline import no_points
from ...geometry.poses import Floats, Pose
from ...grid.cell_values import INSCRIBED, LETHAL, Costs
from ...maps.live.message_fields import frame_of, nanoseconds_of, read_grid, read_path, read_poses
from ...maps.nav2.answer import FOUND, Nav2Answer
from ...maps.nav2.parameters import Nav2Parameters
from ...planning.planner import Planner
from ...planning.planner_cache import PlannerCache
from ...planning.settings import make_settings
from ...text import as_sentence, describe_place, printable
from ..control_sets import with_control_set
from .comparison import Comparison, compare
from .terms import Terms, terms_of

ACCEPTED, EXECUTING = 1, 2
"""Of action_msgs/GoalStatus."""


@dataclass(frozen=True, eq=False)
class Nav2State:
    """What Nav2 plans on at one time, and our planner on the same."""

    costmap: Any
    """The message."""
    parameters: Nav2Parameters
    planner: Planner

    @classmethod
    def of(
        cls, costmap: Any, parameters: Nav2Parameters, planner_id: str, planners: PlannerCache
    ) -> "Nav2State":
        """Raises InputError if no fair comparison can be made under these parameters."""
        parameters = parameters.of_id(planner_id)
        if f"{planner_id}.plugin" not in parameters.planner:
            loaded = (name for name in parameters.planner if name.endswith(".plugin"))
            names = printable(", ".join(name.removesuffix(".plugin") for name in loaded))
            raise InputError(f"Nav2 has no planner {planner_id}, only {names}; see planner_id")
        if parameters.downsamples:
            raise InputError(
                "Smac downsamples its costmap, so the two would search different grids"
            )
        parameters, grid = with_control_set(parameters), read_grid(costmap)
        settings = make_settings(**_our_model(parameters, grid.resolution))
        return cls(costmap, parameters, planners.get(grid, settings))

    @property
    def terms(self) -> Terms:
        return terms_of(self.parameters.kind)

    @property
    def frame(self) -> str:
        return frame_of(self.costmap)

    @property
    def our_parameters(self) -> dict[str, Any]:
        """Those under which `astar_planner` answers as `planner` does here."""
        return _our_model(self.parameters, self.planner.grid.resolution)

    @property
    def note(self) -> str:
        notes = self.parameters.notes(self.planner.grid.resolution)
        if self.parameters.planner_has("tolerance"):
            tolerance_m = self.parameters.of_planner("tolerance")
            notes = [f"{self.terms.name}'s tolerance is {tolerance_m:g} m", *notes]
        return " ".join(map(as_sentence, notes))

    def as_asked(self, pose: Pose) -> Pose:
        return pose[: len(self.terms.axes)]

    def check_harmless(self, start: Pose) -> None:
        """Refuse a start from which the planner would open a blocked cell in a robot's costmap."""
        grid, name = self.planner.grid, self.terms.name
        # NavFn rounds a place to a cell, and Theta* takes the cell that it is in.
        ids = grid.ids_at(np.add(start[:2], [[0.0], [grid.resolution / 2]]))
        costs = np.asarray(grid.raw_costs).ravel()[ids[ids >= 0]]
        if self.terms.frees_start and np.isin(costs, (INSCRIBED, LETHAL)).any():
            raise InputError(
                f"the start {describe_place(start)} is at a blocked cell, which {name} would set "
                "free in your robot's costmap; choose a start further from the wall"
            )

    def compare(self, start: Pose, goal: Pose, answer: Nav2Answer) -> Comparison:
        ends, terms = (self.as_asked(start), self.as_asked(goal)), self.terms
        return compare(self.planner, *ends, answer, terms, terms.our_tolerance_m(self.parameters))


def _our_model(parameters: Nav2Parameters, resolution: float) -> dict[str, Any]:
    tolerance_m = terms_of(parameters.kind).our_tolerance_m(parameters)
    return parameters.model(resolution) | {"goal_tolerance_m": tolerance_m}


def read_answer(result: Any) -> Nav2Answer:
    """The result of ComputePathToPose. Its error codes are constants of the message."""
    if not result.path.poses:
        code = getattr(result, "error_code", None)
        names = (name for name in dir(result) if name.isupper())
        return Nav2Answer(next((name for name in names if getattr(result, name) == code), "FAILED"))
    poses, planning_s = read_poses(result.path), nanoseconds_of(result.planning_time) / 1e9
    return Nav2Answer(FOUND, no_points(), poses[:, :2], planning_s, poses[:, 2])


def raw_path_among(messages: Iterable[Any], path: Floats, stamp_ns: int) -> Floats:
    """Pick a path's raw one by its stamp and its start, since other clients' come too."""
    if len(path) == 1:
        return path  # Humble publishes no raw path for a query in one cell
    for message in messages:
        if nanoseconds_of(message.header.stamp) == stamp_ns:
            raw = read_path(message)
            if raw.shape == path.shape and np.allclose(raw[0], path[0]):
                return raw
    return no_points()


def has_running_goal(statuses: Any) -> bool:
    return any(goal.status in (ACCEPTED, EXECUTING) for goal in statuses.status_list)


def has_settled(costs: Costs, previous: Costs) -> bool:
    """A new map blanks the costmap for a moment, and is painted before it is inflated."""
    return bool(len(costs) and costs.min() != costs.max() and np.array_equal(costs, previous))
