"""What the laser has shown round the base: free space and hits, placed by the base's own motion."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...grid.body import Body
from ...grid.grid_map import Floats, Mask
from ..diff_drive import BasePose, axes_of, into_frame, out_of_frame, step_between
from .beam_trust import BeamTrust
from .beams import BEARINGS, Beams, bearings_of
from .free_space import MOST_SCANS, FreeSpace
from .hit_memory import HitMemory

SKIN_M = 0.03
"""At a start, this much round the body is taken to be free."""
TURNING_M = 0.06
OUT_OF_VIEW_M = 0.2
"""Beyond the body's reach, the map stands in this far: all round, and where no beam points."""
LOOKED_WITHIN_M = 0.1


class Start(NamedTuple):
    pose: BasePose
    beams: Beams


class LocalMap:
    """Poses and points are in the frame of the laser odometry, which never jumps."""

    def __init__(self, body: Body) -> None:
        self.body, self.trust, self.hits = body, BeamTrust(), HitMemory()
        self._free = FreeSpace()
        self._start: Start | None = None
        self._looked_at: BasePose | None = None
        self._laser, self._yaw_rad = np.zeros(2), 0.0
        self.unproven_m = np.zeros(BEARINGS)
        """For each bearing of the last scan that is not trusted: how far it claims to see."""

    def on_scan(self, time_s: float, pose: BasePose, beams: Beams) -> None:
        self._start = self._start or Start(pose, beams)
        trust, fan = self.trust, beams.fan
        trust.on_scan(fan, time_s)
        if len(lost := self.hits.on_scan(time_s, pose, beams, self.body, trust)):
            self._free.withdraw(trust.doubt(fan, lost, time_s))
            self._looked_at = None
        self._add_free_space(pose, beams)

    def on_repeated_scan(self, pose: BasePose, beams: Beams) -> None:
        """A frozen laser would carry the obstacles along, so the old hits stay where they are."""
        self.hits.remember_newest()
        self._add_free_space(pose, beams)

    def _add_free_space(self, pose: BasePose, beams: Beams) -> None:
        trust = self.trust
        has_looked = self._looked_at and math.dist(pose[:2], self._looked_at[:2]) < LOOKED_WITHIN_M
        is_trusted = ~trust.is_blind if has_looked else trust.works
        self._free.add(pose, beams, is_trusted)
        self._laser, self._yaw_rad = out_of_frame(beams.origin, pose), pose[2]
        self.unproven_m = beams.fan.free_m * ~(is_trusted | beams.fan.has_return | trust.is_blind)

    def on_full_turn(self, began_s: float, pose: BasePose) -> None:
        """Working beams have now passed over all that is in range, so the rest is open space."""
        self.trust.on_full_turn(began_s)
        self.hits.forget_missed(not_seen_since_s=began_s)
        self._looked_at = pose

    def is_unproven(self, points: Floats) -> Mask:
        """Would the last scan show them to be free, if its beams were known to work?"""
        offsets = (points - self._laser) @ axes_of((0, 0, self._yaw_rad)).T
        is_claimed: Mask = np.hypot(*offsets.T) < self.unproven_m[bearings_of(offsets)]
        return is_claimed

    def is_unseen(self, points: Floats, is_clear_on_map: Callable[[Mask], Mask]) -> Mask:
        """`is_clear_on_map` picks from the points, and tells which of those are far from walls."""
        is_unseen = ~self._free.holds(points)
        if self._start is None or self._free.added > MOST_SCANS or not is_unseen.any():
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


class Sight(NamedTuple):
    """The local map, laid on the map so that the base's two poses agree."""

    local_map: LocalMap
    frame: BasePose
    """Where the local map's origin lies on the map."""
    is_clear_on_map: Callable[[Floats], Mask]

    def old_hits(self) -> Floats:
        return out_of_frame(self.local_map.hits.points, self.frame)

    def on_full_turn(self, began_s: float, pose: BasePose) -> None:
        self.local_map.on_full_turn(began_s, step_between(self.frame, pose))

    def is_unproven(self, points: Floats) -> Mask:
        return self.local_map.is_unproven(into_frame(points, self.frame))

    def is_unseen(self, points: Floats) -> Mask:
        local = into_frame(points, self.frame)
        return self.local_map.is_unseen(local, lambda some: self.is_clear_on_map(points[some]))
