"""What drive.launch.py starts."""

import re
from typing import Any

from ...grid.errors import InputError, finite_number
from ...motion.links.commanding import COMMAND_TYPES
from ...motion.simulation.lasers import LASERS, USUAL_LASER
from ...planning.margins import BASE_GOAL_TOLERANCE_M, MARGIN_M, Radii, choose_radii
from ...planning.planner import Planner
from ...planning.replanning import check_has_body
from ...planning.settings import ROBOT_RADIUS_M, make_settings, settings_for
from ...planning.suggested_ends import choose_ends
from .arguments import BOOLEAN, COMMON, GOAL, KEEPOUT, START, TOLERANCE, Argument
from .setup import ROBOT_TOPICS, NodeDescription, Setup, Values, checked_namespace

REAL_TOPICS = ("cmd_vel", "scan", "map")
ARGUMENTS = (
    Argument("sim", "true", "Drive a simulated base, or your own", BOOLEAN),
    Argument("map", "", "A map file. With sim:=false, a map that is published already wins"),
    Argument("radius", "", f"Of the robot's body in metres; default {ROBOT_RADIUS_M}"),
    Argument("margin", "", f"Planned beyond the radius; default {MARGIN_M} m"),
    Argument("scan", "", "Stop for obstacles on scan, and plan round them; default true", BOOLEAN),
    Argument("base_frame", "", "The robot's frame in TF; default base_link"),
    Argument("odom_frame", "", "The frame of its odometry in TF; default odom"),
    *(
        Argument(f"{topic}_topic", "", f"Your robot's name for the topic {topic}")
        for topic in REAL_TOPICS
    ),
    Argument("tf_topic", "tf", "With /tf, a robot in a namespace is looked for in the global TF"),
    Argument(
        "cmd_vel_type",
        "",
        "What the base listens for; default auto",
        ("auto", *COMMAND_TYPES),
    ),
    Argument("noise", "", "Give the simulated base the faults of a real one", BOOLEAN),
    Argument("laser", "", f"Its laser, with noise; default {USUAL_LASER}", tuple(LASERS)),
    Argument("seed", "", "Of the noise; default 0"),
    START,
    GOAL,
    TOLERANCE,
    KEEPOUT,
    *COMMON,
)
SIMULATED_TOPICS = (
    "cmd_vel",
    "odom",
    "scan",
    "map",
    "base_plan",
    "planner_heartbeat",
    "driver_heartbeat",
    "initialpose",
)


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    _refuse_what_has_no_effect(setup)
    tf_topic = _topic(setup, "tf_topic")
    setup.remappings |= {"/tf": tf_topic, "/tf_static": f"{tf_topic}_static"}
    sensors = setup.given(base_frame="base_frame", odom_frame="odom_frame")
    sensors |= setup.given_flags(use_scan="scan") | setup.keepout("astar_planner", "base_driver")
    model: Values = {"preset": "robot"}
    if setup.flag("sim"):
        frame = setup.in_namespace("sim_base")
        sensors |= {"base_frame": frame, "odom_frame": f"{frame}_odom"}
        source, grid = setup.open_map(setup["map"] or "building")
        # A base has a body, so a map that is meant for a point gives only its other settings.
        if (own := settings_for(grid)).is_vehicle:
            check_has_body(own)
        model = grid.model if own.radius_m else grid.model | model
        radii = _radii(setup, own.radius_m or ROBOT_RADIUS_M)
        planner_settings = make_settings(**model).changed(radius_m=radii.planned_m)
        its_planner = Planner(grid, planner_settings, keepout=sensors.get("keepout"))
        owner, world = "sim_base", [_simulated_base(setup, its_planner, radii)]
    else:
        given = (topic for topic in REAL_TOPICS if setup[f"{topic}_topic"])
        setup.remappings |= {topic: _topic(setup, f"{topic}_topic") for topic in given}
        source, maps_radius_m = _map_for_real_base(setup)
        # A map may have been saved for another robot, so it can only make this one larger.
        owner, world, radii = "base_driver", [], _radii(setup, max(maps_radius_m, ROBOT_RADIUS_M))
    # No other planner hears these, and a real base never shares them with a simulated one.
    clicks = {topic: f"{owner}/{topic}" for topic in ("goal_pose", "clicked_point")}
    defaults = model | {"pose_from": "tf", "use_scan": True}
    planner = setup.node(
        "astar_planner",
        defaults | {"playback_s": 0.0, "goal_tolerance_m": BASE_GOAL_TOLERANCE_M},
        sensors
        | setup.goal_tolerance()
        | {"drives_base": True, "radius_m": radii.planned_m, "body_radius_m": radii.body_m},
        {f"~/{topic}": private for topic, private in clicks.items()},
    )
    driver = setup.node(
        "base_driver",
        defaults,
        sensors | setup.given(cmd_vel_type="cmd_vel_type") | {"radius_m": radii.body_m},
        {
            "astar_planner/goal_pose": clicks["goal_pose"],
            "~/navigate_to_pose": f"{owner}/navigate_to_pose",
        },
    )
    shared = driver.parameters.keys() & {"cmd_vel_type", "base_frame", "use_sim_time"}
    watchdog = setup.node("base_watchdog", given={name: driver.parameters[name] for name in shared})
    if source:
        world.insert(0, setup.map_publisher(source, planner))
    # Here 2D Pose Estimate is for the localiser, or for the simulated base.
    tools = clicks | {"initialpose": setup.remappings.get("initialpose", "initialpose")}
    rviz = setup.rviz(
        {f"astar_planner/{tool}": topic for tool, topic in tools.items()}, config="drive"
    )
    return [*world, planner, driver, watchdog, *rviz]


def _refuse_what_has_no_effect(setup: Setup) -> None:
    for name in (f"{topic}_topic" for topic in REAL_TOPICS):
        if setup[name] and setup.flag("sim"):
            raise InputError(f"{name} needs sim:=false; the simulated base keeps to its own topics")
    if setup.flag("noise") and not setup.flag("sim"):
        raise InputError("noise is for the simulated base, and cannot go with sim:=false")
    if (setup["laser"] or setup["seed"]) and not setup.flag("noise"):
        raise InputError("laser and seed need noise:=true")
    if not re.fullmatch(r"\d{0,9}", setup["seed"], re.ASCII):
        raise InputError(f"seed must be a whole number of 0 or more, not {setup['seed']!r}")


def _topic(setup: Setup, argument: str) -> str:
    if not (name := checked_namespace(setup[argument], argument)):
        raise InputError(f"{argument} must be the name of a topic")
    return "/" * setup[argument].startswith("/") + name


def _simulated_base(setup: Setup, planner: Planner, radii: Radii) -> NodeDescription:
    start, goal = choose_ends(planner, **setup.ends())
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
    base |= setup.given_flags(noise="noise") | setup.given(laser="laser")
    base |= {"seed": int(setup["seed"])} if setup["seed"] else {}
    return setup.node("sim_base", {"allow_unknown": planner.settings.allow_unknown}, base)


def _map_for_real_base(setup: Setup) -> tuple[str, float]:
    """The map's name and its model's radius. No name if another node is to publish the map."""
    if setup.ends():
        raise InputError(
            "a real base starts where it stands, and moves only for a goal that you send"
        )
    topic = setup.remappings.get("map", "map")
    published = setup.published(topic, "plan")
    setup.keep_off_robots_plan("base_driver/plan", published & {"plan"})
    if not setup["map"]:
        return "", 0.0
    source, grid = setup.open_map(setup["map"])
    if topic in published:
        setup.notes.append(f"Another node publishes {topic}, so that is used and {source} is not.")
    return "" if topic in published else source, settings_for(grid).outer_radius_m


def _radii(setup: Setup, usual_radius_m: float) -> Radii:
    driver, planner = map(setup.users_parameters, ("base_driver", "astar_planner"))
    return choose_radii(
        usual_radius_m=usual_radius_m,
        radius_m=_stated_m(setup["radius"], "radius"),
        margin_m=_stated_m(setup["margin"], "margin"),
        drivers_radius_m=_stated_m(driver.get("radius_m"), "base_driver's radius_m"),
        planners_radius_m=_stated_m(planner.get("radius_m"), "astar_planner's radius_m"),
    )


def _stated_m(value: Any, name: str) -> float | None:
    return None if value in (None, "", "preset") else finite_number(value, name)
