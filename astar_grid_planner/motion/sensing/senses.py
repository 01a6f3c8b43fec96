"""Where the base is and what its laser sees, from a pose and scans that are never quite right."""

import math
from typing import NamedTuple

import numpy as np

from ...grid.cost_rule import CostRule
from ...grid.grid_map import Floats, GridMap, Mask
from ...grid.polyline import no_points
from ..diff_drive import ORIGIN, BasePose, axes_of, moved_by, nearest_m, step_between
from .beams import Beams
from .laser_health import LaserHealth
from .pose_filter import PoseFilter
from .scan_match import MapForLaser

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
ON_WALL_M = 0.07
ON_WALL_RAD = 0.015
"""A hit belongs to a mapped wall within this distance, plus its range times this angle."""
APPROACH_M_S = 0.3
UNFITTED_M = 0.05
UNFITTED_RAD = 0.04


class View(NamedTuple):
    """One scan on the map."""

    beams: Beams
    pose: BasePose
    hits: Floats
    errors_m: Floats
    """How far each hit may lie from what it hit."""
    is_unmapped: Mask
    is_steady: bool
    """False during a quick turn."""
    trusted_from_s: float
    """When the pose was last set anew. What was placed before then may be in the wrong place."""

    def on_robot(self, points: Floats) -> Floats:
        """Places on the map, in the frame of `beams`."""
        placed: Floats = (points - self.pose[:2]) @ axes_of(self.pose).T
        return placed


class Senses:
    """Readings may come a little out of order. Each is taken at its own time."""

    def __init__(self) -> None:
        self._map: MapForLaser | None = None
        self._unknown_is_solid = False
        self.pose: BasePose | None = None
        self.pose_s = self.scan_s = self._fitted_s = -math.inf
        self.hits = self.unmapped_hits = no_points()
        self.sight_m = math.inf
        self.noise_m = 0.0
        self.approached_s = -math.inf
        """When something unmapped last came nearer by itself."""
        self.laser_fault = ""
        self._started_s = -math.inf
        self._health = LaserHealth()
        self._filter: PoseFilter | None = None
        self._told: BasePose = ORIGIN
        self._odometry: BasePose | None = None
        self._reckoned = self._reckoned_at_scan = ORIGIN
        self._last_rates = 0.0, 0.0

    def take_map(self, grid: GridMap, rule: CostRule) -> None:
        self._map = MapForLaser(grid, rule)

    def take_pose(
        self,
        time_s: float,
        told: BasePose,
        odometry: BasePose | None = None,
        commanded: BasePose | None = None,
    ) -> None:
        """`told` is the localiser's pose. `commanded` is the step that the base was told to make
        since `pose_s`, and it stands in for odometry."""
        elapsed_s = abs(time_s - self.pose_s)
        if self._filter is None or elapsed_s > GAP_S:
            self._start_from(told, time_s)
        elif elapsed_s > 0 or told != self._told:
            self._follow(self._filter, time_s, told, odometry, commanded)
        assert self._filter is not None
        self.pose, self.pose_s, self._told, self._odometry = (
            self._filter.pose,
            time_s,
            told,
            odometry,
        )

    def take_scan(self, time_s: float, beams: Beams) -> View | None:
        """For a scan that was taken at the last pose. None if it cannot be used."""
        if self._filter is None or self._map is None:
            return None
        solid = self._map.with_unknown if self._unknown_is_solid else self._map.walls
        self.laser_fault = self._health.fault(beams, self._filter.pose, self._reckoned, solid.walls)
        if self.laser_fault:
            return None
        elapsed_s = max(abs(time_s - self.scan_s), 0.02)
        speed_m_s, turn_rad_s = self._rates(elapsed_s)
        is_steady = turn_rad_s < QUICK_TURN_RAD_S
        match, with_unknown = (
            self._map.match(beams, self._filter.pose) if is_steady else (None, False)
        )
        if match is not None:
            smear = speed_m_s * SCAN_SMEAR_S, 0.0, turn_rad_s * SCAN_SMEAR_S
            self._filter.correct(match.pose, match.information, smear)
            self._fitted_s, self._unknown_is_solid = self.pose_s, with_unknown
        self.pose, self.scan_s, self.sight_m = self._filter.pose, time_s, beams.scan.range_max

        pose = self.pose if match is None else match.pose
        error_m, error_rad = ON_WALL_M + 2 * beams.noise_m, ON_WALL_RAD + turn_rad_s * SCAN_SMEAR_S
        if match is None:
            error_m, error_rad = error_m + UNFITTED_M, error_rad + UNFITTED_RAD
        hits, errors_m = beams.hits @ axes_of(pose) + pose[:2], error_m + error_rad * beams.ranges_m
        is_unmapped = ~self._map.walls.are_near(hits, errors_m)
        is_strange = ~solid.are_near(hits, errors_m) if self._unknown_is_solid else is_unmapped
        self._health.note_mapped_hits(beams, beams.ranges_m[~is_strange])
        # The guard's hits go with the robot's own pose, so a wrong pose cannot hide them.
        self.hits = beams.hits @ axes_of(self.pose) + self.pose[:2]
        before_m = nearest_m(self.unmapped_hits, self.pose)
        self.unmapped_hits, self.noise_m = self.hits[is_strange], beams.noise_m
        if nearest_m(self.unmapped_hits, self.pose) < before_m - max(
            APPROACH_M_S * elapsed_s, 2 * self.noise_m
        ):
            self.approached_s = time_s
        return View(beams, pose, hits, errors_m, is_unmapped, is_steady, self._started_s)

    def _follow(
        self,
        estimate: PoseFilter,
        time_s: float,
        told: BasePose,
        odometry: BasePose | None,
        commanded: BasePose | None,
    ) -> None:
        root_s = math.sqrt(abs(time_s - self.pose_s))
        if odometry is not None and self._odometry is not None:
            step, share, drift = step_between(self._odometry, odometry), 0.15, 0.005 * root_s
        elif commanded is not None:
            step, share, drift = commanded, 0.6, 0.01 * root_s
        else:
            step, share, drift = step_between(self._told, told), 0.5, 0.05 * root_s
        moved_m = math.hypot(step[0], step[1])
        turn_sd = share * (abs(step[2]) + moved_m) + 2 * drift
        estimate.move(step, (share * moved_m + drift, share * moved_m / 3 + drift / 2, turn_sd))
        self._reckoned = moved_by(self._reckoned, step)
        self.pose = estimate.pose
        ahead_m, left_m, turn_rad = step_between(estimate.pose, told)
        if math.hypot(ahead_m, left_m) > JUMP_M or abs(turn_rad) > JUMP_RAD:
            self._start_from(told, time_s)
            return
        before, is_fitted = estimate.pose, abs(time_s - self._fitted_s) < FIT_LASTS_S
        if is_fitted and odometry is not None and self._turns_quickly(time_s):
            self._fitted_s = time_s  # no scan can be matched now, and odometry bridges the gap
            return
        sd = DOUBTED_LOCALISER_SD if is_fitted else LOCALISER_SD
        estimate.correct(told, np.eye(3) / sd**2)
        if odometry is not None:
            self._carry_hits(before, estimate.pose)

    def _turns_quickly(self, time_s: float) -> bool:
        return self._last_rates[1] > QUICK_TURN_RAD_S and abs(time_s - self.scan_s) < FIT_LASTS_S

    def _start_from(self, told: BasePose, time_s: float) -> None:
        if self.pose is not None:
            self._carry_hits(self.pose, told)
        self._filter, self._fitted_s = PoseFilter(told, DOUBTED_LOCALISER_SD), -math.inf
        self._started_s = time_s

    def _carry_hits(self, before: BasePose, after: BasePose) -> None:
        """A corrected pose is no motion, so the hits stay as far from the robot as they were."""
        turn = axes_of((0, 0, after[2] - before[2]))
        self.hits, self.unmapped_hits = (
            (points - before[:2]) @ turn + after[:2] for points in (self.hits, self.unmapped_hits)
        )

    def _rates(self, elapsed_s: float) -> tuple[float, float]:
        """The speed and the turn rate, by the larger of the last two gaps between scans."""
        ahead_m, _, turn_rad = step_between(self._reckoned_at_scan, self._reckoned)
        self._reckoned_at_scan = self._reckoned
        earlier, self._last_rates = (
            self._last_rates,
            (abs(ahead_m) / elapsed_s, abs(turn_rad) / elapsed_s),
        )
        return max(earlier[0], self._last_rates[0]), max(earlier[1], self._last_rates[1])
