"""A vehicle's search and path as lines on the map. RViz, the browser and plots draw these."""

from typing import Any, NamedTuple

import numpy as np

from ..geometry.footprint import Footprint
from ..geometry.path import BACKWARDS, Path
from ..geometry.poses import Floats, Pose
from ..motion.teaching.body_robot import BodyRobot
from ..motion.teaching.point_robot import PointRobot
from ..search.trace import Ids, Trace
from ..spaces.result import PlanResult
from ..spaces.se2.tree import Tree
from ..text import format_number

MOST_ARCS = 1000
MOST_BODIES = 150

Lines = dict[str, list[Floats]]


class Layer(NamedTuple):
    label: str
    colour: str
    width: float
    """In points or pixels."""
    is_dashed: bool = False
    covers_path: bool = False


LAYERS = {
    "frontier_arcs": Layer("frontier", "frontier_arc", 1.0),
    "expanded_arcs": Layer("expanded", "settled_area", 1.0),
    "bodies": Layer("the body", "body", 1.0),
    "final_curve": Layer("final curve", "final_curve", 13.0),
    "backwards": Layer("backwards", "backwards", 5.5, covers_path=True),
    "current_body": Layer("just expanded", "current", 2.0),
    "free_curve": Layer("h with no walls", "free_curve", 2.5, True),
    "round_walls": Layer("h round the walls", "round_walls", 2.5, True),
    "start_body": Layer("", "start", 2.0),
    "goal_body": Layer("", "goal", 2.0),
}
"""From the bottom up. The path lies above all but those that cover it."""
WHILE_SEARCHING = ("round_walls", "free_curve", "current_body")


def outline(body: Footprint, pose: Pose) -> list[Floats]:
    """The closed polygon, and an arrowhead that points ahead."""
    if len(pose) < 3:
        return []
    corners, middle = body.at(pose), body.middle_at(pose)
    angles = pose[2] + np.array([2.3, 0, -2.3])
    arrow = middle + 0.6 * body.inner_radius_m * np.column_stack((np.cos(angles), np.sin(angles)))
    return [np.vstack((corners, corners[:1])), arrow]


def robot_outline(robot: PointRobot) -> list[Floats]:
    """Nothing, for a robot that has no body."""
    pose = *robot.position, robot.heading_rad
    return outline(robot.body, pose) if isinstance(robot, BodyRobot) else []


def result_lines(result: PlanResult, step: int | None = None) -> Lines:
    """The search after `step` expansions. It is empty for a point or a disc."""
    if not result.settings.is_vehicle:
        return {}
    body, is_over = result.settings.body, step is None or step >= result.pops_done
    lines = tree_lines(result.recording, result.pops_done if step is None else step)
    if is_over:
        lines = {name: each for name, each in lines.items() if name not in WHILE_SEARCHING}
    if result.found and is_over:
        lines |= path_lines(body, result.poses())
    return lines | {
        "start_body": outline(body, result.start),
        "goal_body": outline(body, result.goal),
    }


def tree_lines(tree: Trace[Any] | None, step: int) -> Lines:
    """The heuristics are those of the state expanded last, or else of the start."""
    if not isinstance(tree, Tree):
        return {}
    space, state = tree.space, tree.current(step) or tree.space.start
    frontier = _thinned(tree.frontier_ids(step))
    # Of a large tree only some branches are drawn, but each of them whole.
    expanded = np.union1d(
        some := _thinned(tree.settled_ids(step)), tree.ancestors(np.append(some, frontier))
    )
    lines = {"frontier_arcs": list(tree.arcs(frontier)), "expanded_arcs": list(tree.arcs(expanded))}
    if state == space.goal:
        return lines | {"final_curve": [tree.analytic_expansion]}
    return lines | {
        "round_walls": [space.obstacle_heuristic(state)[1]],
        "free_curve": [space.nonholonomic_heuristic(state)[1]],
        "current_body": outline(space.clearance.body, space.pose(state)) if step else [],
    }


def path_lines(body: Footprint, path: Path) -> Lines:
    """The body is drawn at each cusp, and each time that it has moved by about half its length."""
    ahead_m, left_m, turns = np.abs(path.steps()).T
    swept_m = np.append(0, np.cumsum(ahead_m + left_m + body.outer_radius_m * turns))
    spacing_m = max(1.2 * body.outer_radius_m, swept_m[-1] / MOST_BODIES)
    chosen = np.union1d(swept_m.searchsorted(np.arange(0, swept_m[-1], spacing_m)), path.cusps)
    edges = np.flatnonzero(np.diff(path.directions[:-1] == BACKWARDS, prepend=False, append=False))
    return {
        "bodies": [outline(body, tuple(pose))[0] for pose in path.rows[chosen]],
        "backwards": [path.points[first : last + 1] for first, last in edges.reshape(-1, 2)],
    }


def heuristics_note(tree: Trace[Any] | None, step: int) -> str:
    """The two numbers behind the lines of `tree_lines`."""
    if not isinstance(tree, Tree) or tree.current(step) == tree.space.goal:
        return ""
    space, state = tree.space, tree.current(step) or tree.space.start
    walls, curve = (
        format_number(h(state)[0], "m")
        for h in (space.obstacle_heuristic, space.nonholonomic_heuristic)
    )
    times = f", times {space.rule.weight:g}" * (space.rule.weight != 1)
    return f"h is the larger of two costs{times}: {walls} round the walls, {curve} with no walls."


def _thinned(ids: Ids) -> Ids:
    """A stride that only doubles, so that the picture does not flicker while the tree grows."""
    stride = 1 << (len(ids) // MOST_ARCS).bit_length()
    thinned: Ids = ids[ids % stride == 0]
    return thinned
