"""The figure that a batch of comparisons with Nav2 leaves behind."""

import pytest

from astar_grid_planner.nav2.comparing.terms import TERMS
from astar_grid_planner.viz.batch_report import write_report

SHARED = {
    f"{who}_{name}": 2.0
    for who in ("ours", "nav2")
    for name in ("length_m", "planning_ms", "round_trip_ms")
}
ON_CELLS = {"costs_agree": True, "optimum_to_nav2_end_m": 3.0, "nav2_raw_cost_m": 3.0}


@pytest.mark.parametrize(
    ("kind", "row", "words"),
    [
        ("SmacPlanner2D", SHARED | ON_CELLS, "(a) Cost"),
        ("SmacPlannerHybrid", SHARED, "(a) Length; it is not expected"),
        ("NavfnPlanner", SHARED, "NavFn (m)"),
    ],
)
def test_the_figure_has_the_batchs_title_above_its_panels(tmp_path, kind, row, words):
    write_report([row], TERMS[kind], tmp_path, "depot, 1 query")
    drawn = (tmp_path / "comparison.svg").read_text()
    assert "depot, 1 query" in drawn
    assert words in drawn
    assert ("Smac" in drawn) == ("Smac" in kind)
