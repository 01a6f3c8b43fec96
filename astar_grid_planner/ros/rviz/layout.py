"""Where things stand in RViz: the map on the left, and a panel of text to its right."""

from dataclasses import dataclass
from functools import lru_cache

from ...geometry.poses import Point
from ...grid.grid_map import GridMap
from ...grid.mapped_part import mapped_part

ROWS = 36
ASPECT = 1.75
"""Of the view in the window that `open_rviz` opens."""
PANEL_ROWS_WIDE = 21
LAB_PANEL_ROWS_WIDE = 22
STAGE_COLUMN = -38.5
"""The left edge of the lab's stage, in the panel's columns."""
LINE_CHARACTERS = 58
ROBOT_ROW, ANSWER_ROW = 10, 25
"""Nodes share the panel: the search comes first, then the robot, then explanations."""


@dataclass(frozen=True)
class Layout:
    bounds: tuple[float, float, float, float]
    panel_width: float = PANEL_ROWS_WIDE
    """In rows."""

    @staticmethod
    @lru_cache(maxsize=1)
    def of(grid: GridMap) -> "Layout":
        """Round the mapped floor, which may be a small room in a large unknown map."""
        return Layout(mapped_part(grid).bounds())

    @property
    def row_m(self) -> float:
        """The height of one row of text. Every symbol's size derives from it."""
        left, bottom, right, top = self.bounds
        return max(
            (top - bottom) / (ROWS - 2), (right - left) / (ASPECT * ROWS - self.panel_width - 3)
        )

    @property
    def centre(self) -> Point:
        left, bottom, right, top = self.bounds
        return (left + right + (self.panel_width + 1) * self.row_m) / 2, (bottom + top) / 2

    def at(self, row: float, column: float = 0) -> Point:
        """The middle of a row of the panel, `column` row heights from its left edge."""
        return (
            self.bounds[2] + (1 + column) * self.row_m,
            self.centre[1] + (ROWS / 2 - 1 - row) * self.row_m,
        )


def lab_stage(bounds: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    """The part of the view that the lab draws maps in: all that is left beside its panel."""
    layout = Layout(bounds, LAB_PANEL_ROWS_WIDE)
    left, bottom, right, top = bounds
    half_width = (ASPECT * ROWS - LAB_PANEL_ROWS_WIDE - 3) * layout.row_m / 2
    half_height = (ROWS - 10) * layout.row_m / 2
    scale = max((right - left) / 2 / half_width, (top - bottom) / 2 / half_height)
    x, y = (left + right) / 2, (bottom + top) / 2
    return (
        x - scale * half_width,
        y - scale * half_height,
        x + scale * half_width,
        y + scale * half_height,
    )
