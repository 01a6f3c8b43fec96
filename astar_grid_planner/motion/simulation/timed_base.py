"""The simulated base on a clock, and the first goal that it asks for."""

from ...geometry.poses import Pose
from ..diff_drive import STOP, Command
from .base import SimulatedBase

COMMAND_TIMEOUT_NS = 500_000_000
FIRST_GOAL_DELAY_NS = 1_000_000_000
"""Time for the planner and the driver to find each other."""


class TimedBase:
    """Like a real base, it keeps to its last command, and stops when no more come."""

    def __init__(self, base: SimulatedBase, now_ns: int) -> None:
        self.base = base
        self.command = STOP
        self.now_ns = self._commanded_ns = now_ns

    def on_command(self, command: Command, now_ns: int) -> None:
        self.advance(now_ns)
        self.command, self._commanded_ns = command, now_ns

    def advance(self, now_ns: int) -> None:
        if now_ns - self._commanded_ns > COMMAND_TIMEOUT_NS:
            self.command = STOP
        self.base.move(self.command, min(max(now_ns - self.now_ns, 0), COMMAND_TIMEOUT_NS) / 1e9)
        self.now_ns = now_ns


class FirstGoal:
    def __init__(self, goal: Pose | None) -> None:
        self._goal = goal
        self._ready_since_ns: int | None = None

    def due(self, others_are_ready: bool, now_ns: int) -> Pose | None:
        """Gives the goal once, when the planner and the driver have been ready for a while."""
        if self._ready_since_ns is None or not others_are_ready:
            self._ready_since_ns = now_ns if others_are_ready else None
            return None
        if abs(now_ns - self._ready_since_ns) < FIRST_GOAL_DELAY_NS:
            return None
        goal, self._goal = self._goal, None
        return goal
