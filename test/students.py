"""Students' code for the tests of the checker: one search, whose parts can be changed."""

import json
from pathlib import Path

import yaml

from astar_grid_planner.cli.main import main

PARTS = {
    "name": "a_star",
    "moves": "SIDES",
    "is_wall": "grid[a][b]",
    "beside": "not wall(grid, r, b) and not wall(grid, a, c)",
    "cost": "math.dist((r, c), (a, b))",
    "h": "math.dist((a, b), goal)",
    "f": "new_g + h",
    "skips": "cell in done",
    "pushes": "new_g < best.get((a, b), math.inf)",
    "at_push": "False",
    "found": "path",
    "not_found": "[]",
    "first": "pass",
    "each_round": "pass",
}
TEMPLATE = """import heapq, itertools, math
SIDES = [(0, -1), (0, 1), (-1, 0), (1, 0)]
EIGHT = SIDES + [(1, 1), (1, -1), (-1, 1), (-1, -1)]

def wall(grid, a, b):
    return not (0 <= a < len(grid) and 0 <= b < len(grid[0])) or {is_wall}

def {name}(grid, start, goal):
    {first}
    age = itertools.count(1)
    queue, best, done = [(0, 0, 0, [start])], {{start: 0}}, set()
    while queue:
        _, _, g, path = heapq.heappop(queue)
        r, c = cell = path[-1]
        if cell == goal:
            return {found}
        if {skips}:
            continue
        done.add(cell)
        {each_round}
        for a, b in [(r + down, c + right) for down, right in {moves}]:
            if not wall(grid, a, b) and ({beside}):
                new_g, h, n = g + {cost}, {h}, next(age)
                if {at_push}:
                    return path + [(a, b)]
                if {pushes}:
                    best[a, b] = new_g
                    heapq.heappush(queue, ({f}, n, new_g, path + [(a, b)]))
    return {not_found}
"""
LOOP_LINE = 12


def search(**changes):
    """With no changes, a correct A* for 4 neighbours."""
    return TEMPLATE.format(**PARTS | changes)


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": ["# Report"]}, *code]})


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def assignment(top=None, **task):
    task = {"function": "a_star", "search": "astar", "points": 20} | task
    task = {key: value for key, value in task.items() if value is not None}
    return yaml.safe_dump({"format": 1, **(top or {}), "tasks": [task]})


def rows_of(capsys, *words):
    capsys.readouterr()
    main(["check", *map(str, words), "--assignment", "a.yaml", "--json"])
    return json.loads(capsys.readouterr().out)
