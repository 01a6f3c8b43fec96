"""The browser lab against the real server: all in Chromium, and the main things in Firefox too."""

import math
import threading
from pathlib import Path

import lab_page
import numpy as np
import pytest
from browsers import until
from lab_page import Page, only_chromium

from astar_grid_planner import Planner, load_map
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.maps.catalog import SHIPPED_MAPS
from astar_grid_planner.spaces.own import load_space
from astar_grid_planner.viz.style import rgb

browser, ui = lab_page.browser, lab_page.ui


@pytest.mark.parametrize(("method", "pops"), [("astar", 30), ("dijkstra", 95)])
def test_stepping_out_of_the_u(ui, method, pops):
    ui.choose("method", method)
    assert ui.read("#panes", "expanded", "frontier", "path length") == ["0", "1", "not yet"]
    ui.press("[data-action=search_step]", pops - 1)
    assert ui.read("#panes", "path length") == ["not yet"]
    ui.press("[data-action=search_step]", 2)
    assert ui.read("#panes", "expanded", "path length") == [str(pops), "17 m"]
    ui.type("ArrowLeft")  # Step had the focus, and is now disabled
    assert ui.lab.step == pops - 1


def test_inspecting_the_start_and_an_undiscovered_cell(ui):
    ui.drag((3, 4))
    assert ui.read("#picked", "cell", "g", "h", "f") == ["(3, 4)", "0", "7", "7"]
    ui.drag((8, 8))
    assert ui.read("#picked", "g") == ["none"]


def test_drawing_from_wall_to_wall_erasing_undoing_and_coming_back(ui):
    ui.press("[data-tool=wall]")
    ui.drag((2, 6), (2, 4), (2, 2))
    assert ui.read("#panes", "expanded", "path length") == ["6", "no path"]
    ui.choose("scene", "open")
    ui.press("[data-case=away]")
    assert ui.drawn == {(2, 3), (2, 4), (2, 5)}
    ui.press("[data-tool=erase]")
    ui.drag((2, 7), (2, 4))
    assert ui.drawn == {(2, 3)}
    ui.type("Control+z")
    ui.press("[data-action=restore_map]")
    assert ui.drawn == set()
    ui.press("[data-action=undo]", 2)
    ui.press("[data-action=redo]")
    assert ui.drawn == {(2, 3), (2, 4), (2, 5)}


def test_a_quick_stroke_past_the_edge_and_back(ui):
    ui.press("[data-tool=wall]")
    ui.drag((8, 5), (8, 9.5), (12.5, 9.5), (12.5, 1), (10, 1))
    assert ui.drawn == {(8, 5), (8, 6), (8, 7), (8, 8), (11, 1), (10, 1)}


def test_saving_waits_for_the_last_stroke_and_the_zip_file_opens(ui, monkeypatch):
    ui.choose("scene", "costly_shortcut")
    ui.press("[data-tool=wall]")
    may_answer, answer = threading.Event(), ui.lab._answer
    monkeypatch.setattr(ui.lab, "_answer", lambda *given: may_answer.wait() and answer(*given))
    for x in (0, 11):
        ui.tab.drag(*ui.pixels((x, 0), (x, 2), (x, 8)))
    ui.click("#save")
    until(lambda: ui.one("#busy", "getComputedStyle(each).visibility") == "visible")
    may_answer.set()
    path = ui.downloads / "costly_shortcut_edited.zip"
    until(lambda: ui.tab.run("true") and path.exists() and path.stat().st_size)
    saved = load_map(path)
    assert saved.data[:, [0, 11]].all()
    assert Planner(saved).plan(saved.start, saved.goal).length == 15


def test_after_a_restart_an_open_tab_shows_the_new_map(ui, serve):
    ui.tab.run("document.body.dataset.old = 1")
    ui.server.shutdown()
    ui.server.thread.join()  # it frees the port as it ends
    serve(LabSession("two_doors"), ui.server.port)
    until(lambda: ui.has_reloaded)
    ui.settle()
    assert ui.one("#map-name") == "two_doors"


def test_after_a_restart_the_page_offers_the_work_and_it_comes_back_with_its_history(ui, serve):
    assert ui.one("#earlier", "each.hidden")
    ui.choose("scene", "two_doors")
    ui.press("[data-tool=wall]")
    ui.drag((0, 0), (0, 2))
    ui.tab.run("document.body.dataset.old = 1")
    ui.server.shutdown()
    ui.server.thread.join()
    ui.lab = LabSession("u_wall")
    serve(ui.lab, ui.server.port)
    until(lambda: ui.has_reloaded)
    ui.settle()
    assert ui.one("#earlier option", "each.text").endswith(": two_doors") and not ui.drawn
    ui.press("#continue")
    assert (ui.one("#map-name"), ui.drawn) == ("two_doors", {(0, 0), (0, 1), (0, 2)})
    assert "Your earlier work is open" in ui.one("#earlier")
    ui.press("#close-offer")
    assert ui.one("#earlier", "each.hidden")
    ui.press("[data-action=undo]")
    assert not ui.drawn


@only_chromium
def test_the_page_says_when_work_cannot_be_kept(ui, work_folder):
    work_folder.parent.mkdir(parents=True)
    work_folder.write_text("a file is in the way")
    ui.choose("preset", "octile")
    assert "Use Save map" in ui.one("#not-kept")


@pytest.mark.parametrize(
    "control", ["[data-action=undo]", "[data-action=search_back]", "[data-value=radius_m]"]
)
def test_one_enter_too_many_edits_nothing(ui, control):
    ui.drag((8, 8))
    ui.press("[data-tool=wall]")
    ui.drag((0, 0))
    ui.drag((1, 0))
    ui.type("Control+z", "Home", "ArrowRight")
    ui.one(control, "each.focus()")
    ui.type("Enter", "Enter", "Enter", "Control+y", "Control+y")
    assert ui.drawn == {(0, 0), (1, 0)}


def test_scene_leads_from_a_question_back_to_the_maps_own_model(ui):
    ui.choose("preset", "octile")
    ui.press("[data-case=away]")
    assert (ui.one("#model"), ui.one("[data-value=scene]", "each.value")) == ("teaching", "")
    ui.choose("scene", "u_wall")
    assert ui.one("#model") == "octile"


def test_after_a_list_is_used_the_keys_still_drive_the_lab(ui):
    ui.choose("scene", "two_doors")
    ui.type("ArrowRight", "ArrowRight", "ArrowLeft")
    ui.choose("preset", "octile")
    ui.type("s", "End", "t")
    assert (ui.lab.scene, ui.lab.question.settings.preset) == ("two_doors", "octile")
    assert (ui.lab.picked, ui.lab.step, ui.lab.robot.ticks) == ((1, 3), ui.lab.last_step, 1)
    ui.type("4", "s", "Enter")
    assert ui.read("#panes", "path length") == ["2 m"]


def test_a_refused_weight_leaves_its_box_and_the_error_covers_nothing(ui):
    ui.click("[data-value=weight]")
    ui.type("Control+a", "5", "0", "0", "Tab")
    assert "from 0 to 100" in ui.one("#error")
    assert ui.one("[data-value=weight]", "each.value") == "1"
    ui.tab.run("document.querySelector('[data-value=weight]').focus()")
    ui.type("Control+a", "5", "0", "0", "Enter")
    assert ui.one("[data-value=weight]", "each.value") == "1"
    error = ui.box("#error")
    for box in ui.all(
        "button, select, input, #panes canvas", "each.getBoundingClientRect().toJSON()"
    ):
        is_beside = box["left"] >= error["right"] or box["right"] <= error["left"]
        assert is_beside or box["top"] >= error["bottom"] or box["bottom"] <= error["top"]


@only_chromium
def test_direct_makes_contact_and_disables_what_needs_a_search(ui):
    ui.press("[data-case=no_planner]")
    assert ui.all("[data-value=heuristic], #search-run, #motion-run", "each.disabled") == [
        True,
        True,
        False,
    ]
    ui.press("#motion-run")
    until(lambda: ui.read("#motion", "state") == ["contact"])
    assert ui.read("#motion", "motion time", "travelled") == ["1.5 s, tick 15", "1.5 m"]
    assert len(ui.one("#plot-line", "each.getAttribute('points')").split()) == 16


@only_chromium
def test_run_says_why_a_sealed_robot_stays_and_the_plot_gives_its_figures(ui):
    ui.press("[data-case=no_route]")
    ui.press("#motion-run")
    assert "no path" in ui.one("#robot-note")
    ui.press("[data-case=away]")
    ui.press("[data-action=motion_tick]", 10)
    assert ui.read("#plot-marks", "0 s", "1 s") == ["7 m", "7.07 m"]


@only_chromium
def test_dragging_pans_and_the_wheel_zooms(ui):
    ui.drag((5, 4), (6, 4), (7, 4))
    ui.drag((7, 4))
    assert ui.lab.picked == (5, 4)
    ui.tab.page.mouse.wheel(0, -100)
    ui.drag((2, 4))
    assert ui.lab.picked == (1, 4)


@only_chromium
def test_keys_cross_and_pan_a_large_map(ui):
    def camera():
        return [ui.camera()[axis] for axis in "xy"]

    ui.choose("scene", "building")
    ui.type(*["Shift+D"] * 12)
    assert ui.lab.picked[0] == ui.lab.question.grid.width - 1
    ui.type(*["+"] * 8)
    before = camera()
    ui.type("Shift+ArrowUp")
    assert camera()[1] > before[1]
    ui.type("a")
    assert math.dist(camera(), ui.lab.question.grid.centre(ui.lab.picked)) < 0.01


@only_chromium
def test_side_by_side_has_both_queues_and_the_nine_runs_outlast_a_reload(ui):
    ui.press("[data-case=estimate]")
    ui.press("[data-action=search_step]")
    assert [text.split(":")[0] for text in ui.all("#queues .reason")] == ["A*", "Dijkstra"]
    assert ui.all("#queues tr:nth-child(2) [data-key=f]") == ["7", "1"]
    ui.press("[data-action=search_end]")
    assert ui.all("[data-key=expanded]") == ["30", "95"]
    assert len(ui.all("#waypoints li")) == 18
    ui.click("#compute")
    until(lambda: ui.all("#reference td"))
    ui.tab.reload()
    ui.settle()
    assert ui.read("#reference tr:nth-child(6)", "scene", "pops") == ["U-shaped wall", "95"]


@only_chromium
def test_a_refusal_names_only_what_the_page_has(ui):
    ui.choose("scene", "costly_shortcut")
    ui.choose("method", "jps")
    assert ui.one("#error").endswith("First set Cost weight to 0.")
    assert ui.one("[data-value=method]", "each.value") == "astar"


def test_mud_stays_brown_under_a_wave(ui):
    def redness(cell):
        ((x, y),), box = ui.pixels(cell), ui.box("#panes canvas")
        area = f"{x - box['x']}, {y - box['y']}, 1, 1"
        red, _, blue, _ = ui.one(
            "#panes canvas", f"[...each.getContext('2d').getImageData({area}).data]"
        )
        return red - blue

    ui.choose("scene", "costly_shortcut")
    ui.choose("preset", "navfn")
    ui.press("[data-action=search_end]")
    assert redness((3, 4)) > 25 > 0 > redness((2, 3))


@only_chromium
def test_the_route_adds_no_ink_to_a_cell_with_numbers(ui):
    def dark_pixels():
        ((x, y),), box = ui.pixels((6, 1)), ui.box("#panes canvas")
        area = f"{x - box['x'] - 15}, {y - box['y'] - 15}, 30, 40"
        values = ui.one("#panes canvas", f"[...each.getContext('2d').getImageData({area}).data]")
        return np.count_nonzero(np.reshape(values, (-1, 4))[:, 1] < 110)

    ui.press("[data-value=show_numbers]")
    ui.press("[data-action=search_end]")
    with_route = dark_pixels()
    ui.press("[data-action=search_back]")
    assert 50 < with_route < 1.15 * dark_pixels()


@only_chromium
def test_on_a_phone_the_tools_are_beside_the_map_two_fingers_pan_and_names_stay_text(ui):
    ui.lab.question.grid.name = name = "<img src=x onerror=alert(1)>"
    ui.tab.page.set_viewport_size({"width": 390, "height": 740})
    ui.tab.reload()
    ui.settle()
    assert ui.one("#map-name") == name
    assert ui.one("html", "each.scrollWidth") <= 390
    assert ui.box("#tools")["bottom"] < 740
    ui.press("[data-tool=wall]")
    screen = ui.tab.page.context.new_cdp_session(ui.tab.page)
    for kind, x in (("touchStart", 3), ("touchMove", 4), ("touchMove", 5), ("touchEnd", None)):
        fingers = [] if x is None else [{"x": x, "y": y} for x, y in ui.pixels((x, 2), (x, 6))]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    ui.press("[data-tool=inspect]")
    ui.drag((7, 4))
    assert (ui.lab.picked, ui.drawn) == ((5, 4), set())


@only_chromium
def test_a_student_opens_their_own_maps_and_keeps_each(ui, tmp_path):
    (tmp_path / "<b>maze.txt").write_text("S.#.\n..#G\n....\n")
    ui.open_files(tmp_path / "<b>maze.txt")
    ui.press("[data-action=search_end]")
    assert ui.read("#panes", "path length") == ["6 m"]
    image = SHIPPED_MAPS["building"].with_suffix(".pgm")
    ui.open_files(image)
    assert "Cell size" in ui.one("#open-error")
    ui.tab.page.fill("[name=resolution]", "0.1")
    ui.press("#opening .main")
    assert ui.lab.question.grid.resolution == pytest.approx(0.1)
    ui.open_files([SHIPPED_MAPS["building"], image])
    assert ui.one("#model") == "robot"
    names = ["<b>maze", "building (2)", "building (3)"]
    assert ui.all("[data-value=scene] option")[-3:] == names
    ui.choose("scene", "<b>maze")
    assert ui.lab.question.grid.width == 4


@only_chromium
def test_any_two_searches_the_cost_weight_the_radius_and_why(ui):
    ui.choose("method", "theta")
    ui.choose("other_method", "bfs")
    ui.press("[data-action=search_end]")
    assert ui.all("#panes h2") == ["Theta*", "Breadth-first"]
    assert ui.all('[data-key="path length"]') == ["12.31 m", "17 m"]
    assert "fewest steps" in ui.all(".guarantee")[1]
    ui.press("[data-value=side_by_side]")
    ui.choose("method", "astar")
    ui.choose("scene", "costly_shortcut")
    ui.drag((5, 4))
    ui.press("[data-action=explain_picked]")
    assert "costs 20.14 m" in ui.one("#why")
    ui.enter("cost_weight", "0")
    assert (ui.read("#panes", "path length"), ui.one("#why")) == (["9 m"], "")
    ui.choose("scene", "two_doors")
    ui.enter("radius_m", "0.6")
    ui.press("#explain")
    assert "The widest gap is too narrow" in ui.one("#why")
    assert ui.all("#why-legend li") == ["the cause", "nearest reachable place"]


def test_an_idle_page_shows_a_students_search_again_when_its_file_is_saved(
    browser, serve, tmp_path
):
    (kind, running, downloads), file = browser, tmp_path / "mine.py"
    file.write_text("def search(start, goal, neighbours, heuristic):\n    return 1 / 0\n")
    server = serve(lab := LabSession("open", search_file=str(file)))
    ui = Page(kind(running, f"http://127.0.0.1:{server.port}/", downloads), lab, server, downloads)
    assert "ZeroDivisionError" in ui.one("#failure")
    file.write_text("from astar_grid_planner import astar_search as search\n")
    until(lambda: ui.all('[data-key="path length"]') == ["7 m", "7 m"])
    assert ui.one("#failure") == ""
    ui.tab.close()


@only_chromium
def test_nothing_covers_the_plot_below_the_map(ui):
    ui.one("#plot", "each.scrollIntoView({block: 'center'})")
    box = ui.box("#plot")
    assert ui.tab.run(f"document.elementFromPoint({box['x'] + 200}, {box['y'] + 50}).id") == "plot"


def test_a_footprint_is_typed_key_by_key(ui):
    ui.choose("scene", "parking")
    ui.click("[data-value=footprint]")
    ui.type("Control+a", *"[[.3,.1],[.3,-.1],[-.2,0]]", "Enter")
    assert ui.lab.question.settings.footprint == "[[0.3, 0.1], [0.3, -0.1], [-0.2, 0.0]]"
    assert ui.lab.tool == "inspect"


def test_the_car_is_parked_with_a_drag(ui):
    ui.choose("scene", "parking")
    assert ui.one("#panes h2") == "Hybrid-A*" and "h round the walls" in ui.one("#legend")
    ui.press("[data-tool=goal]")
    box = ui.box("#panes canvas")
    size = min((box["width"] - 22) / 6, (box["height"] - 22) / 4)
    x, y = box["x"] + box["width"] / 2 + 10 + 0.8 * size, box["y"] + box["height"] / 2 - 10
    ui.tab.drag((x, y + 0.9 * size), (x, y + 1.6 * size))  # nose first, this time
    ui.settle()
    assert ui.lab.question.goal == pytest.approx((3.8, 1.1, -math.pi / 2), abs=0.03)
    ui.press("#motion-run")
    until(lambda: ui.read("#motion", "state", "heading") == ["arrived", "-90 deg"])


@only_chromium
def test_a_users_space_is_drawn_at_its_poses_and_takes_a_heading(ui):
    def is_yellow(x, y):
        ((left, top),), box = ui.pixels((x, y)), ui.box("#panes canvas")
        area = f"{left - box['x']}, {top - box['y']}, 1, 1"
        values = ui.one("#panes canvas", f"[...each.getContext('2d').getImageData({area}).data]")
        return tuple(values[:3]) == rgb("frontier")

    load_space(Path(__file__).with_name("turning_space.py"))
    ui.tab.reload()
    ui.settle()
    ui.choose("preset", "turning")
    assert ui.all("[data-value=heuristic], [data-value=radius_m]", "each.offsetWidth > 0") == [
        False,
        True,
    ]
    ui.press("[data-action=search_step]", 2)
    north, south, east, bottom_row = (4, 4.3), (4, 3.7), (4.3, 4), (1, 0)
    assert [is_yellow(*each) for each in (north, south, east, bottom_row)] == [1, 1, 0, 0]
    ui.press("[data-tool=goal]")
    ui.drag((8, 2), (8, 3))
    assert ui.lab.question.goal == pytest.approx((8.5, 2.5, math.pi / 2), abs=0.03)
