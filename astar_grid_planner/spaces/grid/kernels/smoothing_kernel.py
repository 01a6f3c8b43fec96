"""Replace the detours of a path with straight lines. Compiled by Cython."""

import cython
import numpy as np

if cython.compiled:
    from cython.cimports import kernel_layout as layout
    from cython.cimports.astar_grid_planner.spaces.grid.kernels.line_kernel import LinePricer
else:
    from ...kernels import layout
    from .line_kernel import LinePricer


def points_to_keep(pricer: LinePricer, points: cython.double[:, ::1]) -> object:
    """Mark the points that remain when each reaches as far ahead as a safe, cheap line can."""
    totals: cython.double[::1] = pricer.running_costs(points)
    keep = np.zeros(points.shape[0], dtype=np.uint8)
    marks: cython.uchar[::1] = keep
    last: cython.Py_ssize_t = points.shape[0] - 1
    anchor: cython.Py_ssize_t = 0
    with cython.nogil:
        marks[0] = 1
        while anchor < last:
            x: cython.double = points[anchor, 0]
            y: cython.double = points[anchor, 1]
            reached: cython.Py_ssize_t = anchor + 1
            stride: cython.Py_ssize_t = 1
            growing: cython.bint = True
            # Double the stride until a line fails, then halve it to find the limit.
            while stride and reached < last:
                trial: cython.Py_ssize_t = min(reached + stride, last)
                cost: cython.double = pricer.price(
                    x, y, points[trial, 0] - x, points[trial, 1] - y, layout.BETWEEN_OPEN_CENTRES
                )
                if cost <= (totals[trial] - totals[anchor]) * (1 + 1e-11):
                    reached = trial
                else:
                    growing = False
                stride = stride * 2 if growing else stride >> 1
            marks[reached] = 1
            anchor = reached
    return keep.view(np.bool_)
