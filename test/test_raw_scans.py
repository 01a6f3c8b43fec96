"""From a laser's numbers to places on the map, however the laser is mounted."""

import math
from math import inf, nan

import numpy as np
import pytest

from astar_grid_planner import InputError
from astar_grid_planner.motion.raw_scan import cleaned_ranges, placed_scan

HALF = math.sqrt(0.5)
PITCHED_60_DEG = (0, 0.5, 0, math.sqrt(0.75))


def test_ranges_are_read_as_rep_117_says():
    cleaned = cleaned_ranges([1.0, 0.1, 0.05, 0.0, -1.0, -inf, nan, 5.0, inf], 0.1, 5.0)
    np.testing.assert_array_equal(cleaned, [1.0, 0.1, nan, nan, nan, 0.1, nan, inf, inf])
    np.testing.assert_array_equal(cleaned_ranges([0.0, 1.0], 0.0, inf), [nan, 1.0])


@pytest.mark.parametrize(
    ("ranges", "least", "most", "cause"),
    [
        ([], 0.1, 5, "no valid range"),
        ([0, nan], 0.1, 5, "no valid range"),
        ([1], nan, 5, "range_min"),
        ([1], 0.1, nan, "range_max"),
        ([1], 0, 0, "range_max"),
        (np.ones(100_001), 0.1, 5, "beams"),
    ],
)
def test_unusable_ranges_are_refused(ranges, least, most, cause):
    with pytest.raises(InputError, match=cause):
        cleaned_ranges(ranges, least, most)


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
    origin = np.array((10.0, 20.0))
    scan = placed_scan(tuple(origin), quaternion, 0.0, math.pi / 20, np.full(11, 2.0), 5.0)
    hits = scan.points() - origin
    np.testing.assert_allclose(hits[[0, -1]], [ahead, left], atol=1e-9)
    np.testing.assert_allclose(hits[5], HALF * np.add(ahead, left), atol=1e-9)
    for share, is_seen_past in ((0.9, True), (1.1, False), (-0.5, False)):
        assert (scan.sees_past(origin + share * hits[1:-1], 0.05) == is_seen_past).all()


@pytest.mark.parametrize(
    ("quaternion", "first_rad", "step_rad", "cause"),
    [
        ((HALF, 0, 0, HALF), 0, 0.1, "tilted"),
        ((0, 0, 0, 1), nan, 0.1, "angle_min"),
        ((0, 0, 0, 1), 0, 0, "angle_increment"),
    ],
)
def test_a_scan_that_cannot_be_placed_is_refused(quaternion, first_rad, step_rad, cause):
    with pytest.raises(InputError, match=cause):
        placed_scan((0, 0), quaternion, first_rad, step_rad, np.ones(3), 5.0)
