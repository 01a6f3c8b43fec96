"""Run the compiled wave."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event
from typing import NamedTuple

import numpy as np

from ...grid.grid_map import Cell
from ...search.trace import NEVER
from ..kernels.layout import EXHAUSTED, FOUND, RUNNING
from ..kernels.running import run_to_end
from .kernels.wave_kernel import WaveKernel
from .space import UNREACHED, Potentials, WaveSpace
from .trace import WaveLog


class Spread(NamedTuple):
    """What a wave has left."""

    potential: Potentials
    """If the goal was reached, it holds only up to two rows beyond the cells that were."""
    pops: int
    has_reached_goal: bool
    was_cancelled: bool
    ran_out_of_sweeps: bool
    log: WaveLog | None


class CompiledWaves:
    """Threads may share it, since each wave borrows working memory of its own."""

    def __init__(self, space: WaveSpace) -> None:
        self._space, self._idle = space, [WaveKernel(space)]

    @contextmanager
    def spread(
        self, start: Cell, goal: Cell, record: bool = False, cancel: Event | None = None
    ) -> Iterator[Spread]:
        """Its potentials hold only until the block ends."""
        space = self._space
        try:
            kernel = self._idle.pop()
        except IndexError:
            kernel = WaveKernel(space)
        kernel.begin(space, start, goal, record)
        if record:
            ending, log = _recorded(kernel, space.grid.id_of(start), cancel)
        else:
            ending, log = run_to_end(kernel, cancel), None
        ran_out = ending == EXHAUSTED and kernel.waiting().size > 0
        potential = np.asarray(kernel.potential).reshape(space.costs.shape)
        yield Spread(potential, kernel.pops, ending == FOUND, ending == RUNNING, ran_out, log)
        self._idle.append(kernel)


def _recorded(kernel: WaveKernel, start_id: int, cancel: Event | None) -> tuple[int, WaveLog]:
    """A sweep updates each of its cells once, so the potential after it is that of the update."""
    potential, ending = np.asarray(kernel.potential), RUNNING
    swept, values = [np.array([[start_id], [0]], dtype=np.int32)], [potential[[start_id]]]
    while ending == RUNNING and not (cancel is not None and cancel.is_set()):
        swept.append(kernel.waiting())
        ending = kernel.advance(1)
        values.append(potential[swept[-1][0]])
    ids, listed_at = np.hstack([*swept, *map(kernel.waiting, range(3))])
    waits = len(ids) - kernel.pops
    updated_at = np.append(np.arange(1, kernel.pops + 1), np.full(waits, NEVER))
    return ending, WaveLog(ids, listed_at, updated_at, np.hstack([*values, [UNREACHED] * waits]))
