"""Theta* (Nash, Daniel, Koenig and Felner, 2007): A* whose paths may run at any angle."""

from ...errors import InputError
from ...grid.grid_map import Cell
from ...search.best_first import Search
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
            raise InputError(refusal)
        assert isinstance(space, GridSpace)
        return super().over(AnyAngleSpace(space, start, goal), start, goal)

    def relax(self, state: Cell, neighbour: Cell, cost: float) -> None:
        if state in self.parent:
            before = self.parent[state]
            line_cost = self.space.line_cost(before, neighbour)  # inf with no line of sight
            if self.g[before] + line_cost <= (self.g[state] + cost) * STRAIGHTER:
                state, cost = before, line_cost
        super().relax(state, neighbour, cost)


def theta_refusal(space: Space[Cell]) -> str:
    if type(space) is not GridSpace:
        return f"theta {PLAIN_GRID_ONLY}"
    if space.rule.heuristic not in ("auto", "euclidean"):
        return f"theta needs the heuristic euclidean or auto, not {space.rule.heuristic}"
    if space.rule.passes_between_corners:
        return "theta never cuts the corner of a wall; switch corner_cutting off"
    return ""
