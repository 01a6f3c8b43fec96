"""The lab's rules, apart from any front end."""

import tracemalloc

import pytest

from astar_grid_planner import InputError
from astar_grid_planner.lab import readout
from astar_grid_planner.lab.cases import CASES
from astar_grid_planner.lab.controls import use_control
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.planning.settings import Settings
from astar_grid_planner.viz.counters import search_counters
from astar_grid_planner.web.view import moment_view


def lab_after(*controls, source="u_wall"):
    lab = LabSession.open(source, Settings())
    for control in controls:
        use_control(lab, *([control] if isinstance(control, str) else control))
    return lab


def counters(lab, pane=0):
    return tuple(search_counters(lab.panes[pane].result, lab.step).values())


def test_search_and_motion_do_not_disturb_each_other():
    lab = lab_after("motion_run", ("speed", 10), "search_run")
    lab.advance(1.0)
    assert (lab.step, readout.motion_readout(lab)["straight line to goal"]) == (10, "7.07 m")
    for name in ("search_back", "search_reset"):
        use_control(lab, name)
    assert (counters(lab), lab.robot.ticks, lab.motion_running) == (("0", "1", "not yet"), 10, True)
    use_control(lab, "step", 12)
    use_control(lab, "motion_reset")
    assert (lab.step, lab.robot.position) == (12, (3.5, 4.5))


@pytest.mark.parametrize("case", CASES)
def test_every_case_starts_paused(case):
    lab = lab_after("search_run", "motion_run", ("case", case))
    assert not lab.advance(5)
    assert (lab.step, lab.robot.ticks) == (0, 0)


def test_a_picked_cell_shows_the_step_on_show():
    lab = lab_after(("click", (3.5, 3.5)))
    assert list(readout.picked_cell(lab, lab.panes[0]).values())[1:] == [
        "none",
        "8",
        "none",
        "none",
        "not discovered",
    ]
    use_control(lab, "search_step")
    assert list(readout.picked_cell(lab, lab.panes[0]).values())[1:] == [
        "1",
        "8",
        "9",
        "(3, 4)",
        "frontier",
    ]


@pytest.mark.parametrize(
    ("step", "reason"),
    [(0, "only cell"), (1, "smallest f, 7"), (2, "smallest id"), (4, "smallest id"), (30, "over")],
)
def test_why_the_next_cell_wins(step, reason):
    lab = lab_after(("step", step))
    assert reason in readout.queue_top(lab, lab.panes[0])[1]


def test_a_tie_in_f_goes_to_the_smaller_h():
    lab = lab_after(("scene", "open"), ("goal", (4.5, 7.5)), ("step", 2))
    assert "smallest h" in readout.queue_top(lab, lab.panes[0])[1]


def test_side_by_side_runs_in_step():
    lab = lab_after(("method", "dijkstra"), ("side_by_side", True), ("step", 40))
    assert (counters(lab)[::2], counters(lab, 1)[::2]) == (("30", "17 m"), ("40", "not yet"))


def test_an_overestimate_is_measured_against_the_optimum():
    lab = lab_after(("scene", "two_doors"), ("weight", 3), "search_end")
    assert readout.cost_note(lab) == "This route costs 2 m (15.4%) above the optimum of 13 m."


def test_a_drag_paints_a_line_but_never_over_an_end():
    lab = lab_after(
        ("tool", "wall"), ("click", (10.5, 0.5)), ("drag", [(10.5, 0.5), (10.5, 8.5), (99, 9)])
    )
    assert lab.question.grid.data[:, 10].tolist() == [100] * 4 + [0] + [100] * 4


@pytest.mark.parametrize(
    "control",
    [
        ("method", "jps"),
        ("weight", "a"),
        ("scene", "/etc/passwd"),
        ("start", (99, 0)),
        ("speed", None),
        ("step", []),
        ("drag", "ab"),
        ("case", {}),
        ("method", []),
        ("side_by_side", 1),
        ("nothing", 1),
    ],
)
def test_a_refused_control_changes_nothing(control):
    lab = lab_after(("scene", "costly_shortcut"), ("step", 5))
    before = moment_view(lab)
    with pytest.raises(InputError):
        use_control(lab, *control)
    assert moment_view(lab) == before


def test_edits_to_the_users_map_survive_a_visit_to_a_scene(tmp_path):
    path = tmp_path / "mine.map"
    path.write_text(text := "height 2\nwidth 3\nmap\n...\n...\n")
    edit = ("tool", "wall"), ("click", (1.5, 0.5))
    lab = lab_after(*edit, ("case", "away"), ("scene", "your map"), source=str(path))
    assert lab.edited_map().data.tolist() == [[0, 100, 0], [0, 0, 0]]
    assert path.read_text() == text


def test_replays_keep_no_memory():
    lab = lab_after(("method", "dijkstra"), source="building")
    tracemalloc.start()
    held = []
    for _ in range(4):
        use_control(lab, "method", "dijkstra")
        use_control(lab, "search_run")
        while lab.advance(3):
            moment_view(lab)
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[-1] < 1.05 * held[0]
