"""Where the nodes of a graph go: apart, off the edges, and with the start on the left."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from ...errors import InputError, finite_number
from ...geometry.poses import Floats
from .graph import Graph

STARTS, STRESS_ROUNDS, SWEEPS, TRIES = 8, 60, 14, 16
PAGE = np.array((1.15, 1.0))
"""A page is wider than this, but so is a node."""


def given_places(graph: Graph, positions: Any) -> Floats:
    """A row for each node, from a user's dict."""
    if not isinstance(positions, Mapping):
        raise InputError(f"positions must be a dict of (x, y) for each node, not {positions!r:.60}")
    places: dict[tuple[float, ...], Any] = {}
    for node in graph.nodes:
        name = f"the position of {node!r:.60}"
        place: Any = positions.get(node)
        if isinstance(place, str) or not hasattr(place, "__len__") or len(place) != 2:
            raise InputError(f"{name} must be (x, y), not {place!r:.60}")
        point = tuple(finite_number(each, name) for each in place)
        if point in places:
            raise InputError(f"{name} is also that of {places[point]!r:.60}")
        places[point] = node
    return np.array(list(places))


def chosen_places(graph: Graph) -> Floats:
    """A row for each node, from 0 to 1. The same graph always gets the same places."""
    index = graph.nodes.index
    pairs = {tuple(sorted((index(edge.tail), index(edge.head)))) for edge in graph.edges}
    goal = index(graph.goal) if graph.goal in graph.nodes else 0
    return _layout(len(graph.nodes), tuple(sorted(pairs)), goal)


@lru_cache(maxsize=16)
def _layout(count: int, pairs: tuple[tuple[int, ...], ...], goal: int) -> Floats:
    """Node 0 is the start. Stress majorisation gives the shape, and small moves then tidy it."""
    if count <= 2:
        return np.array([(0, 0.5), (1, 0.5)])[:count]
    random, edges = np.random.default_rng(0), np.reshape(pairs, (-1, 2)).astype(int)
    hops = _hops(count, edges)
    drafts = np.array([_upright(_least_stress(hops, random), goal) for _ in range(STARTS)])
    places = drafts[_clutter(drafts, edges, goal).argmin()]
    for reach in np.geomspace(0.3, 0.03, SWEEPS):
        for node in range(count):
            tries = np.repeat(places[None], TRIES, axis=0)
            tries[1:, node] = (places[node] + random.normal(0, reach, (TRIES - 1, 2))).clip(0, 1)
            places = tries[_clutter(tries, edges, goal).argmin()]
    return places


def _hops(count: int, edges: Any) -> Floats:
    """The fewest edges between each two nodes, by Floyd and Warshall."""
    hops = np.where(np.eye(count), 0, np.inf)
    hops[edges[:, 0], edges[:, 1]] = hops[edges[:, 1], edges[:, 0]] = 1
    for via in range(count):
        hops = np.minimum(hops, hops[:, via, None] + hops[via])
    farthest = hops[0, np.isfinite(hops[0])].max()
    beyond = np.minimum(farthest + 1, hops[0])  # a goal that no edge reaches lies past the rest
    return np.asarray(np.where(np.isfinite(hops), hops, np.abs(beyond[:, None] - beyond).clip(1)))


def _least_stress(hops: Floats, random: np.random.Generator) -> Floats:
    """Places whose distances are near to the hops."""
    weights = (1 - np.eye(len(hops))) / np.maximum(hops, 1) ** 2
    solve = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    places = random.normal(size=(len(hops), 2))
    for _ in range(STRESS_ROUNDS):
        gaps = places[:, None] - places
        pulls = weights * hops / np.maximum(np.linalg.norm(gaps, axis=2), 1e-9)
        places = solve @ (pulls[..., None] * gaps).sum(axis=1)
    return places


def _upright(places: Floats, goal: int) -> Floats:
    """The long side lies level, and the start's first neighbour is in the upper half."""
    places = places - places.mean(axis=0)
    places = places @ np.linalg.svd(places)[2].T
    places *= np.where((places[goal, 0] < places[0, 0], places[1, 1] < 0), -1, 1)
    spans = np.ptp(places, axis=0)
    return np.asarray(0.5 + (places - places.min(axis=0) - spans / 2) / spans.clip(spans.max() / 3))


def _clutter(layouts: Floats, edges: Any, goal: int) -> Floats:
    """For each layout: a penalty on near nodes, nodes on edges, crossings and long edges."""
    count = layouts.shape[1]
    points = (layouts * PAGE * (np.sqrt(count) - 0.5)) @ (1, 1j)  # nodes are about 1 apart
    tails, heads = points[:, edges[:, 0], None], points[:, edges[:, 1], None]
    first, second = np.triu_indices(count, 1)
    crowding = (np.abs(points[:, first] - points[:, second]) + 1e-3) ** -4
    # Each node as its edge sees it: from 0 to 1 along the edge, and to its left or right.
    lengths = np.abs(heads - tails)
    seen = (points[:, None] - tails) / (heads - tails + 1e-9)
    gaps = lengths * np.abs(seen - seen.real.clip(0, 1))
    is_end = (edges[:, :, None] == np.arange(count)).any(axis=1)
    grazing = np.where(is_end, 0, (0.75 - gaps).clip(0) ** 2)
    sides = np.where(is_end, 0, seen.imag)
    straddles = sides[:, :, edges[:, 0]] * sides[:, :, edges[:, 1]] < 0
    crossings = straddles & straddles.transpose(0, 2, 1)
    return np.asarray(
        crowding.sum(axis=1)
        + (30 * grazing).sum(axis=(1, 2))
        + 1.5 * crossings.sum(axis=(1, 2))
        + 0.35 * (lengths**2).sum(axis=(1, 2))
        + 4 * (layouts[:, 0, 0] - layouts[:, goal, 0])
    )
