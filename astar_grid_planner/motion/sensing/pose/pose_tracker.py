"""The corrected pose: how far the localiser, the base's own motion and the scans are trusted."""

import math
from typing import NamedTuple

import numpy as np

from ...diff_drive import ORIGIN, BasePose, are_apart, moved_by, step_between
from .pose_filter import PoseFilter
from .scan_match import Match

LOCALISER_SD = 0.015
DOUBTED_LOCALISER_SD = 0.08
"""In metres and radians. Its error lasts, so it counts for little while scans fit the map."""
FIT_LASTS_S = 2.0
JUMP_M = 0.3
JUMP_RAD = 0.35
"""If the localiser is further than this from the filter, the localiser is believed."""
GAP_S = 2.0
SCAN_SMEAR_S = 0.15
"""A scan takes time, and may be late. On a moving base that smears and shifts its hits."""
QUICK_TURN_RAD_S = 0.5


class StepError(NamedTuple):
    share: float
    """Of the step."""
    drift: float
    """In metres, after one second."""

    def sds(self, step: BasePose, elapsed_s: float) -> tuple[float, float, float]:
        moved_m, drift = math.hypot(step[0], step[1]), self.drift * math.sqrt(elapsed_s)
        ahead_m = self.share * moved_m + drift
        # Wheels hardly slip sideways.
        return ahead_m, ahead_m / 3, self.share * abs(step[2]) + ahead_m + drift


BY_ODOMETRY = StepError(0.15, 0.005)
BY_COMMANDS = StepError(0.6, 0.01)
BY_LOCALISER = StepError(0.5, 0.05)


class PoseTracker:
    """Corrects the pose with each reading at its own time, since some come out of order."""

    def __init__(self) -> None:
        self.time_s = self.started_s = self._fitted_s = self._scan_s = -math.inf
        self.reckoned = self._reckoned_at_scan = self._believed = ORIGIN
        """A pose that only motion changes."""
        self.step_error = BY_LOCALISER
        """Of the last step of `reckoned`."""
        self._filter: PoseFilter | None = None
        self._odometry: BasePose | None = None
        self._rates = self._newest_rates = np.zeros(2)
        """The speed and the turn rate, by the larger of the last two gaps between scans."""

    @property
    def pose(self) -> BasePose | None:
        return None if self._filter is None else self._filter.pose

    @property
    def is_steady(self) -> bool:
        return bool(self._rates[1] < QUICK_TURN_RAD_S)

    @property
    def smear_rad(self) -> float:
        return float(self._rates[1] * SCAN_SMEAR_S)

    def on_pose(
        self,
        time_s: float,
        believed: BasePose,
        odometry: BasePose | None = None,
        commanded: BasePose | None = None,
    ) -> None:
        """`commanded` is the step that the base was told to make since the last reading."""
        elapsed_s, estimate = abs(time_s - self.time_s), self._filter
        if estimate is None or elapsed_s > GAP_S:
            self._start_from(believed, time_s)
            if odometry is not None and self._odometry is not None:
                self.reckoned = moved_by(self.reckoned, step_between(self._odometry, odometry))
        elif elapsed_s > 0 or believed != self._believed:
            if odometry is not None and self._odometry is not None:
                step, error = step_between(self._odometry, odometry), BY_ODOMETRY
            elif commanded is not None:
                step, error = commanded, BY_COMMANDS
            else:
                step, error = step_between(self._believed, believed), BY_LOCALISER
            estimate.move(step, error.sds(step, elapsed_s))
            self.reckoned, self.step_error = moved_by(self.reckoned, step), error
            self._heed_localiser(estimate, believed, time_s, has_odometry=error is BY_ODOMETRY)
        self.time_s, self._believed, self._odometry = time_s, believed, odometry

    def note_scan(self) -> None:
        """One was taken at the last pose."""
        ahead_m, _, turn_rad = step_between(self._reckoned_at_scan, self.reckoned)
        rates = np.abs((ahead_m, turn_rad)) / max(abs(self.time_s - self._scan_s), 0.02)
        self._rates, self._newest_rates = np.maximum(rates, self._newest_rates), rates
        self._reckoned_at_scan, self._scan_s = self.reckoned, self.time_s

    def on_match(self, match: Match) -> None:
        assert self._filter is not None
        smear = float(self._rates[0] * SCAN_SMEAR_S), 0.0, self.smear_rad
        self._filter.correct(match.pose, match.information, smear)
        self._fitted_s = self.time_s

    def _heed_localiser(
        self, estimate: PoseFilter, believed: BasePose, time_s: float, has_odometry: bool
    ) -> None:
        is_fitted = abs(time_s - min(self._fitted_s, self._scan_s)) < FIT_LASTS_S
        if are_apart(estimate.pose, believed, JUMP_M, JUMP_RAD):
            self._start_from(believed, time_s)
        elif is_fitted and has_odometry and not self.is_steady:
            self._fitted_s = time_s  # no scan can be matched now, and odometry bridges the gap
        else:
            sd = DOUBTED_LOCALISER_SD if is_fitted else LOCALISER_SD
            estimate.correct(believed, np.eye(3) / sd**2)

    def _start_from(self, believed: BasePose, time_s: float) -> None:
        self._filter = PoseFilter(believed, DOUBTED_LOCALISER_SD)
        self.started_s, self._fitted_s = time_s, -math.inf
