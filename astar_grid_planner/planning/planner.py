"""The Planner: one map and one model, prepared once and asked many times."""

from __future__ import annotations

import copy
import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from threading import Event
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError, finite_pose
from ..geometry.poses import Point, Pose
from ..grid.costmap import Costmap
from ..grid.grid_map import Cell, GridMap
from ..grid.keepout import Keepout
from ..grid.reinflation import as_inflated_for
from ..maps.keepout_mask import KeepoutSource, read_mask
from ..search.space import Space
from ..search.stepper import Stepper
from ..spaces.algorithms import ALGORITHMS
from ..spaces.grid.compiled import Buckets
from ..spaces.grid.ends import Refusal, as_smac_places_it, join_ends, nearest_reachable
from ..spaces.grid.family import GridSolver
from ..spaces.grid.landmarks import Landmarks
from ..spaces.grid.line_cost import line_cost_m
from ..spaces.grid.regions import NO_REGION
from ..spaces.grid.space import GridSpace
from ..spaces.result import PlanResult, Status
from ..spaces.se2.family import VehicleSolver
from ..text import describe_place, describe_pose
from .compilation import COMPILED, NOT_COMPILED
from .options import GOAL_TOLERANCE
from .settings import Settings, make_settings, settings_for

NOT_ABOUT_THE_GOAL = (Status.FOUND, Status.CANCELLED, Status.SEARCH_FAILED)


@cache
def _say_if_not_compiled() -> None:
    if not COMPILED:
        logging.getLogger(__name__).warning(NOT_COMPILED)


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
        _say_if_not_compiled()
        if preset is None:
            preset = settings_for(grid)
        base = preset if isinstance(preset, Settings) else make_settings(preset)
        self._settings = base.changed(**overrides)
        self._algorithm = ALGORITHMS[self.settings.algorithm]
        self._any_order = self.settings.allows_any_order and bool(self._algorithm.fast_kernel)
        self.preparation_s: dict[str, float] = {}
        """The time that each piece of work for the whole map took."""
        self._keepout = None if keepout is None else Keepout(read_mask(keepout))
        with self._timed("costs"):
            costmap = Costmap(self._as_planned(grid), self.settings)
        with self._timed("moves"):
            self._space = GridSpace(costmap, self.settings)
            kind = VehicleSolver if self.settings.is_vehicle else GridSolver
            self._solver: GridSolver | VehicleSolver = kind(
                self._space, self.settings, self._algorithm
            )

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
            new._space = self._space.updated(costmap, changed)
            new._solver = self._solver.updated(new._space, changed)
        return new

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def grid(self) -> GridMap:
        """The map as it was given. This copy cannot be changed."""
        return self._space.grid

    @property
    def costmap(self) -> Costmap:
        return self._space.costmap

    @property
    def space(self) -> GridSpace:
        """The cells and the steps between them, without a heuristic or step cost of one's own.

        For a vehicle they are those of the disc inside its body, and `stepper` has its own space.
        """
        return self._space

    @property
    def searched_space(self) -> Space[Cell]:
        """`space`, with a heuristic or step cost of one's own if there is one."""
        return self._solver.searched if isinstance(self._solver, GridSolver) else self._space

    @property
    def guarantees_optimum(self) -> bool:
        return self._solver.guarantees_optimum

    @property
    def vehicle(self) -> VehicleSolver | None:
        """What plans for a car or a lattice. None under any other preset."""
        return self._solver if isinstance(self._solver, VehicleSolver) else None

    @property
    def lacks_landmarks(self) -> bool:
        """Would `prepare` build any?"""
        uses_them = self._any_order and isinstance(self._algorithm.fast_kernel, Buckets)
        return uses_them and self._space.landmarks is None

    def prepare(self) -> None:
        """Spend time now to make later queries quicker. Worth it for many queries on one map."""
        space = self._space
        if self.lacks_landmarks and (largest := space.regions.largest()) != NO_REGION:
            with self._timed("landmarks"):
                region = space.regions.cells(largest)
                space.landmarks = Landmarks.measure(space.costmap, space.tables, region)

    def plan(
        self,
        start: Sequence[float],
        goal: Sequence[float],
        *,
        goal_tolerance_m: float = 0.0,
        record: bool = False,
        cancel: Event | None = None,
    ) -> PlanResult:
        """Find a path between two places, each (x, y) or (x, y, yaw) in the map's frame.

        A goal that cannot be reached gives way to the nearest place that can, if that is within
        `goal_tolerance_m`. That place is then the result's `goal`, and `short_by_m` says how far
        short it is.

        With `record`, cells are expanded in the documented order, and the result has a
        `recording` to look through. Setting `cancel` from another thread ends the search.
        """
        if goal_tolerance_m != 0:
            GOAL_TOLERANCE.checked("goal_tolerance_m", goal_tolerance_m, float)
        any_order = self._any_order and not record
        result = self._plan(start, goal, record, any_order, cancel)
        if goal_tolerance_m == 0 or result.status in NOT_ABOUT_THE_GOAL:
            return result
        for place in self._solver.goal_candidates(result.start, result.goal, goal_tolerance_m):
            if (short_m := math.dist(place, result.goal[:2])) <= goal_tolerance_m:
                nearer = self._plan(start, (*place, *result.goal[2:]), record, any_order, cancel)
                if nearer.status in NOT_ABOUT_THE_GOAL:
                    nearer.short_by_m = short_m
                    nearer.query_s += result.query_s
                    return nearer
        return result

    def replay(self, result: PlanResult, cancel: Event | None = None) -> PlanResult:
        """Record the very search that gave a result of this planner, in the order that it took."""
        if result.recording is not None:
            return result
        recorded = self._plan(result.start, result.goal, True, self._any_order, cancel)
        recorded.short_by_m = result.short_by_m
        return recorded

    def stepper(self, start: Sequence[float], goal: Sequence[float]) -> Stepper[Any]:
        """The readable search for this query, before its first step."""
        return self._solver.stepper(self._placed(start, "start"), self._placed(goal, "goal"))

    def line_cost_m(self, path: ArrayLike) -> float:
        """The cost of any path on this map, charging each cell for the length that lies in it.

        It is infinite if the robot cannot follow the path, as when that crosses a wall.
        """
        self.check_is_grid("line_cost_m")
        if self.settings.step_cost is not None:
            raise InputError("a line has no cost under a step_cost, which prices only steps")
        points = np.asarray(path, dtype=np.float64).reshape(-1, 2)
        if len(points) == 0 or any(self.grid.cell_at(point) is None for point in points.tolist()):
            raise InputError("a path needs at least one point, and all must be on the map")
        return line_cost_m(self.costmap, self.settings.cost_weight, points)

    def join_ends(self, start: Pose, goal: Pose) -> tuple[Cell, Cell] | Refusal:
        """The cells where a search between two places begins and ends."""
        return join_ends(self._space, self._settings, start, goal)

    def nearest_reachable(self, start: Pose, place: Pose) -> Point | None:
        """The cell centre nearest to `place` that has a path from `start`."""
        return nearest_reachable(self._space, self._settings, start, place)

    def check_is_grid(self, user: str) -> None:
        if self.settings.is_vehicle:
            raise InputError(
                f"{user} is for a search over cells, and the preset {self.settings.preset} "
                "searches poses; choose another preset"
            )

    def _placed(self, place: Sequence[float], role: str) -> Pose:
        pose = finite_pose(place, role)
        return as_smac_places_it(self.grid, pose) if self._settings.preset == "smac2d" else pose

    def _as_planned(self, grid: GridMap) -> GridMap:
        grid = as_inflated_for(grid, self._settings)
        return grid if self._keepout is None else self._keepout.apply_to(grid, self._settings)

    @contextmanager
    def _timed(self, part: str) -> Iterator[None]:
        began_s = perf_counter()
        yield
        self.preparation_s[part] = perf_counter() - began_s

    def _plan(
        self,
        start: Sequence[float],
        goal: Sequence[float],
        record: bool,
        any_order: bool,
        cancel: Event | None,
    ) -> PlanResult:
        began_s = perf_counter()
        start, goal = self._placed(start, "start"), self._placed(goal, "goal")
        result = PlanResult(
            Status.NO_PATH, self._settings, start, goal, map_record=self.costmap.record
        )
        self._solver.solve(result, record, any_order, cancel)
        if result.status is Status.CANCELLED:
            result.message = "the search was cancelled"
        elif result.status is Status.NO_PATH:
            cause = f": {result.message}" * bool(result.message)
            name = describe_pose if self._settings.is_vehicle else describe_place
            result.message = f"{name(goal)} cannot be reached from {name(result.start)}{cause}"
        result.query_s = perf_counter() - began_s
        return result


def check_is_map(grid: object, user: str = "Planner") -> None:
    if not isinstance(grid, GridMap):
        raise InputError(f"{user} needs a GridMap, not {type(grid).__name__}; see load_map")
