"""Every family, algorithm and option, with every question. Each claim is planned again."""

import math
import os
import re
import zlib
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from astar_grid_planner import ALGORITHMS, GridMap, InputError, Planner, register_file
from astar_grid_planner.explain.explanation import Passage, explain
from astar_grid_planner.explain.flips import find_flips
from astar_grid_planner.explain.reroute import RerouteSearch
from astar_grid_planner.explain.sentences import END_CHANGES, sections
from astar_grid_planner.geometry.polyline import densified
from astar_grid_planner.grid.enclosure import between
from astar_grid_planner.maps.nav2.answer import Nav2Answer
from astar_grid_planner.maps.nav2.capture import Capture, Nav2Query
from astar_grid_planner.maps.nav2.parameters import Nav2Parameters
from astar_grid_planner.planning.settings import settings_for
from astar_grid_planner.search import textbook
from astar_grid_planner.spaces.own import load_space
from astar_grid_planner.spaces.relaxation import moved
from astar_grid_planner.spaces.settings import PRESETS

CELL_M = 0.1
BODY = {"footprint": [(0.2, 0.12), (0.2, -0.12), (-0.1, -0.12), (-0.1, 0.12)]}
FAMILIES = {
    "teaching": {},
    "octile": {},
    "robot": {"radius_m": 0.14},
    "smac2d": {"radius_m": 0.14},
    "navfn": {"radius_m": 0.14},
    "car": BODY | {"max_expansions": 4000},
    "lattice": BODY | {"max_expansions": 4000, "turning_radius_m": 0.3},
    "turning": {"radius_m": 0.08},
}
OPTIONS = ("plain", "keepout", "tolerance", "own costs", "capture")
QUERIES = max(int(os.environ.get("EXAMPLES", 80)) // 40, 1)
NAV2 = Nav2Parameters(
    {"GridBased.plugin": "nav2_smac_planner::SmacPlanner2D"},
    {"robot_radius": 0.14, "inflation_layer.inflation_radius": 0.4},
)


def rooms(random):
    """Two walls with doors of any width, a pillar, and perhaps some unknown space."""
    data = np.zeros((22, 30), dtype=np.int8)
    for column in (random.integers(8, 12), random.integers(18, 22)):
        data[:, column] = 100
        for row in random.integers(0, 20, random.integers(1, 3)):
            data[row : row + random.choice([0, 2, 3, 6, 8]), column] = random.choice([0] * 5 + [-1])
    row, column = random.integers(2, 18), random.integers(2, 26)
    data[row : row + 2, column : column + 2] = 100
    return GridMap(data, CELL_M, (*random.integers(-9, 9, 2) / 4, 0))


def one_way_and_uphill(cell, next_cell):
    if cell[0] == 14 and next_cell[0] == 15 and cell[1] > 3:
        return math.inf
    return 0.3 if next_cell[1] > cell[1] else 0.05


class Question:
    """All that a user gives. `plan` starts from nothing, as the user would."""

    def __init__(self, preset, algorithm, option, random):
        self.grid, self.keepout, self.tolerance_m = rooms(random), None, 0.0
        self.given = {"preset": preset, "algorithm": algorithm} | FAMILIES[preset]
        origin = self.grid.origin
        self.start, self.goal, self.via = (
            tuple(np.round(origin[:2] + random.uniform(*box), 2).tolist())
            for box in (((0.2, 0.2), (0.8, 2)), ((1.2, 0.2), (2.9, 2)), ((0.1, 0.1), (2.9, 2.1)))
        )
        if random.random() < 0.7:
            yaws = np.round(random.integers(-1, 3, 2) * math.pi / 2, 3).tolist()
            self.start, self.goal = (*self.start, yaws[0]), (*self.goal, yaws[1])
        if option == "keepout":
            zone = np.full((random.choice([8, 22, 22]), 2), 100)
            self.keepout = GridMap(zone, CELL_M, (origin[0] + 1.3, origin[1]))
        elif option == "tolerance":
            self.tolerance_m = 0.6
        elif option == "own costs":
            self.given["step_cost"] = one_way_and_uphill
        elif option == "capture":
            self.grid = NAV2.apply_to(self.grid)
            costmap = GridMap.of_costs(Planner(self.grid).costmap.costs, CELL_M, origin)
            query = Nav2Query(costmap, self.start, self.goal, Nav2Answer("no valid path"))
            self.grid = Capture(query, NAV2).as_map()

    def planner(self, keepout=True, **changes):
        settings = settings_for(self.grid, **self.given | changes)
        return Planner(self.grid, settings, keepout=keepout and self.keepout)

    def plan(self, **changes):
        return self.planner(**changes).plan(
            self.start, self.goal, goal_tolerance_m=self.tolerance_m, record=True
        )

    def legs(self, places, tolerance_m=0.0, **changes):
        planner, legs = self.planner(**changes), []
        for goal in places[1:]:
            start = legs[-1].end if legs else places[0]
            legs.append(planner.plan(start, goal, goal_tolerance_m=tolerance_m))
            if not legs[-1].found:
                break
        return legs


def check_refusal(error, question):
    """It names something to choose, other than what was chosen."""
    choices = {*PRESETS, *ALGORITHMS, "preset", "corner_cutting", "step_cost"}
    assert choices - set(map(str, question.given.values())) & set(re.findall(r"\w+", str(error)))


def check_obstruction(question, found, places):
    planner, result = question.planner(), found.result
    for remedy in found.remedies:
        changes = remedy.changes
        settings = {name: v for name, v in changes.items() if name not in END_CHANGES}
        ends = moved(places[0], "start", changes), *places[1:-1], moved(places[-1], "goal", changes)
        tolerance_m = question.tolerance_m if len(places) == 2 else 0.0
        tolerance_m = changes.get("goal_tolerance_m", tolerance_m)
        assert question.legs(ends, tolerance_m, **settings)[-1].found, changes
    if found.nearest_reachable is not None:
        assert planner.plan(result.start, np.round(found.nearest_reachable, 3)).found
    cell = planner.grid.cell_at(found.place)
    if found.cause == "walls":
        bare = question.planner(keepout=None).costmap
        labels = ndimage.label(~bare.walls.mask | bare.unknown)[0]
        ends = (planner.grid.cell_at(planner.family.middle(e)) for e in (result.start, result.goal))
        assert len({labels[y, x] for x, y in ends}) == 2 and labels[cell[::-1]] == 0
    if found.cause == "keepout":
        assert question.keepout.cell_at(found.place) is not None
    if found.cause in ("start", "goal", "via"):
        assert result.status.value.endswith(("blocked", "outside"))
    if question.keepout and result.status == "no_path" and len(places) == 2:
        assert found.cause == "keepout" or not question.legs(places, keepout=None)[-1].found


def check_path(question, explanation):
    result, own_cost = explanation.result, question.given.get("step_cost")
    if question.given["preset"] == "navfn":  # its tolerance is a square
        assert np.abs(np.subtract(result.goal, question.goal)).max() <= question.tolerance_m + 1e-9
    else:
        assert result.short_by_m <= question.tolerance_m
    assert explanation.distance_m + explanation.penalty_m == pytest.approx(result.cost, abs=1e-4)
    if own_cost:
        cells = map(question.grid.cell_at, result.grid_path)
        assert sum(own_cost(*step) for step in pairwise(cells)) == pytest.approx(result.cost)
    if explanation.optimum_m is not None:
        best = question.legs((result.start, result.goal), algorithm="dijkstra")[0]
        assert explanation.optimum_m == pytest.approx(best.cost)
        assert not result.optimal or result.cost == pytest.approx(best.cost)
        text = " ".join(sections(explanation)["Why this path?"])
        assert ("No path" in text) == (abs(result.cost - best.cost) < 1e-6)


def check_detour(question, explanation):
    result, detour = explanation.result, explanation.detour
    places = result.start, question.via, result.goal
    if detour.passage is Passage.BESIDE:
        assert np.hypot(*(densified(result.path, 0.002) - question.via).T).min() < CELL_M + 0.001
    elif detour.passage is not Passage.NONE:
        path = result.path if detour.passage is Passage.THROUGH else result.grid_path
        line = np.vstack([np.linspace(*step, 50) for step in pairwise([*path, path[-1]])])
        assert (
            np.abs(line - question.grid.centre(question.grid.cell_at(question.via))).max(1).min()
            <= 0.052
        )
    elif detour.obstruction is not None:
        assert not question.legs(places)[-1].found
        check_obstruction(question, detour.obstruction, places)
    elif result.found:
        search, ways = {"algorithm": "dijkstra"} if detour.is_cheapest else {}, [question.via]
        if question.given["preset"] == "turning":  # it may pass the place with any heading
            ways = [(*question.via, turn * math.pi / 2) for turn in range(4)]
        tries = (question.legs((result.start, via, result.goal), **search) for via in ways)
        costs_m = (sum(leg.cost for leg in legs) for legs in tries if legs[-1].found)
        assert detour.cost_m == pytest.approx(min(costs_m))


def check_changes(question, planner, explanation):
    if search := RerouteSearch.of(planner, explanation):
        for change in (each for name in search.settings_to_try() for each in search.reroutes(name)):
            assert question.plan(**{change.setting: change.new}).length == change.length_m
    try:
        flips = find_flips(planner, explanation.result)
    except InputError as error:
        return check_refusal(error, question)
    for flip in flips:
        below, above = (question.plan(cost_weight=flip.weight * by) for by in (0.9999, 1.0001))
        cell = question.grid.cell_at(flip.obstacle)
        assert between(question.grid, below.grid_path, above.grid_path)[cell[::-1]]
    return None


@pytest.mark.parametrize(
    ("preset", "algorithm", "option"), list(product(FAMILIES, [*ALGORITHMS, "own.py"], OPTIONS))
)
def test_each_answer_is_true_or_the_combination_is_refused(preset, algorithm, option, tmp_path):
    load_space(Path(__file__).with_name("turning_space.py"))
    source = Path(textbook.__file__).read_text().replace("def astar_search(", "def search(")
    (tmp_path / "own.py").write_text(source)
    register_file(tmp_path / "own.py")
    random = np.random.default_rng(zlib.crc32(f"{preset} {algorithm} {option}".encode()))
    for _ in range(QUERIES * (3 if algorithm == "astar" else 1)):
        question = Question(preset, algorithm, option, random)
        try:
            planner, result = question.planner(), question.plan()
        except InputError as error:
            check_refusal(error, question)
            continue
        explanation = explain(planner, result, question.via)
        assert all(lines and all(lines) for lines in sections(explanation).values())
        if result.found:
            check_path(question, explanation)
        else:
            nearest = explanation.obstruction.nearest_reachable
            assert not nearest or math.dist(nearest[:2], question.goal[:2]) > question.tolerance_m
            check_obstruction(question, explanation.obstruction, (question.start, question.goal))
        check_detour(question, explanation)
        check_changes(question, planner, explanation)
