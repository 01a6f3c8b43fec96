"""What the laser sees round the base, and which of that the map explains."""

import math
from typing import NamedTuple

from ...grid.cost_rule import CostRule
from ...grid.grid_map import Floats, GridMap, Mask
from ...grid.polyline import no_points
from ..diff_drive import ORIGIN, BasePose, axes_of, moved_by, nearest_m, step_between
from .beams import Beams
from .laser_health import LaserHealth
from .pose.pose_tracker import PoseTracker
from .pose.scan_match import MapForLaser

ON_WALL_M = 0.07
ON_WALL_RAD = 0.015
"""A hit belongs to a mapped wall within this distance, plus its range times this angle."""
UNFITTED_M = 0.05
UNFITTED_RAD = 0.04
"""They grow by this much for a scan that could not be laid over the map."""
APPROACH_M_S = 0.3


class View(NamedTuple):
    """One scan on the map."""

    beams: Beams
    pose: BasePose
    hits: Floats
    errors_m: Floats
    """How far each hit may lie from what it hit."""
    is_unmapped: Mask
    blur_rad: float
    """During a quick turn, how far the beams may be turned from where they seem to be. Else 0."""
    trusted_from_s: float
    """When the pose was last set anew. What was placed before then may be in the wrong place."""

    @property
    def is_steady(self) -> bool:
        return self.blur_rad == 0

    def on_robot(self, points: Floats) -> Floats:
        """Places on the map, in the frame of `beams`."""
        placed: Floats = (points - self.pose[:2]) @ axes_of(self.pose).T
        return placed


class Senses:
    """Give each pose to `tracker`, and each scan straight after the pose at which it was taken."""

    def __init__(self) -> None:
        self.tracker, self._health = PoseTracker(), LaserHealth()
        self.scan_s = -math.inf
        self.sight_m, self.noise_m, self.laser_fault = math.inf, 0.0, ""
        self.sees_behind = True
        self.approached_s = -math.inf
        """When something unmapped last came nearer by itself."""
        self.is_still_approached = False
        """It did so in the scan before that too, so it was no flicker."""
        self._map: MapForLaser | None = None
        self._unknown_is_solid = False
        self._hits = self._unmapped_hits = no_points()
        self._reckoned_at_scan = ORIGIN

    def hits(self) -> tuple[Floats, Floats]:
        """Of the last scan: all, and those that no wall explains.

        Only the robot's motion since then moves them, so a wrong pose cannot hide one.
        """
        back = step_between(self.tracker.reckoned, self._reckoned_at_scan)
        pose = moved_by(self.tracker.pose or ORIGIN, back)
        return _on_map(self._hits, pose), _on_map(self._unmapped_hits, pose)

    def take_map(self, grid: GridMap, rule: CostRule) -> None:
        self._map = MapForLaser(grid, rule)

    def take_scan(self, time_s: float, beams: Beams) -> View | None:
        """None if it cannot be used."""
        tracker, pose = self.tracker, self.tracker.pose
        if pose is None or self._map is None:
            return None
        solid = self._map.with_unknown if self._unknown_is_solid else self._map.walls
        self.laser_fault = self._health.fault(beams, pose, tracker.reckoned, solid.walls)
        if self.laser_fault:
            return None
        tracker.note_scan()
        error_m, error_rad = ON_WALL_M + 2 * beams.noise_m, ON_WALL_RAD + tracker.smear_rad
        if tracker.is_steady and (matched := self._map.match(beams, pose)):
            match, self._unknown_is_solid = matched
            tracker.take_match(match)
            pose = match.pose
        else:
            error_m, error_rad = error_m + UNFITTED_M, error_rad + UNFITTED_RAD
        hits, errors_m = _on_map(beams.hits, pose), error_m + error_rad * beams.ranges_m
        is_unmapped = is_strange = ~self._map.walls.are_near(hits, errors_m)
        if self._unknown_is_solid:
            is_strange = ~self._map.with_unknown.are_near(hits, errors_m)
        self._keep(time_s, beams, beams.hits[is_strange])
        blur_rad = 0.0 if tracker.is_steady else error_rad
        return View(beams, pose, hits, errors_m, is_unmapped, blur_rad, tracker.started_s)

    def _keep(self, time_s: float, beams: Beams, unmapped_hits: Floats) -> None:
        moved = step_between(self._reckoned_at_scan, self.tracker.reckoned)
        step_m = max(APPROACH_M_S * abs(time_s - self.scan_s), 2 * beams.noise_m)
        if nearest_m(unmapped_hits, ORIGIN) < nearest_m(self._unmapped_hits, moved) - step_m:
            self.is_still_approached = self.approached_s == self.scan_s
            self.approached_s = time_s
        self._hits, self._unmapped_hits = beams.hits, unmapped_hits
        self._reckoned_at_scan, self.scan_s = self.tracker.reckoned, time_s
        self.sight_m, self.noise_m = beams.scan.range_max, beams.noise_m
        self.sees_behind = beams.sees_behind


def _on_map(points: Floats, pose: BasePose) -> Floats:
    placed: Floats = points @ axes_of(pose) + pose[:2]
    return placed
