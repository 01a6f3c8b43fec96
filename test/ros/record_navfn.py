"""Record test/navfn_bag.tar.xz from the real NavFn. Run it with test/ in PYTHONPATH.

Besides Nav2's topics, the bag has each action result and the costmap's answer after each update.
"""

from bus import Bus  # isort: skip
import shutil
import tempfile
from pathlib import Path

from action_msgs.msg import GoalStatusArray
from ament_index_python.packages import get_package_share_path
from geometry_msgs.msg import PolygonStamped
from nav2_msgs.msg import Costmap
from nav2_msgs.srv import GetCostmap
from nav2_world import NORTH_DOOR, SOUTH_DOOR
from nav_msgs.msg import Path as PathMessage
from rcl_interfaces.msg import Log, ParameterEvent
from rclpy.serialization import serialize_message
from real_nav2 import RealNav2, across
from rosbags.rosbag2 import Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from test_nav2 import at, outcome, send

from astar_grid_planner.nav2.capturing.bag import NAV2_TYPES

TOPICS = {
    "/global_costmap/costmap_raw": Costmap,
    "/global_costmap/published_footprint": PolygonStamped,
    "/plan": PathMessage,
    "/rosout": Log,
    "/parameter_events": ParameterEvent,
    "/navigate_to_pose/_action/status": GoalStatusArray,
}
RESULT = "nav2_msgs/msg/ComputePathToPoseResult"
NAVFN = {"plugin": "nav2_navfn_planner::NavfnPlanner"}


def record(bus, folder, write):
    def ask(start, goal):
        result = outcome(bus, send(bus, start=at(*start), goal=at(*goal))).result
        write("/result", RESULT, serialize_message(result))

    def on_update(_):
        answer = costmaps.call_async(GetCostmap.Request())
        answer.add_done_callback(
            lambda done: write(
                "/get_costmap", "nav2_msgs/msg/Costmap", serialize_message(done.result().map)
            )
        )

    for topic, kind in TOPICS.items():
        name = f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"
        bus.node.create_subscription(
            kind, topic, lambda data, at=(topic, name): write(*at, data), 1000, raw=True
        )
    # Far fewer costmaps are published than are made.
    nav2 = RealNav2(bus, folder, planner=NAVFN, publish_frequency=0.3)
    costmaps = bus.node.create_client(GetCostmap, "global_costmap/get_costmap")
    bus.node.create_subscription(PolygonStamped, "global_costmap/published_footprint", on_update, 9)
    published = bus.listen(Costmap, "global_costmap/costmap_raw", latched=False)
    bus.until(lambda: len(published) > 1)

    ask((2.01, 1.52), (8.03, 1.51))
    ask((2.01, 1.52), (4.97, 3.52))  # in the wall
    ask((2.01, 1.52), (99.0, 1.0))
    stops = [at(4.0, 5.5), at(8.0, 5.0, 1.0), at(7.48, 3.08), at(8.5, 1.0)]  # one is in a pillar
    outcome(bus, send(bus, start=at(2.01, 1.52), goals=stops))
    bus.set("planner_server", **{"GridBased.use_astar": True})
    ask((1.03, 5.52), (7.45, 3.33))
    bus.set("planner_server", **{"GridBased.use_astar": False})

    ask((2.01, 1.52), (8.03, 1.51))
    published.clear()
    bus.until(lambda: published)
    nav2.mark(across(SOUTH_DOOR))
    bus.pause(1.3)
    ask((2.01, 1.52), (8.03, 1.51))  # on a costmap that is never published
    nav2.mark(across(NORTH_DOOR))
    bus.pause(5)
    for _ in range(3):
        ask((2.01, 1.52), (8.03, 1.51))
    bus.pause(4)

    statuses = bus.listen(GoalStatusArray, "navigate_to_pose/_action/status")
    bus.send_goal(2.513, 3.287, 1.0)  # in a pillar
    bus.until(lambda: statuses and statuses[-1].status_list[-1].status > 3)
    bus.pause(4)
    return nav2.file


def main():
    store = get_typestore(Stores.ROS2_JAZZY)
    action = get_package_share_path("nav2_msgs") / "action/ComputePathToPose.action"
    texts = {f"nav2_msgs/msg/{name}": text for name, text in NAV2_TYPES.items()}
    for name, text in (texts | {RESULT: action.read_text().split("---")[1]}).items():
        store.register(get_types_from_msg(text, name))
    with Bus("") as bus, tempfile.TemporaryDirectory() as scratch:
        kept, topics = Path(scratch, "kept"), {}
        with Writer(kept / "bag", version=9) as writer:

            def write(topic, kind, data):
                if topic not in topics:
                    topics[topic] = writer.add_connection(topic, kind, typestore=store)
                writer.write(topics[topic], bus.now_ns(), data)

            shutil.copy(record(bus, Path(scratch), write), kept)
        shutil.make_archive(str(Path(__file__).parents[1] / "navfn_bag"), "xztar", kept)


if __name__ == "__main__":
    main()
