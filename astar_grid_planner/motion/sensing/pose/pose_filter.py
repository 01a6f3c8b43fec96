"""A Kalman filter for the base's pose, fed by its own motion, its localiser and its laser."""

import math

import numpy as np

from ....geometry.polyline import wrap_angle
from ....geometry.poses import Floats
from ...diff_drive import BasePose, moved_by


class PoseFilter:
    def __init__(self, pose: BasePose, sd: float) -> None:
        self.pose, self._covariance = pose, np.eye(3) * sd**2

    def move(self, step: BasePose, sds: tuple[float, float, float]) -> None:
        """A step in the base's own frame, with its errors ahead, sideways and in the turn."""
        x, y, _ = self.pose
        spread = _turned(self.pose) * sds
        self.pose = moved_by(self.pose, step)
        slopes = np.array(((1, 0, y - self.pose[1]), (0, 1, self.pose[0] - x), (0, 0, 1)))
        self._covariance = slopes @ self._covariance @ slopes.T + spread @ spread.T

    def correct(
        self, pose: BasePose, information: Floats, sds: tuple[float, float, float] | None = None
    ) -> None:
        """Take in a measured pose. `sds` are further errors that it has, as for `move`."""
        (x, y, yaw), covariance = self.pose, self._covariance
        doubt = covariance
        if sds is not None:
            spread = _turned(self.pose) * sds
            doubt = covariance + spread @ spread.T
        # This form needs no inverse of `information`, which may have none.
        gain = covariance @ np.linalg.solve(np.eye(3) + information @ doubt, information)
        east, north, turn = (gain @ (pose[0] - x, pose[1] - y, wrap_angle(pose[2] - yaw))).tolist()
        self.pose = x + east, y + north, wrap_angle(yaw + turn)
        covariance = covariance - gain @ covariance
        self._covariance = (covariance + covariance.T) / 2


def _turned(pose: BasePose) -> Floats:
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    return np.array(((cos, -sin, 0), (sin, cos, 0), (0, 0, 1)))
