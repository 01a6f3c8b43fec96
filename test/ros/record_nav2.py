"""Record test/nav2_messages.json.xz from the real Nav2. Run it with test/ in PYTHONPATH."""

from bus import Bus  # isort: skip
import json
import lzma
import signal
import tempfile
from pathlib import Path

from action_msgs.msg import GoalStatusArray
from geometry_msgs.msg import Point32, Polygon, PolygonStamped
from nav2_msgs.action import ComputePathToPose
from nav2_msgs.msg import BehaviorTreeLog
from nav2_msgs.srv import ClearEntireCostmap, GetCostmap
from rcl_interfaces.srv import GetParameters, ListParameters
from rclpy.action import ActionClient
from rosidl_runtime_py import message_to_ordereddict
from stock_bringup import StockBringup

from astar_grid_planner.maps.live.message_fields import nanoseconds_of
from astar_grid_planner.maps.nav2.parameters import COSTMAP_NODE, PLANNER_NODE
from astar_grid_planner.ros.conversions.messages import pose_message
from astar_grid_planner.ros.topics.frames import Frames

QUERIES = {
    "through a door": (8.5, 1.0, 1.0),
    "round a pillar": (2.5, 5.0, -2.0),
    "beside a wall": (4.8, 3.5, 0.0),
    "deep in a pillar": (2.5, 3.5, 0.0),
    "off the map": (99.0, 1.0, 0.0),
}


def parameters_of(bus, node):
    names = bus.call(ListParameters, f"{node}/list_parameters").result.names
    client = bus.node.create_client(GetParameters, f"{node}/get_parameters")
    bus.until(client.service_is_ready)
    values = {}
    for name in names:  # one at a time, since a node gives none at all if one has no value
        bus.until((asked := client.call_async(GetParameters.Request(names=[name]))).done)
        values |= dict(zip([name], asked.result().values, strict=False))
    return values


def navfns_answer(bus, client, goal):
    sent = client.send_goal_async(ComputePathToPose.Goal(goal=pose_message(goal, "map")))
    bus.until(sent.done)
    bus.until((ended := sent.result().get_result_async()).done)
    return {"goal": goal, "result": ended.result().result}


def record(bus, robot):
    frames = Frames(bus.node)
    footprints = bus.listen(PolygonStamped, "global_costmap/published_footprint", latched=False)
    costmaps = bus.node.create_client(GetCostmap, "global_costmap/get_costmap")
    clearing = bus.node.create_client(
        ClearEntireCostmap, "global_costmap/clear_entirely_global_costmap"
    )
    navfn = ActionClient(bus.node, ComputePathToPose, "compute_path_to_pose")

    def costmap():
        bus.until((asked := costmaps.call_async(GetCostmap.Request())).done)
        return asked.result().map

    def update():
        footprints.clear()
        footprint, copy = bus.until(lambda: footprints)[0], costmap()
        bus.pause(0.3)
        transform = frames.lookup("map", "base_link", nanoseconds_of(footprint.header.stamp))
        return {"footprint": footprint, "costmap": copy, "transform": transform}

    bus.pause(3)
    heard = {
        "parameters": {node: parameters_of(bus, node) for node in (PLANNER_NODE, COSTMAP_NODE)}
    }
    heard["at_rest"] = [update(), update()]
    heard["navfn"] = {name: navfns_answer(bus, navfn, goal) for name, goal in QUERIES.items()}
    update()
    bus.until(clearing.call_async(ClearEntireCostmap.Request()).done)
    heard["cleared"] = costmap()

    events, part = {}, [""]
    for kind, topic in (
        (BehaviorTreeLog, "behavior_tree_log"),
        (GoalStatusArray, "navigate_to_pose/_action/status"),
    ):
        bus.node.create_subscription(
            kind, topic, lambda each: events.setdefault(part[0], []).append(each), 200
        )

    def navigate(name, *goals):
        part[0] = name
        for goal in goals:
            robot.send_goal(*goal)
            bus.pause(1.5)
        if name == "replaced and reached":
            heard["driving"] = update()
        robot.outcome()
        bus.pause(1)

    bus.pause(2)
    navigate("replaced and reached", (3.5, 2.5, 0.0), (3.2, 2.2, 1.0))
    navigate("goal off the map", QUERIES["off the map"])
    for node in ("astar_for_nav2", "astar_gateway"):
        robot.signal(node, signal.SIGSTOP)
        navigate(f"{node} stopped", (2.5, 1.5, 3.0))
        robot.signal(node, signal.SIGCONT)
        bus.pause(3)
        navigate(f"{node} runs again", (3.2, 2.2, 1.0))
    heard["navigations"] = events
    corners = [Point32(x=0.4 * x, y=0.25 * y) for x, y in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
    bus.send("global_costmap/footprint", Polygon(points=corners))
    update()
    heard["with_corners"] = update()
    return heard


if __name__ == "__main__":
    with Bus("") as bus, tempfile.TemporaryDirectory() as folder:
        text = json.dumps(
            record(bus, StockBringup(bus, Path(folder))), default=message_to_ordereddict
        )
    (Path(__file__).parent.parent / "nav2_messages.json.xz").write_bytes(
        lzma.compress(text.encode())
    )
