"""The settings of a search over cells."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ...grid.grid_map import Cell
from ...options import Option, setting
from ...search.checks import check_function
from ..settings import Settings
from .moves import MoveRule
from .units import HEURISTICS


class HeuristicOption(Option):
    def checked(self, name: str, value: Any, kind: type | None = None) -> Any:
        if isinstance(value, str):
            return super().checked(name, value)
        check_function(value, "heuristic, if it is not a name,", "cell", "goal")
        return value


class StepCostOption(Option):
    def checked(self, name: str, value: Any, kind: type | None = None) -> Any:
        if value is not None:
            check_function(value, name, "cell", "next_cell")
        return value


@dataclass(frozen=True)
class GridSettings(Settings, MoveRule):
    """`heuristic` may be a function, as `step_cost` is. Both take two cells and give metres."""

    heuristic: Any = setting(
        "auto",
        "The heuristic h; auto is manhattan for 4 neighbours and octile for 8",
        HeuristicOption,
        choices=("auto", *HEURISTICS),
        label="Heuristic",
        is_search=True,
    )
    documented_order: bool = setting(
        True, "Always expand by f, then h, then id, even where it is slower", is_search=True
    )
    step_cost: Callable[[Cell, Cell], float] | None = setting(
        None, "Replaces the cost of each step", StepCostOption, replaces=("smooth",)
    )
    rounds_as_smac: bool = False
    """Find the cell of a start or a goal in float32."""

    @property
    def allows_any_order(self) -> bool:
        """Is the optimum all that is asked for? A chosen heuristic or weight asks for more."""
        is_plain = self.heuristic == "auto" and self.weight == 1 and self.step_cost is None
        return is_plain and not self.documented_order

    def guarantee(self, is_optimal: bool) -> str:
        return f"It is {'' if is_optimal else 'not '}guaranteed to be a cheapest path on the grid."

    def exact(self) -> Settings:
        return self.changed(algorithm="astar", heuristic="auto", weight=1.0, documented_order=False)

    def for_trials(self) -> Settings:
        """Every search finds a path if there is one, and cell costs never decide that."""
        # Without corner cutting, straight steps reach all that diagonal ones do. A path of them
        # then holds every cell that the robot needs to be open.
        needs_diagonals = self.passes_between_corners or self.step_cost is not None
        neighbours = self.neighbours if needs_diagonals else 4
        return self.exact().changed(smooth=False, inflation_radius_m=0, neighbours=neighbours)

    def decided(self) -> dict[str, Any]:
        if self.step_cost is not None and self.given.get("smooth"):
            raise InputError("smooth cannot price a straight line with a step_cost of one's own")
        return {} if self.step_cost is None else {"smooth": False}
