"""The lesson's words, answers and pictures, and the route that takes the learner's walls."""

import json
import re
from collections import deque

import numpy as np
import pytest

from astar_grid_planner.errors import InputError
from astar_grid_planner.lab.lesson.steps import lesson_steps
from astar_grid_planner.web.lesson_routes import lesson_routes

ROUTES = lesson_routes()
U_WALL = {(x, y) for x in range(2, 6) for y in (2, 6)} | {(5, y) for y in range(2, 7)}


@pytest.fixture(scope="module")
def steps():
    return json.loads(json.dumps(ROUTES["lesson"]({})))["steps"]


def items_at(film, frame):
    return [
        (layer["style"], shape, text)
        for layer in film["layers"]
        for first, last, shape, text in layer["items"]
        if first <= frame <= last
    ]


def numbers_at_end(step):
    (film,) = step["answer"]["picture"]["films"]
    return {
        (int(shape[0]), int(shape[1])): int(text)
        for _, shape, text in items_at(film, len(film["captions"]) - 1)
        if text.isdigit()
    }


def moves_from(start, walls):
    moves, waiting = {start: 0}, deque([start])
    while waiting:
        x, y = waiting.popleft()
        for cell in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if 0 <= cell[0] < 12 and 0 <= cell[1] < 9 and cell not in walls | set(moves):
                moves[cell] = moves[x, y] + 1
                waiting.append(cell)
    return moves


def test_the_whole_lesson_is_small_enough_to_come_before_python():
    assert len(json.dumps(ROUTES["lesson"]({}))) < 400_000


def test_each_prediction_has_one_right_answer(steps):
    asked = [step for step in steps if len(step["choices"]) > 1]
    assert [[each["text"] for each in step["choices"] if each["is_right"]] for step in asked] == [
        ["2"],
        ["C, in the far corner"],
        ["Below the wall"],
        ["7"],
        ["B: g = 1, h = 6"],
        ["Fewer cells, and the same length"],
        ["A longer one"],
        ["Only the cells inside the wall"],
    ]


@pytest.mark.parametrize(
    "term", ["frontier", "expand", "g", "h", "f", "parent", "heuristic", "weight", "admissible"]
)
def test_a_term_is_explained_where_it_first_stands(steps, term):
    words = " ".join(
        text
        for step in steps
        for text in [*step["idea"], step["question"], *(step["answer"] or {}).get("paragraphs", [])]
    )
    assert re.search(rf"\[?\b{term}\b", words).group() == f"[{term}"


def test_the_numbers_in_the_cells_are_g_and_h_and_their_sum(steps):
    g, h, f = (numbers_at_end(steps[index]) for index in (2, 4, 5))
    true_g, true_h = moves_from((3, 4), U_WALL), moves_from((10, 4), set())
    assert g == true_g
    assert h == {cell: true_h[cell] for cell in true_g}
    assert f[10, 4] == 17
    for cell in f:  # in the frontier, a shorter path to a cell may still be unknown
        least = true_g[cell] + true_h[cell]
        assert f[cell] == least or f[cell] > least >= 17


def test_each_frame_reaches_the_page_as_it_was_drawn(steps):
    for step, sent in zip(lesson_steps(), steps, strict=True):
        if step.answer is None:
            continue
        for film, view in zip(step.answer.films, sent["answer"]["picture"]["films"], strict=True):
            for index, frame in enumerate(film.frames):
                drawn = [
                    (style.colour, shape)
                    for style, data, _ in frame.layers
                    for shape in np.round(data, 2).tolist()
                ]
                got = [
                    (s["colour"], at) for s, at, _ in items_at(view, index) if s["name"] != "cells"
                ]
                assert sorted(got, key=str) == sorted(drawn, key=str)


def draw(walls, *cells):
    return ROUTES["lesson_walls"](
        {"walls": walls, "stroke": [[x + 0.5, y + 0.5] for x, y in cells]}
    )


def test_a_drag_from_wall_to_wall_draws_and_a_click_on_a_wall_removes_it():
    closed = draw(None, (2, 6), (2, 2))
    assert closed["outcome"].startswith("There is no path. A* expanded 6 cells")
    opened = draw(closed["walls"], (5, 4))
    assert set(closed["walls"]) - set(opened["walls"]) == {4 * 12 + 5}
    assert "now 7 m, which is 10 m shorter" in " ".join(opened["outcome"].split())


def test_the_ends_stay_free_and_no_wall_is_kept_between_orders(steps):
    walls = steps[-2]["walls"]
    assert walls == sorted(12 * y + x for x, y in U_WALL)
    assert set(draw(None, (9, 4), (11, 4))["walls"]) - set(walls) == {57, 59}
    refused = draw(None, (3, 4))
    assert refused["walls"] == walls
    assert "cannot be walls" in refused["outcome"]
    assert draw(None, (40, -3))["walls"] == walls
    assert "now 7" in draw([], (40, -3))["outcome"]


@pytest.mark.parametrize(
    "order",
    [{"walls": each} for each in (3, "ab", [108], [-1], [1.5], [True], [[1]], {})]
    + [{"stroke": each} for each in (3, "ab", [], [[1]], [[1, None]], [[1e300, 0]], {})],
)
def test_a_bad_order_gets_a_sentence(order):
    with pytest.raises(InputError, match=r"^[A-Z].*\.$"):
        ROUTES["lesson_walls"](order)
