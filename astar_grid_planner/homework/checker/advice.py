"""What to tell a student about each mistake."""

from ..assignment.tasks import Task
from ..student.messages import Failure
from .examiner import most_rounds
from .trial import Trial

ADVICE = {
    "goal_at_push": "It tests for the goal when it adds a state to the frontier. A cheaper path to "
    "the goal may still be found. Test for the goal when a state leaves the frontier.",
    "no_relaxation": "It misses a cheaper path to a state that it has already discovered. For such "
    "a path, do all three: store the new g, store the new parent, and push the state again.",
    "overestimate": "Its f gives h too much weight, so h overestimates. Look for a factor "
    "above 1, a square with no root, the h of the wrong state, an h that is stored in g, or a g "
    "that is missing from f.",
    "greedy": "It orders the frontier by h alone, which is greedy search. Use f = g + h.",
    "ignores_costs": "It does not use the cost of each step. A neighbour's g is its parent's g "
    "plus that cost.",
    "unused_heuristic": "It never calls the heuristic. Order the frontier by f = g + h.",
    "ordered_by_state": "It orders the frontier by the states themselves. Put the priority first "
    "in each entry, as in put((f, state)). The second argument of put is not a priority.",
    "no_path_unhandled": "It fails when there is no path. Check what it does when the frontier "
    "is empty: the path must then be [].",
    "keeps_state": "It is right on its first call, but it remembers something from earlier calls. "
    "Look for a global variable, or for a default argument such as visited=set().",
}
ONE_STATE = "When the start is the goal, the path is [start]."
LOST_NEIGHBOUR = (
    "Check that every legal neighbour is added to the frontier, and every early return."
)
GIVES_NONE = " Check the return too: list.reverse() gives None."
GENERAL = {
    "astar": "Check that g adds up the cost of each step, that a cheaper path to a known state "
    "replaces the old one, that h never overestimates, and that the smallest f = g + h is next.",
    "dijkstra": "Check that g adds up the cost of each step, that a cheaper path to a known state "
    "replaces the old one, and that the smallest g is next.",
    "bfs": "Take the oldest state out of the frontier, and keep the first parent of each state.",
}
MANHATTAN = " With diagonal steps, the Manhattan distance overestimates too."
NEEDS_NUMPY = (
    "It needs a numpy array, but grid is a list of lists. Use len(grid), len(grid[0]) and "
    "grid[row][column], or begin with grid = numpy.array(grid)."
)
NEEDS_LISTS = (
    "It needs a list of lists, but grid is a numpy array. Begin with grid = grid.tolist()."
)
AXES = {
    "row_column": "It mixes up rows and columns. A cell is (row, column), its value is "
    "grid[row][column], there are len(grid) rows, and there are len(grid[0]) columns.",
    "x_y": "It mixes up x and y. A cell is (x, y), its value is grid[y][x], x is below "
    "len(grid[0]), and y is below len(grid).",
}


def advice_for(mistake: str, trial: Trial, task: Task) -> Failure:
    """The symptom, and then its cause."""
    assert trial.symptom is not None
    text = f"{trial.symptom.text} {_advice(mistake, trial, task)}".strip()
    return trial.symptom._replace(mistake=mistake, text=text)


def _advice(mistake: str, trial: Trial, task: Task) -> str:
    case, rules = trial.case, task.rules
    if mistake == "repeated_expansion":
        return (
            f"Its main loop went round more than {most_rounds(case):,} times for "
            f"{len(case.steps):,} states. When a state leaves the frontier, skip it if it has "
            "already been expanded. "
            "Add a neighbour to the frontier only if it is new, or its path is cheaper."
        )
    if mistake == "wrong_grid_type":
        return NEEDS_LISTS if task.values.is_numpy else NEEDS_NUMPY
    if mistake == "swapped_axes":
        return AXES[rules.cells]
    if mistake == "wrong_moves":
        cost = "1" if task.kind == "bfs" else f"{rules.diagonal_cost:.4g} times a straight one"
        return (
            "Its paths would be right for other moves. Here a cell has 8 neighbours, and a "
            f"diagonal step costs {cost}. {rules.diagonal_rule()}"
        )
    if mistake == "overestimate" and task.takes_grid and rules.cost_across < 2:
        return ADVICE[mistake] + MANHATTAN
    if mistake == "no_path_unhandled" and trial.reply.wrong_kind:
        return "There is no path in this case."
    if mistake in ADVICE:
        return ADVICE[mistake]
    if case.start == case.goal:
        return ONE_STATE
    if mistake == "missed_path":
        return LOST_NEIGHBOUR + GIVES_NONE if trial.reply.returned_none else LOST_NEIGHBOUR
    return GENERAL[task.kind] if mistake == "not_cheapest" else ""
