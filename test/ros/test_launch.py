"""What users run, under the real `ros2 launch`, with the real map_server, tf2 and RViz."""

from bus import Bus, needs, place_of, text_of  # isort: skip
import os
import pathlib
import shutil
import subprocess
import time

import numpy as np
import pytest
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from oracles import random_map
from rcl_interfaces.srv import GetParameters
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from astar_grid_planner.maps.catalog import SHIPPED_MAPS
from astar_grid_planner.maps.live.message_fields import read_grid, read_path, read_poses
from astar_grid_planner.maps.saved_map import map_server_files

TURNING = pathlib.Path(__file__).parents[1] / "turning_space.py"
pytestmark = needs("ros2launch", "astar_grid_planner")


@pytest.fixture
def bus():
    with Bus() as bus:
        yield bus


def start_map_server(bus, path):
    bus.ros2_run("nav2_map_server", "map_server", yaml_filename=path)
    manager = {"autostart": True, "node_names": ["map_server"], "bond_timeout": 0.0}
    bus.ros2_run("nav2_lifecycle_manager", "lifecycle_manager", **manager)
    maps = bus.listen(OccupancyGrid, "map", keep=read_grid)
    return bus.until(lambda: maps)[0]


@pytest.mark.parametrize(
    ("arguments", "poses", "state", "place", "seconds"),
    [
        ({}, 18, "arrived", (10.5, 4.5), 17.0),
        ({"method": "direct"}, 2, "contact", (5.0, 4.5), 1.5),
        ({"scene": "sealed"}, 0, "no_path", (3.5, 4.5), 0),
    ],
)
def test_the_demo(bus, arguments, poses, state, place, seconds):
    plans, odometry = (
        bus.listen(Path, "plan"),
        bus.listen(Odometry, "point_robot/odom", latched=False),
    )
    states = bus.listen(String, "follower_state", keep=text_of)
    launch = bus.launch("demo", **arguments)
    bus.until(lambda: state in states)
    bus.more(odometry, 20)
    assert [len(plan.poses) for plan in plans] == [poses]
    assert place_of(odometry[-1]) == pytest.approx(place)
    moving = [each.header.stamp for each in odometry if each.twist.twist.linear.x > 0]
    stamps_s = [stamp.sec + stamp.nanosec / 1e9 for stamp in moving]
    assert (stamps_s[-1] - stamps_s[0] + 0.1 if moving else 0) == pytest.approx(seconds, abs=0.11)
    assert seconds == 0 or f"in {seconds} s" in launch.log
    for topic in ("cmd_vel", "map", "odom", "compute_path_to_pose/_action/status"):
        assert not bus.node.count_publishers(topic)
    assert launch.stop() == 0
    assert "process has died" not in launch.log


def test_a_users_map_gets_far_apart_ends_and_arguments_beat_the_parameter_file(bus, tmp_path):
    (tmp_path / "no.map").write_text("height 2\nwidth 9\nmap\n.......@.\n.......@.\n")
    (tmp_path / "params.yaml").write_text(
        "astar_planner:\n  ros__parameters: {algorithm: greedy, weight: 2}\n"
    )
    plans = bus.listen(Path, "plan", keep=read_path)
    bus.launch(
        "demo", map=tmp_path / "no.map", method="dijkstra", params_file=tmp_path / "params.yaml"
    )
    assert len(bus.until(lambda: plans)[0]) == 7
    request = GetParameters.Request(names=["algorithm", "weight"])
    algorithm, weight = bus.call(GetParameters, "astar_planner/get_parameters", request).values
    assert (algorithm.string_value, weight.double_value) == ("dijkstra", 2)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("demo", {"map": "gone.yaml"}, "no map file"),
        ("demo", {"radius": 0.4}, "there is no argument radius"),
        ("demo", {"start": "1 nan"}, "start y"),
        ("demo", {"params_file": "gone.yaml"}, "params_file: cannot read gone.yaml"),
        ("lab", {"params_file": SHIPPED_MAPS["building"]}, "is not a ROS parameter file"),
        ("drive", {"sim": "false", "radius": 0}, "radius must be above 0"),
    ],
)
def test_a_bad_argument_ends_the_launch_with_its_cause(bus, name, arguments, cause):
    launch = bus.launch(name, **arguments)
    assert launch.popen.wait(60) != 0
    assert launch.log.count(cause) == 1
    assert "process started" not in launch.log


def test_text_that_looks_like_a_number_or_a_flag_stays_text(bus, tmp_path):
    (tmp_path / "params.yaml").write_text("astar_planner: {ros__parameters: {base_frame: '1e3'}}")
    bus.launch("drive", sim="false", params_file=tmp_path / "params.yaml")
    with Bus() as other:
        other.launch("drive", sim="false", base_frame="y")
        for each, frame in ((bus, "1e3"), (other, "y")):
            request = GetParameters.Request(names=["base_frame"])
            (value,) = each.call(GetParameters, "astar_planner/get_parameters", request).values
            assert value.string_value == frame


@needs("nav2_map_server", "nav2_lifecycle_manager")
def test_beside_a_real_map_server_the_demo_keeps_out_of_the_way(bus):
    start_map_server(bus, SHIPPED_MAPS["building"])
    plans = bus.listen(Path, "demo/plan", keep=read_path)
    odometry = bus.listen(Odometry, "point_robot/odom", latched=False)
    launch = bus.launch("demo")
    assert len(bus.until(lambda: odometry and plans)[0]) > 300
    assert "under robot" in launch.log
    topics = ("map", "odom", "plan", "compute_path_to_pose/_action/status")
    assert [bus.node.count_publishers(topic) for topic in topics] == [1, 0, 0, 0]


def test_an_unedited_parameter_file_leaves_the_scene_its_mud(bus):
    plans = bus.listen(Path, "plan", keep=read_path)
    shipped = pathlib.Path(__file__).parents[2] / "config/params.yaml"
    bus.launch("demo", scene="costly_shortcut", params_file=shipped)
    assert len(bus.until(lambda: plans)[0]) == 16


@needs("nav2_map_server", "nav2_lifecycle_manager")
@pytest.mark.parametrize("kind", ["trinary", "graded", "with grey 205"])
def test_a_saved_map_has_the_same_cells_in_the_real_map_server(bus, tmp_path, kind):
    grid = random_map(5, 0.0125)
    if kind != "graded":
        grid = grid.with_data(np.where(grid.data > 0, 100, grid.data))
    if kind == "with grey 205":
        grid.data[0, :2], grid.unseen = -1, np.arange(grid.data.size).reshape(grid.data.shape) % 2
    grid.start, grid.model = (1.0, 2.0), {"preset": "robot", "radius_m": 0.3}
    for name, content in map_server_files(grid, "edited").items():
        (tmp_path / name).write_bytes(content)
    served = start_map_server(bus, tmp_path / "edited.yaml")
    assert (served.data.tolist(), served.resolution) == (grid.data.tolist(), grid.resolution)
    assert served.origin == pytest.approx(grid.origin)


@needs("tf2_ros")
def test_a_goal_in_another_frame_is_transformed(bus):
    bus.run("ros2", "run", "tf2_ros", "static_transform_publisher", "--x", 10, "--yaw", np.pi / 2,
            "--frame-id", "map", "--child-frame-id", "shelf")  # fmt: skip
    plans = bus.listen(Path, "plan", keep=read_path)
    bus.launch("demo", scene="open")
    bus.until(lambda: plans)
    bus.until(lambda: bus.node.count_publishers("/tf_static"))
    bus.settle("astar_planner")
    bus.send_goal(2.5, 0.5, frame="shelf")
    assert bus.until(lambda: plans[1:])[0][-1].tolist() == [9.5, 2.5]


@needs("rviz2", "interactive_markers")
@pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)
def test_real_clicks_in_the_rviz_lab(bus, monkeypatch):
    read_end, write_end = os.pipe()
    bus.run(
        "Xvfb",
        "-displayfd",
        write_end,
        "-screen",
        0,
        "1366x860x24",
        "-nolisten",
        "tcp",
        pass_fds=[write_end],
    )
    monkeypatch.setenv("DISPLAY", f":{int(os.read(read_end, 16))}")
    readouts = bus.listen(String, "astar_lab/readout", keep=text_of)
    launch = bus.launch("lab", rviz="true")
    bus.until(lambda: "Service response received" in launch.log)
    time.sleep(3)

    def click(x, y, then):
        moves = f"mousemove {x} {y} sleep 0.7 mousemove_relative 1 0 sleep 0.7"
        moves += " mousedown 1 sleep 0.3 mouseup 1"
        subprocess.run(["xdotool", *moves.split()], check=True)
        bus.until(lambda: then in readouts[-1], 20)

    click(1084, 118, then='"expanded": "1"')
    click(288, 446, then='"g": "0", "h": "7", "f": "7"')
    click(175, 757, then='"tool": "wall"')
    for y, then in ((385, "17 m"), (446, "17 m"), (507, '"expanded": "6"')):
        click(226, y, then)
    assert "no path" in readouts[-1]


def test_a_students_search_drives_the_robot_through_their_maze_each_time_it_is_saved(bus, tmp_path):
    maze, file = tmp_path / "maze.txt", tmp_path / "mine.py"
    maze.write_text("S#G\n...\n")
    file.write_text("from astar_grid_planner import astar_search as search\n")
    plans = bus.listen(Path, "plan", keep=read_path)
    states = bus.listen(String, "follower_state", keep=text_of)
    bus.launch("demo", map=maze, resolution=0.5, search=file)
    bus.until(lambda: "arrived" in states)
    states.clear()
    file.write_text(file.read_text() + "# saved again\n")
    bus.until(lambda: "moving" in states and states[-1] == "arrived")
    way = [[0.25, 0.75], [0.25, 0.25], [0.75, 0.25], [1.25, 0.25], [1.25, 0.75]]
    assert [plan.tolist() for plan in plans] == [way, way]


def test_a_users_space_is_the_demos_preset_and_its_path_is_followed(bus):
    plans = bus.listen(Path, "plan", keep=read_poses)
    states = bus.listen(String, "follower_state", keep=text_of)
    odometry = bus.listen(Odometry, "point_robot/odom", latched=False, keep=place_of)
    bus.listen(MarkerArray, "search_markers")
    launch = bus.launch("demo", scene="open", space=TURNING, start="1.5 1.5 0", goal="4.5 3.5 1.57")
    bus.until(lambda: "arrived" in states)
    east, north = [(x, 1.5, 0) for x in (1.5, 2.5, 3.5, 4.5)], (1.5, 2.5, 3.5)
    assert plans[0] == pytest.approx(np.array(east + [(4.5, y, np.pi / 2) for y in north]))
    bus.until(lambda: odometry[-1] == pytest.approx((4.5, 3.5)), 5)
    assert "under turning" in launch.log
    assert "ERROR" not in launch.log
    for node in ("astar_planner", "path_follower"):
        assert not bus.set(node, space=str(TURNING)).successful
    assert bus.set("astar_planner", preset="octile").successful
    bus.until(lambda: "under octile" in launch.log)


def test_a_users_space_is_the_labs_preset(bus):
    readouts = bus.listen(String, "astar_lab/readout", keep=text_of)
    launch = bus.launch("lab", space=TURNING)
    bus.until(lambda: readouts)
    request = GetParameters.Request(names=["preset"])
    (preset,) = bus.call(GetParameters, "astar_lab/get_parameters", request).values
    assert preset.string_value == "turning"
    assert bus.set("astar_lab", preset="octile").successful
    assert bus.set("astar_lab", preset="turning").successful
    assert not bus.set("astar_lab", space=str(TURNING)).successful
    assert "ERROR" not in launch.log


def test_a_users_space_never_plans_for_a_base(bus):
    planner = bus.start("astar_planner", space=TURNING, drives_base=True)
    assert planner.popen.wait(60) == 2
    assert "space cannot be used with drives_base" in planner.log
