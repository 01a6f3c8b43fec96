"""The lecturer's assignment file, the shipped examples, adapters, and the handout."""

import shutil
from pathlib import Path

import pytest
from students import assignment, rows_of, search, write

from astar_grid_planner.cli.main import main

EXAMPLES = Path(__file__).parent.parent / "examples" / "assignments"
ADAPTER = "def adapt(function, grid, start, goal):\n    return function(start, goal, grid).path\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["grid_functions", "search_problem", "planner_class"])
def test_an_examples_solution_earns_all_and_its_handout_nothing(name, capsys):
    source = EXAMPLES / name / "assignment.yaml"
    assert main(["check", str(EXAMPLES / name / "solution.py"), "--assignment", str(source)]) == 0
    assert main(["exercise", "--assignment", str(source)]) == 0
    shutil.copy("handout/assignment-students.yaml", "a.yaml")
    shutil.copytree("handout", ".", dirs_exist_ok=True)
    (row,) = rows_of(capsys, "handout")
    assert row["score"] == 0 < row["max_score"]
    assert {task["mistake"] for task in row["tasks"]} <= {
        "missed_path",
        "too_little",
        "unused_heuristic",
    }


def test_format_1_is_read_as_it_was_released(capsys):
    text = """format: 1
seed: 2027
tasks:
  - function: a_star
    search: astar
    form: grid
    neighbours: 8
    grid: numpy
    returns: [path, expanded]
    points: 10
"""
    code = search(moves="EIGHT", is_wall="grid[a, b]", found="path, len(done)", not_found="[], 0")
    write({"a.yaml": "\N{BYTE ORDER MARK}" + text.replace("\n", "\r\n"), "ann.py": code})
    (row,) = rows_of(capsys, "ann.py")
    assert (row["student"], row["score"], row["max_score"]) == ("ann", 10, 10)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "it is empty"),
        ("tasks: []", "must begin with the line `format: 1`"),
        ("format: 2\nnew: 1", "it has format 2"),
        ("format: 1\ntasks: [", "not valid YAML"),
        ("format: 1\ntasks:", "line 2: a task must be"),
        ("format: 1\nseed: 1\nseed: 2", "line 3: seed is given twice"),
        (assignment(neighbors=8), "did you mean neighbours?"),
        (assignment(neighbours=6), "must be 4 or 8"),
        (assignment(search=None), "needs `search:`"),
        (assignment(function="a_star()"), "a name alone"),
        (assignment(points="2,5"), "write decimals with a point"),
        (assignment(points=-1), "from 0 to"),
        (assignment(points={"depth_first": 1}), "points has no key 'depth_first'"),
        (assignment(cut_corners="always"), "needs `neighbours: 8`"),
        (assignment(form="graph", grid="numpy"), "no meaning for a search on a graph"),
        (assignment(takes=["grid", "start"]), "each of grid, start, goal once"),
        (assignment(returns=["cost"]), "must name path"),
        (assignment(cell_costs=True, wall=5), "give wall another value"),
        (assignment(search="bfs", cell_costs=True), "counts steps"),
        (assignment(adapter="lost.py"), "there is no 'lost.py'"),
        (assignment(adapter="ann.py"), "must define adapt(function, grid, start, goal)"),
        (assignment({"maps": ["lost.txt"]}), "there is no map file"),
        (assignment({"provided": ["."]}), "must not hold the assignment file"),
        (assignment({"provided": "data", "maps": "data/m.txt"}), "move the private map"),
        ("format: 1\ntitle: Sheet 1: search", "put quotes round"),
        (assignment({"file": "../a.py"}), "with no folder"),
        (assignment({"seed": "spring"}), "a whole number"),
    ],
)
def test_a_mistake_in_the_file_is_named_before_anyone_is_marked(text, words, capsys):
    write({"a.yaml": text, "ann.py": "", "data/m.txt": "S.G"})
    assert main(["check", "ann.py", "--assignment", "a.yaml"]) == 2
    printed, error = capsys.readouterr()
    assert printed == "" and error.startswith("error: a.yaml: ") and words in error


def test_the_handout_has_no_secret_and_replaces_nothing(capsys):
    top = {
        "seed": 918273,
        "maps": "hidden.txt",
        "public_maps": "open.txt",
        "provided": "lib/util.py",
    }
    top["title"] = '""" + 1 / 0 + """ \\'
    files = {"hidden.txt": "S.#.G", "open.txt": "S..G", "lib/util.py": "x = 1"}
    write(files | {"a.yaml": "# the answer is 918273\n" + assignment(top)})
    assert main(["exercise", "--assignment", "a.yaml"]) == 0
    written = {str(p): p.read_text() for p in Path("handout").rglob("*") if p.is_file()}
    names = "a-students.yaml", "maps/open.txt", "my_astar.py", "util.py"
    assert sorted(written) == [f"handout/{name}" for name in names]
    assert not any("918273" in text or "hidden" in text for text in written.values())
    capsys.readouterr()
    assert main(["check", "handout/my_astar.py", "--assignment", "handout/a-students.yaml"]) == 1
    assert "missed_path" in capsys.readouterr().out
    assert main(["exercise", "--assignment", "a.yaml"]) == 0
    write({"handout/my_astar.py": "my work"})
    assert main(["exercise", "--assignment", "a.yaml"]) == 2
    assert Path("handout/my_astar.py").read_text() == "my work"


def test_the_lecturers_copy_of_a_provided_file_is_used(capsys):
    write(
        {
            "a.yaml": assignment({"provided": ["util.py", "data"]}),
            "util.py": search(),
            "data/n": "1",
        }
    )
    write({"c/ann/hw.py": "from util import a_star\nopen('data/n')", "c/ann/util.py": "1 / 0"})
    assert [row["score"] for row in rows_of(capsys, "c")] == [20]


def test_an_error_in_the_adapter_is_not_put_on_a_line_of_the_student(capsys):
    write({"a.yaml": assignment(adapter="fit.py"), "fit.py": ADAPTER})
    write({"ann.py": "def a_star(start, goal, grid):\n    pass"})
    message = rows_of(capsys, "ann.py")[0]["tasks"][0]["message"]
    assert "happens in the adapter" in message and "See line 2 of fit.py" in message


def test_a_graph_may_come_whole_and_undirected(capsys):
    code = """
def a_star(graph, start, goal):
    assert all(graph[b][a] == cost for a in graph for b, cost in graph[a].items())
    best, done = {start: (0, [start])}, set()
    while todo := best.keys() - done:
        done.add(state := min(todo, key=lambda each: best[each][0]))
        g, path = best[state]
        if state == goal:
            return path
        for to, cost in graph[state].items():
            if to not in best or g + cost < best[to][0]:
                best[to] = g + cost, [*path, to]
"""
    task = {"search": "dijkstra", "form": "graph", "takes": ["graph", "start", "goal"]}
    write({"a.yaml": assignment(undirected=True, **task), "c/ann.py": code})
    write({"c/bob.py": code.replace("g + cost < best[to][0]", "False")})
    assert [row["score"] for row in rows_of(capsys, "c")] == [20, 12]
