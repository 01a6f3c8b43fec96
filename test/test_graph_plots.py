"""`plot` of a search on a small graph."""

import itertools

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from romania import NEIGHBOURS, POSITIONS, TO_BUCHAREST
from shapely import LineString

from astar_grid_planner import InputError, Search, load_map, plot
from astar_grid_planner.viz.graph.graph import Graph
from astar_grid_planner.viz.graph.layout import chosen_places

ROADS = {"A": [("B", 1), ("C", 5)], "B": [("A", 1), ("C", 1)]}


def romania():
    return Search("Arad", "Bucharest", NEIGHBOURS.get, TO_BUCHAREST.get)


def drawn(search, **detail):
    axes = plot(search, ax=Figure(figsize=(11, 7.5)).add_subplot(), **detail)
    FigureCanvasAgg(axes.figure).draw()
    return axes


def texts(axes):
    return [each.get_text() for each in axes.texts]


def patches(axes, kind):
    return [each for each in axes.patches if isinstance(each, kind)]


@pytest.mark.parametrize("neighbours", [ROADS.get, ROADS.__getitem__])
def test_an_undirected_edge_is_drawn_once_and_the_goal_needs_no_entry(neighbours):
    axes = drawn(Search("A", "C", neighbours))
    assert sorted(texts(axes)) == ["1", "1", "5", "A", "B", "C", "goal", "start"]
    assert len(patches(axes, FancyArrowPatch)) == 3


def test_costs_are_rounded_as_the_figures_are():
    for cost, text in ((2**0.5, "1.41"), (0.001414, "0.0014")):
        shown = texts(drawn(Search(0, 1, {0: [(1, cost)]}.get), step=1, numbers=True))
        assert {text, f"g = {text}"} <= set(shown)


def test_a_step_is_shown_without_advancing_the_search():
    search = romania()
    search.step()
    axes = drawn(search, step=4, numbers=True, order=True, parents=True)
    shown = texts(axes)
    assert shown[shown.index("Fagaras") :][:4] == ["Fagaras", "415", "239 + 176", "#4"]
    assert len(patches(axes, FancyArrowPatch)) == 23 + 9
    assert (search.pops, search.frontier) == (1, {"Zerind", "Sibiu", "Timisoara"})
    assert "step 1:" in drawn(search).get_title()
    assert [each.cell for each in search] == [each.cell for each in romania()][1:]
    assert "the path costs 418" in drawn(search).get_title()
    assert "step 2:" in drawn(search, step=2).get_title()


@pytest.mark.parametrize("positions", [None, POSITIONS])
def test_no_towns_of_romania_overlap(positions):
    axes = drawn(romania(), step=6, numbers=True, positions=positions)
    boxes = [each.get_bbox() for each in patches(axes, FancyBboxPatch)]
    assert len(boxes) == 20
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))


def test_no_roads_of_romania_cross_and_the_start_is_left_of_the_goal():
    graph = Graph.explored("Arad", "Bucharest", NEIGHBOURS.get)
    places = dict(zip(graph.nodes, chosen_places(graph), strict=True))
    lines = [LineString([places[edge.tail], places[edge.head]]) for edge in graph.edges]
    assert not any(one.crosses(other) for one, other in itertools.combinations(lines, 2))
    assert places["Arad"][0] < places["Bucharest"][0]


def test_given_positions_keep_their_shape():
    axes = drawn(Search("A", "C", ROADS.get), positions={"A": (0, 0), "B": (0, 2), "C": (-1, 0)})
    a, b, c = (box.get_bbox().get_points().mean(axis=0) for box in patches(axes, FancyBboxPatch))
    assert np.allclose(np.array([b - a, c - a]) / (a - c)[0], [(0, 2), (-1, 0)])


def test_a_lone_node_an_unreachable_goal_and_odd_names_are_drawn():
    assert "start and goal" in texts(drawn(Search("A", "A", lambda node: []), step=1))
    axes = drawn(Search(0, r"$\frac$", lambda node: [(node, 1), (1, 0)]), step=9, numbers=True)
    assert "no path" in axes.get_title()
    assert r"\$\frac\$" in texts(axes)


@pytest.mark.parametrize(
    ("what", "detail", "message"),
    [
        (Search(0, 5, lambda n: [(n + 1, 1)]), {}, "more than 30 nodes, or has no end"),
        (Search(0, 5, lambda n: ((m, 1) for m in itertools.count())), {}, "too large"),
        (Search(0, 5, lambda n: [(m, 1) for m in range(20)]), {}, "more than 80 edges"),
        (Search(0, 5, lambda n: [1, 2]), {}, "must give pairs"),
        (romania(), {"step": -1}, "step must be"),
        (romania(), {"path": [(0, 0)]}, "for a map"),
        (romania(), {"positions": [(0, 0)]}, "must be a dict"),
        (romania(), {"positions": {"Arad": (0, 0)}}, "position of 'Zerind'"),
        (romania(), {"positions": POSITIONS | {"Iasi": (0, np.nan)}}, "finite"),
        (romania(), {"positions": POSITIONS | {"Iasi": POSITIONS["Arad"]}}, "also that of 'Arad'"),
        (load_map("u_wall"), {"positions": {}}, "on a graph"),
    ],
)
def test_bad_input_is_named(what, detail, message):
    with pytest.raises(InputError, match=message):
        drawn(what, **detail)
