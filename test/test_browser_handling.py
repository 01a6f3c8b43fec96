"""The full lab under a new user's hands: keys, drags, refusals, small screens and its words."""

import math

import lab_page
import numpy as np
import pytest
from browsers import until
from lab_page import only_chromium
from PIL import Image

from astar_grid_planner import GridMap, InputError
from astar_grid_planner.homework.student.search_file import register_file

browser, ui = lab_page.browser, lab_page.ui


def refresh(ui):
    ui.tab.run("window.dispatchEvent(new Event('focus'))")
    until(lambda: ui.one("#map-name") == ui.lab.question.grid.name)


@pytest.mark.parametrize(
    "clicked", ["[data-case=away]", "[data-action=search_reset]", "[data-value=show_numbers]"]
)
def test_after_a_click_space_runs_the_search(ui, clicked):
    ui.type("ArrowRight")
    ui.press(clicked)
    numbers = ui.lab.show_numbers
    ui.type("ArrowRight", "ArrowRight", "Space")
    assert ui.lab.search_running and ui.lab.step >= 2 and ui.lab.show_numbers == numbers


def test_space_still_presses_a_button_that_tab_led_to(ui):
    ui.type("ArrowRight")
    ui.press("[data-action=search_step]")
    ui.type("Shift+Tab", "Space")
    assert (ui.lab.step, ui.lab.search_running) == (1, False)


@only_chromium
@pytest.mark.parametrize(
    "own", ["<textarea></textarea>", "<p contenteditable></p>", "<p data-own-keys tabindex=0></p>"]
)
def test_the_keys_leave_an_editor_and_a_hidden_lab_alone(ui, own):
    ui.one("aside", f"each.insertAdjacentHTML('afterbegin', '{own}') ?? each.firstChild.focus()")
    ui.type("ArrowRight", "2")
    ui.one("#lab", "(each.hidden = true) && document.activeElement.blur()")
    ui.type("ArrowRight", "2")
    assert (ui.lab.step, ui.lab.tool) == (0, "inspect")


@only_chromium
def test_a_new_search_is_offered_and_no_old_error_covers_its_failure(ui, tmp_path):
    ui.enter("weight", "500")
    assert ui.one("#error")
    (file := tmp_path / "late.py").write_text("def search(a, b, c, d):\n    return 1 / 0\n")
    ui.lab.show_own_search(name := register_file(file))
    until(lambda: "ZeroDivisionError" in ui.one("#failure"))
    assert (ui.one("#error"), ui.one("[data-value=method]", "each.value")) == ("", name)


def test_a_refused_footprint_stays_in_its_box_until_the_map_changes(ui):
    def box():
        return ui.one("[data-value=footprint]", "[each.value, each.getAttribute('aria-invalid')]")

    ui.choose("scene", "parking")
    ui.enter("footprint", "[[1,1],[2")
    assert "must be corners" in ui.one("#error")
    ui.type("ArrowRight")
    assert box() == ["[[1,1],[2", "true"]
    ui.choose("scene", "tight_corner")
    assert box() == [ui.lab.question.settings.footprint, "false"]


@only_chromium
def test_a_double_click_opens_a_map_once_draws_nothing_and_its_notes_are_in_view(ui, tmp_path):
    (tmp_path / "mine.csv").write_text("0,1,0\n0,0,0\n0,0,0")
    ui.press("[data-tool=wall]")
    ui.fill_dialog(tmp_path / "mine.csv")
    ui.tab.page.dblclick("#opening .main", delay=60)
    ui.settle()
    assert (list(ui.lab.editors), ui.drawn) == (["u_wall", "mine"], set())
    assert "1 is read as a wall" in ui.one("#notes")
    assert 0 < ui.box("#notes")["bottom"] < ui.box("#panes")["top"]


@only_chromium
def test_a_narrow_map_opens_with_a_smaller_radius(ui, tmp_path):
    pixels = np.zeros((40, 60), dtype=np.uint8)
    pixels[18:23, 2:58] = 254
    Image.fromarray(pixels).save(tmp_path / "narrow.png")
    ui.open_files(tmp_path / "narrow.png", "0.05")
    assert "under Radius" in ui.one("#open-error")
    ui.tab.page.fill("[name=radius_m]", "0.05")
    ui.press("#opening .main")
    assert ui.lab.panes[0].result.found and ui.lab.question.settings.radius_m == 0.05


@only_chromium
def test_a_long_refusal_fits_a_phone_and_the_lab_goes_on(ui, monkeypatch):
    def refuse(*_):
        raise InputError(f"shapely cannot be loaded from {'folder/' * 3}{'x' * 80}")

    ui.tab.page.set_viewport_size({"width": 390, "height": 844})
    with monkeypatch.context() as patch:
        patch.setattr(ui.lab, "_answer", refuse)
        ui.choose("scene", "parking")
    assert ui.box("#error")["top"] > -1 and ui.one("#error", "each.scrollWidth") < 390
    assert ui.one("[data-value=scene]", "each.value") == "u_wall"
    ui.type("ArrowRight")
    assert (ui.lab.step, ui.one("#error")) == (1, "")


def test_the_start_and_the_goal_are_dragged_and_each_drag_is_one_step_to_undo(ui):
    ui.drag((3, 4), (2, 4), (0, 5))
    ui.press("[data-tool=goal]")
    ui.drag((8, 8), (8, 7), (7, 7))
    assert (ui.lab.question.start, ui.lab.question.goal) == ((0.5, 5.5), (7.5, 7.5))
    assert len(ui.lab.editor.history) == 3


@only_chromium
def test_the_zoom_follows_how_far_the_wheel_turns(ui):
    ui.drag((8, 8))
    for _ in range(20):
        ui.tab.page.mouse.wheel(0, -2)
    ui.tab.page.mouse.wheel(50, 0)
    until(lambda: ui.camera()["zoom"] == pytest.approx(1.25**0.4))


@only_chromium
@pytest.mark.parametrize("yaw_rad", [0, 0.5, math.pi / 2, 2.4])
def test_a_wall_by_keys_has_no_gap_and_runs_as_on_the_screen(ui, yaw_rad):
    grid = GridMap(np.zeros((300, 300)), 0.05, (0, 0, yaw_rad), name="turned")
    grid.start, grid.goal = grid.centre((150, 150)), grid.centre((150, 152))
    ui.lab.add_map(grid)
    refresh(ui)
    ui.type("2", "Shift+D", "Enter")
    first = grid.centre(ui.lab.picked)
    ui.type(*["d", "Enter"] * 6)
    last = grid.centre(ui.lab.picked)
    assert last[0] - first[0] > 1 and abs(last[1] - first[1]) < 0.08
    assert {grid.cell_at(place) for place in np.linspace(first, last, 200).tolist()} <= ui.drawn


def test_two_weights_are_compared_and_the_inspector_names_them(ui):
    ui.choose("scene", "two_doors")
    ui.choose("other_method", "astar")
    ui.enter("other_weight", "3")
    ui.press("[data-action=search_end]")
    ui.drag((1, 4))
    names = ["A*, weight 1", "A*, weight 3"]
    assert ui.all("#panes h2") == ui.all("#picked [data-key=search]") == names
    assert ui.all('[data-key="path length"]') == ["13 m", "15 m"]


@only_chromium
@pytest.mark.parametrize(("preset", "is_cut"), [("teaching", False), ("octile", True)])
def test_side_by_side_no_number_is_too_small_to_read(ui, preset, is_cut):
    ui.press("[data-case=estimate]")
    ui.choose("preset", preset)
    ui.tab.run(
        "(() => { const pen = CanvasRenderingContext2D.prototype, write = pen.fillText;"
        "window.sizes = []; pen.fillText = function (...given) {"
        "sizes.push(Number(this.font.match(/([\\d.]+)px/)[1])); write.apply(this, given); } })()"
    )
    ui.type("n", "End")
    sizes = ui.tab.run("sizes")
    assert len(sizes) > 200 and min(sizes) >= 10
    assert ("Zoom in" in ui.one(".key")) == is_cut
    ui.type("+", "+")
    assert "g + h" in ui.one(".key")


@only_chromium
@pytest.mark.parametrize("width", [390, 1366])
@pytest.mark.parametrize("is_pair", [False, True])
def test_the_map_stays_where_it_is_while_the_counters_grow(ui, width, is_pair):
    ui.tab.page.set_viewport_size({"width": width, "height": 844})
    ui.choose("scene", "building")
    if is_pair:
        ui.press("[data-value=side_by_side]")
    tops = set()
    for key in ("Home", "ArrowRight", "End", "2", "4"):
        ui.type(key)
        tops.add(tuple(ui.all("#panes canvas", "each.getBoundingClientRect().top + scrollY")))
    assert len(tops) == 1 and ui.one("html", "each.scrollWidth") <= width


@only_chromium
def test_the_lists_have_readable_names_and_words_are_explained_where_they_stand(ui):
    def meaning(selector):
        box = ui.box(selector)
        ui.tab.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        return until(lambda: ui.one("#tip", "!each.hidden && each.innerText"))

    shown = ui.all(".settings > label option:checked", "each.text")
    assert shown == ["U-shaped wall", "A*", "Simple grid", "Automatic"]
    assert "f = g + h" in ui.one("#how-to-read")
    assert "wait to be expanded" in meaning("#panes [data-term=frontier]")
    assert "estimate" in meaning("#queues [data-term=h]")
    ui.choose("method", "dijkstra")
    assert "multiplies h" in (said := meaning("[data-value=weight]")) and "no heuristic" in said
