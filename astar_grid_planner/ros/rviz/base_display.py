"""What a viewer sees of a driven base: its trails and its figures."""

import math
from collections import deque

from rclpy.duration import Duration
from rclpy.node import Node

from ...geometry.poses import Point
from ...grid.collision.body import Body, PolygonBody
from ...motion.control.driver import Driver
from ...motion.control.states import DriveState
from ...motion.diff_drive import BasePose
from ...text import as_sentence, format_number
from ...viz.vehicle_lines import outline
from ..topics.map_input import MapInput
from .layout import ROBOT_ROW, Layout
from .search_markers import draw_robot
from .sketch import SQUARE, Sketch, SketchPublisher
from .vehicle_markers import draw_body

TRAIL_STEP_M = 0.1
LIFETIME = Duration(seconds=2).to_msg()
"""The figures of a driver that has died must not stay on show."""
KEY_ROW, KEY_COLUMN = ROBOT_ROW + 1.5, 13
"""The keys stand beside the figures: two lines of the driver's, then the simulator's."""


class Trail:
    """The last hundred metres. It begins anew where the robot is put somewhere else."""

    def __init__(self) -> None:
        self._places: deque[Point] = deque(maxlen=1000)

    def up_to(self, pose: BasePose) -> list[Point]:
        step_m = math.dist(self._places[-1], pose[:2]) if self._places else math.inf
        if step_m > 1:
            self._places.clear()
        if step_m > TRAIL_STEP_M:
            self._places.append(pose[:2])
        return [*self._places, pose[:2]]


class DriverDisplay:
    def __init__(self, node: Node, maps: MapInput) -> None:
        self._maps, self._trail = maps, Trail()
        self._markers = SketchPublisher(node, "robot_markers")

    def show(self, driver: Driver, pose: BasePose | None, detail: str, now_s: float) -> None:
        if self._maps.grid is None or not self._markers.is_watched:
            return
        sketch = Sketch(self._maps.frame, Layout(self._maps.grid.bounds()))
        if pose is not None:
            self._draw_base(sketch, driver.body, pose)
        steering = driver.steering
        readout = {
            "state": driver.state.value,
            "speed": format_number(driver.command.speed_m_s, "m/s"),
            "turn rate": format_number(driver.command.turn_rad_s, "rad/s"),
            "tracking error": format_number(1000 * steering.error_m if steering else None, "mm", 0),
            "still to go": format_number(
                steering.length_m - steering.done_m if steering else None, "m"
            ),
        }
        dots = [sketch.layout.at(KEY_ROW, KEY_COLUMN + column) for column in (0.2, 0.6, 1.0)]
        sketch.filled("key", dots, SQUARE, 0.08 * sketch.row_m, "goal", "cells")
        patch = sketch.layout.at(KEY_ROW + 0.95, KEY_COLUMN + 0.6)
        sketch.filled("key", patch, SQUARE, 0.3 * sketch.row_m, "rviz_added", "cells")
        sketch.table("key", [["scan"], ["mark or keepout"]], KEY_ROW, [KEY_COLUMN + 1.5])
        sketch.text("readout", "Base", ROBOT_ROW, colour="settled", size=1.4)
        row = sketch.readout("readout", readout, ROBOT_ROW + 1.5)
        colour = "ink" if driver.state is DriveState.DRIVING else "goal"
        row = sketch.paragraphs("readout", [detail and as_sentence(detail)], row, colour=colour)
        if driver.state not in (DriveState.IDLE, DriveState.DRIVING, DriveState.ARRIVED):
            waits = "The robot waits, and goes on by itself if the cause passes."
            stays = "The robot stays here until you give a new goal."
            sketch.paragraphs("readout", [waits if driver.may_set_off(now_s) else stays], row)
        for marker in sketch.markers:
            marker.lifetime = LIFETIME
        self._markers.publish(sketch)

    def _draw_base(self, sketch: Sketch, body: Body, pose: BasePose) -> None:
        trail = self._trail.up_to(pose)
        if isinstance(body, PolygonBody):
            sketch.line("trail", trail, "trail", 0.45, "trail")
            draw_body(sketch, outline(body.footprint, pose))
        else:
            draw_robot(sketch, pose, body.reach_m, trail)


class TruthDisplay:
    """Only a simulator knows where the robot really is."""

    def __init__(self, node: Node, maps: MapInput) -> None:
        self._maps, self._trails = maps, (Trail(), Trail())
        self._markers = SketchPublisher(node, "~/markers")

    def show(self, true: BasePose, believed: BasePose) -> None:
        if self._maps.grid is None or not self._markers.is_watched:
            return
        sketch = Sketch(self._maps.frame, Layout(self._maps.grid.bounds()))
        lines = (("true trail", "start", true), ("believed trail", "believed", believed))
        row = KEY_ROW + 1.9
        for (name, colour, pose), trail in zip(lines, self._trails, strict=True):
            key = [sketch.layout.at(row, KEY_COLUMN + column) for column in (0, 1.2)]
            for path in (trail.up_to(pose), key):
                sketch.line(name, path, colour, 0.08, "film")
            row = sketch.table(name, [[name]], row, [KEY_COLUMN + 1.5])
        error = format_number(1000 * math.dist(true[:2], believed[:2]), "mm", 0)
        sketch.text("error", f"{error} apart", row, KEY_COLUMN + 1.5)
        self._markers.publish(sketch)
