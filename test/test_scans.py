"""From a laser's numbers to hits round the robot, whatever the laser and however it is mounted."""

import math
from math import inf, nan

import numpy as np
import pytest

from astar_grid_planner import InputError, Scan
from astar_grid_planner.grid.collision.body import DiscBody
from astar_grid_planner.motion.sensing.beams import Beams, axes_from_above

HALF = math.sqrt(0.5)
PITCHED_60_DEG = (0, 0.5, 0, math.sqrt(0.75))
BODY = DiscBody(0.22)
DEGREE = math.radians(1)


def all_round(far_m=2.0, range_min_m=0.1, **sectors):
    """Beam i looks i degrees to the left. Each sector is (beams, range)."""
    ranges = np.full(360, far_m)
    for beams, value in sectors.values():
        ranges[beams] = value
    return Beams(Scan(ranges, 0, DEGREE, range_min_m, 5.0), BODY)


def test_zero_nan_and_infinity_all_mean_no_return():
    beams = Beams(Scan([1.0, 0.5, 0.05, -1.0, -inf, 0.0, nan, 5.0, inf], 0, 0.1, 0.5, 5.0), BODY)
    assert beams.ranges_m.tolist() == [1.0, 0.5, 0.5]
    assert beams.is_empty.tolist() == [False] * 5 + [True] * 4


@pytest.mark.parametrize("no_return", [0.0, nan, inf])
def test_open_space_is_seen_through_but_a_few_failed_beams_are_not(no_return):
    beams = all_round(open=(slice(60, 120), no_return), failed=(np.r_[-3:3], no_return))
    places = np.array([(0, 4.0), (0, 6.0), (3.0, 0), (1.5, 0)])
    assert beams.sees_past(places, 0.05).tolist() == [True, False, False, True]


@pytest.mark.parametrize(
    ("beams", "range_m", "range_min_m", "is_obstacle"),
    [
        (np.r_[40:50], -inf, 0.164, False),  # a TurtleBot 4's post in Gazebo
        (np.r_[-5:5], 0.15, 0.1, False),  # a post that the laser measures
        (np.r_[95:265], 0.15, 0.1, False),  # the body behind the laser
        (np.r_[-25:25], 0.15, 0.1, True),  # a foot inside a radius that was given generously
        (np.r_[-25:25], -inf, 0.164, True),
        (np.r_[40:42], 0.24, 0.1, True),  # the leg of a chair
        (np.r_[40:50], -inf, 0.45, True),  # too near for a depth camera
    ],
)
def test_the_robots_own_parts_are_no_obstacle(beams, range_m, range_min_m, is_obstacle):
    hits = all_round(range_min_m=range_min_m, near=(beams, range_m)).ranges_m
    assert np.count_nonzero(hits < 1) == len(beams) * is_obstacle


@pytest.mark.parametrize("far_m", [2.0, inf])
def test_a_post_of_the_robot_hides_nothing_for_good_but_its_body_does(far_m):
    beams = all_round(far_m, 0.164, post=(np.r_[86:94], -inf), body=(np.r_[150:210], -inf))
    assert beams.sees_past(np.array([(0, 1.0), (-1.0, 0)]), 0.05).tolist() == [True, False]


def test_in_a_turn_only_places_well_away_from_a_hit_are_seen_through():
    beams, places = all_round(leg=(np.r_[-7:-4], 1.0)), np.array([(1.0, 0), (0, 1.0)])
    assert beams.sees_past(places, 0.05).tolist() == [True, True]
    assert beams.sees_past(places, 0.05, blur_rad=10 * DEGREE).tolist() == [False, True]


def test_failed_beams_do_not_split_a_foot_into_posts():
    beams = all_round(foot=(np.r_[20:70], 0.15), failed=(np.r_[35, 50, 51], inf))
    assert np.count_nonzero(beams.ranges_m < 1) == 47


def test_noise_is_averaged_along_a_wall_but_a_thin_post_stays():
    ranges = 0.3 + np.random.default_rng(0).normal(0, 0.02, 360)
    ranges[90:180] += 1
    ranges[135] = 0.4
    beams = Beams(Scan(ranges, 0, DEGREE, 0.1, 5.0), BODY)
    assert beams.noise_m == pytest.approx(0.02, rel=0.2)
    assert (ranges.min() < 0.25 < 0.27 < beams.ranges_m.min(), beams.ranges_m[135]) == (True, 0.4)


def test_a_laser_may_stand_anywhere_on_the_robot():
    beams = Beams(Scan([1.0], 0, 0.1, 0.1, 5.0, laser_pose=(0.1, 0.2, math.pi / 2)), BODY)
    np.testing.assert_allclose(beams.hits, [(0.1, 1.2)])


@pytest.mark.parametrize(
    ("quaternion", "ahead", "left"),
    [
        ((0, 0, 0, 0), (2, 0), (0, 2)),
        ((0, 0, HALF, HALF), (0, 2), (-2, 0)),
        ((1, 0, 0, 0), (2, 0), (0, -2)),
        ((0, 1, 0, 0), (-2, 0), (0, 2)),
        ((HALF, HALF, 0, 0), (0, 2), (2, 0)),
        (PITCHED_60_DEG, (1, 0), (0, 2)),
        ((0.5, 0, 0, math.sqrt(0.75)), (2, 0), (0, 1)),
    ],
    ids=["unset", "turned", "rolled_over", "pitched_over", "over_and_turned", "pitched", "rolled"],
)
def test_hits_and_free_space_lie_below_the_real_beams(quaternion, ahead, left):
    """Each beam of the quarter from the laser's x axis to its y axis ends after 2 m."""
    scan = Scan(np.full(11, 2.0), 0.0, math.pi / 20, 0.1, 5.0)
    beams = Beams(scan, BODY, axes_from_above(quaternion))
    np.testing.assert_allclose(beams.hits[[0, -1]], [ahead, left], atol=1e-9)
    np.testing.assert_allclose(beams.hits[5], HALF * np.add(ahead, left), atol=1e-9)
    for share, is_seen_past in ((0.9, True), (1.1, False), (-0.5, False)):
        assert (beams.sees_past(share * beams.hits[1:-1], 0.05) == is_seen_past).all()


def test_a_laser_on_its_side_is_refused():
    with pytest.raises(InputError, match="tilted"):
        axes_from_above((HALF, 0, 0, HALF))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (([], 0, 0.1, 0.1, 5), "beams"),
        ((np.ones(100_001), 0, 1e-5, 0.1, 5), "beams"),
        (([[1, 2], [3, 4]], 0, 0.1, 0.1, 5), "one list"),
        ((["far"], 0, 0.1, 0.1, 5), "numbers"),
        (([1], nan, 0.1, 0.1, 5), "angle_min"),
        (([1], 0, 0, 0.1, 5), "angle_increment"),
        ((np.ones(360), -180, 1, 0.1, 5), "radians"),
        (([1], 0, 0.1, nan, 5), "range_min"),
        (([1], 0, 0.1, 0.1, nan), "range_max"),
        (([1], 0, 0.1, 0, 0), "range_max"),
    ],
)
def test_a_scan_that_cannot_be_read_is_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        Scan(*fields)
