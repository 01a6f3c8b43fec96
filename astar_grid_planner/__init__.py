"""Grid path planning to learn from, to call from Python, and to run in ROS 2.

>>> planner = Planner(load_map("u_wall"))
>>> result = planner.plan((3.5, 4.5), (10.5, 4.5))
>>> result.length, result.pops
(17.0, 30)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .errors import InputError
    from .experiments.heuristics import check_heuristic
    from .grid.grid_map import GridMap
    from .homework.student.search_file import register_file
    from .maps.catalog import load_map
    from .motion.navigator import Navigator
    from .motion.sensing.scan import Scan
    from .planning.planner import Planner
    from .planning.simple import astar
    from .search.algorithms import ALGORITHMS, Algorithm, Optimal, register
    from .search.best_first import Search
    from .search.dstar_lite import DStarLite
    from .search.space import Space
    from .search.textbook import astar_search
    from .search.trace import CellFigures
    from .spaces.own import register_space
    from .spaces.result import PlanResult, Status
    from .viz.slides import plot

__version__ = "0.3.0"
_MODULES = {
    "experiments.heuristics": ["check_heuristic"],
    "maps.catalog": ["load_map"],
    "errors": ["InputError"],
    "grid.grid_map": ["GridMap"],
    "motion.navigator": ["Navigator"],
    "motion.sensing.scan": ["Scan"],
    "planning.planner": ["Planner"],
    "spaces.result": ["PlanResult", "Status"],
    "planning.simple": ["astar"],
    "spaces.built_in": ["ALGORITHMS", "Algorithm", "Optimal", "register"],
    "spaces.own": ["register_space"],
    "search.best_first": ["Search"],
    "search.dstar_lite": ["DStarLite"],
    "search.space": ["Space"],
    "homework.student.search_file": ["register_file"],
    "search.textbook": ["astar_search"],
    "search.trace": ["CellFigures"],
    "viz.slides": ["plot"],
}
_HOMES = {name: f".{module}" for module, names in _MODULES.items() for name in names}
__all__ = [
    "ALGORITHMS",
    "Algorithm",
    "CellFigures",
    "DStarLite",
    "GridMap",
    "InputError",
    "Navigator",
    "Optimal",
    "PlanResult",
    "Planner",
    "Scan",
    "Search",
    "Space",
    "Status",
    "astar",
    "astar_search",
    "check_heuristic",
    "load_map",
    "plot",
    "register",
    "register_file",
    "register_space",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a node can catch Ctrl-C before numpy starts to load.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
    return globals()[name]
