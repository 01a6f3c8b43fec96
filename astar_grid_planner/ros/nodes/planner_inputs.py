"""What `astar_planner` knows: its parameters, the map, the two ends and where the robot is."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from geometry_msgs.msg import Pose as PoseMessage
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from rclpy.node import Node

from ...errors import InputError
from ...geometry.poses import Pose
from ...grid.grid_map import GridMap
from ...homework.student.file_watch import WatchedSearch
from ...maps.live.message_fields import frame_of
from ...planning.methods import DIRECT, METHODS
from ...planning.replanning import Change, Replanner, Request, TimedPose, check_has_body
from ...planning.settings import OPTIONS
from ...spaces.settings import Settings
from ..conversions.names import FROM_PRESET
from ..conversions.parameters import (
    KEEPOUT,
    PRESET,
    SEARCH_FILE,
    Parameters,
    Spec,
    given_at_start,
    model_specs,
    parameter,
)
from ..topics.base_map_input import BaseMapInput
from ..topics.clock import seconds_now
from ..topics.locator import MAP_FILE, Locator, sensor_specs
from ..topics.map_input import MapInput
from .planner_map import MapFromDriver, MapWithScans, PlannerMap

SPECS = (
    model_specs()
    | {"algorithm": Spec(FROM_PRESET, replace(OPTIONS["algorithm"], choices=METHODS), str)}
    | sensor_specs(pose_from="odom", use_scan=False)
    | {
        "start": parameter("", "x y [yaw] in the map's frame; a click replaces it", Pose),
        "goal": parameter("", "x y [yaw] in the map's frame; a click replaces it", Pose),
        "keepout": KEEPOUT,
        "search": SEARCH_FILE,
        "map_file": MAP_FILE,
        "body_radius_m": parameter(
            0.0, "With use_scan: the radius without its margin; 0 for radius_m", limits=(0, 10)
        ),
        "choose_ends": parameter(False, "Pick a missing start or goal on the first map"),
        "playback_s": parameter(4.0, "The longest that a search takes to play", limits=(0, 600)),
        "wait_for_viewer": parameter(
            False, "Hold the first search until RViz is open", read_only=True
        ),
        "explain": parameter(False, "Show why the path was chosen"),
        "drives_base": parameter(False, "Plan for a base, from where it is", read_only=True),
        "costmap_topic": parameter(
            "", "A nav2_msgs/Costmap topic to plan on, in place of map", read_only=True
        ),
        "serve_actions": parameter(False, "Serve the actions under Nav2's names", read_only=True),
    }
)


class PoseUnknown(InputError):
    """A base has no recent pose to start from."""


class PlannerInputs:
    def __init__(self, node: Node, on_change: Callable[[Change], None]) -> None:
        self._node, self._on_change = node, on_change
        specs = SPECS
        if given_at_start(node).get("serve_actions") is True:  # so its client has a body
            specs = specs | {"preset": replace(PRESET, default="robot")}
        self.parameters = Parameters(node, specs, self._on_parameters)
        if self.parameters["drives_base"] and self.parameters["space"]:
            raise InputError("space cannot be used with drives_base: nothing checks its moves")
        self._own_search = self._open_search_file()
        self.maps = self._map_input()
        self.locator = Locator(node, self.parameters, self.maps)
        self.replanner = Replanner(self.parameters["drives_base"])
        kind = MapWithScans if self.parameters["use_scan"] else PlannerMap
        kind = MapFromDriver if self.parameters["drives_base"] else kind
        self.map = kind(self.locator, self.parameters, on_change, self.replanner)
        self.ends: dict[str, Pose | None] = {
            role: self.parameters[role] for role in ("start", "goal")
        }
        self._goal_refusal = ""
        self._start_given_s = 0.0
        self._as_given: dict[str, tuple[Pose | PoseMessage | None, str]] = {
            role: (pose, "") for role, pose in self.ends.items()
        }
        """Each end with its frame, which is the map's once there is a map."""
        # The private twins let RViz reach us without also reaching AMCL or Nav2's navigator.
        for prefix in ("", "~/"):
            node.create_subscription(PoseStamped, f"{prefix}goal_pose", self._on_goal, 10)
            if not self.parameters["drives_base"]:
                node.create_subscription(
                    PoseWithCovarianceStamped, f"{prefix}initialpose", self._on_start, 10
                )

    @property
    def is_direct(self) -> bool:
        return bool(self.parameters["algorithm"] == DIRECT)

    def grid(self) -> GridMap:
        if self.map.layers is None:
            self.settings()
            raise InputError(self.map_problem or f"no map has arrived on {self.maps.topic}")
        return self.map.layers.grid

    @property
    def map_problem(self) -> str:
        """Why a base may not use the map that has arrived, or ""."""
        return self.maps.problem if isinstance(self.maps, BaseMapInput) else ""

    def lacks_pose(self) -> bool:
        """Would a base have no pose to set off from, if it were given a goal now?"""
        try:
            self._start_from(None)
        except PoseUnknown:
            return True
        return False

    def settings(self) -> Settings:
        self.parameters.check_usable()
        own = {"algorithm": self._own_search.name} if self._own_search else {}
        without = ["algorithm"] if self.is_direct else []
        settings = self.parameters.settings(self.maps.model | own, without)
        if self.parameters["drives_base"]:
            check_has_body(settings)
        return settings

    def request(self, is_watched: bool) -> Request:
        """What to plan. Raises InputError if a parameter, the goal or the pose cannot be used."""
        grid = self.grid()
        if self._goal_refusal:
            raise InputError(self._goal_refusal)
        settings, start, goal = self.settings(), self.ends["start"], self.ends["goal"]
        if goal is None and self.replanner.drives_base:
            start = None  # with nowhere to go, a missing pose is no failure
        else:
            given = None if start is None else TimedPose(start, self._start_given_s)
            start = self._start_from(given)
        return Request(
            grid,
            settings,
            start,
            goal,
            self.is_direct,
            self.parameters["choose_ends"],
            is_watched,
            goal_tolerance_m=settings.goal_tolerance_m,
            unmarked=None if self.map.layers is None else self.map.layers.unmarked,
        )

    def set_end(self, role: str, pose: Pose | PoseMessage | None, frame: str = "") -> None:
        """Move an end. Raises InputError, and changes nothing, if TF cannot bring it on the map."""
        target = frame if self.maps.grid is None else self.maps.frame
        self.ends[role] = None if pose is None else self.locator.frames.moved(pose, frame, target)
        self._as_given[role] = pose if self.maps.grid is None else self.ends[role], target
        if role == "start":
            self._start_given_s = seconds_now(self._node)
        else:
            self._goal_refusal = ""
            self.map.on_goal()

    def restart_if_saved(self) -> None:
        """Put the robot back on its start, so that the student sees the whole run again."""
        if self._own_search is not None and self._own_search.was_saved():
            self._node.get_logger().info(f"{self._own_search.name} was saved, and runs again.")
            self._start_given_s = seconds_now(self._node)
            self._on_change(Change.START)

    def _start_from(self, given: TimedPose | None) -> Pose | None:
        try:
            return self.replanner.start_from(given, self.map.robot, seconds_now(self._node))
        except InputError as error:
            raise PoseUnknown(str(error)) from None

    def _open_search_file(self) -> WatchedSearch | None:
        if not self.parameters["search"]:
            return None
        if self.parameters["drives_base"]:
            raise InputError("search cannot be used with drives_base: saving a file would move it")
        return WatchedSearch(self.parameters["search"])

    def _map_input(self) -> MapInput:
        if topic := self.parameters["costmap_topic"]:
            try:
                from nav2_msgs.msg import Costmap
            except ImportError:
                raise InputError("costmap_topic needs the package nav2_msgs") from None
            return MapInput(self._node, self._on_map, topic, Costmap)
        if self.parameters["drives_base"]:
            return BaseMapInput(self._node, self._on_map, self.parameters["map_file"])
        return MapInput(self._node, self._on_map)

    def _on_start(self, message: PoseWithCovarianceStamped) -> None:
        if self._try_end("start", message.pose.pose, frame_of(message)):
            self._on_change(Change.START)

    def _on_goal(self, message: PoseStamped) -> None:
        self._try_end("goal", message.pose, frame_of(message))
        self._on_change(Change.GOAL)

    def _try_end(self, role: str, pose: Pose | PoseMessage | None, frame: str) -> bool:
        try:
            self.set_end(role, pose, frame)
        except InputError as error:
            self._node.get_logger().error(f"Refused the {role}: {error}")
            if role == "goal":
                # The user no longer wants the old goal, so the robot must not go on to it.
                self.ends["goal"], self._goal_refusal = None, f"the goal was refused: {error}"
            return False
        return True

    def _on_parameters(self, names: set[str]) -> None:
        for role in sorted(names & set(self.ends), reverse=True):
            self.set_end(role, self.parameters[role])
            self._on_change(Change(role))
        if names - set(self.ends):
            self.map.rebuild()
            self._on_change(Change.SETTINGS)

    def _on_map(self) -> None:
        with suppress(InputError):  # settings that do not go together; each query will say so
            self.map.rebuild()
        for role, (pose, frame) in self._as_given.items():
            must_move = self.ends[role] is not None and frame != self.maps.frame
            if must_move and not self._try_end(role, pose, frame):
                self.ends[role] = None
        self._on_change(Change.MAP)
