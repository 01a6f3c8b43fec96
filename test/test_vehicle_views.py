"""A vehicle in the lab, the commands, the plots and the comparison."""

import json
import math

import numpy as np
import pytest
from PIL import Image

from astar_grid_planner import InputError, Planner, load_map, plot
from astar_grid_planner.lab.controls import idle_controls, use_control
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.maps.nav2.answer import Nav2Answer
from astar_grid_planner.nav2.comparing.comparison import compare
from astar_grid_planner.nav2.comparing.terms import TERMS
from astar_grid_planner.viz.scene import layers_of
from astar_grid_planner.viz.slides import slide
from astar_grid_planner.web.view import answer_view, moment_view

PARKING = load_map("parking")
ENDS = PARKING.start, PARKING.goal


def result_lines(result, step=None):
    return {style.name: list(data) for style, data, _ in layers_of(result, step) if len(data)}


def test_the_tree_grows_with_both_heuristics_and_ends_with_the_curve_and_the_body():
    result = Planner(PARKING).plan(*ENDS, record=True)
    early, late, last = (result_lines(result, step) for step in (20, 200, None))
    assert (len(early["expanded_arcs"]), len(late["expanded_arcs"])) == (19, 199)
    assert early["free_curve"][0][-1] == pytest.approx(PARKING.goal[:2])
    assert math.dist(early["round_walls"][0][-1], PARKING.goal[:2]) < 0.5
    assert not early.keys() & {"bodies", "final_curve"} and "free_curve" not in last
    assert last["final_curve"][0][-1] == pytest.approx(PARKING.goal[:2])
    assert last["backwards"][0][0].tolist() == result.cusps[0].tolist()


def test_a_thinned_tree_has_no_loose_branch():
    result = Planner(PARKING, algorithm="dijkstra", max_expansions=5000).plan(*ENDS, record=True)
    lines = result_lines(result)
    arcs = np.round(lines["expanded_arcs"] + lines["frontier_arcs"], 5)
    assert len(lines["expanded_arcs"]) < result.pops
    tips = {tuple(point) for point in arcs[:, -1].tolist()} | {PARKING.start[:2]}
    assert {tuple(point) for point in arcs[:, 0].tolist()} <= tips


def test_a_result_and_a_stepper_are_plotted():
    def labels(what, **detail):
        return {text.get_text() for text in slide(what, **detail).axes[0].get_legend().get_texts()}

    planner = Planner(PARKING)
    assert labels(planner.plan(*ENDS)) >= {"the body", "backwards", "final curve", "path"}
    search = planner.stepper(*ENDS)
    search.step()
    assert labels(search) >= {"h round the walls", "h with no walls", "frontier"}
    with pytest.raises(InputError, match="for cells"):
        plot(search, numbers=True)
    list(search)
    assert labels(search) >= {"the body", "backwards", "final curve", "path"}
    assert result_lines(search)["route"][0][-1] == pytest.approx(PARKING.goal[:2])


def test_the_lab_moves_between_cells_and_vehicles():
    lab = LabSession("parking")
    use_control(lab, "turning_radius_m", 0.5)
    use_control(lab, "goal", (3.8, 0.9))
    assert lab.question.goal == (3.8, 0.9, PARKING.goal[2])
    use_control(lab, "click", PARKING.start[:2])
    pane = moment_view(lab)["panes"][0]
    assert (pane["title"], pane["picked"]["x, y, degrees"]) == ("Hybrid-A*", "(0.70, 2.60, 0)")
    with pytest.raises(InputError, match="crosses itself"):
        use_control(lab, "footprint", "[[1, 1], [-1, -1], [1, -1], [-1, 1]]")
    for control, value, is_vehicle in [
        ("preset", "robot", False),
        ("preset", "lattice", True),
        ("scene", "u_wall", False),
        ("preset", "lattice", True),
        ("method", "direct", True),
        ("case", "away", False),
    ]:
        use_control(lab, control, value)
        use_control(lab, "motion_tick")
        styles = [each["style"] for each in moment_view(lab)["panes"][0]["layers"]]
        has_body = any((each["name"], each["kind"]) == ("robot", "lines") for each in styles)
        assert answer_view(lab)["takes_headings"] == has_body == is_vehicle
        assert ("reverse" in idle_controls(lab)) != is_vehicle


def test_the_commands(command, tmp_path):
    code, out, _ = command("plan parking --json")
    report = json.loads(out)
    assert (code, report["cusps"], report["optimal"], report["directions"][-1]) == (0, 1, False, -1)
    code, _, error = command("plan parking --max-expansions 5")
    assert code == 1 and "gave up" in error
    assert command("plan parking --goal 1.5 1 0")[0] == 2
    assert command("run tight_corner --animate", tmp_path / "film.gif")[0] == 0
    assert Image.open(tmp_path / "film.gif").n_frames > 40
    assert json.loads(command("run parking --robot diff_drive --json")[1])["outcome"] == "arrived"
    rows = json.loads(command("compare parking --json --turning-radius 0.6")[1])
    assert [(row["rung"], row["status"]) for row in rows[-2:]] == [
        ("+ footprint 0.8 x 0.5 m", "found"),
        ("+ turning radius 0.6 m", "found"),
    ]
    for line in ("bench parking", "heuristic parking", "run parking --sense 1"):
        code, _, error = command(line)
        assert code == 2 and "search from cell to cell" in error


def test_the_comparison_measures_smacs_turns_and_says_that_costs_differ():
    angles = np.linspace(0, 1, 11)
    circle = np.column_stack((0.7 + 0.3 * np.sin(angles), 2.9 - 0.3 * np.cos(angles)))
    answer = Nav2Answer("found", path=circle, headings=angles, planning_s=0.1)
    comparison = compare(Planner(PARKING), *ENDS, answer, TERMS["SmacPlannerHybrid"])
    row = comparison.row()
    assert (row["ours_tightest_radius_m"], row["nav2_tightest_radius_m"]) == (0.7, 0.3)
    assert (row["ours_cusps"], row["nav2_cusps"], row["ours_goal_miss_m"]) == (1, 0, 0)
    assert "not expected to be equal" in comparison.check.verdict()[-1]
