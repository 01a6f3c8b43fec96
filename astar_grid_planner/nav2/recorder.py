"""Put together Nav2's queries from the messages that it publishes, live or from a bag."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..explain.side_change import newly_passed
from ..geometry.footprint import Footprint
from ..geometry.polyline import no_points
from ..geometry.poses import Floats, Pose
from ..grid.cell_values import as_costs
from ..grid.grid_map import GridMap
from ..maps.live.message_fields import nanoseconds_of, read_grid, read_patch, read_path, read_poses
from ..maps.live.stamps import Stamps
from ..maps.nav2.answer import FOUND, SmacAnswer
from ..maps.nav2.capture import Capture, Nav2Query
from ..maps.nav2.parameters import SMAC_2D, Nav2Parameters
from .control_sets import with_control_set
from .parameter_log import ParameterLog
from .replay import replay

_END = r"\((-?[\d.]+), (-?[\d.]+)\)(?: \[q: [^]]*\] \(yaw: (-?[\d.]+)\))?"
FAILURE = re.compile(rf'(\S*?) ?plugin failed to plan from {_END} to {_END}: "(.*)"', re.S)
HUMBLE_FAILURE = re.compile(rf"Planning algorithm (\S*) failed to generate a valid path to {_END}")
ASSUMED = {"GridBased.plugin": SMAC_2D}


@dataclass(eq=False)
class Heard:
    """One query, while its parts arrive. Each leg of a path through several poses is one."""

    number: int
    stamp_ns: int
    before: GridMap
    parameters: Nav2Parameters
    footprint: Footprint | None
    gaps: list[str]
    run: int = 0
    """How often the clock had started again. Queries of different runs are never related."""
    after: GridMap | None = None
    raw: Floats = field(default_factory=no_points)
    poses: Floats = field(default_factory=lambda: np.empty((0, 3)))
    failure: str = ""
    logged_ends: tuple[Pose, Pose] | None = None

    @property
    def ends(self) -> tuple[Pose, Pose]:
        """The ends of the path, or those in Nav2's log. An action's goal cannot be heard."""
        answer = self.answer
        rows = np.column_stack((answer.smoothed, answer.headings)) if len(self.poses) else self.raw
        return self.logged_ends or (tuple(rows[0].tolist()), tuple(rows[-1].tolist()))

    @property
    def answer(self) -> SmacAnswer:
        poses = self.poses
        if len(poses) > len(self.raw) > 0:  # the whole path, of which this is the last leg
            poses = poses[np.hypot(*(poses[:, :2] - self.raw[0]).T).argmin() :]
        raw = poses[:, :2] if len(poses) == 1 else self.raw  # Humble sends no lone raw pose
        return SmacAnswer(self.failure or FOUND, raw, poses[:, :2], headings=poses[:, 2])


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
        self._costmap: GridMap | None = None
        self._costmap_gaps: list[str] = []
        self._robot: Pose | None = None
        self._stamps, self._run = Stamps(), 0

    @property
    def has_costmap(self) -> bool:
        return self._costmap is not None

    def on_costmap(self, message: Any) -> None:
        grid = read_grid(message)
        self._note_stamp("costmap", message)
        self._costmap_gaps = [] if grid.is_costmap else ["rounded_costs"]
        if not grid.is_costmap:
            grid = GridMap.of_costs(as_costs(grid.data), grid.resolution, grid.origin)
        self._become(self._costmap if self._costmap and grid.same_as(self._costmap) else grid)

    def on_patch(self, message: Any) -> None:
        if self._costmap is not None and len(message.data):
            patch = read_patch(message)
            self._note_stamp("patch", message)
            is_raw = patch.cells.dtype == np.uint8
            costs = patch.cells if is_raw else as_costs(patch.cells.view(np.int8))
            self._costmap_gaps = list(dict.fromkeys([*self._costmap_gaps, "patches"]))
            self._become(self._costmap.patched(patch.corner, costs))

    def on_raw_path(self, message: Any) -> None:
        if len(raw := read_path(message)):
            self._add(message, "raw", raw)

    def on_path(self, message: Any) -> None:
        if len(poses := read_poses(message)):
            self._add(message, "poses", poses)

    def on_outline(self, message: Any) -> None:
        """Note where the robot is, which Humble's log does not say."""
        self._note_stamp("outline", message)
        if corners := [(each.x, each.y) for each in message.polygon.points]:
            self._robot = tuple(np.mean(corners, axis=0).tolist())

    def on_log(self, message: Any) -> None:
        if message.name != self._log.planners_logger:
            return
        if found := FAILURE.match(message.msg):
            planner_id, *numbers, failure = found.groups()
            start, goal = (tuple(map(float, filter(None, numbers[at : at + 3]))) for at in (0, 3))
        elif self._robot and (found := HUMBLE_FAILURE.match(message.msg)):
            planner_id, failure = found[1], "no valid path found"
            start, goal = self._robot, (float(found[2]), float(found[3]))
        else:
            return
        if heard := self._new(nanoseconds_of(message.stamp)):
            heard.parameters = replace(heard.parameters, planner_id=planner_id)
            heard.failure, heard.logged_ends = failure or "no message", (start, goal)
            self._on_query(heard, self.previous(heard))

    def previous(self, heard: Heard) -> Heard | None:
        earlier = (each for each in reversed(self.queries) if each.number < heard.number)
        return next((each for each in earlier if each.run == heard.run and not each.failure), None)

    def _note_stamp(self, source: str, message: Any) -> None:
        if self._stamps.went_back(source, stamp_ns := nanoseconds_of(message.header.stamp)):
            self._stamps.start_again(source, stamp_ns)
            self._run, self._robot = self._run + 1, None

    def _of_this_run(self) -> list[Heard]:
        return [each for each in self.queries if each.run == self._run]

    def _become(self, costmap: GridMap) -> None:
        self._costmap = costmap
        for heard in self._of_this_run():
            heard.after = heard.after or costmap

    def _add(self, message: Any, part: str, path: Floats) -> None:
        """Add a path to the query with its stamp. The raw one may come first or second."""
        self._note_stamp(part, message)
        stamp_ns = nanoseconds_of(message.header.stamp)
        for heard in reversed(self._of_this_run()):
            if heard.stamp_ns == stamp_ns and not heard.failure and not len(getattr(heard, part)):
                setattr(heard, part, path)
                return
        if new := self._new(stamp_ns):
            setattr(new, part, path)
            if new.parameters.has_unnamed_choice:
                new.gaps.append("several_planners")
            self._on_query(new, self.previous(new))

    def _new(self, stamp_ns: int) -> Heard | None:
        if self._costmap is None:
            self.missed += 1
            return None
        self.count += 1
        parameters, gaps = self._log.current, list(self._costmap_gaps)
        if not any(name.endswith(".plugin") for name in parameters.planner):
            parameters = replace(parameters, planner=ASSUMED | dict(parameters.planner))
            gaps.append("no_parameters")
        heard = Heard(
            self.count, stamp_ns, self._costmap, parameters, self.footprint(), gaps, self._run
        )
        self.queries.append(heard)
        return heard


def changed_sides(heard: Heard, previous: Heard | None) -> bool:
    """Does the path pass an obstacle on another side than before? This plans nothing."""
    if previous is None or heard.failure:
        return False
    paths = heard.answer.points, previous.answer.points
    return newly_passed(heard.before, paths[0], previous.before, paths[1]) is not None


def capture_of(heard: Heard, previous: Heard | None, nav2_version: str) -> Capture:
    """Make the capture. Raises InputError if Nav2's parameters cannot be used."""
    capture = _on_likeliest_costmap(heard, nav2_version)
    if previous is None:
        return capture
    return replace(capture, previous=_on_likeliest_costmap(previous, nav2_version))


def _on_likeliest_costmap(heard: Heard, nav2_version: str) -> Capture:
    """The capture on the costmap from before the plan, or on the next if only that fits it."""
    before, after, parameters = heard.before, heard.after, with_control_set(heard.parameters)
    has_changed = after is not None and not after.same_as(before)
    gaps = list(heard.gaps)
    if after is None or has_changed:
        gaps.append("costmap_changed" if has_changed else "no_later_costmap")

    def on(costmap: GridMap) -> Capture:
        query = Nav2Query(costmap, *heard.ends, heard.answer, heard.stamp_ns / 1e9)
        return Capture(query, parameters, None, heard.footprint, nav2_version, tuple(gaps))

    if after is None or not has_changed:
        return on(before)
    return next((each for each in map(on, (before, after)) if replay(each).reproduces), on(before))
