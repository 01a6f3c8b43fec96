"""The Planner: one map and one model, prepared once and asked many times."""

from __future__ import annotations

import logging
import math
from collections.abc import Sequence
from functools import cache
from threading import Event
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..grid import wall_kernel
from ..grid.errors import InputError, finite_pose
from ..grid.grid_map import Cell, Floats, GridMap
from ..grid.polyline import segment_lengths, without_repeats
from ..grid.text import describe_place
from ..search.best_first import Search
from ..search.fields import SLICE_POPS, measure_landmarks
from ..search.graph import Graph
from ..search.kernels import bucket_kernel, ordered_kernel
from ..search.kernels.bucket_kernel import FOUND, RUNNING, BucketSearch
from ..search.kernels.ordered_kernel import OrderedSearch
from ..search.settings import HEURISTICS, Settings, make_settings
from ..search.trace import Recording
from . import smoothing_kernel
from .ends import Refusal, join_end
from .result import PlanResult, Status
from .smoothing import Smoother

COMPILED = all(k.COMPILED for k in (wall_kernel, bucket_kernel, ordered_kernel, smoothing_kernel))
NOT_COMPILED = (
    "the search kernels are not compiled, so planning is far slower. "
    "Install a C compiler, the Python headers and Cython 3, then install this package again"
)


@cache
def _say_if_not_compiled() -> None:
    if not COMPILED:
        logging.getLogger(__name__).warning(NOT_COMPILED)


class Planner:
    """Plans on the map as it is now. Keywords override the preset's settings.

    Several threads may call `plan` at once.

    >>> planner = Planner(GridMap(np.zeros((5, 5), dtype=int)), preset="octile")
    >>> round(planner.plan((0.5, 0.5), (4.5, 2.5)).cost, 3)
    4.828
    """

    def __init__(
        self, grid: GridMap, preset: str | Settings = "teaching", **overrides: Any
    ) -> None:
        if not isinstance(grid, GridMap):
            raise InputError(f"Planner needs a GridMap, not {type(grid).__name__}; see load_map")
        _say_if_not_compiled()
        base = preset if isinstance(preset, Settings) else make_settings(preset)
        self.settings = settings = base.changed(**overrides)
        self.grid = grid.snapshot()
        self.graph = Graph(self.grid, settings)
        self._smoother = Smoother(self.graph)
        self._jumps = None
        if settings.algorithm == "jps":
            if not self.graph.has_uniform_costs():
                raise InputError(
                    f"jps needs every open cell to cost the same, and under {settings.preset} "
                    "they do not on this map; use astar, or set cost_weight to 0"
                )
            self._jumps = self.graph.jump_table.data
        self._any_order = settings == settings.quickest()
        self._may_skip_search = self._any_order or (
            settings.algorithm == "jps" and not settings.documented_order
        )
        self._landmarks: tuple[NDArray[np.uint16], int] | None = None
        self._idle_buckets: list[BucketSearch] = []
        self._idle_ordered: list[OrderedSearch] = []
        if self._may_skip_search and settings.radius_m > 0:
            # A body seals off pockets on most maps, and labelling costs little beside inflation.
            _ = self.graph.regions

    @property
    def preparation_s(self) -> dict[str, float]:
        """The time that each piece of work for the whole map took."""
        return dict(self.graph.preparation_s)

    def prepare(self) -> None:
        """Spend time now to make later queries quicker. Worth it for many queries on one map."""
        if self._may_skip_search:
            _ = self.graph.regions
        if self._any_order and self._landmarks is None:
            with self.graph.timed("landmarks"):
                self._landmarks = measure_landmarks(self.graph)
            self._idle_buckets = []

    def plan(
        self,
        start: Sequence[float],
        goal: Sequence[float],
        *,
        record: bool = False,
        cancel: Event | None = None,
    ) -> PlanResult:
        """Find a route between two places, each (x, y) or (x, y, yaw) in the map's frame.

        With `record`, cells are popped in the documented order, and the result has a
        `recording` to replay. Setting `cancel` from another thread ends the search.
        """
        began_s = perf_counter()
        labelling_s = self.graph.preparation_s.get("regions", 0.0)
        start, goal = finite_pose(start, "start"), finite_pose(goal, "goal")
        result = PlanResult(Status.NO_PATH, self.settings, start, goal)
        ends = self._join_ends(start, goal)
        if isinstance(ends, Refusal):
            result.status, result.message = ends
        else:
            self._search(result, *ends, record, cancel)
        if result.status is Status.NO_PATH:
            result.message = (
                f"{describe_place(goal)} cannot be reached from {describe_place(start)}"
            )
        labelling_s = self.graph.preparation_s.get("regions", 0.0) - labelling_s
        result.query_s = max(perf_counter() - began_s - labelling_s, 0.0)
        return result

    def stepper(self, start: Sequence[float], goal: Sequence[float]) -> Search:
        """The readable search for this query, before its first pop."""
        if self.settings.algorithm == "jps":
            raise InputError("the readable search has no jps; use plan(..., record=True)")
        ends = self._join_ends(finite_pose(start, "start"), finite_pose(goal, "goal"))
        if isinstance(ends, Refusal):
            raise InputError(ends.message)
        greedy = self.settings.algorithm == "greedy"
        graph = self.graph
        return Search(*ends, graph.moves, graph.heuristic(ends[1]), greedy, graph.to_metres)

    def line_cost_m(self, path: ArrayLike) -> float:
        """The cost of any path on this map, charging each cell for the length that lies in it."""
        points = np.asarray(path, dtype=np.float64).reshape(-1, 2)
        if len(points) == 0 or any(self.grid.cell_at(point) is None for point in points.tolist()):
            raise InputError("a path needs at least one point, and all must be on the map")
        return self._smoother.line_cost_m(points)

    def _join_ends(
        self, start: tuple[float, ...], goal: tuple[float, ...]
    ) -> tuple[Cell, Cell] | Refusal:
        first = join_end(self.graph, start, "start")
        if isinstance(first, Refusal):
            return first
        last = join_end(self.graph, goal, "goal")
        return last if isinstance(last, Refusal) else (first, last)

    def _search(
        self, result: PlanResult, first: Cell, last: Cell, record: bool, cancel: Event | None
    ) -> None:
        graph = self.graph
        may_skip = self._may_skip_search and not record
        if may_skip and graph.has_regions and self._are_apart(first, last):
            return
        search, idle = self._borrow_search(self._any_order and not record)
        search.begin(graph.id_of(first), graph.id_of(last))
        outcome = RUNNING
        while outcome == RUNNING:
            if cancel is not None and cancel.is_set():
                result.status, result.message = Status.CANCELLED, "the search was cancelled"
                break
            outcome = search.advance(SLICE_POPS)
            # Label the regions only once a search has cost about as much as labelling does.
            is_long = outcome != FOUND and 3 * search.pops > self.grid.data.size
            if may_skip and is_long and self._are_apart(first, last):
                break
        result.pops = search.pops
        if outcome == FOUND:
            self._fill_route(result, *search.route())
        if record and outcome != RUNNING:
            result.recording = Recording(graph, last, *search.take_log())
        idle.append(search)

    def _are_apart(self, first: Cell, last: Cell) -> bool:
        regions = self.graph.regions
        return bool(regions[first[1], first[0]] != regions[last[1], last[0]])

    def _borrow_search(self, any_order: bool) -> tuple[Any, list[Any]]:
        """Working memory that no other thread is using, and the list to return it to."""
        idle: list[Any] = self._idle_buckets if any_order else self._idle_ordered
        try:
            return idle.pop(), idle
        except IndexError:
            pass
        if any_order:
            search = BucketSearch(*self.graph.kernel_arguments(), bucket_kernel.CHARGE_ENTERED)
            if self._landmarks is not None:
                search.use_landmarks(self._landmarks[0].data, self._landmarks[1])
            return search, idle
        settings = self.settings
        rule = HEURISTICS.index(settings.estimate), settings.weight, settings.algorithm == "greedy"
        return OrderedSearch(*self.graph.kernel_arguments(), *rule, self._jumps), idle

    def _fill_route(self, result: PlanResult, centres: Floats, diagonals: int, cost: int) -> None:
        result.status = Status.FOUND
        result.cost = self.graph.to_metres(cost)
        result.path = result.grid_path = path = self.grid.to_metres(centres)
        if not (self.settings.exact_ends or self.settings.smooth):
            cells = len(path) - 1 + diagonals * (math.sqrt(2) - 1)
            result.length = cells * self.grid.resolution
            return
        if self.settings.exact_ends:
            path = without_repeats(np.vstack((result.start[:2], path, result.goal[:2])))
            path[-1] = result.goal[:2]
        result.path = self._smoother.smoothed(path) if self.settings.smooth else path
        result.length = float(segment_lengths(result.path).sum())
