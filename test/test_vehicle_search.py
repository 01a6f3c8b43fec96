"""`car` and `lattice`: their curves against OMPL, their paths against shapely, and both forms."""

import json
import math
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from threading import Event

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from vehicle_oracle import (
    BODIES,
    DRIVES,
    MODELS,
    RECTANGLE,
    check_path,
    cluttered_map,
    least_gap_m,
    random_pose,
    tight_query,
)

from astar_grid_planner import (
    Algorithm,
    GridMap,
    Planner,
    Search,
    astar_search,
    load_map,
    register,
)
from astar_grid_planner.geometry.segments import poses_along
from astar_grid_planner.maps.saved_map import map_server_files
from astar_grid_planner.planning.legs import path_to_send, plan_legs
from astar_grid_planner.spaces.se2.kernels.curve_kernel import Curves

seeds = st.integers(0, 2**31)
OMPL = np.loadtxt(Path(__file__).with_name("ompl_curves.txt"))
HALL = GridMap(np.zeros((400, 400), dtype=np.int8), 0.1, (-20, -20))
PARKING = load_map("parking")


def two_rooms(door_m, wall_cells=2):
    data = np.zeros((80, 140), dtype=np.int8)
    data[:, 70 : 70 + wall_cells] = 100
    data[30 : 30 + round(door_m / 0.05), 70 : 70 + wall_cells] = 0
    return GridMap(data, 0.05)


@pytest.mark.parametrize(("reverses", "column"), [(False, 3), (True, 4)])
def test_curves_are_as_long_as_ompls_and_end_on_the_goal(reverses, column):
    curves = Curves(2.0, reverses)
    for row in OMPL.tolist():
        length, pieces = curves.cheapest(2 * row[0], 2 * row[1], row[2])
        x, y, yaw = poses_along((0, 0, 0), pieces)[-1]
        assert length / 2 == pytest.approx(row[column], abs=1e-7), row
        assert [x / 2, y / 2, math.remainder(yaw - row[2], math.tau)] == pytest.approx(
            [*row[:2], 0], abs=1e-7
        )


@pytest.mark.parametrize(("reverse", "column"), [(False, 3), (True, 4)])
def test_in_open_space_a_car_with_no_penalties_takes_ompls_curve(reverse, column):
    free = {"turn_penalty": 1, "reverse_penalty": 1, "direction_change_penalty_m": 0}
    planner = Planner(HALL, "car", turning_radius_m=1.0, reverse=reverse, **free)
    for row in OMPL[np.hypot(*OMPL[:, :2].T) < 4].tolist():
        assert planner.plan((0, 0, 0), row[:3]).length == pytest.approx(row[column], abs=1e-4)


def test_in_open_space_the_default_penalties_count_as_given_ones_do():
    usual = Planner(HALL, "car", reverse=True)
    given = Planner(HALL, "car", reverse=True, reverse_penalty=2.0001)
    for goal in [(-5.5, 0, 0), *OMPL[np.abs(OMPL[:, :2]).max(axis=1) < 15, :3].tolist()]:
        cost = given.plan((0, 0, 0), goal).cost
        assert usual.plan((0, 0, 0), goal).cost == pytest.approx(cost, rel=1e-3)
    assert usual.plan((0, 0, 0), (-5.5, 0, 0)).cost < 2 * 5.5


def test_a_saved_map_that_holds_a_deleted_setting_still_opens(tmp_path):
    for name, content in map_server_files(PARKING, "old").items():
        (tmp_path / name).write_bytes(content)
    saved = yaml.safe_load((tmp_path / "old.yaml").read_text())
    assert saved["astar_grid_planner"]["format"] == 2
    saved["astar_grid_planner"]["model"]["shortest_in_open"] = False
    (tmp_path / "old.yaml").write_text(yaml.safe_dump(saved))
    assert Planner(load_map(tmp_path / "old.yaml")).plan(PARKING.start, PARKING.goal).found


@pytest.mark.parametrize("radius_m", [0.2, 0.5, 1.0])
def test_a_base_that_can_turn_in_place_drives_no_loop_to_a_near_goal(radius_m):
    planner, angles = (
        Planner(HALL, "lattice", turning_radius_m=radius_m),
        np.arange(12) * math.pi / 6,
    )
    assert planner.plan((0, 0, 0), (-0.1, 0, 0)).length == pytest.approx(0.1)
    for distance_m, bearing, yaw in product((0.02, 0.1, 0.3), angles, angles):
        goal = distance_m * math.cos(bearing), distance_m * math.sin(bearing), yaw
        result = planner.plan((0, 0, 0), goal)
        turns = sum(abs(math.remainder(each, math.tau)) for each in (bearing, yaw - bearing))
        assert result.cost <= distance_m + turns * planner.settings.turn_in_place_penalty_m + 1e-5
        assert result.length < math.tau * radius_m


@pytest.mark.parametrize("drive", DRIVES)
@pytest.mark.parametrize("seed", range(6))
def test_a_lattice_finds_a_path_between_walls_that_were_built_round_a_drive(seed, drive):
    grid, vehicle, ends = tight_query(seed, drive, resolution=0.05)
    check_path(grid, Planner(grid, "lattice", **vehicle).plan(*ends), vehicle["footprint"], *ends)


def test_penalties_decide_whether_it_reverses():
    def directions(goal, **penalties):
        result = Planner(HALL, "car", reverse=True, **penalties).plan((0, 0, 0), goal)
        return set(result.directions.tolist())

    assert directions((-3, 0, 0)) == {-1}
    assert directions((-3, 0, 0), reverse_penalty=10) == {1}
    assert directions((0, 0, math.pi), reverse_penalty=1, direction_change_penalty_m=0) == {1, -1}
    assert len(directions((0, 0, math.pi), reverse_penalty=1, direction_change_penalty_m=9)) == 1


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("name", ["depot", "warehouse"])
def test_every_recorded_query_is_solved_and_is_about_as_long_as_smacs(shared, name, model):
    grid = load_map(shared / f"maps/nav2_{name}/{name}.yaml")
    planner, ours_m, smacs_m = Planner(grid, footprint=RECTANGLE, **MODELS[model]), 0, 0
    queries = json.loads((shared / f"smac_kinematic/{name}_queries.json").read_text())
    assert len(queries) == 20
    for query in queries:
        result = planner.plan(query["start"], query["goal"])
        check_path(grid, result, RECTANGLE, query["start"], query["goal"])
        if query[model]["outcome"] == "ok":
            ours_m, smacs_m = ours_m + result.length, smacs_m + query[model]["length_m"]
    assert ours_m <= 1.03 * smacs_m


def generated_query(seed, **more):
    random, grid = np.random.default_rng([seed, 1]), cluttered_map(seed)
    corners = list(BODIES.values())[random.integers(len(BODIES))]
    model = MODELS[random.choice(list(MODELS))] | {
        "turning_radius_m": random.choice([0.1, 0.4, 0.8]),
        "footprint_padding_m": random.choice([0, 0.01]),
        "smooth": random.random() < 0.5,
        "max_expansions": 10_000,
    }
    if model["preset"] == "lattice":
        model |= {"reverse": random.random() < 0.5, "turn_in_place": random.random() < 0.5}
    ends = [random_pose(grid, corners, random)[: random.choice([2, 3, 3, 3])] for _ in range(2)]
    return grid, corners, Planner(grid, footprint=corners, **model | more), ends


@given(seeds)
def test_on_generated_maps_no_body_touches_a_wall_and_no_turn_is_too_tight(seed):
    grid, corners, planner, ends = generated_query(seed)
    result = planner.plan(*ends)
    if result.found:
        check_path(grid, result, corners, *ends)
    else:
        assert len(result.path) == 0 and result.cost is None


def test_most_generated_queries_have_a_path():
    queries = map(generated_query, range(30))
    assert sum(planner.plan(*ends).found for _, _, planner, ends in queries) >= 22


@settings(max_examples=30)
@given(seeds, st.sampled_from(["astar", "dijkstra", "greedy"]))
def test_the_readable_and_the_compiled_search_take_the_same_steps(seed, algorithm):
    _, _, planner, ends = generated_query(seed, algorithm=algorithm, max_expansions=300)
    result = planner.plan(*ends, record=True)
    if (tree := result.recording) is None or tree.space.clearance is not planner.family.clearance:
        return  # it was refused at once, or repeated with smaller bins
    search = planner.stepper(*ends)
    if type(tree.space) is not type(search.space) or tree.space.ends != search.space.ends:
        return  # the path was found off the lattice, or with another first heading
    steps = [search.step() for _ in range(tree.pops)]
    assert [step.cell for step in steps] == tree.expanded(tree.pops)
    assert search.frontier == tree.frontier(tree.pops)
    assert search.trace().queue(tree.pops, 5) == tree.queue(tree.pops, 5)


def test_the_stepper_parks_the_car_at_the_cost_of_the_plan():
    planner = Planner(PARKING)
    search, result = (
        planner.stepper(PARKING.start, PARKING.goal),
        planner.plan(PARKING.start, PARKING.goal),
    )
    assert len(list(search)) == result.pops > 100
    assert search.cost == pytest.approx(result.cost, abs=1e-5)
    assert search.space.pose(search.route()[-1]) == pytest.approx(PARKING.goal)
    assert result.directions[[0, -1]].tolist() == [1, -1] and len(result.cusps) == 1


def test_the_textbook_search_and_ones_own_order_run_on_the_same_spaces():
    grid, ends = two_rooms(0.9), ((1.5, 1, 0), (5.5, 3, 0))
    space = Planner(grid, "lattice").stepper(*ends).space
    states = astar_search(
        space.start, space.goal, space.neighbours, lambda state: space.heuristic(state, space.goal)
    )
    assert len(states) > 3 and all(state.x % 1 == state.y % 1 == 0.5 for state in states[1:-1])

    class Hasty(Search):
        def priority(self, g, h):
            return g + 3 * h

    register(Algorithm("hasty", "Hasty", Hasty))
    check_path(grid, Planner(grid, "car", algorithm="hasty").plan(*ends), RECTANGLE, *ends)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("wall_cells", [1, 20])
def test_a_door_that_is_a_cell_wider_than_the_body_is_passed_and_a_narrower_one_is_not(
    model, wall_cells
):
    ends = (1.2, 3, -0.3), (6, 3, 0.8)
    grid = two_rooms(0.55, wall_cells)
    check_path(grid, Planner(grid, **MODELS[model]).plan(*ends), RECTANGLE, *ends)
    shut = Planner(two_rooms(0.4, wall_cells), **MODELS[model]).plan(*ends)
    assert (shut.status, shut.is_proven, shut.pops) == ("no_path", True, 0)
    assert shut.guarantee == "No path exists under this model."


@pytest.mark.parametrize("preset", ["car", "lattice"])
def test_a_lone_cell_under_the_body_or_between_two_poses_is_not_missed(preset):
    grid = GridMap(np.zeros((300, 400), dtype=np.int8), 0.01)
    grid.data[150, 200] = 100
    planner = Planner(grid, preset)
    assert planner.plan((2.1, 1.55, 0), (3.4, 1.5, 0)).status == "start_blocked"
    assert planner.plan((0.6, 1.5, 0), (1.9, 1.45, 0.3)).status == "goal_blocked"
    ends = (0.6, 1.5, 0), (3.4, 1.5, 0)
    check_path(grid, planner.plan(*ends), RECTANGLE, *ends)


def test_forks_may_take_a_post_between_them():
    grid = GridMap(np.zeros((60, 80), dtype=np.int8), 0.05)
    grid.data[29:31, 50:52] = 100
    ends = (0.8, 1.5, 0), (2.2, 1.5, 0)
    result = Planner(grid, "car", footprint=BODIES["forks"]).plan(*ends)
    check_path(grid, result, BODIES["forks"], *ends)


def test_a_start_may_be_inside_the_padding_and_a_goal_may_not():
    grid, near, far = two_rooms(0.9), (1, 0.31, 0), (5.5, 2, 0)
    planner = Planner(grid, "car", footprint_padding_m=0.08, reverse=True)
    result = planner.plan(near, far)
    check_path(grid, result, RECTANGLE, near, far)
    poses = np.column_stack((result.path, result.headings))
    assert least_gap_m(grid, RECTANGLE, poses[np.hypot(*(result.path - near[:2]).T) > 1.1]) > 0.079
    assert "0.06 m from the map's edge" in planner.plan(far, near).message
    nearer = planner.plan(far, near, goal_tolerance_m=0.2)
    assert nearer.found and 0.02 <= nearer.short_by_m <= 0.2 and nearer.goal[2] == 0


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("y", [0.29, 0.33, 0.37])
def test_it_leaves_a_wall_that_it_stands_beside_and_comes_back(model, y):
    grid, ends = GridMap(np.zeros((60, 240), dtype=np.int8), 0.05), ((3, y, 0), (8, 2, 1))
    for start, goal in (ends, ((1, 2, 0), (9, y, 0))):
        check_path(grid, Planner(grid, **MODELS[model]).plan(start, goal), RECTANGLE, start, goal)


@pytest.mark.parametrize("preset", ["car", "lattice"])
def test_a_start_with_no_yaw_may_face_away_from_the_goal(preset):
    corridor, ends = GridMap(np.zeros((11, 160), dtype=np.int8), 0.05), ((7, 0.275), (1, 0.275, 0))
    result = Planner(corridor, preset, reverse=True).plan(*ends)
    check_path(corridor, result, RECTANGLE, *ends)
    assert result.length == pytest.approx(6, abs=0.01)


def test_the_goal_tolerance_helps_when_the_steering_is_the_cause():
    result = Planner(PARKING, reverse=False).plan(PARKING.start, PARKING.goal, goal_tolerance_m=2)
    assert result.found and 0.5 < result.short_by_m <= 2 and result.goal[2] == PARKING.goal[2]


@pytest.mark.parametrize("reverse", [False, True])
def test_a_car_within_the_goal_tolerance_makes_no_detour_and_still_takes_the_heading(reverse):
    planner = Planner(HALL, "car", turning_radius_m=1.0, reverse=reverse)

    def plan(goal, start=(0, 0, 0)):
        result = planner.plan(start, goal, goal_tolerance_m=0.25)
        check_path(HALL, result, RECTANGLE, start, (*result.goal[:2], *goal[2:]))
        assert planner.replay(result).path.tolist() == result.path.tolist()
        return result

    for stays in (plan((-0.02, 0.01, 0)), plan((0, 0.1)), plan((0.1, 0, 2), start=(0, 0))):
        assert stays.path.tolist() == [[0, 0]]
        assert stays.short_by_m == math.hypot(*stays.query.goal[:2])
    assert plan((-0.02, 0.05, 0.1)).length == pytest.approx(0.1)
    assert plan((0.2, 0, 0)).short_by_m == plan((0.02, 0.01, 2)).short_by_m == 0


def test_a_base_that_can_turn_in_place_goes_to_the_exact_goal_within_the_tolerance():
    result = Planner(HALL, "lattice").plan((0, 0, 0), (-0.1, 0.05, 1), goal_tolerance_m=0.25)
    assert result.found and result.short_by_m == 0


def unreachable_goal(seed):
    """A generated query whose exact goal has no path, and a tolerance."""
    grid, corners, planner, (start, _) = generated_query(seed, max_expansions=60_000)
    random = np.random.default_rng([seed, 2])
    for _ in range(20):
        place = grid.to_metres(random.uniform(0, (grid.width, grid.height))).tolist()
        goal = (*place, random.uniform(-math.pi, math.pi))[: random.choice([2, 3, 3, 3])]
        if not planner.plan(start, goal).found:
            break
    return grid, corners, planner, start, goal, random.choice([0.25, 0.5, 1.0])


def least_short_m(planner, start, goal, tolerance_m):
    """By brute force: plan to each point of a mesh within the tolerance, the nearest first."""
    offsets = tolerance_m / 6 * np.mgrid[-6:7, -6:7].reshape(2, -1).T
    for dx, dy in sorted(offsets.tolist(), key=lambda offset: math.hypot(*offset)):
        nearer = goal[0] + dx, goal[1] + dy, *goal[2:]
        if math.hypot(dx, dy) < tolerance_m and planner.plan(start, nearer).found:
            return math.hypot(dx, dy)
    return math.inf


@pytest.mark.parametrize("seed", range(5, 25))
def test_the_goal_tolerance_ends_within_a_decimetre_of_the_nearest_reachable_pose(seed):
    grid, corners, planner, start, goal, tolerance_m = unreachable_goal(seed)
    result = planner.plan(start, goal, goal_tolerance_m=tolerance_m)
    if result.found:
        check_path(grid, result, corners, start, (*result.goal[:2], *goal[2:]))
        assert result.short_by_m <= tolerance_m
        tolerance_m = max(result.short_by_m - 0.1, 0)
    assert least_short_m(planner, start, goal, tolerance_m) == math.inf


def test_a_start_that_is_boxed_in_is_found_out_at_once():
    result = Planner(two_rooms(0.9), "car").plan((3.05, 0.6, 0), (5.5, 2, 0))
    assert result.status == "no_path" and result.pops + result.pops_from_goal < 100
    assert result.message.endswith("forwards only")


def test_a_lattice_with_a_tiny_radius_still_backs_into_the_space():
    planner = Planner(PARKING, "lattice", turning_radius_m=0.01, reverse=True)
    check_path(
        PARKING, planner.plan(PARKING.start, PARKING.goal), RECTANGLE, PARKING.start, PARKING.goal
    )


def test_no_path_gave_up_and_cancelled_are_told_apart():
    corner, back = load_map("tight_corner"), ((4.5, 3.4, -1.57), (2, 0.6, 3.14))
    assert Planner(corner).plan(corner.start, corner.goal).found
    result = Planner(corner).plan(*back)
    assert (result.status, result.is_proven) == ("no_path", False)
    assert "not guaranteed" in result.guarantee
    result = Planner(PARKING, max_expansions=100).plan(PARKING.start, PARKING.goal)
    assert (result.status, result.pops, result.is_proven) == ("gave_up", 100, False)

    class Later(Event):
        looks = 0

        def is_set(self):
            self.looks += 1
            return self.looks > 1

    result = Planner(PARKING, weight=1).plan(PARKING.start, PARKING.goal, cancel=Later())
    assert (result.status, result.pops) == ("cancelled", 250)


def test_the_search_from_the_goal_gets_into_a_tight_space():
    grid = GridMap(np.zeros((80, 160), dtype=np.int8), 0.05)
    grid.data[:13, :60] = grid.data[:13, 84:] = 100
    ends = (1, 2, 0), (3.6, 0.33, 0)
    result = Planner(grid, "car", turning_radius_m=0.7, reverse=True).plan(*ends, record=True)
    assert result.pops_from_goal > 0 and len(result.recording.analytic_expansion) == 0
    check_path(grid, result, RECTANGLE, *ends)


@pytest.mark.parametrize("model", MODELS)
def test_a_start_that_is_the_goal_gives_one_pose(model):
    result = Planner(HALL, **MODELS[model]).plan((1, 2, 3), (1, 2, 3))
    assert (result.path.tolist(), result.headings.tolist(), result.length) == ([[1, 2]], [3], 0)


@settings(max_examples=15)
@given(seeds)
def test_an_updated_planner_answers_as_a_new_one(seed):
    grid, _, planner, ends = generated_query(seed, max_expansions=1000)
    before = planner.plan(*ends)
    changed = grid.with_data(grid.data)
    y, x = np.random.default_rng(seed).integers(0, grid.data.shape)
    changed.data[y : y + 9, x : x + 9] = 100 - changed.data[y : y + 9, x : x + 9]
    updated, new = (
        planner.updated(changed).plan(*ends),
        Planner(changed, planner.settings).plan(*ends),
    )
    assert (updated.status, updated.pops) == (new.status, new.pops)
    assert np.array_equal(updated.path, new.path)
    assert np.array_equal(planner.plan(*ends).path, before.path)


def test_threads_share_a_planner_and_legs_join_without_a_jump():
    planner, ends = Planner(PARKING), (PARKING.start, PARKING.goal)
    with ThreadPoolExecutor(4) as pool:
        assert len({each.cost for each in pool.map(lambda _: planner.plan(*ends), range(8))}) == 1
    legs = plan_legs(planner, [ends[0], (2, 3), ends[1]])
    assert np.abs(path_to_send(legs, 0.05).steps()).max() <= 0.0501


def test_memory_has_no_table_of_headings():
    grid = GridMap(np.zeros((1000, 1000), dtype=np.int8), 0.05)
    grid.data[:30, 50] = 100
    planner = Planner(grid, "car")
    tracemalloc.start()
    assert planner.plan((1, 1, 0), (4, 1, 0)).pops > 2
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 3 * grid.data.size
