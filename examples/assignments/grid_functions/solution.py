"""A solution that earns all points."""

import heapq
import math
from collections import deque
from collections.abc import Iterator

Cell = tuple[int, int]
Grid = list[list[int]]
SIDES = [(-1, 0), (0, 1), (1, 0), (0, -1)]
DIAGONALS = [(-1, 1), (1, 1), (1, -1), (-1, -1)]


def inflate(grid: Grid, radius: float) -> Grid:
    walls = [(r, c) for r, row in enumerate(grid) for c, is_wall in enumerate(row) if is_wall]
    return [
        [int(any(math.dist((r, c), wall) <= radius for wall in walls)) for c in range(len(row))]
        for r, row in enumerate(grid)
    ]


def distance(cell: Cell, goal: Cell) -> float:
    return math.dist(cell, goal)


def bfs(grid: Grid, start: Cell, goal: Cell) -> tuple[list[Cell], int]:
    paths, frontier, expanded = {start: [start]}, deque([start]), 0
    while frontier:
        cell, expanded = frontier.popleft(), expanded + 1
        if cell == goal:
            return paths[goal], expanded
        for to in neighbours(grid, cell, SIDES):
            if to not in paths:
                paths[to] = [*paths[cell], to]
                frontier.append(to)
    return [], expanded


def a_star(grid: Grid, start: Cell, goal: Cell) -> tuple[list[Cell], int]:
    frontier, expanded = [(0.0, 0.0, [start])], set()
    while frontier:
        _, g, path = heapq.heappop(frontier)
        if (cell := path[-1]) in expanded:
            continue
        expanded.add(cell)
        if cell == goal:
            return path, len(expanded)
        for to in neighbours(grid, cell, SIDES + DIAGONALS):
            new_g = g + math.dist(cell, to)
            heapq.heappush(frontier, (new_g + distance(to, goal), new_g, [*path, to]))
    return [], len(expanded)


def neighbours(grid: Grid, cell: Cell, moves: list[Cell]) -> Iterator[Cell]:
    row, column = cell
    for r, c in ((row + down, column + right) for down, right in moves):
        is_inside = 0 <= r < len(grid) and 0 <= c < len(grid[0])
        if is_inside and not (grid[r][c] or grid[row][c] or grid[r][column]):
            yield r, c
