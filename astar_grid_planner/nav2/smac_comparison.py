"""Set an answer of one of Smac's planners beside ours, on the same costmap and the same model."""

import math
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..experiments.measures import measure, smoothed_cost_m, step_cost_m
from ..geometry.path import Path
from ..geometry.polyline import wrap_angle
from ..geometry.poses import Pose
from ..maps.nav2.answer import FOUND, SmacAnswer
from ..maps.nav2.parameters import HYBRID, LATTICE, SMAC_2D
from ..planning.planner import Planner
from ..spaces.result import PlanResult
from ..text import format_number, rounded

SAME_COST = 1e-4
"""Smac adds its costs in float32, so it cannot tell paths apart that are closer than this."""
SHORTEST_STEP_M = 0.005
"""Smac sends float32, so the direction of a shorter step is mostly rounding."""
NOT_EQUAL = (
    "Costs are not expected to be equal here: neither search is exact, and their moves differ."
)
HEADINGS = {"ours": "ours", "smac": "Smac", "smac_raw": "Smac raw", "smac_smoothed": "smoothed"}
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


class Terms(NamedTuple):
    """What one of Smac's planners is asked, and by what its answer is judged."""

    axes: tuple[str, ...]
    measures: tuple[str, ...]
    is_exact: bool = False
    """It publishes a raw path, which should cost what our optimum does."""


TERMS = dict.fromkeys(
    (HYBRID, LATTICE),
    Terms(
        ("x", "y", "yaw"),
        ("length_m", "clearance_m", "cusps", "tightest_radius_m", "goal_miss_m", "goal_miss_deg"),
    ),
) | {SMAC_2D: Terms(("x", "y"), ("length_m", "cost_m", "clearance_m", "turning_deg"), True)}


class PathOffMap(InputError):
    """Nav2's path leaves its costmap, as when a rolling costmap has moved on."""


class CostCheck(NamedTuple):
    """The cost of Smac's raw path against our optimum between the same two cells."""

    raw_m: float | None = None
    optimum_m: float | None = None
    short_m: float | None = None
    """How far from the goal's cell Smac's tolerance let it stop."""
    crosses_blocked: bool = False
    """Smac's raw path does, so it was found on another costmap."""
    starts_blocked: bool = False

    @property
    def agrees(self) -> bool | None:
        if self.raw_m is None or self.optimum_m is None:
            return None
        is_same = math.isclose(self.raw_m, self.optimum_m, rel_tol=SAME_COST, abs_tol=1e-9)
        return is_same and not self.crosses_blocked

    def verdict(self) -> list[str]:
        lines, where = [], ""
        if self.short_m:
            short, where = format_number(self.short_m, "m"), " to where it stopped"
            lines.append(f"Smac's tolerance let it stop {short} from the goal's cell.")
        if self.optimum_m is None:
            return [*lines, "Its path starts in a wall, which Smac does not check and we refuse."]
        optimum = format_number(self.optimum_m, "m", 3)
        relation = "equals" if self.agrees else "DIFFERS from"
        return [*lines, f"Our optimum{where}, {optimum}, {relation} the cost of its raw path."]


@dataclass(frozen=True, eq=False)
class Comparison:
    terms: Terms
    ours: PlanResult
    """The search in the documented order, which RViz shows."""
    fastest_s: float
    """The time of the same query in the faster order. It is not for the pops of `ours`."""
    smac: SmacAnswer
    measures: dict[str, dict[str, Any]]
    """For each path, ours first: the measures that the terms name."""
    check: CostCheck | None

    def verdict(self) -> list[str]:
        if self.smac.outcome != FOUND:
            return [f"Smac gave {self.smac.outcome}. {self._about_failure()}"]
        if self.check is not None:
            return self.check.verdict()
        ours_m, smac_m = (each["length_m"] for each in self.measures.values())
        if ours_m is None:
            return [f"Smac has a path, and we have none: {self.ours.message}."]
        change = 100 * (ours_m / smac_m - 1) if smac_m else 0.0
        relation = "longer" if change > 0 else "shorter"
        return [f"Our path is {abs(change):.1f}% {relation}.", NOT_EQUAL]

    def _about_failure(self) -> str:
        if not self.ours.found:
            return "We find no path either."
        if self.check is None:
            return "We find a path."
        if self.check.starts_blocked:
            return "The start is too near a wall, which it refuses on Humble."
        return "A path exists, so look at its max_iterations and max_planning_time."

    def table(self) -> list[list[str]]:
        """Rows of text, with a column for each path. Smac's time is that of its last one."""
        paths, smac = self.measures.values(), self.smac
        outcomes = [self.ours.status.value, smac.outcome.lower(), ""][: len(paths)]
        times_s = [self.fastest_s, *[None] * (len(paths) - 2), smac.planning_s]
        return [
            ["", *(HEADINGS[who] for who in self.measures)],
            ["outcome", *outcomes],
            *(
                [label, *(format_number(each[name], decimals=decimals) for each in paths)]
                for name, (label, decimals) in TABLE_ROWS.items()
                if name in self.terms.measures
            ),
            ["time (ms)", *("unknown" if s is None else format_number(1000 * s) for s in times_s)],
        ]

    def row(self) -> dict[str, Any]:
        row: dict[str, Any] = {
            f"{role}_{axis}": rounded(value)
            for role, pose in (("start", self.ours.start), ("goal", self.ours.goal))
            for axis, value in zip(self.terms.axes, pose, strict=True)
        }
        row |= {"ours_outcome": self.ours.status.value, "smac_outcome": self.smac.outcome}
        for who, measures in self.measures.items():
            row |= {f"{who}_{name}": rounded(value) for name, value in measures.items()}
        if self.check is not None:
            row["smac_short_m"] = rounded(self.check.short_m)
            row["optimum_to_smac_end_m"] = rounded(self.check.optimum_m)
            row["costs_agree"] = self.check.agrees
        return row | {"ours_pops": self.ours.pops}


def compare_with_smac(
    planner: Planner, start: Pose, goal: Pose, answer: SmacAnswer, terms: Terms
) -> Comparison:
    """Plan, and measure each path. `planner` must be on Smac's own costmap, with its model."""
    ours, timed = planner.plan(start, goal, record=True), planner.plan(start, goal)
    paths, check = {"ours": (ours.route, ours.cost)}, None
    if terms.is_exact:
        answer = answer.on_centres(planner.grid)
        check = _check_cost(planner, ours, answer)
        smoothed_m = smoothed_cost_m(planner, answer.smoothed) if len(answer.smoothed) else None
        paths["smac_raw"] = Path.through(answer.raw), check.raw_m
        paths["smac_smoothed"] = Path.through(answer.smoothed), smoothed_m
    else:
        paths["smac"] = Path.of_poses(np.column_stack((answer.smoothed, answer.headings))), None
    measures = {who: _measures(planner, *each, goal, terms) for who, each in paths.items()}
    return Comparison(terms, ours, timed.query_s, answer, measures, check)


def _check_cost(planner: Planner, ours: PlanResult, smac: SmacAnswer) -> CostCheck:
    grid, blocked = planner.grid, planner.costmap.blocked.ravel()
    passed = grid.ids_at(smac.raw)
    if (passed < 0).any() or (grid.ids_at(smac.smoothed) < 0).any():
        raise PathOffMap("Nav2's path leaves its costmap, so it was found on another one")
    if len(passed) == 0:
        return CostCheck(starts_blocked=bool(blocked[grid.ids_at(ours.path[:1])].any()))
    goal_cell = np.floor(grid.to_cells(*ours.goal[:2]))
    short_m = math.dist(grid.cell_of(passed[-1]), goal_cell) * grid.resolution
    costs_m = step_cost_m(planner, smac.raw), planner.plan(*smac.raw[[0, -1]].tolist()).cost
    return CostCheck(*costs_m, short_m, bool(blocked[passed[1:]].any()))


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
