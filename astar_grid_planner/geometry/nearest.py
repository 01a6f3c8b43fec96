"""Which of many points is nearest to a set of targets, or farthest from it.

It is branch and bound over boxes of points, so a search on cells needs no KD-tree from SciPy.
"""

import heapq
import math

import numpy as np

from .poses import Floats

MOST_PAIRS_AT_ONCE = 2**14
SLACK = 1e-6
"""More than any rounding, so that no tie is pruned."""


def nearest_pair(points: Floats, targets: Floats) -> tuple[int, int]:
    """The index of a point and of a target that are nearest to each other. The first wins a tie.

    >>> nearest_pair(np.array([(0, 0), (3, 0)]), np.array([(9, 9), (4, 1), (4, -1)]))
    (1, 1)
    """
    index = _best_point(points, targets, sign=1)
    return index, int(_distances(points[index], targets).argmin())


def farthest_point(points: Floats, targets: Floats) -> int:
    """The index of the first point that is farthest from its nearest target."""
    return _best_point(points, targets, sign=-1)


def _best_point(points: Floats, targets: Floats, sign: int) -> int:
    """The point with the lowest score, which is `sign` times its distance to the targets."""
    best = math.inf, 0
    # A box has a bound on its scores, the indices of its points, and the targets that matter to it.
    boxes = [(-math.inf, 0, np.arange(len(points)), targets)]
    while boxes and boxes[0][0] <= best[0] + SLACK:
        _, _, indices, near = heapq.heappop(boxes)
        own = points[indices]
        if len(own) == 1 or len(own) * len(near) <= MOST_PAIRS_AT_ONCE:
            scores = sign * _distances(own[:, None], near).min(axis=1)
            best = min(best, (float(scores.min()), int(indices[scores == scores.min()].min())))
            continue
        along = max(own.T, key=np.ptp)
        for half in np.array_split(indices[np.argpartition(along, len(own) // 2)], 2):
            x, y = points[half].T
            middle = np.array([x.min() + x.max(), y.min() + y.max()]) / 2
            radius, apart = math.hypot(np.ptp(x), np.ptp(y)) / 2, _distances(middle, near)
            kept = near[apart <= apart.min() + 2 * radius + SLACK]
            heapq.heappush(boxes, (sign * apart.min() - radius, half[0], half, kept))
    return best[1]


def _distances(places: Floats, targets: Floats) -> Floats:
    dx, dy = (np.subtract(places[..., axis], targets[:, axis], dtype=float) for axis in (0, 1))
    return np.sqrt(dx * dx + dy * dy)
