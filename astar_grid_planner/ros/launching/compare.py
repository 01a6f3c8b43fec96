"""What compare.launch.py starts."""

import os

from ...errors import InputError, finite_number
from ...geometry.footprint import Footprint
from ...grid.grid_map import GridMap
from ...grid.reinflation import cells_from_other_layers
from ...maps.nav2.capture import Capture
from ...maps.nav2.declared import (
    COSTMAP_NODE,
    HYBRID,
    LATTICE,
    NAVFN,
    PACKAGES,
    PLANNERS,
    SMAC_2D,
    THETA_STAR,
)
from ...maps.nav2.parameters import MODELS, Nav2Parameters
from ...maps.saved_map import map_server_files
from ...nav2.comparing.checks import CostCheck
from ...nav2.comparing.terms import TERMS, terms_of
from ...nav2.replay import replay
from ...planning.settings import OPTIONS, settings_for
from ...spaces.built_in import PRESETS, ROBOT_RADIUS_M
from ...spaces.settings import Settings, inflation_radius_for, merge
from ..conversions.names import FROM_PRESET
from .arguments import BOOLEAN, COMMON, ENDS, RESOLUTION, VEHICLE, Argument, whole_number
from .setup import ROBOT_TOPICS, NodeDescription, Setup, Values, checked_namespace

PLUGINS = {"2d": SMAC_2D, "hybrid": HYBRID, "lattice": LATTICE, "navfn": NAVFN, "theta": THETA_STAR}
BATCH = (
    Argument("batch", "0", "Run this many queries, report and end", (), "queries", whole_number),
    Argument("seed", "1", "Of the batch's queries", read=whole_number),
    Argument("out", "nav2_comparison", "A new folder for the batch's report"),
)
ARGUMENTS = (
    Argument("map", "building", "A map file, a scene or a capture"),
    Argument("planner", "", "Which of Nav2's; default: the map's own, or 2d", tuple(PLUGINS)),
    Argument("exact", "", "No tolerance and no limits for Nav2; default in a batch of 2d", BOOLEAN),
    Argument("attach", "", "true, or a namespace: use a planner_server that is running already"),
    Argument("planner_id", "GridBased", "The name of its planner plugin"),
    *(*VEHICLE, *ENDS, *BATCH, RESOLUTION, *COMMON),
)
NAV2_SERVERS = ("nav2_map_server", "nav2_planner", "nav2_lifecycle_manager")
BAND = "inflation_layer.inflation_radius"
SMAC_NAMES: dict[str, dict[str, str]] = {
    HYBRID: {"turning_radius_m": "minimum_turning_radius", "reverse": "motion_model_for_search"},
    LATTICE: {"reverse": "allow_reverse_expansion", "control_set": "lattice_filepath"},
}


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    batch, ends, nodes = setup.given(*BATCH), setup.given(*ENDS), []
    queries, robot = batch.get("queries", 0), dict[str, object]()
    is_attached, clock = setup["attach"].lower() not in ("", "false"), {}
    if not is_attached:
        # Our Nav2 has no simulator, so a robot's params_file must not make it wait for one.
        clock = {"use_sim_time": setup.flag("use_sim_time")}
        setup.keep_off_robots_plan("astar_planner/plan", setup.published(*ROBOT_TOPICS))
        nav2_namespace = setup.in_namespace("nav2")
        _, grid = setup.open_map(setup["map"])
        if not queries and grid.origin[2] == 0:
            ends = grid.own_ends | ends
        capture = grid.attached(Capture)
        plugin = _plugin(setup, grid, capture)
        terms = terms_of(plugin)
        setup.require(["nav2_msgs", *NAV2_SERVERS, _package_of(plugin)], "The comparison")
        robot = _captured(setup, grid, capture) if capture else _robot(setup, grid, plugin)
        if setup.flag("exact") if setup["exact"] else queries and terms.check is CostCheck:
            robot |= {f"GridBased.{name}": value for name, value in terms.exact.items()}
        nodes += _nav2(setup, grid, nav2_namespace, plugin, robot)
    else:
        if setup["planner"] or setup.given(*VEHICLE):
            raise InputError("with attach, the running Nav2 decides the planner and the vehicle")
        setup.require(["nav2_msgs"], "The comparison")
        nav2_namespace = (
            "" if setup.flag("attach") else checked_namespace(setup["attach"], "attach")
        )
        # Nav2 has the plain names here, and its navigator would act on a click meant for us.
        setup.namespace = setup.in_namespace("astar")
    planner = {
        "preset": MODELS[SMAC_2D],
        "radius_m": robot.get("robot_radius", FROM_PRESET),  # Nav2's costmap has it built in
        "costmap_topic": "nav2_costmap",
        # A request can pre-empt one of a running Nav2's own, so only the user may cause one.
        "choose_ends": not queries and not is_attached,
        "wait_for_viewer": setup.flag("rviz") and not queries,
    }
    link = {"nav2_namespace": f"/{nav2_namespace}", "planner_id": setup["planner_id"]} | clock
    link["attached"] = is_attached
    own_odometry = {"odom": "astar_planner/odom"}
    nodes.append(setup.node("astar_planner", given=planner | ends | clock, remappings=own_odometry))
    nodes.append(setup.node("nav2_compare", given=link, ends_launch=True))
    if not queries:
        return [*nodes, *setup.rviz({"map": "nav2_walls"}, **clock)]
    return [*nodes, setup.node("compare_batch", given=link | batch, ends_launch=True)]


def _plugin(setup: Setup, grid: GridMap, capture: Capture | None) -> str:
    """The argument beats the user's file, and that beats a capture or the map's model."""
    if setup["planner"]:
        return PLUGINS[setup["planner"]]
    if "GridBased.plugin" in (users := _users_nav2(setup)):
        return Nav2Parameters(users, planner_id="GridBased").kind
    if capture is not None and capture.parameters.kind in TERMS:
        return capture.parameters.kind
    if capture is not None:
        setup.notes.append(
            f"We start Smac 2D in place of {terms_of(capture.parameters.kind).name}."
        )
    family = settings_for(grid).family
    return next((each for each in MODELS if _preset_for(each).family is family), SMAC_2D)


def _package_of(plugin: str) -> str:
    return PACKAGES.get(plugin, "nav2_core")


def _preset_for(plugin: str) -> Settings:
    return PRESETS[MODELS.get(plugin, MODELS[SMAC_2D])]


def _captured(setup: Setup, grid: GridMap, capture: Capture) -> Values:
    """Nav2's parameters from a capture: only numbers and flags. The user's file beats them."""
    if setup["planner"] or setup.given(*VEHICLE):
        raise InputError("a capture decides the planner and the vehicle; use params_file")
    setup.notes.append(" ".join(replay(capture).sentences))
    nav2 = capture.parameters.with_outline(capture.footprint)
    if lost := cells_from_other_layers(grid, nav2.disc_model()):
        terms, causes = terms_of(nav2.kind), "Keepout zones and other layers"
        if terms.frees_start:
            causes = f"Keepout zones, other layers and the starts that {terms.name} sets free"
        setup.notes.append(
            "The new Nav2 gets the captured obstacles and inflates them, so its costmap differs "
            f"from the captured one in {lost:,} of its cells. {causes} cause this."
        )
    plain = (
        name for name, usual in PLANNERS.get(nav2.kind, {}).items() if not isinstance(usual, str)
    )
    values = {f"GridBased.{name}": nav2.of_planner(name) for name in plain}
    if nav2.kind == HYBRID:
        values["GridBased.motion_model_for_search"] = _motion_model(grid.model["reverse"])
    values |= {
        "footprint": "[]" if nav2.is_round else str(Footprint.read(nav2.of_costmap("footprint"))),
        **{name: nav2.of_costmap(name) for name in ("robot_radius", "footprint_padding")},
        "resolution": nav2.of_costmap("resolution"),
        BAND: nav2.of_inflation("inflation_radius"),
        "inflation_layer.cost_scaling_factor": nav2.of_inflation("cost_scaling_factor"),
    }
    return values | _users_nav2(setup)


def _users_nav2(setup: Setup) -> Values:
    return setup.users_parameters("planner_server") | setup.users_parameters(COSTMAP_NODE)


def _motion_model(reverses: bool) -> str:
    return "REEDS_SHEPP" if reverses else "DUBIN"


def _robot(setup: Setup, grid: GridMap, plugin: str) -> Values:
    """Nav2's parameters for the robot. Arguments beat the user's file, and that beats the map."""
    preset, users, given = _preset_for(plugin), _users_nav2(setup), setup.given(*VEHICLE)
    if plugin == LATTICE and "turning_radius_m" in given:
        raise InputError("Smac Lattice has the turning radius of its file; give a control_set")
    for name in given.keys() - preset.options.keys():
        if given[name] != OPTIONS[name].default:
            users_of_it = (key for key in PLUGINS if name in _preset_for(PLUGINS[key]).options)
            raise InputError(f"{name} needs planner:={' or planner:='.join(users_of_it)}")
    layers = [grid.model]
    if "footprint" not in preset.options:
        layers.append({"radius_m": settings_for(grid).radius_m or ROBOT_RADIUS_M})
        layers.append(setup.users_settings())
    if "robot_radius" in users:
        layers.append({"radius_m": finite_number(users["robot_radius"], "robot_radius")})
    if users.get("footprint", "[]") != "[]" and "footprint" in preset.options:
        layers.append({"footprint": users["footprint"]})
    settings = merge(*layers, given=given | {"preset": preset.preset})
    ours, body = vars(settings), settings.body
    reach_m = body.reach_m if isinstance(body, Footprint) else body
    values = {BAND: users.get(BAND, inflation_radius_for(reach_m))}
    if not ours.get("footprint"):
        values["robot_radius"] = settings.radius_m
    if isinstance(body, Footprint):
        # Smac turns its radius into cells before the map has come, by this resolution.
        values |= {"resolution": round(grid.resolution, 6), "footprint": ours["footprint"] or "[]"}
    for setting, name in SMAC_NAMES.get(plugin, {}).items():
        value = _motion_model(ours[setting]) if name == "motion_model_for_search" else ours[setting]
        if value != "" and (setting in given or f"GridBased.{name}" not in users):
            values[f"GridBased.{name}"] = value
    return values


def _nav2(
    setup: Setup, grid: GridMap, namespace: str, plugin: str, overrides: Values
) -> list[NodeDescription]:
    # map_server gets a copy, so scenes and files that only we can read are served too.
    for name, content in map_server_files(grid, "map").items():
        (setup.scratch_folder / name).write_bytes(content)
    map_server = {"yaml_filename": str(setup.scratch_folder / "map.yaml")}

    base_frame = f"{namespace}/nav2_base"
    separator = "/" if os.environ.get("ROS_DISTRO") == "humble" else "::"
    chosen = {"GridBased.plugin": f"{_package_of(plugin)}{separator}{plugin}"}
    planner_server = {
        **setup.shipped_parameters("nav2.yaml", "planner_server"),
        **setup.shipped_parameters("nav2.yaml", COSTMAP_NODE),
        **(_users_nav2(setup) | chosen if setup["planner"] else chosen | _users_nav2(setup)),
        "use_sim_time": False,
        "robot_base_frame": base_frame,
        "static_layer.map_topic": f"/{namespace}/map",
        **overrides,
    }
    managed = ["map_server", "planner_server"]
    manager = {"autostart": True, "bond_timeout": 0.0, "node_names": managed}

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
