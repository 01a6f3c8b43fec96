"""The cases of a task. They are seeded, so every student gets the same ones."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from string import ascii_uppercase
from threading import Lock
from typing import Any

from ..assignment.grid_rules import MOST_CELL_COST, WALL
from ..assignment.tasks import OwnMap, Task
from .cases import Case, cheapest_costs

RANDOM_GRAPHS = ((500, 2, 5), (400, 6, 10), (60, 15, 24))
RANDOM_GRIDS = ((300, 1, 6), (300, 7, 13), (250, 16, 26), (3, 55, 60))
"""How many, and their least and greatest number of states, or of cells along a side."""
LONG_DETOURS = (4, 8, 16, 40, 200)
"""Their lengths. The longest exposes a heuristic that is 2% too high."""
DIAGONAL_DETOURS = (8, 24)
FIRST_FOUND_IS_WORSE = (
    "....../...#G./S.....",
    "....#G/S.....",
    "G#..../.#.#S./....../#...#.",
    "......./.##.#../.....#G/#.##.#./S.....#",
    "G.#.../..#.#./.#..#./...#.S/##..#./......",
    "....../...#../.#..#./....#G/#.#..#/S.....",
    "..../..#./G#../.#.S",
    "......#/...#.#G/S.#..../#......",
    "G#......../..#.#.#.S./........#.",
    "......../...#..#S/.#..#.../G#......",
)
"""On each, some rule for ties discovers a cell of the cheapest path by a worse path first.

Random maps rarely do. Together they catch a search that keeps the worse parent, also with a weaker
h, one that keeps the old priority, and one that lets a later, worse path replace a better one.
"""
ROOM_THAT_LEADS_AWAY = "G........./#########./S.......#./" + "........#./" * 6 + ".........."
"""f rises with each step into it. So a search that expands a cell once for each path to that cell
needs thousands of expansions, whatever its rule for ties."""
QUERIES_PER_MAP = 2
_MAKING = Lock()


def cases_for(task: Task) -> list[Case]:
    """The smallest come first. A case with no path, or with no step, comes after all the rest."""
    with _MAKING:
        return _sorted_cases(task)


@lru_cache(maxsize=64)
def _sorted_cases(task: Task) -> list[Case]:
    if task.takes_grid:
        cases = [*_traps(task), *detour_grids(task), *_random_grids(task)]
    else:
        cases = [*_detour_graphs(task), *_random_graphs(task), *_traps(task)]
    cases += [*_long_searches(task), *(case for each in task.maps for case in on_map(task, each))]
    return sorted(
        cases,
        key=lambda c: (c.solution.cost is None, c.start == c.goal, c.source is not None, c.size),
    )


def turned(task: Task, lines: Sequence[str]) -> Iterator[Case]:
    """A drawing in each of its eight positions, since a bug may favour one direction."""
    for quarters in range(4):
        for each in (lines, list(zip(*lines, strict=True))):
            yield Case.drawn(each, quarters, task.rules, task.kind)


def _traps(task: Task) -> Iterator[Case]:
    for drawing in (*FIRST_FOUND_IS_WORSE, ROOM_THAT_LEADS_AWAY):
        yield from turned(task, drawing.split("/"))


@lru_cache(maxsize=64)
def detour_grids(task: Task) -> list[Case]:
    """Grids in which the corridor straight towards the goal ends in a longer detour."""
    cases: list[Case] = []
    for length in LONG_DETOURS:
        wall = "#" * (length - 1)
        lines = ["." * (length + 3), f".{wall}##.", f"S{'.' * length}#G"]
        cases += turned(task, [*lines, *[f"#{wall}.#."] * 2, f"#{wall}..."])
    for side in DIAGONAL_DETOURS:  # for an h that is too high only far from both axes
        wall = "#" * side
        lines = ["." * (side + 5), f"S{wall}###.", *[f".{wall}###."] * side]
        lines += [f"{'.' * (side + 1)}#..G", f"{wall}.#.##", f"{wall}.#.##", f"{wall}...##"]
        cases += turned(task, lines)
    return sorted(cases, key=lambda case: case.size)


def _detour_graphs(task: Task) -> Iterator[Case]:
    for far in LONG_DETOURS if task.kind == "astar" else ():
        steps = {"S": [("A", 1), ("B", far)], "A": [("G", far)], "B": [("G", 2)], "G": []}
        estimates = {"S": far, "A": far, "B": 0, "G": 0}
        yield Case("S", "G", _both_ways(steps) if task.is_undirected else steps, estimates)


def _long_searches(task: Task) -> Iterator[Case]:
    """For code that gives up after some number of steps, or takes a large number for infinity."""
    side = 49
    doors = ("#" * (side - 1) + ".", "." + "#" * (side - 1))
    snake = [doors[row // 2 % 2] if row % 2 else "." * side for row in range(side)]
    room = ["." * (side - 2) + "#."] * (side - 1)
    for lines in (
        ["S" + snake[0][1:], *snake[1:-1], snake[-1][:-1] + "G"],
        ["S" + room[0][1:-1] + "G", *room[1:], "." * side],
    ):
        yield Case.drawn(lines, 0, task.rules, task.kind)


def random_grid(task: Task, chance: random.Random, least: int, most: int) -> Case:
    height, width = chance.randint(least, most), chance.randint(least, most)
    share = chance.choice((0, 0.15, 0.25, 0.25, 0.3, 0.35))
    rows = [[WALL if chance.random() < share else 1 for _ in range(width)] for _ in range(height)]
    if task.rules.cell_costs:
        mud = chance.choice((0.2, 0.5, 1))
        for row, column in product(range(height), range(width)):
            if chance.random() < mud:
                rows[row][column] *= chance.randint(1, MOST_CELL_COST)
    start, goal = [(chance.randrange(height), chance.randrange(width)) for _ in range(2)]
    for row, column in (start, goal):
        rows[row][column] = 1
    return Case.on_grid(rows, start, goal, task.rules, task.kind)


def _random_grids(task: Task) -> Iterator[Case]:
    chance = random.Random(task.seed)
    for count, least, most in RANDOM_GRIDS:
        for _ in range(count):
            yield random_grid(task, chance, least, most)


def on_map(task: Task, own: OwnMap) -> Iterator[Case]:
    """The map's own query, and some between random cells."""
    rules, chance = task.rules, random.Random(task.seed)
    rows = rules.as_seen(rules.priced(own.rows))
    whole = Case(None, None, rules.steps(rows), {}, rows, rules, task.kind, own)
    if own.ends:
        yield whole.between(*map(rules.place, own.ends))
    for _ in range(QUERIES_PER_MAP):
        yield whole.between(*chance.sample(list(whole.steps), 2))


def _random_graphs(task: Task) -> Iterator[Case]:
    chance = random.Random(task.seed)
    for count, least, most in RANDOM_GRAPHS:
        for _ in range(count):
            case = _random_graph(task, chance, chance.randint(least, most))
            # One graph in five keeps its numbers for names, since 0 is a state that `if` skips.
            yield case if chance.random() < 0.2 else with_letters(case)


def _random_graph(task: Task, chance: random.Random, size: int) -> Case:
    # Sums of sixteenths are exact, so rounding never decides which path is cheapest.
    unit = chance.choice((1, 1, 1, 0.25, 0.0625))
    steps: dict[int, list[tuple[int, float]]] = {}
    for state in range(size):
        others = [other for other in range(size) if other != state]
        targets = chance.sample(others, min(chance.randint(0, 4), len(others)))
        # A step may be free, but only towards a higher number, so that no circle is free.
        steps[state] = [(to, unit * chance.randint(to < state, 9)) for to in targets]
    if task.is_undirected:
        steps = _both_ways({s: [step for step in out if step[0] < s] for s, out in steps.items()})
    start, goal = chance.randrange(size), chance.randrange(size)
    # Distances in an easier graph, with lower costs and more edges, are a consistent heuristic.
    backwards: dict[int, list[tuple[int, float]]] = {state: [] for state in steps}
    discount = chance.choice((0, 0, 2, 9))
    for state, out in steps.items():
        backwards[goal].append((state, unit * chance.randint(6, 30)))
        for to, cost in out:
            backwards[to].append((state, max(cost - unit * chance.randint(0, discount), 0)))
    case = Case(start, goal, steps, cheapest_costs(backwards, goal), search=task.kind)
    return case if task.kind == "astar" else replace(case, estimates=dict.fromkeys(steps, 0))


def _both_ways(steps: dict[Any, Any]) -> dict[Any, Any]:
    both = {state: list(out) for state, out in steps.items()}
    for state, out in steps.items():
        for to, cost in out:
            both[to].append((state, cost))
    return both


def with_letters(case: Case) -> Case:
    """S for the start, G for the goal, and A, B, C for the others."""
    others = [state for state in case.steps if state not in (case.start, case.goal)]
    letters = (letter for letter in ascii_uppercase if letter not in "SG")
    names: dict[Any, str] = dict(zip(others, letters, strict=False))
    return case.renamed(names | {case.goal: "G", case.start: "S"})
