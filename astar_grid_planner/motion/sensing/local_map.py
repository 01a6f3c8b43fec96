"""What the laser has shown round the base: free space and hits, placed by the base's own motion."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...grid.body import Body
from ...grid.grid_map import Floats, Mask
from ..diff_drive import BasePose, into_frame, out_of_frame
from .beam_trust import BeamTrust
from .beams import Beams, bearings_of
from .free_space import MOST_SCANS, FreeSpace
from .hit_memory import HitMemory

SKIN_M = 0.03
"""At a start, this much round the body is taken to be free."""
TURNING_M = 0.06
OUT_OF_VIEW_M = 0.2
"""Beyond the body's reach, the map stands in this far: all round, and where no beam points."""


class PlacedBeams(NamedTuple):
    pose: BasePose
    beams: Beams


class LocalMap:
    """Poses and points are in the frame of the laser odometry, which never jumps."""

    def __init__(self, body: Body, pose: BasePose, beams: Beams) -> None:
        self.body, self.trust, self.hits = body, BeamTrust(), HitMemory()
        self._free = FreeSpace()
        self._start = self._last = PlacedBeams(pose, beams)

    def on_scan(self, time_s: float, pose: BasePose, beams: Beams) -> None:
        self.trust.on_scan(beams, out_of_frame(beams.origin, pose), time_s)
        if len(lost := self.hits.on_scan(time_s, pose, beams, self.body, self.trust)):
            self._free.withdraw(self.trust.on_lost(beams.fan, lost, time_s))
        self._add_free_space(pose, beams)

    def on_repeated_scan(self, time_s: float, pose: BasePose, beams: Beams) -> None:
        """A frozen laser would carry the obstacles along, so the old hits stay where they are."""
        self.trust.on_scan(beams, out_of_frame(beams.origin, pose), time_s)
        self.hits.remember_newest()
        self._add_free_space(pose, beams)

    def on_full_turn(self, began_s: float) -> None:
        self.trust.on_full_turn(began_s)
        self.hits.forget_missed(not_seen_since_s=began_s)

    def is_unproven(self, points: Floats) -> Mask:
        """Would the last scan show them to be free, if its beams were known to work?"""
        pose, beams = self._last
        offsets = into_frame(points, pose) - beams.origin
        bearings, ranges_m = bearings_of(offsets), np.hypot(*offsets.T)
        is_claimed = (ranges_m < beams.fan.free_m[bearings]) & ~self.trust.is_blind[bearings]
        is_unproven: Mask = is_claimed & (ranges_m > self.trust.reach_m[bearings])
        return is_unproven

    def is_unseen(self, points: Floats, is_clear_on_map: Callable[[Mask], Mask]) -> Mask:
        """`is_clear_on_map` picks from the points, and tells which of those are far from walls."""
        is_unseen = ~self._free.holds(points)
        if self._free.added > MOST_SCANS or not is_unseen.any():
            return is_unseen
        near, beams = into_frame(points, self._start.pose), self._start.beams
        offsets, beyond_m = near - beams.origin, np.hypot(*near.T) - self.body.reach_m
        is_out_of_reach = (
            (beyond_m < TURNING_M)
            | ((beyond_m < OUT_OF_VIEW_M) & ~beams.fan.in_view[bearings_of(offsets)])
            | (np.hypot(*offsets.T) < beams.scan.range_min + SKIN_M)
        )
        is_unseen &= self.body.beyond_m(near) > SKIN_M
        is_out_of_reach &= is_unseen
        is_unseen[is_out_of_reach] = ~is_clear_on_map(is_out_of_reach)
        return is_unseen

    def _add_free_space(self, pose: BasePose, beams: Beams) -> None:
        self._free.add(pose, beams, self.trust.reach_m)
        self._last = PlacedBeams(pose, beams)


class Sight(NamedTuple):
    """The local map, laid on the map so that the base's two poses agree."""

    local_map: LocalMap
    frame: BasePose
    """Where the local map's origin lies on the map."""
    is_clear_on_map: Callable[[Floats], Mask]

    def old_hits(self) -> Floats:
        return out_of_frame(self.local_map.hits.points, self.frame)

    def is_unproven(self, points: Floats) -> Mask:
        return self.local_map.is_unproven(into_frame(points, self.frame))

    def is_unseen(self, points: Floats) -> Mask:
        local = into_frame(points, self.frame)
        return self.local_map.is_unseen(local, lambda some: self.is_clear_on_map(points[some]))
