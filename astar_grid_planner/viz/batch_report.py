"""Write a batch of comparisons with Smac as CSV, a figure and a summary."""

import csv
import statistics
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..nav2.smac_comparison import NOT_EQUAL
from .style import COLOURS

Rows = list[dict[str, Any]]


def summary(rows: Rows) -> dict[str, Any]:
    """Totals of the batch. Lengths and times are over the queries that both planners solved."""
    solved = [row for row in rows if row["ours_outcome"] == row["smac_outcome"] == "found"]
    report: dict[str, Any] = {"queries": len(rows), "solved_by_both": len(solved)}
    if "costs_agree" in rows[0]:
        report["costs_agree"] = sum(bool(row["costs_agree"]) for row in rows)
        report["smac_stopped_short"] = sum(bool(row["smac_short_m"]) for row in rows)
    else:
        for who in ("ours", "smac"):
            report[f"solved_by_{who}"] = sum(row[f"{who}_outcome"] == "found" for row in rows)
            report[f"{who}_total_length_m"] = round(sum(r[f"{who}_length_m"] for r in solved), 2)
        report["note"] = NOT_EQUAL
    for who in ("ours", "smac") if solved else ():
        trips_ms = [row[f"{who}_round_trip_ms"] for row in solved]
        planning_ms = sum(row[f"{who}_planning_ms"] for row in solved)
        report[f"{who}_total_planning_ms"] = round(planning_ms, 1)
        report[f"{who}_total_round_trip_ms"] = round(sum(trips_ms), 1)
        report[f"{who}_median_round_trip_ms"] = round(statistics.median(trips_ms), 2)
    return report


def write_report(rows: Rows, folder: Path, title: str) -> None:
    with (folder / "queries.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)

    def column(name: str) -> np.ndarray:
        return np.array([row[name] for row in rows], dtype=float)

    figure = Figure(figsize=(13, 4.4), layout="constrained")
    cost, time, trip = figure.subplots(1, 3)
    cost.axline((0, 0), slope=1, color=COLOURS["unknown"], label="equal", zorder=0)
    if "costs_agree" in rows[0]:
        across, up = "optimum_to_smac_end_m", "smac_raw_cost_m"
        cost.set(title="(a) Cost", xlabel="our optimum (m)", ylabel="cost of Smac's raw path (m)")
    else:
        across, up = "ours_length_m", "smac_length_m"
        cost.set_title("(a) Length; it is not expected to be equal")
        cost.set(xlabel="ours (m)", ylabel="Smac (m)")
    cost.plot(column(across), column(up), "+", color=COLOURS["ink"], label="a query")
    for who, label, shape, colour in (
        ("smac", "Smac", "^", "smac_smooth"),
        ("ours", "ours", "o", "settled"),
    ):
        style: dict[str, Any] = {"color": COLOURS[colour], "label": label, "markersize": 4}
        time.semilogy(column("ours_length_m"), column(f"{who}_planning_ms"), shape, **style)
        trip.semilogy(column("ours_length_m"), column(f"{who}_round_trip_ms"), shape, **style)
    time.set(title="(b) Planning time; Smac's includes its smoother", ylabel="planning_time (ms)")
    trip.set(title="(c) A client's round trip", ylabel="request to result (ms)")
    for axes in (cost, time, trip):
        axes.set_xlabel(axes.get_xlabel() or "path length (m)")
        axes.legend(frameon=False)
        axes.grid(alpha=0.25)
    figure.suptitle(title)
    for suffix in ("png", "svg"):
        figure.savefig(folder / f"comparison.{suffix}", dpi=150)
