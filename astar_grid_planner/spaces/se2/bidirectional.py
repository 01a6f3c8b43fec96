"""One try at a vehicle's path: a search from the start, helped by a second from the goal."""

from collections import deque
from collections.abc import Callable
from threading import Event

from ...geometry.segments import as_rows
from ...search.algorithms import Algorithm
from ..family import GAVE_UP
from ..kernels import layout
from ..result import Status
from .running import begin_run
from .space import VehicleSpace

SLICE_POPS = 250
"""The two searches take turns of this length, and a cancel is noticed between them."""
LOOK_BACK_AT = 1_500
"""It is far easier to get out of a tight place than into it, and the goal may be in one."""
BUDGET_POPS = 6_000
"""When one of the two has run out of states, the other may go on for this long at most."""
EXHAUSTED = "the search has tried every pose that it can reach"
SHUT_IN = "a second search, from the goal, has tried every pose that leads there"


class BidirectionalSearch:
    def __init__(self, algorithm: Algorithm, space: VehicleSpace) -> None:
        self._algorithm, self.space, self.run = algorithm, space, begin_run(algorithm, space)
        self.status, self.message = Status.GAVE_UP, ""
        self.segments = as_rows([])
        self.pops_from_goal = 0

    @property
    def pops_in_all(self) -> int:
        return self.run.pops + self.pops_from_goal

    def run_to_end(
        self, from_goal: Callable[[], VehicleSpace | None], limit: int, cancel: Event | None
    ) -> None:
        self.message = GAVE_UP.format(limit)
        runs, has_looked_back = deque([self.run]), False
        while runs and self.pops_in_all < limit:
            if cancel is not None and cancel.is_set():
                self.status = Status.CANCELLED
                return
            run = runs.popleft()
            ending = run.advance(min(SLICE_POPS, limit - self.pops_in_all))
            if run is not self.run:
                self.pops_from_goal = run.pops
            if ending == layout.FOUND:
                self.status, self.message = Status.FOUND, ""
                self.segments = (
                    run.segments() if run is self.run else run.segments()[::-1] * (1, 1, -1)
                )
                return
            if ending == layout.RUNNING:
                runs.append(run)
            elif self.status is Status.GAVE_UP:
                self.status = Status.NO_PATH
                self.message = EXHAUSTED if run is self.run else SHUT_IN
                limit = min(limit, self.pops_in_all + min(10 * run.pops, BUDGET_POPS))
            if not has_looked_back and (self.run.pops >= LOOK_BACK_AT or not runs):
                has_looked_back = True
                if (space := from_goal()) is not None:
                    runs.appendleft(begin_run(self._algorithm, space))
