"""What the laser sees round the base, and which of that the map explains."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...geometry.polyline import no_points
from ...geometry.poses import Floats
from ...grid.collision.body import Body
from ...grid.cost_rule import CostRule
from ...grid.grid_map import GridMap, Mask
from ..diff_drive import ORIGIN, BasePose, moved_by, nearest_m, out_of_frame, step_between
from .beams import Beams
from .laser_health import LaserHealth
from .local_map import LocalMap, Sight
from .pose.laser_odometry import LaserOdometry
from .pose.pose_tracker import PoseTracker
from .pose.scan_match import MapForLaser

ON_WALL_M = 0.07
ON_WALL_RAD = 0.015
"""A hit belongs to a mapped wall within this distance, plus its range times this angle."""
UNFITTED_M = 0.05
UNFITTED_RAD = 0.04
"""They grow by this much for a scan that could not be laid over the map."""
APPROACH_M_S = 0.3
APPROACH_LASTS_S = 0.5
MAP_ERROR_M = 0.2
"""Where the map stands in for the laser, a wall may be this much nearer than it seems."""
CARRIED_M = 1.5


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


@dataclass(frozen=True)
class Sensed:
    """What the laser tells at one moment, on the map. The defaults are those of no laser."""

    hits: Floats = field(default_factory=no_points)
    """Of the last scan. Only the base's motion moves them, so a wrong pose cannot hide one."""
    unmapped_hits: Floats = field(default_factory=no_points)
    """Those that no wall on the map explains. They may be people, who move."""
    is_approached: bool = False
    must_give_way: bool = False
    """One of them seems to be coming nearer by itself, and one surely is."""
    range_m: float = math.inf
    noise_m: float = 0.0
    sight: Sight | None = None


class Senses:
    """Give each pose to `tracker`, and each scan straight after the pose at which it was taken."""

    def __init__(self, body: Body) -> None:
        self.tracker, self._health = PoseTracker(), LaserHealth()
        self._body, self._odometry = body, LaserOdometry()
        self.local_map: LocalMap | None = None
        self.scan_s = -math.inf
        self._fault = ""
        self._approached_s = -math.inf
        """When something unmapped last came nearer by itself."""
        self._is_still_approached = False
        """It did so in the scan before that too, so it was no flicker."""
        self._map: MapForLaser | None = None
        self._unknown_is_solid = False
        self._beams: Beams | None = None
        self._unmapped_hits = no_points()
        self._reckoned_at_scan = ORIGIN

    @property
    def laser_fault(self) -> str:
        return self._fault or (self.local_map.trust.fault if self.local_map else "")

    def sensed(self, now_s: float) -> Sensed:
        if self._beams is None or self.local_map is None:
            return Sensed()
        back = step_between(self.tracker.reckoned, self._reckoned_at_scan)
        pose = moved_by(self.tracker.pose or ORIGIN, back)
        frame = moved_by(pose, step_between(self._odometry.pose, ORIGIN))
        is_approached = now_s - self._approached_s < APPROACH_LASTS_S
        return Sensed(
            out_of_frame(self._beams.hits, pose),
            out_of_frame(self._unmapped_hits, pose),
            is_approached,
            is_approached and self._is_still_approached,
            self._beams.scan.range_max,
            self._beams.noise_m,
            Sight(self.local_map, frame, self._is_clear_on_map),
        )

    def set_map(self, grid: GridMap, rule: CostRule) -> None:
        self._map = MapForLaser(grid, rule)

    def on_scan(self, time_s: float, beams: Beams) -> View | None:
        """None if it cannot be used."""
        tracker, pose = self.tracker, self.tracker.pose
        if pose is None or self._map is None:
            return None
        solid = self._map.with_unknown if self._unknown_is_solid else self._map.walls
        self._fault = self._health.fault(beams, pose, tracker.reckoned, solid.walls)
        if self._fault:
            return None
        tracker.note_scan()
        error_m, error_rad = ON_WALL_M + 2 * beams.noise_m, ON_WALL_RAD + tracker.smear_rad
        if tracker.is_steady and (matched := self._map.match(beams, pose)):
            match, self._unknown_is_solid = matched
            tracker.on_match(match)
            pose = match.pose
        else:
            error_m, error_rad = error_m + UNFITTED_M, error_rad + UNFITTED_RAD
        hits, errors_m = out_of_frame(beams.hits, pose), error_m + error_rad * beams.ranges_m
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
            self._is_still_approached = self._approached_s == self.scan_s
            self._approached_s = time_s
        if self.local_map is not None and self._is_repeated(beams):
            self._odometry.pose = moved_by(self._odometry.pose, moved)
            self.local_map.on_repeated_scan(time_s, self._odometry.pose, beams)
        else:
            self._remember(time_s, beams, moved)
        self._beams, self._unmapped_hits = beams, unmapped_hits
        self._reckoned_at_scan, self.scan_s = self.tracker.reckoned, time_s

    def _is_repeated(self, beams: Beams) -> bool:
        last = self._beams
        is_same = last is not None and last.scan.ranges.tobytes() == beams.scan.ranges.tobytes()
        return is_same and self._reckoned_at_scan != self.tracker.reckoned and len(beams.hits) > 0

    def _remember(self, time_s: float, beams: Beams, moved: BasePose) -> None:
        sds = self.tracker.step_error.sds(moved, min(abs(time_s - self.scan_s), 1.0))
        fits = self._odometry.on_scan(beams, moved, sds)
        has_jumped = self.tracker.started_s > self.scan_s or math.hypot(*moved[:2]) > CARRIED_M
        # A base that was put somewhere else makes a new start.
        if self.local_map is None or (has_jumped and not fits):
            self.local_map = LocalMap(self._body, self._odometry.pose, beams)
        self.local_map.on_scan(time_s, self._odometry.pose, beams)

    def _is_clear_on_map(self, points: Floats) -> Mask:
        assert self._map is not None
        return ~self._map.with_unknown.are_near(points, np.full(len(points), MAP_ERROR_M))
