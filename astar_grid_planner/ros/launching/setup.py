"""One launch: what the user asked for, what is around it, and the nodes that it will start."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...errors import InputError, NeedsResolution
from ...grid.grid_map import GridMap
from ...maps.catalog import MAP_NAMES, read_map
from ...maps.nav2.parameter_file import MARKER
from ...maps.tables.wall_guess import check_given_ends
from ...planning.settings import OPTIONS, settings_for
from ...spaces.own import load_space
from ...spaces.settings import Settings
from ..conversions.names import FROM_PRESET
from ..conversions.sections import Entry
from .arguments import ENDS, RESOLUTION, SIM_TIME, SPACE, Argument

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
    respawns: bool = False


@dataclass
class OtherLaunch:
    """Another package's launch file, which starts after our nodes."""

    file: Path
    values: dict[str, str]
    """Each argument that it declares: as the user gave it, or else its default."""
    given: dict[str, str]
    """The arguments that it will get."""
    substituted: Callable[[str], str]
    """Fills in what a parameter file may hold, such as `$(find-pkg-share name)`."""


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
    other: OtherLaunch | None = None

    def __post_init__(self) -> None:
        self.namespace = checked_namespace(self["namespace"], "namespace")

    def __getitem__(self, name: str) -> str:
        return self.arguments[name]

    def flag(self, name: str) -> bool:
        return self[name].lower() == "true"

    def given(self, *arguments: Argument) -> Values:
        """Parameters for the arguments that were given. The rest are left to `params_file`."""
        given = (each for each in arguments if self[each.name])
        values = {each.parameter or each.name: each.value_of(self[each.name]) for each in given}
        return {name: value for name, value in values.items() if value != ""}

    def space(self, node: str) -> Values:
        """The file of a user's space, and its preset. Running it now ends a bad launch early."""
        file = str(self["space"] or self.users_parameters(node).get("space", ""))
        return {"space": SPACE.value_of(file), "preset": load_space(file)} if file else {}

    def open_map(self, source: str, own_preset: str | None = None) -> tuple[str, GridMap]:
        """The map's name for the nodes, and the map. Reading it now ends a bad launch early."""
        name = source if source in MAP_NAMES else os.path.abspath(os.path.expanduser(source))
        try:
            grid = read_map(source, **self.given(RESOLUTION))
        except NeedsResolution as error:
            raise InputError(error.in_words("such as resolution:=0.05")) from None
        settings_for(grid, self.arguments.get("preset") or own_preset)  # a saved model may be bad
        ends = self.given(*(each for each in ENDS if each.name in self.arguments))
        check_given_ends(grid, ends.get("start"), ends.get("goal"))
        return name, grid

    def in_namespace(self, name: str) -> str:
        return f"{self.namespace}/{name}".lstrip("/")

    def published(self, *topics: str) -> set[str]:
        return self.find_published(set(topics), self.namespace)

    def keep_off_robots_plan(self, own_topic: str, published: set[str]) -> None:
        """Rename `plan` at any sign of a robot. Alone we keep it, as Nav2's is only for show."""
        # A Discovery Server may hide a robot from us, and then we must take it to be there.
        if published or os.environ.get("ROS_DISCOVERY_SERVER"):
            self.remappings["plan"] = own_topic

    def shipped_parameters(self, file_name: str, node: str) -> Values:
        path = self.find_share(PACKAGE) / "config" / file_name
        return self.read_parameters(path, node, self.namespace)

    def users_parameters(self, node: str) -> Values:
        if not self["params_file"]:
            return {}
        path = Path(os.path.expanduser(self["params_file"]))
        try:
            values = self.read_parameters(path, node, self.namespace)
        except InputError as error:
            raise InputError(f"params_file: {error}") from None
        return {name: value for name, value in values.items() if value != FROM_PRESET}

    def users_changes(self, node: str) -> Values:
        """The user's parameters, without those that were left as in config/params.yaml."""
        shipped, users = self.shipped_parameters("params.yaml", node), self.users_parameters(node)
        return {name: value for name, value in users.items() if value != shipped.get(name)}

    def users_settings(self) -> Values:
        """The model in `params_file`. The search is left to the node, which also knows `direct`."""
        names = {"preset", *OPTIONS} - {"algorithm"}
        return {n: value for n, value in self.users_changes("astar_planner").items() if n in names}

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
        """Describe a node. Later sources win: config/, `defaults`, `params_file`, then `given`.

        They are merged here because ROS goes by the order in which it first met each section.
        It would let a named section of the first file beat a launch argument. `without` has the
        names in `params_file` that the launch has taken care of.
        """
        users = self.users_changes(executable)
        parameters = (
            self.shipped_parameters("params.yaml", executable)
            | (defaults or {})
            | {name: value for name, value in users.items() if name not in without}
            | self.given(SIM_TIME)
            | (given or {})
        )
        remappings = self.remappings | (remappings or {})
        return NodeDescription(
            PACKAGE, executable, self.namespace, parameters, remappings, ends_launch=ends_launch
        )

    def map_publisher(self, source: str, settings: Settings) -> NodeDescription:
        """The node that gives the planner the file as these settings would read it."""
        given = {"map": source} | self.given(RESOLUTION)
        return self.node("map_publisher", {"as_map_server": settings.follows_nav2}, given)

    def rviz(self, remappings: dict[str, str], **parameters: Any) -> list[NodeDescription]:
        if not self.flag("rviz"):
            return []
        self.require(["rviz2"], "rviz:=true")
        return [self.node("open_rviz", given=parameters, remappings=remappings)]


def as_parameters(settings: Settings) -> Values:
    """What a node needs to make the same settings."""
    return {"preset": settings.preset, **settings.given}


def parameter_sections(node: NodeDescription, users_entries: Iterable[Entry]) -> Values:
    """The node's parameter file. It keeps the user's own section, so unknown names are refused."""
    own = {each.name for each in users_entries if each.is_only_for(node.executable, node.namespace)}
    sections: dict[str, Values] = {}
    for name, value in node.parameters.items():
        section = f"/**/{node.executable}" if name in own and node.package == PACKAGE else "/**"
        sections.setdefault(section, {MARKER: {}})[MARKER][name] = value
    return sections


def checked_namespace(text: str, argument: str) -> str:
    """The namespace, without a slash at either end."""
    namespace = text.strip("/")
    if not re.fullmatch(r"([A-Za-z_]\w*(/[A-Za-z_]\w*)*)?", namespace, re.ASCII):
        raise InputError(f"{argument} must be letters, digits and _, not {namespace!r}")
    return namespace
