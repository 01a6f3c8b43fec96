"""Each remedy that `explain` gives under NavFn, set on the real planner_server."""

from bus import Bus, needs, not_on_humble  # isort: skip
import json
import re

import numpy as np
import pytest
import yaml
from nav2_world import NARROWED, NORTH_DOOR, SOUTH_DOOR, door, hall

from astar_grid_planner import GridMap
from astar_grid_planner.geometry.polyline import nearest_on_path, segment_lengths
from astar_grid_planner.maps.saved_map import map_server_files

pytestmark = [
    needs(
        "nav2_map_server",
        "nav2_planner",
        "nav2_navfn_planner",
        "nav2_smac_planner",
        "nav2_lifecycle_manager",
    ),
    not_on_humble("it names plugins in another way"),
]
STOCK = {
    "plugin": "nav2_navfn_planner::NavfnPlanner",
    "tolerance": 0.5,
    "use_astar": False,
    "allow_unknown": True,
    "robot_radius": 0.22,
    "inflation_radius": 0.7,
    "cost_scaling_factor": 3.0,
}
WEST, EAST = (2.01, 1.52), (8.03, 1.51)
SLIT = (4.9, 0.8, 5.1, 1.85)


def with_unknown(grid, place):
    left, bottom, right, top = (round(edge / 0.05) for edge in door(place))
    grid.data[bottom:top, left:right] = -1
    return grid


def zigzag():
    """Six lanes, so that the only path is longer than twice the map's side."""
    data = np.pad(np.zeros((126, 126), np.int8), 2, constant_values=100)
    for lane in range(1, 6):
        data[21 * lane : 21 * lane + 2, slice(0, 108) if lane % 2 else slice(22, None)] = 100
    return GridMap(data, 0.05)


def parameter_file(folder, values):
    inflation = {name: float(values[name]) for name in ("inflation_radius", "cost_scaling_factor")}
    planner = {
        "tolerance": float(values["tolerance"]),
        **{name: values[name] for name in ("plugin", "use_astar", "allow_unknown")},
    }
    costmap = {
        "robot_radius": float(values["robot_radius"]),
        "track_unknown_space": True,
        "plugins": ["static_layer", "inflation_layer"],
        "static_layer": {"plugin": "nav2_costmap_2d::StaticLayer"},
        "inflation_layer": {"plugin": "nav2_costmap_2d::InflationLayer", **inflation},
    }
    sections = {
        "planner_server": {"ros__parameters": {"GridBased": planner}},
        "global_costmap": {"global_costmap": {"ros__parameters": costmap}},
    }
    (folder / "nav2.yaml").write_text(yaml.safe_dump(sections))
    return folder / "nav2.yaml"


def real_answer(folder, values, start, goal):
    """From a new planner_server, as after editing the file and starting Nav2 again."""
    from astar_grid_planner.ros.nav2.planner_server_link import PlannerServerLink, Waiter

    with Bus("") as bus:
        bus.ros2_run("nav2_map_server", "map_server", yaml_filename=folder / "map.yaml")
        frames = "--x", 1, "--y", 1, "--frame-id", "map", "--child-frame-id", "base_link"
        bus.run("ros2", "run", "tf2_ros", "static_transform_publisher", *frames)
        file = parameter_file(folder, values)
        bus.run(
            "ros2", "run", "nav2_planner", "planner_server", "--ros-args", "--params-file", file
        )
        managed = {
            "autostart": True,
            "bond_timeout": 0.0,
            "node_names": "[map_server,planner_server]",
        }
        manager = bus.ros2_run("nav2_lifecycle_manager", "lifecycle_manager", **managed)
        bus.until(lambda: "Managed nodes are active" in manager.log)
        config = {"nav2_namespace": "/", "planner_id": "GridBased", "attached": False}
        link = PlannerServerLink(bus.node, config, Waiter(lambda ready: bool(bus.until(ready))))
        link.wait_for_costmap()
        return link.ask(start, goal, "map")[0]


def explained(command, folder, grid, values, start, goal, *more):
    for name, content in map_server_files(grid, "map").items():
        (folder / name).write_bytes(content)
    words = "--params", parameter_file(folder, values), "--start", *start, "--goal", *goal, *more
    return json.loads(command("explain", folder / "map.yaml", *words, "--json")[1])


FAILURES = {
    "a goal deep in a wall": (hall((6.2, 4.2, 8.2, 6.2)), {}, WEST, (7.23, 5.18), ["tolerance"]),
    "a goal beside a wall": (hall(), {"tolerance": 0}, WEST, (4.78, 3.52), ["tolerance"]),
    "a narrow door": (hall(SLIT, door(NORTH_DOOR)), {}, WEST, EAST, ["robot_radius"]),
    "an unknown door": (
        with_unknown(hall(door(NORTH_DOOR)), SOUTH_DOOR),
        {"allow_unknown": False},
        *(WEST, EAST, ["allow_unknown"]),
    ),
    "a zigzag": (zigzag(), {}, (0.61, 0.57), (0.62, 5.86), ["plugin"]),
}


@pytest.mark.parametrize(("grid", "own", "start", "goal", "names"), FAILURES.values(), ids=FAILURES)
def test_each_remedy_for_a_failure_gives_a_path(command, tmp_path, grid, own, start, goal, names):
    values = STOCK | own
    text = explained(command, tmp_path, grid, values, start, goal)["text"]
    print(*text, sep="\n")
    orders = re.findall(r"In Nav2, set (.*?)\.(?:\s|$)", " ".join(text))
    remedies = [dict(re.findall(r"(\w+) to (\S+)", order)) for order in orders]
    assert set(names) <= {name for remedy in remedies for name in remedy}
    assert real_answer(tmp_path, values, start, goal).outcome == "NO_VALID_PATH"
    for remedy in remedies:
        changed = values | {name: yaml.safe_load(value) for name, value in remedy.items()}
        answer = real_answer(tmp_path, changed, start, goal)
        assert answer.found, remedy
        short_m = abs(answer.path[-1] - goal).max()
        assert short_m <= (changed["tolerance"] + 1e-6 if "tolerance" in names else 0.05), remedy
        print("confirmed:", remedy)


DETOURS = {
    "to the narrow door": (
        hall(NARROWED),
        {},
        *((1.02, 3.02), (8.62, 3.02), (5.0, 1.78), ["inflation_radius", "use_astar"]),
    ),
    "to the wide door": (
        hall(NARROWED),
        {},
        (2.02, 2.62),
        (8.62, 2.62),
        NORTH_DOOR,
        ["robot_radius", "cost_scaling_factor"],
    ),
    "through the unknown": (
        with_unknown(hall(), SOUTH_DOOR),
        {"allow_unknown": False},
        *(WEST, EAST, SOUTH_DOOR, ["allow_unknown"]),
    ),
}


@pytest.mark.parametrize(
    ("grid", "own", "start", "goal", "via", "names"), DETOURS.values(), ids=DETOURS
)
def test_each_change_takes_the_path_that_way(command, tmp_path, grid, own, start, goal, via, names):
    values = STOCK | own
    report = explained(command, tmp_path, grid, values, start, goal, "--via", *via)
    print(*report["text"], sep="\n")
    assert set(names) <= {change["nav2_name"] for change in report["changes"]}
    assert nearest_on_path(real_answer(tmp_path, values, start, goal).path, via)[0] > 1
    for change in report["changes"]:
        changed = values | {change["nav2_name"]: change["value"]}
        path = real_answer(tmp_path, changed, start, goal).path
        assert nearest_on_path(path, via)[0] < 0.7, change  # half of a door
        assert segment_lengths(path).sum() == pytest.approx(change["length_m"], abs=0.05), change
        print("confirmed:", change)
