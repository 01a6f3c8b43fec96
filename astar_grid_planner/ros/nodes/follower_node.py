"""`path_follower`: move the simulated point robot along the Path. It never publishes cmd_vel."""

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from nav_msgs.msg import Path as PathMessage
from rclpy.node import Node
from std_msgs.msg import Header, String

from ...grid.costs import wall_mask
from ...grid.errors import InputError
from ...grid.grid_map import Floats
from ...grid.path import Path
from ...grid.polyline import corners_only
from ...grid.text import describe_place
from ...grid.walls import Walls
from ...motion.follower import TICK_S, TICKS_PER_S
from ...motion.point_robot import PointRobot
from ...planning.settings import Option
from ...viz.counters import journey_readout
from ..conversions import messages
from ..conversions.messages import LATCHED, nanoseconds_of
from ..conversions.parameters import WALL_SETTINGS, Parameters, Spec, model_specs
from ..rviz.layout import ROBOT_ROW, Layout
from ..rviz.search_markers import draw_robot, symbol_size_m
from ..rviz.sketch import Sketch, SketchPublisher
from ..topics.frames import TransformSender
from ..topics.map_input import MapInput

TICK_NS = 10**9 // TICKS_PER_S
MOST_TICKS_AT_ONCE = 100
MOST_TRAIL_CORNERS = 500
REAL_FRAMES = ("base_link", "base_footprint", "odom", "map", "")


class SimulatedFrame(Option):
    def checked(self, name: str, value: object, kind: type) -> str:
        if not isinstance(value, str) or value.rsplit("/")[-1] in REAL_FRAMES:
            raise InputError(f"{name} must not be {value!r}: a real robot may be using that frame")
        return value.lstrip("/")


SPECS = model_specs(WALL_SETTINGS) | {
    "robot_frame": Spec("point_robot", SimulatedFrame("The simulated robot's frame in TF")),
    "wait_for_search": Spec(False, Option("Set off only once the search has played in RViz")),
}


class FollowerNode(Node):
    def __init__(self) -> None:
        super().__init__("path_follower")
        self._config = Parameters(self, SPECS, lambda _: self._take_map())
        self._maps = MapInput(self, self._take_map)
        self._odometry = self.create_publisher(Odometry, "odom", 10)
        self._trail = self.create_publisher(PathMessage, "trail", LATCHED)
        self._state = self.create_publisher(String, "follower_state", LATCHED)
        self._markers = SketchPublisher(self, "robot_markers")
        self._transforms = TransformSender(self)
        self.create_subscription(PathMessage, "plan", self._take_path, LATCHED)
        self.create_subscription(PoseStamped, "start_pose", self._take_start, LATCHED)
        self.create_subscription(Header, "search_played", self._take_played, LATCHED)
        self._timer = self.create_timer(TICK_S, self._tick)

        self._robot: PointRobot | None = None
        self._walls: Walls | None = None
        self._route: Floats = np.empty((0, 2))
        self._route_frame = ""
        self._route_ns, self._played_ns = -1, -2
        self._ticked_ns = self.get_clock().now().nanoseconds
        self._said = ""
        self._say("idle")

    def _take_map(self) -> None:
        if (grid := self._maps.grid) is not None:
            self._walls = Walls(grid, wall_mask(grid, self._config.settings()))
            if self._robot is not None:
                self._robot.walls = self._walls

    def _take_start(self, message: PoseStamped) -> None:
        try:
            x, y, _ = messages.read_pose(message.pose, "its")
        except InputError as error:
            self.get_logger().error(f"Refused the start: {error}")
            return
        self._robot = PointRobot((x, y), self._walls)
        # The two topics race. A Path that was planned from this start may be here already.
        if self._route_ns > nanoseconds_of(message.header.stamp):
            self._robot.follow(self._route)
        else:
            self._route, self._route_ns = self._route[:0], -1

    def _take_path(self, message: PathMessage) -> None:
        try:
            self._route = messages.read_path(message)
            self._route_frame = messages.frame_of(message)
            if len(self._route) and self._maps.grid and self._frame_problem():
                raise InputError(self._frame_problem())
        except InputError as error:
            self.get_logger().error(f"Refused the Path, and stopped: {error}")
            self._route = self._route[:0]
        self._route_ns = nanoseconds_of(message.header.stamp)
        if self._robot is None and len(self._route):
            self._robot = PointRobot(tuple(self._route[0].tolist()), self._walls)
        if self._robot is not None:
            self._robot.follow(self._route)

    def _take_played(self, message: Header) -> None:
        self._played_ns = nanoseconds_of(message.stamp)

    def _frame_problem(self) -> str:
        if self._route_frame in ("", self._maps.frame):
            return ""
        return f"its frame is '{self._route_frame}', and the map's is '{self._maps.frame}'"

    def _may_move(self) -> bool:
        problem = "; ".join(self._config.problems.values()) or self._frame_problem()
        if self._walls is None:
            problem = f"waiting for a map on {self._maps.topic}"
        if problem:
            self.get_logger().warning(f"Not moving: {problem}", throttle_duration_sec=5.0)
        has_played = self._played_ns == self._route_ns or not self._config["wait_for_search"]
        return has_played and not problem

    def _tick(self) -> None:
        # Count ticks on the clock, so that a late timer or a jump in time loses no distance.
        now_ns, robot = self.get_clock().now().nanoseconds, self._robot
        due = (now_ns - self._ticked_ns + TICK_NS // 2) // TICK_NS
        if not 0 <= due <= MOST_TICKS_AT_ONCE:
            due, self._ticked_ns = 0, now_ns
        self._ticked_ns += due * TICK_NS
        if robot is None:
            self._say("idle" if self._route_ns < 0 else "no_path")
            return
        before_m = robot.travelled_m
        if robot.can_move and self._may_move():
            if robot.state == "ready" and self._said != "moving":
                robot.state = "moving"  # this is time 0, and the first tick ends 0.1 s from now
            else:
                for _ in range(due):
                    robot.tick()
        self._publish(robot, (robot.travelled_m - before_m) / (max(due, 1) * TICK_S))

    def _publish(self, robot: PointRobot, speed_m_s: float) -> None:
        head = messages.header(self._maps.frame, self._ticked_ns)
        pose, frame = (*robot.position, robot.heading_rad), self._config["robot_frame"]
        odometry, transform = messages.odometry_messages(pose, speed_m_s, 0.0, head, frame)
        if self.count_publishers(self._odometry.topic_name) > 1:
            taken = f"Keeping off {self._odometry.topic_name}, which another node publishes"
            self.get_logger().warning(taken, throttle_duration_sec=30.0)
        else:
            self._odometry.publish(odometry)
        self._transforms.send(transform)
        state = "idle" if self._route_ns < 0 else robot.state.replace("ready", "waiting")
        if state != self._said and state in ("arrived", "contact"):
            self.get_logger().info(
                f"{state.capitalize()} at {describe_place(robot.position)} "
                f"after {robot.travelled_m:.2f} m in {robot.motion_s:.1f} s."
            )
        self._say(state)
        trail = corners_only(np.array(robot.trail))[-MOST_TRAIL_CORNERS:]
        if len(robot.trail) > 20 * MOST_TRAIL_CORNERS:
            robot.trail = [(x, y) for x, y in trail.tolist()]
        self._trail.publish(messages.path_message(Path.through(trail), head))
        if self._maps.grid is not None and self._markers.is_watched:
            sketch = Sketch(self._maps.frame, Layout(self._maps.grid.bounds()))
            draw_robot(sketch, robot.position, 0.18 * symbol_size_m(sketch, self._maps.grid), trail)
            goal = tuple(self._route[-1].tolist()) if len(self._route) else None
            sketch.text("readout", "Robot", ROBOT_ROW, colour="settled", size=1.4)
            sketch.readout(
                "readout", journey_readout(robot, goal) | {"state": state}, ROBOT_ROW + 1.5
            )
            self._markers.publish(sketch)

    def _say(self, state: str) -> None:
        if state != self._said:
            self._said = state
            self._state.publish(String(data=state))
