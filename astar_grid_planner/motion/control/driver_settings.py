"""The driver's parameters, described once for the Navigator and for the node."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...options import Option, options_of, setting
from ..diff_drive import Limits


@dataclass(frozen=True)
class Tolerances:
    xy_goal_tolerance_m: float = setting(
        0.05, "Arrive this near to the path's end", limits=(0.01, 5)
    )
    yaw_goal_tolerance_rad: float = setting(0.05, "The same for the heading", limits=(0.01, 7))
    pose_timeout_s: float = setting(0.5, "Stop when the pose is older", limits=(0.1, 10))
    scan_timeout_s: float = setting(1.0, "Stop when the scan is older", limits=(0.1, 10))
    planner_timeout_s: float = setting(1.5, "Give up on a silent planner", limits=(0.5, 30))
    progress_timeout_s: float = setting(
        10.0, "Give up when 5 cm take longer, beyond a half turn", limits=(0.1, 600)
    )
    give_up_after_s: float = setting(30.0, "Give up after waiting this long", limits=(0, 3600))
    max_route_error_m: float = setting(0.5, "Give up when further from the path", limits=(0.05, 5))


class SlamOption(Option):
    def checked(self, name: str, value: Any, kind: type | None = None) -> Any:
        """A parameter file gives true and false as flags."""
        return super().checked(name, str(value).lower(), kind)


SLAM_OPTION = SlamOption("Is SLAM still building the map?", ("auto", "true", "false"))
RADIUS_OPTION = Option("The radius of the robot's body", limits=(0.01, 10))
DRIVER_OPTIONS = options_of(Limits) | options_of(Tolerances)


def driver_settings(given: Mapping[str, Any]) -> tuple[Limits, Tolerances]:
    """Raises InputError for a bad value. Names that are not the driver's are passed over."""
    limits, tolerances = (
        {name: each.checked(name, given[name]) for name, each in options.items() if name in given}
        for options in map(options_of, (Limits, Tolerances))
    )
    return Limits(**limits), Tolerances(**tolerances)
