"""What is imported, and when. Each case runs in a new interpreter."""

import json
import subprocess
import sys

import numpy as np
import pytest
import shapely

from astar_grid_planner.geometry.footprint import Footprint
from astar_grid_planner.geometry.polyline import densified, nearest_on_path
from astar_grid_planner.spaces.built_in import PRESETS
from astar_grid_planner.spaces.settings import inflation_radius_for

SLOW = {"scipy", "shapely", "PIL", "yaml", "matplotlib", "rich", "flask"}


def imported_by(code, after=""):
    """The modules that `code` adds to those of `after`."""
    lines = "import json, sys", after, "old = set(sys.modules)", code
    script = "\n".join((*lines, "print(json.dumps([*sys.modules.keys() - old]))"))
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(json.loads(done.stdout.splitlines()[-1]))


def command(line):
    return f"""
from contextlib import suppress
from astar_grid_planner.cli.main import main
with suppress(SystemExit):
    assert main({line.split()}) == 0
"""


def test_a_search_on_cells_imports_numpy_alone():
    modules = imported_by("""
import numpy as np
from astar_grid_planner import ALGORITHMS, GridMap, Planner, Search, astar, load_map
from astar_grid_planner.maps.scenes import SCENES
for name in SCENES:
    grid = load_map(name)
    Planner(grid, "teaching").plan(grid.start, grid.goal, record=True)
grid = load_map("u_wall")
for algorithm in ALGORITHMS:
    assert Planner(grid, algorithm=algorithm).plan(grid.start, grid.goal).found
fine = GridMap(np.kron(grid.data, np.ones((20, 20), dtype=np.int8)), 0.05)
for preset in ("octile", "robot", "smac2d", "navfn"):
    planner = Planner(fine, preset)
    planner.prepare()
    assert planner.updated(fine).plan(grid.start, grid.goal).found
assert Planner(grid, heuristic=lambda cell, goal: 0).plan(grid.start, grid.goal).found
assert len(astar(np.zeros((3, 3), dtype=int), (0, 0), (2, 2)))
assert list(Search("A", "B", {"A": [("B", 1)], "B": []}.get))
""")
    assert "numpy" in modules and not modules & SLOW


@pytest.mark.parametrize(
    ("line", "needed"),
    [
        ("--help", set()),
        ("plan u_wall", set()),
        ("plan u_wall --json", set()),
        ("plan building", {"yaml"}),
    ],
)
def test_a_command_imports_only_what_it_needs(line, needed):
    modules = imported_by(command(line))
    assert modules & SLOW == needed
    commands = {name.rpartition(".")[2] for name in modules if ".cli.commands." in name}
    assert commands == {"plan"} & set(line.split())


def test_a_first_query_imports_nothing():
    before = """
from astar_grid_planner import Planner, load_map
grid = load_map("building")
planners = [Planner(grid, each) for each in ("robot", "smac2d", "navfn", "car", "lattice")]
"""
    assert not imported_by("[each.plan(grid.start, grid.goal) for each in planners]", before)


def test_a_server_that_imported_the_deferred_modules_imports_no_more_to_explain():
    before = """
from astar_grid_planner import Planner, load_map
from astar_grid_planner.deferred import import_deferred
from astar_grid_planner.explain.explanation import explain
import_deferred()
"""
    answer = """
for name, preset in (("building", "robot"), ("building", "navfn"), ("u_wall", "teaching")):
    planner = Planner(grid := load_map(name), preset)
    explain(planner, planner.plan(grid.start, grid.goal))
"""
    assert not {name.partition(".")[0] for name in imported_by(answer, before)} & SLOW - {"PIL"}


def test_the_vehicles_radii_are_those_of_their_body():
    car = PRESETS["car"]
    body = Footprint.read(car.footprint)
    assert car.radius_m == body.inner_radius_m
    assert car.inflation_radius_m == inflation_radius_for(body.outer_radius_m)


@pytest.mark.parametrize("seed", range(20))
def test_the_measures_of_a_path_agree_with_shapely(seed):
    random = np.random.default_rng(seed)
    points, place = random.normal(size=(6, 2)), random.normal(size=2)
    points[3] = points[2]
    line, point = shapely.LineString(points), shapely.Point(place)
    expected = line.distance(point), line.project(point)
    assert nearest_on_path(points, place) == pytest.approx(expected)
    dense = shapely.segmentize(shapely.remove_repeated_points(line), 0.3)
    assert densified(points, 0.3) == pytest.approx(shapely.get_coordinates(dense))
