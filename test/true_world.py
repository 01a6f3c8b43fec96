"""A simulator that shares no code with the driver. It knows only Navigator, Scan and GridMap."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from astar_grid_planner import GridMap, Scan

CELL_M = 0.05
STEP_S = 0.025


def map_of(solids, size_m):
    """Each cell that a solid reaches into is a wall."""
    x, y = np.meshgrid(*(np.arange(CELL_M / 2, side_m, CELL_M) for side_m in size_m))
    grown = shapely.union_all(solids).buffer(0.45 * CELL_M, join_style="mitre")
    return GridMap(100 * shapely.contains_xy(grown, x, y), CELL_M)


def outer_walls(width_m, height_m, thick_m=0.1):
    return [
        shapely.box(0, 0, width_m, thick_m),
        shapely.box(0, height_m - thick_m, width_m, height_m),
        shapely.box(0, 0, thick_m, height_m),
        shapely.box(width_m - thick_m, 0, width_m, height_m),
    ]


def post(x, y, radius_m):
    return shapely.Point(x, y).buffer(radius_m, quad_segs=3)


@dataclass
class Lidar:
    view_deg: float = 360
    ahead_m: float = 0.0
    range_m: float = 3.5
    no_return: float = math.inf
    beams_per_deg: float = 1.0
    range_min_m: float = 0.12
    noise_m: float = 0.0
    failing_share: float = 0.0
    blind_deg: tuple = (0.0, 0.0)
    """From and to, leftwards from straight ahead. These beams read `blind_value`."""
    blind_value: float = math.nan

    def scan(self, edges, pose, random):
        step_deg = 1 / self.beams_per_deg
        count = round(self.view_deg / step_deg) + (self.view_deg < 360)
        degrees = step_deg * np.arange(count) - self.view_deg / 2
        angles = np.radians(degrees) + pose[2]
        place = pose[:2] + self.ahead_m * np.array((math.cos(pose[2]), math.sin(pose[2])))
        starts, sides = edges[:, 0] - place, edges[:, 1] - edges[:, 0]
        across = starts[:, 0] * sides[:, 1] - starts[:, 1] * sides[:, 0]
        starts, sides, across = (each[across < 0] for each in (starts, sides, across))  # fronts
        cos, sin = np.cos(angles)[:, None], np.sin(angles)[:, None]
        with np.errstate(all="ignore"):
            slant = cos * sides[:, 1] - sin * sides[:, 0]
            lengths, shares = across / slant, (starts[:, 0] * sin - starts[:, 1] * cos) / slant
        meets = (lengths > 0) & (shares >= 0) & (shares <= 1)
        ranges = np.where(meets, lengths, math.inf).min(axis=1, initial=math.inf)
        ranges += random.normal(0, self.noise_m, count)
        is_lost = (ranges >= self.range_m) | (ranges < self.range_min_m)
        ranges[is_lost | (random.random(count) < self.failing_share)] = self.no_return
        ranges[(self.blind_deg[0] <= degrees) & (degrees < self.blind_deg[1])] = self.blind_value
        angle_fields = math.radians(degrees[0]), math.radians(step_deg)
        return Scan(ranges, *angle_fields, self.range_min_m, self.range_m, (self.ahead_m, 0, 0))


@dataclass
class Robot:
    """`body` is a radius or a list of corners. With `is_rough`, it has a real base's faults."""

    body: object
    pose: object
    solids: list
    lidar: Lidar | None
    period_s: float = 0.1
    is_rough: bool = False
    seed: int = 0

    def __post_init__(self):
        self.pose, self.odometry = np.array(self.pose, dtype=float), np.zeros(3)
        self.random = np.random.default_rng(self.seed)
        self.time_s, self.least_gap_m, self.states, self.trail = 0.0, math.inf, [], []
        self._scanned_s, self._wheels, self._sent = -1.0, np.zeros(2), [(-1.0, (0, 0))]
        self._sds = self.is_rough * np.array((0.02, 0.02, 0.02, 0.05, 0.05))
        self._errors = self.random.normal(0, self._sds)
        """Of the localiser's x, y and yaw, and the slip of the speed and the turn rate."""
        self.build(self.solids)

    def build(self, solids):
        self._shape = shapely.union_all(solids)
        rings = [shapely.geometry.polygon.orient(each).exterior.coords for each in solids]
        edges = [np.stack((ring[:-1], ring[1:]), axis=1) for ring in map(np.array, rings)]
        self._edges = np.concatenate([np.empty((0, 2, 2)), *edges])

    def gaps_m(self, poses):
        x, y, yaw = np.reshape(poses, (-1, 3)).T[..., None]
        if np.isscalar(self.body):
            return shapely.distance(shapely.points(x[:, 0], y[:, 0]), self._shape) - self.body
        ahead, left = np.transpose(self.body)
        cos, sin = np.cos(yaw), np.sin(yaw)
        corners = np.dstack((x + cos * ahead - sin * left, y + sin * ahead + cos * left))
        return shapely.distance(shapely.polygons(corners), self._shape)

    def drive(self, navigator, goal, seconds=300, each_step=None):
        """Gives the last state, or "contact", or "timeout"."""
        navigator.set_goal(goal)
        for _ in range(round(seconds / self.period_s)):
            scan = None
            if self.lidar and self.time_s - self._scanned_s > 0.19:
                scan, self._scanned_s = (
                    self.lidar.scan(self._edges, self.pose, self.random),
                    self.time_s,
                )
            command = navigator.step(self.time_s, self.pose + self._errors[:3], scan, self.odometry)
            self.states.append(str(navigator.state))
            self._move(command, self.period_s + (not navigator.has_goal))
            if self.least_gap_m <= 0:
                return "contact"
            if not navigator.has_goal:
                return self.states[-1]
            if each_step:
                each_step()
        return "timeout"

    def _move(self, command, duration_s):
        self._sent.append((self.time_s + 0.2 * self.is_rough, command))
        poses = []
        for _ in range(steps := round(duration_s / STEP_S)):
            while self._sent[1:] and self._sent[1][0] <= self.time_s + 1e-9:
                del self._sent[0]
            wanted, step_s = np.array(self._sent[0][1]), duration_s / steps
            if self.is_rough:
                wanted = wanted * (np.abs(wanted) >= (0.02, 0.1))
                most = np.array((0.5, 2.0)) * step_s
                wanted = self._wheels + (wanted - self._wheels).clip(-most, most)
            self._wheels, self.time_s = wanted, self.time_s + step_s
            self.pose = _rolled(self.pose, *(wanted * (1 + self._errors[3:]) * step_s))
            self.odometry = _rolled(self.odometry, *(wanted * step_s))
            poses.append(self.pose)
        self.trail.append(self.pose)
        self.least_gap_m = min(self.least_gap_m, self.gaps_m(poses).min())
        kept = math.exp(-duration_s / 4)
        self._errors = kept * self._errors + self.random.normal(0, self._sds) * (1 - kept**2) ** 0.5


def _rolled(pose, ahead_m, turn_rad):
    yaw = pose[2] + turn_rad / 2
    return np.add(pose, (ahead_m * math.cos(yaw), ahead_m * math.sin(yaw), turn_rad))
