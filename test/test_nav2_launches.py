"""What the launches start for a Nav2: its trees, its plugin's name, and a capture's values."""

from xml.etree import ElementTree

import pytest
from nav2_world import SMAC, captured
from test_launch_decisions import started, topic_of  # noqa: F401

from astar_grid_planner import InputError, load_map
from astar_grid_planner.maps.nav2.capture import capture_bytes
from astar_grid_planner.ros.launching import compare, nav2

# ruff: noqa: F811
TREE = """<root><BehaviorTree ID="Main"><Sequence>
<ComputePathToPose goal="{goal}" error_code_id="{code}" _skipIf="there"/><FollowPath/>
<Action ID="ComputePathThroughPoses" server_timeout="50" server_name="mine"/>
</Sequence></BehaviorTree>
<TreeNodesModel><Action ID="ComputePathToPose"/></TreeNodesModel></root>"""


@pytest.fixture
def own_trees(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("ROS_DISTRO", "jazzy")
    (tmp_path / "mine.xml").write_text(TREE)
    return dict.fromkeys(("to_pose_tree", "through_poses_tree"), str(tmp_path / "mine.xml"))


def test_a_derived_tree_asks_us_and_then_nav2_if_we_gave_no_answer(started, own_trees, tmp_path):
    nodes = started(nav2, preset="car", **own_trees)
    assert list(nodes) == ["astar_gateway", "astar_for_nav2", "nav2_status", "open_rviz"]
    assert not any(node.ends_launch for node in nodes.values())
    assert nodes["astar_for_nav2"].parameters == {"preset": "car"}
    assert topic_of(nodes["open_rviz"], "astar_planner/goal_pose") == "goal_pose"
    tree = ElementTree.parse(tmp_path / "home/astar_grid_planner/navigate_to_pose.xml")
    to_pose, follow, through_poses = tree.find("BehaviorTree/Sequence")
    assert (to_pose.tag, to_pose.get("_skipIf"), follow.tag) == ("Fallback", "there", "FollowPath")
    (reset, (ours, pings)), (condition, nav2s) = to_pose
    assert reset.get("code") == "code := 0"
    assert pings[0][1].get("service_name") == "astar_gateway/ping"
    assert condition.get("code") == "code == 0 || code == 207 || code == 307"
    ports = {"goal": "{goal}", "error_code_id": "{code}"}
    assert nav2s.attrib == ports | {"name": "AskNav2sOwnPlanner"}
    assert ours.attrib == ports | {
        "name": "AskAstarGateway",
        "server_name": "astar_gateway/compute_path_to_pose",
        "server_timeout": "500",
    }
    assert [
        (each.get("server_name"), each.get("server_timeout"), each.get("error_code_id"))
        for each in through_poses.iter("Action")
    ] == [
        ("astar_gateway/compute_path_through_poses", "50", "{astar_error_code}"),
        ("mine", "50", "{astar_error_code}"),
    ]
    assert tree.find("TreeNodesModel/Action").attrib == {"ID": "ComputePathToPose"}
    assert (tmp_path / "mine.xml").read_text() == TREE


def test_deriving_a_derived_tree_changes_nothing(started, own_trees, tmp_path):
    started(nav2, **own_trees)
    first = (derived := tmp_path / "home/astar_grid_planner/navigate_to_pose.xml").read_text()
    started(nav2, **own_trees | {"to_pose_tree": str(derived)})
    assert derived.read_text() == first


def test_humbles_tree_gets_no_node_that_it_lacks(started, own_trees, tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_DISTRO", "humble")
    started(nav2, **own_trees)
    text = (tmp_path / "home/astar_grid_planner/navigate_to_pose.xml").read_text()
    assert "astar_gateway/compute_path_to_pose" in text and "Script" not in text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("<root>", "not XML"),
        ("<root><BehaviorTree><Wait/></BehaviorTree></root>", "asks for no path"),
        (TREE.replace("<root>", '<root><include path="more.xml"/>'), "includes another file"),
    ],
)
def test_a_tree_that_would_not_ask_us_is_refused(started, own_trees, tmp_path, text, words):
    (tmp_path / "mine.xml").write_text(text)
    with pytest.raises(InputError, match=words):
        started(nav2, **own_trees)


@pytest.mark.parametrize(("distro", "separator"), [("humble", "/"), ("jazzy", "::")])
def test_smacs_plugin_is_named_as_the_distribution_does(started, monkeypatch, distro, separator):
    monkeypatch.setenv("ROS_DISTRO", distro)
    plugin = started(compare)["planner_server"].parameters["GridBased.plugin"]
    assert plugin == f"nav2_smac_planner{separator}SmacPlanner2D"


def test_a_capture_gives_nav2_its_numbers_but_never_a_library_or_a_file(started, tmp_path):
    hostile = {"GridBased.plugin": "evil::SmacPlanner2D", "GridBased.lattice_filepath": "/evil"}
    file = tmp_path / "query.zip"
    file.write_bytes(capture_bytes(captured(planner=SMAC | hostile)))
    nodes = started(compare, map=str(file))
    parameters = nodes["planner_server"].parameters
    assert "evil" not in str(parameters)
    assert parameters["GridBased.cost_travel_multiplier"] == 2
    assert parameters["inflation_layer.inflation_radius"] == 0.7
    assert nodes["astar_planner"].parameters["goal"] == list(load_map(file).goal)
