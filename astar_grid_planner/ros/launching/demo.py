"""What demo.launch.py starts."""

from ...errors import InputError
from ...maps.scenes import SCENES
from ...spaces.settings import merge
from .arguments import (
    BOOLEAN,
    COMMON,
    GOAL,
    KEEPOUT,
    METHOD,
    PRESET,
    SEARCH,
    START,
    TOLERANCE,
    VEHICLE,
    Argument,
)
from .robot_file import RobotFile
from .setup import ROBOT_TOPICS, NodeDescription, Setup, Values

ARGUMENTS = (
    Argument(
        "scene", "", "A teaching scene; u_wall if no other map is given or published", tuple(SCENES)
    ),
    Argument("map", "", "A map file, building, or topic to use another node's map"),
    METHOD,
    SEARCH,
    PRESET,
    *VEHICLE,
    START,
    GOAL,
    TOLERANCE,
    KEEPOUT,
    Argument("explain", "", "Show why the path was chosen", BOOLEAN),
    *COMMON,
)


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    """A real robot may be running here unseen. So our map and odometry never take its names."""
    if setup["method"] and setup["search"]:
        raise InputError("give either method or search")
    source = setup["map"] or setup["scene"]
    published = {"map"} if source == "topic" else setup.published(*ROBOT_TOPICS)
    setup.remappings["odom"] = "point_robot/odom"
    setup.keep_off_robots_plan("demo/plan", published)
    planner: Values = {"choose_ends": True, "wait_for_viewer": setup.flag("rviz")}
    model: Values = {"preset": "robot"}
    if "map" in published and source in ("", "topic"):
        source = ""
        setup.notes.append("Using the map topic of another node.")
    else:
        source, grid = setup.open_map(source or "u_wall")
        setup.remappings["map"] = "demo/map"
        planner, model = planner | grid.own_ends, grid.model
    preset, vehicle = setup.given(preset="preset"), setup.vehicle()
    asked = setup.users_changes("astar_planner") | preset | vehicle
    named = {
        name: value for name, value in asked.items() if value != "preset" and name != "algorithm"
    }
    settings = merge(model, named, given=preset | vehicle)  # a bad one ends the launch early
    model = {"preset": settings.preset, **settings.given}
    query = setup.given(algorithm="method") | setup.given_flags(explain="explain") | setup.ends()
    query |= vehicle
    query |= setup.goal_tolerance() | setup.keepout("astar_planner") | setup.search_file()
    RobotFile(setup, ["astar_planner", "path_follower"]).refuse_unanswered(
        "astar_planner", asked | query
    )
    follower = {"wait_for_search": True, "robot_frame": setup.in_namespace("point_robot")}
    planner_node = setup.node("astar_planner", planner | model, preset | query)
    # The radius decides whether a speck of unknown space is a wall, so both must have the same.
    radius = {"radius_m": planner_node.parameters.get("radius_m", "preset")}
    return [
        *([setup.map_publisher(source, planner_node)] if source else []),
        planner_node,
        setup.node("path_follower", follower | model, preset | radius, without=["robot_radius"]),
        *setup.rviz({}),
    ]
