"""Grid path planning to learn from, to call from Python, and to run in ROS 2.

>>> planner = Planner(load_map("u_wall"))
>>> result = planner.plan((3.5, 4.5), (10.5, 4.5))
>>> result.length, result.pops
(17.0, 30)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # `as` tells a type checker that the name is public.
    from .errors import InputError as InputError
    from .experiments.heuristics import check_heuristic as check_heuristic
    from .grid.grid_map import GridMap as GridMap
    from .homework.student.search_file import register_file as register_file
    from .maps.catalog import load_map as load_map
    from .motion.navigator import Navigator as Navigator
    from .motion.sensing.scan import Scan as Scan
    from .planning.planner import Planner as Planner
    from .planning.simple import astar as astar
    from .search.algorithms import ALGORITHMS as ALGORITHMS
    from .search.algorithms import Algorithm as Algorithm
    from .search.algorithms import Optimal as Optimal
    from .search.algorithms import register as register
    from .search.best_first import Search as Search
    from .search.dstar_lite import DStarLite as DStarLite
    from .search.space import Space as Space
    from .search.textbook import astar_search as astar_search
    from .search.trace import CellFigures as CellFigures
    from .spaces.own import register_space as register_space
    from .spaces.result import PlanResult as PlanResult
    from .spaces.result import Status as Status
    from .viz.lecture.deck import save_slides as save_slides
    from .viz.slides import plot as plot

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
    "viz.lecture.deck": ["save_slides"],
    "viz.slides": ["plot"],
}
_HOMES = {name: f".{module}" for module, names in _MODULES.items() for name in names}
if not TYPE_CHECKING:  # a type checker would read a computed list as an empty one
    __all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a node can catch Ctrl-C before numpy starts to load.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
    return globals()[name]
