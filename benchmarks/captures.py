"""Capture every query of a running Nav2 until Ctrl-C, and count those that the replay reproduces.

Give this command to `stock_nav2.py --only navfn --beside`. It needs a new folder.
"""

import signal
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

import rclpy
from common import print_table, report
from rclpy.executors import ExternalShutdownException
from std_srvs.srv import Trigger

from astar_grid_planner import load_map
from astar_grid_planner.maps.nav2.capture import Capture
from astar_grid_planner.nav2.replay import replay

SAVE_EVERY_S = 5.0


def watch(folder: Path) -> None:
    words = "ros2", "run", "astar_grid_planner", "nav2_watcher", "--ros-args"
    watcher = subprocess.Popen([*words, "-p", f"out:={folder}", "-p", "keep:=100"])
    rclpy.init()
    node = rclpy.create_node("saver")
    client = node.create_client(Trigger, "nav2_watcher/save_all")
    node.create_timer(SAVE_EVERY_S, lambda: client.call_async(Trigger.Request()))
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)
    watcher.send_signal(signal.SIGINT)
    watcher.wait()


def main() -> None:
    if not (folder := Path(sys.argv[1])).exists():
        watch(folder)
    captures = (load_map(path).attached(Capture) for path in sorted(folder.glob("*.zip")))
    verdicts = [(each.query.answer.found, replay(each).cause) for each in captures]
    counts = Counter(verdicts).most_common()
    rows = ([("failure", "path")[found], cause or "reproduced", n] for (found, cause), n in counts)
    print_table(["Nav2's answer", "Replay", "Captures"], rows)
    causes = [cause for _, cause in verdicts]
    report(
        {
            "at least 90% are reproduced": causes.count(None) >= 0.9 * len(causes) > 0,
            "the rest name a cause": "unknown" not in causes,
        }
    )


if __name__ == "__main__":
    main()
