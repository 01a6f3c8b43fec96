"""Set an answer of the real Smac Hybrid or Smac Lattice beside ours, on the same costmap."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..experiments.measures import measure_drive
from ..geometry.path import Path
from ..geometry.polyline import wrap_angle
from ..geometry.poses import Pose
from ..maps.nav2.answer import SmacAnswer
from ..planning.planner import Planner
from ..spaces.result import PlanResult
from ..text import format_number, rounded

NOT_EQUAL = (
    "Costs are not expected to be equal here: neither search is exact, and their moves differ."
)
SHORTEST_STEP_M = 0.005
"""Smac sends float32, so the direction of a shorter step is mostly rounding."""


@dataclass(frozen=True)
class DriveMeasures:
    length_m: float | None = None
    clearance_m: float | None = None
    cusps: int | None = None
    tightest_radius_m: float | None = None
    goal_miss_m: float | None = None
    goal_miss_deg: float | None = None


@dataclass(frozen=True, eq=False)
class VehicleComparison:
    ours: PlanResult
    smac: SmacAnswer
    measures: dict[str, DriveMeasures]

    def verdict(self) -> list[str]:
        ours_m, smac_m = (each.length_m for each in self.measures.values())
        if smac_m is None:
            found = "We find a path." if self.ours.found else "We find no path either."
            return [f"Smac gave {self.smac.outcome}. {found}"]
        if ours_m is None:
            return [f"Smac has a path, and we have none: {self.ours.message}."]
        change = 100 * (ours_m / smac_m - 1) if smac_m else 0.0
        return [
            f"Our path is {abs(change):.1f}% {'longer' if change > 0 else 'shorter'}.",
            NOT_EQUAL,
        ]

    def table(self) -> list[list[str]]:
        smac_ms = None if self.smac.planning_s is None else 1000 * self.smac.planning_s
        rows = {
            "length (m)": "length_m",
            "clearance (m)": "clearance_m",
            "cusps": "cusps",
            "tightest turn (m)": "tightest_radius_m",
            "goal miss (deg)": "goal_miss_deg",
        }
        return [
            ["", "ours", "Smac"],
            ["outcome", self.ours.status.value, self.smac.outcome.lower()],
            *(
                [label, *(format_number(getattr(each, name)) for each in self.measures.values())]
                for label, name in rows.items()
            ),
            ["time (ms)", format_number(1000 * self.ours.query_s), format_number(smac_ms)],
        ]

    def row(self) -> dict[str, Any]:
        ends = {"start": self.ours.start, "goal": self.ours.goal}
        return {
            **{
                f"{role}_{axis}": rounded(value)
                for role, pose in ends.items()
                for axis, value in zip(("x", "y", "yaw"), pose, strict=True)
            },
            "ours_outcome": self.ours.status.value,
            "smac_outcome": self.smac.outcome,
            **{
                f"{who}_{name}": rounded(value)
                for who, each in self.measures.items()
                for name, value in asdict(each).items()
            },
            "ours_pops": self.ours.pops,
        }


def compare_vehicles(
    planner: Planner, start: Pose, goal: Pose, answer: SmacAnswer
) -> VehicleComparison:
    """`planner` must be on Smac's own costmap, with its footprint and its live settings."""
    ours = planner.plan(start, goal)
    paths = {
        "ours": ours.route,
        "smac": Path.of_poses(np.column_stack((answer.smoothed, answer.headings))),
    }
    return VehicleComparison(
        ours, answer, {who: _measure(planner, path, goal) for who, path in paths.items()}
    )


def _measure(planner: Planner, path: Path, goal: Pose) -> DriveMeasures:
    if len(path) == 0:
        return DriveMeasures()
    plain = measure_drive(planner, path, None)
    return DriveMeasures(
        plain.length_m,
        plain.clearance_m,
        len(path.cusps),
        tightest_radius_m(path),
        math.dist(path.points[-1], goal[:2]),
        abs(math.degrees(wrap_angle(path.headings[-1] - goal[2]))),
    )


def tightest_radius_m(path: Path) -> float | None:
    """Of the circles through three positions in a row, with no cusp or turn in place between."""
    steps = np.diff(path.points, axis=0)
    lengths_m, (before, after) = np.hypot(*steps.T), (steps[:-1], steps[1:])
    is_long = lengths_m > SHORTEST_STEP_M
    counts = is_long[:-1] & is_long[1:] & (np.diff(path.directions[:-1]) == 0)
    twice_area = np.abs(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0])[counts]
    sides = (lengths_m[:-1] * lengths_m[1:] * np.hypot(*(before + after).T))[counts]
    curvature = (2 * twice_area / sides.clip(1e-12)).max(initial=0)
    return float(1 / curvature) if curvature > 1e-3 else None
