"""A bounded soak run of the real nodes: goals, shifting maps, malformed messages and restarts.

Needs a sourced ROS 2 with this package built. It keeps to localhost and a domain id of its own.

The map's size, origin and door change 10 times a second, and each node is restarted twice. Every
Path is checked by brute force on the maps from the second before it.
"""

import argparse
import array
import math
import signal
import sys
import time
from collections import deque
from pathlib import Path as FilePath

sys.path += [str(FilePath(__file__).resolve().parents[1] / "test" / part) for part in ("", "ros")]

from bus import Bus, Process  # isort: skip
import numpy as np
from common import print_table, progress, report
from geometry_msgs.msg import Twist
from memory import process_bytes
from nav_msgs.msg import Path
from oracles import sampled, wall_distances
from sensor_msgs.msg import LaserScan

from astar_grid_planner import GridMap
from astar_grid_planner.maps.live.message_fields import nanoseconds_of, read_path
from astar_grid_planner.ros.conversions import messages

CURRENT_S = 1.0
"""A Path may be planned on any map that was sent this shortly before it."""
ANSWER_S = 10.0
BASE = {"preset": "robot", "pose_from": "tf", "base_frame": "sim_base", "use_scan": True}
DRIVEN = {name: f"driven/{name}" for name in ("plan", "query", "start_pose")}
DRIVEN |= {"cmd_vel": "sim_base/cmd_vel", "scan": "sim_base/scan"}
NODES = {
    "planner": ("astar_planner", {}, {"preset": "robot", "start": "1,2", "playback_s": 0.2}),
    "follower": ("path_follower", {}, {}),
    "driving planner": (
        "astar_planner",
        DRIVEN | {"__node": "driving_planner", "get_plan": "driven/get_plan"},
        BASE | {"drives_base": True, "serve_actions": False, "playback_s": 0.0},
    ),
    "driver": ("base_driver", DRIVEN, BASE),
    "base": ("sim_base", {}, {"start": "1,2"}),
}


def shifting_map(random: np.random.Generator) -> GridMap:
    """Always covers (0, 0) to (6, 4) m, with a wall at x = 3 m whose door moves."""
    left, below, right, above = random.integers(0, 30, 4)
    data = np.zeros((below + 80 + above, left + 120 + right), dtype=np.int8)
    data[:, left + 60] = 100
    door = below + random.integers(0, 64)
    data[door : door + 16, left + 60] = 0
    return GridMap(data, 0.05, (-0.05 * left, -0.05 * below, 0))


def is_valid_on(grid: GridMap, route: np.ndarray) -> bool:
    """By brute force. A robot that a wall has closed in on may only move away from it."""
    clearance_m = wall_distances(grid, grid.data > 0, sampled(route, 0.02))
    on_map = all(grid.cell_at(point) for point in route.tolist())
    return (
        on_map and clearance_m.min() >= min(clearance_m[0] - 1e-6, 0.22) and clearance_m[-1] > 0.22
    )


class Soak:
    def __init__(self, bus: Bus, seed: int) -> None:
        self.bus, self.random = bus, np.random.default_rng(seed)
        self.maps: deque[tuple[float, GridMap]] = deque(maxlen=100)
        self.counts = dict.fromkeys(
            ("goals", "maps", "malformed", "restarts", "Paths", "empty Paths"), 0
        )
        self.faults = dict.fromkeys(("invalid Paths", "unanswered goals", "deaths"), 0)
        self.waits_s: list[float] = []
        self.answered: dict[str, list[float]] = {}
        for prefix in ("", "driven/"):
            bus.node.create_subscription(Path, f"{prefix}plan", self.check_path, 100)
            bus.node.create_subscription(
                Path,
                f"{prefix}query",
                lambda query, key=prefix: self.answered.update(
                    {key: read_path(query)[-1].tolist()}
                ),
                100,
            )
        self.send_map()
        bus.node.create_timer(0.1, self.send_map)
        self.nodes = {name: self.start(name) for name in NODES}
        self.wait_until_ready()

    def start(self, name: str) -> Process:
        executable, remappings, parameters = NODES[name]
        return self.bus.start(executable, remappings, **parameters)

    def wait_until_ready(self) -> None:
        planners = [self.nodes[name] for name in ("planner", "driving planner")]
        self.bus.until(lambda: all("Waiting for a goal" in each.log for each in planners))
        self.bus.pause(3)

    def send_map(self) -> None:
        self.maps.append((self.bus.now_ns() / 1e9, shifting_map(self.random)))
        self.bus.send_map(self.maps[-1][1])
        self.counts["maps"] += 1

    def check_path(self, message: Path) -> None:
        route = read_path(message)
        self.counts["Paths" if len(route) else "empty Paths"] += 1
        # By its stamp, since this process hears nothing while it restarts a node.
        planned_s = nanoseconds_of(message.header.stamp) / 1e9
        current = [grid for sent_s, grid in self.maps if 0 <= planned_s - sent_s < CURRENT_S]
        if len(route) and not any(is_valid_on(grid, route) for grid in reversed(current)):
            self.faults["invalid Paths"] += 1

    def send_goals(self, count: int) -> None:
        """A burst, of which the last must be answered by both planners."""
        for _ in range(count):
            goal = self.random.uniform((0.1, 0.1), (5.9, 3.9)).tolist()
            self.bus.send_goal(*goal)
        self.counts["goals"] += count
        sent_s = time.monotonic()
        self.bus.until(
            lambda: (
                list(self.answered.values()) == [goal] * 2 or time.monotonic() > sent_s + ANSWER_S
            )
        )
        self.waits_s.append(time.monotonic() - sent_s)
        self.faults["unanswered goals"] += self.waits_s[-1] > ANSWER_S
        self.bus.pause(self.random.exponential(0.2))

    def send_malformed(self) -> None:
        short, adrift = (messages.grid_message(shifting_map(self.random), "map") for _ in range(2))
        short.info.width += 1
        adrift.info.origin.position.x = math.nan
        scan = LaserScan(
            header=messages.header("sim_base", self.bus.now_ns()), angle_increment=math.nan
        )
        scan.ranges = array.array("f", [math.nan, -1.0, math.inf])
        command = Twist()
        command.linear.x = math.inf
        for topic, message in (
            ("map", short),
            ("map", adrift),
            ("goal_pose", messages.pose_message((math.nan, math.inf), "map")),
            ("goal_pose", messages.pose_message((1, 1), "nowhere")),
            ("sim_base/scan", scan),
            ("sim_base/cmd_vel", command),
        ):
            self.bus.send(topic, message)
            self.counts["malformed"] += 1

    def restart(self) -> None:
        name = list(NODES)[self.counts["restarts"] % len(NODES)]
        self.count_deaths()
        self.nodes[name].stop(signal.SIGKILL if self.counts["restarts"] % 2 else signal.SIGINT)
        self.nodes[name] = self.start(name)
        self.counts["restarts"] += 1
        self.wait_until_ready()

    def count_deaths(self) -> None:
        self.faults["deaths"] += sum(each.popen.poll() is not None for each in self.nodes.values())

    def megabytes(self) -> dict[str, float]:
        return {
            name: process_bytes("VmRSS", each.popen.pid) / 1e6 for name, each in self.nodes.items()
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--goals", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    began_s, bursts = time.monotonic(), options.goals // 2
    with Bus() as bus:
        soak = Soak(bus, options.seed)
        for burst in progress(range(bursts), "soak"):
            if burst % 10 == 5:
                soak.send_malformed()
            # Restarts fill the first 40%, so that memory can be watched over the last half.
            if burst and burst % (bursts // 25) == 0 and soak.counts["restarts"] < 10:
                soak.restart()
            if burst == bursts // 2:
                halfway = soak.megabytes()
            soak.send_goals(1 if burst % 2 else 3)
        soak.count_deaths()
        end = soak.megabytes()
    waits_ms = f"{1000 * np.median(soak.waits_s):.0f} median, {1000 * max(soak.waits_s):.0f} worst"
    figures = (
        soak.counts
        | soak.faults
        | {"ms to answer": waits_ms, "seconds": round(time.monotonic() - began_s)}
    )
    print_table(list(figures), [list(figures.values())])
    print_table(
        ["Node", "MB halfway", "MB at the end"],
        ([name, f"{halfway[name]:.1f}", f"{end[name]:.1f}"] for name in end),
    )
    targets = {f"no {fault}": count == 0 for fault, count in soak.faults.items()}
    report(
        targets
        | {"memory is flat within 3%": all(end[name] < 1.03 * halfway[name] for name in end)}
    )


if __name__ == "__main__":
    main()
