"""An assignment is a list of tasks. Each is one function, with points for each of its skills."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from pathlib import Path

from ..student.messages import Grid, Signature
from .grid_rules import WALL, Cell, GridRules, Rows

SEARCHES = {
    "astar": "A*",
    "dijkstra": "Dijkstra's algorithm",
    "bfs": "breadth-first search",
    "dfs": "depth-first search",
}
KINDS = SEARCHES | {"heuristic": "a heuristic", "inflation": "the inflation of a map"}
_ANY_SEARCH = {"no_path": 2, "expands_once": 2, "start_is_goal": 1, "figures": 2, "imports": 1}
WEIGHTS = {
    "astar": {"valid_path": 6, "cheapest_path": 5, "saves_work": 3, **_ANY_SEARCH},
    "dijkstra": {"valid_path": 6, "cheapest_path": 8, **_ANY_SEARCH},
    "bfs": {"valid_path": 6, "cheapest_path": 8, **_ANY_SEARCH},
    "dfs": {"valid_path": 8, "depth_first": 6, **_ANY_SEARCH},
    "heuristic": {"admissible": 8, "consistent": 5, "saves_work": 6, "imports": 1},
    "inflation": {"one_wall": 8, "many_walls": 6, "edges": 5, "imports": 1},
}
"""The skills of each kind of task, and how its points are shared among them."""
SKILLS = {
    "valid_path": "It returns a valid path",
    "cheapest_path": "Its path is a cheapest one",
    "depth_first": "It searches depth first",
    "saves_work": "The heuristic saves work",
    "no_path": "It says when there is no path",
    "expands_once": "It does not expand states again and again",
    "start_is_goal": "It handles a start that is the goal",
    "figures": "The cost or the count that it returns is right",
    "imports": "The file can be imported",
    "admissible": "It never overestimates",
    "consistent": "It is consistent",
    "one_wall": "It inflates one wall",
    "many_walls": "It inflates several walls",
    "edges": "It inflates walls at the edge of the map",
}


def skills_of(kind: str, signature: Signature) -> list[str]:
    has_figures = bool({"cost", "expanded"} & set(signature.returns))
    return [skill for skill in WEIGHTS[kind] if skill != "figures" or has_figures]


def shared_points(points: float, kind: str, signature: Signature) -> dict[str, float]:
    """Each share has two decimals, and together they are the whole.

    >>> list(shared_points(1, "inflation", Signature("inflate", ())).values())
    [0.4, 0.3, 0.25, 0.05]
    """
    skills = skills_of(kind, signature)
    weights = [WEIGHTS[kind][skill] for skill in skills]
    if "figures" in skills:  # its share comes from the first two
        weights[:2] = weights[0] - 1, weights[1] - 1
    sums = list(accumulate(weights, initial=0))
    ends = [round(points * each / sums[-1], 2) for each in sums]
    return {s: round(high - low, 2) for s, (low, high) in zip(skills, pairwise(ends), strict=True)}


@dataclass(frozen=True, eq=False)
class OwnMap:
    """One of the lecturer's maps. Its first row is the top one."""

    name: str
    rows: Rows
    ends: tuple[Cell, Cell] | None
    is_public: bool
    files: tuple[Path, ...]


@dataclass(frozen=True)
class GridValues:
    """What a student's grid is made of."""

    is_numpy: bool = False
    wall: float = 1
    free: float = 0


@dataclass(frozen=True, eq=False)
class Task:
    signature: Signature
    kind: str
    points: Mapping[str, float]
    """For each skill that is marked."""
    rules: GridRules = field(default_factory=GridRules)
    values: GridValues = field(default_factory=GridValues)
    seed: int = 0
    maps: tuple[OwnMap, ...] = ()
    is_undirected: bool = False
    """Each edge of a graph runs both ways, at one cost."""
    shape: str = "disc"
    radii: tuple[float, ...] = (1, 2, 3)

    @property
    def takes_grid(self) -> bool:
        return "grid" in self.signature.takes

    def grid(self, rows: Rows) -> Grid:
        values = {WALL: self.values.wall} | ({} if self.rules.cell_costs else {1: self.values.free})
        seen = [[values.get(cost, cost) for cost in row] for row in self.rules.as_seen(rows)]
        return Grid(seen, self.values.is_numpy)


@dataclass(frozen=True)
class Assignment:
    tasks: tuple[Task, ...]
    title: str = ""
    file: str = ""
    """The name of the file that students hand in."""
    provided: tuple[Path, ...] = ()
    starter: Path | None = None

    @property
    def own_files(self) -> list[Path]:
        """The lecturer's code, which a student may hand in again."""
        adapters = [task.signature.adapter for task in self.tasks if task.signature.adapter]
        return list(dict.fromkeys([*adapters, *self.provided]))
