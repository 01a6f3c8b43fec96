"""What nav2.launch.py starts."""

import json
import os
from pathlib import Path

from ...errors import InputError
from ...nav2.robot_model import AUTO, ROBOT_PRESETS, VEHICLE_PRESETS
from ...planning.settings import OPTIONS
from .arguments import COMMON, SEARCH, VEHICLE, Argument
from .setup import PACKAGE, NodeDescription, Setup
from .trees import write_derived_tree

TREES = {
    "to_pose": "default_nav_to_pose_bt_xml",
    "through_poses": "default_nav_through_poses_bt_xml",
}
ARGUMENTS = (
    Argument("preset", "", f"The model; {AUTO} follows Nav2's planner and robot", ROBOT_PRESETS),
    Argument("method", "", "The search; default astar", tuple(OPTIONS["algorithm"].choices)),
    Argument("search", "", SEARCH.description.partition(";")[0]),
    *(each for each in VEHICLE if each.name != "footprint"),
    *(Argument(f"{kind}_tree", "", "Your own behaviour tree; default: Nav2's") for kind in TREES),
    *(each for each in COMMON if each.name != "resolution"),
)
PLANNER = "astar_for_nav2"


def choose_nodes(setup: Setup) -> list[NodeDescription]:
    if setup["search"] and (setup["method"] or setup["preset"] in VEHICLE_PRESETS):
        raise InputError("your own search runs on cells, so give no method and no vehicle with it")
    setup.require(["nav2_msgs", "nav2_bt_navigator"], "Planning for Nav2")
    given = setup.given(preset="preset", algorithm="method") | setup.vehicle() | setup.search_file()
    lines = [
        f"    {name}: {json.dumps(str(_derived(setup, kind)))}" for kind, name in TREES.items()
    ]
    setup.notes.append(
        "\n".join(
            [
                "Put these lines under bt_navigator's ros__parameters, and then start Nav2:",
                *lines,
            ]
        )
    )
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
