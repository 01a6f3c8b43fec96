"""The ways to judge Nav2's answer against ours. Each of its planners has one."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np

from ...errors import InputError
from ...experiments.measures import smoothed_cost_m, step_cost_m
from ...geometry.path import Path
from ...geometry.polyline import segment_lengths
from ...geometry.poses import Floats
from ...maps.nav2.answer import Nav2Answer
from ...planning.planner import Planner
from ...spaces.result import PlanResult
from ...text import as_sentence, describe_place, format_number, rounded
from .two_paths import Parting, apart_m, find_parting

SAME_COST = 1e-4
"""Smac adds its costs in float32, so it cannot tell paths apart that are closer than this."""
NOT_EQUAL = (
    "Costs are not expected to be equal here: neither search is exact, and their moves differ."
)

PathsAndCosts = dict[str, tuple[Path, float | None]]
Rows = list[dict[str, Any]]


class PathOffMap(InputError):
    """Nav2's path leaves its costmap, as when a rolling costmap has moved on."""


class Check(ABC):
    """`planner` gave `ours`, on the costmap on which the planner `name` gave `answer`."""

    def __init__(self, name: str, planner: Planner, ours: PlanResult, answer: Nav2Answer) -> None:
        self.name, self.planner, self.ours, self.answer = name, planner, ours, answer

    @property
    def both_found(self) -> bool:
        return self.ours.found and self.answer.found

    @cached_property
    def apart_m(self) -> float | None:
        paths = self.answer.points, self.ours.path
        return apart_m(self.planner.grid, *paths) if self.both_found else None

    @property
    def gap(self) -> str:
        """`apart_m` in words, rounded up to a millimetre."""
        return format_number(math.floor(1000 * (self.apart_m or 0) + 1) / 1000, "m", 3)

    @cached_property
    def parting(self) -> Parting | None:
        paths = self.answer.points, self.ours.path
        return find_parting(self.planner.grid, *paths) if self.both_found else None

    def verdict(self) -> list[str]:
        if not self.answer.found:
            return [f"{self.name} gave {self.answer.outcome}. {self._about_failure()}"]
        return self._about_paths() if self.ours.found else self._about_our_failure()

    def about_sides(self) -> list[str]:
        if not self.both_found:
            return []
        sides = "Both pass every obstacle on the same side."
        if self.parting is not None:
            place = describe_place(self.parting.obstacle)
            sides = f"They pass the obstacle at {place} on different sides."
        return [f"{self.name}'s path and ours are up to {self.gap} apart.", sides]

    def nav2s_paths(self) -> PathsAndCosts:
        return {"nav2": (Path.through(self.answer.path), None)}

    def row(self) -> dict[str, Any]:
        return {}

    def is_our_path(self, points: Floats) -> bool:
        """Would `planner` give this path too?"""
        return abs(segment_lengths(points).sum() - segment_lengths(self.ours.path).sum()) < 1e-3

    @staticmethod
    def totals(rows: Rows) -> dict[str, Any]:
        """What a batch of `row`s comes to. Lengths are over the queries that both solved."""
        totals, solved = {}, solved_by_both(rows)
        for who in ("ours", "nav2"):
            totals[f"solved_by_{who}"] = sum(row[f"{who}_outcome"] == "found" for row in rows)
            totals[f"{who}_total_length_m"] = round(sum(r[f"{who}_length_m"] for r in solved), 2)
        return totals

    @abstractmethod
    def _about_paths(self) -> list[str]: ...

    def _about_failure(self) -> str:
        return "We find a path." if self.ours.found else "We find no path either."

    def _about_our_failure(self) -> list[str]:
        return [as_sentence(f"{self.name} has a path, and we have none: {self.ours.message}")]


class CostCheck(Check):
    """Smac 2D: its raw path should cost what our optimum between the same two cells does."""

    def __init__(self, name: str, planner: Planner, ours: PlanResult, answer: Nav2Answer) -> None:
        grid = planner.grid
        super().__init__(name, planner, ours, answer := answer.on_centres(grid))
        self.raw_m: float | None = None
        self.optimum_m: float | None = None
        self.short_m: float | None = None
        """How far from the goal's cell Smac's tolerance let it stop."""
        passed = grid.ids_at(answer.raw)
        if (passed < 0).any() or (grid.ids_at(answer.path) < 0).any():
            raise PathOffMap("Nav2's path leaves its costmap, so it was found on another one")
        self.crosses_blocked = bool(planner.costmap.blocked.ravel()[passed[1:]].any())
        """Smac's raw path does, so it was found on another costmap."""
        if len(passed):
            goal_cell = np.floor(grid.to_cells(*ours.query.goal[:2]))
            self.short_m = math.dist(grid.cell_of(passed[-1]), goal_cell) * grid.resolution
            self.raw_m = step_cost_m(planner, answer.raw)
            ends = answer.raw[[0, -1]].tolist()
            self.optimum_m = planner.plan(*ends, goal_tolerance_m=0.0).cost

    @property
    def agrees(self) -> bool | None:
        if self.raw_m is None or self.optimum_m is None:
            return None
        is_same = math.isclose(self.raw_m, self.optimum_m, rel_tol=SAME_COST, abs_tol=1e-9)
        return is_same and not self.crosses_blocked

    def nav2s_paths(self) -> PathsAndCosts:
        smoothed = self.answer.path
        smoothed_m = smoothed_cost_m(self.planner, smoothed) if len(smoothed) else None
        return {
            "nav2_raw": (Path.through(self.answer.raw), self.raw_m),
            "nav2_smoothed": (Path.through(smoothed), smoothed_m),
        }

    def row(self) -> dict[str, Any]:
        return {
            "nav2_short_m": rounded(self.short_m),
            "optimum_to_nav2_end_m": rounded(self.optimum_m),
            "costs_agree": self.agrees,
        }

    def is_our_path(self, points: Floats) -> bool:
        """An exact search may break a tie otherwise, so only the cost must be the same."""
        return abs(step_cost_m(self.planner, points) - (self.ours.cost or 0.0)) < 1e-4

    @staticmethod
    def totals(rows: Rows) -> dict[str, Any]:
        return {
            "costs_agree": sum(bool(row["costs_agree"]) for row in rows),
            "nav2_stopped_short": sum(bool(row["nav2_short_m"]) for row in rows),
        }

    def _about_paths(self) -> list[str]:
        lines, where = [], ""
        if self.short_m:
            short, where = format_number(self.short_m, "m"), " to where it stopped"
            lines.append(f"Smac's tolerance let it stop {short} from the goal's cell.")
        if self.optimum_m is None:
            return [*lines, "Its path starts in a wall, which Smac does not check and we refuse."]
        optimum = format_number(self.optimum_m, "m", 3)
        relation = "equals" if self.agrees else "DIFFERS from"
        return [*lines, f"Our optimum{where}, {optimum}, {relation} the cost of its raw path."]

    _about_our_failure = _about_paths

    def _about_failure(self) -> str:
        if not self.ours.found:
            return super()._about_failure()
        if self.planner.costmap.blocked.ravel()[self.planner.grid.ids_at(self.ours.path[:1])].any():
            return "The start is too near a wall, which it refuses on Humble."
        return "A path exists, so look at its max_iterations and max_planning_time."


class PathCheck(Check):
    """NavFn: its path should be ours within one cell, and it should fail where we do."""

    @property
    def agrees(self) -> bool:
        if self.apart_m is None:
            return self.ours.found == self.answer.found
        return self.apart_m <= self.planner.grid.resolution

    def row(self) -> dict[str, Any]:
        return {
            "nav2_short_m": rounded(self._short_m),
            "apart_m": rounded(self.apart_m),
            "answers_agree": self.agrees,
        }

    @staticmethod
    def totals(rows: Rows) -> dict[str, Any]:
        solved, agreeing = solved_by_both(rows), [row for row in rows if row["answers_agree"]]
        within = len(solved_by_both(agreeing))
        return {
            "paths_within_one_cell": within,
            "most_apart_m": max((row["apart_m"] for row in solved), default=None),
            "both_failed": len(agreeing) - within,
            "only_one_failed": len(rows) - len(solved) - (len(agreeing) - within),
            "nav2_stopped_short": sum(bool(row["nav2_short_m"]) for row in rows),
        }

    @property
    def _short_m(self) -> float | None:
        goal = self.ours.query.goal[:2]
        return rounded(math.dist(self.answer.path[-1], goal)) if self.answer.found else None

    def _about_paths(self) -> list[str]:
        lines = []
        if self._short_m:
            short = format_number(self._short_m, "m")
            lines.append(f"{self.name}'s tolerance ended its path {short} from the goal.")
        if not self.agrees:
            return [*lines, "The paths DIFFER by more than one cell.", *self.about_sides()]
        return [*lines, f"The paths are the same within one cell: at most {self.gap} apart."]

    def _about_failure(self) -> str:
        return "We find a path, so the answers DIFFER." if self.ours.found else "We fail too."

    def _about_our_failure(self) -> list[str]:
        return ["The answers DIFFER.", *super()._about_our_failure()]


class LengthCheck(Check):
    """Smac Hybrid and Smac Lattice: the same vehicle, but other moves."""

    def nav2s_paths(self) -> PathsAndCosts:
        poses = np.column_stack((self.answer.path, self.answer.headings))
        return {"nav2": (Path.of_poses(poses), None)}

    @staticmethod
    def totals(rows: Rows) -> dict[str, Any]:
        return Check.totals(rows) | {"note": NOT_EQUAL}

    def _about_paths(self) -> list[str]:
        ours_m, nav2_m = (segment_lengths(each.path).sum() for each in (self.ours, self.answer))
        change = 100 * (ours_m / nav2_m - 1) if nav2_m else 0.0
        relation = "longer" if change > 0 else "shorter"
        return [f"Our path is {abs(change):.1f}% {relation}.", NOT_EQUAL]


class SidesCheck(Check):
    """A planner that we cannot reproduce: does its path at least go the same way as ours?"""

    def row(self) -> dict[str, Any]:
        same_sides = self.parting is None if self.both_found else None
        return {"apart_m": rounded(self.apart_m), "same_sides": same_sides}

    @staticmethod
    def totals(rows: Rows) -> dict[str, Any]:
        return Check.totals(rows) | {
            "same_sides": sum(bool(row["same_sides"]) for row in rows),
            "note": "We cannot reproduce this planner, so the paths are not expected to be equal.",
        }

    def _about_paths(self) -> list[str]:
        return self.about_sides()


def solved_by_both(rows: Rows) -> Rows:
    return [row for row in rows if row["ours_outcome"] == row["nav2_outcome"] == "found"]
