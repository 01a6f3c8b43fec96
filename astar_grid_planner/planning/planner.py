"""The Planner: one map and one model, prepared once and asked many times."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Event
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError, finite_pose
from ..grid.costmap import Costmap
from ..grid.grid_map import GridMap
from ..grid.keepout import Keepout
from ..grid.reinflation import as_inflated_for
from ..maps.keepout_mask import KeepoutSource, read_mask
from ..search.stepper import Stepper
from ..spaces.family import Family
from ..spaces.grid.family import GridFamily
from ..spaces.grid.line_cost import line_cost_m
from ..spaces.grid.settings import GridSettings
from ..spaces.grid.space import GridSpace
from ..spaces.result import PlanResult, Query, Status
from ..spaces.settings import Settings
from .compilation import say_if_not_compiled
from .settings import GOAL_TOLERANCE, make_settings, settings_for


class Planner:
    """Plans on the map as it is now. Keywords override the preset's settings.

    With no preset, the model is the map's own: see `GridMap.model`. `keepout` is a mask in
    Nav2's format, as a file or a GridMap. Its zones count as walls.

    Several threads may call `plan` at once.

    >>> planner = Planner(GridMap(np.zeros((5, 5), dtype=int)), preset="octile")
    >>> round(planner.plan((0.5, 0.5), (4.5, 2.5)).cost, 3)
    4.828
    """

    def __init__(
        self,
        grid: GridMap,
        preset: str | Settings | None = None,
        *,
        keepout: KeepoutSource | None = None,
        **overrides: Any,
    ) -> None:
        check_is_map(grid)
        say_if_not_compiled()
        if preset is None:
            self._settings = settings_for(grid, **overrides)
        else:
            base = preset if isinstance(preset, Settings) else make_settings(preset)
            self._settings = base.changed(**overrides)
        self.preparation_s: dict[str, float] = {}
        """The time that each piece of work for the whole map took."""
        self._keepout = None if keepout is None else Keepout(read_mask(keepout))
        with self._timed("costs"):
            costmap = Costmap(self._as_planned(grid), self.settings)
        with self._timed("moves"):
            self.family: Family = self.settings.family(costmap, self.settings)

    def updated(self, grid: GridMap) -> Planner:
        """A Planner with the same settings for a changed map. It redoes only what changed.

        This one stays as it is, and can still be used.
        """
        check_is_map(grid)
        new = copy.copy(self)
        new.preparation_s = {}
        with new._timed("costs"):
            costmap, changed = self.costmap.updated(self._as_planned(grid))
        with new._timed("moves"):
            new.family = self.family.updated(costmap, changed)
        return new

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def grid(self) -> GridMap:
        """The map as it was given. This copy cannot be changed."""
        return self.family.grid

    @property
    def costmap(self) -> Costmap:
        return self.family.costmap

    @property
    def space(self) -> Any:
        """What is searched. A vehicle has a space for each query, which its `stepper` holds."""
        return getattr(self.family, "space", None) or self.grid_space("space")

    def grid_space(self, user: str) -> GridSpace:
        """The space, for a question that only a search over cells can answer."""
        if not isinstance(self.family, GridFamily):
            raise InputError(
                f"{user} is for a search from cell to cell, which the preset "
                f"{self.settings.preset} is not; choose another preset"
            )
        return self.family.space

    def disc(self) -> Planner:
        """A planner over cells on the same costmap, for the widest disc inside the body."""
        settings = self.settings
        if isinstance(settings, GridSettings) and settings.step_cost is None:
            return self
        new = copy.copy(self)
        disc = make_settings("octile", **settings.as_disc(self.grid.resolution))
        new._settings, new.family = disc, disc.family(self.costmap, disc)
        return new

    def prepare(self, goal: Sequence[float] | None = None) -> None:
        """Spend time now to make later queries quicker. Worth it for many queries on one map.

        With a `goal`, it takes far less time, and only the queries to that goal gain.
        """
        place = None if goal is None else self.family.placed(finite_pose(goal, "goal"))
        if self.family.lacks_distances(place):
            with self._timed("landmarks" if place is None else "goal"):
                self.family.prepare(place)

    def plan(
        self,
        start: Sequence[float],
        goal: Sequence[float],
        *,
        goal_tolerance_m: float | None = None,
        record: bool = False,
        cancel: Event | None = None,
    ) -> PlanResult:
        """Find a path between two places, each (x, y) or (x, y, yaw) in the map's frame.

        A goal that cannot be reached gives way to the nearest place that can, if that is within
        `goal_tolerance_m`, which is the model's unless it is given. That place is then the result's
        `goal`, and `short_by_m` says how far short it is.

        With `record`, cells are expanded in the documented order, and the result has a
        `recording` to look through. Setting `cancel` from another thread ends the search.
        """
        if goal_tolerance_m is None:
            goal_tolerance_m = self._settings.goal_tolerance_m
        elif goal_tolerance_m != 0:
            GOAL_TOLERANCE.checked("goal_tolerance_m", goal_tolerance_m, float)
        query = self.query(start, goal, goal_tolerance_m)
        return self.family.answer(query, record, not record, cancel)

    def query(
        self, start: Sequence[float], goal: Sequence[float], goal_tolerance_m: float = 0.0
    ) -> Query:
        """Check two places, and put them to this map and model."""
        asked_s, placed = perf_counter(), self.family.placed
        ends = placed(finite_pose(start, "start")), placed(finite_pose(goal, "goal"))
        return Query(self.family.costmap.record, self._settings, *ends, goal_tolerance_m, asked_s)

    def replay(self, result: PlanResult, cancel: Event | None = None) -> PlanResult:
        """Record the very search that gave a result of this planner, in the order that it took."""
        if not isinstance(result, PlanResult):
            raise InputError(f"replay needs a result of plan, not {type(result).__name__}")
        if result.recording is not None:
            return result
        query = result.query._replace(asked_s=perf_counter())
        again = self.family.answer(query, True, True, cancel)
        if again.goal != result.goal:  # a caller chose this end
            again = self.family.solve(query, result.goal, True, True, cancel)
        is_same = (again.cost, again.pops_done) == (result.cost, result.pops_done)
        if result.found and not is_same and again.status is not Status.CANCELLED:
            raise InputError(
                "this Planner does not repeat that search: the result is from another Planner, "
                "or from before prepare(); plan again, and replay the new result"
            )
        return again

    def stepper(self, start: Sequence[float], goal: Sequence[float]) -> Stepper[Any]:
        """The readable search for this query, before its first step."""
        query = self.query(start, goal)
        return self.family.stepper(query.start, query.goal)

    def line_cost_m(self, path: ArrayLike) -> float:
        """The cost of any path on this map, charging each cell for the length that lies in it.

        It is infinite if the robot cannot follow the path, as when that crosses a wall.
        """
        if self.grid_space("line_cost_m").rule.step_cost is not None:
            raise InputError("a line has no cost under a step_cost, which prices only steps")
        points = np.asarray(path, dtype=np.float64).reshape(-1, 2)
        if len(points) == 0 or any(self.grid.cell_at(point) is None for point in points.tolist()):
            raise InputError("a path needs at least one point, and all must be on the map")
        return line_cost_m(self.costmap, self.settings.cost_weight, points)

    def _as_planned(self, grid: GridMap) -> GridMap:
        grid = as_inflated_for(grid, self._settings)
        return grid if self._keepout is None else self._keepout.apply_to(grid, self._settings)

    @contextmanager
    def _timed(self, part: str) -> Iterator[None]:
        began_s = perf_counter()
        yield
        self.preparation_s[part] = perf_counter() - began_s


def check_is_map(grid: object, user: str = "Planner") -> None:
    if not isinstance(grid, GridMap):
        raise InputError(f"{user} needs a GridMap, not {type(grid).__name__}; see load_map")
