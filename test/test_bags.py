"""Bags that the reading library wrote. test/ros has those of the real recorder."""

import json
from importlib.util import find_spec

import numpy as np
import pytest
from nav2_world import SOUTH_DOOR, costmap_of, door, query_in
from skipping import skip_unless_in_ci

from astar_grid_planner import load_map
from astar_grid_planner.maps.nav2.capture import Capture
from astar_grid_planner.nav2.capturing.bag import NAV2_TYPES

if find_spec("rosbags") is None:
    skip_unless_in_ci("bags need the package rosbags")

from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

STORE = get_typestore(Stores.ROS2_JAZZY)
for name, text in NAV2_TYPES.items():
    STORE.register(get_types_from_msg(text, f"nav2_msgs/msg/{name}"))
PARAMETERS = """/**: {ros__parameters: {robot_radius: 0.22}}
planner_server:
  ros__parameters:
    GridBased: {plugin: "nav2_smac_planner::SmacPlanner2D", cost_travel_multiplier: 2.0}
"""
FAILURES = {
    "jazzy": "GridBased plugin failed to plan from (2.02, 2.62) to (2.50, 3.50): "
    '"no valid path found"',
    "lyrical": "GridBasedplugin failed to plan from (2.02, 2.62) [q: 0.00, 0.00, 0.00, 1.00] "
    '(yaw: 0.00) to (2.50, 3.50) [q: 0.00, 0.00, 0.00, 1.00] (yaw: -0.00): "no valid path found"',
}


def make(name, *fields):
    package, kind = name.split("/")
    return STORE.types[f"{package}/msg/{kind}"](*fields)


def header(second):
    return make("std_msgs/Header", make("builtin_interfaces/Time", second, 0), "map")


def pose(x, y):
    facing = make("geometry_msgs/Quaternion", 0.0, 0.0, 0.0, 1.0)
    return make("geometry_msgs/Pose", make("geometry_msgs/Point", x, y, 0.0), facing)


def costmap(grid, second, is_raw=True):
    head, size = header(second), (grid.resolution, grid.width, grid.height, pose(0.0, 0.0))
    if is_raw:
        about = make("nav2_msgs/CostmapMetaData", head.stamp, head.stamp, "master", *size)
        return "global_costmap/costmap_raw", make(
            "nav2_msgs/Costmap", head, about, grid.raw_costs.ravel()
        )
    about = make("nav_msgs/MapMetaData", head.stamp, *size)
    return "global_costmap/costmap", make("nav_msgs/OccupancyGrid", head, about, grid.data.ravel())


def paths(query, second):
    poses = [make("geometry_msgs/PoseStamped", header(0), pose(*xy)) for xy in query.answer.raw]
    return [
        (topic, make("nav_msgs/Path", header(second), poses))
        for topic in ("plan", "unsmoothed_plan")
    ]


def log(text, name="robot1.planner_server"):
    return "/rosout", make("rcl_interfaces/Log", header(0).stamp, 30, name, text, "", "", 0)


@pytest.fixture(params=[StoragePlugin.MCAP, StoragePlugin.SQLITE3], ids=["mcap", "sqlite"])
def bag_of(request, tmp_path):
    def bag_of(messages):
        with Writer(tmp_path / "bag", version=9, storage_plugin=request.param) as writer:
            topics = {}
            for time_ns, (topic, message) in enumerate(messages):
                kind, topic = message.__msgtype__, topic if topic[0] == "/" else f"/robot1/{topic}"
                if topic not in topics:
                    topics[topic] = writer.add_connection(topic, kind, typestore=STORE)
                writer.write(topics[topic], time_ns, STORE.serialize_cdr(message, kind))
        (tmp_path / "nav2.yaml").write_text(PARAMETERS)
        return tmp_path / "bag"

    return bag_of


def saved(command, bag, number, with_parameters=True):
    file = bag.parent / f"{number}{with_parameters}.zip"
    more = ("--params", bag.parent / "nav2.yaml") * with_parameters
    report = json.loads(command("bag", bag, "--plan", number, "--save", file, "--json", *more)[1])
    return report, load_map(file).attached(Capture)


def test_each_plan_gets_the_costmap_that_it_was_made_on(command, bag_of):
    plain, shut = query_in(), query_in(door(SOUTH_DOOR))
    bag = bag_of(
        [
            *paths(plain, 1),  # before any costmap
            costmap(plain.costmap, 2),
            *paths(plain, 3),
            *paths(shut, 4)[::-1],  # on an update that is published only afterwards
            costmap(shut.costmap, 5),
            *map(log, FAILURES.values()),
            log(FAILURES["jazzy"], "robot2.planner_server"),
        ]
    )
    rows = json.loads(command("bag", bag, "--json")[1])
    assert [row["outcome"] for row in rows] == ["found"] * 2 + ["no valid path found"] * 2
    assert rows[2]["goal"] == rows[3]["goal"] == [2.5, 3.5]
    for number, query in enumerate((plain, shut, shut, shut), 1):
        report, capture = saved(command, bag, number)
        assert report["reproduces"] and capture.query.costmap.same_as(query.costmap)
    assert saved(command, bag, 1, with_parameters=False)[0]["gaps"][0] == "no_parameters"
    assert "so there is no 5" in command("bag", bag, "--plan", 5, "--save", bag.parent / "x.zip")[2]
    assert (
        "exists already" in command("bag", bag, "--plan", 1, "--save", bag.parent / "1True.zip")[2]
    )


def test_with_only_the_rounded_costmap_the_loss_is_as_stated(command, bag_of):
    bag = bag_of([costmap(costmap_of(), 1, is_raw=False), *paths(query_in(), 2)])
    report, capture = saved(command, bag, 1)
    assert report["cause"] == "rounded_costs"
    exact = costmap_of().raw_costs
    lost = exact.astype(int) - capture.query.costmap.raw_costs
    assert set(np.unique(lost)) == {0, 1, 2} and not lost[exact > 252].any()


def test_what_is_no_usable_bag_is_refused_with_the_cause(command, bag_of, tmp_path):
    bag = bag_of(paths(query_in(), 1))
    assert "neither /global_costmap/costmap_raw nor" in command("bag", bag)[2]
    data = next(path for path in bag.iterdir() if path.suffix != ".yaml")
    data.write_bytes(data.read_bytes()[:900])
    assert "cannot be read as a bag" in command("bag", bag)[2]
    assert "is a bag; `astar-grid bag`" in command("explain", bag)[2]
    assert "there is no bag" in command("bag", tmp_path / "none")[2]
