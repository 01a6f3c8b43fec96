"""Plan one query again with a restriction loosened, and find what gives a path."""

from collections.abc import Iterable, Sequence
from concurrent.futures import CancelledError
from functools import cached_property, partial
from threading import Event
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..geometry.poses import Pose
from ..grid.grid_map import GridMap
from ..planning.planner import Planner
from ..spaces.grid.settings import GridSettings
from ..spaces.relaxation import USUAL_SEARCH, Changes, Relaxation, moved
from ..spaces.result import PlanResult, Status
from ..spaces.settings import PRESETS, Settings
from .nearby import NearbyPlanner


class Remedy(NamedTuple):
    """Changes that together gave a path, each with the restriction that it loosens."""

    parts: Sequence[tuple[Relaxation, Changes]]
    short_by_m: float = 0.0
    """How far from the goal the tolerance ended that path."""

    @property
    def changes(self) -> Changes:
        return _joined(changes for _, changes in self.parts)


class Trials:
    """The path runs through `places` in their order. A trial raises CancelledError on a cancel."""

    def __init__(
        self,
        planner: Planner,
        places: Sequence[Pose],
        cancel: Event | None,
        tolerance_m: float = 0.0,
    ) -> None:
        self.planner, self.places, self.cancel = planner, places, cancel
        self.tolerance_m = tolerance_m
        self._settings, self._results = planner.settings.for_trials(), dict[str, PlanResult]()

    def variant(self, changes: Changes, base: Settings | None = None) -> Planner:
        return Planner(*self._changed(changes, base or self._settings))

    def _changed(self, changes: Changes, base: Settings) -> tuple[GridMap, Settings]:
        if self.cancel is not None and self.cancel.is_set():
            raise CancelledError
        grid = self.planner.grid
        names = {"preset", *PRESETS[changes.get("preset", base.preset)].options}
        settings = base.changed(**{n: v for n, v in changes.items() if n in names})
        return ("keepout" in changes and grid.without_keepout) or grid, settings

    def between(
        self, start: Sequence[float], goal: Sequence[float], record: bool = False
    ) -> PlanResult:
        """Another query under the same model, with no goal tolerance."""
        return not_cancelled(
            self._planner.plan(start, goal, goal_tolerance_m=0, record=record, cancel=self.cancel)
        )

    @cached_property
    def _planner(self) -> Planner:
        return self.variant({})

    def plan(self, changes: Changes) -> PlanResult:
        """The result of the last leg, or of the first that fails."""
        if (key := repr(sorted(changes.items()))) not in self._results:
            start, *between, goal = self.places
            places = moved(start, "start", changes), *between, moved(goal, "goal", changes)
            tolerance_m = changes.get("goal_tolerance_m", self.tolerance_m)
            grid, settings = self._changed(changes, self._settings)
            # The unchanged trial keeps the whole map, since relaxations read it from the result.
            is_local = changes and isinstance(settings, GridSettings) and settings.allows_any_order
            held = np.array([each[:2] for each in places]) if is_local else grid.corners()
            legs = NearbyPlanner(grid, settings, held).plan_legs(places, tolerance_m, self.cancel)
            self._results[key] = legs[-1]
        return not_cancelled(self._results[key])

    def remedies(self, relaxations: Sequence[Relaxation]) -> list[Remedy]:
        """Each relaxation that is enough alone, or else a few that are enough together."""
        relaxations = [each for each in relaxations if each.steps]
        usual = [each for each in relaxations if not each.is_last_resort]
        found = self._alone(usual) or self._together(usual)
        found = found or self._alone(relaxations) or self._together(relaxations)
        return [
            self._with_a_search_that_runs(each)._replace(
                short_by_m=self.plan(each.changes).short_by_m
            )
            for each in found
        ]

    def _with_a_search_that_runs(self, remedy: Remedy) -> Remedy:
        """Trials may use another search. The user's own may refuse the changed model."""
        try:
            if self.planner.settings.algorithm != self._settings.algorithm:
                self.variant(remedy.changes, self.planner.settings)
        except InputError:
            return Remedy([*remedy.parts, (USUAL_SEARCH, USUAL_SEARCH.steps[0])])
        return remedy

    def _plan_with(self, others: Changes, own: Changes) -> PlanResult:
        return self.plan(own | others)

    def _alone(self, relaxations: Sequence[Relaxation]) -> list[Remedy]:
        found = [(each, step) for each in relaxations if (step := each.tightest(self.plan))]
        found.sort(key=lambda part: part[0].is_makeshift(self.plan(part[1])))
        return [Remedy([part]) for part in found]

    def _together(self, relaxations: Sequence[Relaxation]) -> list[Remedy]:
        """Loosen all in full, put back those that are not needed, and tighten the rest."""
        steps = {index: each.steps[0] for index, each in enumerate(relaxations)}
        if len(steps) < 2 or not self.plan(_joined(steps.values())).found:
            return []
        for index in sorted(steps, reverse=True):
            if self.plan(_joined(step for each, step in steps.items() if each != index)).found:
                del steps[index]
        for index in sorted(steps, reverse=True):
            others = _joined(step for each, step in steps.items() if each != index)
            if (step := relaxations[index].tightest(partial(self._plan_with, others))) is None:
                return []
            steps[index] = step
        return [Remedy([(relaxations[i], step) for i, step in steps.items()])] if steps else []


def not_cancelled(result: PlanResult) -> PlanResult:
    if result.status is Status.CANCELLED:
        raise CancelledError
    return result


def _joined(all_changes: Iterable[Changes]) -> Changes:
    return {name: value for changes in all_changes for name, value in changes.items()}
