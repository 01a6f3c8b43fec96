"""What the laser sees, in the map's frame."""

from collections.abc import Callable

from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan

from ...grid.errors import InputError
from ...motion.laser import Scan
from ...motion.raw_scan import cleaned_ranges, placed_scan
from ..conversions.messages import frame_of, nanoseconds_of
from .locator import Locator

RETRY_S = 0.03
MOST_WAITING = 10


class ScanInput:
    """`on_scan(scan, time in nanoseconds)` runs for each scan that can be placed on the map."""

    def __init__(self, locator: Locator, on_scan: Callable[[Scan, int], None]) -> None:
        self._locator, self._on_scan = locator, on_scan
        self._waiting: list[LaserScan] = []
        self._problem = ""
        locator.node.create_subscription(LaserScan, "scan", self._take, qos_profile_sensor_data)
        locator.node.create_timer(RETRY_S, self._place_waiting)

    def _take(self, message: LaserScan) -> None:
        if len(self._waiting) >= MOST_WAITING:
            logger = self._locator.node.get_logger()
            logger.warning(f"Cannot use the scan: {self._problem}", throttle_duration_sec=5.0)
        self._waiting = [*self._waiting, message][-MOST_WAITING:]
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
        ranges_m = cleaned_ranges(message.ranges, message.range_min, message.range_max)
        laser = self._locator.sensor_pose(frame_of(message), nanoseconds_of(message.header.stamp))
        turn = laser.orientation
        return placed_scan(
            (laser.position.x, laser.position.y),
            (turn.x, turn.y, turn.z, turn.w),
            message.angle_min,
            message.angle_increment,
            ranges_m,
            message.range_max,
        )
