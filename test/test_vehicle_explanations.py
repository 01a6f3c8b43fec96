"""Why a vehicle has no path. Each remedy is tried again here, as a user would."""

from concurrent.futures import CancelledError
from threading import Event

import numpy as np
import pytest

from astar_grid_planner import GridMap, Planner, load_map
from astar_grid_planner.explain.explanation import explain
from astar_grid_planner.explain.sentences import about_obstruction, sections


def floor(*rooms):
    """Walls everywhere but in these (left, bottom, right, top), in metres."""
    data = np.full((100, 140), 100, dtype=np.int8)
    for left, bottom, right, top in np.rint(np.divide(rooms, 0.05)).astype(int):
        data[bottom:top, left:right] = 0
    return GridMap(data, 0.05)


DEAD_END = floor((0.1, 0.1, 3, 3), (3, 1.2, 6, 1.9))
BEND = floor((0.1, 0.1, 5, 1), (4.1, 0.1, 5, 4.9))
THIN_BEND = floor((0.1, 0.2, 4.8, 0.8), (4.2, 0.2, 4.8, 4.9))
DOOR = floor((0.1, 0.1, 3, 3), (3.1, 0.1, 6, 3), (2, 1.3, 4, 1.7))
CASES = {
    "reversing": (DEAD_END, {}, (1, 1.5, 0), (5, 1.55, 3.14), (2, 1.5), 1.5),
    "turning_radius": (BEND, {"turning_radius_m": 3}, (1, 0.55, 0), (4.55, 4, 1.57), (4, 0.7), 1.2),
    "heading": (
        floor((0.1, 1.2, 6, 1.9)),
        {"reverse": True},
        *((1, 1.55, 0), (5, 1.55, 3.14), (5, 1.55), 0.01),
    ),
    "body": (DOOR, {}, (1, 1.5, 0), (5, 1.5, 0), (3.05, 1.5), 0.3),
    "body at a bend": (
        THIN_BEND,
        {"preset": "lattice"},
        *((1, 0.5, 0), (4.5, 4, 1.57), (4.5, 0.5), 0.5),
    ),
    "limit": (BEND, {"max_expansions": 3}, (1, 0.55, 0), (4.55, 4, 1.57), (1.3, 0.55), 0.5),
}


@pytest.mark.parametrize("name", CASES)
def test_the_cause_its_place_and_a_remedy_that_works(name):
    grid, settings, start, goal, place, within_m = CASES[name]
    planner = Planner(grid, **{"preset": "car"} | settings)
    found = explain(planner, planner.plan(start, goal)).report()["no_route"]
    assert found["cause"] == name.split()[0]
    assert np.hypot(*np.subtract(found["place"], place)) <= within_m
    assert found["would_pass"]
    for setting, value in found["would_pass"].items():
        changes = value if setting == "together" else {setting: value}
        yaw = changes.pop("goal_yaw_rad", goal[2])
        assert Planner(grid, planner.settings, **changes).plan(start, (*goal[:2], yaw)).found


def test_an_end_that_does_not_fit_gets_a_heading_and_a_place_that_do():
    planner = Planner(DEAD_END, "car")
    found = explain(planner, planner.plan((1, 1.5, 0), (5, 1.55, 1.3))).obstruction
    assert (
        found.cause == "heading"
        and "with a heading of 0.175 rad (10 deg)" in about_obstruction(found)[1]
    )
    found = explain(planner, planner.plan((0.4, 1.5, 0), (5, 1.55, 0))).obstruction
    assert (
        found.cause == "start"
        and "set start to 0.525 1.5 0" in " ".join(about_obstruction(found)).lower()
    )


def test_walls_and_unknown_space_are_blamed_before_the_body():
    sealed = load_map("sealed")
    planner = Planner(sealed, "lattice")
    assert explain(planner, planner.plan(sealed.start, sealed.goal)).obstruction.cause == "walls"
    unmapped = floor((0.1, 0.1, 6, 3))
    unmapped.data[2:60, 60:70] = -1
    planner = Planner(unmapped, "car")
    assert explain(planner, planner.plan((1, 1.5, 0), (5, 1.5, 0))).obstruction.cause == "unknown"


def test_a_found_path_says_where_it_reverses_and_what_is_not_guaranteed():
    parking = load_map("parking")
    planner = Planner(parking)
    result = planner.plan(parking.start, parking.goal)
    why, why_not = map(" ".join, sections(explain(planner, result, via=(2, 3.2))).values())
    assert "backwards, and changes direction at (" in why and "not guaranteed" in why
    assert "m more" in why_not
    assert explain(planner, result, via=(1.5, 1)).detour.obstruction.cause == "via"


def test_an_explanation_can_be_cancelled():
    grid, _, start, goal, *_ = CASES["reversing"]
    planner, cancel = Planner(grid, "car"), Event()
    cancel.set()
    with pytest.raises(CancelledError):
        explain(planner, planner.plan(start, goal), cancel=cancel)
