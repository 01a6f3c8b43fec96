"""What drive.launch.py starts."""

from typing import Any

from ...grid.errors import InputError, finite_number
from ...grid.grid_map import GridMap
from ...motion.commanding import COMMAND_TYPES
from ...planning.margins import REAL_MARGIN_M, Radii, choose_radii
from ...planning.planner import Planner
from ...planning.settings import ROBOT_RADIUS_M, Settings, make_settings, settings_for
from ...planning.suggested_ends import choose_ends
from .arguments import BOOLEAN, COMMON, GOAL, START, Argument
from .setup import ROBOT_TOPICS, NodeDescription, Setup, Values, open_map

ARGUMENTS = (
    Argument("sim", "true", "Drive a simulated base, or your own", BOOLEAN),
    Argument("map", "", "A map file. With sim:=false, a map that is published already wins"),
    Argument("radius", "", f"Of the robot's body in metres; default {ROBOT_RADIUS_M}"),
    Argument("margin", "", f"Planned beyond the radius; default {REAL_MARGIN_M} m, or 0 with sim"),
    Argument("scan", "", "Stop for obstacles on scan, and plan round them; default true", BOOLEAN),
    Argument("base_frame", "", "The robot's frame in TF; default base_link"),
    Argument(
        "cmd_vel_type",
        "",
        "What the base listens for; default auto",
        ("auto", *COMMAND_TYPES),
    ),
    START,
    GOAL,
    *COMMON,
)
SIMULATED_TOPICS = (
    "cmd_vel",
    "odom",
    "scan",
    "map",
    "base_plan",
    "planner_heartbeat",
    "initialpose",
)


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    sensors = setup.given(base_frame="base_frame") | setup.given_flags(use_scan="scan")
    model: Values = {"preset": "robot"}
    if setup.flag("sim"):
        sensors["base_frame"] = setup.in_namespace("sim_base")
        source, grid = open_map(setup["map"] or "building")
        # A base has a body, so a map that is meant for a point gives only its other settings.
        own = settings_for(grid)
        model = grid.model if own.radius_m else grid.model | model
        radii = _radii(setup, own.radius_m or ROBOT_RADIUS_M)
        planner_settings = make_settings(**model).changed(radius_m=radii.planned_m)
        owner, world = "sim_base", [_simulated_base(setup, grid, planner_settings, radii)]
    else:
        source, maps_radius_m = _map_for_real_base(setup)
        # A map may have been saved for another robot, so it can only make this one larger.
        owner, world, radii = "base_driver", [], _radii(setup, max(maps_radius_m, ROBOT_RADIUS_M))
    # No other planner hears these, and a real base never shares them with a simulated one.
    clicks = {topic: f"{owner}/{topic}" for topic in ("goal_pose", "clicked_point")}
    defaults = model | {"pose_from": "tf", "use_scan": True}
    planner = setup.node(
        "astar_planner",
        defaults | {"playback_s": 0.0},
        sensors | {"drives_base": True, "radius_m": radii.planned_m},
        {f"~/{topic}": private for topic, private in clicks.items()},
    )
    driver = setup.node(
        "base_driver",
        defaults,
        sensors | setup.given(cmd_vel_type="cmd_vel_type") | {"radius_m": radii.body_m},
    )
    if source:
        world.insert(0, setup.map_publisher(source, planner))
    # Here 2D Pose Estimate is for the localiser, or for the simulated base.
    tools = clicks | {"initialpose": setup.remappings.get("initialpose", "initialpose")}
    rviz = setup.rviz({f"astar_planner/{tool}": topic for tool, topic in tools.items()})
    return [*world, planner, driver, *rviz]


def _simulated_base(
    setup: Setup, grid: GridMap, settings: Settings, radii: Radii
) -> NodeDescription:
    start, goal = choose_ends(Planner(grid, settings), **setup.ends())
    # Nothing meant for the simulated base may reach a real one that shares the network unseen.
    setup.remappings |= {topic: f"sim_base/{topic}" for topic in SIMULATED_TOPICS}
    published = setup.published(*ROBOT_TOPICS)
    setup.keep_off_robots_plan("sim_base/plan", published)
    if published:
        setup.remappings["goal_pose"] = "sim_base/goal_pose"
    base = {
        "start": list(start),
        "goal": list(goal),
        "radius_m": radii.body_m,
        "base_frame": setup.in_namespace("sim_base"),
    }
    return setup.node("sim_base", given=base)


def _map_for_real_base(setup: Setup) -> tuple[str, float]:
    """The map's name and its model's radius. No name if another node is to publish the map."""
    if setup.ends():
        raise InputError(
            "a real base starts where it stands, and moves only for a goal that you send"
        )
    published = setup.published("map", "plan")
    setup.keep_off_robots_plan("base_driver/plan", published & {"plan"})
    if not setup["map"]:
        return "", 0.0
    source, grid = open_map(setup["map"])
    if "map" in published:
        setup.notes.append(f"Another node publishes map, so that is used and {source} is not.")
    return "" if "map" in published else source, settings_for(grid).radius_m


def _radii(setup: Setup, usual_radius_m: float) -> Radii:
    driver, planner = map(setup.users_parameters, ("base_driver", "astar_planner"))
    return choose_radii(
        is_simulated=setup.flag("sim"),
        usual_radius_m=usual_radius_m,
        radius_m=_stated_m(setup["radius"], "radius"),
        margin_m=_stated_m(setup["margin"], "margin"),
        drivers_radius_m=_stated_m(driver.get("radius_m"), "base_driver's radius_m"),
        planners_radius_m=_stated_m(planner.get("radius_m"), "astar_planner's radius_m"),
    )


def _stated_m(value: Any, name: str) -> float | None:
    return None if value in (None, "", "preset") else finite_number(value, name)
