"""The settings of NavFn. They are Nav2's parameters, and no others."""

from dataclasses import dataclass
from typing import Any

from ...grid.cell_values import MAX_GRADED
from ...grid.costs import nav2_inscribed_radius_m, nav2_radius_for, reach_in_cells
from ...options import setting
from ...search.algorithms import ALGORITHMS
from ...search.refusal import Refusal, SearchRefused
from ..settings import Settings
from .space import COST_FACTOR, FREE_COST

MODES = {False: "dijkstra", True: "astar"}
"""What Nav2 calls the two forms of the wave, by `use_astar`."""


@dataclass(frozen=True)
class NavFnSettings(Settings):
    algorithm: str = setting(
        MODES[False],
        "The search to run",
        choices=ALGORITHMS.keys(),
        replaces=("use_astar",),
        is_search=True,
    )
    use_astar: bool = setting(
        False,
        "Let NavFn's wave spread first where it is near the goal",
        nav2=("use_astar",),
        replaces=("algorithm",),
    )
    weight: float = 1.0
    cost_weight: float = COST_FACTOR * MAX_GRADED / FREE_COST
    smooth: bool = False
    exact_ends: bool = False
    corner_cutting: bool = False
    inflation: str = "nav2"
    blocks_whole_body: bool = False

    @property
    def title(self) -> str:
        return "NavFn with use_astar" if self.use_astar else "NavFn"

    @property
    def inscribed_radius_m(self) -> float:
        return nav2_inscribed_radius_m(self.radius_m, self.footprint_padding_m)

    def guarantee(self, is_optimal: bool) -> str:
        text = (
            "NavFn's potential only approximates the cost, "
            "so its path is not guaranteed to be a cheapest one."
        )
        if self.inflation_radius_m < self.inscribed_radius_m:
            text += " The inflation is smaller than the body, so the robot may hit a wall on it."
        return text

    def as_disc(self, resolution: float) -> dict[str, Any]:
        """The wave moves between four neighbours, and is stopped only within the inflation."""
        band_m = reach_in_cells(self.inflation_radius_m, resolution) * resolution
        disc = super().as_disc(resolution) | {"neighbours": 4}
        if band_m < self.inscribed_radius_m:
            disc |= {"radius_m": nav2_radius_for(band_m) + 1e-6, "footprint_padding_m": 0.0}
        return disc

    def decided(self) -> dict[str, Any]:
        if self.algorithm not in MODES.values():
            reason = "cannot run under NavFn, which has a search of its own"
            advice = "choose dijkstra for its plain wave, astar for use_astar, or another preset"
            raise SearchRefused(Refusal(self.algorithm, reason, advice))
        if "use_astar" in self.given:
            return {"algorithm": MODES[self.use_astar]}
        return {"use_astar": self.algorithm == MODES[True]}
