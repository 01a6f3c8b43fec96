"""The static site in Chromium and Firefox, from a plain file server. No other address is found."""

import json
import shutil
import zipfile

import pytest
from browsers import until
from lab_page import browser, only_chromium  # noqa: F401
from lesson_walk import go_through_lesson
from PIL import Image
from static_site import ROOT, SitePage, build_site, file_server
from students import assignment, search, write

from astar_grid_planner import Planner, load_map
from astar_grid_planner.cli.main import main
from astar_grid_planner.experiments.runs import reference_runs
from astar_grid_planner.lab.titles import titled

HEAD = "def search(start, goal, neighbours, heuristic):\n    "
SEED = 918273
FOLDER = "my%20course/week%203"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Its packages are in a folder that does not exist. The second site has an assignment."""
    top = tmp_path_factory.mktemp("www")
    build_site(top / "my course" / "week 3", "--packages", "lost")
    own = {"title": "Sheet 1", "seed": SEED, "file": "hw.py", "maps": "secret.txt"}
    text = assignment(own, neighbours=8, grid="numpy", cells="x_y", returns=["path", "expanded"])
    write({top / "own" / "a.yaml": text, top / "own" / "secret.txt": "S.#.G"})
    build_site(top / "sheet", "--packages", "lost", "--assignment", top / "own" / "a.yaml")
    with file_server(top) as (address, asked):
        yield top, address, asked


@pytest.fixture
def visit(browser, served):  # noqa: F811
    (kind, running, downloads), tabs = browser, []

    def open_page(folder=FOLDER):
        tabs.append(kind(running, f"{served[1]}{folder}/", downloads))
        return SitePage(tabs[-1], downloads)

    yield open_page
    for tab in tabs:
        tab.close()


def test_the_site_is_small_and_holds_no_secret(served):
    files = [file for file in (served[0] / "sheet").rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 25_000_000
    with zipfile.ZipFile(served[0] / "sheet" / "python" / "lab.zip") as archive:
        handout = {n: archive.read(n) for n in archive.namelist() if n.startswith("handout/")}
    assert sorted(handout) == ["handout/a-students.yaml", "handout/hw.py"]
    assert not any(b"%d" % SEED in text or b"secret" in text for text in handout.values())


def test_a_student_learns_draws_shares_and_writes(visit):
    page = visit()
    page.wait_for("#lesson canvas")
    page.wait("document.querySelector('#strip').hidden")
    go_through_lesson(page.tab)
    page.open_lab()
    _compute_the_reference_runs(page)
    _draw_a_wall_and_open_its_link(page)
    _write_fail_mend_and_pass(page)


def _compute_the_reference_runs(page):
    page.click("#compute")
    page.wait_for("#reference td")
    rows = [titled(run.row()) for run in reference_runs()]
    for key in ("pops", "planned_m", "outcome", "motion_s"):
        shown = page.all(f"#reference [data-key={key}]")
        assert shown == ["none" if r[key] is None else f"{r[key]}".removesuffix(".0") for r in rows]


def _draw_a_wall_and_open_its_link(page):
    page.press("[data-tool=wall]")
    page.drag((1, 5), (0, 5))
    page.drag((1, 3), (0, 3))
    assert page.read("#panes", "path length") == ["no path"]
    page.press("#explain")
    assert "wall" in page.one("#why")
    page.press("[data-action=undo]")
    figures = page.read("#panes", "expanded", "path length")
    link = page.link()
    page.press("[data-action=restore_map]")
    assert page.read("#panes", "expanded", "path length") != figures
    page.tab.run(f"history.replaceState(null, '', {json.dumps(link)})")
    page.tab.reload()  # as if it were opened from a slide
    page.wait_for("#copy-link")
    until(lambda: page.read("#panes", "expanded", "path length") == figures)


def _write_fail_mend_and_pass(page):
    page.open_editor()
    page.tab.choose("#exercise", "A* on a grid")
    assert "TODO" in page.code
    assert page.try_code("#check-code", search(name="astar", f="h")) == "Not yet: 7.5 of 10 points."
    assert "greedy" in page.one("#verdict")
    until(lambda: page.all("#verdict img", "each.naturalWidth > 0") == [True, True])
    mended = search(
        name="astar", h="abs(a - goal[0]) + abs(b - goal[1])", first="print('<b>from', start)"
    )
    assert page.try_code("#check-code", mended) == "Passed: 10 of 10 points."
    assert "so the counts differ" in page.try_code("#run-code")
    assert page.one("#prints pre").strip() == "<b>from (4, 3)"
    page.click("#code-drive")
    page.wait("/arrived/.test(document.querySelector('aside').innerText)")


def test_code_that_misbehaves_is_stopped_and_work_is_kept(visit):
    page = visit()
    page.open_editor()
    page.tab.choose("#exercise", "A* on any graph")
    page.press("[data-tool=wall]")
    page.drag((8, 8))
    for body, words in (
        ("while True: pass", "never ends. See line 2"),
        ("import queue; queue.Queue().get()", "waits for ever"),
        ("return search(start, goal, neighbours, heuristic)", "RecursionError"),
        ("input()", "nobody can type"),
    ):
        assert words in page.try_code("#run-code", HEAD + body)
    page.try_code("#run-code", HEAD + "x = (")
    assert len(page.all(".blamed")) == 1
    page.try_code("#run-code", HEAD + "return [(x, 4) for x in range(3, 11)]")
    assert "its first bad step" in page.one("#legend")
    page.write(stubborn := HEAD + "sum(range(10**15))")
    page.click("#run-code")
    page.wait("!document.querySelector('#stop-code').hidden")
    page.press("#stop-code")
    assert page.one("#code-status") == "You have stopped your code."
    page.wait("document.querySelectorAll('#panes figure').length === 1")
    assert not page.one("[data-action=undo]", "each.disabled")  # the wall is back

    page.tab.reload()
    page.open_editor()
    assert page.code == stubborn
    page.press("#reset-code")
    page.tab.reload()
    page.wait_for(".CodeMirror")
    assert "TODO" in page.code
    page.press("#earlier-code")
    page.press("#continue")
    assert not page.one("[data-action=undo]", "each.disabled")
    page.click("#download-code")
    assert page.downloaded("my_astar.py").read_text() == stubborn


@only_chromium
def test_what_a_browser_cannot_do_is_refused_with_the_way_out(visit, tmp_path):
    page = visit()
    page.open_lab()
    write({tmp_path / "maze.txt": "S.#\n..G", tmp_path / "large.txt": ("." * 2000 + "\n") * 2000})
    page.open_files([tmp_path / "large.txt"])
    assert "too large for a browser" in page.one("#open-error") and "install" in page.one(
        "#open-error"
    )
    page.type("Escape")
    Image.new("L", (8, 8), 255).save(tmp_path / "floor.png")
    page.open_files([tmp_path / "floor.png"], "1")
    assert "could not be fetched from" in page.one("#open-error")
    page.type("Escape")
    page.open_files([tmp_path / "maze.txt"])
    page.press("[data-action=search_end]")
    assert page.read("#panes", "path length") == ["3 m"]
    page.press("#save")
    assert load_map(page.downloaded("maze_edited.zip")).data.tolist() == [[0, 0, 0], [0, 0, 100]]


@only_chromium
def test_a_lecturers_assignment_comes_with_the_site_or_from_its_handout(visit, served, tmp_path):
    page = visit("sheet")
    page.open_editor()
    assert (
        page.one("#exercise option") == "Sheet 1" and "def a_star(grid, start, goal)" in page.code
    )
    code = search(
        moves="EIGHT", is_wall="grid[a, b]", first="grid = grid.T", found="path, len(done)"
    )
    assert page.try_code("#check-code", code) == "Passed: 20 of 20 points."
    assert "8 moves" in page.try_code("#run-code")
    page.type("End")  # the button moves while the search runs
    grid = load_map("u_wall")
    length_m = Planner(grid, "octile").plan(grid.start, grid.goal).length
    assert page.all('#panes [data-key="path length"]') == [f"{length_m:.2f} m"] * 2
    example = ROOT / "examples" / "assignments" / "planner_class"
    main(
        [
            "exercise",
            str(tmp_path / "out" / "planner.py"),
            "--assignment",
            str(example / "assignment.yaml"),
        ]
    )
    page.tab.page.set_input_files(
        "#code-file", shutil.make_archive(tmp_path / "h", "zip", tmp_path, "out")
    )
    until(lambda: "class AStar" in page.code)
    page.settle()
    assert (
        page.try_code("#check-code", (example / "solution.py").read_text())
        == "Passed: 10 of 10 points."
    )


@only_chromium
def test_a_package_is_loaded_on_demand_from_the_lecturers_folder(visit, served):
    """PyPI has no SciPy for a browser, so numpy's wheel takes that way here."""
    top, _, asked = served
    shutil.copytree(top / "sheet", site := top / "on-demand")
    (site / "lost").mkdir()
    wheel = shutil.move(next(site.glob("python/numpy*")), site / "lost")
    settings = json.loads((site / "site.json").read_text())
    settings["sizes"] = {
        name: size for name, size in settings["sizes"].items() if "numpy" not in name
    }
    settings |= {"own_packages": [], "on_demand": {"numpy": "numpy"}}
    (site / "site.json").write_text(json.dumps(settings))
    page = visit("on-demand")
    page.open_lab()
    page.press("[data-action=search_end]")
    assert page.read("#panes", "expanded") == ["30"]
    assert f"/on-demand/lost/{wheel.rpartition('/')[2]}" in asked
