"""Each skill of each kind of task is scored apart, and its mistake is named."""

import math
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse import dok_matrix
from scipy.sparse.csgraph import dijkstra
from students import LOOP_LINE, assignment, notebook, rows_of, search, write

from astar_grid_planner.cli.main import main
from astar_grid_planner.homework.assignment.assignment_file import read_assignment
from astar_grid_planner.homework.checker.generation import cases_for
from astar_grid_planner.homework.checker.inflation import inflated
from astar_grid_planner.homework.checker.marking import mark

EIGHT = {"neighbours": 8}
COSTS = {"cell_costs": True}
ON_COSTS = {"is_wall": "grid[a][b] == math.inf", "cost": "math.dist(cell, (a, b)) * grid[a][b]"}
MANHATTAN = "abs(a - goal[0]) + abs(b - goal[1])"
FIRST_PARENT = "(a, b) not in best"
REPEATS = {"skips": "False", "pushes": "(a, b) not in done"}
COUNTS = {"found": "path, len(done)", "not_found": "[], len(done)"}
BOTH = "valid_path cheapest_path"
SEARCHES = {
    "correct": ({}, {}, "", None),
    "false for no path": ({}, {"not_found": "False"}, "no_path", "no_path_unhandled"),
    "none for no path": ({}, {"not_found": "None"}, "", None),
    "backwards": ({}, {"found": "path[::-1]"}, "valid_path", "broken_path"),
    "no start": ({}, {"found": "path[1:] or path"}, "valid_path", "broken_path"),
    "one value too many": ({}, COUNTS, "valid_path", "broken_path"),
    "diagonals": ({}, {"moves": "EIGHT"}, BOTH, "broken_path"),
    "no h": ({}, {"h": "0"}, "saves_work", "unused_heuristic"),
    "greedy": ({}, {"f": "h"}, "cheapest_path", "greedy"),
    "straight line, first parent": ({}, {"pushes": FIRST_PARENT}, "cheapest_path", "no_relaxation"),
    "repeats": ({}, REPEATS, "expands_once", "repeated_expansion"),
    "old entries, but only cheaper pushes": ({}, {"skips": "False"}, "", None),
    "every neighbour pushed": ({}, {"pushes": "True"}, "", None),
    "no path to itself": (
        {},
        {"first": "if start == goal: return []"},
        "start_is_goal",
        "missed_path",
    ),
    "hangs on itself, crashes with no path": (
        {},
        {"first": "while start == goal: x = 1", "not_found": "1 / 0"},
        "start_is_goal no_path",
        "hang",
    ),
    "numpy": ({"grid": "numpy"}, {"is_wall": "grid[a, b]"}, "", None),
    "walls are 0": ({"wall": 0}, {"is_wall": "grid[a][b] != 1"}, "", None),
    "x, y": ({"cells": "x_y"}, {"first": "grid = list(zip(*grid))"}, "", None),
    "8": (EIGHT, {"moves": "EIGHT"}, "", None),
    "8, with 4": (EIGHT, {}, "cheapest_path", "wrong_moves"),
    "8, cuts corners": (
        EIGHT,
        {"moves": "EIGHT", "beside": "True"},
        f"{BOTH} no_path",
        "broken_path",
    ),
    "8, may cut corners": (
        EIGHT | {"cut_corners": "always"},
        {"moves": "EIGHT", "beside": "1"},
        "",
        None,
    ),
    "8, diagonal costs 1": (
        EIGHT,
        {"moves": "EIGHT", "cost": "1", "h": "0.7 * math.dist((a, b), goal)"},
        "cheapest_path",
        "wrong_moves",
    ),
    "8, Manhattan": (EIGHT, {"moves": "EIGHT", "h": MANHATTAN}, "cheapest_path", "overestimate"),
    "8, first parent": (
        EIGHT,
        {"moves": "EIGHT", "pushes": FIRST_PARENT},
        "cheapest_path",
        "no_relaxation",
    ),
    "8, repeats": (EIGHT, {"moves": "EIGHT", **REPEATS}, "expands_once", "repeated_expansion"),
    "costs": (COSTS | EIGHT, {"moves": "EIGHT", **ON_COSTS}, "", None),
    "costs ignored": (COSTS, {"is_wall": ON_COSTS["is_wall"]}, "cheapest_path", "ignores_costs"),
    "count": ({"returns": ["path", "expanded"]}, COUNTS, "", None),
    "greedy, with a true count": (
        {"returns": ["path", "expanded"]},
        COUNTS | {"f": "h"},
        "cheapest_path",
        "greedy",
    ),
    "count missing": ({"returns": ["path", "expanded"]}, {}, "figures", "wrong_figure"),
    "count made up": (
        {"returns": ["path", "expanded"]},
        COUNTS | {"found": "path, len(path)"},
        "figures",
        "wrong_figure",
    ),
    "cost first": (
        {"returns": ["cost", "path"]},
        {"found": "g, path", "not_found": "None"},
        "",
        None,
    ),
    "cost wrong": (
        {"returns": ["cost", "path"]},
        {"found": "len(path), path"},
        "figures",
        "wrong_figure",
    ),
    "dijkstra": ({"search": "dijkstra", **EIGHT}, {"moves": "EIGHT", "h": "0"}, "", None),
    "dijkstra, goal at push": (
        {"search": "dijkstra", **EIGHT},
        {"moves": "EIGHT", "h": "0", "at_push": "(a, b) == goal"},
        "cheapest_path",
        "goal_at_push",
    ),
    "bfs": (
        {"search": "bfs", **EIGHT},
        {"moves": "EIGHT", "f": "n", "pushes": FIRST_PARENT},
        "",
        None,
    ),
    "bfs with a stack": (
        {"search": "bfs"},
        {"f": "-n", "pushes": FIRST_PARENT},
        "cheapest_path",
        "not_cheapest",
    ),
    "dfs": ({"search": "dfs"}, {"f": "-n", "pushes": "True"}, "", None),
    "dfs with a queue": ({"search": "dfs"}, {"f": "n"}, "depth_first", "not_depth_first"),
    "A* as dfs": ({"search": "dfs"}, {}, "depth_first", "not_depth_first"),
}
"""The task, the changes to a correct search, the skills that it loses, and its first mistake."""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def task_row(capsys, code, name="ann.py", top=None, **task):
    write({"a.yaml": assignment(top, **task), name: code})
    ((row,),) = [each["tasks"] for each in rows_of(capsys, name)]
    assert row["score"] == pytest.approx(sum(each["score"] for each in row["skills"].values()))
    return row


def lost(row):
    return {name for name, skill in row["skills"].items() if skill["score"] < skill["max_score"]}


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_loses_only_the_skills_that_it_lacks(name, capsys):
    task, changes, skills, mistake = SEARCHES[name]
    row = task_row(capsys, search(**changes), **task)
    assert (lost(row), row["mistake"]) == (set(skills.split()), mistake), row["message"]
    assert row["max_score"] == 20


@pytest.mark.parametrize(
    "body", ["return []", "return [start, goal]", "while True:\n        x = 1", "1 / 0"]
)
def test_code_that_does_not_search_earns_nothing(body, capsys):
    assert task_row(capsys, f"def a_star(grid, start, goal):\n    {body}")["score"] == 0


@pytest.mark.parametrize("extra", ["pass", "unused = [e for _ in range(12) for e in queue]"])
@pytest.mark.parametrize("tie", ["n", "-n", "h"])
def test_repeated_expansion_is_found_whatever_the_ties_and_the_speed(extra, tie):
    write(
        {
            "a.py": search(
                name="astar", h=MANHATTAN, f=f"new_g + h, {tie}", each_round=extra, **REPEATS
            ).replace("_, _, g, path", "*_, g, path")
        }
    )
    (fault,) = mark("a.py").faults
    assert (fault.failure.mistake, fault.example.case.size[0] <= 100) == (
        "repeated_expansion",
        True,
    )
    assert f"See line {LOOP_LINE}." in str(fault.failure)
    assert not fault.example.expansions or "at least" in fault.wrong_step


def test_a_correct_search_that_is_slow_passes_with_a_note():
    write({"a.py": search(name="astar", each_round="[0 for _ in done for _ in range(4)]")})
    row = mark("a.py").row()
    assert row["passed"] and "costs no points" in row["message"]


def test_an_endless_loop_is_named_by_its_first_line():
    write(
        {
            "a.py": search(
                name="astar", each_round="while g > 2:\n            x = 1\n            y = 2"
            )
        }
    )
    row = mark("a.py").row()
    assert (row["mistake"], row["message"][-12:]) == ("hang", "See line 20.")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (
            search(name="find_path"),
            "If find_path(grid, start, goal) is that function, rename it to astar",
        ),
        (search(name="astar").replace("goal):", "goal, h):"), "takes other arguments"),
        ("class A:\n    def astar(self, grid, start, goal): pass", "inside the class A"),
        (search(name="astar", moves="EIGHT"), "never diagonally"),
        (search(name="astar", is_wall="grid[a, b]"), "begin with grid = numpy.array(grid)"),
        (
            search(name="astar") + "size = input()",
            'under `if __name__ == "__main__":`. See line 30',
        ),
        (search(name="astar", first="if goal[1] >= len(grid): return []"), "len(grid[0]) columns"),
        (
            search(name="astar", f="(a, b)").replace("[(0, 0, 0,", "[(start, 0, 0,"),
            "put((f, state))",
        ),
    ],
)
def test_a_file_that_does_not_fit_is_told_what_to_change(code, words):
    write({"a.py": code})
    assert words in mark("a.py").row()["message"]


@pytest.mark.parametrize(
    "line", ["input()", "import not_installed", "while True:\n  x = 1", "exit()"]
)
def test_code_outside_the_function_costs_only_its_own_skill(line, capsys):
    assert lost(task_row(capsys, f"{line}\n{search()}")) == {"imports"}


def test_a_notebook_is_marked_without_its_commands_and_its_failing_cells(capsys):
    cells = (
        "%matplotlib inline\n!pip install x",
        "open('map.txt')",
        "%%bash\nls (",
        search(not_found="1 / 0"),
    )
    row = task_row(capsys, notebook(*cells), "ann.ipynb")
    assert lost(row) == {"no_path"} and "See line 29 of cell 5." in row["message"]


def test_only_the_skills_that_have_points_are_marked(capsys):
    row = task_row(capsys, search(h="0", not_found="1 / 0"), points={"cheapest_path": 2.5})
    assert (row["score"], row["passed"], list(row["skills"])) == (2.5, True, ["cheapest_path"])


def test_a_private_map_is_used_and_never_shown(capsys):
    write({"wide.txt": "S" + "." * 300 + "G"})
    code = search(first="if len(grid[0]) > 300: return []")
    shown, hidden = (
        task_row(capsys, code, top={key: "wide.txt"}) for key in ("public_maps", "maps")
    )
    assert "wide.txt" in shown["message"] and len(shown["case"]) == 302
    assert "wide" not in hidden["message"] and (hidden["case"], hidden["passed"]) == ("", False)


def test_the_seed_chooses_the_cases():
    def drawings(seed):
        write({"a.yaml": assignment({"seed": seed})})
        return [case.lines() for case in cases_for(read_assignment(Path("a.yaml")).tasks[0])]

    assert drawings(1) == drawings(1) != drawings(2)


@pytest.mark.parametrize("corners", ["never", "one_wall", "always"])
def test_cases_with_diagonals_and_costs_have_scipys_answer(corners):
    write({"a.yaml": assignment(neighbours=8, cell_costs=True, cut_corners=corners)})
    for case in cases_for(read_assignment(Path("a.yaml")).tasks[0])[::9]:
        costs = np.pad(case.rows, 1)
        ids, graph = np.arange(costs.size).reshape(costs.shape), dok_matrix((costs.size,) * 2)
        for r, c in np.argwhere(costs):
            for a, b in np.add(np.argwhere(costs[r - 1 : r + 2, c - 1 : c + 2]), (r - 1, c - 1)):
                beside = [costs[r, b] > 0, costs[a, c] > 0]
                if {"never": all, "one_wall": any, "always": bool}[corners](beside):
                    graph[ids[r, c], ids[a, b]] = math.hypot(a - r, b - c) * costs[a, b]
        start, goal = (ids[r + 1, c + 1] for r, c in (case.start, case.goal))
        cost = dijkstra(graph.tocsr(), indices=start)[goal]
        assert case.solution.cost == (None if cost == math.inf else pytest.approx(cost))
        assert all(case.estimates[a] <= c + case.estimates[b] + 1e-9 for a, b, c in case.edges())


@pytest.mark.parametrize(
    ("formula", "neighbours", "skills"),
    [
        ("a + b", 4, ""),
        ("(a + b) / 2", 4, ""),
        ("max(a, b)", 4, ""),
        ("(a * a + b * b) ** 0.5", 8, ""),
        ("max(a, b) + (2**0.5 - 1) * min(a, b)", 8, ""),
        ("max(a, b)", 8, ""),
        ("a + b", 8, "admissible consistent"),
        ("a * a + b * b", 4, "admissible consistent"),
        ("(a + b) / 100", 4, "saves_work"),
        ("min(a + b, 1)", 4, "saves_work"),
        ("a + b + 1", 4, "admissible"),
        ("0 if (a, b) == (3, 3) else a + b", 4, "consistent"),
        ("0", 4, "admissible consistent saves_work imports"),
        ("None", 4, "admissible consistent saves_work imports"),
    ],
)
def test_a_heuristic_alone(formula, neighbours, skills, capsys):
    code = f"def h(p, q):\n    a, b = abs(p[0] - q[0]), abs(p[1] - q[1])\n    return {formula}"
    row = task_row(capsys, code, function="h", search=None, kind="heuristic", neighbours=neighbours)
    assert lost(row) == set(skills.split())


INFLATE = """
def grow(grid, radius):
    out = {copy}
    for r in range(len(grid)):
        for c in range(len(grid[0])):
            for a in range(-radius, radius + 1) if grid[r][c] else ():
                for b in range(-radius, radius + 1):
                    if {near} and {least} <= r + a < len(grid) and {least} <= c + b < len(grid[0]):
                        out[r + a][c + b] = 1
    return out
"""
ALL = "one_wall many_walls edges imports"


@pytest.mark.parametrize(
    ("changes", "skills", "words"),
    [
        ({}, "", ""),
        ({"near": "a * a + b * b < radius**2"}, "one_wall", "compare with <="),
        ({"near": "True"}, "one_wall", "into a square, and not into a disc"),
        ({"near": "False"}, ALL, "unchanged"),
        ({"least": -9}, "edges", "A negative index"),
        ({"copy": "grid"}, ALL, "write into a copy"),
    ],
)
def test_an_inflation(changes, skills, words, capsys):
    parts = {
        "copy": "[list(row) for row in grid]",
        "near": "a * a + b * b <= radius**2",
        "least": 0,
    }
    row = task_row(
        capsys, INFLATE.format(**parts | changes), function="grow", search=None, kind="inflation"
    )
    assert lost(row) == set(skills.split()) and words in row["message"]


@pytest.mark.parametrize("radius", [0, 1, 1.5, 2, 5])
def test_the_right_inflation_is_scipys(radius):
    rows = (np.random.default_rng(0).random((20, 30)) > 0.02).astype(int)
    assert np.array_equal(
        inflated(rows.tolist(), radius, "disc"), ndimage.distance_transform_edt(rows) > radius
    )
    square = ndimage.distance_transform_cdt(rows, "chessboard") > radius
    assert np.array_equal(inflated(rows.tolist(), radius, "square"), square)


def test_what_a_student_raises_on_a_private_map_is_not_shown(capsys):
    write({"wide.txt": "S" + "." * 300 + "G"})
    code = search(first="if len(grid[0]) > 300: raise ValueError(grid)")
    message = task_row(capsys, code, top={"maps": "wide.txt"})["message"]
    assert message.endswith("is not shown. It raises ValueError. See line 9.")


def test_recursion_that_is_too_deep_for_the_lecturers_map_costs_nothing(capsys):
    code = """
def a_star(grid, start, goal, seen=None):
    seen, (r, c) = seen or {start}, start
    for a, b in ((r, c + 1), (r + 1, c), (r, c - 1), (r - 1, c)) if start != goal else ():
        if 0 <= a < len(grid) and 0 <= b < len(grid[0]) and not grid[a][b] and (a, b) not in seen:
            seen.add((a, b))
            if rest := a_star(grid, (a, b), goal, seen):
                return [start, *rest]
    return [start] if start == goal else []
"""
    write({"long.txt": "S" + "." * 12_000 + "G"})
    row = task_row(capsys, code, top={"maps": "long.txt"}, search="dfs")
    assert row["passed"] and "12,002 cells" in row["message"]


def test_a_crash_with_no_path_is_not_explained_by_a_start_that_is_the_goal(capsys):
    row = task_row(
        capsys,
        search(
            first="fail = lambda: 1 / 0", found="path[1:] and path or fail()", not_found="fail()"
        ),
    )
    assert row["skills"]["no_path"]["mistake"] == "no_path_unhandled"


def test_one_fault_is_explained_once_and_an_untested_skill_is_not_called_wrong(capsys):
    row = task_row(capsys, search(moves="EIGHT", beside="True"), neighbours=8)
    assert row["skills"]["no_path"]["message"] == row["skills"]["valid_path"]["message"]
    write({"ann.py": search(first="return []")})
    main(["check", "ann.py", "--assignment", "a.yaml"])
    assert "not marked  The file can be imported" in capsys.readouterr().out
