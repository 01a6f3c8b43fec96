"""A student's file as an algorithm: in a Planner, in the commands and in the lab."""

import json
import math
import shutil
import threading
import time
from pathlib import Path

import pytest
from students import search
from test_checker import CORRECT, GRID, LABELS, MANHATTAN, SUBMISSIONS

from astar_grid_planner import InputError, Planner, Status, load_map, register_file
from astar_grid_planner.cli.main import main
from astar_grid_planner.homework.student import search_file
from astar_grid_planner.lab import readout
from astar_grid_planner.lab.controls import use_control
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.lab.ties import differ_by_ties
from astar_grid_planner.viz.scene import layers_of

HEAD = "def search(start, goal, neighbours, heuristic):\n    "


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.py").write_text(CORRECT)
    return tmp_path / "mine.py"


def plan(file, scene="u_wall", **options):
    grid = load_map(scene)
    return Planner(grid, algorithm=register_file(file)).plan(grid.start, grid.goal, **options)


@pytest.mark.parametrize("name", [name for name in LABELS if LABELS[name] == "correct"])
def test_every_correct_submission_plans_and_shows_only_steps_that_astar_could_take(name, file):
    result = plan(shutil.copy(SUBMISSIONS / f"{name}.txt", file), record=True)
    assert (result.cost, result.optimal) == (17, False)
    trace = result.recording
    assert all(trace.figures(cell, trace.pops).g <= 17 for cell in trace.expanded(trace.pops))
    assert trace.pops == 0 or trace.current(trace.pops) == (10, 4)


@pytest.mark.parametrize("code", [CORRECT, GRID.replace("(H)", f"({MANHATTAN})")])
def test_the_steps_of_both_forms_are_seen(code, file):
    file.write_text(code)
    trace = plan(file, record=True).recording
    assert trace.expanded(2) == [(3, 4), (4, 4)]
    assert all(trace.figures(c, trace.pops).f <= 17 for c in trace.expanded(trace.pops))
    assert plan(file, "sealed").status is Status.NO_PATH
    assert plan(file, "sealed").pops == 6


def test_it_is_given_the_models_costs(file):
    assert plan(file, "costly_shortcut").cost == 15
    assert plan(file, "diagonal_gap").cost == pytest.approx(
        Planner(grid := load_map("diagonal_gap")).plan(grid.start, grid.goal).cost
    )


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "return [(x, 4) for x in range(3, 11)]",
            "from (4, 4) to (5, 4), but that cell is blocked",
        ),
        ("return [start, goal]", "not one legal step"),
        ("return [start, (3, 3)]", "stops at (3, 3)"),
        ("return []", "there is one"),
        ("return 1 / 0", "ZeroDivisionError: division by zero. See line 2"),
        ("while True: pass", "does not finish"),
        ("return (", "Python cannot read it"),
    ],
)
def test_a_search_that_fails_says_how_and_moves_no_robot(body, words, file, capsys):
    file.write_text(HEAD + body)
    assert main(["run", "u_wall", "--search", str(file), "--goal-tolerance", "9", "--json"]) == 1
    out, err = capsys.readouterr()
    assert (json.loads(out)["outcome"], json.loads(out)["travelled_m"]) == ("search_failed", 0)
    assert words in err


def test_its_prints_do_not_spoil_the_json(file, capfd):
    file.write_text(
        CORRECT + "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.buffer); print('hello')"
    )
    assert main(["plan", "u_wall", "--search", str(file), "--json"]) == 0
    out, err = capfd.readouterr()
    assert (json.loads(out)["length_m"], err) == (17, "hello\n")


def test_it_can_be_cancelled(file):
    file.write_text(HEAD + "import threading; threading.Event().wait(60)")
    threading.Timer(0.2, (cancel := threading.Event()).set).start()
    assert plan(file, cancel=cancel).status is Status.CANCELLED


def test_a_missing_file_is_named():
    with pytest.raises(InputError, match=r"lost\.py"):
        register_file("lost.py")


def save(lab, file, code):
    answer_id, deadline = lab.answer_id, time.monotonic() + 10
    file.write_text(code)
    while lab.answer_id == answer_id and time.monotonic() < deadline:
        lab.advance(0)


def test_the_lab_shows_it_beside_astar_and_runs_it_again_when_it_is_saved(file):
    file.write_text(HEAD + "return []")
    lab = LabSession("u_wall", search_file=str(file))
    assert [pane.method for pane in lab.panes] == ["mine.py", "astar"]
    assert readout.failure_note(lab) == "mine.py failed. It returns no path, but there is one."
    save(lab, file, CORRECT)
    assert (lab.step, lab.search_running, readout.failure_note(lab)) == (0, True, "")
    assert "Your code takes (3, 4) next" in readout.queue_top(lab, lab.panes[0])[1]
    use_control(lab, "motion_run")
    lab.advance(20)
    assert (lab.robot.state, lab.robot.travelled_m) == ("arrived", pytest.approx(17))
    Path(file).unlink()  # as an editor does in the middle of saving
    assert not any(lab.advance(0) for _ in range(3))


def test_an_endless_loop_on_a_large_map_prints_only_its_first_lines(file, capfd):
    file.write_text(HEAD + "while True: print(len(neighbours(start)))")
    result = plan(file, "building")
    assert "does not finish" in result.message
    assert capfd.readouterr().err.splitlines() == ["8"] * 2000 + ["(Later prints are hidden.)"]


def test_long_prints_are_cut_too_and_cost_no_time(file, capfd):
    loop = "    while frontier:\n"
    file.write_text(
        CORRECT.replace(loop, loop + "        print(g, parent, file=sys.stderr)\n") + "import sys"
    )
    assert plan(file, "building").found
    assert len(capfd.readouterr().err) < 201_000


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "for s in seen: sum(range(10**5)); seen += set(dict(neighbours(s))) - set(seen)",
            "too slow",
        ),
        (
            "while True: seen = [to for state in seen[:9] for to, _ in neighbours(state)]",
            "again and",
        ),
    ],
)
def test_a_search_that_runs_out_of_time_is_told_why(body, words, file, monkeypatch):
    monkeypatch.setattr(search_file, "MOST_CPU_S", 2)
    file.write_text(f"{HEAD}seen = [start]\n    {body}")
    assert words in plan(file, "building").message


def test_a_path_through_a_wall_is_drawn_with_its_bad_step(file):
    file.write_text(HEAD + "return [(x, 4) for x in range(3, 11)] + ['far away']")
    result = plan(file, record=True)
    drawn = {each.style.label: each.data for each in layers_of(result)}
    assert len(drawn["your refused path"][0]) == 8 and len(result.path) == 0
    assert drawn["its first bad step"][0].tolist() == [[4.5, 4.5], [5.5, 4.5]]


@pytest.mark.parametrize(
    ("f", "scene", "is_astar"),
    [
        ("new_g + h", "u_wall", True),
        ("new_g + h / 2", "u_wall", False),
        ("new_g", "u_wall", False),
        ("h", "two_doors", False),
        ("new_g + 2 * h", "two_doors", False),
    ],
)
def test_only_the_order_of_astar_is_said_to_differ_by_its_ties(f, scene, is_astar, file):
    file.write_text(search(name="astar", h=MANHATTAN, f=f))
    yours, ours = (pane.result for pane in LabSession(scene, search_file=str(file)).panes)
    assert yours.found and differ_by_ties(yours, ours) == is_astar


def test_a_step_that_the_model_forbids_is_not_taken(file):
    file.write_text(HEAD + "return [start, goal]")
    planner = Planner(
        load_map("open"), algorithm=register_file(file), step_cost=lambda *_: math.inf
    )
    assert planner.plan((0.5, 0.5), (1.5, 0.5)).status is Status.SEARCH_FAILED
