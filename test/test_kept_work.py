"""The lab keeps its work, and a later lab continues it."""

import json
import os
import re
import signal
import subprocess
import sys
import urllib.request
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nav2_world import captured

from astar_grid_planner import InputError, load_map
from astar_grid_planner.lab.keeping.keeper import Keeper
from astar_grid_planner.lab.keeping.work_folder import WorkFolder
from astar_grid_planner.lab.keeping.work_format import WorkEncoder, decode_work
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.maps.nav2.capture import capture_bytes
from astar_grid_planner.maps.uploads import read_uploaded
from astar_grid_planner.web.view import answer_view

FORMAT_1 = """{"format": 1, "kept_at": "2027-01-01T06:07:28+00:00", "scene": "hall",
"maps": {"hall": {
  "loaded": {"name": "hall", "model": {"preset": "teaching"}, "notes": ["a note"], "size": [3, 2],
    "resolution": 0.5, "origin": [1.0, 2.0, 0.0],
    "cells": "eJxjYEhh+M8AAAOUAWQ=", "unseen": "eJxjYAACRgAABwAC"},
  "history": [
    {"start": [1.25, 2.25], "goal": [1.25, 2.75], "model": {}, "drawn": "", "erased": ""},
    {"start": [1.25, 2.25], "goal": [1.25, 2.75], "model": {},
     "drawn": "eJxjZGBgAAAACAAC", "erased": ""},
    {"start": [1.25, 2.25], "goal": [1.25, 2.75], "model": {"cost_weight": 3.0},
     "drawn": "", "erased": ""},
    {"start": [1.25, 2.25], "goal": [1.25, 2.75], "model": {"cost_weight": 3.0},
     "drawn": "", "erased": "eJxjYmBgAAAADAAD"}],
  "position": 2}}}"""


class Lab:
    """A session and its keeper, as a front end wires them."""

    def __init__(self, source="u_wall", **given):
        self.session = LabSession(source, given)
        self.keeper = Keeper(self.session, WorkFolder())

    def use(self, *controls):
        for control in controls:
            self.keeper.use(*([control] if isinstance(control, str) else control))
        return self

    def draw(self, *cells):
        centre = self.session.question.grid.centre
        return self.use(("tool", "wall"), *(("click", centre(cell)) for cell in cells))

    def add(self, grid):
        self.session.add_map(grid)
        self.keeper.keep()
        return self

    @property
    def drawn(self):
        return set(map(self.session.question.grid.cell_of, self.session.editor.edits.drawn))

    @property
    def offered(self):
        return [text.partition(": ")[2] for text in self.keeper.offers().values()]


def put(folder, text):
    folder.mkdir(parents=True)
    (folder / "old.json").write_text(text)
    return folder / "old.json"


def test_format_1_opens_whole(work_folder):
    put(work_folder, FORMAT_1)
    lab = Lab().use("continue_work")
    question = lab.session.question
    assert question.grid.data.tolist() == [[0, 100, 100], [0, -1, 0]]
    assert question.grid.unseen.tolist() == [[0, 0, 0], [0, 0, 1]]
    assert (question.grid.bounds(), question.grid.notes) == ((1, 2, 2.5, 3), ["a note"])
    assert (question.start, question.goal) == ((1.25, 2.25), (1.25, 2.75))
    assert (lab.session.scene, question.settings.model) == ("hall", "teaching (cost_weight=3.0)")
    assert lab.use("redo").session.question.grid.data[0].tolist() == [0, 100, 0]
    question = lab.use("undo", "undo", "undo").session.question
    assert (question.grid.data[0].tolist(), question.settings.model) == ([0, 0, 100], "teaching")


def test_the_format_is_written_with_the_same_keys_as_it_is_read():
    old = json.loads(FORMAT_1)
    new = WorkEncoder().encode(decode_work(old), datetime.fromisoformat(old["kept_at"]))
    packed = r'"eJ[^"]+"'  # another zlib may pack the same bytes in another way
    assert re.sub(packed, "", json.dumps(new)) == re.sub(packed, "", json.dumps(old))


def test_looking_around_stores_nothing(work_folder):
    Lab(radius_m=0.2).use("search_end", ("scene", "open"), ("case", "estimate"), ("weight", 2))
    assert not work_folder.exists()


def test_every_map_comes_back_as_it_was_though_its_file_has_gone(tmp_path):
    def shown(lab, scene):
        session = lab.use(("scene", scene), "search_end").session
        view = {key: value for key, value in answer_view(session).items() if key != "scenes"}
        return view, session.panes[0].result.cost, len(session.editor.history)

    (tmp_path / "mine.txt").write_text("S.~.\n.#.G")
    first = Lab(str(tmp_path / "mine.txt"), neighbours=8).draw((1, 1))
    first.use(("scene", "parking"), ("turning_radius_m", 0.5), ("goal", (3.8, 0.9, 1.5)))
    first.add(read_uploaded({"query.zip": capture_bytes(captured())})).use(("radius_m", 0.1))
    first.add(read_uploaded({"only opened.csv": b"0,1\n0,0"}))
    first.use(("scene", "building"), ("tool", "erase"), ("stroke", [(1, 1), (9, 9)]))
    (tmp_path / "mine.txt").unlink()
    second = Lab()
    assert second.offered == ["mine, parking, query, only opened, building"]
    assert second.use("continue_work").session.scene == "building"
    assert shown(second, "mine") == shown(first, "your map")
    for scene in ("parking", "query", "only opened", "building"):
        assert shown(second, scene) == shown(first, scene)


def test_work_that_is_not_continued_stays_and_continued_work_is_offered_once(work_folder):
    Lab().draw((0, 0))
    os.utime(next(work_folder.iterdir()), (0, 0))
    Lab("open").draw((1, 1))
    third = Lab()
    assert third.offered == ["open", "u_wall"] and third.drawn == set()
    assert third.use("continue_work").drawn == {(1, 1)}
    assert third.use("continue_work").drawn == {(0, 0)}
    assert (third.offered, Lab().offered) == ([], ["u_wall, open"])


def test_continuing_replaces_nothing_that_was_done_meanwhile():
    Lab().draw((0, 0))
    lab = Lab().draw((1, 1)).use("continue_work")
    assert (lab.session.scene, lab.drawn) == ("u_wall (2)", {(0, 0)})
    assert lab.use(("scene", "u_wall")).drawn == {(1, 1)}


@pytest.mark.parametrize(("radius_m", "scene"), [(0.2, "u_wall"), (0.3, "u_wall (2)")])
def test_continuing_does_not_replace_a_model_from_the_command_line(radius_m, scene):
    Lab(radius_m=0.2).draw((0, 0))
    lab = Lab(radius_m=radius_m).use("continue_work")
    assert (lab.session.scene, lab.session.question.settings.radius_m) == (scene, 0.2)
    assert lab.use(("scene", "u_wall")).session.question.settings.radius_m == radius_m


@pytest.mark.parametrize(("text", "scene"), [("S..\n..G", "your map"), ("S..\n#.G", "mine")])
def test_edits_return_to_a_file_only_if_it_is_unchanged(text, scene, tmp_path):
    (path := tmp_path / "mine.txt").write_text("S..\n..G")
    Lab(str(path)).draw((1, 1))
    path.write_text(text)
    lab = Lab(str(path)).use("continue_work")
    assert (lab.session.scene, lab.drawn) == (scene, {(1, 1)})
    assert lab.use(("scene", "your map")).session.editor.loaded.same_as(load_map(path))


def test_two_labs_at_once_lose_nothing_even_if_one_continues_the_other():
    first, second, third = Lab().draw((0, 0)), Lab(), Lab()
    (name,) = third.keeper.offers()
    second.use("continue_work").draw((1, 1))
    with pytest.raises(InputError, match="another lab may have continued it"):
        third.use(("continue_work", name))
    first.draw((2, 0))
    found = [sorted(third.use("continue_work").drawn) for _ in range(2)]
    assert sorted(found) == [[(0, 0), (1, 1)], [(0, 0), (2, 0)]]


def test_a_change_that_arrives_while_its_work_is_continued_stays(monkeypatch):
    first, second = Lab().draw((0, 0)), Lab()
    opens = second.session.continue_work
    monkeypatch.setattr(
        second.session, "continue_work", lambda work: (opens(work), first.draw((1, 1)))
    )
    assert second.use("continue_work").drawn == {(0, 0)}
    assert second.use("continue_work").drawn == {(0, 0), (1, 1)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FORMAT_1.replace('"format": 1', '"format": 2'), "needs a later version"),
        (FORMAT_1[:200], "not JSON"),
        ("[" * 100_000, "damaged|not the lab's work"),
        ("[1]", "not the lab's work"),
        (FORMAT_1.replace('"position": 2', '"position": 4'), "not in the history"),
        (FORMAT_1.replace("[3, 2]", "[30000, 20000]"), "100 million"),
        (FORMAT_1.replace("[3, 2]", "[1, 2]"), "too long"),
        (FORMAT_1.replace("eJxjYEhh+M8AAAOUAWQ=", "eJxjYEhh"), "cut short"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_or_newer_file_is_named_and_left_as_it_is(text, cause, work_folder):
    file, lab = put(work_folder, text), Lab().draw((0, 0))
    with pytest.raises(InputError, match=f"old.json is left as it is: .*({cause})"):
        lab.use(("continue_work", "old.json"))
    assert (file.read_text(), lab.session.scene, lab.drawn) == (text, "u_wall", {(0, 0)})


def test_a_file_that_cannot_be_offered_is_told_of_once(work_folder, caplog):
    put(work_folder, "{")
    lab = Lab()
    assert lab.offered == lab.offered == []
    (warning,) = caplog.messages
    assert "old.json is left as it is" in warning


def places_in(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


@given(st.integers(0, 99), st.sampled_from([None, True, -1, 1e400, 0.5, "x", "", [], {}, [[1]]]))
def test_any_wrong_value_gives_a_lab_or_an_input_error(index, value):
    plain, session = json.loads(FORMAT_1), LabSession("u_wall")
    places = list(places_in(plain))
    holder, key = places[index % len(places)]
    holder[key] = value
    try:
        session.continue_work(decode_work(plain))
    except InputError:
        assert session.scene == "u_wall"
    else:
        assert answer_view(session) and session.question.grid.data.shape == (2, 3)


def test_a_request_cannot_name_a_file_outside_the_folder(work_folder):
    put(work_folder, "{}")
    (work_folder.parent / "other.json").write_text(FORMAT_1)
    for name in ("../other.json", str(work_folder.parent / "other.json"), ["old.json"]):
        with pytest.raises(InputError, match="no such earlier work"):
            Lab().use(("continue_work", name))


def test_a_full_disk_stops_no_edit_and_harms_no_file(work_folder, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    put(work_folder, FORMAT_1)
    lab = Lab().draw((0, 0))
    before = {file: file.read_bytes() for file in work_folder.glob("*.json")}
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", fail)
        assert lab.draw((1, 1)).drawn == {(0, 0), (1, 1)}
        assert "No space left on device" in lab.use("continue_work").keeper.problem
    assert {file: file.read_bytes() for file in work_folder.glob("*.json")} == before
    assert lab.use("search_step").keeper.problem == ""
    assert "u_wall, hall" in Lab().offered


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_command_loses_nothing_however_it_ends(stop, tmp_path):
    def post(path, body, kind):
        request = urllib.request.Request(address + path, body.encode(), {"Content-Type": kind})
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()

    command = [sys.executable, "-m", "astar_grid_planner", "lab", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            for name, value in (("tool", "wall"), ("stroke", [(0.5, 0.5)]), ("radius_m", 0.3)):
                post("api/control", json.dumps({"name": name, "value": value}), "application/json")
            part = 'Content-Disposition: form-data; name="files"; filename="mine.txt"\r\n\r\nS#G'
            post("api/map", f"--b\r\n{part}\r\n--b--\r\n", "multipart/form-data; boundary=b")
        finally:
            process.send_signal(stop)
    lab = Lab().use("continue_work")
    assert np.array_equal(lab.session.question.grid.data, [[0, 100, 0]])
    assert lab.use(("scene", "u_wall")).drawn == {(0, 0)}
    assert lab.session.question.settings.radius_m == 0.3
