"""`map_publisher`: publish a scene or a map file as a latched OccupancyGrid, with no Nav2."""

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node

from ...errors import InputError
from ...grid.cost_rule import with_unseen_unknown
from ...maps.catalog import read_map
from ..conversions.messages import LATCHED, grid_message
from ..conversions.parameters import RESOLUTION, Parameters, parameter

SPECS = {
    "map": parameter("u_wall", "A scene or a map file"),
    "resolution": RESOLUTION,
    "frame": parameter("map", "The map's frame"),
    "as_map_server": parameter(False, "Publish grey 205 as free where free_thresh makes it so"),
}


class MapPublisherNode(Node):
    def __init__(self) -> None:
        super().__init__("map_publisher")
        self._publisher = self.create_publisher(OccupancyGrid, "map", LATCHED)
        self._config = Parameters(self, SPECS, lambda _: self._publish())
        try:
            self._publish()
        except InputError as error:
            self.get_logger().error(f"{error}. Set the parameter map to go on.")

    def _publish(self) -> None:
        if self._config.problems:
            return
        grid = read_map(self._config["map"], self._config["resolution"] or None)
        for note in grid.notes:
            self.get_logger().warning(f"{grid.name}: {note}")
        cells = grid.data if self._config["as_map_server"] else with_unseen_unknown(grid)
        message = grid_message(grid, self._config["frame"], cells)
        message.header.stamp = message.info.map_load_time = self.get_clock().now().to_msg()
        self._publisher.publish(message)
