"""Dubins and Reeds-Shepp curves: arcs and lines between two poses. Compiled by Cython.

Take a turning radius of 1, and a curve that begins on the start's left circle. Its mirror image
begins on the right one. It ends on one of the goal's circles. Between its first and last arcs,
it has at most a right arc, a line, and an arc that steers against the last.

That middle part moves the centre of the circle by some (a, b), seen from the heading at which it
begins. The distance between the two centres fixes the middle part, and their direction fixes
that heading. The first and last arcs then turn by whatever is left.
"""

import math

import cython
import numpy as np
from cython.cimports.libc.math import acos, atan2, cos, floor, sin, sqrt

if cython.compiled:
    from cython.cimports import kernel_layout as layout
else:
    from ...kernels import layout

TAU = cython.declare(cython.double, math.tau)
NONE = cython.declare(cython.double, math.inf)
NOISE = cython.declare(cython.double, 1e-9)
"""An arc of minus this much is no arc, and not a whole circle forwards."""


class Curves:
    """`find` lists the curves from (0, 0, 0) to a pose, and `take` gives them, cheapest first.

    An infinite yaw stands for any heading. A gear is 1 forwards, -1 backwards, or 0 at rest.
    With `spins` or `slides`, the vehicle may also turn in place, or move sideways.
    """

    def __init__(
        self,
        radius: float,
        reverses: bool,
        spins: bool = False,
        penalties: tuple = (1.0, 1.0, 0.0, 0.0),
    ) -> None:
        self.radius, self.reverses, self.spins = radius, reverses, spins
        self.turn_penalty, self.reverse_penalty, self.cusp_cost, self.spin_cost = penalties
        self.segments = np.zeros((layout.MOST_CURVES * layout.CURVE_SEGMENTS, 3)).data
        self.prices = np.empty(layout.MOST_CURVES).data
        self.lengths = np.empty(layout.MOST_CURVES).data
        self.count, self.enough, self.slides = 0, -1.0, False

    def cheapest(self, x: float, y: float, yaw: float, gear: int = 0) -> tuple:
        """The length and the segments of the cheapest curve."""
        self.find(x, y, yaw, gear, True)
        curve = self.take()
        return self.lengths[curve], self.segments_of(curve)

    def between(self, start: tuple, goal: tuple) -> tuple:
        """The same as `cheapest`, from any pose."""
        dx, dy, cosine, sine = goal[0] - start[0], goal[1] - start[1], cos(start[2]), sin(start[2])
        return self.cheapest(dx * cosine + dy * sine, dy * cosine - dx * sine, goal[2] - start[2])

    def segments_of(self, curve: cython.int) -> list:
        if not 0 <= curve < self.count:
            raise IndexError("there is no such curve")
        segments = []
        row: cython.int
        for row in range(curve * layout.CURVE_SEGMENTS, (curve + 1) * layout.CURVE_SEGMENTS):
            segments.append((self.segments[row, 0], self.segments[row, 1], self.segments[row, 2]))
        return [segment for segment in segments if segment != (0, 0, 0)]

    def price(
        self, ahead: cython.double, left: cython.double, turn: cython.double, gear: cython.int
    ) -> cython.double:
        """What a segment costs in free space, after driving in this gear."""
        length: cython.double = abs(ahead) if left == 0 else sqrt(ahead * ahead + left * left)
        if length == 0:
            return self.spin_cost * abs(turn)
        if turn != 0:
            length *= self.turn_penalty
        if ahead < 0:
            length *= self.reverse_penalty
        return length + (self.cusp_cost if gear * ahead < 0 else 0)

    def find(
        self,
        x: cython.double,
        y: cython.double,
        yaw: cython.double,
        gear: cython.int,
        only_cheapest: cython.bint,
    ) -> cython.double:
        """Gives the least price, or any that is not above `enough`."""
        self.count, self.least, self.gear, self.only_cheapest = 0, NONE, gear, only_cheapest
        if self.spins:
            self._with_spins(x, y, yaw)
        if self.slides:
            self._with_slide(x, y, yaw)
        x, y = x / self.radius, y / self.radius
        sine: cython.double = 0 if yaw == NONE else sin(yaw)
        cosine: cython.double = 0 if yaw == NONE else cos(yaw)
        side: cython.int
        for side in range(1, -2, -2):
            if self.least <= self.enough:
                break
            self.side, self.goal_yaw = side, side * yaw
            if yaw == NONE:
                self._ending_anyhow(x, side * y - 1)
            else:
                self._ending_left(x - side * sine, side * y + cosine - 1)
                self._ending_right(x + side * sine, side * y - cosine - 1)
        return self.least

    def take(self) -> cython.int:
        """The cheapest curve that has not been taken, or -1. `least` is then its price."""
        best: cython.int = -1
        curve: cython.int
        self.least = NONE
        for curve in range(self.count):
            if self.prices[curve] < self.least - NOISE:
                best, self.least = curve, self.prices[curve]
        if best >= 0:
            self.prices[best] = NONE
        return best

    def _ending_left(self, x: cython.double, y: cython.double) -> cython.void:
        """(x, y) leads from the first circle's centre to the last one's."""
        gap: cython.double = sqrt(x * x + y * y)
        self.direction = atan2(y, x) if gap > NOISE else 0
        tangent: cython.double = sqrt(max(gap * gap - 4, 0))
        sign: cython.int
        for sign in range(1, -2, -2):
            self._offer(sign, 0, 0, sign * gap, 0, 1)
            if gap <= 4:
                turn: cython.double = sign * acos(1 - gap * gap / 8)
                self._offer(-sin(turn), cos(turn) - 1, turn, 0, 0, 1)
            if self.reverses and tangent >= 2:
                self._offer(-2 * sign, -tangent, sign * TAU / 4, sign * (2 - tangent), 0, 1)
                self._offer(-sign * tangent, -2, 0, sign * (2 - tangent), sign * TAU / 4, 1)

    def _ending_right(self, x: cython.double, y: cython.double) -> cython.void:
        gap: cython.double = sqrt(x * x + y * y)
        self.direction = atan2(y, x) if gap > NOISE else 0
        tangent: cython.double = sqrt(gap * gap - 4) if gap > 2 + 1e-13 else 0
        turn: cython.double
        sign: cython.int
        for sign in range(1, -2, -2):
            if gap >= 2 - NOISE:
                self._offer(sign * tangent, -2, 0, sign * tangent, 0, -1)
            if not self.reverses:
                break
            if gap <= 2:
                turn = sign * acos((2 + gap) / 4)
                self._offer(sin(turn), -cos(turn), turn, 0, turn, -1)
            if 2 <= gap <= 6:
                turn = sign * acos((20 - gap * gap) / 16)
                self._offer(-sin(turn), cos(turn) - 2, turn, 0, -turn, -1)
            if gap >= 2:
                self._offer(0, -1, sign * TAU / 4, sign * (2 - gap), 0, -1)
                self._offer(sign, 0, 0, sign * (gap - 2), sign * TAU / 4, -1)
            if tangent >= 4:
                turn = sign * TAU / 4
                self._offer(-2 * sign, -tangent, turn, sign * (4 - tangent), -turn, -1)

    def _ending_anyhow(self, x: cython.double, y: cython.double) -> cython.void:
        """An arc, and then a line to the place (x, y) from the first circle's centre."""
        squared: cython.double = x * x + y * y - 1
        if squared > -NOISE:
            self.direction = atan2(y, x)
            tangent: cython.double = sqrt(squared) if squared > 1e-13 else 0
            self._offer(tangent, -1, 0, tangent, 0, 0)
            self._offer(-tangent, -1, 0, -tangent, 0, 0)

    def _with_spins(self, x: cython.double, y: cython.double, yaw: cython.double) -> cython.void:
        """Turn in place, drive straight, and turn in place again."""
        gap: cython.double = sqrt(x * x + y * y)
        gear: cython.int
        for gear in range(1, -2 if self.reverses else 0, -2):
            heading: cython.double = atan2(gear * y, gear * x) if gap > NOISE else 0
            self._segment(0, 0, heading)
            self._segment(1, gear * gap, 0)
            self._segment(2, 0, 0 if yaw == NONE else _wrapped(yaw - heading))
            self._segment(3, 0, 0)
            self._segment(4, 0, 0)
            self._keep()

    def _with_slide(self, x: cython.double, y: cython.double, yaw: cython.double) -> cython.void:
        """Turn in place to the goal's heading, and go straight there without turning."""
        turn: cython.double = 0 if yaw == NONE else _wrapped(yaw)
        ahead: cython.double = x * cos(turn) + y * sin(turn)
        index: cython.int
        if (self.spins or abs(turn) < NOISE) and (self.reverses or ahead > -1e3 * NOISE):
            for index in range(layout.CURVE_SEGMENTS):
                self._segment(index, 0, 0 if index else turn)
            self._segment(1, ahead if self.reverses else max(ahead, 0), 0)
            row: cython.int = self.count * layout.CURVE_SEGMENTS + 1
            self.segments[row, layout.LEFT] = y * cos(turn) - x * sin(turn)
            self._keep()

    def _offer(
        self,
        a: cython.double,
        b: cython.double,
        before: cython.double,
        line: cython.double,
        after: cython.double,
        last: cython.int,
    ) -> cython.void:
        """The middle part turns by `before` and `after` round its line. `last` steers the end."""
        middle: cython.double = self.turn_penalty * (abs(before) + abs(after)) + abs(line)
        middle *= self.radius * (self.reverse_penalty if line < 0 else 1)
        if (line < 0 and not self.reverses) or self.least <= self.enough:
            return
        if self.only_cheapest and middle >= self.least:
            return
        first: cython.double = self.direction - atan2(b, a)
        final: cython.double = self.goal_yaw - first - before - after if last else 0
        is_dubins: cython.bint = after == 0 and line >= 0 and (before == 0 or line == 0)
        forwards: cython.int
        for forwards in range(0 if self.reverses else 1, 2 if is_dubins else 1):
            self._arc(0, first, 1, forwards)
            self._arc(1, before, -1, forwards)
            self._segment(2, line * self.radius, 0)
            self._arc(3, after, -last, forwards)
            self._arc(4, final, last, forwards)
            self._keep()
            if not self.has_reversed:
                break

    def _arc(
        self, index: cython.int, turn: cython.double, steer: cython.int, forwards: cython.bint
    ) -> cython.void:
        """It takes the shorter way round its circle, unless it must go `forwards`."""
        length: cython.double = _wrapped(steer * turn)
        if abs(length) < NOISE:
            length = 0
        elif forwards and length < 0:
            length += TAU
        self._segment(index, length * self.radius, self.side * steer * length)

    def _segment(self, index: cython.int, ahead: cython.double, turn: cython.double) -> cython.void:
        row: cython.int = self.count * layout.CURVE_SEGMENTS + index
        self.segments[row, layout.AHEAD] = ahead if turn != 0 or abs(ahead) > NOISE else 0
        self.segments[row, layout.LEFT] = 0
        self.segments[row, layout.TURN] = turn if abs(turn) >= NOISE else 0

    def _keep(self) -> cython.void:
        price: cython.double = 0
        length: cython.double = 0
        gear: cython.int = self.gear
        self.has_reversed = False
        row: cython.int
        for row in range(
            self.count * layout.CURVE_SEGMENTS, (self.count + 1) * layout.CURVE_SEGMENTS
        ):
            ahead: cython.double = self.segments[row, layout.AHEAD]
            left: cython.double = self.segments[row, layout.LEFT]
            price += self.price(ahead, left, self.segments[row, layout.TURN], gear)
            length += abs(ahead) if left == 0 else sqrt(ahead * ahead + left * left)
            self.has_reversed |= ahead < 0
            if ahead != 0:
                gear = 1 if ahead > 0 else -1
        self.prices[self.count], self.lengths[self.count] = price, length
        self.count += 1
        self.least = min(self.least, price)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _wrapped(angle: cython.double) -> cython.double:
    return angle - TAU * floor(angle / TAU + 0.5)
