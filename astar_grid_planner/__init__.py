"""Grid path planning to learn from, to call from Python, and to run in ROS 2.

>>> planner = Planner(load_map("u_wall"))
>>> result = planner.plan((3.5, 4.5), (10.5, 4.5))
>>> result.length, result.pops
(17.0, 30)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .grid.catalog import load_map
    from .grid.errors import InputError
    from .grid.grid_map import GridMap
    from .planning.planner import Planner
    from .planning.result import PlanResult, Status
    from .planning.simple import astar

__version__ = "0.1.0"
__all__ = ["GridMap", "InputError", "PlanResult", "Planner", "Status", "astar", "load_map"]

_HOMES = {
    "GridMap": ".grid.grid_map",
    "InputError": ".grid.errors",
    "PlanResult": ".planning.result",
    "Planner": ".planning.planner",
    "Status": ".planning.result",
    "astar": ".planning.simple",
    "load_map": ".grid.catalog",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a node can catch Ctrl-C before numpy starts to load.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
    return globals()[name]
