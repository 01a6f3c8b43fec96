"""One launch: what the user asked for, what is around it, and the nodes that it will start."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...errors import InputError, NeedsResolution, finite_number
from ...grid.grid_map import GridMap
from ...homework.student.search_file import python_file
from ...maps.catalog import MAP_NAMES, read_map
from ...maps.keepout_mask import read_mask
from ...maps.tables.wall_guess import check_given_ends
from ...planning.settings import GOAL_TOLERANCE, OPTIONS, settings_for
from ...spaces.built_in import PRESETS
from ...spaces.settings import Settings
from ..conversions.places import read_place
from ..conversions.sections import MARKER, Entry

PACKAGE = "astar_grid_planner"
ROBOT_TOPICS = ("map", "odom", "plan")

Values = dict[str, Any]


@dataclass(frozen=True)
class NodeDescription:
    package: str
    executable: str
    namespace: str
    parameters: Values = field(default_factory=dict)
    remappings: dict[str, str] = field(default_factory=dict)
    arguments: tuple[str, ...] = ()
    ends_launch: bool = False
    """When this node exits, all the others are stopped."""


@dataclass
class Setup:
    arguments: Mapping[str, str]
    read_parameters: Callable[[Path, str, str], Values]
    """Given a parameter file, a node's name and its namespace."""
    find_published: Callable[[set[str], str], set[str]]
    """Given topics and their namespace: those that another node publishes already."""
    is_installed: Callable[[str], bool]
    find_share: Callable[[str], Path]
    """Given an installed package: its folder of launch files and the like."""
    scratch_folder: Path
    """For files that the nodes read. It is removed when the launch ends."""
    namespace: str = field(init=False)
    remappings: dict[str, str] = field(default_factory=dict)
    """Each of our nodes gets those that are here when it is described."""
    notes: list[str] = field(default_factory=list)
    """What to tell the user."""

    def __post_init__(self) -> None:
        self.namespace = checked_namespace(self["namespace"], "namespace")

    def __getitem__(self, name: str) -> str:
        return self.arguments[name]

    def flag(self, name: str) -> bool:
        return self[name].lower() == "true"

    def given(self, **arguments: str) -> Values:
        """Parameters for the arguments that were given. The rest are left to `params_file`."""
        return {parameter: self[name] for parameter, name in arguments.items() if self[name]}

    def given_flags(self, **arguments: str) -> Values:
        return {parameter: self.flag(name) for parameter, name in arguments.items() if self[name]}

    def ends(self) -> Values:
        places = {role: read_place(self[role], role) for role in ("start", "goal")}
        return {role: list(place) for role, place in places.items() if place}

    def goal_tolerance(self) -> Values:
        if not self["goal_tolerance"]:
            return {}
        given_m = finite_number(self["goal_tolerance"], "goal_tolerance")
        return {"goal_tolerance_m": GOAL_TOLERANCE.checked("goal_tolerance", given_m, float)}

    def vehicle(self) -> Values:
        """The settings that the arguments `VEHICLE` give."""
        names = [name for name in ("footprint", "control_set") if name in self.arguments]
        given = self.given(**{name: name for name in names})
        given = {name: OPTIONS[name].checked(name, value, str) for name, value in given.items()}
        if self["turning_radius"]:
            given["turning_radius_m"] = finite_number(self["turning_radius"], "turning_radius")
        return given | self.given_flags(reverse="reverse")

    def keepout(self, *nodes: str) -> Values:
        """One mask for all these nodes. Reading it now ends a bad launch early."""
        given = (self["keepout"], *(self.users_parameters(node).get("keepout") for node in nodes))
        paths = [os.path.abspath(os.path.expanduser(str(source))) for source in given if source]
        if not paths:
            return {}
        if not self["keepout"] and len(set(paths)) > 1:
            raise InputError(f"params_file gives {' and '.join(nodes)} different keepout masks")
        read_mask(paths[0])
        return {"keepout": paths[0]}

    def search_file(self) -> Values:
        if not self["search"]:
            return {}
        return {"search": str(python_file(self["search"]))}

    def resolution(self) -> Values:
        given = self["resolution"]
        return {"resolution": finite_number(given, "resolution")} if given else {}

    def open_map(self, source: str) -> tuple[str, GridMap]:
        """The map's name for the nodes, and the map. Reading it now ends a bad launch early."""
        name = source if source in MAP_NAMES else os.path.abspath(os.path.expanduser(source))
        try:
            grid = read_map(source, **self.resolution())
        except NeedsResolution as error:
            raise InputError(error.in_words("such as resolution:=0.05")) from None
        settings_for(grid)  # a saved model may hold a bad setting
        check_given_ends(grid, *(read_place(self[role], role) for role in ("start", "goal")))
        return name, grid

    def in_namespace(self, name: str) -> str:
        return f"{self.namespace}/{name}".lstrip("/")

    def published(self, *topics: str) -> set[str]:
        return self.find_published(set(topics), self.namespace)

    def keep_off_robots_plan(self, own_topic: str, published: set[str]) -> None:
        """Nav2's `plan` is only for show, so it is the one plain name that we use when alone."""
        # A Discovery Server may hide a robot from us, and then we must take it to be there.
        if published or os.environ.get("ROS_DISCOVERY_SERVER"):
            self.remappings["plan"] = own_topic

    def shipped_parameters(self, file_name: str, node: str) -> Values:
        return self.read_parameters(
            self.find_share(PACKAGE) / "config" / file_name, node, self.namespace
        )

    def users_parameters(self, node: str) -> Values:
        if not self["params_file"]:
            return {}
        path = Path(os.path.expanduser(self["params_file"]))
        try:
            return self.read_parameters(path, node, self.namespace)
        except InputError as error:
            raise InputError(f"params_file: {error}") from None

    def users_changes(self, node: str) -> Values:
        """A line that was left as config/params.yaml has it asks for nothing."""
        shipped = self.shipped_parameters("params.yaml", node)
        return {
            name: value
            for name, value in self.users_parameters(node).items()
            if value != shipped.get(name)
        }

    def require(self, packages: Iterable[str], purpose: str) -> None:
        distro = os.environ.get("ROS_DISTRO", "jazzy")
        missing = [
            f"ros-{distro}-{package.replace('_', '-')}"
            for package in packages
            if not self.is_installed(package)
        ]
        if missing:
            raise InputError(f"{purpose} needs more packages: sudo apt install {' '.join(missing)}")

    def node(
        self,
        executable: str,
        defaults: Values | None = None,
        given: Values | None = None,
        remappings: dict[str, str] | None = None,
        ends_launch: bool = False,
        without: Collection[str] = (),
    ) -> NodeDescription:
        """Later sources win: config/, the launch file's `defaults`, `params_file`, then `given`.

        They are merged here because ROS goes by the order in which it first met each section.
        It would let a named section of the first file beat a launch argument. `without` has the
        names in `params_file` that the launch has taken care of.
        """
        users = self.users_changes(executable)
        parameters = (
            self.shipped_parameters("params.yaml", executable)
            | (defaults or {})
            | {name: value for name, value in users.items() if name not in without}
            | self.given_flags(use_sim_time="use_sim_time")
            | (given or {})
        )
        remappings = self.remappings | (remappings or {})
        return NodeDescription(
            PACKAGE, executable, self.namespace, parameters, remappings, ends_launch=ends_launch
        )

    def map_publisher(self, source: str, planner: NodeDescription) -> NodeDescription:
        """It gives the planner the file as that planner's model would read it."""
        model = planner.parameters
        inflation = model.get("inflation", "preset")
        if inflation == "preset":
            inflation = PRESETS.get(model["preset"], Settings).inflation
        given = {"map": source} | self.resolution()
        return self.node("map_publisher", {"as_map_server": inflation == "nav2"}, given)

    def rviz(self, remappings: dict[str, str], **parameters: Any) -> list[NodeDescription]:
        if not self.flag("rviz"):
            return []
        self.require(["rviz2"], "rviz:=true")
        return [self.node("open_rviz", given=parameters, remappings=remappings)]


def parameter_sections(node: NodeDescription, users_entries: Iterable[Entry]) -> Values:
    """The node's parameter file. It keeps the user's own section, so unknown names are refused."""
    own = {each.name for each in users_entries if each.is_only_for(node.executable, node.namespace)}
    sections: dict[str, Values] = {}
    for name, value in node.parameters.items():
        section = f"/**/{node.executable}" if name in own and node.package == PACKAGE else "/**"
        sections.setdefault(section, {MARKER: {}})[MARKER][name] = value
    return sections


def checked_namespace(text: str, argument: str) -> str:
    """Without a slash at either end."""
    namespace = text.strip("/")
    if not re.fullmatch(r"([A-Za-z_]\w*(/[A-Za-z_]\w*)*)?", namespace, re.ASCII):
        raise InputError(f"{argument} must be letters, digits and _, not {namespace!r}")
    return namespace
