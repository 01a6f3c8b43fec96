"""Searches that take turns: from the start and from the goal, on a lattice and off it."""

import math
import sys
from collections import deque
from collections.abc import Iterator
from itertools import islice
from threading import Event

from ...geometry.polyline import wrap_angle
from ...geometry.segments import as_rows
from ...search.algorithms import Algorithm
from ..family import GAVE_UP
from ..kernels import layout
from ..result import Status
from .ends import fits
from .running import begin_run
from .space import VehicleSpace

SLICE_POPS = 250
"""Searches take turns of this length, and a cancel is noticed between them."""
BACKWARD_AFTER_POPS = 1_500
"""When the search from the goal joins in. A tight place is far easier to leave than to enter."""
BUDGET_POPS = 6_000
"""When one of the two has run out of states, the other may go on for this long at most."""
OFF_LATTICE_AFTER_POPS = 20_000
"""When a search off the lattice joins in. A tight passage may fit none of a lattice's headings."""
NEARER_POPS = 20_000
"""A search that has a path into a goal region looks for a better one for this long."""
EXHAUSTED = "the search has tried every pose that it can reach"
SHUT_IN = "a second search, from the goal, has tried every pose that leads there"


class BidirectionalSearch:
    """A search from the start, helped by one from the goal."""

    def __init__(self, algorithm: Algorithm, space: VehicleSpace) -> None:
        self._algorithm, self.space, self.run = algorithm, space, begin_run(algorithm, space)
        self._runs, self._is_two_way = deque([self.run]), False
        self.status, self.message = Status.GAVE_UP, ""
        self.segments = as_rows([])
        self.pops_from_goal, self._limit = 0, sys.maxsize

    @property
    def pops_in_all(self) -> int:
        return self.run.pops + self.pops_from_goal

    @property
    def is_running(self) -> bool:
        return bool(self._runs) and self.pops_in_all < self._limit

    def advance(self, most_pops: int) -> None:
        """Give the next of the two searches its turn."""
        run = self._runs.popleft()
        old_g = run.goal_g
        ending = run.advance(min(most_pops, self._limit - self.pops_in_all))
        if run is not self.run:
            self.pops_from_goal = run.pops
        if ending == layout.FOUND:
            self.status, self.message, self._limit = Status.FOUND, "", 0
            self.segments = run.segments() if run is self.run else run.segments()[::-1] * (1, 1, -1)
            return
        if ending == layout.RUNNING:
            self._runs.append(run)
        elif self.status is Status.GAVE_UP:
            self.status, self.message = Status.NO_PATH, EXHAUSTED if run is self.run else SHUT_IN
            self._limit = self.pops_in_all + min(10 * run.pops, BUDGET_POPS)
        if self.space.vehicle.region_radius:
            if run.goal_g != old_g:
                self.status, self.segments = Status.FOUND, run.segments()
                self._limit = run.pops + NEARER_POPS
        elif not self._is_two_way and (self.run.pops >= BACKWARD_AFTER_POPS or not self._runs):
            self._is_two_way = True
            self._begin_from_goal()

    def _begin_from_goal(self) -> None:
        """Add that search. To leave the goal turned round is to arrive there, back in time."""
        start, goal = self.space.ends
        if len(goal) > 2 and fits(self.space.clearance, start):
            ends = ((x, y, wrap_angle(yaw) + math.pi) for x, y, yaw in (goal, start))
            self._runs.appendleft(begin_run(self._algorithm, self.space.turned_round(*ends)))


def run_in_turns(
    algorithm: Algorithm, spaces: Iterator[VehicleSpace], limit: int, cancel: Event | None
) -> tuple[BidirectionalSearch, int]:
    """Search the first space, and the second too if the first search fails or takes long.

    Gives the search that found a path, or else the first, and the expansions of both.
    """
    searches = (BidirectionalSearch(algorithm, space) for space in spaces)
    begun, pops = [first := next(searches)], 0
    while pops < limit and (running := [each for each in begun if each.is_running]):
        if cancel is not None and cancel.is_set():
            first.status = Status.CANCELLED
            return first, pops
        search = min(running, key=lambda each: each.pops_in_all)
        search.advance(min(SLICE_POPS, limit - pops))
        pops = sum(each.pops_in_all for each in begun)
        if search.status is Status.FOUND and not search.is_running:
            return search, pops
        if not first.is_running or first.pops_in_all >= OFF_LATTICE_AFTER_POPS:
            begun += islice(searches, 1)
    if any(each.status is Status.GAVE_UP for each in begun):
        first.status, first.message = Status.GAVE_UP, GAVE_UP.format(limit)
    return first, pops
