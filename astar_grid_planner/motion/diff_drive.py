"""A differential-drive base: its limits, and how a command moves it."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..geometry.polyline import wrap_angle
from ..geometry.poses import Floats
from ..options import setting

BasePose = tuple[float, float, float]
ORIGIN: BasePose = (0.0, 0.0, 0.0)
LOG_S = 5.0
PERIOD_S = 0.1
"""The driver gives a command this often, unless it is called less often."""


@dataclass(frozen=True)
class Limits:
    """The defaults suit a TurtleBot3 Burger, the slowest of the family."""

    max_speed_m_s: float = setting(0.22, "Top speed", limits=(0.02, 2))
    max_turn_rad_s: float = setting(1.0, "Top turn rate", limits=(0.05, 4))
    max_accel_m_s2: float = setting(0.5, "Acceleration and braking", limits=(0.05, 5))
    max_turn_accel_rad_s2: float = setting(2.0, "Turning acceleration", limits=(0.1, 20))
    min_speed_m_s: float = setting(0.03, "The lowest speed at which it moves", limits=(0, 0.2))
    min_turn_rad_s: float = setting(0.15, "The lowest rate of a turn in place", limits=(0, 1))
    max_delay_s: float = setting(0.3, "The longest delay from sensor to wheels", limits=(0, 1))
    period_s: float = PERIOD_S
    """How long one command lasts. It is no setting: the driver measures it."""

    @property
    def reaction_s(self) -> float:
        """How long a base may go on at its speed before a stop takes hold."""
        return self.max_delay_s + self.period_s

    def stopping_m(self, speed_m_s: float) -> float:
        return speed_m_s * (self.reaction_s + speed_m_s / self.max_accel_m_s2 / 2)

    def speed_to_stop_in(self, distance_m: float, oncoming_m_s: float = 0.0) -> float:
        """Before it meets something that is this far off, and may be coming towards it."""
        distance_m = max(distance_m - oncoming_m_s * self.reaction_s, 0)
        lead_m_s = self.max_accel_m_s2 * self.reaction_s + oncoming_m_s
        return math.sqrt(lead_m_s**2 + 2 * self.max_accel_m_s2 * distance_m) - lead_m_s


class Command(NamedTuple):
    speed_m_s: float
    turn_rad_s: float


STOP = Command(0.0, 0.0)


def pose_after(pose: BasePose, command: Command, duration_s: float) -> BasePose:
    """The end of the exact arc that a steady command draws."""
    x, y, yaw = pose
    half_turn = command.turn_rad_s * duration_s / 2
    chord_m = command.speed_m_s * duration_s * (math.sin(half_turn) / half_turn if half_turn else 1)
    return (
        x + chord_m * math.cos(yaw + half_turn),
        y + chord_m * math.sin(yaw + half_turn),
        wrap_angle(yaw + 2 * half_turn),
    )


def moved_by(pose: BasePose, step: BasePose) -> BasePose:
    """The pose after a step of (ahead, left, turn) in its own frame."""
    (x, y, yaw), (ahead_m, left_m, turn_rad) = pose, step
    cos, sin = math.cos(yaw), math.sin(yaw)
    return (
        x + cos * ahead_m - sin * left_m,
        y + sin * ahead_m + cos * left_m,
        wrap_angle(yaw + turn_rad),
    )


def step_between(pose: BasePose, other: BasePose) -> BasePose:
    """The step for `moved_by` that leads from one pose to the other."""
    east, north, cos, sin = (
        other[0] - pose[0],
        other[1] - pose[1],
        math.cos(pose[2]),
        math.sin(pose[2]),
    )
    return cos * east + sin * north, cos * north - sin * east, wrap_angle(other[2] - pose[2])


def axes_of(pose: Sequence[float]) -> Floats:
    """Rows for ahead and left."""
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    return np.array(((cos, sin), (-sin, cos)))


def out_of_frame(points: Floats, pose: BasePose) -> Floats:
    """Points of the pose's own frame, in the frame that the pose is given in."""
    placed: Floats = points @ axes_of(pose) + pose[:2]
    return placed


def into_frame(points: Floats, pose: BasePose) -> Floats:
    """The reverse of `out_of_frame`."""
    placed: Floats = (points - pose[:2]) @ axes_of(pose).T
    return placed


def nearest_m(points: Floats, pose: BasePose) -> float:
    return float(np.hypot(*(points - pose[:2]).T).min(initial=math.inf))


def towards(command: Command, wanted: Command, limits: Limits, duration_s: float) -> Command:
    """As near to `wanted` as the accelerations allow in this time."""
    (speed, turn), speed_step = command, limits.max_accel_m_s2 * duration_s
    turn_step = limits.max_turn_accel_rad_s2 * duration_s
    return Command(
        clamp(wanted.speed_m_s, speed - speed_step, speed + speed_step),
        clamp(wanted.turn_rad_s, turn - turn_step, turn + turn_step),
    )


def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


class CommandLog:
    """The latest commands. They tell where a base goes before any sensor can."""

    def __init__(self) -> None:
        self._sent: deque[tuple[float, Command]] = deque(maxlen=round(LOG_S / PERIOD_S))

    def add(self, time_s: float, command: Command) -> None:
        self._sent.append((time_s, command))

    def pose_after(self, pose: BasePose, from_s: float, to_s: float) -> BasePose:
        """Carry out what was sent between two times."""
        if to_s < from_s:
            return moved_by(pose, step_between(self.pose_after(ORIGIN, to_s, from_s), ORIGIN))
        pieces = []
        for sent_s, command in reversed(self._sent):
            if sent_s < to_s:
                pieces.append((command, to_s - max(sent_s, from_s)))
                if (to_s := sent_s) <= from_s:
                    break
        for command, duration_s in reversed(pieces):
            pose = pose_after(pose, command, duration_s)
        return pose
