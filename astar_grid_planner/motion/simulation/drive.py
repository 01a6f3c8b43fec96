"""Let a Navigator drive a simulated base."""

from collections.abc import Iterator
from itertools import count

from ..diff_drive import PERIOD_S, BasePose, Command
from ..navigator import Navigator
from .base import SimulatedBase


def ticks_of(navigator: Navigator, base: SimulatedBase) -> Iterator[tuple[BasePose, Command]]:
    """Each tick's believed pose and command, until the goal has ended or the base has hit."""
    scan_ticks = round(base.laser.period_s / PERIOD_S)
    for tick in count():
        believed, scan = base.believed_pose(), base.scan() if tick % scan_ticks == 0 else None
        command = navigator.step(tick * PERIOD_S, believed, scan, base.odometry)
        base.move(command, PERIOD_S)
        yield believed, command
        if base.in_contact or not navigator.has_goal:
            return
