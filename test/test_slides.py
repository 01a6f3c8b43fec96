"""Slides and animations, numbers that add up, and cell costs that stay visible."""

import re
from decimal import Decimal

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image, ImageSequence
from romania import NEIGHBOURS, TO_BUCHAREST

from astar_grid_planner import CellFigures, InputError, Planner, Search, load_map, save_slides
from astar_grid_planner.cli.main import main
from astar_grid_planner.spaces.layers import Detail
from astar_grid_planner.spaces.rows import written
from astar_grid_planner.viz.lecture import deck
from astar_grid_planner.viz.lecture.steps import chosen_steps
from astar_grid_planner.viz.scene import layers_of, view_of
from astar_grid_planner.viz.slides import slide


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def pages(monkeypatch):
    """The texts of each page, in place of a file. None may leave its page."""
    found = []

    def read(frames, _):
        for figure, _ in frames:
            renderer, paper = FigureCanvasAgg(figure).get_renderer(), figure.axes[-1]
            for each in (*paper.texts, paper.get_legend()):
                box = each.get_window_extent(renderer)
                assert box.x0 >= 0 and box.x1 <= figure.bbox.x1 and box.y0 >= 0
            found.append([each.get_text().replace("\xa0", " ") for each in paper.texts])

    monkeypatch.setattr(deck, "write_pages", read)
    return found


def planned(scene, **settings):
    grid = load_map(scene)
    return Planner(grid, **settings).plan(grid.start, grid.goal, record=True)


def durations_ms(file):
    return [frame.info["duration"] for frame in ImageSequence.Iterator(Image.open(file))]


def test_a_deck_has_a_wide_page_for_each_step(tmp_path, capsys):
    assert main(["slides", "open", "deck.pdf"]) == 0
    assert "9 of the steps from 0 to 8" in capsys.readouterr().out
    boxes = re.findall(rb"/MediaBox \[ 0 0 (\d+) (\d+) \]", (tmp_path / "deck.pdf").read_bytes())
    assert boxes == [(b"960", b"540")] * 9


def test_a_page_has_the_open_list_in_its_order_and_says_why(pages):
    search = Search("Arad", "Bucharest", NEIGHBOURS.get, TO_BUCHAREST.get)
    assert save_slides(search, "deck.pdf") == list(range(7)) and search.pops == 0
    page = " ".join(pages[2])
    assert "Step 2: Sibiu is expanded Frontier (open list): 5" in page
    assert "Rimnicu Vilcea 220 193 413 Fagaras 239 176 415 Timisoara 118 329 447" in page
    assert "Rimnicu Vilcea is next: it has the smallest f, 413." in page
    assert "The path costs 418." in " ".join(pages[-1])


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("u_wall --algorithm bfs", 0, "cell g parent"),
        ("u_wall --algorithm theta --parents --order", 0, "12.31 m long"),
        ("u_wall --algorithm dstar_lite", 0, "The start was expanded"),
        ("costly_shortcut --preset navfn", 0, "is updated"),
        ("parking", 0, "x, y, degrees"),
        ("building", 0, "Step 29,031"),
        ("building --numbers", 0, "Only a part of the map"),
        ("sealed", 1, "there is no path"),
    ],
)
def test_every_kind_of_search_has_slides(pages, line, code, words):
    scene, *flags = line.split()
    assert main(["slides", scene, "deck.pdf", *flags, "--steps", "0-1", "99999"]) == code
    assert len(pages) == 3 and words in " ".join(pages[-1])


def test_a_long_search_gets_pages_spread_over_it():
    assert chosen_steps(100) == list(range(101))
    steps = chosen_steps(101)
    assert (len(steps), steps[0], steps[-1]) == (50, 0, 101)
    assert chosen_steps(30, [99, 4, 4, 30]) == [4, 30]


def test_an_animation_has_the_pages_of_the_slides_at_the_chosen_pace():
    assert main(["slides", "open", "search.gif", "--pace", "1.2", "--steps", "0-2", "8"]) == 0
    assert durations_ms("search.gif") == [1200, 1200, 1200, 2500]
    assert main(["run", "open", "--animate", "run.gif", "--pace", "0.3"]) == 0
    assert durations_ms("run.gif")[:10] == [300] * 8 + [2500, 100]
    search, run = (
        np.asarray(Image.open(f"{n}.gif").convert("RGB"), int) for n in ("search", "run")
    )
    assert search.shape == (720, 1280, 3)
    assert np.abs(search - run)[:, :800].mean() < 0.5


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("slides u_wall deck.pdf --pace 1", "only an animation"),
        ("slides u_wall deck.gif --pace 0", "the pace must be"),
        ("slides u_wall deck.gif --pace nan", "finite"),
        ("slides u_wall deck.pdf --steps 0-999999999999", "from 1 to 200 steps"),
        ("slides parking deck.pdf --numbers", "for cells"),
        ("slides u_wall deck.pdf --start 5.5 4.5", "wall"),
        ("run u_wall --pace 1", "need --animate"),
        ("run u_wall --animate deck.gif --pace -1", "the pace must be"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(tmp_path, capsys, line, message):
    assert main(line.split()) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("what", "file", "detail", "message"),
    [
        (load_map("open"), "deck.pdf", {}, "not a GridMap"),
        (planned("open"), "deck.png", {}, "must end in"),
        (planned("open"), "lost/deck.pdf", {}, "does not exist"),
        (planned("open"), "deck.pdf", {"steps": 3}, "a list or a range"),
        (planned("open"), "deck.pdf", {"steps": [-1]}, "whole number"),
        (planned("open"), "deck.pdf", {"steps": []}, "from 1 to 200"),
        (Search(0, -1, lambda n: [(n + 1, 1)]), "deck.pdf", {}, "too large"),
    ],
)
def test_bad_arguments_are_named(what, file, detail, message):
    with pytest.raises(InputError, match=message):
        save_slides(what, file, **detail)


def test_slides_never_replace_a_file_of_the_map(tmp_path, capsys):
    Image.new("L", (6, 6), 254).save("map.gif")
    before = (tmp_path / "map.gif").read_bytes()
    (tmp_path / "map.yaml").write_text(
        "image: map.gif\nresolution: 1\norigin: [0, 0, 0]\n"
        "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n"
    )
    assert main(["slides", "map.yaml", "map.gif"]) == 2
    assert "a file of the map itself" in capsys.readouterr().err
    with pytest.raises(InputError, match="a file of the map itself"):
        save_slides(Planner(load_map("map.yaml")).plan((1.5, 1.5), (4.5, 4.5)), "map.gif")
    assert (tmp_path / "map.gif").read_bytes() == before


def test_a_name_stays_text():
    name = "$\\frac$\x1b 東"
    assert save_slides(Search(name, 1, lambda node: [(1, 2)]), "deck.pdf") == [0, 1, 2]


def test_rounded_numbers_add_up_and_only_h_gives_way():
    for g, h in np.random.default_rng(0).uniform(0, 30, (2000, 2)).tolist():
        shown = {k: Decimal(v) for k, v in written(CellFigures(0, g, h, g + h, None)).items()}
        assert shown["g"] + shown["h"] == shown["f"]
        assert (float(shown["g"]), float(shown["f"])) == (round(g, 2), round(g + h, 2))
    assert written(CellFigures(0, 1.414, 5.243, 5.243, None))["h"] == "5.24"  # greedy


def test_the_numbers_in_cells_and_in_tables_add_up():
    result = planned("diagonal_gap")
    trace, lines = result.recording, {}
    for style, places, texts in layers_of(result, detail=Detail(numbers=True)):
        for (x, y), text in zip(places, texts, strict=True) if style.name == "numbers" else ():
            lines.setdefault((int(x), int(y)), []).append((-y, text))
    known = trace.discovered(trace.pops)
    assert any(round(e.g, 2) + round(e.h, 2) - round(e.f, 2) < -0.005 for e in known)
    for each in known:
        f, *parts = (text for _, text in sorted(lines[each.cell]))
        row = view_of(result).row(trace, each)
        assert (f, " ".join(parts)) == (row["f"], f"{row['g']} + {row['h']}")
        assert Decimal(row["g"]) + Decimal(row["h"]) == Decimal(f)


@pytest.mark.parametrize(
    "settings", [{}, {"algorithm": "bfs"}, {"preset": "navfn", "cell_values": "terrain"}]
)
@pytest.mark.parametrize("numbers", [False, True])
def test_mud_stays_brown_under_the_search(settings, numbers):
    figure = slide(planned("costly_shortcut", **settings), numbers=numbers)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba(), int)[::-1]

    def redness(x, y):
        column, row = figure.axes[0].transData.transform((x, y)).astype(int)
        return pixels[row, column, 0] - pixels[row, column, 2]

    assert redness(3.9, 4.1) > 25 > 0 > redness(2.9, 5.1)
