"""Nav2's stock bringup drives by our paths, and by its own planner's when we give no answer."""

from bus import Bus  # isort: skip
import math
import signal

import pytest
import yaml
from action_msgs.msg import GoalStatus
from nav_msgs.msg import Path
from stock_bringup import STOCK_NAV2, StockBringup

from astar_grid_planner.nav2.serving.navigation_status import FALLEN_BACK, TAKEN_BACK

pytestmark = STOCK_NAV2
EAST, WEST = (6.5, 1.5, 0.0), (3.0, 1.5, 3.1)


@pytest.fixture
def robot(tmp_path):
    """In the wide hall, the simulator's laser stalls its clock, and Nav2 misses its own 20 ms."""
    from ament_index_python.packages import get_package_share_path

    stock = get_package_share_path("nav2_bringup") / "params/nav2_params.yaml"
    sections = yaml.safe_load(stock.read_text())
    sections["loopback_simulator"]["ros__parameters"]["scan_angle_increment"] = 0.1
    sections["bt_navigator"]["ros__parameters"]["default_server_timeout"] = 500
    sections["astar_gateway"] = {"ros__parameters": {"deadline_s": 4.0}}
    (file := tmp_path / "mine.yaml").write_text(yaml.safe_dump(sections))
    with Bus("") as bus:
        yield StockBringup(bus, tmp_path, params_file=file)


def arrives(robot, goal):
    has_succeeded = robot.outcome() == GoalStatus.STATUS_SUCCEEDED
    return has_succeeded and math.dist(robot.trail[-1], goal[:2]) < 0.35


def set_off(robot, goal):
    robot.send_goal(*goal)
    robot.bus.until(lambda: robot.trail)
    start = robot.trail[-1]
    robot.bus.until(lambda: math.dist(robot.trail[-1], start) > 0.2)


def test_our_path_is_valid_for_nav2_and_our_no_path_is_final(robot):
    from nav2_msgs.srv import IsPathValid

    plans = robot.bus.listen(Path, "plan", latched=False)
    set_off(robot, EAST)
    assert robot.bus.call(IsPathValid, "is_path_valid", IsPathValid.Request(path=plans[0])).is_valid
    assert arrives(robot, EAST), robot.launch.log
    # NavFn would pass the doors, and a robot of this size cannot.
    assert robot.bus.set("astar_for_nav2", radius_m=0.8, inflation_radius_m=0.9).successful
    robot.send_goal(*WEST)
    assert robot.outcome() == GoalStatus.STATUS_ABORTED
    robot.bus.until(lambda: robot.said)
    assert robot.said == ["Nav2 has aborted the goal. The planner failed with NO_VALID_PATH (208)."]
    assert "Running spin" in robot.launch.log and robot.requests_to_navfn == 0


@pytest.mark.parametrize("node", ["astar_for_nav2", "astar_gateway"])
def test_nav2_goes_on_with_its_own_planner_while_a_node_is_stopped_or_dead(robot, node):
    set_off(robot, EAST)
    robot.signal(node, signal.SIGSTOP)
    robot.bus.until(lambda: robot.said == [FALLEN_BACK])
    assert arrives(robot, EAST), robot.launch.log
    robot.signal(node, signal.SIGCONT)
    for each in ("astar_for_nav2", "astar_gateway"):
        robot.bus.settle(each)
    set_off(robot, WEST)
    assert robot.said == [FALLEN_BACK, TAKEN_BACK]
    before = robot.requests_to_navfn
    robot.signal(node, signal.SIGKILL)
    assert arrives(robot, WEST), robot.launch.log
    robot.send_goal(*EAST)
    assert arrives(robot, EAST), robot.launch.log
    assert robot.requests_to_navfn > before > 0
    assert robot.said == [FALLEN_BACK, TAKEN_BACK, FALLEN_BACK]


def test_a_gateway_that_dies_with_a_request_in_hand_does_not_hold_nav2_up(robot):
    assert robot.bus.set("astar_gateway", deadline_s=600.0).successful
    robot.signal("astar_for_nav2", signal.SIGSTOP)
    robot.send_goal(*WEST)
    robot.bus.pause(6)  # longer than any of Nav2's own timeouts
    assert robot.requests_to_navfn == 0
    for node in ("astar_gateway", "astar_for_nav2", "nav2_status"):
        robot.signal(node, signal.SIGKILL)
    assert arrives(robot, WEST), robot.launch.log
    assert robot.said == [FALLEN_BACK]  # nav2_status was started again
