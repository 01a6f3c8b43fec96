"""How a search may move on an assignment's grid."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..student.messages import free_distance

Cell = tuple[int, int]
Rows = tuple[tuple[int, ...], ...]
"""The cost of entering each cell, or WALL. A cell (a, b) is `rows[a][b]`."""
WALL, MOST_CELL_COST = 0, 9
SIDES, DIAGONALS = ((-1, 0), (0, 1), (1, 0), (0, -1)), ((-1, 1), (1, 1), (1, -1), (-1, -1))
WALLS_BESIDE = {"never": 0, "one_wall": 1, "always": 2}
"""For each value of `cut_corners`: how many of the two cells beside a diagonal may be walls."""


@dataclass(frozen=True)
class GridRules:
    neighbours: int = 4
    diagonal_cost: float = 2**0.5
    cut_corners: str = "never"
    cell_costs: bool = False
    cells: str = "row_column"
    """With `x_y`, the student's grid is the transpose of the rows: `grid[y][x]`."""

    @property
    def has_equal_steps(self) -> bool:
        return self.neighbours == 4 and not self.cell_costs

    @property
    def cost_across(self) -> float:
        """From a cell to the one at its corner, on open floor."""
        return self.diagonal_cost if self.neighbours == 8 else 2

    @property
    def cell_words(self) -> str:
        return "(x, y)" if self.cells == "x_y" else "(row, column)"

    def distance(self, cell: Cell, other: Cell) -> float:
        return free_distance(cell, other, self.cost_across)

    def priced(self, rows: Rows) -> Sequence[Sequence[int]]:
        """Without cell costs, every free cell costs 1."""
        return rows if self.cell_costs else [[min(cost, 1) for cost in row] for row in rows]

    def as_seen(self, rows: Sequence[Sequence[int]]) -> Rows:
        """From our rows to the student's, and back."""
        return tuple(zip(*rows, strict=True) if self.cells == "x_y" else map(tuple, rows))

    def place(self, cell: Cell) -> Cell:
        """From a cell to its row and column as the student sees them, and back."""
        return cell[::-1] if self.cells == "x_y" else cell

    def steps(self, rows: Rows) -> dict[Cell, list[tuple[Cell, float]]]:
        costs = {(a, b): cost for a, row in enumerate(rows) for b, cost in enumerate(row) if cost}
        return {cell: list(self._steps_from(cell, costs)) for cell in costs}

    def _steps_from(self, cell: Cell, costs: dict[Cell, int]) -> Iterator[tuple[Cell, float]]:
        a, b = cell
        for along_a, along_b in SIDES:
            if (to := (a + along_a, b + along_b)) in costs:
                yield to, costs[to]
        for along_a, along_b in DIAGONALS if self.neighbours == 8 else ():
            walls = ((a + along_a, b) not in costs) + ((a, b + along_b) not in costs)
            to = a + along_a, b + along_b
            if to in costs and walls <= WALLS_BESIDE[self.cut_corners]:
                yield to, self.diagonal_cost * costs[to]

    def diagonal_rule(self) -> str:
        if self.neighbours == 4:
            return "A step goes to one of the four sides of a cell, and never diagonally."
        return {
            "never": "A diagonal step needs both cells beside it to be free.",
            "one_wall": "A diagonal step needs one of the two cells beside it to be free.",
            "always": "A diagonal step may cut the corner of a wall, and pass between two walls.",
        }[self.cut_corners]
