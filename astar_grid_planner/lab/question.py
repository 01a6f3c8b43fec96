"""What the lab is asked, and the searches that answer it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..geometry.poses import Pose
from ..grid.grid_map import GridMap
from ..planning.methods import DIRECT, find_route, with_method
from ..planning.planner import Planner
from ..planning.settings import OPTIONS, maps_polygon
from ..spaces.result import PlanResult
from ..spaces.settings import Settings, merge


def _is_search(name: str) -> bool:
    return name in OPTIONS and OPTIONS[name].is_search


@dataclass(frozen=True)
class ModelChoice:
    """What the user has asked for. The rest of the model is the map's own."""

    of_map: dict[str, Any] = field(default_factory=dict)
    """A preset and settings for the world and the robot. They belong to one map."""
    given_search: dict[str, Any] = field(default_factory=dict)
    """How to search, from the command line. This holds on every map."""
    chosen_search: dict[str, Any] = field(default_factory=dict)
    """The same from the lab's controls, which beat the command line."""

    @classmethod
    def of_command_line(cls, given: dict[str, Any]) -> ModelChoice:
        search = {name: value for name, value in given.items() if _is_search(name)}
        of_map = {name: value for name, value in given.items() if name not in search}
        if of_map.get("control_set"):  # a later lab may be started in another folder
            of_map["control_set"] = OPTIONS["control_set"].checked("", of_map["control_set"], str)
        return cls(of_map, search)

    def settings(self, grid: GridMap) -> Settings:
        """A setting that the present preset has no use for waits until one does."""
        # The radius of a disc waits too, while a footprint gives the size.
        footprint = {name: value for name, value in self.of_map.items() if name == "footprint"}
        layers = self.of_map, footprint, self.given_search, self.chosen_search
        return merge(grid.model, maps_polygon(grid), *layers, given={})

    def choosing(self, grid: GridMap, name: str, value: Any) -> ModelChoice:
        """A control that is put back to where it was follows the preset and the map again."""
        part = "chosen_search" if _is_search(name) else "of_map"
        others = {key: old for key, old in getattr(self, part).items() if key != name}
        with_it = replace(self, **{part: others | {name: value}})
        without = replace(self, **{part: others})
        return without if with_it.settings(grid) == without.settings(grid) else with_it


@dataclass(frozen=True, eq=False)
class Question:
    """Everything that decides the answer."""

    grid: GridMap
    start: Pose
    goal: Pose
    model: ModelChoice
    direct: bool = False
    side_by_side: bool = False
    other_method: str = "dijkstra"
    """The search on the right, when two are side by side."""
    other_weight: float | None = None
    """Its weight of h. With None, it has the first one's."""

    @cached_property
    def settings(self) -> Settings:
        return self.model.settings(self.grid)

    @property
    def other_settings(self) -> Settings:
        settings = with_method(self.settings, self.other_method)
        has_own_weight = self.other_weight is not None and "weight" in settings.options
        return settings.changed(weight=self.other_weight) if has_own_weight else settings

    def can_be_compared(self, method: str) -> bool:
        """Would this first search differ from the second?"""
        has_own_weight = self.other_weight not in (None, self.settings.weight)
        return method != DIRECT and (method != self.other_method or has_own_weight)


@dataclass(frozen=True, eq=False)
class Pane:
    """One search on show."""

    method: str
    planner: Planner
    result: PlanResult

    @property
    def is_route_only(self) -> bool:
        """The path is from the faster search, and the one on show is yet to be recorded."""
        return not self.result.took_documented_order

    @property
    def pops(self) -> int:
        return 0 if self.is_route_only else self.result.pops

    def step_at(self, step: int) -> int:
        return min(step, self.pops)


def answer(question: Question, earlier: Sequence[Pane], *, route_only: bool) -> list[Pane]:
    """An earlier pane's planner is reused, so that an edit to a large map costs little."""
    planners = {pane.planner.settings: pane.planner for pane in earlier}
    ends = question.start, question.goal

    def planner_for(settings: Settings) -> Planner:
        old = planners.get(settings)
        return Planner(question.grid, settings) if old is None else old.updated(question.grid)

    first = DIRECT if question.direct else question.settings.algorithm
    methods = [first, question.other_method] if question.side_by_side else [first]
    if route_only:
        quick = planner_for(question.settings.exact() or question.settings)
        # A query that was refused at once has no search to put off.
        if not (result := quick.plan(*ends)).took_documented_order:
            return [Pane(method, quick, result) for method in methods]
    panes: list[Pane] = []
    for method in methods:
        planner = planner_for(question.other_settings if panes else question.settings)
        result = find_route(planner, *ends, direct=method == DIRECT, record=True)
        panes.append(Pane(method, planner, result))
    return panes
