"""Small maps that each show one idea. `#` is a wall, `~` is mud, and the top row is drawn first."""

from dataclasses import dataclass, field
from typing import Any

from ..geometry.poses import Pose
from ..grid.grid_map import GridMap
from .tables.maze import parse_maze


@dataclass(frozen=True)
class Scene:
    drawing: str
    settings: dict[str, Any] = field(default_factory=dict)
    """What the scene needs to make its point."""

    def grid(self, name: str) -> GridMap:
        grid = parse_maze(self.drawing.splitlines())
        grid.name = name
        grid.model |= self.settings
        return grid


@dataclass(frozen=True)
class VehicleScene:
    """Its drawing is coarser than its cells, and its start and goal have headings."""

    drawing: str
    start: Pose
    goal: Pose
    settings: dict[str, Any]

    def grid(self, name: str) -> GridMap:
        coarse = parse_maze(self.drawing.splitlines()).data
        grid = GridMap(coarse.repeat(4, axis=0).repeat(4, axis=1), 0.05, name=name)
        grid.start, grid.goal = self.start, self.goal
        # With no cell costs and no smoothing, the path is a branch of the tree on the screen.
        plain = {"inflation_radius_m": 0.0, "smooth": False, "footprint_padding_m": 0.02}
        grid.model = self.settings | plain
        return grid


SCENES: dict[str, Scene | VehicleScene] = {
    "open": Scene("""
        ............
        ............
        ............
        ............
        ...S......G.
        ............
        ............
        ............
        ............
    """),
    "u_wall": Scene("""
        ............
        ............
        ..####......
        .....#......
        ...S.#....G.
        .....#......
        ..####......
        ............
        ............
    """),
    "sealed": Scene("""
        ............
        ............
        ..####......
        ..#..#......
        ..#S.#....G.
        ..#..#......
        ..####......
        ............
        ............
    """),
    "two_doors": Scene("""
        .....#......
        .....#......
        ............
        .....###....
        .S...#.#..G.
        .......#....
        .....#.#....
        .....#......
        .....#......
    """),
    "costly_shortcut": Scene("""
        ............
        ............
        ...######...
        ...######...
        .S.~~~~~~.G.
        ...######...
        ...######...
        ...######...
        ............
    """),
    "diagonal_gap": Scene(
        """
        ............
        ........#...
        .......#....
        ......#.....
        ..S..#....G.
        ....#.......
        ...#........
        ..#.........
        .#..........
        """,
        {"neighbours": 8},
    ),
    "parking": VehicleScene(
        """
        ##############################
        #............................#
        #............................#
        #............................#
        #............................#
        #............................#
        #............................#
        #............................#
        #............................#
        #............................#
        #............................#
        #............................#
        #............................#
        #.###.###.###.###....###.###.#
        #.###.###.###.###....###.###.#
        #.###.###.###.###....###.###.#
        #.###.###.###.###....###.###.#
        #.###.###.###.###....###.###.#
        #............................#
        ##############################
        """,
        (0.7, 2.6, 0.0),
        (3.8, 0.7, 1.5708),
        {
            "preset": "car",
            "footprint": "[[0.65, 0.25], [0.65, -0.25], [-0.15, -0.25], [-0.15, 0.25]]",
            "turning_radius_m": 0.7,
            "reverse": True,
            "bin_m": 0.3,
        },
    ),
    "tight_corner": VehicleScene(
        """
        ############################
        ##################.........#
        ##################.........#
        ##################.........#
        ##################.........#
        ##################.........#
        ##################.........#
        ##################.........#
        ##################.........#
        ##################.........#
        ##################.........#
        ##################.........#
        ##################.........#
        ##################.........#
        ##################.........#
        #..........................#
        #..........................#
        #..........................#
        #..........................#
        ############################
        """,
        (0.7, 0.6, 0.0),
        (4.5, 2.1, 1.5708),
        {
            "preset": "car",
            "footprint": "[[1.5, 0.2], [1.5, -0.2], [-0.2, -0.2], [-0.2, 0.2]]",
            "turning_radius_m": 0.6,
        },
    ),
}
