"""What drive.launch.py starts."""

from collections.abc import Collection

from ...errors import InputError
from ...grid.grid_map import GridMap
from ...motion.links.commanding import COMMAND_TYPES
from ...motion.simulation.lasers import LASERS, USUAL_LASER
from ...planning.margins import BASE_GOAL_TOLERANCE_M
from ...planning.planner import Planner
from ...planning.suggested_ends import choose_ends
from ...spaces.built_in import PRESETS
from ..conversions.names import WALL_SETTINGS
from . import arguments as shared
from .arguments import BOOLEAN, ENDS, TOLERANCE, Argument, whole_number
from .base_model import MARGIN, RADIUS, SIZES, BaseModel, choose_base
from .robot_file import RobotFile
from .setup import ROBOT_TOPICS, NodeDescription, Setup, Values, as_parameters, checked_namespace

REAL_TOPICS = ("cmd_vel", "scan", "map")
PRESET = Argument(
    "preset",
    "",
    "The planner's model; default: robot, lattice for a footprint, or the map's own vehicle",
    tuple(name for name, each in PRESETS.items() if each.radius_m and each.exact_ends),
)
FRAMES = (
    Argument("base_frame", "", "The robot's frame in TF; default base_link"),
    Argument("odom_frame", "", "The frame of its odometry in TF; default odom"),
)
FOR_DRIVER = (
    Argument("scan", "", "Heed the obstacles on scan; default true", BOOLEAN, "use_scan"),
    Argument("cmd_vel_type", "", "What the base listens for", ("auto", *COMMAND_TYPES)),
    PRESET,
)
FOR_SIMULATOR = (
    Argument("noise", "", "Give the simulated base the faults of a real one", BOOLEAN),
    Argument("laser", "", f"Its laser, with noise; default {USUAL_LASER}", tuple(LASERS)),
    Argument("seed", "", "Of the noise; default 0", read=whole_number),
)
ARGUMENTS = (
    Argument("sim", "true", "Drive a simulated base, or your own", BOOLEAN),
    Argument("map", "", "A map file. With sim:=false, a map that is published already wins"),
    Argument("slam", "", "SLAM is still building the map; default auto", ("auto", *BOOLEAN)),
    *(Argument(f"{name}_topic", "", f"Your robot's name for {name}") for name in REAL_TOPICS),
    Argument("tf_topic", "tf", "With /tf, a robot in a namespace is looked for in the global TF"),
    *(RADIUS, MARGIN, *shared.VEHICLE, *FRAMES, *FOR_DRIVER, *FOR_SIMULATOR),
    *(*ENDS, TOLERANCE, shared.KEEPOUT, shared.RESOLUTION, *shared.COMMON),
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
    "obstacle_layer",
    "corrected_pose",
    "replan",
    "plan_failure",
)


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    _refuse_what_has_no_effect(setup)
    tf_topic = _topic(setup, "tf_topic")
    setup.remappings |= {"/tf": tf_topic, "/tf_static": f"{tf_topic}_static"}
    simulator = ["sim_base"] if setup.flag("sim") else []
    file = RobotFile(setup, ["astar_planner", "base_driver", *simulator])
    taken = file.nav2_names | set(SIZES)
    both = setup.given(*FRAMES) | file.keepout("astar_planner", "base_driver")
    maps_model: Values = {}
    if setup.flag("sim"):
        frame = setup.in_namespace("sim_base")
        both |= {"base_frame": frame, "odom_frame": f"{frame}_odom"}
        source, grid = setup.open_map(setup["map"] or "building")
        base = choose_base(setup, file, grid)
        maps_model = {n: v for n, v in grid.model.items() if n in WALL_SETTINGS}
        its_planner = Planner(grid, base.settings, keepout=both.get("keepout"))
        owner, world = "sim_base", [_simulated_base(setup, its_planner, base, taken)]
    else:
        given = (topic for topic in REAL_TOPICS if setup[f"{topic}_topic"])
        setup.remappings |= {topic: _topic(setup, f"{topic}_topic") for topic in given}
        map_file, saved, must_publish = _map_for_real_base(setup)
        both |= {"map_file": map_file} if map_file else {}
        source = map_file if must_publish else ""
        owner, world, base = "base_driver", [], choose_base(setup, file, saved)
    # No other planner hears these, and a real base never shares them with a simulated one.
    clicks = {topic: f"{owner}/{topic}" for topic in ("goal_pose", "clicked_point")}
    planner = setup.node(
        "astar_planner",
        {"pose_from": "tf", "playback_s": 0.0, "goal_tolerance_m": BASE_GOAL_TOLERANCE_M}
        | as_parameters(base.settings),
        both | setup.given(TOLERANCE) | {"drives_base": True},
        {f"~/{topic}": private for topic, private in clicks.items()},
        without=[*taken, *setup.users_settings()],
    )
    drivers = setup.given(*FOR_DRIVER) | file.limits(vars(base.settings).get("reverse", False))
    drivers |= {"slam": setup["slam"].lower()} if setup["slam"] else {}
    driver = setup.node(
        "base_driver",
        maps_model | {"preset": base.settings.preset, "pose_from": "tf", "use_scan": True},
        both | drivers | base.for_base,
        {
            "astar_planner/goal_pose": clicks["goal_pose"],
            "~/navigate_to_pose": f"{owner}/navigate_to_pose",
        },
        without=taken,
    )
    same = driver.parameters.keys() & {"cmd_vel_type", "base_frame", "use_sim_time"}
    watchdog = setup.node("base_watchdog", given={name: driver.parameters[name] for name in same})
    if source:
        world.insert(0, setup.map_publisher(source, base.settings))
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
    if setup["slam"] and setup.flag("sim"):
        raise InputError("slam needs sim:=false; the simulated base drives on a finished map")
    if setup.flag("noise") and not setup.flag("sim"):
        raise InputError("noise is for the simulated base, and cannot go with sim:=false")
    if (setup["laser"] or setup["seed"]) and not setup.flag("noise"):
        raise InputError("laser and seed need noise:=true")


def _topic(setup: Setup, argument: str) -> str:
    if not (name := checked_namespace(setup[argument], argument)):
        raise InputError(f"{argument} must be the name of a topic")
    return f"/{name}" if setup[argument].startswith("/") else name


def _simulated_base(
    setup: Setup, planner: Planner, model: BaseModel, taken: Collection[str]
) -> NodeDescription:
    start, goal = choose_ends(planner, **setup.given(*ENDS))
    # Nothing meant for the simulated base may reach a real one that shares the network unseen.
    setup.remappings |= {topic: f"sim_base/{topic}" for topic in SIMULATED_TOPICS}
    published = setup.published(*ROBOT_TOPICS)
    setup.keep_off_robots_plan("sim_base/plan", published)
    if published:
        setup.remappings["goal_pose"] = "sim_base/goal_pose"
    base = {"start": list(start), "goal": list(goal), "base_frame": setup.in_namespace("sim_base")}
    base |= model.for_base | setup.given(*FOR_SIMULATOR)
    unknown = {"allow_unknown": planner.settings.allow_unknown}
    return setup.node("sim_base", unknown, base, without=taken)


def _map_for_real_base(setup: Setup) -> tuple[str, GridMap | None, bool]:
    """The name and the map that `map` gives, and whether it is for us to publish it."""
    if setup.given(*ENDS):
        raise InputError(
            "a real base starts where it stands, and moves only for a goal that you send"
        )
    topic = setup.remappings.get("map", "map")
    published = setup.published(topic, "plan")
    setup.keep_off_robots_plan("base_driver/plan", published & {"plan"})
    if not setup["map"]:
        return "", None, False
    source, grid = setup.open_map(setup["map"])
    if topic in published:
        setup.notes.append(f"Another node publishes {topic}, so that is used and {source} is not.")
    return source, grid, topic not in published
