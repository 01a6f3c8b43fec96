"""Nav2's own clients against our actions, and our comparison against its real planner_server."""

from bus import Bus, needs, not_on_humble, text_of  # isort: skip
import csv
import os
import subprocess
import sys

import numpy as np
import pytest
from action_msgs.msg import GoalStatus, GoalStatusArray
from nav_msgs.msg import Path
from rclpy.action import ActionClient
from std_msgs.msg import String

from astar_grid_planner import GridMap, Planner, load_map
from astar_grid_planner.maps.live.message_fields import read_path
from astar_grid_planner.ros.conversions.messages import pose_message

pytestmark = needs("nav2_msgs", "ros2launch", "astar_grid_planner")
CODES = not_on_humble("its results have no error codes")
SMAC = needs("nav2_planner", "nav2_smac_planner", "nav2_map_server", "nav2_lifecycle_manager")
NAVFN = needs("nav2_planner", "nav2_navfn_planner", "nav2_map_server", "nav2_lifecycle_manager")


@pytest.fixture(scope="module")
def served():
    with Bus() as bus:
        bus.send_map(load_map("sealed"))
        planner = bus.start("astar_planner", serve_actions=True, preset="teaching")
        bus.until(lambda: "Waiting for a goal" in planner.log)
        yield bus


def send(bus, prefix="", **fields):
    from nav2_msgs.action import ComputePathThroughPoses, ComputePathToPose

    through = "goals" in fields
    action = ComputePathThroughPoses if through else ComputePathToPose
    client = ActionClient(
        bus.node, action, f"{prefix}compute_path_{'through_poses' if through else 'to_pose'}"
    )
    if through and hasattr(action.Goal().goals, "goals"):  # from Kilted on
        fields["goals"] = type(action.Goal().goals)(goals=fields["goals"])
    bus.until(client.server_is_ready)
    future = client.send_goal_async(
        action.Goal(**{"start": at(0.5, 0.5), "use_start": True} | fields)
    )
    bus.until(future.done)
    return future.result()


def outcome(bus, handle):
    future = handle.get_result_async()
    bus.until(future.done)
    return future.result()


def at(*pose, frame="map"):
    return pose_message(pose, frame)


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({"goal": at(3.5, 0.5), "planner_id": "NavFn"}, 201, "GridBased"),
        ({"goal": at(3.5, 0.5, frame="moon")}, 202, "moon"),
        ({"goal": at(3.5, 0.5), "use_start": False}, 202, "base_link"),
        ({"goal": at(3.5, 0.5), "start": at(-1, 0)}, 203, "off the map"),
        ({"goal": at(99, 0.5)}, 204, "off the map"),
        ({"goal": at(3.5, 0.5), "start": at(2.5, 2.5)}, 205, "in a wall"),
        ({"goal": at(2.5, 2.5)}, 206, "in a wall"),
        ({"goal": at(3.5, 4.5)}, 208, "cannot be reached"),
        ({"goal": at(np.nan, 4.5)}, 200, "position.x"),
        ({"goals": [at(1.5, 0.5), at(3.5, 4.5)]}, 308, "cannot be reached"),
        ({"goals": []}, 309, "empty"),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
@CODES
def test_nav2s_error_codes(served, fields, code, words):
    answer = outcome(served, send(served, **fields))
    assert (answer.status, answer.result.error_code) == (6, code)
    assert words in answer.result.error_msg


def test_a_failure_is_explained_in_the_log_after_its_answer(served):
    log = served.processes[0]
    before = log.log.count("walled in")
    answer = outcome(served, send(served, goal=at(3.5, 4.5)))
    assert answer.status == GoalStatus.STATUS_ABORTED and "walled in" not in str(answer.result)
    served.until(lambda: log.log.count("walled in") > before)


def test_viapoints_are_visited_where_the_action_has_them(served):
    from nav2_msgs.action import ComputePathToPose

    if not hasattr(ComputePathToPose.Goal, "viapoints"):
        pytest.skip("they are new in Lyrical")
    answer = outcome(served, send(served, goal=at(1.5, 0.5), viapoints=[at(2.5, 0.5)]))
    assert read_path(answer.result.path)[:, 0].tolist() == [0.5, 1.5, 2.5, 1.5]


def test_through_poses_visits_each_in_order(served):
    answer = outcome(served, send(served, goals=[at(2.5, 0.5), at(1.5, 0.5)]))
    assert read_path(answer.result.path)[:, 0].tolist() == [0.5, 1.5, 2.5, 1.5]


@needs("nav2_simple_commander", "ros2action")
def test_simple_commander_and_the_command_line(served):
    script = f"""
import rclpy
from nav2_simple_commander.robot_navigator import BasicNavigator
from astar_grid_planner.ros.conversions.messages import pose_message
rclpy.init()
navigator = BasicNavigator(namespace="{served.namespace}")
start, good, bad = (pose_message(place, "map") for place in [(0.5, 0.5), (4.5, 0.5), (3.5, 4.5)])
print(len(navigator.getPath(start, good, use_start=True).poses))
print(navigator.getPath(start, bad, use_start=True))
"""
    assert subprocess.check_output(
        [sys.executable, "-c", script], text=True, timeout=60
    ).split() == ["5", "None"]
    goal = "{use_start: true, goal: {header: {frame_id: map}, pose: {position: {x: 2.5, y: 2.5}}}}"
    action = f"/{served.namespace}/compute_path_to_pose", "nav2_msgs/action/ComputePathToPose"
    assert "error_code: 206" in subprocess.check_output(
        ["ros2", "action", "send_goal", *action, goal], text=True, timeout=60
    )


def test_a_long_search_is_acknowledged_over_and_cancelled_and_the_start_comes_from_tf():
    with Bus() as bus:
        bus.run("ros2", "run", "tf2_ros", "static_transform_publisher", "--x", 7.5, "--y", 0.5,
                "--frame-id", "map", "--child-frame-id", "long_base")  # fmt: skip
        bus.send_map(GridMap(np.zeros((5000, 5000), dtype=np.int8)))
        planner = bus.start("astar_planner", algorithm="dijkstra", base_frame="long_base")
        bus.until(lambda: "Waiting for a goal" in planner.log)
        slow = send(bus, "astar_planner/", goals=[at(4999.5, 4999.5), at(0.5, 0.5)] * 20)
        quick = send(bus, "astar_planner/", goal=at(9.5, 0.5), use_start=False)
        assert quick.accepted
        slow.cancel_goal_async()
        assert outcome(bus, slow).status == 5
        assert read_path(outcome(bus, quick).result.path)[:, 0].tolist() == [7.5, 8.5, 9.5]


@pytest.mark.parametrize("serves", [False, True])
@CODES
def test_nav2s_names_are_taken_only_on_request_and_then_for_a_body(serves):
    with Bus() as bus:
        bus.send_map(load_map("building"))
        planner = bus.start("astar_planner", **{"serve_actions": True} if serves else {})
        bus.until(lambda: "Waiting for a goal" in planner.log)
        through_the_hatch = {"start": at(4, 1.5), "goal": at(15.5, 13)}
        answer = outcome(bus, send(bus, "" if serves else "astar_planner/", **through_the_hatch))
        assert answer.result.error_code == (208 if serves else 0)
        assert bus.node.count_publishers("compute_path_to_pose/_action/status") == serves


@SMAC
def test_a_batch_agrees_with_smac_and_follows_its_live_parameters(tmp_path):
    (tmp_path / "smac.yaml").write_text(
        "/**: {ros__parameters: {use_sim_time: true}}\n"
        "planner_server:\n  ros__parameters:\n    GridBased: {cost_travel_multiplier: 3.0}\n"
    )
    with Bus() as bus:
        bus.launch(
            "compare", batch=10, out=tmp_path / "out", params_file=tmp_path / "smac.yaml"
        ).popen.wait(120)
    rows = list(csv.DictReader((tmp_path / "out/queries.csv").read_text().splitlines()))
    assert [row["costs_agree"] for row in rows] == ["True"] * 10
    assert not any("nav2" in name and "pops" in name for name in rows[0])
    assert (tmp_path / "out/comparison.png").stat().st_size > 10_000


@SMAC
def test_a_click_goes_to_both_and_attaching_takes_none_of_nav2s_names():
    with Bus() as bus:
        reports = bus.listen(String, "comparison", keep=text_of)
        bus.launch("compare")
        assert "equals the cost of its raw path" in bus.until(lambda: reports)[0]
        bus.send_goal(15.5, 13.0)
        assert "We find no path either" in bus.until(lambda: reports[1:])[0]
        bus.set("astar_planner", start="4 1.5", goal="9 10")  # both on the edges of cells
        bus.until(lambda: "Our optimum" in reports[-1])
        cost_m = Planner(load_map("building"), "smac2d").plan((4, 1.5), (9, 10)).cost
        if os.environ["ROS_DISTRO"] != "humble":  # there Smac does not use float32 for this
            bus.until(lambda: f"Our optimum, {cost_m:.5g} m, equals" in reports[-1])
        bus.set("astar_planner", start="9.01 10.01", goal="9.02 10.02")  # within one cell
        bus.until(lambda: "Our optimum, 0 m, equals" in reports[-1])
        attached = bus.listen(String, "astar/comparison", keep=text_of)
        asked = bus.listen(Path, "nav2/plan", latched=False)
        launch = bus.launch("compare", attach=f"/{bus.namespace}/nav2")
        bus.until(lambda: "Waiting for a goal" in launch.log)
        bus.settle("astar/nav2_compare")
        assert not asked
        # The start is too near a wall, and from Jazzy on Smac plans from it all the same.
        bus.set("astar/astar_planner", start=[4.02, 0.825], goal="9 10")
        words = "refuses on Humble" if os.environ["ROS_DISTRO"] == "humble" else "equals the cost"
        assert words in bus.until(lambda: attached)[0]
        bus.set("astar/astar_planner", start=[4.02, 1.52])
        assert "equals the cost" in bus.until(lambda: attached[1:])[0]
        assert [
            bus.node.count_publishers(topic) for topic in ("plan", "nav2/plan", "astar/plan")
        ] == [1, 1, 1]
        driving = GoalStatusArray(status_list=[GoalStatus(status=GoalStatus.STATUS_EXECUTING)])
        bus.send("nav2/navigate_to_pose/_action/status", driving, latched=True, listeners=2)
        bus.settle("astar/nav2_compare")
        before = len(asked)
        bus.set("astar/astar_planner", goal="9 9")
        bus.until(lambda: "Nav2 is driving its robot" in launch.log)
        assert len(asked) == before > 0


@NAVFN
def test_a_batch_agrees_with_navfn_under_the_users_parameters(tmp_path):
    (tmp_path / "navfn.yaml").write_text(
        "planner_server:\n  ros__parameters:\n    GridBased: {use_astar: true}\n"
    )
    given = {"out": tmp_path / "out", "params_file": tmp_path / "navfn.yaml"}
    with Bus() as bus:
        (launch := bus.launch("compare", planner="navfn", batch=10, **given)).popen.wait(120)
    rows = list(csv.DictReader((tmp_path / "out/queries.csv").read_text().splitlines()))
    assert [row["answers_agree"] for row in rows] == ["True"] * 10
    assert "paths_within_one_cell: 10" in launch.log and "Smac" not in launch.log


@NAVFN
def test_clicks_agree_with_navfn_and_attaching_opens_no_wall_in_its_costmap():
    with Bus() as bus:
        reports = bus.listen(String, "comparison", keep=text_of)
        bus.launch("compare", planner="navfn")
        bus.until(lambda: reports and "the same within one cell" in reports[-1])
        bus.send_goal(15.5, 13.0)
        bus.until(lambda: "NavFn gave" in reports[-1] and "We fail too" in reports[-1])
        bus.send_goal(4.02, 0.825)  # too near a wall
        bus.until(lambda: "NavFn's tolerance ended its path" in reports[-1])
        assert "the same within one cell" in reports[-1]
        attached = bus.listen(String, "astar/comparison", keep=text_of)
        asked = bus.listen(Path, "nav2/plan", latched=False)
        launch = bus.launch("compare", attach=f"/{bus.namespace}/nav2")
        bus.until(lambda: "Waiting for a goal" in launch.log)
        bus.set("astar/astar_planner", start=[4.02, 0.825], goal="9 10")
        bus.until(lambda: "which NavFn would set free" in launch.log)
        assert not asked
        bus.set("astar/astar_planner", start=[4.02, 1.52])
        assert "the same within one cell" in bus.until(lambda: attached)[0]


@NAVFN
@needs("nav2_theta_star_planner")
def test_theta_star_is_set_beside_ours_with_no_claim_that_they_agree():
    with Bus() as bus:
        reports = bus.listen(String, "comparison", keep=text_of)
        bus.launch("compare", planner="theta")
        report = bus.until(lambda: reports)[0]
        assert "Theta*'s path and ours are up to" in report and " side" in report
        assert "our path is not its path" in report
        assert "tolerance" not in report


@CODES
def test_the_gateway_says_that_its_planner_is_not_running():
    with Bus() as bus:
        bus.start("astar_gateway", deadline_s=0.5)
        result = outcome(bus, send(bus, "astar_gateway/", goal=at(1, 1))).result
        assert (result.error_code, result.error_msg) == (207, "astar_for_nav2 is not running")
