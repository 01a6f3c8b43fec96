"""What drive.launch.py starts."""

from typing import Any

from ...grid.errors import InputError, finite_number
from ...motion.commanding import COMMAND_TYPES
from ...planning.margins import REAL_MARGIN_M, Radii, choose_radii
from ...planning.planner import Planner
from ...planning.settings import ROBOT_RADIUS_M, inflation_radius_for
from ...planning.suggested_ends import choose_ends
from .arguments import BOOLEAN, COMMON, GOAL, START, Argument
from .setup import NodeDescription, Setup, open_map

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
BASE_TOPICS = ("cmd_vel", "odom", "scan", "base_plan", "planner_heartbeat", "initialpose")
MAP_TOPICS = ("map", "plan", "goal_pose")


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    radii = _radii(setup)
    sensors = setup.given(base_frame="base_frame") | setup.given_flags(use_scan="scan")
    if setup.flag("sim"):
        sensors["base_frame"] = setup.in_namespace("sim_base")
        owner, world = "sim_base", _simulated_world(setup, radii, sensors["base_frame"])
    else:
        owner, world = "base_driver", _real_world(setup)
    # No other planner hears these, and a real base never shares them with a simulated one.
    clicks = {topic: f"{owner}/{topic}" for topic in ("goal_pose", "clicked_point")}
    defaults = {"preset": "robot", "pose_from": "tf", "use_scan": True}
    planner_defaults = {
        "serve_actions": False,
        "playback_s": 0.0,
        "inflation_radius_m": inflation_radius_for(radii.planned_m),
    }
    planner = setup.node(
        "astar_planner",
        defaults | planner_defaults,
        sensors | {"drives_base": True, "radius_m": radii.planned_m},
        {f"~/{topic}": private for topic, private in clicks.items()},
    )
    driver = setup.node(
        "base_driver",
        defaults,
        sensors | setup.given(cmd_vel_type="cmd_vel_type") | {"radius_m": radii.body_m},
    )
    return [*world, planner, driver, *setup.rviz(clicks)]


def _simulated_world(setup: Setup, radii: Radii, base_frame: str) -> list[NodeDescription]:
    source, grid = open_map(setup["map"] or "building")
    start, goal = choose_ends(Planner(grid, "robot", radius_m=radii.planned_m), **setup.ends())
    # Nothing meant for the simulated base may reach a real one that shares the network.
    private = BASE_TOPICS + (MAP_TOPICS if setup.published("map") else ())
    setup.remappings |= {topic: f"sim_base/{topic}" for topic in private}
    base = {
        "start": list(start),
        "goal": list(goal),
        "radius_m": radii.body_m,
        "base_frame": base_frame,
    }
    return [setup.node("map_publisher", given={"map": source}), setup.node("sim_base", given=base)]


def _real_world(setup: Setup) -> list[NodeDescription]:
    if setup.ends():
        raise InputError(
            "a real base starts where it stands, and moves only for a goal that you send"
        )
    if not setup["map"] or setup.published("map"):
        return []
    source, _ = open_map(setup["map"])
    return [setup.node("map_publisher", given={"map": source})]


def _radii(setup: Setup) -> Radii:
    driver, planner = map(setup.users_parameters, ("base_driver", "astar_planner"))
    return choose_radii(
        is_simulated=setup.flag("sim"),
        radius_m=_stated_m(setup["radius"], "radius"),
        margin_m=_stated_m(setup["margin"], "margin"),
        drivers_radius_m=_stated_m(driver.get("radius_m"), "base_driver's radius_m"),
        planners_radius_m=_stated_m(planner.get("radius_m"), "astar_planner's radius_m"),
    )


def _stated_m(value: Any, name: str) -> float | None:
    return None if value in (None, "", "preset") else finite_number(value, name)
