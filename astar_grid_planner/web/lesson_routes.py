"""The lesson's part of what the page may ask."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ..errors import InputError
from ..lab.lesson.drawing import draw
from ..lab.lesson.step import Film, Step
from ..lab.lesson.steps import lesson_steps
from ..spaces.layers import LEVELS, SHAPES, Layer, Style, legend
from ..text import as_sentence
from ..viz.scene import rules
from ..viz.style import COLOURS, floor_legend, floor_picture
from .png import png_address
from .routes import Order, Routes

MOST_KEYS = 5
"""So many fit in one line on a phone."""
FIRST_KEYS = ("start", "goal", "wall")
"""The first step explains these, so they can make room."""


def lesson_routes() -> Routes:
    return {"lesson": lambda _: _lesson(), "lesson_walls": _walls}


@cache
def _lesson() -> dict[str, Any]:
    """All that is needed until the learner draws. The site keeps it in a file."""
    shapes = {name: corners.round(3).tolist() for name, corners in SHAPES.items()}
    looks = {"colours": COLOURS, "shapes": shapes, "levels": LEVELS}
    return {"looks": looks, "steps": [_step_view(step) for step in lesson_steps()]}


def _walls(order: Order) -> dict[str, Any]:
    """Takes the `walls` of the last reply, and a `stroke` through some places."""
    try:
        walls, film, outcome = draw(order.get("walls"), order.get("stroke"))
    except InputError as error:
        raise InputError(as_sentence(str(error))) from None
    return {"walls": walls, "picture": _picture_view([film]), "outcome": outcome}


def _step_view(step: Step) -> dict[str, Any]:
    answer = step.answer and {
        "paragraphs": step.answer.paragraphs,
        "picture": _picture_view(step.answer.films),
        "control": step.answer.control,
    }
    return {
        "title": step.title,
        "idea": step.idea,
        "rules": step.rules,
        "picture": _picture_view(step.films),
        "question": step.question,
        "choices": [choice._asdict() for choice in step.choices],
        "answer": answer,
        "walls": step.walls,
    }


def _picture_view(films: Sequence[Film]) -> dict[str, Any]:
    keys = legend(layer for film in films for frame in film.frames for layer in frame.layers)
    keys += floor_legend(floor_picture(films[0].costmap)[0])
    if len(keys) > MOST_KEYS:
        keys = [key for key in keys if key.colour not in FIRST_KEYS]
    return {"films": list(map(_film_view, films)), "legend": [key._asdict() for key in keys]}


def _film_view(film: Film) -> dict[str, Any]:
    grid = film.costmap.grid
    corner, along_x, along_y = grid.to_metres([(0, 0), (1, 0), (0, 1)]).tolist()
    lines = rules(grid)
    return {
        "title": film.title,
        "description": film.description,
        "bounds": grid.bounds(),
        "frame": [*np.subtract(along_x, corner), *np.subtract(along_y, corner), *corner],
        "floor": png_address(*floor_picture(film.costmap)),
        "brush_m": grid.resolution,
        "captions": [frame.caption for frame in film.frames],
        "layers": _timelines([[lines, *frame.layers] for frame in film.frames]),
    }


def _timelines(frames: list[list[Layer]]) -> list[dict[str, Any]]:
    """Most of a frame is in the next one too, so each item is sent once.

    An item is [its first frame, its last frame, its place or its points, its text].
    """
    items: dict[Style, list[list[Any]]] = {}
    newest: dict[tuple[Style, str], list[Any]] = {}
    for index, layers in enumerate(frames):
        for style, data, texts in layers:
            shapes = np.round(data, 2).tolist()
            for shape, text in zip(shapes, texts or [""] * len(shapes), strict=True):
                item = newest.get(key := (style, f"{shape}{text}"))
                if item is None or item[1] < index - 1:
                    item = newest[key] = [index, index, shape, text]
                    items.setdefault(style, []).append(item)
                item[1] = index
    return [{"style": style._asdict(), "items": each} for style, each in items.items()]
