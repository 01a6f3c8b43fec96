"""The site has numpy alone, and no compiled kernel. It must give the same answers."""

import io
import json
import subprocess
import sys
from pathlib import Path

import lab_tour
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from scipy.spatial import cKDTree

from astar_grid_planner import InputError
from astar_grid_planner.geometry.nearest import farthest_point, nearest_pair
from astar_grid_planner.grid.regions import Regions
from astar_grid_planner.maps.images.map_image import read_pixels
from astar_grid_planner.maps.images.pgm import pgm_bytes, read_pgm

AS_ON_THE_SITE = """
import sys, threading
from importlib.util import spec_from_file_location

class Site:
    def find_spec(name, path, target=None):
        absent = "scipy", "shapely", "PIL", "matplotlib", "rich", "flask", "yaml._yaml"
        if name in absent:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        if name.startswith("astar_grid_planner.") and name.endswith("_kernel"):
            return spec_from_file_location(name, f"{path[0]}/{name.rpartition('.')[2]}.py")

sys.meta_path.insert(0, Site)
threading.Thread.start = None
"""


def printed_on_the_site(code):
    folder = f"sys.path.append({str(Path(__file__).parent)!r})\n"
    command = [sys.executable, "-I", "-c", AS_ON_THE_SITE + folder + code]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def site_answers():
    return printed_on_the_site("import runpy; runpy.run_module('lab_tour', run_name='__main__')")


@pytest.mark.parametrize("part", lab_tour.PARTS)
def test_the_lab_gives_the_same_answers_with_numpy_alone(site_answers, part):
    assert site_answers[part.__name__] == lab_tour.answers_of(part)


def test_what_needs_a_missing_package_names_it_and_changes_nothing():
    Image.new("L", (9, 9), 255).save(png := io.BytesIO(), "PNG")
    code = f"""
import json, lab_tour
page, missing = lab_tour.Page(seen := []), []
page.use("search_step")
for act in (
    lambda: page.open("floor.png", {png.getvalue()!r}, "1"),
    lambda: page.use("preset", "car"),
    lambda: page.use("preset", "lattice"),
):
    try:
        act()
    except ModuleNotFoundError as error:
        missing.append(error.name)
    page.use("tool", "inspect")
kernel = sys.modules["astar_grid_planner.grid.region_kernel"].__file__
print(json.dumps([missing, [each[2:] for each in seen], len(page.lab.editor.history), kernel]))
"""
    missing, views, steps, kernel = printed_on_the_site(code)
    assert missing == ["PIL", "shapely", "shapely"]
    assert (views, steps) == (views[:1] * 4, 1)
    assert kernel.endswith(".py")


def point_sets(seed):
    """Scattered points, cells with many ties, two rings, or one point many times."""
    random = np.random.default_rng(seed)
    counts = random.choice([1, 30, 1000, 4000], 2)
    turns = (random.uniform(0, 2 * np.pi, count) for count in counts)
    return [
        [random.normal(size=(count, 2)) + random.normal(size=2) * 5 for count in counts],
        [random.integers(0, 60, (count, 2)) + 70.0 * side for side, count in enumerate(counts)],
        [np.c_[np.cos(each), np.sin(each)] * (1 + ring) for ring, each in enumerate(turns)],
        [np.full((min(count, 300), 2), 1.0 + side) for side, count in enumerate(counts)],
    ][seed % 4]


@pytest.mark.parametrize("seed", range(40))
def test_the_nearest_and_the_farthest_point_are_those_of_a_kd_tree(seed):
    points, targets = point_sets(seed)
    gaps = cKDTree(targets).query(points)[0]
    point, target = nearest_pair(points, targets)
    assert np.hypot(*(points[point] - targets[target])) == pytest.approx(gaps.min(), abs=1e-12)
    assert gaps[farthest := farthest_point(points, targets)] == pytest.approx(gaps.max(), abs=1e-12)
    if seed % 2:  # whole numbers, whose ties are exact
        assert (point, farthest) == (gaps.argmin(), gaps.argmax())


@pytest.mark.parametrize("diagonally", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_the_largest_region_is_scipys_also_in_a_tie(seed, diagonally):
    is_open = np.random.default_rng(seed).random((12, 15)) < 0.2
    labels = ndimage.label(is_open, np.ones((3, 3)) if diagonally else None)[0]
    regions = Regions(~is_open, diagonally=diagonally)
    largest = 1 + np.bincount(labels.ravel())[1:].argmax()
    assert (regions.cells(regions.largest()) == (labels == largest)).all()


def test_our_pgm_file_is_pillows():
    greys = np.random.default_rng(0).integers(0, 256, (7, 40), dtype=np.uint8)
    Image.fromarray(greys[::-1]).save(theirs := io.BytesIO(), "PPM")
    assert pgm_bytes(greys[::-1]) == theirs.getvalue()
    commented = pgm_bytes(greys).replace(b"P5\n", b"P5\n# CREATOR: map_saver.cpp\n", 1)
    assert (read_pgm(io.BytesIO(commented)) == greys).all()
    assert read_pgm(io.BytesIO(b"P5\n1 1\n15\n\x0f")) is None  # its greys must be scaled


def test_a_pgm_file_that_is_cut_short_is_refused(tmp_path):
    (file := tmp_path / "map.pgm").write_bytes(b"P5\n3 2\n255\nabcd")
    with pytest.raises(InputError, match="cut short: it has 4 of its 6 pixels"):
        read_pixels(file)
