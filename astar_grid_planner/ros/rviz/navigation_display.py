"""Draw Nav2's robot, and how its navigation is going."""

import numpy as np
from rclpy.node import Node
from visualization_msgs.msg import Marker, MarkerArray

from ...geometry.footprint import Footprint
from ...geometry.poses import Floats
from ...nav2.serving.navigation_status import GoalState, NavigationStatus
from ...spaces.layers import Kind, Style
from ...spaces.view import BODY, ROBOT
from ..conversions.messages import LATCHED
from .layer_markers import draw_layer, draw_legend
from .layout import ROBOT_ROW, Layout
from .sketch import Sketch, SketchPublisher

TOPIC = "navigation_markers"
OWN_PATH = Style("navigation", Kind.LINES, "via", "path of Nav2's own planner", "ends", 4)
OUTLINE = BODY._replace(colour="trail", px=3, edge="ink")


class RobotDisplay:
    """RViz moves these markers with TF, so they stay right even if this node dies."""

    def __init__(self, node: Node) -> None:
        self._publisher = SketchPublisher(node, TOPIC)
        self._shown: object = None

    def show(self, outline: Footprint, base_frame: str, layout: Layout) -> None:
        if (outline, base_frame, layout) != self._shown:
            self._shown, sketch = (outline, base_frame, layout), Sketch(base_frame, layout)
            corners = np.array([*outline.corners, outline.corners[0]])
            heading = np.array([(0, 0), (corners[:, 0].max(), 0)])
            draw_layer(sketch, OUTLINE.of([corners, heading]))
            draw_layer(sketch, ROBOT.of((0, 0)))
            for marker in sketch.markers:
                marker.frame_locked = True
            self._publisher.publish(sketch)


class StatusDisplay:
    def __init__(self, node: Node) -> None:
        self._publisher = SketchPublisher(node, TOPIC)
        self._searches = node.create_publisher(MarkerArray, "search_markers", LATCHED)

    def clear_search(self) -> None:
        """A dead planner's last picture would show a path that the robot no longer follows."""
        self._searches.publish(MarkerArray(markers=[Marker(action=Marker.DELETEALL)]))

    def show(self, status: NavigationStatus, plan: Floats, frame: str, layout: Layout) -> None:
        sketch = Sketch(frame, layout)
        row = draw_legend(
            sketch, [ROBOT._replace(label="robot").key], ROBOT_ROW + 1, name="navigation"
        )
        colour = "goal" if status.state is GoalState.ABORTED else "settled"
        row = sketch.paragraphs("navigation", [status.goal_sentence], row + 1, colour)
        if status.has_fallen_back:
            row = sketch.paragraphs("navigation", [status.planner_sentence], row + 0.5, "goal")
            draw_legend(sketch, [OWN_PATH.key], row, name="navigation")
            draw_layer(sketch, OWN_PATH.of([plan] if len(plan) > 1 else []))
        self._publisher.publish(sketch)
