"""Make the lab's buttons, maps and robot clickable, with stock interactive markers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from geometry_msgs.msg import Point as PointMessage
from interactive_markers import InteractiveMarkerServer
from rclpy.node import Node
from rclpy.qos import QoSProfile
from visualization_msgs.msg import (
    InteractiveMarker,
    InteractiveMarkerControl,
    InteractiveMarkerFeedback,
    Marker,
    MenuEntry,
)

from ...geometry.poses import Floats, Point
from ...grid.grid_map import GridMap
from ...lab.picture import detail_of
from ...lab.session import LabSession
from ...viz.patches import patches
from ..conversions.messages import header
from .lab_buttons import Button
from .lab_picture import LABEL_LIFT, button_corners
from .lab_stage import moved
from .layout import Layout
from .sketch import FILM_LEVEL, Sketch, triangles_of

DISPLAY_HEIGHT_M = 0.8
"""Of raised walls, and of the robot. It changes no result."""
FILM_ALPHA = 0.0004
"""What takes the clicks is a nearly clear film, laid over what the markers draw."""
SIDES = np.array(
    [(a, b, b + 4, a, b + 4, a + 4) for a, b in ((0, 1), (1, 2), (2, 3), (3, 0))]
).ravel()


class LabMouse:
    """`on_button(name, menu index or None, place)` and `on_map(place)` get places on the stage."""

    def __init__(
        self,
        node: Node,
        frame: str,
        layout: Layout,
        on_button: Callable[[str, int | None, Point], None],
        on_map: Callable[[Point], None],
    ) -> None:
        # With the default queue of one, the release of the button can push out the click.
        queue = QoSProfile(depth=100)
        self._server = InteractiveMarkerServer(node, "~/controls", feedback_sub_qos=queue)
        self._frame, self._layout, self._press, self._click = frame, layout, on_button, on_map
        self._robot_place = PointMessage()
        self._button_names: set[str] = set()

    def offer_buttons(self, buttons: list[Button]) -> None:
        """They take the place of all earlier buttons."""
        names = {button.name for button in buttons}
        for name in self._button_names - names:
            self._server.erase(name)
        self._button_names = names
        for button in buttons:
            sketch = Sketch(self._frame, self._layout)
            self._film(sketch, button_corners(sketch, button))
            sketch.markers[0].pose.position.z = LABEL_LIFT * sketch.row_m
            self._insert(button.name, sketch.markers, list(button.menu), self._on_button)

    def offer_maps(self, lab: LabSession, copies: list[GridMap], raise_walls: bool) -> None:
        sketch = Sketch(self._frame, self._layout)
        costmap = lab.panes[0].planner.costmap
        walls = costmap.walls.mask & ~costmap.unknown
        for drawn in copies:
            self._film(sketch, triangles_of([drawn.corners()]))
            if raise_walls and walls.any():
                _raise(sketch, drawn, patches(walls)[0], _height_m(lab, drawn))
        self._insert("maps", sketch.markers, [], self._on_map)

    def move_robot(self, lab: LabSession, drawn: GridMap) -> None:
        x, y = moved(lab.robot.position, lab.question.grid, drawn).tolist()
        if lab.robot.ticks == 0 and detail_of(lab, lab.panes[0]).numbers:
            x, y = (each + 0.32 * drawn.resolution for each in (x, y))  # off the numbers
        place = PointMessage(x=x, y=y, z=_height_m(lab, drawn))
        if place != self._robot_place:
            size_m = 0.3 * max(drawn.resolution, 1.6 * self._layout.row_m)
            ball = Sketch(self._frame, self._layout).marker("robot", Marker.SPHERE, "trail", size_m)
            ball.pose.position = self._robot_place = place
            self._insert("robot", [ball], [], self._on_robot)
        self._server.applyChanges()

    def _film(self, sketch: Sketch, corners: Floats) -> None:
        sketch.triangles("film", corners, "route", FILM_LEVEL, FILM_ALPHA)

    def _insert(
        self, name: str, markers: list[Marker], menu: list[str], take: Callable[[Any], None]
    ) -> None:
        mode = InteractiveMarkerControl.MENU if menu else InteractiveMarkerControl.BUTTON
        for marker in markers:
            marker.header = header("")  # which means relative to the interactive marker
        control = InteractiveMarkerControl(
            interaction_mode=mode, always_visible=True, markers=markers
        )
        entries = [MenuEntry(id=number, title=title) for number, title in enumerate(menu, start=1)]
        marker = InteractiveMarker(
            header=header(self._frame),
            name=name,
            scale=1.0,
            controls=[control],
            menu_entries=entries,
        )
        self._server.insert(marker, feedback_callback=take)

    def _on_button(self, feedback: InteractiveMarkerFeedback) -> None:
        place = feedback.mouse_point.x, feedback.mouse_point.y
        if feedback.event_type == feedback.BUTTON_CLICK:
            self._press(feedback.marker_name, None, place)
        elif feedback.event_type == feedback.MENU_SELECT:
            self._press(feedback.marker_name, feedback.menu_entry_id - 1, place)

    def _on_map(self, feedback: InteractiveMarkerFeedback) -> None:
        if feedback.event_type == feedback.BUTTON_CLICK and feedback.mouse_point_valid:
            self._click((feedback.mouse_point.x, feedback.mouse_point.y))

    def _on_robot(self, feedback: InteractiveMarkerFeedback) -> None:
        if feedback.event_type == feedback.BUTTON_CLICK:
            self._click((self._robot_place.x, self._robot_place.y))


def _height_m(lab: LabSession, drawn: GridMap) -> float:
    return DISPLAY_HEIGHT_M * drawn.resolution / lab.question.grid.resolution


def _raise(sketch: Sketch, drawn: GridMap, rectangles: Floats, height_m: float) -> None:
    # A little inside their cells, so that a click on a wall's side lands in that wall.
    inset = rectangles + 0.02 * np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
    base = drawn.to_metres(inset)
    heights = np.repeat((0.0, height_m), 4)
    boxes = np.dstack((np.hstack((base, base)), np.broadcast_to(heights, (len(base), 8))))
    for corners, colour in (([4, 5, 6, 4, 6, 7], "wall"), (SIDES, "wall_side")):
        marker = sketch.marker("walls", Marker.TRIANGLE_LIST, colour, 1.0)
        marker.points = [
            PointMessage(x=x, y=y, z=z) for x, y, z in boxes[:, corners].reshape(-1, 3).tolist()
        ]
        marker.colors = [marker.color] * len(marker.points)
