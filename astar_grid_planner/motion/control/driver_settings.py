"""The driver's parameters, described once for the Navigator and for the node."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from ...options import Option
from ..diff_drive import Limits


@dataclass(frozen=True)
class Tolerances:
    xy_goal_tolerance_m: float = 0.05
    yaw_goal_tolerance_rad: float = 0.05
    pose_timeout_s: float = 0.5
    scan_timeout_s: float = 1.0
    planner_timeout_s: float = 1.5
    progress_timeout_s: float = 10.0
    give_up_after_s: float = 30.0
    max_route_error_m: float = 0.5


class SlamOption(Option):
    def checked(self, name: str, value: Any, kind: type | None = None) -> Any:
        """A parameter file gives true and false as flags."""
        return super().checked(name, str(value).lower(), kind)


SLAM_OPTION = SlamOption("Is SLAM still building the map?", ("auto", "true", "false"))
RADIUS_OPTION = Option("The radius of the robot's body", limits=(0.01, 10))
DRIVER_OPTIONS = {
    "max_speed_m_s": Option("Top speed", limits=(0.02, 2)),
    "max_turn_rad_s": Option("Top turn rate", limits=(0.05, 4)),
    "max_accel_m_s2": Option("Acceleration and braking", limits=(0.05, 5)),
    "max_turn_accel_rad_s2": Option("Turning acceleration", limits=(0.1, 20)),
    "min_speed_m_s": Option("The lowest speed at which the base moves", limits=(0, 0.2)),
    "min_turn_rad_s": Option("The lowest rate at which it turns in place", limits=(0, 1)),
    "max_delay_s": Option("The longest time from a sensor's reading to the wheels", limits=(0, 1)),
    "xy_goal_tolerance_m": Option("This near to the path's end counts as there", limits=(0.01, 5)),
    "yaw_goal_tolerance_rad": Option("The same for the heading", limits=(0.01, 7)),
    "pose_timeout_s": Option("Stop when the pose is older", limits=(0.1, 10)),
    "scan_timeout_s": Option("Stop when the scan is older", limits=(0.1, 10)),
    "planner_timeout_s": Option("Give up when the planner is silent for longer", limits=(0.5, 30)),
    "progress_timeout_s": Option(
        "Give up when 5 cm take longer, beyond a half turn", limits=(0.1, 600)
    ),
    "give_up_after_s": Option("Give up after waiting this long", limits=(0, 3600)),
    "max_route_error_m": Option("Give up when further from the path", limits=(0.05, 5)),
}
DRIVER_DEFAULTS = vars(Limits()) | vars(Tolerances())


def driver_settings(given: Mapping[str, Any]) -> tuple[Limits, Tolerances]:
    """Raises InputError for a bad value. Names that are not the driver's are passed over."""
    values = {
        name: option.checked(name, given.get(name, DRIVER_DEFAULTS[name]), float)
        for name, option in DRIVER_OPTIONS.items()
    }
    limits, tolerances = (
        {each.name: values[each.name] for each in fields(kind) if each.name in values}
        for kind in (Limits, Tolerances)
    )
    return Limits(**limits), Tolerances(**tolerances)
