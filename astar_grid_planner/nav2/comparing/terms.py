"""What differs between Nav2's planners when we ask them, and when we judge their answers."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...maps.nav2.declared import HYBRID, LATTICE, NAVFN, SMAC_2D, THETA_STAR
from ...maps.nav2.parameters import Nav2Parameters
from ...text import printable
from .checks import Check, CostCheck, LengthCheck, PathCheck, SidesCheck


class Terms(NamedTuple):
    name: str
    """As sentences call it."""
    check: type[Check] = SidesCheck
    axes: tuple[str, ...] = ("x", "y")
    measures: tuple[str, ...] = ("length_m", "clearance_m", "turning_deg")
    exact: Mapping[str, Any] = {}
    """The parameters under which it has no tolerance and no limits."""
    has_raw_path: bool = False
    """It publishes each leg before smoothing, on `unsmoothed_plan`."""
    shares_tolerance: bool = False
    """Our planner ends where its tolerance does, and so is given that tolerance."""
    frees_start: bool = False
    """It sets the start's cell free in the costmap that all later queries use."""

    def our_tolerance_m(self, parameters: Nav2Parameters) -> float:
        return max(parameters.of_planner("tolerance"), 0.0) if self.shares_tolerance else 0.0


_NO_LIMITS = {"max_iterations": -1, "max_on_approach_iterations": -1, "max_planning_time": 100.0}
_SMAC = Terms("Smac", exact={"tolerance": 0.0, **_NO_LIMITS}, has_raw_path=True)
_VEHICLE = _SMAC._replace(
    check=LengthCheck,
    axes=("x", "y", "yaw"),
    measures=(
        *("length_m", "clearance_m", "cusps"),
        *("tightest_radius_m", "goal_miss_m", "goal_miss_deg"),
    ),
)
TERMS = {
    SMAC_2D: _SMAC._replace(
        check=CostCheck, measures=("length_m", "cost_m", "clearance_m", "turning_deg")
    ),
    HYBRID: _VEHICLE,
    LATTICE: _VEHICLE,
    NAVFN: Terms(
        "NavFn",
        PathCheck,
        exact={"tolerance": 0.0},
        shares_tolerance=True,
        frees_start=True,
    ),
    THETA_STAR: Terms("Theta*", frees_start=True),
}


def terms_of(kind: str) -> Terms:
    """By the plugin's class, which may be one that we do not know."""
    return TERMS.get(kind) or Terms(f"{printable(kind):.60}")
