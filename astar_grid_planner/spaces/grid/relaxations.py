"""What to loosen when a point or a disc has no path."""

import bisect
import math
from functools import partial

from ...geometry.poses import Pose
from ...grid.collision.walls import Walls
from ...grid.costs import passing_radius_m
from ..relaxation import Cause, Changes, Plan, Relaxation, another_place
from ..result import PlanResult
from .ends import entrances, join_reach_cells
from .space import GridSpace


def grid_relaxations(space: GridSpace, result: PlanResult) -> list[Relaxation]:
    found: list[Relaxation] = []
    if space.rule.radius_m > 0:
        found.append(SMALLER_DISC)
    if result.failure and result.failure.role == "start":
        # The nearest open cell may lie in a pocket, so the goal's own region is tried too.
        at = space.grid.to_cells(*result.start[:2])
        goals = list(entrances(space, result.goal, "goal"))
        cells = filter(None, (space.regions.nearest(*at, goals), space.regions.nearest(*at)))
        found.append(another_place("start", result.start, map(space.grid.centre, cells)))
    if space.rule.step_cost is not None:
        finding = "Your step_cost forbids each way on, and it gets no further than {place}."
        found.append(
            Relaxation(Cause.STEP_COST, [{"step_cost": None}], lambda _: "no step_cost", finding)
        )
    return found


class SmallerDisc(Relaxation):
    def tightest(self, plan: Plan) -> Changes | None:
        """The largest radius below the robot's own, to the millimetre."""
        fails_mm = math.ceil(1000 * plan({}).settings.radius_m)
        for passes_mm in sorted(self._turning_points_mm(fails_mm, plan), reverse=True):
            if plan({"radius_m": passes_mm / 1000}).found:
                steps = [{"radius_m": mm / 1000} for mm in range(passes_mm, fails_mm)]
                return Relaxation(self.cause, steps, self.phrase).tightest(plan)
            fails_mm = passes_mm
        return None

    def _turning_points_mm(self, own_mm: int, plan: Plan) -> set[int]:
        """The radii from which a robot may pass although a slightly smaller one does not.

        Only a disc may cross a speck of unknown space. And an exact end that a larger robot cannot
        join to its own cell is joined to others, which may be better connected.
        """
        query, points = plan({}).query, {0, 1}
        grid, settings, ends = query.map_record.grid(), query.settings, (query.start, query.goal)
        cells = grid.cell_at(query.start), grid.cell_at(query.goal)
        if not settings.exact_ends or cells[0] is None or cells[1] is None:
            return {mm for mm in points if mm < own_mm}
        walls = Walls.of(grid, settings)

        def leaves_own_cell(end: Pose, centre: Pose, radius_mm: int) -> bool:
            room_m = walls.clearance_m(centre, centre, own_mm / 1000 + grid.resolution)
            is_blocked = passing_radius_m(room_m, grid.resolution, settings) <= radius_mm / 1000
            return bool(is_blocked) or not walls.is_path_valid((end, centre), radius_mm / 1000)

        def reach(radius_mm: int) -> int:
            return join_reach_cells(radius_mm / 1000, grid.resolution)

        for end, cell in zip(ends, (cells[0], cells[1]), strict=True):
            key = partial(leaves_own_cell, end, grid.centre(cell))
            first_mm = bisect.bisect_left(range(own_mm), True, key=key)
            points |= {
                first_mm,
                *(mm for mm in range(first_mm, own_mm) if reach(mm) > reach(mm - 1)),
            }
        return {mm for mm in points if mm < own_mm}


SMALLER_DISC = SmallerDisc(
    Cause.NARROW, [{"radius_m": 0.0}], "a radius of {radius_m:g} m".format_map
)
