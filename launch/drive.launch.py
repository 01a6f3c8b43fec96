"""Drive a differential-drive base along the plan: a simulated one, or with sim:=false your own."""

from launch import Action, LaunchDescription

from astar_grid_planner import InputError, Planner
from astar_grid_planner.grid.errors import finite_number
from astar_grid_planner.planning.settings import PRESETS
from astar_grid_planner.planning.suggested_ends import choose_ends
from astar_grid_planner.ros.launching.setup import (
    BOOLEAN,
    Setup,
    argument,
    describe,
    place_argument,
)

ROBOT = PRESETS["robot"]
REAL_MARGIN_M = 0.03


def radii_m(setup: Setup) -> tuple[float, float]:
    """Of the body, and of the disc that is planned for."""
    planners, drivers = (
        setup.users_parameters(node).get("radius_m", "preset")
        for node in ("astar_planner", "base_driver")
    )
    stated = next(
        each
        for each in (setup["radius"], drivers, planners, ROBOT.radius_m)
        if each not in ("", "preset")
    )
    radius_m = finite_number(stated, "radius")
    margin_m = finite_number(
        setup["margin"] or (0 if setup.flag("sim") else REAL_MARGIN_M), "margin"
    )
    if radius_m <= 0 or margin_m < 0:
        raise InputError(
            f"a base has a body: radius must be above 0, not {radius_m:g}, and margin 0 or more"
        )
    at_least_m = (
        0.0 if planners == "preset" or setup["radius"] else finite_number(planners, "radius_m")
    )
    return radius_m, max(round(radius_m + margin_m, 6), at_least_m)


def build(setup: Setup) -> list[Action]:
    body_m, planned_m = radii_m(setup)
    defaults = {"preset": "robot", "pose_from": "tf", "use_scan": True}
    senses = setup.given(base_frame="base_frame") | (
        {"use_scan": setup.flag("scan")} if setup["scan"] else {}
    )
    output = setup.given(cmd_vel_type="cmd_vel_type")
    # No other planner hears these, and a real base never shares them with a simulated one.
    owner = "sim_base" if setup.flag("sim") else "base_driver"
    clicks = [(topic, f"{owner}/{topic}") for topic in ("goal_pose", "clicked_point")]
    actions = []
    if setup.flag("sim"):
        source, grid = setup.load(setup["map"] or "building")
        ends = setup.ends()
        start, goal = choose_ends(
            Planner(grid, "robot", radius_m=planned_m), ends.get("start"), ends.get("goal")
        )
        senses["base_frame"] = f"{setup.namespace}/sim_base".lstrip("/")
        # Nothing meant for the simulated base may reach a real one that shares the network.
        private = ["cmd_vel", "odom", "scan", "base_plan", "planner_heartbeat", "initialpose"]
        if setup.published("map"):
            private += ["map", "plan", "goal_pose"]
        setup.remappings += [(topic, f"sim_base/{topic}") for topic in private]
        base = {
            "start": list(start),
            "goal": list(goal),
            "radius_m": body_m,
            "base_frame": senses["base_frame"],
        }
        actions += [
            setup.node("map_publisher", given={"map": source}),
            setup.node("sim_base", given=base),
        ]
    else:
        if setup.ends():
            raise InputError(
                "a real base starts where it stands, and moves only for a goal that you send"
            )
        if setup["map"] and not setup.published("map"):
            actions.append(setup.node("map_publisher", given={"map": setup.load(setup["map"])[0]}))
    band_m = ROBOT.inflation_radius_m - ROBOT.radius_m
    planner = {
        "serve_actions": False,
        "playback_s": 0.0,
        "inflation_radius_m": round(planned_m + band_m, 6),
    }
    return [
        *actions,
        setup.node(
            "astar_planner",
            defaults | planner,
            senses | {"drives_base": True, "radius_m": planned_m},
            [(f"~/{old}", new) for old, new in clicks],
        ),
        setup.node("base_driver", defaults, senses | output | {"radius_m": body_m}),
        *setup.rviz(clicks),
    ]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        argument("sim", "true", "Drive a simulated base, or your own", BOOLEAN),
        argument("map", "", "A map file. With sim:=false, a map that is published already wins"),
        argument("radius", "", f"Of the robot's body in metres; default {ROBOT.radius_m}"),
        argument(
            "margin", "", f"Planned beyond the radius; default {REAL_MARGIN_M} m, or 0 with sim"
        ),
        argument(
            "scan", "", "Stop for obstacles on scan, and plan round them; default true", BOOLEAN
        ),
        argument("base_frame", "", "The robot's frame in TF; default base_link"),
        argument(
            "cmd_vel_type",
            "",
            "What the base listens for; default auto",
            ["auto", "twist", "twist_stamped"],
        ),
        place_argument("start"),
        place_argument("goal"),
    ]
    return describe(arguments, build)
