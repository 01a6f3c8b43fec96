"""What the global costmap's parameters say about its layers, its size and the body."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...deferred import deferred
from ...geometry.footprint import Footprint
from ...geometry.poses import Floats
from ...grid.cell_values import FREE, MAX_GRADED, OCCUPIED, UNKNOWN
from ...grid.costs import nav2_disc, nav2_padded, nav2_radius_for
from ...grid.window import Window
from ...grid.zone_costs import KeepoutFilter
from . import declared
from .declared import (
    INFLATION,
    KEEPOUT,
    STATIC,
)
from .footprint_text import body_of, corners_in
from .values import BadValue, class_in, names_in, nearest, value_of

shapely = deferred("shapely")

MOST_RADIUS_M = 8.0


class CostmapParameters:
    """The half of `Nav2Parameters` that is the same for every planner."""

    costmap: Mapping[str, Any]

    def of_costmap(self, name: str) -> Any:
        return value_of(self.costmap, name, declared.COSTMAP[name])

    def of_layer(self, layer: str, name: str) -> Any:
        default = declared.LAYERS[self.layers[layer]][name]
        return value_of(self.costmap, f"{layer}.{name}", default)

    def of_inflation(self, name: str) -> Any:
        """A parameter of the inflation layer. Without that layer, the radius is 0."""
        if (layer := self.inflation_layer) is not None:
            return self.of_layer(layer, name)
        return (declared.LAYERS[INFLATION] | {"inflation_radius": 0.0})[name]

    @property
    def layers(self) -> dict[str, str]:
        """The class of each layer and filter, in the order in which they run."""
        lists = (names_in(self.costmap, n, declared.COSTMAP[n]) for n in ("plugins", "filters"))
        usual = declared.USUAL_LAYERS
        return {
            layer: class_in(value_of(self.costmap, f"{layer}.plugin", usual.get(layer, "")))
            for names in lists
            for layer in names
        }

    def running(self, kind: str) -> list[str]:
        """The enabled layers of a class. That of another package may have a longer name."""
        own = (layer for layer, its in self.layers.items() if kind in its)
        return [layer for layer in own if value_of(self.costmap, f"{layer}.enabled", True)]

    @property
    def inflation_layer(self) -> str | None:
        """One that runs before the map's walls are drawn does not inflate them."""
        static = self.running(STATIC)
        return next(iter(self._inflating(static[0]) if static else self.running(INFLATION)), None)

    @property
    def keepout_layer(self) -> str | None:
        return next(iter(self.running(KEEPOUT)), None)

    @property
    def keepout_filter(self) -> KeepoutFilter | None:
        if (layer := self.keepout_layer) is None:
            return None
        cost = None
        if self.of_layer(layer, "override_lethal_cost"):
            cost = min(self.of_layer(layer, "lethal_override_cost") % 256, MAX_GRADED)
        return KeepoutFilter(bool(self._inflating(layer)), cost)

    @property
    def window(self) -> Window | None:
        """None if the costmap takes the map's size, as it does with a static layer."""
        of, sensed = self.of_costmap, declared.LAYERS.keys() - {STATIC}
        if not of("rolling_window") and not sensed.issuperset(self.layers.values()):
            return None
        if min(of("width"), of("height")) < self._cell_m:
            raise BadValue("width", "the costmap's width and height must be above 0")
        corner = None if of("rolling_window") else (of("origin_x"), of("origin_y"))
        return Window(of("width"), of("height"), self._cell_m, corner, self._unknown_value)

    @property
    def is_round(self) -> bool:
        return corners_in(self.of_costmap("footprint")) is None

    @property
    def outline(self) -> Footprint:
        """The polygon that Nav2 uses, with its padding."""
        return body_of(self._corners)

    @property
    def inscribed_radius_m(self) -> float:
        """Nav2 inflates by the largest disc round the base that fits into the outline."""
        return float(shapely.LinearRing(self._corners).distance(shapely.Point(0, 0)))

    def disc_model(self) -> dict[str, Any]:
        """The settings under which we inflate a map as this costmap does."""
        if self.is_round:
            radius_m, padding_m = self._radius_m, self._taken("footprint_padding")
        else:
            radius_m, padding_m = nav2_radius_for(self.inscribed_radius_m), 0.0
        return {
            "inflation": "nav2",
            "radius_m": round(radius_m, 6),
            "footprint_padding_m": round(padding_m, 6),
            "inflation_radius_m": self._taken("inflation_radius"),
            "cost_scaling_per_m": self._taken("cost_scaling_factor"),
        }

    def body_model(self) -> dict[str, Any]:
        """The body of a car or a lattice."""
        padding = {"footprint_padding_m": round(self._taken("footprint_padding"), 6)}
        if (corners := corners_in(self.of_costmap("footprint"))) is None:
            return {"radius_m": max(self._radius_m, 0.001)} | padding
        return {"footprint": str(body_of(corners))} | padding

    @property
    def _corners(self) -> Floats:
        if (corners := corners_in(self.of_costmap("footprint"))) is None:
            corners = nav2_disc(max(self._radius_m, 0.002))
        return nav2_padded(corners, self._taken("footprint_padding"))

    @property
    def _unknown_value(self) -> int:
        """The occupancy that the map's unknown cells have for the planner."""
        if not self.of_costmap("track_unknown_space"):
            return FREE
        return OCCUPIED if self.of_inflation("inflate_around_unknown") else UNKNOWN

    @property
    def _radius_m(self) -> float:
        if (radius_m := abs(self.of_costmap("robot_radius"))) > MOST_RADIUS_M:
            raise BadValue("robot_radius", f"robot_radius is {radius_m:g}; give it in metres")
        return float(radius_m)

    @property
    def _cell_m(self) -> float:
        if (cell_m := self.of_costmap("resolution")) <= 0:
            raise BadValue("resolution", f"resolution must be above 0, not {cell_m:g}")
        return float(cell_m)

    def _inflating(self, layer: str) -> list[str]:
        order = list(self.layers)
        return [each for each in self.running(INFLATION) if order.index(each) > order.index(layer)]

    def _taken(self, name: str) -> Any:
        return nearest(name, self._given(name))

    def _given(self, name: str) -> Any:
        is_inflations = name in declared.LAYERS[INFLATION]
        return self.of_inflation(name) if is_inflations else self.of_costmap(name)
