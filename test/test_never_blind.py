"""The body sweeps only space that the laser has shown to be free, in a simulator of its own."""

import math

import numpy as np
import pytest
import shapely
from true_world import Lidar, Robot, map_of, outer_walls, post

from astar_grid_planner import Navigator

WALLS = outer_walls(8, 4)
ROOM = map_of(WALLS, (8, 4))
START, GOAL = (1.0, 2.0, 0.0), (7.0, 2.0, 0.0)
RECTANGLE = [(0.4, 0.25), (0.4, -0.25), (-0.4, -0.25), (-0.4, 0.25)]
HALL = map_of(outer_walls(30, 20), (30, 20))
BODIES = pytest.mark.parametrize("body", [0.22, RECTANGLE], ids=["disc", "polygon"])


def navigator_for(body, grid=ROOM, **settings):
    return Navigator(grid, **{"radius_m" if np.isscalar(body) else "footprint": body}, **settings)


@pytest.mark.parametrize("range_m", [3.5, 12.0])
@pytest.mark.parametrize("width_deg", [30, 80])
@pytest.mark.parametrize("value", [math.nan, 0.0, 0.05, math.inf])
def test_a_laser_that_is_blind_ahead_touches_nothing_and_says_so(value, width_deg, range_m):
    lidar = Lidar(range_m=range_m, blind_deg=(-width_deg / 2, width_deg / 2), blind_value=value)
    navigator = Navigator(ROOM, give_up_after_s=1)
    robot = Robot(0.22, START, [*WALLS, post(5, 2, 0.08)], lidar)
    assert robot.drive(navigator, GOAL) == "scan_stale"
    assert "ahead" in navigator.message and robot.pose[0] < 1.1


@BODIES
@pytest.mark.parametrize("blind_deg", [(-15, 15), (-40, 40), (0, 30)])
@pytest.mark.parametrize("from_x_m", [2.5, 3.8])
def test_beams_that_go_blind_on_the_way_do_not_erase_a_post(body, blind_deg, from_x_m):
    robot = Robot(body, START, [*WALLS, post(5, 2, 0.08)], Lidar(no_return=0.0))

    def fail():
        if robot.pose[0] > from_x_m:
            robot.lidar.blind_deg = blind_deg

    state = robot.drive(navigator_for(body, give_up_after_s=1), GOAL, each_step=fail)
    assert state in ("scan_stale", "cannot_see", "arrived")


@pytest.mark.parametrize(("no_return", "value"), [(0.0, 0.0), (math.inf, math.inf)])
def test_beams_that_fail_while_nothing_is_in_their_range_are_found_out(no_return, value):
    lidar = Lidar(no_return=no_return, blind_value=value)
    robot, navigator = Robot(0.22, START, [*WALLS, post(5.8, 2, 0.08)], lidar), Navigator(ROOM)

    def fail():
        lidar.blind_deg = (-15, 15) if robot.pose[0] > 1.5 else (0, 0)

    assert robot.drive(navigator, GOAL, each_step=fail) == "scan_stale"
    assert "blind ahead" in navigator.message


@pytest.mark.parametrize("value", [0.0, math.inf])
@pytest.mark.parametrize("grid", [ROOM, HALL], ids=["room", "hall"])
def test_what_a_long_laser_saw_far_off_is_not_forgotten_when_it_goes_blind(value, grid):
    (x, y), walls = ((1, 2), WALLS) if grid is ROOM else ((10, 10), [])
    lidar = Lidar(range_m=8, no_return=value, blind_value=value)
    robot = Robot(0.22, (x, y, 0), [*walls, post(x + 5.2, y, 0.08)], lidar)

    def fail():
        lidar.blind_deg = (-15, 15) if robot.pose[0] > x + 0.3 else (0, 0)

    navigator = Navigator(grid, give_up_after_s=1)
    assert robot.drive(navigator, (x + 6.2, y), each_step=fail) == "scan_stale"


def test_in_a_hall_the_working_beams_find_a_post_for_the_blind_ones():
    robot = Robot(0.22, (10, 10, 0), [post(15, 10, 0.08)], Lidar(blind_deg=(-20, 20)))
    navigator = Navigator(HALL, give_up_after_s=1)
    assert robot.drive(navigator, (18, 10)) == "scan_stale"
    assert "blind ahead" in navigator.message


def test_a_laser_that_was_cleaned_gets_another_try_with_the_next_goal():
    navigator = Navigator(ROOM, give_up_after_s=1)
    robot = Robot(0.22, START, WALLS, Lidar(blind_deg=(-20, 20)))
    assert robot.drive(navigator, (3, 2)) == "scan_stale"
    robot.lidar = Lidar()
    assert robot.drive(navigator, (3, 2)) == "arrived"


def test_a_frozen_laser_does_not_carry_an_obstacle_along():
    robot = Robot(0.22, (1, 2, 0), [*WALLS, post(2.4, 2, 0.08)], Lidar(range_m=8))
    navigator = Navigator(ROOM, give_up_after_s=1)
    robot.drive(navigator, (1.8, 2, 0))
    frozen = robot.lidar.scan(robot._edges, robot.pose, robot.random)
    robot.lidar.scan = lambda *_: type(frozen)(frozen.ranges, -math.pi, math.pi / 180, 0.12, 8.0)
    assert robot.drive(navigator, (4, 2)) == "scan_stale"


@BODIES
@pytest.mark.parametrize("no_return", [0.0, math.nan, math.inf])
def test_a_healthy_laser_crosses_an_open_hall(body, no_return):
    robot = Robot(body, (10, 10, 0), outer_walls(30, 20), Lidar(no_return=no_return))
    assert robot.drive(navigator_for(body, HALL), (15, 10, 0), seconds=70) == "arrived"


@BODIES
@pytest.mark.parametrize(
    "lidar",
    [
        Lidar(180, ahead_m=0.2),
        Lidar(failing_share=0.1, no_return=math.nan),
        Lidar(blind_deg=(-1, 2)),
        Lidar(blind_deg=(-4, 4)),
        Lidar(blind_deg=(40, 80)),
    ],
    ids=["half", "dropouts", "three_dead_beams", "eight_dead_beams", "blind_aside"],
)
def test_a_narrow_laser_and_a_few_failed_beams_still_arrive(body, lidar):
    robot = Robot(body, (1, 2, 2), [*WALLS, post(4, 2, 0.08)], lidar, is_rough=True)
    assert robot.drive(navigator_for(body), (6, 2, 3), seconds=90) == "arrived"


def test_someone_who_leaves_during_a_look_does_not_make_the_laser_seem_blind():
    robot = Robot(0.22, (10, 10, 0), [post(8.5, 10, 0.2)], Lidar())
    navigator, turned = Navigator(HALL), []

    def leave():
        turned.append(abs(robot.pose[2]))
        robot.build([post(8.5, 10, 0.2)] if max(turned) < 2.2 else [post(1, 1, 0.2)])

    assert robot.drive(navigator, (12, 10), each_step=leave) == "arrived"
    assert max(turned) > 2 * math.tau


def test_a_wall_at_the_end_of_the_range_does_not_make_the_laser_seem_blind():
    robot = Robot(0.22, (3.55, 10, 0), outer_walls(30, 20), Lidar(ahead_m=-0.1))
    assert robot.drive(Navigator(HALL), (6, 10)) == "arrived"


def test_a_laser_that_sees_the_walls_ahead_needs_no_look():
    navigator, said = Navigator(ROOM), set()
    robot = Robot(0.22, START, WALLS, Lidar(range_m=8))
    assert robot.drive(navigator, GOAL, each_step=lambda: said.add(navigator.message)) == "arrived"
    assert said == {""} and np.abs(np.array(robot.trail)[:, 2]).max() < 0.2


def test_with_no_scan_it_waits_unless_it_is_told_to_drive_by_the_map():
    navigator, robot = Navigator(ROOM), Robot(0.22, START, [*WALLS, post(5, 2, 0.08)], None)
    assert (robot.drive(navigator, GOAL), tuple(robot.pose)) == ("scan_stale", START)
    assert "needs_scan=False" in navigator.message
    assert robot.drive(Navigator(ROOM, needs_scan=False), (3, 2)) == "arrived"


@BODIES
@pytest.mark.parametrize("changes_map", [False, True])
def test_a_stairwell_that_is_painted_grey_stays_closed(body, changes_map):
    grid, stairs = ROOM.with_data(ROOM.data), shapely.box(3, 1, 4, 3)
    grid.data[20:60, 60:80] = -1
    navigator = navigator_for(body, ROOM if changes_map else grid)
    navigator.set_map(grid)
    robot = Robot(body, START, WALLS, Lidar(range_m=8))
    assert robot.drive(navigator, (3.5, 2), seconds=40) == "no_path"
    assert robot.drive(navigator, (6, 2, 0)) == "arrived"
    robot.build([stairs])
    assert robot.gaps_m(robot.trail).min() > 0


@pytest.mark.parametrize("slam", [False, True])
def test_a_wrong_heading_opens_no_floor_behind_a_wall(slam):
    """Seen from a pose that is 0.3 rad off, the room reaches through the map's lower wall."""
    walls = [shapely.affinity.translate(each, 0, 2) for each in WALLS]
    grid = map_of(walls, (8, 6))
    grid.data[:40] = -1
    navigator = Navigator(grid, **{"slam": True} if slam else {})
    robot = Robot(0.22, (1, 3, 0), walls, Lidar(range_m=8))
    navigator.set_goal((5.5, 1.4))
    navigator.step(0.0, (1, 3, -0.3), robot.lidar.scan(robot._edges, robot.pose, robot.random))
    assert "in unknown space" in navigator.message


def beside_a_nearer_wall(start, seed):
    lidar = Lidar(270, ahead_m=0.4, range_m=8, noise_m=0.01)
    true = [*WALLS, shapely.box(0, 0, 8, 0.18)]
    return Robot(RECTANGLE, start, true, lidar, is_rough=True, seed=seed)


@pytest.mark.parametrize("mapped_gap_m", [0.15, 0.25])
@pytest.mark.parametrize("seed", range(3))
def test_a_tail_does_not_swing_into_a_wall_that_is_nearer_than_mapped(mapped_gap_m, seed):
    robot = beside_a_nearer_wall((3, 0.35 + mapped_gap_m, 0), seed)
    navigator = navigator_for(RECTANGLE, cost_weight=0.0)
    assert robot.drive(navigator, (5, 0.35 + mapped_gap_m, 0)) == "arrived"
    assert robot.drive(navigator, (2.5, 1.5, math.pi)) == "arrived"


@pytest.mark.parametrize(("mapped_gap_m", "seed"), [(0.15, 0), (0.15, 3), (0.15, 6), (0.2, 8)])
def test_a_turn_that_the_motors_ignore_does_not_let_a_corner_creep_into_a_wall(mapped_gap_m, seed):
    robot = beside_a_nearer_wall((1, 1.2, 0), seed)
    robot.drive(
        navigator_for(RECTANGLE, cost_weight=2.0 * (seed > 0)),
        (5, 0.35 + mapped_gap_m, 0),
        seconds=70,
    )
    assert robot.least_gap_m > 0.008


def test_a_post_that_has_left_the_view_is_remembered():
    robot = Robot(RECTANGLE, (1, 2, 0), [*WALLS, post(2.8, 1.64, 0.03)], Lidar(180, ahead_m=0.4))
    navigator = navigator_for(RECTANGLE, cost_weight=0.0)
    assert robot.drive(navigator, (3, 2, 0)) == "arrived"
    robot.time_s += 600
    assert robot.drive(navigator, (3, 3.2, math.pi / 2)) == "arrived"


def test_at_a_first_start_the_map_does_not_stand_in_beside_a_wall():
    true = [*WALLS, shapely.box(0, 0, 8, 0.2)]
    robot = Robot(RECTANGLE, (4, 0.62, 0), true, Lidar(180, ahead_m=0.4, range_m=8))
    assert robot.drive(navigator_for(RECTANGLE), (3, 2, math.pi)) == "arrived"


@pytest.mark.parametrize("rest_s", [5, 600])
def test_after_a_rest_it_looks_behind_before_it_reverses(rest_s):
    navigator = navigator_for(RECTANGLE, reverse=True)
    robot = Robot(RECTANGLE, (1.5, 2, 0), WALLS, Lidar(270, ahead_m=0.3, range_m=8))
    assert robot.drive(navigator, (5, 2, 0)) == "arrived"
    robot.build([*WALLS, post(4.1, 2, 0.15)])
    robot.time_s += rest_s
    assert robot.drive(navigator, (3, 2, 0)) == "arrived"


def test_a_disc_with_a_laser_on_its_nose_starts_in_a_narrow_corridor():
    walls = [*WALLS, shapely.box(0, 0.8, 8, 4)]
    robot = Robot(0.22, (1, 0.45, 0), walls, Lidar(180, ahead_m=0.15, no_return=0.0))
    assert robot.drive(Navigator(map_of(walls, (8, 4))), (4, 0.45)) == "arrived"


def test_it_does_not_circle_a_post_that_stands_on_its_goal():
    robot = Robot(0.22, START, [*WALLS, post(3, 2, 0.1)], Lidar(range_m=8, noise_m=0.01))
    navigator = Navigator(ROOM, goal_tolerance_m=0.5)
    assert robot.drive(navigator, (3, 2, 0), seconds=30) == "arrived"
    assert math.dist(robot.pose[:2], (3, 2)) == pytest.approx(navigator.short_by_m, abs=0.05)


def test_it_reverses_only_where_it_has_seen():
    navigator = Navigator(ROOM, preset="car", reverse=True, give_up_after_s=5)
    robot = Robot(RECTANGLE, (3, 2, 0), [*WALLS, post(1.9, 2, 0.08)], Lidar(180, 0.4, range_m=8))
    assert robot.drive(navigator, (1.2, 2, 0)) != "contact"
    assert robot.least_gap_m > 0.01
    robot = Robot(RECTANGLE, (3, 2, 0), WALLS, Lidar(180, 0.4, range_m=8))
    navigator = Navigator(ROOM, preset="car", reverse=True)
    assert robot.drive(navigator, (5, 2, 0)) == robot.drive(navigator, (4, 2, 0)) == "arrived"
    assert np.abs(np.array(robot.trail)[:, 2]).max() < 0.5


@BODIES
@pytest.mark.parametrize("period_s", [0.05, 0.3, 0.5])
@pytest.mark.parametrize("is_rough", [False, True])
def test_it_allows_for_the_period_that_it_measures(body, period_s, is_rough):
    robot = Robot(body, START, [*WALLS, post(3, 2, 0.2)], Lidar(range_m=8), period_s, is_rough)
    assert robot.drive(navigator_for(body), (5, 0.8, 2.0)) == "arrived"
    assert math.dist(robot.pose[:2], (5, 0.8)) < 0.08


def test_a_period_that_is_too_long_is_refused():
    navigator, robot = Navigator(ROOM), Robot(0.22, START, WALLS, Lidar(range_m=8), period_s=0.8)
    assert robot.drive(navigator, GOAL) == "step_late"
    assert "0.8 s" in navigator.message and robot.pose[0] < 1.05
    robot.period_s = 0.1
    assert robot.drive(navigator, (2, 2)) == "arrived"
