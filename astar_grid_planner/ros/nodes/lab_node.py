"""`astar_lab`: the lab in RViz. Each control is a button, and also a service or a parameter.

All of its topics are private, so it cannot disturb a robot or a planner.
"""

import itertools
import json
import math
import os
import time
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from geometry_msgs.msg import PointStamped, PoseStamped, PoseWithCovarianceStamped
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from rclpy.parameter import Parameter
from std_msgs.msg import String
from std_srvs.srv import Trigger

from ...errors import InputError
from ...explain.sentences import Words
from ...geometry.poses import Point, Pose
from ...grid.cell_values import UNKNOWN
from ...grid.grid_map import GridMap
from ...lab import readout
from ...lab.cases import CASES
from ...lab.controls import ACTIONS, SETTINGS, idle_controls, use_control
from ...lab.keeping.keeper import CONTINUE, Keeper
from ...lab.keeping.work_folder import WorkFolder
from ...lab.session import SPEED, TOOLS, LabSession
from ...maps.live.message_fields import frame_of
from ...maps.saved_map import map_server_files, saved_stem
from ...options import Option
from ...planning.methods import METHODS
from ...planning.settings import OPTIONS
from ...spaces.built_in import PRESETS
from ...spaces.layers import SYMBOL_CELLS
from ...text import as_sentence
from ..conversions import messages
from ..conversions.messages import LATCHED
from ..conversions.names import FROM_PRESET
from ..conversions.parameters import (
    RESOLUTION,
    SEARCH_FILE,
    SPACE_FILE,
    Parameters,
    Spec,
    setting_specs,
)
from ..rviz.lab_buttons import Button, lab_buttons
from ..rviz.lab_picture import draw_lab, floor_greys
from ..rviz.lab_stage import moved, place_on_stage
from ..rviz.layout import LAB_PANEL_ROWS_WIDE, Layout, lab_stage
from ..rviz.sketch import Sketch, SketchPublisher
from ..topics.clock import steady_timer
from ..topics.frames import TransformSender

FRAME = "lab"
FRAME_S = 0.1
SPECS = {
    "map": Spec("u_wall", Option("The scene or map file to open"), read_only=True),
    "resolution": replace(RESOLUTION, read_only=True),
    "search": SEARCH_FILE,
    "space": SPACE_FILE,
    "save_folder": Spec(".", Option("Where save_map writes; it never overwrites a file")),
    "case": Spec("", Option("Open a ready question", ("", *CASES))),
    "scene": Spec("", Option("The scene on show, or `your map`")),
    "preset": Spec("", Option("The model; at start-up, the map's own", ("", *PRESETS))),
    "method": Spec("astar", Option("The search, or direct for none", METHODS)),
    **setting_specs(SETTINGS),
    "side_by_side": Spec(False, Option("Show a second search beside the first")),
    "other_method": Spec(
        "dijkstra", replace(OPTIONS["algorithm"], description="That second search")
    ),
    "show_numbers": Spec(False, Option("Write f, g and h in the cells of a small map")),
    "raised_walls": Spec(False, Option("Give the walls a height, for the 3D view")),
    "tool": Spec("inspect", Option("What a click on the map does", tuple(TOOLS))),
    "start": Spec("", Option("Move the start to x y"), Pose),
    "goal": Spec("", Option("Move the goal to x y"), Pose),
    "click": Spec("", Option("Use the tool on the place x y"), Pose),
    "speed": Spec(4.0, SPEED),
    "step": Spec(0, Option("Go to this step of the search", limits=(0, 2**31 - 1))),
}


class LabNode(Node):
    def __init__(self) -> None:
        super().__init__("astar_lab")
        self._is_syncing = False
        self._config = config = Parameters(self, SPECS, self._on_parameters)
        config.check_usable()
        given = {"preset": config["preset"]} if config["preset"] else {}
        given |= {"algorithm": config["method"]} if config["search"] else {}
        files = {
            "resolution": config["resolution"] or None,
            "search_file": config["search"] or None,
        }
        self._lab = LabSession(config["map"], given, config["start"], config["goal"], **files)
        grid = self._lab.question.grid
        for note in grid.notes:
            self.get_logger().warning(f"{grid.name}: {note}")
        self._stage = lab_stage(grid.bounds())
        self._layout = Layout(self._stage, LAB_PANEL_ROWS_WIDE)
        self._raises_walls = config["raised_walls"] or grid.data.size <= SYMBOL_CELLS
        self._copies: list[GridMap] = []
        self._placed_for: tuple[str, bool] | None = None
        self._advanced_at_s = time.monotonic()
        self._message, self._is_out_of_date = "", True
        changed = {name for name, spec in SPECS.items() if config[name] not in (spec.default, None)}
        changed -= {"raised_walls", "method"} if config["search"] else {"raised_walls"}
        for control, value in self._controls_among(changed):
            use_control(self._lab, control, value)
        self._keeper = Keeper(self._lab, WorkFolder())  # after those, which are not yet work
        self._earlier_work = self._keeper.offers()
        if newest := next(iter(self._earlier_work.values()), None):
            self.get_logger().info(
                f"The lab kept your earlier work ({newest}). To open it, press "
                f"Continue earlier work, or call the service {CONTINUE}."
            )

        self._floors = [
            self.create_publisher(OccupancyGrid, f"~/{which}_floor", LATCHED)
            for which in ("first", "second")
        ]
        # open_rviz fits its view to the first map.
        self._extent = self.create_publisher(OccupancyGrid, "~/stage", LATCHED)
        self._extent.publish(messages.grid_message(grid, FRAME))
        self._readout = self.create_publisher(String, "~/readout", LATCHED)
        self._markers = SketchPublisher(self, "~/markers")
        self._transforms = TransformSender(self)
        for name in (*ACTIONS, "save_map", CONTINUE):
            self.create_service(Trigger, f"~/{name}", partial(self._serve, name))
        for message_type, topic, control, position in (
            (PointStamped, "clicked_point", "click", lambda message: message.point),
            (PoseStamped, "goal_pose", "goal", lambda message: message.pose),
            (PoseWithCovarianceStamped, "initialpose", "start", lambda message: message.pose.pose),
        ):
            self.create_subscription(
                message_type, f"~/{topic}", partial(self._on_tool, control, position), 10
            )
        self._mouse = None
        if find_spec("interactive_markers"):
            from ..rviz.lab_mouse import LabMouse

            self._mouse = LabMouse(
                self, FRAME, self._layout, self._press, partial(self._use_at, "click")
            )
            self._mouse.offer_buttons(self._buttons())
        else:
            self.get_logger().warning("interactive_markers is missing: use services and parameters")
        steady_timer(self, FRAME_S, self._next_frame)

    def _use(self, control: str, value: Any = None) -> None:
        self._advance()
        self._is_out_of_date, self._message = True, ""
        if control == "save_map":
            self._message = f"Saved {self._save()}"
            self.get_logger().info(self._message)
        elif control == "raised_walls":
            self._raises_walls = value
        else:
            self._keeper.use(control, value)
        if control == CONTINUE:
            self._earlier_work = self._keeper.offers()
            if self._mouse is not None:
                self._mouse.offer_buttons(self._buttons())

    def _buttons(self) -> list[Button]:
        return lab_buttons(self._lab, self._raises_walls, self._earlier_work)

    def _try(self, control: str, value: Any = None) -> bool:
        try:
            self._use(control, value)
        except (InputError, OSError) as error:
            self._message = as_sentence(str(error))
            self.get_logger().error(self._message)
            return False
        return True

    def _save(self) -> Path:
        grid, folder = self._lab.edited_map(), Path(os.path.expanduser(self._config["save_folder"]))
        for number in itertools.count(1):
            files = map_server_files(grid, f"{saved_stem(grid)}_{number}")
            if not any(os.path.lexists(folder / name) for name in files):
                break
        for name, content in files.items():
            with (folder / name).open("xb") as file:
                file.write(content)
        return (folder / next(iter(files))).resolve()

    def _serve(self, name: str, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success = self._try(name)
        response.message = self._message or self._readout_json()
        return response

    def _on_parameters(self, names: set[str]) -> None:
        if not self._is_syncing:
            for control, value in self._controls_among(names):
                self._use(control, value)

    def _controls_among(self, names: set[str]) -> list[tuple[str, Any]]:
        """In the order of SPECS, since a case or a scene resets the rest."""
        controls = names - {"map", "resolution", "search", "space", "save_folder"}
        values = ((name, self._config[name]) for name in SPECS if name in controls)
        return [(name, value) for name, value in values if value not in ("", None, FROM_PRESET)]

    def _on_tool(self, control: str, position: Any, message: Any) -> None:
        if frame_of(message) in ("", FRAME):
            given = position(message)
            point, yaw = getattr(given, "position", given), []
            if control != "click" and self._lab.question.settings.takes_headings:
                yaw = [2 * math.atan2(given.orientation.z, given.orientation.w)]
            self._use_at(control, (point.x, point.y), *yaw)
        else:
            self.get_logger().error(
                f"Refused a place in the frame '{frame_of(message)}'; use '{FRAME}'"
            )

    def _use_at(self, control: str, stage_place: Point, *yaw: float) -> None:
        for drawn in self._copies:
            if drawn.cell_at(stage_place) is not None:
                place = moved(stage_place, drawn, self._lab.question.grid).tolist()
                self._try(control, (*place, *yaw))

    def _press(self, name: str, menu_index: int | None, place: Point) -> None:
        button = next((each for each in self._buttons() if each.name == name), None)
        if button is None:  # it has gone since RViz sent the click
            return
        if reason := idle_controls(self._lab).get(button.control):
            self._message, self._is_out_of_date = reason, True
        elif menu_index is not None:
            self._try(button.control, dict(enumerate(button.menu.values())).get(menu_index))
        elif name == "seek":
            share = (place[0] - self._layout.at(0, button.column)[0]) / (
                button.width * self._layout.row_m
            )
            self._try("step", share * self._lab.last_step + 0.5)
        else:
            self._try(button.control, button.value)

    def _advance(self) -> None:
        now_s = time.monotonic()
        self._is_out_of_date |= self._lab.advance(now_s - self._advanced_at_s)
        self._advanced_at_s = now_s

    def _next_frame(self) -> None:
        self._advance()
        lab, head = self._lab, messages.header(FRAME, self.get_clock().now().nanoseconds)
        # Any transform at all makes the frame known, which keeps RViz's status clear.
        self._transforms.send(messages.transform_message((0, 0), head, f"{FRAME}_stage"))
        if not self._is_out_of_date:
            return
        self._is_out_of_date = False
        if self._placed_for != (lab.answer_id, self._raises_walls):
            self._placed_for = lab.answer_id, self._raises_walls
            self._lay_floors()
        sketch = Sketch(FRAME, self._layout)
        draw_lab(sketch, lab, self._copies, self._buttons(), self._message or self._keeper.problem)
        self._markers.publish(sketch)
        self._readout.publish(String(data=self._readout_json()))
        if self._mouse is not None:
            self._mouse.move_robot(lab, self._copies[0])
        self._sync_parameters()

    def _lay_floors(self) -> None:
        lab = self._lab
        self._copies = place_on_stage(lab.question.grid, self._stage, len(lab.panes))
        floors = [
            messages.grid_message(each, FRAME, floor_greys(lab.panes[0])) for each in self._copies
        ]
        speck = messages.grid_message(GridMap([[UNKNOWN]], 1e-4, self._stage[:2]), FRAME)
        for publisher, floor in zip(self._floors, [*floors, speck], strict=False):
            publisher.publish(floor)
        if self._mouse is not None:
            self._mouse.offer_maps(lab, self._copies, self._raises_walls)

    def _sync_parameters(self) -> None:
        """Make `ros2 param get` tell what the mouse has done."""
        lab = self._lab
        values = readout.settings_on_show(lab) | {
            "case": lab.case or "",
            "raised_walls": self._raises_walls,
        }
        if lab.search_running:
            del values["step"]
        changed = [
            Parameter(name, value=value)
            for name, value in values.items()
            if value != self._config[name]
        ]
        self._is_syncing = True
        self.set_parameters(changed)
        self._is_syncing = False

    def _readout_json(self) -> str:
        lab = self._lab
        return json.dumps(
            {
                "step": lab.step,
                "tool": lab.tool,
                "searches": [readout.counters(lab, pane) for pane in lab.panes],
                "picked": readout.picked_cell(lab, lab.panes[0]),
                "next": readout.queue_top(lab, lab.panes[0])[1],
                "motion": readout.motion_readout(lab),
                "note": readout.failure_note(lab) or readout.robot_note(lab),
                "why": readout.why(lab, Words()),
                "earlier_work": list(self._earlier_work.values()),
                "not_kept": self._keeper.problem,
            }
        )
