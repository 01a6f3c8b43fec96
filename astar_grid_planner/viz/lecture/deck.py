"""`save_slides`: a page for each step of a search, with the open list beside the picture."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...spaces.layers import Detail
from ...spaces.result import PlanResult
from ..progress import Progress
from ..reasons import MOST_RIVALS, why_it_is_next
from ..slides import is_on_graph, with_costmap
from .files import Frame, write_pages
from .page import TABLE_ROWS, Words
from .steps import checked_pace_s, chosen_steps
from .subjects import OnGraph, OnMap, Subject, fits_numbers

REST_S = 2.5
"""An animation rests on its last page."""


def save_slides(
    what: Any,
    file: str | os.PathLike[str],
    steps: Iterable[int] | None = None,
    *,
    numbers: bool | None = None,
    parents: bool = False,
    order: bool = False,
    positions: Mapping[Any, Sequence[float]] | None = None,
    pace_s: float | None = None,
) -> list[int]:
    """Write a result, or a `Search` on a small graph, as a PDF or a GIF. Gives the steps shown.

    A short search gets a page for each step, and a long one for some, unless `steps` chooses them.
    By default there are numbers if they fit. A GIF shows each step for `pace_s` seconds.
    """
    path = _checked_file(file)
    if pace_s is not None and path.suffix.lower() != ".gif":
        raise InputError("only an animation has a pace; write a .gif file")
    pace_s = checked_pace_s(pace_s)
    subject: Subject
    if is_on_graph(what):
        subject = OnGraph(what, Detail(numbers is None or numbers, parents, order), positions)
    elif not isinstance(what, PlanResult):
        raise InputError(
            "slides show the result of planner.plan(...) or a Search on a graph, "
            f"not a {type(what).__name__}"
        )
    elif positions is not None:
        raise InputError("positions are for a Search on a graph")
    elif path.exists() and any(map(path.samefile, what.query.map_record.base.files)):
        raise InputError(f"{path} is a file of the map itself; give the output another name")
    else:
        costmap, result = with_costmap(what)
        numbers = fits_numbers(result) if numbers is None else numbers
        subject = OnMap(result, costmap, Detail(numbers, parents, order))
    shown = chosen_steps(subject.trace.pops, steps)
    with Progress() as progress:
        write_pages(search_frames(subject, shown, pace_s, progress), path)
    return shown


def search_frames(
    subject: Subject, steps: list[int], pace_s: float, progress: Progress
) -> Iterator[Frame]:
    page = subject.page
    words = {step: _words(subject, step) for step in progress.each(steps, "reading the search")}
    page.fit_table([row for each in words.values() for row in each.rows])
    page.set_key(subject.keys, subject.footer)
    for step in progress.each(steps, "drawing the search"):
        drawn = subject.show(step)
        page.show(words[step])
        yield page.figure, max(pace_s, REST_S) if step == steps[-1] else pace_s
        for artist in drawn:
            artist.remove()


def _words(subject: Subject, step: int) -> Words:
    trace, rows = subject.trace, subject.rows
    queue, waiting = trace.queue(step, MOST_RIVALS), len(trace.frontier_ids(step))
    listed, is_over = queue[:TABLE_ROWS], step == trace.pops
    changed = [
        n for n, each in enumerate(listed) if step and trace.figures(each.cell, step - 1) != each
    ]
    coming = (
        [] if is_over else [n for n, e in enumerate(listed) if e.cell == trace.current(step + 1)]
    )
    notes = [f"And {waiting - len(listed):,} more."] if waiting > len(listed) else []
    notes += ["Bold is new or changed."] if changed else []
    event = (
        f"{rows.name(trace, trace.current(step))} is {rows.verb}" if step else "the search begins"
    )
    unused = ("h", "f") if not trace.order.uses_f and not any(e.h for e in listed) else ()
    return Words(
        heading=f"Step {step:,}: {event}",
        caption=f"Frontier (open list): {waiting:,}",
        rows=[{k: v for k, v in rows.row(trace, e).items() if k not in unused} for e in listed],
        marked_row=coming[0] if coming else None,
        bold_rows=changed,
        under_table=" ".join(notes),
        sentence=subject.ending if is_over else why_it_is_next(rows, trace, step, queue),
    )


def _checked_file(file: Any) -> Path:
    path = Path(os.path.expanduser(file)) if isinstance(file, str | os.PathLike) else Path()
    if path.suffix.lower() not in (".pdf", ".gif"):
        raise InputError(f"the file must end in .pdf or .gif, not {str(file)!r:.60}")
    if not os.path.isdir(path.parent):
        raise InputError(f"the folder {path.parent} does not exist")
    return path
