"""What users plug in: their own states, heuristics, step costs, algorithms and spaces."""

import itertools
import math
import threading

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracles import open_cells, random_map, scipy_graph, seeds
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

from astar_grid_planner import (
    ALGORITHMS,
    Algorithm,
    GridMap,
    InputError,
    Planner,
    Search,
    astar_search,
    load_map,
    register,
)
from astar_grid_planner.lab.session import LabSession

ENDS = (3.5, 4.5), (10.5, 4.5)


def manhattan(cell, goal):
    return abs(cell[0] - goal[0]) + abs(cell[1] - goal[1])


class RandomGraph:
    """Its states have no order, many costs tie, and some are 0. Its heuristic is admissible,
    and seldom consistent."""

    def __init__(self, seed):
        random = np.random.default_rng(seed)
        count = random.integers(2, 40)
        kinds = itertools.cycle([lambda _: object(), complex, str, lambda n: frozenset([n])])
        self.states = [None, *(next(kinds)(n) for n in range(count - 1))]
        random.shuffle(self.states)
        self.costs = random.choice([0, 0.1, 0.2, 0.3, 1, *random.random(5)], (count, count))
        self.costs[random.random((count, count)) > 3 / count] = np.inf
        self.to_goal = dijkstra(csgraph_from_dense(self.costs.T, null_value=np.inf), indices=1)
        estimates = np.minimum(self.to_goal, 9) * random.choice([0, 0.5, 0.999], count)
        self.heuristic = dict(zip(self.states, estimates.tolist(), strict=True)).get
        self.query = *self.states[:2], self.neighbours, self.heuristic

    def neighbours(self, state):
        row = self.costs[self.states.index(state)]
        return [(self.states[n], row[n]) for n in np.flatnonzero(np.isfinite(row))]

    def cost_of(self, route):
        if not route:
            return math.inf
        numbers = list(map(self.states.index, route))
        assert (numbers[0], numbers[-1]) == (0, 1)
        return sum(self.costs[step] for step in itertools.pairwise(numbers))


@given(seeds)
def test_both_forms_of_astar_agree_with_scipy_on_states_that_have_no_order(seed):
    graph = RandomGraph(seed)
    search, best = Search(*graph.query), pytest.approx(graph.to_goal[0], abs=1e-12)
    assert len(list(search)) == search.pops
    assert graph.cost_of(search.route()) == best
    assert (math.inf if search.cost is None else search.cost) == best
    assert graph.cost_of(astar_search(*graph.query)) == best


@given(seeds)
def test_a_trace_shows_each_step_as_it_was(seed):
    graph = RandomGraph(seed)
    search, seen = Search(*graph.query), []
    while not search.is_over:
        figures = [search.figures(state) for state in graph.states]
        seen.append((set(search.frontier), set(search.settled), figures, [search.step()]))
    trace = search.trace()
    for step, expected in enumerate(seen):
        figures = [trace.figures(state, step) for state in graph.states]
        assert (
            trace.frontier(step),
            trace.settled(step),
            figures,
            trace.queue(step, 1),
        ) == expected


def test_a_state_is_reopened_for_a_cheaper_way():
    roads = {"S": [("A", 1), ("B", 3)], "A": [("B", 1)], "B": [("G", 5)], "G": []}
    search = Search("S", "G", roads.get, {"S": 0, "A": 5, "B": 0, "G": 0}.get)
    assert [pop.cell for pop in search] == list("SBABG")
    assert (search.route(), search.cost) == (list("SABG"), 7)
    trace = search.trace()
    assert ["B" in trace.settled(step) for step in range(5)] == [False, False, True, False, True]
    assert trace.frontier(3) == {"B", "G"}


def test_the_noise_of_floats_reopens_nothing():
    def neighbours(cell):
        moves = itertools.product((-1, 0, 1), repeat=2)
        return [((cell[0] + dx, cell[1] + dy), 0.1 * math.hypot(dx, dy)) for dx, dy in moves]

    def octile(cell):
        low, high = sorted((abs(cell[0] - 40), abs(cell[1] - 23)))
        return 0.1 * (high - low) + 0.1 * math.sqrt(2) * low

    search = Search((0, 0), (40, 23), neighbours, octile)
    popped = [pop.cell for pop in search]
    assert len(popped) == len(set(popped))
    assert search.cost == pytest.approx(octile((0, 0)))


@pytest.mark.parametrize("bad", [-1, math.nan, None, "3"])
def test_a_bad_cost_or_estimate_is_named_with_its_state(bad):
    with pytest.raises(InputError, match="step from 'a' to 'b' must be a number, 0 or more"):
        Search("a", "b", lambda _: [("b", bad)]).step()
    with pytest.raises(InputError, match=r"heuristic of \(3, 4\) must be"):
        Planner(load_map("open"), heuristic=lambda *_: bad).plan(*ENDS)
    with pytest.raises(InputError, match=r"step from \(3, 4\) to \(4, 4\)"):
        Planner(load_map("open"), step_cost=lambda *_: bad).plan(*ENDS)


@pytest.mark.parametrize("resolution", [1.0, 0.05, 0.03, 0.1])
@pytest.mark.parametrize("own_steps", [False, True])
@pytest.mark.parametrize("as_typed", [False, True])
def test_ones_own_manhattan_distance_gives_30_pops(resolution, own_steps, as_typed):
    grid = GridMap(load_map("u_wall").data, resolution)
    cell_m = resolution if as_typed else grid.resolution
    planner = Planner(
        grid,
        heuristic=lambda cell, goal: cell_m * manhattan(cell, goal),
        step_cost=(lambda *_: cell_m) if own_steps else None,
    )
    ends = grid.centre((3, 4)), grid.centre((10, 4))
    result, built_in = planner.plan(*ends, record=True), Planner(grid).plan(*ends)
    assert (result.pops, result.recording.pops, len(list(planner.stepper(*ends)))) == (30, 30, 30)
    assert result.path.tolist() == built_in.path.tolist()
    assert result.cost == pytest.approx(17 * resolution)
    assert result.recording.figures((3, 4), 0).h == pytest.approx(7 * resolution)
    assert not result.optimal
    assert "heuristic=own" in result.model


@given(seeds, st.sampled_from(["auto", "octile", manhattan]), st.sampled_from(list(ALGORITHMS)[:3]))
def test_ones_own_step_costs_are_minimised_whenever_that_is_claimed(seed, heuristic, algorithm):
    grid, random = random_map(seed, largest=14), np.random.default_rng(seed)
    tolls = random.choice([0.001, 0.05, 2, np.inf], grid.data.shape, p=[0.3, 0.3, 0.3, 0.1])
    rule = {"heuristic": heuristic, "algorithm": algorithm}
    planner = Planner(grid, "octile", step_cost=lambda _, cell: tolls[cell[::-1]], **rule)
    cells, graph = open_cells(planner, seed, 2), scipy_graph(planner)
    assume(cells)
    graph.data = tolls.ravel()[graph.indices]
    best = dijkstra(graph, indices=grid.id_of(cells[0]))[grid.id_of(cells[1])]
    result = planner.plan(*map(grid.centre, cells))
    assert result.found == math.isfinite(best)
    if result.found:
        entered = [grid.cell_at(point)[::-1] for point in result.path[1:]]
        assert result.cost == pytest.approx(sum(tolls[cell] for cell in entered))
        assert result.optimal == (
            algorithm == "dijkstra" or tuple(rule.values()) == ("auto", "astar")
        )
        assert not result.optimal or result.cost == pytest.approx(best)


def test_smoothing_never_cuts_across_what_ones_own_step_cost_avoids():
    def toll(_, cell):
        return 50 if cell[0] == 6 and cell[1] > 0 else 1

    result = Planner(load_map("open"), "robot", step_cost=toll).plan(*ENDS)
    assert [6.5, 0.5] in result.path.tolist()
    with pytest.raises(InputError, match="smooth"):
        Planner(load_map("open"), step_cost=toll, smooth=True)
    with pytest.raises(InputError, match="jps runs only on a plain grid"):
        Planner(load_map("open"), step_cost=toll, algorithm="jps")


def test_ones_own_rules_survive_an_update_and_can_be_cancelled():
    planner = Planner(load_map("open"), heuristic=manhattan).updated(load_map("u_wall"))
    assert (planner.plan(*ENDS).pops, planner.plan(*ENDS).optimal) == (30, False)
    cancel = threading.Event()
    cancel.set()
    assert planner.plan(*ENDS, cancel=cancel).status == "cancelled"


def test_a_registered_algorithm_plans_and_plays_in_the_lab(request):
    class Triple(Search):
        reopens = False

        def priority(self, g, h):
            return g + 3 * h

    register(Algorithm("triple", "Three times h", Triple))
    request.addfinalizer(lambda: ALGORITHMS.pop("triple"))
    grid = load_map("two_doors")
    result = Planner(grid, algorithm="triple").plan(grid.start, grid.goal)
    assert (result.length, result.pops, result.optimal) == (15, 20, False)
    lab = LabSession("two_doors")
    lab.set_method("triple")
    assert (lab.last_step, lab.optimum_m) == (20, 13)
    with pytest.raises(InputError, match="taken"):
        register(Algorithm("astar", "Mine", Triple))


class Untied(Search):
    def priority(self, g, h):
        return g + h, h


MISTAKES = {
    r"heuristic.* function of \(cell, goal\), but this one takes \(cell\)": lambda: Planner(
        load_map("open"), heuristic=lambda cell: 0
    ),
    r"step_cost must be a function of \(cell, next_cell\)": lambda: Planner(
        load_map("open"), step_cost=abs
    ),
    r"heuristic must be a function of \(state\)": lambda: Search(0, 1, list, manhattan),
    r"neighbours must be a function of \(state\), not \{\}": lambda: Search(0, 1, {}),
    r"neighbours\('a'\) must give pairs.* not None": lambda: Search("a", "b", {}.get).step(),
    r"neighbours\(0\) must give pairs.* not 1": lambda: Search(0, 1, lambda n: [n + 1]).step(),
    "goal must be a state": lambda: Search(0, lambda state: state == 1, list),
    "priority must give one number": lambda: Untied(0, 1, list),
    "register takes Algorithm": lambda: register(Untied),
    "needs a subclass of Search": lambda: Algorithm("mine", "Mine", astar_search),
    "step must be from 0 to 0": lambda: Search(0, 1, list).trace().frontier(-1),
    "prices only steps": lambda: Planner(load_map("open"), step_cost=manhattan).line_cost_m(ENDS),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_usual_mistake_is_named(message):
    with pytest.raises(InputError, match=message):
        MISTAKES[message]()


def test_the_textbook_function_refuses_a_loop_of_negative_cost():
    with pytest.raises(ValueError, match="from 0 to 1 costs -1"):
        astar_search(0, 2, lambda state: [(1 - state, -1)], lambda _: 0)
