"""The map that `astar_planner` plans on, and where it hears what the laser has seen."""

from collections.abc import Callable
from contextlib import suppress

from geometry_msgs.msg import PoseStamped
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String

from ...errors import InputError
from ...grid.collision.body import DiscBody
from ...maps.live.message_fields import nanoseconds_of, read_pose
from ...motion.sensing.beams import Beams
from ...motion.sensing.obstacle_layer import ObstacleLayer
from ...motion.sensing.senses import Senses
from ...planning.layered_map import NOTHING_SEEN, LayeredMap, Seen
from ...planning.replanning import Change, Replanner, TimedPose, corrected_or
from ...spaces.settings import Settings
from ..conversions.messages import LATCHED
from ..conversions.parameters import Parameters
from ..conversions.seen_cloud import read_seen
from ..topics.clock import seconds_now
from ..topics.locator import Locator
from ..topics.refusals import refusing
from ..topics.scan_input import PlacedScan, ScanInput


class PlannerMap:
    """The map with its keepout zones, for a planner with no laser."""

    def __init__(
        self,
        locator: Locator,
        parameters: Parameters,
        on_change: Callable[[Change], None],
        replanner: Replanner,
    ) -> None:
        self._locator, self._config = locator, parameters
        self._on_change, self._replanner = on_change, replanner
        self._keepout, self._seen = parameters.read_keepout(), NOTHING_SEEN
        self.layers: LayeredMap | None = None
        self._listen()

    def robot(self) -> TimedPose:
        """Where the robot is. Raises InputError if there is no pose."""
        pose, at_ns = self._locator.pose()
        return TimedPose(pose, at_ns / 1e9)

    def rebuild(self) -> None:
        """Read the map again, after it or the settings have changed."""
        if (grid := self._locator.maps.grid) is None:
            self.layers = None
        else:
            self.layers = LayeredMap(grid, self._rule(), self._keepout, self._seen)

    def on_goal(self) -> None:
        pass

    def forget(self) -> None:
        """Drop what the laser has seen, since the time has jumped back."""
        self._seen = NOTHING_SEEN
        with suppress(InputError):  # settings that do not go together; each query will say so
            self.rebuild()

    def _listen(self) -> None:
        """Subscribe to what tells of the laser."""

    def _rule(self) -> Settings:
        return self._config.settings(self._locator.maps.model, without=["algorithm"])

    def _set_seen(self, seen: Seen) -> bool:
        """Lay this over the map. True if it has new marks."""
        self._seen, before = seen, self.layers
        if before is None or seen is before.seen:
            return False
        self.layers = before.with_seen(seen)
        return self.layers.has_more_marks_than(before)


class MapFromDriver(PlannerMap):
    """For a base. Its driver reads the scans, and sends the marks and the corrected pose."""

    def _listen(self) -> None:
        self._corrected: TimedPose | None = None
        node = self._locator.node
        node.create_subscription(PointCloud2, "obstacle_layer", self._on_layer, LATCHED)
        node.create_subscription(
            PoseStamped, "corrected_pose", self._on_pose, qos_profile_sensor_data
        )
        node.create_subscription(String, "replan", self._on_request, 10)

    def robot(self) -> TimedPose:
        return corrected_or(self._corrected, super().robot())

    def _on_pose(self, message: PoseStamped) -> None:
        with suppress(InputError):
            time_s = nanoseconds_of(message.header.stamp) / 1e9
            self._corrected = TimedPose(read_pose(message.pose, "its"), time_s)

    def _on_layer(self, message: PointCloud2) -> None:
        with refusing(self._locator.node, "the obstacle layer"):
            # The request for a new path may have come before the layer that allows one.
            if self._set_seen(read_seen(message)) or self._replanner.lacks_route:
                self._on_change(Change.MAP)

    def _on_request(self, message: String) -> None:
        if message.data in (Change.BLOCKED.value, Change.CLEARED.value):
            self._on_change(Change(message.data))


class MapWithScans(PlannerMap):
    """For a planner that has a laser and no driver."""

    def _listen(self) -> None:
        self._sensing: tuple[DiscBody, Senses, ObstacleLayer] | None = None
        ScanInput(self._locator, self._on_scan)

    def rebuild(self) -> None:
        if (grid := self._locator.maps.grid) is not None:
            rule = self._rule()
            body = DiscBody(self._config["body_radius_m"] or rule.radius_m)
            if self._sensing is None or self._sensing[0].reach_m != body.reach_m:
                self._sensing = body, Senses(body), ObstacleLayer(body, grid, rule, is_slam=False)
            _, senses, layer = self._sensing
            senses.set_map(grid, rule)
            layer.set_map(grid, rule, is_slam=False)
            self._seen = layer.seen
        super().rebuild()

    def on_goal(self) -> None:
        if self._sensing is not None:
            self._sensing[2].on_goal(seconds_now(self._locator.node))
            self._set_seen(self._sensing[2].seen)

    def forget(self) -> None:
        self._sensing = None
        super().forget()

    def _on_scan(self, placed: PlacedScan) -> None:
        if self._sensing is None:
            return
        body, senses, layer = self._sensing
        senses.tracker.on_pose(*placed.reading)
        if view := senses.on_scan(placed.time_s, Beams(placed.scan, body, placed.axes)):
            change = layer.on_view(view, placed.time_s, self._replanner.lacks_route)
            if self._set_seen(layer.seen) or change:
                self._on_change(change or Change.MAP)
