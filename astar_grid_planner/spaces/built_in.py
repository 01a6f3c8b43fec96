"""Our algorithms and our presets."""

from dataclasses import replace
from typing import Any

from ..geometry.footprint import Footprint
from ..search.algorithms import ALGORITHMS, RESERVED, Algorithm, Optimal, register
from ..search.best_first import Search
from ..search.dstar_lite import DStarLite, dstar_refusal
from ..search.order import Order
from ..search.refusal import Refusal
from ..search.space import Space
from ..search.variants import BreadthFirst, DepthFirst, Dijkstra, Greedy
from .grid.compiled import AnyAngle, Buckets, InOrder
from .grid.family import GridFamily
from .grid.settings import GridSettings
from .grid.space import PLAIN_GRID_ONLY, GridSpace
from .grid.theta_star import ThetaStar, theta_refusal
from .kernels.layout import IF_CHEAPER_AND_WAITING, IF_WAITING, NEVER_AGAIN
from .navfn.family import NavFnFamily
from .navfn.settings import NavFnSettings
from .se2.family import LatticeFamily, VehicleFamily
from .se2.settings import LatticeSettings, VehicleSettings
from .settings import PRESETS, inflation_radius_for

ROBOT_RADIUS_M = 0.22


def _jps_refusal(space: Space[Any]) -> Refusal | str:
    if type(space) is not GridSpace:
        return Refusal("jps", PLAIN_GRID_ONLY, "use astar")
    if not space.has_uniform_costs():
        reason = "needs all free cells to cost the same, but some would cost extra"
        return Refusal("jps", reason, "use astar", {"cost_weight": 0.0})
    return ""


_JUMPS = InOrder(jumps=True)
for _algorithm in (
    Algorithm(
        "astar",
        "A*",
        Search,
        Optimal.IF_ADMISSIBLE,
        InOrder(),
        Buckets(),
        guarantee="A* finds a cheapest path if h is consistent.",
    ),
    Algorithm(
        "dijkstra",
        "Dijkstra",
        Dijkstra,
        Optimal.ALWAYS,
        InOrder(uses_heuristic=False),
        guarantee="Dijkstra always finds a cheapest path.",
    ),
    Algorithm(
        "greedy",
        "Greedy best-first",
        Greedy,
        kernel=InOrder(g_weight=0, relaxes=IF_CHEAPER_AND_WAITING),
        guarantee="Greedy search finds a path, but not always a cheapest one.",
    ),
    Algorithm(
        "bfs",
        "Breadth-first",
        BreadthFirst,
        Optimal.IF_EQUAL_STEPS,
        InOrder(g_weight=0, uses_heuristic=False, order=Order.OLDEST, relaxes=NEVER_AGAIN),
        guarantee="Breadth-first search finds the fewest steps, and ignores their costs.",
    ),
    Algorithm(
        "dfs",
        "Depth-first",
        DepthFirst,
        kernel=InOrder(g_weight=0, uses_heuristic=False, order=Order.NEWEST, relaxes=IF_WAITING),
        guarantee="Depth-first search finds a path, which may be very long.",
    ),
    Algorithm(
        "jps",
        "Jump point search",
        None,
        Optimal.IF_ADMISSIBLE,
        _JUMPS,
        _JUMPS,
        _jps_refusal,
        "Jump point search finds a cheapest path if h is consistent.",
    ),
    Algorithm(
        "theta",
        "Theta*",
        ThetaStar,
        kernel=AnyAngle(),
        is_any_angle=True,
        refusal=theta_refusal,
        guarantee="Theta* finds a path of straight lines, but not always a cheapest one.",
    ),
    Algorithm(
        "dstar_lite",
        "D* Lite",
        DStarLite,
        Optimal.IF_ADMISSIBLE,
        refusal=dstar_refusal,
        guarantee="D* Lite finds a cheapest path, backwards: its g is the cost to the goal.",
    ),
):
    register(_algorithm)
RESERVED.update(ALGORITHMS)

_TEACHING = GridSettings(family=GridFamily)
_OCTILE = replace(_TEACHING, neighbours=8, documented_order=False)
_DISC = replace(
    _OCTILE, radius_m=ROBOT_RADIUS_M, inflation_radius_m=inflation_radius_for(ROBOT_RADIUS_M)
)
_BODY = Footprint(((0.4, 0.25), (0.4, -0.25), (-0.4, -0.25), (-0.4, 0.25)))
_VEHICLE: dict[str, Any] = {
    "footprint": str(_BODY),
    "radius_m": 0.25,  # its inner_radius_m, which only shapely could work out
    "inflation_radius_m": inflation_radius_for(_BODY.reach_m),
    "cost_weight": 2.0,
    "weight": 1.5,
    "smooth": True,
}
for _name, _settings in {
    "teaching": _TEACHING,
    "octile": _OCTILE,
    "robot": replace(_DISC, smooth=True, exact_ends=True),
    "smac2d": replace(
        _DISC,
        inflation="nav2",
        occupied_threshold=100,
        allow_unknown=True,
        corner_cutting=True,
        rounds_as_smac=True,
    ),
    "navfn": NavFnSettings(
        family=NavFnFamily,
        radius_m=_DISC.radius_m,
        inflation_radius_m=_DISC.inflation_radius_m,
        occupied_threshold=100,
        allow_unknown=True,
        goal_tolerance_m=0.5,
    ),
    "car": VehicleSettings(family=VehicleFamily, turning_radius_m=0.4, **_VEHICLE),
    "lattice": LatticeSettings(
        family=LatticeFamily,
        turning_radius_m=0.5,
        turn_in_place=True,
        turn_penalty=1.05,
        **_VEHICLE,
    ),
}.items():
    PRESETS[_name] = replace(_settings, preset=_name)
