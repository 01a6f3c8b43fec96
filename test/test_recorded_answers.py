"""Answers recorded from the real map_server and Smac 2D, and published with Moving AI."""

import hashlib
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from astar_grid_planner import InputError, Planner, load_map
from astar_grid_planner.maps.images.map_image import PixelRule, read_pixels


def test_every_map_loads_as_map_server_loads_it(shared):
    recorded = json.loads((shared / "maps/expected.json").read_text())
    assert len(recorded) > 30
    for name, expected in recorded.items():
        if expected.get("refused"):
            with pytest.raises(InputError, match=r"empty\.pgm|origin yaw"):
                load_map(shared / "maps" / name)
            continue
        grid = load_map(shared / "maps" / name)
        for field in ("width", "height", "resolution"):
            assert getattr(grid, field) == expected[field], name
        assert grid.origin == pytest.approx(expected["origin"]), name
        assert ("note" in expected) == any("beside" in note for note in grid.notes), name
        if not expected.get("colour"):
            digest = hashlib.sha256(grid.data.tobytes()).hexdigest()
            assert digest == expected["sha256"], name


def test_colour_maps_agree_within_one_grey_level(shared):
    recorded = json.loads((shared / "maps/expected.json").read_text())
    rule = PixelRule("trinary", False, 0.196, 0.65)
    grid = load_map(shared / "maps/small_forms/colour_scale.yaml")
    one_level = np.abs(np.diff(replace(rule, mode="scale").table())).max()
    assert (
        np.abs(grid.data.ravel() - recorded["small_forms/colour_scale.yaml"]["data"]).max()
        <= one_level
    )
    greys = read_pixels(shared / "maps/f1_aut_colour/f1_aut_wide.png")[0].astype(int)
    grid = load_map(shared / "maps/f1_aut_colour/f1_aut_wide.yaml")
    darker, lighter = (rule.table()[(greys + shift).clip(0, 255)] for shift in (-1, 1))
    for count, value in (("free", 0), ("occupied", 100)):
        gap = (
            np.count_nonzero(grid.data == value) - recorded["f1_aut_colour/f1_aut_wide.yaml"][count]
        )
        assert abs(gap) <= np.count_nonzero((darker == value) != (lighter == value))


@pytest.mark.parametrize("algorithm", ["astar", "jps"])
@pytest.mark.parametrize(
    "name", ["arena", "brc202d", "8room_000", "maze512-1-0", "random512-35-0", "Boston_0_1024"]
)
def test_every_moving_ai_scenario_has_its_published_length(shared, name, algorithm):
    grid = load_map(shared / f"movingai/{name}.map")
    planner = Planner(grid, "octile", algorithm=algorithm)
    planner.prepare()
    rows = np.loadtxt(shared / f"movingai/{name}.map.scen", skiprows=1, usecols=range(4, 9))
    for start_x, start_y, goal_x, goal_y, length in rows.tolist():
        start = start_x + 0.5, grid.height - start_y - 0.5
        result = planner.plan(start, (goal_x + 0.5, grid.height - goal_y - 0.5))
        assert abs(result.length - length) <= 0.01


@pytest.mark.parametrize("name", ["depot", "warehouse"])
def test_smac2d_has_the_recorded_costmap_and_costs(shared, name):
    planner = Planner(load_map(shared / f"maps/nav2_{name}/{name}.yaml"), "smac2d")
    recorded = np.asarray(Image.open(shared / f"smac2d/{name}_costmap.png"))[::-1]
    assert np.count_nonzero(planner.costmap.costs != recorded) <= 20
    assert (planner.costmap.blocked == np.isin(recorded, (253, 254))).all()
    queries = json.loads((shared / f"smac2d/{name}_queries.json").read_text())
    expected = pytest.approx([query["optimal_cost_m"] for query in queries], rel=1e-4)
    for record in (False, True):
        assert [
            planner.plan(q["start"], q["goal"], record=record).cost for q in queries
        ] == expected
    planner.prepare()
    assert [planner.plan(query["start"], query["goal"]).cost for query in queries] == expected
