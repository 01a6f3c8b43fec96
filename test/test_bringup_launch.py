"""What bringup.launch.py gives to a launch file of Nav2. test/ros starts the real one."""

from pathlib import Path

import pytest
import yaml
from nav2_world import hall

from astar_grid_planner import InputError, Planner, load_map
from astar_grid_planner.maps.saved_map import map_server_files
from astar_grid_planner.ros.launching import bringup
from astar_grid_planner.ros.launching.setup import OtherLaunch, Setup

TREE = '<root><BehaviorTree><ComputePathToPose goal="{%s}"/></BehaviorTree></root>'
TO_POSE, THROUGH_POSES = "default_nav_to_pose_bt_xml", "default_nav_through_poses_bt_xml"
STOCK = "bt_navigator: {ros__parameters: {wait_for_service_timeout: 1000, bt_loop_duration: 10}}"


@pytest.fixture
def started(tmp_path, monkeypatch):
    """Gives our nodes by executable, the other launch's arguments, and its parameters."""
    monkeypatch.setenv("ROS_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    files = {
        f"nav2_bringup/launch/{bringup.DEFAULT}": b"",
        "nav2_bringup/launch/bringup_launch.py": b"",
        "mine.xml": (TREE % "mine").encode(),
        **{
            f"nav2_bt_navigator/behavior_trees/navigate_{kind}_w_replanning_and_recovery.xml": (
                TREE % "stock"
            ).encode()
            for kind in ("to_pose", "through_poses")
        },
        **map_server_files(hall(), "hall"),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    (scratch := tmp_path / "scratch").mkdir()

    def started(text=STOCK, lacks=(), missing=(), **arguments):
        Path("nav2.yaml").write_text(text)
        setup = Setup(
            arguments={each.name: each.default for each in bringup.ARGUMENTS} | arguments,
            read_parameters=lambda *_: {},
            find_published=lambda *_: set(),
            is_installed=lambda package: package not in missing,
            find_share=lambda package: tmp_path / package,
            scratch_folder=scratch,
        )
        values = {"params_file": "nav2.yaml", "map": "hall.yaml", "namespace": ""}
        values |= {"use_rviz": "True", "use_namespace": "false", "use_sim_time": "true"}
        values = {name: arguments.get(name, values[name]) for name in values if name not in lacks}
        setup.other = other = OtherLaunch(
            bringup.choose_launch_file(setup),
            values,
            {name: arguments[name] for name in values if name in arguments},
            lambda text: text.replace("$(env HERE)", str(tmp_path)),
        )
        nodes = {node.executable: node for node in bringup.choose_nodes(setup)}
        assert Path("nav2.yaml").read_text() == text
        return nodes, other.given, Path(other.given["params_file"]).read_text()

    return started


def navigators(text, section="bt_navigator"):
    return yaml.safe_load(text)[section]["ros__parameters"]


def test_by_default_the_simulated_robot_gets_a_free_place_and_only_our_rviz_opens(started):
    nodes, given, text = started()
    assert set(given) == {"params_file", "use_rviz"} and given["use_rviz"] == "False"
    assert nodes["open_rviz"].parameters["use_sim_time"] is True
    assert Planner(hall(), "robot").plan(nodes["first_pose"].parameters["start"], (2, 1.5)).found
    values = navigators(text)
    assert values["bt_loop_duration"] == 10 and values["wait_for_service_timeout"] == 20_000
    for name in (TO_POSE, THROUGH_POSES):
        assert "astar_gateway/" in Path(values[name]).read_text()
    assert not Path("home").exists()  # the trees of nav2.launch.py stay as they are


def test_a_real_robot_is_told_its_place_only_by_the_user(started):
    assert "first_pose" not in started(bringup="bringup_launch.py")[0]
    nodes, _, _ = started(bringup="bringup_launch.py", start="1 2 3")
    assert nodes["first_pose"].parameters["start"] == [1, 2, 3]


def test_what_the_user_gives_to_the_other_launch_holds(started):
    _, given, _ = started(use_rviz="True", namespace="one", map="hall.yaml")
    assert (given["use_rviz"], given["use_namespace"]) == ("True", "True")
    assert given["map"] == str(Path("hall.yaml").absolute())


def test_a_scene_becomes_a_file_for_map_server(started):
    _, given, _ = started(map="two_doors")
    assert (load_map(given["map"]).data == load_map("two_doors").data).all()


@pytest.mark.parametrize("section", ["bt_navigator", "/**/bt_navigator", "/**"])
def test_the_tree_in_the_users_file_is_the_one_that_we_derive(started, section):
    _, _, text = started(f"{section}: {{ros__parameters: {{{TO_POSE}: $(env HERE)/mine.xml}}}}")
    tree = Path(navigators(text, section)[TO_POSE]).read_text()
    assert "{mine}" in tree and "astar_gateway/" in tree
    assert "mine.xml" not in text and THROUGH_POSES in text


def test_the_copy_keeps_every_value_and_has_no_alias(started):
    _, _, text = started(
        "a: {ros__parameters: &both {tolerance: 1e-10, names: [x], id: '12', word: höhe}}\n"
        "bt_navigator: {ros__parameters: *both}"
    )
    assert "&" not in text and "tolerance: 1e-10" in text
    assert navigators(text, "a") == {
        "tolerance": "1e-10",
        "names": ["x"],
        "id": "12",
        "word": "höhe",
    }


@pytest.mark.parametrize(
    ("situation", "words"),
    [
        ({"bringup": "nothing.py"}, "no file 'nothing.py'"),
        ({"missing": ["nav2_loopback_sim"]}, "sudo apt install ros-.*-nav2-loopback-sim"),
        ({"lacks": ["params_file"]}, "use nav2.launch.py"),
        ({"lacks": ["map"], "map": "hall.yaml"}, "no argument map"),
        ({"map": "nothing.yaml"}, "no map file"),
        ({"params_file": "nothing.yaml"}, "nothing.yaml: No such file"),
        ({"text": "a: [b"}, "not valid YAML"),
        ({"text": "- a"}, "no section with ros__parameters"),
        ({"text": f"bt_navigator: {{ros__parameters: {{{TO_POSE}: gone.xml}}}}"}, "gone.xml"),
    ],
)
def test_what_cannot_work_ends_the_launch_with_its_cause(started, situation, words):
    with pytest.raises(InputError, match=words):
        started(**situation)
