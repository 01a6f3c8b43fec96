"""The browser lab, in real Chromium against the real server."""

import http.client
import json
import shutil
import threading
import zipfile

import pytest
from skipping import skip_unless_in_ci

from astar_grid_planner import load_map
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.planning.settings import Settings
from astar_grid_planner.web.server import listen


@pytest.fixture
def lab():
    return LabSession.open("u_wall", Settings())


@pytest.fixture
def port(lab):
    server = listen(lab)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    assert server.socket.getsockname()[0] == "127.0.0.1"
    yield server.socket.getsockname()[1]
    server.shutdown()


@pytest.fixture(scope="module")
def browser():
    program = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        program = None
    if program is None:
        skip_unless_in_ci("the browser tests need Chromium on PATH, and playwright")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


class Page:
    def __init__(self, page):
        self.page = page

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    def press(self, selector, times=1):
        for _ in range(times):
            self.page.click(selector)
        self.settle()

    def choose(self, name, value):
        self.page.select_option(f"[data-value={name}]", value)
        self.settle()

    def read(self, area, *keys):
        return [self.page.inner_text(f'{area} [data-key="{key}"]') for key in keys]

    def pixel(self, x, y):
        """Where the centre of a cell of a 12 x 9 scene is, with the whole map in view."""
        box = self.page.locator("#panes canvas").first.bounding_box()
        size = min((box["width"] - 22) / 12, (box["height"] - 22) / 9)
        return (
            box["x"] + box["width"] / 2 + 10 + (x - 5.5) * size,
            box["y"] + box["height"] / 2 - 10 - (y - 4) * size,
        )

    def click_cell(self, x, y):
        self.page.mouse.click(*self.pixel(x, y))
        self.settle()


@pytest.fixture
def ui(browser, port):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    problems, address = [], f"http://127.0.0.1:{port}/"
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda r: r.url.startswith((address, "data:")) or problems.append(r.url))
    page.goto(address)
    Page(page).settle()
    yield Page(page)
    page.close()
    assert not problems


@pytest.mark.parametrize(("method", "pops"), [("astar", 30), ("dijkstra", 95)])
def test_stepping_out_of_the_u(ui, method, pops):
    ui.choose("method", method)
    assert ui.read("#panes", "expanded", "frontier", "path length") == ["0", "1", "not yet"]
    ui.press("[data-action=search_step]", pops - 1)
    assert ui.read("#panes", "path length") == ["not yet"]
    ui.press("[data-action=search_step]", 2)
    assert ui.read("#panes", "expanded", "path length") == [str(pops), "17 m"]


def test_inspecting_the_start_and_an_undiscovered_cell(ui):
    ui.click_cell(3, 4)
    assert ui.read("#picked", "cell", "g", "h", "f") == ["(3, 4)", "0", "7", "7"]
    ui.click_cell(8, 8)
    assert ui.read("#picked", "g") == ["none"]


def test_sealing_the_u_by_clicking_and_saving_it(ui, tmp_path):
    ui.press("[data-tool=wall]")
    for y in (3, 4, 5):
        ui.click_cell(2, y)
    assert ui.read("#panes", "expanded", "path length") == ["6", "no route"]
    with ui.page.expect_download() as download:
        ui.page.click("#save")
    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    saved = load_map(tmp_path / "u_wall_edited.yaml")
    assert saved.same_as(load_map("sealed"))
    assert (saved.start, saved.goal) == ((3.5, 4.5), (10.5, 4.5))


def test_direct_makes_contact(ui):
    ui.press("[data-case=no_planner]")
    ui.press("#motion-run")
    ui.page.wait_for_selector("#motion [data-key=state]:text-is('contact')")
    assert ui.read("#motion", "motion time", "travelled") == ["1.5 s, tick 15", "1.5 m"]
    assert len(ui.page.get_attribute("#plot-line", "points").split()) == 16


def test_dragging_paints_then_pans_and_the_wheel_zooms(ui, lab):
    def drag(first, last):
        ui.page.mouse.move(*ui.pixel(*first))
        ui.page.mouse.down()
        ui.page.mouse.move(*ui.pixel(*last), steps=4)
        ui.page.mouse.up()
        ui.settle()

    ui.press("[data-tool=wall]")
    drag((8, 0), (8, 8))
    assert lab.question.grid.data[:, 8].all()
    ui.press("[data-tool=inspect]")
    drag((5, 4), (7, 4))
    ui.click_cell(7, 4)
    assert lab.picked == (5, 4)
    ui.page.mouse.wheel(0, -100)
    ui.click_cell(2, 4)
    assert lab.picked == (1, 4)


def test_the_keyboard_alone(ui):
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft", "t"):
        ui.page.keyboard.press(key)
    ui.settle()
    assert ui.read("main", "expanded", "motion time") == ["1", "0.1 s, tick 1"]
    for key in ("4", "a", "a", "Enter"):
        ui.page.keyboard.press(key)
        ui.settle()
    assert ui.read("#panes", "path length") == ["2 m"]


def test_side_by_side_the_nine_runs_and_a_refusal(ui):
    ui.press("[data-case=estimate]")
    ui.press("[data-action=search_end]")
    assert ui.page.locator("[data-key=expanded]").all_inner_texts() == ["30", "95"]
    assert ui.page.locator("#waypoints li").count() == 18
    ui.page.click("#compute")
    assert ui.read("#reference tr:nth-child(6)", "pops") == ["95"]
    ui.choose("scene", "costly_shortcut")
    ui.choose("method", "jps")
    assert "cost the same" in ui.page.inner_text("#error")
    assert ui.page.input_value("[data-value=method]") == "astar"


def test_a_phone_needs_no_sideways_scrolling_and_names_stay_text(ui, lab):
    lab.question.grid.name = name = "<img src=x onerror=alert(1)>"
    ui.page.set_viewport_size({"width": 360, "height": 740})
    ui.page.reload()
    ui.settle()
    assert ui.page.inner_text("#map-name") == name
    assert ui.page.locator("html").evaluate("page => page.scrollWidth") <= 360


JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("path", "headers", "body", "status"),
    [
        ("/api/control", JSON, '{"name": "search_step"}', 200),
        ("/api/control", JSON | {"Origin": "http://localhost:1"}, '{"name": "search_step"}', 403),
        ("/api/control", {"Content-Type": "text/plain"}, '{"name": "search_step"}', 415),
        ("/api/control", JSON, json.dumps({"name": "x" * 200_000}), 413),
        ("/api/control", JSON, "[" * 100_000, 400),
        ("/api/control", JSON | {"Transfer-Encoding": "chunked"}, "2\r\n{}\r\n0\r\n\r\n", 411),
        ("/api/control", JSON, '{"name": "scene", "value": "../maps/building.yaml"}', 400),
        ("/api/map.zip", {"Sec-Fetch-Site": "cross-site"}, None, 403),
        ("/", {"Host": "lab.example"}, None, 403),
        ("/static/..%2fserver.py", {}, None, 404),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_server_answers_only_sound_requests_of_its_own_page(
    lab, port, path, headers, body, status
):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("POST" if body else "GET", path, body, headers)
    assert connection.getresponse().status == status
    assert lab.step == (status == 200)
    connection.close()
