"""What nav2.launch.py starts."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...nav2.robot_model import AUTO, ROBOT_PRESETS
from ...nav2.serving.relay import PLANNER
from ...search.algorithms import ALGORITHMS
from ...spaces.built_in import PRESETS
from .arguments import COMMON, SEARCH, VEHICLE, Argument
from .setup import PACKAGE, NodeDescription, Setup
from .trees import write_derived_tree

TREES = {
    "to_pose": "default_nav_to_pose_bt_xml",
    "through_poses": "default_nav_through_poses_bt_xml",
}
FOR_PLANNER = (
    Argument("preset", "", f"The model; {AUTO} follows Nav2's planner and robot", ROBOT_PRESETS),
    Argument("method", "", "The search; default astar", tuple(ALGORITHMS), "algorithm"),
    SEARCH,
    *(each for each in VEHICLE if each.name != "footprint"),
)
ARGUMENTS = (
    *FOR_PLANNER,
    *(Argument(f"{kind}_tree", "", "Your own behaviour tree; default: Nav2's") for kind in TREES),
    *COMMON,
)


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    nodes = planning_nodes(setup)
    note = "Put these lines under bt_navigator's ros__parameters, and then start Nav2:"
    for kind, name in TREES.items():
        # Not in the scratch folder: the user's parameter file must name it for good.
        tree = derived_tree(setup, kind, trees_folder() / setup.namespace)
        note += f"\n    {name}: {json.dumps(str(tree))}"
    setup.notes.append(note)
    return nodes


def planning_nodes(setup: Setup, **for_rviz: Any) -> list[NodeDescription]:
    """None of them ends the launch when it dies, since Nav2 goes on with its own planner."""
    preset = PRESETS.get(setup["preset"])
    if setup["search"] and (setup["method"] or (preset and preset.takes_headings)):
        raise InputError("your own search runs on cells, so give no method and no vehicle with it")
    setup.require(["nav2_msgs", "nav2_bt_navigator"], "Planning for Nav2")
    # As in Nav2's own launch files, TF is in the robot's namespace.
    setup.remappings |= {"/tf": "tf", "/tf_static": "tf_static"}
    # A demo on the same network must not draw into this picture.
    setup.remappings |= {
        topic: f"{PLANNER}/{topic}" for topic in ("search_markers", "costs", "planner_status")
    }
    walls = {"map": f"{PLANNER}/walls"}
    clicks = {
        "astar_planner/goal_pose": "goal_pose",
        "astar_planner/initialpose": "initialpose",
        "astar_planner/clicked_point": f"{PLANNER}/clicked_point",
    }
    return [
        setup.node("astar_gateway"),
        setup.node(PLANNER, given=setup.given(*FOR_PLANNER)),
        replace(setup.node("nav2_status", remappings=walls), respawns=True),
        *setup.rviz(walls | clicks, config="nav2", **for_rviz),
    ]


def trees_folder() -> Path:
    return Path(os.path.expanduser(os.environ.get("ROS_HOME") or "~/.ros")).absolute() / PACKAGE


def derived_tree(setup: Setup, kind: str, folder: Path, nav2s_own: str = "") -> Path:
    """Write it, from the argument's tree, else from `nav2s_own`, else from the installed one."""
    installed = setup.find_share("nav2_bt_navigator") / "behavior_trees"
    stock = installed / f"navigate_{kind}_w_replanning_and_recovery.xml"
    source = Path(os.path.expanduser(setup[f"{kind}_tree"] or nav2s_own or stock))
    target = folder / f"navigate_{kind}.xml"
    write_derived_tree(source, target)
    return target
