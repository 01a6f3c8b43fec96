"""The check of a heuristic, `bench`, `run --sense` and `plot`."""

import csv
import itertools
import json
import math
import pickle
import shlex
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from oracles import drawn, open_cells, random_map, scipy_costs, scipy_graph, seeds

from astar_grid_planner import InputError, Planner, Search, check_heuristic, load_map, plot
from astar_grid_planner.cli.main import main
from astar_grid_planner.experiments.discovery import SEARCHES, discover


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(line):
        code = main(shlex.split(line))
        out, err = capsys.readouterr()
        return code, json.loads(out) if "--json" in line else out + err

    return run


@given(seeds, st.sampled_from([0.0, 0.5, 1.0, 1.3]), st.sampled_from(["teaching", "octile"]))
def test_the_check_of_a_heuristic_marks_the_cells_that_scipy_does(seed, most, preset):
    grid = random_map(seed, largest=12)
    plain = Planner(grid, preset)
    assume(cells := open_cells(plain, seed, 1))
    true_m = scipy_costs(plain, cells[0], towards=True)
    reached = np.isfinite(true_m)
    shares = np.random.default_rng(seed).choice([most / 2, most], true_m.shape)
    h_m = np.where(reached, true_m, 0) * shares
    own = Planner(grid, preset, heuristic=lambda cell, _: h_m[cell[::-1]])
    report = check_heuristic(own, grid.centre(cells[0]))
    assert (report.overestimates == (h_m > true_m + 1e-4)).all()
    steps, h = scipy_graph(plain).tocoo(), h_m.ravel()
    excess = np.where(reached.ravel()[steps.col], h[steps.row] - h[steps.col] - steps.data, -1)
    marked = set(np.flatnonzero(report.drops))
    assert set(steps.row[excess > 1e-4]) <= marked <= set(steps.row[excess > 0])


def test_a_heuristic_can_be_admissible_and_not_consistent(run, tmp_path):
    code = "def heuristic(cell, goal):\n    return 5 if cell == (3, 4) else 0\n"
    (tmp_path / "h.py").write_text(code)
    status, report = run("heuristic u_wall --function h.py --json --plot h.png")
    assert (status, report["admissible"], report["consistent"]) == (1, True, False)
    assert report["worst_drop"]["cell"] == [3, 4]
    assert "only if it reopens" in report["text"][-1]
    assert run("heuristic building --json")[1]["consistent"]
    (tmp_path / "h.py").write_text("def heuristic(cell, goal):\n    return cell.x\n")
    assert run("heuristic u_wall --function h.py")[0] == 2


def test_bench_runs_a_scenario_file_to_its_published_lengths(run, shared):
    scen = shared / "movingai/arena.map.scen"
    line = f"bench {scen} --algorithm astar jps greedy --queries 20 --csv q.csv --plot q.png --json"
    status, summaries = run(line)
    assert [(row["algorithm"], row["found"]) for row in summaries] == [
        (name, 20) for name in ("astar", "jps", "greedy")
    ]
    with open("q.csv", encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["algorithm"] != "greedy"]
    assert (status, len(rows)) == (0, 40)
    for row in rows:
        assert float(row["length_m"]) == pytest.approx(float(row["published_m"]), abs=1e-3)


def test_bench_compares_heuristics_and_weights_in_one_table(run):
    line = "bench two_doors --queries 20 --json"
    _, rows = run(
        f"{line} --algorithm astar bfs --heuristic manhattan zero --weight 1 3 1"
        " --csv q.csv --plot q.svg"
    )
    mixes = [("astar", h, w) for h in ("manhattan", "zero") for w in (1, 3)]
    named = [(row["algorithm"], row["heuristic"], row["weight"]) for row in rows]
    assert named == [*mixes, ("bfs", None, None)]
    for row, (_, heuristic, weight) in zip(rows, mixes, strict=False):
        (alone,) = run(f"{line} --algorithm astar --heuristic {heuristic} --weight {weight}")[1]
        assert "weight" not in alone
        assert all(row[key] == alone[key] for key in ("mean_pops", "mean_extra_percent"))
    assert len({row["mean_pops"] for row in rows[:3]}) == 3
    header, *lines = Path("q.csv").read_text("utf-8-sig").splitlines()
    assert header.startswith('"query","algorithm","heuristic","weight"') and len(lines) == 100
    assert "A*, heuristic zero, weight 3" in Path("q.svg").read_text()
    assert [row["algorithm"] for row in run(f"{line} --weight 1 2")[1]] == ["astar", "astar"]


def test_bench_exits_with_1_when_a_file_fails_a_query(run):
    Path("lazy.py").write_text("def search(start, goal, neighbours, heuristic):\n    return []\n")
    code, rows = run("bench open --search lazy.py --queries 2 --csv q.csv --json")
    assert (code, [row["found"] for row in rows]) == (1, [2, 0])
    assert Path("q.csv").exists()


def test_bench_repeats_its_queries_for_a_seed_and_sums_up_its_rows(run):
    def rows(seed):
        _, summaries = run(f"bench two_doors --algorithm dfs --seed {seed} --csv q.csv --json")
        with open("q.csv", encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        extra = [float(row["cost_m"]) / float(row["optimum_m"]) - 1 for row in rows]
        assert summaries[0]["worst_extra_percent"] == pytest.approx(100 * max(extra), abs=0.01)
        assert summaries[0]["mean_pops"] == round(np.mean([int(row["pops"]) for row in rows]), 1)
        return [(row["start_x_m"], row["goal_y_m"]) for row in rows]

    assert rows(1) == rows(1) != rows(2)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("bench maze.csv --csv maze.csv", "a file of the map itself"),
        ("bench u_wall --queries 0", "--queries"),
        ("bench lost.scen", "lost.scen"),
        ("run u_wall --sense 0.1", "0.75 m or more"),
        ("run u_wall --sense nan", "0.75 m or more"),
        ("run u_wall --sense 2 --algorithm greedy", "astar or dstar_lite"),
        ("run u_wall --sense 2 --robot diff_drive", "point robot"),
        ("run u_wall --sense 2 --goal 5.5 4.5", "in a wall"),
        ("plan u_wall --step 0", "need --plot"),
        ("plan u_wall --step -1 --plot a.png", "0 or more"),
        ("plan u_wall --keepout maze.csv", "YAML"),
        ("heuristic u_wall --goal 5.5 4.5", "the goal"),
    ],
)
def test_bad_input_is_named(run, tmp_path, line, words):
    (tmp_path / "maze.csv").write_text("0,0,0\n0,1,0\n0,0,0\n")
    status, text = run(line)
    assert status == 2 and words in text
    assert (tmp_path / "maze.csv").read_text().startswith("0,0,0")


@pytest.mark.parametrize("algorithm", SEARCHES)
@given(
    seeds,
    st.sampled_from(
        [
            ({"preset": "teaching"}, 0.075),
            ({"preset": "octile", "cell_values": "terrain"}, 0.075),
            ({"preset": "robot", "radius_m": 0.08, "smooth": False}, 0.33),
        ]
    ),
)
def test_a_robot_that_senses_arrives_if_it_can_and_touches_nothing(algorithm, seed, case):
    model, range_m = case
    grid = random_map(seed, specks=0.02 if "radius_m" in model else 0.15, largest=16)
    truth = Planner(grid, **model, algorithm=algorithm)
    assume(cells := open_cells(truth, seed, 2))
    found = discover(truth, *map(grid.centre, cells), range_m)
    can_arrive = math.isfinite(scipy_costs(truth, cells[0])[cells[1][::-1]])
    assert found.run.outcome == ("arrived" if can_arrive else "no_path")
    assert all(truth.costmap.is_open(*grid.cell_at(point)) for point in found.run.result.path)


def test_a_sensor_that_sees_everything_needs_one_plan_and_a_short_one_needs_more(run):
    _, far = run("run u_wall --sense 100 --algorithm dstar_lite --json")
    _, near = run("run u_wall --sense 1 --algorithm dstar_lite --json --plot run.png")
    assert (far["replans"], far["travelled_m"]) == (0, 17)
    assert (near["planned_m"], near["outcome"], near["with_whole_map_m"]) == (7, "arrived", 17)
    assert near["replans"] > 0 and near["travelled_m"] > 17


def axes():
    return Figure().add_subplot()


def texts_by_cell(ax):
    cell_of = lambda text: tuple(map(math.floor, text.get_position()))  # noqa: E731
    return {
        cell: [text.get_text() for text in group]
        for cell, group in itertools.groupby(sorted(ax.texts, key=cell_of), cell_of)
    }


def test_a_result_and_a_stepper_give_the_same_slide():
    grid = load_map("u_wall")
    planner = Planner(grid)
    search = planner.stepper(grid.start, grid.goal)
    search.step(), search.step()
    result = pickle.loads(pickle.dumps(planner.plan(grid.start, grid.goal)))
    cells = texts_by_cell(plot(result, step=2, numbers=True, ax=axes(), order=True))
    assert cells == texts_by_cell(plot(search, numbers=True, ax=axes(), order=True))
    assert (cells[4, 4], cells[4, 3], len(cells)) == (["7", "1 + 6", "#2"], ["9", "2 + 7"], 7)


def test_a_result_is_drawn_on_the_map_as_it_was():
    grid = drawn("...\n...")
    first = Planner(grid, "octile")
    grid.data[0, 1] = 100
    changed = first.updated(grid)
    results = [planner.plan((0.5, 0.5), (2.5, 0.5)) for planner in (first, changed)]
    legends = [[text.get_text() for text in plot(r, ax=axes()).get_legend().texts] for r in results]
    assert ["wall" in legend for legend in legends] == [False, True]


def test_a_path_on_a_table_is_rows_and_columns_with_row_0_on_top():
    ax = plot([[0, 0, 0], [1, 1, 0]], path=[(0, 0), (0, 2), (1, 2)], ax=axes())
    line = next(line for line in ax.lines if line.get_label() == "your path")
    assert line.get_xydata().tolist() == [[0, 0], [2, 0], [2, 1]]
    assert ax.get_ylim() == (1.5, -0.5)
    assert plot([(0, 0), (0, 1)], ax=ax).lines[-1].get_xydata().tolist() == [[0, 0], [1, 0]]
    assert plot([(0.5, 2), (3, 4)], ax=axes()).lines[0].get_xydata().tolist() == [[0.5, 2], [3, 4]]


def test_numbers_on_a_large_map_show_the_part_round_the_last_cell():
    result = Planner(load_map("building")).plan((4, 1.5), (22.3, 13.5))
    ax = plot(result, step=3, numbers=True, parents=True, ax=axes())
    assert np.ptp(ax.get_xlim()) == pytest.approx(0.5) and ax.texts


@pytest.mark.parametrize(
    ("what", "options", "words"),
    [
        ("u_wall", {}, "load_map"),
        (load_map("u_wall"), {"step": 3}, "need a search"),
        (load_map("u_wall"), {"path": [(1, 2, 3, 4)]}, "two numbers"),
        (Search(0, -1, lambda state: [(state + 1, 1)]), {}, "too large to draw"),
    ],
)
def test_plot_names_what_it_cannot_draw(what, options, words):
    with pytest.raises(InputError, match=words):
        plot(what, ax=axes(), **options)
