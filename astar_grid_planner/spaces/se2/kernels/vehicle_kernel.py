"""What a vehicle's moves cost on one map, and how far it is from one goal. Compiled by Cython.

The readable search and the compiled one both ask this class. Places are in cells.
"""

import math

import cython
import numpy as np
from cython.cimports.libc.math import hypot, remainder

if cython.compiled:
    from cython.cimports import kernel_layout as layout
    from cython.cimports.astar_grid_planner.spaces.se2.kernels.body_kernel import Body
    from cython.cimports.astar_grid_planner.spaces.se2.kernels.curve_kernel import Curves
    from cython.cimports.astar_grid_planner.spaces.se2.kernels.goal_distance_kernel import (
        GoalDistances,
    )
else:
    from ...kernels import layout
    from .body_kernel import Body
    from .curve_kernel import Curves
    from .goal_distance_kernel import GoalDistances

NONE = cython.declare(cython.double, math.inf)
TAU = cython.declare(cython.double, math.tau)
ANY_COST = 2**62
CURVE_TRIES = cython.declare(cython.int, 3)
"""An analytic expansion tests this many of the cheapest curves against the walls."""
SHORT_PENALTY = cython.declare(cython.double, 20)
"""In a goal region, ending a cell further from its centre costs as much as driving this many."""
LEAST_STEP = cython.declare(cython.double, 0.1)


class Vehicle:
    """Costs are in COST_UNITS, and -1 means that a thing cannot be done."""

    def __init__(
        self,
        body: Body,
        curves: Curves,
        distances: GoalDistances,
        costs: memoryview,
        weights: np.ndarray,
    ) -> None:
        if len(weights) != layout.COST_COUNT:
            raise ValueError("each cell cost needs a weight")
        self.body, self.curves, self.distances = body, curves, distances
        self.costs, self.weights = costs, weights.data
        self.bin_side, self.longest, self.region_radius = 1.0, NONE, 0.0
        self.approach = np.zeros((2, 3)).data

    def aim(self, goal: tuple, h_weight: float, bin_side: float, near: float) -> None:
        """Set the goal. A state that is `near` it tries an analytic expansion."""
        self.goal_x, self.goal_y, self.goal_yaw = goal
        self.h_weight, self.bin_side, self.near = h_weight, bin_side, near

    def allow_region(self, x: float, y: float, radius: float) -> None:
        """Let a path also end anywhere in this disc, with the goal's heading."""
        self.region_x, self.region_y, self.region_radius = x, y, radius

    def cost_of(self, pose: tuple, segments: object, gear: int = 0) -> int:
        """What segments cost, whether or not the body can drive them. It sets `gear`."""
        rows: cython.double[:, ::1] = np.array(segments, dtype=np.float64).reshape(-1, 3).data
        return self.cost(pose[0], pose[1], pose[2], gear, rows, 0, rows.shape[0])

    def analytic_expansion(self, pose: tuple, gear: int) -> tuple:
        """The cost and the segments of a clear curve that ends the path, or None and []."""
        cost = self.finish(pose[0], pose[1], pose[2], gear, ANY_COST)
        if cost < 0:
            return None, []
        if self.curve < 0:
            return cost, [(self.arc, 0.0, self.turn), (self.line, 0.0, 0.0)]
        return cost, self.curves.segments_of(self.curve)

    def clear_curve(self, pose: tuple, to: tuple, longest: float) -> list:
        """The segments of the cheapest clear curve from rest, no longer than `longest`, or []."""
        x, y, yaw = pose
        self.longest = longest
        cost = self.join(x, y, yaw, 0, to[0], to[1], to[2], ANY_COST, layout.MOST_CURVES)
        self.longest = NONE
        return [] if cost < 0 else self.curves.segments_of(self.curve)

    def nonholonomic_heuristic(self, pose: tuple, gear: int, to: tuple) -> tuple:
        """With no walls: the price in cells and the segments of the cheapest curve."""
        self.body.put(pose[0], pose[1], pose[2])
        price = self._find(gear, to[0], to[1], to[2], True)
        return price, self.curves.segments_of(self.curves.take())

    def cost(
        self,
        x: cython.double,
        y: cython.double,
        yaw: cython.double,
        gear: cython.int,
        segments: cython.double[:, ::1],
        first: cython.int,
        end: cython.int,
    ) -> cython.longlong:
        """Price segments by the cells under the body's middle, twice in a bin. It sets `gear`."""
        total: cython.double = 0
        row: cython.int
        sample: cython.int
        self.body.put(x, y, yaw)
        for row in range(first, end):
            ahead: cython.double = segments[row, layout.AHEAD]
            left: cython.double = segments[row, layout.LEFT]
            turn: cython.double = segments[row, layout.TURN]
            if ahead == 0 and left == 0 and turn == 0:
                continue
            samples: cython.int = 1 + cython.cast(
                cython.int, 2 * (abs(ahead) + abs(left)) / self.bin_side
            )
            weight: cython.double = 0
            for sample in range(samples):
                share: cython.double = (sample + 0.5) / samples
                self.body.slide(ahead * share, left * share, turn * share)
                weight += self._weight()
            total += self.curves.price(ahead, left, turn, gear) * weight / samples
            if ahead != 0:
                gear = 1 if ahead > 0 else -1
            if row + 1 < end:
                self.body.slide(ahead, left, turn)
                self.body.stay()
        self.gear = gear
        return cython.cast(cython.longlong, total * layout.COST_UNITS + 0.5)

    def can_drive(
        self,
        x: cython.double,
        y: cython.double,
        yaw: cython.double,
        segments: cython.double[:, ::1],
        first: cython.int,
        end: cython.int,
    ) -> cython.bint:
        row: cython.int
        self.body.put(x, y, yaw)
        for row in range(first, end):
            ahead: cython.double = segments[row, layout.AHEAD]
            left: cython.double = segments[row, layout.LEFT]
            turn: cython.double = segments[row, layout.TURN]
            if ahead == 0 and left == 0 and turn == 0:
                continue
            if not self.body.can_drive(ahead, left, turn):
                return False
            if row + 1 < end:
                self.body.slide(ahead, left, turn)
                self.body.stay()
        return True

    def join(
        self,
        x: cython.double,
        y: cython.double,
        yaw: cython.double,
        gear: cython.int,
        to_x: cython.double,
        to_y: cython.double,
        to_yaw: cython.double,
        below: cython.longlong,
        tries: cython.int,
    ) -> cython.longlong:
        """The cost of the first clear curve between two poses. It sets `curve` and `gear`."""
        self.body.put(x, y, yaw)
        self._find(gear, to_x, to_y, to_yaw, tries == 1)
        while tries > 0:
            self.curve = self.curves.take()
            if self.curve < 0 or self.curves.least * layout.COST_UNITS - 1 >= below:
                break
            if self.curves.lengths[self.curve] <= self.longest:
                tries -= 1
                first: cython.int = self.curve * layout.CURVE_SEGMENTS
                end: cython.int = first + layout.CURVE_SEGMENTS
                if self.can_drive(x, y, yaw, self.curves.segments, first, end):
                    return self.cost(x, y, yaw, gear, self.curves.segments, first, end)
        return -1

    def finish(
        self,
        x: cython.double,
        y: cython.double,
        yaw: cython.double,
        gear: cython.int,
        below: cython.longlong,
    ) -> cython.longlong:
        """The cost of an analytic expansion. `curve` is -1 if that stops short of the goal."""
        dx: cython.double = self.goal_x - x
        dy: cython.double = self.goal_y - y
        cost: cython.longlong = -1
        if dx * dx + dy * dy <= self.near * self.near:
            cost = self.join(
                x, y, yaw, gear, self.goal_x, self.goal_y, self.goal_yaw, below, CURVE_TRIES
            )
        if cost >= 0 or self.region_radius == 0:
            return cost
        steer: cython.int
        for steer in range(-1, 2):  # an arc backwards, a turn in place, and an arc forwards
            if steer == 1 or (self.curves.reverses if steer else self.curves.spins):
                short: cython.longlong = self._stop_short(
                    x, y, yaw, gear, steer * self.curves.radius, below
                )
                if 0 <= short < below:
                    self.arc, self.line = self.approach[0, 0], self.approach[1, 0]
                    cost, below, self.curve = short, short, -1
        return cost

    def estimate(
        self, x: cython.double, y: cython.double, yaw: cython.double, gear: cython.int
    ) -> cython.longlong:
        """h: the larger of the obstacle and the non-holonomic heuristic, times the weight."""
        self.body.put(x, y, yaw)
        obstacle: cython.double = self.distances.at(self.body.middle_x, self.body.middle_y)
        self.curves.enough = obstacle = 0 if obstacle == NONE else obstacle
        curve: cython.double = self._find(gear, self.goal_x, self.goal_y, self.goal_yaw, True)
        self.curves.enough = -1
        larger: cython.double = max(obstacle, curve)
        return cython.cast(cython.longlong, self.h_weight * larger * layout.COST_UNITS)

    def level(self, x: cython.double, y: cython.double, yaw: cython.double) -> cython.int:
        """0 with half a bin of clearance round the body. Each level above has half as much."""
        self.body.put(x, y, yaw)
        margin: cython.double = self.bin_side / 2
        level: cython.int = 0
        while level < layout.LEVELS - 1 and not self.body.has_clearance(self.body.padding + margin):
            level += 1
            margin /= 2
        return level

    def _stop_short(
        self,
        x: cython.double,
        y: cython.double,
        yaw: cython.double,
        gear: cython.int,
        radius: cython.double,
        below: cython.longlong,
    ) -> cython.longlong:
        """The cost, with its penalty, of an `approach` that ends in the goal region.

        That is a turn to the goal's heading, and a line as near to the centre as the walls allow.
        """
        self.turn = 0 if self.goal_yaw == NONE else remainder(self.goal_yaw - yaw, TAU)
        arc: cython.double = radius * abs(self.turn)
        self.body.put(x, y, yaw)
        self.body.slide(arc, 0, self.turn)
        dx: cython.double = self.region_x - self.body.x
        dy: cython.double = self.region_y - self.body.y
        ahead: cython.double = dx * self.body.cosine + dy * self.body.sine
        aside: cython.double = dy * self.body.cosine - dx * self.body.sine
        most: cython.double = min(max(ahead, -self.near if self.curves.reverses else 0), self.near)
        short: cython.double = hypot(ahead - most, aside)
        if short > self.region_radius or SHORT_PENALTY * short * layout.COST_UNITS >= below:
            return -1
        self.approach[0, layout.AHEAD], self.approach[0, layout.TURN] = arc, self.turn
        line: cython.double = 0
        step: cython.double = most
        while line != most and abs(step) > LEAST_STEP:  # bisect for the longest clear line
            self.approach[1, layout.AHEAD] = line + step
            if self.can_drive(x, y, yaw, self.approach, 0, 2):
                line += step
            step /= 2
        self.approach[1, layout.AHEAD], short = line, hypot(ahead - line, aside)
        if short > self.region_radius or not self.can_drive(x, y, yaw, self.approach, 0, 1):
            return -1
        cost: cython.longlong = self.cost(x, y, yaw, gear, self.approach, 0, 2)
        return cost + cython.cast(cython.longlong, SHORT_PENALTY * short * layout.COST_UNITS)

    def _find(
        self,
        gear: cython.int,
        to_x: cython.double,
        to_y: cython.double,
        to_yaw: cython.double,
        only_cheapest: cython.bint,
    ) -> cython.double:
        """List the curves from where the body is to a pose, and give the least price."""
        dx: cython.double = to_x - self.body.x
        dy: cython.double = to_y - self.body.y
        ahead: cython.double = dx * self.body.cosine + dy * self.body.sine
        left: cython.double = dy * self.body.cosine - dx * self.body.sine
        return self.curves.find(ahead, left, to_yaw - self.body.yaw, gear, only_cheapest)

    def _weight(self) -> cython.double:
        x: cython.double = self.body.middle_x
        y: cython.double = self.body.middle_y
        if not (0 <= x < self.costs.shape[1] and 0 <= y < self.costs.shape[0]):
            return self.weights[layout.COST_COUNT - 1]
        return self.weights[self.costs[cython.cast(cython.int, y), cython.cast(cython.int, x)]]
