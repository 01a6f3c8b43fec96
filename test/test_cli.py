"""The `astar-grid` command."""

import json
import shutil
import subprocess
import sys
import weakref
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import astar_grid_planner
from astar_grid_planner import Planner, load_map
from astar_grid_planner.maps.catalog import SHIPPED_MAPS
from astar_grid_planner.viz import progress
from astar_grid_planner.viz.slides import slide
from astar_grid_planner.viz.style import rgb


def test_json_reports(command):
    assert len(json.loads(command("reference --json")[1])) == 9
    assert json.loads(command("map u_wall --json")[1]) == {
        "width": 12,
        "height": 9,
        "resolution": 1,
        "origin": [0, 0, 0],
        "free": 97,
        "occupied": 11,
        "unknown": 0,
    }
    plan = json.loads(command("plan u_wall --start 3.5 4.5 --goal 10.5 4.5 --json")[1])
    assert [plan[key] for key in ("status", "length_m", "cost_m", "pops")] == ["found", 17, 17, 30]
    assert plan["path"][:2] == [[3.5, 4.5], [3.5, 3.5]]
    assert json.loads(command("plan sealed --json")[1])["length_m"] is None
    run = json.loads(command("run u_wall --method direct --json")[1])
    assert (run["outcome"], run["motion_s"], run["pops"]) == ("contact", 1.5, None)


def test_a_setting_overrides_its_preset(command):
    plan = json.loads(command("plan building --preset robot --radius 0.1 --no-smooth --json")[1])
    assert plan["model"] == "robot (radius_m=0.1, smooth=False)"


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("run u_wall", 0, ""),
        ("run u_wall --method direct", 1, ""),
        ("run sealed", 1, "walled in"),
        ("explain sealed", 1, ""),
        ("plan u_wall --goal 5.5 4.5", 2, "(5.5, 4.5) m is in a wall"),
        ("run u_wall --goal -5e-2 4", 2, "off the map"),
        ("compare u_wall --goal 99 4", 2, "off the map"),
        ("plan u_wall --goal nan 4", 2, "goal x"),
        ("plan u_wall --goal 1", 2, "(x, y)"),
        ("plan u_wall --radius -1", 2, "radius_m"),
        ("plan building --preset robot --algorithm jps", 2, "cost the same"),
        ("plan nowhere.yaml", 2, "no map file"),
        ("plan u_wall --plot picture.doc", 2, ".png"),
        ("run u_wall --robot diff_drive --radius 0", 2, "has a body"),
        ("lab --port 99999", 2, "cannot listen"),
    ],
)
def test_exit_codes_and_messages(command, line, code, message):
    result = command(line)
    assert result[0] == code
    assert message in result[2]


def test_a_plot_shows_every_layer(command, tmp_path):
    command("run u_wall --plot", tmp_path / "run.png")
    pixels = np.asarray(Image.open(tmp_path / "run.png").convert("RGB"))[:650]  # above the legend
    for layer in ("wall", "settled", "frontier", "trail", "start", "goal"):
        assert (pixels == rgb(layer)).all(axis=2).sum() > 50, layer


@pytest.mark.parametrize(
    "line",
    ["reference", "map building", "plan sealed", "compare two_doors", "explain two_doors --via 1 1",
     "explain sealed", "run u_wall --robot diff_drive", "run u_wall --goal 5.5 4.5"],
)  # fmt: skip
def test_every_command_can_draw_svg(command, tmp_path, line):
    command(f"{line} --plot", tmp_path / "out.svg")
    assert ElementTree.parse(tmp_path / "out.svg").getroot().tag.endswith("svg")


def test_the_film_has_search_and_motion(command, tmp_path):
    assert command("run open --animate", tmp_path / "run.gif")[0] == 0
    assert Image.open(tmp_path / "run.gif").n_frames == 9 + 40


def test_a_maps_name_stays_text_and_its_image_is_never_overwritten(command, tmp_path):
    image, path = tmp_path / "map.png", tmp_path / "[red] $\\x$.yaml"
    Image.open(SHIPPED_MAPS["building"].with_suffix(".pgm")).save(image)
    path.write_text(SHIPPED_MAPS["building"].read_text().replace("building.pgm", "map.png"))
    assert "[red] $\\x$" in command("run", path, "--plot", tmp_path / "out.png")[1]
    before = image.read_bytes()
    assert command("plan", path, "--plot", image)[0] == 2
    assert image.read_bytes() == before


def test_no_picture_replaces_a_file_of_the_map(command, tmp_path):
    image, path = tmp_path / "a.gif", tmp_path / "map.svg"
    Image.new("L", (30, 30), 254).save(image)
    path.write_text(SHIPPED_MAPS["building"].read_text().replace("building.pgm", "a.gif"))
    (tmp_path / "link.png").symlink_to(image)
    before = image.read_bytes(), path.read_bytes()
    for flag, output in (("--animate", image), ("--plot", path), ("--plot", tmp_path / "link.png")):
        code, _, error = command(
            "run --start 0.5 0.5 --goal 1 1 --preset robot", path, flag, output
        )
        assert (code, "a file of the map itself" in error) == (2, True)
    assert (image.read_bytes(), path.read_bytes()) == before


@pytest.mark.parametrize(
    "line",
    ["plan u_wall", "run costly_shortcut --preset robot --radius 0.3 --no-smooth --weight 2",
     "map building", "explain two_doors --via 1 1"],
)  # fmt: skip
def test_nothing_is_cut_off_at_a_plots_edge(command, tmp_path, line):
    command(f"{line} --plot", tmp_path / "out.png")
    pixels = np.asarray(Image.open(tmp_path / "out.png").convert("L"))
    assert min(pixels[[0, -1]].min(), pixels[:, [0, -1]].min()) == 255


@pytest.fixture
def large_map(tmp_path):
    """Two rooms of 3000 x 750 cells, with a wall of one cell between them."""
    greys = np.full((1501, 3000), 254, dtype=np.uint8)
    greys[750, :2900] = 0
    Image.fromarray(greys).save(tmp_path / "large.png")
    text = SHIPPED_MAPS["building"].read_text().replace("building.pgm", "large.png")
    (tmp_path / "large.yaml").write_text(text)
    return tmp_path / "large.yaml"


def test_a_large_map_is_drawn_no_finer_than_it_shows_and_keeps_its_thin_walls(large_map):
    picture = slide(Planner(load_map(large_map), "teaching")).axes[0].images[0].get_array()
    assert picture.shape == (501, 1000, 3)
    assert (picture == rgb("wall")).all(axis=2).any(axis=0)[:966].all()


def test_the_ladder_holds_one_rung_at_a_time(command, monkeypatch, tmp_path):
    planners, most_alive = weakref.WeakSet(), []
    plan = Planner.plan

    def counting(planner, *ends, **options):
        planners.add(planner)
        most_alive.append(len(planners))
        return plan(planner, *ends, **options)

    monkeypatch.setattr(Planner, "plan", counting)
    assert command("compare u_wall --plot", tmp_path / "ladder.png")[0] == 0
    assert most_alive == [1] * 9


def test_long_work_shows_progress_and_quick_work_does_not(command, monkeypatch, tmp_path):
    monkeypatch.setattr(progress, "QUIET_S", 600)
    assert command("run open --json")[2] == ""
    monkeypatch.setattr(progress, "QUIET_S", 0)
    monkeypatch.setattr(progress, "LINE_EVERY_S", 0.01)
    _, report, error = command("run open --json --animate", tmp_path / "run.gif")
    assert "filming the motion [##########" in error
    assert json.loads(report)["outcome"] == "arrived"


def test_too_little_memory_is_an_error_and_not_a_missing_route(command, monkeypatch):
    monkeypatch.setattr(Planner, "plan", lambda *_, **__: np.empty(2**60, dtype=np.uint8))
    assert command("compare u_wall")[::2] == (
        2,
        "error: there is not enough memory for a map of this size\n",
    )


def test_uncompiled_kernels_give_the_same_answers_and_say_so(command, tmp_path):
    package = Path(astar_grid_planner.__file__).parent
    shutil.copytree(package, tmp_path / package.name, ignore=shutil.ignore_patterns("*.so"))
    for line in (
        "explain two_doors --preset robot --json",
        "run u_wall --preset octile --method jps --json",
        "explain u_wall --preset navfn --start 3 4 --goal 9 4",
    ):
        words = [sys.executable, "-m", package.name, *line.split()]
        plain = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=True)
        assert "not compiled" in plain.stderr
        assert plain.stdout == command(line)[1]
