"""What demo.launch.py starts."""

from ...grid.scenes import SCENES, scene_settings
from .arguments import BOOLEAN, COMMON, GOAL, METHOD, PRESET, START, Argument
from .setup import PRIVATE_CLICKS, NodeDescription, Setup, Values, maps_own_ends, open_map

ARGUMENTS = (
    Argument(
        "scene", "", "A teaching scene; u_wall if no other map is given or published", tuple(SCENES)
    ),
    Argument("map", "", "A map file, building, or topic to use another node's map"),
    METHOD,
    PRESET,
    START,
    GOAL,
    Argument("explain", "", "Show why the route was chosen", BOOLEAN),
    *COMMON,
)


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    source = setup["map"] or setup["scene"]
    taken = {"map"} if source == "topic" else setup.published("map", "odom")
    planner: Values = {"choose_ends": True, "wait_for_viewer": setup.flag("rviz")}
    nodes = []
    if taken:
        # A real robot may be running here. Keep off its odometry, its clicks and its actions.
        setup.remappings["odom"] = "point_robot/odom"
        planner["serve_actions"] = False
    if "map" in taken and source in ("", "topic"):
        setup.notes.append("Using the map topic of another node.")
    else:
        source, grid = open_map(source or "u_wall")
        planner |= maps_own_ends(grid) | scene_settings(source)
        if "map" in taken:
            setup.remappings |= {"map": "demo/map", "plan": "demo/plan"}
            setup.notes.append("Another node publishes map, so ours is demo/map.")
        nodes.append(setup.node("map_publisher", given={"map": source}))
    model = setup.given(preset="preset")
    query = setup.given(algorithm="method") | setup.given_flags(explain="explain") | setup.ends()
    follower = {"wait_for_search": True, "robot_frame": setup.in_namespace("point_robot")}
    return [
        *nodes,
        setup.node("astar_planner", planner, model | query),
        setup.node("path_follower", follower, model),
        *setup.rviz(PRIVATE_CLICKS if taken else {}),
    ]
