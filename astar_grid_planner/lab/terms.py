"""What the lab's words mean. The page shows each meaning where its word stands."""

from collections.abc import Sequence

from ..planning.methods import method_title
from ..search.algorithms import ALGORITHMS
from ..search.order import Order
from ..spaces.rows import below_f
from ..viz.scene import view_of
from .question import Pane

TERMS = {
    "g": "g is the cost of the cheapest known path from the start to here.",
    "h": "h, the heuristic, is an estimate of the cost from here to the goal.",
    "f": "f is the number by which a search ranks its frontier. In A*, f = g + h.",
    "parent": "The parent is the cell before this one, on its cheapest known path.",
    "frontier": "The frontier holds the cells that have been found, and wait to be expanded.",
    "expanded": "To expand a cell is to take it out of the frontier, and look at its neighbours.",
    "just expanded": "This cell was taken out of the frontier in the last step.",
    "path length": "The length of the path, in metres. It is known when the search is over.",
    "cost": "The cost is the length that the search found, plus penalties, such as those for mud.",
    "trail": "The trail shows where the robot has driven.",
    "scene": "A scene is a map with a start and a goal.",
    "method": "The method is the search that looks for the path.",
    "preset": "A preset says how the robot moves, how large it is, and what costs extra.",
    "heuristic": (
        "The heuristic h estimates the cost to the goal. Manhattan counts side steps, Octile also "
        "diagonal steps, and Euclidean is the straight line. Automatic fits the robot's moves."
    ),
    "weight": (
        "The weight multiplies h. Above 1, A* often expands fewer cells, "
        "but it may miss the cheapest path."
    ),
    "other_weight": "The second search's weight of h. If it is empty, both have the same weight.",
    "side_by_side": "Run a second search on the same map, beside the first.",
    "show_numbers": "Write the search's numbers in each cell that it has found.",
    "radius_m": "The robot is a disc with this radius. With 0, it is a point.",
    "cost_weight": "The cost weight multiplies the extra cost of mud, and of cells near a wall.",
    "corner_cutting": "Let a diagonal step pass the corner of a wall.",
    "footprint": "The corners of the body, as [x, y] in metres. Leave it empty for a round body.",
    "turning_radius_m": "The radius of the tightest circle that the vehicle can drive.",
    "reverse": "Let the vehicle drive backwards.",
}


def how_to_read(panes: Sequence[Pane]) -> str:
    """The words of the frontier's table, as they hold for these searches."""
    pane = max(panes, key=_uses_heuristic)  # the first that has all three letters
    trace, view = pane.result.recording, view_of(pane.result)
    if trace is None:
        return ""
    frontier = f"The frontier holds the {view.noun}s that wait."
    if view.verb != "expanded":  # a wave has other numbers, and its own key
        return frontier
    origin, end = ("goal", "start") if trace.order is Order.SMALLEST_F_THEN_G else ("start", "goal")
    lines = [
        f"{frontier} A step expands one: it leaves, and its new neighbours join.",
        f"g is the cost from the {origin}.",
    ]
    if _uses_heuristic(pane):
        lines.append(f"h estimates the cost to the {end}.")
    if trace.order in (Order.SMALLEST_F, Order.SMALLEST_F_THEN_G):
        made_of = {"g + h": "f = g + h", "": "f = g"}.get(below_f(trace), "f ranks them")
        whose = f"In {method_title(pane.method)}, " if len(panes) > 1 else ""
        lines.append(f"{whose}{made_of}, and the smallest f goes first.")
    return "\n".join(lines)


def _uses_heuristic(pane: Pane) -> bool:
    return ALGORITHMS[pane.planner.settings.algorithm].uses_heuristic
