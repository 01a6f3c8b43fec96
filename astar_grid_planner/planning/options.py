"""Every setting of the planner, described once for the library, the command line and ROS."""

from __future__ import annotations

import math
import numbers
import os
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..geometry.footprint import Footprint
from ..spaces.algorithms import ALGORITHMS
from ..spaces.grid.units import HEURISTICS

VEHICLE_PRESETS = ("car", "lattice")
PRESET_NAMES = ("teaching", "octile", "robot", "smac2d", *VEHICLE_PRESETS)


@dataclass(frozen=True)
class Option:
    """What a setting means, and the values that it may take."""

    description: str
    choices: Collection[Any] = ()
    limits: tuple[float, float] | None = None

    def checked(self, name: str, value: Any, kind: type) -> Any:
        is_flag = isinstance(value, bool | np.bool_)
        if self.choices:
            if not isinstance(value, str | numbers.Integral) or value not in self.choices:
                allowed = ", ".join(map(str, self.choices))
                raise InputError(f"{name} must be one of {allowed}, not {value!r}")
        elif self.limits:
            low, high = self.limits
            is_number = isinstance(value, numbers.Real) and not is_flag
            if not (is_number and low <= value <= high and (kind is float or value == int(value))):
                noun = "a whole number" if kind is int else "a number"
                raise InputError(f"{name} must be {noun} from {low:g} to {high:g}, not {value!r}")
        elif kind is bool and not is_flag:
            raise InputError(f"{name} must be true or false, not {value!r}")
        return kind(value)


class FootprintOption(Option):
    def checked(self, name: str, value: Any, kind: type) -> str:
        """Nav2 writes `[]` for a round robot."""
        is_none = value is None or (isinstance(value, str) and value.strip() in ("", "[]"))
        return "" if is_none else str(Footprint.read(value))


class FileOption(Option):
    def checked(self, name: str, value: Any, kind: type) -> str:
        if not isinstance(value, str | os.PathLike | None):
            raise InputError(f"{name} must be the name of a file, not {value!r:.60}")
        return os.path.abspath(os.path.expanduser(value)) if value else ""


VEHICLE_OPTIONS = {
    "footprint": FootprintOption("The body's corners in metres, as in Nav2: [[x, y], ...]"),
    "turning_radius_m": Option("The radius of the tightest turn", limits=(0.01, 100)),
    "reverse": Option("Let the vehicle drive backwards"),
    "turn_in_place": Option("Let a lattice turn without moving, as a differential drive can"),
    "control_set": FileOption("A lattice's moves, as a JSON file of Nav2's"),
    "turn_penalty": Option("Multiplies the cost of an arc", limits=(1, 100)),
    "reverse_penalty": Option("Multiplies the cost of driving backwards", limits=(1, 100)),
    "direction_change_penalty_m": Option(
        "The cost of each change between forwards and backwards", limits=(0, 100)
    ),
    "turn_in_place_penalty_m": Option("The cost of turning one radian in place", limits=(0, 100)),
    "bin_m": Option("The side of a bin in open space; 0 chooses it from the body", limits=(0, 10)),
    "max_expansions": Option("Give up after expanding this many states", limits=(1, 20_000_000)),
}
PENALTIES = tuple(name for name in VEHICLE_OPTIONS if "penalty" in name)
OPTIONS = {
    "algorithm": Option("The search to run", ALGORITHMS.keys()),
    "heuristic": Option(
        "The heuristic h; auto is manhattan for 4 neighbours and octile for 8",
        ("auto", *HEURISTICS),
    ),
    "weight": Option(
        "Multiplies h; above 1, A* is quicker but may miss the cheapest path", limits=(0, 100)
    ),
    "neighbours": Option("Moves to the 4 sides, or to the diagonals as well", (4, 8)),
    "corner_cutting": Option("Let a diagonal move pass the corner of a blocked cell"),
    "occupied_threshold": Option("The occupancy from which a cell is a wall", limits=(1, 100)),
    "allow_unknown": Option("Let the path cross unknown cells, at a cell cost of 255"),
    "cell_values": Option(
        "Values below the threshold are free (occupancy), cost extra (terrain), "
        "or come from a Nav2 costmap that is inflated already (costmap)",
        ("occupancy", "terrain", "costmap"),
    ),
    "radius_m": Option("The robot's radius in metres", limits=(0, 10)),
    "inflation": Option(
        "Measure from the walls' squares (disc), or by Nav2's rule (nav2)", ("disc", "nav2")
    ),
    "inflation_radius_m": Option("Cells this near to a wall cost extra", limits=(0, 20)),
    "cost_scaling_per_m": Option("How fast that cost falls with distance", limits=(0, 100)),
    "footprint_padding_m": Option(
        "The room kept round a footprint, or round a disc under nav2 inflation", limits=(0, 1)
    ),
    "cost_weight": Option("A step costs length x (1 + this x cell cost / 252)", limits=(0, 50)),
    "smooth": Option("Straighten the path where that is safe and costs no more"),
    "exact_ends": Option("Run from the exact start to the exact goal, not between cell centres"),
    "documented_order": Option("Always expand by f, then h, then id, even where it is slower"),
    **VEHICLE_OPTIONS,
}
SETTING_NAMES = (*OPTIONS, "step_cost")
SEARCH_SETTINGS = ("algorithm", "heuristic", "weight", "documented_order")
"""How to search. The other settings say what the world and the robot are like."""
GRID_SETTINGS = ("heuristic", "neighbours", "corner_cutting", "exact_ends", "step_cost")
LATTICE_SETTINGS = ("turn_in_place", "control_set", "turn_in_place_penalty_m")
GOAL_TOLERANCE = Option(
    "A goal that cannot be reached is replaced by the nearest place within this distance",
    limits=(0, math.inf),
)
PRESET_OPTION = Option("The model whose settings the others override", PRESET_NAMES)


def settings_of(preset: str) -> Collection[str]:
    """The settings that have an effect under this preset."""
    foreign = {"car": (*GRID_SETTINGS, *LATTICE_SETTINGS), "lattice": GRID_SETTINGS}
    return [name for name in SETTING_NAMES if name not in foreign.get(preset, VEHICLE_OPTIONS)]
