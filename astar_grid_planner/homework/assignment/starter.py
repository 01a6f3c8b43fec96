"""Write the starter file of an assignment: each function, with what it takes and returns."""

import re
import textwrap
from collections.abc import Iterator

from ...text import printable
from .grid_rules import MOST_CELL_COST
from .tasks import KINDS, SEARCHES, Assignment, Task

EMPTY = {"path": "[]", "cost": "None", "expanded": "0", "other": "None"}
FIGURES = {
    "cost": "cost is the cost of that path.",
    "expanded": "expanded is the number of states that you have expanded.",
    "other": "other is not marked.",
}
NEXT = {
    "astar": "the state with the smallest f = g + h",
    "dijkstra": "the state with the smallest g",
    "bfs": "the oldest state",
    "dfs": "the newest state",
}


def in_docstring(text: str) -> str:
    """A quote or a backslash must not end it."""
    return re.sub(r'["\\]', "?", printable(text))


def starter_text(assignment: Assignment, command: str) -> str:
    tasks = {task.signature.function: task for task in assignment.tasks}
    title = in_docstring(assignment.title or "Fill in each TODO.")
    head = f'"""{title}\n\nMark it:   {in_docstring(command)}\n"""\n'
    return "\n\n".join([head, *map(_function, tasks.values())])


def _function(task: Task) -> str:
    first, *rest = _search(task) if task.kind in SEARCHES else _other(task)
    about = textwrap.indent("\n".join(textwrap.fill(each, 64) for each in rest), "    ")
    todo = f"write {KINDS[task.kind]}."
    result = {"heuristic": "0", "inflation": "grid"}.get(task.kind)
    if result is None:
        todo = f"take {NEXT[task.kind]} out of the frontier, until it is the goal."
        result = ", ".join(EMPTY[name] for name in task.signature.returns)
    lines = f'"""{first}\n\n{about}\n    """', f"# TODO: {todo}", f"return {result}"
    return f"def {task.signature}:\n" + "".join(f"    {line}\n" for line in lines)


def _search(task: Task) -> Iterator[str]:
    takes, returns = task.signature.takes, task.signature.returns
    path = {"bfs": "a path with the fewest steps", "dfs": "a path"}.get(
        task.kind, "a cheapest path"
    )
    yield f"Find {path} with {KINDS[task.kind]}."
    yield f"Return ({', '.join(returns)})." if len(returns) > 1 else "Return the path."
    yield "The path is the list [start, ..., goal], or [] if there is none."
    yield from (FIGURES[name] for name in dict.fromkeys(returns) if name != "path")
    if task.takes_grid:
        yield from (*_grid(task), *_moves(task))
    else:
        yield "A state is any value that can be a key of a dict. A cost is 0 or more."
    if "neighbours" in takes:
        yield "neighbours(state) gives a list of pairs (next_state, cost)."
    if "graph" in takes:
        yield "graph[state] is a dict {next_state: cost}."
    if task.is_undirected:
        yield "Each edge runs both ways."
    if "heuristic" in takes:
        call = "heuristic(cell, goal)" if task.takes_grid else "heuristic(state)"
        yield f"{call} estimates the cost to the goal. It is consistent."


def _other(task: Task) -> Iterator[str]:
    if task.kind == "heuristic":
        yield "Estimate the cost of a cheapest path from the cell to the goal."
        yield "The estimate must be admissible and consistent, and it must save A* work."
        yield from _grid(task) if task.takes_grid else [f"A cell is {task.rules.cell_words}."]
        yield from _moves(task)
        return
    yield "Return a grid of the same size, in which each wall has grown by the radius."
    yield from _grid(task)
    near = "the distance from its centre to the centre of a wall is the radius or less"
    if task.shape == "square":
        near = "its row and its column each differ from those of a wall by the radius or less"
    yield f"The radius is in cells. A cell becomes a wall if {near}."
    yield "The edge of the map is not a wall."


def _grid(task: Task) -> Iterator[str]:
    values, rules = task.values, task.rules
    value = "grid[y][x]" if rules.cells == "x_y" else "grid[row][column]"
    free = f"{values.free:g} for a free cell"
    if rules.cell_costs:
        free = f"otherwise the cell's cost, from 1 to {MOST_CELL_COST}"
    yield f"grid is {'a numpy array' if values.is_numpy else 'a list of lists'}."
    yield f"A cell is {rules.cell_words}. {value} is {values.wall:g} for a wall, and {free}."


def _moves(task: Task) -> Iterator[str]:
    rules = task.rules
    if rules.neighbours == 8:
        yield "A cell has 8 neighbours."
    yield rules.diagonal_rule()
    if task.kind in ("bfs", "dfs"):
        return
    cost = "as much as the cell that it enters" if rules.cell_costs else "1"
    yield f"A step to a side costs {cost}."
    if rules.neighbours == 8:
        factor = "sqrt(2)" if rules.diagonal_cost == 2**0.5 else f"{rules.diagonal_cost:g}"
        yield f"A diagonal step costs {factor}{' times as much' if rules.cell_costs else ''}."
