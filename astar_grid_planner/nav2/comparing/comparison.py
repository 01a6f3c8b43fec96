"""One query, with Nav2's answer and ours: their measures, as a table and as a row of a batch."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ...experiments.measures import measure
from ...geometry.path import Path
from ...geometry.polyline import wrap_angle
from ...geometry.poses import Pose
from ...maps.nav2.answer import Nav2Answer
from ...planning.planner import Planner
from ...text import format_number, rounded
from .checks import Check
from .terms import Terms

SHORTEST_STEP_M = 0.005
"""Smac sends float32, so the direction of a shorter step is mostly rounding."""
HEADINGS = {"ours": "ours", "nav2": "{}", "nav2_raw": "{} raw", "nav2_smoothed": "smoothed"}
TABLE_ROWS = {
    "length_m": ("length (m)", 2),
    "cost_m": ("cost (m)", 3),
    "clearance_m": ("clearance (m)", 2),
    "turning_deg": ("turning (deg)", 0),
    "cusps": ("cusps", 0),
    "tightest_radius_m": ("tightest turn (m)", 2),
    "goal_miss_deg": ("goal miss (deg)", 2),
}
"""Each measure's label and decimals."""


@dataclass(frozen=True, eq=False)
class Comparison:
    terms: Terms
    check: Check
    """It has Nav2's answer, and our search in the documented order, which RViz shows."""
    fastest_s: float
    """The time of our query in the faster order. It is not for the pops of that search."""
    measures: dict[str, dict[str, Any]]
    """For each path, ours first: the measures that the terms name."""

    def table(self) -> list[list[str]]:
        """Rows of text, with a column for each path. Nav2's time is that of its last one."""
        paths, answer = self.measures.values(), self.check.answer
        outcomes = [self.check.ours.status.value, answer.outcome.lower(), ""][: len(paths)]
        times_s = [self.fastest_s, *[None] * (len(paths) - 2), answer.planning_s]
        return [
            ["", *(HEADINGS[who].format(self.terms.name) for who in self.measures)],
            ["outcome", *outcomes],
            *(
                [label, *(format_number(each[name], decimals=decimals) for each in paths)]
                for name, (label, decimals) in TABLE_ROWS.items()
                if name in self.terms.measures
            ),
            ["time (ms)", *("unknown" if s is None else format_number(1000 * s) for s in times_s)],
        ]

    def row(self) -> dict[str, Any]:
        ours = self.check.ours
        row: dict[str, Any] = {
            f"{role}_{axis}": rounded(value)
            for role, pose in (("start", ours.query.start), ("goal", ours.query.goal))
            for axis, value in zip(self.terms.axes, pose, strict=True)
        }
        row |= {"ours_outcome": ours.status.value, "nav2_outcome": self.check.answer.outcome}
        for who, measures in self.measures.items():
            row |= {f"{who}_{name}": rounded(value) for name, value in measures.items()}
        return row | self.check.row() | {"ours_pops": ours.pops}


def compare(
    planner: Planner,
    start: Pose,
    goal: Pose,
    answer: Nav2Answer,
    terms: Terms,
    tolerance_m: float = 0.0,
) -> Comparison:
    """Plan, and measure each path. `planner` must be on Nav2's own costmap, with its model."""
    ours, timed = (
        planner.plan(start, goal, goal_tolerance_m=tolerance_m, record=record)
        for record in (True, False)
    )
    check = terms.check(terms.name, planner, ours, answer)
    paths = {"ours": (ours.route, ours.cost), **check.nav2s_paths()}
    measures = {who: _measures(planner, *each, goal, terms) for who, each in paths.items()}
    return Comparison(terms, check, timed.query_s, measures)


def _measures(
    planner: Planner, path: Path, cost_m: float | None, goal: Pose, terms: Terms
) -> dict[str, Any]:
    found = asdict(measure(planner, path, cost_m))
    if len(path):
        found["cusps"], found["tightest_radius_m"] = len(path.cusps), tightest_radius_m(path)
        found["goal_miss_m"] = math.dist(path.points[-1], goal[:2])
        miss_rad = wrap_angle(path.headings[-1] - goal[2]) if len(goal) > 2 else 0.0
        found["goal_miss_deg"] = abs(math.degrees(miss_rad))
    return {name: found.get(name) for name in terms.measures}


def tightest_radius_m(path: Path) -> float | None:
    """The smallest circle through three positions in a row, with no cusp or turn in place."""
    steps = np.diff(path.points, axis=0)
    lengths_m, (before, after) = np.hypot(*steps.T), (steps[:-1], steps[1:])
    is_long = lengths_m > SHORTEST_STEP_M
    counts = is_long[:-1] & is_long[1:] & (np.diff(path.directions[:-1]) == 0)
    twice_area = np.abs(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0])[counts]
    sides = (lengths_m[:-1] * lengths_m[1:] * np.hypot(*(before + after).T))[counts]
    curvature = (2 * twice_area / sides.clip(1e-12)).max(initial=0)
    return float(1 / curvature) if curvature > 1e-3 else None
