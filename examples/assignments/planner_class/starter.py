"""A place is (x, y). A step goes to any of its 8 neighbours that is free, and costs its length."""

from collections.abc import Callable

Place = tuple[int, int]


class AStar:
    def __init__(self, start: Place, goal: Place, is_free: Callable[[Place], bool]) -> None:
        self.start, self.goal, self.is_free = start, goal, is_free
        self.path: list[Place] = []

    def solve(self) -> bool:
        """Say whether there is a path. If there is, put a cheapest one into self.path."""
        # TODO: write A*.
        return False
