"""What a launch reads from a parameter file, through the real parser in rclpy."""

from bus import Bus, needs, text_of  # isort: skip
import sys
from pathlib import Path

import pytest
from rcl_interfaces.srv import GetParameters
from std_msgs.msg import String

from astar_grid_planner import InputError
from astar_grid_planner.ros.launching.probe import Probe

CONFIG = Path(__file__).parents[2] / "config"
SHARED = "/**: {ros__parameters: {laser_max_range: 9.0, use_sim_time: false}}"
NAV2_FILE = """
controller_server:
  ros__parameters:
    FollowPath: {plugin: "dwb_core::DWBLocalPlanner", max_vel_x: 0.1, min_vel_x: 0.0}
local_costmap:
  local_costmap:
    ros__parameters: {robot_radius: 0.3}
global_costmap:
  global_costmap:
    ros__parameters: {robot_radius: 0.35}
velocity_smoother:
  ros__parameters: {max_velocity: [0.5, 0.0, 0.8], min_velocity: [-0.5, 0.0, -0.8]}
docking_server:
  ros__parameters:
    controller: {v_linear_max: 0.05}
"""


@pytest.fixture(scope="module")
def probe():
    with Probe() as probe:
        yield probe


@pytest.fixture
def read(probe, tmp_path):
    def read(text, namespace=""):
        (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
        return probe.read_parameters(tmp_path / "mine.yaml", "astar_planner", namespace)

    return read


@pytest.mark.parametrize(
    ("section", "namespaces"),
    [
        ("astar_planner", ["", "a", "a/b"]),
        ("/astar_planner", ["", "a", "a/b"]),
        ("/**", ["", "a", "a/b"]),
        ("/**/astar_planner", ["", "a", "a/b"]),
        ("/*/astar_planner", ["a"]),
        ("/a/**", ["a", "a/b"]),
        ("a/b/astar_planner", ["a/b"]),
        ("base_driver", []),
    ],
)
def test_the_namespaces_in_which_a_section_counts(read, section, namespaces):
    text = f"{section}:\n  ros__parameters: {{weight: 2}}\n"
    assert [each for each in ("", "a", "a/b") if read(text, each)] == namespaces


def test_the_later_section_wins_as_in_ros(read):
    text = """
        /**: {ros__parameters: {first: 1, second: 1, third: 1}}
        astar_planner: {ros__parameters: {second: 2, third: 2}}
        a: {astar_planner: {ros__parameters: {third: 1}}}
    """
    assert read(text, "a") == {"first": 1, "second": 2, "third": 1}


def test_a_line_that_was_left_at_preset_does_not_beat_a_shared_value(read):
    shipped = (CONFIG / "params.yaml").read_text()
    edited = shipped.replace("    allow_unknown: preset\n", "    radius_m: 0.4\n")
    assert read(edited)["radius_m"] == 0.4


def test_a_misspelt_section_is_refused_but_not_another_nodes(read):
    with pytest.raises(InputError, match="it is called astar_planner"):
        read("/**/astar_planer:\n  ros__parameters: {weight: 2}")
    assert read("astar_planner_2:\n  ros__parameters: {weight: 2}") == {}


def test_values_keep_their_types_and_nested_names_get_dots(read):
    text = """
        astar_planner:
          ros__parameters:
            small: 5e-2
            texts: ["007", "no"]
            outer: {inner: "1e3", flag: true, empty: "", name: café}
    """
    assert read(text) == {
        "small": 0.05,
        "texts": ["007", "no"],
        "outer.inner": "1e3",
        "outer.flag": True,
        "outer.empty": "",
        "outer.name": "café",
    }


def test_the_shipped_files_are_read_in_a_namespace(probe):
    planner = probe.read_parameters(CONFIG / "params.yaml", "astar_planner", "a")
    assert planner == {"playback_s": 4.0, "explain": False}
    costmap = probe.read_parameters(CONFIG / "nav2.yaml", "global_costmap/global_costmap", "a")
    assert costmap["inflation_layer.cost_scaling_factor"] == 3.0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must hold `node name:`"),
        ("- weight", "must hold `node name:`"),
        ("astar_planner: {", "line 1"),
        ("# A comment\nastar_planner:\n  weight: 2", "before ros__parameters at line 3"),
        ("astar_planner:\n  ros__parameters:\n    weight:\n", "No value at line 3"),
        ("astar_planner:\n  ros__parameters:\n    start: []", "start has no value"),
        ("astar_planner:\n  ros__parameters:\n    start: [1, 2.5]", "same type"),
        ("astar_planner:\n  ros__parameters:\n    use_sim_time: maybe", "use_sim_time"),
    ],
)
def test_a_broken_file_is_refused_in_one_line(read, text, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(text)
    assert "mine.yaml" in str(refusal.value)
    assert "\n" not in str(refusal.value)
    assert ".c:" not in str(refusal.value)


def test_a_missing_file_is_named(probe, tmp_path):
    with pytest.raises(InputError, match=r"gone\.yaml: No such file"):
        probe.read_parameters(tmp_path / "gone.yaml", "astar_planner", "")


def test_nav2s_local_costmap_is_no_misspelling_of_its_global_one(probe, tmp_path):
    file = tmp_path / "nav2.yaml"
    file.write_text(NAV2_FILE)
    values = probe.read_parameters(file, "global_costmap/global_costmap", "a")
    assert values == {"robot_radius": 0.35}


@needs("ros2launch", "astar_grid_planner")
def test_a_base_gets_its_size_and_speed_from_a_whole_nav2_file(tmp_path):
    (tmp_path / "nav2.yaml").write_text(NAV2_FILE)
    with Bus() as bus:
        launch = bus.launch("drive", sim="false", params_file=tmp_path / "nav2.yaml")
        request = GetParameters.Request(names=["radius_m", "max_speed_m_s", "max_turn_rad_s"])
        values = bus.call(GetParameters, "base_driver/get_parameters", request).values
        assert [each.double_value for each in values] == [0.35, 0.1, 0.8]
        assert "ERROR" not in launch.log


@needs("ros2launch", "astar_grid_planner")
def test_a_launch_has_its_nodes_refuse_an_unknown_name_in_their_own_sections(tmp_path):
    nodes = "astar_planner", "path_follower", "map_publisher"
    sections = [f"{node}: {{ros__parameters: {{colour: red}}}}" for node in nodes]
    (tmp_path / "mine.yaml").write_text("\n".join([SHARED, *sections]))
    with Bus() as bus:
        launch = bus.launch("demo", params_file=tmp_path / "mine.yaml")
        bus.until(
            lambda: launch.log.lower().count("has no parameter colour. mend") == len(nodes), 30
        )
        assert "laser_max_range" not in launch.log


def test_a_node_that_is_run_by_hand_refuses_what_it_would_pass_over(tmp_path):
    own = "/**/base_driver: {ros__parameters: {colour: red}}"
    (tmp_path / "mine.yaml").write_text("\n".join([SHARED, own, NAV2_FILE]))
    with Bus() as bus:
        code = "from astar_grid_planner.ros.main import base_driver; base_driver()"
        words = "-p", "keepout_mask:=mask.yaml", "--params-file", tmp_path / "mine.yaml"
        driver = bus.run(
            sys.executable, "-c", code, "--ros-args", "-r", f"__ns:=/{bus.namespace}", *words
        )
        bus.until(lambda: "idle" in driver.log or "no_base" in driver.log)
        for refusal in (
            "has no parameter colour",
            "keepout_mask; it is called keepout",
            "robot_radius is Nav2's; write radius_m",
            "max_vel_x is Nav2's; write max_speed_m_s",
        ):
            assert refusal in driver.log
        assert "laser_max_range" not in driver.log


def test_a_line_left_at_preset_asks_for_nothing_even_if_there_is_no_such_setting(tmp_path):
    text = "/**/astar_planner: {ros__parameters: {shortest_in_open: preset}}"
    (tmp_path / "mine.yaml").write_text(text)
    with Bus() as bus:
        code = "from astar_grid_planner.ros.main import astar_planner; astar_planner()"
        words = "-p", "choose_ends:=true", "--params-file", tmp_path / "mine.yaml"
        planner = bus.run(
            sys.executable, "-c", code, "--ros-args", "-r", f"__ns:=/{bus.namespace}", *words
        )
        bus.start("map_publisher")
        bus.until(lambda: "Found" in planner.log or "ERROR" in planner.log)
        assert "ERROR" not in planner.log


def test_the_planners_own_names_are_all_known_to_it():
    with Bus() as bus:
        planner = bus.start("astar_planner", serve_actions=False, weight=2.0, use_sim_time=False)
        bus.until(lambda: "Waiting for" in planner.log)
        assert "ERROR" not in planner.log


@needs("ros2launch", "tf2_geometry_msgs", "astar_grid_planner")
def test_a_footprint_in_one_section_is_driven_to_the_goal(tmp_path):
    body = "[[0.3, 0.2], [0.3, -0.2], [-0.2, -0.2], [-0.2, 0.2]]"
    (tmp_path / "mine.yaml").write_text(
        f"astar_planner: {{ros__parameters: {{footprint: '{body}'}}}}"
    )
    with Bus() as bus:
        states = bus.listen(String, "driver_state", keep=text_of)
        ends = {"start": "3 3 0", "goal": "4 3 0"}
        launch = bus.launch("drive", map="open", params_file=tmp_path / "mine.yaml", **ends)
        bus.until(lambda: "arrived" in states or "ERROR" in launch.log)
        for node in ("astar_planner", "base_driver", "sim_base"):
            request = GetParameters.Request(names=["footprint"])
            (value,) = bus.call(GetParameters, f"{node}/get_parameters", request).values
            assert value.string_value == body
        assert "ERROR" not in launch.log
