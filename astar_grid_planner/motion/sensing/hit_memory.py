"""Hits that the laser no longer shows, although what it hit may still be there."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from ...geometry.polyline import no_points
from ...grid.collision.body import Body
from ..diff_drive import BasePose, into_frame, out_of_frame
from .beam_trust import MOST_TRUSTED_M, BeamTrust
from .beams import Beams, bearings_of

NEAR_M = 4.0
"""Within this distance, hits are kept close together, and a single one that vanishes counts."""
SPACINGS_M = 0.015, 0.1
SAME_SURFACE_M = 0.03
UNDER_BODY_M = 0.03
MISSED_S = 1.0
"""A thin leg slips between the beams now and then, so one miss means nothing."""
STEP_M = 0.4
STEP_RAD = 0.05
"""A missed hit with a newer one this near was on something that has moved."""
MANY = 5
SURE_SHARE_OF_RANGE = 0.85


class HitMemory:
    """Keeps a hit until a beam has a return at or beyond it. No return is weaker evidence."""

    def __init__(self) -> None:
        self.points = no_points()
        self._seen_s, self._missed_s = np.empty(0), np.empty(0)
        self._newest = no_points()
        self._newest_s = -math.inf

    def on_scan(
        self, time_s: float, pose: BasePose, beams: Beams, body: Body, trust: BeamTrust
    ) -> NDArray[np.intp]:
        """Gives the bearings in which something has vanished without a trace."""
        self.remember_newest()
        points, seen_s, missed_s = self.points, self._seen_s, self._missed_s
        is_kept = beams.is_measured[beams.is_hit] & (beams.ranges_m < MOST_TRUSTED_M)
        self._newest, self._newest_s = out_of_frame(beams.hits[is_kept], pose), time_s

        fan, near = beams.fan, into_frame(points, pose)
        bearings, ranges_m = bearings_of(near - beams.origin), np.hypot(*(near - beams.origin).T)
        is_reached = fan.free_m[bearings] > ranges_m - SAME_SURFACE_M - beams.noise_m
        range_m = min(beams.scan.range_max, MOST_TRUSTED_M)
        is_gone = (is_reached & fan.has_return[bearings]) | (ranges_m > max(range_m, NEAR_M))
        is_gone |= body.beyond_m(near) < -UNDER_BODY_M
        is_missed = fan.is_open[bearings] & (ranges_m > beams.scan.range_min + SAME_SURFACE_M)
        # A beam that has had a return since the first miss is not blind.
        is_gone |= is_missed & (trust.returned_s[bearings] > missed_s)
        missed_s[is_missed] = np.minimum(missed_s[is_missed], time_s)
        due = np.flatnonzero(is_missed & ~is_gone & (time_s - missed_s > MISSED_S))
        due = due[trust.reach_m[bearings[due]] > 0]
        if len(due):
            newer = np.vstack((self._newest, points[seen_s > seen_s[due].max()]))
            is_gone[due] = KDTree(newer).query(points[due])[0] < STEP_M + STEP_RAD * ranges_m[due]
        # Further off, thin or dark things come and go, so only something wide counts as lost.
        due = due[~is_gone[due] & (ranges_m[due] < SURE_SHARE_OF_RANGE * range_m)]
        due = due[(ranges_m[due] < NEAR_M) | (len(due) >= MANY)]

        kept = np.flatnonzero(~is_gone)
        cells = np.floor(points[kept] / np.where(ranges_m[kept] < NEAR_M, *SPACINGS_M)[:, None])
        kept = kept[np.sort(np.unique(cells[:, 0] + 1j * cells[:, 1], return_index=True)[1])]
        self.points, self._seen_s, self._missed_s = points[kept], seen_s[kept], missed_s[kept]
        return bearings[due]

    def remember_newest(self) -> None:
        """The hits of the last scan join `points` when they are no longer the present ones."""
        count = len(self._newest)
        self.points, self._newest = np.vstack((self._newest, self.points)), no_points()
        self._seen_s = np.append(np.full(count, self._newest_s), self._seen_s)
        self._missed_s = np.append(np.full(count, math.inf), self._missed_s)

    def forget_missed(self, not_seen_since_s: float) -> None:
        is_kept = (self._missed_s == math.inf) | (self._seen_s >= not_seen_since_s)
        self.points, self._seen_s = self.points[is_kept], self._seen_s[is_kept]
        self._missed_s = self._missed_s[is_kept]
