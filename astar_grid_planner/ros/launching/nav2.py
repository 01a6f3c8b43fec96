"""What nav2.launch.py starts."""

import json
import os
from pathlib import Path

from ...errors import InputError
from ...nav2.robot_model import AUTO, ROBOT_PRESETS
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
PLANNER = "astar_for_nav2"


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    preset = PRESETS.get(setup["preset"])
    if setup["search"] and (setup["method"] or (preset and preset.takes_headings)):
        raise InputError("your own search runs on cells, so give no method and no vehicle with it")
    setup.require(["nav2_msgs", "nav2_bt_navigator"], "Planning for Nav2")
    given = setup.given(*FOR_PLANNER)
    note = "Put these lines under bt_navigator's ros__parameters, and then start Nav2:"
    for kind, name in TREES.items():
        note += f"\n    {name}: {json.dumps(str(_derived(setup, kind)))}"
    setup.notes.append(note)
    # As in Nav2's own launch files, TF is in the robot's namespace.
    setup.remappings |= {"/tf": "tf", "/tf_static": "tf_static"}
    # A demo on the same network must not draw into this picture.
    setup.remappings |= {
        topic: f"{PLANNER}/{topic}" for topic in ("search_markers", "costs", "planner_status")
    }
    clicks = {
        "map": f"{PLANNER}/walls",
        "astar_planner/goal_pose": "goal_pose",
        "astar_planner/initialpose": "initialpose",
        "astar_planner/clicked_point": f"{PLANNER}/clicked_point",
    }
    return [
        # Without both, Nav2 should fail at once, and not follow an old path.
        setup.node("astar_gateway", ends_launch=True),
        setup.node(PLANNER, given=given, ends_launch=True),
        *setup.rviz(clicks, config="nav2"),
    ]


def _derived(setup: Setup, kind: str) -> Path:
    installed = setup.find_share("nav2_bt_navigator") / "behavior_trees"
    stock = installed / f"navigate_{kind}_w_replanning_and_recovery.xml"
    # Not in the scratch folder: the user's parameter file must name it for good.
    home = Path(os.path.expanduser(os.environ.get("ROS_HOME") or "~/.ros")).absolute()
    target = home / PACKAGE / setup.namespace / f"navigate_{kind}.xml"
    write_derived_tree(Path(os.path.expanduser(setup[f"{kind}_tree"] or stock)), target)
    return target
