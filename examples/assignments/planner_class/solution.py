"""A solution that earns all points."""

import math
from collections.abc import Callable
from itertools import product

Place = tuple[int, int]


class AStar:
    def __init__(self, start: Place, goal: Place, is_free: Callable[[Place], bool]) -> None:
        self.start, self.goal, self.is_free = start, goal, is_free
        self.path: list[Place] = []

    def solve(self) -> bool:
        g, paths = {self.start: 0.0}, {self.start: [self.start]}
        frontier = {self.start: 0.0}
        while frontier:
            x, y = place = min(frontier, key=frontier.__getitem__)
            if place == self.goal:
                self.path = paths[place]
                return True
            del frontier[place]
            for to in filter(self.is_free, product((x - 1, x, x + 1), (y - 1, y, y + 1))):
                if (new_g := g[place] + math.dist(place, to)) < g.get(to, math.inf):
                    g[to], paths[to] = new_g, [*paths[place], to]
                    frontier[to] = new_g + math.dist(to, self.goal)
        return False
