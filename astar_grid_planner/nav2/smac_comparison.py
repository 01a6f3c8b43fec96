"""Judge an answer of the real Smac 2D against ours, on the same costmap and the same model."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..experiments.measures import Measures, measure
from ..geometry.poses import Pose
from ..maps.nav2.answer import FOUND, SmacAnswer
from ..planning.planner import Planner
from ..spaces.result import PlanResult
from ..text import format_number, rounded

SAME_COST = 1e-4
"""Smac adds its costs in float32, so it cannot tell paths apart that are closer than this."""


class PathOffMap(InputError):
    """As when a rolling costmap has moved on."""


@dataclass(frozen=True, eq=False)
class Comparison:
    ours: PlanResult
    """The search in the documented order, which RViz shows."""
    fastest_s: float
    """The time of the same query in the faster order. It is not for the pops of `ours`."""
    smac: SmacAnswer
    """With its poses moved to the cells' centres."""
    measures: dict[str, Measures]
    short_m: float | None
    """How far from the goal's cell Smac's tolerance let it stop."""
    optimum_m: float | None
    """Between the cells where Smac's raw path really begins and ends."""
    crosses_blocked: bool = False
    """Smac's raw path does, so it was found on another costmap."""
    starts_blocked: bool = False

    @property
    def costs_agree(self) -> bool | None:
        raw_m = self.measures["smac_raw"].cost_m
        if raw_m is None or self.optimum_m is None:
            return None
        is_same = math.isclose(raw_m, self.optimum_m, rel_tol=SAME_COST, abs_tol=1e-9)
        return is_same and not self.crosses_blocked

    def verdict(self) -> list[str]:
        if self.smac.outcome != FOUND:
            why = f"Smac gave {self.smac.outcome}."
            if not self.ours.found:
                return [f"{why} We find no path either."]
            if self.starts_blocked:
                return [f"{why} The start is too near a wall, which it refuses on Humble."]
            return [f"{why} A path exists, so look at its max_iterations and max_planning_time."]
        lines = []
        if self.short_m:
            short = format_number(self.short_m, "m")
            lines.append(f"Smac's tolerance let it stop {short} from the goal's cell.")
        if self.optimum_m is None:
            return [
                *lines,
                "Its path starts in a wall, which Smac does not check and we refuse.",
            ]
        where = " to where it stopped" if self.short_m else ""
        optimum = format_number(self.optimum_m, "m", 3)
        relation = "equals" if self.costs_agree else "DIFFERS from"
        return [
            *lines,
            f"Our optimum{where}, {optimum}, {relation} the cost of its raw path.",
        ]

    def table(self) -> list[list[str]]:
        """Rows of text, with a column each for us, Smac's raw path and its smoothed path."""
        all_three, smac = self.measures.values(), self.smac
        smac_ms = "unknown" if smac.planning_s is None else format_number(1000 * smac.planning_s)
        return [
            ["", "ours", "Smac raw", "smoothed"],
            ["outcome", self.ours.status.value, smac.outcome.lower(), ""],
            ["length (m)", *(format_number(each.length_m) for each in all_three)],
            ["cost (m)", *(format_number(each.cost_m, decimals=3) for each in all_three)],
            ["clearance (m)", *(format_number(each.clearance_m) for each in all_three)],
            ["turning (deg)", *(format_number(each.turning_deg, decimals=0) for each in all_three)],
            ["time (ms)", format_number(1000 * self.fastest_s), "unknown", smac_ms],
        ]

    def row(self) -> dict[str, Any]:
        places = (*self.ours.start[:2], *self.ours.goal[:2])
        return {
            **dict(
                zip(("start_x", "start_y", "goal_x", "goal_y"), map(rounded, places), strict=True)
            ),
            "ours_outcome": self.ours.status.value,
            "smac_outcome": self.smac.outcome,
            **{
                f"{who}_{name}": rounded(value)
                for who, each in self.measures.items()
                for name, value in asdict(each).items()
            },
            "smac_short_m": rounded(self.short_m),
            "optimum_to_smac_end_m": rounded(self.optimum_m),
            "costs_agree": self.costs_agree,
            "ours_pops": self.ours.pops,
        }


def compare_with_smac(planner: Planner, start: Pose, goal: Pose, answer: SmacAnswer) -> Comparison:
    """`planner` must be on Smac's own costmap, with Smac's live settings."""
    grid = planner.grid
    ours, timed = planner.plan(start, goal, record=True), planner.plan(start, goal)
    smac, short_m, optimum_m = answer.on_centres(grid), None, None
    passed = grid.ids_at(smac.raw)
    if (passed < 0).any() or (grid.ids_at(smac.smoothed) < 0).any():
        raise PathOffMap("Nav2's path leaves its costmap, so it was found on another one")
    if len(passed):
        goal_cell = np.floor(grid.to_cells(*ours.goal[:2]))
        short_m = math.dist(grid.cell_of(passed[-1]), goal_cell) * grid.resolution
        optimum_m = planner.plan(*smac.raw[[0, -1]].tolist()).cost
    measures = {
        "ours": measure(planner, ours.path, on_grid=True),
        "smac_raw": measure(planner, smac.raw, on_grid=True),
        "smac_smoothed": measure(planner, smac.smoothed, on_grid=False),
    }
    blocked = planner.costmap.blocked.ravel()
    faults = bool(blocked[passed[1:]].any()), bool(blocked[grid.ids_at(ours.path[:1])].any())
    return Comparison(ours, timed.query_s, smac, measures, short_m, optimum_m, *faults)
