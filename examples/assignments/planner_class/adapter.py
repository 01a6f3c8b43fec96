"""The student's class gets a test for free places, and keeps its path in an attribute."""

from typing import Any


def adapt(student_class: Any, grid: Any, start: Any, goal: Any) -> Any:
    free = {(x, y) for y, row in enumerate(grid) for x, is_wall in enumerate(row) if not is_wall}
    planner = student_class(start, goal, free.__contains__)
    return planner.path if planner.solve() else []
