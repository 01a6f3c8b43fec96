"""Choose what a base does when it cannot follow its path: look, or move to where there is room."""

from ...geometry.poses import Floats
from ..diff_drive import BasePose, are_apart
from .collision_monitor import CollisionMonitor
from .escape import Escape
from .look import Look

ESCAPE_AFTER_S = 2.5
"""Before that, a person may leave, or the planner may find another way."""
MOST_ESCAPES = 8
SAME_PLACE_M, SAME_HEADING_RAD = 0.1, 0.5


class Recovery:
    """The recoveries for one goal. While there is a `behaviour`, it drives the base."""

    def __init__(self) -> None:
        self.behaviour: Look | Escape | None = None
        self._blocked_s: float | None = None
        self._looked_at: BasePose | None = None
        self._escapes = 0

    @property
    def is_stuck(self) -> bool:
        return self._blocked_s is not None

    def may_look(self, pose: BasePose) -> bool:
        """False if it has looked from here in vain."""
        last = self._looked_at
        return last is None or are_apart(last, pose, SAME_PLACE_M, SAME_HEADING_RAD)

    def begin_look(self, unseen: Floats, monitor: CollisionMonitor) -> None:
        assert monitor.sight is not None
        self.behaviour = Look(unseen, monitor.pose, monitor.sight)
        self._looked_at = monitor.pose

    def end_behaviour(self) -> None:
        if isinstance(self.behaviour, Look) and self.behaviour.has_seen:
            self._looked_at = None
        self.behaviour = None

    def on_free_run(self) -> None:
        self._blocked_s = None

    def on_blocked(self, monitor: CollisionMonitor, now_s: float) -> None:
        if self._blocked_s is None:
            self._blocked_s = now_s
        # A disc can turn wherever it stands, and without a laser nothing shows where room is.
        may_escape = monitor.body.swings and monitor.sight and self._escapes < MOST_ESCAPES
        if may_escape and now_s - self._blocked_s > ESCAPE_AFTER_S:
            self.behaviour, self._blocked_s = Escape.best(monitor), now_s
            self._escapes += self.behaviour is not None
