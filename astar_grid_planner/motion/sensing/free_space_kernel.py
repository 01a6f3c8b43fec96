"""Look places up in many scans. Compiled by Cython."""

import cython
import numpy as np
from cython.cimports.libc.math import atan2, floor, sqrt

TAU = cython.declare(cython.double, 6.283185307179586)


def shown_free(
    points: np.ndarray, lasers: np.ndarray, free: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """For each of N x 2 points: does any of the scans in `rows` show it to be free?

    A row of `lasers` is x, y, yaw and range_min, and the same row of `free` has that scan's range
    for each bearing. A negative range had no return, so it shows nothing within range_min.
    The last of `rows` is asked first.
    """
    found = np.zeros(len(points), dtype=np.uint8)
    if len(points) == 0 or len(rows) == 0:
        return found.view(np.bool_)
    if lasers.shape != (len(free), 4) or not 0 <= rows.min() <= rows.max() < len(free):
        raise ValueError("each row needs one scan and one laser")
    order: cython.int[::1] = np.array(rows, np.intc).data
    places: cython.double[:, ::1] = np.array(points, np.float64, order="C").reshape(-1, 2).data
    at: cython.double[:, ::1] = lasers.data
    ranges: cython.double[:, ::1] = free.data
    flags: cython.uchar[::1] = found.data
    scans: cython.int = len(rows)
    bearings: cython.int = free.shape[1]
    # Neighbouring points are mostly in one scan, so each begins where the last was found.
    index: cython.int = scans - 1
    point: cython.int
    _tried: cython.int
    for point in range(len(points)):
        for _tried in range(scans):
            scan: cython.int = order[index]
            x: cython.double = places[point, 0] - at[scan, 0]
            y: cython.double = places[point, 1] - at[scan, 1]
            turns: cython.double = (atan2(y, x) - at[scan, 2]) / TAU
            bearing: cython.int = cython.cast(cython.int, (turns - floor(turns)) * bearings)
            reach: cython.double = ranges[scan, min(max(bearing, 0), bearings - 1)]
            distance: cython.double = sqrt(x * x + y * y)
            if distance < reach or at[scan, 3] < distance < -reach:
                flags[point] = 1
                break
            index = index - 1 if index else scans - 1
    return found.view(np.bool_)
