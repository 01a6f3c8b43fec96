"""The full lab's page in a real browser, against the real server."""

import json

import numpy as np
import pytest
from browsers import Chromium, Firefox, until

from astar_grid_planner.lab.session import LabSession

only_chromium = pytest.mark.parametrize("browser", [Chromium], indirect=True)


@pytest.fixture(scope="module", params=[Chromium, Firefox])
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with request.param.launch(downloads) as running:
        yield request.param, running, downloads


class Page:
    def __init__(self, tab, lab, server, downloads):
        self.tab, self.lab, self.server, self.downloads = tab, lab, server, downloads
        self.settle()

    def settle(self):
        until(lambda: self.tab.run("document.body.getAttribute('aria-busy')") == "false")

    def all(self, selector, expression="each.innerText"):
        return self.tab.run(
            f"[...document.querySelectorAll({json.dumps(selector)})].map((each) => {expression})"
        )

    def one(self, selector, expression="each.innerText"):
        return self.all(selector, expression)[0]

    def read(self, area, *keys):
        return [self.one(f'{area} [data-key="{key}"]') for key in keys]

    def box(self, selector):
        return self.one(selector, "each.getBoundingClientRect().toJSON()")

    def click(self, selector):
        self.one(selector, "each.scrollIntoView({block: 'nearest'})")
        box = self.box(selector)
        self.tab.drag((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))

    def press(self, selector, times=1):
        for _ in range(times):
            self.click(selector)
        self.settle()

    def type(self, *chords):
        for chord in chords:
            self.tab.key(chord)
            self.settle()

    def choose(self, name, value):
        entry = self.one(f"[data-value={name}] [value={json.dumps(value)}]", "each.text")
        self.tab.choose(f"[data-value={name}]", entry)
        self.settle()

    def enter(self, name, text):
        self.click(f"[data-value={name}]")
        self.type("Control+a", *text, "Enter")

    def fill_dialog(self, files, cell_size=""):
        self.click("#open")
        self.tab.page.set_input_files("[name=files]", files)
        self.tab.page.fill("[name=resolution]", cell_size)

    def open_files(self, files, cell_size=""):
        self.fill_dialog(files, cell_size)
        self.press("#opening .main")

    def camera(self):
        return self.tab.run("import('./static/camera.js').then(({camera}) => ({...camera}))")

    def pixels(self, *cells):
        """Where the centres of cells of a 12 x 9 scene are, with the whole map in view."""
        box = self.box("#panes canvas")
        size = min((box["width"] - 22) / 12, (box["height"] - 22) / 9)
        middle = box["x"] + box["width"] / 2 + 10, box["y"] + box["height"] / 2 - 10
        return [(middle[0] + (x - 5.5) * size, middle[1] - (y - 4) * size) for x, y in cells]

    def drag(self, *cells):
        """The pointer jumps from cell to cell, as in a quick stroke. One cell is a click."""
        self.tab.drag(*self.pixels(*cells))
        self.settle()

    @property
    def has_reloaded(self):
        try:
            return self.tab.run("document.body && !document.body.dataset.old")
        except Exception:  # each driver has its own error for a page that is being replaced
            return False

    @property
    def drawn(self):
        is_new = self.lab.question.grid.data != self.lab.editor.loaded.data
        return {(x, y) for y, x in np.argwhere(is_new).tolist()}


@pytest.fixture
def ui(browser, serve):
    (kind, running, downloads), lab = browser, LabSession("u_wall")
    server = serve(lab)
    tab = kind(running, f"http://127.0.0.1:{server.port}/", downloads)
    yield Page(tab, lab, server, downloads)
    tab.close()
