"""Plan, watch the search, and let the simulated point robot follow the route."""

from launch import Action, LaunchDescription
from launch.actions import LogInfo

from astar_grid_planner.grid.scenes import SCENES, scene_settings
from astar_grid_planner.planning.methods import METHODS
from astar_grid_planner.ros.launching.setup import (
    BOOLEAN,
    Setup,
    argument,
    describe,
    place_argument,
    preset_argument,
)


def build(setup: Setup) -> list[Action]:
    source = setup["map"] or setup["scene"]
    taken = {"map"} if source == "topic" else setup.published("map", "odom")
    beside_others = bool(taken)
    model, planner = (
        setup.given(preset="preset"),
        {"choose_ends": True, "wait_for_viewer": setup.flag("rviz")},
    )
    actions: list[Action] = []
    if beside_others:
        # A real robot may be running here. Keep off its odometry, its clicks and its actions.
        setup.remappings.append(("odom", "point_robot/odom"))
        planner["serve_actions"] = False
    if "map" in taken and source in ("", "topic"):
        actions.append(LogInfo(msg="Using the map topic of another node."))
    else:
        source, grid = setup.load(source or "u_wall")
        planner |= {end: list(at) for end, at in (("start", grid.start), ("goal", grid.goal)) if at}
        planner |= scene_settings(source)
        if "map" in taken:
            setup.remappings += [(topic, f"demo/{topic}") for topic in ("map", "plan")]
            actions.append(LogInfo(msg="Another node publishes map, so ours is demo/map."))
        actions.append(setup.node("map_publisher", given={"map": source}))
    given = model | setup.given(algorithm="method") | setup.ends()
    given |= {"explain": setup.flag("explain")} if setup["explain"] else {}
    frame = f"{setup.namespace}/point_robot".lstrip("/")
    return [
        *actions,
        setup.node("astar_planner", planner, given),
        setup.node("path_follower", {"wait_for_search": True, "robot_frame": frame}, model),
        *setup.rviz(setup.keep_clicks_private() if beside_others else []),
    ]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        argument(
            "scene", "", "A teaching scene; u_wall if no other map is given or published", SCENES
        ),
        argument("map", "", "A map file, building, or topic to use another node's map"),
        argument("method", "", "The search, or direct for none; default astar", METHODS),
        preset_argument(),
        place_argument("start"),
        place_argument("goal"),
        argument("explain", "", "Show why the route was chosen", BOOLEAN),
    ]
    return describe(arguments, build)
