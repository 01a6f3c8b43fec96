"""The steps of the lesson, in their order."""

from collections.abc import Iterable, Mapping

import numpy as np

from ...experiments.runs import point_robot_for
from ...grid.grid_map import Cell
from ...maps.catalog import read_map
from ...planning.methods import find_route
from ...search.trace import CellFigures
from ...text import format_number
from . import pictures
from .drawing import SCENE, wall_ids
from .searches import Searched, cells, metres
from .step import Answer, Choice, Film, Frame, Step

U_MAP = "A grid with a wall like a U on its side. The start is in the U. The goal is behind it."
RIVALS = {
    "A": ((6, 4), "just behind the wall"),
    "B": ((4, 7), "just above the wall"),
    "C": ((0, 0), "in the far corner"),
}
"""Cells to choose from. The nearer one looks, the longer the way to it is."""
ESTIMATED = (4, 5)
WEIGHT = 3
SIDES = {(0, 1): "above", (1, 0): "to the right", (0, -1): "below", (-1, 0): "to the left"}


def lesson_steps() -> list[Step]:
    grid = read_map(SCENE)
    astar, dijkstra = Searched(grid), Searched(grid, algorithm="dijkstra")
    return [
        _straight(astar),
        _frontier(dijkstra),
        _cost_so_far(dijkstra),
        _parents(dijkstra),
        _heuristic(astar),
        _smallest_f(astar),
        _race(astar, dijkstra),
        _too_much_h(),
        _no_path(),
        _own_walls(astar),
        _summary(astar),
    ]


def _choices(is_right: Mapping[str, bool]) -> list[Choice]:
    return [Choice(text, bool(right)) for text, right in is_right.items()]


def _numbers(right: float, others: Iterable[float], unit: str = "") -> list[Choice]:
    return [Choice(format_number(each, unit), each == right) for each in sorted({right, *others})]


def _straight(astar: Searched) -> Step:
    grid, result = astar.grid, astar.result
    straight = find_route(astar.planner, result.start, result.goal, direct=True)
    robot = point_robot_for(astar.planner, straight)
    frames = [Frame([*pictures.ends(grid), *pictures.robot(robot.trail)])]
    while robot.can_move:
        robot.tick()
        frames.append(Frame([*pictures.ends(grid), *pictures.robot(robot.trail)]))
    return Step(
        "Find a way to the goal",
        [
            "A robot is at the green start. It must get to the red star, which is its goal. "
            f"Each cell is {metres(grid.resolution)} wide, and the grey cells are a wall.",
        ],
        [astar.film(frames[:1], U_MAP)],
        "What happens if the robot drives straight towards the goal?",
        [Choice("Drive and see")],
        Answer(
            [
                f"It hits the wall after {metres(robot.travelled_m)}. To get out, it must first "
                "move away from the goal.",
                "So the robot must plan before it moves. [A*] (say “A star”) is an algorithm that "
                "finds the shortest path. You will now build it, one idea at a time.",
            ],
            [astar.film(frames, "The robot drives to the right, and stops at the wall.")],
        ),
    )


def _frontier(dijkstra: Searched) -> Step:
    grid, trace = dijkstra.grid, dijkstra.trace
    cell, new = trace.expanded(2)[-1], trace.frontier(2) - trace.frontier(1)

    def still(step: int, description: str) -> Film:
        layers = pictures.search(grid, trace, step, leave_room=False)
        return dijkstra.film([Frame([*layers, pictures.marked(grid, [cell])])], description)

    return Step(
        "Search one cell at a time",
        [
            "A search begins at the start. The cells that it finds wait in its [frontier]. They "
            "have yellow rings.",
            "To [expand] a cell, take it out of the frontier, and add its new neighbours: above, "
            "below, left and right. The start has just been expanded.",
        ],
        [
            still(
                1,
                "The marked cell has the start above it, a wall below it, "
                "and a free cell on each side.",
            )
        ],
        "The cell in the pink frame is expanded next. How many cells join the frontier?",
        _numbers(len(new), range(1, len(SIDES) + 1)),
        Answer(
            [
                f"{cells(len(new))} join it. A wall never joins the frontier, and the start has "
                "been expanded already.",
                "A search repeats this until it reaches the goal. But which cell of the frontier "
                "should be next?",
            ],
            [still(2, "The marked cell is expanded. The cells on its sides are in the frontier.")],
        ),
    )


def _cost_so_far(dijkstra: Searched) -> Step:
    grid, trace, last = dijkstra.grid, dijkstra.trace, dijkstra.pops
    rivals = {letter: cell for letter, (cell, _) in RIVALS.items()}
    first, *later = sorted(rivals, key=lambda letter: trace.expanded(last).index(rivals[letter]))
    g = {letter: format_number(trace.figures(cell, last).g) for letter, cell in rivals.items()}

    def frame(step: int) -> Frame:
        known = {each.cell: each.g for each in trace.discovered(step)}
        layers = [
            *pictures.search(grid, trace, step, leave_room=True),
            pictures.numbers(grid, known),
            *pictures.letters(grid, {n: cell for n, cell in rivals.items() if cell not in known}),
            *pictures.tags(grid, {n: cell for n, cell in rivals.items() if cell in known}),
        ]
        return Frame(layers, f"{cells(step)} expanded. Each number is g.")

    frames = [frame(step) for step in range(1, last + 1)]
    return Step(
        "g is the cost so far",
        [
            f"Each move to a neighbour costs {metres(grid.resolution)}. A cell's [g] is the cost "
            "of the shortest known path from the start to that cell.",
            "[Dijkstra's algorithm] always expands the frontier cell with the smallest g.",
        ],
        [dijkstra.film(frames[:1], f"{U_MAP} Three cells have letters.")],
        "Which of these cells will it expand first?",
        [
            Choice(f"{letter}, {where}", letter == first, grid.centre(cell))
            for letter, (cell, where) in RIVALS.items()
        ],
        Answer(
            [
                f"{first} is first, with g = {g[first]}. Then come "
                f"{' and '.join(f'{letter} with g = {g[letter]}' for letter in later)}. The search "
                "spreads like water, and must flow around the wall.",
                f"It stops when it expands the goal, at g = {format_number(dijkstra.result.cost)}.",
            ],
            [dijkstra.film(frames, "The search spreads out of the U, over most of the map.")],
            "slider",
        ),
    )


def _parents(dijkstra: Searched) -> Step:
    grid, trace, points = dijkstra.grid, dijkstra.trace, dijkstra.result.path
    tree = [
        *pictures.ends(grid, leave_room=True),
        pictures.arrows(grid, trace.discovered(dijkstra.pops)),
    ]
    frames = [Frame([*tree, pictures.path(points[-n:])]) for n in range(1, len(points) + 1)]
    is_below = points[:, 1].mean() < points[0, 1]
    side = "below" if is_below else "above"
    return Step(
        "The parents give the path",
        [
            "The search has reached the goal, but where is the path? Each cell remembers its "
            "[parent]: the neighbour from which it was reached. Each arrow points to a parent.",
        ],
        [dijkstra.film([Frame(tree)], "From the goal, the arrows point along the shortest path.")],
        "Follow the arrows from the goal back to the start. Where do they lead?",
        _choices({"Above the wall": not is_below, "Below the wall": is_below}),
        Answer(
            [
                f"They lead {side} the wall. Read backwards, these cells are a shortest path. "
                f"It is {dijkstra.length} long.",
                f"But Dijkstra's algorithm expanded {cells(dijkstra.pops)} to find it, because it "
                "does not know where the goal is.",
            ],
            [dijkstra.film(frames, f"The path leaves the U and passes {side} the wall.")],
        ),
    )


def _heuristic(astar: Searched) -> Step:
    grid, goal = astar.grid, astar.result.goal
    free = [(x, y) for y, x in np.argwhere(~astar.planner.costmap.blocked).tolist()]
    h = {cell: astar.trace.figures(cell, 0).h for cell in free}
    here = grid.centre(ESTIMATED)
    true_m = astar.planner.plan(here, goal).cost or 0.0
    across_m, down_m = abs(goal[0] - here[0]), abs(goal[1] - here[1])
    mark = pictures.marked(grid, [ESTIMATED])
    corner = np.array([here, (goal[0], here[1]), goal[:2]])
    after = [
        *pictures.ends(grid, leave_room=True),
        mark,
        pictures.numbers(grid, h),
        pictures.NO_WALLS.of([corner]),
    ]
    moves = f"{format_number(across_m)} moves across and {format_number(down_m)} down"
    return Step(
        "h estimates the cost that is left",
        [
            "To steer the search, we estimate how far each cell is from the goal. This estimate "
            "is the [heuristic], or [h].",
            "Our h counts the moves to the goal as if there were no walls. There are no diagonal "
            "moves. This is called the [Manhattan distance].",
        ],
        [astar.film([Frame([*pictures.ends(grid), mark])], f"The goal is {moves} from the mark.")],
        "What is h for the cell in the pink frame?",
        _numbers(h[ESTIMATED], (across_m, true_m)),
        Answer(
            [
                f"h = {format_number(h[ESTIMATED])}, for {moves}.",
                f"The real path around the wall costs {format_number(true_m)}. Walls can only "
                "make a path longer, so h is never too high. Such a heuristic is [admissible].",
            ],
            [astar.film([Frame(after, "Each number is h.")], "h falls towards the goal.")],
        ),
    )


def _sum(figures: CellFigures) -> str:
    g, h, f = map(format_number, (figures.g, figures.h, figures.f))
    return f"f = {g} + {h} = {f}"


def _why_next(queue: list[CellFigures]) -> str:
    best, *others = queue
    if any(each.f == best.f for each in others):
        return f"Next: {_sum(best)}. If several cells have the smallest f, a smaller h goes first."
    return f"Next: {_sum(best)}. This is the smallest f in the frontier."


def _smallest_f(astar: Searched) -> Step:
    grid, trace, last = astar.grid, astar.trace, astar.pops
    start, best = trace.expanded(2)
    around: dict[str, Cell] = {
        letter: (start[0] + dx, start[1] + dy)
        for letter, (dx, dy) in zip("ABCD", SIDES, strict=True)
    }
    figures = {letter: trace.figures(cell, 1) for letter, cell in around.items()}
    winner = next(letter for letter, cell in around.items() if cell == best)

    def frame(step: int) -> Frame:
        queue = trace.queue(step, grid.data.size) if step < last else []
        layers = [
            *pictures.search(grid, trace, step, leave_room=True),
            *pictures.sums(grid, trace.discovered(step)),
            pictures.marked(grid, [each.cell for each in queue[:1]], "next"),
            pictures.BAND.of([] if queue else [astar.result.path]),
        ]
        ending = f"A* has expanded the goal, so it stops. The path is {astar.length}."
        return Frame(layers, _why_next(queue) if queue else ending)

    before = [*pictures.search(grid, trace, 1, leave_room=False), *pictures.letters(grid, around)]
    return Step(
        "A* adds them: f = g + h",
        [
            "g is the cost so far, and h estimates the rest. So their sum [f] estimates the cost "
            "of a whole path through a cell.",
            "[A*] always expands the frontier cell with the smallest f.",
        ],
        [astar.film([Frame(before)], "The neighbours of the start are the frontier.")],
        "Which cell does A* expand next?",
        [
            Choice(
                f"{letter}: g = {format_number(each.g)}, h = {format_number(each.h)}",
                letter == winner,
                grid.centre(each.cell),
            )
            for letter, each in figures.items()
        ],
        Answer(
            [
                f"For {winner}, {_sum(figures[winner])}, which is the smallest. The large number "
                "in each cell is now its f.",
                "Expand some more cells. A* tries the dead end first, and then it turns back.",
            ],
            [astar.film([frame(n) for n in range(1, last + 1)], "Each found cell shows its f.")],
            "button",
        ),
    )


def _race(astar: Searched, dijkstra: Searched) -> Step:
    fewer, same = astar.pops < dijkstra.pops, astar.result.length == dijkstra.result.length
    titles = "Dijkstra: smallest g", "A*: smallest g + h"
    return Step(
        "What does h save?",
        [
            "Both searches get the same map. They differ only in which cell they expand next.",
            f"Dijkstra's algorithm expanded {cells(dijkstra.pops)}, and found a path of "
            f"{dijkstra.length}.",
        ],
        [dijkstra.end("It has covered most of the map.", titles[0]), astar.bare(U_MAP, titles[1])],
        "How many cells will A* expand, and how long will its path be?",
        _choices(
            {
                "Fewer cells, but a longer path": fewer and not same,
                "Fewer cells, and the same length": fewer and same,
                "Just as many cells": not fewer,
            }
        ),
        Answer(
            [
                f"A* expands {cells(astar.pops)} instead of {dijkstra.pops}, and its path is "
                f"{astar.length} too.",
                "As long as h is never too high, A* finds a shortest path.",
            ],
            [
                dijkstra.whole("It covers most of the map.", titles[0]),
                astar.whole("It fills the U, and then heads for the goal.", titles[1]),
            ],
            "slider",
        ),
    )


def _too_much_h() -> Step:
    grid = read_map("two_doors")
    astar, hasty = Searched(grid), Searched(grid, weight=WEIGHT)
    change_m = (hasty.result.length or 0.0) - (astar.result.length or 0.0)
    titles = "f = g + h", f"f = g + {WEIGHT} \N{MULTIPLICATION SIGN} h"
    two_doors = "A wall with two doors stands between the start and the goal."
    return Step(
        "What if h is too high?",
        [
            f"If h helps so much, why not use more of it? Let us multiply h by {WEIGHT}. This "
            "number is called the [weight] of h.",
            f"Here is a new map, with two doors. Plain A* finds a path of {astar.length}.",
        ],
        [astar.end(two_doors, titles[0]), hasty.bare(two_doors, titles[1])],
        f"Which path will A* find with a weight of {WEIGHT}?",
        _choices(
            {
                "A shorter one": change_m < 0,
                "One of the same length": change_m == 0,
                "A longer one": change_m > 0,
            }
        ),
        Answer(
            [
                f"Its path is {hasty.length} instead of {astar.length}. It hurries to the door "
                f"that looks nearer, and expands {cells(hasty.pops)} instead of {astar.pops}.",
                "An estimate that is too high can save work, but the path may not be the shortest.",
            ],
            [astar.whole(two_doors, titles[0]), hasty.whole("It takes the other door.", titles[1])],
            "slider",
        ),
    )


def _no_path() -> Step:
    sealed = Searched(read_map("sealed"))
    free = int(np.count_nonzero(~sealed.planner.costmap.blocked))
    return Step(
        "What if there is no path?",
        ["We are back at the first map, but now the wall is closed all around the start."],
        [sealed.bare("The start is in a small room with no door.")],
        "How many cells will A* expand?",
        _choices(
            {
                "None, as it sees that the wall is closed": sealed.pops == 0,
                "Only the cells inside the wall": 0 < sealed.pops < free,
                "All the free cells of the map": sealed.pops == free,
            }
        ),
        Answer(
            [
                f"It expands the {cells(sealed.pops)} that it can reach. Then the frontier is "
                "empty, and A* stops.",
                "An empty frontier proves that there is no path.",
            ],
            [sealed.whole("The search fills the room, and stops.")],
        ),
    )


def _own_walls(astar: Searched) -> Step:
    return Step(
        "Draw your own walls",
        [
            "Click or drag on the map to draw walls. Click a wall to take it away. A* searches "
            "again after each change.",
        ],
        [astar.end(f"{U_MAP} You can draw on it.")],
        f"Can you make the path longer than {astar.length}? Guess where it will go, and then draw.",
        walls=wall_ids(astar.grid),
    )


def _summary(astar: Searched) -> Step:
    return Step(
        "The whole algorithm",
        ["Put the start into the frontier. Then repeat these steps."],
        [astar.end("The search of the first map, with its path around the wall.")],
        rules=[
            "If the frontier is empty, stop. There is no path.",
            "Take out the cell with the smallest f = g + h.",
            "If it is the goal, stop. The parents lead back to the start, and that is the path.",
            "Look at each free neighbour. If it is new, or this way to it is shorter, set its g "
            "and its parent, and put it into the frontier.",
        ],
    )
