"""Turn in place to see what the laser has not shown yet, and then turn back."""

import math

from ...geometry.polyline import wrap_angle
from ...geometry.poses import Floats
from ..diff_drive import STOP, BasePose, Command, Limits, into_frame, out_of_frame
from ..sensing.local_map import LocalMap, Sight
from .collision_monitor import CollisionMonitor
from .steering import reachable, slowest_on_arc, turn_by

LOOK_RAD_S = 0.7
"""In a quicker turn, a thin post would pass too many beams between two scans."""
LEAST_LOOK_RAD = 0.3
FULL_TURN_RAD = math.tau + 0.1
BACK_WITHIN_RAD = 0.04


class Look:
    """It turns one way until it has seen enough. If the body has no room, it tries the other."""

    activity = "it turns to look at space that the laser has not seen"
    needs_new_path = False

    def __init__(self, unseen: Floats, pose: BasePose, sight: Sight) -> None:
        self._unseen, self._began_s = into_frame(unseen, sight.frame), sight.local_map.scan_s
        trust = sight.local_map.trust
        towards_return = math.copysign(1, trust.nearest_return_rad)
        self._way = _side_of(unseen, pose) if trust.is_proven_ahead else towards_return
        self._yaw_rad = self._heading(pose, sight)
        self._turned_rad = self._least_rad = self._most_rad = 0.0
        self._ways_left, self._is_second_turn = 2, False
        self.has_seen = False
        """It has seen what it looked for."""

    def command(
        self, monitor: CollisionMonitor, likely: BasePose, last: Command, limits: Limits
    ) -> Command | None:
        """None once it has ended. `likely` is where the base will be when the command acts."""
        if (sight := monitor.sight) is None:
            return None
        self._note_turn(monitor, sight)
        rate = max(LOOK_RAD_S, limits.min_turn_rad_s) * self._way
        if self._ways_left == 0:
            back_rad = -self._turned_rad - wrap_angle(likely[2] - monitor.pose[2])
            if abs(back_rad) < max(BACK_WITHIN_RAD, limits.least_turn_rad):
                return None
            rate = turn_by(back_rad, limits).turn_rad_s
        wanted = reachable(Command(0.0, rate), last, limits)
        safe = monitor.first_safe(wanted, slowest_on_arc(wanted, last, limits))
        if isinstance(safe, Command):
            return safe
        if last != STOP:
            return STOP
        if self._ways_left == 0:
            return None
        self._way, self._ways_left = -self._way, self._ways_left - 1
        return STOP

    def _note_turn(self, monitor: CollisionMonitor, sight: Sight) -> None:
        yaw_rad = self._heading(monitor.pose, sight)
        self._turned_rad += wrap_angle(yaw_rad - self._yaw_rad)
        self._yaw_rad = yaw_rad
        self._least_rad = min(self._least_rad, self._turned_rad)
        self._most_rad = max(self._most_rad, self._turned_rad)
        looked_rad = self._most_rad - self._least_rad
        if self._ways_left == 0 or looked_rad < LEAST_LOOK_RAD:
            return
        if looked_rad > FULL_TURN_RAD:
            self._end_full_turn(sight.local_map)
            return
        if not sight.local_map.trust.is_proven_ahead:
            return
        unseen = monitor.unwatched_of(out_of_frame(self._unseen, sight.frame))
        if len(unseen) == 0:
            self._ways_left, self.has_seen = 0, True
        elif self._ways_left == 2 and self._way != _side_of(unseen, monitor.pose):
            self._way, self._ways_left = -self._way, 1

    def _end_full_turn(self, local_map: LocalMap) -> None:
        local_map.on_full_turn(self._began_s)
        self._turned_rad = self._least_rad = self._most_rad = wrap_angle(self._turned_rad)
        # Someone who left during the turn makes working beams look blind, so it turns once more.
        if local_map.trust.fault and not self._is_second_turn:
            local_map.trust.forget_blindness()
            self._is_second_turn, self._began_s = True, local_map.scan_s
        else:
            self._ways_left = 0

    @staticmethod
    def _heading(pose: BasePose, sight: Sight) -> float:
        """By the laser odometry, which does not jump."""
        return pose[2] - sight.frame[2]


def _side_of(points: Floats, pose: BasePose) -> float:
    """1 for left, and -1 for right."""
    return math.copysign(1, into_frame(points, pose)[:, 1].sum())
