"""What lab.launch.py starts."""

from ...lab.cases import CASES
from ...maps.scenes import SCENES
from .arguments import COMMON, GOAL, METHOD, PRESET, SEARCH, START, Argument
from .setup import NodeDescription, Setup

ARGUMENTS = (
    Argument("scene", "u_wall", "The scene to open", tuple(SCENES)),
    Argument("map", "", "A map file to open instead"),
    Argument("case", "", "A ready question to open", tuple(CASES)),
    METHOD,
    SEARCH,
    PRESET,
    START,
    GOAL,
    Argument("view", "top", "Open from above, or in the saved 3D view", ("3d",)),
    *COMMON,
)


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    source, _ = setup.open_map(setup["map"] or setup["scene"])
    given = setup.given(preset="preset", method="method", case="case") | setup.ends()
    given |= setup.search_file() | setup.resolution()
    return [
        setup.node("astar_lab", {"raised_walls": setup["view"] == "3d"}, given | {"map": source}),
        *setup.rviz({"map": "astar_lab/stage"}, config="lab", view=setup["view"]),
    ]
