"""The Planner that a node's topics and its clients share."""

from concurrent.futures import Future
from functools import partial

from rclpy.node import Node

from ...grid.grid_map import GridMap
from ...planning.planner import Planner
from ...planning.planner_cache import PlannerCache
from ...spaces.result import PlanResult
from .worker import Worker


class NodePlanners(PlannerCache):
    """Does the preparation on a thread of its own."""

    def __init__(self, node: Node, drives_base: bool = False) -> None:
        super().__init__(drives_base)
        self._logger, self._worker = node.get_logger(), Worker(node)

    def count(self, planner: Planner, result: PlanResult, bare_map: GridMap | None) -> None:
        if bare_map is None:
            return
        if job := self.goal_job(planner, result, bare_map):
            text = "Measured the distances to the goal, which make searches to it quicker."
            self._worker.start(job, partial(self._report, text))
        elif job := self.landmark_job(planner, result, bare_map):
            text = "Built landmarks, which make long searches quicker."
            self._worker.start(job, partial(self._report, text))

    def _report(self, text: str, done: Future[bool]) -> None:
        if done.result():
            self._logger.info(text)
