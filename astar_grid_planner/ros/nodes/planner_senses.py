"""What the laser and the driver tell `astar_planner`, and the map that comes of it."""

from collections.abc import Callable
from contextlib import suppress

from std_msgs.msg import String

from ...grid.errors import InputError
from ...grid.grid_map import GridMap
from ...motion.control.driver import DriveState
from ...motion.links.commanding import Pulse
from ...motion.sensing.beams import Beams
from ...motion.sensing.obstacle_layer import Surroundings
from ...motion.sensing.senses import Senses
from ...planning.replanning import Change, Replanner, TimedPose
from ..conversions.parameters import Parameters
from ..topics.clock import seconds_now
from ..topics.locator import Locator
from ..topics.scan_input import PlacedScan, ScanInput


class PlannerSenses:
    def __init__(
        self,
        locator: Locator,
        parameters: Parameters,
        replanner: Replanner,
        on_change: Callable[[Change], None],
    ) -> None:
        self._locator, self._config = locator, parameters
        self._replanner, self._on_change = replanner, on_change
        self._keepout = parameters.read_keepout()
        self._senses, self._radius_m = Senses(), 0.0
        self._surroundings: Surroundings | None = None
        if parameters["use_scan"]:
            ScanInput(locator, self._take_scan)
        if replanner.drives_base:
            locator.node.create_subscription(
                String, "driver_heartbeat", self._take_drivers_word, 10
            )

    @property
    def grid(self) -> GridMap | None:
        """The map, with its keepout zones and what scans have shown. May raise InputError."""
        return None if self._surroundings is None else self._surroundings.grid

    @property
    def unmarked(self) -> GridMap | None:
        return None if self._surroundings is None else self._surroundings.unmarked

    def robot(self) -> TimedPose:
        """Raises InputError if there is no pose."""
        if not (self._replanner.drives_base and self._config["use_scan"]):
            pose, at_ns = self._locator.pose()
            return TimedPose(pose, at_ns / 1e9)
        reading = self._locator.reading()
        self._senses.tracker.take_pose(*reading)
        return TimedPose(self._senses.tracker.pose or reading.pose, reading.time_s)

    def take_map(self) -> None:
        """Also for new settings, which decide how the map is read."""
        maps = self._locator.maps
        if maps.grid is not None:
            rule = self._config.settings(maps.model, without=["algorithm"])
            self._radius_m = self._config["body_radius_m"] or rule.radius_m
            self._senses.take_map(maps.grid, rule)
            if self._surroundings is None:
                self._surroundings = Surroundings(maps.grid, rule, self._radius_m, self._keepout)
            else:
                self._surroundings.take_map(maps.grid, rule, self._radius_m)

    def take_goal(self) -> None:
        if self._surroundings is not None:
            self._surroundings.take_goal(seconds_now(self._locator.node))

    def forget(self) -> None:
        self._senses, self._surroundings = Senses(), None
        with suppress(InputError):  # settings that do not go together; each query will say so
            self.take_map()

    def _take_scan(self, placed: PlacedScan) -> None:
        self._senses.tracker.take_pose(*placed.reading)
        view = self._senses.take_scan(
            placed.time_s, Beams(placed.scan, self._radius_m, placed.axes)
        )
        if view is not None and self._surroundings is not None:
            lacks_route = self._replanner.lacks_route
            if change := self._surroundings.take_view(view, placed.time_s, lacks_route):
                self._on_change(change)

    def _take_drivers_word(self, message: String) -> None:
        if self._surroundings is not None:
            is_blocked = Pulse.read(message.data).state == DriveState.OBSTACLE
            now_s = seconds_now(self._locator.node)
            if change := self._surroundings.take_drivers_word(is_blocked, now_s):
                self._on_change(change)
