"""A link holds the state of the lab, replaces nothing, and is checked like any other input."""

import base64
import json
import zlib

import lab_page
import numpy as np
import pytest
from browsers import until
from hypothesis import given
from hypothesis import strategies as st
from lab_page import only_chromium

from astar_grid_planner import Algorithm, GridMap, InputError, Search, register
from astar_grid_planner.grid.costs import grid_from_costmap
from astar_grid_planner.lab.keeping.keeper import Keeper
from astar_grid_planner.lab.keeping.work_folder import WorkFolder
from astar_grid_planner.lab.link_format import pack, unpack
from astar_grid_planner.lab.link_state import KINDS
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.maps.catalog import MAP_NAMES
from astar_grid_planner.web.api import all_routes

browser, ui = lab_page.browser, lab_page.ui

# Links of format 1, which are on lecturers' slides. Never change them.
SCENE_LINK = (
    "link=1.eNolTdEKwjAQe_cz8lyG3RxCf0VEOnt01drJ9Uofxv7dAyGBJCRkR31SITi0R_c5wyCw7wXuNk3Gjn_cDYh"
    "9paDxfFEXN59VWzvMRqlJJZFUYoXb0SnFVeDG4XwYbLIS60FIr3cV9npR2mch1q5wI90KfeGux-kH8vEryQ"
)
MAP_LINK = (
    "link=1.eNpdjklOAzEQRXvNMWrFwrHK83AVhJCVtjoGpx25HRCKcnaohg2iFvVV4383WNM5Q4TP1Gdg8FHmcYLoGfS"
    "8tXodpa0QkQsGrZelUPEkObKDoITcPDPYRuqD2oIHqVFKp6USQglv2AG5M9Yqhc4Hh07bQAdLS_XnjVGeRkZr5712Y"
    "V_XUqAyItigHaL1djfIY5R12SDe4EJYmdygHUepmYiPudaX91SvmRZg5N4TUTJIdSHicTpTdy6vb9voCe47br5ADPe"
    "HaY-vKVOep9_4r49_9RvXq0qUAA"
)


class Lab:
    def __init__(self, source="u_wall", given=None, **controls):
        self.lab = LabSession(source, given)
        self.keeper = Keeper(self.lab, WorkFolder())
        self.routes = all_routes(self.lab, self.keeper, False)
        self.use(**controls)

    def use(self, **controls):
        for name, value in controls.items():
            self.keeper.use(name, value)
        return self

    def add(self, grid):
        self.lab.add_map(grid)
        return self

    def link(self):
        return self.routes["link"]({})["fragment"]

    def open(self, fragment):
        self.routes["open_link"]({"fragment": f"#{fragment}"})
        return self

    def picture(self):
        """All that the page draws and says, but for the names of the scenes."""
        view = self.routes["control"]({})
        json.dumps(view, allow_nan=False)
        unlinked = ("scene", "tool", "speed")
        values = {name: value for name, value in view["values"].items() if name not in unlinked}
        answer = [view["answer"][part] for part in ("floor", "frame")]
        return self.lab.question.settings, values, view["panes"], view["failure"], answer

    def everything(self):
        editors = {name: [*each.history, each.position] for name, each in self.lab.editors.items()}
        return self.picture(), self.lab.scene, editors


def edited_u():
    lab = Lab(tool="erase", click=[5.5, 4.5]).use(tool="wall", stroke=[[8.5, 2.5], [8.5, 5.5]])
    return lab.use(goal=[11.5, 1.5], weight=2, side_by_side=True, show_numbers=True, step=7)


def own_map():
    cells = np.zeros((6, 8), dtype=np.int8)
    cells[1:4, 3], cells[4:, 3], cells[0, 5] = 100, 40, -1
    grid = GridMap(cells, 0.1, (2.0, -1.0, 0.5), name="yard")
    grid.unseen = np.arange(48).reshape(6, 8) == 7
    grid.start, grid.goal = grid.centre((0, 2)), grid.centre((7, 2))
    grid.model = {"preset": "octile", "cell_values": "terrain"}
    return Lab().add(grid).use(method="dijkstra", step=9)


STATES = {
    **{name: lambda name=name: Lab(name, step=5) for name in MAP_NAMES},
    "edited": edited_u,
    "own map": own_map,
    "own map, edited": lambda: (lab := own_map()).use(
        tool="wall", click=lab.lab.question.grid.centre((7, 0))
    ),
    "direct": lambda: Lab(method="direct"),
    "a question": lambda: Lab(preset="octile", case="estimate", step=20),
    "two weights": lambda: Lab(side_by_side=True, other_weight=0, other_method="astar"),
    "no path": lambda: Lab(tool="wall", stroke=[[8.5, 0.5], [8.5, 8.5]]),
    "navfn": lambda: Lab(preset="navfn", use_astar=True, radius_m=0.3, step=4),
    "flags": lambda: Lab("open", {"preset": "robot", "algorithm": "theta", "smooth": False}),
    "a disc for a car": lambda: Lab("parking", footprint="", reverse=False),
    "a disc in a car's scene": lambda: Lab("parking", preset="robot", radius_m=0.1),
    "costmap": lambda: Lab("open", {"cell_values": "costmap"}, tool="wall", click=[6.5, 4.5]),
}


@pytest.mark.parametrize("name", STATES)
def test_a_link_shows_the_same_whatever_the_other_lab_was_doing(name):
    maker = STATES[name]()
    flags = {"preset": "octile", "weight": 3, "heuristic": "zero", "algorithm": "greedy"}
    for other in (Lab(), Lab("open", flags, method="jps", other_method="dfs", show_numbers=True)):
        assert other.open(maker.link()).picture() == maker.picture()
        assert Lab().open(other.link()).picture() == maker.picture()


def test_the_recorded_links_of_format_1_still_open():
    assert Lab().open(SCENE_LINK).picture() == edited_u().picture()
    assert Lab().open(MAP_LINK).picture() == own_map().picture()


def test_a_scene_with_few_edits_has_a_short_link():
    building = Lab("building", tool="wall", stroke=[[6, 1], [6, 2]], step=100)
    assert len(Lab(step=12).link()) < 60
    assert len(edited_u().link()) < 180 and len(building.link()) < 180


def test_a_link_survives_a_slide_and_never_ends_in_a_dash():
    broken = f"{SCENE_LINK[:30]}%20{SCENE_LINK[30:60]}\n{SCENE_LINK[60:]})."
    assert unpack(broken) == unpack(SCENE_LINK)
    assert all(pack({"step": step})[-1].isalnum() for step in range(2000))


def test_a_link_replaces_no_edit_and_opening_it_again_makes_no_copy():
    lab = Lab(tool="wall", click=[0.5, 0.5])
    mine = lab.everything()[2]["u_wall"]
    for link in (SCENE_LINK, MAP_LINK, Lab().link(), Lab("sealed").link()) * 3:
        lab.open(link).use(step=1)
    added = ("Link: U-shaped wall", "Link: yard", "Link: U-shaped wall (2)")
    assert lab.lab.scenes == (*MAP_NAMES, *added)
    assert lab.everything()[2]["u_wall"] == mine
    edits = lab.open(SCENE_LINK).use(tool="wall", click=[0.5, 8.5]).lab.editor.edits
    assert lab.open(SCENE_LINK).picture() == edited_u().picture()
    assert lab.lab.editors[added[0]].edits is edits


def test_a_link_is_kept_as_work_only_once_something_is_changed():
    Lab().open(SCENE_LINK).use(search_step=None, method="bfs")
    assert not Lab().keeper.offers()
    changed = Lab().open(SCENE_LINK).use(tool="wall", click=[0.5, 8.5])
    continued = Lab(continue_work=None)
    assert continued.lab.question.grid.same_as(changed.lab.question.grid)
    continued.use(restore_map=None)
    assert continued.lab.question.grid.same_as(Lab().lab.question.grid)


def test_after_a_link_the_search_follows_the_preset_again():
    assert Lab().open(Lab().link()).use(preset="navfn").picture() == Lab(preset="navfn").picture()


def test_no_link_names_a_students_search():
    register(Algorithm("mine", "Mine", Search))
    for lab in (Lab(method="mine"), Lab(other_method="mine")):
        with pytest.raises(InputError, match="never holds your own search"):
            lab.link()
    for fields in ({"settings": {"algorithm": "mine"}}, {"other": "mine"}):
        with pytest.raises(InputError, match="only the lab's own searches"):
            Lab().open(pack({"scene": "open", **fields}))


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        (GridMap(np.zeros((201, 200))), "has 40,200 cells, and a link can hold 40,000"),
        (GridMap(np.random.default_rng(0).integers(0, 60, (90, 90))), "the limit is 4,000"),
        (grid_from_costmap(np.full((5, 5), 7), 1.0), "Nav2's own cell costs"),
    ],
)
def test_a_map_that_fits_no_link_is_refused_with_the_way_to_share_it(grid, words):
    with pytest.raises(InputError, match=f"{words}.*Save map"):
        Lab().add(grid).link()


def packed(content):
    return f"link=1.{base64.urlsafe_b64encode(zlib.compress(content, 9)).decode()}"


ENDS = {"start": [0.5, 0.5], "goal": [1.5, 0.5]}
BAD_LINKS = {
    "link=2.abc": "link format 2, which needs a later version",
    "link=": "damaged",
    "link=0.abc": "damaged",
    SCENE_LINK[:40] + SCENE_LINK[40:].swapcase(): "damaged",
    packed(bytes(2_500_000)): "more data than any link",
    packed(bytes(10_000_000)): "damaged",
    packed(b"[" * 100_000): "damaged",
    packed(b"[]"): "damaged",
    pack({"scene": "../building.yaml"}): "no scene",
    pack({"scene": "open", "code": "print(1)"}): "damaged",
    pack({"scene": "open", "settings": {"control_set": "a.json"}}): "cannot hold the setting",
    pack({"scene": "open", "settings": {"preset": "turning"}}): "the lab's own presets",
    pack({"scene": "open", "settings": {"weight": -1}}): "from 0 to 100",
    pack({"scene": "open", "settings": {"goal_tolerance_m": np.inf}}): "finite",
    pack({"scene": "parking", "settings": {"footprint": "print(1)"}}): "(?i)footprint",
    pack({"scene": "costly_shortcut", "settings": {"algorithm": "jps"}}): "cost the same",
    pack({"scene": "open", "drawn": [109]}): "damaged",
    pack({"scene": "open", "goal": [99, 1]}): "off the map",
    pack({"width": 2, **ENDS}, b"\0\0\0"): "damaged",
    pack({"width": 2, **ENDS}, b"\0\x77"): "damaged",
    pack({"width": 400, **ENDS}, bytes(160_000)): "the limit is 40,000",
}


@pytest.mark.parametrize(("link", "words"), BAD_LINKS.items(), ids=range(len(BAD_LINKS)))
def test_a_bad_link_is_refused_and_changes_nothing(link, words):
    before = (lab := edited_u()).everything()
    with pytest.raises(InputError, match=words):
        lab.open(link)
    assert lab.everything() == before


def test_a_link_that_is_cut_off_anywhere_is_refused():
    for end in range(len(SCENE_LINK) - 2):
        with pytest.raises(InputError, match="damaged or cut off"):
            unpack(SCENE_LINK[:end])


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
SETTING_NAMES = st.sampled_from(["preset", "algorithm", "weight", "neighbours", "smooth"])
VALUES = SCALARS | st.lists(SCALARS, max_size=3) | st.dictionaries(SETTING_NAMES, SCALARS)


@given(st.sampled_from([SCENE_LINK, MAP_LINK]), st.sampled_from(list(KINDS)), VALUES)
def test_any_value_in_any_field_opens_or_gets_a_message(link, name, value):
    fields, cells = unpack(link)
    before = (lab := Lab()).everything()
    try:
        lab.open(pack(fields | {name: value}, cells))
    except InputError:
        assert lab.everything() == before
    else:
        assert lab.picture()


def go_to(ui, fragment):
    ui.tab.run(f"location.hash = {json.dumps(fragment)}")


def dialog_title(ui):
    return until(lambda: ui.all("#link-dialog[open] h2"))[0]


def test_a_copied_link_opens_in_the_same_tab_and_after_a_reload(ui):
    until(lambda: ui.all("#copy-link"))
    ui.press("[data-tool=wall]")
    ui.drag((8, 2), (8, 4))
    ui.press("[data-action=search_reset]")
    ui.press("[data-action=search_step]", 3)
    ui.click("#copy-link")
    assert dialog_title(ui) == "The link is copied"
    assert "this computer only" in ui.one("#link-dialog")
    address, fragment = ui.one("#link", "each.value").split("#")
    assert address == f"http://127.0.0.1:{ui.server.port}/"
    ui.type("Escape")
    ui.drag((0, 0))
    go_to(ui, fragment)
    until(lambda: ui.read("#panes", "expanded") == ["3"])
    assert ui.drawn == {(8, 2), (8, 3), (8, 4)} and len(ui.lab.editors["u_wall"].edits.drawn) == 4
    ui.press("[data-action=search_step]")
    ui.tab.reload()
    until(lambda: ui.all("#panes [data-key=expanded]") == ["3"])
    assert ui.lab.scenes == (*MAP_NAMES, "Link: U-shaped wall")


@only_chromium
def test_a_refused_clipboard_leaves_the_link_selected_and_a_cut_link_says_so(ui):
    until(lambda: ui.all("#copy-link"))
    ui.tab.run("void (navigator.clipboard.writeText = () => Promise.reject(new Error()))")
    ui.click("#copy-link")
    assert dialog_title(ui) == "Copy this link"
    selected = "each.value.slice(each.selectionStart, each.selectionEnd)"
    assert ui.one("#link:focus", selected).endswith(f"/#{Lab().link()}")
    ui.type("Escape")
    go_to(ui, SCENE_LINK[:-9])
    assert dialog_title(ui) == "This link cannot be opened"
    assert "cut off" in ui.one("#link-text") and ui.lab.scene == "u_wall"
