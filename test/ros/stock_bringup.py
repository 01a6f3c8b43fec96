"""bringup.launch.py as a user starts it, with Nav2's stock launch file, in our hall."""

from bus import needs, text_of  # isort: skip
import os
import re

from action_msgs.msg import GoalStatus, GoalStatusArray
from geometry_msgs.msg import PolygonStamped
from nav2_world import hall
from nav_msgs.msg import Odometry
from std_msgs.msg import String

from astar_grid_planner.maps.saved_map import map_server_files

STOCK_NAV2 = needs(
    "nav2_bringup", "nav2_loopback_sim", "nav2_minimal_tb3_sim", "astar_grid_planner"
)
START = (2.0, 1.5)


class StockBringup:
    def __init__(self, bus, folder, **arguments):
        self.bus = bus
        for name, content in map_server_files(hall(), "hall").items():
            (folder / name).write_bytes(content)
        self.launch = bus.launch("bringup", map=folder / "hall.yaml", start="2.0 1.5", **arguments)
        self.launch.is_ours = False  # the simulator ends with a traceback
        self.said = bus.listen(String, "nav2_status/text", keep=text_of)
        self.trail = bus.listen(Odometry, "odom", latched=False, keep=self._on_map)
        self._navigations = bus.listen(GoalStatusArray, "navigate_to_pose/_action/status")
        self._nav2s = bus.listen(GoalStatusArray, "compute_path_to_pose/_action/status")
        bus.until(lambda: "docking_server connected with bond" in self.launch.log)  # the last one
        bus.more(bus.listen(PolygonStamped, "global_costmap/published_footprint", False), 2)
        for node in ("astar_for_nav2", "astar_gateway", "nav2_status"):
            bus.settle(node)

    @staticmethod
    def _on_map(odometry):
        return odometry.pose.pose.position.x + START[0], odometry.pose.pose.position.y + START[1]

    @property
    def requests_to_navfn(self):
        goals = (goal for each in self._nav2s for goal in each.status_list)
        return len({bytes(goal.goal_info.goal_id.uuid) for goal in goals})

    def send_goal(self, *pose):
        self._navigations.clear()
        self.bus.send_goal(*pose)
        self.bus.until(lambda: self._navigations)

    def outcome(self):
        """Wait for the end of the newest goal."""
        self.bus.until(
            lambda: all(
                goal.status >= GoalStatus.STATUS_SUCCEEDED
                for goal in self._navigations[-1].status_list
            )
        )
        return self._navigations[-1].status_list[-1].status

    def signal(self, executable, number):
        started = re.findall(
            rf"\[{executable}-\d+\]: process started with pid \[(\d+)", self.launch.log
        )
        os.kill(int(started[-1]), number)
