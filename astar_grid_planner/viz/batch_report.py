"""Write a batch of comparisons with Nav2 as CSV and as a figure."""

import csv
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..nav2.comparing.checks import Check, CostCheck, PathCheck, Rows
from ..nav2.comparing.terms import Terms
from .style import COLOURS

LENGTHS = ("ours_length_m", "ours (m)"), ("nav2_length_m", "{} (m)")
FIRST_PANELS: dict[type[Check], tuple[str, tuple[str, str], tuple[str, str]]] = {
    CostCheck: (
        "(a) Cost",
        ("optimum_to_nav2_end_m", "our optimum (m)"),
        ("nav2_raw_cost_m", "cost of {}'s raw path (m)"),
    ),
    PathCheck: ("(a) Length", *LENGTHS),
}
"""The title, and the column and the label of each axis."""
OTHER_PANEL = "(a) Length; it is not expected to be equal", *LENGTHS


def write_report(rows: Rows, terms: Terms, folder: Path, title: str) -> None:
    with (folder / "queries.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)

    def column(name: str) -> np.ndarray:
        return np.array([row[name] for row in rows], dtype=float)

    figure = Figure(figsize=(13, 4.4), layout="constrained")
    cost, time, trip = figure.subplots(1, 3)
    cost.axline((0, 0), slope=1, color=COLOURS["unknown"], label="equal", zorder=0)
    heading, (across, x_label), (up, y_label) = FIRST_PANELS.get(terms.check, OTHER_PANEL)
    cost.set(title=heading, xlabel=x_label, ylabel=y_label.format(terms.name))
    cost.plot(column(across), column(up), "+", color=COLOURS["ink"], label="a query")
    for who, label, shape, colour in (
        ("nav2", terms.name, "^", "smac_smooth"),
        ("ours", "ours", "o", "settled"),
    ):
        style: dict[str, Any] = {"color": COLOURS[colour], "label": label, "markersize": 4}
        time.semilogy(column("ours_length_m"), column(f"{who}_planning_ms"), shape, **style)
        trip.semilogy(column("ours_length_m"), column(f"{who}_round_trip_ms"), shape, **style)
    smoother = f"; {terms.name}'s includes its smoother" if terms.has_raw_path else ""
    time.set(title=f"(b) Planning time{smoother}", ylabel="planning_time (ms)")
    trip.set(title="(c) A client's round trip", ylabel="request to result (ms)")
    for axes in (cost, time, trip):
        axes.set_xlabel(axes.get_xlabel() or "path length (m)")
        axes.legend(frameon=False)
        axes.grid(alpha=0.25)
    figure.suptitle(title)
    for suffix in ("png", "svg"):
        figure.savefig(folder / f"comparison.{suffix}", dpi=150)
