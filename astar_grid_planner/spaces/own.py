"""A user's own Space as a family, and so as a preset."""

import os
import runpy
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from ..errors import InputError, finite_pose
from ..files import python_file
from ..geometry.poses import Pose
from ..grid.costmap import Costmap
from ..search.refusal import SearchRefused
from ..search.space import Space
from ..text import describe_heading
from .built_in import PRESETS
from .family import Family
from .refusals import not_open
from .relaxation import Cause, Choices, Relaxation, limit_relaxations
from .result import Failure, PlanResult
from .settings import LimitedSettings, Settings

CONTRACT = "Its class must take a costmap, and a state must be hashable, as a tuple is"
_PACKAGE = os.path.dirname(os.path.dirname(__file__))


@dataclass(frozen=True)
class OwnSettings(LimitedSettings):
    """The space decides its own costs and its own path, so it has no settings for them."""

    space: Any = None
    weight: float = 1.0
    cost_weight: float = 1.0
    smooth: bool = False
    exact_ends: bool = False

    def exact(self) -> Settings:
        return self.changed(algorithm="dijkstra")


def naming_faults(function: Callable[..., Any]) -> Any:
    """Turn an error in the user's code into an InputError that gives its line."""

    @wraps(function)
    def guarded(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except (InputError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            theirs = [
                each for each in frames if not each.filename.startswith((_PACKAGE, "<frozen"))
            ]
            where = "".join(f" at {each.filename}, line {each.lineno}" for each in theirs[:1])
            # With no line of theirs to show, it is we who could not use what they gave.
            hint = f". {CONTRACT}" if isinstance(error, TypeError) and not theirs else ""
            raise InputError(
                f"your space failed{where}: {type(error).__name__}: {error}{hint}"
            ) from error

    return guarded


class OwnFamily(Family):
    settings: OwnSettings
    may_jump = True
    solve = naming_faults(Family.solve)
    _reachable = naming_faults(Family._reachable)

    def __init__(self, costmap: Costmap, settings: OwnSettings) -> None:
        super().__init__(costmap, settings)
        self.space, self.most_pops = naming_faults(settings.space)(costmap), settings.max_expansions
        if refusal := self.algorithm.refusal(self.space):
            raise SearchRefused(refusal)
        self.guarantees_optimum = self.algorithm.is_optimal_on(self.space)

    @naming_faults
    def ends(self, start: Pose, goal: Pose) -> tuple[Any, ...] | Failure:
        states = []
        for role, pose in (("start", start), ("goal", goal)):
            if (cell := self.grid.cell_at(pose)) is None or not self.costmap.is_open(*cell):
                return not_open(self.costmap, pose, role)
            if (state := self.space.state_at(pose)) is None:
                return Failure.of_end(role, "blocked", pose, "is no state of this space")
            finite_pose(self.space.pose(state), f"pose({state!r:.60})")
            states.append(state)
        return tuple(states)

    def ways_through(self, start: Pose, place: Pose) -> list[Pose]:
        """With no yaw, `state_at` would choose just one of the states in that cell."""
        reached, cell = self._reachable(start) if len(place) == 2 else [], self.grid.cell_at(place)
        return [*dict.fromkeys(p for p in reached if self.grid.cell_at(p) == cell)] or [place]

    def relaxations(self, result: PlanResult) -> list[Relaxation]:
        steps = [{"radius_m": mm / 1000} for mm in range(round(1000 * self.settings.radius_m))]
        smaller = Relaxation(Cause.NARROW, steps, "a radius of {radius_m:g} m".format_map)
        others = (
            self.ways_through(result.start, result.goal[:2])
            if self.grid.cell_at(result.goal)
            else []
        )
        yaws = [int(1000 * pose[2]) / 1000 for pose in others[::-1] if len(pose) > 2]
        heading = Choices(
            Cause.HEADING,
            [{"goal_yaw_rad": yaw} for yaw in yaws],
            lambda changes: f"a heading of {describe_heading(changes['goal_yaw_rad'])} at the goal",
            "It can reach {place}, but only with another heading.",
            moves_an_end=True,
        )
        return [*limit_relaxations(result), heading, smaller]


def register_space(name: str, space: type[Space[Any]]) -> None:
    """Make a Space a preset. A name can be registered again, as when a notebook's cell is rerun.

    `space(costmap)` must give the space on one map, and `state_at(pose)` the state for an end.
    """
    if not (isinstance(name, str) and name.isidentifier()):
        raise InputError(f"a space's name must be one word, such as 'turning', not {name!r:.60}")
    if name in PRESETS and not isinstance(PRESETS[name], OwnSettings):
        raise InputError(f"the name {name} is taken; choose another")
    if not (isinstance(space, type) and issubclass(space, Space)):
        raise InputError(f"register_space takes a name and a subclass of Space, not {space!r:.60}")
    for method in ("neighbours", "pose", "state_at"):
        if getattr(space, method) is getattr(Space, method):
            raise InputError(f"{space.__name__} needs the method {method}, to be used by a Planner")
    PRESETS[name] = OwnSettings(preset=name, family=OwnFamily, space=space)


def load_space(path: str | os.PathLike[str]) -> str:
    """Run a Python file that calls `register_space`. Gives the name of its first space."""
    file, before = python_file(path), dict(PRESETS)
    naming_faults(runpy.run_path)(str(file))
    for name, settings in PRESETS.items():
        if settings is not before.get(name):
            return name
    raise InputError(
        f'{file.name} registers no space; end it with register_space("name", YourSpace)'
    )
