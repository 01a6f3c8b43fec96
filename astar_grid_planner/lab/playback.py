"""Play the searches on show step by step, and drive a robot along the first one's path."""

import math
from typing import Any

from ..errors import finite_number
from ..experiments.runs import point_robot_for
from ..motion.teaching.follower import TICK_S
from ..options import Option
from .question import Pane, Question

SPEED = Option("Cells expanded each second while the search runs", limits=(0.1, 1e8))


class Playback:
    """The search and the robot each have their own clock. A subclass gives what they play."""

    question: Question

    def __init__(self) -> None:
        self.panes: list[Pane] = []
        self.step, self._spare_pops, self._spare_s = 0, 0.0, 0.0
        self.search_running = self.motion_running = False

    @property
    def last_step(self) -> int:
        return max(pane.pops for pane in self.panes)

    def shows_route(self, pane: Pane) -> bool:
        """The path is a spoiler until the search has ended or its robot was sent off."""
        return self.step >= pane.pops or (pane is self.panes[0] and self.robot_was_sent)

    def advance(self, elapsed_s: float) -> bool:
        """Let time pass. True if anything moved."""
        before = self.step, self.robot.ticks, self.search_running, self.motion_running
        if self.search_running:
            whole, self._spare_pops = divmod(self._spare_pops + elapsed_s * self.speed, 1)
            self.step = min(self.step + int(whole), self.last_step)
            self.search_running = self.step < self.last_step
        if self.motion_running:
            ticks, self._spare_s = divmod(self._spare_s + elapsed_s + 1e-9, TICK_S)
            for _ in range(int(ticks)):
                self._tick()
            self.motion_running = self.robot.can_move
        return before != (self.step, self.robot.ticks, self.search_running, self.motion_running)

    def seek(self, step: Any) -> None:
        self.step = int(min(max(finite_number(step, "step"), 0), self.last_step))
        self.search_running, self._spare_pops = False, 0.0

    def run_search(self) -> None:
        self.seek(0 if self.step == self.last_step else self.step)
        self.search_running = self.last_step > 0

    def set_speed(self, pops_per_s: Any) -> None:
        self.speed = SPEED.checked("speed", pops_per_s, float)

    def tick_motion(self) -> None:
        self.motion_running, self.robot_was_sent = False, True
        self._tick()

    def run_motion(self) -> None:
        if not self.robot.can_move:
            self.reset_motion()
        self.motion_running, self.robot_was_sent = self.robot.can_move, True

    def pause_motion(self) -> None:
        self.motion_running = False

    def reset_motion(self) -> None:
        self.robot = point_robot_for(self.panes[0].planner, self.panes[0].result)
        self.robot.heading_rad = (*self.panes[0].result.start, 0.0)[2]
        self.motion_running, self.robot_was_sent, self._spare_s = False, False, 0.0
        self.goal_distances_m = [math.dist(self.robot.position, self.question.goal[:2])]

    def _tick(self) -> None:
        if self.robot.can_move:
            self.robot.tick()
            self.goal_distances_m.append(math.dist(self.robot.position, self.question.goal[:2]))
