"""Declare a node's parameters with descriptions and ranges, and refuse bad values by name."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.node import Node

from ...errors import InputError
from ...geometry.poses import Pose
from ...grid.keepout import Keepout
from ...maps.keepout_mask import read_mask
from ...options import Option
from ...planning.settings import OPTIONS
from ...spaces.settings import PRESET_OPTION, Settings, merge
from ...text import as_sentence
from .name_check import name_problems
from .places import read_place
from .sections import command_line_entries

FROM_PRESET = "preset"
WALL_SETTINGS = ("occupied_threshold", "allow_unknown", "cell_values")
_MISNAMED: WeakKeyDictionary[Node, list[str]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Spec:
    default: Any
    option: Option
    kind: Any = None
    """The value's type, where the default does not show it. `Pose` is for a place."""
    read_only: bool = False

    def checked(self, name: str, value: Any) -> Any:
        if self.kind is Pose:
            return read_place(value, name)
        if self.default == FROM_PRESET and value == FROM_PRESET:
            return value
        return self.option.checked(name, value, self.kind or type(self.default))


KEEPOUT = Spec("", Option("The YAML file of a keepout mask in Nav2's format"), read_only=True)
RESOLUTION = Spec(0.0, Option("A cell's size in metres, if the map gives none", limits=(0, 1e6)))
# Read-only, or anyone on the network could choose a file for this computer to run.
SEARCH_FILE = Spec("", Option("A Python file with your own search"), read_only=True)


def model_specs(names: Iterable[str] = OPTIONS) -> dict[str, Spec]:
    """`preset`, and settings that follow it until they are given a value."""
    specs = {name: Spec(FROM_PRESET, OPTIONS[name], type(OPTIONS[name].default)) for name in names}
    if "control_set" in specs:  # or anyone on the network could choose a file for us to read
        specs["control_set"] = replace(specs["control_set"], read_only=True)
    return {"preset": Spec("teaching", PRESET_OPTION)} | specs


def log_misnamed(node: Node) -> None:
    """Say which names the node has refused. Call it once the node has declared all of its own."""
    for text in _MISNAMED.pop(node, ()):
        node.get_logger().error(text)


class Parameters:
    """The checked values. `on_change(names)` runs after a change, and may refuse it.

    A node may have several. Then only the last knows all its names, and must be checked.
    A node that `follows_nav2` learns the robot's size from a running Nav2.
    """

    def __init__(
        self,
        node: Node,
        specs: dict[str, Spec],
        on_change: Callable[[set[str]], None] | None = None,
        follows_nav2: bool = False,
    ) -> None:
        self._node, self._specs, self._on_change = node, specs, on_change
        self._values: dict[str, Any] = {}
        self.problems: dict[str, str] = {}
        """Bad values given at start-up. A node must not act on a default in their place."""
        for name, spec in specs.items():
            self._declare(name, spec)
        # ROS ignores a name that no node declares, and rclpy has no public list of those given.
        given = {name: each.value for name, each in node._parameter_overrides.items()}
        defaults = {name: None for name in given if node.has_parameter(name)}
        defaults |= {name: spec.default for name, spec in specs.items()}
        place = node.get_name(), node.get_namespace()
        misnamed = name_problems(
            defaults, given, command_line_entries(sys.argv), *place, follows_nav2
        )
        self.problems |= misnamed
        _MISNAMED[node] = [
            f"{as_sentence(text)} Set that to go on."
            if name in specs and not specs[name].read_only
            else f"{as_sentence(text)} Mend that, and start the node again."
            for name, text in misnamed.items()
        ]
        node.add_on_set_parameters_callback(self._on_set)

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def settings(self, maps_own: dict[str, Any], without: Iterable[str] = ()) -> Settings:
        return merge(maps_own, given=self.given_settings(without) | {"preset": self["preset"]})

    def given_settings(self, without: Iterable[str] = ()) -> dict[str, Any]:
        """Only those of `model_specs`. A driver's `radius_m` and `footprint` are its body."""
        follows_preset = {name for name, spec in self._specs.items() if spec.default == FROM_PRESET}
        names = follows_preset & set(OPTIONS) - set(without)
        return {name: self[name] for name in names if self[name] != FROM_PRESET}

    def read_keepout(self) -> Keepout | None:
        """A mask that cannot be read is a problem like any other bad parameter."""
        try:
            return Keepout(read_mask(self["keepout"])) if self["keepout"] else None
        except InputError as error:
            self.problems["keepout"] = str(error)
            self._node.get_logger().error(f"{error}. Start the node again with a good mask.")
            return None

    def check_usable(self) -> None:
        if self.problems:
            raise InputError("; ".join(self.problems.values()))

    def _declare(self, name: str, spec: Spec) -> None:
        # Read the start-up value with no range first: rclpy would raise on a bad one.
        loose = ParameterDescriptor(dynamic_typing=True)
        given = self._node.declare_parameter(name, spec.default, loose).value
        self._node.undeclare_parameter(name)
        try:
            self._values[name] = spec.checked(name, given)
        except InputError as error:
            self.problems[name] = f"the parameter {error}"
            remedy = (
                "Start the node again with a good value" if spec.read_only else "Set it to go on"
            )
            self._node.get_logger().error(f"{self.problems[name]}. {remedy}.")
            given = spec.default
            self._values[name] = spec.checked(name, given)
        option, descriptor = spec.option, ParameterDescriptor(dynamic_typing=True)
        descriptor.description = option.description
        descriptor.read_only = spec.read_only
        allowed = [
            *map(str, option.choices),
            *["`preset` follows the preset"] * (spec.default == FROM_PRESET),
        ]
        descriptor.additional_constraints = ", ".join(allowed)
        if option.limits:
            low, high = option.limits
            if (spec.kind or type(spec.default)) is int:
                descriptor.integer_range = [IntegerRange(from_value=int(low), to_value=int(high))]
            else:
                span = FloatingPointRange(from_value=float(low), to_value=float(high))
                descriptor.floating_point_range = [span]
        self._node.declare_parameter(name, given, descriptor, ignore_override=True)

    def _on_set(self, parameters: list[Any]) -> SetParametersResult:
        before = self._values, self.problems
        try:
            changes = {
                each.name: self._specs[each.name].checked(each.name, each.value)
                for each in parameters
                if each.name in self._specs
            }
            self._values = self._values | changes
            self.problems = {
                name: text for name, text in self.problems.items() if name not in changes
            }
            if changes and self._on_change is not None:
                self._on_change(set(changes))
        except InputError as error:
            self._values, self.problems = before
            self._node.get_logger().error(f"Refused: {error}")
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)
