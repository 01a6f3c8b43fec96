"""Turn a result, a stepper or an explanation into layers. All three views draw these."""

from typing import Any

import numpy as np

from ..explain.explanation import Explanation, Passage
from ..geometry.path import NO_PATH
from ..geometry.poses import Pose
from ..grid.grid_map import GridMap
from ..maps.nav2.capture import Capture
from ..search.outcome import RefusedPath
from ..search.space import Space
from ..search.stepper import Stepper
from ..spaces.family import Alternatives
from ..spaces.grid.alternatives import shown_extra_m
from ..spaces.layers import NUMBER_CELLS, Detail, Kind, Layer, Style, legend
from ..spaces.relaxation import Cause
from ..spaces.result import PlanResult
from ..spaces.settings import Settings
from ..spaces.view import GOAL, START, View
from ..text import format_number

PLAIN = Detail()
WHY = "explanation"
EXTRA_COST_BANDS = ("nearly_best", "close", "dear", "dearest")
NAV2 = Style("nav2_path", Kind.LINES, "smac_smooth", "Nav2's path", "edge", 2)
ASKED = GOAL._replace(colour="route", label="given goal", edge="goal", px=11, cells=0.3)
RUNNER_UP = Style(WHY, Kind.LINES, "runner_up", "runner-up", "trail", 5, is_dashed=True)
VIA = Style(WHY, Kind.MARKS, "via", "via", "ends", 9, shape="diamond", edge="route")
DETOUR = Style(WHY, Kind.LINES, "via", "path through it", "edge", 3)
CAUSE = Style(WHY, Kind.MARKS, "current", "the cause", "ends", 16, 0.4, "disc", 0.25, "route")
NEAREST = Style(WHY, Kind.MARKS, "trail", "nearest reachable place", "text", 9, 0.22, "triangle")
REFUSED = Style("refused", Kind.LINES, "trail", "your refused path", "route", 3, edge="ink")
BAD_STEP = Style("refused", Kind.LINES, "goal", "its first bad step", "edge", 7, edge="route")
BAD_CELL = Style("refused", Kind.MARKS, "goal", "", "ends", 12, 0.42, "disc", 0.25, "route")
RULES = Style("cells", Kind.LINES, "wall", level="area", px=1, alpha=0.35)
NUMBERING = Style("cells", Kind.LABELS, "body", level="text", px=13)


def view_on(grid: GridMap, settings: object) -> View:
    """The view of the family that these settings belong to, or the default if they are none."""
    kind: type[View] = settings.family.view if isinstance(settings, Settings) else View
    return kind(grid, settings)


def view_of(what: PlanResult | Stepper[Any]) -> View:
    if isinstance(what, PlanResult):
        return view_on(what.query.map_record.base, what.settings)
    if what.family is not None:
        return view_on(what.family.grid, what.family.settings)
    space: Any = what.space  # no Planner made the search, but one may have made its space
    is_plain = type(space).numbering is Space.numbering
    return view_on(space.costmap.grid, None if is_plain else getattr(space, "rule", None))


def layers_of(
    what: PlanResult | Stepper[Any] | Explanation, step: int | None = None, detail: Detail = PLAIN
) -> list[Layer]:
    """The search after `step` expansions, or after all. At its end there is the path too."""
    explanation = what if isinstance(what, Explanation) else None
    what = what.result if isinstance(what, Explanation) else what
    view = view_of(what)
    if isinstance(what, PlanResult):
        trace, last, is_over = what.recording, what.pops_done, True
        start, goal, route = what.start, what.goal, what.route
    else:
        trace, last, is_over = what.trace(), what.pops, what.is_over
        start, goal, route = view.answer_of(what)
    step = last if step is None else min(step, last)
    is_over = is_over and step == last
    layers = [*view.end(START, start, detail), *view.end(GOAL, goal, detail)]
    if isinstance(what, PlanResult) and what.short_by_m:
        layers.append(ASKED.of(what.query.goal[:2]))
    if extra_costs := explanation and detail.extra_costs and _extra_costs(explanation.alternatives):
        layers += extra_costs
    elif trace is not None:
        layers += view.search(trace, step, is_over, detail)
    shows_path = is_over or detail.early_path
    layers += view.path(route if shows_path else NO_PATH, detail)
    if isinstance(what, PlanResult) and what.failure and (refused := what.failure.refused):
        layers += _refused(refused if shows_path else RefusedPath((), ()))
    if (capture := view.grid.attached(Capture)) and len(theirs := capture.query.answer.points):
        layers.append(NAV2.of([theirs] if shows_path else []))
    return layers + (_explained(explanation) if explanation else [])


def _refused(path: RefusedPath) -> list[Layer]:
    return [
        REFUSED.of([np.array(path.points)] if path.points else []),
        BAD_STEP.of([np.array(path.bad_step)] if path.bad_step else []),
        BAD_CELL.of(path.bad_step[1:]),
    ]


def end_layers(grid: GridMap, start: Pose | None, goal: Pose | None) -> list[Layer]:
    """Whichever ends there are, before any search."""
    return [style.of(end[:2]) for style, end in ((START, start), (GOAL, goal)) if end]


def legends(layers: list[Layer], with_empty: bool = False) -> tuple[list[Style], list[Style]]:
    """The keys to the picture, and those that stand beside an explanation's words."""
    plain = legend((each for each in layers if each.style.name != WHY), with_empty)
    return plain, legend(each for each in layers if each.style.name == WHY)


def rules(grid: GridMap) -> Layer:
    """The lines between the cells."""
    lines = [[(x, 0), (x, grid.height)] for x in range(grid.width + 1)]
    lines += [[(0, y), (grid.width, y)] for y in range(grid.height + 1)]
    return RULES.of(grid.to_metres(lines))


def ruled(grid: GridMap) -> list[Layer]:
    """On a small map: those lines, and the numbers of its columns and rows."""
    rows, columns = grid.data.shape
    if grid.data.size > NUMBER_CELLS:
        return []
    outside = -0.025 * max(rows, columns / 2)
    places = [(x + 0.5, outside) for x in range(columns)]
    places += [(outside, y + 0.5) for y in range(rows)]
    texts = [str(number) for count in (columns, rows) for number in range(count)]
    return [rules(grid), NUMBERING.of(grid.to_metres(places), texts)]


def _extra_costs(others: Alternatives | None) -> list[Layer]:
    """Bands of what it costs to pass through a cell, far enough to show the runner-up."""
    if others is None or others.optimum_m is None or others.extra_m is None:
        return []
    ceiling_m = shown_extra_m(others.optimum_m, others.runner_up_extra_m)
    band_m, layers = ceiling_m / len(EXTRA_COST_BANDS), []
    for index, colour in enumerate(EXTRA_COST_BANDS):
        low_m, high_m = index * band_m, (index + 1) * band_m
        label = f"up to {format_number(high_m, 'm', 1 if band_m > 0.5 else 2)} extra"
        cells = (others.extra_m >= low_m) & (others.extra_m < high_m)
        layers.append(Style(WHY, Kind.CELLS, colour, label, "floor").of(cells))
    return layers


def _explained(explanation: Explanation) -> list[Layer]:
    """Each line and place that its sentences speak of."""
    others, detour = explanation.alternatives, explanation.detour
    layers = [RUNNER_UP.of([others.runner_up])] if others and len(others.runner_up) else []
    obstructions = [explanation.obstruction] if explanation.obstruction else []
    if detour is not None:
        layers.append(VIA.of(detour.via[:2]))
        if len(detour.path) and detour.passage not in (Passage.THROUGH, Passage.BESIDE):
            layers.append(DETOUR.of([detour.path]))
        if detour.obstruction and (not obstructions or detour.obstruction.cause is Cause.VIA):
            obstructions.append(detour.obstruction)
    nearest = [each.nearest_reachable[:2] for each in obstructions if each.nearest_reachable]
    causes = [each.place for each in obstructions]
    return [*layers, CAUSE.of(causes), NEAREST._replace(edge="ink").of(nearest)]
