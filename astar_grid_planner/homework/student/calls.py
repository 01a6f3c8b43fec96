"""Call a student's function with the arguments that its signature names."""

import numbers
import sys
from functools import partial
from importlib import import_module
from typing import Any

from .answers import brief, plain, read_path, read_table
from .coordinates import Watcher
from .messages import (
    Ask,
    Call,
    Grid,
    HeuristicCall,
    InflationCall,
    Reply,
    SearchCall,
    Signature,
    free_distance,
)
from .own_code import OwnCode


class Caller:
    def __init__(self, function: Any, signature: Signature, own_code: OwnCode, ask: Ask) -> None:
        self._function, self._signature = function, signature
        self._own_code, self._ask = own_code, ask
        self._noted: tuple[Any, int] | None = None

    def answer(self, call: Call, reply: Reply) -> None:
        if isinstance(call, SearchCall):
            self._search(call, reply)
        elif isinstance(call, HeuristicCall):
            self._estimate(call, reply)
        else:
            self._inflate(call, reply)

    def _call(self, **arguments: Any) -> Any:
        return self._function(*(arguments[name] for name in self._signature.takes))

    def _search(self, call: SearchCall, reply: Reply) -> None:
        if call.grid is None:
            takes_graph = "graph" in self._signature.takes
            answer = self._call(
                start=call.start,
                goal=call.goal,
                graph=takes_graph and {state: dict(out) for state, out in call.steps.items()},
                neighbours=partial(self._neighbours, call, reply),
                heuristic=partial(self._heuristic, call, reply),
            )
        else:
            ends = call.start, call.goal
            if call.watches:
                watcher = Watcher(partial(self._note_expansion, call, reply))
                ends = watcher.cell(*call.start), watcher.cell(*call.goal)
            answer = self._call(
                grid=_copy_of(call.grid),
                start=ends[0],
                goal=ends[1],
                heuristic=partial(_distance, call),
            )
        read_path(answer, self._signature.returns, call, reply)

    def _neighbours(self, call: SearchCall, reply: Reply, state: Any) -> list[tuple[Any, float]]:
        steps = self._look_up(call, "steps", "neighbours", state)
        if self._own_code.is_calling(sys._getframe(1)):  # an adapter may ask for itself
            self._note_expansion(call, reply, plain(state))
        return list(steps)

    def _note_expansion(self, call: SearchCall, reply: Reply, state: Any) -> None:
        """In one round of the main loop, a state may be looked at several times."""
        if (state, reply.rounds) != self._noted and len(reply.expansions) < call.most_states:
            self._noted = state, reply.rounds
            reply.expansions.append(state)

    def _heuristic(self, call: SearchCall, reply: Reply, *state: Any) -> float:
        if len(state) != 1:
            raise TypeError(f"heuristic takes one argument, a state, but it was given {len(state)}")
        reply.used_heuristic = True
        return float(self._look_up(call, "estimates", "heuristic", *state))

    def _look_up(self, call: SearchCall, table: str, function: str, state: Any) -> Any:
        """Find a state's entry, or ask the other process, as a large space is not sent whole."""
        entries = getattr(call, table)
        if state not in entries:
            for name, more in self._ask(plain(state)).items():
                getattr(call, name).update(more)
        if state not in entries:
            raise ValueError(f"{function} was given {brief(state)}, which is not a state")
        return entries[state]

    def _estimate(self, call: HeuristicCall, reply: Reply) -> None:
        grid = _copy_of(call.grid)
        reply.estimates = estimates = {}
        for cell in call.cells:
            h = self._call(cell=cell, goal=call.goal, grid=grid)
            if not isinstance(h, numbers.Real) or h != h:
                reply.wrong_kind = brief(h)
                return
            estimates[cell] = float(h)

    def _inflate(self, call: InflationCall, reply: Reply) -> None:
        answer = self._call(grid=_copy_of(call.grid), radius=call.radius)
        read_table(answer, 4 * max(len(call.grid.rows), len(call.grid.rows[0])) + 100, reply)


def _copy_of(grid: Grid) -> Any:
    rows = [list(row) for row in grid.rows]
    return import_module("numpy").array(rows) if grid.is_numpy else rows


def _distance(call: SearchCall, *cells: Any) -> float:
    if len(cells) != 2:
        raise TypeError(
            f"heuristic takes a cell and the goal, but it was given {len(cells)} values"
        )
    return free_distance(plain(cells[0]), plain(cells[1]), call.diagonal_cost)
