"""What a viewer sees of a driven base: its trails and its figures."""

import math
from collections import deque

import numpy as np
from rclpy.duration import Duration
from rclpy.node import Node

from ...geometry.footprint import Footprint
from ...geometry.poses import Point
from ...motion.control.driver import Driver
from ...motion.control.states import DriveState
from ...motion.diff_drive import BasePose
from ...spaces.layers import Kind, Style
from ...spaces.view import robot_layers
from ...text import as_sentence, format_number
from ...viz.style import swatch
from ..topics.map_input import MapInput
from .layer_markers import draw_layer, draw_layers, draw_legend
from .layout import ROBOT_ROW, Layout
from .sketch import Sketch, SketchPublisher

TRAIL_STEP_M = 0.1
LIFETIME = Duration(seconds=2).to_msg()
"""The figures of a driver that has died must not stay on show."""
KEY_ROW, KEY_COLUMN, KEY_WIDTH = ROBOT_ROW + 1.5, 13, 8
"""The keys stand beside the figures: two lines of the driver's, then the simulator's."""
KEYS = (
    Style("key", Kind.LINES, "goal", "scan", px=3, is_dashed=True),
    swatch("rviz_added", "mark or keepout"),
)
TRAILS = (
    Style("true trail", Kind.LINES, "start", "true trail", "ends", 1.6),
    Style("believed trail", Kind.LINES, "believed", "believed trail", "ends", 1.6),
)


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
        sketch = Sketch(self._maps.frame, Layout.of(self._maps.grid))
        if pose is not None:
            grid, corners = self._maps.grid, driver.body.outline(0, driver.body.reach_m / 4)
            body = Footprint(tuple(map(tuple, corners.tolist())))
            draw_layers(sketch, robot_layers(grid, self._trail.up_to(pose), pose, body), grid)
        steering = driver.steering
        error_mm = 1000 * steering.error_m if steering else None
        to_go_m = steering.length_m - steering.done_m if steering else None
        readout = {
            "state": driver.state.value,
            "speed": format_number(driver.command.speed_m_s, "m/s"),
            "turn rate": format_number(driver.command.turn_rad_s, "rad/s"),
            "tracking error": format_number(error_mm, "mm", 0),
            "still to go": format_number(to_go_m, "m"),
        }
        draw_legend(sketch, KEYS, KEY_ROW, KEY_COLUMN, KEY_WIDTH)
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


class TruthDisplay:
    """Only a simulator knows where the robot really is."""

    def __init__(self, node: Node, maps: MapInput) -> None:
        self._maps, self._trails = maps, (Trail(), Trail())
        self._markers = SketchPublisher(node, "~/markers")

    def show(self, true: BasePose, believed: BasePose) -> None:
        if self._maps.grid is None or not self._markers.is_watched:
            return
        sketch = Sketch(self._maps.frame, Layout.of(self._maps.grid))
        for style, pose, trail in zip(TRAILS, (true, believed), self._trails, strict=True):
            draw_layer(sketch, style.of([np.array(trail.up_to(pose))]))
        row = draw_legend(sketch, TRAILS, KEY_ROW + 1.8, KEY_COLUMN, KEY_WIDTH)
        error = format_number(1000 * math.dist(true[:2], believed[:2]), "mm", 0)
        sketch.text("error", f"{error} apart", row, KEY_COLUMN + 1.5)
        self._markers.publish(sketch)
