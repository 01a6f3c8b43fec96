"""`astar-grid check` on model-labelled submissions, and on files that misbehave."""

import contextlib
import csv
import json
import os
import re
import shutil
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from browsers import until
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import dijkstra

from astar_grid_planner.cli.main import main
from astar_grid_planner.homework.checker.generation import cases_for
from astar_grid_planner.homework.checker.marking import OUR_TASKS, mark
from astar_grid_planner.search import textbook

SUBMISSIONS = Path(__file__).parent / "submissions"
with (SUBMISSIONS / "labels.csv").open(encoding="utf-8") as labels:
    LABELS = {row["file"].removesuffix(".txt"): row["label"] for row in csv.DictReader(labels)}
OUR_NAMES = {
    "correct": None,
    "no_route_unhandled": "no_path_unhandled",
    "missed_route": "missed_path",
}
CAUSES = {"s01": "ignores_costs", "s18": "overestimate", "s34": "hang", "s36": "keeps_state"}
"""The label of each of these is only its symptom, and its note gives this cause."""
CORRECT = Path(textbook.__file__).read_text().replace("def astar_search(", "def search(")


def marked(tmp_path, code):
    (tmp_path / "homework.py").write_text(code, encoding="utf-8")
    return mark(str(tmp_path / "homework.py"))


def scipy_cost(case):
    ids = {state: index for index, state in enumerate(case.steps)}
    edges = np.array([(ids[a], ids[b], cost) for a, b, cost in case.edges()]).reshape(-1, 3)
    graph = coo_matrix((edges[:, 2], edges[:, :2].T.astype(int)), shape=(len(ids),) * 2)
    cost = dijkstra(graph.tocsr(), indices=ids[case.start])[ids[case.goal]]
    return None if np.isinf(cost) else cost


@pytest.mark.parametrize("task", OUR_TASKS.values())
def test_every_case_has_scipys_answer_and_a_consistent_heuristic(task):
    for case in cases_for(task):
        assert case.solution.cost == scipy_cost(case)
        assert case.estimates[case.goal] == 0
        assert all(case.estimates[a] <= cost + case.estimates[b] for a, b, cost in case.edges())


@pytest.mark.parametrize("name", LABELS)
def test_a_submission_is_marked_as_it_is_labelled(name, tmp_path):
    result = mark(str(shutil.copy(SUBMISSIONS / f"{name}.txt", tmp_path / f"{name}.py")))
    expected = CAUSES.get(name, OUR_NAMES.get(LABELS[name], LABELS[name]))
    assert result.row()["mistake"] == expected
    if expected in ("goal_at_push", "no_relaxation", "overestimate"):
        (fault,) = result.faults
        case, path = fault.example.case, fault.example.reply.path
        assert sum(dict(case.steps[a])[b] for a, b in pairwise(path)) > scipy_cost(case)
        assert case.rows is not None or len(case.steps) <= 5
        assert re.match(r"At step \d+ ", fault.wrong_step)


def test_the_goal_tested_at_push_is_shown_on_three_states(tmp_path):
    early = """                if neighbour == goal:
                    return [*astar_path(state), goal]
                f = new_g"""
    code = CORRECT.replace("                f = new_g", early).replace(
        "    while frontier:",
        "    astar_path = lambda s: [*astar_path(parent[s]), s] if s in parent else [s]\n"
        "    while frontier:",
    )
    (fault,) = marked(tmp_path, code).faults
    assert (fault.failure.mistake, fault.example.case.size) == ("goal_at_push", (3, 3))
    assert fault.wrong_step.startswith("At step 2 it stops at the goal 'G', which has f = 3")


GRID = """
import heapq
def astar(grid, start, goal):
    queue, done = [(0, 0, [start])], set()
    while queue:
        _, g, path = heapq.heappop(queue)
        r, c = path[-1]
        if (r, c) == goal:
            return path
        if (r, c) not in done:
            done.add((r, c))
            for a, b in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
                if 0 <= a < len(grid) and 0 <= b < len(grid[0]) and not grid[a][b]:
                    heapq.heappush(queue, (g + 1 + (H), g + 1, path + [(a, b)]))
"""
MANHATTAN = "abs(a - goal[0]) + abs(b - goal[1])"


@pytest.mark.parametrize(
    ("heuristic", "mistake"),
    [
        (MANHATTAN, None),
        (f"0.5 * ({MANHATTAN})", None),
        (f"1.001 * ({MANHATTAN})", None),
        (f"1.03 * ({MANHATTAN})", "overestimate"),
        (f"-({MANHATTAN})", "misleading_heuristic"),
        ("0", "unused_heuristic"),
        ("abs(a - start[0]) + abs(b - start[1])", "unused_heuristic"),
        ("abs(a - goal[1]) + abs(b - goal[0])", "misleading_heuristic"),
        ("goal[0] - a + goal[1] - b", "misleading_heuristic"),
    ],
)
def test_a_heuristic_on_the_grid_is_judged_by_what_it_does(heuristic, mistake, tmp_path):
    assert marked(tmp_path, GRID.replace("(H)", f"({heuristic})")).row()["mistake"] == mistake


def test_a_search_that_never_stops_fails_and_one_that_first_lists_the_states_passes(tmp_path):
    lists_first = """
only_astar = search
def search(start, goal, neighbours, heuristic):
    edges, todo = {}, [start]
    while todo:
        if (state := todo.pop()) not in edges:
            edges[state] = neighbours(state)
            todo += [after for after, _ in edges[state]]
    return only_astar(start, goal, edges.get, heuristic)
"""
    assert marked(tmp_path, CORRECT + lists_first).passed
    goes_on = CORRECT.replace("return route[::-1]", "found = route[::-1]")
    goes_on = goes_on.replace("    while frontier:", "    found = []\n    while frontier:")
    result = marked(tmp_path, goes_on.replace("    return []", "    return found"))
    assert result.row()["mistake"] == "never_stops"


@pytest.mark.parametrize(
    ("body", "mistake", "words"),
    [
        ("while True:\n        try: pass\n        except BaseException: pass", "hang", "finish"),
        ("import os; os._exit(0)", "exit", "ends the whole program"),
        ("import os; os.abort()", "crash", "ends Python itself"),
        ("return bytearray(2**34)", "memory", "line 2"),
        ("return input()", "crash", "nobody can type"),
        ("return [start, goal], 1", "broken_path", "Return only a list"),
        ("return 'no path'", "broken_path", "Return only a list"),
        ("return [object()]", "broken_path", "<object object>"),
        ("import itertools; return itertools.repeat(start)", "broken_path", "no edge"),
        ("return heuristic(start, goal)", "crash", "one argument"),
        ("return neighbours((0, start))", "crash", "not a state"),
    ],
)
def test_a_file_that_misbehaves_is_told_how(body, mistake, words, tmp_path):
    result = marked(tmp_path, f"def search(start, goal, neighbours, heuristic):\n    {body}\n")
    assert result.row()["mistake"] == mistake
    assert words in result.row()["message"]


def test_a_file_leaves_no_process_and_no_file_behind(tmp_path):
    code = f"""
import subprocess, sys
open("litter.txt", "w").close()
sleeper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
open({str(tmp_path / "pid")!r}, "w").write(str(sleeper.pid))
"""
    assert marked(tmp_path, CORRECT + code).passed
    assert sorted(os.listdir(tmp_path)) == ["homework.py", "pid"]
    status = Path(f"/proc/{(tmp_path / 'pid').read_text()}/cmdline")
    with contextlib.suppress(OSError):  # it has gone altogether
        until(lambda: status.read_text() == "")  # a killed process takes a moment to end


def test_a_class_is_marked_file_by_file_and_names_stay_text(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = {
        "=1+1.py": CORRECT,
        "Zoë, 李.py": "\N{BYTE ORDER MARK}" + CORRECT.replace("\n", "\r\n"),
        "heapq.py": "raise ValueError('\\x1b[2J')",
        "007": "import sys; sys.exit()",
    }
    for name, code in files.items():
        Path(name).write_bytes(code.encode())
    assert main(["check", *files, "--csv", "marks.csv"]) == 1
    printed = capsys.readouterr().out
    assert "2 of 4 passed." in printed and "\x1b" not in printed
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        rows = [(row["file"], row["passed"], row["mistake"]) for row in csv.DictReader(file)]
    assert rows == [
        ("'=1+1.py", "True", ""),
        ("Zoë, 李.py", "True", ""),
        ("heapq.py", "False", "crash"),
        ("'007", "False", "exit"),
    ]
    assert main(["check", "=1+1.py", "Zoë, 李.py", "lost.py", "--json"]) == 2
    assert [row["passed"] for row in json.loads(capsys.readouterr().out)] == [1, 1, 0]


@pytest.mark.parametrize("command", ["check mine.py", "bench open --queries 2"])
def test_a_csv_file_is_replaced_only_while_nobody_has_edited_it(
    command, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    words, marks = [*command.split(), "--csv", "marks.csv"], Path("marks.csv")
    Path("mine.py").write_text("")
    main(words)
    first = marks.read_bytes()
    Path("mine.py").write_text(CORRECT)
    assert main(words) == 0 and marks.read_bytes() != first
    edited = marks.read_bytes().replace(b"True", b"False").replace(b"found", b"check")
    for name in ("marks.csv", "theirs.csv"):
        Path(name).write_bytes(edited)
        capsys.readouterr()
        assert main([*words[:-1], name]) == 2
        printed, error = capsys.readouterr()
        assert (printed, Path(name).read_bytes()) == ("", edited)
        assert error.startswith(f"error: {name} exists and may hold your own changes")


def test_marks_that_are_edited_while_a_class_is_marked_stay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(f"open({str(tmp_path / 'marks.csv')!r}, 'w').write('mine')")
    assert main(["check", "mine.py", "--csv", "marks.csv"]) == 2
    assert Path("marks.csv").read_text() == "mine"


def test_control_characters_reach_no_table_picture_or_terminal(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    name, maze = "\x01山田\N{IDEOGRAPHIC SPACE}太郎.py", "a\x02.txt"
    Path(name).write_text(
        "def search(start, goal, neighbours, heuristic):\n"
        r"    raise ValueError('a\x1b[2J\0\r\x9b\ud800\uffffz')"
    )
    Path(maze).write_text("S.G")
    outputs = ["--plot", "a.svg"], ["--plot", "b.svg"], ["--plot", "c.svg", "--csv", "c.csv"]
    main(["check", name, *outputs[0], "--csv", "a.csv"])
    main(["explain", maze, "--search", name, *outputs[1]])
    main(["bench", maze, "--search", name, "--queries", "1", *outputs[2]])
    printed = capsys.readouterr().out
    assert "a?[2J?????z" in printed and "\x1b" not in printed
    for picture in ("a.svg", "b.svg", "c.svg"):
        assert ElementTree.parse(picture).getroot().tag.endswith("svg")
    for table in ("a.csv", "c.csv"):
        text = Path(table).read_text("utf-8-sig")
        assert "a?[2J?????z" in text and f"?{name[1:]}" in text
        assert {each for each in text if each < " "} == {"\n"}


@pytest.mark.parametrize("form", ["graph", "grid"])
def test_the_starter_runs_fails_and_is_never_overwritten(form, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["exercise", "--form", form]) == 0
    assert main(["check", "my_astar.py", "--plot", "why.png"]) == 1
    assert "failed (missed_path)" in capsys.readouterr().out
    assert Path("why.png").stat().st_size > 1000
    Path("my_astar.py").write_text("my work")
    assert main(["exercise"]) == 2
    assert Path("my_astar.py").read_text() == "my work"


def test_in_a_folder_every_student_gets_a_row_and_no_helper_does(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = {
        "ann/hw.py": "from tools import search",
        "ann/tools.py": "from queues import astar_search as search",
        "ann/queues.py": Path(textbook.__file__).read_text(),
        "ann/venv/pyvenv.cfg": "",
        "ann/venv/lib/six.py": "",
        "bob/HW.PY": CORRECT,
        "bob/test_hw.py": "from HW import search",
        "eve/hw.ipynb": "{}",
        "fay/report.pdf": "",
    }
    for name, code in files.items():
        Path("class", name).parent.mkdir(parents=True, exist_ok=True)
        Path("class", name).write_text(code)
    main(["check", "class", "--json"])
    assert [(row["file"], row["mistake"]) for row in json.loads(capsys.readouterr().out)] == [
        ("class/ann/hw.py", None),
        ("class/bob/HW.PY", None),
        ("class/eve/hw.ipynb", "syntax_error"),
        ("class/fay", "no_file"),
    ]
