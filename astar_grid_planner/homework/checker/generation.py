"""The cases that every file is run on. They are seeded, so every student gets the same ones."""

import random
from collections.abc import Iterator
from functools import cache
from string import ascii_uppercase
from typing import Any

from .cases import Case, cheapest_costs

RANDOM_GRAPHS = ((500, 2, 5), (400, 6, 10), (60, 15, 24))
RANDOM_GRIDS = ((300, 1, 6), (300, 7, 13), (250, 16, 26), (3, 55, 60))
"""How many, and their least and greatest number of states, or of cells along a side."""
LONG_DETOURS = (4, 8, 16, 40, 200)
"""Their lengths. The longest exposes a heuristic that is 2% too high."""
DIAGONAL_DETOURS = (8, 24)
FIRST_FOUND_IS_WORSE = ("....../...#G./S.....", "....#G/S.....", "G#..../.#.#S./....../#...#.")
"""On each, some rule for ties discovers a cell of the cheapest path by a worse path first."""


@cache
def cases_for(form: str) -> list[Case]:
    """The smallest come first. A case with no path, or with no step, comes after all the rest."""
    if form == "astar":
        cases = [*_tie_traps(), *detour_grids(), *_random_grids(), *_long_searches()]
    else:
        cases = [*_detour_graphs(), *_random_graphs(), *_tie_traps(), *_long_searches()]
    return sorted(
        cases, key=lambda case: (case.solution.cost is None, case.start == case.goal, case.size)
    )


def _turned(lines: list[str]) -> Iterator[Case]:
    """A drawing in each of its eight positions, since a bug may favour one direction."""
    for quarters in range(4):
        for each in (lines, list(zip(*lines, strict=True))):
            yield Case.drawn(each, quarters)


def _tie_traps() -> Iterator[Case]:
    for drawing in FIRST_FOUND_IS_WORSE:
        yield from _turned(drawing.split("/"))


@cache
def detour_grids() -> list[Case]:
    """Grids in which the corridor straight towards the goal ends in a longer detour."""
    cases: list[Case] = []
    for length in LONG_DETOURS:
        wall = "#" * (length - 1)
        lines = ["." * (length + 3), f".{wall}##.", f"S{'.' * length}#G"]
        cases += _turned([*lines, *[f"#{wall}.#."] * 2, f"#{wall}..."])
    for side in DIAGONAL_DETOURS:  # for an h that is too high only far from both axes
        wall = "#" * side
        lines = ["." * (side + 5), f"S{wall}###.", *[f".{wall}###."] * side]
        lines += [f"{'.' * (side + 1)}#..G", f"{wall}.#.##", f"{wall}.#.##", f"{wall}...##"]
        cases += _turned(lines)
    return cases


def _detour_graphs() -> Iterator[Case]:
    for far in LONG_DETOURS:
        steps = {"S": [("A", 1), ("B", far)], "A": [("G", far)], "B": [("G", 2)], "G": []}
        yield Case("S", "G", steps, {"S": far, "A": far, "B": 0, "G": 0})


def _long_searches() -> Iterator[Case]:
    """For code that gives up after some number of steps, or takes a large number for infinity."""
    side = 49
    doors = ("#" * (side - 1) + ".", "." + "#" * (side - 1))
    snake = [doors[row // 2 % 2] if row % 2 else "." * side for row in range(side)]
    yield Case.drawn(["S" + snake[0][1:], *snake[1:-1], snake[-1][:-1] + "G"])
    room = ["." * (side - 2) + "#."] * (side - 1)
    yield Case.drawn(["S" + room[0][1:-1] + "G", *room[1:], "." * side])


def _random_grids() -> Iterator[Case]:
    chance = random.Random(0)
    for count, least, most in RANDOM_GRIDS:
        for _ in range(count):
            height, width = chance.randint(least, most), chance.randint(least, most)
            share = chance.choice((0, 0.15, 0.25, 0.25, 0.3, 0.35))
            rows = [[int(chance.random() < share) for _ in range(width)] for _ in range(height)]
            ends = [(chance.randrange(height), chance.randrange(width)) for _ in range(2)]
            for row, column in ends:
                rows[row][column] = 0
            yield Case.on_grid(rows, *ends)


def _random_graphs() -> Iterator[Case]:
    chance = random.Random(0)
    for count, least, most in RANDOM_GRAPHS:
        for _ in range(count):
            case = _random_graph(chance, chance.randint(least, most))
            # One graph in five keeps its numbers for names, since 0 is a state that `if` skips.
            yield case if chance.random() < 0.2 else with_letters(case)


def _random_graph(chance: random.Random, size: int) -> Case:
    # Sums of sixteenths are exact, so rounding never decides which path is cheapest.
    unit = chance.choice((1, 1, 1, 0.25, 0.0625))
    steps: dict[int, list[tuple[int, float]]] = {}
    for state in range(size):
        others = [other for other in range(size) if other != state]
        targets = chance.sample(others, min(chance.randint(0, 4), len(others)))
        # A step may be free, but only towards a higher number, so that no circle is free.
        steps[state] = [(to, unit * chance.randint(to < state, 9)) for to in targets]
    start, goal = chance.randrange(size), chance.randrange(size)
    # Distances in an easier graph, with lower costs and more edges, are a consistent heuristic.
    backwards: dict[int, list[tuple[int, float]]] = {state: [] for state in steps}
    discount = chance.choice((0, 0, 2, 9))
    for state, out in steps.items():
        backwards[goal].append((state, unit * chance.randint(6, 30)))
        for to, cost in out:
            backwards[to].append((state, max(cost - unit * chance.randint(0, discount), 0)))
    return Case(start, goal, steps, cheapest_costs(backwards, goal))


def with_letters(case: Case) -> Case:
    """S for the start, G for the goal, and A, B, C for the others."""
    others = [state for state in case.steps if state not in (case.start, case.goal)]
    letters = (letter for letter in ascii_uppercase if letter not in "SG")
    names: dict[Any, str] = dict(zip(others, letters, strict=False))
    return case.renamed(names | {case.goal: "G", case.start: "S"})
