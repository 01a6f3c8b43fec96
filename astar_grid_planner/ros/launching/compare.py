"""What compare.launch.py starts."""

import os
from typing import Any

from ...errors import InputError, finite_number
from ...geometry.footprint import Footprint
from ...grid.grid_map import GridMap
from ...grid.reinflation import cells_from_other_layers
from ...maps.nav2.capture import Capture
from ...maps.nav2.parameters import COSTMAP_NODE, PLANNER_DEFAULTS
from ...maps.saved_map import map_server_files
from ...nav2.replay import replay
from ...planning.settings import settings_for
from ...spaces.built_in import ROBOT_RADIUS_M
from ...spaces.se2.settings import VehicleSettings
from ...spaces.settings import inflation_radius_for
from .arguments import BOOLEAN, COMMON, GOAL, START, VEHICLE, Argument
from .setup import (
    ROBOT_TOPICS,
    NodeDescription,
    Setup,
    Values,
    checked_namespace,
)

PLUGINS = {"2d": "SmacPlanner2D", "hybrid": "SmacPlannerHybrid", "lattice": "SmacPlannerLattice"}
PRESETS = {"hybrid": "car", "lattice": "lattice"}
ARGUMENTS = (
    Argument("map", "building", "A map file, a scene or a capture"),
    Argument("planner", "", "Which of Smac's three; default: the map's own, or 2d", tuple(PLUGINS)),
    *VEHICLE,
    START,
    GOAL,
    Argument(
        "exact",
        "",
        "Set Smac's tolerance to 0 and lift its limits; default only in a batch of 2d",
        BOOLEAN,
    ),
    Argument("attach", "", "true, or a namespace: use a planner_server that is running already"),
    Argument("planner_id", "GridBased", "The name of its Smac plugin"),
    Argument("batch", "0", "Run this many seeded queries, write a report and end"),
    Argument("seed", "1", "Of the batch's queries"),
    Argument("out", "smac_comparison", "A new folder for the batch's report"),
    *COMMON,
)
NAV2_SERVERS = ("nav2_map_server", "nav2_planner", "nav2_smac_planner", "nav2_lifecycle_manager")
EXACT = {
    "GridBased.tolerance": 0.0,
    "GridBased.max_iterations": -1,
    "GridBased.max_on_approach_iterations": -1,
    "GridBased.max_planning_time": 100.0,
}


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    if not (setup["batch"].isdecimal() and setup["seed"].isdecimal()):
        raise InputError("batch and seed must be whole numbers")
    queries, ends, nodes = int(setup["batch"]), setup.ends(), []
    radius: Values = {"radius_m": "preset"}  # Nav2's costmap has the radius built in
    is_attached, clock = setup["attach"].lower() not in ("", "false"), {}
    if not is_attached:
        # Our Nav2 has no simulator, so a robot's params_file must not make it wait for one.
        clock = {"use_sim_time": setup.flag("use_sim_time")}
        setup.keep_off_robots_plan("astar_planner/plan", setup.published(*ROBOT_TOPICS))
        setup.require(["nav2_msgs", *NAV2_SERVERS], "The comparison")
        nav2_namespace = setup.in_namespace("nav2")
        _, grid = setup.open_map(setup["map"])
        if not queries and grid.origin[2] == 0:
            ends = grid.own_ends | ends
        own = {preset: name for name, preset in PRESETS.items()}.get(grid.model["preset"], "2d")
        kind = setup["planner"] or own
        if (capture := grid.attached(Capture)) is not None:
            body = _captured(setup, grid, capture)
        elif kind == "2d":
            if given := setup.vehicle():
                raise InputError(f"{next(iter(given))} needs planner:=hybrid or planner:=lattice")
            body = _body(setup, grid)
            radius = {"radius_m": body["robot_radius"]}
        else:
            body = _vehicle(setup, grid, kind)
        is_exact = setup.flag("exact") if setup["exact"] else queries > 0 and kind == "2d"
        nodes += _nav2(setup, grid, nav2_namespace, kind, body | (EXACT if is_exact else {}))
    else:
        if setup["planner"] or setup.vehicle():
            raise InputError("with attach, the running Nav2 decides the planner and the vehicle")
        setup.require(["nav2_msgs"], "The comparison")
        nav2_namespace = (
            "" if setup.flag("attach") else checked_namespace(setup["attach"], "attach")
        )
        # Nav2 has the plain names here, and its navigator would act on a click meant for us.
        setup.namespace = setup.in_namespace("astar")
    planner = {
        "preset": "smac2d",
        "costmap_topic": "smac_costmap",
        # A request can pre-empt one of a running Nav2's own, so only the user may cause one.
        "choose_ends": not queries and not is_attached,
        "wait_for_viewer": setup.flag("rviz") and not queries,
    }
    link = {"nav2_namespace": f"/{nav2_namespace}", "planner_id": setup["planner_id"]} | clock
    nodes += [
        setup.node(
            "astar_planner",
            given=planner | radius | ends | clock,
            remappings={"odom": "astar_planner/odom"},
        ),
        setup.node("smac_compare", given=link, ends_launch=True),
    ]
    if not queries:
        return [*nodes, *setup.rviz({"map": "smac_walls"}, **clock)]
    report = {"queries": queries, "seed": int(setup["seed"]), "out": setup["out"]}
    return [*nodes, setup.node("compare_batch", given=link | report, ends_launch=True)]


def _captured(setup: Setup, grid: GridMap, capture: Capture) -> Values:
    """Only numbers and flags go from a capture to Nav2, and the user's file beats them."""
    if setup["planner"] or setup.vehicle():
        raise InputError("a capture decides the planner and the vehicle; use params_file")
    setup.notes.append(" ".join(replay(capture).sentences))
    nav2 = capture.parameters.with_outline(capture.footprint)
    if lost := cells_from_other_layers(grid, nav2.disc_model()):
        setup.notes.append(
            f"The new Nav2 gets the captured obstacles and inflates them, so {lost:,} cells differ "
            "from the captured costmap. Keepout zones and other layers cause this."
        )
    plain = (name for name, usual in PLANNER_DEFAULTS.items() if not isinstance(usual, str))
    values = {f"GridBased.{name}": nav2.of_planner(name) for name in plain} | {
        "GridBased.motion_model_for_search": "REEDS_SHEPP"
        if grid.model.get("reverse")
        else "DUBIN",
        "footprint": "[]" if nav2.is_round else str(Footprint.read(nav2.of_costmap("footprint"))),
        **{name: nav2.of_costmap(name) for name in ("robot_radius", "footprint_padding")},
        "resolution": nav2.of_costmap("resolution"),
        "inflation_layer.inflation_radius": nav2.of_inflation("inflation_radius"),
        "inflation_layer.cost_scaling_factor": nav2.of_inflation("cost_scaling_factor"),
    }
    return values | setup.users_parameters("planner_server") | setup.users_parameters(COSTMAP_NODE)


def _body(setup: Setup, grid: GridMap) -> Values:
    """The costmap's parameters for the robot that the user or the map has, in either's words."""
    ours = settings_for(grid).radius_m or ROBOT_RADIUS_M
    ours = setup.users_changes("astar_planner").get("radius_m", ours)
    theirs = setup.users_parameters(COSTMAP_NODE)
    radius_m = finite_number(theirs.get("robot_radius", ours), "the robot's radius")
    band = "inflation_layer.inflation_radius"
    return {"robot_radius": radius_m, band: theirs.get(band, inflation_radius_for(radius_m))}


def _vehicle(setup: Setup, grid: GridMap, kind: str) -> Values:
    """Nav2's parameters. Arguments beat the user's file, and that beats the map's own model."""
    given, theirs = setup.vehicle(), setup.users_parameters(COSTMAP_NODE)
    if kind == "lattice" and "turning_radius_m" in given:
        raise InputError("Smac Lattice has the turning radius of its file; give a control_set")
    if theirs.get("footprint", "[]") != "[]":
        given = {"footprint": theirs["footprint"]} | given
    elif "robot_radius" in theirs and "footprint" not in given:
        given["radius_m"] = theirs["robot_radius"]
    ours = settings_for(grid, PRESETS[kind], **given)
    assert isinstance(ours, VehicleSettings)
    chosen: dict[str, tuple[str, Any]] = {
        "turning_radius_m": ("minimum_turning_radius", ours.turning_radius_m),
        "reverse": ("motion_model_for_search", "REEDS_SHEPP" if ours.reverse else "DUBIN"),
    }
    if kind == "lattice":
        chosen = {"reverse": ("allow_reverse_expansion", ours.reverse)}
        chosen |= (
            {"control_set": ("lattice_filepath", ours.control_set)} if ours.control_set else {}
        )
    in_file, band = setup.users_parameters("planner_server"), "inflation_layer.inflation_radius"
    return {
        # Smac turns its radius into cells before the map has come, by this number.
        "resolution": round(grid.resolution, 6),
        "footprint": ours.footprint or "[]",
        band: theirs.get(band, inflation_radius_for(ours.body.reach_m)),
    } | {
        f"GridBased.{name}": value
        for setting, (name, value) in chosen.items()
        if setting in given or f"GridBased.{name}" not in in_file
    }


def _nav2(
    setup: Setup, grid: GridMap, namespace: str, kind: str, overrides: Values
) -> list[NodeDescription]:
    # map_server gets a copy, so scenes and files that only we can read are served too.
    for name, content in map_server_files(grid, "map").items():
        (setup.scratch_folder / name).write_bytes(content)
    map_server = {"yaml_filename": str(setup.scratch_folder / "map.yaml")}

    base_frame = f"{namespace}/smac_base"
    planner_server: Values = {}
    for node in ("planner_server", COSTMAP_NODE):
        planner_server |= setup.shipped_parameters("nav2.yaml", node) | setup.users_parameters(node)
    separator = "/" if os.environ.get("ROS_DISTRO") == "humble" else "::"
    if setup["planner"] or "GridBased.plugin" not in setup.users_parameters("planner_server"):
        planner_server["GridBased.plugin"] = f"nav2_smac_planner{separator}{PLUGINS[kind]}"
    planner_server |= {
        "use_sim_time": False,
        "robot_base_frame": base_frame,
        "static_layer.map_topic": f"/{namespace}/map",
    }
    planner_server |= overrides
    manager = {
        "autostart": True,
        "bond_timeout": 0.0,
        "node_names": ["map_server", "planner_server"],
    }

    # The costmap waits for a robot on the map. Nav2 ignores the origin's yaw, so we do too.
    unturned = GridMap(grid.data, grid.resolution, grid.origin[:2])
    x, y = unturned.centre((grid.width // 2, grid.height // 2))
    transform = ("--x", str(x), "--y", str(y), "--frame-id", "map", "--child-frame-id", base_frame)
    quiet = ("--ros-args", "--log-level", "warn")
    return [
        NodeDescription("tf2_ros", "static_transform_publisher", namespace, arguments=transform),
        *(
            NodeDescription(package, executable, namespace, parameters, arguments=quiet)
            for package, executable, parameters in (
                ("nav2_map_server", "map_server", map_server),
                ("nav2_planner", "planner_server", planner_server),
                ("nav2_lifecycle_manager", "lifecycle_manager", manager),
            )
        ),
    ]
