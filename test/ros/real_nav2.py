"""A real Nav2 on its loopback simulator, in a hall with two doors. It may only plan."""

from bus import needs  # isort: skip
import json

import numpy as np
from geometry_msgs.msg import PolygonStamped
from nav2_world import hall
from nav_msgs.msg import Odometry, Path

from astar_grid_planner import GridMap
from astar_grid_planner.maps.live.message_fields import read_poses
from astar_grid_planner.maps.saved_map import map_server_files
from astar_grid_planner.ros.conversions.messages import grid_message, header

SERVERS = {
    "planner_server": "nav2_planner",
    "controller_server": "nav2_controller",
    "behavior_server": "nav2_behaviors",
    "bt_navigator": "nav2_bt_navigator",
}
PLANNING = (
    *("nav2_planner", "nav2_smac_planner", "nav2_navfn_planner", "nav2_loopback_sim"),
    *("nav2_simple_commander", "sensor_msgs_py", "astar_grid_planner"),
)
PLANNING_NAV2 = needs(*PLANNING)
WHOLE_NAV2 = needs(*PLANNING, *SERVERS.values(), "nav2_regulated_pure_pursuit_controller")
CAN_DRIVE = not WHOLE_NAV2.args[0]
if not CAN_DRIVE:
    SERVERS = {"planner_server": "nav2_planner"}
START = (2.0, 1.5, 0.0)


def costmap(frame, plugins, body, **more):
    laser = {"topic": "/scan", "data_type": "LaserScan", "clearing": True, "inf_is_valid": True}
    marks = {"topic": "/marks", "data_type": "PointCloud2", "obstacle_max_range": 20.0}
    sources = {"scan": laser, "marks": marks}
    return {
        "global_frame": frame,
        "robot_base_frame": "base_link",
        "resolution": 0.05,
        "always_send_full_costmap": True,
        "plugins": plugins,
        "static_layer": {"plugin": "nav2_costmap_2d::StaticLayer"},
        "obstacle_layer": {
            "plugin": "nav2_costmap_2d::ObstacleLayer",
            "observation_sources": "scan marks" if frame == "map" else "scan",
            **{name: each | {"max_obstacle_height": 2.0} for name, each in sources.items()},
        },
        "inflation_layer": {
            "plugin": "nav2_costmap_2d::InflationLayer",
            "inflation_radius": 0.7,
            "cost_scaling_factor": 3.0,
        },
        **body,
        **more,
    }


def parameters(trees, body, planner, follower, global_costmap):
    layers = ["obstacle_layer", "inflation_layer"]
    keepout = {"plugin": "nav2_costmap_2d::KeepoutFilter", "filter_info_topic": "/keepout_info"}
    rates = {"update_frequency": 1.0, "publish_frequency": 1.0, "track_unknown_space": True}
    local = {"rolling_window": True, "width": 3, "height": 3, "publish_frequency": 2.0}
    return {
        "bt_navigator": {"default_server_timeout": 20, "bt_loop_duration": 10, **trees},
        "planner_server": {
            "expected_planner_frequency": 0.0,
            "GridBased": {"plugin": "nav2_smac_planner::SmacPlanner2D", **planner},
        },
        "global_costmap/global_costmap": costmap(
            "map", ["static_layer", *layers], body, keepout=keepout, **rates | global_costmap
        ),
        "local_costmap/local_costmap": costmap("odom", layers, body, **local),
        "controller_server": {
            "failure_tolerance": 0.3,
            "FollowPath": {
                "plugin": "nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController",
                "desired_linear_vel": 0.9,
                "lookahead_dist": 0.45,
                "max_robot_pose_search_dist": 0.5,  # or it skips a hairpin at a pose on the way
                "max_allowed_time_to_collision_up_to_carrot": 0.3,
                **follower,
            },
        },
        "loopback_simulator": {
            "base_frame_id": "base_link",
            "scan_frame_id": "laser",
            "update_duration": 0.04,
            "scan_range_max": 3.0,
            "scan_angle_increment": 0.08,
            "scan_publish_dur": 0.2,
            "publish_clock": False,
        },
    }


def place_robot(bus, simulator, *pose):
    """If the simulator gets a pose before it has found its laser in TF, the laser stays blind."""

    def has_found_laser():
        failures = simulator.log.count("Transform lookup failed")
        bus.let_tick("loopback_simulator", 2)
        return simulator.log.count("Transform lookup failed") == failures

    bus.until(lambda: "simulator initialized" in simulator.log and has_found_laser())
    bus.send_start(*pose)


class RealNav2:
    """`world` is what the laser sees, and Nav2's map is always the plain hall."""

    def __init__(
        self, bus, folder, trees=(), world=None, body=None, planner=(), follower=(), **more
    ):
        self.bus = bus
        for name, content in map_server_files(world or hall(), "world").items():
            (folder / name).write_bytes(content)
        body = body or {"robot_radius": 0.22}
        values = parameters(dict(trees), body, dict(planner), dict(follower), more)
        values["map_server"] = {"yaml_filename": str(folder / "world.yaml"), "topic_name": "world"}
        values["map_server"]["autostart_node"] = True
        values["lifecycle_manager"] = {"autostart": True, "node_names": list(SERVERS)}
        values["lifecycle_manager"]["bond_timeout"] = 0.0
        self.file = folder / "nav2_params.yaml"
        sections = {name: {"ros__parameters": each} for name, each in values.items()}
        self.file.write_text(json.dumps(sections, indent=1))
        self.trail = bus.listen(Odometry, "odom", latched=False, keep=self._on_map)
        self.plans = bus.listen(Path, "plan", latched=False, keep=read_poses)
        self._updates = bus.listen(PolygonStamped, "global_costmap/published_footprint", False)
        bus.send_map(hall())
        frames = "--frame-id", "base_link", "--child-frame-id", "laser"
        bus.run("ros2", "run", "tf2_ros", "static_transform_publisher", *frames)
        world_server = self._run("nav2_map_server", "map_server")
        bus.until(lambda: "Activating" in world_server.log)
        # Its laser takes half a core, which a real robot would not.
        simulator = self._run("nav2_loopback_sim", "loopback_simulator", "nice")
        self.servers = {name: self._run(package, name) for name, package in SERVERS.items()}
        simulator.is_ours = False  # it ends with a traceback
        place_robot(bus, simulator, *START)
        manager = self._run("nav2_lifecycle_manager", "lifecycle_manager")
        bus.until(lambda: "Managed nodes are active" in manager.log)

    def _run(self, package, executable, *prefix):
        return self.bus.run(
            *prefix, "ros2", "run", package, executable, "--ros-args", "--params-file", self.file
        )

    @staticmethod
    def _on_map(odometry):
        return odometry.pose.pose.position.x + START[0], odometry.pose.pose.position.y + START[1]

    def mark(self, points):
        """Obstacles that only the global costmap gets. They stay until they are cleared."""
        from sensor_msgs_py.point_cloud2 import create_cloud_xyz32

        cloud = create_cloud_xyz32(
            header("map", self.bus.now_ns()), [(x, y, 0.5) for x, y in points]
        )
        self.bus.send("marks", cloud)

    def keep_out(self, box):
        from nav2_msgs.msg import CostmapFilterInfo

        zone = GridMap(hall(box).data - hall().data, 0.05)
        self.bus.send("keepout_mask", grid_message(zone, "map"), latched=True, listeners=0)
        info = CostmapFilterInfo(filter_mask_topic="/keepout_mask", multiplier=1.0)
        self.bus.send("keepout_info", info, latched=True)
        self.bus.until(lambda: "Received filter mask" in self.servers["planner_server"].log)
        self.let_update()

    def let_update(self):
        """Wait for a whole update of the global costmap. The first to end may have begun before."""
        self.bus.settle("global_costmap/global_costmap")
        self.bus.more(self._updates, 2)


def across(place):
    """Points that close a door."""
    return [(place[0], y) for y in np.arange(place[1] - 0.7, place[1] + 0.7, 0.03)]
