"""The RViz lab through its services and parameters."""

from bus import Bus, needs  # isort: skip
import json

import pytest
from rcl_interfaces.srv import GetParameters
from std_msgs.msg import String
from std_srvs.srv import Trigger
from visualization_msgs.msg import InteractiveMarkerFeedback

from astar_grid_planner import load_map


class Rig:
    def __init__(self, bus, folder):
        self.bus, self.folder, self._clients = bus, folder, {}
        bus.start("astar_lab", save_folder=folder)

    def press(self, name, times=1):
        if name not in self._clients:
            self._clients[name] = self.bus.node.create_client(Trigger, f"astar_lab/{name}")
            self.bus.until(self._clients[name].service_is_ready)
        for _ in range(times):
            future = self._clients[name].call_async(Trigger.Request())
            self.bus.until(future.done)
        assert future.result().success
        return future.result().message

    def read(self, name="search_pause", times=1):
        return json.loads(self.press(name, times))

    def set(self, **values):
        assert self.bus.set("astar_lab", **values).successful


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with Bus() as bus:
        rig = Rig(bus, tmp_path_factory.mktemp("saved"))
        assert rig.read()["step"] == 0
        yield rig


@pytest.mark.parametrize(("method", "pops"), [("astar", 30), ("dijkstra", 95)])
def test_stepping_out_of_the_u(rig, method, pops):
    rig.set(case="away", method=method, step=pops - 10)
    assert rig.read("search_step", 9)["searches"][0]["path length"] == "not yet"
    counters = rig.read("search_step", 2)["searches"][0]
    assert (counters["expanded"], counters["path length"]) == (str(pops), "17 m")
    assert rig.read("search_back")["step"] == pops - 1
    request = GetParameters.Request(names=["step"])
    rig.bus.until(
        lambda: (
            rig.bus.call(GetParameters, "astar_lab/get_parameters", request).values[0].integer_value
            == pops - 1
        )
    )


def test_inspecting_the_start(rig):
    rig.set(case="away", tool="inspect", click="3.5 4.5")
    assert [rig.read()["picked"][key] for key in "ghf"] == ["0", "7", "7"]


def test_sealing_the_u_and_saving_it_twice(rig):
    rig.set(case="away", tool="wall", click=[0.5, 0.5])
    rig.press("undo")
    for y in (3.5, 4.5, 5.5):
        rig.set(click=[2.5, y])
    assert rig.read()["searches"] == [{"expanded": "6", "frontier": "0", "path length": "no path"}]
    rig.press("save_map", 2)
    assert [load_map(path).same_as(load_map("sealed")) for path in rig.folder.glob("*.yaml")] == [
        True,
        True,
    ]
    rig.set(case="no_route")
    assert "no path" in rig.read("motion_run")["note"]
    rig.set(scene="u_wall", tool="erase", click=[2.5, 4.5])
    assert rig.read()["searches"][0]["expanded"] != "30"
    assert rig.read("restore_map")["searches"][0]["expanded"] == "30"


def test_direct_makes_contact(rig):
    rig.set(case="no_planner")
    assert rig.read("motion_tick")["motion"]["travelled"] == "0.1 m"
    rig.press("motion_run")
    rig.bus.until(lambda: rig.read()["motion"]["state"] == "contact")
    assert rig.read()["motion"]["motion time"] == "1.5 s, tick 15"


def test_work_outlasts_ctrl_c(tmp_path):
    with Bus() as bus:
        first = Rig(bus, tmp_path)
        assert first.read()["earlier_work"] == []
        first.set(scene="open", tool="wall", click=[4.5, 4.5])
        assert first.read()["searches"][0]["path length"] == "9 m"
    with Bus() as bus:
        second = Rig(bus, tmp_path)
        (offer,) = second.read()["earlier_work"]
        assert offer.endswith(": open")
        assert second.read("continue_work")["earlier_work"] == []
        assert second.read("search_end")["searches"][0]["path length"] == "9 m"
        assert second.read("undo")["searches"][0]["path length"] == "7 m"


@needs("interactive_markers")
def test_the_button_continues_the_work_that_is_chosen_in_its_menu(tmp_path):
    for scene in ("open", "sealed"):
        with Bus() as bus:
            Rig(bus, tmp_path).set(scene=scene, radius_m=0.2)
    with Bus() as bus:
        rig, frames = Rig(bus, tmp_path), bus.listen(String, "astar_lab/readout")
        bus.until(lambda: frames)  # the first one brings the buttons
        choice = InteractiveMarkerFeedback(marker_name="continue_work", menu_entry_id=2)
        choice.event_type = choice.MENU_SELECT
        bus.send("astar_lab/controls/feedback", choice)
        bus.until(lambda: len(rig.read()["earlier_work"]) == 1)
        assert rig.read("search_end")["searches"][0]["path length"] == "7 m"


def test_a_refused_control_says_why(rig):
    assert "off the map" in rig.bus.set("astar_lab", goal="99 0").reason
