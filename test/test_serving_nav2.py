"""What the nodes that plan for Nav2 decide, on messages that test/ros/record_nav2.py recorded.

They come from Nav2 1.3.12 under its stock bringup, in the hall of nav2_world.py.
"""

import copy
import json
import lzma
import math
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import shapely
from nav2_world import NORTH_DOOR, SOUTH_DOOR, costmap_of, door, hall

from astar_grid_planner import GridMap, InputError, Planner
from astar_grid_planner.geometry.polyline import densified, segment_headings, segment_lengths
from astar_grid_planner.grid.mapped_part import mapped_part
from astar_grid_planner.maps.live.message_fields import read_path
from astar_grid_planner.nav2.comparing.comparison import tightest_radius_m
from astar_grid_planner.nav2.parameter_log import ParameterLog
from astar_grid_planner.nav2.robot_model import ROBOT_PRESETS, RobotsCostmap
from astar_grid_planner.nav2.serving.answers import LastModel, model_for, path_for_nav2
from astar_grid_planner.nav2.serving.failures import NoPath
from astar_grid_planner.nav2.serving.navigation_status import GoalState, NavigationStatus
from astar_grid_planner.nav2.serving.relay import Relay
from astar_grid_planner.nav2.serving.roomy_path import with_room
from astar_grid_planner.nav2.serving.route_log import RouteLog, cause_of_cancel, describe_answer
from astar_grid_planner.nav2.serving.running_nav2 import RunningNav2
from astar_grid_planner.nav2.serving.settled_costmap import SettledCostmap, Snapshot
from astar_grid_planner.planning.legs import plan_legs
from astar_grid_planner.planning.suggested_ends import random_ends
from astar_grid_planner.ros.rviz.layout import Layout


def as_message(fields):
    """Names that are no identifiers are keys of ours, or the names of parameters."""
    if not all(name.isidentifier() for name in fields):
        return fields
    return SimpleNamespace(**{n: bytes(v) if n == "data" else v for n, v in fields.items()})


HEARD = json.loads(
    lzma.decompress(Path(__file__).with_name("nav2_messages.json.xz").read_bytes()),
    object_hook=as_message,
)
AT_REST = Snapshot.read(HEARD.at_rest[0].costmap)
START = (2.0, 1.5, 0.0)
CODES = {"GOAL_OUTSIDE_MAP": 204, "GOAL_OCCUPIED": 206, "NO_VALID_PATH": 208}


def recorded_log():
    log = ParameterLog()
    for node, values in HEARD.parameters.items():
        log.set_values(node, values)
    return log


def answer(*places, costmap=AT_REST.grid, preset="auto", given=(), **planners):
    """The steps of `astar_for_nav2` for one request."""
    nav2 = recorded_log().current
    nav2 = replace(nav2, planner=nav2.planner | {f"GridBased.{n}": v for n, v in planners.items()})
    nav2, settings = model_for(nav2, "GridBased", None, costmap.resolution, preset, dict(given))
    planner = Planner(RobotsCostmap().of(costmap, nav2, settings), settings)
    ends = [places[0], *map(nav2.goal_as_planned, places[1:])]
    legs = plan_legs(planner, ends, settings.goal_tolerance_m)
    return path_for_nav2([with_room(leg, planner.costmap) for leg in legs], costmap, nav2)


def code_of(*places, **options):
    try:
        answer(*places, **options)
    except NoPath as failure:
        return CODES[failure.code]
    return 0


def test_a_cleared_costmap_is_never_planned_on():
    settled, at_rest = SettledCostmap(), HEARD.at_rest[0].costmap
    assert settled.confirmed_by(at_rest) is None
    assert settled.on_update(at_rest)
    assert settled.confirmed_by(HEARD.cleared) is None
    assert not settled.on_update(HEARD.cleared) and settled.snapshot.grid.same_as(AT_REST.grid)
    assert settled.on_update(HEARD.cleared)  # twice in a row, so the world is empty


def test_a_costmap_that_has_not_changed_is_not_prepared_again():
    settled, later = SettledCostmap(), HEARD.at_rest[1].costmap
    settled.on_update(HEARD.at_rest[0].costmap)
    grid = settled.snapshot.grid
    assert settled.confirmed_by(later) == (grid, "map", Snapshot.read(later).stamp_ns)
    assert not settled.on_update(later) and settled.snapshot.grid is grid
    assert settled.confirmed_by(HEARD.with_corners.costmap) is None


@pytest.mark.parametrize(
    "change",
    [
        lambda costmap: setattr(costmap, "data", costmap.data[:-1] + b"\x01"),
        lambda costmap: setattr(costmap.header, "frame_id", "odom"),
        lambda costmap: setattr(costmap.metadata, "resolution", 0.1),
        lambda costmap: setattr(costmap.metadata.origin.position, "x", 0.05),
        lambda costmap: vars(costmap.metadata).update(size_x=140, size_y=200),
    ],
    ids=["one cell", "frame", "resolution", "origin", "shape"],
)
def test_a_costmap_with_any_change_is_not_confirmed_until_it_has_settled(change):
    settled, changed = SettledCostmap(), copy.deepcopy(HEARD.at_rest[0].costmap)
    settled.on_update(HEARD.at_rest[0].costmap)
    change(changed)
    assert settled.confirmed_by(changed) is None
    assert settled.on_update(changed) and settled.confirmed_by(changed)


@pytest.mark.parametrize("preset", ["robot", "smac2d", "lattice"])
def test_inflating_only_what_changed_gives_the_same_costmap(preset):
    kept, picker = RobotsCostmap(), np.random.default_rng(3)
    costs = np.tile(AT_REST.grid.raw_costs, (2, 1))
    for step in range(24):
        given = {"inflation_radius_m": 0.7 if step < 12 else 0.9}
        nav2, settings = model_for(recorded_log().current, "", None, 0.05, preset, given)
        costs = costs[: 280 if step < 18 else 250].copy()
        for y, x in picker.integers(0, costs.shape, (2, 2)):  # zones, which have no band
            costs[y : y + 9, x : x + 9] = picker.choice([0, 254, 254, 255])
        grid = GridMap.of_costs(costs, 0.05, (step // 5, 0))
        inflated, anew = (each.of(grid, nav2, settings) for each in (kept, RobotsCostmap()))
        assert inflated.same_as(anew) and inflated.inflated_for == anew.inflated_for
        assert kept.of(grid, nav2, settings) is inflated
    assert not inflated.same_as(grid)


def test_the_model_is_kept_until_a_parameter_changes():
    models, nav2 = LastModel(), recorded_log().current
    first = models.get(nav2, "", None, 0.05, "auto", {})
    assert models.get(nav2, "", None, 0.05, "auto", {}) is first
    assert models.get(nav2, "", None, 0.05, "auto", {"cost_weight": 3.0})[1].cost_weight == 3
    strict = replace(nav2, planner=nav2.planner | {"GridBased.tolerance": 0.0})
    assert models.get(strict, "", None, 0.05, "auto", {})[1].goal_tolerance_m == 0


@pytest.mark.parametrize(("cell_m", "spacing_m"), [(0.01, 0.01), (0.03, 0.025), (0.1, 0.05)])
def test_poses_are_as_dense_as_mppi_needs_and_skip_no_cell(cell_m, spacing_m):
    floor = GridMap.of_costs(np.zeros((200, 200), np.uint8), cell_m, (0, 0))
    points = answer((0.1, 0.1), (1.9, 1.2), costmap=floor).points
    assert segment_lengths(points) == pytest.approx(spacing_m, rel=0.03)


def running(update):
    nav2 = RunningNav2(recorded_log(), lambda *_: update.transform)
    nav2.on_footprint(update.footprint, 0.0, can_ask=True)
    return nav2


@pytest.mark.parametrize(
    ("update", "preset", "area_m2"),
    [(HEARD.driving, "robot", 0.166), (HEARD.with_corners, "lattice", 0.82 * 0.52)],
    ids=["round", "set by topic"],
)
def test_the_body_is_the_published_footprint_without_the_robots_pose(update, preset, area_m2):
    nav2 = running(update)
    assert nav2.outline().polygon.area == pytest.approx(area_m2, abs=0.003)
    assert model_for(nav2.log.current, "", nav2.outline(), 0.05, "auto", {})[1].preset == preset


def test_a_pose_must_be_recent_and_not_from_the_future():
    nav2, now_ns = running(HEARD.at_rest[0]), AT_REST.stamp_ns
    pose, stamp_ns = nav2.robot_pose("map")
    assert pose == pytest.approx(START)
    nav2.check_is_recent(stamp_ns, now_ns, 1.0)
    for shift_s, words in ((2, "s old"), (-6, "ahead of Nav2's clock")):
        with pytest.raises(NoPath, match=words) as raised:
            nav2.check_is_recent(stamp_ns, now_ns + shift_s * 10**9, 1.0)
        assert raised.value.code == "TF_ERROR"


def test_without_tf_there_is_no_start_and_no_outline():
    def lookup(*_):
        raise InputError("there is no transform")

    nav2 = RunningNav2(recorded_log(), lookup)
    nav2.on_footprint(HEARD.driving.footprint, 0.0, can_ask=True)
    assert nav2.outline() is None
    with pytest.raises(NoPath, match="no transform"):
        nav2.robot_pose("map")


def test_parameters_are_read_again_when_nav2_may_have_restarted():
    nav2, footprint = (
        RunningNav2(recorded_log(), lambda *_: HEARD.driving.transform),
        HEARD.driving.footprint,
    )
    asks = [nav2.on_footprint(footprint, now_s, now_s > 0) for now_s in (0, 1, 2)]
    assert asks == [False, True, False]
    nav2.has_parameters = True
    assert not nav2.on_footprint(footprint, 4.5, True)
    assert nav2.is_being_updated(7.0) and not nav2.is_being_updated(8.0)
    assert nav2.on_footprint(footprint, 9.0, True) and not nav2.has_parameters


@pytest.mark.parametrize("preset", ["auto", "navfn"])
@pytest.mark.parametrize("name", HEARD.navfn)
def test_our_code_is_navfns(name, preset):
    query = HEARD.navfn[name]
    expected = query.result.error_code
    if (name, preset) == ("deep in a pillar", "auto"):  # its tolerance is a square, ours a disc
        assert math.dist(read_path(query.result.path)[-1], query.goal[:2]) > 0.5
        expected = 208
    assert code_of(START, tuple(query.goal), preset=preset) == expected


def test_with_no_tolerance_a_blocked_goal_starts_no_recovery():
    assert code_of(START, (2.5, 3.5, 0), tolerance=0.0) == 206
    assert code_of(START, (2.5, 3.5, 0), tolerance=0.1) == 208
    assert code_of(START, (2.5, 3.5, 0), tolerance=0.1, given={"goal_tolerance_m": 1.0}) == 0


def test_an_unknown_planner_and_a_bad_setting_have_their_codes():
    for planner_id, given, code in (
        ("Other", {}, "INVALID_PLANNER"),
        ("", {"weight": -1}, "UNKNOWN"),
    ):
        with pytest.raises(NoPath) as raised:
            model_for(recorded_log().current, planner_id, None, 0.05, "auto", given)
        assert raised.value.code == code


@pytest.mark.parametrize("name", ["through a door", "round a pillar"])
def test_our_path_has_navfns_spacing_and_keeps_as_far_from_walls(name):
    query, grid = HEARD.navfn[name], hall()
    navfns, ours = read_path(query.result.path), answer(START, tuple(query.goal))
    assert segment_lengths(ours.points).max() < 1.01 * np.median(segment_lengths(navfns))
    assert len(ours) < 1.1 * len(navfns) and ours.rows[-1] == pytest.approx(query.goal)
    walls = shapely.MultiPoint(grid.centres(np.flatnonzero(grid.data)))
    gaps_m = [walls.distance(shapely.LineString(each)) for each in (ours.points, navfns)]
    inflation_m = 0.7  # beyond it, no planner is told of a wall
    assert gaps_m[0] > min(gaps_m[1], inflation_m) - grid.resolution / 2
    copied = answer(START, tuple(query.goal), preset="navfn").points
    assert shapely.LineString(copied).hausdorff_distance(shapely.LineString(navfns)) < 0.005


@pytest.mark.parametrize("preset", ["robot", "smac2d"])
def test_no_pose_is_in_a_cell_that_is_path_valid_refuses(preset):
    grid, picker = AT_REST.grid, np.random.default_rng(0)
    for start, _ in random_ends(Planner(hall(), "robot", radius_m=0.35), 12, seed=0):
        goal = tuple(picker.uniform((4.6, 0.1), (5.4, 6.9)))  # in a door, or in or by its wall
        points = answer(start, goal, preset=preset).points
        assert grid.raw_costs.flat[grid.ids_at(points)].max() < 253


@pytest.mark.parametrize("preset", ROBOT_PRESETS)
def test_every_preset_gives_a_dense_path_through_several_poses(preset):
    path = answer(START, (3.8, 1.5, 0.0), (8.0, 1.5, 0.0), preset=preset)
    assert segment_lengths(path.points).max() < 0.0251
    assert math.dist(path.points[-1], (8.0, 1.5)) < 0.05


def test_with_the_final_approach_orientation_the_robot_does_not_turn_at_the_goal():
    path = answer(START, (3.8, 1.5, 3.0), use_final_approach_orientation=True)
    assert path.headings[-1] == pytest.approx(segment_headings(path.points)[-1])
    assert answer(START, (2.0, 1.5, 3.0), use_final_approach_orientation=True).headings[-1] == 0


def test_a_car_may_arrive_backwards_if_nav2_lets_it():
    hybrid = {"plugin": "nav2_smac_planner::SmacPlannerHybrid"}
    paths = [
        answer(START, (3.8, 1.5, math.pi), goal_heading_mode=mode, **hybrid)
        for mode in ("DEFAULT", "BIDIRECTIONAL")
    ]
    assert [round(math.cos(path.headings[-1])) for path in paths] == [-1, 1]
    assert tightest_radius_m(paths[0]) > 0.399


def test_a_goal_that_only_an_overhanging_body_reaches_has_no_path():
    costs = AT_REST.grid.raw_costs.copy()
    for place in (NORTH_DOOR, SOUTH_DOOR):  # keepout zones, with a slit of 20 cm
        costs[(hall(door(place)).data > hall().data) & (abs(np.arange(140) - 30) > 2)[:, None]] = (
            254
        )
    zoned = GridMap.of_costs(costs, 0.05, (0, 0))
    assert Planner(zoned, "navfn").plan(START, (8, 1.5)).found
    assert code_of(START, (8, 1.5, 0), costmap=zoned) == 208


def test_a_change_of_sides_is_noticed_and_kept_until_the_next_goal():
    log = RouteLog()

    def note(costmap, goal):
        planner = Planner(costmap, "smac2d")
        return log.on_answer(planner, plan_legs(planner, [START, goal]), {})

    assert note(costmap_of(), (8, 1.5)) is None
    assert "changed sides" in log.on_side_change(note(costmap_of(door(SOUTH_DOOR)), (8, 1.5))())
    assert note(costmap_of(door(SOUTH_DOOR)), (8, 1.6))() is None and log.notice
    assert note(costmap_of(), (2.5, 3.5)) is None and not log.notice
    assert describe_answer(Planner(hall(), "robot").plan(START, (2.5, 3.5))).startswith("No path")
    assert not cause_of_cancel(0.1) and "5.0 s" in cause_of_cancel(5.0)


def test_a_silent_planner_costs_one_deadline_and_then_little():
    relay = Relay()
    first = relay.begin("to_pose", 0.0, 5.0)
    assert not relay.is_over(first, 4.9) and relay.is_over(first, 5.1)
    assert relay.give_up(first).code == "TIMEOUT"
    second = relay.begin("to_pose", 6.0, 5.0)
    assert relay.is_over(second, 6.6)
    relay.on_accepted(first)  # it runs again
    assert not relay.is_over(second, 10.9)


def test_a_slow_search_gets_the_whole_deadline_each_time_unless_it_is_replaced():
    relay = Relay()
    relay.on_accepted(slow := relay.begin("to_pose", 0.0, 5.0))
    assert "deadline_s, 5 s" in relay.give_up(slow).cause
    old, other = relay.begin("to_pose", 6.0, 5.0), relay.begin("through_poses", 6.0, 5.0)
    assert not relay.is_over(old, 10.0)
    relay.begin("to_pose", 7.0, 5.0)
    assert relay.is_over(old, 7.0) and not relay.is_over(other, 7.0)
    assert relay.give_up(old).code == "UNKNOWN"  # so Nav2's own planner is not asked


def test_the_status_follows_the_real_navigator():
    status, seen = NavigationStatus({204: "GOAL_OUTSIDE_MAP"}), {}
    for name, messages in HEARD.navigations.items():
        states, switches = set(), []
        for message in messages:
            if hasattr(message, "event_log"):
                if status.on_tree_log(message):
                    switches.append(status.has_fallen_back)
            elif status.on_goals(message):
                states.add(status.state)
        seen[name] = GoalState.ABORTED in states, switches, status.state
        if status.state is GoalState.ABORTED:
            assert not status.on_result(b"an older goal", 105)
            assert status.on_result(status.goal_id, 204)
            assert "planner failed with GOAL_OUTSIDE_MAP (204)" in status.goal_sentence
    assert seen == {
        "replaced and reached": (False, [], GoalState.SUCCEEDED),
        "goal off the map": (True, [], GoalState.ABORTED),
        "astar_for_nav2 stopped": (False, [True], GoalState.SUCCEEDED),
        "astar_for_nav2 runs again": (False, [False], GoalState.SUCCEEDED),
        "astar_gateway stopped": (False, [True], GoalState.SUCCEEDED),
        "astar_gateway runs again": (False, [False], GoalState.SUCCEEDED),
    }


def test_after_a_failed_request_the_status_names_the_recoveries_and_no_old_error():
    status = NavigationStatus({105: "FAILED_TO_MAKE_PROGRESS"})
    running, _, aborted = HEARD.navigations["goal off the map"]
    failure, *later = (
        each for each in HEARD.navigations["astar_for_nav2 stopped"] if hasattr(each, "event_log")
    )
    status.on_goals(running), status.on_tree_log(failure)
    assert "recoveries" in status.goal_sentence
    status.on_goals(aborted), status.on_result(status.goal_id, 105)
    assert status.goal_sentence.endswith("Its last request for a path failed.")
    list(map(status.on_tree_log, later))
    assert "FAILED_TO_MAKE_PROGRESS" in status.goal_sentence


def test_the_view_fits_the_same_floor_on_a_map_and_on_its_costmap():
    room = GridMap(np.pad(hall().data, 100, constant_values=-1), 0.05, (-5, -5))
    costmap = GridMap.of_costs(Planner(room, "smac2d").costmap.costs, 0.05, (-5, -5))
    assert Layout.of(room).bounds == pytest.approx((0, 0, 10, 7), abs=1e-5)
    assert Layout.of(costmap) == Layout.of(room)
    assert Layout.of(mapped_part(room)).bounds == Layout.of(room).bounds


def test_near_a_wall_the_path_keeps_the_room_that_the_search_has_won():
    planner, walls = Planner(AT_REST.grid, "robot", cost_weight=8.0), Planner(hall()).costmap.walls
    gains_m = []
    for start, goal in random_ends(Planner(hall(), "robot", radius_m=0.6), 20, seed=1):
        leg = planner.plan(start, goal)
        roomy = with_room(leg, planner.costmap)
        searched_m, straight_m, roomy_m = (
            min(walls.clearance_m(each, each, 0.7) for each in densified(path, 0.02).tolist())
            for path in (leg.grid_path, leg.path, roomy.path)
        )
        assert roomy_m > searched_m - 0.025 and roomy.length < 1.06 * leg.length
        assert roomy.path[[0, -1]] == pytest.approx(leg.path[[0, -1]])
        gains_m.append(roomy_m - straight_m)
    assert sum(gains_m) > 0 and max(gains_m) > 0.01


def test_on_free_floor_the_path_is_straight():
    points = answer((1.2, 1.2), (3.9, 2.1)).points
    assert segment_lengths(points).sum() == pytest.approx(math.dist((1.2, 1.2), (3.9, 2.1)))
