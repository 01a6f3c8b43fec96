"""What bringup.launch.py starts: our nodes, and a launch file of Nav2 that asks them for paths."""

import os
from pathlib import Path

from ...errors import InputError, finite_number
from ...geometry.poses import Pose
from ...maps.map_server import YAML_SUFFIXES
from ...maps.saved_map import map_server_files
from ...planning.planner import Planner
from ...planning.suggested_ends import choose_ends
from . import nav2
from .arguments import ENDS, RESOLUTION, Argument
from .navigator_file import NavigatorFile
from .setup import NodeDescription, OtherLaunch, Setup

DEFAULT = "tb3_loopback_simulation.launch.py"
SIMULATORS = {
    DEFAULT: "nav2_minimal_tb3_sim",
    "tb4_loopback_simulation.launch.py": "nav2_minimal_tb4_description",
}
"""Nav2's launch files whose robot is wherever it is told to be, each with its model's package."""
START = ENDS[0]
ARGUMENTS = (
    Argument("bringup", DEFAULT, "A launch file of nav2_bringup, or the path of your own"),
    Argument("map", "", "A map file or a scene; default: that launch file's"),
    RESOLUTION,
    START,
    Argument("params_file", "", "Nav2's parameter file; default: that launch file's"),
    *(each for each in nav2.ARGUMENTS if each.name != "params_file"),
)
SERVICE_WAIT, LEAST_WAIT_MS = "wait_for_service_timeout", 20_000
"""bt_navigator does not start without our gateway, and Python may be slower to start than Nav2."""


def choose_launch_file(setup: Setup) -> Path:
    name = setup["bringup"]
    if os.path.isfile(path := Path(os.path.abspath(os.path.expanduser(name)))):
        return path
    if os.sep not in name:
        needed = ["nav2_loopback_sim", SIMULATORS[name]] if name in SIMULATORS else []
        setup.require(["nav2_bringup", *needed], name)
        if os.path.isfile(path := setup.find_share("nav2_bringup") / "launch" / name):
            return path
    raise InputError(f"bringup: there is no file {name!r}, here or in nav2_bringup/launch")


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    other = setup.other
    assert other is not None
    if "params_file" not in other.values:
        raise InputError(
            f"{other.file} has no argument params_file, so we cannot give Nav2 our trees; "
            "use nav2.launch.py beside it"
        )
    for name in ("map", "namespace"):
        if setup[name] and name not in other.values:
            raise InputError(f"{other.file} has no argument {name}")
    if not other.values["params_file"]:
        raise InputError(f"give params_file, since {other.file} has no default for it")
    setup.require(["nav2_msgs", "nav2_bt_navigator"], "Planning for Nav2")
    _give_trees(setup, other)
    if setup["map"]:
        other.given["map"] = _map_file(setup)
    unless_given = {"use_rviz": "False"} | ({"use_namespace": "True"} if setup.namespace else {})
    other.given = {n: text for n, text in unless_given.items() if n in other.values} | other.given
    follows_clock = other.values.get("use_sim_time", "").lower() == "true"
    nodes = nav2.planning_nodes(setup, **{"use_sim_time": True} if follows_clock else {})
    if (start := _first_pose(setup, other)) is not None:
        nodes.append(setup.node("first_pose", given={"start": list(start)}))
    return nodes


def _give_trees(setup: Setup, other: OtherLaunch) -> None:
    """From here on, `params_file` is a copy that names our trees. Our nodes read it too."""
    parameters = NavigatorFile(Path(os.path.expanduser(other.values["params_file"])))
    parameters.write(copy := setup.scratch_folder / "nav2_params.yaml")
    other.given["params_file"] = str(copy)
    setup.arguments = {**setup.arguments, "params_file": str(copy)}
    for kind, name in nav2.TREES.items():
        own = str(parameters.get(name, ""))
        own = own and other.substituted(own)
        if Path(own).is_relative_to(nav2.trees_folder()) and not os.path.exists(own):
            own = ""  # a line from nav2.launch.py, which has not run on this computer
        parameters.set(name, str(nav2.derived_tree(setup, kind, setup.scratch_folder, own)))
    wait_ms = finite_number(parameters.get(SERVICE_WAIT, 0), SERVICE_WAIT)
    parameters.set(SERVICE_WAIT, max(int(wait_ms), LEAST_WAIT_MS))
    parameters.write(copy)


def _map_file(setup: Setup) -> str:
    """The map as a file that map_server reads."""
    name, grid = setup.open_map(setup["map"])
    if Path(name).suffix.lower() in YAML_SUFFIXES:
        return name
    for file, content in map_server_files(grid, "map").items():
        (setup.scratch_folder / file).write_bytes(content)
    return str(setup.scratch_folder / "map.yaml")


def _first_pose(setup: Setup, other: OtherLaunch) -> Pose | None:
    """We choose one only for a simulator. A real robot must never be told a wrong place."""
    if start := setup.given(START).get("start"):
        return tuple(start)
    if other.file.name not in SIMULATORS:
        return None
    _, grid = setup.open_map(setup["map"] or other.values["map"])
    return choose_ends(Planner(grid, "robot"))[0]
