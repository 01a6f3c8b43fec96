"""What we know of a running Nav2: whether it lives, its robot's outline, and where that is."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from ...errors import InputError
from ...geometry.footprint import Footprint, placed
from ...geometry.poses import Pose
from ...maps.live.message_fields import frame_of, nanoseconds_of, read_yaw
from ...maps.nav2.parameters import is_same_outline
from ..parameter_log import ParameterLog
from .failures import NoPath

RESTART_S = 3.0
"""After this long with no update of the costmap, Nav2 may have been started again."""
UPDATES_TO_WAIT = 3


class RunningNav2:
    """`lookup(target, source, at_ns)` gives a TransformStamped, or raises InputError.

    Times in seconds are by a steady clock of ours.
    """

    def __init__(self, log: ParameterLog, lookup: Callable[[str, str, int], Any]) -> None:
        self.log, self._lookup = log, lookup
        self.has_parameters = False
        self.updated_s = self._asked_s = -math.inf
        self._footprint: Any = None
        """The newest message, until its outline has been read."""
        self._outline: Footprint | None = None

    @property
    def patience_s(self) -> float:
        """How long to wait for an update of the costmap."""
        per_s = self.log.current.of_costmap("update_frequency")
        return float(UPDATES_TO_WAIT / min(max(per_s, 0.01), 1.0))

    def is_being_updated(self, now_s: float) -> bool:
        return now_s - self.updated_s < self.patience_s

    def on_footprint(self, message: Any, now_s: float, can_ask: bool) -> bool:
        """Nav2 sends one after each update. True if its parameters are to be read now."""
        self.outline()  # TF for the one before has surely arrived by now
        self.has_parameters &= now_s - self.updated_s < RESTART_S
        self._footprint, self.updated_s = message, now_s
        if is_due := can_ask and not self.has_parameters and now_s - self._asked_s > RESTART_S:
            self._asked_s = now_s
        return is_due

    def forget_footprint(self) -> None:
        """After a restart, its stamp would give the pose of that time in the new run."""
        self._footprint = None

    def outline(self) -> Footprint | None:
        """The footprint round the robot. Nav2 publishes it on the map, so its pose is taken out."""
        if (message := self._footprint) is not None:
            with suppress(InputError):  # then the last one holds
                (x, y, yaw), _ = self._robot(
                    frame_of(message), nanoseconds_of(message.header.stamp)
                )
                corners = np.array([(each.x - x, each.y - y) for each in message.polygon.points])
                seen = Footprint.read(placed(corners.reshape(-1, 2), (0, 0, -yaw)).round(4))
                if self._outline is None or not is_same_outline(seen, self._outline):
                    self._outline = seen
                self._footprint = None
        return self._outline

    def robot_pose(self, frame: str) -> tuple[Pose, int]:
        """The newest pose and its stamp, for `check_is_recent`. Raises NoPath if TF has none."""
        try:
            return self._robot(frame, 0)
        except InputError as error:
            raise NoPath("TF_ERROR", str(error)) from None

    def check_is_recent(self, stamp_ns: int, now_ns: int, max_age_s: float) -> None:
        """`now_ns` is by Nav2's clock. A static transform has no stamp."""
        age_s = (now_ns - stamp_ns) / 1e9
        if stamp_ns and age_s > max_age_s:
            raise NoPath("TF_ERROR", f"the robot's pose is {age_s:.1f} s old; see max_pose_age_s")
        # A pose may be a little newer than the costmap, since a request can wait.
        if -age_s > max_age_s + self.patience_s:
            raise NoPath(
                "TF_ERROR",
                f"the robot's pose is {-age_s:.1f} s ahead of Nav2's clock, which may have "
                "started again; give the robot its pose, and check Nav2's use_sim_time",
            )

    def _robot(self, frame: str, at_ns: int) -> tuple[Pose, int]:
        found = self._lookup(frame, self.log.current.of_costmap("robot_base_frame"), at_ns)
        shift, yaw = found.transform.translation, read_yaw(found.transform.rotation, "the robot's")
        return (shift.x, shift.y, yaw), nanoseconds_of(found.header.stamp)
