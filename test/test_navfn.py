"""NavFn: recorded answers of the real one, both forms of the wave, and what we say about it."""

import json
import math
from threading import Event

import numpy as np
import pytest
from scipy.spatial import cKDTree

from astar_grid_planner import GridMap, InputError, Planner, load_map
from astar_grid_planner.cli.main import main
from astar_grid_planner.explain.explanation import explain
from astar_grid_planner.explain.reroute import RerouteSearch
from astar_grid_planner.explain.sentences import sections
from astar_grid_planner.grid.enclosure import between
from astar_grid_planner.lab import readout
from astar_grid_planner.lab.controls import use_control
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.spaces.layers import Detail
from astar_grid_planner.spaces.navfn import space as rules
from astar_grid_planner.spaces.navfn import wave
from astar_grid_planner.viz.scene import layers_of

CELL_M = 0.05
RECORDED = {
    "zigzag": "navfn/zigzag.yaml",
    "depot": "maps/nav2_depot/depot.yaml",
    "warehouse": "maps/nav2_warehouse/warehouse.yaml",
}


def room(width, height):
    data = np.full((height, width), 100, dtype=np.int8)
    data[1:-1, 1:-1] = 0
    return data


def winding_corridor():
    data = room(120, 120)
    data[30, :95] = data[60, 25:] = data[90, :95] = 100
    return GridMap(data, CELL_M)


def two_doors():
    """A narrow door straight ahead, and a wide one to the side."""
    data = room(160, 130)
    data[:, 70:90] = 100
    data[33:47, 70:90] = data[80:120, 70:90] = 0
    return GridMap(data, CELL_M)


def cluttered(seed, side=24):
    random = np.random.default_rng(seed)
    data = random.choice([0, 100, -1], (side, side + 5), p=(0.9, 0.06, 0.04)).astype(np.int8)
    return GridMap(data, 0.1), *random.uniform(0, (side - 1) / 10, (2, 2)).tolist()


def text_of(planner, result, via=None):
    return " ".join(
        line for lines in sections(explain(planner, result, via)).values() for line in lines
    )


@pytest.mark.parametrize("name", RECORDED)
def test_paths_and_failures_are_those_of_the_real_navfn(shared, name):
    grid = load_map(shared / RECORDED[name])
    planners = {
        "GridBased": Planner(grid, "navfn"),
        "WithAstar": Planner(grid, "navfn", use_astar=True),
    }
    for query in json.loads((shared / f"navfn/{name}_queries.json").read_text()):
        result = planners[query["planner_id"]].plan(query["start"], query["goal"])
        assert result.found == (query["error_code"] == 0)
        if result.found:
            for ours, theirs in ((result.path, query["path"]), (query["path"], result.path)):
                assert cKDTree(theirs).query(ours)[0].max() < grid.resolution


def test_potentials_in_the_open_follow_the_rule_and_stay_near_the_distance():
    planner = Planner(GridMap(np.zeros((41, 41)), 1.0), "navfn")
    trace = planner.plan((20, 20), (39, 39), record=True).recording
    potential = trace.potential(trace.pops)
    assert potential[20, 20:24].tolist() == [0, 50, 100, 150]
    assert potential[21, 21] == pytest.approx(50 + 0.704 * 50)
    rows, columns = np.mgrid[8:33, 8:33]
    distance = 50 * np.hypot(rows - 20, columns - 20)
    assert (np.abs(potential[8:33, 8:33] - distance) <= 0.04 * distance + 20).all()
    assert (potential[0] == rules.UNREACHED).all()


@pytest.mark.parametrize("use_astar", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_the_readable_wave_takes_the_steps_of_the_compiled_one(seed, use_astar, monkeypatch):
    if seed % 4 == 0:  # so that lists overflow
        monkeypatch.setattr(rules, "LIST_LENGTH", 6)
        monkeypatch.setattr(wave, "LIST_LENGTH", 6)
    grid, start, goal = cluttered(seed)
    planner = Planner(grid, "navfn", radius_m=0.05, inflation_radius_m=0.2, use_astar=use_astar)
    planner.plan(goal, start)  # its working memory is used again
    result, search = planner.plan(start, goal, record=True), planner.stepper(start, goal)
    updated = [each.cell for each in search]
    readable, compiled = search.trace(), result.recording
    assert updated == compiled.expanded(compiled.pops) and search.pops == result.pops
    for step in (0, 1, 2, search.pops // 2, search.pops):
        assert readable.frontier(step) == compiled.frontier(step)
        assert readable.potential(step) == pytest.approx(compiled.potential(step), rel=1e-5)
        if step < search.pops:
            assert compiled.queue(step, 1)[0].cell == updated[step]
    if result.found and not result.short_by_m:
        last_step_m = math.dist(grid.to_metres(search.goal), goal) * 253 / 50
        assert search.cost == pytest.approx(result.cost, abs=last_step_m + 1e-3)
        assert search.route()[0] == search.start and search.route()[-1] == search.goal
    assert np.array_equal(planner.plan(start, goal).path, result.path)


@pytest.mark.parametrize("seed", range(40))
def test_any_ends_get_a_valid_path_or_a_true_explanation(seed):
    grid, start, goal = cluttered(seed, side=12)
    given = {"radius_m": 0.11, "allow_unknown": seed % 2 == 0, "goal_tolerance_m": seed % 3 / 10}
    planner = Planner(grid, "navfn", **given)
    result = planner.plan(start, goal)
    found = explain(planner, result, (0.6, 0.6))
    assert all(sections(found).values())
    if result.found:
        assert planner.family.is_path_valid(result.route.rows)
        assert np.abs(np.subtract(result.goal, goal)).max() <= given["goal_tolerance_m"] + 1e-9
    for remedy in found.obstruction.remedies if found.obstruction else ():
        changed = {"preset": "navfn"} | given | remedy.changes
        moved = changed.pop("start", start)
        assert Planner(grid, **changed).plan(moved, goal).found


def test_a_descent_that_runs_out_of_steps_is_named_with_the_planner_to_use():
    planner, ends = Planner(winding_corridor(), "navfn"), ((0.7, 0.7), (0.7, 5.3))
    result = planner.plan(*ends)
    assert result.status == "gave_up" and not result.is_proven
    text = text_of(planner, result)
    assert "descent to the start ran out of steps" in text and "480 steps" in text
    assert "A path to the goal exists." in text
    assert "In Nav2, set plugin to nav2_smac_planner::SmacPlanner2D." in text
    assert Planner(planner.grid, "smac2d").plan(*ends).found
    lost = [each for each in layers_of(planner.replay(result)) if each.style.name == "descent"]
    assert all(len(each.data) for each in lost)


def test_a_tolerance_that_ends_the_path_across_a_wall_is_said():
    data = room(100, 60)
    data[:, 50] = 100
    planner = Planner(GridMap(data, CELL_M), "navfn", radius_m=0.1)
    across = planner.plan((1, 1.5), (2.75, 1.5))
    assert across.found and across.path[-1][0] < 2.5
    assert "on the other side of the obstacle at (2.5" in text_of(planner, across)
    beside = planner.plan((1, 1.5), (2.45, 1.5))
    assert "tolerance ended the path" in beside.remark and "other side" not in beside.remark
    assert planner.plan((1, 1.5), (2.75, 1.5), goal_tolerance_m=0).status == "no_path"
    assert planner.plan((1, 1.5), (2.0, 1.5)).remark == ""


def test_a_goal_deep_in_an_obstacle_gets_the_least_tolerance_that_passes():
    data = room(120, 80)
    data[20:60, 60:100] = 100
    planner, ends = Planner(GridMap(data, CELL_M), "navfn"), ((1, 2), (3.6, 2))
    remedy = explain(planner, planner.plan(*ends)).obstruction.remedies[0]
    tolerance_m = remedy.changes["goal_tolerance_m"]
    assert planner.plan(*ends, goal_tolerance_m=tolerance_m).found
    assert not planner.plan(*ends, goal_tolerance_m=tolerance_m - CELL_M).found


def test_a_way_along_the_edge_of_the_map_is_closed_to_navfn_alone():
    data = np.zeros((9, 12), dtype=np.int8)
    data[:-1, 6] = 100
    planner = Planner(GridMap(data, 1.0), "navfn")
    result = planner.plan((2, 4), (9, 4))
    assert "never enters the outermost cells" in text_of(planner, result)
    assert planner.grid.cell_at(explain(planner, result).obstruction.place)[1] == 8


def test_a_blocked_goal_in_a_closed_room_blames_the_walls_if_the_tolerance_covers_it():
    data = room(120, 60)
    data[:, 40] = 100
    planner = Planner(GridMap(data, CELL_M), "navfn")
    assert explain(planner, planner.plan((1, 1.5), (5.9, 1.5))).obstruction.cause == "walls"


def test_the_runner_up_takes_the_other_door_and_each_change_makes_navfn_take_it():
    planner, ends, door = Planner(two_doors(), "navfn"), ((1, 2), (7, 2)), (4, 2)
    result = planner.plan(*ends)
    found = explain(planner, result, door)
    assert result.path[:, 1].max() > 4
    assert between(planner.grid, result.path, found.alternatives.runner_up)[60, 80]
    assert 0.9 * found.extra_m < found.alternatives.runner_up_extra_m <= found.extra_m
    search = RerouteSearch.of(planner, found)
    assert "cost_weight" not in search.settings_to_try()
    changes = [each for name in search.settings_to_try() for each in search.reroutes(name)]
    assert changes
    for change in changes:
        changed = Planner(planner.grid, planner.settings, **{change.setting: change.new})
        assert changed.plan(*ends).path[:, 1].max() < 3
        assert changed.settings.inflation_radius_m >= changed.settings.radius_m


def test_inflation_that_is_thinner_than_the_body_blocks_only_as_far_as_it_reaches():
    grid, ends, thin = two_doors(), ((1, 2), (7, 2)), {"radius_m": 0.45, "inflation_radius_m": 0.1}
    result = Planner(grid, "navfn", **thin).plan(*ends)
    assert result.path[:, 1].max() < 3 and "smaller than the body" in result.guarantee
    assert Planner(grid, "smac2d", **thin).plan(*ends).path[:, 1].max() > 4


def test_the_method_and_use_astar_are_one_choice():
    grid = two_doors()
    assert Planner(grid, "navfn", algorithm="astar").settings.use_astar
    assert Planner(grid, "navfn", use_astar=True).settings.algorithm == "astar"
    plain, guided = (
        Planner(grid, "navfn", use_astar=each).plan((1, 5), (7, 5)) for each in (False, True)
    )
    assert guided.pops < plain.pops
    with pytest.raises(InputError, match="greedy cannot run"):
        Planner(grid, "navfn", algorithm="greedy")
    with pytest.raises(InputError, match="cost_weight does not apply"):
        Planner(grid, "navfn", cost_weight=2)
    assert Planner(grid, "navfn", algorithm="dijkstra", use_astar=True).settings.use_astar


def test_odd_ends():
    planner, stop = Planner(two_doors(), "navfn"), Event()
    assert planner.plan((1, 2), (1, 2, 1.0)).path.tolist() == [[1, 2]]
    assert planner.plan((1, 2), (9, 2)).status == "goal_outside"
    assert planner.plan((7.99, 2), (1, 2)).status == "start_outside"
    assert planner.plan((4, 3), (1, 2)).status == "start_blocked"
    assert planner.plan((1, 2), (4, 3), goal_tolerance_m=math.inf).found
    stop.set()
    assert planner.plan((1, 2), (7, 2), cancel=stop).status == "cancelled"


def test_the_picture_of_the_wave_grows_and_ends_with_the_descent():
    result = Planner(load_map("u_wall"), "navfn").plan((3, 4), (9, 4), record=True)

    def drawn(name, step):
        layers = layers_of(result, step, Detail(numbers=True))
        return [each for each in layers if each.style.name == name]

    reached = [
        sum(each.data.sum() for each in drawn("potential", step)) for step in (0, 1, 9, None)
    ]
    assert reached[:2] == [0, 1] and reached[1] < reached[2] < reached[3]
    assert len(drawn("numbers", None)[0].texts) == reached[3]
    assert [len(drawn("descent", step)[-1].data) > 0 for step in (9, None)] == [False, True]


def test_the_lab_steps_through_the_wave_in_its_own_terms():
    lab = LabSession("u_wall", {"preset": "navfn"}, (3, 4), (9, 4))
    use_control(lab, "search_reset")
    assert "gets the potential 0" in readout.queue_top(lab, lab.panes[0])[1]
    use_control(lab, "search_step")
    rows, reason = readout.queue_top(lab, lab.panes[0])
    assert rows[0].keys() == {"cell", "cost", "potential"} and "first in the list" in reason
    use_control(lab, "search_end")
    assert "The goal has a potential" in readout.queue_top(lab, lab.panes[0])[1]
    use_control(lab, "other_method", "astar")
    use_control(lab, "side_by_side", True)
    assert list(map(readout.title, lab.panes)) == ["NavFn", "NavFn with use_astar"]


def test_the_command_takes_the_presets_tolerance_unless_one_is_given(capsys):
    query = ["plan", "u_wall", "--preset", "navfn", "--json"]
    assert main(query) == 0
    assert json.loads(capsys.readouterr().out)["short_by_m"] > 0
    assert main([*query, "--goal-tolerance", "0"]) == 2


def test_a_start_in_a_wall_is_offered_a_place_and_a_walled_in_goal_no_smaller_robot():
    data = room(120, 60)
    data[:, 60] = 100
    planner = Planner(GridMap(data, CELL_M), "navfn")
    (remedy,) = explain(planner, planner.plan((0.01, 1.5), (2, 1.5))).obstruction.remedies
    start = remedy.changes
    assert start["start"][0] < 0.4 and planner.plan(start["start"], (2, 1.5)).found
    shut = explain(planner, planner.plan((1, 1.5), (3.4, 1.5))).obstruction
    assert shut.cause == "walls" and not shut.remedies


def test_among_many_pillars_there_is_always_a_runner_up():
    data, random = room(200, 120), np.random.default_rng(1)
    data[15:110:22, 30:180:19] = 100
    planner = Planner(GridMap(data, CELL_M), "navfn", radius_m=0.1)
    for start_y, goal_y in random.uniform(0.6, 5.4, (8, 2)):
        result = planner.plan((0.6, start_y), (9.4, goal_y))
        other = explain(planner, result).alternatives.runner_up
        assert (between(planner.grid, result.path, other) & planner.costmap.blocked).any()


@pytest.mark.parametrize("shape", [(1, 1), (1, 6), (2, 2), (3, 3)])
def test_a_map_that_is_nearly_all_edge(shape):
    planner = Planner(GridMap(np.zeros(shape), 1.0), "navfn")
    for goal in ((0.3, 0.3), (shape[1] - 0.1, shape[0] - 0.1)):
        result = planner.plan((0.1, 0.1), goal, record=True)
        assert result.found == (goal == (0.3, 0.3) or shape == (1, 1))
        assert text_of(planner, result, (0.5, 0.5)) and layers_of(result)
