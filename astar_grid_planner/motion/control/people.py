"""How fast a base may go. What the map lacks may be a person, and so may what is out of range."""

import math

from ...grid.collision.body import Body
from ..diff_drive import BasePose, Limits, into_frame
from ..sensing.senses import Sensed
from .collision_monitor import STAND_OFF_M

WALKING_M_S = 1.0
SCAN_PERIOD_S = 0.2
"""Of the slowest usual laser. The base drives on for this long before it sees anything new."""


def top_speed_m_s(
    body: Body,
    pose: BasePose,
    direction: int,
    speed_m_s: float,
    sensed: Sensed,
    scan_age_s: float,
    limits: Limits,
) -> float:
    """`direction` is 1 for forwards, -1 for backwards, and 0 for a turn in place."""
    if sensed.range_m == math.inf:
        return math.inf
    hits = into_frame(sensed.unmapped_hits, pose)
    gaps_m = body.beyond_m(hits[direction * hits[:, 0] >= 0])
    gap_m = float(gaps_m.min(initial=sensed.range_m - body.reach_m))
    unseen_m = (WALKING_M_S + speed_m_s) * max(scan_age_s, SCAN_PERIOD_S)
    to_stop_m_s = limits.speed_to_stop_in(gap_m - unseen_m, WALKING_M_S)
    if sensed.is_approached:
        return to_stop_m_s
    # It is more likely a box, and must be passed.
    return max(to_stop_m_s, limits.speed_to_stop_in(min(gap_m / 2, STAND_OFF_M)))
