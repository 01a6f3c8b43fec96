"""The lesson in real browsers, against the local server."""

import threading

import pytest
from browsers import Chromium, Firefox, until
from lesson_walk import QUESTIONS, LessonPage, go_through_lesson

from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.web.server import listen

only_chromium = pytest.mark.parametrize("browser", [Chromium], indirect=True)
FIRST, SECOND, THIRD = (title for title, *_ in QUESTIONS[:3])


@pytest.fixture(scope="module", params=[Chromium, Firefox])
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with request.param.launch(downloads) as running:
        yield request.param, running, downloads


@pytest.fixture
def lab():
    return LabSession("u_wall")


@pytest.fixture
def start(lab):
    """Starts a server on a new port, and gives its address."""
    servers = []

    def start(starts_with_lesson=True):
        servers.append(server := listen(lab, 0, starts_with_lesson))
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        return f"http://127.0.0.1:{server.socket.getsockname()[1]}/"

    yield start
    for server in servers:
        server.shutdown()


@pytest.fixture
def page(browser, start):
    kind, running, downloads = browser
    tab = kind(running, start(), downloads)
    if kind is Chromium:  # Firefox plays the films
        tab.page.emulate_media(reduced_motion="reduce")
    yield LessonPage(tab)
    tab.close()


def visit(page, address):
    page.tab.page.goto(address)
    page.settle()


def reload(page):
    page.tab.reload()
    page.settle()


def go_to_step(page, number):
    page.tab.run(f"history.replaceState({{way: 'lesson', step: {number - 1}}}, '')")
    reload(page)


def hold(page, route):
    """Keeps a route waiting, as Python does while it loads. Gives what lets it go on."""
    held = []
    page.tab.page.route(f"**/api/{route}", lambda request: held.append(request))

    def release():
        until(lambda: page.tab.run("true") and held)
        held[0].continue_()
        page.tab.page.unroute(f"**/api/{route}")

    return release


def test_the_whole_lesson_fits_the_window_and_leaves_the_lab_alone(page, lab):
    def look(name):
        assert page.tab.run("document.documentElement.scrollHeight <= innerHeight"), name

    go_through_lesson(page.tab, look)
    assert (len(lab.editor.history), lab.step, list(lab.editors)) == (1, 0, ["u_wall"])


@only_chromium
def test_on_a_phone_nothing_is_too_wide_and_the_map_does_not_jump(page):
    page.tab.page.set_viewport_size({"width": 390, "height": 844})
    tops = {}

    def look(name):
        assert page.tab.run("document.documentElement.scrollWidth") == 390, name
        top = page.shown("#lesson canvas", "Math.round(each.getBoundingClientRect().y + scrollY)")[
            0
        ]
        assert tops.setdefault(name[:2], top) == top, name

    go_through_lesson(page.tab, look)


@only_chromium
def test_the_keyboard_alone_goes_through_the_lesson(page):
    def keys(*chords):
        for chord in chords:
            page.tab.key(chord)
            page.settle()

    for title, *_, words in QUESTIONS:
        assert page.text(":focus") == title
        keys("Tab", "Enter")
        assert words in page.text("#lesson [role=status]")
        if page.shown("#lesson-expand:focus"):
            keys("Space")
            assert page.text("#lesson .spoken") == page.text("#lesson .caption")
            keys("Tab", "Tab")
        assert page.text(":focus") == "Next"
        keys("Enter")
    keys("Tab", "ArrowLeft")
    assert page.text("#lesson .spoken") == "Column 5, row 4: wall"
    keys("Enter")
    assert "now 7 m" in page.answer
    keys("Tab", "Enter")
    assert (page.text(":focus"), page.answer) == ("Restore map", "")


@only_chromium
def test_going_back_keeps_the_answer_and_a_reload_keeps_the_step(page):
    for _, choice, *_ in QUESTIONS[:2]:
        page.predict(choice)
        page.press("#lesson-next")
    page.press("#lesson-back")
    assert (page.title, page.text("#lesson .chosen")) == (SECOND, "4")
    page.press("#lesson-next")
    reload(page)
    assert page.title == THIRD
    page.predict((6, 4))
    page.press("#lesson [type=range]")
    assert page.text("#lesson .caption").startswith("48 cells expanded")


@only_chromium
def test_the_choice_of_the_lab_is_remembered_on_another_port(browser, page, start):
    page.tab.page.close()
    page.tab.page = browser[1].new_page()  # one that may visit more than one server
    visit(page, start())
    page.press("#to-lab")
    visit(page, start())
    assert page.shown("#panes canvas") and not page.shown("#lesson")
    style = "getComputedStyle(each)"
    assert page.shown("#to-lesson", f"{style}.color !== {style}.backgroundColor") == [True]
    page.press("#to-lesson")
    visit(page, start())
    assert page.title == FIRST
    visit(page, start(starts_with_lesson=False))
    assert page.shown("#panes canvas") and not page.shown("#lesson")
    page.press("#to-lesson")
    reload(page)
    assert page.title == FIRST


@only_chromium
def test_a_browser_that_refuses_storage_still_keeps_the_step(page):
    page.tab.page.add_init_script("""
        const refuse = () => { throw new DOMException("refused", "SecurityError"); };
        Object.defineProperty(document, "cookie", { get: refuse, set: refuse });
        Object.defineProperty(window, "localStorage", { get: refuse });
    """)
    reload(page)
    page.predict("Drive and see")
    page.press("#lesson-next")
    reload(page)
    assert page.title == SECOND
    page.press("#to-lab")
    assert page.shown("#panes canvas")


@only_chromium
def test_a_visit_to_the_lesson_changes_neither_the_labs_view_nor_its_search(page, lab):
    page.press("#to-lab")
    page.press("[data-zoom='1.4']")
    before = page.shown("#panes canvas", "each.toDataURL()")
    page.press("#to-lesson")
    page.tab.key("ArrowRight")
    page.tab.page.emulate_media(reduced_motion="no-preference")
    page.click("#lesson .choices button")
    page.press("#to-lab")  # while the robot drives
    until(lambda: page.shown("#panes canvas", "each.toDataURL()") == before)
    assert lab.step == 0
    page.press("#to-lesson")
    assert "hits the wall" in page.answer


@only_chromium
def test_the_lab_says_that_it_is_loading_and_leads_back(page):
    release = hold(page, "options")
    page.click("#to-lab")
    assert "loading" in page.text("#loading")
    assert not page.tab.page.is_visible("#to-lesson")
    page.press("#loading button")
    release()
    until(lambda: page.tab.run("document.querySelector('#panes canvas') !== null"))
    assert page.title == FIRST and not page.shown("#lab, #loading")
    page.press("#to-lab")
    assert page.shown("#panes canvas")


@only_chromium
def test_a_shared_link_opens_the_lab_even_when_it_is_pasted_into_the_lesson(page, lab):
    address = page.tab.page.url
    lab.seek(5)
    fragment = page.tab.page.request.get(f"{address}api/link").json()["fragment"]
    link = f"{address}#{fragment.lstrip('#')}"
    for _ in range(2):  # before the lab has been opened, and after
        lab.seek(0)
        page.tab.page.goto(link)
        until(lambda: page.text("#step") == "step 5")
        page.press("#to-lesson")
        assert page.title == FIRST
    page.tab.page.goto("about:blank")
    visit(page, link)
    assert page.shown("#panes canvas") and not page.shown("#lesson")
    visit(page, address)  # a link is no choice to remember
    assert page.title == FIRST


@only_chromium
def test_the_last_step_leads_to_writing(page):
    go_to_step(page, 11)
    page.press("#lesson-write")
    until(lambda: page.shown("#writing:focus"))
    assert not page.shown("#lesson")


@only_chromium
def test_walls_that_are_drawn_before_python_has_loaded_are_kept(page):
    go_to_step(page, 10)
    release = hold(page, "lesson_walls")
    for cell in (2, 3), (2, 4), (2, 5):
        page.touch(cell)
    until(lambda: "still loading" in page.answer)
    release()
    page.settle()
    assert page.answer.startswith("There is no path. A* expanded 6 cells")
