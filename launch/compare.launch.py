"""Put the same query to Nav2's real Smac 2D and to our planner, and show both answers."""

import tempfile
from pathlib import Path

from launch import Action, LaunchDescription
from launch.actions import OpaqueFunction, RegisterEventHandler, Shutdown
from launch.event_handlers import OnShutdown
from launch_ros.actions import Node

from astar_grid_planner import GridMap, InputError
from astar_grid_planner.grid.map_server import map_server_files
from astar_grid_planner.ros.launching.setup import (
    BOOLEAN,
    Setup,
    argument,
    describe,
    place_argument,
    read_section,
    require,
    shipped,
)

NAV2_PACKAGES = (
    "nav2_msgs",
    "nav2_map_server",
    "nav2_planner",
    "nav2_smac_planner",
    "nav2_lifecycle_manager",
)
EXACT = {
    "GridBased.tolerance": 0.0,
    "GridBased.max_iterations": -1,
    "GridBased.max_on_approach_iterations": -1,
    "GridBased.max_planning_time": 100.0,
}


def start_nav2(setup: Setup, grid: GridMap, namespace: str, exact: bool) -> list[Action]:
    # map_server gets a copy, so scenes and files that only we can read are served too.
    folder = tempfile.TemporaryDirectory()
    for name, content in map_server_files(grid, "map").items():
        Path(folder.name, name).write_bytes(content)
    base_frame = f"{namespace}/smac_base".lstrip("/")
    server = {}
    for node in ("planner_server", "global_costmap/global_costmap"):
        server |= read_section(shipped("config", "nav2.yaml"), node) | setup.users_parameters(node)
    server |= {"robot_base_frame": base_frame, "static_layer.map_topic": f"{namespace}/map"}
    # Nav2 ignores the origin's yaw, so this is the middle of the map as it sees it.
    x, y = GridMap(grid.data, grid.resolution, grid.origin[:2]).centre(
        (grid.width // 2, grid.height // 2)
    )
    transform = ["--x", str(x), "--y", str(y), "--frame-id", "map", "--child-frame-id", base_frame]
    manager = {
        "autostart": True,
        "bond_timeout": 0.0,
        "node_names": ["map_server", "planner_server"],
    }

    def nav2(package: str, executable: str, parameters: dict[str, object]) -> Node:
        quiet = ["--log-level", "warn"]
        return Node(
            package=package,
            executable=executable,
            namespace=namespace,
            parameters=[parameters],
            ros_arguments=quiet,
            output="screen",
        )

    return [
        Node(
            package="tf2_ros",
            executable="static_transform_publisher",
            namespace=namespace,
            arguments=transform,
        ),
        nav2(
            "nav2_map_server", "map_server", {"yaml_filename": str(Path(folder.name, "map.yaml"))}
        ),
        nav2("nav2_planner", "planner_server", server | (EXACT if exact else {})),
        nav2("nav2_lifecycle_manager", "lifecycle_manager", manager),
        RegisterEventHandler(
            OnShutdown(on_shutdown=[OpaqueFunction(function=lambda _: folder.cleanup())])
        ),
    ]


def build(setup: Setup) -> list[Action]:
    if not (setup["batch"].isdecimal() and setup["seed"].isdecimal()):
        raise InputError("batch and seed must be whole numbers")
    batch, attaches = int(setup["batch"]), setup["attach"].lower() not in ("", "false")
    require(NAV2_PACKAGES[:1] if attaches else NAV2_PACKAGES, "The comparison")
    planner = {"preset": "smac2d", "costmap_topic": "smac_costmap", "choose_ends": not batch}
    planner["wait_for_viewer"] = setup.flag("rviz") and not batch
    ends, actions = setup.ends(), []
    if attaches:
        nav2_namespace = (
            "/" if setup["attach"].lower() == "true" else "/" + setup["attach"].strip("/")
        )
        # Nav2 has the plain names here, and its navigator would act on a click meant for us.
        setup.namespace = f"{setup.namespace}/astar".lstrip("/")
    else:
        nav2_namespace = f"/{setup.namespace}/nav2".replace("//", "/")
        _, grid = setup.load(setup["map"])
        if not batch and grid.origin[2] == 0:
            ends = {
                end: list(at) for end, at in (("start", grid.start), ("goal", grid.goal)) if at
            } | ends
        actions += start_nav2(
            setup, grid, nav2_namespace, setup.flag("exact") if setup["exact"] else batch > 0
        )
    link = {"nav2_namespace": nav2_namespace, "planner_id": setup["planner_id"]}
    actions += [
        setup.node(
            "astar_planner", given=planner | ends, remappings=[("odom", "astar_planner/odom")]
        ),
        setup.node("smac_compare", given=link),
    ]
    if not batch:
        return [*actions, *setup.rviz([("map", "smac_walls"), *setup.keep_clicks_private()])]
    report = {"queries": batch, "seed": int(setup["seed"]), "out": setup["out"]}
    return [*actions, setup.node("compare_batch", given=link | report, on_exit=Shutdown())]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        argument("map", "building", "A map file or a scene"),
        place_argument("start"),
        place_argument("goal"),
        argument(
            "exact",
            "",
            "Set Smac's tolerance to 0 and lift its limits; default only in a batch",
            BOOLEAN,
        ),
        argument(
            "attach", "", "true, or a namespace: use a planner_server that is running already"
        ),
        argument("planner_id", "GridBased", "The name of its SmacPlanner2D plugin"),
        argument("batch", "0", "Run this many seeded queries, write a report and end"),
        argument("seed", "1", "Of the batch's queries"),
        argument("out", "smac_comparison", "A new folder for the batch's report"),
    ]
    return describe(arguments, build)
