"""What demo.launch.py starts."""

from ...errors import InputError
from ...maps.scenes import SCENES
from ...spaces.settings import merge
from ..conversions.names import WALL_SETTINGS
from . import arguments as shared
from .arguments import BOOLEAN, COMMON, ENDS, PRESET, VEHICLE, Argument
from .robot_file import RobotFile
from .setup import ROBOT_TOPICS, NodeDescription, Setup, Values, as_parameters

EXPLAIN = Argument("explain", "", "Show why the path was chosen", BOOLEAN)
QUERY = (shared.METHOD, shared.SEARCH, *ENDS, shared.TOLERANCE, EXPLAIN)
ARGUMENTS = (
    Argument("scene", "", "A teaching scene; u_wall if there is no other map", tuple(SCENES)),
    Argument("map", "", "A map file, building, or topic to use another node's map"),
    *(PRESET, shared.SPACE, *VEHICLE, *QUERY, shared.KEEPOUT, shared.RESOLUTION, *COMMON),
)


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    """Our map and odometry never take a real robot's names, since one may be here unseen."""
    if setup["method"] and setup["search"]:
        raise InputError("give either method or search")
    source, space = setup["map"] or setup["scene"], setup.space("astar_planner")
    published = {"map"} if source == "topic" else setup.published(*ROBOT_TOPICS)
    setup.remappings["odom"] = "point_robot/odom"
    setup.keep_off_robots_plan("demo/plan", published)
    planner: Values = {"choose_ends": True, "wait_for_viewer": setup.flag("rviz")}
    maps_own: Values = {"preset": "robot"}
    if "map" in published and source in ("", "topic"):
        source = ""
        setup.notes.append("Using the map topic of another node.")
    else:
        source, grid = setup.open_map(source or "u_wall", space.get("preset"))
        setup.remappings["map"] = "demo/map"
        planner, maps_own = planner | grid.own_ends, grid.model
    users, preset = setup.users_settings(), setup.given(PRESET)
    settings = merge(maps_own, space, given=users | preset).changed(**setup.given(*VEHICLE))
    model = space | as_parameters(settings)
    file = RobotFile(setup, ["astar_planner", "path_follower"])
    file.refuse_size("astar_planner", users | setup.given(*VEHICLE))
    query = setup.given(*QUERY) | file.keepout("astar_planner")
    follower = {"wait_for_search": True, "robot_frame": setup.in_namespace("point_robot")}
    follower |= {name: model[name] for name in WALL_SETTINGS if name in model}
    # The radius decides whether a speck of unknown space is a wall, so both must have the same.
    same = space | {"preset": settings.preset, "radius_m": settings.radius_m}
    return [
        *([setup.map_publisher(source, settings)] if source else []),
        setup.node("astar_planner", planner | model, query, without=[*users, *space]),
        setup.node("path_follower", follower, same, without=["robot_radius"]),
        *setup.rviz({}),
    ]
