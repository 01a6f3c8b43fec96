"""What the laser has shown round the base: free space and hits, placed by the base's own motion."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...geometry.poses import Floats
from ...grid.collision.body import Body
from ...grid.grid_map import Mask
from ..diff_drive import BasePose, are_apart, into_frame, out_of_frame
from .beam_trust import BeamTrust
from .beams import Beams, bearings_of
from .free_space import MOST_SCANS, FreeSpace
from .hit_memory import HitMemory

SKIN_M = 0.03
"""At a start, this much round the body is taken to be free."""
AHEAD_M, BEHIND_M = 0.3, 0.06
"""The body's own space reaches this far beyond its turning circle. It needs that to look round."""
FRESH_S = 60.0
"""Older scans count only for the body's own space at the place where it has rested."""
REST_S, REST_M, REST_RAD = 5.0, 0.05, 0.1


class LocalMap:
    """Poses and points are in the frame of the laser odometry, which never jumps."""

    def __init__(self, body: Body, pose: BasePose, beams: Beams) -> None:
        self.body, self.trust, self.hits = body, BeamTrust(), HitMemory()
        self._free, self.scan_s = FreeSpace(), -math.inf
        self._start, self._last = pose, (pose, beams)
        self._rested_at = self._still_at = pose
        self._still_since_s = self._rested_s = -math.inf
        """The second is when it last stood still for long enough for something to come near."""
        too_near_m = float(np.hypot(*beams.origin)) + beams.scan.range_min + SKIN_M
        self._ahead_m = max(body.reach_m + AHEAD_M, too_near_m)

    def on_scan(self, time_s: float, pose: BasePose, beams: Beams) -> None:
        self.trust.on_scan(beams, out_of_frame(beams.origin, pose), time_s)
        if len(lost := self.hits.on_scan(time_s, pose, beams, self.body, self.trust)):
            self._free.withdraw(self.trust.on_lost(beams.fan, lost, time_s))
        self._add_free_space(time_s, pose, beams)

    def on_repeated_scan(self, time_s: float, pose: BasePose, beams: Beams) -> None:
        """Take in a scan without its hits, since a frozen laser would carry obstacles along."""
        self.trust.on_scan(beams, out_of_frame(beams.origin, pose), time_s)
        self.hits.remember_newest()
        self._add_free_space(time_s, pose, beams)

    def on_full_turn(self, began_s: float) -> None:
        self.trust.on_full_turn(began_s)
        self._free.confirm(began_s, ~self.trust.is_blind)
        self.hits.forget_missed(not_seen_since_s=began_s)

    def is_unproven(self, points: Floats) -> Mask:
        """Do beams of the last scan point at them, that may or may not work?"""
        pose, beams = self._last
        offsets = into_frame(points, pose) - beams.origin
        bearings, ranges_m = bearings_of(offsets), np.hypot(*offsets.T)
        free_m, may_work = beams.fan.free_m[bearings], (beams.fan.in_view & ~self.trust.is_blind)
        is_claimed = may_work[bearings] & ((ranges_m < free_m) | (free_m == 0))
        return is_claimed & (ranges_m > self.trust.reach_m[bearings])

    def is_unwatched(self, points: Floats) -> Mask:
        """No beam points at them, and none has since the base last rested."""
        pose, beams = self._last
        is_out = ~beams.fan.in_view[bearings_of(into_frame(points, pose) - beams.origin)]
        is_out[is_out] = ~self._free.holds(points[is_out], self._rested_s)
        return is_out

    def is_seen(self, points: Floats) -> Mask:
        is_seen = self._free.holds(points, self.scan_s - FRESH_S)
        is_near = ~is_seen & self._is_own_space(into_frame(points, self._rested_at))
        is_seen[is_near] = self._free.holds(points[is_near])
        return is_seen

    def near_start(self, points: Floats) -> tuple[Mask, Mask]:
        """Which points were in the body's skin at the start, and for which the map may stand in."""
        near, is_recent = into_frame(points, self._start), self._free.added <= MOST_SCANS
        is_in_skin = self.body.beyond_m(near) < SKIN_M
        return is_in_skin & is_recent, self._is_own_space(near) & is_recent

    def _is_own_space(self, points: Floats) -> Mask:
        within_m = np.where(points[:, 0] > 0, self._ahead_m, self.body.reach_m + BEHIND_M)
        return np.hypot(*points.T) < within_m

    def _add_free_space(self, time_s: float, pose: BasePose, beams: Beams) -> None:
        if time_s - self._still_since_s > REST_S:
            self._rested_at, self._rested_s = self._still_at, time_s
        if are_apart(self._still_at, pose, REST_M, REST_RAD):
            self._still_at, self._still_since_s = pose, time_s
        self._free.add(time_s, pose, beams, self.trust.reach_m)
        self._last, self.scan_s = (pose, beams), time_s


class Sight(NamedTuple):
    """The local map, laid on the map so that the base's two poses agree."""

    local_map: LocalMap
    frame: BasePose
    """Where the local map's origin lies on the map."""
    is_clear_on_map: Callable[[Floats], Mask]

    def old_hits(self) -> Floats:
        return out_of_frame(self.local_map.hits.points, self.frame)

    def needs_look(self, points: Floats, is_reversing: bool) -> Mask:
        """Unseen where beams may be blind. A base that reverses also needs a view of its way."""
        local, local_map = into_frame(points, self.frame), self.local_map
        is_due = local_map.is_unproven(local)
        is_due[is_due] = ~local_map.is_seen(local[is_due])
        return is_due | local_map.is_unwatched(local) if is_reversing else is_due

    def is_unwatched(self, points: Floats) -> Mask:
        return self.local_map.is_unwatched(into_frame(points, self.frame))

    def is_seen(self, points: Floats) -> Mask:
        return self.local_map.is_seen(into_frame(points, self.frame))

    def map_stands_in(self, points: Floats) -> Mask:
        """Only round the start, and only where the map has no wall nearby."""
        is_in_skin, is_near = self.local_map.near_start(into_frame(points, self.frame))
        is_near[is_near] = self.is_clear_on_map(points[is_near])
        return is_in_skin | is_near
