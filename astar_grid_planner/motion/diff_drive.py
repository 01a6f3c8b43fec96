"""A differential-drive base: its limits, and how a command moves it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from ..grid.polyline import wrap_angle
from ..grid.walls import Walls

BasePose = tuple[float, float, float]


@dataclass(frozen=True)
class Limits:
    """The defaults suit a TurtleBot3 Burger, the slowest of the family."""

    max_speed_m_s: float = 0.22
    max_turn_rad_s: float = 1.0
    max_accel_m_s2: float = 0.5
    max_turn_accel_rad_s2: float = 2.0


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


class SimulatedBase:
    """Does exactly as it is told, with no slip and no delay, until its disc meets a wall."""

    def __init__(self, pose: BasePose, radius_m: float, walls: Walls | None) -> None:
        self.pose, self.radius_m, self.walls = pose, radius_m, walls
        self.in_contact = False

    def move(self, command: Command, duration_s: float) -> None:
        for _ in range(2):  # two chords follow the arc to well under a millimetre
            moved = pose_after(self.pose, command, duration_s / 2)
            self.in_contact = self.walls is not None and self.walls.block(
                (self.pose, moved), self.radius_m
            )
            if self.in_contact:
                return
            self.pose = moved
