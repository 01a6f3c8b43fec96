"""What lab.launch.py starts."""

from dataclasses import replace

from ...lab.cases import CASES
from ...maps.scenes import SCENES
from .arguments import COMMON, ENDS, METHOD, PRESET, RESOLUTION, SEARCH, SPACE, Argument
from .setup import NodeDescription, Setup

FOR_LAB = (
    Argument("case", "", "A ready question to open", tuple(CASES)),
    *(replace(METHOD, parameter="method"), SEARCH, PRESET, SPACE, *ENDS, RESOLUTION),
)
ARGUMENTS = (
    Argument("scene", "u_wall", "The scene to open", tuple(SCENES)),
    Argument("map", "", "A map file to open instead"),
    Argument("view", "top", "Open from above, or in the saved 3D view", ("3d",)),
    *FOR_LAB,
    *COMMON,
)


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    space = setup.space("astar_lab")  # first, since the map may have been saved for it
    source, _ = setup.open_map(setup["map"] or setup["scene"], space.get("preset"))
    given = setup.given(*FOR_LAB) | {"map": source}
    return [
        setup.node("astar_lab", space | {"raised_walls": setup["view"] == "3d"}, given),
        *setup.rviz({"map": "astar_lab/stage"}, config="lab", view=setup["view"]),
    ]
