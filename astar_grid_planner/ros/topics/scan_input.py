"""Each scan, with where the robot and its laser were when it was taken."""

from collections.abc import Callable
from typing import NamedTuple

from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan

from ...errors import InputError
from ...geometry.poses import Floats
from ...maps.live.message_fields import frame_of, nanoseconds_of
from ...motion.diff_drive import axes_of, step_between
from ...motion.sensing.beams import axes_from_above
from ...motion.sensing.scan import Scan
from .locator import Locator, Reading

RETRY_S = 0.03
MOST_WAITING = 10


class PlacedScan(NamedTuple):
    time_s: float
    reading: Reading
    scan: Scan
    axes: Floats
    """The laser's, in the robot's frame."""


class ScanInput:
    """`on_scan` runs for each scan that can be placed on the map."""

    def __init__(self, locator: Locator, on_scan: Callable[[PlacedScan], None]) -> None:
        self._locator, self._on_scan = locator, on_scan
        self._waiting: list[LaserScan] = []
        self._problem, self._has_heard = "", False
        self._topic = locator.node.create_subscription(
            LaserScan, "scan", self._on_message, qos_profile_sensor_data
        ).topic_name
        locator.node.create_timer(RETRY_S, self._place_waiting)

    def why_none(self) -> str:
        """Why there is no recent scan."""
        if self._has_heard:
            return self._problem or f"no recent scan has come on {self._topic}"
        return (
            f"no scan has come on {self._topic}; start the laser, or give its scan_topic. "
            "Only a robot with no laser needs scan:=false"
        )

    def _on_message(self, message: LaserScan) -> None:
        self._has_heard = True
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
            self._problem = ""
            self._on_scan(scan)
            return

    def _placed(self, message: LaserScan) -> PlacedScan:
        at_ns = nanoseconds_of(message.header.stamp)
        laser = self._locator.sensor_pose(frame_of(message), at_ns)
        reading, turn = self._locator.reading(at_ns), laser.orientation
        axes = axes_from_above((turn.x, turn.y, turn.z, turn.w)) @ axes_of(reading.pose).T
        place = step_between(reading.pose, (laser.position.x, laser.position.y, 0.0))[:2]
        angles = message.angle_min, message.angle_increment
        limits = message.range_min, message.range_max
        return PlacedScan(at_ns / 1e9, reading, Scan(message.ranges, *angles, *limits, place), axes)
