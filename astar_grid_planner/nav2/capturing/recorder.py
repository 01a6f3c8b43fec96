"""Put together Nav2's queries from the messages that it publishes, live or from a bag."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from ...geometry.footprint import Footprint
from ...geometry.poses import Floats, Pose
from ...grid.cell_values import as_costs
from ...grid.grid_map import GridMap
from ...maps.live.message_fields import nanoseconds_of, read_grid, read_patch, read_path, read_poses
from ...maps.live.stamps import Stamps
from ..comparing.terms import terms_of
from ..navfn_paths import could_be_navfns
from ..parameter_log import ParameterLog
from .heard import Heard, Period
from .legs import split_into_legs
from .log_lines import CLEARING, read_failure, read_goal

MOST_EARLIER_STARTS = 100

OnQuery = Callable[[Heard, Heard | None], None]
"""It gets a query, and the last one before it that had a path."""


class Recorder:
    """Give it each message as it comes. `on_query` runs when a query is first heard of."""

    def __init__(self, log: ParameterLog, keep: int, on_query: OnQuery) -> None:
        self.queries: deque[Heard] = deque(maxlen=keep + 1)
        """The oldest is kept only as the one before the next."""
        self._log = log
        self.footprint: Callable[[], Footprint | None] = lambda: None
        self.count = self.missed = 0
        """How many queries were heard, and how many more came before any costmap."""
        self._on_query = on_query
        self._period: Period | None = None
        self._last_period: Period | None = None
        self._costmap_gaps: list[str] = []
        self._robot: Pose | None = None
        self._goal: Pose | None = None
        self._starts: deque[Pose] = deque(maxlen=MOST_EARLIER_STARTS)
        self._stamps, self._run = Stamps(), 0

    @property
    def has_costmap(self) -> bool:
        return self._period is not None

    @property
    def is_behind(self) -> bool:
        """Nav2 has changed its costmap since the last one that came."""
        return self._period is not None and self._period.updates > 0

    def on_costmap(self, message: Any) -> None:
        grid, stamp_ns = read_grid(message), self._note_stamp("costmap", message)
        self._costmap_gaps = [] if grid.is_costmap else ["rounded_costs"]
        if not grid.is_costmap:
            grid = GridMap.of_costs(as_costs(grid.data), grid.resolution, grid.origin)
        old = self._period and self._period.before
        self._become(old if old and grid.same_as(old) else grid, stamp_ns)

    def on_patch(self, message: Any) -> None:
        if self._period is not None and len(message.data):
            patch, stamp_ns = read_patch(message), self._note_stamp("patch", message)
            is_raw = patch.cells.dtype == np.uint8
            costs = patch.cells if is_raw else as_costs(patch.cells.view(np.int8))
            self._costmap_gaps = list(dict.fromkeys([*self._costmap_gaps, "patches"]))
            self._become(self._period.before.patched(patch.corner, costs), stamp_ns)

    def on_raw_path(self, message: Any) -> None:
        if len(raw := read_path(message)):
            stamp_ns = self._note_stamp("raw", message)
            if heard := self._lacking("raw", stamp_ns):
                heard.raw = raw
            else:
                self._add(stamp_ns, raw=raw)

    def on_path(self, message: Any) -> None:
        if len(poses := read_poses(message)) == 0:
            return
        stamp_ns, route = self._note_stamp("poses", message), self.count + 1
        if heard := self._lacking("poses", stamp_ns):
            heard.poses = poses
            return
        for leg in self._legs(poses, message):
            self._add(stamp_ns, poses=leg, route=route)

    def on_outline(self, message: Any) -> None:
        """It follows each update of the costmap, also one that is not published."""
        self._count_update(self._note_stamp("outline", message))
        if corners := [(each.x, each.y) for each in message.polygon.points]:
            self._robot = tuple(np.mean(corners, axis=0).tolist())

    def on_log(self, message: Any) -> None:
        node, line = self._log.node_of_logger(message.name), message.msg
        if node == "bt_navigator":
            self._goal = read_goal(line) or self._goal
        elif node == "global_costmap.global_costmap" and line.startswith(CLEARING):
            self._count_update(math.inf)
        elif node == "planner_server" and (failed := read_failure(line, self._robot)):
            self._add(
                nanoseconds_of(message.stamp),
                parameters=self._log.current.of_id(failed.planner_id),
                failure=failed.message,
                logged_ends=(failed.start, failed.goal),
            )

    def previous(self, heard: Heard) -> Heard | None:
        """The last earlier path. Of one with several legs, the leg that ends nearest."""
        earlier = [
            each
            for each in self.queries
            if each.route < heard.route and each.run == heard.run and not each.failure
        ]
        legs, goal = [each for each in earlier if each.route == earlier[-1].route], heard.ends[1]
        return min(legs, key=lambda leg: math.dist(leg.ends[1][:2], goal[:2]), default=None)

    def _note_stamp(self, source: str, message: Any) -> int:
        if self._stamps.went_back(source, stamp_ns := nanoseconds_of(message.header.stamp)):
            self._stamps.start_again(source, stamp_ns)
            self._run, self._robot, self._goal = self._run + 1, None, None
            # The queries of the last run get no later costmap.
            self._period, self._last_period = self._period and Period(self._period.before, 0), None
        return stamp_ns

    def _count_update(self, stamp_ns: float) -> None:
        """The costmap of an update may come before its outline does."""
        for period in (self._period, self._last_period):
            if period is not None and stamp_ns > period.began_ns:
                period.updates += 1
                break
        if self.is_behind:
            self._starts.clear()

    def _become(self, costmap: GridMap, stamp_ns: int) -> None:
        if self._period is not None:
            self._period.after = costmap
        self._period, self._last_period = Period(costmap, stamp_ns), self._period
        self._starts.clear()

    def _lacking(self, part: str, stamp_ns: int) -> Heard | None:
        """The query with this stamp that lacks this path. The raw one may come first or second."""
        for heard in reversed(self.queries):
            is_same = (heard.run, heard.stamp_ns) == (self._run, stamp_ns) and not heard.failure
            if is_same and not len(getattr(heard, part)):
                return heard
        return None

    def _legs(self, poses: Floats, message: Any) -> list[Floats]:
        """Smac's legs come on their own, as raw paths."""
        if self._period is None:
            return [poses]
        grid, parameters = self._period.before, self._log.current
        is_navfns = could_be_navfns(grid, poses[:, :2], poses[:, 2])
        if terms_of(parameters.kind).has_raw_path or not (self._log.names_planner or is_navfns):
            return [poses]
        stamps_ns = [nanoseconds_of(each.header.stamp) for each in message.poses]
        return split_into_legs(grid, poses, stamps_ns)

    def _add(self, stamp_ns: int, **parts: Any) -> None:
        if self._period is None:
            self.missed += 1
            return
        self.count += 1
        usual: dict[str, Any] = {"parameters": self._log.current, "route": self.count}
        heard = Heard(
            self.count,
            stamp_ns,
            self._period,
            footprint=self.footprint(),
            gaps=list(self._costmap_gaps),
            run=self._run,
            navigators_goal=self._goal,
            earlier_starts=tuple(self._starts),
            **usual | parts,
        )
        if not self._log.names_planner:
            heard.gaps.append("no_parameters")
        if heard.parameters.has_unnamed_choice and not heard.failure:
            heard.gaps.append("several_planners")
        self._starts.append(heard.ends[0])
        self.queries.append(heard)
        self._on_query(heard, self.previous(heard))
