"""What the driver makes of its senses. The Navigator and the node share these rules."""

import math
from dataclasses import replace

from ...grid.cost_rule import CostRule
from ...grid.grid_map import GridMap
from ...grid.keepout import Keepout
from ...grid.walls import Walls
from ..control.driver import Driver, Observation
from ..diff_drive import ORIGIN, BasePose
from .senses import Senses

DOUBT_M = 0.005
APPROACH_LASTS_S = 0.5


def guards_walls(grid: GridMap, rule: CostRule, keepout: Keepout | None, has_laser: bool) -> Walls:
    """With a laser, paths may cross unknown cells that it has seen, so there the scan decides."""
    zoned = grid if keepout is None else keepout.laid_on(grid, rule)
    return Walls.of(zoned, replace(rule, allow_unknown=rule.allow_unknown or has_laser))


def commanded_step(driver: Driver, senses: Senses, time_s: float) -> BasePose:
    """How the base should have moved from the last pose until this time."""
    lag_s = driver.limits.max_delay_s / 2
    return driver.log.pose_after(ORIGIN, senses.tracker.time_s - lag_s, time_s - lag_s)


def observation(senses: Senses, now_s: float, needs_scan: bool) -> Observation:
    scan_age_s = math.inf if senses.laser_fault else abs(now_s - senses.scan_s)
    hits, unmapped_hits = senses.hits()
    is_approached = now_s - senses.approached_s < APPROACH_LASTS_S
    return Observation(
        senses.tracker.pose,
        pose_age_s=abs(now_s - senses.tracker.time_s),
        scan_age_s=scan_age_s if needs_scan else 0.0,
        hits=hits,
        unmapped_hits=unmapped_hits,
        sight_m=senses.sight_m,
        sees_behind=senses.sees_behind,
        pose_doubt_m=DOUBT_M,
        noise_m=senses.noise_m,
        is_approached=is_approached,
        must_give_way=is_approached and senses.is_still_approached,
    )
