"""Group the runs of open cells that touch each other, by union-find. Compiled by Cython."""

import cython
import numpy as np


def group_runs(
    edges: cython.longlong[::1], row_length: cython.longlong, diagonally: cython.bint
) -> object:
    """For each run, the first run of its group.

    Run i goes from cell `edges[2 i]` up to `edges[2 i + 1]`, counting cells along the rows.
    Runs of neighbouring rows touch if they share a column, or a corner if `diagonally`.
    """
    groups = np.arange(edges.shape[0] // 2, dtype=np.int32)
    parents: cython.int[::1] = groups.data
    slack: cython.int = 1 if diagonally else 0
    below: cython.int = 0
    run: cython.int
    with cython.nogil:
        for run in range(parents.shape[0]):
            begin: cython.longlong = edges[2 * run] - row_length - slack
            end: cython.longlong = edges[2 * run + 1] - row_length + slack
            while below < run and edges[2 * below + 1] <= begin:
                below += 1
            other: cython.int = below
            while other < run and edges[2 * other] < end:
                ours: cython.int = _root(parents, run)
                theirs: cython.int = _root(parents, other)
                parents[max(ours, theirs)] = min(ours, theirs)
                other += 1
        # A parent always comes before its child, so one pass reaches the roots.
        for run in range(parents.shape[0]):
            parents[run] = parents[parents[run]]
    return groups


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _root(parents: cython.int[::1], run: cython.int) -> cython.int:
    while parents[run] != run:
        parents[run] = parents[parents[run]]
        run = parents[run]
    return run
