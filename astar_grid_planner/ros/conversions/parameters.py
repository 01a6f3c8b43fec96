"""Declare a node's parameters with descriptions and ranges, and refuse bad values by name."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.node import Node

from ...errors import InputError
from ...geometry.footprint import Footprint
from ...geometry.poses import Pose
from ...grid.keepout import Keepout
from ...maps.keepout_mask import read_mask
from ...motion.control.driver_settings import RADIUS_OPTION
from ...options import Option
from ...planning.settings import OPTIONS
from ...spaces.built_in import ROBOT_RADIUS_M
from ...spaces.own import load_space
from ...spaces.settings import PRESET_OPTION, Settings, merge
from ...text import as_sentence
from .name_check import name_problems
from .names import FROM_PRESET
from .places import read_place
from .sections import command_line_entries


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


def parameter(
    default: Any, description: str, kind: Any = None, *, read_only: bool = False, **facts: Any
) -> Spec:
    """A parameter that only a node has. `facts` are an Option's."""
    return Spec(default, Option(description, **facts), kind, read_only)


KEEPOUT = parameter("", "The YAML file of a keepout mask in Nav2's format", read_only=True)
RESOLUTION = parameter(0.0, "A cell's size in metres, if the map gives none", limits=(0, 1e6))
# Read-only, or anyone on the network could choose a file for this computer to run.
SEARCH_FILE = parameter("", "A Python file with your own search", read_only=True)
SPACE_FILE = parameter("", "A Python file with your own space, as the preset", read_only=True)
PRESET = Spec("teaching", PRESET_OPTION)
BODY_SPECS = {
    "radius_m": Spec(ROBOT_RADIUS_M, RADIUS_OPTION),
    "footprint": Spec("", OPTIONS["footprint"]),
}


def setting_specs(names: Iterable[str] = OPTIONS) -> dict[str, Spec]:
    """Settings that follow the preset until they are given a value."""
    specs = {name: Spec(FROM_PRESET, OPTIONS[name], type(OPTIONS[name].default)) for name in names}
    if "control_set" in specs:  # or anyone on the network could choose a file for us to read
        specs["control_set"] = replace(specs["control_set"], read_only=True)
    return specs


def model_specs(names: Iterable[str] = OPTIONS) -> dict[str, Spec]:
    return {"space": SPACE_FILE, "preset": PRESET} | setting_specs(names)


def given_at_start(node: Node) -> dict[str, Any]:
    """The values from the command line and its files. rclpy has no public list of them."""
    return {name: each.value for name, each in node._parameter_overrides.items()}


class Parameters:
    """The checked values. `on_change(names)` runs after a change, and may refuse it.

    In a node that has the parameter `space`, that file is run, and its space is the usual preset.
    A node that `follows_nav2` learns the robot's size from a running Nav2.
    """

    def __init__(
        self,
        node: Node,
        specs: dict[str, Spec],
        on_change: Callable[[set[str]], None] | None = None,
        follows_nav2: bool = False,
    ) -> None:
        given = given_at_start(node)
        if "space" in specs and given.get("space"):
            specs = specs | {"preset": replace(PRESET, default=load_space(str(given["space"])))}
        self._node, self._specs, self._on_change = node, specs, on_change
        self._values: dict[str, Any] = {}
        self.problems: dict[str, str] = {}
        """Bad values given at start-up. A node must not act on a default in their place."""
        for name, spec in specs.items():
            self._declare(name, spec, given.get(name, spec.default))
        # ROS would ignore a name that no node declares.
        defaults = {name: spec.default for name, spec in specs.items()}
        place, entries = (node.get_name(), node.get_namespace()), command_line_entries(sys.argv)
        for name, text in name_problems(defaults, given, entries, *place, follows_nav2).items():
            self._note_problem(name, text)
        node.add_on_set_parameters_callback(self._on_set)

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def settings(self, maps_own: dict[str, Any], without: Iterable[str] = ()) -> Settings:
        return merge(maps_own, given=self.given_settings(without) | {"preset": self["preset"]})

    def given_settings(self, without: Iterable[str] = ()) -> dict[str, Any]:
        """Those of `setting_specs` that have a value. A driver's size is its body, and not one."""
        follows_preset = {name for name, spec in self._specs.items() if spec.default == FROM_PRESET}
        names = follows_preset & set(OPTIONS) - set(without)
        return {name: self[name] for name in names if self[name] != FROM_PRESET}

    def body(self) -> float | Footprint:
        """The polygon or the radius that `BODY_SPECS` give."""
        return Footprint.read(self["footprint"]) if self["footprint"] else float(self["radius_m"])

    def read_keepout(self) -> Keepout | None:
        """The mask, if there is one. One that cannot be read counts as a bad parameter."""
        try:
            return Keepout(read_mask(self["keepout"])) if self["keepout"] else None
        except InputError as error:
            self._note_problem("keepout", str(error))
            return None

    def check_usable(self) -> None:
        if self.problems:
            raise InputError("; ".join(self.problems.values()))

    def _note_problem(self, name: str, text: str) -> None:
        self.problems[name] = text
        can_be_set = name in self._specs and not self._specs[name].read_only
        remedy = "Set that to go on." if can_be_set else "Mend that, and start the node again."
        self._node.get_logger().error(f"{as_sentence(text)} {remedy}")

    def _declare(self, name: str, spec: Spec, given: Any) -> None:
        try:
            self._values[name] = spec.checked(name, given)
        except InputError as error:
            self._note_problem(name, f"the parameter {error}")
            given = spec.default
            self._values[name] = spec.checked(name, given)
        option, allowed = spec.option, [*map(str, spec.option.choices)]
        if spec.default == FROM_PRESET:
            allowed.append("`preset` follows the preset")
        descriptor = ParameterDescriptor(dynamic_typing=True, read_only=spec.read_only)
        descriptor.description = option.description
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
            self.problems = {n: text for n, text in self.problems.items() if n not in changes}
            if changes and self._on_change is not None:
                self._on_change(set(changes))
        except InputError as error:
            self._values, self.problems = before
            self._node.get_logger().error(f"Refused: {error}")
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)
