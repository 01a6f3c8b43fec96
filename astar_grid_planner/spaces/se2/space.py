"""What the spaces of a car and of a lattice share. Each is made for one start and one goal."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from ...geometry.poses import Floats, Pose
from ...geometry.segments import Segment, poses_along, split
from ...search.space import Numbering, Space
from ..kernels.layout import AT_GOAL, COST_UNITS, LEVELS
from .clearance_map import ClearanceMap
from .kernels.curve_kernel import Curves
from .kernels.vehicle_kernel import Vehicle
from .primitives.primitive_set import Primitive, PrimitiveSet

NEAR_RADII = 4
NEAR_BODIES = 3
"""An analytic expansion is tried within this many turning radii, or radii of the body."""


class VehicleState(NamedTuple):
    """x and y are in cells, and need not be whole. `space.pose` gives metres and radians."""

    x: float
    y: float
    heading: int
    """An index into the space's `yaws`."""
    gear: int
    """1 if it came forwards, -1 if backwards, and 0 at the start and the goal."""


class FreshIds(Numbering[VehicleState]):
    """A state gets a new id with each better path, so that a trace keeps every arc."""

    def add(self, state: VehicleState) -> int:
        self._ids.pop(state, None)
        return super().add(state)


class VehicleSpace(Space[VehicleState]):
    """The ends are poses in metres, at which the body fits. The goal may have no yaw.

    `start_gap_m` is the clearance round the body at the start, if that is less than its padding.
    """

    reopens = False

    def __init__(
        self, clearance: ClearanceMap, start: Pose, goal: Pose, start_gap_m: float = math.inf
    ) -> None:
        self.clearance, self.rule, self.costmap = clearance, clearance.rule, clearance.costmap
        self.grid, self.ends = clearance.grid, (start, goal)
        self.radius = self.rule.turning_radius_m / self.grid.resolution
        self.primitive_set = self.make_primitive_set()
        first, self._target = clearance.in_cells(start), clearance.in_cells(goal)
        self.yaws = (*self.primitive_set.yaws, first[2])
        """The start's own heading comes last."""
        self.start = VehicleState(first[0], first[1], len(self.yaws) - 1, 0)
        self.goal = VehicleState(self._target[0], self._target[1], AT_GOAL, 0)
        self.vehicle = self._new_vehicle(first, start_gap_m)
        self.first_moves = self.make_first_moves()

    @abstractmethod
    def make_primitive_set(self) -> PrimitiveSet: ...

    @abstractmethod
    def make_first_moves(self) -> Sequence[Sequence[Primitive]]:
        """For each level, the moves from the start's own heading."""

    @abstractmethod
    def turned_round(self, start: Pose, goal: Pose) -> VehicleSpace:
        """The space between these ends for the same vehicle with its back to the front."""

    def with_region(self, centre: Pose, radius_m: float) -> VehicleSpace:
        """Let a path also end anywhere in this disc, with the goal's heading."""
        radius = radius_m / self.grid.resolution * (1 - 1e-9)  # rounding must not leave the disc
        self.vehicle.allow_region(*self.clearance.in_cells(centre)[:2], radius)
        return self

    def end_of(self, segments: Floats) -> Pose:
        """Where these segments lead from the start, in metres, with the goal's yaw if any."""
        place = poses_along(self.in_cells(self.start), segments)[-1, :2]
        return *self.grid.to_metres(place).tolist(), *self.ends[1][2:]

    def moves(self, state: VehicleState) -> Sequence[Primitive]:
        level = self.vehicle.level(*self.in_cells(state))
        if state.heading == self.start.heading:
            return self.first_moves[level]
        return self.primitive_set.choices[state.heading * LEVELS + level]

    def neighbours(self, state: VehicleState) -> Iterator[tuple[VehicleState, float]]:
        for neighbour, cost_m, _ in self.steps(state):
            yield neighbour, cost_m

    def steps(self, state: VehicleState) -> Iterator[tuple[VehicleState, float, Sequence[Segment]]]:
        """Each move that keeps the body clear. The analytic expansion is one more."""
        pose = self.in_cells(state)
        for move in self.moves(state):
            if self.vehicle.body.can_follow(pose, list(move.segments)):
                cost_m = self.to_metres(self.vehicle.cost_of(pose, move.segments, state.gear))
                x, y = state.x + move.dx, state.y + move.dy
                yield VehicleState(x, y, move.heading, self.vehicle.gear), cost_m, move.segments
        cost, segments = self.vehicle.analytic_expansion(pose, state.gear)
        if cost is not None:
            yield self.goal, self.to_metres(cost), segments

    def bin_of(self, state: VehicleState) -> tuple[int, ...]:
        """The state's bin. States in one are so alike that a search keeps only the cheapest."""
        if state == self.goal:
            return ()
        level = self.vehicle.level(*self.in_cells(state))
        side, sector = (
            self.primitive_set.bin_sides[level],
            self.primitive_set.sectors[level, state.heading],
        )
        return level, math.floor(state.x / side), math.floor(state.y / side), sector, state.gear < 0

    def heuristic(self, state: VehicleState, goal: VehicleState) -> float:
        """The larger of the two heuristics below, times the weight."""
        if state == goal:
            return 0.0
        return self.to_metres(self.vehicle.estimate(*self.in_cells(state), state.gear))

    def obstacle_heuristic(self, state: VehicleState) -> tuple[float, Floats]:
        """The cost round the walls for a disc that needs no steering, and its points."""
        first, last = map(self.clearance.middle, (self.in_cells(state), self._target))
        cost, centres = self.vehicle.distances.way(*first)
        points = [first, *centres[1:-1], last] if centres else [first]
        return cost * self.grid.resolution, self.grid.to_metres(points)

    def nonholonomic_heuristic(self, state: VehicleState) -> tuple[float, Floats]:
        """The cost of the cheapest curve if there were no walls, and its points."""
        pose = self.in_cells(state)
        price, segments = self.vehicle.nonholonomic_heuristic(pose, state.gear, self._target)
        return price * self.grid.resolution, self.points_of(state, segments)

    def points_of(self, state: VehicleState, segments: ArrayLike) -> Floats:
        """Enough points, in metres, to draw these segments."""
        poses = poses_along(self.in_cells(state), split(segments, math.inf, 0.1))
        return self.grid.to_metres(poses[:, :2])

    def in_cells(self, state: VehicleState) -> tuple[float, float, float]:
        if state.heading == AT_GOAL:
            return *self._target[:2], 0.0 if self._target[2] == math.inf else self._target[2]
        return state.x, state.y, self.yaws[state.heading]

    def pose(self, state: VehicleState) -> Pose:
        x, y, yaw = self.in_cells(state)
        x_m, y_m = self.grid.to_metres((x, y)).tolist()
        return x_m, y_m, math.remainder(yaw + self.grid.origin[2], math.tau)

    def to_metres(self, units: Any) -> Any:
        """Convert a cost, or an array of costs, from the kernels' whole numbers."""
        return units / COST_UNITS * self.grid.resolution

    def rounded(self, cost_m: float) -> float:
        return self.to_metres(round(cost_m / self.grid.resolution * COST_UNITS))

    def numbering(self) -> FreshIds:
        return FreshIds()

    def shortest_curve(self) -> tuple[float, list[Segment]]:
        """The Dubins or Reeds-Shepp curve between the ends, with its length in cells."""
        curves = Curves(self.radius, self.rule.reverse)
        return curves.between(self.in_cells(self.start), self._target)

    def _new_vehicle(self, start: Pose, start_gap_m: float) -> Vehicle:
        clearance, rule, cell_m = self.clearance, self.rule, self.grid.resolution
        vehicle = Vehicle(
            clearance.new_body(start, start_gap_m),
            clearance.new_curves(),
            clearance.new_distances(start, self._target),
            self.costmap.buffers[0],
            clearance.weights,
        )
        near = max(
            NEAR_RADII * self.radius, NEAR_BODIES * clearance.body.outer_radius_m / cell_m, 3
        )
        vehicle.aim(self._target, rule.weight, clearance.bin_side, near)
        vehicle.curves.slides = self.primitive_set.slides
        return vehicle
