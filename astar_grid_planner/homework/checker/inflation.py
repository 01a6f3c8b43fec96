"""Examine an inflation: each cell within the radius of a wall must become a wall."""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..assignment.grid_rules import WALL, Rows
from ..assignment.tasks import Task
from ..student.messages import Failure, Host, InflationCall, Reply
from .cases import rows_as_text
from .examiner import limits_for
from .findings import Finding

RANDOM_MAPS = 12
Distance = Callable[[int, int], float]
DISTANCES: dict[str, Distance] = {
    "disc": math.hypot,
    "square": lambda a, b: max(abs(a), abs(b)),
    "diamond": lambda a, b: abs(a) + abs(b),
}
OTHER_RULES = [(shape, less) for less in (0, 1e-6) for shape in DISTANCES]
UNCHANGED = "It returns the grid unchanged."


def inflated(rows: Rows, radius: float, shape: str) -> Rows:
    """The distance is between the centres of two cells. The edge of the map is no wall."""
    near = range(-int(radius), int(radius) + 1)
    offsets = [(a, b) for a, b in product(near, near) if DISTANCES[shape](a, b) <= radius]
    walls = [(r, c) for r, row in enumerate(rows) for c, cost in enumerate(row) if cost == WALL]
    covered = {(r + a, c + b) for r, c in walls for a, b in offsets}
    return tuple(
        tuple(WALL if (r, c) in covered else 1 for c in range(len(row)))
        for r, row in enumerate(rows)
    )


@dataclass(frozen=True)
class Inflation:
    rows: Rows
    radius: float
    right: Rows
    given: Rows | None
    """None if it gave no grid of that size."""

    def introduction(self) -> str:
        yours = ", its answer" if self.given else ""
        return f"The radius is {self.radius:g}. Here are the map{yours} and the correct answer:"

    def lines(self) -> list[str]:
        grids = [rows_as_text(each, {}) for each in (self.rows, self.given, self.right) if each]
        return ["   ".join(parts) for parts in zip(*grids, strict=True)]

    def answers(self) -> list[str]:
        return []


def inflation_findings(host: Host, task: Task) -> Iterator[Finding]:
    """A wrong shape round one wall costs only that skill. The others are then judged with it."""
    shape, less = task.shape, 0.0
    for skill in ("one_wall", "many_walls", "edges"):
        examples = []
        for rows, radius in _maps(skill, task):
            limits = limits_for((len(rows) * len(rows[0])) ** 2 // 20)
            reply = host.run(InflationCall(limits, task.grid(rows), radius))
            right = inflated(rows, radius, task.shape)
            examples.append(Inflation(rows, radius, right, _read(reply, rows, task)))
            if examples[-1].given is None:
                break
        unexplained = (e for e in examples if e.given != e.right and not _fits([e], shape, less))
        if (wrong := next(unexplained, None)) is None:
            continue
        other = next((each for each in OTHER_RULES if _fits(examples, *each)), None)
        is_unchanged = all(each.given == each.rows for each in examples)
        if wrong.given is None:
            failure = reply.failure or _not_a_grid(reply, wrong.rows)
        else:
            failure = _wrong_cell(wrong, UNCHANGED if is_unchanged else _cause(other, task.shape))
        if skill == "one_wall" and (other is None or is_unchanged):
            yield Finding(failure, set(task.points), wrong, unmarked=task.points.keys() - {skill})
            return
        yield Finding(failure, {skill}, wrong)
        shape, less = other or (shape, less)


def _fits(examples: list[Inflation], shape: str, less: float) -> bool:
    return all(each.given == inflated(each.rows, each.radius - less, shape) for each in examples)


def _maps(skill: str, task: Task) -> Iterator[tuple[Rows, float]]:
    chance = random.Random(task.seed)
    for radius in task.radii:
        reach = int(radius) + 1
        height, width = 2 * reach + 1, 2 * reach + 2
        if skill == "one_wall":
            yield _with_walls(height, width, [(reach, reach)]), radius
        elif skill == "edges":
            for wall in product((0, reach, height - 1), (0, reach, width - 1)):
                if wall != (reach, reach):
                    yield _with_walls(height, width, [wall]), radius
        for more in range(1, RANDOM_MAPS + 1) if skill == "many_walls" else ():
            inside = list(product(range(reach, reach + more), range(reach, reach + more + 1)))
            walls = chance.sample(inside, 2 + more // 3)
            yield _with_walls(height + more - 1, width + more - 1, walls), radius


def _with_walls(height: int, width: int, walls: list[tuple[int, int]]) -> Rows:
    return tuple(tuple(WALL if (r, c) in walls else 1 for c in range(width)) for r in range(height))


def _read(reply: Reply, rows: Rows, task: Task) -> Rows | None:
    """Whatever is not a free cell is a wall."""
    if reply.failure or list(map(len, reply.table)) != list(map(len, rows)):
        return None
    return tuple(tuple(1 if v == task.values.free else WALL for v in row) for row in reply.table)


def _not_a_grid(reply: Reply, rows: Rows) -> Failure:
    what = reply.wrong_kind or "a grid of another size"
    size = f"{len(rows)} rows and {len(rows[0])} columns"
    return Failure("not_a_grid", f"It returns {what}. Return a grid of {size}, as it was given.")


def _wrong_cell(example: Inflation, cause: str) -> Failure:
    cell = next(map(tuple, np.argwhere(np.not_equal(example.given or (), example.right)).tolist()))
    if example.right[cell[0]][cell[1]] == WALL:
        return Failure("too_little", f"The cell {cell} must become a wall. {cause}")
    return Failure("too_much", f"The cell {cell} must stay free. {cause}")


def _cause(rule: tuple[str, float] | None, shape: str) -> str:
    """`rule` is the shape and the loss of radius that give each of its answers."""
    if rule is None:
        return (
            "Look at the ends of each range. Read the walls from the given grid, and write into a "
            "copy, or new walls grow too. A negative index counts from the other end of a list."
        )
    if rule[0] != shape:
        return f"It grows each wall into a {rule[0]}, and not into a {shape}."
    return "A cell at exactly the radius counts too: compare with <=."
