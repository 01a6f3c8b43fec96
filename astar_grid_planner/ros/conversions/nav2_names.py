"""Nav2's names for a robot's size, speed and keepout zones, and what each is called here."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...errors import InputError, finite_number

NAV2_NODES = (
    "global_costmap/global_costmap",
    "local_costmap/local_costmap",
    "controller_server",
    "velocity_smoother",
    "behavior_server",
    "filter_mask_server",
    "keepout_filter_mask_server",
)
"""The nodes whose sections describe the robot. Docking has speeds too, but only for docking."""
SPEED, TURN = "max_speed_m_s", "max_turn_rad_s"
ACCEL, TURN_ACCEL = "max_accel_m_s2", "max_turn_accel_rad_s2"
LIMIT_NAMES = {
    SPEED: (
        *("max_vel_x", "max_speed_xy", "vx_max", "desired_linear_vel", "max_linear_vel"),
        "v_linear_max",
    ),
    TURN: (
        *("max_vel_theta", "wz_max", "rotate_to_heading_angular_vel", "max_angular_vel"),
        *("v_angular_max", "max_rotational_vel"),
    ),
    ACCEL: ("acc_lim_x", "decel_lim_x", "ax_max", "ax_min", "max_linear_accel", "max_linear_decel"),
    TURN_ACCEL: (
        *("acc_lim_theta", "decel_lim_theta", "az_max", "max_angular_accel", "max_angular_decel"),
        "rotational_acc_lim",
    ),
}
"""Of the controllers DWB, MPPI, Regulated Pure Pursuit, Graceful and TEB, and of the behaviours."""
AXES = {
    "max_velocity": (SPEED, TURN),
    "max_accel": (ACCEL, TURN_ACCEL),
    "max_decel": (ACCEL, TURN_ACCEL),
}
"""The velocity smoother's lists, which begin with x and end with the yaw."""
SIZE_NAMES = {
    "robot_radius": "radius_m",
    "footprint": "footprint",
    "footprint_padding": "footprint_padding_m",
}


class Statement(NamedTuple):
    """One thing that a parameter says about the robot in Nav2's words."""

    name: str
    ours: str
    value: Any
    """None if only a running Nav2 would know it, as for the mask of a costmap filter."""

    @property
    def is_backwards(self) -> bool:
        return _is_backwards(self.name)

    @property
    def number(self) -> float:
        """Nav2 writes limits for braking and reversing with a minus sign."""
        number = finite_number(self.value, self.name)
        return abs(number) if self.ours in LIMIT_NAMES else number

    def refusal(self, place: str = "") -> InputError:
        hints = {
            "keepout": ", with the mask's YAML file",
            SPEED: ", with the lowest speed of its zones",
        }
        hint = hints.get(self.ours, "") if self.value is None else ""
        return InputError(f"{self.name} is Nav2's; write {self.ours}{place}{hint}")


def our_name(name: str) -> str | None:
    """What to write in place of one of Nav2's names. A controller's has its plugin before it."""
    if name == "mask" or name.startswith("keepout_"):
        return "keepout"
    if name in AXES:
        return AXES[name][0]
    limits = (ours for ours, names in LIMIT_NAMES.items() if name.rpartition(".")[2] in names)
    return SIZE_NAMES.get(name) or next(limits, None)


def statements(values: Mapping[str, Any]) -> Iterator[Statement]:
    """All that one node's parameters say. A value may be text."""
    for name, value in values.items():
        listed = list(value) if isinstance(value, list | tuple) else [value]
        ours = our_name(name)
        if _is_off(value):
            continue
        if name.endswith(".plugin"):
            yield from _filter_statements(name.removesuffix(".plugin"), values)
        elif name == "yaml_filename" and "keepout" in f"{value} {values.get('topic_name')}":
            yield Statement(f"the mask {value}", "keepout", None)
        elif ours == "keepout":
            if name in ("keepout_mask", "keepout_filter") or str(value).endswith((".yaml", ".yml")):
                yield Statement(name, ours, None)
        elif name in AXES:
            yield Statement(name, AXES[name][0], listed[0])
            if len(listed) > 1:
                yield Statement(name, AXES[name][1], listed[-1])
        elif _is_backwards(name):
            if str(listed[0]).startswith("-"):  # or else it is a least speed forwards
                yield Statement(name, SPEED, listed[0])
        elif ours and not _is_unlimited(name, str(value)):
            yield Statement(name, ours, value)


def _filter_statements(layer: str, values: Mapping[str, Any]) -> Iterator[Statement]:
    kinds = {"KeepoutFilter": "keepout", "SpeedFilter": SPEED}
    kind = str(values[f"{layer}.plugin"]).replace("/", ":").rpartition(":")[2]
    if kind in kinds and not _is_off(values.get(f"{layer}.enabled", True)):
        yield Statement(f"the {kind} {layer}", kinds[kind], None)


def _is_off(value: Any) -> bool:
    return str(value).strip().lower() in ("", "[]", "false", "no", "n", "off")


def _is_backwards(name: str) -> bool:
    return name == "min_velocity" or name.rpartition(".")[2] in ("min_vel_x", "vx_min")


def _is_unlimited(name: str, text: str) -> bool:
    """DWB's max_speed_xy is no limit unless it is above 0."""
    return name.endswith("max_speed_xy") and (text.startswith("-") or not text.strip("0."))
