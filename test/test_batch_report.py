"""The figure that a batch of comparisons with Smac leaves behind."""

import pytest

from astar_grid_planner.viz.batch_report import write_report

SHARED = {
    f"{who}_{name}": 2.0
    for who in ("ours", "smac")
    for name in ("length_m", "planning_ms", "round_trip_ms")
}
ON_CELLS = {"costs_agree": True, "optimum_to_smac_end_m": 3.0, "smac_raw_cost_m": 3.0}


@pytest.mark.parametrize(
    ("row", "first_panel"), [(SHARED | ON_CELLS, "(a) Cost"), (SHARED, "(a) Length")]
)
def test_the_figure_has_the_batchs_title_above_its_panels(tmp_path, row, first_panel):
    write_report([row], tmp_path, "depot, 1 query")
    drawn = (tmp_path / "comparison.svg").read_text()
    assert "depot, 1 query" in drawn
    assert first_panel in drawn
