"""Tell the beams that look into open space from those that are blind. Both report no return."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ...geometry.polyline import wrap_angles
from ...geometry.poses import Floats
from ...grid.grid_map import Mask
from .beams import BEARING_RAD, BEARINGS, Beams, Fan

FEW_RAD = math.radians(3.5)
"""A gap of this width counts as working. At 0.3 m from the laser it hides less than 2 cm."""
AHEAD_RAD = math.radians(15)
SAMPLING_RAD = math.radians(16)
"""In a turn, a thin post may pass this many working beams between two scans."""
MOST_TRUSTED_M = 15.0
PROOF_LASTS_S = 60.0
FRESH_SHARE_OF_RANGE = 0.8
SURE_SHARE_OF_RANGE = 0.9
ANGLES_RAD = wrap_angles((np.arange(BEARINGS) + 0.5) * BEARING_RAD)
IS_AHEAD = np.abs(ANGLES_RAD) < AHEAD_RAD


class BeamTrust:
    """A return proves that a bearing works, until it misses something that is there.

    It may fail at any time after that. So with no return it is believed only for what was in
    range at the place of the proof, and only for a minute.
    """

    def __init__(self) -> None:
        self.returned_s = np.full(BEARINGS, -math.inf)
        self.reach_m = np.zeros(BEARINGS)
        """How far each bearing is believed when it has no return."""
        self.is_blind: Mask = np.zeros(BEARINGS, np.bool_)
        self._doubted_s, self._saw_near_s = np.full((2, BEARINGS), -math.inf)
        self._proved_at = np.full((BEARINGS, 2), math.inf)
        self._in_view = self._has_return = self.is_blind
        self._place, self._range_m, self._time_s = np.zeros(2), 0.0, 0.0
        self._turned_s = -math.inf

    def on_scan(self, beams: Beams, place: Floats, time_s: float) -> None:
        """`place` is where the laser is."""
        fan, self._place, self._time_s = beams.fan, place, time_s
        self._range_m = min(beams.scan.range_max, MOST_TRUSTED_M)
        self._in_view, self._has_return = fan.in_view, fan.has_return
        self.returned_s[fan.has_return], self._proved_at[fan.has_return] = time_s, place
        # What lies at the end of the range may be out of it from another side of the turn.
        near_m = SURE_SHARE_OF_RANGE * self._range_m - 2 * np.hypot(*beams.origin)
        self._saw_near_s[fan.has_return & (fan.free_m < near_m)] = time_s
        self._doubt(fan.in_view & (fan.free_m == 0), time_s)
        moved_m = np.hypot(*(self._proved_at - place).T)
        moved_m[time_s - np.maximum(self.returned_s, self._turned_s) > PROOF_LASTS_S] = math.inf
        self.reach_m = _without_gaps((self._range_m - moved_m).clip(0), FEW_RAD)
        self.is_blind = self.is_blind & (self.reach_m == 0)

    def on_lost(self, fan: Fan, bearings: NDArray[np.intp], time_s: float) -> Mask:
        """Something has vanished in these bearings. Gives all of their open sectors."""
        sectors = ndimage.label(fan.is_open)[0]
        if sectors[0] and sectors[-1]:
            sectors[sectors == sectors[-1]] = sectors[0]
        is_doubted: Mask = fan.is_open & np.isin(sectors, sectors[bearings])
        self._doubt(is_doubted, time_s)
        return is_doubted

    def on_full_turn(self, began_s: float) -> None:
        """Find the blind bearings: all had the same view, and these alone saw nothing.

        Working beams have passed over all that is in range, so the rest of it is open space.
        """
        has_seen, saw_near = (
            _without_gaps(np.where(times_s >= began_s, 1.0, 0.0), SAMPLING_RAD) > 0
            for times_s in (self.returned_s, self._saw_near_s)
        )
        others = np.count_nonzero(saw_near) >= np.count_nonzero(self._in_view) / 4
        self.is_blind = self._in_view & ~has_seen & others
        self._doubted_s[:] = self.returned_s[~has_seen] = -math.inf
        self._turned_s = self._time_s
        self._proved_at[:] = np.where(self.is_blind[:, None], math.inf, self._place)

    def forget_blindness(self) -> None:
        self.is_blind = np.zeros(BEARINGS, np.bool_)

    @property
    def is_proven_ahead(self) -> bool:
        reach_m = self.reach_m[IS_AHEAD & self._in_view]
        return bool((reach_m > FRESH_SHARE_OF_RANGE * self._range_m).all())

    @property
    def is_doubted_ahead(self) -> bool:
        return _is_most_ahead(self._doubted_s > self.returned_s)

    @property
    def fault(self) -> str:
        """What is wrong, or "". Someone could step into a blind sector ahead without being seen."""
        if not _is_most_ahead(self.is_blind):
            return ""
        width_deg = math.degrees(np.count_nonzero(self.is_blind) * BEARING_RAD)
        return f"the laser is blind ahead: {width_deg:.0f} degrees of it saw nothing in a full turn"

    @property
    def nearest_return_rad(self) -> float:
        """The bearing of the return that is most nearly ahead, or 0 if there is none."""
        return float(min(ANGLES_RAD[self._has_return], key=abs, default=0.0))

    def _doubt(self, bearings: Mask, time_s: float) -> None:
        self._doubted_s[bearings], self._proved_at[bearings] = time_s, math.inf
        self.reach_m[bearings] = 0


def _is_most_ahead(bearings: Mask) -> bool:
    return bool(np.count_nonzero(bearings[IS_AHEAD]) >= np.count_nonzero(IS_AHEAD) / 2)


def _without_gaps(values: Floats, widest_rad: float) -> Floats:
    """Each narrow dip is filled up to its neighbours."""
    size = round(widest_rad / BEARING_RAD) // 2 * 2 + 1
    grown = ndimage.maximum_filter1d(values, size, mode="wrap")
    return ndimage.minimum_filter1d(grown, size, mode="wrap")
