"""Step through a search, edit the walls and inspect cells, with the mouse in RViz."""

from launch import Action, LaunchDescription

from astar_grid_planner.grid.scenes import SCENES
from astar_grid_planner.lab.cases import CASES
from astar_grid_planner.planning.methods import METHODS
from astar_grid_planner.ros.launching.setup import (
    Setup,
    argument,
    describe,
    place_argument,
    preset_argument,
)


def build(setup: Setup) -> list[Action]:
    source, _ = setup.load(setup["map"] or setup["scene"])
    given = setup.given(preset="preset", method="method", case="case") | setup.ends()
    return [
        setup.node("astar_lab", {"raised_walls": setup["view"] == "3d"}, given | {"map": source}),
        *setup.rviz([("map", "astar_lab/stage")], config="lab", view=setup["view"]),
    ]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        argument("scene", "u_wall", "The scene to open", SCENES),
        argument("map", "", "A map file to open instead"),
        argument("case", "", "A ready question to open", CASES),
        argument("method", "", "The search, or direct for none; default astar", METHODS),
        preset_argument(),
        place_argument("start"),
        place_argument("goal"),
        argument("view", "top", "Open from above, or in the saved 3D view", ["3d"]),
    ]
    return describe(arguments, build)
