"""A model as one value that remembers what was given, and the one rule for what wins."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import InputError
from ..geometry.footprint import Footprint
from ..grid.cost_rule import CostRule
from ..options import Option, options_of, setting
from ..search.algorithms import ALGORITHMS

Given = Mapping[str, Any]
"""Settings by name, and perhaps a `preset`."""
INFLATION_BAND_M = 0.33
"""How far beyond the body cells cost extra. Round the usual robot, it gives Nav2's 0.55 m."""
PRESETS: dict[str, Settings] = {}
"""`built_in.py` has ours, and `register_space` adds a user's."""
PRESET_OPTION = Option("The model whose settings the others override", PRESETS.keys(), default="")


def inflation_radius_for(radius_m: float) -> float:
    return round(radius_m + INFLATION_BAND_M, 6)


@dataclass(frozen=True)
class Settings(CostRule):
    """What all families share. Each has a subclass that declares its own settings."""

    algorithm: str = setting(
        "astar", "The search to run", choices=ALGORITHMS.keys(), is_search=True
    )
    weight: float = setting(
        1.0,
        "Multiplies h; above 1, A* is quicker but may miss the cheapest path",
        limits=(0, 100),
        label="Weight of h",
        is_search=True,
    )
    cost_weight: float = setting(
        1.0,
        "A step costs length x (1 + this x cell cost / 252)",
        limits=(0, 50),
        label="Cost weight",
        nav2=("cost_travel_multiplier", "cost_penalty"),
    )
    smooth: bool = setting(False, "Straighten the path where that is safe and costs no more")
    exact_ends: bool = setting(False, "Run between the exact ends, not between cell centres")
    goal_tolerance_m: float = setting(
        0.0,
        "A goal that cannot be reached is replaced by the nearest place within this distance",
        limits=(0, math.inf),
        nav2=("tolerance",),
    )
    preset: str = ""
    family: Any = field(default=None, repr=False)
    """The subclass of Family that plans with these settings."""
    given: Given = field(default_factory=dict, compare=False, repr=False)
    """What a map, a file or a user has said. All else follows from the preset."""
    takes_headings = False
    """Does the yaw of a start or a goal change the search?"""

    @property
    def options(self) -> dict[str, Option]:
        """The settings that have an effect under this preset."""
        return options_of(type(self))

    @property
    def base(self) -> Settings:
        """Its preset, with nothing given."""
        return PRESETS[self.preset]

    @property
    def body(self) -> float | Footprint:
        """A polygon, or the radius of a disc."""
        return self.radius_m

    @property
    def outer_radius_m(self) -> float:
        return self.radius_m

    @property
    def overrides(self) -> dict[str, Any]:
        """What was given, without what the preset would have chosen by itself."""
        usual = vars(self.base) | self.following()
        given = self.given
        return {n: given[n] for n in self.options if n in given and given[n] != usual[n]}

    @property
    def for_map(self) -> dict[str, Any]:
        """What a map keeps of them as its `model`. The choice of search is not the map's."""
        kept = (n for n, o in self.options.items() if not o.is_search and o.default is not None)
        return {"preset": self.preset} | {
            name: self.given[name] for name in kept if name in self.given
        }

    @property
    def model(self) -> str:
        """The preset's name, with whatever was changed."""
        changes = ", ".join(f"{n}={self.options[n].shown(v)}" for n, v in self.overrides.items())
        return f"{self.preset} ({changes})" if changes else self.preset

    @property
    def brief(self) -> str:
        """`model`, as short as a picture's title needs it."""
        return self.model

    @property
    def title(self) -> str:
        """The name of the search in the textbooks."""
        return ALGORITHMS[self.algorithm].title

    def guarantee(self, is_optimal: bool) -> str:
        """What holds for a path, in sentences."""
        return f"It is {'' if is_optimal else 'not '}guaranteed to be a cheapest path."

    def changed(self, /, **given: Any) -> Settings:
        return merge({"preset": self.preset, **self.given}, given=given) if given else self

    def exact(self) -> Settings | None:
        """The same model under the quickest search that finds a cheapest path, if it has one."""
        return None

    def for_trials(self) -> Settings:
        """Settings that are quick to plan with, and that find a path only if these do."""
        return self

    def as_disc(self, resolution: float) -> dict[str, Any]:
        """Settings for a search over the same cells, with the widest disc inside the body."""
        names = *options_of(CostRule), "cost_weight", "exact_ends"
        moves = {"neighbours": getattr(self, "neighbours", 8)}
        return {name: getattr(self, name) for name in names} | moves

    def with_margin(self, margin_m: float) -> Settings:
        """For a body that keeps this much further from the walls."""
        return self.changed(radius_m=round(self.radius_m + margin_m, 6))

    def decided(self) -> dict[str, Any]:
        """The values that other settings fix. Raises InputError if the settings conflict."""
        return {}

    def following(self) -> dict[str, Any]:
        """The defaults that depend on other settings."""
        if self.base.inflation_radius_m == 0:
            return {}
        return {"inflation_radius_m": inflation_radius_for(self.outer_radius_m)}


@dataclass(frozen=True)
class LimitedSettings(Settings):
    """For a space that may have too many states to search them all."""

    max_expansions: int = setting(
        500_000, "Give up after expanding this many states", limits=(1, 20_000_000)
    )
    corner_cutting: bool = False
    takes_headings = True

    def for_trials(self) -> Settings:
        return self.changed(smooth=False, max_expansions=min(self.max_expansions, 60_000))


def all_options() -> dict[str, Option]:
    return {name: option for each in PRESETS.values() for name, option in each.options.items()}


def merge(*layers: Given, given: Given) -> Settings:
    """Lay settings over each other: the preset's, then each layer in turn, and `given` on top.

    The last preset that is named holds. A layer's setting that it cannot use is left out, but
    one in `given` is refused: a footprint that is passed over would let the body hit a wall.
    """
    names = [layer["preset"] for layer in (*layers, given) if "preset" in layer]
    if names and "preset" not in given and isinstance(names[-1], str) and names[-1] not in PRESETS:
        raise InputError(
            f"the preset {names[-1]!r:.40} is not known here; "
            "give the file of that space, or choose another preset"
        )
    preset = PRESETS[PRESET_OPTION.checked("preset", names[-1] if names else "teaching")]
    options, values = preset.options, dict[str, Any]()
    for name in given.keys() - options.keys() - {"preset"}:
        _check_says_nothing(preset, name, given[name])
    for layer in (*layers, given):
        own = {n: options[n].checked(n, value) for n, value in layer.items() if n in options}
        replaced = {rival for n in own if own[n] not in (None, "") for rival in options[n].replaces}
        values = {name: value for name, value in values.items() if name not in replaced} | own
    settings = replace(preset, **values, given=values)
    settings = replace(settings, **settings.decided())
    return replace(settings, **{n: v for n, v in settings.following().items() if n not in values})


def _check_says_nothing(preset: Settings, name: str, value: Any) -> None:
    if name not in (options := all_options()):
        raise InputError(f"there is no setting {name!r}; there are {', '.join(options)}")
    if options[name].checked(name, value) != getattr(preset, name, options[name].default):
        users = " or ".join(each.preset for each in PRESETS.values() if name in each.options)
        raise InputError(f"{name} does not apply to the preset {preset.preset}; use {users}")
