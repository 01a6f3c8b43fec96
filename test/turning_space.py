"""The space of docs/architecture.md, as a user keeps it in a file of their own."""

import math

from astar_grid_planner import Space, register_space


class Turning(Space):
    def __init__(self, costmap):
        self.costmap = costmap

    def neighbours(self, state):
        x, y, dx, dy = state
        yield from [((x, y, -dy, dx), 2.0), ((x, y, dy, -dx), 2.0)]
        if self.costmap.is_open(x + dx, y + dy):
            yield (x + dx, y + dy, dx, dy), self.costmap.grid.resolution

    def pose(self, state):
        x, y, dx, dy = state
        return *self.costmap.grid.centre((x, y)), math.atan2(dy, dx)

    def state_at(self, pose):
        quarters = round(pose[2] / (math.pi / 2)) if len(pose) > 2 else 0
        return *self.costmap.grid.cell_at(pose), *[(1, 0), (0, 1), (-1, 0), (0, -1)][quarters % 4]


register_space("turning", Turning)
