"""What the driver asks of its planner: a steady heartbeat, and paths that it can trust."""

import math

from ...errors import InputError
from ...geometry.polyline import segment_lengths
from ...geometry.poses import Floats

MAX_ROUTE_M = 5000.0


class Heartbeat:
    """Hears the planner. Each beat names its run, and a planner that restarts has a new name."""

    def __init__(self) -> None:
        self._run = ""
        self._heard_s = -math.inf
        self.plans_polygon = False

    @staticmethod
    def text(run: str, plans_polygon: bool) -> str:
        return f"{run} polygon" if plans_polygon else run

    def hear(self, text: str, now_s: float, has_goal: bool) -> bool:
        """True if the goal is lost. A new planner does not know it, so nobody watches its path."""
        run, _, body = text.partition(" ")
        self.plans_polygon = body == "polygon"
        has_restarted = self._run not in ("", run)
        self._run, self._heard_s = run, now_s
        return has_restarted and has_goal

    def body_problem(self, has_polygon: bool) -> str:
        """Why the driver must not drive, if it guards another kind of body than is planned for."""
        if self.plans_polygon and not has_polygon:
            return "the planner plans for a polygon; give base_driver the same footprint"
        if self._run and has_polygon and not self.plans_polygon:
            return "base_driver has a footprint; give the planner that, and the preset lattice"
        return ""

    def age_s(self, now_s: float) -> float:
        return abs(now_s - self._heard_s)  # simulated time may jump back


def check_route(route: Floats, frame: str, map_frame: str) -> None:
    """Raises InputError if a base must not drive it."""
    if frame != map_frame:
        raise InputError(f"its frame is '{frame}', not '{map_frame}'")
    if segment_lengths(route[:, :2]).sum() > MAX_ROUTE_M:
        raise InputError(f"it is longer than the limit of {MAX_ROUTE_M:g} m")
