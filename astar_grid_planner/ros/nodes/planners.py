"""The Planner that a node's topics and its clients share."""

from concurrent.futures import Future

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
            self._worker.start(job, self._raise_if_failed)
        elif job := self.landmark_job(planner, result, bare_map):
            self._worker.start(job, self._report)

    def _raise_if_failed(self, done: Future[bool]) -> None:
        done.result()

    def _report(self, done: Future[bool]) -> None:
        if done.result():
            self._logger.info("Built landmarks, which make long searches quicker.")
