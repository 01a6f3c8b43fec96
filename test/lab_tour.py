"""Use all of the lab that needs numpy alone, and print what the page would be told, as JSON."""

import io
import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np

from astar_grid_planner.errors import InputError
from astar_grid_planner.homework.assignment.own_maps import read_own_map
from astar_grid_planner.lab.keeping.keeper import Keeper
from astar_grid_planner.lab.keeping.work_folder import WorkFolder
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.maps.scenes import SCENES
from astar_grid_planner.planning.methods import METHODS
from astar_grid_planner.web.api import all_routes

PRESETS = ("teaching", "octile", "robot", "smac2d", "navfn")
MAZE = b"S..#...\n.#.#.#.\n.#...#G\n"


def npy(table):
    np.save(file := io.BytesIO(), table)
    return file.getvalue()


def rooms(door_cells, door=0):
    """Two rooms of 2 x 2 m in cells of 10 cm, with a pillar, and a door in the wall between."""
    cells = np.zeros((20, 41), dtype=np.int8)
    cells[:, 20], cells[9:11, 8:10] = 100, 100
    cells[5 : 5 + door_cells, 20] = door
    return npy(cells)


class Page:
    """Notes each answer, but not the pictures, which differ between versions of zlib."""

    def __init__(self, seen, source="u_wall"):
        self.lab, self.seen = LabSession(source), seen
        self.routes = all_routes(self.lab, Keeper(self.lab, WorkFolder()), False)

    def use(self, name, value=None):
        try:
            view = self.routes["control"]({"name": name, "value": value})
        except InputError as error:
            self.seen.append([name, value, str(error)])
            return
        json.dumps(view, allow_nan=False)
        panes = [[pane[part] for part in ("counters", "queue", "picked")] for pane in view["panes"]]
        parts = (view[part] for part in ("values", "failure", "why", "motion", "not_kept"))
        self.seen.append([name, value, panes, *parts])

    def open(self, name, content, resolution=None):
        try:
            self.routes["map"]({"files": {name: content}, "resolution": resolution})
        except InputError as error:
            self.seen.append([name, str(error)])
        else:
            self.seen.append([name, self.lab.question.grid.data.tolist()])
            self.use("search_end")

    def ask_why(self, place):
        self.use("explain")
        self.use("tool", "inspect")
        self.use("click", place)
        self.use("explain_picked")


def reference_runs(seen):
    page = Page(seen)
    seen += [page.routes["options"]({})["settings"], page.routes["reference"]({})]


def searches(seen):
    for preset in PRESETS:
        page = Page(seen)
        page.use("preset", preset)
        for method in METHODS:
            page.use("method", method)
            page.use("search_step")
            page.use("search_end")
            page.use("explain")


def scenes(seen):
    page = Page(seen)
    for name, scene in SCENES.items():
        if scene.grid(name).model["preset"] not in PRESETS:
            continue  # a vehicle needs shapely
        page.use("scene", name)
        page.ask_why(page.lab.question.grid.centre((1, 1)))


def editing(seen):
    page = Page(seen)
    page.use("side_by_side", True)
    page.use("show_numbers", True)
    page.use("tool", "wall")
    page.use("stroke", [[8.5, 0.5], [8.5, 4.5]])
    page.use("drag", [[8.5, 4.5], [8.5, 8.5]])
    page.ask_why([1.5, 1.5])
    page.use("tool", "erase")
    page.use("stroke", [[4.5, 4.5], [9.5, 4.5]])
    for name in ("undo", "undo", "redo", "restore_map"):
        page.use(name)
    page.use("goal", [11.5, 1.5])
    page.use("nudge", [1, 0])


def robot(seen):
    for method in ("astar", "theta", "direct"):
        page = Page(seen)
        page.use("preset", "octile")
        page.use("method", method)
        while page.lab.robot.can_move:
            page.lab.tick_motion()
        page.use("motion_pause")


def why_with_a_radius(seen):
    for door_cells, door in ((9, 0), (3, 0), (0, 0), (9, -1)):
        for preset in PRESETS[2:]:
            page = Page(seen)
            page.open("rooms.npy", rooms(door_cells, door), "0.1")
            page.use("start", [0.45, 1.05])
            page.use("goal", [3.45, 1.05])
            page.use("preset", preset)
            page.ask_why([1.05, 0.45])
            page.use("start", [0.95, 0.75])  # too near the pillar
            page.use("explain")


def files(seen):
    page = Page(seen)
    page.open("maze.txt", MAZE)
    page.open("table.csv", b"S,0,1\n1,0,1\n0,0,G\n")
    page.open("swapped.csv", b"S,1,0\n1,1,0\n0,1,G\n")
    page.open("table.npy", npy(np.eye(4)[:3]))
    page.open("arena.map", b"type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n")
    page.open(*page.routes["map.zip"]({}))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "maze.txt").write_bytes(MAZE)
        seen.append(repr(read_own_map("maze.txt", Path(folder), True)).replace(folder, ""))


def kept_work(seen):
    earlier = Page(seen)
    earlier.open("maze.txt", MAZE)
    earlier.use("tool", "wall")
    earlier.use("click", [1.5, 2.5])
    page = Page(seen)
    page.use("continue_work")
    page.use("undo")
    seen.append([page.lab.scenes, page.lab.question.grid.data.tolist()])


PARTS = (reference_runs, searches, scenes, editing, robot, why_with_a_radius, files, kept_work)


def answers_of(part):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = folder
        part(seen := [])
    return json.loads(json.dumps(seen))


if __name__ == "__main__":
    json.dump({part.__name__: answers_of(part) for part in PARTS}, sys.stdout)
