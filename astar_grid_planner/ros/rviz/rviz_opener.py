"""`open_rviz`: wait for the map, then open RViz with its mapped floor in view."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml
from ament_index_python.packages import get_package_prefix, get_package_share_directory
from rclpy.node import Node

from ...grid.grid_map import GridMap
from ...options import Option
from ..conversions.parameters import Parameters, Spec
from ..topics.map_input import MapInput
from .layout import ASPECT, LAB_PANEL_ROWS_WIDE, ROWS, Layout, lab_stage

VIEW_WIDTH_PX = 1330
"""What the window of the shipped configurations leaves for the view."""
MAP_WAIT_S, NAV2_WAIT_S = 30.0, 180.0
"""Nav2 may be started by hand afterwards."""
DISPLAYS_OF = {"Scan": ("drive", "nav2"), "Simulator": ("drive",), "Navigation": ("nav2",)}
SPECS = {
    "config": Spec(
        "planner", Option("Which shipped RViz configuration", ("planner", "drive", "nav2", "lab"))
    ),
    "view": Spec("top", Option("The view to open with", ("top", "3d"))),
}


def fitted_config(config: dict[str, Any], layout: Layout, frame: str, view: str) -> dict[str, Any]:
    manager = config["Visualization Manager"]
    manager["Global Options"]["Fixed Frame"] = frame
    (x, y), width_m = layout.centre, ASPECT * ROWS * layout.row_m
    top, raised = manager["Views"]["Saved"]
    top |= {"X": x, "Y": y, "Scale": VIEW_WIDTH_PX / width_m}
    raised |= {
        "Focal Point": {"X": x, "Y": y - 2 * layout.row_m, "Z": 0},
        "Distance": 0.78 * width_m,
    }
    manager["Views"]["Current"] = (raised if view == "3d" else top) | {"Name": "Current View"}
    return config


class RvizOpener(Node):
    """RViz gets this node's namespace and remappings."""

    def __init__(self) -> None:
        super().__init__("open_rviz")
        self._config = Parameters(self, SPECS)
        self._config.check_usable()
        # Run by hand, it also finds the map of a launch that was started with rviz:=false.
        is_remapped = self.resolve_topic_name("map") != self.resolve_topic_name(
            "map", only_expand=True
        )
        topics = ["map"] if is_remapped else ["demo/map", "sim_base/map", "map"]
        self._inputs = [MapInput(self, lambda: None, topic) for topic in topics]

    @property
    def _maps(self) -> MapInput:
        return next((each for each in self._inputs if each.grid is not None), self._inputs[-1])

    def main(self, spin: Callable[..., bool]) -> int:
        name = self._config["config"]
        wait_s = NAV2_WAIT_S if name == "nav2" else MAP_WAIT_S
        self.get_logger().info(f"RViz opens once there is a map, or in {wait_s:g} s.")
        deadline_s = time.monotonic() + wait_s
        if not spin(lambda: self._maps.grid is not None or time.monotonic() > deadline_s):
            return 0
        grid = self._maps.grid or GridMap([[0]], 20.0, (-10.0, -10.0))
        layout = Layout.of(grid)
        if name == "lab":
            layout = Layout(lab_stage(grid.bounds()), LAB_PANEL_ROWS_WIDE)
        shipped = Path(get_package_share_directory("astar_grid_planner"), "rviz")
        shipped /= "lab.rviz" if name == "lab" else "planner.rviz"
        config = yaml.safe_load(shipped.read_text())
        for display in config["Visualization Manager"]["Displays"]:
            if display["Name"] in DISPLAYS_OF:
                display["Enabled"] = name in DISPLAYS_OF[display["Name"]]
        fitted_config(config, layout, self._maps.frame, self._config["view"])
        self._resolve_topics(config)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, shipped.name)
            path.write_text(yaml.safe_dump(config))
            program = Path(get_package_prefix("rviz2"), "lib", "rviz2", "rviz2")
            sim_time = f"use_sim_time:={self.get_parameter('use_sim_time').value}"
            words = ["-d", str(path), "--ros-args", "-p", sim_time]
            for topic in ("/tf", "/tf_static"):
                words += ["-r", f"{topic}:={self.resolve_topic_name(topic)}"]
            rviz = subprocess.Popen([program, *words])
            if spin(lambda: rviz.poll() is not None):
                return rviz.returncode
            rviz.kill()  # it has nothing to save, and can hang or crash when asked politely
            rviz.wait()
        return 0

    def _resolve_topics(self, config: dict[str, Any]) -> None:
        manager = config["Visualization Manager"]
        for entry in (*manager["Displays"], *manager["Tools"]):
            if "Topic" in entry:
                topic = entry["Topic"]["Value"]
                resolved = self._maps.topic if topic == "map" else self.resolve_topic_name(topic)
                entry["Topic"]["Value"] = resolved
            if (key := "Interactive Markers Namespace") in entry:
                entry[key] = self.resolve_topic_name(entry[key])
