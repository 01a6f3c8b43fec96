"""Replace stretches of a vehicle's path with cheaper curves. Compiled by Cython.

A curve is taken only if the body can drive it, so the path keeps its clearance and its radius.
"""

import cython
import numpy as np

if cython.compiled:
    from cython.cimports import kernel_layout as layout
    from cython.cimports.astar_grid_planner.spaces.se2.kernels.vehicle_kernel import Vehicle
else:
    from ...kernels import layout
    from .vehicle_kernel import Vehicle

LEAST_SAVING = cython.declare(cython.longlong, layout.COST_UNITS // 50)


def shortened(
    vehicle: Vehicle, start: tuple, segments: np.ndarray, first_stride: cython.int
) -> list:
    """The new segments. Curves begin and end where the old segments do."""
    if segments.ndim != 2 or segments.shape[1] != 3 or first_stride < 2:
        raise ValueError("a segment is (ahead, left, turn), and a curve replaces at least two")
    rows: cython.double[:, ::1] = segments.data
    count: cython.int = len(segments)
    poses: cython.double[:, ::1] = np.array([start] * (count + 1), dtype=np.float64).data
    costs: cython.longlong[::1] = np.zeros(count + 1, dtype=np.int64).data
    gears: cython.int[::1] = np.zeros(count + 1, dtype=np.int32).data
    at: cython.int
    for at in range(count):
        x: cython.double = poses[at, 0]
        y: cython.double = poses[at, 1]
        costs[at + 1] = costs[at] + vehicle.cost(x, y, poses[at, 2], gears[at], rows, at, at + 1)
        gears[at + 1] = vehicle.gear
        vehicle.body.slide(rows[at, layout.AHEAD], rows[at, layout.LEFT], rows[at, layout.TURN])
        poses[at + 1, 0], poses[at + 1, 1] = vehicle.body.x, vehicle.body.y
        poses[at + 1, 2] = vehicle.body.yaw

    kept: list = []
    at = 0
    while at < count:
        best_saving: cython.longlong = LEAST_SAVING
        best_end: cython.int = min(at + first_stride, count)
        best = None
        stride: cython.int = first_stride
        end: cython.int = at + 1
        failures: cython.int = 0
        while end < count and failures < 2:
            end = min(at + stride, count)
            stride *= 2
            below: cython.longlong = costs[end] - costs[at] - best_saving
            cost: cython.longlong = vehicle.join(
                poses[at, 0],
                poses[at, 1],
                poses[at, 2],
                gears[at],
                poses[end, 0],
                poses[end, 1],
                poses[end, 2],
                below,
                1,
            )
            # The rest of the path was priced for the old gear.
            if 0 <= cost < below and (end == count or vehicle.gear == gears[end]):
                best_saving, best_end, failures = costs[end] - costs[at] - cost, end, 0
                best = vehicle.curves.segments_of(vehicle.curve)
            elif cost >= 0 or vehicle.curves.least * layout.COST_UNITS < below:
                failures += 1
        kept += segments[at:best_end].tolist() if best is None else best
        at = best_end
    return kept
