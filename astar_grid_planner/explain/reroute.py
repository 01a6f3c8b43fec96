"""Which one setting to change, so that the path goes the way of a chosen place."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..geometry.polyline import densified, nearest_on_path, stretch
from ..geometry.poses import Floats, Pose
from ..grid.enclosure import between
from ..grid.grid_map import GridMap, Mask
from ..planning.planner import Planner
from ..spaces.relaxation import Changes
from ..spaces.result import PlanResult
from ..spaces.settings import Settings
from ..text import format_number, format_setting
from .explanation import Explanation, Passage
from .nearby import NearbyPlanner

LADDERS = {
    "cost_weight": (0, 0.2, 0.5, 1, 1.5, 2, 3, 5, 7, 10, 15, 25, 50),
    "inflation_radius_m": (0, 0.15, 0.3, 0.4, 0.55, 0.7, 1, 1.5, 2, 3),
    "cost_scaling_per_m": (0.5, 1, 2, 3, 5, 7, 10, 15, 25),
}
RADIUS_SHARES = (0.25, 0.5, 0.65, 0.8, 0.9, 1.1, 1.25, 1.5, 2, 3)
DECIMALS = 2
THROUGH_CELLS = 1.5
ROUNDING_M = 1e-6


@dataclass(frozen=True)
class Reroute:
    setting: str
    old: Any
    new: Any
    length_m: float | None


class RerouteSearch:
    def __init__(self, planner: Planner, result: PlanResult, via: Pose) -> None:
        self._planner, self._result = planner, result
        self._via = np.array(via[:2])
        # A user's own function takes cells of the whole map, and a greedy search may go anywhere.
        settings, is_any_angle = planner.settings, planner.family.algorithm.is_any_angle
        is_direct = settings.exact() is None or (is_any_angle and settings.weight <= 1)
        self._stays_near = (result.optimal or is_direct) and not vars(settings).get("step_cost")

    @classmethod
    def of(cls, planner: Planner, explanation: Explanation) -> RerouteSearch | None:
        """None unless a search over cells left out a place that is on the map."""
        detour = explanation.detour
        if (
            detour
            and explanation.alternatives
            and detour.passage is Passage.NONE
            and planner.grid.cell_at(detour.via)
        ):
            return cls(planner, explanation.result, detour.via)
        return None

    def settings_to_try(self) -> list[str]:
        planner = self._planner
        can_inflate = not planner.costmap.is_ready_made or planner.grid.inflated_for is not None
        has_effect = {
            "cost_weight": bool(planner.costmap.costs[~planner.costmap.blocked].any()),
            "inflation_radius_m": can_inflate,
            "cost_scaling_per_m": can_inflate and planner.settings.inflation_radius_m > 0,
            "radius_m": can_inflate and planner.settings.radius_m > 0,
            "allow_unknown": bool(planner.costmap.unknown.any()),
            "use_astar": True,
        }
        if vars(planner.settings).get("step_cost"):  # it replaces the costs of the cells
            has_effect = {name: has_effect[name] for name in ("radius_m", "allow_unknown")}
        return [
            name for name in has_effect if has_effect[name] and name in planner.settings.options
        ]

    def reroutes(self, name: str) -> Iterator[Reroute]:
        """The nearest winning value below the present one, and the nearest above it."""
        old = getattr(self._planner.settings, name)
        for ladder in self._ladders(name, old):
            if (new := self._first_winner(name, old, ladder)) is None:
                continue
            # The claim is about the user's own search, which may break a tie in another way.
            if result := self._going_that_way(self._planner.settings, {name: new}, is_final=True):
                yield Reroute(name, old, new, result.length)

    def _ladders(self, name: str, old: Any) -> list[list[Any]]:
        if isinstance(old, bool):
            return [[not old]]
        shares = [round(old * share, DECIMALS) for share in RADIUS_SHARES if old * share <= 10]
        values = [each for each in LADDERS.get(name, shares) if self._covers_the_body(name, each)]
        return [[each for each in values if each < old][::-1], [v for v in values if v > old]]

    def _covers_the_body(self, name: str, value: float) -> bool:
        """Nav2 blocks nothing beyond its inflation, so with too little the robot hits walls."""
        old = self._planner.settings
        if not old.follows_nav2:
            return True
        new = old.changed(**{name: value})
        return new.inflation_radius_m - new.radius_m >= min(
            old.inflation_radius_m - old.radius_m, 0
        )

    def _first_winner(self, name: str, loser: Any, ladder: Sequence[Any]) -> Any:
        for winner in ladder:
            if self._wins(name, winner):
                while not isinstance(winner, bool) and abs(winner - loser) > 1.5 * 10**-DECIMALS:
                    middle = round((winner + loser) / 2, DECIMALS)
                    winner, loser = (
                        (middle, loser) if self._wins(name, middle) else (winner, middle)
                    )
                return winner
            loser = winner
        return None

    def _wins(self, name: str, value: Any) -> bool:
        """Any search that finds a cheapest path may stand in for the user's, if that one does."""
        own = self._planner.settings
        settings = (self._result.optimal and own.exact()) or own
        return self._going_that_way(settings.changed(smooth=False), {name: value}) is not None

    def _going_that_way(
        self, settings: Settings, change: Changes, is_final: bool = False
    ) -> PlanResult | None:
        """A final check is made on the whole map, just as `plan` would do it."""
        grid = self._planner.grid
        try:
            planner = NearbyPlanner(grid, settings.changed(**change), self._places(is_final))
            result = planner.plan(self._result.query, record=is_final)
        except InputError:
            return None  # that search cannot run on the changed model
        return result if self._goes_that_way(planner, result) else None

    def _places(self, is_final: bool) -> Floats:
        """What the searched part of the map must hold."""
        if is_final or not self._stays_near:
            return self._planner.grid.corners()
        return np.vstack((self._result.grid_path, self._via))

    def _goes_that_way(self, planner: NearbyPlanner, result: PlanResult) -> bool:
        """Through the place, or in sight of it after changing to its side of an obstacle."""
        if not result.found:
            return False
        path, old_path = result.grid_path, self._result.grid_path
        gap_m, along_m = nearest_on_path(path, self._via)
        if gap_m >= nearest_on_path(old_path, self._via)[0] - ROUNDING_M:
            return False
        if gap_m <= THROUGH_CELLS * planner.part.grid.resolution:
            return True
        grid, walls = self._walls(planner)
        if not (between(grid, path, old_path) & walls).any():
            return False
        sight = np.array([stretch(path, along_m)[0], self._via])
        if walls.ravel()[grid.ids_at(densified(sight, grid.resolution / 2))].any():
            return False
        if (through := self._through_the_place(planner)) is None:
            return True
        grid, walls = self._walls(planner)  # its part of the map may have grown
        return not (between(grid, path, through) & walls).any()

    def _walls(self, planner: NearbyPlanner) -> tuple[GridMap, Mask]:
        """Those that the old and the changed model share."""
        old = self._planner.costmap.walls.mask[planner.box]
        return planner.part.grid, planner.part.costmap.walls.mask & old

    def _through_the_place(self, planner: NearbyPlanner) -> Floats | None:
        """None if the place is too near a wall to stand on."""
        legs = planner.plan_legs((self._result.start, tuple(self._via.tolist()), self._result.goal))
        return np.vstack([leg.grid_path for leg in legs]) if legs[-1].found else None


def reroute_sentences(
    reroutes: list[Reroute], tried: list[str], names: Mapping[str, str]
) -> list[str]:
    if not reroutes:
        listed = ", ".join(names.get(name, name) for name in tried) or "a setting"
        return [f"No single change that was tried does it. We tried {listed}."]
    return [
        f"Change {names.get(each.setting, each.setting)} from {format_setting(each.old)} to "
        f"{format_setting(each.new)}. The path is then {format_number(each.length_m, 'm')} long."
        for each in reroutes
    ]
