"""Theta* (Nash, Daniel, Koenig and Felner, 2007): A* whose paths may run at any angle."""

from ...grid.grid_map import Cell
from ...search.best_first import Search
from ...search.refusal import Refusal, SearchRefused
from ...search.space import Space
from ..kernels.layout import STRAIGHTER
from .any_angle import AnyAngleSpace
from .space import PLAIN_GRID_ONLY, GridSpace


class ThetaStar(Search[Cell]):
    """A cell's parent need not be its neighbour. It may be any cell in its line of sight."""

    space: AnyAngleSpace

    @classmethod
    def over(cls, space: Space[Cell], start: Cell, goal: Cell) -> Search[Cell]:
        if refusal := theta_refusal(space):
            raise SearchRefused(refusal)
        assert isinstance(space, GridSpace)
        return super().over(AnyAngleSpace(space, start, goal), start, goal)

    def relax(self, state: Cell, neighbour: Cell, cost: float) -> None:
        if state in self.parent:
            before = self.parent[state]
            line_cost = self.space.line_cost(before, neighbour)  # inf with no line of sight
            if self.g[before] + line_cost <= (self.g[state] + cost) * STRAIGHTER:
                state, cost = before, line_cost
        super().relax(state, neighbour, cost)


def theta_refusal(space: Space[Cell]) -> Refusal | str:
    if type(space) is not GridSpace:
        return Refusal("theta", PLAIN_GRID_ONLY, "use astar")
    if space.rule.heuristic not in ("auto", "euclidean"):
        return Refusal(
            "theta",
            "needs the straight line as its heuristic",
            f"use euclidean or auto, not {space.rule.heuristic}",
            {"heuristic": "auto"},
        )
    if space.rule.passes_between_corners:
        return Refusal(
            "theta",
            "never cuts the corner of a wall, and these settings allow that",
            "switch corner_cutting off",
            {"corner_cutting": False},
        )
    return ""
