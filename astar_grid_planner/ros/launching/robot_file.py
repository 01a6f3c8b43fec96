"""What `params_file` says about the robot, in our words or in Nav2's."""

import os
from collections.abc import Iterable

from ...errors import InputError, finite_number
from ...geometry.footprint import Footprint
from ...maps.keepout_mask import read_mask
from ...motion.control.driver_settings import DRIVER_OPTIONS
from ...planning.settings import OPTIONS
from ..conversions.nav2_names import LIMIT_NAMES, NAV2_NODES, Statement, statements
from .setup import Setup, Values

SAME_M = 1e-6


class RobotFile:
    """The robot's body and limits. Where it says one thing twice, the more careful value counts."""

    def __init__(self, setup: Setup, nodes: Iterable[str]) -> None:
        self._setup = setup
        self._ours = {node: _without_empty(setup.users_parameters(node)) for node in nodes}
        # Under our nodes, footprint is our own name.
        sections = [
            {n: v for n, v in each.items() if n != "footprint"} for each in self._ours.values()
        ]
        sections += [setup.users_parameters(node) for node in NAV2_NODES]
        self._nav2 = [each for section in sections for each in statements(section)]

    @property
    def nav2_names(self) -> set[str]:
        """Those that this class answers for, so that no node needs to see them."""
        return {each.name for each in self._nav2}

    def refuse_size(self, node: str, answered: Values) -> None:
        """Refuse a size that is given only in Nav2's words."""
        if not answered.keys() & {"radius_m", "footprint"}:
            for each in self._said("radius_m", "footprint", "footprint_padding_m"):
                if each.ours not in answered:
                    raise InputError(f"params_file: {each.refusal(f' under {node}')}")

    def keepout(self, *nodes: str) -> Values:
        """One mask for all these nodes. Reading it now ends a bad launch early."""
        given = self._setup["keepout"]
        sources = [given] if given else [self._ours[node].get("keepout") for node in nodes]
        paths = {os.path.abspath(os.path.expanduser(str(each))) for each in sources if each}
        if len(paths) > 1:
            raise InputError(f"params_file gives {' and '.join(nodes)} different keepout masks")
        if paths:
            read_mask(path := paths.pop())
            return {"keepout": path}
        if said := self._said("keepout"):  # the server of Nav2's mask may not be running
            refusal = said[0].refusal(f" under {nodes[-1]}")
            raise InputError(f"params_file: {refusal}, or give keepout:=FILE")
        return {}

    def own_m(self, node: str, name: str) -> float | None:
        value = self._ours.get(node, {}).get(name)
        return None if value is None else finite_number(value, f"{node}'s {name}")

    def body(self) -> Values:
        """`footprint` or `radius_m`, or nothing. As in Nav2, a footprint beats `robot_radius`."""
        stated = {node: self.own_m(node, "radius_m") for node in self._ours}
        own = {node: radius_m for node, radius_m in stated.items() if radius_m is not None}
        # The planner's radius may include a margin, so it is the body's only if it stands alone.
        radii_m = [own[node] for node in own if node != "astar_planner" or len(own) == 1]
        ours = _footprints(each.get("footprint") for each in self._ours.values())
        if ours and radii_m:
            raise InputError("params_file: give either footprint or radius_m, not both")
        outlines = ours + _footprints(each.value for each in self._said("footprint"))
        if outlines and not radii_m:
            widest = _widest(outlines)
            self._note(f"a footprint of {widest.size}")
            return {"footprint": str(widest)}
        if not outlines:
            radii_m += [each.number for each in self._said("radius_m")]
        if not radii_m:
            return {}
        radius_m = max(radii_m)
        if any(each.reach_m > radius_m + SAME_M for each in outlines):
            raise InputError(
                f"params_file: Nav2's footprint does not fit into radius_m {radius_m:g}; "
                "leave out radius_m, or give radius:= or footprint:="
            )
        self._note(f"a radius of {radius_m:g} m")
        return {"radius_m": radius_m}

    def padding_m(self) -> float | None:
        option = OPTIONS["footprint_padding_m"]
        said = self._said("footprint_padding_m")
        return max((option.checked(each.name, each.number, float) for each in said), default=None)

    def limits(self, reverses: bool) -> Values:
        """The driver's speeds and accelerations that Nav2's names decide."""
        limits = {}
        for name in LIMIT_NAMES:
            own, option = self.own_m("base_driver", name), DRIVER_OPTIONS[name]
            said = [each for each in self._said(name) if reverses or not each.is_backwards]
            for each in said:
                if each.value is None and own is None:
                    raise InputError(f"params_file: {each.refusal(' under base_driver')}")
            said = [each for each in said if each.value is not None]
            lowest = min(said, key=lambda each: each.number, default=None)
            if lowest is not None and (own is None or lowest.number < own):
                assert option.limits is not None
                value = min(lowest.number, option.limits[1])
                limits[name] = option.checked(f"params_file: {lowest.name}", value, float)
                self._note(f"{name} {value:g}, from {lowest.name}")
        return limits

    def _said(self, *ours: str) -> list[Statement]:
        return [each for each in self._nav2 if each.ours in ours]

    def _note(self, text: str) -> None:
        self._setup.notes.append(f"params_file gives {text}.")


def _without_empty(values: Values) -> Values:
    return {name: value for name, value in values.items() if value != ""}


def _footprints(values: Iterable[object]) -> list[Footprint]:
    texts = (OPTIONS["footprint"].checked("footprint", value, str) for value in values)
    return [Footprint.read(text) for text in texts if text]


def _widest(outlines: list[Footprint]) -> Footprint:
    widest = max(outlines, key=lambda each: each.polygon.area)
    if not all(widest.polygon.buffer(SAME_M).covers(each.polygon) for each in outlines):
        raise InputError("params_file has footprints that differ; keep one, or give footprint:=")
    return widest
