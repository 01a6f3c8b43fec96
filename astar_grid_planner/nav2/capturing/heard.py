"""One of Nav2's queries, while its parts arrive."""

from dataclasses import dataclass, field

import numpy as np

from ...explain.side_change import newly_passed
from ...geometry.footprint import Footprint
from ...geometry.polyline import no_points
from ...geometry.poses import Floats, Pose
from ...grid.grid_map import GridMap
from ...maps.nav2.answer import FOUND, Nav2Answer
from ...maps.nav2.parameters import Nav2Parameters


@dataclass(eq=False)
class Period:
    """The time from one recorded costmap to the next. All queries in it share this."""

    before: GridMap
    began_ns: int
    after: GridMap | None = None
    updates: int = 0
    """How often Nav2 was heard to update or clear its costmap. The last time made `after`."""


@dataclass(eq=False)
class Heard:
    """Each leg of a path through several poses is one."""

    number: int
    stamp_ns: int
    period: Period
    parameters: Nav2Parameters
    footprint: Footprint | None
    gaps: list[str]
    run: int = 0
    """How often the clock had started again. Queries of different runs are never related."""
    route: int = 0
    """The number of the first leg that came in the same message."""
    raw: Floats = field(default_factory=no_points)
    poses: Floats = field(default_factory=lambda: np.empty((0, 3)))
    failure: str = ""
    logged_ends: tuple[Pose, Pose] | None = None
    navigators_goal: Pose | None = None
    """The last that it logged, which need not be this query's."""
    earlier_starts: tuple[Pose, ...] = ()
    """Those of the queries since the costmap's last update."""

    @property
    def ends(self) -> tuple[Pose, Pose]:
        """The ends of the path, or those in Nav2's log. An action's goal cannot be heard."""
        answer = self.answer
        rows = np.column_stack((answer.path, answer.headings)) if len(self.poses) else self.raw
        return self.logged_ends or (tuple(rows[0].tolist()), tuple(rows[-1].tolist()))

    @property
    def answer(self) -> Nav2Answer:
        poses = self.poses
        if len(poses) > len(self.raw) > 0:  # the whole path, of which this is the last leg
            poses = poses[np.hypot(*(poses[:, :2] - self.raw[0]).T).argmin() :]
        raw = poses[:, :2] if len(poses) == 1 else self.raw  # Humble sends no lone raw pose
        return Nav2Answer(self.failure or FOUND, raw, poses[:, :2], headings=poses[:, 2])

    def changed_sides(self, previous: "Heard | None") -> bool:
        """Does the path pass an obstacle on another side than before? This plans nothing."""
        if previous is None or self.failure:
            return False
        old = previous.period.before, previous.answer.points
        return newly_passed(self.period.before, self.answer.points, *old) is not None
