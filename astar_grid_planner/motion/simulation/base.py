"""A simulated differential-drive base, which may have the faults of a real one."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from ...geometry.footprint import Footprint
from ...geometry.polyline import wrap_angle
from ..diff_drive import ORIGIN, STOP, BasePose, Command, Limits, pose_after, towards
from ..sensing.scan import Scan
from .lasers import EXACT_LASER, Laser
from .world import World

STEP_S = 0.05
"""Two chords a tick follow an arc to well under a millimetre."""
SLIP_LASTS_S = 2.0
POSE_ERROR_LASTS_S = 5.0
WIDEST_GAP_M = 5.0


@dataclass(frozen=True)
class Faults:
    """The sizes of the random ones are standard deviations."""

    delay_s: float = 0.0
    dead_band: Command = STOP
    """The motors ignore a smaller speed or turn rate."""
    accelerations: Limits | None = None
    """What the motors can do. With None, they follow each command at once."""
    slip: float = 0.0
    """As a share of the speed and of the turn rate. Odometry does not notice it."""
    pose_error_m: float = 0.0
    pose_error_rad: float = 0.0
    """These wander slowly. A quarter as much again differs at each reading."""
    jump_m: float = 0.0
    jump_every_s: float = math.inf
    """The believed pose jumps by exactly `jump_m`, and by as many radians, at random times."""
    laser_noise_m: float = 0.0


NO_FAULTS = Faults()
USUAL_FAULTS = Faults(
    delay_s=0.2,
    dead_band=Command(0.02, 0.1),
    accelerations=Limits(),
    slip=0.05,
    pose_error_m=0.02,
    pose_error_rad=math.radians(2),
    jump_m=0.08,
    jump_every_s=20.0,
    laser_noise_m=0.02,
)


class SimulatedBase:
    """It keeps to its last command until its body, a polygon or a disc, meets something."""

    def __init__(
        self,
        pose: BasePose,
        body: float | Footprint,
        world: World | None,
        faults: Faults = NO_FAULTS,
        laser: Laser = EXACT_LASER,
        seed: int = 0,
    ) -> None:
        self.pose, self.body, self.world = pose, body, world
        self.faults, self.laser, self._random = faults, laser, np.random.default_rng(seed)
        self.odometry = ORIGIN
        """By the wheels alone."""
        self.wheels = STOP
        self.in_contact = False
        self.least_gap_m = WIDEST_GAP_M
        """Between the body and anything else, so far."""
        self._time_s, self._heard = 0.0, STOP
        self._on_the_way: deque[tuple[float, Command]] = deque()
        error_m, error_rad = faults.pose_error_m, faults.pose_error_rad
        self._sds = np.array((error_m, error_m, error_rad, faults.slip, faults.slip))
        self._errors = self._random.normal(0, self._sds)
        """Of the believed x, y and yaw, and then of the speed and the turn rate."""

    def believed_pose(self) -> BasePose:
        """What a localiser would report."""
        jitter = self._random.standard_normal(3) * self._sds[:3] / 4
        x, y, yaw = (self.pose + self._errors[:3] + jitter).tolist()
        return x, y, wrap_angle(yaw)

    def scan(self) -> Scan:
        assert self.world is not None
        return self.laser.scan(self.world, self.pose, self.faults.laser_noise_m, self._random)

    def move(self, command: Command, duration_s: float) -> None:
        self._on_the_way.append((self._time_s + self.faults.delay_s, command))
        steps = max(math.ceil(duration_s / STEP_S - 1e-9), 1)
        for _ in range(steps):
            while self._on_the_way and self._on_the_way[0][0] <= self._time_s + 1e-9:
                self._heard = self._on_the_way.popleft()[1]
            self._roll(duration_s / steps)
            self._time_s += duration_s / steps
        self._wander(duration_s)

    def _roll(self, duration_s: float) -> None:
        faults = self.faults
        bands = zip(self._heard, faults.dead_band, strict=True)
        wanted = Command(*(each * (abs(each) >= least) for each, least in bands))
        limits = faults.accelerations
        self.wheels = towards(self.wheels, wanted, limits, duration_s) if limits else wanted
        speed, turn = self.wheels
        speed_slip, turn_slip = self._errors[3:].tolist()
        slipped = Command(speed * (1 + speed_slip), turn * (1 + turn_slip))
        moved = pose_after(self.pose, slipped, duration_s)
        body, reach_m = self.body, max(self.least_gap_m, 0.01)
        if self.world is not None and isinstance(body, Footprint):
            gap_m = self.world.body_gap_m(body, moved, min(reach_m, body.reach_m))
            self.least_gap_m, self.in_contact = min(self.least_gap_m, gap_m), gap_m <= 0
        elif self.world is not None and not isinstance(body, Footprint):
            heading_rad = math.atan2(moved[1] - self.pose[1], moved[0] - self.pose[0])
            nearest_m, ahead_m = self.world.gaps_m(moved, heading_rad, body + reach_m)
            self.least_gap_m = min(self.least_gap_m, nearest_m - body)
            self.in_contact = speed != 0 and ahead_m <= body
        if not self.in_contact:
            self.pose, self.odometry = moved, pose_after(self.odometry, self.wheels, duration_s)

    def _wander(self, duration_s: float) -> None:
        kept = np.exp(-duration_s / np.array([POSE_ERROR_LASTS_S] * 3 + [SLIP_LASTS_S] * 2))
        fresh = self._random.standard_normal(5) * self._sds * np.sqrt(1 - kept**2)
        self._errors = kept * self._errors + fresh
        if self._random.random() < duration_s / self.faults.jump_every_s:
            way_rad = self._random.uniform(0, math.tau)
            jump = math.cos(way_rad), math.sin(way_rad), self._random.choice((-1, 1))
            self._errors[:3] += self.faults.jump_m * np.array(jump)
