"""A real Nav2 navigates by our paths, with nav2.launch.py. See also test_bringup.py."""

from bus import Bus, text_of  # isort: skip
import math
import os
import re
import signal
import time

import numpy as np
import pytest
import rclpy
import shapely
from action_msgs.msg import GoalStatus, GoalStatusArray
from nav2_world import NORTH_DOOR, SOUTH_DOOR, door, hall
from rclpy.action import ActionClient
from real_nav2 import CAN_DRIVE, PLANNING_NAV2, START, WHOLE_NAV2, RealNav2, across
from std_msgs.msg import String
from test_nav2 import at, outcome, send
from vehicle_oracle import RECTANGLE

from astar_grid_planner import Planner
from astar_grid_planner.geometry.footprint import Footprint
from astar_grid_planner.geometry.path import Path
from astar_grid_planner.geometry.polyline import segment_lengths
from astar_grid_planner.maps.live.message_fields import (
    nanoseconds_of,
    read_grid,
    read_path,
    read_poses,
)
from astar_grid_planner.nav2.comparing.comparison import tightest_radius_m
from astar_grid_planner.planning.suggested_ends import random_ends

pytestmark = PLANNING_NAV2
GATEWAY = "astar_gateway/"
BREADTH_FIRST = """
def search(start, goal, neighbours, heuristic):
    parents, queue = {start: None}, [start]
    for cell in queue:
        if cell == goal:
            path = [goal]
            while parents[path[-1]] is not None:
                path.append(parents[path[-1]])
            return path[::-1]
        for other, _ in neighbours(cell):
            if other not in parents:
                parents[other] = cell
                queue.append(other)
"""


class Robot(RealNav2):
    """Started as the docs say: our launch first, and then Nav2 with the two lines that it gives."""

    def __init__(self, bus, folder, launch=(), **options):
        from nav2_simple_commander.robot_navigator import BasicNavigator

        if CAN_DRIVE:
            self.launch = bus.launch("nav2", **dict(launch))
        else:  # the launch file needs the navigator's trees
            bus.start("astar_gateway")
            status = {"planner_status": "astar_for_nav2/planner_status"}
            self.launch = bus.start("astar_for_nav2", status, **dict(launch))
        bus.until(lambda: "Waiting for Nav2" in self.launch.log)
        trees = dict(re.findall(r'(default_nav_\w+): "(.+)"', self.launch.log))
        assert len(trees) == 2 or not CAN_DRIVE
        self.said = bus.listen(String, "astar_for_nav2/planner_status", keep=text_of)
        self.nav2s_own_goals = [
            bus.listen(GoalStatusArray, f"compute_path_{kind}/_action/status")
            for kind in ("to_pose", "through_poses")
        ]
        super().__init__(bus, folder, trees, **options)
        self.commander = BasicNavigator()
        bus.until(lambda: self.said)

    def arrives(self, *places):
        from nav2_simple_commander.robot_navigator import TaskResult

        poses = [at(*place) for place in places]
        if len(poses) == 1:
            self.commander.goToPose(poses[0])
        else:
            self.commander.goThroughPoses(poses)
        while not self.commander.isTaskComplete():
            self.bus.pause(0.15)
        assert not any(self.nav2s_own_goals)
        assert "Timed out while waiting" not in self.servers["bt_navigator"].log
        is_near = math.dist(self.trail[-1], places[-1][:2]) < 0.35
        return self.commander.getResult() == TaskResult.SUCCEEDED and is_near

    @property
    def logs(self):
        return "\n".join(each.log[-2500:] for each in (self.launch, *self.servers.values()))

    def passed(self, place, within_m=0.7):
        return np.hypot(*np.subtract(self.trail, place).T).min() < within_m

    def ask(self, **fields):
        return outcome(self.bus, send(self.bus, GATEWAY, **{"use_start": False} | fields))


@pytest.fixture
def robot(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_HOME", str(tmp_path))
    rclpy.init()
    with Bus("") as bus:
        yield lambda **options: Robot(bus, tmp_path, **options)
    rclpy.shutdown()


def time_acceptances(bus):
    """Gives a function for the milliseconds from each tick that asks to the gateway's stamp."""
    from nav2_msgs.msg import BehaviorTreeLog

    logs = bus.listen(BehaviorTreeLog, "behavior_tree_log", latched=False)
    topics = (
        f"{GATEWAY}compute_path_{kind}/_action/status" for kind in ("to_pose", "through_poses")
    )
    statuses = [bus.listen(GoalStatusArray, topic) for topic in topics]

    def times_ms():
        events = (event for log in logs for event in log.event_log)
        asked = [
            nanoseconds_of(event.timestamp)
            for event in events
            if event.node_name.startswith("ComputePath") and event.current_status == "RUNNING"
        ]
        goals = (goal for heard in statuses for each in heard for goal in each.status_list)
        accepted = np.unique([nanoseconds_of(goal.goal_info.stamp) for goal in goals])
        return (accepted - np.take(asked, np.searchsorted(asked, accepted) - 1)) / 1e6

    return times_ms


@WHOLE_NAV2
def test_goals_in_a_row_arrive_by_our_paths_and_keep_out_of_a_zone(robot):
    zone = (6.0, 0.1, 6.6, 2.4)
    robot = robot(filters=["keepout"], planner={"plugin": "nav2_navfn_planner::NavfnPlanner"})
    times_ms = time_acceptances(robot.bus)
    robot.keep_out(zone)
    count = int(os.environ.get("NAV2_GOALS", 3))  # more make it a long run
    roomy = Planner(hall(zone), "robot", radius_m=0.5)
    journeys = [[(8.5, 1.0, 0.0)]]
    for number, (via, goal) in enumerate(random_ends(roomy, count - 1, seed=1)):
        journeys.append([(*via, 0.0)] * (number % 5 == 0) + [(*goal, float(number))])

    def gap_m(points):
        return shapely.box(*zone).distance(shapely.MultiPoint(points))

    least_m = math.inf
    for places in journeys:
        del robot.trail[:-1]
        assert robot.arrives(*places), robot.logs
        assert all(robot.passed(place[:2], 0.75) for place in places)
        least_m = min(least_m, gap_m(robot.trail))
    planned_m = min(gap_m(path[:, :2]) for path in robot.plans)
    print(
        f"{len(robot.plans)} paths; nearest to the zone: {planned_m:.3f} m, driven {least_m:.3f} m"
    )
    print(
        len(times_ms()), "accepted; ms at 50, 99, 100%:", np.percentile(times_ms(), (50, 99, 100))
    )
    assert min(planned_m, least_m) > 0.22


@WHOLE_NAV2
def test_a_blocked_door_leads_to_a_recovery_and_a_detour(robot):
    # If the controller stops at the door while the costmap is being rebuilt, Nav2 gives up.
    robot = robot(world=hall(door(SOUTH_DOOR)), follower={"desired_linear_vel": 0.35})
    robot.mark(across(NORTH_DOOR))  # someone stood there, and has left unseen
    robot.let_update()
    robot.mark([])
    assert robot.arrives((8.0, 1.5, 0.0)), robot.logs
    assert "clear entirely the global_costmap" in robot.servers["planner_server"].log
    assert any(text.startswith("No path") for text in robot.said)
    assert robot.passed(NORTH_DOOR) and not robot.passed(SOUTH_DOOR, 0.3)
    assert any("changed sides" in text for text in robot.said)


def test_a_cleared_costmap_is_never_planned_on(robot):
    from nav2_msgs.srv import ClearEntireCostmap

    robot, walls = robot(track_unknown_space=False), hall()
    for _ in range(6):
        robot.bus.call(ClearEntireCostmap, "global_costmap/clear_entirely_global_costmap")
        path = read_path(robot.ask(start=at(4, 3.5), goal=at(6, 3.5), use_start=True).result.path)
        assert len(path) and not walls.data.ravel()[walls.ids_at(path)].any()


def test_each_request_sees_the_obstacles_that_nav2_has_at_that_moment(robot):
    from nav2_msgs.action import ComputePathToPose
    from nav2_msgs.srv import ClearEntireCostmap, GetCostmap

    robot = robot()
    client = ActionClient(robot.bus.node, ComputePathToPose, f"{GATEWAY}compute_path_to_pose")
    robot.bus.until(client.server_is_ready)

    def is_shut(place):
        grid = read_grid(robot.bus.call(GetCostmap, "global_costmap/get_costmap").map)
        return grid.raw_costs[grid.cell_at(place)[::-1]] == 254

    def passes_south():
        sent = client.send_goal_async(ComputePathToPose.Goal(goal=at(8, 1.5)))  # with no pause
        robot.bus.until(sent.done)
        path = read_path(outcome(robot.bus, sent.result()).result.path)
        return np.hypot(*(path - SOUTH_DOOR).T).min() < 0.7

    for _ in range(3):
        assert all(passes_south() for _ in range(3))
        robot.mark(across(SOUTH_DOOR))
        robot.bus.until(lambda: is_shut(SOUTH_DOOR))  # which may be in the middle of an update
        assert not passes_south()
        robot.mark([])
        robot.bus.settle(
            "global_costmap/global_costmap"
        )  # or the next update would mark the door again
        robot.bus.call(ClearEntireCostmap, "global_costmap/clear_entirely_global_costmap")


def test_results_that_are_fetched_late_or_twice_are_each_of_their_own_goal(robot):
    robot, ends = robot(), [(8.0, 1.5), (3.0, 1.5), (8.0, 5.5), (2.0, 5.0)]
    bus, topic = robot.bus, f"{GATEWAY}compute_path_to_pose/_action/status"
    statuses, goals = bus.listen(GoalStatusArray, topic), []

    def succeeded():
        return sum(
            each.status == GoalStatus.STATUS_SUCCEEDED
            for message in statuses[-1:]
            for each in message.status_list
        )

    for end in ends:
        goals.append(send(bus, GATEWAY, goal=at(*end), use_start=False))
        bus.until(lambda: succeeded() == len(goals))
    through = send(bus, GATEWAY, goals=[at(3, 5), at(7, 3)], use_start=False)
    for goal, end in 2 * [*zip([through, *goals], [(7.0, 3.0), *ends], strict=True)]:
        path = read_path(outcome(bus, goal).result.path)
        assert path[[0, -1]] == pytest.approx(np.array([START[:2], end]))
        assert segment_lengths(path).max() < 0.0251
    bus.until(lambda: len(robot.plans) == 5)


def test_codes_tolerance_and_the_footprint_are_nav2s(robot):
    from geometry_msgs.msg import Point32, Polygon

    robot = robot(planner={"tolerance": 0.5})
    near = read_path(robot.ask(goal=at(2.5, 3.3)).result.path)[-1]
    assert 0.2 < math.dist(near, (2.5, 3.3)) <= 0.5
    assert robot.ask(goal=at(2.5, 3.5), planner_id="Other").result.error_code == 201
    assert robot.ask(goal=at(99, 1)).result.error_code == 204
    for tolerance, code in ((0.125, 208), (0.0, 206)):
        assert robot.bus.set("planner_server", **{"GridBased.tolerance": tolerance}).successful
        robot.bus.settle("astar_for_nav2")
        smacs = outcome(robot.bus, send(robot.bus, goal=at(2.5, 3.5), use_start=False))
        assert robot.ask(goal=at(2.5, 3.5)).result.error_code == smacs.result.error_code == code
    assert robot.ask(goal=at(8, 1.5)).status == GoalStatus.STATUS_SUCCEEDED
    corners = [Point32(x=0.75 * x, y=0.75 * y) for x, y in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
    robot.bus.send("global_costmap/footprint", Polygon(points=corners))
    robot.let_update()
    assert robot.ask(goal=at(8, 1.5)).result.error_code == 208
    robot.bus.until(lambda: "Why no path?" in robot.said[-1])


def test_a_new_request_takes_the_place_of_an_old_one_and_a_deadline_holds(robot, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("def search(start, goal, neighbours, heuristic):\n    while True: pass\n")
    robot = robot(launch={"search": file})
    assert robot.bus.set("astar_gateway", deadline_s=2.0).successful
    old = send(robot.bus, GATEWAY, goal=at(8, 1.5), use_start=False)
    new = send(robot.bus, GATEWAY, goal=at(8, 5.5), use_start=False)
    assert "newer request" in outcome(robot.bus, old).result.error_msg
    assert outcome(robot.bus, new).result.error_code == 207
    robot.bus.until(lambda: "deadline_s" in robot.said[-1])
    cancelled = send(robot.bus, GATEWAY, goal=at(8, 1.5), use_start=False)
    cancelled.cancel_goal_async()
    assert outcome(robot.bus, cancelled).status == GoalStatus.STATUS_CANCELED
    file.write_text(BREADTH_FIRST)
    assert robot.bus.set("astar_gateway", deadline_s=10.0).successful
    assert robot.ask(goal=at(3.8, 1.2)).status == GoalStatus.STATUS_SUCCEEDED
    assert not CAN_DRIVE or robot.arrives((3.8, 1.2, 0.0)), robot.logs


def test_a_stale_pose_or_a_stalled_costmap_gives_no_path(robot):
    robot = robot()
    processes = {" ".join(each.popen.args): each.popen for each in robot.bus.processes}
    for name, code, words in (("loopback_sim", 202, "s old"), ("planner_server", 207, "costmap")):
        popen = next(popen for words, popen in processes.items() if name in words)
        os.killpg(popen.pid, signal.SIGSTOP)
        time.sleep(1.5)
        result = robot.ask(goal=at(8, 1.5)).result
        os.killpg(popen.pid, signal.SIGCONT)
        assert result.error_code == code and words in result.error_msg


@WHOLE_NAV2
def test_a_body_with_corners_gets_the_lattice(robot):
    robot = robot(body={"footprint": str(Footprint.read(RECTANGLE))})
    assert robot.arrives((8.0, 5.0, 1.57)), robot.logs
    assert any("under lattice, 0.8 x 0.5 m" in text for text in robot.said)


@WHOLE_NAV2
def test_nav2s_hybrid_planner_gets_the_car(robot):
    hybrid = {"plugin": "nav2_smac_planner::SmacPlannerHybrid", "minimum_turning_radius": 0.6}
    hybrid |= {"lookup_table_size": 2.0}
    follower = {"use_rotate_to_heading": False, "desired_linear_vel": 0.6}
    robot = robot(
        body={"footprint": str(Footprint.read(RECTANGLE))}, planner=hybrid, follower=follower
    )
    poses = read_poses(robot.ask(goal=at(8.6, 4.5, 1.57)).result.path)
    assert tightest_radius_m(Path.of_poses(poses)) > 0.599
    assert robot.arrives((8.6, 4.5, 1.57)), robot.logs
    assert any("under car" in text for text in robot.said)
