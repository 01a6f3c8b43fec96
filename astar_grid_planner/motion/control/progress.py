"""Notice a base that is told to drive and gets no further."""

import math

from ..diff_drive import BasePose, Limits, are_apart
from .driver_settings import Tolerances

MOVED_M, TURNED_RAD = 0.05, 0.5
HEADWAY_M = 0.5
TRIES = 3
MOST_RETURNS = 5


class ProgressChecker:
    """Watches the progress towards one goal."""

    def __init__(self, limits: Limits, tolerances: Tolerances) -> None:
        half_turn_s = max(
            math.pi / limits.max_turn_rad_s, 2 * math.sqrt(math.pi / limits.max_turn_accel_rad_s2)
        )
        self._still_s = tolerances.progress_timeout_s + half_turn_s
        slowest_s = HEADWAY_M / limits.max_speed_m_s
        self._lingering_s = TRIES * self._still_s + slowest_s + tolerances.give_up_after_s
        self._moved: tuple[BasePose, float] | None = None
        self._made_headway: tuple[BasePose, float] | None = None
        self._blocked_at: list[BasePose] = []
        self._has_left = True

    def on_blocked(self, pose: BasePose) -> None:
        if self._has_left:
            self._blocked_at.append(pose)
        self._has_left = False

    def pause(self) -> None:
        """Expect no motion, since the base is waiting."""
        self._moved = None

    def has_stalled(self, pose: BasePose, now_s: float) -> bool:
        """It does not move at all, only shuffles in one place, or keeps coming back to one."""
        gaps_m = [math.dist(pose[:2], each[:2]) for each in self._blocked_at]
        self._has_left = self._has_left or gaps_m[-1] > HEADWAY_M
        if not self._has_left and sum(gap_m < HEADWAY_M for gap_m in gaps_m) > MOST_RETURNS:
            return True
        if self._moved is None or are_apart(self._moved[0], pose, MOVED_M, TURNED_RAD):
            self._moved = pose, now_s
        if self._made_headway is None or math.dist(pose[:2], self._made_headway[0][:2]) > HEADWAY_M:
            self._made_headway = pose, now_s
        return (
            now_s - self._moved[1] > self._still_s
            or now_s - self._made_headway[1] > self._lingering_s
        )
