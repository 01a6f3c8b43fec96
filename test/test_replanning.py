"""The planner node's decisions, with no ROS: when to plan, from where, and what to send."""

import threading
from dataclasses import replace

import numpy as np
import pytest

from astar_grid_planner import GridMap, InputError, Planner, load_map
from astar_grid_planner.grid.costs import grid_from_costmap
from astar_grid_planner.planning import planner_cache
from astar_grid_planner.planning.legs import path_to_send, plan_legs
from astar_grid_planner.planning.planner_cache import PlannerCache
from astar_grid_planner.planning.replanning import (
    Change,
    Replanner,
    Request,
    TimedPose,
    answer,
    route_is_still_good,
)
from astar_grid_planner.planning.settings import make_settings
from astar_grid_planner.spaces.built_in import PRESETS

ROOM = GridMap(np.zeros((80, 100)), 0.05)
ACROSS = Request(ROOM, PRESETS["robot"], (1.0, 2.0), (4.0, 2.0))


def with_wall(rows, columns, grid=ROOM):
    data = grid.data.copy()
    data[rows, columns] = 100
    return grid.with_data(data)


def after(replanner, change, request=ACROSS):
    """What a node does for one change."""
    replanner.note(change)
    request = replanner.next_request(lambda: request)
    answered = answer(request, PlannerCache())
    assert replanner.finish(request, was_answered=True)
    if answered.result is not None:
        replanner.sent(answered.result.path)
    return answered


def no_pose():
    raise InputError("no transform")


@pytest.mark.parametrize("change", Change)
def test_only_a_users_change_cancels_a_search_and_each_change_gets_an_answer(change):
    replanner = Replanner(drives_base=False)
    assert replanner.next_request(lambda: ACROSS) is None
    replanner.note(Change.GOAL)
    first = replanner.next_request(lambda: replace(ACROSS, cancel=threading.Event()))
    replanner.note(change)
    assert replanner.next_request(lambda: ACROSS) is None
    assert first.cancel.is_set() == (change.value in ("start", "goal", "settings"))
    assert replanner.finish(first, was_answered=True) != first.cancel.is_set()
    second = replanner.next_request(lambda: ACROSS)
    assert replanner.finish(second, was_answered=True)
    assert replanner.next_request(lambda: ACROSS) is None


def test_a_base_keeps_its_route_until_the_map_blocks_it_or_the_user_asks():
    replanner = Replanner(drives_base=True)
    assert after(replanner, Change.GOAL).result.length == pytest.approx(3)
    harmless = replace(ACROSS, grid=with_wall(slice(70, 75), 50))
    assert after(replanner, Change.MAP, harmless).result is None
    assert after(replanner, Change.SETTINGS, harmless).result.found
    across = replace(ACROSS, grid=with_wall(slice(30, 50), 50))
    assert after(replanner, Change.MAP, across).result.length > 3.3


def test_any_other_robot_gets_the_best_route_on_each_new_map():
    replanner = Replanner(drives_base=False)
    after(replanner, Change.GOAL, replace(ACROSS, grid=with_wall(slice(30, 50), 50)))
    assert after(replanner, Change.MAP).result.length == pytest.approx(3)


@pytest.mark.parametrize(
    ("drives_base", "is_watched", "is_recorded"),
    [(False, True, True), (False, False, False), (True, True, False)],
)
def test_a_path_waits_for_a_recording_only_with_a_viewer_and_no_base(
    drives_base, is_watched, is_recorded
):
    result = after(
        Replanner(drives_base), Change.GOAL, replace(ACROSS, is_watched=is_watched)
    ).result
    assert result.found
    assert (result.recording is not None) == is_recorded


def test_ends_are_chosen_once_and_never_for_a_base():
    request, replanner = replace(ACROSS, goal=None, chooses_ends=True), Replanner(drives_base=False)
    assert after(replanner, Change.MAP, request).result.found
    assert after(replanner, Change.MAP, request).goal is None
    assert after(Replanner(drives_base=True), Change.MAP, request).goal is None


def test_a_lost_pose_refuses_a_user_but_only_delays_the_look_at_a_new_map():
    replanner = Replanner(drives_base=True)
    replanner.note(Change.GOAL)
    with pytest.raises(InputError, match="no transform"):
        replanner.next_request(no_pose)
    after(replanner, Change.GOAL)
    replanner.note(Change.MAP)
    assert replanner.next_request(no_pose) is None
    assert replanner.next_request(lambda: ACROSS).old_route is replanner.route


def test_where_a_route_starts():
    given, demo, base = TimedPose((1, 1), 10.0), Replanner(False), Replanner(True)
    assert demo.start_from(given, no_pose, 11.0) == (1, 1)
    assert demo.start_from(given, lambda: TimedPose((5, 5), 10.1), 11.0) == (1, 1)
    assert demo.start_from(given, lambda: TimedPose((5, 5), 10.5), 11.0) == (5, 5)
    assert base.start_from(given, lambda: TimedPose((5, 5), 10.1), 11.0) == (5, 5)
    with pytest.raises(InputError, match=r"3\.0 s old"):
        base.start_from(given, lambda: TimedPose((5, 5), 8.0), 11.0)
    with pytest.raises(InputError, match="not known: no transform"):
        base.start_from(given, no_pose, 11.0)


@pytest.mark.parametrize(
    ("walls", "is_good"),
    [
        ([(40, 25)], True),  # behind the robot, on the part that it has driven
        ([(40, 38)], True),  # too near, but the path leads away from it
        ([(40, 38), (44, 44)], False),  # that wall must not hide a post ahead
        ([(43, slice(30, 100))], False),  # too near all the way
        ([(40, 83)], False),  # too near the goal
    ],
)
def test_whether_the_rest_of_a_route_is_still_good(walls, is_good):
    grid = ROOM
    for wall in walls:
        grid = with_wall(*wall, grid)
    route = np.array([ACROSS.start, ACROSS.goal])
    assert route_is_still_good(Planner(grid, "robot"), route, (2.0, 2.0)) == is_good


@pytest.mark.parametrize(
    ("goal", "tolerance_m", "end"),
    [
        ((5.2, 4.5, 1.0), 0.69, None),
        ((5.2, 4.5, 1.0), 0.71, (4.5, 4.5)),
        ((12.2, 4.5, 1.0), 1, (11.5, 4.5)),
    ],
)
def test_a_goal_gives_way_to_the_nearest_reachable_place_within_the_tolerance(
    goal, tolerance_m, end
):
    (leg,) = plan_legs(Planner(load_map("u_wall")), [(0.5, 4.5), goal], tolerance_m)
    assert leg.found == (end is not None)
    if leg.found:
        assert (*leg.path[-1], leg.headings[-1]) == (*end, 1.0)


def test_legs_are_joined_with_no_pose_twice_and_end_at_the_first_failure():
    planner = Planner(load_map("sealed"))
    path = path_to_send(plan_legs(planner, [(0.5, 0.5), (2.5, 0.5, 2.0), (1.5, 0.5)]), 1.0)
    assert path.points[:, 0].tolist() == [0.5, 1.5, 2.5, 1.5]
    assert (path.headings.tolist(), path.directions.tolist()) == ([0, 0, 2.0, np.pi], [1] * 4)
    legs = plan_legs(planner, [(0.5, 0.5), (1.5, 0.5), (3.5, 4.5), (0.5, 0.5)])
    assert [leg.status for leg in legs] == ["found", "no_path"]


def test_a_smoothed_route_is_sent_with_a_pose_about_every_cell():
    legs = plan_legs(Planner(ROOM, "robot"), [(1.0, 2.02), (4.0, 2.02)])
    assert (len(legs[0].path), len(path_to_send(legs, ROOM.resolution))) == (2, 41)


def test_the_cache_follows_the_map_and_the_settings():
    cache, u_wall, ends = PlannerCache(), load_map("u_wall"), ((3.5, 4.5), (10.5, 4.5))
    assert cache.get(u_wall, make_settings()) is cache.get(u_wall, make_settings())
    assert cache.get(load_map("open"), make_settings()).plan(*ends).length == 7
    assert cache.get(u_wall, make_settings(algorithm="dijkstra")).plan(*ends).pops == 95


def test_landmarks_come_after_long_searches_and_outlive_a_passing_obstacle(monkeypatch):
    monkeypatch.setattr(planner_cache, "LONG_SEARCH_POPS", 5000)
    bare, robot, cache = load_map("building"), PRESETS["robot"], PlannerCache()
    marked = with_wall(slice(20, 24), slice(20, 24), bare)
    planner = cache.get(marked, robot)
    short, long = planner.plan((4, 1.5), (5, 1.5)), planner.plan(bare.start, bare.goal)
    assert not any(cache.landmark_job(planner, short, bare) for _ in range(10_000))
    [job] = filter(None, [cache.landmark_job(planner, long, bare) for _ in range(200)])
    assert job()
    assert planner.family.lacks_distances(None)  # so that a replay of its answers stays the same
    for grid in (marked, bare):
        result = cache.get(grid, robot).plan(bare.start, bare.goal)
        assert result.cost == long.cost
        assert result.pops_done < long.pops_done / 2


def test_landmarks_that_were_lost_take_longer_to_come_again(monkeypatch):
    monkeypatch.setattr(planner_cache, "LONG_SEARCH_POPS", 5000)
    grid, cache = load_map("building"), PlannerCache()
    planner = Planner(grid, "robot")
    long = planner.plan(grid.start, grid.goal)

    def searches_until_due():
        count, job = next(
            (n, j) for n in range(999) if (j := cache.landmark_job(planner, long, grid))
        )
        assert not job()  # the cache holds no planner to give them to
        return count

    assert 2 * searches_until_due() < searches_until_due()


@pytest.mark.parametrize(("drives_base", "due"), [(True, 1), (False, 2)])
def test_a_goal_that_is_planned_to_again_gets_its_distances(monkeypatch, drives_base, due):
    monkeypatch.setattr(planner_cache, "LONG_SEARCH_POPS", 5000)
    bare, robot, cache = load_map("building"), PRESETS["robot"], PlannerCache(drives_base)
    marked = with_wall(slice(20, 24), slice(20, 24), bare)
    planner = cache.get(marked, robot)
    long = planner.plan(bare.start, bare.goal)
    jobs = [cache.goal_job(planner, long, bare) for _ in range(5)]
    assert [job is not None for job in jobs] == [count == due for count in range(1, 6)]
    assert jobs[due - 1]()
    for grid in (marked, bare):
        planner = cache.get(grid, robot)
        result = planner.plan(bare.start, bare.goal)
        assert result.cost == long.cost
        assert result.pops_done < long.pops_done / 5
        assert cache.goal_job(planner, long, bare) is None


def test_goals_that_come_once_each_get_no_distances(monkeypatch):
    monkeypatch.setattr(planner_cache, "LONG_SEARCH_POPS", 5000)
    grid, cache = load_map("building"), PlannerCache()
    planner = cache.get(grid, PRESETS["robot"])
    results = [planner.plan(grid.start, grid.goal), planner.plan(grid.goal, grid.start)]
    assert all(result.pops_done > 5000 for result in results)
    assert not any(cache.goal_job(planner, result, grid) for result in results * 5)


def test_distances_on_a_ready_costmap_come_to_outlive_marks_that_flicker(monkeypatch):
    monkeypatch.setattr(planner_cache, "LONG_SEARCH_POPS", 5000)
    building, cache, built = load_map("building"), PlannerCache(), 0
    costs = Planner(building, "smac2d").costmap.costs
    for x in [60, 120] * 6:
        marked = costs.copy()
        marked[30:33, x : x + 3] = 254
        grid = grid_from_costmap(marked, building.resolution)
        planner = cache.get(grid, PRESETS["smac2d"])
        result = planner.plan(building.start, building.goal)
        assert result.cost == Planner(grid, "smac2d").plan(building.start, building.goal).cost
        if job := cache.goal_job(planner, result, grid):
            built += job()
    assert built == 2
    assert not planner.family.lacks_distances(building.goal)


def test_a_vehicle_that_seems_to_be_a_little_way_into_a_wall_gets_a_path_only_as_a_base():
    room = GridMap(np.pad(np.zeros((56, 96)), 2, constant_values=100), 0.05)
    request = Request(room, PRESETS["lattice"], (1.0, 0.33, 0.0), (4.0, 2.0, 0.0))
    results = [after(Replanner(is_base), Change.GOAL, request).result for is_base in (False, True)]
    assert [each.status for each in results] == ["start_blocked", "found"]
    assert 0.35 < results[1].start[1] < 0.42
