"""The animation of a run: the slides of its search, and then its motion."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ...experiments.runs import Run
from ...motion.teaching.follower import TICK_S
from ...planning.methods import method_title
from ...spaces.layers import SYMBOL_CELLS, Detail, legend
from ...text import as_sentence
from ..plots import journey, journey_layers
from ..progress import Progress
from ..scene import layers_of, rules, view_of
from .deck import REST_S, search_frames
from .files import Frame, write_pages
from .page import Page, Words
from .steps import chosen_steps, spread
from .subjects import OnMap, fits_numbers, map_on

MOTION_FRAMES, MOTION_FRAME_S = 40, 0.1


def save_film(run: Run, path: Path, numbers: bool | None, pace_s: float) -> None:
    result = run.result
    with Progress() as progress:
        frames = _motion_frames(run, progress)
        if result.recording is not None:
            detail = Detail(fits_numbers(result) if numbers is None else numbers)
            subject = OnMap(result, run.planner.costmap, detail)
            steps = chosen_steps(subject.trace.pops)
            frames = chain(search_frames(subject, steps, pace_s, progress), frames)
        write_pages(frames, path)


def _motion_frames(run: Run, progress: Progress) -> Iterator[Frame]:
    page, grid, result = Page(), run.planner.grid, run.result
    drawing = map_on(page, run.planner.costmap, view_of(result).writes_in_cells)
    drawing.show(layers_of(result) + ([rules(grid)] if grid.data.size <= SYMBOL_CELLS else []))
    keys = drawing.keys | {key.label: key for key in legend(journey_layers(run))}
    page.set_key(keys.values(), f"{grid.name}, {method_title(run.method, result.settings)}.")
    for tick in progress.each(spread(run.ticks, MOTION_FRAMES)[:-1], "filming the motion"):
        poses = run.poses[: tick + 1]
        so_far = replace(run, poses=poses, trail=[run.trail[0], *((x, y) for x, y, *_ in poses)])
        so_far.believed_trail = run.believed_trail[: tick + 1]
        drawn = drawing.show(journey_layers(so_far))
        page.show(Words("The robot follows the path", f"Motion time: {tick * TICK_S:.1f} s"))
        yield page.figure, MOTION_FRAME_S
        for artist in drawn:
            artist.remove()
    drawing.show(journey_layers(run))
    outcome = as_sentence(journey(run).replace("_", " "))
    page.show(
        Words("The run is over", f"Motion time: {run.ticks * TICK_S:.1f} s", sentence=outcome)
    )
    yield page.figure, REST_S
