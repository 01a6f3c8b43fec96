"""The subcommand bench."""

import sys
from argparse import Namespace
from typing import Any

import numpy as np

from ...errors import InputError
from ...experiments.bench import VARIED, Experiment, by_contender, contenders, summary, variation
from ...grid.grid_map import GridMap
from ...grid.scenarios import Scenario, read_scenarios
from ...homework.student.search_file import register_file
from ...planning.planner import Planner
from ...planning.settings import settings_for
from ...planning.suggested_ends import random_ends
from ...spaces.result import Status
from ...spaces.settings import Settings, merge
from ...text import printable
from ...viz.progress import Progress
from ..arguments import model_from
from ..csv_file import write_csv
from ..kept_files import check_replaceable
from ..shared import check_not_negative, check_not_overwritten, load, pictures, save_plot
from ..tables import print_json, print_rows

USUAL_ALGORITHMS = ("astar", "dijkstra", "greedy")
USUAL_QUERIES, MOST_QUERIES = 100, 1_000_000


def main(options: Namespace) -> int:
    given, varied = model_from(options), {}
    for name in (name for name in VARIED if name in given):
        if len(values := list(dict.fromkeys(given.pop(name)))) > 1:
            varied[name] = values
        else:
            given[name] = values[0]
    own = list(map(register_file, options.searches))
    names = [*(options.algorithms or (["astar"] if own or varied else USUAL_ALGORITHMS)), *own]

    def model(grid: GridMap) -> Settings:
        return merge(grid.model, {"documented_order": True}, given=given)

    with Progress("choosing the queries") as progress:
        problems = _problems(options, given)
        experiment = Experiment(contenders(list(dict.fromkeys(names)), varied), model)
        if options.csv:
            check_replaceable(options.csv)
        numbered = progress.each(list(enumerate(problems, start=1)), "planning")
        rows = [row for each in numbered for row in experiment.rows(*each)]
    grid = problems[0].grid
    title = f"{grid.name}, {settings_for(grid, **given).model}"
    groups = by_contender(rows)
    summaries = list(map(summary, groups))
    if options.json:
        print_json(summaries)
    else:
        print_rows(summaries)
        print("\nExtra is the cost above the cheapest path from cell to cell.")
        print("Where cells cost extra, a shorter path may cost more.")
        if len({each["compiled"] for each in summaries}) > 1:
            print("Compiled code is far faster than Python, so compare the expanded cells.")
    failures = by_contender([row for row in rows if row["status"] == Status.SEARCH_FAILED])
    for first, *others in failures:
        name, count = first["algorithm"] + variation(first), len(others) + 1
        cause = f"On query {first['query']}, {first['message']}."
        print(printable(f"{name} failed on {count} queries. {cause}"), file=sys.stderr)
    if options.csv:
        write_csv(options.csv, rows)
    save_plot(options, lambda: pictures("experiment_plots").experiment_figure(rows, title))
    return int(bool(failures))


def _problems(options: Namespace, given: dict[str, Any]) -> list[Scenario]:
    count = options.queries
    if count is not None and not 1 <= count <= MOST_QUERIES:
        raise InputError(f"--queries must be from 1 to {MOST_QUERIES:,}, not {count}")
    if not options.map.lower().endswith(".scen"):
        check_not_negative(options, "seed")
        grid = load(options)
        planner = Planner(grid, settings_for(grid, **given))
        pairs = random_ends(planner, count or USUAL_QUERIES, options.seed or 0)
        return [Scenario(grid, *pair) for pair in pairs]
    if options.seed is not None or options.resolution is not None:
        raise InputError(
            "a .scen file brings its queries and its scale; leave out --seed and --resolution"
        )
    if options.params is not None:
        raise InputError("a .scen file's lengths are for its own model; leave out --params")
    problems = read_scenarios(options.map)
    for grid in {id(each.grid): each.grid for each in problems}.values():
        check_not_overwritten(grid, options)
    # The file is sorted by length, so the first few would all be short.
    picks = np.linspace(0, len(problems) - 1, min(count or len(problems), len(problems)))
    return [problems[index] for index in picks.round().astype(int)]
