"""`car` and `lattice` in the nodes, the actions, the demo and the comparison."""

from bus import Bus, needs, text_of  # isort: skip
import csv

import numpy as np
import pytest
from nav_msgs.msg import Odometry, Path
from std_msgs.msg import String
from vehicle_oracle import RECTANGLE, check_path
from visualization_msgs.msg import MarkerArray

from astar_grid_planner import Planner, load_map
from astar_grid_planner.maps.live.message_fields import nanoseconds_of, read_pose, read_poses

PARKING = load_map("parking")
CAR = {name: value for name, value in PARKING.model.items() if name != "footprint"}
CAR["footprint"] = f"'{PARKING.model['footprint']}'"
LAUNCH = needs("ros2launch", "astar_grid_planner")
SMAC = needs("nav2_planner", "nav2_smac_planner", "nav2_map_server", "nav2_lifecycle_manager")


@pytest.fixture
def bus():
    with Bus() as bus:
        yield bus


def test_the_planner_and_the_follower_park_the_car(bus):
    plans, frames = (
        bus.listen(Path, "plan", keep=read_poses),
        bus.listen(MarkerArray, "search_markers"),
    )
    states = bus.listen(String, "follower_state", keep=text_of)
    odometry = bus.listen(Odometry, "odom", latched=False)
    bus.send_map(PARKING)
    bus.start("path_follower")
    bus.until(lambda: states)
    ends = {"start": list(PARKING.start), "goal": list(PARKING.goal)}
    bus.start("astar_planner", playback_s=0.0, **CAR, **ends)
    bus.until(lambda: "arrived" in states)
    arrived_ns = bus.now_ns()
    bus.until(lambda: nanoseconds_of(odometry[-1].header.stamp) > arrived_ns)
    assert plans[0] == pytest.approx(Planner(PARKING).plan(*ends.values()).route.rows)
    assert read_pose(odometry[-1].pose.pose, "") == pytest.approx(PARKING.goal)
    assert min(each.twist.twist.linear.x for each in odometry) < -0.9
    wanted = {"expanded_arcs", "final_curve", "bodies", "backwards", "goal_body"}
    bus.until(lambda: frames and wanted <= {m.ns for m in frames[-1].markers if m.action == m.ADD})
    refused = bus.set("astar_planner", footprint="[[1, 1], [-1, -1], [1, -1], [-1, 1]]")
    assert not refused.successful and "crosses itself" in refused.reason


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"preset": "robot", "reverse": True}, "does not apply to the preset robot"),
        ({"preset": "lattice", "control_set": "none.json"}, "no control set file"),
        ({"preset": "teaching", "drives_base": True}, "a real base has a body"),
    ],
)
def test_settings_that_do_not_go_together_give_no_path_and_no_dead_node(bus, parameters, words):
    said = bus.listen(String, "planner_status", keep=text_of)
    bus.send_map(PARKING)
    planner = bus.start("astar_planner", start="1 2.6 0", goal="3 2.6 0", **parameters)
    bus.until(lambda: said and words in said[-1])
    assert planner.popen.poll() is None


@needs("nav2_msgs")
def test_the_actions_keep_the_headings_and_tell_a_limit_from_no_path(bus):
    from test_nav2 import at, outcome, send

    bus.send_map(PARKING)
    planner = bus.start("astar_planner", serve_actions=True, **CAR)
    bus.until(lambda: "Waiting for a goal" in planner.log)
    start, goal = at(*PARKING.start), at(*PARKING.goal)
    path = outcome(bus, send(bus, start=start, goals=[at(2, 3, 0), goal])).result.path
    assert read_poses(path)[[0, -1]] == pytest.approx(np.array([PARKING.start, PARKING.goal]))
    for change, code, words in (
        ({"reverse": False}, 208, "reverse"),
        ({"max_expansions": 5}, 207, "gave up"),
    ):
        assert bus.set("astar_planner", **change).successful
        result = outcome(bus, send(bus, start=start, goal=goal)).result
        assert result.error_code == code and result.error_msg
        bus.until(lambda: words in planner.log.rpartition("Why no path?")[2])  # noqa: B023


@LAUNCH
def test_the_demo_takes_a_footprint(bus):
    states = bus.listen(String, "follower_state", keep=text_of)
    launch = bus.launch("demo", scene="parking", preset="lattice", footprint=RECTANGLE)
    bus.until(lambda: "arrived" in states)
    assert "under lattice" in launch.log


@SMAC
def test_each_of_nav2s_own_control_sets_is_read():
    from ament_index_python.packages import get_package_share_path

    files = list(
        get_package_share_path("nav2_smac_planner").glob("sample_primitives/**/output.json")
    )
    grid, ends = load_map("building"), ((4, 1.5, 0), (12, 10, 0))
    assert len(files) >= 6
    for file in files:
        result = Planner(grid, "lattice", control_set=file, smooth=False, reverse=True).plan(*ends)
        check_path(grid, result, RECTANGLE, *ends, may_slide=file.parent.name == "omni")


@SMAC
@LAUNCH
def test_the_real_smac_hybrid_is_compared_by_click(bus):
    reports = bus.listen(String, "comparison", keep=text_of)
    bus.launch("compare", map="parking")
    assert "not expected to be equal" in bus.until(lambda: reports, 300)[0]
    assert "is not the map's" not in reports[0]


@SMAC
@LAUNCH
def test_the_real_smac_lattice_is_compared_in_a_batch(bus, tmp_path):
    launch = bus.launch("compare", planner="lattice", batch=5, out=tmp_path / "report")
    bus.until(lambda: launch.popen.poll() is not None, 300)
    rows = list(csv.DictReader((tmp_path / "report/queries.csv").read_text().splitlines()))
    solved = [row for row in rows if row["ours_outcome"] == row["nav2_outcome"] == "found"]
    assert len(rows) == 5 and len(solved) >= 3
    assert all(float(row["ours_goal_miss_deg"]) == 0 for row in solved)
