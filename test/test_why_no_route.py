"""Every sentence that says why there is no path, held against brute force on small maps."""

import json
import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import (
    drawn,
    in_cells,
    model_cells,
    model_clearances,
    model_costs,
    model_walls,
    seeds,
    wall_distances,
)
from scipy import ndimage
from scipy.spatial.distance import cdist

from astar_grid_planner import GridMap, Planner
from astar_grid_planner.explain.explanation import explain
from astar_grid_planner.explain.sentences import about_obstruction
from astar_grid_planner.grid.costs import grid_from_costmap

NUMBER = r"(-?[\d.]+(?:e-?\d+)?)"
PLACE = rf"\({NUMBER}, {NUMBER}\) m"


def cluttered_map(seed):
    """Long walls with doors, and patches of unknown space, so that most queries fail."""
    random = np.random.default_rng(seed)
    data = np.zeros(random.integers(8, 22, 2), dtype=np.int8)
    for _ in range(random.integers(1, 5)):
        view = data if random.random() < 0.5 else data.T
        row, door = random.integers(0, view.shape)
        rows = slice(row, row + random.integers(1, 3))
        view[rows] = random.choice([100, 100, 100, -1])
        view[rows, door : door + random.integers(0, 7)] = random.choice([0, 0, -1])
    specks = random.random(data.shape) < random.choice([0, 0.02, 0.2])
    data[specks] = random.choice([100, -1], np.count_nonzero(specks))
    return GridMap(data, random.choice([0.05, 0.1]), (*random.uniform(-3, 3, 2), 0))


class Judge:
    """Each method checks the sentences that match its docstring."""

    def __init__(self, planner, start, goal):
        self.planner, self.grid, self.settings = planner, planner.grid, planner.settings
        self.ends = {"start": start, "goal": goal}
        self.cells = model_cells(self.grid, self.settings)
        self.walls = self.cells >= self.settings.occupied_threshold
        self.why = explain(planner, planner.plan(start, goal)).obstruction

    def check(self, sentence):
        for check in (each for each in vars(Judge).values() if callable(each) and each.__doc__):
            pattern = check.__doc__.replace("NUMBER", NUMBER).replace("PLACE", PLACE)
            if match := re.fullmatch(pattern + r"\.", sentence):
                parts = [part if part[0].isalpha() else float(part) for part in match.groups()]
                return check(self, *parts)
        pytest.fail(f"no check knows the sentence: {sentence}")

    def passes(self, **changes):
        return Planner(self.grid, self.settings, **changes).plan(*self.ends.values()).found

    def at(self, place):
        x, y = in_cells(self.grid, [place])
        return int(y[0]), int(x[0])

    def rooms(self):
        diagonal = self.settings.corner_cutting and self.settings.neighbours == 8
        labels = ndimage.label(~self.walls, np.ones((3, 3)) if diagonal else None)[0]
        return {role: labels == labels[self.at(end)] for role, end in self.ends.items()}

    def is_largest(self, radius_m, **changes):
        larger_mm = range(round(1000 * radius_m) + 1, round(1000 * self.settings.radius_m), 3)
        assert self.passes(radius_m=radius_m, **changes)
        assert not any(self.passes(radius_m=mm / 1000, **changes) for mm in larger_mm)

    def inside(self, role, x, y, what):
        """The (start|goal) PLACE is in (a wall|unknown space)"""
        assert (x, y) == pytest.approx(self.ends[role], abs=1e-3)
        assert self.cells[self.at(self.ends[role])] == (100 if what == "a wall" else -1)

    def too_near(self, role, _x, _y, gap_m, what, verdict, radius_m):
        """The (start|goal) PLACE is NUMBER m from (.+), (.+) for a robot of radius NUMBER m"""
        end = [self.ends[role]]
        least_m = model_clearances(self.grid, self.settings, end)[0]
        assert (gap_m, radius_m) == pytest.approx((least_m, self.settings.radius_m), rel=5e-3)
        gaps_m = {
            "a wall": wall_distances(self.grid, self.walls, end)[0],
            "unknown space": wall_distances(self.grid, self.cells == -1, end)[0],
            "the map's edge": min(np.abs(np.subtract(self.grid.bounds(), end[0] * 2))),
        }
        assert gaps_m[what] == pytest.approx(least_m)
        assert (verdict == "too near") == (least_m <= radius_m + 1e-6)
        assert model_costs(self.grid, self.settings)[1][self.at(end[0])] or verdict == "too near"

    def smaller(self, radius_m, own_m):
        """A robot of radius NUMBER m would pass; this one has NUMBER m"""
        assert (radius_m, own_m) == (self.why.largest_radius_m, self.settings.radius_m)
        self.is_largest(radius_m)

    def narrow(self, x, y):
        """The widest gap is too narrow at PLACE"""
        place, radius_m = self.why.place, self.why.largest_radius_m
        assert (x, y) == pytest.approx(place, abs=1e-3)
        wider = self.settings.changed(radius_m=radius_m + 0.001)
        assert not model_walls(self.grid, wider)[self.at(place)] or radius_m == 0
        is_blocked = model_costs(self.grid, wider)[1][self.at(place)]
        assert is_blocked or model_clearances(self.grid, wider, [place])[0] < radius_m + 0.002
        onward = Planner(self.grid, wider, radius_m=radius_m).plan(place, self.ends["goal"])
        joins_an_end = min(math.dist(place, end) for end in self.ends.values()) < 0.4
        assert onward.found or (joins_an_end and onward.status == "no_path")

    def unknown(self, x, y):
        """Every path crosses unknown space, as at PLACE"""
        assert self.cells[self.at((x, y))] == -1
        assert (self.rooms()["start"] == self.rooms()["goal"]).all()

    def daring(self):
        """It would (?:also )?pass with allow_unknown"""
        assert self.passes(allow_unknown=True)

    def daring_and_smaller(self, radius_m):
        """It would pass with a radius of NUMBER m and allow_unknown"""
        assert not self.passes(allow_unknown=True)
        self.is_largest(radius_m, allow_unknown=True)

    def typed(self, orders):
        """Set (.+)"""
        values = dict(order.split(" to ") for order in orders.split(" and "))
        start = list(map(float, values.pop("start").split())) if "start" in values else None
        changes = {name: json.loads(value) for name, value in values.items()}
        planner = Planner(self.grid, self.settings, **changes)
        assert planner.plan(start or self.ends["start"], self.ends["goal"]).found

    def walled_in(self, role, how, claim, x, y):
        r"""The (start|goal) is (walled in|outside .+)\. The (wall is \w+|two .+ wall) at PLACE"""
        rooms = self.rooms()
        assert not (rooms["start"] & rooms["goal"]).any()
        if how == "walled in":
            assert rooms[role].sum() == min(room.sum() for room in rooms.values())
        else:
            is_open = {end: room.sum() > room[1:-1, 1:-1].sum() for end, room in rooms.items()}
            assert is_open.pop(role) and not any(is_open.values())
        assert self.walls[self.at((x, y))]
        here, there = map(np.argwhere, rooms.values())
        through = sum(cdist([self.at((x, y))], room).min() for room in (here, there))
        assert through <= cdist(here, there).min() + 1

    def moved_start(self, x, y, away_m):
        """It would (?:also )?pass with (?:.+ and )?the start at PLACE, NUMBER m away.*"""
        assert away_m == pytest.approx(math.dist((x, y), self.ends["start"]), abs=0.006)

    def nearest_reachable(self, x, y, short_m):
        """The nearest place that can be reached is PLACE, NUMBER m short"""
        assert short_m == pytest.approx(math.dist((x, y), self.ends["goal"]), abs=0.006)
        is_open = ~model_costs(self.grid, self.settings)[1]
        labels = ndimage.label(is_open, np.ones((3, 3)) if self.settings.corner_cutting else None)[
            0
        ]
        reached = np.zeros_like(is_open)
        for label in range(1, labels.max() + 1):
            centre = self.grid.centre(np.argwhere(labels == label)[0][::-1])
            reached[labels == label] = self.planner.plan(self.ends["start"], centre).found
        self.is_nearest((x, y), self.ends["goal"], reached)

    def is_nearest(self, place, target, cells):
        assert cells[self.at(place)]
        least_m = cdist([target], self.grid.centres(np.flatnonzero(cells))).min()
        assert math.dist(place, target) == pytest.approx(least_m, abs=1e-3)


MODELS = [
    {"preset": "teaching"},
    {"preset": "octile", "corner_cutting": True},
    {"preset": "octile", "radius_m": 0.09},
    {"preset": "robot", "radius_m": 0.08},
    {"preset": "robot", "radius_m": 0.13},
    {"preset": "robot", "radius_m": 0.1, "corner_cutting": True},
    {"preset": "robot", "radius_m": 0.1, "allow_unknown": True},
]


def queries(grid, seed):
    floor = np.argwhere(grid.data == 0)[:, ::-1]
    random = np.random.default_rng(seed)
    cells = random.choice(floor, 8) if len(floor) else np.zeros((8, 2))
    cells[-1] = random.integers(0, (grid.width, grid.height))
    places = grid.to_metres(cells + random.uniform(0.01, 0.99, (8, 2))).tolist()
    return zip(map(tuple, places[::2]), map(tuple, places[1::2]), strict=True)


@pytest.mark.parametrize("model", MODELS, ids=lambda model: "-".join(map(str, model.values())))
@given(seeds)
def test_every_sentence_is_true(model, seed):
    planner = Planner(cluttered_map(seed), **model)
    for ends in queries(planner.grid, seed):
        if planner.plan(*ends).found:
            continue
        judge = Judge(planner, *ends)
        for sentence in about_obstruction(judge.why):
            judge.check(sentence)
        if judge.why.largest_radius_m is None and planner.settings.radius_m:
            assert not any(judge.passes(radius_m=mm / 1000) for mm in range(0, 80, 13))


@given(seeds, st.sampled_from(["own", "smac2d", "robot", "teaching"]))
def test_the_place_fits_the_cause_under_nav2s_inflation(seed, preset):
    planner = Planner(cluttered_map(seed), "smac2d", radius_m=0.1)
    grid = planner.grid
    if preset != "own":
        planner = Planner(
            grid_from_costmap(planner.costmap.costs, grid.resolution, grid.origin), preset
        )
    for ends in queries(grid, seed):
        if (result := planner.plan(*ends)).status == "no_path":
            why = explain(planner, result).obstruction
            cost = planner.costmap.costs[grid.cell_at(why.place)[::-1]]
            assert cost == {"narrow": 253, "walls": 254, "unknown": 255}[why.cause]


def test_the_thinnest_wall_is_never_a_room_between():
    why = Judge(Planner(drawn("..#.#..")), (0.5, 0.5), (6.5, 0.5)).why
    assert why.place == (2.5, 0.5)
    assert "two rooms are nearest" in about_obstruction(why)[0]


def test_a_patch_of_unknown_space_in_a_door_is_the_cause_and_not_the_doors_width():
    data = np.zeros((80, 120), dtype=np.int8)
    data[:32, 60] = data[48:, 60] = 100
    data[39:42, 59:62] = -1
    why = Judge(Planner(GridMap(data, 0.05), "robot"), (1, 2), (5, 2)).why
    assert why.cause == "unknown"
    assert wall_distances(GridMap(data, 0.05), data == -1, [why.place])[0] == 0
