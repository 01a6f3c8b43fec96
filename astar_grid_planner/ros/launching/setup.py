"""What the launch files share: arguments, checks before anything starts, and common nodes."""

import os
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import rclpy
import yaml
from ament_index_python.packages import PackageNotFoundError, get_package_share_directory
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from rclpy.signals import SignalHandlerOptions

from ...grid.catalog import MAP_NAMES, read_map
from ...grid.errors import InputError
from ...grid.grid_map import GridMap
from ...planning.settings import PRESETS
from ..conversions.parameters import read_place

PACKAGE = "astar_grid_planner"
DISCOVERY_S = 1.5
BOOLEAN = ["true", "false", "True", "False"]
CLICK_TOPICS = ("goal_pose", "initialpose", "clicked_point")


def argument(name: str, default: str, description: str, choices: Iterable[str] = ()) -> Action:
    allowed = list(dict.fromkeys([default, *choices])) if choices else None
    return DeclareLaunchArgument(
        name, default_value=default, description=description, choices=allowed
    )


def place_argument(name: str) -> Action:
    return argument(name, "", "'x y' or 'x y yaw', in metres and radians")


def preset_argument(default: str = "") -> Action:
    return argument("preset", default, "The planner's model", PRESETS)


def shipped(*parts: str) -> str:
    return str(Path(get_package_share_directory(PACKAGE), *parts))


def require(packages: Iterable[str], purpose: str) -> None:
    missing = []
    for package in packages:
        try:
            get_package_share_directory(package)
        except PackageNotFoundError:
            missing.append(
                f"ros-{os.environ.get('ROS_DISTRO', 'jazzy')}-{package.replace('_', '-')}"
            )
    if missing:
        raise InputError(f"{purpose} needs more packages: sudo apt install {' '.join(missing)}")


@dataclass
class Setup:
    """One launch's arguments, and the remappings that all of its nodes get."""

    context: LaunchContext
    namespace: str = ""
    remappings: list[tuple[str, str]] = field(default_factory=list)

    def __getitem__(self, name: str) -> str:
        return str(self.context.launch_configurations[name])

    def flag(self, name: str) -> bool:
        return self[name].lower() == "true"

    def given(self, **arguments: str) -> dict[str, Any]:
        """Parameters for the arguments that were given. The rest are left to `params_file`."""
        return {parameter: self[name] for parameter, name in arguments.items() if self[name]}

    def ends(self) -> dict[str, Any]:
        places = {role: read_place(self[role], role) for role in ("start", "goal")}
        return {role: list(place) for role, place in places.items() if place}

    def load(self, source: str) -> tuple[str, GridMap]:
        """Read the map now, so that a bad file stops the launch with one clear message."""
        return source if source in MAP_NAMES else os.path.abspath(
            os.path.expanduser(source)
        ), read_map(source)

    def published(self, *topics: str) -> set[str]:
        """Which of these topics another node publishes already."""
        context = rclpy.Context()
        rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
        try:
            probe = rclpy.create_node(
                f"_probe_{os.getpid()}", context=context, namespace=self.namespace
            )
            deadline_s = time.monotonic() + DISCOVERY_S
            found: set[str] = set()
            while len(found) < len(topics) and time.monotonic() < deadline_s:
                time.sleep(0.05)
                found = set(filter(probe.count_publishers, topics))
            probe.destroy_node()
            return found
        finally:
            context.shutdown()

    def users_parameters(self, node: str) -> dict[str, Any]:
        path = os.path.expanduser(self["params_file"])
        return read_section(path, node, self.namespace) if path else {}

    def keep_clicks_private(self) -> list[tuple[str, str]]:
        """For RViz beside a real robot, where a click must not reach AMCL or Nav2's navigator."""
        return [(topic, f"astar_planner/{topic}") for topic in CLICK_TOPICS]

    def node(
        self,
        executable: str,
        defaults: dict[str, Any] | None = None,
        given: dict[str, Any] | None = None,
        remappings: Iterable[tuple[str, str]] = (),
        **options: Any,
    ) -> Node:
        """Later sources win: config/, the launch file's `defaults`, `params_file`, then `given`."""
        sim_time = {"use_sim_time": self.flag("use_sim_time")} if self["use_sim_time"] else {}
        parameters = read_section(shipped("config", "params.yaml"), executable) | (defaults or {})
        parameters |= self.users_parameters(executable) | sim_time | (given or {})
        return Node(
            package=PACKAGE,
            executable=executable,
            namespace=self.namespace or None,
            # Text stays text: launch would otherwise read a file name as YAML.
            parameters=[
                {
                    name: ParameterValue(value, value_type=str) if isinstance(value, str) else value
                    for name, value in parameters.items()
                }
            ]
            if parameters
            else [],
            remappings=[*remappings, *self.remappings],
            output="screen",
            **options,
        )

    def rviz(self, remappings: Iterable[tuple[str, str]] = (), **parameters: str) -> list[Action]:
        if not self.flag("rviz"):
            return []
        require(["rviz2"], "rviz:=true")
        return [self.node("open_rviz", given=parameters, remappings=remappings)]


def read_section(path: str, node: str, namespace: str = "") -> dict[str, Any]:
    """A node's parameters in a ROS parameter file.

    They are merged here because ROS would let a file's named section beat a launch argument,
    and would miss `astar_planner:` altogether in a namespace.
    """
    try:
        tree = yaml.safe_load(Path(path).read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"params_file: {error}") from None
    names = {
        f"/{node}",
        f"/**/{node}",
        f"/*/{node}",
        f"/{namespace}/{node}",
        f"/{namespace}/**",
        "/**",
    }

    def sections(branch: Any, name: str) -> Iterable[tuple[str, dict[str, Any]]]:
        if not isinstance(branch, dict):
            raise InputError(
                f"params_file: {path} must hold `node name:` and under it `ros__parameters:`"
            )
        for key, value in branch.items():
            if key != "ros__parameters":
                yield from sections(value, f"{name}/{str(key).strip('/')}")
            elif name in names and isinstance(value, dict):
                yield name, value

    general_first = sorted(sections(tree, ""), key=lambda section: not section[0].endswith("**"))
    return {name: value for _, values in general_first for name, value in _flat(values)}


def _flat(values: dict[str, Any], prefix: str = "") -> Iterable[tuple[str, Any]]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}.")
        elif value is None:
            raise InputError(f"params_file: {prefix}{name} has no value")
        else:
            yield f"{prefix}{name}", value


def describe(arguments: list[Action], build: Callable[[Setup], list[Action]]) -> LaunchDescription:
    def start(context: LaunchContext) -> list[Action]:
        namespace = context.launch_configurations["namespace"].strip("/")
        if not re.fullmatch(r"([A-Za-z_]\w*(/[A-Za-z_]\w*)*)?", namespace, re.ASCII):
            raise InputError(f"namespace must be letters, digits and _, not {namespace!r}")
        return build(Setup(context, namespace))

    common = [
        argument("rviz", "true", "Open RViz", BOOLEAN),
        argument("params_file", "", "A ROS parameter file, laid over config/params.yaml"),
        argument("namespace", "", "The namespace of every node and topic"),
        argument("use_sim_time", "", "Follow /clock", BOOLEAN),
    ]
    return LaunchDescription([*arguments, *common, OpaqueFunction(function=start)])
