"""What the laser sees, in the map's frame."""

import math
from collections.abc import Callable

import numpy as np
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan

from ...grid.errors import InputError, finite_number
from ...motion.laser import Scan
from ..conversions.messages import frame_of, nanoseconds_of
from .frames import planar_pose
from .locator import Locator

RETRY_S = 0.03
MAX_BEAMS = 100_000


class ScanInput:
    """`on_scan(scan, time in nanoseconds)` runs for each scan that can be placed on the map."""

    def __init__(self, locator: Locator, on_scan: Callable[[Scan, int], None]) -> None:
        self._locator, self._on_scan = locator, on_scan
        self._waiting: list[LaserScan] = []
        self._problem = ""
        locator.node.create_subscription(LaserScan, "scan", self._take, qos_profile_sensor_data)
        locator.node.create_timer(RETRY_S, self._place_waiting)

    def _take(self, message: LaserScan) -> None:
        if len(self._waiting) >= 10:
            logger = self._locator.node.get_logger()
            logger.warning(f"Cannot use the scan: {self._problem}", throttle_duration_sec=5.0)
        self._waiting = [*self._waiting[-9:], message]
        self._place_waiting()

    def _place_waiting(self) -> None:
        # A scan is placed where the laser was when it was taken, and that TF may come later.
        for index in reversed(range(len(self._waiting))):
            message = self._waiting[index]
            try:
                scan = self._placed(message)
            except InputError as error:
                self._problem = str(error)
                continue
            del self._waiting[: index + 1]
            self._on_scan(scan, nanoseconds_of(message.header.stamp))
            return

    def _placed(self, message: LaserScan) -> Scan:
        first_rad, step_rad, least_m = (
            finite_number(getattr(message, name), name)
            for name in ("angle_min", "angle_increment", "range_min")
        )
        if (
            abs(step_rad) < 1e-6
            or len(message.ranges) > MAX_BEAMS
            or not message.range_max > least_m
        ):
            raise InputError("its angle_increment, range limits or number of beams make no sense")
        ranges_m = np.array(message.ranges, dtype=np.float64)
        # REP 117: -inf is something too near to measure. Many drivers send 0 for no reading.
        too_near = ranges_m == -math.inf
        ranges_m[(ranges_m < least_m) | (ranges_m == 0)] = math.nan
        ranges_m[too_near] = least_m
        ranges_m[ranges_m >= message.range_max] = math.inf
        if np.isnan(ranges_m).all():
            raise InputError("it has no valid range")
        locator, sense = self._locator, 1
        if locator.odometry is not None and frame_of(message) == locator.odometry.child_frame_id:
            x, y, yaw = locator.pose()[0]
        else:
            at_ns = nanoseconds_of(message.header.stamp)
            transform = locator.frames.lookup(locator.maps.frame, frame_of(message), at_ns)
            x, y, yaw = planar_pose(transform)
            turn = transform.transform.rotation
            sense = -1 if math.hypot(turn.x, turn.y) ** 2 > 0.5 else 1  # mounted upside down
        return Scan((x, y), yaw + sense * first_rad, sense * step_rad, ranges_m, message.range_max)
