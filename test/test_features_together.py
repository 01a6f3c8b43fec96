"""Single cases where two features meet, each with the answer that is right."""

import json
import re
import shlex
from dataclasses import FrozenInstanceError
from pathlib import Path

import numpy as np
import pytest
from nav2_world import hall
from oracles import drawn

from astar_grid_planner import (
    ALGORITHMS,
    GridMap,
    InputError,
    Navigator,
    Planner,
    Search,
    load_map,
    register_file,
)
from astar_grid_planner.cli.main import main
from astar_grid_planner.explain.explanation import explain
from astar_grid_planner.explain.flips import find_flips
from astar_grid_planner.explain.reroute import RerouteSearch
from astar_grid_planner.explain.sentences import sections
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.planning.settings import make_settings
from astar_grid_planner.search import textbook
from astar_grid_planner.search.variants import BreadthFirst, Dijkstra
from astar_grid_planner.spaces.settings import PRESETS

U_ENDS = (3.5, 4.5), (10.5, 4.5)


def said(planner, start, goal, via=None, **options):
    answer = explain(planner, planner.plan(start, goal, **options), via)
    return answer, [" ".join(lines) for lines in sections(answer).values()]


def test_theta_star_is_compared_with_itself():
    planner = Planner(load_map("u_wall"), algorithm="theta")
    answer, _ = said(planner, *U_ENDS, via=(3.5, 7.5))
    legs = planner.plan(U_ENDS[0], (3.5, 7.5)), planner.plan((3.5, 7.5), U_ENDS[1])
    assert answer.detour.cost_m == sum(leg.cost for leg in legs) == pytest.approx(12.43, abs=0.01)


@pytest.mark.parametrize(
    "body", [(0.85, 0.85, 0.45), (1.5, 0.2, 0.45), (1, 1, 0.25), (1.8, 0.2, 0.25)], ids=str
)
def test_each_remedy_can_be_typed_as_it_is(body, capsys):
    front, back, side = body
    corners = [[front, side], [front, -side], [-back, -side], [-back, side]]
    query = ["tight_corner", "--footprint", str(corners)]
    assert main(["explain", *query]) == 1
    remedies = re.findall(r"Add (.+) to the command\.", capsys.readouterr().out)
    assert remedies
    for flags in remedies:
        assert main(["plan", *query, *shlex.split(flags)]) == 0


@pytest.mark.parametrize("preset", ["robot", "car", "lattice"])
def test_a_zone_across_an_empty_room_is_the_cause(preset):
    zone = GridMap(np.full((80, 4), 100), 0.05, (3.9, 0))
    planner = Planner(GridMap(np.zeros((80, 160)), 0.05), preset, keepout=zone)
    answer, (text,) = said(planner, (1.5, 2, 0), (6.5, 2, 0))
    assert answer.obstruction.cause == "keepout" and zone.cell_at(answer.obstruction.place)
    assert "keepout zone" in text and "wall" not in text


@pytest.mark.parametrize("outside", [0, -1], ids=["white", "unknown"])
def test_a_goal_outside_the_building_is_blamed(outside):
    data = np.full((60, 60), outside)
    data[15:45, 15:45], data[16:44, 16:44] = 100, 0
    planner = Planner(GridMap(data, 0.1), allow_unknown=True)
    assert said(planner, (3, 3), (0.5, 0.5))[1][0].startswith("The goal is outside the walls")


def test_own_costs_hold_in_the_tolerance_and_in_the_explanation():
    def no_further_than_8(cell, next_cell):
        return float("inf") if next_cell[0] > 8 else 0.5 + 2 * (next_cell[1] > cell[1])

    planner = Planner(load_map("u_wall"), step_cost=no_further_than_8)
    answer, (text,) = said(planner, *U_ENDS, goal_tolerance_m=2.5)
    assert (answer.result.goal, answer.optimum_m) == ((8.5, 4.5), answer.result.cost)
    assert "No path on the grid costs less" in text
    answer, _ = said(planner, *U_ENDS)
    assert answer.obstruction.cause == "step_cost"
    assert answer.obstruction.nearest_reachable == (8.5, 4.5)


def test_a_search_uses_a_heuristic_unless_it_keeps_dijkstras_estimate():
    def estimate(self, state):
        return 1.0

    assert type("Own", (Search,), {"estimate": estimate}).uses_heuristic()
    assert type("Own", (Dijkstra,), {"estimate": estimate}).uses_heuristic()
    assert not BreadthFirst.uses_heuristic()


def test_two_files_of_one_name_stay_apart(tmp_path):
    right = Path(textbook.__file__).read_text().replace("def astar_search(", "def search(")
    files = tmp_path / "ann" / "mine.py", tmp_path / "bob" / "mine.py"
    for file, text in zip(
        files, (right, "def search(start, goal, n, h):\n    return []"), strict=True
    ):
        file.parent.mkdir()
        file.write_text(text)
    names = list(map(register_file, (*files, *files)))
    assert names == ["mine.py", "bob/mine.py"] * 2
    results = (Planner(load_map("u_wall"), algorithm=name).plan(*U_ENDS) for name in names[:2])
    assert [result.status for result in results] == ["found", "search_failed"]


@pytest.mark.parametrize("band_m", [0.54, 0.55, 0.56])
def test_a_given_band_wins_over_the_margin(band_m):
    assert Navigator(hall(), inflation_radius_m=band_m)._settings.inflation_radius_m == band_m
    settings = make_settings("robot", inflation_radius_m=band_m).changed(radius_m=0.3)
    assert settings.inflation_radius_m == band_m


@pytest.mark.parametrize("preset", PRESETS)
def test_passing_a_default_changes_nothing(preset):
    plain = make_settings(preset)
    # A vehicle has no radius by default. To give one asks for a round body.
    for name in (
        plain.options.keys() - {"radius_m"} if "footprint" in plain.options else plain.options
    ):
        same = make_settings(preset, **{name: getattr(plain, name)})
        assert (same, same.model) == (plain, preset)


def test_compare_prints_the_radius_that_it_used(tmp_path, capsys):
    costmap = {"global_costmap": {"global_costmap": {"ros__parameters": {"robot_radius": 0.22}}}}
    plugin = {"GridBased": {"plugin": "nav2_smac_planner::SmacPlanner2D"}}
    file = tmp_path / "nav2.yaml"
    file.write_text(json.dumps(costmap | {"planner_server": {"ros__parameters": plugin}}))
    main(["compare", "building", "--params", str(file), "--radius", "0.35"])
    assert re.findall(r"robot_radius=([\d.]+)", capsys.readouterr().out) == ["0.35"]


@pytest.mark.parametrize("weight", [1, 1.1])
@pytest.mark.parametrize("heuristic", ["euclidean", "octile"])
def test_f_is_tied_exactly_or_differs_by_more_than_rounding(heuristic, weight):
    planner = Planner(load_map("u_wall"), neighbours=8, heuristic=heuristic, weight=weight)
    trace = planner.plan(*U_ENDS, record=True).recording
    firsts = (trace.queue(step, 2) for step in range(1, trace.pops))
    gaps = [second.f - first.f for first, second in firsts]
    assert 0 in gaps and not any(0 < gap < 1e-6 for gap in gaps)


@pytest.mark.parametrize(
    ("via", "words"),
    [
        ((3.5, 5.5), "can be reached, but there is no path from it"),
        ((8.5, 7.5), "cannot be reached from the start"),
        ((2.5, 4.5), "That place (2.5, 4.5) m is in a wall"),
    ],
)
def test_a_cell_gets_its_own_answer_where_there_is_no_path(via, words):
    sealed = load_map("sealed")
    assert words in said(Planner(sealed), sealed.start, sealed.goal, via)[1][1]


def test_smoothing_is_blamed_for_a_cell_that_only_it_left_out():
    planner = Planner(load_map("u_wall"), smooth=True)
    answers = {
        said(planner, *U_ENDS, via)[1][1] for via in planner.plan(*U_ENDS).grid_path.tolist()
    }
    assert len(answers) == 2 and any("straightened" in text for text in answers)
    assert not any("order of the search" in text for text in answers)


def test_the_answer_about_a_cell_goes_when_another_is_picked():
    lab = LabSession("u_wall")
    lab.click((3.5, 7.5))
    lab.explain(through_picked=True)
    assert lab.explanation.detour.via == (3.5, 7.5)
    lab.click((4.5, 7.5))
    assert lab.explanation is None


@pytest.mark.parametrize("upside_down", [False, True])
def test_a_flip_is_one_that_plan_shows(upside_down):
    """Below some weight, both sides of the pillar cost the same. Above it, a third way wins."""
    grid = drawn("...........\n.....#.....\n...........")
    data = np.vstack((grid.data, np.zeros((2, 11), np.int8)))
    data[[0, 2], 4:7], data[1, :] = 30, [0, 0, 0, 0, 100, 100, 100, 0, 0, 0, 0]
    grid = GridMap(data[::-1] if upside_down else data)
    ends = [(x, 3.5 if upside_down else 1.5) for x in (0.5, 10.5)]
    planner = Planner(grid, cell_values="terrain")
    flips = find_flips(planner, planner.plan(*ends))
    weights = 0.5, 50
    paths = (Planner(grid, planner.settings, cost_weight=w).plan(*ends).path for w in weights)
    sides = {(path[:, 1] - ends[0][1]).sum() > 0 for path in paths}
    assert len(flips) == len(sides) - 1 == (not upside_down)


def test_flips_are_refused_for_a_search_that_may_miss_the_cheapest_path():
    planner = Planner(load_map("u_wall"), algorithm="greedy")
    with pytest.raises(InputError, match="use the algorithm astar"):
        find_flips(planner, planner.plan(*U_ENDS))


@pytest.mark.parametrize("preset", ["car", "lattice"])
def test_chosen_ends_fit_the_body(shared, preset):
    for name in ("cases/nav2/vehicle-ends/map.yaml", "maps/nav2_tb3_sandbox/tb3_sandbox.yaml"):
        assert main(["plan", str(shared / name), "--preset", preset]) == 0


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_result_never_changes(algorithm):
    result = Planner(load_map("u_wall"), algorithm=algorithm).plan(*U_ENDS)
    with pytest.raises(FrozenInstanceError):
        result.cost = 0
    for array in (result.path, result.grid_path, result.headings, result.directions):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


@pytest.mark.parametrize(
    "search", [{"algorithm": "theta"}, {"algorithm": "astar"}, {"weight": 1.2}]
)
def test_the_change_that_reroutes_is_the_nearest_for_the_users_own_search(search):
    grid, via = load_map("costly_shortcut"), (5.5, 4.5)
    planner = Planner(grid, **search)
    answer, _ = said(planner, grid.start, grid.goal, via)
    (change,) = RerouteSearch.of(planner, answer).reroutes("cost_weight")
    assert [
        Planner(grid, cost_weight=weight, **search).plan(grid.start, grid.goal).length < 9.01
        for weight in (change.new, change.new + 0.01)
    ] == [True, False]


def test_remedies_are_found_under_the_goal_tolerance():
    cells = np.zeros((80, 80))
    cells[:, 70:] = 100
    planner = Planner(GridMap(cells, 0.05), "car")
    answer, _ = said(planner, (1, 2, 0), (3.2, 2, np.pi), goal_tolerance_m=0.3)
    assert answer.obstruction.report()["would_pass"]["reverse"] is True


def test_the_rim_of_a_vehicles_goal_tolerance_counts():
    cells = np.zeros((80, 80))
    cells[:, 70:] = 100
    planner = Planner(GridMap(cells, 0.05), "car")
    result = planner.plan((1, 2, 0), (3.275, 2, 0), goal_tolerance_m=0.195)
    assert 0.18 < result.short_by_m <= 0.195


def test_a_vehicle_is_not_blamed_for_what_stops_any_disc():
    cells = np.zeros((80, 120))
    cells[:, 60], cells[37:43, 60] = 100, -1
    answer, _ = said(Planner(GridMap(cells, 0.05), "car"), (0.42, 2, np.pi), (5, 2, 0))
    assert answer.obstruction.cause == "unknown" and len(answer.obstruction.remedies[0].parts) > 1


@pytest.mark.parametrize(("goal", "has_slot"), [((5.9, 2, 0), False), ((5, 2, 0), True)])
def test_the_door_that_a_remedy_opens_is_named(goal, has_slot):
    cells = np.zeros((80, 120))
    cells[:, 60], cells[30:50, 60], cells[70:76, 60] = 100, -1, 0 if has_slot else 100
    planner = Planner(GridMap(cells, 0.05), "car")
    answer, (text,) = said(planner, (1, 2, 0), goal, goal_tolerance_m=0.5)
    assert answer.obstruction.cause == "unknown" and 1.5 < answer.obstruction.place[1] < 2.5
    assert ("overlaps the map's edge" in text) != has_slot
