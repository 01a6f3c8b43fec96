"""`path_follower`: move the simulated robot along the Path. It never publishes cmd_vel."""

from geometry_msgs.msg import Polygon, PoseStamped
from nav_msgs.msg import Odometry
from nav_msgs.msg import Path as PathMessage
from rclpy.node import Node
from std_msgs.msg import Header, String

from ...errors import InputError
from ...geometry.path import Path
from ...geometry.polyline import no_points
from ...grid.collision.walls import Walls
from ...maps.live.message_fields import frame_of, nanoseconds_of, read_pose, read_poses
from ...motion.teaching.follower import TICK_S
from ...motion.teaching.point_robot import PointRobot
from ...motion.teaching.timed_robot import TimedRobot
from ...options import Option
from ...spaces.view import robot_layers
from ...text import describe_place
from ...viz.counters import journey_readout
from ..conversions import messages
from ..conversions.messages import LATCHED
from ..conversions.names import WALL_SETTINGS
from ..conversions.parameters import Parameters, Spec, model_specs
from ..rviz.layer_markers import draw_layers
from ..rviz.layout import ROBOT_ROW, Layout
from ..rviz.sketch import Sketch, SketchPublisher
from ..topics.frames import TransformSender
from ..topics.map_input import MapInput
from ..topics.refusals import refusing

REAL_FRAMES = ("base_link", "base_footprint", "odom", "map", "")


class SimulatedFrame(Option):
    def checked(self, name: str, value: object, kind: type | None = None) -> str:
        if not isinstance(value, str) or value.rsplit("/")[-1] in REAL_FRAMES:
            raise InputError(f"{name} must not be {value!r}: a real robot may be using that frame")
        return value.lstrip("/")


SPECS = model_specs((*WALL_SETTINGS, "radius_m")) | {
    "robot_frame": Spec("point_robot", SimulatedFrame("The simulated robot's frame in TF")),
    "wait_for_search": Spec(False, Option("Set off only once the search has played in RViz")),
}


class FollowerNode(Node):
    def __init__(self) -> None:
        super().__init__("path_follower")
        self._config = Parameters(self, SPECS, lambda _: self._on_map())
        self._maps = MapInput(self, self._on_map)
        self._odometry = self.create_publisher(Odometry, "odom", 10)
        self._trail = self.create_publisher(PathMessage, "trail", LATCHED)
        self._state = self.create_publisher(String, "follower_state", LATCHED)
        self._markers = SketchPublisher(self, "robot_markers")
        self._transforms = TransformSender(self)
        self.create_subscription(Polygon, "planned_body", self._on_body, LATCHED)
        self.create_subscription(PathMessage, "plan", self._on_path, LATCHED)
        self.create_subscription(PoseStamped, "start_pose", self._on_start, LATCHED)
        self.create_subscription(Header, "search_played", self._on_played, LATCHED)
        self._timer = self.create_timer(TICK_S, self._tick)

        self._timed = TimedRobot(self.get_clock().now().nanoseconds, self._maps.topic)
        self._state.publish(String(data=self._timed.state))

    def _on_map(self) -> None:
        if (grid := self._maps.grid) is not None:
            walls = Walls.of(grid, self._config.settings(self._maps.model))
            self._timed.on_map(walls, self._maps.frame)

    def _on_start(self, message: PoseStamped) -> None:
        with refusing(self, "the start"):
            pose = read_pose(message.pose, "its")
            self._timed.on_start(pose, nanoseconds_of(message.header.stamp))

    def _on_body(self, message: Polygon) -> None:
        with refusing(self, "the body"):
            self._timed.on_body(messages.read_body(message))

    def _on_path(self, message: PathMessage) -> None:
        frame, planned_ns = frame_of(message), nanoseconds_of(message.header.stamp)
        try:
            self._timed.on_route(read_poses(message), frame, planned_ns)
        except InputError as error:
            self.get_logger().error(f"Refused the Path, and stopped: {error}")
            self._timed.on_route(no_points(), frame, planned_ns)

    def _on_played(self, message: Header) -> None:
        self._timed.on_played(nanoseconds_of(message.stamp))

    def _tick(self) -> None:
        timed, state_before = self._timed, self._timed.state
        problem = timed.advance(
            self.get_clock().now().nanoseconds,
            self._config["wait_for_search"],
            "; ".join(self._config.problems.values()),
        )
        if problem:
            self.get_logger().warning(f"Not moving: {problem}", throttle_duration_sec=5.0)
        if timed.robot is not None:
            self._publish(timed.robot)
        if timed.state != state_before:
            self._announce(timed.state, timed.robot)

    def _publish(self, robot: PointRobot) -> None:
        timed = self._timed
        head = messages.header(self._maps.frame, timed.ticked_ns)
        pose, frame = (*robot.position, robot.heading_rad), self._config["robot_frame"]
        odometry, transform = messages.odometry_messages(pose, timed.speed_m_s, 0.0, head, frame)
        if self.count_publishers(self._odometry.topic_name) > 1:
            taken = f"Keeping off {self._odometry.topic_name}, which another node publishes"
            self.get_logger().warning(taken, throttle_duration_sec=30.0)
        else:
            self._odometry.publish(odometry)
        self._transforms.send(transform)
        trail = timed.trail()
        self._trail.publish(messages.path_bytes(Path.through(trail), head, head))
        if self._maps.grid is not None and self._markers.is_watched:
            sketch = Sketch(self._maps.frame, Layout.of(self._maps.grid))
            grid, body = self._maps.grid, getattr(robot, "body", 0.0)
            draw_layers(sketch, robot_layers(grid, trail, pose, body), grid)
            goal = tuple(timed.route[-1].tolist()) if len(timed.route) else None
            sketch.text("readout", "Robot", ROBOT_ROW, colour="settled", size=1.4)
            state = {} if timed.state == "moving" else {"state": timed.state}
            figures = journey_readout(robot, goal, with_heading=bool(body))
            sketch.readout("readout", figures | state, ROBOT_ROW + 1.5)
            self._markers.publish(sketch)

    def _announce(self, state: str, robot: PointRobot | None) -> None:
        if robot is not None and state in ("arrived", "contact"):
            self.get_logger().info(
                f"{state.capitalize()} at {describe_place(robot.position)} "
                f"after {robot.travelled_m:.2f} m in {robot.motion_s:.1f} s."
            )
        self._state.publish(String(data=state))
