"""Send the planner what the driver has seen, where it is, and when it needs another path."""

from geometry_msgs.msg import PoseStamped
from rclpy.node import Node
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String

from ...motion.controller import Controller
from ...planning.layered_map import Seen
from ..conversions.messages import LATCHED, header, pose_message
from ..conversions.seen_cloud import seen_message


class PlannerFeed:
    def __init__(self, node: Node) -> None:
        self._layer = node.create_publisher(PointCloud2, "obstacle_layer", LATCHED)
        self._pose = node.create_publisher(PoseStamped, "corrected_pose", 1)
        self._requests = node.create_publisher(String, "replan", 10)
        self._sent: Seen | None = None

    def send(self, controller: Controller, frame: str) -> None:
        if (pose := controller.pose) is not None:
            self._pose.publish(pose_message(pose, frame, round(1e9 * controller.pose_time_s)))
        if controller.seen is not self._sent:
            self._sent = controller.seen
            self._layer.publish(seen_message(self._sent, header(frame)))
        for change in controller.pop_changes():
            self._requests.publish(String(data=change.value))
